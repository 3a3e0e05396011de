"""The rules that a GM sets."""

from collections.abc import Collection, Iterable
from itertools import count
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from tracker.engine import limits
from tracker.engine.documents import Format, Frozen
from tracker.engine.formulas import BadFormula, Dice, Formula, Term, parse
from tracker.engine.state import Rolls, Tick
from tracker.rulesets.base.parsing import quoted, squashed
from tracker.rulesets.custom.rules.written import Written, formula_of, rekeyed

MOST_STATS, MOST_STEPS, MOST_METERS, MOST_CONDITIONS = 20, 10, 4, 40
MOST_NUMBER, MOST_SHIFT, MOST_MOVE = 9_999, 99, 30
SHORT_NAME = 30

Key = Annotated[str, StringConstraints(pattern=r"^\w{1,40}$")]
ShortName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=SHORT_NAME)]
Number = Annotated[int, Field(ge=-MOST_NUMBER, le=MOST_NUMBER)]
Shift = Annotated[int, Field(ge=-MOST_SHIFT, le=MOST_SHIFT)]
Order = Literal["highest", "lowest", "typed-highest", "typed-lowest", "sides", "alternating", "anyone"]
Shown = Literal["number", "word", "nothing"]


def usable_in_formulas(name: str) -> str:
    try:
        is_usable = bool(squashed(name)) and parse(name, [name]).terms == (Term(1, name),)
    except BadFormula:
        is_usable = False
    if not is_usable or set(name) & set("+⟦⟧"):
        raise ValueError(f"A formula could not tell {quoted(name)} from dice, a number or a sum. Pick another name.")
    return name


def one_throw(text: str) -> str:
    """A check is asked for and answered in one go."""
    first, *rest = parse(text).terms
    if rest or first.sign < 0 or not isinstance(first.value, Dice) or first.value.explodes:
        raise ValueError("A check takes one kind of dice that do not explode, such as d20, 2d6 or d%.")
    return str(first.value)


def key_for(name: str, taken: Collection[str]) -> str:
    """It goes by the name, so that campaigns with the same stats have the same keys."""
    stem = squashed(name)[:SHORT_NAME] or "x"
    return next(key for n in count(1) if (key := f"{stem}_{n}".removesuffix("_1")) not in taken)


class Stat(Frozen):
    key: Key
    name: Annotated[ShortName, AfterValidator(usable_in_formulas)]
    # For a sheet that does not say.
    usual: Number = 0


class Step(Frozen):
    name: ShortName
    modifier: Shift = 0


class Meter(Frozen):
    key: Key
    name: ShortName
    most: int = Field(ge=0, le=MOST_NUMBER)
    starts_full: bool = True
    lasts: bool = False


class SavedCondition(Frozen):
    name: ShortName
    note: str = Field(default="", max_length=limits.LINE_LENGTH)
    modifier: Shift = 0
    rolls: Rolls = "own"
    each_turn: Literal["", "deals-start", "deals-end", "heals-start", "heals-end"] = ""
    formula: Written = ""

    @property
    def tick(self) -> Tick | None:
        if not (self.each_turn and self.formula):
            return None
        edge: Literal["start", "end"] = "start" if self.each_turn.endswith("start") else "end"
        return Tick(edge=edge, heals=self.each_turn.startswith("heals"), formula=self.formula)


class Against(Frozen):
    """What an attack's roll is compared with."""

    whose: Literal["target", "attacker", "number"] = "number"
    stat: str = ""
    number: Number = 10


TRACK = (Step(name="Unhurt"), Step(name="Hurt"), Step(name="Badly hurt", modifier=-1), Step(name="Down"))


class Settings(Frozen):
    stats: tuple[Stat, ...] = Field(default=(), max_length=MOST_STATS)
    # The latest to go, so that one which is added again has its key.
    dropped: tuple[Stat, ...] = Field(default=(), max_length=MOST_STATS)
    order: Order = "highest"
    initiative: Written = "d20"
    each_round: bool = False
    health: Literal["points", "track"] = "points"
    steps: tuple[Step, ...] = Field(default=TRACK, min_length=2, max_length=MOST_STEPS)
    # 0 makes any hit one step.
    points_per_step: int = Field(default=0, ge=0, le=999)
    foes_health: Shown = "word"
    meters: tuple[Meter, ...] = Field(default=(), max_length=MOST_METERS)
    under: bool = False
    against: Against = Against()
    critical: Number | None = None
    # The dice have to come to that or less, rather than that or more.
    critical_is_low: bool = False
    # The key of the stat that reduces damage.
    armour: str = ""
    check_dice: Annotated[str, AfterValidator(one_throw)] = "d20"
    check_number: int = Field(default=10, ge=1, le=999)
    conditions: tuple[SavedCondition, ...] = Field(default=(), max_length=MOST_CONDITIONS)
    # In spaces. 0 is no limit.
    move: int = Field(default=0, ge=0, le=MOST_MOVE)
    space: str = Field(default="", max_length=SHORT_NAME)

    @model_validator(mode="after")
    def _has_no_twins(self) -> Self:
        for group in (self.stats, self.meters):
            if len({each.key for each in group}) < len(group) or len({squashed(each.name) for each in group}) < len(
                group
            ):
                raise ValueError("Two stats, or two meters, are the same.")
        return self

    @property
    def track(self) -> tuple[Step, ...]:
        """Empty with hit points."""
        return self.steps if self.health == "track" else ()

    @property
    def names(self) -> dict[str, str]:
        return {stat.key: stat.name for stat in self.stats}

    @property
    def keys_by_name(self) -> dict[str, str]:
        return {stat.name: stat.key for stat in self.stats}

    def formula(self, written: str) -> Formula:
        return formula_of(written, self.names)

    def without(self, kept: Collection[str]) -> tuple[Stat, ...]:
        """What is `dropped` once only the stats with these keys are left."""
        return tuple(stat for stat in (*self.dropped, *self.stats) if stat.key not in kept)[-MOST_STATS:]

    def keyed_as(self, other: "Settings") -> Self:
        """Each stat and meter takes the key of the other's that has its name."""
        keys, meter_keys = _matched(self.stats, (*other.dropped, *other.stats)), _matched(self.meters, other.meters)
        changes = {
            "dropped": other.without(keys.values()),
            "stats": tuple(each.model_copy(update={"key": keys[each.key]}) for each in self.stats),
            "meters": tuple(each.model_copy(update={"key": meter_keys[each.key]}) for each in self.meters),
            "conditions": tuple(c.model_copy(update={"formula": rekeyed(c.formula, keys)}) for c in self.conditions),
            "initiative": rekeyed(self.initiative, keys),
            "against": self.against.model_copy(update={"stat": keys.get(self.against.stat, "")}),
            "armour": keys.get(self.armour, ""),
        }
        return self.model_copy(update=changes)


def _matched(ours: Collection[Stat | Meter], theirs: Iterable[Stat | Meter]) -> dict[str, str]:
    """One with no namesake keeps its key if that is free, since it may only have been renamed."""
    held = {squashed(each.name): each.key for each in theirs}
    keys = {each.key: held[squashed(each.name)] for each in ours if squashed(each.name) in held}
    for each in (each for each in ours if each.key not in keys):
        keys[each.key] = key_for(each.name, [*held.values(), *keys.values()]) if each.key in keys.values() else each.key
    return keys


SETTINGS = Format("file of rules", Settings)
