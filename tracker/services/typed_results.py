"""The organiser's word on a table's result. One that has a match keeps it there, so that every screen says the same."""

from collections.abc import Mapping

from tracker.models import Encounter, GameTable
from tracker.models.records import new_id
from tracker.models.stock import squad_rules
from tracker.services import play, results
from tracker.services.requests import Request
from tracker.services.tables import SIDES
from tracker.services.writing import Rejected, writing


def type_result(stale: GameTable, scores: Mapping[str, int], winner: str, *, only_if_unplayed: bool = False) -> None:
    """For a match that was played on paper, or to correct one. One that is still being played ends."""
    with writing(stale.campaign_id):
        table = GameTable.objects.filter(pk=stale.pk).first()
        if table is None or table.places.count() < len(SIDES):
            raise Rejected("That table has no two players, so it has no result to give.")
        if only_if_unplayed:
            results.require_unplayed([table])
        if table.encounter and table.encounter.phase != "preparing":
            play.run(table.encounter, squad_rules(table.campaign).typed_result(scores, winner), new_id())
        else:
            table.is_over, table.ending = True, "typed"
            results.record(table, scores, winner)
        # An event's table with no match stays open until its round is over, so that its phones are told.
        if table.encounter or not table.tournament:
            results.close(GameTable.objects.filter(pk=table.pk))


def clear_result(stale: GameTable) -> None:
    """Goes back to the match as it stood or, with no match, to setting one up."""
    with writing(stale.campaign_id):
        table = GameTable.objects.filter(pk=stale.pk, ending__in=("typed", "forfeit")).first()
        if table is None:
            return
        if table.encounter and table.encounter.phase == "ended":
            _undo_typing(table.encounter)
        elif table.encounter or table.tournament:
            results.reopen(table)
            results.record(table, {}, "")
        else:
            table.delete()


def _undo_typing(encounter: Encounter) -> None:
    while squad_rules(encounter.campaign).ending(encounter.read_fight()) == "typed":
        play.perform(encounter, Request(id=new_id(), do="undo", entry=encounter.latest.uid))
        encounter = Encounter.objects.get(pk=encounter.pk)
