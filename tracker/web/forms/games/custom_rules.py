"""The form in which a GM sets their own game's rules."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from crispy_forms.layout import HTML, Div, Field, Fieldset
from django import forms

from tracker.engine import limits
from tracker.rulesets.base.parsing import read_whole, squashed
from tracker.rulesets.custom.content.parsing import read_number, read_stat, read_steps, step_words
from tracker.rulesets.custom.rules import settings as rules
from tracker.rulesets.custom.rules.settings import Against, Meter, SavedCondition, Settings, Stat, key_for
from tracker.rulesets.custom.rules.sheets import WeaponStats
from tracker.rulesets.custom.rules.written import keys_in, stored, typed
from tracker.web.forms.base import DocumentForm, ReadField, WholeField, side_by_side, visible

T = TypeVar("T")
SPARE_CONDITIONS = 6
ORDERS = (
    ("highest", "A formula, highest first"),
    ("lowest", "A formula, lowest first"),
    ("typed-highest", "Typed numbers, highest first"),
    ("typed-lowest", "Typed numbers, lowest first"),
    ("sides", "Sides in turn, a whole side at a time"),
    ("alternating", "Sides in turn, one combatant each"),
    ("anyone", "Anyone who has not yet acted"),
)
EACH_TURN = (
    ("", "Nothing"),
    ("deals-start", "Deals, at the start"),
    ("deals-end", "Deals, at the end"),
    ("heals-start", "Heals, at the start"),
    ("heals-end", "Heals, at the end"),
)


def whole(label: str, least: int, most: int, help_text: str = "") -> forms.IntegerField:
    return WholeField(partial(read_whole, least=least, most=most), label=label, help_text=help_text, required=False)


def _text(label: str, help_text: str = "", most: int = limits.LINE_LENGTH) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "off"})
    return forms.CharField(label=label, help_text=help_text, max_length=most, required=False, widget=widget)


def _name(label: str, placeholder: str) -> forms.CharField:
    """The stylesheet tells an empty one by its placeholder."""
    field = _text(label, most=rules.SHORT_NAME)
    field.validators.append(visible)
    field.widget.attrs["placeholder"] = placeholder
    return field


def _menu(label: str, *choices: tuple[str, str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False)


def _advice(text: str) -> Any:
    return HTML(f'<p class="form-text">{text}</p>')


class SettingsForm(DocumentForm[Settings]):
    order = _menu("Who goes when", *ORDERS)
    initiative = _text("Initiative formula", "Dice, numbers and stats, such as d20 + Agility.")
    each_round = forms.BooleanField(label="Settle the order again each round", required=False)
    health = _menu("Health is", ("points", "Hit points"), ("track", "A track of named steps"))
    foes_health = _menu(
        "Players see a foe’s health", ("number", "As a number"), ("word", "As a word"), ("nothing", "Not at all")
    )
    steps = ReadField(
        read_steps,
        label="Steps of the track",
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One a line, from unhurt to out of the fight. Add any modifier to its holder’s rolls: Wounded (-1)",
    )
    points_per_step = whole("Damage for each step", 0, 999, "Leave it empty, and any hit is one step.")
    direction = _menu("To hit", ("over", "Meet or beat"), ("under", "Roll at or under"))
    whose = _menu(
        "Against",
        ("target", "A stat of the target"),
        ("attacker", "A stat of the attacker"),
        ("number", "A fixed number"),
    )
    against = _text("That stat or number")
    critical = whole("Critical on", -rules.MOST_NUMBER, rules.MOST_NUMBER, "The dice alone. Leave it empty for none.")
    critical_end = _menu("A critical is", ("high", "That or more"), ("low", "That or less"))
    armour = _text("Stat that reduces damage", "Leave it empty for none.")
    check_dice = ReadField(rules.one_throw, if_blank="d20", label="Dice for a check", required=False)
    check_number = whole("Usual number for a check", 1, 999)
    move = whole("Spaces that a turn moves", 0, rules.MOST_MOVE, "Leave it empty for no limit.")
    space = _text("One space is called", "Such as 5 ft.", rules.SHORT_NAME)

    def prepare(self) -> None:
        s, names = self.stored, self.stored.names
        plain = ("order", "each_round", "health", "foes_health", "critical", "check_dice", "check_number", "space")
        self.initial = {name: getattr(s, name) for name in plain} | {
            "initiative": typed(s.initiative, names),
            "steps": "\n".join(map(step_words, s.steps)),
            "points_per_step": s.points_per_step or None,
            "direction": "under" if s.under else "over",
            "whose": s.against.whose,
            "against": str(s.against.number) if s.against.whose == "number" else names.get(s.against.stat, ""),
            "critical_end": "low" if s.critical_is_low else "high",
            "armour": names.get(s.armour, ""),
            "move": s.move or None,
        }
        self.weapons: Iterable[tuple[int, str, WeaponStats]] = ()
        # By the end of its fields' names: what each row holds now, if anything.
        self.stats = _slots({each.key: each for each in s.stats}, rules.MOST_STATS)
        self.meters = _slots({each.key: each for each in s.meters}, rules.MOST_METERS)
        held = dict[str, SavedCondition]()
        for condition in s.conditions:
            held[key_for(condition.name, held)] = condition
        self.conditions = _slots(held, min(len(held) + SPARE_CONDITIONS, rules.MOST_CONDITIONS))
        self.rows: dict[str, list[Any]] = {"stat": [], "meter": [], "condition": []}
        for slot, stat in self.stats.items():
            usual = whole("Usually", -rules.MOST_NUMBER, rules.MOST_NUMBER)
            self._row("stat", slot, (stat.name, stat.usual) if stat else None, usual=(usual, "slim"))
        for slot, meter in self.meters.items():
            self._row(
                "meter",
                slot,
                (
                    meter.name,
                    meter.most,
                    "full" if meter.starts_full else "empty",
                    "lasts" if meter.lasts else "resets",
                )
                if meter
                else None,
                most=(whole("Up to", 0, rules.MOST_NUMBER), "slim"),
                starts=(_menu("Starts", ("full", "Full"), ("empty", "At 0")), ""),
                lasts=(_menu("After a fight it", ("resets", "Resets"), ("lasts", "Lasts")), ""),
            )
        for slot, each in self.conditions.items():
            self._row(
                "condition",
                slot,
                (
                    each.name,
                    each.note,
                    each.modifier or None,
                    each.rolls,
                    each.each_turn,
                    typed(each.formula, names),
                )
                if each
                else None,
                note=(_text("Note"), "long"),
                modifier=(whole("Modifier", -rules.MOST_SHIFT, rules.MOST_SHIFT), "slim"),
                rolls=(_menu("To", ("own", "Its own rolls"), ("against", "Attacks on it")), ""),
                tick=(_menu("In its turn", *EACH_TURN), ""),
                formula=(_text("How much"), ""),
            )

    def _row(self, noun: str, slot: str, values: tuple[Any, ...] | None, **others: tuple[forms.Field, str]) -> None:
        """Its name, and then the others, each with a class for its width."""
        label = f"{noun.capitalize()} {len(self.rows[noun]) + 1}"
        cells: dict[str, tuple[forms.Field, str]] = {f"{noun}_{slot}": (_name(label, f"Add a {noun}"), "")}
        for name, (field, width) in others.items():
            field.widget.attrs["aria-label"] = f"{label}: {field.label}"
            cells[f"{name}_{slot}"] = field, width
        self.fields |= {name: field for name, (field, _) in cells.items()}
        self.initial.update(zip(cells, values or (), strict=False))
        wrapped = (Field(name, wrapper_class=width) for name, (_, width) in cells.items())
        self.rows[noun].append(Div(*wrapped, css_class="rule-row" if values else "rule-row spare"))

    def consider(self, weapons: Iterable[tuple[int, str, WeaponStats]]) -> None:
        self.weapons = weapons

    def layout(self) -> list[Any]:
        return [
            Fieldset(
                "Stats",
                _advice("The numbers on each sheet. A rename keeps every value and formula. Clear a name to drop it."),
                Div(*self.rows["stat"], css_class="rule-rows stats-named"),
                *(["drop_anyway"] if "drop_anyway" in self.fields else []),
            ),
            Fieldset(
                "Turn order",
                side_by_side("order", Field("initiative", wrapper_class="of-order"), wide=True),
                "each_round",
            ),
            Fieldset(
                "Attacks",
                side_by_side("direction", "whose", "against", "armour", "critical", "critical_end", wide=True),
            ),
            Fieldset(
                "Health",
                side_by_side("health", "foes_health", wide=True),
                Div(side_by_side("steps", "points_per_step", wide=True), css_class="of-track"),
            ),
            Fieldset("Checks and the map", side_by_side("check_dice", "check_number", "move", "space", wide=True)),
            Fieldset(
                "Meters",
                _advice("Numbers that go up and down in play, such as ammunition or stress."),
                Div(*self.rows["meter"], css_class="rule-rows"),
            ),
            Fieldset("Conditions", Div(*self.rows["condition"], css_class="rule-rows")),
        ]

    def clean(self) -> None:
        stats = self._named("stat", self.stats, (*self.stored.dropped, *self.stored.stats))
        self.keys = {name: key for _, name, key in stats}
        # A formula that was not touched still has a stat under the name that it had.
        self.old_keys = {stat.name: stat.key for stat in self.stored.stats if stat.key in self.keys.values()}
        for slot, name, _ in stats:
            self._read(f"stat_{slot}", rules.usable_in_formulas, name)
        get = self.cleaned_data.get
        order = get("order") or self.stored.order
        initiative = self._formula("initiative", self.stored.initiative, is_needed=order in ("highest", "lowest"))
        against, armour = self._against(), self._stat("armour") if get("armour") else ""
        meters, conditions = self._meters(), self._conditions()
        self._check_dropped()
        if self.errors:
            return
        self.made = Settings(
            stats=tuple(Stat(key=key, name=name, usual=get(f"usual_{slot}") or 0) for slot, name, key in stats),
            dropped=self.stored.without(self.keys.values()),
            order=order,
            initiative=initiative,
            each_round=self.cleaned_data["each_round"],
            health=get("health") or self.stored.health,
            steps=get("steps") or self.stored.steps,
            points_per_step=get("points_per_step") or 0,
            foes_health=get("foes_health") or self.stored.foes_health,
            meters=meters,
            under=get("direction") == "under",
            against=against,
            critical=get("critical"),
            critical_is_low=get("critical_end") == "low",
            armour=armour,
            check_dice=self.cleaned_data["check_dice"],
            check_number=get("check_number") or self.stored.check_number,
            conditions=conditions,
            move=get("move") or 0,
            space=self.cleaned_data["space"],
        )

    def value(self) -> Settings:
        return self.made

    def _read(self, field: str, reader: Callable[[str], T], text: str) -> T | None:
        try:
            return reader(text)
        except ValueError as error:
            self.add_error(field, str(error))
            return None

    def _named(self, noun: str, slots: dict[str, Any], earlier: Iterable[Stat] = ()) -> list[tuple[str, str, str]]:
        """The slot, the name and the key of each row that has a name. One of the `earlier` gets its key back."""
        named, taken = list[tuple[str, str, str]](), {slot for slot, held in slots.items() if held}
        kept = {slot for slot in taken if self.cleaned_data.get(f"{noun}_{slot}", True)}
        free = {squashed(each.name): each.key for each in earlier if each.key not in kept}
        kept.update(free.values())
        for slot, held in slots.items():
            if name := " ".join(self.cleaned_data.get(f"{noun}_{slot}", "").split()):
                if any(squashed(name) == squashed(other) for _, other, _ in named):
                    self.add_error(f"{noun}_{slot}", f"Another {noun} has this name.")
                named.append((slot, name, slot if held else free.get(squashed(name)) or key_for(name, kept)))
                kept.add(named[-1][2])
        return named

    def _keys_for(self, field: str) -> dict[str, str]:
        if self.cleaned_data.get(field) == self.initial.get(field):
            return {name: key for name, key in self.keys.items() if key not in self.old_keys.values()} | self.old_keys
        return self.old_keys | self.keys

    def _formula(self, field: str, held: str, *, is_needed: bool) -> str:
        """One that is out of use, and so out of sight, cannot stop the form."""
        text = self.cleaned_data.get(field, "")
        if held and text == self.initial.get(field) and keys_in(held) <= set(self.keys.values()):
            return held
        try:
            if not text:
                raise ValueError("Type a formula, such as d20 or 2d6 + 1.")
            return stored(text, self._keys_for(field))
        except ValueError as error:
            if is_needed:
                self.add_error(field, str(error))
            return ""

    def _stat(self, field: str) -> str:
        return self._read(field, partial(read_stat, keys=self._keys_for(field)), self.cleaned_data.get(field, "")) or ""

    def _against(self) -> Against:
        whose = self.cleaned_data.get("whose") or self.stored.against.whose
        if whose == "number":
            return Against(number=self._read("against", read_number, self.cleaned_data.get("against", "")) or 0)
        return Against(whose=whose, stat=self._stat("against"))

    def _meters(self) -> tuple[Meter, ...]:
        get, meters = self.cleaned_data.get, []
        for slot, name, key in self._named("meter", self.meters):
            if get(f"most_{slot}", 0) is None:
                self.add_error(f"most_{slot}", "Give its maximum.")
            is_full, lasts = get(f"starts_{slot}") != "empty", get(f"lasts_{slot}") == "lasts"
            meters.append(Meter(key=key, name=name, most=get(f"most_{slot}") or 0, starts_full=is_full, lasts=lasts))
        return tuple(meters)

    def _conditions(self) -> tuple[SavedCondition, ...]:
        get = self.cleaned_data.get
        return tuple(
            SavedCondition(
                name=name,
                note=get(f"note_{slot}", ""),
                modifier=get(f"modifier_{slot}") or 0,
                rolls=get(f"rolls_{slot}") or "own",
                each_turn=get(f"tick_{slot}", ""),
                formula=self._formula(
                    f"formula_{slot}",
                    getattr(self.conditions[slot], "formula", ""),
                    is_needed=bool(get(f"tick_{slot}")),
                ),
            )
            for slot, name, _ in self._named("condition", self.conditions)
        )

    def _check_dropped(self) -> None:
        dropped = {s.key: s.name for s in self.stored.stats if s.key not in self.keys.values()}
        if not dropped or self.errors:
            return
        using = {
            name: keys
            for _, name, w in self.weapons
            if (keys := dropped.keys() & {*keys_in(w.attack + w.damage), w.against.stat if w.against else ""})
        }
        if not using:
            return
        names = " and ".join(name for key, name in dropped.items() if any(key in keys for keys in using.values()))
        users = ", ".join(list(using)[:3]) + (f" and {len(using) - 3:,} more" if len(using) > 3 else "")
        self.fields["drop_anyway"] = forms.BooleanField(label=f"Drop {names} anyway", required=False)
        if not self.data.get("drop_anyway"):
            self.add_error(
                "drop_anyway", f"The formulas of {users} would go without it. Tick this, or put the name back."
            )


def _slots(held: dict[str, T], most: int) -> dict[str, T | None]:
    """No key has a hyphen."""
    return {**held, **{f"new-{n}": None for n in range(most - len(held))}}
