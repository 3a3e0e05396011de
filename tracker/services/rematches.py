"""Playing again at the same table."""

from tracker.models import GameTable, Place, Player, topics
from tracker.models.stock import readiness
from tracker.services import tables
from tracker.services.writing import Rejected, tell_screens, writing


def rematch(stale: GameTable, player: Player) -> GameTable:
    """The first press makes the next table, with the same squads and terms. The second starts its match."""
    with writing(stale.campaign_id, announce=False):
        last = GameTable.objects.select_related("campaign").get(pk=stale.pk)
        own, places = tables.place_of(last, player), list(last.places.select_related("player", "squad"))
        again = tables.tables_of(places[0].player).filter(
            places__player=places[-1].player, pk__gt=last.pk, tournament=None
        )
        table = again.filter(is_over=False).first()
        if table is None:
            if last.is_closed or last.tournament_id or not last.is_over:
                raise Rejected("Your opponent has left this table." if last.is_closed else "There is no rematch here.")
            table = _same_again(last, places)
        both = readiness(table) if table.is_setting_up else []
        # What has changed since the last match needs a look before anyone agrees to it.
        others = (each for each in both if each.place.player_id != own.player_id and each.squad and each.squad.broken)
        is_news = table.terms != last.terms or any(_is_new(each.place, places, last) for each in others)
        for each in both:
            if each.place.player_id == player.pk and each.squad and not is_news:
                tables.set_ready(table, player, each.version)
        table.refresh_from_db()
        return table


def _is_new(place: Place, before: list[Place], last: GameTable) -> bool:
    was_played = any((each.player_id, each.squad_id) == (place.player_id, place.squad_id) for each in before)
    return not (was_played and place.squad and last.encounter and place.squad.changed < last.encounter.created)


def _same_again(last: GameTable, places: list[Place]) -> GameTable:
    for place in places:
        tables.require_another_match(place.player)
    is_taken = last.campaign.tables.filter(number=last.number, is_over=False).exists()
    number = next(tables.free_numbers(last.campaign)) if is_taken else last.number
    table = last.campaign.tables.create(number=number, terms=last.terms)
    for place in places:
        table.places.create(side=place.side, player=place.player, squad=place.squad)
    tell_screens(last.campaign_id, [topics.LOBBY])
    return table
