"""The draft: what one screen has picked for its next action."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import Generic, Self, TypeVar

from tracker.controls.parts import Chip
from tracker.engine.maps.grids import Space
from tracker.engine.modifiers import Modifier
from tracker.engine.state import AnyFight, Combatant
from tracker.engine.story import Tone

T = TypeVar("T")
# A draft as the page holds it: the names and values of its form fields.
DraftFields = Mapping[str, str]
CHIP = "chip:"
# Starts the fields that record whom, and what, the rest were picked for.
ABOUT = "about:"

# What a pick can belong to. A target and a weapon are the actor's, so what belongs to them is the actor's too.
Owners = tuple[str, ...]
NOBODY: Owners = ()
ACTOR: Owners = ("actor",)
TARGET: Owners = ("actor", "target")
WEAPON: Owners = ("actor", "weapon")
ATTACK: Owners = ("actor", "target", "weapon")
# Whoever or whatever a tap on the map would move.
MOVER: Owners = ("mover",)


class DraftField(Generic[T]):
    """One typed field of a draft. A value that cannot be read counts as none, since a draft is only a suggestion.

    It is dropped when what it is `of` changes. A `spent` field would take or pay for the next action unasked, so it is
    also dropped once an action is taken.
    """

    def __init__(self, read: Callable[[str], T], *, of: Owners, spent: bool = False) -> None:
        self.read, self.of, self.spent = read, of, spent

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, draft: DraftFields, owner: type) -> T:
        return self.read(draft.get(self.name, ""))


class OptionalField(DraftField[T | None]):
    """A field that is None until it is drafted, for when leaving it alone is not the same as emptying it."""

    def __get__(self, draft: DraftFields, owner: type) -> T | None:
        text = draft.get(self.name)
        return None if text is None else self.read(text)


def is_on(text: str) -> bool:
    return text == "on"


def on_or_off(on: bool) -> str:
    return "on" if on else "off"


def one_of(allowed: range) -> Callable[[str], int | None]:
    return lambda text: next((number for number in allowed if str(number) == text), None)


def a_space(text: str) -> Space | None:
    column, _, row = text.partition(",")
    return (int(column), int(row)) if column.isdecimal() and row.isdecimal() else None


class Draft(DraftFields):
    """The fields that every game has. A game subclasses this to add its own. A draft never carries a permission."""

    actor = DraftField(str, of=NOBODY, spent=True)
    action = DraftField(str, of=ACTOR, spent=True)
    # Whose row or token was last clicked. That makes an enemy the target too, unless `looking` is picked with it.
    selected = DraftField(str, of=ACTOR)
    looking = DraftField(is_on, of=NOBODY)
    # Several are being selected. Each has a field that starts so.
    several = DraftField(is_on, of=NOBODY)
    SELECTED = "selected:"
    # The click was on hit points, to deal or heal, and so never takes anyone out of the several.
    dealing = DraftField(is_on, of=NOBODY)
    target = DraftField(str, of=ACTOR)
    weapon = DraftField(str, of=ACTOR)
    # The space that an attack is aimed at.
    space = DraftField(a_space, of=ACTOR)
    anyway = DraftField(is_on, of=ATTACK, spent=True)
    friendly_fire = DraftField(is_on, of=ATTACK, spent=True)
    secret = DraftField(is_on, of=ACTOR, spent=True)
    # Whom the next tap on the map puts down, what else a tap is for, and the level to move to.
    place = DraftField(str, of=NOBODY, spent=True)
    tapping = DraftField(str, of=NOBODY, spent=True)
    level = DraftField(str, of=MOVER, spent=True)
    # "open" while a phone's action sheet is up.
    sheet = DraftField(str, of=NOBODY)
    # The attack that is being amended.
    amend = DraftField(str, of=NOBODY)

    # How the keys start of the chips that say something of the actor alone. Any other chip belongs to the target.
    actors_chips: tuple[str, ...] = ()

    def __init__(self, fields: DraftFields) -> None:
        self._fields = dict(fields)

    def __getitem__(self, name: str) -> str:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    @property
    def is_off_turn(self) -> bool:
        """Whether it is about something that a player may do in anyone's turn."""
        return False

    @classmethod
    @cache
    def declared(cls) -> dict[str, DraftField[object]]:
        fields = (field for each in reversed(cls.__mro__) for field in vars(each).values())
        return {field.name: field for field in fields if isinstance(field, DraftField)}

    def owners_of(self, name: str) -> Owners:
        """A game extends this for fields whose names are made up as it goes."""
        if name.startswith(CHIP):
            return ACTOR if name.removeprefix(CHIP).startswith(self.actors_chips) else TARGET
        field = self.declared().get(name)
        return field.of if field else NOBODY

    def about(self, subjects: Mapping[str, str], just_picked: Collection[str] = ()) -> Self:
        """Without the picks that were made for another actor, target or weapon than these."""
        changed = {owner for owner, now in subjects.items() if self.get(ABOUT + owner, now) != now}
        kept = {n: v for n, v in self.items() if n in just_picked or changed.isdisjoint(self.owners_of(n))}
        needed = {ABOUT + owner for name in kept for owner in self.owners_of(name)}
        kept |= {ABOUT + owner: now for owner, now in subjects.items()}
        return type(self)({n: v for n, v in kept.items() if n in needed or not n.startswith(ABOUT)})

    def after_an_action(self) -> dict[str, str]:
        """Chips stay for the turn, so that undoing a mistyped die keeps them."""
        spent = {name for name, field in self.declared().items() if field.spent}
        # A phone's list of actions takes none by itself, so it stays open.
        spent -= {"action"} if self.action == "other" else set()
        return {name: value for name, value in self.items() if name not in spent}

    def chips(self, scope: str = "") -> dict[str, bool]:
        """The modifiers that have been switched, by key. Those drafted under `scope` count as if they had none."""
        return {
            name.removeprefix(CHIP).removesuffix(scope): is_on(value)
            for name, value in self.items()
            if name.startswith(CHIP)
        }

    def laid_over(self, beneath: DraftFields) -> Self:
        """What lies beneath shows through, unless it belongs to a target or a weapon that this draft has changed."""
        # Its own fields go last, because the later of a chip with a scope and one without is the one that counts.
        changed = {name for name, value in beneath.items() if self.get(name, value) != value}
        showing = {n: v for n, v in beneath.items() if n not in self and changed.isdisjoint(self.owners_of(n))}
        return type(self)({**showing, **self})


