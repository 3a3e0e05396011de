"""Shooting at a model."""

from dataclasses import replace
from typing import ClassVar, Literal

from tracker.engine.effects import modifiers_from
from tracker.engine.modifiers import Modifier, overruled
from tracker.engine.story import Outcome, Story
from tracker.rulesets.flashpoint.damage import Damage, Punch
from tracker.rulesets.flashpoint.dice import Pool, roll_test
from tracker.rulesets.flashpoint.keywords import apply_keywords
from tracker.rulesets.flashpoint.odds import wound_odds
from tracker.rulesets.flashpoint.plan import Plan
from tracker.rulesets.flashpoint.sheets import has
from tracker.rulesets.flashpoint.state import Arm, Match, MatchPlay, Model
from tracker.rulesets.flashpoint.turns import LONG, SHORT, Action


def aims_at_cube(weapon: Arm) -> bool:
    return has(weapon.stats.keywords, "Explosive") or has(weapon.stats.keywords, "Grenade")


class WeaponAction(Action):
    name: ClassVar[str] = "Shoot"
    weapon: str

    def effort(self, actor: Model) -> int:
        return LONG if any(w.id == self.weapon and has(w.stats.keywords, "Long") for w in actor.weapons) else SHORT

    def take_up(self, play: MatchPlay, actor: Model) -> Arm:
        weapon = next((weapon for weapon in actor.weapons if weapon.id == self.weapon), None)
        if weapon is None:
            play.refuse(f"{actor.called} no longer carries that weapon.")
        if weapon.stats.range is None:
            play.refuse(f"{weapon.title} is for close combat, and cannot shoot.")
        play.put(replace(actor, last_weapon=weapon.id))
        return weapon


class Shoot(WeaponAction):
    kind: Literal["shoot"] = "shoot"
    target: str
    scoped: bool = False
    chips: dict[str, bool] = {}

    def effort(self, actor: Model) -> int:
        return LONG if self.scoped else super().effort(actor)

    def objection(self, fight: Match, actor: Model) -> str | None:
        target = fight.find(self.target)
        return super().objection(fight, actor) or (f"{target.called} is dead." if target and not target.able else None)

    def plan(self, shooter: Model, target: Model, weapon: Arm) -> Plan:
        shooting = [
            Modifier("clear-shot", "Clear Shot", 2, on=False),
            Modifier("high-ground", "High Ground", 1, on=False),
            Modifier("crouched", "Crouched", 1, on=shooter.crouched),
            Modifier("friend-in-cube", "Friend in their cube", -2, on=False),
            *modifiers_from(shooter, "own"),
            *modifiers_from(target, "against"),
        ]
        surviving = [
            Modifier("target-crouched", "Target crouched", 1, on=target.crouched),
            *modifiers_from(target, "own"),
        ]
        plan = Plan(
            mode="scoped" if self.scoped else "shot",
            target=target,
            attack=Pool(label="Ranged", number=shooter.sheet.ranged, modifiers=list(overruled(shooting, self.chips))),
            defence=Pool(
                label="Survive", number=target.sheet.survive, modifiers=list(overruled(surviving, self.chips))
            ),
            punch=Punch(ap=weapon.stats.ap),
        )
        return apply_keywords(plan, weapon.stats.keywords + shooter.sheet.keywords)

    def perform(self, play: MatchPlay, actor: Model) -> None:
        target = play.get(self.target)
        if target.id == actor.id:
            play.refuse("Pick another model as the target.")
        weapon = self.take_up(play, replace(actor, last_target=target.id))
        if aims_at_cube(weapon):
            play.refuse(f"{weapon.title} is aimed at a cube, not at a model.")
        if self.scoped and not has(weapon.stats.keywords, "Sniper Scope"):
            play.refuse(f"{weapon.title} has no Sniper Scope.")
        plan = self.plan(actor, target, weapon)
        play.label = f"{actor.called}’s shot at {target.called}"

        scored = roll_test(play, "attack", actor.id, plan.attack)
        saved = roll_test(play, "survive", target.id, plan.defence) if scored else 0
        done = plan.damage(scored - saved)
        play.put(done.after)
        chances = plan.chances()
        told = play.tell(
            "attack",
            lambda eyes: Story(
                title=eyes.line(actor, " shoots ", target),
                rolls=tuple(play.rolls.values()),
                notes=(weapon.title, *by_hand_note(plan.by_hand)),
                outcomes=(Outcome(done.summary, done.stages),),
                odds=wound_odds(chances),
            ),
            about=[actor, target],
            facts={"attacker": actor.id, "target": target.id, "harm": done.wounds_taken, "chances": chances},
        )
        if not told:
            tell_damage_alone(play, done)


def by_hand_note(keywords: list[str]) -> tuple[str, ...]:
    return (f"Apply by hand: {', '.join(keywords)}",) if keywords else ()


def tell_damage_alone(play: MatchPlay, done: Damage) -> None:
    """For a model that the players can see, hurt by one that they cannot."""
    if not done.before.hidden and done.after != done.before:
        play.say("struck", done.before, " is hit: ", *done.summary)
