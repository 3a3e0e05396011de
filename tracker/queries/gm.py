"""What only the GM's screen shows around the board."""

import json
from contextlib import suppress
from dataclasses import dataclass

from tracker.controls.parts import Button, request_for
from tracker.engine.commands.flow import Begin, NextTurn, Start
from tracker.engine.commands.ordering import SetRerolling
from tracker.engine.commands.reserves import BringIn, DropReserve, SetAbsent
from tracker.engine.commands.roster import Refresh
from tracker.engine.commands.skipping import NextRound
from tracker.engine.copying import replace
from tracker.engine.documents import Unreadable
from tracker.engine.state import AnyFight
from tracker.engine.turns.rounds import head_count
from tracker.engine.visibility import GM
from tracker.models import Encounter, in_play
from tracker.models.sheets import SheetValues
from tracker.queries.board import Board, known_to
from tracker.queries.daylog import with_the_day
from tracker.queries.gm_notices import gm_notices
from tracker.queries.maps import with_marker
from tracker.queries.notices import Notice
from tracker.queries.requests import Asked, requests_at
from tracker.queries.table import Table
from tracker.queries.tonight import Tools, tools_beside
from tracker.queries.waiting import WaitingGroup, offers, waiting_groups
from tracker.rulesets.base.game import Game

FORWARD = {
    "preparing": Button(label="Start fight", key="N", request=request_for(Begin())),
    "exploring": Button(label="Start fight", key="N", request=request_for(Begin())),
    "initiative": Button(label="Roll the rest and start", key="N", request=request_for(Start(), app_dice=True)),
    "running": Button(label="Next turn", key="N", request=request_for(NextTurn())),
}


@dataclass(frozen=True)
class HistoryStep:
    label: str
    request: str


@dataclass(frozen=True, kw_only=True)
class Waiting:
    """A reserve, or someone absent."""

    heading: str
    who: str
    due: bool = False
    buttons: tuple[Button, ...]


@dataclass(frozen=True, kw_only=True)
class FightMenu:
    game: Game
    encounter_id: int
    campaign_id: int
    # Makes a link to a player's screen one to this fight.
    link_query: str
    phase: str
    turn_tools: tuple[Button, ...]
    has_map: bool
    display_follows: bool


@dataclass(frozen=True, kw_only=True)
class GmBoard:
    board: Board
    encounter_id: int
    campaign_id: int
    campaign: str
    revision: int
    phones: int
    undo: HistoryStep | None
    redo: HistoryStep | None
    forward: Button | None
    refresh: Button | None
    waiting: tuple[Waiting, ...]
    notes: str
    notices: tuple[Notice, ...]
    requests: tuple[Asked, ...] = ()
    # It is being played, and the table display and watchers are not following it.
    is_unshown: bool = False
    slug: str = ""
    game: Game | None = None
    menu: FightMenu | None = None
    is_sample: bool = False
    groups: tuple[WaitingGroup, ...] = ()
    tools: Tools | None = None
    # What a refresh would change on the player characters' sheets.
    changed: str = ""


def gm_board(table: Table, encounter: Encounter, phones: int) -> GmBoard:
    head = encounter.latest
    redoable = encounter.undone_steps().values_list("label", "uid")[:1] if encounter.may_have_undone else ()
    game, fight, requests = encounter.campaign.game, encounter.read_fight(), requests_at(table, encounter)
    board, forward = known_to(GM, encounter, table.view(encounter, GM)), FORWARD.get(encounter.phase)
    for asked in requests:
        if board.map and fight.map and asked.preview.space:
            board = replace(board, map=with_marker(board.map, fight.map, asked.preview.space, "Asked"))
    if forward and game.rules.is_last_turn(fight):
        forward = replace(forward, label=f"Next turn ends the {game.nouns.fight}")
    elif forward and fight.phase in ("preparing", "exploring"):
        forward = replace(forward, label=f"Start {game.nouns.fight}")
    is_outdated = _is_outdated(encounter)
    return GmBoard(
        changed=_changed_sheets(table, fight) if is_outdated else "",
        menu=_menu(encounter, fight),
        is_sample=game.sample is not None and encounter.name == game.sample.encounter,
        groups=tuple(waiting_groups(game, fight)),
        tools=tools_beside(table, fight),
        board=replace(board, log=with_the_day(board.log, table.campaign, encounter, for_gm=True)),
        encounter_id=encounter.pk,
        campaign_id=encounter.campaign_id,
        campaign=encounter.campaign.name,
        revision=encounter.revision,
        phones=phones,
        undo=HistoryStep(head.label, json.dumps({"do": "undo", "entry": head.uid})) if head.parent_id else None,
        redo=next((HistoryStep(label, json.dumps({"do": "redo", "entry": uid})) for label, uid in redoable), None),
        waiting=_waiting(game, fight),
        notices=(*offers(game, fight), *gm_notices(table, encounter)),
        requests=requests,
        is_unshown=encounter.is_live and encounter != table.shown and not encounter.table_number,
        slug=encounter.slug,
        game=game,
        notes=encounter.notes,
        forward=forward,
        refresh=Button(label=f"Refresh the {game.nouns.fight}", request=request_for(Refresh()))
        if is_outdated
        else None,
    )


