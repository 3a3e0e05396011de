"""Your own game by other rules than its sample's, each with a sample of its own."""

from dataclasses import replace

from tracker.engine.maps.terrain import Map
from tracker.rulesets.base.content import Sample, SampleEntry
from tracker.rulesets.custom import GAME
from tracker.rulesets.custom.rules.settings import Step

STEPS = (Step(name="Fresh"), Step(name="Grazed"), Step(name="Bloodied", modifier=-1), Step(name="Reeling", modifier=-2))
YARD = Map(kind="square", terrain=("........", "........", "........", "....#...", "........", "........"), fog="sight")


def _by(key, board=None, **changes):
    point = GAME.starting_point(key)
    point = replace(point, settings=point.settings.model_copy(update=changes))
    heroes, foes = ([c.name for c in point.library.characters if c.kind == kind] for kind in ("player", "template"))
    lineup = [SampleEntry(name, "a", spaces=((2 + n, 1),) * bool(board)) for n, name in enumerate(heroes)]
    for row, (name, copies) in enumerate(zip(foes, (3, 2), strict=False)):
        spaces = tuple((2 + n, 2 * row) for n in range(copies))
        lineup.append(SampleEntry(name, "b", copies, spaces=spaces * bool(board)))
    sample = Sample(campaign="Ours", encounter="A scrap", lineup=tuple(lineup), map=board)
    return replace(GAME, starting_points=(point,), library=point.library, sample=sample)


OTHERS = {
    "2d6": _by("2d6"),
    "percentile": _by("percentile"),
    "track": _by("d20", YARD, health="track", steps=(*STEPS, Step(name="Out")), points_per_step=4, order="sides"),
}
