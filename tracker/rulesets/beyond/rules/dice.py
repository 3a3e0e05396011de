"""Signal and Noise: how many d6 are thrown, and which two are kept."""

from collections.abc import Sequence
from dataclasses import dataclass

from tracker.engine.modifiers import Modifier, net
from tracker.engine.story import Die, Throw, count
from tracker.rulesets.beyond.rules.sheets import Settings
from tracker.rulesets.beyond.rules.sheets import shift_name as shift_name


@dataclass(frozen=True)
class Pool:
    """`shift` is the number of extra dice: positive keeps the best two, negative the worst two."""

    shift: int

    @classmethod
    def of(cls, modifiers: Sequence[Modifier], settings: Settings) -> "Pool":
        shift = net(modifiers)
        return cls(max(-1, min(1, shift)) if settings.one_extra_die else shift)

    @property
    def size(self) -> int:
        return 2 + abs(self.shift)

    def kept(self, faces: Sequence[int]) -> list[int]:
        """The positions of the two faces that count."""
        return sorted(range(len(faces)), key=lambda i: -faces[i] if self.shift > 0 else faces[i])[:2]

    def total(self, faces: Sequence[int]) -> int:
        return sum(faces[i] for i in self.kept(faces))

    def throw(self, faces: Sequence[int]) -> Throw:
        kept = self.kept(faces)
        return Throw(tuple(Die(face, 6, "kept" if i in kept else "dropped") for i, face in enumerate(faces)))

    def __str__(self) -> str:
        return f"{self.size}d6" + (f", keep {'best' if self.shift > 0 else 'worst'} two" if self.shift else "")


def labelled(modifier: Modifier) -> str:
    return f"{modifier.label} · {shift_name(modifier.value)}" if modifier.value else modifier.label


def cancelled(modifiers: Sequence[Modifier]) -> str:
    """Says how many Signals and Noises cancelled each other, if any did."""
    pairs = min(net(m for m in modifiers if m.value > 0), -net(m for m in modifiers if m.value < 0))
    return f"{count(pairs, 'Signal')} and {pairs} Noise cancel" if pairs else ""
