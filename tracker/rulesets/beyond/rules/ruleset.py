"""Beyond, as the engine calls on it."""

from tracker.engine.copying import replace
from tracker.engine.documents import Format, Json
from tracker.engine.maps.grids import Space
from tracker.engine.prompts import ChoicePrompt, Option
from tracker.engine.story import Span, count
from tracker.engine.turns.initiative import InitiativeOrder
from tracker.rulesets.base.rules import Ruleset
from tracker.rulesets.beyond.rules import sheets
from tracker.rulesets.beyond.rules.attack import Attack
from tracker.rulesets.beyond.rules.blast import Blast
from tracker.rulesets.beyond.rules.checks import Interact
from tracker.rulesets.beyond.rules.damage import at_step, named
from tracker.rulesets.beyond.rules.movement import MoveCarefully, Run, Walk, move_on_map
from tracker.rulesets.beyond.rules.overrides import Refill, SetDown, SetState, SetWound, SetZeroG, Worsen
from tracker.rulesets.beyond.rules.sheets import Condition, Sheet, WeaponStats, Wound
from tracker.rulesets.beyond.rules.state import BeyondFight, BeyondPlay, Fighter
from tracker.rulesets.beyond.rules.turns import Aim, Assist, Recover, Stabilise, TakeCover


class BeyondRules(Ruleset[BeyondFight, Fighter]):
    key = "beyond"
    title = "Beyond"
    version = 1
    turn_order = InitiativeOrder(dice=2, sides=6)
    hides_foes_numbers = True
    commands = (
        Attack, Blast, Aim, Assist, TakeCover, Recover, Stabilise, Interact, Walk, Run, MoveCarefully,
        SetWound, SetDown, SetState, SetZeroG, Worsen, Refill,
    )  # fmt: skip

    combatant_type = Fighter
    fight_format = Format("fight", BeyondFight)
    settings_format = sheets.SETTINGS
    sheet_format = sheets.SHEET
    condition_format = sheets.CONDITION
    weapon_format = sheets.WEAPON

    def with_sheet(self, combatant: Fighter, sheet: Sheet) -> Fighter:
        # A player's own character is always a fighter.
        role = "fighter" if combatant.kind == "player" else sheet.role
        return at_step(replace(combatant, sheet=sheet, role=role), combatant.wound)

    def uses_of(self, stats: WeaponStats) -> int:
        return stats.uses

    def with_condition(self, combatant: Fighter, condition: Json) -> Fighter:
        brought = sheets.CONDITION.load(condition)
        if brought == combatant.brought:
            return combatant
        return replace(at_step(combatant, brought.wound), brought=brought, dead=brought.dead)

    def lasting_condition(self, combatant: Fighter) -> Json | None:
        if combatant.is_object:
            return None
        return sheets.CONDITION.dump(Condition(wound=combatant.wound, dead=combatant.dead))

    def next_fight(self, ended: BeyondFight, settings: Json) -> BeyondFight:
        return replace(super().next_fight(ended, settings), zero_g=ended.zero_g)

    def after_a_fight(self, combatant: Fighter) -> Fighter:
        calm = replace(combatant, aim=0, in_cover=False, assisted=False, action_used=False, moved=0, pace="walk")
        if combatant.kind == "template" or combatant.is_object:
            # Its record knows nothing of its wounds, and must not seem to have healed them.
            return calm
        return replace(calm, brought=Condition(wound=combatant.wound, dead=combatant.dead))

    def turn_started(self, play: BeyondPlay, combatant: Fighter) -> None:
        fighter = play.put(replace(combatant, action_used=False, moved=0, pace="walk"))
        if fighter.dying and fighter.clock:
            fighter = play.put(replace(fighter, clock=fighter.clock - 1))
            left = f"{count(fighter.clock, 'round')} left" if fighter.clock else "time is up"
            play.say_of_health("dying", fighter, " is dying: ", Span(left, "bad"), ".")

    def move(self, play: BeyondPlay, mover: Fighter, to: Space, level: int | None) -> None:
        move_on_map(play, mover, to)

    def put_down(self, play: BeyondPlay, combatant: Fighter, to: Space, level: int | None) -> Fighter:
        return replace(combatant, at=to, in_cover=combatant.in_cover and not combatant.at)

    def turn_ended(self, play: BeyondPlay, combatant: Fighter) -> None:
        play.put(replace(combatant, aim=max(0, combatant.aim - 1)))

    def fight_ending(self, play: BeyondPlay) -> None:
        down = [f for f in play.fight.individuals if f.wound == Wound.DOWN and not (f.dead or f.is_object)]
        for fighter, fate in zip(down, play.together(down, lambda f: play.choose(_fate(f))), strict=True):
            is_shared = fighter.id in play.fight.fates_shared
            is_secret = fighter.is_foe and not is_shared
            words: tuple[Span | str, ...]
            if fate == ("dead",):
                after, words = replace(fighter, dead=True), (" is ", Span("dead", "bad"), ".")
            else:
                after, words = at_step(fighter, Wound.WOUNDED), (" pulls through, ", named(Wound.WOUNDED))
            after = play.put(replace(after, secret_fate=is_secret, secret_health=after.secret_health and not is_shared))
            play.say_of_health("fate", after, *words, private=is_secret)
        for fighter in play.fight.individuals:
            if fighter.wound == Wound.STUNNED:
                play.put(at_step(fighter, Wound.HEALTHY))


def _fate(fighter: Fighter) -> ChoicePrompt:
    return ChoicePrompt(
        key=f"fate.{fighter.id}",
        owner="",
        about=fighter.id,
        label=f"{fighter.called} is Down. What becomes of them?",
        options=(Option("wounded", "Wounded"), Option("dead", "Dead")),
        default=("wounded",),
    )
