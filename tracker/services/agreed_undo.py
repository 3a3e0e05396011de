"""At a table with no GM, one player asks to undo a step and the other answers.

`Encounter.undo_asked` has the asking side, the answer so far, and the head that it holds for. So any step makes it lapse.
"""

from tracker.models import Encounter
from tracker.services import journal
from tracker.services.actors import NOT_YOURS, Actor
from tracker.services.requests import Request
from tracker.services.writing import Rejected


def perform(encounter: Encounter, actor: Actor, request: Request) -> None:
    side, entry = actor.seat.side if actor.seat else "", encounter.latest
    if not (side and encounter.table_number):
        raise Rejected(NOT_YOURS)
    if entry.uid != request.entry:
        raise Rejected("Something else has happened since, so that did nothing.")
    if not encounter.can_agree_to_undo:
        raise Rejected(
            "Finish the roll first." if encounter.is_mid_roll else "That step was the organiser’s, or the start."
        )
    asked = encounter.undo_asked or {}
    is_open = (asked.get("entry"), asked.get("answer")) == (entry.uid, "") and asked["side"] != side
    if request.do == "ask-undo" and not is_open:
        encounter.undo_asked = {"entry": entry.uid, "side": side, "answer": ""}
    elif not is_open:
        raise Rejected("Your opponent has not asked for that.")
    elif request.do == "refuse-undo":
        encounter.undo_asked = asked | {"answer": "no"}
    else:
        journal.undo(encounter, entry.uid)
        encounter.undo_asked = asked | {"answer": "yes", "entry": encounter.latest.uid}
