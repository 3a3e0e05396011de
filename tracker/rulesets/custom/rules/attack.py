"""An attack, from its dice to its line in the log."""

from dataclasses import dataclass
from typing import Literal, Self

from pydantic import Field

from tracker.engine.copying import replace
from tracker.engine.effects import modifiers_from
from tracker.engine.modifiers import Modifier, overruled, waivers
from tracker.engine.prompts import NumberPrompt
from tracker.engine.state import Weapon
from tracker.engine.story import Line, Outcome, Roll, Span, Story, blow, count, signed
from tracker.engine.throwing import Throwing, Thrown
from tracker.engine.visibility import Viewer
from tracker.rulesets.custom.rules.healing import change_seen
from tracker.rulesets.custom.rules.movement import measured
from tracker.rulesets.custom.rules.plan import Attempt, Plan, Verdict
from tracker.rulesets.custom.rules.settings import MOST_NUMBER, MOST_SHIFT
from tracker.rulesets.custom.rules.sheets import WeaponStats
from tracker.rulesets.custom.rules.state import Creature, CustomFight, CustomPlay
from tracker.rulesets.custom.rules.turns import TurnCommand

EDGES = {"advantage": 1, "disadvantage": -1}
VERDICTS: dict[Verdict, str] = {"hit": "Hit", "critical": "Critical hit", "miss": "Miss"}


def edge_of(chips: dict[str, bool]) -> int:
    return sum(edge for key, edge in EDGES.items() if chips.get(key))


def notes_on(attempt: Attempt) -> list[str]:
    edge = [key.capitalize() for key, edge in EDGES.items() if edge == attempt.edge]
    applied = (f"{each.label} {signed(each.value)}" for each in attempt.modifiers if each.on)
    return [*edge, *applied, *waivers(attempt.modifiers)]


def compared(attempt: Attempt) -> Span:
    return Span(f" vs {attempt.goal}{' or under' * attempt.under}", "muted")


@dataclass(frozen=True, kw_only=True)
class Blow:
    """How an attack came out."""

    plan: Plan
    verdict: Verdict
    to_hit: Thrown | None
    # None if it was typed, or there was none.
    damage: Thrown | None = None
    points: int = 0
    harm: int = 0

    def attack_roll(self, *, bonus_known: bool = True, number_known: bool = True) -> Roll | None:
        attempt = self.plan.attempt
        if not (attempt and self.to_hit):
            return None
        if not bonus_known:
            return self.to_hit.roll("Attack", None)
        roll = self.to_hit.roll("Attack", attempt.bonus, attempt.formula.worked(attempt.stats))
        return replace(roll, result=(*roll.result, compared(attempt))) if number_known else roll

    def damage_roll(self, *, armour_known: bool) -> Roll | None:
        plan, formula = self.plan, self.plan.damage(self.verdict)
        if self.verdict == "miss" or not plan.counts_points:
            return None
        if formula and self.damage:
            roll = self.damage.roll("Damage", formula.bonus(plan.stats), formula.worked(plan.stats))
        else:
            roll = Roll(label="Damage", result=(Span(str(self.points), "strong"),))
        if not (plan.armour and armour_known):
            return roll
        less = f", less {plan.settings.names[plan.settings.armour]} {plan.armour}"
        return replace(roll, result=(*roll.result, Span(less, "muted")))

    def outcome(self, viewer: Viewer) -> Line:
        target, words = self.plan.target, VERDICTS[self.verdict]
        if self.verdict == "miss":
            return (Span(words),)
        if viewer.knows_health(target) or (viewer.knows_numbers(target) and viewer.knows_numbers(self.plan.attacker)):
            words += f" for {count(self.harm, 'step') if target.track else self.harm}"
        change = change_seen(viewer, target, target.hurt(self.harm))
        return Span(words + ": " * bool(change)), *change

    def story(self, viewer: Viewer) -> Story:
        plan, attacker, target = self.plan, self.plan.attacker, self.plan.target
        # A step's modifier would give a wound away.
        is_open = viewer.knows_numbers(attacker) and (viewer.knows_health(attacker) or not attacker.track)
        number_known = (plan.holder is None or viewer.knows_numbers(plan.holder)) and is_open
        rolls = (
            self.attack_roll(bonus_known=is_open, number_known=number_known),
            self.damage_roll(armour_known=viewer.knows_numbers(target)) if is_open else None,
        )
        notes = [plan.weapon.title] if is_open and plan.weapon.id != "own" else []
        return Story(
            title=viewer.line(attacker, " attacks ", target),
            rolls=tuple(filter(None, rolls)),
            notes=(*notes, *(notes_on(plan.attempt) if plan.attempt and is_open else [])),
            outcomes=(Outcome(self.outcome(viewer)),),
            odds=plan.odds() if viewer.knows_all(attacker, target) else None,
        )


