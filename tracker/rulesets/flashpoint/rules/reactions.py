"""The Special Orders that answer an enemy's action. Each is asked only when it could be used, and no is the default."""

from collections.abc import Iterable

from tracker.engine.prompts import ChoicePrompt, Option
from tracker.engine.story import Span
from tracker.rulesets.flashpoint.rules.casualties import tell_test
from tracker.rulesets.flashpoint.rules.cubes import Cube, cube_of, enemies_with, range_between, together
from tracker.rulesets.flashpoint.rules.dice import Pool, roll_test
from tracker.rulesets.flashpoint.rules.keywords import handling_of
from tracker.rulesets.flashpoint.rules.opposed_rolls import uses_left
from tracker.rulesets.flashpoint.rules.orders import RETURN_TO_SENDER, SNAP_SHOT, can_use, give
from tracker.rulesets.flashpoint.rules.shooting import Shot, out_of_range
from tracker.rulesets.flashpoint.rules.state import Arm, Match, MatchPlay, Model
from tracker.rulesets.flashpoint.rules.turns import exert

DECLINED = "no"
_LEFT_OUT = dict.fromkeys(("clear-shot", "high-ground", "friend-in-cube"), False)


def _offer(play: MatchPlay, key: str, model: Model, label: str, options: Iterable[Option]) -> str:
    prompt = ChoicePrompt(
        key=key,
        owner=model.id,
        label=label,
        options=(Option(DECLINED, "No"), *options),
        default=(DECLINED,),
        personal=True,
        is_reaction=True,
    )
    return play.choose(prompt)[0]


def _snap_shots(match: Match, model: Model, enemy: Model) -> dict[Option, Shot]:
    shots = {}
    for gun in model.weapons:
        handling = handling_of(match, gun)
        if gun.stats.range is None or handling.at_cube or uses_left(match, model, gun) == 0:
            continue
        shot = Shot(weapon=gun.id, target=enemy.id, chips=_LEFT_OUT)
        if not handling.long:
            shots[Option(gun.id, f"Shoot the {gun.title}")] = shot
        if handling.blazes:
            shots[Option(f"{gun.id}.blaze", f"Blaze Away with the {gun.title}")] = shot.model_copy(
                update={"style": "blaze"}
            )
    return shots


def snap_shot(play: MatchPlay, attacker: Model, target: Model) -> bool:
    """As the attacker moves in. Says whether its Assault goes on."""
    is_engaged = any(enemy.id != attacker.id for enemy in enemies_with(play.fight, target))
    if target.pinned or is_engaged or target.side == attacker.side or not can_use(play.fight, target, SNAP_SHOT):
        return True
    shots = _snap_shots(play.fight, target, attacker)
    chosen = _offer(play, "snap-shot", target, f"{SNAP_SHOT} by {target.badge}?", shots) if shots else DECLINED
    if chosen == DECLINED:
        return True
    give(play, target, SNAP_SHOT)
    next(shot for option, shot in shots.items() if option.value == chosen).fire(play, "snap.", exert(play, target))
    after = play.get(attacker.id)
    if (
        after.able
        and not after.pinned
        and (after.at, after.cube) == (attacker.at, attacker.cube)
        and play.get(target.id).able
    ):
        return True
    play.say("aside", after, "’s Assault is cancelled.")
    return False


def returner_of(play: MatchPlay, thrower: Model, weapon: Arm, caught: list[Model]) -> Model | None:
    """The model that has caught a hand grenade in time, if one has."""
    handling = handling_of(play.fight, weapon)
    able = (
        model
        for model in caught
        if model.side != thrower.side and not (model.pinned or model.hidden)
        if can_use(play.fight, model, RETURN_TO_SENDER)
    )
    model = min(able, key=lambda each: each.sheet.survive, default=None)
    if model is None or not (handling.lobbed and handling.uses == 1):
        return None
    if _offer(play, "return", model, f"{RETURN_TO_SENDER} by {model.badge}?", [Option("yes", "Try it")]) == DECLINED:
        return None
    give(play, model, RETURN_TO_SENDER)
    has_it = roll_test(play, "return.test", model.id, Pool(label=RETURN_TO_SENDER, number=model.sheet.survive)) >= 2
    words = (Span(" throws the grenade on." if has_it else " is too slow."),)
    tell_test(play, model, lambda _: words, "return.test")
    return model if has_it else None


def thrown_on(play: MatchPlay, returner: Model, thrower: Model, weapon: Arm) -> tuple[Cube | None, list[Model]]:
    """Where it lands, if that is a cube of the board, and who is there."""
    enemies = [
        model
        for model in play.combatants
        if model.able and model.side != returner.side and not model.hidden and not together(model, returner)
        if not out_of_range(weapon, range_between(returner, model))
    ]
    prompt = ChoicePrompt(
        key="return.to",
        owner=returner.id,
        label="Where does it throw the grenade?",
        options=(*(Option(model.id, f"{model.called}’s cube") for model in enemies), Option("empty", "An empty cube")),
        default=(thrower.id if thrower.id in (model.id for model in enemies) else "empty",),
        personal=True,
    )
    aimed = play.fight.find(play.choose(prompt)[0])
    if aimed is None:
        return None, []
    return cube_of(aimed), [m for m in play.combatants if m.able and (m.id == aimed.id or together(m, aimed))]
