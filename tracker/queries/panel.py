"""The action panel, which is each screen's own: it depends on what that screen has drafted."""

import json
from dataclasses import dataclass, replace
from typing import Any, cast

from tracker.engine.commands.flow import RollInitiative
from tracker.engine.commands.ordering import Hold
from tracker.engine.controls import Actions, Button, Draft, Field, order_for
from tracker.engine.game import Game
from tracker.engine.orders import initiative_prompt
from tracker.engine.pending import Pending
from tracker.engine.play import Command, Needs, Refused, step
from tracker.engine.prompts import Prompt
from tracker.engine.state import Combatant, Fight
from tracker.engine.story import Roll, Story
from tracker.engine.visibility import GM
from tracker.models import Encounter
from tracker.queries.board import Card, card_of
from tracker.queries.maps import Overlay, overlay_of
from tracker.queries.selected import Selected, selected_card


@dataclass(frozen=True)
class Question:
    """A prompt, with the order that its answer is sent along with."""

    id: str
    prompt: Prompt
    order: str


@dataclass(frozen=True, kw_only=True)
class Launch:
    """How the drafted action is set going, or why it cannot be."""

    order: str = ""
    question: Question | None = None
    refused: Refused | None = None


@dataclass(frozen=True, kw_only=True)
class Turn:
    card: Card
    out_of_turn: bool
    actions: Actions
    launch: Launch | None
    result: Story | None


@dataclass(frozen=True, kw_only=True)
class InProgress:
    label: str
    rolls: tuple[Roll, ...]
    questions: tuple[Question, ...]
    refused: Refused | None
    # By the request's `do`.
    orders: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Panel:
    phase: str
    turn_token: str
    empty: bool
    turn: Turn | None
    in_progress: InProgress | None
    rolls_owed: tuple[Question, ...]
    selected: Selected | None
    fight_controls: tuple[Field, ...]
    targets: tuple[str, ...]
    questions: tuple[Field, ...]
    overlay: Overlay
    # The roll that ended the fight, if one did.
    last_result: Story | None


def gm_panel(encounter: Encounter, draft: Draft, result: Story | None) -> Panel:
    game, fight, pending = encounter.campaign.game, encounter.read_fight(), encounter.read_pending()
    actor = fight.find(draft.get("actor")) or game.presenter.interrupter(fight) or fight.find(fight.current)
    turn = _turn(game, fight, actor, draft, result) if actor and fight.phase == "running" else None
    targets = turn.actions.composer.targets if turn and turn.actions.composer and not pending else ()
    just_hit = fight.find(actor.last_target) if actor and result else None
    selected = fight.find(draft.get("target")) or fight.find(next(iter(targets), None)) or just_hit or actor
    return Panel(
        phase=fight.phase,
        turn_token=fight.turn,
        last_result=result if fight.phase == "ended" else None,
        empty=not fight.combatants,
        turn=turn,
        in_progress=_in_progress(game, fight, pending) if pending else None,
        rolls_owed=_initiative(game, fight) + _rolls_owed(game, fight),
        selected=selected_card(encounter, fight, selected) if selected and fight.phase != "ended" else None,
        fight_controls=game.presenter.fight_controls(fight, draft) if fight.phase != "ended" else (),
        questions=game.presenter.questions(fight) if fight.phase == "running" else (),
        overlay=overlay_of(
            fight,
            actor,
            turn.actions if turn and not pending else None,
            _to_place(fight, draft, actor),
            game.presenter.tap(fight, draft),
            draft,
        ),
        targets=targets or ((selected.id,) if selected and selected is not actor else ()),
    )


def _turn(game: Game, fight: Fight[Any], actor: Combatant, draft: Draft, result: Story | None) -> Turn:
    actions = game.presenter.actions(fight, actor, draft, GM)
    if game.rules.order(fight).rolled:
        hold = Hold(actor=actor.id)
        button = Button(label="Hold", key="H", order=order_for(hold), why_not=hold.objection(fight, actor))
        actions = replace(actions, buttons=(*actions.buttons, button))
    command = actions.composer.command if actions.composer else None
    if command and draft.get("anyway"):
        command = command.model_copy(update={"anyway": True})
    return Turn(
        card=card_of(game, fight, actor, GM),
        out_of_turn=actor.id != fight.current,
        actions=actions,
        launch=_launch(game, fight, command) if command else None,
        result=None if actions.composer else result,
    )


def _launch(game: Game, fight: Fight[Any], command: Command) -> Launch:
    """Asks the rules themselves, by stepping with no answers, so the dice shown are the dice that will be asked for."""
    result = step(game.rules, fight, command, {})
    if isinstance(result, Refused):
        return Launch(refused=result)
    order = order_for(command)
    question = Question(f"new-{fight.turn}", result.prompts[0], order) if isinstance(result, Needs) else None
    return Launch(order=order, question=question)


def _in_progress(game: Game, fight: Fight[Any], pending: Pending) -> InProgress:
    result = step(game.rules, fight, game.rules.parse(pending.command), pending.answers)
    possible = ["answer", "cancel", "insist", *(["take-back"] if pending.last_typed else [])]
    orders = {do.replace("-", "_"): json.dumps({"do": do, "action": pending.id}) for do in possible}
    needs = result if isinstance(result, Needs) else Needs((), "", ())
    return InProgress(
        label=pending.label,
        rolls=needs.rolls,
        questions=tuple(Question(f"{pending.id}-{p.key}", p, orders["answer"]) for p in needs.prompts),
        refused=result if isinstance(result, Refused) else None,
        orders=orders,
    )


def _initiative(game: Game, fight: Fight[Any]) -> tuple[Question, ...]:
    if fight.phase not in ("initiative", "running") or not game.rules.order(fight).rolled:
        return ()
    groups = {c.group or c.id: fight.group_of(c) for c in fight.combatants if c.initiative is None}.values()
    return tuple(
        Question(f"initiative-{first.id}", initiative_prompt(group), order_for(RollInitiative(who=first.id)))
        for group in groups
        for first in [next(member for member in group if member.initiative is None)]
    )


def _rolls_owed(game: Game, fight: Fight[Any]) -> tuple[Question, ...]:
    asked = ((command, step(game.rules, fight, command, {})) for command in game.presenter.rolls_owed(fight))
    return tuple(
        Question(f"owed-{result.prompts[0].key}", result.prompts[0], order_for(command))
        for command, result in asked
        if isinstance(result, Needs)
    )


def _to_place(fight: Fight[Any], draft: Draft, actor: Combatant | None) -> Combatant | None:
    """Whom a tap on the map puts down. Before the first round, taps work through everyone who is not on it yet."""
    picked: Combatant | None = fight.find(draft.get("target"))
    if asked_for := fight.find(draft.get("place")):
        return cast(Combatant, asked_for)
    if actor:
        return actor if actor.belongs_on_map and not actor.at else None
    unplaced: list[Combatant] = [c for c in fight.combatants if c.belongs_on_map and not c.at]
    return picked if picked in unplaced else next(iter(unplaced), picked)
