"""Your own game, as the engine calls on it."""

from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.documents import Format, Json
from tracker.engine.maps.grids import Space
from tracker.engine.nouns import Nouns
from tracker.engine.prompts import ChoicePrompt, Option
from tracker.engine.state import CharacterSnapshot
from tracker.engine.story import Span, Story
from tracker.engine.throwing import Throwing
from tracker.engine.turns.initiative import InitiativeOrder, unrolled
from tracker.engine.turns.order import TurnOrder
from tracker.rulesets.base.rules import Ruleset
from tracker.rulesets.custom.rules.attack import Attack
from tracker.rulesets.custom.rules.healing import Deal, Heal, run_conditions, thrown
from tracker.rulesets.custom.rules.movement import move_on_map
from tracker.rulesets.custom.rules.overrides import KeepTurn, MoveMeter, SetLeft, ShowHealth
from tracker.rulesets.custom.rules.settings import MOST_NUMBER, MOST_SHIFT, SETTINGS, Settings
from tracker.rulesets.custom.rules.sheets import CONDITION, SHEET, WEAPON, Condition, Sheet
from tracker.rulesets.custom.rules.state import Creature, CustomFight, CustomPlay
from tracker.rulesets.custom.rules.turns import GoNow, order_for

FATES = (Option("up", "Back on their feet"), Option("down", "Still Down"), Option("dead", "Dead"))


