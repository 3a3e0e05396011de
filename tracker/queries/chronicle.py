"""The campaign's record. Each page reads summary rows, in a number of queries that does not grow with the campaign."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Sum, Value

from tracker.analysis.report import Luck
from tracker.controls.parts import Field
from tracker.controls.sheets import SheetLayout
from tracker.controls.status import Status
from tracker.engine import limits
from tracker.engine.documents import Unreadable
from tracker.engine.faces import Face
from tracker.engine.story import Span
from tracker.engine.visibility import GM, PLAYERS
from tracker.models import Campaign, Character, Score, Seat, Summary, Tally
from tracker.models.conditions import in_fights
from tracker.models.evening import notes_for
from tracker.queries.faces import Token
from tracker.queries.league import with_players
from tracker.queries.notes import Reader, plain_text
from tracker.queries.record_faces import RecordFaces
from tracker.queries.records import state_in

PAGE_SIZE = 30


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A note or, with a `slug`, an ended fight."""

    pk: int
    date: date
    title: str
    text: str
    shared: bool = True
    slug: str = ""
    # A fight's, in the GM's words.
    outcome: str = ""
    # A note's text as its reader may have it, and whether it has been given to some players and not the rest.
    html: str = ""
    is_confided: bool = False

    @property
    def brief(self) -> str:
        return plain_text(self.text)


def summaries(campaign: Campaign) -> QuerySet[Summary]:
    return Summary.objects.filter(encounter__campaign=campaign, encounter__archived=False)


def journal(
    campaign: Campaign, number: str | None, *, for_gm: bool, seat: Seat | None = None
) -> tuple[Page[Any], list[Entry]]:
    """Newest first."""
    notes, reader = campaign.journal.all() if for_gm else notes_for(campaign, seat), Reader(campaign, seat, for_gm)
    given = Exists(campaign.showings.filter(note=OuterRef("pk")))
    keys = notes.values_list("date", "created", "pk", Value(False)).union(
        summaries(campaign).values_list("encounter__played_on", "ended", "pk", Value(True)), all=True
    )
    page = Paginator(keys.order_by("-date", "-created"), PAGE_SIZE).get_page(number)
    entries = {
        (note.pk, False): Entry(
            pk=note.pk,
            date=note.date,
            title=note.title,
            text=note.text,
            shared=note.shared,
            html=reader.html(note.text),
            is_confided=note.is_given and not note.shared,
        )
        for note in notes.filter(pk__in=[0, *(pk for _, _, pk, is_fight in page if not is_fight)]).annotate(
            is_given=given
        )
    }
    fights = Summary.objects.filter(pk__in=[0, *(pk for _, _, pk, is_fight in page if is_fight)])
    columns = (
        "pk",
        "encounter",
        "encounter__played_on",
        "encounter__name",
        "slug",
        "result" if for_gm else "public_result",
        "encounter__outcome",
    )
    for pk, encounter, day, name, slug, result, outcome in fights.values_list(*columns):
        entries[pk, True] = Entry(pk=encounter, date=day, title=name, text=result, slug=slug, outcome=outcome)
    return page, [entries[key] for _, _, pk, is_fight in page if (key := (pk, bool(is_fight))) in entries]


def standings(campaign: Campaign) -> list[Any]:
    """Sides of one name are one team, however its case and accents were typed. A player has their sides' results too."""
    scores = Score.objects.filter(summary__in=summaries(campaign).filter(encounter__table_number=0)).values(
        "search_name"
    )
    totals = scores.annotate(
        name=Max("side_name"),
        played=Count("pk"),
        wins=Count("pk", filter=Q(won=True)),
        draws=Count("pk", filter=Q(drawn=True)),
        losses=Count("pk", filter=Q(won=False, drawn=False)),
        points_for=Sum("scored"),
        against=Sum("conceded"),
    )
    rows = with_players(campaign, totals) if campaign.game.squads else list(totals)
    for row in rows:
        row["difference"] = row["points_for"] - row["against"]
    return sorted(rows, key=lambda row: (-row["wins"], -row["draws"], -row["difference"], row["search_name"]))[
        : limits.PLAYERS
    ]


