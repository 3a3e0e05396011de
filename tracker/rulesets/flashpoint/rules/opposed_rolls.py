"""Resolving a planned roll against one model, whether a shot or an Assault, and all that follows from it."""

from tracker.engine.copying import replace
from tracker.engine.modifiers import Modifier, waivers
from tracker.engine.prompts import ChoicePrompt, Option
from tracker.engine.story import Line, Span, Story, blow
from tracker.engine.visibility import Viewer
from tracker.rulesets.flashpoint.rules import command_dice
from tracker.rulesets.flashpoint.rules.casualties import (
    Blame,
    outcome_for,
    pin,
    roll_survive,
    rolls_for,
    suffer,
    tell_damage_alone,
    tell_test,
    wounded,
)
from tracker.rulesets.flashpoint.rules.cubes import cube_mates, cube_of, models_in
from tracker.rulesets.flashpoint.rules.damage import unshielded, with_wounds
from tracker.rulesets.flashpoint.rules.dice import Pool, roll_test
from tracker.rulesets.flashpoint.rules.forced_moves import knock_back
from tracker.rulesets.flashpoint.rules.free_actions import draw_assault, owe
from tracker.rulesets.flashpoint.rules.keywords import handling_of
from tracker.rulesets.flashpoint.rules.odds import Forecast
from tracker.rulesets.flashpoint.rules.plan import Plan
from tracker.rulesets.flashpoint.rules.state import Arm, Match, MatchPlay, Model, Owed

MOST_EXTRA_DICE = 10


def uses_left(fight: Match, model: Model, weapon: Arm) -> int | None:
    uses = handling_of(fight, weapon).uses
    return None if uses is None else max(0, uses - model.used.count(weapon.name))


def wield(play: MatchPlay, model: Model, weapon: Arm) -> Model:
    left = uses_left(play.fight, model, weapon)
    play.check_rule(f"{weapon.name} has no use left." if left == 0 else None)
    return play.put(replace(model, used=model.used if left is None else (*model.used, weapon.name)))


def add_command_dice(plan: Plan, attack: int, defence: int) -> Plan:
    for pool, dice in ((plan.attack, attack), (plan.defence, defence)):
        if dice:
            pool.modifiers.append(Modifier("command-die", "Command Die", dice, fixed=True))
    return plan


def spend_command_dice(play: MatchPlay, attacker: Model, target: Model, attack: int, defence: int) -> None:
    command_dice.spend(play, attacker.side, "+1 Die", attack, on=(attacker,))
    command_dice.spend(play, target.side, "+1 Die", defence, on=(attacker, target))


def offer_command_dice(play: MatchPlay, key: str, plan: Plan) -> None:
    """The GM declares the defender's dice with the attack. Against a player's attack, the defender is asked."""
    held = min(play.fight.team(plan.target.side).unspent("+1 Die"), MOST_EXTRA_DICE)
    if not (held and play.by_player):
        return
    options = tuple(Option(str(n), f"Spend {n}" if n else "Spend none") for n in range(held + 1))
    label = f"Spend +1 Die on {plan.target.badge}’s Survive?"
    prompt = ChoicePrompt(
        key=f"{key}extra", owner=plan.target.id, label=label, options=options, default=("0",), personal=True
    )
    dice = int(play.choose(prompt)[0])
    command_dice.spend(play, plan.target.side, "+1 Die", dice, on=(plan.target,))
    add_command_dice(plan, 0, dice)


def by_hand_note(keywords: list[str]) -> tuple[str, ...]:
    return (f"Apply by hand: {', '.join(keywords)}",) if keywords else ()


def drain(play: MatchPlay, model: Model, cause: str) -> None:
    if model.all_shields:
        play.say_of_health("drained", play.put(unshielded(model)), f" loses all its shields to {cause}.")


