"""The action panel of a Beyond turn."""

from tracker.controls.actions import Actions, Composer
from tracker.controls.draft import drafting
from tracker.controls.parts import Button, Field, Tag, request_for
from tracker.controls.targeting import pick_friend, pick_weapon
from tracker.engine.story import Span
from tracker.engine.visibility import Viewer
from tracker.rulesets.beyond.rules.movement import MoveCarefully, Run, Walk, reach, spaces_left
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.rulesets.beyond.rules.state import BeyondFight, Fighter
from tracker.rulesets.beyond.rules.turns import Action, Aim, Assist, Recover, Stabilise, TakeCover, TurnCommand
from tracker.rulesets.beyond.screen.blasts import compose_blast
from tracker.rulesets.beyond.screen.draft import BeyondDraft
from tracker.rulesets.beyond.screen.rolls import compose_attack, compose_interact

ICONS = {"Attack": "crosshair", "Aim": "target", "Take cover": "shield", "Assist": "hand", "Move": "footprints"}


def actions(fight: BeyondFight, actor: Fighter, draft: BeyondDraft, viewer: Viewer) -> Actions:
    cannot_act = Action(kind="", actor=actor.id).objection(fight, actor)
    chosen = draft.action_or("" if cannot_act else "attack")
    allies = [c for c in fight.combatants if c.side == actor.side and c.id != actor.id and c.able and not c.is_passive]
    dying = [c for c in fight.combatants if c.dying and c.id != actor.id]

    def at_once(label: str, key: str, command: type[TurnCommand], *, folded: bool = False) -> Button:
        built = command.model_validate({"actor": actor.id})
        return Button(
            label=label,
            key=key,
            request=request_for(built),
            why_not=built.objection(fight, actor),
            folded=folded,
            icon=ICONS.get(label, ""),
        )

    def composed(label: str, key: str, *, folded: bool = False) -> Button:
        action = label.lower()
        return Button(
            label=label,
            key=key,
            draft=drafting(action=action),
            pressed=chosen == action,
            why_not=cannot_act,
            folded=folded and chosen != action,
            icon=ICONS.get(label, ""),
        )

    composer: Composer | None
    match chosen:
        case "attack" if (weapon := pick_weapon(actor.arsenal, actor, draft)).stats.blast:
            composer = compose_blast(fight, actor, weapon, draft, viewer)
        case "attack":
            composer = compose_attack(fight, actor, draft, viewer)
        case "interact":
            composer = compose_interact(fight, actor, draft)
        case "assist":
            composer = _help(Assist, actor, allies, draft, "1 Signal on their next action.", "No ally can be helped.")
        case "stabilise":
            dying.sort(key=lambda patient: fight.distance(actor, patient) or 0)
            composer = _help(Stabilise, actor, dying, draft, "Stops their dying clock.", _nobody_dying(fight, viewer))
        case _:
            composer = None
    return Actions(
        budget=(
            Tag(f"Move {spaces_left(actor)} left", "good") if spaces_left(actor) else Tag("Moved"),
            Tag("Action used") if actor.action_used else Tag("Action ready", "good"),
        ),
        buttons=(
            composed("Attack", "A"),
            *([] if actor.at else [at_once("Move", "M", Walk)]),
            at_once("Aim", "I", Aim),
            at_once("Take cover", "C", TakeCover),
            at_once("Run", "R", Run, folded=bool(actor.at)),
            composed("Assist", "S", folded=not actor.at),
            at_once("Recover", "V", Recover, folded=actor.wound != Wound.STUNNED),
            composed("Stabilise", "B", folded=not dying),
            composed("Interact", "E", folded=True),
            at_once("Move carefully", "K", MoveCarefully, folded=True),
        ),
        composer=composer,
        reach=reach(fight, actor),
    )


def _help(
    action: type[Assist | Stabilise], actor: Fighter, others: list[Fighter], draft: BeyondDraft, gives: str, nobody: str
) -> Composer:
    if not others:
        return Composer(summary=(Span(nobody, "muted"),), verb=action.__name__)
    other, menu = pick_friend(others, draft)
    return Composer(
        fields=(Field("Who", (menu,)),),
        summary=(Span(gives),),
        command=action(actor=actor.id, target=other.id),
        targets=(other.id,),
        verb=action.__name__,
    )


def _nobody_dying(fight: BeyondFight, viewer: Viewer) -> str:
    unknown = [c.called for c in fight.combatants if not (c.able or viewer.knows_health(c))]
    return f"You cannot tell whether {' or '.join(unknown)} is dying. Ask the GM." if unknown else "Nobody is dying."
