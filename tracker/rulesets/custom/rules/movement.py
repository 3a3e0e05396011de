"""Moving on the map, and what its spaces are called."""

import re

from tracker.engine.copying import replace
from tracker.engine.maps.grids import Space
from tracker.engine.story import count
from tracker.rulesets.custom.rules.settings import Settings
from tracker.rulesets.custom.rules.state import Creature, CustomFight, CustomPlay


def scale_of(settings: Settings) -> tuple[float, str] | None:
    """The 5 and the “ft” of a space that is called “5 ft”."""
    found = re.fullmatch(r"([0-9]{1,4}(?:[.,][0-9]{1,2})?)\s*(\D.*)", settings.space)
    size = float(found[1].replace(",", ".")) if found else 0
    return (size, found[2]) if found and size else None


def measured(spaces: int, settings: Settings) -> str:
    if scale := scale_of(settings):
        return f"{spaces * scale[0]:.10g} {scale[1]}"
    return f"{spaces} × {settings.space}" if settings.space else count(spaces, "space")


def paths(fight: CustomFight, mover: Creature) -> dict[Space, int]:
    """The steps to each space that the rest of its move reaches."""
    if not (fight.map and mover.at and mover.able and fight.settings.move and fight.current == mover.id):
        return {}
    enemies = {c.at for c in fight.combatants if c.at and c.able and not c.hidden and c.side != mover.side}
    return fight.map.reach(mover.at, fight.settings.move - mover.moved, enemies)


def move_on_map(play: CustomPlay, mover: Creature, to: Space) -> None:
    fight = play.fight
    assert fight.map
    assert mover.at
    play.check_rule(None if mover.able else f"{mover.called} is Down.")
    steps = paths(fight, mover).get(to)
    if steps is None and not (fight.settings.move == 0 and fight.map.connects(mover.at, to)) and mover.able:
        play.check_rule(f"{mover.called} cannot get there this turn.")
    steps = steps or fight.map.grid.distance(mover.at, to)
    moved = play.put(replace(mover, at=to, moved=mover.moved + steps))
    # How far a foe went would tell where in the fog it is.
    is_lost = mover.is_foe and not fight.map.shows(to)
    play.say("moved", moved, f" moves {measured(steps, fight.settings)}.", private=is_lost)
