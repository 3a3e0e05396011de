"""What the GM is told."""

from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone

from tracker.controls.parts import request_for
from tracker.engine.commands.building import BrushFog
from tracker.engine.maps.terrain import WALL
from tracker.engine.state import AnyFight
from tracker.models import Encounter, Player, Proposal, Seat
from tracker.models.seats import side_has_secrets
from tracker.queries.evening import character_at, notices_for_the_gm
from tracker.queries.notices import Choice, Notice, sentence
from tracker.queries.seats import holding, wanted_by
from tracker.queries.table import Table

JUST_MADE = timedelta(minutes=15)


def gm_notices(table: Table, encounter: Encounter | None = None) -> tuple[Notice, ...]:
    """For that fight's screen or, with none, for any other page of the campaign."""
    shared = _shared_spaces(encounter.read_fight()) if encounter and encounter.is_live else ()
    doorways = _doors_into_fog(encounter.read_fight()) if encounter and encounter.is_live else ()
    sent_back = _sent_back(table.proposals(encounter)) if encounter else ()
    return (
        *of_seats(table, encounter).values(),
        *_requests_elsewhere(table, encounter),
        *notices_for_the_gm(table),
        *(_newcomers(table, encounter) if encounter and encounter.is_live else ()),
        *sent_back,
        *shared,
        *doorways,
    )


def of_seats(table: Table, encounter: Encounter | None) -> dict[int, Notice]:
    """By seat. A claim waits for an answer, so it is on every fight's screen. The rest stay with their own fight."""
    notices = {}
    for seat in table.seats.values():
        if seat.is_waiting:
            notices[seat.pk] = _claim(table, seat)
        elif seat.wanted_player:
            notices[seat.pk] = _move(seat, seat.wanted_player)
        elif text := _word_of(table, seat, encounter):
            notices[seat.pk] = Notice(text=text, choices=(_decide("OK", seat),))
    return notices


def _claim(table: Table, seat: Seat) -> Notice:
    holders = seat.holders()
    loses = [f"{each.name or 'A phone'} has it now, and would lose it." for each in holders[:1]]
    if any(each.has_requests for each in holders):
        loses.append("Its waiting requests would be dropped.")
    reads = ["They would read its secrets."] if seat.would_read_secrets() else []
    return Notice(
        text=f"{seat.name or ('Another phone' if holders else 'A phone')} asks to play {wanted_by(table.campaign, seat)}.",
        detail=" ".join(reads + loses),
        choices=(_decide("Hand it over", seat, "&allow=1"), _decide("Refuse", seat)),
    )


def _move(seat: Seat, player: Player) -> Notice:
    def choice(label: str, more: str = "") -> Choice:
        return Choice(label, "player-move", (seat.campaign_id, seat.pk), f"?player={player.pk}{more}", posts=True)

    return Notice(
        text=f"Another phone says that it is {player}.",
        detail="It would get their squads and their table, and the phone that has them now would lose them.",
        choices=(choice("Move them to it", "&allow=1"), choice("Refuse")),
    )


def _word_of(table: Table, seat: Seat, encounter: Encounter | None) -> str:
    if not (seat.took_over or (seat.side and not seat.cleared)):
        return ""
    followed = table.followed_by(seat)
    if followed and followed.is_live and encounter not in (None, followed):
        return ""
    if seat.took_over:
        return f"{seat.name or 'A new phone'} has taken over {holding(table.campaign, seat)}."
    if followed and followed.is_live and side_has_secrets(followed.read_fight(), seat.side):
        return f"{seat.name or 'A phone'} plays {holding(table.campaign, seat)}, and so can read its secrets."
    return ""


def _decide(label: str, seat: Seat, more: str = "") -> Choice:
    return Choice(label, "seat-decide", (seat.campaign_id, seat.pk), f"?claim={seat.claim}{more}", posts=True)


def _requests_elsewhere(table: Table, encounter: Encounter | None) -> Iterator[Notice]:
    """A fight's own screen shows its requests in full."""
    if not table.campaign.needs_approval:
        return
    for other in table.live:
        asked: list[Proposal] = [] if other == encounter else table.proposals(other)
        if labels := [sentence(each.label) for each in asked if each.status == Proposal.Status.WAITING]:
            choices = (Choice(f"Open the {table.campaign.game.nouns.fight}", "fight", (other.pk,)),)
            yield Notice(text=f"“{other}” waits for your approval.", detail=". ".join(labels), choices=choices)


def _newcomers(table: Table, encounter: Encounter) -> Iterator[Notice]:
    """Characters that have only just been made. One that the GM leaves out is soon mentioned no more."""
    played = {pk for seat in table.seats.values() if seat.follows(encounter) for pk in seat.character_ids}
    for pk in sorted(played.difference(c.record_id for c in encounter.read_fight().everyone)):
        character = character_at(table, pk)
        if (
            character
            and not character.archived
            and character.created > max(encounter.created, timezone.now() - JUST_MADE)
        ):
            choice = Choice("Bring them in", "fight-add", (encounter.pk,), f"?bring={pk}", is_dialog=True)
            yield Notice(text=f"{character} has just been made, and is not in this fight.", choices=(choice,))


def _sent_back(proposals: list[Proposal]) -> Iterator[Notice]:
    if labels := [sentence(each.label) for each in proposals if each.status == Proposal.Status.SENT_BACK]:
        yield Notice(text="Sent back to its player, since it could no longer be done.", detail=". ".join(labels) + ".")


def _shared_spaces(fight: AnyFight) -> Iterator[Notice]:
    """The rules cannot stop a player from walking onto someone hidden, since that would give them away."""
    for lurker in (c for c in fight.combatants if c.hidden and c.at and c.able):
        for other in fight.combatants:
            if (other.at, other.level) == (lurker.at, lurker.level) and other.side != lurker.side and not other.hidden:
                yield Notice(text=f"{other.called} is in the same space as {lurker.called}, who is hidden.")


def _doors_into_fog(fight: AnyFight) -> Iterator[Notice]:
    """With fog by brush, a player who has opened a door can go no further until the GM reveals what is beyond."""
    board = fight.map
    if board is None or board.fog != "brush":
        return
    for c in (c for c in fight.combatants if c.kind == "player"):
        for door in (door for door in (board.doors_beside(c.at) if c.at else ()) if door.state == "open"):
            floor = (space for space in board.layout.walls.beside(door.line) if board.at(space) != WALL)
            if beyond := tuple(s for s in floor if not board.shows(s) and c.at and s in board.reach(c.at, 1)):
                reveal = Choice("Reveal the room", request=request_for(BrushFog(spaces=beyond, rooms=True)))
                yield Notice(
                    text=f"{c.called} is at an open door, and the fog hides what is beyond.", choices=(reveal,)
                )
                return
