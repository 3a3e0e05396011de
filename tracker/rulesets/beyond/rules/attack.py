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
from tracker.rulesets.beyond.rules.damage import TONES, at_step, named, step_causes, worsened
from tracker.rulesets.beyond.rules.odds import step_chances
from tracker.rulesets.beyond.rules.ranges import BAND_SHIFTS, LONG, Sight, sight_between
from tracker.rulesets.beyond.rules.sheets import BAND_NAMES, WeaponStats, Wound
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
            wound = worsened(self.target.wound, steps)
            results[wound] = results.get(wound, 0) + chance
        chances = (Chance("Miss", miss), *(Chance(w.label, chance, TONES[w]) for w, chance in results.items()))
        return Odds(f"{percent(1 - miss)} to hit", chances)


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
        already_down = f"{target.called} is already Down." if target and not target.able else None
        return super().objection(fight, actor) or already_down

    def sight(self, fight: BeyondFight, attacker: Fighter, target: Fighter, weapon: Weapon[WeaponStats]) -> Sight:
        """What the map says, with whatever people have overruled."""
        mapped = sight_between(fight, attacker, target, weapon.stats)
        band = mapped.band if self.band is None else self.band
        return replace(mapped, band=band, blocked=self.chips.get("blocked", mapped.blocked))

    def plan(self, fight: BeyondFight, attacker: Fighter, target: Fighter, weapon: Weapon[WeaponStats]) -> Plan:
        sheet, ranged = attacker.sheet, weapon.stats.reach == "ranged"
        sight, career = self.sight(fight, attacker, target, weapon), career_for(attacker, self.career)
        modifiers = []
        if ranged:
            band = min(sight.band, LONG)
            modifiers.append(Modifier("range", BAND_NAMES[band] + (" range" if band else ""), BAND_SHIFTS[band]))
        if ranged and attacker.aim:
            modifiers.append(Modifier("aim", "Aiming", 1))
        modifiers += [
            Modifier("cover", "Good cover", -1, on=target.in_cover or sight.covered),
            *modifiers_from(target, "against"),
            *personal_modifiers(fight, attacker),
        ]
        ability = ("Ranged", sheet.ranged) if ranged else ("Melee", sheet.melee)
        return Plan(
            attacker=attacker,
            target=target,
            weapon=weapon,
            settings=fight.settings,
            career=career,
            terms=(*sheet_terms(fight, attacker, weapon.stats.attribute, career), ability),
            number=fight.defense(target) + self.adjustment,
            modifiers=overruled(modifiers, self.chips),
            set_steps=self.steps,
        )

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        target = play.get(self.target)
        if target.id == actor.id:
            play.refuse("Pick someone else as the target.")
        weapon = next((weapon for weapon in actor.arsenal if weapon.id == self.weapon), None)
        if weapon is None:
            play.refuse(f"{actor.called} no longer carries that weapon.")
        sight = self.sight(play.fight, actor, target, weapon)
        if weapon.stats.reach == "melee":
            play.check_rule(out_of_touch(play.fight, actor, target))
        elif sight.band > LONG:
            play.check_rule(f"{target.called} is {sight.distance} spaces away, out of the {weapon.name}’s range.")
        play.check_rule(f"A wall blocks {actor.called}’s sight of {target.called}." if sight.blocked else None)
        plan = self.plan(play.fight, actor, target, weapon)
        play.label = f"{actor.called}’s attack on {target.called}"
        answer = play.dice(DicePrompt(key="attack", owner=actor.id, label="Attack", count=plan.pool.size, sides=6))

        steps = len(plan.causes(plan.pool.total(answer.faces)))
        after = play.put(at_step(target, worsened(target.wound, steps), plan.settings.dying_clock))
        play.put(
            replace(
                actor,
                aim=0 if weapon.stats.reach == "ranged" else actor.aim,
                last_weapon=weapon.id,
                last_target=target.id,
                last_career=plan.career.name if plan.career else actor.last_career,
            )
        )
        landed = blow(target.id, hit=steps > 0, wounds=after.wound - target.wound, rolled=steps, chances=plan.chances())
        facts = {"attacker": actor.id, "blows": [landed]}
        told = play.tell("attack", lambda viewer: self._story(viewer, plan, answer), about=[actor, target], facts=facts)
        if not told and after.wound != target.wound:
            play.say_of_harm(target, f" is hit: {target.wound.label} → ", named(after.wound))

    def _story(self, viewer: Viewer, plan: Plan, answer: Answer) -> Story:
        attacker, target = plan.attacker, plan.target
        causes = plan.causes(plan.pool.total(answer.faces))
        dice = plan.told(viewer, attacker, "Attack", answer, number_known=viewer.knows_numbers(target))
        margin_notes = [
            *([f"Defense {signed(self.adjustment)} at the GM’s word"] if self.adjustment else []),
            *dict.fromkeys(cause for cause in causes if cause != "hit"),
        ]
        after = worsened(target.wound, len(causes))
        summary: Line = (Span(f"{target.wound.label} → "), named(after)) if causes else (Span("Miss"),)
        if causes and not viewer.knows_health(target):
            summary = (Span("Hit: "), named(after)) if after == Wound.DOWN else (Span("Hit"),)
        everything = viewer.knows_all(attacker, target)
        return replace(
            dice,
            title=viewer.line(attacker, " shoots " if plan.weapon.stats.reach == "ranged" else " strikes ", target),
            notes=(plan.weapon.title, *dice.notes, *(margin_notes if everything else [])),
            outcomes=(Outcome(summary),),
            odds=plan.odds() if everything else None,
        )
