"""A shot at a cube: whether it lands, where it scatters, and Frag against each model there."""

from typing import Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.prompts import ChoicePrompt, DicePrompt, Option, source_of
from tracker.engine.story import Die, Outcome, Roll, Span, Story, Throw
from tracker.engine.visibility import Eyes
from tracker.rulesets.flashpoint.attack import WeaponAction, by_hand_note, tell_damage_alone
from tracker.rulesets.flashpoint.damage import Damage, Punch
from tracker.rulesets.flashpoint.dice import Pool, roll_test
from tracker.rulesets.flashpoint.keywords import apply_keywords, by_hand
from tracker.rulesets.flashpoint.odds import success_chances
from tracker.rulesets.flashpoint.plan import Plan
from tracker.rulesets.flashpoint.sheets import amount
from tracker.rulesets.flashpoint.state import Arm, MatchPlay, Model

SCATTER = ("up-left", "up", "up-right", "right", "down-right", "down", "down-left", "left")


def aim_pool(shooter: Model) -> Pool:
    # One success lands it, so headshot dice could change nothing.
    return Pool(label="Ranged", number=shooter.sheet.ranged, headshots_add_dice=False)


def chance_to_land(shooter: Model) -> float:
    return 1 - success_chances(aim_pool(shooter))[0]


def frag_dice(weapon: Arm) -> int:
    return amount(weapon.stats.keywords, "Frag")


def frag_plan(weapon: Arm, target: Model) -> Plan:
    plan = Plan(
        mode="explosion",
        target=target,
        attack=Pool(label="Frag", number=4, base=frag_dice(weapon)),
        defence=Pool(label=f"{target.badge} Survive", number=target.sheet.survive),
        punch=Punch(ap=weapon.stats.ap),
    )
    return apply_keywords(plan, weapon.stats.keywords)


def chances_when_aimed_at(shooter: Model, weapon: Arm, target: Model) -> list[float]:
    lands = chance_to_land(shooter)
    unharmed, *wounded = (chance * lands for chance in frag_plan(weapon, target).chances())
    return [unharmed + 1 - lands, *wounded]


def left_to_the_table(weapon: Arm) -> list[str]:
    return [*by_hand(weapon.stats.keywords), *(["survivors scatter and are Pinned"] if frag_dice(weapon) else [])]


class ShootCube(WeaponAction):
    kind: Literal["shoot-cube"] = "shoot-cube"
    in_cube: tuple[str, ...] = Field(default=(), max_length=limits.COMBATANTS)

    def perform(self, play: MatchPlay, actor: Model) -> None:
        weapon = self.take_up(play, actor)
        play.label = f"{actor.called}’s {weapon.title}"
        landed = roll_test(play, "attack", actor.id, aim_pool(actor)) > 0
        ids = self.in_cube if landed else _scatter(play, actor)
        caught = [model for model in map(play.get, dict.fromkeys(ids)) if model.able]
        results = _frag(play, actor, weapon, caught) if caught and frag_dice(weapon) else []

        def story(eyes: Eyes) -> Story:
            seen = [done for done in results if eyes.sees(done.before)]
            unseen = {f"survive.{model.id}" for model in caught if not eyes.sees(model)} | (set() if seen else {"frag"})
            outcomes = tuple(Outcome((*eyes.line(d.before, ": "), *d.summary), d.stages) for d in seen)
            return Story(
                title=eyes.line(actor, " fires at a cube"),
                rolls=tuple(roll for key, roll in play.rolls.items() if key not in unseen),
                notes=(weapon.title, "lands" if landed else "scatters", *by_hand_note(left_to_the_table(weapon))),
                outcomes=outcomes or (Outcome((Span("No damage to work out"),)),),
            )

        harm = {done.before.id: done.wounds_taken for done in results}
        if not play.tell("explosion", story, about=[actor], facts={"attacker": actor.id, "harm": harm}):
            for done in results:
                tell_damage_alone(play, done)


def _scatter(play: MatchPlay, actor: Model) -> tuple[str, ...]:
    answer = play.dice(DicePrompt(key="scatter", owner=actor.id, label="Scatter: 1 die", count=1, sides=8))
    direction = SCATTER[answer.faces[0] - 1]
    throw = Throw((Die(answer.faces[0], 8),))
    play.rolls["scatter"] = Roll(
        label="Scatter", throws=(throw,), result=(Span(direction, "strong"),), source=source_of(answer)
    )
    return play.choose(
        ChoicePrompt(
            key=f"scattered.{direction}",
            owner=actor.id,
            label=f"It scatters one cube {direction}. Who is in that cube?",
            options=tuple(Option(model.id, model.called) for model in play.combatants if model.able),
            many=True,
        )
    )


def _frag(play: MatchPlay, actor: Model, weapon: Arm, caught: list[Model]) -> list[Damage]:
    plans = [frag_plan(weapon, model) for model in caught]
    scored = roll_test(play, "frag", actor.id, plans[0].attack)

    def survive(plan: Plan) -> Damage:
        saved = roll_test(play, f"survive.{plan.target.id}", plan.target.id, plan.defence) if scored else 0
        return plan.damage(scored - saved)

    results: list[Damage] = play.together(plans, survive)
    for done in results:
        play.put(done.after)
    return results
