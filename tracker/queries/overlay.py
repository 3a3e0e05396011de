"""What one screen's action draws over the map, and what a tap there does."""

from dataclasses import dataclass

from tracker.controls.actions import Actions, Composer, Tap
from tracker.controls.draft import DraftFields
from tracker.controls.parts import request_for
from tracker.engine.commands.doors import UseDoor, within_reach
from tracker.engine.maps.grids import Point
from tracker.engine.maps.segments import point_along
from tracker.engine.state import AnyFight, Combatant
from tracker.queries.shapes import UNIT, area, in_units, outlines, point_of


@dataclass(frozen=True, kw_only=True)
class DoorHandle:
    """A door that the mover can open or close with a tap."""

    x: float
    y: float
    label: str
    opens: bool
    # Only the GM is told so before it is tried.
    is_locked: bool
    request: str


@dataclass(frozen=True, kw_only=True)
class Overlay:
    # Whom a tap on a space moves, and whether by the GM's hand rather than by the rules.
    mover: str = ""
    placing: bool = False
    # Whether a tap on a token counts as a tap on its space.
    onto_tokens: bool = False
    level: str = ""
    # Or the request that a tap completes, or that a tap picks a space for the draft.
    request: str = ""
    picking: bool = False
    picked: str = ""
    hint: str = ""
    reach: tuple[str, ...] = ()
    line: tuple[float, float, float, float] | None = None
    middle: Point = (0, 0)
    measure: str = ""
    # A small map is drawn large, and its label should not be.
    measure_scale: float = 1
    doors: tuple[DoorHandle, ...] = ()


def overlay_of(
    fight: AnyFight,
    actor: Combatant | None,
    actions: Actions | None,
    to_place: Combatant | None,
    tap: Tap | None,
    draft: DraftFields,
    *,
    shares_spaces: bool = False,
) -> Overlay:
    if fight.map is None or fight.phase == "ended":
        return Overlay()
    if tap:
        return Overlay(request=tap.request, hint=tap.hint, level=draft.get("level", ""))
    if to_place:
        # One that is on the map already is only selected, and the next tap on a token may be to select another.
        onto_tokens = shares_spaces and (not to_place.at or draft.get("place") == to_place.id)
        hint = f"Tap a space to place {to_place.called}"
        return Overlay(mover=to_place.id, placing=True, onto_tokens=onto_tokens, hint=hint)
    if actor and fight.phase == "exploring":
        doors = handles(fight, actor)
        return Overlay(mover=actor.id, hint=_at_a_door(doors) or f"Tap a space to move {actor.called}", doors=doors)
    if not (actor and actor.at and actions):
        return Overlay(hint="Drag a token to move it")
    grid, composer = fight.map.grid, actions.composer or Composer()
    target = fight.find(composer.targets[0]) if composer.targets and composer.measure else None
    aimed_at = composer.space or (target.at if target else None)
    start, end = point_of(grid, actor.at), point_of(grid, aimed_at) if aimed_at else None
    doors = handles(fight, actor)
    usual = _at_a_door(doors) or "Tap a space to move, a token to target"
    hint = "Tap a space or a token to move there" if actions.is_moving else usual
    return Overlay(
        mover=actor.id,
        onto_tokens=actions.is_moving,
        level=draft.get("level", ""),
        picking=composer.picks_space,
        picked=outlines(grid, composer.area or ([composer.space] if composer.space else [])),
        hint="Tap a space or a token to aim at it" if composer.picks_space else hint,
        reach=() if composer.picks_space else tuple(area(grid, spaces) for spaces in actions.reach),
        line=(*start, *end) if end else None,
        middle=_label_point(start, end) if end else (0, 0),
        doors=doors,
        measure=composer.measure,
        measure_scale=round(min(1, max(fight.map.columns, fight.map.rows, 8) / 14), 2),
    )


def _at_a_door(doors: tuple[DoorHandle, ...]) -> str:
    return "Tap the door to open it, a space to move" if any(door.opens for door in doors) else ""


def handles(fight: AnyFight, actor: Combatant) -> tuple[DoorHandle, ...]:
    doors, handles = within_reach(fight, actor), []
    for door in doors:
        (x, y), opens = map(in_units, point_along(door.line, 0.5)), door.state != "open"
        label = f"{'Open' if opens else 'Close'} the door"
        if len(doors) > 1 and fight.map and actor.at:
            from_x, from_y = point_of(fight.map.grid, actor.at)
            is_level = abs(x - from_x) > abs(y - from_y)
            label += (" to the left", " to the right")[x > from_x] if is_level else (" above", " below")[y > from_y]
        request = request_for(UseDoor(line=door.line, open=opens, actor=actor.id))
        handles.append(
            DoorHandle(x=x, y=y, label=label, opens=opens, is_locked=door.state == "locked", request=request)
        )
    return tuple(handles)


def _label_point(start: Point, end: Point) -> Point:
    """Half way along the line, or just past both tokens when they are too close to leave room."""
    roomy = abs(start[0] - end[0]) >= 4 * UNIT or abs(start[1] - end[1]) >= 2 * UNIT
    y = (start[1] + end[1]) / 2 if roomy else min(start[1], end[1]) - UNIT * 0.8
    if y < 0:
        y = max(start[1], end[1]) + UNIT * 0.8
    return round(max((start[0] + end[0]) / 2, UNIT), 1), round(y, 1)
