"""Beyond's forms."""

import secrets
from collections.abc import Iterable
from functools import partial
from typing import Any

from crispy_forms.layout import HTML, Fieldset
from django import forms

from tracker.rulesets.base.parsing import read_whole
from tracker.rulesets.beyond.analyst import typed_attacker, typed_target
from tracker.rulesets.beyond.content.parsing import (
    read_bands,
    read_careers,
    read_condition,
    read_names,
    read_situations,
    read_traits,
)
from tracker.rulesets.beyond.rules.sheets import (
    MOST_ATTRIBUTES,
    MOST_BLAST,
    MOST_RATING,
    MOST_USES,
    Attribute,
    Condition,
    Settings,
    Sheet,
    WeaponStats,
    Wound,
)
from tracker.web.forms.base import DocumentForm, GameForms, ReadField, TypedForm, WholeField, name_field, side_by_side

BANDS_HELP = "Where Point Blank, Short, Medium and Long end, in spaces."
SPARE_ATTRIBUTES = 2
HEIR = "in_place_of_"
ROLES = (
    ("fighter", "A fighter"),
    ("bystander", "A bystander: takes no turns"),
    ("object", "An object: takes no turns"),
    ("turret", "A turret: an object that takes turns"),
)


def _rating(label: str, least: int = -MOST_RATING, help_text: str = "", **options: Any) -> forms.IntegerField:
    return WholeField(partial(read_whole, least=least, most=MOST_RATING), label=label, help_text=help_text, **options)


def _traits(label: str, example: str) -> ReadField:
    help_text = f"One a line. End a line with (Signal) or (Noise) if it shifts rolls: {example}"
    return ReadField(read_traits, label=label, required=False, widget=forms.Textarea({"rows": 2}), help_text=help_text)


def _situations(label: str, help_text: str, *, as_chips: bool = False) -> ReadField:
    reader, widget = partial(read_situations, as_chips=as_chips), forms.Textarea({"rows": 3})
    return ReadField(reader, label=label, required=False, widget=widget, help_text=help_text)


def _count(label: str, most: int, help_text: str) -> forms.IntegerField:
    return WholeField(partial(read_whole, least=0, most=most), label=label, help_text=help_text, required=False)


def _listed(items: Any, separator: str = ", ") -> str:
    return separator.join(map(str, items))


