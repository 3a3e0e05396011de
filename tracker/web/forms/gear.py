"""Forms for gear, the campaign's counters, and a fight's spoils."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from crispy_forms.layout import HTML, Div, Fieldset
from django import forms
from django.http import QueryDict

from tracker.engine import limits
from tracker.engine.gear import COUNTERS, Counter
from tracker.engine.state import Spoil
from tracker.live.boards import stamp_of
from tracker.models import Campaign, Encounter
from tracker.models.records import new_id, searchable
from tracker.queries.aftermath import weapons_of_the_fallen
from tracker.rulesets.base.parsing import read_whole
from tracker.web.forms.base import PartForm, WholeField, name_field, side_by_side
from tracker.web.forms.records import NotesField

SPARE_COUNTERS = 2
PARTY, EACH, SHARED = "party", "each", "shared"


def amount_field(label: str) -> forms.IntegerField:
    def read(text: str) -> int:
        # The page itself writes 1,200.
        return read_whole(
            text.replace(",", "") if re.fullmatch(r"\s*\d{1,3}(,\d{3})+\s*", text) else text,
            least=1,
            most=limits.AMOUNT,
        )

    return WholeField(read, label=label, required=False, widget=forms.TextInput({"inputmode": "numeric"}))


class GearForm(forms.Form):
    """One press on the page of gear."""

    holder = forms.CharField(max_length=40)
    item = forms.CharField(max_length=4 * limits.NAME_LENGTH, required=False, strip=False)
    name = name_field(required=False)
    count = amount_field("How many")
    to = forms.CharField(max_length=40, required=False)
    do = forms.ChoiceField(choices=[(each, each) for each in ("add", "part", "swap", "refill")], required=False)

    def clean(self) -> None:
        values = self.cleaned_data
        if not (values.get("do") or values.get("to")):
            self.add_error(None, "Press a button to say what becomes of it.")
        elif values.get("do") == "add" and values.get("name") == "":
            self.add_error(None, "Type what to add.")


class EveningForm(PartForm):
    """For a role-playing campaign's settings."""

    sheet_changes = forms.ChoiceField(
        label="Players and their characters", choices=Campaign.SheetChanges.choices, required=False
    )
    house_rules = NotesField(
        widget=forms.Textarea({"rows": 3}),
        help_text="They join the rules page, which players read. Markdown, as in notes.",
    )

    def __init__(self, data: QueryDict | None, *, campaign: Campaign) -> None:
        counters = campaign.read_counters()
        initial = {"sheet_changes": campaign.sheet_changes, "house_rules": campaign.house_rules}
        super().__init__(data, initial=initial | {f"counter_{each.key}": each.name for each in counters})
        self.keys = {f"counter_{each.key}": each.key for each in counters}
        # A new one gets a key never used before, so that it cannot inherit a dropped one's amounts.
        self.keys |= {f"new_counter_{n}": new_id() for n in range(min(SPARE_COUNTERS, limits.COUNTERS - len(counters)))}
        for position, field in enumerate(self.keys, start=1):
            self.fields[field] = name_field(f"Counter {position}", required=False)

    def layout(self) -> list[Any]:
        advice = "Each character and the party has an amount of each counter, such as Credits or XP. Clear a name to drop it."
        counters = side_by_side(*self.keys), HTML(f'<p class="form-text">{advice}</p>')
        return [Fieldset("Between fights", side_by_side("sheet_changes", wide=True), *counters, "house_rules")]

    def clean(self) -> None:
        seen = set()
        for field in self.keys:
            name = searchable(self.cleaned_data.get(field, ""))
            if name and name in seen:
                self.add_error(field, "Another counter has this name.")
            seen.add(name)

    def values(self) -> dict[str, Any]:
        """Nothing, for a post that has none of these fields."""
        typed = self.cleaned_data
        counters = tuple(Counter(key=key, name=typed[field]) for field, key in self.keys.items() if typed[field])
        values = {name: typed[name] for name in ("sheet_changes", "house_rules")}
        return values | {"counters": COUNTERS.dump(counters) if counters else None} if typed["sheet_changes"] else {}


class SpoilsForm(PartForm):
    """For the end of a fight. Left alone, it hands out nothing."""

    award = amount_field("Award")

    def __init__(self, data: QueryDict | None, *, encounter: Encounter) -> None:
        super().__init__(data)
        campaign, party = encounter.campaign, encounter.campaign.game.nouns.party.capitalize()
        self.party = [c for c in encounter.read_fight().combatants if c.kind == "player" and c.record_id]
        self.counters = {each.key: each.name for each in campaign.read_counters()}
        takers = [(PARTY, party), *((c.id, c.called) for c in self.party)]
        self.weapons = {
            f"spoil_{stamp_of(f'{each.name} {each.used}')}": each for each in weapons_of_the_fallen(encounter)
        }
        for field, spoil in self.weapons.items():
            label = f"{spoil} ({spoil.used} used)" if spoil.used else str(spoil)
            self.fields[field] = forms.ChoiceField(label=label, choices=[("", "Leave it"), *takers], required=False)
        if self.counters:
            self.fields["counter"] = forms.ChoiceField(label="Of", choices=list(self.counters.items()), required=False)
        else:
            self.fields["counter"] = name_field(
                "Of", required=False, help_text="Name a counter, such as Credits or XP."
            )
        several = [(EACH, "Each player character"), (SHARED, "Split among them")] if self.party else []
        self.fields["award_to"] = forms.ChoiceField(label="To", choices=[*several, *takers], required=False)

    def layout(self) -> list[Any]:
        return [
            side_by_side(*self.weapons, wide=True),
            Div("award", "counter", "award_to", css_class="field-grid award"),
        ]

    def clean(self) -> None:
        if self.cleaned_data.get("award") and self.cleaned_data.get("counter") == "":
            self.add_error("counter", "Say what the award is of.")

    def spoils(self, dead: Collection[str]) -> tuple[Spoil, ...]:
        picked = ((self.cleaned_data[field], spoil) for field, spoil in self.weapons.items())
        weapons = (replace(spoil, to="" if to == PARTY else to) for to, spoil in picked if to)
        return *weapons, *self._award([c.id for c in self.party if c.id not in dead])

    def _award(self, living: list[str]) -> list[Spoil]:
        amount, counter, to = (self.cleaned_data[name] for name in ("award", "counter", "award_to"))
        if not amount:
            return []
        key, name = (counter, self.counters[counter]) if self.counters else (new_id(), counter)
        shares = {"" if to == PARTY else to: amount}
        if to in (EACH, SHARED):
            # What will not divide goes to the party.
            each, rest = divmod(amount, len(living)) if to == SHARED and living else (amount, 0 if living else amount)
            shares = dict.fromkeys(living, each) | {"": rest}
        return [Spoil(to=who, name=name, count=count, counter=key) for who, count in shares.items() if count]
