"""What a phone in a match is shown of its table, and where a player is called to."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from tracker.controls.parts import request_for
from tracker.engine.documents import Json
from tracker.models import Encounter, Seat, topics
from tracker.models.stock import squad_rules
from tracker.queries.club import PlaceLine, TableLine, own_tables
from tracker.queries.notices import Choice, Notice
from tracker.queries.table import Table


@dataclass(frozen=True, kw_only=True)
class AtTable:
    line: TableLine
    # Requests.
    concede: str = ""
    ask_undo: str = ""
    last_step: str = ""
    may_rematch: bool = False


def about_last_step(do: str, encounter: Encounter) -> str:
    return json.dumps({"do": do, "entry": encounter.latest.uid})


def _last_step(encounter: Encounter) -> str:
    """A step's label is in the GM's words."""
    has_secrets = any(each.has_secrets for each in encounter.read_fight().everyone)
    return "the last step" if has_secrets else encounter.latest.label


def at_table(table: Table, seat: Seat, encounter: Encounter) -> AtTable | None:
    lines = own_tables(table, seat) if encounter.table_number else []
    line = next((each for each in lines if each.encounter_id == encounter.pk), None)
    if line is None:
        return None
    is_playing = bool(seat.side) and encounter.phase == "running"
    has_moved_on = any(each.state != "over" for each in lines)
    return AtTable(
        line=line,
        concede=request_for(squad_rules(table.campaign).concession(seat.side)) if is_playing else "",
        ask_undo=about_last_step("ask-undo", encounter) if seat.side and encounter.can_agree_to_undo else "",
        last_step=_last_step(encounter),
        may_rematch=line.state == "over" and not (line.event_id or line.is_closed or has_moved_on),
    )


def _still_asked(seat: Seat, encounter: Encounter) -> Json | None:
    asked: Json | None = encounter.undo_asked
    is_current = asked and asked["entry"] == encounter.latest.uid and not encounter.is_mid_roll
    return asked if seat.side and is_current else None


def of_undoing(seat: Seat, encounter: Encounter) -> Iterator[Notice]:
    asked = _still_asked(seat, encounter)
    if asked is None:
        return
    is_own, occasion = asked["side"] == seat.side, f"undo:{asked['entry']}:{asked['answer']}"
    if asked["answer"] == "yes":
        yield Notice(text="The last step is undone, as you agreed.", look="good", alert=occasion if is_own else "")
    elif is_own:
        text = "Your opponent says that it stands." if asked["answer"] else "Waiting for your opponent to agree."
        yield Notice(
            text=text, detail=f"You asked to undo {_last_step(encounter)}.", alert=asked["answer"] and occasion
        )


def undo_question(seat: Seat, encounter: Encounter) -> Notice | None:
    """The opponent's request. It goes with the panel, since an open sheet would cover any other notice."""
    asked = _still_asked(seat, encounter)
    if asked is None or asked["answer"] or asked["side"] == seat.side:
        return None
    choices = (
        Choice("Agree", request=about_last_step("agree-undo", encounter)),
        Choice("It stands", request=about_last_step("refuse-undo", encounter)),
    )
    text = f"{encounter.read_fight().side_name(asked['side'])} asks to undo {_last_step(encounter)}."
    return Notice(text=text, alert=f"undo:{asked['entry']}:", choices=choices)


def calls(table: Table, seat: Seat) -> Iterator[Notice]:
    """To a table that waits for them, or back to their match."""
    lines = own_tables(table, seat) if table.campaign.has_lobby else []
    last = next((line for line in lines if line.state == "over" and line.encounter_id == seat.following_id), None)
    for line in lines:
        go = Choice(f"Go to table {line.number}", "seat-game-table", (table.campaign_id, line.pk))
        opponent = line.opponent_of(seat.player_id)
        if line.state == "bye":
            yield Notice(
                text=f"Round {line.round}: you have the bye.",
                detail="It counts as a win.",
                alert=f"table:{line.pk}",
                look="called",
            )
        elif line.state == "setting-up" and opponent and line.event_id:
            text = f"Round {line.round}: table {line.number}, against {opponent.name}."
            yield Notice(text=text, detail=f"{line.event}.", alert=f"table:{line.pk}", look="called", choices=(go,))
        elif line.state == "setting-up" and opponent:
            yield _to_the_lobby(table, line, opponent, last, go)
        elif line.state == "open" and last:
            yield Notice(
                text="Your opponent has left.", detail="Your table is open to anyone.", look="called", choices=(go,)
            )
        elif line.state == "playing" and (line.encounter_id != seat.following_id or not seat.side):
            yield Notice(text=f"Your match at table {line.number} is on.", look="called", choices=(go,))
        elif line.ending and line.event_id and not (line.encounter_id or line.is_closed):
            text = f"Round {line.round}: {line.status if line.ending == 'forfeit' else line.result}."
            standings = Choice("Standings", "seat-event", (table.campaign_id, line.event_id))
            yield Notice(text=text, detail=f"{line.event}.", alert=f"result:{line.result}", choices=(standings,))


def _to_the_lobby(table: Table, line: TableLine, opponent: PlaceLine, last: TableLine | None, go: Choice) -> Notice:
    is_ready = any(place.is_ready for place in line.places if place is not opponent)
    if is_ready:
        return Notice(text=f"Waiting for {opponent.name} to be ready.", look="called", choices=(go,))
    if last and last.title == line.title and opponent.is_ready:
        again = Choice("Rematch", "seat-game-table", (table.campaign_id, last.pk), "?do=rematch", posts=True)
        text, detail = f"{opponent.name} wants a rematch.", f"{line.scenario}."
        return Notice(text=text, detail=detail, alert=f"table:{line.pk}", look="called", choices=(again, go))
    return Notice(text=f"{opponent.name} is at your table.", alert=f"table:{line.pk}", look="called", choices=(go,))


def topics_for(table: Table, seat_id: int) -> frozenset[str]:
    """In a match at a table, a phone hears of nothing else in the lobby."""
    seat = table.seats.get(seat_id)
    followed = table.followed_by(seat) if seat and seat.following_id else None
    own = {topics.of_player(seat.player_id)} if seat and seat.player_id else set()
    own |= {topics.of_fight(followed.pk)} if followed else set()
    return frozenset(own if followed and followed.table_number and followed.is_live else {*own, topics.LOBBY})


def first_topics(seat: Seat) -> frozenset[str] | None:
    """Whom it concerns that this phone has come or gone. In the GM's own fights, that can be anyone."""
    if not (seat.player_id and seat.following and seat.following.table_number):
        return None
    return frozenset([topics.of_fight(seat.following.pk)])
