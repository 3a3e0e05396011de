"""What a player is told."""

import json
from collections.abc import Collection, Iterator

from tracker.engine.state import AnyFight
from tracker.engine.visibility import Viewer
from tracker.models import Encounter, Proposal, Seat
from tracker.queries.board import Board
from tracker.queries.notices import Choice, Notice, sentence
from tracker.queries.panel import SeatPanel
from tracker.queries.seats import holding, wanted_by
from tracker.queries.table import Table
from tracker.rulesets.base.game import Game


def headline(game: Game, fight: AnyFight, board: Board, viewer: Viewer, panel: SeatPanel | None) -> Notice:
    """What is wanted of them now, or else whose turn it is."""
    action = panel.in_progress if panel else None
    if action and action.questions and not action.is_own:
        text = "Your roll" if action.questions[0].is_for_dice else "Your choice"
        return Notice(text=text, detail=sentence(action.label), alert=action.requests["answer"], look="asked")
    if viewer.owns(fight.current or ""):
        detail = _of_a_lock(fight, fight.current) if viewer.acts else "Tell the GM what you do."
        if panel and panel.turn and panel.turn.is_over:
            return Notice(text=f"{board.current} is out of action", detail="End the turn.", look="yours")
        return Notice(text=f"Your turn, {board.current}", detail=detail, alert=board.turn, look="yours")
    for combatant, words in game.presenter.free_actions(fight) if panel else ():
        if viewer.owns(combatant.id):
            return Notice(text="Your free action", detail=words, alert=f"free:{board.turn}:{combatant.id}", look="owed")
    if panel and panel.rolls_owed:
        owed = panel.rolls_owed[0]
        text = "Roll initiative" if board.phase == "initiative" else "Your roll"
        return Notice(text=text, detail=owed.prompt.label, alert=f"{owed.id}:{fight.round}", look="owed")
    if board.phase == "exploring":
        mover = panel.overlay.mover if panel else ""
        return Notice(
            text="Exploring", detail=mover and (_of_a_lock(fight, mover) or "Move as you like. There are no turns.")
        )
    if board.phase == "initiative":
        return Notice(text="Waiting for initiative")
    if following := next((row for row in board.rows if row.next and viewer.owns(row.id)), None):
        alert = f"next:{fight.round}:{following.id}"
        return Notice(text="You are next", detail=f"{board.current}’s turn", alert=alert, look="next")
    return Notice(text=f"{board.current}’s turn" if board.current else board.verdict or "Waiting for the GM")


def _of_a_lock(fight: AnyFight, mover_id: str | None) -> str:
    """The players' map has only the locks that someone has tried."""
    mover = fight.find(mover_id)
    doors = fight.map.doors_beside(mover.at) if fight.map and mover and mover.at else []
    return "The door next to you is locked." if any(door.state == "locked" for door in doors) else ""


def of_the_seat(table: Table, seat: Seat) -> Iterator[Notice]:
    pick_again = Choice("Pick again", "seat-change", (table.campaign_id,))
    if seat.is_waiting:
        text = f"The GM has been asked to let you play {wanted_by(table.campaign, seat)}."
        yield Notice(text=text, detail=_meanwhile(table, seat), choices=(pick_again,))
    elif seat.news.startswith((Seat.NOT_DONE, Seat.OF_A_SHEET, Seat.OF_A_NAME)):
        yield Notice(text=seat.news, alert=f"seat:{seat.news}", choices=(_dismiss(table),))
    elif seat.news:
        choices = (pick_again, _dismiss(table))
        yield Notice(text=seat.news, detail=_meanwhile(table, seat), alert=f"seat:{seat.news}", choices=choices)


def _meanwhile(table: Table, seat: Seat) -> str:
    held = holding(table.campaign, seat) if seat.side or seat.character_ids else ""
    return f"You play {held}." if held else "For now you are only watching."


def _dismiss(table: Table) -> Choice:
    return Choice("OK", "seat-dismiss", (table.campaign_id,), posts=True)


