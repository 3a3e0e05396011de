"""Moving, crouching, standing up and respawning."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine.command import Command, OwnCommand
from tracker.engine.copying import replace
from tracker.engine.maps.grids import Space
from tracker.engine.maps.terrain import WALL
from tracker.engine.state import Phase
from tracker.engine.story import count
from tracker.rulesets.flashpoint.rules.cubes import MOST_LEVEL, Cube, cube_of, enemies_with, no_room
from tracker.rulesets.flashpoint.rules.free_actions import draw_assault, move_owed, owe, settle
from tracker.rulesets.flashpoint.rules.keywords import abilities_of
from tracker.rulesets.flashpoint.rules.state import THRUSTER, Face, Match, MatchPlay, Model, Origin, Owed
from tracker.rulesets.flashpoint.rules.turns import LONG, Action, exert


def steps_to(fight: Match, model: Model, cube: Cube, most: int) -> int | None:
    """None if it is more than `most` away. A step can change level as it goes."""
    across = fight.map.reach(model.at, most).get(cube.at) if fight.map and model.at else None
    steps = None if across is None else max(across, abs(cube.level - model.level))
    return steps if steps is not None and steps <= most else None


def go(play: MatchPlay, model: Model, cube: Cube | None, most: int, *, sprinting: bool = False) -> Model:
    """Leaves its cube, for this one of the board or for somewhere on the table."""
    if cube:
        if not play.fight.map or play.fight.map.at(cube.at) == WALL:
            play.refuse("That is not an open cube of the board.")
        if cube == cube_of(model):
            play.refuse(f"{model.called} is already there.")
        play.check_rule(
            f"{model.called} cannot get there in {count(most, 'cube')}."
            if steps_to(play.fight, model, cube, most) is None
            else None
        )
        play.check_rule(no_room(play.fight, cube, model))
    elif model.at:
        play.refuse(f"Tap the cube that {model.called} moves to.")
    draw_assault(play, model, "broke away")
    crouched = model.crouched and abilities_of(play.fight, model).scouts and not sprinting
    origin = Origin(at=model.at, level=model.level, cube=model.cube)
    model = replace(model, crouched=crouched, cube="", at=cube.at if cube else None, level=cube.level if cube else 0)
    model = replace(model, came_from=origin)
    return exert(play, model) if sprinting else play.put(model)


def thrust(model: Model) -> Model:
    """It makes the Advance or the Sprint that its Thruster is for."""
    return replace(model, boons=tuple(boon for boon in model.boons if boon != THRUSTER))


def arrive(play: MatchPlay, model: Model, words: str) -> None:
    play.say("moved", play.put(replace(model, just_moved=True)), words)
    owe_assault_on_arrival(play, model)


def owe_assault_on_arrival(play: MatchPlay, model: Model) -> None:
    if enemies := enemies_with(play.fight, model):
        owe(play, Owed(kind="moved in", who=(model.id,), targets=tuple(enemy.id for enemy in enemies)))


class Destination(Command):
    to: Space | None = None
    level: int | None = Field(default=None, ge=0, le=MOST_LEVEL)

    def cube(self, model: Model) -> Cube | None:
        return Cube(self.to, model.level if self.level is None else self.level) if self.to else None


class Advance(Destination, Action):
    name: ClassVar[str] = "Advance"
    face: ClassVar[Face | None] = "Advance"
    kind: Literal["advance"] = "advance"

    def perform(self, play: MatchPlay, actor: Model) -> None:
        if self.by_die:
            moved = go(play, actor, self.cube(actor), 1)
        else:
            moved = go(play, thrust(actor), self.cube(actor), abilities_of(play.fight, actor).advance)
        arrive(play, moved, " advances.")


class Sprint(Destination, Action):
    name: ClassVar[str] = "Sprint"
    kind: Literal["sprint"] = "sprint"

    def effort(self, fight: Match, actor: Model) -> int:
        return LONG

    def objection(self, fight: Match, actor: Model) -> str | None:
        return super().objection(fight, actor) or cannot_sprint(fight, actor)

    def perform(self, play: MatchPlay, actor: Model) -> None:
        most = abilities_of(play.fight, actor).sprint
        arrive(play, go(play, thrust(actor), self.cube(actor), most, sprinting=True), " sprints.")


def cannot_sprint(fight: Match, actor: Model) -> str | None:
    if not abilities_of(fight, actor).sprint:
        return f"{actor.called} cannot Sprint."
    return f"{actor.called} cannot Sprint out of a cube that holds an enemy." if enemies_with(fight, actor) else None


class FreeAdvance(Destination, OwnCommand):
    """Evade's or Scout's."""

    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["free-advance"] = "free-advance"

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.actor)
        owed = move_owed(play.fight, model.id) or play.refuse(f"{model.called} has no free Advance to make.")
        settle(play, owed)
        arrive(play, go(play, model, self.cube(model), 1), f" {owed.kind}s.")


def move_on_board(play: MatchPlay, mover: Model, to: Space, level: int | None) -> None:
    """An Advance if that is enough, and otherwise a Sprint."""
    advance, can = Advance(actor=mover.id, to=to, level=level), abilities_of(play.fight, mover)
    near = steps_to(play.fight, mover, Cube(to, mover.level if level is None else level), can.advance) is not None
    (advance if near or not can.sprint else Sprint(actor=mover.id, to=to, level=level)).run(play)


def reach(fight: Match, model: Model) -> tuple[tuple[Space, ...], ...]:
    if not (fight.map and model.at):
        return ()
    can = abilities_of(fight, model)
    steps = fight.map.reach(model.at, max(can.advance, can.sprint))
    return (
        () if Advance(actor=model.id).objection(fight, model) else tuple(s for s in steps if steps[s] <= can.advance),
        () if Sprint(actor=model.id).objection(fight, model) else tuple(s for s in steps if steps[s] > can.advance),
    )


class Crouch(Action):
    name: ClassVar[str] = "Crouch"
    kind: Literal["crouch"] = "crouch"

    def objection(self, fight: Match, actor: Model) -> str | None:
        if not abilities_of(fight, actor).crouches:
            return f"{actor.called} never crouches."
        return super().objection(fight, actor) or (f"{actor.called} is already crouched." if actor.crouched else None)

    def perform(self, play: MatchPlay, actor: Model) -> None:
        play.say("crouched", play.put(replace(actor, crouched=True)), " crouches.")


class StandUp(Action):
    name: ClassVar[str] = "Stand Up"
    kind: Literal["stand-up"] = "stand-up"

    def state_objection(self, actor: Model) -> str | None:
        return None if actor.pinned else f"{actor.called} is not Pinned."

    def perform(self, play: MatchPlay, actor: Model) -> None:
        play.say("stood", play.put(replace(actor, pinned=False)), " stands up.")
        draw_assault(play, actor, "stood up")


class Respawn(Action):
    name: ClassVar[str] = "Respawn"
    kind: Literal["respawn"] = "respawn"
    crouched: bool = False

    def counts_as(self) -> str:
        return Advance.name

    def state_objection(self, actor: Model) -> str | None:
        if actor.able or actor.out:
            return f"{actor.called} is {'out of the match' if actor.out else 'not dead'}."
        return f"{actor.called} returns at its next activation." if actor.committed else None

    def perform(self, play: MatchPlay, actor: Model) -> None:
        respawn(play, actor, crouched=self.crouched and abilities_of(play.fight, actor).respawns_crouched)


def still_to_enter(fight: Match) -> str | None:
    """With a board, a model that comes back needs a cube before its activation ends."""
    model = fight.find(fight.current)
    if not (fight.map and model) or model.at:
        return None
    if model.able:
        return f"{model.called} is not on the board yet. Tap the cube where it enters." if model.just_moved else None
    is_due = not (model.out or model.committed)
    return f"{model.called} respawns in this activation. Press Respawn, and tap its cube." if is_due else None


def respawn(play: MatchPlay, model: Model, *, crouched: bool = False) -> None:
    own = tuple(weapon for weapon in model.weapons if weapon.name not in model.picked_up)
    fresh = replace(
        model, wounds=0, shields=model.sheet.shields, out=False, level=0, crouched=crouched, just_moved=True
    )
    fresh = replace(fresh, carrying="", came_from=None)
    play.say(
        "respawned", play.put(replace(fresh, weapons=own, picked_up=(), items=model.bought, used=())), " respawns."
    )
