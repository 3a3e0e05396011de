"""A fight's report as a page and as Markdown."""

import re
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from tracker.analysis.report import REPORT, Participant, Report, reports
from tracker.controls.status import Gauge
from tracker.engine.nouns import Nouns
from tracker.engine.story import Line, Story, plain
from tracker.engine.visibility import GM, PLAYERS
from tracker.models import Encounter, Summary
from tracker.queries.faces import Token
from tracker.queries.log import LogLine
from tracker.queries.record_faces import RecordFaces


@dataclass(frozen=True)
class Stretch:
    moments: int
    gauge: Gauge | None

    @property
    def height(self) -> int:
        return round(100 * self.gauge.left / self.gauge.full) if self.gauge else 0


@dataclass(frozen=True)
class Lane:
    name: str
    stretches: list[Stretch]
    token: Token | None = None

    @property
    def spoken(self) -> str:
        return " → ".join(stretch.gauge.word for stretch in self.stretches if stretch.gauge)


@dataclass(frozen=True, kw_only=True)
class ReportPage:
    title: str
    date: date | None
    for_gm: bool
    ended: bool
    report: Report
    # By each participant's id.
    tokens: dict[str, Token] = field(default_factory=dict)
    nouns: Nouns = Nouns()
    outcome: str = ""

    @property
    def result(self) -> str:
        return self.report.result.text if self.ended else "Still being fought"

    @property
    def ticks(self) -> list[tuple[int, int]]:
        """Each round, and how many of the chart's moments it covers."""
        rounds = [each for each in self.report.rounds if each.number]
        starts = [0, *(each.moment for each in rounds[1:]), self.report.moments]
        return [(each.number, end - start) for each, (start, end) in zip(rounds, pairwise(starts), strict=False)]

    @property
    def lanes(self) -> list[Lane]:
        return [Lane(part.name, self._stretches(part), token) for part, token in self.rows if part.states]

    @property
    def rows(self) -> list[tuple[Participant, Token | None]]:
        return [(part, self.tokens.get(part.id)) for part in self.report.parts]

    def _stretches(self, part: Participant) -> list[Stretch]:
        changes = [(0, None), *part.states, (self.report.moments, None)]
        return [Stretch(end - start, gauge) for (start, gauge), (end, _) in pairwise(changes) if end > start]

    @property
    def account(self) -> list[tuple[str, list[LogLine]]]:
        return [
            (f"Round {each.number}" if each.number else "Before round 1", [LogLine(t.id, t.story) for t in each.lines])
            for each in self.report.rounds
        ]


def report_page(encounter: Encounter, *, for_gm: bool, for_seat: bool = False) -> ReportPage:
    """A fight that is still running has no stored report, so it gets one made for the occasion."""
    packed = Summary.objects.filter(encounter=encounter).values_list("report" if for_gm else "recap", flat=True).first()
    presenter, viewer = encounter.campaign.game.presenter, GM if for_gm else PLAYERS
    report = REPORT.unpack(bytes(packed)) if packed else reports(presenter, encounter.journal_steps(), viewer)[0]
    faces = RecordFaces(encounter.campaign, for_seat)
    return ReportPage(
        title=encounter.name,
        date=encounter.played_on,
        for_gm=for_gm,
        ended=encounter.phase == "ended",
        report=report,
        tokens={part.id: faces.in_fight(part.stem, part.side, part.face) for part in report.parts},
        nouns=encounter.campaign.game.nouns,
        outcome=encounter.outcome if encounter.phase == "ended" else "",
    )


def markdown(page: ReportPage) -> str:
    one, many = page.nouns.combatant.capitalize(), page.nouns.combatants.capitalize()
    result = " · ".join(map(escaped, filter(None, [page.result, page.outcome])))
    lines = [f"# {escaped(page.title)}", "", f"{page.date or ''} · {result}", "", f"## {many}", ""]
    harm = page.nouns.wounds.capitalize()
    heads = [one, "Side", "Attacks", "Hits", *([f"{harm} dealt", f"{harm} taken", "Luck"] if page.for_gm else [])]
    states = {lane.name: lane.spoken for lane in page.lanes}
    lines += ["| " + " | ".join([*heads, "State"]) + " |", "|---" * (len(heads) + 1) + "|"]
    for part in page.report.parts:
        cells = [part.name, part.side_name, part.attacks, part.hits, part.dealt, part.taken, part.luck][: len(heads)]
        lines.append("| " + " | ".join(escaped(str(cell)) for cell in [*cells, states.get(part.name, "")]) + " |")
    for heading, told in page.account:
        lines += ["", f"## {heading}", "", *(f"- {in_markdown(line.story)}" for line in told)]
    return "\n".join(lines) + "\n"


def in_markdown(story: Story) -> str:
    rolls = (
        f"{roll.label} {' '.join(f'({d.face})' if d.look == 'dropped' else str(d.face) for t in roll.throws for d in t.dice)}"
        + (f" {plain(roll.result)}" if roll.result else "")
        for roll in story.rolls
    )
    details = [
        *map(escaped, rolls),
        *map(escaped, story.notes),
        *(_bold(outcome.summary) for outcome in story.outcomes),
    ]
    return " · ".join([_bold(story.title), *details])


def _bold(line: Line) -> str:
    return "".join(f"**{escaped(span.text)}**" if span.tone == "strong" else escaped(span.text) for span in line)


def escaped(text: str) -> str:
    html = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_\[\]#|~])", r"\\\1", re.sub(r"\s+", " ", html))
