"""Which fight each screen follows. Starting a fight takes nobody from another that is still being played."""

from django.db.models import QuerySet

from tracker.engine.state import AnyFight
from tracker.models import Campaign, Encounter, Seat
from tracker.models.encounters import LIVE
from tracker.models.seats import side_has_secrets
from tracker.services import handouts
from tracker.services.aftermath import cast_of
from tracker.services.writing import Rejected, writing


def show(encounter: Encounter) -> None:
    """“Show to players”: for the table display, and for whoever has no part in a fight that is being played."""
    with writing(encounter.campaign_id):
        encounter.refresh_from_db()
        if not encounter.is_public:
            raise Rejected(f"Players see nothing of a {encounter.campaign.game.nouns.fight} until it has started.")
        if encounter.table_number:
            raise Rejected("A table has a display link of its own, which is in the lobby.")
        _show(encounter)
        if encounter.is_live:
            _players_of(encounter).update(following=encounter)


def _show(encounter: Encounter) -> None:
    seats = Seat.objects.filter(campaign=encounter.campaign_id)
    seats.filter(side="").exclude(following__phase__in=LIVE).update(following=None)
    # Whoever took a side before there was any fight.
    _take_to(encounter, seats.exclude(side="").filter(following=None))
    seats.exclude(wanted_side="").filter(wanted_fight=None).update(wanted_fight=encounter)
    Campaign.objects.filter(pk=encounter.campaign_id).update(on_table=encounter)
    encounter.campaign.on_table = encounter


def _take_to(encounter: Encounter, seats: QuerySet[Seat]) -> None:
    """With their sides. One that has secrets here becomes a claim, unless the GM has cleared its player."""
    fight = encounter.read_fight()
    for seat in seats:
        seat.following = encounter
        if not seat.cleared and side_has_secrets(fight, seat.side):
            seat.side, seat.wanted_side, seat.wanted_fight = "", seat.side, encounter
        seat.save()


def keep_seats_in_step(encounter: Encounter, before: AnyFight, after: AnyFight) -> None:
    """Called whenever the head moves, in either direction."""
    if encounter.table_number:
        # Its two players are seated by their table.
        return
    was_live = before.phase in LIVE
    if before.phase in ("preparing", "exploring") and after.phase != before.phase and encounter.is_live:
        # It would cover the fight.
        handouts.take_down(encounter.campaign)
    if encounter.is_live == was_live and cast_of(before) == cast_of(after):
        return
    # A fight that is being played is not put away.
    encounter.archived = encounter.archived and not encounter.is_live
    encounter.save(update_fields=["phase", "archived"])
    if encounter.is_live and not was_live:
        others = encounter.campaign.encounters.filter(phase__in=LIVE, table_number=0).exclude(pk=encounter.pk)
        if not others.filter(pk=encounter.campaign.on_table_id or 0).exists():
            _show(encounter)
        if before.phase == "preparing":
            # After a reset, its own players are still with it, and it may have gained secrets meanwhile.
            _take_to(encounter, encounter.followers.exclude(side=""))
        if before.phase == "preparing" and not others.exists():
            _carry_sides_over(encounter)
    for seat in {*_players_of(encounter), *encounter.followers.all()}:
        follow_characters(seat)


def _players_of(encounter: Encounter) -> QuerySet[Seat]:
    return Seat.objects.filter(side="", characters__appearances__encounter=encounter)


def _carry_sides_over(encounter: Encounter) -> None:
    """At a single table, the next match is between the same people. After several at once, it may be anyone's."""
    with_players = encounter.campaign.encounters.filter(followers__side__gt="", table_number=0).exclude(pk=encounter.pk)
    latest = list(with_players.distinct().order_by("-played")[:2])
    if not latest or latest[0].phase != "ended":
        return
    last = latest[0]
    if any(other.played > last.began() for other in latest[1:]):
        return
    _take_to(encounter, last.followers.exclude(side="").exclude(side__in=encounter.followers.values("side")))
    Seat.objects.filter(wanted_fight=last).exclude(wanted_side="").update(wanted_fight=encounter)


def follow_characters(seat: Seat) -> None:
    """Takes it to a fight that one of its characters is in, unless it is at one already."""
    fights = Encounter.objects.filter(appearances__character__seats=seat, phase__in=LIVE)
    keys = list(fights.order_by("pk").values_list("pk", flat=True))
    if keys and seat.following_id not in keys:
        seat.following_id = keys[0]
        seat.save(update_fields=["following"])
