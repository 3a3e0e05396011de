"""Assault: moving in, fighting where one stands, and the free attacks."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine.copying import replace
from tracker.engine.effects import modifiers_from
from tracker.engine.modifiers import Modifier
from tracker.engine.state import Weapon
from tracker.rulesets.flashpoint.rules.cubes import cube_mates, cube_of, enemies_with, label_for, together
from tracker.rulesets.flashpoint.rules.damage import Punch
from tracker.rulesets.flashpoint.rules.dice import Pool
from tracker.rulesets.flashpoint.rules.free_actions import assault_owed, settle
from tracker.rulesets.flashpoint.rules.keywords import abilities_of, apply_keywords
from tracker.rulesets.flashpoint.rules.movement import Advance, Sprint, cannot_sprint, go, thrust
from tracker.rulesets.flashpoint.rules.opposed_rolls import (
    MOST_EXTRA_DICE,
    add_command_dice,
    spend_command_dice,
    strike,
    wield,
)
from tracker.rulesets.flashpoint.rules.plan import Plan
from tracker.rulesets.flashpoint.rules.reactions import snap_shot
from tracker.rulesets.flashpoint.rules.sheets import WeaponStats
from tracker.rulesets.flashpoint.rules.state import Arm, Face, Match, MatchPlay, Model, Owed
from tracker.rulesets.flashpoint.rules.turns import FREE, LONG, SHORT, Action, exert

UNARMED = Weapon(id="unarmed", name="Unarmed", stats=WeaponStats(range=None))
# "moved" is for a table without a board that has already logged the move which took the model in.
How = Literal["within", "advance", "sprint", "moved", "owed"]


def blades(model: Model) -> tuple[Arm, ...]:
    return *(weapon for weapon in model.weapons if weapon.stats.range is None), UNARMED


class Assault(Action):
    name: ClassVar[str] = "Assault"
    face: ClassVar[Face | None] = "Assault"
    kind: Literal["assault"] = "assault"
    target: str
    weapon: str = UNARMED.id
    how: How = "within"
    chips: dict[str, bool] = {}
    attack_dice: int = Field(default=0, ge=0, le=MOST_EXTRA_DICE)
    defence_dice: int = Field(default=0, ge=0, le=MOST_EXTRA_DICE)

    def controller(self, fight: Match) -> str:
        return "" if self.defence_dice else self.actor

    def effort(self, fight: Match, actor: Model) -> int:
        return {"within": LONG, "sprint": LONG, "advance": SHORT}.get(self.how, FREE)

    def counts_as(self) -> str:
        return {"advance": Advance.name, "sprint": Sprint.name}.get(self.how, self.name)

    def objection(self, fight: Match, actor: Model) -> str | None:
        if not abilities_of(fight, actor).fights:
            return f"{actor.called} rolls no Fight dice."
        if self.how == "owed":
            owed = assault_owed(fight, actor.id)
            return (
                None if owed and self.target in owed.targets else f"{actor.called} has no free Assault on that model."
            )
        return super().objection(fight, actor) or self._approach_objection(fight, actor)

    def _approach_objection(self, fight: Match, actor: Model) -> str | None:
        target = fight.find(self.target)
        beside = target is not None and together(actor, target)
        if self.how == "within":
            return "That model is in another cube." if actor.at and target and target.at and not beside else None
        if beside:
            return f"{actor.called} is already in that cube."
        if self.by_die:
            return "The Assault die is for an enemy in the model’s own cube."
        if self.how == "moved":
            return None if actor.just_moved and not actor.at else f"{actor.called} has not just moved in."
        if enemies_with(fight, actor):
            return f"{actor.called} must break away first: Advance, and the Assault follows."
        return cannot_sprint(fight, actor) if self.how == "sprint" else None

    def _moves_in(self, owed: Owed | None) -> bool:
        return owed.kind == "moved in" if owed else self.how != "within"

    def plan(self, fight: Match, attacker: Model, target: Model, weapon: Arm) -> Plan:
        owed = assault_owed(fight, attacker.id) if self.how == "owed" else None
        # A model that breaks away is fought in the cube that it left.
        mates = [m for m in cube_mates(fight, attacker if owed else target) if m.id not in (attacker.id, target.id)]
        ours, theirs = (tuple(m for m in mates if m.side == model.side) for model in (attacker, target))
        fighting = [
            Modifier("moved-in", "Moved in", 2, on=self._moves_in(owed)),
            Modifier("friend", "Friend in the cube", 1, on=bool(ours)),
            Modifier("target-wounded", "Target wounded", 1, on=target.wounds > 0),
            Modifier("target-pinned", "Target Pinned", 1, on=target.pinned),
            *modifiers_from(attacker, "own"),
            *modifiers_from(target, "against"),
        ]
        surviving = [
            Modifier("targets-friend", "Friend in the cube", 1, on=bool(theirs)),
            Modifier("attacker-wounded", "Attacker wounded", 1, on=attacker.wounds > 0),
            *modifiers_from(target, "own"),
        ]
        plan = Plan(
            mode="assault",
            errata=fight.settings.errata,
            target=target,
            attack=Pool(label="Fight", number=attacker.sheet.fight, modifiers=fighting),
            defence=Pool(label="Survive", number=target.sheet.survive, modifiers=surviving),
            punch=Punch(ap=weapon.stats.ap),
            attackers_friends=ours,
            targets_friends=theirs,
        )
        apply_keywords(fight, plan, weapon.stats.keywords + attacker.sheet.keywords)
        return add_command_dice(plan.overrule(self.chips), self.attack_dice, self.defence_dice)

    def run(self, play: MatchPlay) -> None:
        if self.how != "owed":
            return super().run(play)
        actor = play.get(self.actor)
        play.check_rule(self.objection(play.fight, actor))
        return self.perform(play, actor)

    def perform(self, play: MatchPlay, actor: Model) -> None:
        target = play.get(self.target)
        if target.id == actor.id or not target.able:
            play.refuse("Pick another model as the target." if target.able else f"{target.called} is dead.")
        weapon = next((w for w in blades(actor) if w.id == self.weapon), None) or play.refuse(
            "That is not one of its close-combat weapons."
        )
        play.label = f"{actor.called}’s Assault on {target.called}"
        if self.how in ("advance", "sprint"):
            can, sprinting = abilities_of(play.fight, actor), self.how == "sprint"
            actor = go(
                play,
                thrust(actor),
                cube_of(target) if actor.at else None,
                can.sprint if sprinting else can.advance,
                sprinting=sprinting,
            )
        if self.how != "owed" and not actor.at:
            actor = replace(actor, cube=label_for(play, target))
        actor = wield(play, exert(play, replace(actor, last_target=target.id, just_moved=False)), weapon)
        owed = assault_owed(play.fight, actor.id) if self.how == "owed" else None
        before = play.fight
        if self._moves_in(owed) and not snap_shot(play, actor, play.get(target.id)):
            if owed:
                settle(play, owed)
            return
        actor, target = play.get(actor.id), play.get(target.id)
        # A die that was meant for the Assault may have gone on surviving the Snap Shot.
        left = MOST_EXTRA_DICE if play.fight is before else play.fight.team(actor.side).unspent("+1 Die")
        declared = self.model_copy(update={"attack_dice": min(self.attack_dice, left)})
        spend_command_dice(play, actor, target, declared.attack_dice, self.defence_dice)

        plan = declared.plan(play.fight, actor, target, weapon)
        if owed:
            settle(play, owed)
        if target.pinned:
            plan.target = play.put(replace(target, pinned=False))
            play.say("stood", target, " stands up to meet it.")
        strike(play, "", actor, weapon, plan, "assaults")
