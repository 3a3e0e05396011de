"""An attack. `plan` gathers everything that bears on it, for the chips, the odds and the roll alike."""

from dataclasses import dataclass
from typing import Literal, Self

from pydantic import Field

from tracker.engine.copying import replace
from tracker.engine.effects import modifiers_from
from tracker.engine.modifiers import Modifier, overruled
from tracker.engine.prompts import Answer, DicePrompt
from tracker.engine.state import Weapon
from tracker.engine.story import Chance, Line, Odds, Outcome, Span, Story, blow, percent, signed
from tracker.engine.visibility import Viewer
from tracker.rulesets.beyond.rules.attempts import Attempt, career_for, personal_modifiers, sheet_terms
from tracker.rulesets.beyond.rules.damage import TONES, after_steps, at_step, named, step_causes, steps_between
from tracker.rulesets.beyond.rules.odds import step_chances
from tracker.rulesets.beyond.rules.ranges import BAND_SHIFTS, LONG, Sight, sight_between
from tracker.rulesets.beyond.rules.sheets import BAND_NAMES, Career, WeaponStats, Wound
from tracker.rulesets.beyond.rules.state import BeyondFight, BeyondPlay, Fighter
from tracker.rulesets.beyond.rules.turns import Action, out_of_touch

MOST_ADJUSTMENT = 6


@dataclass(frozen=True, kw_only=True)
class Plan(Attempt):
    attacker: Fighter
    target: Fighter
    weapon: Weapon[WeaponStats]
    set_steps: int | None

    def causes(self, dice_total: int) -> list[str]:
        causes = step_causes(dice_total + self.bonus - self.number, self.settings, heavy=self.weapon.stats.heavy)
        if causes and self.set_steps:
            return ["the GM’s word"] * self.set_steps
        return ["a Mook goes Down on any hit"] * Wound.DOWN if causes and self.target.sheet.mook else causes

    def chances(self) -> list[float]:
        return step_chances(self.pool, lambda total: len(self.causes(total)))

    def odds(self) -> Odds:
        miss, *hits = self.chances()
        results: dict[Wound, float] = {}
        for steps, chance in enumerate(hits, start=1):
            wound = after_steps(self.target, steps)
            results[wound] = results.get(wound, 0) + chance
        wounds = (Chance(self.target.word_for(wound), chance, TONES[wound]) for wound, chance in results.items())
        return Odds(f"{percent(1 - miss)} to hit", (Chance("Miss", miss), *wounds))

    def steps(self, answer: Answer) -> int:
        return len(self.causes(self.pool.total(answer.faces)))

    def land(self, play: BeyondPlay, answer: Answer) -> Fighter:
        target = play.get(self.target.id)
        return play.put(at_step(target, after_steps(target, self.steps(answer)), self.settings.dying_clock))

    def effect(self, viewer: Viewer, answer: Answer) -> Line:
        """What it did to the target, as far as this audience may know."""
        target, after = self.target, after_steps(self.target, self.steps(answer))
        if not self.steps(answer):
            return (Span("Miss"),)
        if viewer.knows_health(target):
            return Span(f"{target.word_for(target.wound)} → "), named(after, target)
        return (Span("Hit: "), named(after, target)) if after == Wound.DOWN else (Span("Hit"),)

    def tell_of_harm(self, play: BeyondPlay) -> None:
        """For those who were not told of the attack."""
        before, after = self.target, play.get(self.target.id)
        if after.wound != before.wound:
            play.say_of_harm(before, f" is hit: {before.word_for(before.wound)} → ", named(after.wound, after))


def range_modifiers(attacker: Fighter, weapon: Weapon[WeaponStats], band: int) -> list[Modifier]:
    if weapon.stats.reach == "melee":
        return []
    band = min(band, LONG)
    aim = [Modifier("aim", "Aiming", 1)] if attacker.aim else []
    return [Modifier("range", BAND_NAMES[band] + (" range" if band else ""), BAND_SHIFTS[band]), *aim]


def attack_terms(
    fight: BeyondFight, attacker: Fighter, weapon: Weapon[WeaponStats], career: Career | None
) -> tuple[tuple[str, int], ...]:
    sheet = attacker.sheet
    ability = ("Ranged", sheet.ranged) if weapon.stats.reach == "ranged" else ("Melee", sheet.melee)
    return *sheet_terms(fight, attacker, weapon.stats.attribute, career), ability


def drawn_weapon(play: BeyondPlay, actor: Fighter, weapon_id: str) -> Weapon[WeaponStats]:
    weapon = next((weapon for weapon in actor.arsenal if weapon.id == weapon_id), None)
    if weapon is None:
        play.refuse(f"{actor.called} no longer carries that weapon.")
    play.check_rule(f"The {weapon.name} has no uses left." if actor.uses_left(weapon) == 0 else None)
    return weapon


