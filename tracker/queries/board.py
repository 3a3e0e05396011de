"""The board: what everyone in one audience sees of a fight."""

from dataclasses import dataclass
from itertools import groupby

from tracker.controls.parts import Button, Field, Part, Tag, request_for
from tracker.controls.sheets import SheetLayout
from tracker.controls.status import Status
from tracker.engine.commands.countdowns import RevealCountdown, StopCountdown
from tracker.engine.commands.ordering import StepIn
from tracker.engine.commands.secrets import Hide
from tracker.engine.commands.skipping import SkipGroup
from tracker.engine.copying import replace
from tracker.engine.effects import duration
from tracker.engine.permissions import ActFor, may
from tracker.engine.state import AnyFight, Combatant, Countdown, Effect
from tracker.engine.visibility import Viewer, alias_of
from tracker.models import Encounter
from tracker.queries.faces import Token, tokens_of
from tracker.queries.log import Log
from tracker.queries.maps import MapView, with_looks
from tracker.queries.table import FightView
from tracker.rulesets.base.game import Game

PHASE_NAMES = {"preparing": "Preparing", "exploring": "Exploring", "initiative": "Initiative", "ended": "Fight over"}


@dataclass(frozen=True, kw_only=True)
class OrderRow:
    id: str
    name: str
    token: Token
    # Set on the first row of a side, where the list goes by sides.
    heading: str
    side_fields: tuple[Field, ...]
    initiative: str
    status: Status
    current: bool
    next: bool
    ticked: bool
    out: bool
    hidden: bool
    grouped: bool
    pickable: bool
    draggable: bool
    button: Button | None
    # Neighbours with the same one fold together.
    group: str = ""
    stem: str = ""
    skip: Button | None = None
    # It is hidden only because the party has no view of it.
    fogged: bool = False


@dataclass(frozen=True, kw_only=True)
class Folded:
    """A group, out of its turn."""

    name: str
    members: tuple[OrderRow, ...]


@dataclass(frozen=True, kw_only=True)
class SideScore:
    id: str
    name: str
    points: int


@dataclass(frozen=True, kw_only=True)
class Clock:
    name: str
    left: int
    gm_only: bool
    # The GM's requests.
    stop: str = ""
    reveal: str = ""


@dataclass(frozen=True, kw_only=True)
class Card:
    id: str
    name: str
    token: Token
    status: Status
    headline: str
    sheet: tuple[Field, ...]
    # None while its numbers are secret.
    layout: SheetLayout | None = None


@dataclass(frozen=True, kw_only=True)
class Board:
    title: str
    phase: str
    stage: str
    situation: tuple[Part, ...]
    turn: str
    current: str
    rows: tuple[OrderRow, ...]
    # Those that have no side's heading to stand under.
    side_fields: tuple[Field, ...]
    verdict: str
    log: Log
    map: MapView | None
    scores: tuple[SideScore, ...] = ()
    brief: str = ""
    clocks: tuple[Clock, ...] = ()

    @property
    def listed(self) -> list[OrderRow | Folded]:
        listed: list[OrderRow | Folded] = []
        for _, rows in groupby(self.rows, key=lambda row: (row.group or row.id, row.stem, row.initiative)):
            members = tuple(rows)
            if len(members) > 1 and not any(row.current for row in members):
                listed.append(Folded(name=f"{len(members)} × {members[0].stem}", members=members))
            else:
                listed += members
        return listed


def known_to(viewer: Viewer, encounter: Encounter, view: FightView) -> Board:
    if viewer.gm:
        return _board(viewer, encounter, view)
    game, fight = encounter.campaign.game, view.fight
    controls = (
        game.presenter.situation(fight, viewer),
        *((game.presenter.side_fields(fight, side.id, viewer), viewer.owns(side.id)) for side in fight.sides),
        *(_row_button(game, fight, c, viewer) if may(viewer, ActFor(c.id), fight) else None for c in fight.combatants),
    )
    if controls not in view.boards:
        view.boards[controls] = _board(viewer, encounter, view)
    board: Board = view.boards[controls]
    return board


def _board(viewer: Viewer, encounter: Encounter, view: FightView) -> Board:
    game, fight = encounter.campaign.game, view.fight
    current, rows = fight.find(fight.current), rows_of(game, view, viewer, own_first=bool(encounter.table_number))
    scores = {} if fight.phase == "preparing" else game.presenter.scores(fight)
    return Board(
        scores=tuple(SideScore(id=id, name=fight.side_name(id), points=points) for id, points in scores.items()),
        brief=game.presenter.brief(fight),
        clocks=tuple(
            _clock(fight, each, viewer)
            for each in (*fight.countdowns, *fight.secret_countdowns)
            if fight.phase != "ended"
        ),
        title=encounter.name,
        phase=fight.phase,
        stage=_stage(game, fight),
        situation=game.presenter.situation(fight, viewer),
        turn=fight.turn,
        current=current.called if current else "",
        rows=rows,
        side_fields=tuple(
            field
            for side in fight.sides
            if not (game.rules.order(fight).lists_by_side(fight) and any(c.side == side.id for c in fight.combatants))
            for field in game.presenter.side_fields(fight, side.id, viewer)
        ),
        # From the whole fight, as the log announces it.
        verdict=game.presenter.verdict(encounter.read_fight()) if fight.phase == "ended" else "",
        log=view.log,
        map=view.map,
    )


def _clock(fight: AnyFight, countdown: Countdown, viewer: Viewer) -> Clock:
    is_secret = countdown in fight.secret_countdowns
    return Clock(
        name=countdown.name,
        left=fight.rounds_left(countdown),
        gm_only=is_secret,
        stop=request_for(StopCountdown(id=countdown.id)) if viewer.gm else "",
        reveal=request_for(RevealCountdown(id=countdown.id)) if is_secret else "",
    )