class SettingsForm(DocumentForm[Settings]):
    defense_base = _rating(
        "Defense base", 0, "Added to the Defense ability. Use 0 if your sheets hold the whole number."
    )
    strong_margin = _rating("Strong success", 0, "Beating Defense by this much adds a step. Use 0 for never.")
    bands = ReadField(read_bands, label="Range bands", help_text=BANDS_HELP)
    zero_g_careers = ReadField(read_names, label="Careers at home in zero-g", required=False, help_text="With commas.")
    dying_clock = _rating(
        "Dying clock", 0, "Rounds before you are asked about a Down player character. Use 0 for none."
    )
    blast_cover = _rating("Cover against a blast", 0, "Added to Defense.", required=False)
    chips = _situations(
        "Saved chips", "Offered on every attack. One a line, with its worth: Smoke (2 Noise)", as_chips=True
    )
    conditions = _situations("Saved conditions", "One a line: Dazzled (Noise), or Marked (Signal to attackers)")
    run_keeps_action = forms.BooleanField(label="A runner keeps its action, with 1 Noise", required=False)
    one_extra_die = forms.BooleanField(label="Never more than one extra die for Signal or Noise", required=False)
    heavy_adds_step = forms.BooleanField(label="A heavy weapon adds a step", required=False)
    stunned_clears = forms.BooleanField(label="Stunned clears with the next action", required=False)

    def prepare(self) -> None:
        stored = self.stored
        self.initial = {
            **dict(stored),
            "bands": _listed(stored.bands),
            "zero_g_careers": _listed(stored.zero_g_careers),
            "chips": _listed(stored.chips, "\n"),
            "conditions": _listed(stored.conditions, "\n"),
        }
        spare = min(SPARE_ATTRIBUTES, MOST_ATTRIBUTES - len(stored.attributes))
        # A new Attribute gets a key never used before, so that it cannot inherit a dropped one's values.
        self.keys = {f"attribute_{a.key}": a.key for a in stored.attributes}
        self.keys |= {f"new_attribute_{n}": secrets.token_hex(4) for n in range(spare)}
        for position, field in enumerate(self.keys, start=1):
            self.fields[field] = name_field(f"Attribute {position}", required=position == 1)
        self.initial |= {f"attribute_{a.key}": a.name for a in stored.attributes}
        self.weapons: Iterable[tuple[int, str, WeaponStats]] = ()
        self.moved: dict[int, WeaponStats] = {}

    def consider(self, weapons: Iterable[tuple[int, str, WeaponStats]]) -> None:
        self.weapons = weapons

    def changed_weapons(self) -> dict[int, WeaponStats]:
        return self.moved

    def layout(self) -> list[Any]:
        advice = HTML('<p class="form-text">Renaming one keeps every sheet’s value. Clear a name to drop it.</p>')
        switches = [name for name, field in self.fields.items() if isinstance(field, forms.BooleanField)]
        heirs = [name for name in self.fields if name.startswith(HEIR)]
        others = [name for name in self.fields if name not in (*switches, *self.keys, *heirs, "chips", "conditions")]
        return [
            Fieldset("Attributes", advice, side_by_side(*self.keys), *heirs),
            Fieldset("Our rulings", side_by_side(*others, wide=True), *switches),
            Fieldset("Your own chips and conditions", side_by_side("chips", "conditions", wide=True)),
        ]

    def clean(self) -> None:
        seen = set()
        for field in self.keys:
            name = self.cleaned_data.get(field, "").casefold()
            if name and name in seen:
                self.add_error(field, "Another Attribute has this name.")
            seen.add(name)
        dropped = [a for a in self.stored.attributes if self.cleaned_data.get(f"attribute_{a.key}") == ""]
        weapons = list(self.weapons) if dropped else []
        for attribute in dropped:
            self._pass_on(
                attribute, [each for each in weapons if self.stored.attribute(each[2].attribute) == attribute]
            )

    def _pass_on(self, dropped: Attribute, weapons: list[tuple[int, str, WeaponStats]]) -> None:
        """Asks what those who rolled with it are to use."""
        kept = {field: name for field in self.keys if (name := self.cleaned_data.get(field))}
        field, names = HEIR + dropped.key, list(dict.fromkeys(name for _, name, _ in weapons))
        if not names:
            return
        more = f" and {len(names) - 3:,} more" if names[3:] else ""
        self.fields[field] = forms.ChoiceField(
            label=f"In place of {dropped.name}, for {_listed(names[:3])}{more}",
            choices=[("", "Pick an Attribute"), *kept.items()],
        )
        if (heir := self.data.get(field, "")) in kept:
            self.moved |= {pk: stats.model_copy(update={"attribute": self.keys[heir]}) for pk, _, stats in weapons}
        else:
            self.add_error(field, f"{dropped.name} is still in use. Pick what takes its place, or put its name back.")

    def value(self) -> Settings:
        values = dict(self.cleaned_data)
        named = [Attribute(key=key, name=name) for field, key in self.keys.items() if (name := values.pop(field))]
        if values["blast_cover"] is None:
            values["blast_cover"] = self.stored.blast_cover
        return Settings(attributes=tuple(named), **values)


