"""A club's players: who is on which phone, and putting names right."""

from collections.abc import Iterable

from tracker.engine import limits
from tracker.models import Campaign, Player, Score, Seat, Tournament
from tracker.models.club import PLAYING
from tracker.models.records import searchable
from tracker.services import tables
from tracker.services.writing import Rejected, writing


def named(campaign: Campaign, name: str) -> Player | None:
    """By their name, or by that of a side whose results are theirs."""
    wanted = searchable(name)
    return next((each for each in campaign.players.all() if wanted in (each.search_name, *each.side_names)), None)


def find_or_add(campaign: Campaign, name: str) -> Player:
    name = " ".join(name.split())
    with writing(campaign.pk, announce=False):
        if player := named(campaign, name):
            return player
        if campaign.players.count() >= limits.PLAYERS:
            raise Rejected(f"A campaign holds at most {limits.PLAYERS} players.")
        return campaign.players.create(name=name)


def give_name(seat: Seat, name: str) -> None:
    """Once. A name that another phone has waits for the organiser."""
    with writing(seat.campaign_id):
        seat.refresh_from_db()
        if seat.player_id:
            return
        player = find_or_add(seat.campaign, name)
        if player.seats.exists():
            Seat.objects.filter(pk=seat.pk).update(wanted_player=player, news="")
        else:
            _move_to(seat, player)


def _take_off_phones(player: Player, news: str) -> None:
    player.seats.filter(following__table_number__gt=0).update(following=None, side="")
    player.seats.update(player=None, name="", news=f"{Seat.OF_A_NAME} {news}")


def _move_to(seat: Seat, player: Player) -> None:
    _take_off_phones(player, f"{player} is now on another phone.")
    Seat.objects.filter(pk=seat.pk).update(player=player, name=player.name, wanted_player=None, news="")
    tables.sit_down(player)


def decide_move(seat: Seat, player_id: str, *, allow: bool) -> None:
    """`player_id` is the one that the organiser was shown."""
    with writing(seat.campaign_id):
        seat.refresh_from_db()
        player = seat.wanted_player
        if player is None or str(player.pk) != player_id:
            return
        if allow:
            _move_to(seat, player)
        else:
            news = f"{Seat.OF_A_NAME} {player} stays on the other phone. Give another."
            Seat.objects.filter(pk=seat.pk).update(wanted_player=None, news=news)


def release(player: Player) -> None:
    """The next phone to give their name is them."""
    with writing(player.campaign_id):
        _take_off_phones(player, f"the organiser is moving {player} to a new phone.")


def _with_results(player: Player, names: Iterable[str]) -> list[str]:
    """Only a name that has results is kept from others."""
    scores = Score.objects.filter(summary__encounter__campaign=player.campaign_id, summary__encounter__table_number=0)
    return sorted(set(scores.filter(search_name__in=list(names)).values_list("search_name", flat=True)))


def rename(player: Player, name: str) -> None:
    with writing(player.campaign_id):
        player.refresh_from_db()
        if (other := named(player.campaign, name)) not in (None, player):
            raise Rejected(f"That name is {other}’s. If they are one person, merge the two.")
        player.name, player.side_names = name, _with_results(player, [player.search_name, *player.side_names])
        player.save()
        player.seats.update(name=name)


def take_results(player: Player, side_name: str) -> None:
    """Those of a side, in matches that were played at no table."""
    with writing(player.campaign_id):
        player.refresh_from_db()
        if (other := named(player.campaign, side_name)) not in (None, player):
            raise Rejected(f"Those results are {other}’s now.")
        player.side_names = _with_results(player, [searchable(side_name), *player.side_names])
        player.save()


def merge(kept: Player, other: Player) -> None:
    """`kept` gets the other's squads, results, entries and phone."""
    with writing(kept.campaign_id):
        if kept == other or Player.objects.filter(pk__in=[kept.pk, other.pk]).count() < 2:
            raise Rejected("One of those two has been merged or removed already.")
        kept.refresh_from_db()
        if any(tables.tables_of(each).filter(PLAYING).exists() for each in (kept, other)):
            raise Rejected("One of them is in a match. Merge them once it is over.")
        for each in (kept, other):
            tables.stand_up(each)
        if tables.tables_of(kept).filter(places__player=other).exists():
            raise Rejected(f"{kept} and {other} have played each other, so they cannot be one person.")
        for event in Tournament.objects.filter(entrants__player=kept).filter(entrants__player=other):
            unpaired = [each for each in (other, kept) if not each.places.filter(table__tournament=event).exists()]
            if not unpaired:
                raise Rejected(f"Both have been paired in “{event}”, so they cannot be one person.")
            event.entrants.filter(player=unpaired[0]).delete()
        for rows in (other.squads, other.places, other.entries):
            rows.update(player=kept)
        other.seats.update(player=kept, name=kept.name)
        kept.side_names = _with_results(kept, [other.search_name, *other.side_names, *kept.side_names])
        kept.save()
        other.delete()


def remove(player: Player) -> None:
    """With their squads."""
    with writing(player.campaign_id):
        tables.stand_up(player)
        if player.places.exists():
            raise Rejected(f"{player} has a place at a table or a result. Rename or merge them instead.")
        _take_off_phones(player, f"the organiser has removed {player}.")
        Player.objects.filter(pk=player.pk).delete()
