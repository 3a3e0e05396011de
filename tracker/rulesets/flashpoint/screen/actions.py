"""The action panel of a Flashpoint activation."""

from tracker.controls.actions import Actions, Composer
from tracker.controls.draft import drafting, switch_chip
from tracker.controls.parts import Button, Field, Part, Tag, request_for
from tracker.controls.targeting import pick_friend
from tracker.engine.copying import replace
from tracker.engine.prompts import Option
from tracker.engine.story import Span
from tracker.rulesets.flashpoint.rules.assault import Assault
from tracker.rulesets.flashpoint.rules.cubes import enemies_with
from tracker.rulesets.flashpoint.rules.free_actions import assault_owed
from tracker.rulesets.flashpoint.rules.gear import Auxiliary, Heal, RaiseBarrier
from tracker.rulesets.flashpoint.rules.keywords import abilities_of, handling_of
from tracker.rulesets.flashpoint.rules.movement import Advance, Crouch, Respawn, Sprint, StandUp, reach
from tracker.rulesets.flashpoint.rules.shooting import WeaponAction
from tracker.rulesets.flashpoint.rules.state import Match, Model
from tracker.rulesets.flashpoint.rules.turns import Action, Pass
from tracker.rulesets.flashpoint.screen.assaults import compose_assault, ways_to_assault
from tracker.rulesets.flashpoint.screen.attacks import guns_of, level_menu
from tracker.rulesets.flashpoint.screen.command_die import compose_die
from tracker.rulesets.flashpoint.screen.draft import FlashpointDraft
from tracker.rulesets.flashpoint.screen.extras import extra_actions
from tracker.rulesets.flashpoint.screen.shots import compose_shot, ready_gun

BUDGET = (Tag("2 short actions or 1 long", "good"), Tag("1 short action left", "good"), Tag("No action left"))
ICONS = {"attack": "crosshair", "assault": "swords", "move": "footprints"}


def actions(fight: Match, actor: Model, draft: FlashpointDraft, *, offer_defence_dice: bool) -> Actions:
    cannot_shoot = WeaponAction(kind="", actor=actor.id).objection(fight, actor)
    may_assault = any(not objection for _, objection in ways_to_assault(fight, actor, None).values())
    if draft.is_off_turn:
        chosen = draft.action
    else:
        chosen = _forced(fight, actor) or draft.action or _usual(fight, actor, draft, cannot_shoot, may_assault)

    def at_once(label: str, key: str, action: Action | Pass, *, folded: bool = False) -> Button:
        return Button(
            label=label, key=key, request=request_for(action), why_not=action.objection(fight, actor), folded=folded
        )

    def composed(label: str, key: str, action: str, why_not: str | None) -> Button:
        return Button(
            label=label,
            key=key,
            draft=drafting(action=action),
            pressed=chosen == action,
            why_not=why_not,
            icon=ICONS.get(action, ""),
        )

    spaces = reach(fight, actor)
    free_shot = not WeaponAction(kind="", actor=actor.id, by_die=True).objection(fight, actor)
    cannot_assault = None if may_assault else Assault(actor=actor.id, target="").objection(fight, actor)
    buttons: list[Part] = [
        composed("Shoot", "A", "attack", None if free_shot else cannot_shoot),
        composed("Assault", "S", "assault", cannot_assault),
        *(
            [composed("Move", "M", "move", None if any(spaces) else Advance(actor=actor.id).objection(fight, actor))]
            if actor.at
            else [at_once("Advance", "M", Advance(actor=actor.id)), at_once("Sprint", "R", Sprint(actor=actor.id))]
        ),
        at_once("Crouch", "C", Crouch(actor=actor.id)),
    ]
    by_die, barrier, passing = Advance(actor=actor.id, by_die=True), RaiseBarrier(actor=actor.id), Pass(actor=actor.id)
    if not by_die.objection(fight, actor):
        on_board = Button(
            label="Advance die",
            key="F",
            draft=drafting(tapping="advance-die"),
            pressed=draft.tapping == "advance-die",
        )
        buttons.append(on_board if actor.at else at_once("Advance die", "F", by_die))
    if _patients(fight, actor):
        buttons.append(composed("Heal", "H" if not fight.settings.rolled_initiative else "", "heal", None))
    if barrier.shields(fight, actor):
        buttons.append(at_once("Barrier", "B", barrier))
    buttons += extra_actions(fight, actor, draft)
    if not fight.settings.rolled_initiative:
        buttons.append(at_once("Pass", "P", passing, folded=bool(passing.objection(fight, actor))))
    buttons.append(at_once("Auxiliary", "X", Auxiliary(actor=actor.id), folded=True))
    if actor.at:
        levels = level_menu("Move to level", "level", draft.move_level)
        buttons.append(replace(levels, options=(Option("", "Level: automatic"), *levels.options)))
    return Actions(
        budget=(BUDGET[min(actor.effort, 2)],) if fight.current == actor.id else (),
        buttons=tuple(buttons),
        composer=_composer(fight, actor, draft, chosen, offer_defence_dice=offer_defence_dice),
        reach=spaces,
        is_moving=chosen == "move",
        usual_attack="assault" if may_assault and _is_cornered(fight, actor) else "attack",
    )


