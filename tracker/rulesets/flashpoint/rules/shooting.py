"""Shooting at a model."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine.copying import replace
from tracker.engine.documents import Frozen
from tracker.engine.effects import modifiers_from
from tracker.engine.modifiers import Modifier
from tracker.rulesets.flashpoint.rules.cubes import barrier_over, cube_mates, enemies_with, range_between
from tracker.rulesets.flashpoint.rules.damage import Punch
from tracker.rulesets.flashpoint.rules.dice import Pool
from tracker.rulesets.flashpoint.rules.keywords import abilities_of, apply_keywords, handling_of
from tracker.rulesets.flashpoint.rules.keywords.items import ExplosiveAmmo
from tracker.rulesets.flashpoint.rules.opposed_rolls import (
    MOST_EXTRA_DICE,
    add_command_dice,
    spend_command_dice,
    strike,
    wield,
)
from tracker.rulesets.flashpoint.rules.plan import Mode, Plan
from tracker.rulesets.flashpoint.rules.sight import screens_against, shrouded
from tracker.rulesets.flashpoint.rules.state import SHROUD_SCREEN, Arm, Face, Marker, Match, MatchPlay, Model
from tracker.rulesets.flashpoint.rules.turns import LONG, SHORT, Action, exert

Style = Literal["shot", "scoped", "blaze"]


def gun_of(play: MatchPlay, model: Model, weapon_id: str) -> Arm:
    weapon = next((weapon for weapon in model.weapons if weapon.id == weapon_id), None)
    if weapon is None:
        play.refuse(f"{model.called} no longer carries that weapon.")
    if weapon.stats.range is None:
        play.refuse(f"{weapon.title} is for close combat, and cannot shoot.")
    return weapon


def out_of_range(weapon: Arm, cubes: int | None) -> str | None:
    beyond = cubes is not None and cubes > (weapon.stats.range or 0)
    return f"That is {cubes} cubes away, and the {weapon.name}’s range is {weapon.stats.range}." if beyond else None


class WeaponAction(Action):
    name: ClassVar[str] = "Shoot"
    face: ClassVar[Face | None] = "Shoot"
    weapon: str = ""

    def is_long(self, fight: Match, actor: Model) -> bool:
        return any(weapon.id == self.weapon and handling_of(fight, weapon).long for weapon in actor.weapons)

    def effort(self, fight: Match, actor: Model) -> int:
        steadied = "Advance" in actor.actions and abilities_of(fight, actor).advances_with_long
        return LONG if self.is_long(fight, actor) and not steadied else SHORT

    def objection(self, fight: Match, actor: Model) -> str | None:
        if enemies_with(fight, actor):
            return super().objection(fight, actor) or f"{actor.called} cannot Shoot out of a cube that holds an enemy."
        too_slow = self.by_die and self.effort(fight, actor) == LONG
        return super().objection(fight, actor) or (
            "A Command Die’s Shoot cannot be a long action." if too_slow else None
        )


class Shot(Frozen):
    """One weapon at one target."""

    weapon: str
    target: str
    style: Style = "shot"
    chips: dict[str, bool] = {}
    explosive_ammo: bool = False
    # "+1 Die" Command Dice, for each side.
    attack_dice: int = Field(default=0, ge=0, le=MOST_EXTRA_DICE)
    defence_dice: int = Field(default=0, ge=0, le=MOST_EXTRA_DICE)

    def barrier(self, fight: Match, target: Model) -> Marker | None:
        known = barrier_over(fight, target)
        return next((m for m in fight.markers if m.shields and self.chips.get(f"barrier-{m.number}", m is known)), None)

    def plan(self, fight: Match, shooter: Model, target: Model, weapon: Arm) -> Plan:
        mode: Mode = "lunge" if handling_of(fight, weapon).lunges else self.style
        cubes, barrier = range_between(shooter, target), self.barrier(fight, target)
        friend = any(mate.side == shooter.side and mate.id != shooter.id for mate in cube_mates(fight, target))
        shooting = [
            Modifier("clear-shot", "Clear Shot", 2, on=False),
            Modifier("high-ground", "High Ground", 1, on=cubes is not None and shooter.level > target.level),
            Modifier("crouched", "Crouched", 1, on=shooter.crouched),
            Modifier("friend-in-cube", "Friend in their cube", -2, on=friend),
            *modifiers_from(shooter, "own"),
            *modifiers_from(target, "against"),
        ]
        surviving = [
            Modifier("target-crouched", "Target crouched", 1, on=target.crouched),
            *modifiers_from(target, "own"),
        ]
        stat, number = ("Fight", shooter.sheet.fight) if mode == "lunge" else ("Ranged", shooter.sheet.ranged)
        plan = Plan(
            mode=mode,
            errata=fight.settings.errata,
            target=target,
            attack=Pool(label=stat, number=number, modifiers=shooting),
            defence=Pool(label="Survive", number=target.sheet.survive, modifiers=surviving),
            punch=Punch(ap=weapon.stats.ap, barrier=barrier.shields if barrier else 0),
            range=cubes,
            barred=out_of_range(weapon, cubes) or shrouded(fight, shooter, target.at, target.cube),
        )
        apply_keywords(fight, plan, weapon.stats.keywords + shooter.sheet.keywords)
        if not plan.barred and any(not screen.at for screen in screens_against(fight, shooter)):
            plan.by_hand.append(SHROUD_SCREEN)
        if self.explosive_ammo:
            ExplosiveAmmo.load(plan)
        return add_command_dice(plan.overrule(self.chips), self.attack_dice, self.defence_dice)

    def fire(self, play: MatchPlay, key: str, shooter: Model) -> None:
        target, weapon = play.get(self.target), gun_of(play, shooter, self.weapon)
        handling = handling_of(play.fight, weapon)
        if target.id == shooter.id or not target.able:
            play.refuse("Pick another model as the target." if target.able else f"{target.called} is dead.")
        if handling.at_cube:
            play.refuse(f"{weapon.title} is aimed at a cube, not at a model.")
        if not {"shot": True, "scoped": handling.scope, "blaze": handling.blazes}[self.style]:
            play.refuse(f"{weapon.title} has no {'Sniper Scope' if self.style == 'scoped' else 'Rapid Fire'}.")
        if self.explosive_ammo:
            if ExplosiveAmmo.name not in shooter.items or self.style == "blaze" or handling.lunges:
                play.refuse("Explosive Ammo must be carried, and goes on an ordinary shot.")
            shooter = shooter.without_item(ExplosiveAmmo.name)
        shooter = wield(play, shooter, weapon)
        spend_command_dice(play, shooter, target, self.attack_dice, self.defence_dice)
        barrier, plan = self.barrier(play.fight, target), self.plan(play.fight, shooter, target, weapon)
        lost = strike(
            play, key, shooter, weapon, plan, {"blaze": "blazes away at", "lunge": "lunges at"}.get(plan.mode, "shoots")
        )
        if barrier and lost:
            left = (replace(m, shields=m.shields - lost) if m == barrier else m for m in play.fight.markers)
            play.fight = replace(play.fight, markers=tuple(m for m in left if m.shields or m.number != barrier.number))


class Shoot(Shot, WeaponAction):
    kind: Literal["shoot"] = "shoot"
    # Fast Transition's other weapon.
    second: Shot | None = None

    def controller(self, fight: Match) -> str:
        """The defender's Command Dice are not the shooter's player's to spend."""
        return "" if self.defence_dice or (self.second and self.second.defence_dice) else self.actor

    def is_long(self, fight: Match, actor: Model) -> bool:
        return self.style != "blaze" and super().is_long(fight, actor)

    def effort(self, fight: Match, actor: Model) -> int:
        return LONG if self.style == "scoped" else super().effort(fight, actor)

    def objection(self, fight: Match, actor: Model) -> str | None:
        return super().objection(fight, actor) or (
            self._pair_objection(fight, actor, self.second) if self.second else None
        )

    def _pair_objection(self, fight: Match, actor: Model, second: Shot) -> str | None:
        if not abilities_of(fight, actor).fires_two:
            return f"{actor.called} cannot fire two weapons."
        if self.by_die:
            return "A Command Die’s Shoot fires one weapon."
        if len({weapon.name for weapon in actor.weapons if weapon.id in (self.weapon, second.weapon)}) < 2:
            return "The two weapons must be different."
        efforts = (
            Shoot(actor=actor.id, **shot.model_dump(include={"weapon", "target", "style"})) for shot in (self, second)
        )
        return (
            "Both shots must be short actions." if any(each.effort(fight, actor) == LONG for each in efforts) else None
        )

    def perform(self, play: MatchPlay, actor: Model) -> None:
        play.label = f"{actor.called}’s shot at {play.get(self.target).called}"
        self.fire(play, "", exert(play, replace(actor, last_weapon=self.weapon, last_target=self.target)))
        if self.second is None:
            return
        shooter, target = play.get(actor.id), play.get(self.second.target)
        if shooter.able and not shooter.pinned and target.able:
            first, play.label = play.label, f"{actor.called}’s second shot, at {target.called}"
            self.second.fire(play, "second.", shooter)
            play.label = first if target.id == self.target else f"{first} and {target.called}"
        else:
            play.say("aside", shooter, "’s second shot is lost.")
