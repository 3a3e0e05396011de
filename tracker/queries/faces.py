"""Faces as a live screen draws them."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from tracker.engine.faces import Face
from tracker.engine.state import AnyFight
from tracker.rulesets.base.game import Game


@dataclass(frozen=True, kw_only=True)
class Token:
    badge: str
    side: str
    side_name: str
    icon: str = "user"
    # Empty for its side's colour.
    colour: str = ""
    # The picture's address.
    portrait: str = ""
    # In its corner, to tell it from others with the same face.
    mark: str = ""


def in_a_fight(game: Game, face: Face) -> Face:
    # Both sides field the same models, so there the colour has to say whose it is.
    return Face(face.icon, "", face.portrait) if game.rules.numbers_by_side else face


class _Looks(NamedTuple):
    """All that a token is made from. It seldom changes from one step to the next."""

    id: str
    name: str
    stem: str
    face: Face
    side: str
    badge: str
    badge_is_of_side: bool
    hidden: bool
    away: str


_looks_of = attrgetter(*_Looks._fields)


def tokens_of(game: Game, fight: AnyFight) -> dict[str, Token]:
    """By id, and no two alike. `fight` has been redacted, so no mark is there on account of someone unseen."""
    everyone = sorted((*fight.combatants, *fight.awaited), key=attrgetter("joined"))
    return dict(_tokens(game, tuple(map(_looks_of, everyone)), tuple((side.id, side.name) for side in fight.sides)))


@lru_cache(maxsize=512)
def _tokens(game: Game, values: tuple[Any, ...], sides: tuple[tuple[str, str], ...]) -> dict[str, Token]:
    everyone, side_names = [_Looks(*each) for each in values], dict(sides)
    faces = {c.id: in_a_fight(game, game.face_for(c.stem, c.face)) for c in everyone}
    looks = {c.id: (c.side, faces[c.id].portrait or faces[c.id]) for c in everyone}
    # One with a letter is told apart by that, and the players' token for its fellow has no mark.
    sharing, used, tokens = Counter(looks[c.id] for c in everyone if not (c.hidden and c.name != c.stem)), set(), {}
    for c in everyone:
        face, look = faces[c.id], looks[c.id]
        first = mark = _mark(c, is_shared=sharing[look] > 1)
        repeats = 1
        while (look, mark) in used:
            repeats += 1
            mark = f"{first}{'.' if first[-1:].isdigit() else ''}{repeats}"
        used.add((look, mark))
        tokens[c.id] = Token(
            badge=c.badge,
            side=c.side,
            side_name=side_names[c.side],
            icon=face.icon,
            colour=face.colour,
            # Every live page serves its portraits beside itself.
            portrait=face.portrait and f"face/{face.portrait}/",
            mark=mark,
        )
    return tokens


def _mark(combatant: _Looks, *, is_shared: bool) -> str:
    if combatant.away:
        # It takes its number when it enters.
        return ""
    if combatant.badge_is_of_side:
        return combatant.badge
    if combatant.name != combatant.stem:
        return combatant.name.rpartition(" ")[2]
    return combatant.badge if is_shared else ""
