"""The whole of a campaign's record as Markdown, as far as its reader may know it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime

from django.db.models import F

from tracker.controls.sheets import SheetLayout
from tracker.engine.documents import Unreadable
from tracker.models import Character, Encounter
from tracker.models.evening import notes_for
from tracker.models.party import holder_name, holders_for
from tracker.queries import reports
from tracker.queries.chronicle import card_for
from tracker.queries.daylog import as_logged, entries_for
from tracker.queries.evening import gear_words
from tracker.queries.notes import Reader, for_export
from tracker.queries.reports import escaped


def markdown(reader: Reader) -> str:
    campaign = reader.campaign
    blocks = [f"# {escaped(campaign.name)}", *_the_party(reader)]
    if reader.is_gm and campaign.notes:
        blocks += ["## Notes, for GMs", for_export(campaign.notes)]
    if campaign.house_rules:
        blocks += ["## House rules", for_export(campaign.house_rules)]
    return "\n\n".join(filter(None, [*blocks, *_the_days(reader)])) + "\n"


def _the_party(reader: Reader) -> Iterator[str]:
    campaign = reader.campaign
    for holder in holders_for(campaign, reader.seat).values() if campaign.game.rules.role_playing else ():
        lines, notes = [gear_words(campaign, holder.gear)], ""
        if isinstance(holder, Character):
            card, weapons = card_for(campaign, holder), dict.fromkeys(each.name for each in holder.weapons.all())
            layout = card.layout or SheetLayout()
            stats = (" · ".join(f"{stat.label} {stat.value}" for stat in row) for row in layout.stats)
            traits = (
                f"{each.label}: {', '.join(getattr(p, 'text', '') for p in each.parts)}" for each in layout.traits
            )
            lines = [*stats, *traits, card.state.text if card.state else "", ", ".join(weapons), *lines]
            notes = holder.notes if reader.is_gm else holder.player_notes
        if any(lines):
            yield f"## {escaped(holder_name(holder))}"
            yield "\n".join(f"- {escaped(line)}" for line in lines if line)
            yield for_export(notes)


def _the_days(reader: Reader) -> Iterator[str]:
    campaign, seat, is_gm = reader.campaign, reader.seat, reader.is_gm
    parts: dict[date, list[tuple[datetime, str]]] = defaultdict(list)
    lines: dict[date, list[str]] = defaultdict(list)
    for note in campaign.journal.all() if is_gm else notes_for(campaign, seat):
        title = escaped(str(note)) + ("" if note.shared else " (not shared with all)")
        parts[note.date].append((note.created, f"### {title}\n\n{for_export(note.text)}"))
    ended = campaign.encounters.filter(archived=False, summary__isnull=False)
    for encounter in ended.annotate(ended=F("summary__ended")):
        parts[encounter.played_on or encounter.ended.date()].append((encounter.ended, _fight(encounter, for_gm=is_gm)))
    for entry in entries_for(campaign, seat, for_gm=is_gm).order_by("pk").iterator(200):
        told = as_logged([entry], seat, for_gm=is_gm)[0].lines
        lines[entry.date] += [f"- {reports.in_markdown(each.story)}{' (GM only)' * each.gm_only}" for each in told]
    for day in sorted(parts.keys() | lines.keys()):
        yield f"## {day.day} {day:%B %Y}"
        yield from (text for _, text in sorted(parts[day]))
        yield from ("### The day’s log", "\n".join(lines[day])) if lines[day] else ()


def _fight(encounter: Encounter, *, for_gm: bool) -> str:
    try:
        report = reports.markdown(reports.report_page(encounter, for_gm=for_gm))
    except Unreadable as error:
        return f"### {escaped(encounter.name)}\n\n{error}"
    return "\n".join(f"##{line}" if line.startswith("#") else line for line in report.splitlines())
