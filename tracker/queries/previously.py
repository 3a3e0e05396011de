"""“Previously”: one day of play, as every player may know it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from markupsafe import Markup

from tracker.engine.commands.flow import shares_of
from tracker.engine.documents import Unreadable
from tracker.engine.story import plain
from tracker.engine.visibility import PLAYERS
from tracker.models import Campaign, Encounter, LogEntry
from tracker.queries.notes import Reader
from tracker.queries.reports import escaped

# Loose rolls make no day a day of play, and are no part of its story.
NOTABLE = (LogEntry.Kind.CHECK, LogEntry.Kind.GEAR, LogEntry.Kind.HANDOUT, LogEntry.Kind.SHEET)
MOST_PARTS, MOST_LINES = 30, 40


@dataclass(frozen=True)
class Part:
    title: str
    # Markdown.
    text: str


def days_of_play(campaign: Campaign) -> list[date]:
    """Oldest first. Before the first, each day with a shared note counts."""
    fights = campaign.encounters.filter(archived=False, summary__isnull=False).values_list("played_on", flat=True)
    lines = campaign.log.filter(is_public=True, kind__in=NOTABLE).values_list("date", flat=True)
    played = sorted(filter(None, {*fights.distinct(), *lines.distinct()}))
    earlier = campaign.journal.filter(shared=True, date__lt=played[0] if played else date.max)
    return [*earlier.order_by("date").values_list("date", flat=True).distinct(), *played]


def last_day(campaign: Campaign, days: list[date]) -> date:
    """The last before this evening's, which has only just begun when it is read out. With none, this one."""
    tonight = campaign.day_of_play()
    return max((day for day in days if day < tonight), default=tonight)


def parts_of(campaign: Campaign, day: date, days: list[date]) -> list[Part]:
    """In the order that they happened. A note that was written up in the days that followed belongs to it too."""
    until = min((later for later in (*days, campaign.day_of_play()) if later > day), default=None)
    shared = campaign.journal.filter(shared=True)
    notes = shared.filter(date__gte=day, date__lt=until) if until else shared.filter(date=day)
    fights = campaign.encounters.filter(archived=False, summary__isnull=False, played_on=day).order_by("pk")
    dated = [
        *((note.date, note.created, Part(note.title, note.text)) for note in notes.order_by("pk")[:MOST_PARTS]),
        *(
            (day, each.summary.ended, _of_a_fight(each))
            for each in fights.select_related("summary", "head")[:MOST_PARTS]
        ),
    ]
    parts = [part for *_, part in sorted(dated, key=lambda each: each[:2])]
    lines = _lines(campaign, day)
    return [*parts, Part("Along the way", lines)] if lines else parts


def _of_a_fight(encounter: Encounter) -> Part:
    told = [encounter.outcome, encounter.summary.public_result]
    listed: list[str] = []
    with suppress(Unreadable):
        listed = list(_wounds_and_spoils(encounter))
    paragraphs = [*(_text(each) for each in told if each), "\n".join(f"- {_text(each)}" for each in listed)]
    return Part(encounter.name, "\n\n".join(paragraphs))


def _text(words: str) -> str:
    """So that a name such as “1. Guard” or “- Bo” starts no list."""
    marked = escaped(words)
    return f"&#{ord(marked[0])};{marked[1:]}" if marked[:1] in set("-+0123456789") else marked


def _wounds_and_spoils(encounter: Encounter) -> Iterator[str]:
    game, whole = encounter.campaign.game, encounter.read_fight()
    unhurt, seen = (
        game.rules.condition_format.shape(),
        [PLAYERS.masked(c) for c in whole.individuals if PLAYERS.sees(c)],
    )
    for combatant in (c for c in seen if not c.is_foe and PLAYERS.knows_health(c)):
        lasting = game.rules.lasting_condition(combatant)
        condition = unhurt if lasting is None else game.rules.condition_format.load(lasting)
        if condition != unhurt and (state := game.presenter.describe_condition(condition)):
            yield f"{combatant.called} is {state.text}."
    names = {"": game.nouns.party.capitalize()} | {c.id: c.called for c in seen}
    yield from (names[to] + words for to, words in shares_of(whole.spoils).items() if to in names)


def _lines(campaign: Campaign, day: date) -> str:
    entries = campaign.log.filter(is_public=True, date=day, kind__in=NOTABLE).exclude(kind=LogEntry.Kind.HANDOUT)
    lines = []
    for entry in reversed(entries.order_by("-pk")[:MOST_LINES]):
        with suppress(Unreadable):
            if story := entry.event.public:
                lines.append(" · ".join(map(plain, (story.title, *(each.summary for each in story.outcomes)))))
    return "\n".join(f"- {_text(line)}" for line in lines)


def as_html(parts: list[Part], reader: Reader) -> Markup:
    """Each by itself, so that no markup left open in one can swallow the next."""
    section = Markup("<section>{}{}</section>")
    return Markup("").join(
        section.format(Markup("<h3>{}</h3>").format(part.title) if part.title else "", reader.html(part.text))
        for part in parts
    )