def _stage(game: Game, fight: AnyFight) -> str:
    if fight.phase == "ended" and fight.is_only_explored:
        return "Explored"
    return PHASE_NAMES.get(fight.phase, f"Round {fight.round}").replace("Fight", game.nouns.fight.capitalize())


def rows_of(game: Game, view: FightView, viewer: Viewer, *, own_first: bool = False) -> tuple[OrderRow, ...]:
    fight = view.fight
    if not view.tokens:
        view.statuses = {c.id: status_of(game, fight, c, viewer) for c in fight.combatants}
        view.tokens = tokens_of(game, fight)
        view.map = view.map and with_looks(view.map, view.tokens, view.statuses)
    order = game.rules.order(fight)
    has_next = fight.phase == "running" and (viewer.gm or fight.current) and not game.rules.is_last_turn(fight)
    upcoming = order.upcoming(fight) if has_next else None
    by_side = order.lists_by_side(fight)
    # The GM has those who wait under the order, in their groups.
    listed = [c for c in fight.combatants if not (c.waiting and viewer.gm)]
    active, passive = [c for c in listed if not c.is_passive], [c for c in listed if c.is_passive]
    combatants = sorted(active, key=lambda c: (own_first and not viewer.owns(c.side), c.side)) if by_side else active
    headings = {c.id: "Takes no turns" for c in passive[:1]}
    for side in fight.sides if by_side else ():
        if members := [c for c in combatants if c.side == side.id]:
            to_go = sum(c.takes_turns and not c.acted for c in members)
            headings[members[0].id] = f"{side.name} · {to_go} to go" if fight.phase == "running" else side.name
    return tuple(
        OrderRow(
            id=c.id,
            name=c.name,
            token=view.tokens[c.id],
            heading=headings.get(c.id, ""),
            side_fields=game.presenter.side_fields(fight, c.side, viewer)
            if c.id in headings and not c.is_passive
            else (),
            initiative="" if by_side or c.is_passive else "–" if c.initiative is None else str(c.initiative),
            status=view.statuses[c.id],
            current=c.id == fight.current,
            next=c.id != fight.current and c is upcoming,
            ticked=by_side and c.acted and fight.phase == "running",
            out=not c.able,
            hidden=c.hidden,
            fogged=c.fogged,
            grouped=viewer.gm and bool(c.group),
            pickable=viewer.gm,
            group="" if by_side or c.is_passive else c.group,
            stem=c.stem,
            skip=_skip(fight, c) if viewer.gm and c.group and c.id == fight.current else None,
            draggable=viewer.gm and not c.is_passive,
            button=_row_button(game, fight, c, viewer) if may(viewer, ActFor(c.id), fight) else None,
        )
        for c in (*combatants, *passive)
    )


def _skip(fight: AnyFight, member: Combatant) -> Button | None:
    if not any(c.takes_turns and not c.acted and c.id != member.id for c in fight.group_of(member)):
        return None
    return Button(label="Skip the rest of the group", request=request_for(SkipGroup(who=member.id)))


def _row_button(game: Game, fight: AnyFight, combatant: Combatant, viewer: Viewer) -> Button | None:
    if combatant.holding and combatant.able and fight.phase == "running":
        return Button(label="Step in", request=request_for(StepIn(actor=combatant.id)))
    if combatant.is_marked_hidden and viewer.gm and fight.phase != "ended":
        return Button(label="Reveal", request=request_for(Hide(who=combatant.id, hidden=False)))
    return game.presenter.row_button(fight, combatant, viewer)


def effect_text(game: Game, fight: AnyFight, effect: Effect) -> str:
    shift = game.presenter.shift_name(effect.value) + (" to attackers" if effect.rolls == "against" else "")
    return " · ".join(filter(None, [effect.name, shift if effect.value else "", duration(effect, fight)]))


def status_of(game: Game, fight: AnyFight, combatant: Combatant, viewer: Viewer) -> Status:
    status = game.presenter.status(fight, combatant, viewer)
    if not viewer.knows_health(combatant) and combatant.able:
        status = Status(tracks=(), tags=(status.looks, *status.tags))
    tags = (
        *([Tag("Waiting", "muted")] if combatant.waiting and (viewer.gm or fight.phase == "running") else []),
        *([Tag("Holding", "accent")] if combatant.holding else []),
        *(Tag(effect_text(game, fight, effect), "warn") for effect in combatant.effects if fight.phase != "ended"),
        *([Tag(f"Seen as {alias_of(combatant)}", "muted")] if combatant.alias else []),
    )
    return replace(status, tags=status.tags + tags) if tags else status


def token_of(fight: AnyFight, combatant: Combatant) -> Token:
    return Token(badge=combatant.badge, side=combatant.side, side_name=fight.side_name(combatant.side))


def card_of(game: Game, fight: AnyFight, combatant: Combatant, viewer: Viewer, token: Token | None = None) -> Card:
    """Working its `token` out takes everyone's, so give it where it is at hand."""
    status = status_of(game, fight, combatant, viewer)
    if combatant.hidden and not viewer.gm:
        status = replace(status, tags=(Tag("Hidden"), *status.tags))
    layout = game.presenter.sheet_layout(fight, combatant) if viewer.knows_numbers(combatant) else None
    return Card(
        id=combatant.id,
        name=combatant.name,
        token=token or tokens_of(game, fight).get(combatant.id) or token_of(fight, combatant),
        status=status,
        headline=game.presenter.headline(fight, combatant),
        sheet=game.presenter.sheet(fight, combatant),
        layout=layout and layout.rolled_by(of=combatant.id),
    )
