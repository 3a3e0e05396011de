"""What live screens show of the evening: checks that are owed, handouts, gear, and sheets that wait for the GM."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils import timezone
from markupsafe import Markup

from tracker.controls.parts import Chip, Menu
from tracker.engine.documents import Unreadable
from tracker.engine.gear import read_gear
from tracker.engine.prompts import Option
from tracker.engine.story import percent
from tracker.models import Campaign, Character, Check, Seat, SheetChange, Showing
from tracker.models.conditions import as_it_stands
from tracker.models.evening import EVENING
from tracker.models.sheets import MADE
from tracker.queries import previously
from tracker.queries.in_progress import Question
from tracker.queries.notes import Reader
from tracker.queries.notices import Choice, Notice
from tracker.queries.table import Table
from tracker.rulesets.base.checks import ASK, Difficulties

NOTES_AT_HAND = 12


@dataclass(frozen=True)
class NoteAtHand:
    pk: int
    title: str
    shared: bool
    # Some players have been given it.
    is_given: bool


@dataclass(frozen=True)
class Evening:
    """Threads share it, so nothing follows the relations of its rows."""

    checks: tuple[Check, ...]
    showings: tuple[Showing, ...]
    waiting: tuple[SheetChange, ...]
    # By character, as it is stored.
    gear: dict[int, Any]
    notes: tuple[NoteAtHand, ...]


@lru_cache(maxsize=1024)
def _read(campaign_id: int, stamp: str) -> Evening:
    campaign, since = Campaign(pk=campaign_id), timezone.now() - EVENING
    given = Exists(campaign.showings.filter(note=OuterRef("pk")))
    notes = campaign.journal.order_by("-pk").values_list("pk", "title", "shared", given)[:NOTES_AT_HAND]
    return Evening(
        tuple(campaign.checks.filter(is_open=True, created__gt=since).order_by("pk")),
        tuple(campaign.showings.filter(is_up=True, created__gt=since).order_by("-pk")),
        tuple(campaign.changes.filter(status=SheetChange.Status.WAITING).order_by("character", "pk")),
        dict(campaign.characters.filter(gear__isnull=False).values_list("pk", "gear")),
        tuple(NoteAtHand(pk, title or "Note", *rest) for pk, title, *rest in notes),
    )


def evening_of(table: Table) -> Evening:
    return _read(table.campaign_id, table.campaign.evening)


def character_at(table: Table, pk: int) -> Character | None:
    return table.once(
        ("character", pk), lambda: table.campaign.characters.filter(pk=pk).prefetch_related("weapons").first()
    )


def gear_words(campaign: Campaign, document: object) -> str:
    try:
        return read_gear(document).described(campaign.read_counters())
    except Unreadable as error:
        return str(error)


@dataclass(frozen=True, kw_only=True)
class CheckCard:
    uid: str
    who: str
    what: str
    # The sum, and then the number and the odds where its reader may know them.
    line: str
    notes: str
    question: Question
    menus: tuple[Menu, ...]
    chips: tuple[Chip, ...]

    def request(self, do: str) -> str:
        return json.dumps({"do": do, "action": self.uid})


def check_cards(table: Table, seat: Seat | None) -> tuple[CheckCard, ...]:
    """Those that a seat owes or, with none, all of them for the GM."""
    owed = (c for c in evening_of(table).checks if seat is None or c.character_id in seat.character_ids)
    return tuple(
        filter(None, (_card(table, c, for_gm=seat is None) for c in owed if c.created > timezone.now() - EVENING))
    )


def _card(table: Table, check: Check, *, for_gm: bool) -> CheckCard | None:
    checks, character = table.campaign.game.checks, character_at(table, check.character_id)
    if checks is None or character is None:
        return None
    try:
        ask = ASK.load(check.ask)
        plan = checks.plan(
            *table.once(("stands", character.pk), lambda: as_it_stands(table.campaign, character)), ask, check.picks
        )
    except Unreadable:
        return None
    against = f"{plan.against or ask.number}{' (secret)' * ask.is_secret}"
    against += "" if plan.chance is None else f" · {percent(plan.chance)}"

    def picking(chip: Chip) -> Chip:
        request = json.dumps({"do": "check-pick", "action": check.uid, "values": json.loads(chip.draft or "{}")})
        return Chip(label=chip.label, on=chip.on, tone=chip.tone, request=request)

    return CheckCard(
        uid=check.uid,
        who=character.name,
        what=ask.what or f"{'an' if plan.name.startswith(tuple('AEIOUaeiou')) else 'a'} {plan.name} check",
        line=f"{plan.arithmetic} against {against if for_gm or not ask.is_secret else 'a secret number'}",
        notes=" · ".join(plan.notes),
        question=Question(f"check-{check.uid}", plan.prompt, json.dumps({"do": "check", "action": check.uid})),
        menus=tuple(each for each in plan.choices if isinstance(each, Menu)),
        chips=tuple(picking(each) for each in plan.choices if isinstance(each, Chip)),
    )


@dataclass(frozen=True, kw_only=True)
class Asking:
    """The GM's form for a check."""

    kinds: tuple[Option, ...]
    numbers: Difficulties
    shifts: tuple[Option, ...]
    who: tuple[Option, ...]


