"""Resolving a planned roll against one model, whether a shot or an Assault, and all that follows from it."""

from dataclasses import replace

from tracker.engine.modifiers import Modifier
from tracker.engine.prompts import ChoicePrompt, Option
from tracker.engine.story import Outcome, Span, Story
from tracker.rulesets.flashpoint import command_dice
from tracker.rulesets.flashpoint.cubes import cube_mates, cube_of, models_in
from tracker.rulesets.flashpoint.damage import unshielded, with_wounds
from tracker.rulesets.flashpoint.dice import Pool, roll_test
from tracker.rulesets.flashpoint.forced import knock_back
from tracker.rulesets.flashpoint.free_actions import draw_assault, owe
from tracker.rulesets.flashpoint.harm import Blame, pin, roll_survive, suffer, tell_aside, tell_damage_alone, wounded
from tracker.rulesets.flashpoint.keywords import handling_of
from tracker.rulesets.flashpoint.plan import Plan
from tracker.rulesets.flashpoint.state import Arm, Match, MatchPlay, Model, Owed

MOST_EXTRA_DICE = 10


def uses_left(fight: Match, model: Model, weapon: Arm) -> int | None:
    uses = handling_of(fight, weapon).uses
    return None if uses is None else max(0, uses - model.used.count(weapon.name))


def wield(play: MatchPlay, model: Model, weapon: Arm) -> Model:
    left = uses_left(play.fight, model, weapon)
    play.obey(f"{weapon.name} has no use left." if left == 0 else None)
    return play.put(replace(model, used=model.used if left is None else (*model.used, weapon.name)))


def add_command_dice(plan: Plan, attack: int, defence: int) -> Plan:
    for pool, dice in ((plan.attack, attack), (plan.defence, defence)):
        if dice:
            pool.modifiers.append(Modifier("command-die", "Command Die", dice, fixed=True))
    return plan


def spend_command_dice(play: MatchPlay, attacker: Model, target: Model, attack: int, defence: int) -> None:
    command_dice.spend(play, attacker.side, "+1 Die", attack)
    command_dice.spend(play, target.side, "+1 Die", defence)


def by_hand_note(keywords: list[str]) -> tuple[str, ...]:
    return (f"Apply by hand: {', '.join(keywords)}",) if keywords else ()


def drain(play: MatchPlay, model: Model, cause: str) -> None:
    if model.all_shields:
        play.say("drained", play.put(unshielded(model)), f" loses all its shields to {cause}.")


def strike(play: MatchPlay, key: str, attacker: Model, weapon: Arm, plan: Plan, verb: str) -> int:
    """Returns how many of a Barrier's shields it took."""
    target, blame = plan.target, Blame(attacker.side, plan.kill_value)
    play.obey(plan.barred)
    keys = (f"{key}attack", f"{key}survive")
    margin = roll_survive(play, keys[1], plan, roll_test(play, keys[0], attacker.id, plan.attack))
    bystanders = _bystanders(play, key, attacker, target) if plan.drains_cube or plan.pins_cube else []
    for model in (target, *bystanders) if plan.drains_cube else ():
        drain(play, model, "EMP")

    done, forecast = plan.damage(margin), plan.forecast()
    pinned = (Span(" · "), Span("Pinned", "warn")) if plan.pins(margin) and not done.kills else ()
    told = play.tell(
        "attack",
        lambda eyes: Story(
            title=eyes.line(attacker, f" {verb} ", target),
            rolls=tuple(play.rolls[each] for each in keys if each in play.rolls),
            notes=(weapon.title, *by_hand_note(plan.by_hand)),
            outcomes=(Outcome((*done.summary, *pinned), done.stages),),
            odds=forecast.odds(),
        ),
        about=[attacker, target],
        facts={
            "attacker": attacker.id,
            "target": target.id,
            "harm": done.wounds_taken,
            "chances": list(forecast.wounds),
        },
    )
    if not told:
        tell_damage_alone(play, done)
    suffer(play, plan, done, blame)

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
        label=f"Who else is in {target.called}’s cube?",
        options=others,
        default=tuple(model.id for model in cube_mates(play.fight, target)),
        many=True,
    )
    return [play.get(id) for id in play.choose(prompt)]


def _overheat(play: MatchPlay, key: str, firer: Model, blame: Blame) -> None:
    if roll_test(play, key, firer.id, Pool(label="Continuous Fire", number=firer.sheet.survive)) >= 2:
        tell_aside(play, firer, " keeps its weapon cool.", rolls=(key,))
        return
    burnt = with_wounds(firer, firer.wounds + 1)
    result = Span("1 wound", "hurt") if burnt.able else Span("killed", "bad")
    tell_aside(play, firer, " overheats: ", result, rolls=(key,))
    wounded(play, burnt, blame)
