"""A combatant's turn on one screen: its actions, laid out as that screen has drafted them."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile

from tracker.analysis.objections import rules_broken
from tracker.controls.actions import Actions, Composer
from tracker.controls.compact import compacted
from tracker.controls.draft import ABOUT, Draft, switch
from tracker.controls.parts import Button, Field, request_for
from tracker.engine.command import Command
from tracker.engine.commands.ordering import Hold
from tracker.engine.copying import replace
from tracker.engine.permissions import Overrule, may
from tracker.engine.play import Refused
from tracker.engine.state import AnyFight, Combatant
from tracker.engine.step import Needs, step
from tracker.engine.story import Span, Story
from tracker.engine.visibility import Viewer
from tracker.queries.board import Card, card_of
from tracker.queries.faces import tokens_of
from tracker.queries.in_progress import Question
from tracker.queries.overlay import handles
from tracker.rulesets.base.game import Game


@dataclass(frozen=True, kw_only=True)
class Launch:
    """How the drafted action is set going, or why it cannot be."""

    request: str = ""
    question: Question | None = None
    refused: Refused | None = None
    # The friends that it would hit. It waits until they are confirmed.
    friends: str = ""


@dataclass(frozen=True, kw_only=True)
class Turn:
    card: Card
    out_of_turn: bool
    actions: Actions
    launch: Launch | None
    result: Story | None
    # It fell in its own turn, so all that is left is to end that.
    is_over: bool = False
    target: Card | None = None


def aimed(fight: AnyFight, actor: Combatant | None, draft: Draft, picked: Collection[str]) -> Draft:
    """A tap on the token of an enemy who is standing makes it the target. Any other click only brings up a card."""
    if "selected" not in picked:
        return type(draft)({**draft, "selected": draft.target}) if "target" in picked else draft
    clicked = fight.find(draft.selected)
    if {"target", "looking"}.isdisjoint(picked) and actor and clicked and clicked.able and clicked.side != actor.side:
        return type(draft)({**draft, "target": clicked.id})
    return draft


def actions_for(
    game: Game, fight: AnyFight, actor: Combatant, draft: Draft, picked: Collection[str], viewer: Viewer
) -> tuple[Draft, Actions]:
    """Only laying the action out says whom and what it has come to be about, and so which picks no longer belong."""
    while True:
        actions = game.presenter.actions(fight, actor, draft, viewer)
        subjects = {"actor": actor.id} | (actions.composer.subjects if actions.composer else {})
        settled = draft.about(subjects, picked)
        if all(name in settled for name in draft if not name.startswith(ABOUT)):
            return settled, actions
        draft = settled


def turn_of(
    game: Game, fight: AnyFight, actor: Combatant, actions: Actions, draft: Draft, result: Story | None, viewer: Viewer
) -> Turn:
    if game.rules.order(fight).rolled:
        hold = Hold(actor=actor.id)
        button = Button(label="Hold", key="H", request=request_for(hold), why_not=hold.objection(fight, actor))
        actions = replace(actions, buttons=(*actions.buttons, button))
    # The map has a handle for each, which a screen reader cannot tap.
    doors = (Button(label=each.label, request=each.request, folded=True) for each in handles(fight, actor))
    actions = replace(actions, buttons=(*actions.buttons, *doors))
    composer = actions.composer and _for_viewer(fight, actions.composer, draft, viewer)
    command = composer.command if composer else None
    if command and draft.anyway:
        command = command.model_copy(update={"anyway": True})
    launch = _launch(game, fight, command, viewer) if command else None
    if launch and actions.composer and actions.composer.odds and not (launch.refused or draft.friendly_fire):
        friends = [c.called for c in fight.combatants if c.id in actions.composer.targets and c.side == actor.side]
        launch = Launch(friends=", ".join(friends)) if friends else launch
    if composer and (fight.map or not viewer.gm):
        composer = compacted(composer, draft, for_phone=not viewer.gm)
    target = fight.find(composer.targets[0]) if composer and composer.targets else None
    tokens = tokens_of(game, fight)
    return Turn(
        target=card_of(game, fight, target, viewer, tokens.get(target.id))
        if target and (fight.map or not viewer.gm)
        else None,
        card=card_of(game, fight, actor, viewer, tokens.get(actor.id)),
        out_of_turn=actor.id != fight.current,
        actions=replace(actions, composer=composer),
        launch=launch,
        result=None if composer else result,
        is_over=not (actor.able or composer),
    )


def _for_viewer(fight: AnyFight, composer: Composer, draft: Draft, viewer: Viewer) -> Composer:
    if viewer.gm and composer.odds and composer.command:
        secret, chip = switch(draft, "secret", "Roll for the GM’s eyes only")
        fields = (*composer.fields, Field("Secrecy", (chip,), folded=not secret))
        return replace(composer, fields=fields, command=composer.command.model_copy(update={"secret": secret}))
    if viewer.gm or viewer.knows_all(*filter(None, map(fight.find, composer.targets))) or not composer.odds:
        return composer
    # These odds were worked out on a stand-in, so they leak nothing, but they would be wrong.
    # The muted words straight after their dice say how to count them.
    own_dice = (*composer.summary[:1], *takewhile(lambda span: span.tone == "muted", composer.summary[1:]))
    targets = filter(None, map(fight.find, composer.targets))
    unknown = "health" if all(map(viewer.knows_numbers, targets)) else "numbers"
    why = Span(f". The target’s {unknown}, and so the odds, are secret.", "muted")
    return replace(composer, odds=None, summary=(*own_dice, why))


def _launch(game: Game, fight: AnyFight, command: Command, viewer: Viewer) -> Launch:
    """Asks the rules themselves, by stepping with no answers, so the dice shown are the dice that will be asked for."""
    result = step(game.rules, fight, command, {})
    if isinstance(result, Refused):
        if result.bendable and may(viewer, Overrule(), fight):
            return Launch(refused=Refused(" ".join(rules_broken(game.rules, fight, command)), bendable=True))
        return Launch(refused=Refused(result.reason))
    request = request_for(command)
    question = Question(f"new-{fight.turn}", result.prompts[0], request) if isinstance(result, Needs) else None
    return Launch(request=request, question=question)
