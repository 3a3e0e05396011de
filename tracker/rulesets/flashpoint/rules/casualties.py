"""What happens to a model once its damage is known: wounds, death, the score, and pins."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tracker.engine.copying import replace
from tracker.engine.story import Line, Outcome, Roll, Span, Story
from tracker.engine.visibility import Viewer
from tracker.rulesets.flashpoint.rules.damage import Damage, with_wounds
from tracker.rulesets.flashpoint.rules.dice import roll_test
from tracker.rulesets.flashpoint.rules.keywords import abilities_of
from tracker.rulesets.flashpoint.rules.plan import Plan
from tracker.rulesets.flashpoint.rules.scoring import award, playing_sides
from tracker.rulesets.flashpoint.rules.state import MatchPlay, Model


@dataclass(frozen=True)
class Blame:
    """Who scores if a model dies, and how much."""

    side: str = ""
    value: int = 1


def roll_survive(play: MatchPlay, key: str, plan: Plan, scored: int) -> int:
    """The margin. Against no successes the roll is asked for only if a tie would change something."""
    if not scored and not plan.tie_matters:
        return -1
    return scored - roll_test(play, key, plan.target.id, plan.defence)


def suffer(play: MatchPlay, plan: Plan, done: Damage, blame: Blame) -> None:
    after = done.after
    for item in plan.lost_on_wound if done.wounds else ():
        after = after.without_item(item)
    if done.wounds:
        wounded(play, after, blame)
    else:
        play.put(after)


def wounded(play: MatchPlay, model: Model, blame: Blame) -> None:
    """`model` has just taken one wound or more."""
    play.put(model)
    if not model.able:
        died(play, model, blame)
        return
    supports = [name for name in abilities_of(play.fight, model).life_support if name not in model.used]
    if supports:
        spent = (
            model.without_item(supports[0])
            if supports[0] in model.items
            else replace(model, used=(*model.used, supports[0]))
        )
        play.say_of_health("healed", play.put(with_wounds(spent, 0)), f"’s {supports[0]} heals it in full.")


def died(play: MatchPlay, model: Model, blame: Blame | None) -> None:
    scenario, team = play.fight.scenario, play.fight.team(model.side)
    if model.carrying:
        play.say("dropped", model, Span(f" drops the {model.carrying.lower()}.", "warn"))
    if scenario.respawns is not None and team.respawns_used >= scenario.respawns:
        play.say("out", play.put(replace(model, out=True)), " is out for good: no respawns are left.")
    else:
        play.fight = play.fight.with_team(model.side, replace(team, respawns_used=team.respawns_used + 1))
    if blame is None or not (scenario.kills == "score" or (scenario.kills == "vip" and model.vip)):
        return
    opponents = [side for side in playing_sides(play.fight) if side != model.side]
    if blame.side in opponents:
        award(play, blame.side, blame.value, "a kill")
    elif len(opponents) == 1:
        award(play, opponents[0], 1, "the other side’s own doing")


def pin(play: MatchPlay, model_id: str) -> None:
    model = play.get(model_id)
    if model.able and not model.pinned and abilities_of(play.fight, model).pinnable:
        play.say("pinned", play.put(replace(model, pinned=True, crouched=False)), " is ", Span("Pinned", "warn"), ".")


def tell_aside(
    play: MatchPlay, model: Model, *words: Span | str, rolls: tuple[str, ...] = (), private: bool = False
) -> None:
    """A line about one model that follows from an attack, with the rolls that have these keys."""
    shown = tuple(play.rolls[key] for key in rolls if key in play.rolls)
    play.tell(
        "aside", lambda viewer: Story(title=viewer.line(model, *words), rolls=shown), about=[model], private=private
    )


def tell_test(play: MatchPlay, model: Model, words: Callable[[Viewer], Line], *keys: str) -> None:
    """A test that a model takes alone. Everyone who sees it hears how it went, as far as they may know."""

    def story(viewer: Viewer) -> Story:
        return Story(title=viewer.line(model, *words(viewer)), rolls=rolls_for(play, viewer, keys))

    play.tell("aside", story, about=[model])


def outcome_for(viewer: Viewer, done: Damage, *, weapon_known: bool = False) -> Outcome:
    """The arithmetic shows Armour and AP, and the summary shows shields and wounds."""
    if not viewer.knows_health(done.before):
        return Outcome(
            (Span("Hit: "), Span("killed", "bad")) if done.kills else (Span("Hit" if done.hits else "No Hits"),)
        )
    return Outcome(done.summary, done.stages if weapon_known and viewer.knows_numbers(done.before) else ())


def rolls_for(play: MatchPlay, viewer: Viewer, keys: Iterable[str]) -> tuple[Roll, ...]:
    """A pool shows its roller's number and, in an Assault, who is wounded."""
    rolls = (play.rolls[key] for key in keys if key in play.rolls)
    return tuple(roll for roll in rolls if viewer.knows_all(play.get(roll.by)))


def tell_damage_alone(play: MatchPlay, done: Damage, *, tested: bool = False) -> None:
    """For a model that the players can see, hurt by one that they cannot. Whoever rolled its Survive hears of no harm too."""
    if done.after != done.before:
        play.say_of_harm(done.before, " is hit: ", *done.summary)
    elif tested:
        play.say_of_harm(done.before, " is attacked, and is unharmed.")
