"""What a side brings to a match besides its models: bought gear, Special Orders, upgrades and its VIP."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.commands.roster import WEAPONS
from tracker.engine.copying import replace
from tracker.engine.state import Name, Phase
from tracker.rulesets.flashpoint.rules.command_dice import has_started
from tracker.rulesets.flashpoint.rules.keywords import item_named
from tracker.rulesets.flashpoint.rules.orders import ORDERS
from tracker.rulesets.flashpoint.rules.state import Match, MatchPlay, Model
from tracker.rulesets.flashpoint.rules.upgrades import UPGRADES


class Equip(Command):
    """Gives a squad what it has paid for. The models have been added with their weapons."""

    internal: ClassVar[bool] = True
    kind: Literal["equip"] = "equip"
    side: str
    # For each of its models, by id.
    items: dict[str, tuple[Name, ...]]
    orders: tuple[Name, ...] = ()
    upgrades: tuple[Name, ...] = ()

    def run(self, play: MatchPlay) -> None:
        play.label = f"equipping {play.fight.side_name(self.side)}"
        for position, (id, names) in enumerate(self.items.items()):
            items, is_vip = tuple(map(item_named, names)), play.fight.scenario.kills == "vip" and not position
            # Marked as edited, or a refresh from the records would take the bought weapons away.
            play.put(replace(play.get(id), items=items, bought=items, vip=is_vip, edited=(WEAPONS,)))
        team = replace(play.fight.team(self.side), orders=self.orders, upgrades=self.upgrades)
        play.fight = play.fight.with_team(self.side, team)


class SetTeamHas(Command):
    """For a match that was prepared without squads."""

    kind: Literal["set-team-has"] = "set-team-has"
    side: str
    name: str = Field(max_length=limits.NAME_LENGTH)
    on: bool

    def run(self, play: MatchPlay) -> None:
        if self.name not in ORDERS | UPGRADES or all(side.id != self.side for side in play.fight.sides):
            play.refuse("There is no such side, order or upgrade.")
        team = play.fight.team(self.side)
        held = team.orders if self.name in ORDERS else team.upgrades
        held = (*(name for name in held if name != self.name), *([self.name] if self.on else []))
        team = replace(team, orders=held) if self.name in ORDERS else replace(team, upgrades=held)
        play.fight = play.fight.with_team(self.side, team)
        words = f"{play.fight.side_name(self.side)} {'has' if self.on else 'no longer has'} {self.name}."
        play.say("set", words, private=play.fight.phase == "preparing")


class NameVip(Command):
    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["name-vip"] = "name-vip"
    who: str

    def controller(self, fight: Match) -> str:
        return self.who

    def is_open(self, fight: Match, model: Model) -> bool:
        is_early = fight.round <= 1 and not has_started(fight, model.side)
        is_unhurt = all(m.able and not m.wounds for m in fight.combatants if m.side == model.side and m.vip)
        return fight.scenario.kills == "vip" and is_early and is_unhurt and not model.vip

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        if not self.is_open(play.fight, model):
            play.refuse("A side names its VIP before its first action, and before its VIP is hurt.")
        for friend in play.combatants:
            if friend.side == model.side:
                play.put(replace(friend, vip=friend.id == model.id))
        play.say("set", model, " is its side’s VIP.")