def of_the_absent(game: Game, fight: AnyFight, viewer: Viewer) -> Iterator[Notice]:
    """`fight` is whole."""
    if absent := [c.called for c in fight.awaited if c.away == "absent" and viewer.owns(c.id)]:
        yield Notice(text=f"The GM has marked {' and '.join(absent)} absent from this {game.nouns.fight}.")


def of_the_left_out(game: Game, fight: AnyFight, viewer: Viewer, seat: Seat) -> Iterator[Notice]:
    """`fight` is whole."""
    if seat.character_ids and not any(viewer.owns(c.id) for c in fight.everyone):
        yield Notice(text=f"You are not in this {game.nouns.fight}.", detail="You watch until the GM brings you in.")


def of_requests(table: Table, encounter: Encounter, seat: Seat) -> Iterator[Notice]:
    """Those with the same outcome are told together, so that a queue does not fill the phone."""
    own = [each for each in table.proposals(encounter) if each.seat_id == seat.pk]
    groups: dict[str, list[Proposal]] = {}
    for each in own:
        groups.setdefault("" if each.is_queued else each.status, []).append(each)
    for alike in groups.values():
        last, (first, *later) = alike[-1], (each.public_label for each in alike)
        text = last.get_status_display().replace("fight", table.campaign.game.nouns.fight)
        detail = ", then ".join([sentence(first), *later]) + "."
        if last.is_queued:
            request = json.dumps({"do": "withdraw", "action": str(last.pk)})
            withdraw = Choice("Withdraw the last" if later else "Withdraw", request=request)
            yield Notice(text=text, detail=detail, choices=(withdraw,))
        elif last.status == Proposal.Status.DONE:
            yield Notice(text=text, detail=detail, look="good")
        else:
            text += f" {last.reason}" if last.reason else ""
            yield Notice(text=text, detail=detail, alert=f"{last.status}:{detail}", choices=(_dismiss(table),))


def of_waiting(
    table: Table, encounter: Encounter, fight: AnyFight, viewer: Viewer, panel: SeatPanel, online: Collection[int]
) -> Iterator[Notice]:
    """Whom their own action or turn is waiting on."""
    whole, action, presenter = encounter.read_fight(), panel.in_progress, table.campaign.game.presenter

    def players_of(id: str) -> list[Seat]:
        return [s for s in table.seats.values() if s.follows(encounter) and s.viewer_of(whole).owns(id)]

    def is_offered(seat: Seat, id: str) -> bool:
        """A phone is not offered a free action against someone whom it cannot see."""
        return any(owed.id == id for owed, _ in presenter.free_actions(seat.viewer_of(whole).redact(whole)))

    def waiting_for(id: str, words: str, players: list[Seat]) -> Notice:
        asking = {each.seat_id for each in table.proposals(encounter) if each.status == Proposal.Status.WAITING}
        if not players or (not action and asking.issuperset(each.pk for each in players)):
            return Notice(text="Waiting for the GM.", detail=words)
        if all(each.pk not in online for each in players):
            helper = "organiser" if encounter.table_number else "GM"
            words += f" Their phone is not connected. The {helper} can answer for them."
        asked = whole.find(id)
        return Notice(text=f"Waiting for {whole.side_name(asked.side if asked else id)}.", detail=words)

    if action and action.waiting:
        yield waiting_for(action.asks[0], f"{sentence(action.label)}.", players_of(action.asks[0]))
    if action:
        return
    if not viewer.owns(fight.current or ""):
        others = [words for owed, words in presenter.free_actions(fight) if not viewer.owns(owed.id)]
        yield from (Notice(text="A free action is owed.", detail=words) for words in others[:1])
        return
    other = encounter.read_pending()
    free_actions = presenter.free_actions(fight)
    roller = fight.find(other.command.get("actor")) if other and not other.command.get("secret") else None
    # The roll of a free action is told below, with whom it waits on.
    if roller and all(owed.id != roller.id for owed, _ in free_actions):
        yield Notice(text="Waiting for the GM.", detail=f"A roll of {roller.called}’s is still open.")
    for owed, words in free_actions:
        if not viewer.owns(owed.id):
            yield waiting_for(owed.id, words, [s for s in players_of(owed.id) if is_offered(s, owed.id)])
            return