@dataclass(frozen=True)
class Totals:
    character: int
    name: str
    fights: int
    attacks: int
    hits: int
    dealt: int
    taken: int
    rolled: int
    expected: float
    variance: float
    token: Token | None = None

    @property
    def luck(self) -> Luck:
        return Luck(self.rolled, self.expected, self.variance)


def totals(campaign: Campaign, character: Character | None = None) -> list[Totals]:
    tallies = Tally.objects.filter(summary__in=summaries(campaign), **({"character": character} if character else {}))
    whose = (f"character__{column}" for column in ("name", "kind", "icon", "colour", "portrait"))
    sums = tallies.values_list("character", *whose).annotate(Count("pk"), *map(Sum, Tally.COUNTS))
    faces = RecordFaces(campaign)
    return [
        replace(Totals(pk, name, *counts), token=faces.of_record(name, kind, Face(icon, colour, portrait)))
        for pk, name, kind, icon, colour, portrait, *counts in sums.order_by("character__search_name", "character")
    ]


@dataclass(frozen=True, kw_only=True)
class PrintedCard:
    name: str
    headline: str
    state: Span | None = None
    status: Status | None = None
    sheet: tuple[Field, ...] = ()
    # The fight that its state is taken from, if not from its record.
    fight: str = ""
    token: Token | None = None
    # None if its record cannot be read, and then the headline says why.
    layout: SheetLayout | None = None


def card_for(campaign: Campaign, character: Character, *, for_seat: bool = False) -> PrintedCard:
    """It has no notes, which are the GM's, so it can be handed to a player."""
    rules, presenter = campaign.game.rules, campaign.game.presenter
    token = RecordFaces(campaign, for_seat).of_record(character.name, character.kind, character.face)
    try:
        fight = rules.new_fight(campaign.settings)
        combatant = rules.stand_in(character.snapshot(), "card", "a", fight.settings)
    except Unreadable as error:
        return PrintedCard(name=character.name, headline=str(error), token=token)
    return PrintedCard(
        name=character.name,
        headline=presenter.headline(fight, combatant),
        state=presenter.describe_condition(rules.condition_format.load(character.condition)),
        status=presenter.status(fight, combatant, PLAYERS),
        sheet=presenter.sheet(fight, combatant),
        token=token,
        layout=presenter.sheet_layout(fight, combatant),
    )


def card_now(campaign: Campaign, character: Character, seat: Seat | None = None) -> PrintedCard:
    """As it stands in the fight that it is in, so far as the seat may know. With no seat, for the GM."""
    card, fighting = card_for(campaign, character, for_seat=seat is not None), in_fights(campaign, [character])
    if not fighting or card.state is None:
        return card
    encounter, combatant = fighting[character.pk]
    fight = encounter.read_fight()
    viewer = seat.viewer_of(fight) if seat else GM
    if not (viewer.sees(combatant) and viewer.knows_health(combatant)):
        return replace(card, state=None, status=None)
    # Drawn as for a player, since the GM's status has controls in it.
    own = replace(viewer, gm=False, own=viewer.own | {combatant.id})
    status = campaign.game.presenter.status(own.redact(fight), own.masked(combatant), own)
    return replace(card, state=state_in(encounter, combatant), status=status, fight=encounter.name)


def squad_cards(seat: Seat) -> list[PrintedCard]:
    """Those on the side that a seat plays, as they stand and as that seat knows them. None while it is being prepared."""
    if not (seat.side and seat.following and seat.following.is_public):
        return []
    try:
        whole = seat.following.read_fight()
    except Unreadable:
        return []
    viewer, presenter = seat.viewer_of(whole), seat.campaign.game.presenter
    fight, faces = viewer.redact(whole), RecordFaces(seat.campaign, for_seat=True)
    return [
        PrintedCard(
            name=combatant.called,
            headline=presenter.headline(fight, combatant),
            status=presenter.status(fight, combatant, viewer),
            token=faces.of_combatant(combatant),
            layout=presenter.sheet_layout(fight, combatant),
        )
        for combatant in fight.combatants
        if combatant.side == seat.side and viewer.owns(combatant.id)
    ]
