"""Seats, as the GM reads about them."""

from collections.abc import Collection
from dataclasses import dataclass

from tracker.models import Campaign, Seat
from tracker.queries.players import claimable_sides
from tracker.queries.table import Table


@dataclass(frozen=True)
class SeatNews:
    seat_id: int
    text: str
    # Otherwise it is only for the GM to know.
    asks: bool


def holding(campaign: Campaign, seat: Seat) -> str:
    sides = [side.name for side in claimable_sides(campaign) if side.id == seat.side] if seat.side else []
    return ", ".join([*sides, *(character.name for character in seat.characters.all())])


def seat_news(table: Table) -> tuple[SeatNews, ...]:
    campaign = table.campaign

    def news(seat: Seat) -> SeatNews:
        if not seat.is_waiting:
            return SeatNews(seat.pk, f"A new phone has taken over {holding(campaign, seat)}.", asks=False)
        side = next((side.name for side in claimable_sides(campaign) if side.id == seat.wanted_side), "")
        return SeatNews(seat.pk, f"Another phone asks to play {seat.wanted_character or side}.", asks=True)

    return tuple(news(seat) for seat in table.seats.values() if seat.took_over or seat.is_waiting)


def seats_in_order(campaign: Campaign, online: Collection[int]) -> list[Seat]:
    return sorted(campaign.seats.prefetch_related("characters"), key=lambda seat: (seat.pk not in online, -seat.pk))
