"""The GM's tools for the rest of the evening, on their own page and beside a fight."""

from dataclasses import dataclass

from tracker.engine.prompts import Option
from tracker.engine.state import AnyFight
from tracker.models.party import party_of
from tracker.queries.daylog import NO_LOG, with_the_day
from tracker.queries.evening import Asking, CheckCard, NoteAtHand, asking, check_cards, evening_of, gear_words
from tracker.queries.gm_notices import gm_notices
from tracker.queries.log import Log
from tracker.queries.notices import Notice
from tracker.queries.records import Listed, listed_characters
from tracker.queries.table import Table


@dataclass(frozen=True, kw_only=True)
class Tools:
    campaign_id: int
    asking: Asking | None
    checks: tuple[CheckCard, ...]
    notes: tuple[NoteAtHand, ...]


@dataclass(frozen=True, kw_only=True)
class Tonight:
    tools: Tools
    notices: tuple[Notice, ...]
    log: Log
    # Each with its gear, and whether a connected phone plays it.
    party: tuple[tuple[Listed, str, bool], ...]
    party_gear: str


def _tools(table: Table, who: tuple[Option, ...]) -> Tools:
    return Tools(
        campaign_id=table.campaign_id,
        asking=asking(table.campaign, who),
        checks=check_cards(table, None),
        notes=evening_of(table).notes,
    )


def tools_beside(table: Table, fight: AnyFight) -> Tools:
    played = {pk for seat in table.seats.values() for pk in seat.character_ids}
    party = (c for c in fight.combatants if c.record_id and (c.kind == "player" or c.record_id in played))
    return _tools(table, tuple(Option(str(c.record_id), c.name) for c in sorted(party, key=lambda c: c.name)))


def tonight(table: Table, online: frozenset[int]) -> Tonight:
    campaign = table.campaign
    party = list(party_of(campaign).prefetch_related("weapons"))
    played = {pk for seat in table.seats.values() for pk in seat.character_ids}
    others = campaign.characters.filter(pk__in=played, kind="named", archived=False)
    here = {pk for seat in table.seats.values() if seat.pk in online for pk in seat.character_ids}
    listed = zip(party, listed_characters(campaign, party), strict=True)
    return Tonight(
        tools=_tools(table, tuple(Option(str(each.pk), each.name) for each in (*party, *others))),
        notices=gm_notices(table),
        log=with_the_day(NO_LOG, campaign, None, for_gm=True),
        party=tuple((row, gear_words(campaign, each.gear), each.pk in here) for each, row in listed),
        party_gear=gear_words(campaign, campaign.gear),
    )