class CustomRules(Ruleset[CustomFight, Creature]):
    key = "custom"
    title = "Your own game"
    nouns = Nouns(wounds="damage")
    hides_foes_numbers = True
    most_shift = MOST_SHIFT
    commands = (Attack, Heal, Deal, GoNow, SetLeft, MoveMeter, KeepTurn, ShowHealth)
    combatant_type = Creature
    fight_format = Format("fight", CustomFight)
    settings_format = SETTINGS
    sheet_format = SHEET
    condition_format = CONDITION
    weapon_format = WEAPON

    def new_fight(self, settings: Json) -> CustomFight:
        fight = super().new_fight(settings)
        return replace(fight, rerolls_initiative=fight.settings.each_round)

    def order(self, fight: CustomFight) -> TurnOrder:
        return order_for(fight.settings)

    def activation(self, fight: CustomFight, combatant_id: str) -> Command:
        return super().activation(fight, combatant_id) if self.order(fight).rolled else GoNow(who=combatant_id)

    def adopted(self, loaded: Settings, current: Settings) -> Settings:
        return loaded.keyed_as(current)

    def with_sheet(self, combatant: Creature, sheet: Sheet) -> Creature:
        resized = replace(
            combatant, sheet=sheet, most=len(combatant.track) - 1 if combatant.track else sheet.hit_points
        )
        return resized.carrying_over(combatant.lost, combatant.most, is_alike=True)

    def with_condition(self, combatant: Creature, condition: Json) -> Creature:
        brought = CONDITION.load(condition)
        if brought == combatant.brought:
            return combatant
        return replace(_as_brought(combatant, brought), brought=brought, dead=brought.dead, meters=brought.meters)

    def fitted(self, combatant: Creature, settings: Settings) -> Creature:
        before, track = combatant, settings.track
        if track != before.track:
            combatant = replace(
                before, track=track, most=len(track) - 1 if track else before.sheet.hit_points, temporary=0
            )
            is_alike = bool(track and before.track)
            if before.converted[1:] == (before.lost,) and before.able and not is_alike:
                combatant = replace(combatant, lost=min(before.converted[0], combatant.most - 1))
            elif before.lost == _as_brought(before, before.brought).lost:
                combatant = _as_brought(combatant, before.brought)
            else:
                combatant = combatant.carrying_over(before.lost, before.most, is_alike=is_alike)
            combatant = replace(combatant, converted=() if is_alike else (before.lost, combatant.lost))
        # One whose health the GM has shown or hidden by hand stays so.
        if before.is_foe and before.shown == (before.shown_as or "number"):
            combatant = replace(combatant.showing(settings.foes_health), shown_as=settings.foes_health)
        return combatant

    def stand_in(self, snapshot: CharacterSnapshot, id: str, side: str, settings: Settings | None = None) -> Creature:
        return super().stand_in(snapshot, id, side, settings).showing("number")

    def settings_changed(self, play: CustomPlay, before: Settings) -> None:
        now, order = play.fight.settings, self.order(play.fight)
        if now.health != before.health:
            scale = "a track" if now.track else "hit points"
            play.say("rules", f"Health is now {scale}. Everyone keeps the same share of theirs.")
        if now.each_round != before.each_round:
            play.fight = replace(play.fight, rerolls_initiative=now.each_round)
        if now.order != before.order and isinstance(order, InitiativeOrder):
            order.sort(play)

    def lasting_condition(self, combatant: Creature) -> Json:
        steps = {"steps": combatant.most, "step_name": combatant.track[combatant.lost].name} if combatant.track else {}
        harm = {"lost": combatant.lost, **steps} if combatant.lost else {}
        meters = {key: moved for key, moved in combatant.meters.items() if moved}
        return CONDITION.dump(Condition.model_validate({"dead": combatant.dead, "meters": meters, **harm}))

    def after_a_fight(self, combatant: Creature) -> Creature:
        calm = replace(combatant, has_acted=False, moved=0, ticked=(), converted=())
        if combatant.kind == "template":
            return calm
        return replace(calm, brought=CONDITION.load(self.lasting_condition(combatant)))

    def variation(self, settings: Settings) -> str:
        return "" if settings.track else "Copies roll their own hit points"

    def varied(self, play: CustomPlay, copy: Creature) -> Creature:
        settings = play.fight.settings
        if settings.track or not copy.sheet.hit_dice:
            return copy
        formula, key = settings.formula(copy.sheet.hit_dice), f"hit-points.{copy.id}"
        throwing = Throwing(formula=formula, key=key, owner="", label="Hit points", automatic=True)
        total, roll = thrown(play, throwing, copy.sheet.values(settings))
        most = min(max(total, 1), MOST_NUMBER)
        words, rolls = f" has {most} hit points", (roll,) if roll else ()
        play.tell("edited", lambda viewer: Story(title=viewer.line(copy, words), rolls=rolls), private=True)
        return replace(
            self.with_sheet(copy, copy.sheet.model_copy(update={"hit_points": most})), edited=("hit_points",)
        )

    def move(self, play: CustomPlay, mover: Creature, to: Space, level: int | None) -> None:
        move_on_map(play, mover, to)

    def step_finished(self, play: CustomPlay) -> None:
        """Initiative with no dice in it asks nobody anything."""
        order, waiting = self.order(play.fight), unrolled(play.combatants)
        is_due = waiting and play.fight.phase in ("initiative", "running")
        if is_due and isinstance(order, InitiativeOrder) and order.prompt(waiting[:1]) is None:
            order.roll(play, waiting)

    def turn_started(self, play: CustomPlay, combatant: Creature) -> None:
        run_conditions(play, play.put(replace(combatant, has_acted=False, moved=0)), "start")

    def turn_ended(self, play: CustomPlay, combatant: Creature) -> None:
        run_conditions(play, combatant, "end")

    def fight_ending(self, play: CustomPlay) -> None:
        down = [c for c in play.fight.individuals if not (c.able or c.dead)]
        for creature, (fate,) in zip(down, play.together(down, lambda c: play.choose(_fate(c))), strict=True):
            is_shared = creature.id in play.fight.fates_shared
            after = replace(creature.healed(int(fate == "up")), dead=fate == "dead")
            after = replace(after, secret_fate=creature.is_foe and not is_shared)
            words = next(each.label.lower() for each in FATES if each.value == fate).replace("down", "Down")
            play.say("fate", play.put(after), " is ", Span(words, after.health.tone), ".", private=after.secret_fate)
        lasting = {meter.key for meter in play.fight.settings.meters if meter.lasts}
        for creature in play.fight.individuals:
            meters = {key: moved for key, moved in creature.meters.items() if key in lasting}
            play.put(replace(creature, temporary=0, meters=meters))


def _as_brought(creature: Creature, brought: Condition) -> Creature:
    if brought.dead:
        return replace(creature, lost=creature.most)
    whole = brought.steps or creature.sheet.hit_points
    return creature.carrying_over(brought.lost, whole, is_alike=bool(brought.steps) == bool(creature.track))


def _fate(creature: Creature) -> ChoicePrompt:
    label = f"{creature.called} is Down. What becomes of them?"
    return ChoicePrompt(
        key=f"fate.{creature.id}", owner="", about=creature.id, label=label, options=FATES, default=("up",)
    )
