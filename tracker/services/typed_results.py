"""The organiser's word on a table's result."""

from collections.abc import Mapping

from tracker.engine.commands.flow import End
from tracker.models import Encounter, GameTable
from tracker.models.records import new_id
from tracker.services import play, results
from tracker.services.tables import SIDES
from tracker.services.writing import Rejected, writing


def type_result(stale: GameTable, scores: Mapping[str, int], winner: str) -> None:
    """For a match that was played on paper, or to correct one. One that is still being played ends."""
    with writing(stale.campaign_id):
        table = GameTable.objects.filter(pk=stale.pk).first()
        if table is None or table.places.count() < len(SIDES):
            raise Rejected("That table has no two players, so it has no result to give.")
        table.is_over = table.is_typed = True
        results.record(table, scores, winner)
        results.close(GameTable.objects.filter(pk=table.pk))
        if table.encounter and table.encounter.is_live:
            Encounter.objects.filter(pk=table.encounter.pk).update(pending=None)
            play.run(table.encounter, End(), new_id())


def clear_result(stale: GameTable) -> None:
    """Goes back to the match's own result or, with no match, to setting one up."""
    with writing(stale.campaign_id):
        table = GameTable.objects.filter(pk=stale.pk, is_typed=True).first()
        if table is None:
            return
        if table.encounter:
            results.take_from_match(table, table.encounter)
            return
        if table.tournament and (table.tournament.is_finished or table.round < table.tournament.round):
            raise Rejected("That round is over. Type the right result in place of this one.")
        if not table.tournament:
            table.delete()
            return
        table.is_over = table.is_typed = table.is_closed = False
        results.record(table, {}, "")