class SheetForm(DocumentForm[Sheet]):
    initiative = _rating("Initiative")
    melee = _rating("Melee")
    ranged = _rating("Ranged")
    defense = _rating("Defense")
    careers = ReadField(read_careers, required=False, help_text="Names with ratings: Marine 1, Spacer 1")
    morphotype = name_field("Morphotype", required=False)
    edges = _traits("Edges", "Steady hands (Signal)")
    drawbacks = _traits("Drawbacks", "Bad knee (Noise)")
    zero_g_trained = forms.BooleanField(label="Trained for zero-g, whatever the Careers", required=False)
    mook = forms.BooleanField(label="A Mook: Down on any hit", required=False)
    role = forms.ChoiceField(label="Counts as", choices=ROLES, required=False)

    gm_only = ("mook", "role")

    def prepare(self) -> None:
        sheet = self.stored
        self.initial = {
            **dict(sheet),
            "careers": _listed(sheet.careers),
            "edges": _listed(sheet.edges, "\n"),
            "drawbacks": _listed(sheet.drawbacks, "\n"),
        }
        self.fields["defense"].help_text = f"Base {self.settings.defense_base} is added."
        self.keys = {f"attribute_{attribute.key}": attribute.key for attribute in self.settings.attributes}
        for field, key in self.keys.items():
            self.fields[field] = _rating(self.settings.attribute(key).name)
            self.initial[field] = sheet.attributes.get(key, 0)

    def layout(self) -> list[Any]:
        return [
            Fieldset("Combat", side_by_side("initiative", "melee", "ranged", "defense")),
            Fieldset("Attributes", side_by_side(*self.keys)),
            Fieldset(
                "Background",
                side_by_side("careers", "morphotype", "edges", "drawbacks", wide=True),
                "zero_g_trained",
                *([side_by_side("role", wide=True), "mook"] if "mook" in self.fields else []),
            ),
        ]

    def value(self) -> Sheet:
        values = dict(self.cleaned_data)
        attributes = self.stored.attributes | {key: values.pop(field) for field, key in self.keys.items()}
        values["role"] = values.get("role") or self.stored.role
        return Sheet(**dict(self.stored) | values | {"attributes": attributes})


class ConditionForm(DocumentForm[Condition]):
    wound = forms.ChoiceField(
        label="Wound Track",
        choices=[*((wound.name.lower(), wound.label) for wound in Wound), ("dead", "Dead")],
        show_hidden_initial=True,
        help_text="What it brings to its next fight.",
    )

    def prepare(self) -> None:
        self.initial = {"wound": self.stored.label.lower()}

    def layout(self) -> list[Any]:
        return [side_by_side("wound", wide=True)]

    def value(self) -> Condition:
        return read_condition(self.cleaned_data["wound"])


class WeaponForm(DocumentForm[WeaponStats]):
    reach = forms.ChoiceField(label="Kind", choices=[("ranged", "Ranged"), ("melee", "Melee")])
    bands = ReadField(read_bands, if_blank=None, label="Range bands", required=False)
    heavy = forms.BooleanField(label="Heavy weapon", required=False)
    blast = _count("Blast radius", MOST_BLAST, "In spaces. Leave it empty for one target.")
    uses = _count("Uses", MOST_USES, "Until you refill it. Leave it empty for no limit.")

    def prepare(self) -> None:
        stats = self.stored
        self.fields["attribute"] = forms.ChoiceField(choices=[(a.key, a.name) for a in self.settings.attributes])
        self.fields[
            "bands"
        ].help_text = f"{BANDS_HELP} Leave it empty for the campaign’s {_listed(self.settings.bands)}."
        attribute = self.settings.attribute(stats.attribute).key
        self.initial = {**dict(stats), "attribute": attribute, "bands": _listed(stats.bands or ())}
        self.initial |= {"blast": stats.blast or None, "uses": stats.uses or None}

    def layout(self) -> list[Any]:
        return [
            side_by_side("reach", "attribute", wide=True),
            "bands",
            "heavy",
            side_by_side("blast", "uses", wide=True),
        ]

    def value(self) -> WeaponStats:
        return WeaponStats(**self.cleaned_data | {name: self.cleaned_data[name] or 0 for name in ("blast", "uses")})


class OddsForm(TypedForm):
    bonus = _rating("Whole bonus", initial=3)
    heavy = forms.BooleanField(label="Heavy", required=False)
    defense = _rating("Defense", 0, initial=9)

    parts = {"attacker": ("bonus",), "weapon": ("heavy",), "target": ("defense",)}

    def attacker(self) -> Sheet:
        return typed_attacker(self.cleaned_data["bonus"])

    def weapon(self) -> WeaponStats:
        return WeaponStats(heavy=self.cleaned_data["heavy"])

    def target(self) -> Sheet:
        return typed_target(self.cleaned_data["defense"], self.settings)


FORMS = GameForms(
    SettingsForm=SettingsForm,
    SheetForm=SheetForm,
    ConditionForm=ConditionForm,
    WeaponForm=WeaponForm,
    OddsForm=OddsForm,
)