def after_attacking(actor: Fighter, weapon: Weapon[WeaponStats], career: Career | None) -> Fighter:
    if actor.uses_left(weapon):
        actor = replace(actor, uses_gone=actor.uses_gone | {weapon.name: actor.uses_gone.get(weapon.name, 0) + 1})
    # Neither a grenade nor an empty weapon is the likely one for the next attack.
    is_in_hand = not weapon.stats.blast and actor.uses_left(weapon) != 0
    return replace(
        actor,
        aim=0 if weapon.stats.reach == "ranged" else actor.aim,
        last_weapon=weapon.id if is_in_hand else "" if actor.last_weapon == weapon.id else actor.last_weapon,
        last_career=career.name if career else actor.last_career,
    )


class Attack(Action):
    kind: Literal["attack"] = "attack"
    target: str
    weapon: str
    # None takes the map's band, or Short where the map cannot say.
    band: int | None = Field(default=None, ge=0, lt=len(BAND_NAMES))
    career: str | None = None
    chips: dict[str, bool] = {}
    adjustment: int = Field(default=0, ge=-MOST_ADJUSTMENT, le=MOST_ADJUSTMENT)
    # The GM's own number of steps for a hit.
    steps: int | None = Field(default=None, ge=1, le=3)

    def controller(self, fight: BeyondFight) -> str:
        return "" if self.adjustment or self.steps else self.actor

    def without_waivers(self) -> Self:
        return super().without_waivers().model_copy(update={"band": None})

    def objection(self, fight: BeyondFight, actor: Fighter) -> str | None:
        target = fight.find(self.target)
        already_down = target and not target.able and f"{target.called} is already {target.word_for(Wound.DOWN)}."
        return super().objection(fight, actor) or already_down or None

    def sight(self, fight: BeyondFight, attacker: Fighter, target: Fighter, weapon: Weapon[WeaponStats]) -> Sight:
        """What the map says, with whatever people have overruled."""
        mapped = sight_between(fight, attacker, target, weapon.stats)
        band = mapped.band if self.band is None else self.band
        return replace(mapped, band=band, blocked=self.chips.get("blocked", mapped.blocked))

    def plan(self, fight: BeyondFight, attacker: Fighter, target: Fighter, weapon: Weapon[WeaponStats]) -> Plan:
        sight, career = self.sight(fight, attacker, target, weapon), career_for(attacker, self.career)
        modifiers = [
            *range_modifiers(attacker, weapon, sight.band),
            Modifier("cover", "Good cover", -1, on=target.in_cover or sight.covered),
            *modifiers_from(target, "against"),
            *personal_modifiers(fight, attacker),
        ]
        return Plan(
            attacker=attacker,
            target=target,
            weapon=weapon,
            settings=fight.settings,
            career=career,
            terms=attack_terms(fight, attacker, weapon, career),
            number=fight.defense(target) + self.adjustment,
            modifiers=overruled(modifiers, self.chips),
            set_steps=self.steps,
        )

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        target = play.get(self.target)
        if target.id == actor.id:
            play.refuse("Pick someone else as the target.")
        weapon = drawn_weapon(play, actor, self.weapon)
        if weapon.stats.blast:
            play.refuse(f"The {weapon.name} has a blast, so it is aimed at a space.")
        sight = self.sight(play.fight, actor, target, weapon)
        if weapon.stats.reach == "melee":
            play.check_rule(out_of_touch(play.fight, actor, target))
        elif sight.band > LONG:
            play.check_rule(f"{target.called} is {sight.distance} spaces away, out of the {weapon.name}’s range.")
        play.check_rule(f"A wall blocks {actor.called}’s sight of {target.called}." if sight.blocked else None)
        plan = self.plan(play.fight, actor, target, weapon)
        play.label = f"{actor.called}’s attack on {target.called}"
        answer = play.dice(DicePrompt(key="attack", owner=actor.id, label="Attack", count=plan.pool.size, sides=6))

        steps, wounds = plan.steps(answer), steps_between(target, plan.land(play, answer))
        play.put(replace(after_attacking(actor, weapon, plan.career), last_target=target.id))
        landed = blow(target.id, hit=steps > 0, wounds=wounds, rolled=steps, chances=plan.chances())
        facts = {"attacker": actor.id, "blows": [landed]}
        told = play.tell("attack", lambda viewer: self._story(viewer, plan, answer), about=[actor, target], facts=facts)
        if not told:
            plan.tell_of_harm(play)

    def _story(self, viewer: Viewer, plan: Plan, answer: Answer) -> Story:
        attacker, target = plan.attacker, plan.target
        causes = plan.causes(plan.pool.total(answer.faces))
        dice = plan.told(viewer, attacker, "Attack", answer, number_known=viewer.knows_numbers(target))
        margin_notes = [
            *([f"Defense {signed(self.adjustment)} at the GM’s word"] if self.adjustment else []),
            *dict.fromkeys(cause for cause in causes if cause != "hit"),
        ]
        everything = viewer.knows_all(attacker, target)
        return replace(
            dice,
            title=viewer.line(attacker, " shoots " if plan.weapon.stats.reach == "ranged" else " strikes ", target),
            notes=(plan.weapon.title, *dice.notes, *(margin_notes if everything else [])),
            outcomes=(Outcome(plan.effect(viewer, answer)),),
            odds=plan.odds() if everything else None,
        )
