"""Flashpoint's forms."""

from functools import partial
from typing import Any

from crispy_forms.layout import Fieldset
from django import forms

from tracker.rulesets.flashpoint.analyst import typed_target
from tracker.rulesets.flashpoint.content.parsing import (
    read_keywords,
    read_loadouts,
    read_number_to_roll,
    read_points,
    read_range,
    read_reminders,
    read_speed,
    read_value,
)
from tracker.rulesets.flashpoint.rules.sheets import MOST_VALUE, Condition, Settings, Sheet, WeaponStats
from tracker.rulesets.flashpoint.squads import FlashpointSquads
from tracker.web.forms.base import DocumentForm, GameForms, ReadField, TypedForm, WholeField, side_by_side

COSTS = FlashpointSquads.cost_fields


def _number(label: str, least: int = 0, **options: Any) -> forms.IntegerField:
    return WholeField(partial(read_value, least=least), label=label, **options)


def _keywords(example: str) -> ReadField:
    help_text = f"With commas, such as “{example}”. One that the app does not automate shows as “apply by hand”."
    return ReadField(read_keywords, required=False, help_text=help_text)


def _points(label: str, help_text: str) -> ReadField:
    return ReadField(read_points, if_blank=None, label=label, required=False, help_text=help_text)


def _sent(form: forms.Form) -> dict[str, Any]:
    """A post that has no fields for the cost leaves it alone."""
    return {name: value for name, value in form.cleaned_data.items() if name in form.data or name not in COSTS}


class SettingsForm(DocumentForm[Settings]):
    errata = forms.BooleanField(
        label="Use the later rules instead of the launch rules",
        required=False,
        help_text="They come from one community data set, which calls itself homebrew.",
    )
    enter_dice = forms.BooleanField(label="Enter real Command Dice and the roll-off by hand", required=False)
    rolled_initiative = forms.BooleanField(
        label="Roll initiative (2d6 + Initiative) instead of alternating", required=False
    )
    reminders = ReadField(
        read_reminders,
        label="Reminders for keywords that Roundkeeper does not know",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One a line, such as “Dazzle: the target loses 1 die”. Players can read them.",
    )

    def prepare(self) -> None:
        self.initial = dict(self.stored) | {"reminders": "\n".join(map(str, self.stored.reminders))}

    def layout(self) -> list[Any]:
        return [Fieldset("Our rulings", *self.fields)]

    def value(self) -> Settings:
        return Settings(**self.cleaned_data)


class SheetForm(DocumentForm[Sheet]):
    speed = ReadField(read_speed)
    ranged = ReadField(read_number_to_roll)
    fight = ReadField(read_number_to_roll)
    survive = ReadField(read_number_to_roll)
    armour = _number("Armour")
    health = _number("Health", 1)
    initiative = _number("Initiative", -MOST_VALUE)
    keywords = _keywords("Energy Shield (2), Guarded")
    points = _points(
        "Points", "With its default weapon. Players can pick any model that has a cost, and read its card."
    )
    most = _points("Most in a squad", "With each loadout. Empty for no limit.")
    loadouts = ReadField(
        read_loadouts,
        required=False,
        help_text="Such as “Needler; Plasma Rifle + Plasma Grenade = 45”. With none, it joins a squad with what it carries.",
    )
    record_only = COSTS

    def prepare(self) -> None:
        sheet = self.stored
        self.initial = {
            **dict(sheet),
            "speed": f"{sheet.advance}-{sheet.sprint}",
            **{name: f"{getattr(sheet, name)}+" for name in ("ranged", "fight", "survive")},
            "keywords": ", ".join(map(str, sheet.keywords)),
            "most": sheet.most or None,
            "loadouts": "; ".join(map(str, sheet.loadouts)),
        }
        if not self.settings.rolled_initiative:
            del self.fields["initiative"]

    def layout(self) -> list[Any]:
        numbers = (name for name in self.fields if name not in ("keywords", *self.record_only))
        cost = Fieldset("Cost", side_by_side("points", "most", wide=True), "loadouts")
        return [Fieldset("Card", side_by_side(*numbers), "keywords"), *([cost] if "points" in self.fields else [])]

    def value(self) -> Sheet:
        values = dict(self.stored) | _sent(self)
        values["advance"], values["sprint"] = values.pop("speed")
        return Sheet(**values | {"most": values["most"] or 0})


class ConditionForm(DocumentForm[Condition]):
    """A model starts every match whole."""


class WeaponForm(DocumentForm[WeaponStats]):
    range = ReadField(read_range, help_text="Cubes, or CC.")
    ap = _number("AP")
    keywords = _keywords("Optics, Lethal (1)")
    points = _points("Points", "To buy it for a model.")
    most = _points("Most in a squad", "Empty for the usual: one, or any number of a grenade. 0 for no limit.")

    def prepare(self) -> None:
        stats = self.stored
        keywords = ", ".join(map(str, stats.keywords))
        self.initial = dict(stats) | {"range": "CC" if stats.range is None else stats.range, "keywords": keywords}

    def layout(self) -> list[Any]:
        return [side_by_side("range", "ap"), "keywords", side_by_side("points", "most", wide=True)]

    def value(self) -> WeaponStats:
        return WeaponStats(**dict(self.stored) | _sent(self))


class OddsForm(TypedForm):
    ranged = ReadField(read_number_to_roll, label="Ranged", initial="4+")
    fight = ReadField(read_number_to_roll, label="Fight", initial="4+")
    range = ReadField(read_range, label="Range, or CC", initial="4")
    ap = _number("AP", initial=0)
    keywords = ReadField(read_keywords, label="Weapon’s keywords", required=False)
    survive = ReadField(read_number_to_roll, label="Survive", initial="5+")
    armour = _number("Armour", initial=2)
    shields = _number("Shields", initial=2)
    health = _number("Health", 1, initial=4)
    target_keywords = ReadField(read_keywords, label="Target’s keywords", required=False)

    parts = {
        "attacker": ("ranged", "fight"),
        "weapon": ("range", "ap", "keywords"),
        "target": ("survive", "armour", "shields", "health", "target_keywords"),
    }

    def _values(self, part: str) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.parts[part]}

    def attacker(self) -> Sheet:
        return Sheet(**self._values("attacker"))

    def weapon(self) -> WeaponStats:
        return WeaponStats(**self._values("weapon"))

    def target(self) -> Sheet:
        return typed_target(*self._values("target").values())


FORMS = GameForms(
    SettingsForm=SettingsForm,
    SheetForm=SheetForm,
    ConditionForm=ConditionForm,
    WeaponForm=WeaponForm,
    OddsForm=OddsForm,
)