class Attack(TurnCommand):
    kind: Literal["attack"] = "attack"
    target: str
    weapon: str
    chips: dict[str, bool] = {}
    modifier: int = Field(default=0, ge=-MOST_SHIFT, le=MOST_SHIFT)
    # For a weapon with no attack formula. Any attack can be called a miss.
    judged: Verdict = "hit"

    def as_failed(self) -> Self:
        return self.model_copy(update={"judged": "miss"})

    def objection(self, fight: CustomFight, actor: Creature) -> str | None:
        target = fight.find(self.target)
        is_down = target and not target.able and f"{target.called} is already Down."
        return super().objection(fight, actor) or is_down or None

    def plan(self, fight: CustomFight, attacker: Creature, target: Creature, weapon: Weapon[WeaponStats]) -> Plan:
        modifiers = overruled([*attacker.modifiers, *modifiers_from(target, "against")], self.chips)
        return Plan(
            settings=fight.settings,
            attacker=attacker,
            target=target,
            weapon=weapon,
            modifiers=modifiers + ((Modifier("other", "Modifier", self.modifier),) if self.modifier else ()),
            edge=edge_of(self.chips),
            judged=self.judged,
        )

    def perform(self, play: CustomPlay, actor: Creature) -> None:
        target = play.get(self.target)
        weapon = next((each for each in actor.arsenal if each.id == self.weapon), None)
        if weapon is None:
            play.refuse(f"{actor.called} no longer carries that weapon.")
        if target.id == actor.id:
            play.refuse("Pick someone else as the target.")
        if self.judged == "critical" and play.fight.settings.critical is None:
            play.refuse("This game has no criticals.")
        _check_reach(play, actor, target, weapon.stats)
        play.label = f"{actor.called}’s attack on {target.called}"
        landed = self._resolve(play, self.plan(play.fight, actor, target, weapon))
        after = play.put(target.hurt(landed.harm))
        play.put(replace(actor, has_acted=True, last_target=target.id, last_weapon=weapon.id))
        if play.narrated:
            _tell(play, landed, after)

    def _resolve(self, play: CustomPlay, plan: Plan) -> Blow:
        landed, attempt = Blow(plan=plan, verdict=self.judged, to_hit=None), plan.attempt
        if attempt and self.judged != "miss":
            to_hit = Throwing(
                formula=attempt.formula, key="attack", owner=self.actor, label="Attack", keep=attempt.keep
            ).throw(play)
            landed = Blow(plan=plan, verdict=attempt.verdict(to_hit.of_dice), to_hit=to_hit)
        if landed.verdict == "miss" or not plan.counts_points:
            return replace(landed, harm=int(landed.verdict != "miss"))
        if play.narrated and (so_far := landed.attack_roll(number_known=False)):
            play.rolls["attack"] = replace(so_far, by=self.actor)
        label = f"{VERDICTS[landed.verdict]}. Damage" if attempt else "Damage"
        if formula := plan.damage(landed.verdict):
            damage = Throwing(formula=formula, key="damage", owner=self.actor, label=f"{label}: {formula}").throw(play)
            points = damage.of_dice + formula.bonus(plan.stats)
        else:
            damage, points = (
                None,
                play.number(NumberPrompt(key="damage", owner=self.actor, label=label, most=MOST_NUMBER)),
            )
        return replace(landed, damage=damage, points=points, harm=plan.harm(points))


def _check_reach(play: CustomPlay, actor: Creature, target: Creature, stats: WeaponStats) -> None:
    if not (play.fight.map and actor.at and target.at):
        return
    distance, settings = play.fight.map.grid.distance(actor.at, target.at), play.fight.settings
    if 0 < stats.range < distance:
        far, most = measured(distance, settings), measured(stats.range, settings)
        play.check_rule(f"{target.called} is {far} away, and this attack reaches {most}.")
    if not play.fight.map.sees(actor.at, target.at):
        play.check_rule(f"A wall blocks {actor.called}’s sight of {target.called}.")


def _tell(play: CustomPlay, landed: Blow, after: Creature) -> None:
    plan = landed.plan
    chances = [round(chance, 9) for chance in plan.known_chances]
    while chances and not chances[-1]:
        chances.pop()
    rolled, lost = min(landed.harm, plan.room) if chances else 0, after.lost - plan.target.lost
    facts = {
        "attacker": plan.attacker.id,
        "blows": [blow(after.id, hit=landed.verdict != "miss", wounds=lost, rolled=rolled, chances=chances)],
    }
    if not play.tell("attack", landed.story, about=[plan.attacker, plan.target], facts=facts) and lost:
        play.say_of_harm(plan.target, f" is hit: {plan.target.health.text} → ", after.health)
