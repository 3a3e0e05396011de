"""An attack. `plan` gathers everything that bears on it, for the chips, the odds and the roll alike."""

from dataclasses import dataclass, replace
from typing import Literal

from pydantic import Field

from tracker.engine.modifiers import Modifier, overruled
from tracker.engine.prompts import Answer, DicePrompt, source_of
from tracker.engine.state import Weapon
from tracker.engine.story import Chance, Odds, Outcome, Roll, Span, Story, added, percent, signed
from tracker.engine.visibility import Eyes
from tracker.rulesets.beyond.damage import TONES, at_step, named, step_causes, worsened
from tracker.rulesets.beyond.dice import Pool, cancelled, labelled
from tracker.rulesets.beyond.odds import step_chances
from tracker.rulesets.beyond.sheets import BAND_NAMES, Career, Settings, WeaponStats, Wound
from tracker.rulesets.beyond.state import BeyondFight, BeyondPlay, Fighter
from tracker.rulesets.beyond.turns import Action

BAND_SHIFTS = (1, 0, -1, -2)
SHORT = 1
MOST_ADJUSTMENT = 6


@dataclass(frozen=True, kw_only=True)
class Plan:
    attacker: Fighter
    target: Fighter
    weapon: Weapon[WeaponStats]
    settings: Settings
    career: Career | None
    terms: tuple[tuple[str, int], ...]
    defense: int
    modifiers: tuple[Modifier, ...]
    set_steps: int | None

    @property
    def bonus(self) -> int:
        return sum(value for _, value in self.terms)

    @property
    def arithmetic(self) -> str:
        return " + ".join(f"{name} {value}" for name, value in self.terms)

    @property
    def pool(self) -> Pool:
        return Pool.of(self.modifiers, self.settings)

    def causes(self, dice_total: int) -> list[str]:
        causes = step_causes(dice_total + self.bonus - self.defense, self.settings, heavy=self.weapon.stats.heavy)
        return ["the GM’s word"] * self.set_steps if causes and self.set_steps else causes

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
    band: int = Field(default=SHORT, ge=0, lt=len(BAND_NAMES))
    chips: dict[str, bool] = {}
    adjustment: int = Field(default=0, ge=-MOST_ADJUSTMENT, le=MOST_ADJUSTMENT)
    # The GM's own number of steps for a hit.
    steps: int | None = Field(default=None, ge=1, le=3)

    def objection(self, fight: BeyondFight, actor: Fighter) -> str | None:
        target = fight.find(self.target)
        already_down = f"{target.called} is already Down." if target and not target.able else None
        return super().objection(fight, actor) or already_down

    def plan(self, fight: BeyondFight, attacker: Fighter, target: Fighter, weapon: Weapon[WeaponStats]) -> Plan:
        sheet, ranged = attacker.sheet, weapon.stats.reach == "ranged"
        attribute = fight.settings.attribute(weapon.stats.attribute)
        career = max(sheet.careers, key=lambda c: (c.name == attacker.last_career, c.rating), default=None)
        modifiers = []
        if ranged:
            band = BAND_NAMES[self.band]
            modifiers.append(Modifier("range", band if self.band == 0 else f"{band} range", BAND_SHIFTS[self.band]))
        if ranged and attacker.aim:
            modifiers.append(Modifier("aim", "Aiming", 1))
        modifiers += [
            *personal_modifiers(fight, attacker),
            Modifier("cover", "Good cover", -1, on=target.in_cover),
            *GMS_WORD,
        ]
        return Plan(
            attacker=attacker,
            target=target,
            weapon=weapon,
            settings=fight.settings,
            career=career,
            terms=(
                (attribute.name, sheet.attributes.get(attribute.key, 0)),
                *([(career.name, career.rating)] if career else []),
                ("Ranged", sheet.ranged) if ranged else ("Melee", sheet.melee),
            ),
            defense=fight.defense(target) + self.adjustment,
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
        plan = self.plan(play.fight, actor, target, weapon)
        play.label = f"{actor.called}’s attack on {target.called}"
        answer = play.dice(DicePrompt(key="attack", owner=actor.id, label="Attack", count=plan.pool.size, sides=6))

        steps = len(plan.causes(plan.pool.total(answer.faces)))
        after = play.put(at_step(target, worsened(target.wound, steps)))
        play.put(
            replace(
                actor,
                aim=0 if weapon.stats.reach == "ranged" else actor.aim,
                last_weapon=weapon.id,
                last_target=target.id,
                last_career=plan.career.name if plan.career else "",
            )
        )
        facts = {"attacker": actor.id, "target": target.id, "harm": steps, "chances": plan.chances()}
        told = play.tell("attack", lambda eyes: self._story(eyes, plan, answer), about=[actor, target], facts=facts)
        if not told and not target.hidden and after.wound != target.wound:
            play.say("struck", target, f" is hit: {target.wound.label} → ", named(after.wound))

    def _story(self, eyes: Eyes, plan: Plan, answer: Answer) -> Story:
        dice_total = plan.pool.total(answer.faces)
        causes = plan.causes(dice_total)
        roll = Roll(
            label="Attack",
            throws=(plan.pool.throw(answer.faces),),
            result=(
                Span(f"{added(plan.bonus)} = "),
                Span(str(dice_total + plan.bonus), "strong"),
                Span(f" vs {plan.defense}", "muted"),
            ),
            detail=f"{plan.pool} + {plan.arithmetic}",
            source=source_of(answer),
        )
        notes = [
            plan.weapon.title,
            *(labelled(modifier).replace(" · ", ": ") for modifier in plan.modifiers if modifier.on),
            cancelled(plan.modifiers),
            f"Defense {signed(self.adjustment)} at the GM’s word" if self.adjustment else "",
            *dict.fromkeys(cause for cause in causes if cause != "hit"),
        ]
        before = plan.target.wound
        summary = (Span(f"{before.label} → "), named(worsened(before, len(causes)))) if causes else (Span("Miss"),)
        return Story(
            title=eyes.line(
                plan.attacker, " shoots " if plan.weapon.stats.reach == "ranged" else " strikes ", plan.target
            ),
            rolls=(roll,),
            notes=tuple(filter(None, notes)),
            outcomes=(Outcome(summary),),
            odds=plan.odds(),
        )


GMS_WORD = (
    Modifier("surprise", "Surprise", 1, on=False),
    Modifier("position", "Good position", 1, on=False),
    Modifier("movement", "Movement", -1, on=False),
    Modifier("lesser-cover", "Lesser cover", -1, on=False),
    Modifier("surprised", "Surprised", -1, on=False),
    Modifier("bad-position", "Bad position", -1, on=False),
    Modifier("momentum", "Momentum", 1, on=False),
    Modifier("own-cover", "Firing from cover", 1, on=False),
)


def personal_modifiers(fight: BeyondFight, fighter: Fighter) -> list[Modifier]:
    """What shifts any roll that this fighter makes."""
    modifiers = []
    if fighter.wound >= Wound.WOUNDED:
        modifiers.append(Modifier("wounded", "Wounded", -1))
    elif fighter.reeling:
        modifiers.append(Modifier("stunned", "Stunned", -1))
    exempt = {name.casefold() for name in fight.settings.zero_g_careers}
    trained = fighter.sheet.zero_g_trained or any(career.name.casefold() in exempt for career in fighter.sheet.careers)
    if fight.zero_g and not trained:
        modifiers.append(Modifier("zero-g", "Zero-g", -1))
    return modifiers
