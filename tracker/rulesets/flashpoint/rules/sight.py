"""The one thing about sight that the app judges: a Shroud Screen in the way."""

from tracker.engine.maps.grids import Space
from tracker.rulesets.flashpoint.rules.state import SHROUD_SCREEN, THREAT_SENSOR, Marker, Match, Model


def _crosses(start: Space, end: Space, cube: Space) -> bool:
    """Whether the line between two cubes' centres passes through the inside of a third. Touching a corner does not."""
    across, down = end[0] - start[0], end[1] - start[1]
    off_the_line = abs(across * (cube[1] - start[1]) - down * (cube[0] - start[0]))
    is_between = all(min(a, b) <= c <= max(a, b) for a, b, c in zip(start, end, cube, strict=True))
    return is_between and 2 * off_the_line < abs(across) + abs(down)


def screens_against(match: Match, shooter: Model) -> list[Marker]:
    return [] if THREAT_SENSOR in shooter.boons else [m for m in match.markers if m.name == SHROUD_SCREEN]


def shrouded(match: Match, shooter: Model, to: Space | None, label: str = "") -> str | None:
    """The objection to a shot at that cube of the board or, without one, at the cube with that label."""
    for screen in screens_against(match, shooter):
        if shooter.at and to and screen.at:
            is_in_the_way = _crosses(shooter.at, to, screen.at)
        else:
            is_in_the_way = bool(screen.cube) and screen.cube in (shooter.cube, label) and shooter.cube != label
        if is_in_the_way:
            return "A Shroud Screen blocks the line of sight."
    return None
