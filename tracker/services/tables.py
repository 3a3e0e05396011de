"""The lobby: opening a table, joining it, getting ready, and starting its match."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.text import Truncator

from tracker.engine import limits
from tracker.engine.commands.flow import Begin
from tracker.engine.documents import Json
from tracker.engine.pending import Pending
from tracker.engine.play import Refused
from tracker.engine.prompts import Answer
from tracker.engine.state import SIDE_IDS
from tracker.engine.step import Done, step_with_app_dice
from tracker.models import Campaign, GameTable, Place, Player, Squad, topics
from tracker.models.club import NIGHT, PLAYING, SETTING_UP, squads_for
from tracker.models.records import new_id
from tracker.models.stock import Readiness, line_up, readiness, squad_rules
from tracker.rulesets.base.squads import TERMS, Terms
from tracker.services import encounters, journal, play, results
from tracker.services.writing import Rejected, tell_screens, writing

GONE = "That table is no longer open."
SIDES = SIDE_IDS[:2]


def free_numbers(campaign: Campaign) -> Iterator[int]:
    """A table keeps its number while its players are still looking at the result, or its round is on."""
    lately = Q(is_closed=False, encounter__played__gt=timezone.now() - results.GRACE)
    lately |= Q(tournament__is_finished=False, round=F("tournament__round"), created__gt=timezone.now() - NIGHT)
    taken = set(campaign.tables.filter(Q(is_over=False) | lately).values_list("number", flat=True))
    return (number for number in count(1) if number not in taken)


def tables_of(player: Player) -> QuerySet[GameTable]:
    return GameTable.objects.filter(places__player=player)


def usual_squad(player: Player) -> Squad | None:
    """Their own that they last played or changed, or else the club's that they last played."""
    last = player.places.exclude(squad=None).select_related("squad", "table").order_by("-table").first()
    newest = player.squads.first()
    return last.squad if last and not (newest and newest.changed > last.table.created) else newest


def make_table(campaign: Campaign, number: int, terms: Json, players: Iterable[Player], **more: Any) -> GameTable:
    table = campaign.tables.create(number=number, terms=terms, **more)
    for side, player in zip(SIDES, players, strict=False):
        table.places.create(side=side, player=player, squad=usual_squad(player))
    return table


def stand_up(player: Player) -> None:
    """From whatever they were setting up in the lobby, and from the matches that they have finished."""
    results.close(tables_of(player))
    waiting = list(tables_of(player).filter(SETTING_UP, tournament=None).values_list("pk", flat=True))
    player.places.filter(table__in=waiting).delete()
    Place.objects.filter(table__in=waiting).update(ready_for="")
    GameTable.objects.filter(pk__in=waiting, places=None).delete()


def _require_free(player: Player) -> None:
    if playing := tables_of(player).filter(PLAYING).first():
        raise Rejected(f"{player} is still playing at table {playing.number}. Finish or concede that match first.")


def require_another_match(player: Player) -> None:
    _require_free(player)
    lately = tables_of(player).filter(tournament=None, created__gt=timezone.now() - NIGHT)
    if lately.count() >= limits.MATCHES:
        raise Rejected(f"A player can start {limits.MATCHES} matches in one night at most.")


def open_table(campaign: Campaign, players: Sequence[Player]) -> GameTable:
    """For one player, who waits for an opponent, or for two."""
    if len(set(players)) < len(players):
        raise Rejected("Pick two different players.")
    with writing(campaign.pk, announce=False):
        campaign.tables.filter(SETTING_UP, tournament=None, created__lt=timezone.now() - NIGHT).delete()
        for player in players:
            require_another_match(player)
            stand_up(player)
        rules, squad = squad_rules(campaign), usual_squad(players[0])
        terms = Terms(scenario=rules.scenarios[0].value, limit=squad.read().limit if squad else rules.usual_limits[0])
        tell_screens(campaign.pk, [topics.LOBBY])
        return make_table(campaign, next(free_numbers(campaign)), TERMS.dump(terms), players)


@contextmanager
def _setting_up(stale: GameTable, *more_topics: str) -> Iterator[GameTable]:
    with writing(stale.campaign_id, announce=False):
        table = GameTable.objects.select_related("campaign", "tournament").filter(pk=stale.pk).first()
        if table is None or not table.is_setting_up:
            raise Rejected("That match has begun already." if table and table.is_playing else GONE)
        tell_screens(table.campaign_id, [*_players_topics(table), topics.SCORES, *more_topics])
        yield table


def place_of(table: GameTable, player: Player) -> Place:
    """Checked under the lock, since the organiser may have paired them afresh."""
    place = table.places.filter(player=player).first()
    if place is None:
        raise Rejected(f"{player} is no longer at that table.")
    return place


def join(stale: GameTable, player: Player) -> None:
    with _setting_up(stale, topics.LOBBY) as table:
        taken = dict(table.places.values_list("side", "player"))
        if player.pk in taken.values():
            return
        if table.tournament or len(taken) == len(SIDES):
            raise Rejected(f"Table {table.number} has two players already.")
        require_another_match(player)
        stand_up(player)
        table.places.create(side=next(s for s in SIDES if s not in taken), player=player, squad=usual_squad(player))


