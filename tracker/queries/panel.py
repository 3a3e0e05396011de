"""The action panel, which is each screen's own: it depends on what that screen has drafted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from tracker.analysis.previews import as_if_done
from tracker.controls.draft import Draft, DraftFields
from tracker.controls.parts import Field, request_for
from tracker.engine.command import Command
from tracker.engine.commands.flow import NextTurn, RollInitiative
from tracker.engine.copying import replace
from tracker.engine.permissions import ActFor, ManageGear, may
from tracker.engine.state import AnyFight, Combatant
from tracker.engine.step import Needs, step
from tracker.engine.story import Story, count
from tracker.engine.turns.initiative import InitiativeOrder, unrolled
from tracker.engine.visibility import GM
from tracker.models import Encounter, Seat
from tracker.models.conditions import present_fight
from tracker.queries.amending import Amending, amending
from tracker.queries.at_table import about_last_step, undo_question
from tracker.queries.in_progress import InProgress, Question, in_progress
from tracker.queries.notices import Notice
from tracker.queries.overlay import Overlay, overlay_of
from tracker.queries.selected import Selected, selected_card
from tracker.queries.several import Several, several_card, with_click
from tracker.queries.table import FightView
from tracker.queries.turn import Turn, actions_for, aimed, turn_of
from tracker.rulesets.base.game import Game

END_TURN = request_for(NextTurn())


@dataclass(frozen=True, kw_only=True)
class Panel:
    turn_token: str
    turn: Turn | None
    in_progress: InProgress | None
    rolls_owed: tuple[Question, ...]
    questions: tuple[Field, ...]
    targets: tuple[str, ...]
    overlay: Overlay
    # As the page is to hold it from now on.
    draft: DraftFields = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class GmPanel(Panel):
    phase: str
    empty: bool
    selected: Selected | None
    fight_controls: tuple[Field, ...]
    # The roll that ended the fight, if one did.
    last_result: Story | None
    amending: Amending | None
    several: Several | None = None


@dataclass(frozen=True, kw_only=True)
class SeatPanel(Panel):
    # The action sheet covers most of a phone, so it is up only when asked for or needed.
    sheet_open: bool
    end_turn: str
    undo: str
    approval: str
    own_cards: tuple[tuple[str, str, tuple[Field, ...]], ...]
    end_turn_label: str = "End turn"
    # For a step of their own that takes the opponent’s agreement.
    ask_undo: str = ""
    undo_question: Notice | None = None

    @property
    def is_composing(self) -> bool:
        is_asked = bool(self.in_progress or self.rolls_owed)
        return self.sheet_open and not is_asked and self.turn is not None and self.turn.actions.composer is not None


def gm_panel(encounter: Encounter, draft: DraftFields, result: Story | None, picked: Collection[str] = ()) -> GmPanel:
    """`picked` names the fields of the draft that have only just been set."""
    game, fight = encounter.campaign.game, present_fight(encounter)
    posted = game.presenter.draft_type(draft)
    if posted.amend:
        posted = posted.about({"target": posted.target, "weapon": posted.weapon}, picked)
    amended = amending(encounter, posted)
    # While an attack is being amended, the draft is about that attack and not the next.
    draft = with_click(game.presenter.draft_type({} if posted.amend else posted), picked)
    actor = fight.find(draft.actor) or game.presenter.interrupter(fight) or fight.find(fight.current)
    panel = _panel(encounter, fight, None, actor, draft, result, picked)
    draft = Draft(panel.draft)
    if posted.amend:
        panel = replace(panel, draft=posted)
    just_hit = fight.find(actor.last_target) if actor and result else None
    asked_for = fight.find(draft.selected) or fight.find(draft.target)
    selected = asked_for or fight.find(next(iter(panel.targets), None)) or just_hit or actor
    aimed_at = fight.find(draft.target) or just_hit
    if aimed_at and not panel.targets:
        panel = replace(panel, targets=(aimed_at.id,))
    over = fight.phase == "ended"
    return GmPanel(
        **vars(panel),
        phase=fight.phase,
        empty=not fight.combatants,
        selected=selected_card(encounter, fight, selected) if selected and not over else None,
        fight_controls=() if over else game.presenter.fight_controls(fight, draft),
        last_result=result if over else None,
        amending=amended,
        several=several_card(game, fight, draft) if draft.several and not over else None,
    )


def seat_panel(
    encounter: Encounter,
    seat: Seat,
    view: FightView,
    draft: DraftFields,
    picked: Collection[str] = (),
    asked: Sequence[Command] = (),
) -> SeatPanel:
    """It carries on from where the commands that they have `asked` the GM to approve would leave them."""
    rules, presenter = encounter.campaign.game.rules, encounter.campaign.game.presenter
    viewer, draft = seat.viewer_of(view.fight), presenter.draft_type(draft)
    fight = as_if_done(rules, view.fight, asked)
    if fight.turn != view.fight.turn:
        # They have asked to end their turn, so nothing more is theirs to do in it.
        fight = replace(view.fight, combatants=())
    own = [c for c in fight.combatants if may(viewer, ActFor(c.id), fight)]
    interrupter = presenter.interrupter(fight)
    actor = next((c for c in (fight.find(draft.actor), interrupter, fight.find(fight.current)) if c in own), None)
    if actor is None and own and draft.is_off_turn:
        actor = own[0]
    if own and fight.phase == "exploring":
        # Someone who plays several picks one by a tap on its token.
        tapped, last = draft.selected, draft.actor
        actor = min(own, key=lambda c: (c.id != tapped, c.id != last, not c.able))
        draft = presenter.draft_type({"turn": draft.get("turn", ""), **({"actor": actor.id} if own[1:] else {})})
    if view.log.result and draft.sheet == "open" and not draft.action and actor is not interrupter:
        # The next attack's sheet would cover the result of this one. The draft stays, so Undo brings its sheet back.
        listing = presenter.draft_type({**draft, "action": "other"})
        panel = _panel(encounter, fight, seat, actor, listing, view.log.result, picked)
        panel = replace(panel, draft={name: value for name, value in panel.draft.items() if name != "action"})
    else:
        panel = _panel(encounter, fight, seat, actor, draft, view.log.result, picked)
    is_wanted = actor is not None and (actor is interrupter or draft.sheet == "open" or draft.is_off_turn)
    if panel.turn and panel.turn.is_over:
        is_wanted = False
    may_undo = may(viewer, encounter.undoing, fight)
    may_ask = bool(seat.side) and not may_undo and encounter.can_agree_to_undo and encounter.latest.actor == viewer.name
    equipping = [c for c in own if c.able and fight.phase == "running" and may(viewer, ManageGear(c.id), fight)]
    return SeatPanel(
        **vars(panel),
        sheet_open=bool(panel.in_progress or panel.rolls_owed or (is_wanted and not panel.overlay.request)),
        end_turn=END_TURN if may(viewer, NextTurn(), fight) else "",
        end_turn_label=f"End the {rules.nouns.fight}" if rules.is_last_turn(fight) else "End turn",
        undo=about_last_step("undo", encounter) if may_undo else "",
        ask_undo=about_last_step("ask-undo", encounter) if may_ask else "",
        undo_question=undo_question(seat, encounter),
        approval=f"{count(len(asked), 'request')} waiting" if asked else "",
        own_cards=tuple((c.id, c.called, presenter.belongings(fight, c)) for c in equipping),
    )


def _panel(
    encounter: Encounter,
    fight: AnyFight,
    seat: Seat | None,
    actor: Combatant | None,
    draft: Draft,
    result: Story | None,
    picked: Collection[str],
) -> Panel:
    """`fight` has been redacted to the viewer."""
    game, viewer = encounter.campaign.game, seat.viewer_of(fight) if seat else GM
    running, action = fight.phase == "running", in_progress(encounter, seat)
    draft, turn = aimed(fight, actor, draft.about({"actor": actor.id if actor else ""}, picked), picked), None
    if actor and running:
        draft, offered = actions_for(game, fight, actor, draft, picked, viewer)
        turn = turn_of(game, fight, actor, offered, draft, result, viewer)
    actions = turn.actions if turn and not action else None
    to_place = None
    if viewer.gm or actor:
        # A player places only whoever has the turn.
        to_place = _to_place(fight, draft if viewer.gm else Draft({}), actor)
    tap, mover = game.presenter.tap(fight, draft), to_place or actor
    draft = draft.about({"mover": tap.mover if tap else mover.id if mover else ""}, picked)
    owed, questions = _initiative(game, fight) + _rolls_owed(game, fight), game.presenter.questions(fight)
    overlay = overlay_of(fight, actor, actions, to_place, tap, draft, shares_spaces=game.rules.shares_spaces)
    return Panel(
        turn_token=fight.turn,
        turn=turn,
        in_progress=action,
        rolls_owed=tuple(each for each in owed if may(viewer, ActFor(each.prompt.owner), fight)),
        questions=tuple(each for each in questions if running and may(viewer, ActFor(each.owner), fight)),
        targets=actions.composer.targets if actions and actions.composer else (),
        overlay=overlay if viewer.gm or overlay.mover or overlay.request else Overlay(),
        draft=draft,
    )


def _initiative(game: Game, fight: AnyFight) -> tuple[Question, ...]:
    order = game.rules.order(fight)
    if fight.phase not in ("initiative", "running") or not isinstance(order, InitiativeOrder):
        return ()
    groups = {c.group or c.id: fight.group_of(c) for c in unrolled(fight.combatants)}.values()
    return tuple(
        Question(f"initiative-{first.id}", prompt, request_for(RollInitiative(who=first.id)))
        for group in groups
        if (prompt := order.prompt(group))
        for first in [next(member for member in group if member.initiative is None)]
    )


def _rolls_owed(game: Game, fight: AnyFight) -> tuple[Question, ...]:
    asked = ((command, step(game.rules, fight, command, {})) for command in game.presenter.rolls_owed(fight))
    return tuple(
        Question(f"owed-{result.prompts[0].key}", result.prompts[0], request_for(command))
        for command, result in asked
        if isinstance(result, Needs)
    )


def _to_place(fight: AnyFight, draft: Draft, actor: Combatant | None) -> Combatant | None:
    """Whom a tap on the map puts down. Before the first round, taps work through everyone who is not on it yet."""
    picked = fight.find(draft.selected) or fight.find(draft.target)
    if asked_for := fight.find(draft.place):
        return asked_for
    if actor:
        return actor if actor.belongs_on_map and not actor.at else None
    unplaced = [c for c in fight.combatants if c.belongs_on_map and not c.at]
    return picked if picked in unplaced else next(iter(unplaced), picked)
