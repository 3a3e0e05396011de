"""How two versions of one fight differ, in the words of the screen."""

from collections import Counter
from dataclasses import dataclass

from tracker.controls.parts import Chip, Tag
from tracker.controls.status import Describer
from tracker.engine.state import AnyFight
from tracker.engine.visibility import GM

GONE = "not taking part"


@dataclass(frozen=True)
class Difference:
    who: str
    was: str
    becomes: str


def differences(presenter: Describer, was: AnyFight, becomes: AnyFight) -> list[Difference]:
    old, new = _described(presenter, was), _described(presenter, becomes)
    found = []
    for key, (who, _) in (old | new).items():
        before, after = (side[key][1] if key in side else [GONE] for side in (old, new))
        lost, gained = (
            [word for word in one if word not in other] for one, other in ((before, after), (after, before))
        )
        if lost or gained:
            found.append(Difference(who, ", ".join(lost) or "–", ", ".join(gained) or "–"))
    return found


def _described(presenter: Describer, fight: AnyFight) -> dict[str, tuple[str, list[str]]]:
    described = {}
    for c in fight.combatants:
        status = presenter.status(fight, c, GM)
        tracks = [f"{t.name} {t.spoken}" if t.spoken[:1].isdigit() else t.spoken for t in status.tracks]
        place = [f"column {c.at[0] + 1}, row {c.at[1] + 1}"] if c.at else []
        described[c.id] = c.called, [*tracks, *(tag.text for tag in status.tags), *(e.name for e in c.effects), *place]
    for side, score in presenter.result(fight).scores.items():
        described[f"score {side}"] = f"{fight.side_name(side)}’s score", [str(score)]
    for each in fight.sides:
        parts = [part for field in presenter.side_fields(fight, each.id, GM) for part in field.parts]
        held = Counter(part.label for part in parts if isinstance(part, Chip) and part.on)
        tags = [part.text for part in parts if isinstance(part, Tag)]
        described[f"side {each.id}"] = each.name, [*tags, *(f"holds {n} × {label}" for label, n in held.items())]
    situation = presenter.situation(fight, GM)
    switched_on = [part.label for part in situation if isinstance(part, Chip) and part.on]
    described["situation"] = (
        "The situation",
        [*(part.text for part in situation if isinstance(part, Tag)), *switched_on],
    )
    current = fight.find(fight.current)
    turn = f"{current.called if current else 'nobody'}, round {fight.round}"
    return described | {"turn": ("The turn", ["play is over" if fight.phase == "ended" else turn])}