def leave(player: Player) -> None:
    with writing(player.campaign_id, announce=False):
        stand_up(player)
        player.seats.filter(following__table_number__gt=0, following__phase="ended").update(following=None, side="")
        tell_screens(player.campaign_id, [topics.LOBBY])


def remove(stale: GameTable) -> None:
    with _setting_up(stale, topics.LOBBY) as table:
        if table.tournament:
            raise Rejected("This table is part of an event. Change the pairings there.")
        table.delete()


def pick_squad(stale: GameTable, player: Player, squad_id: int) -> None:
    with _setting_up(stale) as table:
        place = place_of(table, player)
        if not squads_for(player).filter(pk=squad_id).exists():
            raise Rejected("That squad has been deleted. Pick another.")
        if place.squad_id != squad_id:
            table.places.filter(pk=place.pk).update(squad=squad_id, ready_for="")


def squad_changed(squad: Squad) -> None:
    """Inside the write that changes or deletes it. Its player has to say Ready again, and the opponent sees it anew."""
    waiting = GameTable.objects.filter(SETTING_UP)
    places = Place.objects.filter(table__in=waiting)
    if squad.player_id:
        places.filter(player=squad.player_id, squad=None).update(squad=squad)
    places.filter(squad=squad).update(ready_for="")
    if players := list(places.filter(table__places__squad=squad).values_list("player", flat=True)):
        tell_screens(squad.campaign_id, [*map(topics.of_player, players), topics.SCORES])


def change_terms(stale: GameTable, changes: Json, by: Player | None) -> None:
    """`by` is None for the organiser. In an event, players say only whose dice they roll."""
    with _setting_up(stale, topics.LOBBY) as table:
        if by:
            place_of(table, by)
        if by and table.tournament and changes.keys() != {"own_dice"}:
            raise Rejected("The organiser sets the scenario and the points in an event.")
        before = table.read_terms()
        is_another = changes.get("scenario", before.scenario) != before.scenario
        terms = before.model_copy(update=changes | ({"target": None} if is_another else {}))
        if terms != before:
            table.terms = TERMS.dump(terms)
            table.save()
            table.places.update(ready_for="")


def set_ready(stale: GameTable, player: Player, version: str | None) -> None:
    """`version` is of what their page showed. With None they are no longer ready. The second Ready starts the match."""
    with _setting_up(stale) as table:
        place, both = place_of(table, player), readiness(table)
        own = next(each for each in both if each.place == place)
        if version is None:
            table.places.filter(pk=place.pk).update(ready_for="")
            return
        _require_fit(own)
        if version != own.version:
            raise Rejected("Something has just changed at this table. Check it, and press Ready again.")
        if own.squad and own.squad.broken and table.tournament and table.tournament.refuses_broken_squads:
            raise Rejected(f"This event takes only legal squads. {own.squad.broken[0]}")
        table.places.filter(pk=place.pk).update(ready_for=version)
        if any(each is not own and each.is_ready for each in both):
            _start(table, both)
        else:
            table.places.exclude(pk=place.pk).update(ready_for="")


def _require_fit(own: Readiness) -> None:
    _require_free(own.place.player)
    if not (own.squad and own.squad.members):
        raise Rejected(f"{own.place.player} needs a squad with a model in it.")


def start(stale: GameTable) -> None:
    """By the organiser, whoever is ready."""
    with _setting_up(stale) as table:
        _start(table, readiness(table))


def _start(table: GameTable, both: list[Readiness]) -> None:
    campaign, places = table.campaign, [each.place for each in both]
    if len(places) < len(SIDES):
        raise Rejected("A match needs two players.")
    for each in both:
        _require_fit(each)
    squads = {place.player.name: place.squad for place in places if place.squad}
    fight, commands = line_up(campaign, table.read_terms(), squads)
    name = " v ".join(Truncator(name).chars(limits.NAME_LENGTH // 2 - 2) for name in squads)[: limits.NAME_LENGTH]
    table.encounter = encounter = encounters.open_with(campaign, fight, name=name, table_number=table.number)
    table.save()
    for command in (*commands, Begin()):
        answers: dict[str, Answer] = {}
        done = step_with_app_dice(campaign.game.rules, encounter.read_fight(), command, answers, play.roll_die)
        if not isinstance(done, Done):
            raise Rejected(done.reason if isinstance(done, Refused) else "The match cannot be started.")
        journal.append(encounter, Pending(id=new_id(), command=command.model_dump(mode="json"), answers=answers), done)
    encounter.save()
    for place in places:
        table.places.filter(pk=place.pk).update(played_with=str(place.squad))
        stand_up(place.player)
        sit_down(place.player)
    tell_screens(campaign.pk, [topics.LOBBY])


def sit_down(player: Player) -> None:
    """Takes their phone to the match that they are playing, if there is one."""
    with writing(player.campaign_id, announce=False):
        for place in player.places.filter(table__in=GameTable.objects.filter(PLAYING)).select_related("table"):
            unclaimed = {"wanted_side": "", "wanted_fight": None, "news": ""}
            player.seats.update(following=place.table.encounter_id, side=place.side, cleared=True, **unclaimed)
            tell_screens(player.campaign_id, _players_topics(place.table))


def _players_topics(table: GameTable) -> list[str]:
    return [topics.of_player(player) for player in table.places.values_list("player", flat=True)]