def strike(play: MatchPlay, key: str, attacker: Model, weapon: Arm, plan: Plan, verb: str) -> int:
    """Returns how many of a Barrier's shields it took."""
    target, blame = plan.target, Blame(attacker.side, plan.kill_value)
    play.check_rule(plan.barred)
    keys = (f"{key}attack", f"{key}survive")
    forecast = plan.forecast() if play.narrated else Forecast((), 0)
    scored = roll_test(play, keys[0], attacker.id, plan.attack)
    if scored:
        offer_command_dice(play, key, plan)
    margin = roll_survive(play, keys[1], plan, scored)
    bystanders = _bystanders(play, key, attacker, target) if plan.drains_cube or plan.pins_cube else []
    for model in (target, *bystanders) if plan.drains_cube else ():
        drain(play, model, "EMP")

    done = plan.damage(margin)
    pinned = (Span(" · "), Span("Pinned", "warn")) if plan.pins(margin) and not done.kills else ()

    def story(viewer: Viewer) -> Story:
        outcome, everything = (
            outcome_for(viewer, done, weapon_known=viewer.knows_numbers(attacker)),
            viewer.knows_all(attacker, target),
        )
        rolls = rolls_for(play, viewer, keys)
        if plan.mode == "assault" and not (viewer.knows_health(attacker) and viewer.knows_health(target)):
            rolls = ()
        waived = waivers((*plan.attack.modifiers, *plan.defence.modifiers))
        return Story(
            title=viewer.line(attacker, f" {verb} ", target),
            rolls=rolls if everything else tuple(replace(roll, detail="") for roll in rolls),
            notes=(weapon.title, *((*by_hand_note(plan.by_hand), *waived) if everything else ())),
            outcomes=(replace(outcome, summary=(*outcome.summary, *pinned)),),
            odds=forecast.odds() if everything else None,
        )

    wounds = done.wounds_taken
    landed = blow(target.id, hit=done.hits > 0, wounds=wounds, rolled=wounds, chances=forecast.wounds)
    told = play.tell("attack", story, about=[attacker, target], facts={"attacker": attacker.id, "blows": [landed]})
    if not told:
        tell_damage_alone(play, done, tested=keys[1] in play.rolls)
    suffer(play, plan, done, blame)

    if plan.mode == "assault" and plan.knocks_back and margin > 0 and not done.kills and attacker.at and target.at:
        # One that was breaking away is pushed from the cube that it was leaving.
        play.put(replace(play.get(target.id), at=attacker.at, level=attacker.level))
    moved = (
        plan.knocks_back
        and margin > 0
        and not done.kills
        and knock_back(play, f"{key}push", attacker, play.get(target.id), blame)
    )
    for model in (*([target] if plan.pins(margin) else []), *(bystanders if plan.pins_cube else [])):
        pin(play, model.id)
    if moved and play.get(target.id).pinned:
        draw_assault(play, play.get(target.id), "thrown in")
    if plan.evades and not moved:
        owe(play, Owed(kind="evade", who=(target.id,)))
    if plan.overheats:
        _overheat(play, f"{key}overheat", play.get(attacker.id), Blame(target.side))
    return done.barrier_lost


def _bystanders(play: MatchPlay, key: str, attacker: Model, target: Model) -> list[Model]:
    if cube := cube_of(target):
        return [model for model in models_in(play.fight, cube) if model.id != target.id]
    others = tuple(Option(model.id, model.called) for model in play.combatants if model.able and model.id != target.id)
    prompt = ChoicePrompt(
        key=f"{key}bystanders",
        owner=attacker.id,
        label=f"Who else is in {target.badge}’s cube?",
        options=others,
        default=tuple(model.id for model in cube_mates(play.fight, target)),
        many=True,
    )
    return [play.get(id) for id in play.choose(prompt)]


def _overheat(play: MatchPlay, key: str, firer: Model, blame: Blame) -> None:
    if roll_test(play, key, firer.id, Pool(label="Continuous Fire", number=firer.sheet.survive)) >= 2:
        tell_test(play, firer, lambda _: (Span(" keeps its weapon cool."),), key)
        return
    burnt = with_wounds(firer, firer.wounds + 1)
    result = Span("1 wound", "hurt") if burnt.able else Span("killed", "bad")

    def words(viewer: Viewer) -> Line:
        return (
            (Span(" overheats: "), result) if viewer.knows_health(firer) or not burnt.able else (Span(" overheats."),)
        )

    tell_test(play, firer, words, key)
    wounded(play, burnt, blame)
