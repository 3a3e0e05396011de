"""What the GM sees of the groups that wait on the map."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from tracker.controls.parts import Box, Button, Field, request_for
from tracker.engine.commands.building import BrushFog
from tracker.engine.commands.exploring import JoinFight, LeaveWaiting, Wait
from tracker.engine.state import AnyFight, Combatant
from tracker.engine.turns.rounds import head_count
from tracker.queries.notices import Choice, Notice
from tracker.rulesets.base.game import Game


@dataclass(frozen=True, kw_only=True)
class WaitingGroup:
    name: str
    who: str
    is_seen: bool
    # The id and the name of each.
    members: tuple[tuple[str, str], ...]
    buttons: tuple[Button, ...]


def _joining(game: Game, fight: AnyFight, name: str) -> tuple[str, str]:
    """The button's words and its request."""
    words = {"preparing": "Stop waiting", "exploring": f"Start the {game.nouns.fight} with them"}
    return words.get(fight.phase, f"Join the {game.nouns.fight}"), request_for(JoinFight(name=name), app_dice=True)


def waiting_groups(game: Game, fight: AnyFight) -> Iterator[WaitingGroup]:
    for name, members in fight.waiting_groups().items():
        label, request = _joining(game, fight, name)
        buttons = [Button(label=label, request=request)]
        unseen = tuple(c.at for c in members if c.at and c.fogged)
        if unseen and fight.map and fight.map.fog == "brush":
            buttons.insert(0, Button(label="Reveal", request=request_for(BrushFog(spaces=unseen, rooms=True))))
        yield WaitingGroup(
            name=name,
            who=head_count(members),
            is_seen=any(not c.hidden for c in members),
            members=tuple((c.id, c.called) for c in members),
            buttons=() if fight.phase == "ended" else tuple(buttons),
        )


def offers(game: Game, fight: AnyFight) -> Iterator[Notice]:
    """For each group that the party has come upon."""
    if fight.phase in ("preparing", "ended") or not fight.map or fight.map.fog == "off":
        return
    for name, members in fight.waiting_groups().items():
        seen = [c for c in members if c.able and not c.hidden]
        if seen and not any(c.left_waiting for c in members):
            label, request = _joining(game, fight, name)
            choices = (Choice(label, request=request), Choice("Not yet", request=request_for(LeaveWaiting(name=name))))
            yield Notice(text=f"The party can see “{name}”.", detail=f"{head_count(seen)}.", choices=choices)


def waiting_field(game: Game, fight: AnyFight, members: list[Combatant]) -> Field:
    """For a card. It has no parts until there is a map to wait on."""
    if not (members and game.rules.explores and fight.map):
        return Field("Waits in", ())
    ids, names = tuple(c.id for c in members), {c.waits_in for c in members}
    others = [name for name in fight.waiting_groups() if {name} != names]
    request = json.dumps({"command": {"kind": "wait", "members": ids}})
    box = Box(label="A group’s name", field="name", value=names.pop() if len(names) == 1 else "", request=request)
    buttons = (Button(label=name, request=request_for(Wait(members=ids, name=name))) for name in others[:6])
    return Field("Waits in", (box, *buttons))
