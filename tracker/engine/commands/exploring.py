"""Play on the map with no initiative, and the foes who wait there."""

from collections.abc import Collection
from typing import ClassVar, Literal
from zlib import crc32

from pydantic import Field

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.commands.flow import begin_fighting, stop_waiting
from tracker.engine.commands.reserves import announce
from tracker.engine.commands.roster import take_records
from tracker.engine.copying import replace
from tracker.engine.documents import Json
from tracker.engine.play import AnyPlay, Rules
from tracker.engine.state import AnyFight, CharacterSnapshot, Combatant, Name, Phase
from tracker.engine.story import Span, Story
from tracker.engine.turns.rounds import end_turn

LEFT_STANDING = "Left standing"


class Explore(Command):
    """Puts the map on the table, for the party to walk about on. The server fills in the records, as for `Begin`."""

    phases: ClassVar[tuple[Phase, ...]] = ("preparing",)
    kind: Literal["explore"] = "explore"
    recruits: tuple[CharacterSnapshot, ...] = ()
    settings: Json | None = None

    def run(self, play: AnyPlay) -> None:
        if not play.rules.explores:
            play.refuse("This game has no exploring.")
        if not (play.fight.map and play.combatants):
            play.refuse("Exploring needs a map, and someone to explore it.")
        play.label = "the start of exploring"
        take_records(play, self.recruits, self.settings)
        play.fight = replace(play.fight, phase="exploring", was_explored=True)
        play.tell("exploring", lambda _: Story(title=(Span("Exploring"),), heading=True))


def _waiting_in(combatant: Combatant, name: str) -> Combatant:
    # Those who shared a roll still do, but not with any who fight on.
    group = combatant.group and f"{combatant.group[:12]}-{crc32(name.encode()):x}"
    return replace(combatant, waiting=True, waits_in=name, initiative=None, holding=False, group=group)


class Wait(Command):
    kind: Literal["wait"] = "wait"
    members: tuple[str, ...] = Field(min_length=1, max_length=limits.COMBATANTS)
    name: Name = Field(default="Waiting", title="The group’s name")

    def run(self, play: AnyPlay) -> None:
        members = [c for c in map(play.get, self.members) if c.kind != "player"]
        if not (members and play.rules.explores):
            play.refuse("Only foes and other characters of the GM’s can wait in a group.")
        # Typed with other capitals, it is the same group.
        name = next(
            (each for each in play.fight.waiting_groups() if each.casefold() == self.name.casefold()), self.name
        )
        play.label = f"making {members[0].called if len(members) == 1 else 'several'} wait in “{name}”"
        had_the_turn = play.fight.current in [c.id for c in members]
        if had_the_turn:
            end_turn(play)
        for combatant in members:
            play.put(_waiting_in(play.get(combatant.id), name))
        if had_the_turn:
            play.rules.order(play.fight).advance(play)


def _group(play: AnyPlay, name: str) -> list[Combatant]:
    return play.fight.waiting_groups().get(name) or play.refuse("That group is no longer waiting.")


class JoinFight(Command):
    """While the party is exploring, this starts the fight."""

    kind: Literal["join-fight"] = "join-fight"
    name: str

    def run(self, play: AnyPlay) -> None:
        members = _group(play, self.name)
        play.label = f"“{self.name}” joining the {play.rules.nouns.fight}"
        stop_waiting(play, members)
        if play.fight.phase == "exploring":
            begin_fighting(play)
        else:
            announce(play, [c.id for c in members], roll_initiative=play.fight.phase == "running")


class LeaveWaiting(Command):
    """Declines the offer to bring a group in."""

    kind: Literal["leave-waiting"] = "leave-waiting"
    name: str

    def run(self, play: AnyPlay) -> None:
        play.label = f"leaving “{self.name}” waiting"
        for combatant in _group(play, self.name):
            play.put(replace(combatant, left_waiting=True))


def carried_on(rules: Rules, ended: AnyFight, fallen: Collection[str], settings: Json) -> AnyFight:
    """A fight that is yet to begin, with the same map and everyone where they stood, less the dead and the fallen foes."""

    def rested(combatant: Combatant) -> Combatant:
        fresh = replace(combatant, initiative=None, begun=False, holding=False, acted=False, fought=False)
        lasting = tuple(effect for effect in combatant.effects if effect.until == "removed")
        fresh = rules.after_a_fight(replace(fresh, effects=lasting, last_target="", followed_by=""))
        if fresh.kind != "template":
            # The ending has put these on its record.
            fresh = replace(fresh, gone_before=fresh.uses_gone)
        stays_as_it_is = fresh.waiting or fresh.away or fresh.is_passive or not fresh.is_foe
        return fresh if stays_as_it_is else _waiting_in(fresh, LEFT_STANDING)

    staying = (c for c in ended.combatants if c.rolls_initiative and not (c.is_foe and c.id in fallen))
    return replace(
        rules.next_fight(ended, settings),
        combatants=tuple(map(rested, sorted(staying, key=lambda c: c.joined))),
        offstage=tuple(map(rested, ended.awaited)),
    )


COMMANDS: tuple[type[Command], ...] = (Explore, Wait, JoinFight, LeaveWaiting)
