"""A player's own characters, for the phone's “Me”."""

from dataclasses import dataclass

from tracker.engine.copying import replace
from tracker.engine.state import AnyFight
from tracker.models import Campaign, Seat
from tracker.models.sheets import MADE
from tracker.queries.board import Card
from tracker.queries.chronicle import PrintedCard, card_now
from tracker.queries.evening import character_at, evening_of, gear_words
from tracker.queries.table import Table


@dataclass(frozen=True, kw_only=True)
class OwnSheet:
    pk: int
    campaign_id: int
    card: Card | PrintedCard
    may_edit: bool
    gear: str
    party_gear: str
    # What its player has asked the GM to approve.
    waiting: str


def own_sheets(table: Table, seat: Seat, fight: AnyFight | None, cards: tuple[Card, ...]) -> tuple[OwnSheet, ...]:
    """Those who are in `fight`, which is being played, have their `cards` from it. The rest have their records'."""
    evening, campaign, sheets = evening_of(table), table.campaign, []
    by_id = {card.id: card for card in cards}
    fighting = {c.record_id: c for c in (fight.combatants if fight else ()) if c.id in by_id}
    for pk in sorted(seat.character_ids):
        card: Card | PrintedCard
        if pk in fighting:
            card, kind = by_id[fighting[pk].id], str(fighting[pk].kind)
        elif character := character_at(table, pk):
            card, kind = card_now(campaign, character, seat), character.kind
            card = replace(card, layout=card.layout and card.layout.rolled_by(who=str(pk)))
        else:
            continue
        asked = (
            "this character" if each.key == MADE else str(each) for each in evening.waiting if each.character_id == pk
        )
        sheet = OwnSheet(
            pk=pk,
            campaign_id=campaign.pk,
            card=card,
            may_edit=kind == "player" and campaign.sheet_changes != Campaign.SheetChanges.GM,
            gear=gear_words(campaign, evening.gear.get(pk)),
            party_gear=table.once("party gear", lambda: gear_words(campaign, campaign.gear)),
            waiting=" · ".join(asked),
        )
        sheets.append(sheet)
    return tuple(sheets)
