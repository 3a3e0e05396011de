"""The board: what everyone in one audience sees of a fight."""

from dataclasses import dataclass
from typing import Any

from tracker.engine.controls import Button, Field, Status
from tracker.engine.game import Game
from tracker.engine.state import Combatant, Fight
from tracker.engine.visibility import Eyes
from tracker.models import Encounter
from tracker.queries.log import Log, recent_log

PHASE_NAMES = {"preparing": "Preparing", "initiative": "Initiative", "ended": "Fight over"}


@dataclass(frozen=True, kw_only=True)
class Token:
    badge: str
    side: str
    side_name: str


@dataclass(frozen=True, kw_only=True)
class Row:
    id: str
    name: str
    token: Token
    # Set on the first row of a side, where the list goes by sides.
    heading: str
    initiative: str
    status: Status
    current: bool
    next: bool
    ticked: bool
    out: bool
    hidden: bool
    pickable: bool
    button: Button | None


@dataclass(frozen=True, kw_only=True)
class Card:
    id: str
    name: str
    token: Token
    status: Status
    headline: str
    sheet: tuple[Field, ...]


@dataclass(frozen=True, kw_only=True)
class Board:
    title: str
    phase: str
    stage: str
    turn: str
    current: str
    rows: tuple[Row, ...]
    log: Log


def known_to(eyes: Eyes, encounter: Encounter) -> Board:
    game, fight = encounter.campaign.game, eyes.narrow(encounter.read_fight())
    current = fight.find(fight.current)
    return Board(
        title=encounter.name,
        phase=fight.phase,
        stage=PHASE_NAMES.get(fight.phase, f"Round {fight.round}"),
        turn=fight.turn,
        current=current.called if current else "",
        rows=rows_of(game, fight, eyes),
        log=recent_log(encounter, eyes),
    )


def rows_of(game: Game, fight: Fight[Any], eyes: Eyes) -> tuple[Row, ...]:
    order = game.rules.order(fight)
    upcoming = order.upcoming(fight) if fight.phase == "running" and (eyes.gm or fight.current) else None
    by_side = not order.rolled or fight.phase == "preparing"
    combatants = sorted(fight.combatants, key=lambda c: c.side) if by_side else fight.combatants
    headings = {}
    for side in fight.sides if by_side else ():
        if members := [c for c in combatants if c.side == side.id]:
            to_go = sum(c.able and not c.acted for c in members)
            headings[members[0].id] = f"{side.name} · {to_go} to go" if fight.phase == "running" else side.name
    return tuple(
        Row(
            id=c.id,
            name=c.name,
            token=token_of(fight, c),
            heading=headings.get(c.id, ""),
            initiative="" if by_side else "–" if c.initiative is None else str(c.initiative),
            status=game.presenter.status(fight, c, eyes),
            current=c.id == fight.current,
            next=c.id != fight.current and c is upcoming,
            ticked=by_side and c.acted and fight.phase == "running",
            out=not c.able,
            hidden=c.hidden,
            pickable=eyes.gm,
            button=game.presenter.row_button(fight, c) if eyes.gm else None,
        )
        for c in combatants
    )


def token_of(fight: Fight[Any], combatant: Combatant) -> Token:
    return Token(badge=combatant.badge, side=combatant.side, side_name=fight.side_name(combatant.side))


def card_of(game: Game, fight: Fight[Any], combatant: Combatant, eyes: Eyes) -> Card:
    return Card(
        id=combatant.id,
        name=combatant.name,
        token=token_of(fight, combatant),
        status=game.presenter.status(fight, combatant, eyes),
        headline=game.presenter.headline(fight, combatant),
        sheet=game.presenter.sheet(fight, combatant),
    )