def _forced(fight: Match, actor: Model) -> str:
    """What must come before anything else."""
    if assault_owed(fight, actor.id):
        return "assault"
    if not Respawn(actor=actor.id).objection(fight, actor):
        return "respawn"
    return "" if StandUp(actor=actor.id).objection(fight, actor) else "stand-up"


def _usual(fight: Match, actor: Model, draft: FlashpointDraft, cannot_shoot: str | None, may_assault: bool) -> str:
    """An attack is laid out unasked only before any has been made, so that a result stays in view."""
    if not cannot_shoot and guns_of(fight, actor):
        # With Shoot lit, a tap on the board would aim this gun, and an activation more often starts with a move.
        is_aimed_by_tap = actor.at and handling_of(fight, ready_gun(fight, actor, draft)).at_cube
        return "" if is_aimed_by_tap and not draft.weapon else "attack"
    return "assault" if _is_cornered(fight, actor) and may_assault and not actor.committed else ""


def _is_cornered(fight: Match, actor: Model) -> bool:
    return bool(enemies_with(fight, actor)) or not guns_of(fight, actor)


def _composer(
    fight: Match, actor: Model, draft: FlashpointDraft, chosen: str, *, offer_defence_dice: bool
) -> Composer | None:
    match chosen:
        case "attack":
            return compose_shot(fight, actor, draft, offer_defence_dice=offer_defence_dice)
        case "assault":
            return compose_assault(fight, actor, draft, offer_defence_dice=offer_defence_dice)
        case "stand-up":
            summary = (Span(f"{actor.called} is Pinned. Standing up is a short action."),)
            return Composer(summary=summary, command=StandUp(actor=actor.id), verb="Stand Up")
        case "respawn":
            return _respawn(fight, actor, draft)
        case "heal":
            return _heal(fight, actor, draft)
        case "die":
            return compose_die(fight, draft)
    return None


def _respawn(fight: Match, actor: Model, draft: FlashpointDraft) -> Composer:
    may_crouch = abilities_of(fight, actor).respawns_crouched
    crouched = may_crouch and draft.crouched
    chip = switch_chip("crouched", "Crouch for free", on=crouched)
    return Composer(
        fields=(Field("Scout", (chip,)),) if may_crouch else (),
        summary=(Span(f"{actor.called} returns with full Health and shields, and enters by an Advance."),),
        command=Respawn(actor=actor.id, crouched=crouched),
        verb="Respawn",
    )


def _patients(fight: Match, actor: Model) -> list[Model]:
    return [m for m in fight.combatants if m.wounds and Heal(actor=actor.id, target=m.id).is_possible(fight, actor, m)]


def _heal(fight: Match, actor: Model, draft: FlashpointDraft) -> Composer | None:
    patients = _patients(fight, actor)
    if not patients:
        return None
    patient, menu = pick_friend(patients, draft)
    return Composer(
        fields=(Field("Who", (menu,)),),
        summary=(
            Span(
                "The Health Pack heals it in full."
                if patient.id == actor.id
                else "Heals 1 wound on a friend in its cube."
            ),
        ),
        command=Heal(actor=actor.id, target=patient.id),
        targets=(patient.id,),
        verb="Heal",
    )