def _menu(encounter: Encounter, fight: AnyFight) -> FightMenu:
    campaign = encounter.campaign
    return FightMenu(
        game=campaign.game,
        encounter_id=encounter.pk,
        campaign_id=campaign.pk,
        link_query=f"?fight={encounter.slug}",
        phase=fight.phase,
        turn_tools=_turn_tools(campaign.game, fight),
        has_map=fight.map is not None,
        display_follows=campaign.display_follows,
    )


def _turn_tools(game: Game, fight: AnyFight) -> tuple[Button, ...]:
    tools = []
    if fight.phase == "running":
        label = "Jump to the next round" if game.rules.has_another_round(fight) else "Skip the rest of the last round"
        tools.append(Button(label=label, request=request_for(NextRound(round=fight.round))))
    if fight.phase not in ("exploring", "ended") and game.rules.order(fight).rolled:
        again = SetRerolling(on=not fight.rerolls_initiative)
        tools.append(Button(label="Roll initiative each round", request=request_for(again), pressed=not again.on))
    return tuple(tools)


def _waiting(game: Game, fight: AnyFight) -> tuple[Waiting, ...]:
    if fight.phase == "ended":
        return ()
    is_rolled = game.rules.order(fight).rolled
    reserves = (
        Waiting(
            heading="Reserve · due now" if due <= fight.round else f"Reserve · due round {due}",
            who=head_count(wave),
            due=due <= fight.round,
            buttons=(
                Button(label="Drop", request=request_for(DropReserve(due=due))),
                *([Button(label="Real dice", request=request_for(BringIn(due=due)))] if is_rolled else []),
                Button(label="Bring in", request=request_for(BringIn(due=due), app_dice=True)),
            ),
        )
        for due, wave in fight.reserves().items()
    )
    absent = (
        Waiting(
            heading="Absent",
            who=c.name,
            buttons=(Button(label="Is here", request=request_for(SetAbsent(who=c.id, absent=False))),),
        )
        for c in fight.offstage
        if c.away == "absent"
    )
    return *reserves, *absent


def _changed_sheets(table: Table, fight: AnyFight) -> str:
    """A player may have made the change, so the GM is shown it before taking it in."""
    party = {c.record_id: c for c in fight.combatants if c.kind == "player" and c.record_id}
    words = []
    for record in table.campaign.characters.filter(pk__in=party).prefetch_related("weapons"):
        held = party[record.pk]
        with suppress(Unreadable):
            now = SheetValues.of(record)
            before = SheetValues(now.name, now.face, held.sheet, frozenset(weapon.name for weapon in held.weapons))
            changes = [
                each
                for each in before.changes_to(now, table.campaign)
                if [*each.key.split("."), ""][1] not in held.edited
            ]
            if record.version != held.record_version and changes:
                words.append(f"{held.name}: {' · '.join(map(str, changes))}.")
    return " ".join(words)


def _is_outdated(encounter: Encounter) -> bool:
    fight, campaign = encounter.read_fight(), encounter.campaign
    if fight.phase == "ended":
        return False
    versions = in_play.revised_characters(campaign.pk)
    newer = any(
        versions.get(c.record_id or 0, c.record_version) != c.record_version
        for c in (*fight.combatants, *fight.awaited)
    )
    return newer or fight.settings != campaign.read_settings()