def chip_fields(chips: Mapping[str, bool]) -> dict[str, str]:
    """The reverse of `Draft.chips`."""
    return {CHIP + key: on_or_off(on) for key, on in chips.items()}


def scope_for(fight: AnyFight, actor: Combatant, target: Combatant) -> str:
    """A suffix for draft fields that overrule the map, which hold only for one target and one pair of places."""
    return "" if fight.distance(actor, target) is None else f"@{target.id}{target.at}{actor.at}"


def drafting(**fields: str) -> str:
    return json.dumps(fields)


def switch_chip(field: str, label: str, *, on: bool) -> Chip:
    return Chip(label=label, on=on, draft=drafting(**{field: on_or_off(not on)}))


def switch(draft: DraftFields, field: str, label: str, *, default: bool = False) -> tuple[bool, Chip]:
    """Whether a field of the draft is on, and the chip that flips it."""
    on = draft[field] == "on" if field in draft else default
    return on, switch_chip(field, label, on=on)


def modifier_chip(modifier: Modifier, label: str, scope: str = "", prefix: str = "") -> Chip:
    flip = "" if modifier.fixed else drafting(**{prefix + CHIP + modifier.key + scope: "off" if modifier.on else "on"})
    tone: Tone = "muted" if modifier.fixed else "good" if modifier.value > 0 else "hurt"
    return Chip(label=label, on=modifier.on, draft=flip, tone=tone)
