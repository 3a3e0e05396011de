"""A fight's report, worked out from the steps that stand. It is stored, and can always be built again."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import sqrt

from tracker.controls.status import Describer, Gauge, Result
from tracker.engine.copying import replace
from tracker.engine.documents import Format, Json
from tracker.engine.faces import Face
from tracker.engine.state import AnyFight, Combatant
from tracker.engine.story import Event, Story, plain
from tracker.engine.visibility import Viewer

# Setting up and bookkeeping, which the history has and an account can do without.
UNTOLD = {"initiative", "edited", "refreshed", "reordered", "grouped", "sides", "secret", "round", "ended"}
UNTOLD |= {"exploring", "lost-sight"}


@dataclass(frozen=True)
class ReportLine:
    id: str
    story: Story


@dataclass(frozen=True)
class Round:
    number: int
    # The moment that it starts at. A chart's moments are the rounds' starts and the changes in anyone's state.
    moment: int
    lines: list[ReportLine] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Wounding:
    line: str
    round: int
    cause: str
    wounds: int
    result: str


@dataclass(kw_only=True)
class Participant:
    """One combatant's part in the fight. Players' recaps have the counts of attacks and hits only."""

    id: str
    record_id: int | None
    name: str = ""
    side: str = ""
    side_name: str = ""
    # As this audience last saw them. A report that was stored before there were faces has no stem.
    stem: str = ""
    face: Face = Face()
    attacks: int = 0
    hits: int = 0
    dealt: int = 0
    woundings: list[Wounding] = field(default_factory=list)
    # Over the attacks with exact odds: what the dice gave, and the mean and variance of what they might have.
    rolled: int = 0
    expected: float = 0
    variance: float = 0
    # Its state from each of these moments on. None while it is out of the fight or its health is secret.
    states: list[tuple[int, Gauge | None]] = field(default_factory=list)

    @property
    def taken(self) -> int:
        return sum(wounding.wounds for wounding in self.woundings)

    @property
    def luck(self) -> "Luck":
        return Luck(self.rolled, self.expected, self.variance)


@dataclass(frozen=True)
class Luck:
    rolled: int
    expected: float
    variance: float

    @property
    def word(self) -> str:
        """Within one standard deviation is ordinary, and past two is remarkable."""
        deviations = (self.rolled - self.expected) / sqrt(self.variance) if self.variance > 1e-9 else 0
        if abs(deviations) <= 1:
            return "Ordinary"
        return ("Very lucky", "Very unlucky", "Lucky", "Unlucky")[2 * (abs(deviations) <= 2) + (deviations < 0)]

    def __str__(self) -> str:
        return f"{self.word}: {self.rolled} against {self.expected:.1f} expected" if self.expected else "–"


@dataclass(frozen=True, kw_only=True)
class Report:
    result: Result
    side_names: dict[str, str]
    moments: int
    rounds: list[Round]
    parts: list[Participant]


REPORT = Format("report", Report)


@dataclass(frozen=True)
class JournalStep:
    uid: str
    events: tuple[Event, ...]
    after: AnyFight


class Reporter:
    """Is shown each step in turn, and reports what one audience could know of them."""

    def __init__(self, presenter: Describer, viewer: Viewer) -> None:
        self.presenter, self.viewer = presenter, viewer
        self.parts: dict[str, Participant] = {}
        self.rounds = [Round(0, 0)]
        self.moment = 0
        self.fight: AnyFight | None = None
        self.whole: AnyFight | None = None
        # Those who were out of the fight when it ended, as they were before the aftermath got any back on their feet.
        self.fallen: dict[str, Combatant] = {}
        # Each as this audience last saw it.
        self.last_seen: dict[str, Combatant] = {}
        # By combatant: the wounds that the GM has set by hand in this round.
        self.set_by_hand: dict[str, list[Wounding]] = {}
        # By line: the facts of each attack that was kept from players, and who was in sight, to count if it is revealed.
        self.withheld: dict[str, tuple[Json, dict[str, Combatant]]] = {}

    def see(self, step: JournalStep) -> None:
        kinds = {event.kind for event in step.events}
        if "ended" in kinds and self.whole:
            self.fallen = {c.id: c for c in self.whole.everyone if not c.able}
        if "round" in kinds:
            self.set_by_hand = {}
        # A report has no use for the map, and cutting that down to what was seen is slow.
        self.whole = replace(step.after, map=None)
        self.fight = fight = self.viewer.redact(self.whole)
        present = {combatant.id: combatant for combatant in fight.combatants}
        self.last_seen |= present
        for combatant in present.values():
            self._introduce(fight, combatant)
        first, struck = None, set[str]()
        if not self.viewer.gm:
            self.withheld |= {f"{step.uid}-{n}": (e.facts, present) for n, e in enumerate(step.events) if e.withheld}
        known = (event for event in step.events if self.viewer.gm or event.public)
        for position, event in enumerate(known):
            told = ReportLine(f"{step.uid}-{position}", event.story if self.viewer.gm else event.public or event.story)
            if event.kind == "round":
                self.moment += len(self.rounds) > 1
                self.rounds.append(Round(event.facts["round"], self.moment))
            elif event.kind not in UNTOLD and not (self.viewer.gm and event.kind == "struck"):
                self.rounds[-1].lines.append(told)
            if first is None and event.kind != "overruled":
                first = told
            facts, in_sight = self.withheld.pop(event.facts.get("line", ""), (event.facts, present))
            if "blows" in facts:
                struck |= self._count(facts, told, in_sight)
        self._chart(present, first, struck, by_hand="set" in kinds)

    def _introduce(self, fight: AnyFight, combatant: Combatant) -> None:
        record_id = combatant.record_id if self.viewer.gm else None
        part = self.parts.setdefault(combatant.id, Participant(id=combatant.id, record_id=record_id))
        part.name, part.side, part.side_name = combatant.called, combatant.side, fight.side_name(combatant.side)
        part.stem, part.face = combatant.stem, combatant.face

    def _count(self, facts: Json, told: ReportLine, present: dict[str, Combatant]) -> set[str]:
        attacker = self.parts[facts["attacker"]]
        blows = [each for each in facts["blows"] if each["target"] in present]
        attacker.attacks += 1
        attacker.hits += any(each["hit"] for each in blows)
        for each in blows if self.viewer.gm else ():
            mean = sum(outcome * chance for outcome, chance in enumerate(each["chances"]))
            attacker.dealt += each["wounds"]
            attacker.rolled += each["rolled"]
            attacker.expected += mean
            attacker.variance += sum((n - mean) ** 2 * chance for n, chance in enumerate(each["chances"]))
            self._wound(present[each["target"]], each["wounds"], told)
        return {each["target"] for each in blows if each["wounds"]}

    def _wound(self, combatant: Combatant, wounds: int, told: ReportLine) -> None:
        if wounds > 0 and self.viewer.gm:
            wounding = Wounding(
                line=told.id,
                round=self.rounds[-1].number,
                cause=plain(told.story.title),
                wounds=wounds,
                result=self.presenter.gauge(combatant).word,
            )
            self.parts[combatant.id].woundings.append(wounding)

    def _set(self, combatant: Combatant, wounds: int, told: ReportLine) -> None:
        """Wounds that are set by hand, and set back in the same round, were a slip and are not counted."""
        woundings, by_hand = self.parts[combatant.id].woundings, self.set_by_hand.setdefault(combatant.id, [])
        while wounds < 0 and by_hand:
            woundings.remove(slip := by_hand.pop())
            wounds += slip.wounds
        counted = len(woundings)
        self._wound(combatant, wounds, told)
        by_hand += woundings[counted:]

    def _chart(
        self, present: dict[str, Combatant], cause: ReportLine | None, struck: set[str], *, by_hand: bool
    ) -> None:
        changes = []
        for part in self.parts.values():
            combatant, before = present.get(part.id), part.states[-1][1] if part.states else None
            # Anyone can see who is out of the fight.
            is_known = combatant and (self.viewer.knows_health(combatant) or not combatant.able)
            now = self.presenter.gauge(combatant) if combatant and is_known else None
            if now != before:
                changes.append((part, now))
            if combatant and now and before and cause and part.id not in struck and now.full == before.full:
                (self._set if by_hand else self._wound)(combatant, before.left - now.left, cause)
        self.moment += any(part.states for part, _ in changes)
        for part, now in changes:
            part.states.append((self.moment, now))

    def _result(self) -> Result:
        assert self.whole is not None
        fought = self.whole
        for combatant in self.fallen.values():
            fought = fought.with_combatant(combatant)
        result = self.presenter.result(fought)
        if self.viewer.gm or result.scores:
            # A score, and who wins by it, is announced to all.
            return result
        departed = tuple(self.viewer.masked(c) for c in fought.departed if self.viewer.sees(c))
        known = self.viewer.redact(fought)
        # Someone who slipped out of sight has not been beaten.
        slipped = (self.last_seen[c.id] for c in fought.everyone if c.id in self.last_seen and not self.viewer.sees(c))
        return self.presenter.result(replace(known, combatants=(*known.combatants, *slipped), offstage=departed))

    def report(self) -> Report:
        assert self.fight is not None
        assert self.whole is not None
        for combatant in self.whole.everyone:
            part = self.parts.get(combatant.id)
            if part and not self.viewer.sees(combatant):
                # The portrait of someone who has gone into hiding is no longer served to players.
                part.face = replace(part.face, portrait="")
        return Report(
            result=self._result(),
            side_names={side.id: side.name for side in self.fight.sides},
            moments=self.moment + 1,
            rounds=[each for each in self.rounds if each.number or each.lines],
            parts=sorted(self.parts.values(), key=lambda part: part.side),
        )


def reports(presenter: Describer, steps: Iterable[JournalStep], *audiences: Viewer) -> list[Report]:
    """`steps` run from the one that began the fight."""
    reporters = [Reporter(presenter, viewer) for viewer in audiences]
    for step in steps:
        for reporter in reporters:
            reporter.see(step)
    return [reporter.report() for reporter in reporters]
