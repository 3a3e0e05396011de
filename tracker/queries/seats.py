"""Seats: what can be claimed, and what the GM reads about them."""

from collections.abc import Collection
from dataclasses import dataclass

from tracker.engine.state import SIDE_IDS, Side
from tracker.models import Campaign, Character, Encounter, Seat
from tracker.models.encounters import LIVE
from tracker.queries.table import Table


@dataclass(frozen=True)
class Opening:
    """A fight that someone can join. With no `fight`, it is whichever starts next."""

    fight: Encounter | None
    sides: tuple[Side, ...]

    @property
    def slug(self) -> str:
        return self.fight.slug if self.fight else ""


def openings(table: Table) -> list[Opening]:
    """Every fight that is being played, or else the one on show."""
    fights: list[Encounter | None] = [*table.live] or [table.shown]
    return [Opening(fight, sides_of(table.campaign, fight)) for fight in fights]


def sides_of(campaign: Campaign, encounter: Encounter | None) -> tuple[Side, ...]:
    """Those that a seat can take."""
    rules = campaign.game.rules
    if not rules.seats_take_sides:
        return ()
    if encounter and encounter.is_public:
        return encounter.read_fight().sides
    return tuple(map(Side, SIDE_IDS, rules.side_names))


def _side_name(campaign: Campaign, side: str, encounter: Encounter | None) -> str:
    """With its fight's name too, when several are being played."""
    name = next((each.name for each in sides_of(campaign, encounter) if each.id == side), "")
    if name and encounter and campaign.encounters.filter(phase__in=LIVE).exclude(pk=encounter.pk).exists():
        return f"{name} in “{encounter}”"
    return name


def holding(campaign: Campaign, seat: Seat) -> str:
    sides = [_side_name(campaign, seat.side, seat.following)] if seat.side else []
    return ", ".join(filter(None, [*sides, *(character.name for character in seat.characters.all())]))


def wanted_by(campaign: Campaign, seat: Seat) -> str:
    return str(seat.wanted_character or _side_name(campaign, seat.wanted_side, seat.wanted_fight))


def taken(table: Table, own: Seat | None, online: Collection[int]) -> dict[object, str]:
    """Words for the join page, by a character's key, or by a fight's slug and a side."""
    words: dict[object, str] = {}
    for seat in table.seats.values():
        by = f"Taken by {seat.name}" if seat.name else "Taken"
        said = "Yours" if seat == own else by if seat.pk in online else f"{by}, not connected"
        fight = table.followed_by(seat)
        words |= dict.fromkeys([*seat.character_ids, (fight.slug if fight else "", seat.side)], said)
    return words


def seats_in_order(campaign: Campaign, online: Collection[int]) -> list[Seat]:
    return sorted(campaign.seats.prefetch_related("characters"), key=lambda seat: (seat.pk not in online, -seat.pk))


def claimable_characters(campaign: Campaign) -> list[Character]:
    if campaign.game.rules.seats_take_sides:
        return []
    return list(campaign.characters.filter(kind=Character.Kind.PLAYER, archived=False))


def phones_at(table: Table, encounter: Encounter, online: Collection[int]) -> int:
    """How many connected phones follow it. Until it starts, that is any that is not at a fight being played."""
    seats = [table.seats[pk] for pk in online if pk in table.seats]
    if encounter.table_number:
        return sum(seat.following_id == encounter.pk for seat in seats)
    followed = [table.followed_by(seat) for seat in seats]
    if encounter.phase == "preparing":
        return sum(not (each and each.is_live) for each in followed)
    return followed.count(encounter)


def side_choices(table: Table, seat: Seat) -> list[tuple[str, str, bool]]:
    """For the GM's menu: each value, its words, and whether the seat has it. A value names its fight, for a stale tab."""
    own = table.followed_by(seat)
    others = [each for each in table.live if each != own]
    choices = []
    for fight in (own, *others):
        for side in sides_of(table.campaign, fight):
            words = f"{side.name} in “{fight}”" if others and fight else side.name
            value = f"{side.id} {fight.slug}" if fight else side.id
            choices.append((value, words, fight == own and side.id == seat.side))
    return choices