def asking(campaign: Campaign, who: tuple[Option, ...]) -> Asking | None:
    checks, presenter = campaign.game.checks, campaign.game.presenter
    if checks is None:
        return None
    settings = campaign.read_settings()
    return Asking(
        kinds=checks.kinds(settings),
        numbers=checks.difficulties(settings),
        shifts=tuple(Option(str(n), presenter.shift_name(n) if n else "No shift") for n in presenter.shifts(settings)),
        who=who,
    )


@dataclass(frozen=True, kw_only=True)
class Handout:
    uid: str
    title: str
    html: Markup
    is_private: bool


def _up(table: Table) -> list[Showing]:
    return [each for each in evening_of(table).showings if each.created > timezone.now() - EVENING]


def _shown(table: Table, showing: Showing) -> tuple[str, list[previously.Part]]:
    def read() -> tuple[str, list[previously.Part]]:
        campaign = table.campaign
        if showing.day:
            return "Previously", previously.parts_of(campaign, showing.day, previously.days_of_play(campaign))
        note = campaign.journal.filter(pk=showing.note_id or 0).first()
        return (note.title or "From the GM", [previously.Part("", note.text)]) if note else ("", [])

    return table.once(("shown", showing.uid), read)


def handouts(table: Table, seat: Seat | None) -> tuple[Handout, ...]:
    """Newest first. With no seat, for the table display."""
    reader, found = Reader(table.campaign, seat), dict[object, Handout]()
    for showing in (each for each in _up(table) if each.is_for(seat) and not (seat and seat.put_away == each.uid)):
        title, parts = _shown(table, showing)
        handout = Handout(
            uid=showing.uid, title=title, html=previously.as_html(parts, reader), is_private=not showing.to_all
        )
        # A seat with two characters is sent a note twice.
        found.setdefault(showing.note_id, handout)
    return tuple(each for each in found.values() if each.title)


def notices_for_the_gm(table: Table) -> Iterator[Notice]:
    pk = table.campaign_id
    for character_id, group in groupby(evening_of(table).waiting, key=lambda each: each.character_id):
        changes, character = list(group), character_at(table, character_id)
        if character is None:
            continue
        is_new, query = changes[0].key == MADE, f"?up_to={changes[-1].pk}"
        yield Notice(
            text=f"{changes[-1].who} {'has made' if is_new else 'asks to change'} {character}.",
            detail="It waits for your approval." if is_new else " · ".join(map(str, changes)),
            choices=(
                *([Choice("See the sheet", "character", (character_id,))] if is_new else []),
                Choice("Approve", "character-decide", (character_id,), f"{query}&allow=1", posts=True),
                Choice("Say no", "character-decide", (character_id,), query, posts=True),
            ),
        )
    for showing in (each for each in _up(table) if each.to_all):
        down = Choice("Take it down", "handout-down", (pk,), f"?showing={showing.uid}", posts=True)
        yield Notice(text=f"On show: {_shown(table, showing)[0]}", look="good", choices=(down,))
