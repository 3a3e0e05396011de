"""The forms for the records of your own game."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from crispy_forms.layout import Fieldset
from django import forms
from django.http import QueryDict

from tracker.rulesets.base.parsing import read_whole
from tracker.rulesets.custom.content import parsing
from tracker.rulesets.custom.rules.movement import scale_of
from tracker.rulesets.custom.rules.settings import MOST_NUMBER, Settings
from tracker.rulesets.custom.rules.sheets import Condition, Sheet, WeaponStats
from tracker.rulesets.custom.rules.written import typed
from tracker.web.forms.base import DocumentForm, GameForms, ReadField, TypedForm, WholeField, side_by_side
from tracker.web.forms.games.custom_rules import SettingsForm, whole

# In the menu of steps: harm that was taken in hit points.
KEPT = -1


def _read(reader: Callable[[str, Settings], Any], settings: Settings, if_blank: Any = "", **options: Any) -> ReadField:
    return ReadField(lambda text: reader(text, settings), if_blank=if_blank, **{"required": False} | options)


def _striking(settings: Settings, stats: Sheet | WeaponStats) -> tuple[dict[str, forms.Field], dict[str, Any]]:
    """The fields of an attack, and their values."""
    scale, stat = scale_of(settings), f" + {settings.stats[-1].name}" if settings.stats and not settings.under else ""
    unit = f", or as {6 * scale[0]:g} {scale[1]}" if scale else ""
    judged = f"Such as {settings.check_dice}{stat}. If it is empty, you judge the hit."
    fields: dict[str, forms.Field] = {
        "attack": _read(parsing.read_attack, settings, label="Attack formula", help_text=judged),
        "damage": _read(
            parsing.read_damage,
            settings,
            label="Damage formula",
            help_text="Such as 2d6 + 1. If it is empty, you type it.",
        ),
        "range": _read(
            parsing.read_range, settings, 0, label="Range, in spaces", help_text=f"Such as 6{unit}. It can be empty."
        ),
    }
    values = {"attack": typed(stats.attack, settings.names), "damage": typed(stats.damage, settings.names)}
    return fields, values | {"range": str(stats.range or "")}


class QuickSheetForm(DocumentForm[Sheet]):
    """Hit points, and the stats that attacks meet."""

    def prepare(self) -> None:
        s = self.settings
        wanted = (s.against.stat if s.against.whose == "target" else "", s.armour)
        self.add_numbers([stat.key for stat in s.stats if stat.key in wanted])
        if "hit_points" in self.fields:
            self.initial["hit_points"] = ""

    def add_numbers(self, keys: list[str]) -> None:
        sheet, s = self.stored, self.settings
        if not s.track:
            self.fields["hit_points"] = _read(parsing.read_hit_points, s, label="Hit points", required=True)
            dice = f" ({typed(sheet.hit_dice, s.names)})" if sheet.hit_dice else ""
            self.initial["hit_points"] = f"{sheet.hit_points}{dice}"
        self.stats = {f"stat_{key}": key for key in keys}
        for field, key in self.stats.items():
            self.fields[field] = WholeField(parsing.read_number, label=s.names[key], required=False)
            self.initial[field] = sheet.values(s)[s.names[key]]

    def value(self) -> Sheet:
        values, usual = self.cleaned_data, {stat.key: stat.usual for stat in self.settings.stats}
        stats = {key: usual[key] if values[field] is None else values[field] for field, key in self.stats.items()}
        points, dice = values.get("hit_points") or (self.stored.hit_points, self.stored.hit_dice)
        return self.stored.model_copy(
            update={"stats": self.stored.stats | stats, "hit_points": points, "hit_dice": dice}
        )


class SheetForm(QuickSheetForm):
    def prepare(self) -> None:
        sheet, s = self.stored, self.settings
        self.add_numbers(list(s.names))
        if "hit_points" in self.fields:
            self.fields["hit_points"].help_text = "Such as 12. A monster’s can have its dice too: 59 (7d10+21)."
        self.meters = {f"meter_{meter.key}": meter for meter in s.meters}
        for field, meter in self.meters.items():
            self.fields[field] = whole(f"{meter.name}, up to", 0, MOST_NUMBER)
            self.initial[field] = sheet.most_of(meter)
        fields, values = _striking(s, sheet)
        self.fields |= fields
        self.fields["block"] = forms.CharField(
            label="Stat block",
            required=False,
            widget=forms.Textarea({"rows": 5}),
            help_text="Markdown, for the GM and its own player. Any formula in it, such as 2d6 + 3, is rolled by a tap.",
        )
        self.initial.update(values, block=typed(sheet.block, s.names))

    def clean_block(self) -> str:
        try:
            return parsing.read_block(self.cleaned_data["block"], self.settings)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error

    def layout(self) -> list[Any]:
        points = [side_by_side("hit_points", wide=True)] if "hit_points" in self.fields else []
        return [
            *points,
            side_by_side(*self.stats, *self.meters),
            Fieldset(
                "An attack of its own, if it needs no weapon", side_by_side("attack", "damage", "range", wide=True)
            ),
            "block",
        ]

    def value(self) -> Sheet:
        values = self.cleaned_data
        changed = {
            m.key: values[field] for field, m in self.meters.items() if values[field] not in (None, self.initial[field])
        }
        rest = {name: values[name] for name in ("attack", "damage", "range", "block")}
        return super().value().model_copy(update=rest | {"meters": self.stored.meters | changed})


class ConditionForm(DocumentForm[Condition]):
    def prepare(self) -> None:
        stored, track = self.stored, self.settings.track
        brings = "What it brings to its next fight."
        if track:
            steps = [(n, step.name) for n, step in enumerate(track)]
            steps += [(KEPT, "As it was")] if stored.lost and not stored.steps else []
            self.fields["lost"] = forms.TypedChoiceField(label="Health", choices=steps, coerce=int, help_text=brings)
        else:
            self.fields["lost"] = whole("Hit points still to regain", 0, MOST_NUMBER, f"{brings} 0 is full health.")
        is_alike = bool(stored.steps) == bool(track) or not stored.lost
        if not is_alike:
            was = stored.step_name or f"{stored.lost} hit points short"
            self.fields["lost"].help_text = f"By the earlier rules it is {was}. That stands unless you change this."
        lost = min(stored.lost, len(track) - 1 if track else MOST_NUMBER)
        self.initial = {"lost": lost if is_alike else KEPT if track else None, "dead": stored.dead}
        self.meters = {f"moved_{meter.key}": meter for meter in self.settings.meters if meter.lasts}
        for field, meter in self.meters.items():
            self.fields[field] = whole(f"{meter.name} {'spent' if meter.starts_full else 'so far'}", 0, MOST_NUMBER)
            self.initial[field] = stored.meters.get(meter.key, 0)
        for each in self.fields.values():
            each.show_hidden_initial = True
        self.fields["dead"] = forms.BooleanField(required=False)

    def layout(self) -> list[Any]:
        return [side_by_side("lost", *self.meters, wide=True), "dead"]

    def value(self) -> Condition:
        values, track = self.cleaned_data, self.settings.track
        lost, meters = values["lost"] or 0, {m.key: values[field] for field, m in self.meters.items() if values[field]}
        if "lost" not in self.changed_data or lost == KEPT:
            return self.stored.model_copy(update={"dead": values["dead"], "meters": meters})
        steps = {"steps": len(track) - 1, "step_name": track[lost].name} if track and lost else {}
        return Condition.model_validate({"lost": lost, "dead": values["dead"], "meters": meters, **steps})


class WeaponForm(DocumentForm[WeaponStats]):
    def prepare(self) -> None:
        s = self.settings
        fields, self.initial = _striking(s, self.stored)
        usual = parsing.against_words(s.against, s)
        self.fields |= fields
        self.fields["against"] = _read(
            parsing.read_against,
            s,
            None,
            help_text=f"Only if it is not the usual {usual}. Type another stat, or a number.",
        )
        self.initial["against"] = parsing.against_words(self.stored.against, s)

    def layout(self) -> list[Any]:
        return [side_by_side(*self.fields, wide=True)]


class OddsForm(TypedForm):
    stats = WholeField(parsing.read_number, label="Each of its stats", initial=3)
    attack = forms.CharField(label="Attack", initial="d20 + 5", required=False)
    damage = forms.CharField(label="Damage", initial="2d6 + 3", required=False)
    number = WholeField(parsing.read_number, label="Stat to beat", initial=15)
    armour = WholeField(parsing.read_number, label="Damage taken off", initial=0)
    hit_points = WholeField(partial(read_whole, least=1, most=MOST_NUMBER), label="Hit points", initial=20)

    def __init__(self, query: QueryDict, *, settings: Settings, typed: Collection[str]) -> None:
        super().__init__(query, settings=settings, typed=typed)
        used = {
            "number": settings.against.whose == "target",
            "armour": settings.armour,
            "hit_points": not settings.track,
        }
        self.parts = {"attacker": ("stats",), "weapon": ("attack", "damage"), "target": tuple(filter(used.get, used))}
        self.fields["attack"] = _read(parsing.read_attack, settings, label="Attack")
        self.fields["damage"] = _read(parsing.read_damage, settings, label="Damage")

    def attacker(self) -> Sheet:
        return Sheet(stats=dict.fromkeys(self.settings.names, self.cleaned_data["stats"]))

    def weapon(self) -> WeaponStats:
        return WeaponStats(attack=self.cleaned_data["attack"], damage=self.cleaned_data["damage"])

    def target(self) -> Sheet:
        self.is_valid()
        values = {name: self.cleaned_data[name] for name in self.parts["target"]}
        keys = {"number": self.settings.against.stat, "armour": self.settings.armour}
        stats = {key: values[name] for name, key in keys.items() if name in values}
        return Sheet(stats=stats, hit_points=values.get("hit_points", 1))


FORMS = GameForms(
    SettingsForm=SettingsForm,
    SheetForm=SheetForm,
    QuickSheetForm=QuickSheetForm,
    ConditionForm=ConditionForm,
    WeaponForm=WeaponForm,
    OddsForm=OddsForm,
)
