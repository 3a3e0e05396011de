"""A club's forms."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any

from crispy_forms.layout import Fieldset
from django import forms
from django.http import QueryDict

from tracker.engine import limits
from tracker.models import Campaign, GameTable, Tournament
from tracker.models.stock import on_offer, squad_rules
from tracker.rulesets.base.parsing import read_whole
from tracker.rulesets.base.squads import EXTRA_NAMES, Extra, Offer, Terms
from tracker.web.forms.base import PartForm, WholeField, name_field, side_by_side

DRAW, ASK = "draw", "ask"


def whole(label: str, most: int, **options: Any) -> WholeField:
    field = WholeField(partial(read_whole, least=0, most=most), label=label, **options)
    field.widget.attrs["inputmode"] = "numeric"
    return field


def limit_field(campaign: Campaign, label: str, limit: int) -> forms.TypedChoiceField:
    """It keeps a limit that came with a roster."""
    usual = sorted({*squad_rules(campaign).usual_limits, limit} - {0})
    choices = [*((points, f"{points} points") for points in usual), (0, "Casual: no points")]
    return forms.TypedChoiceField(label=label, choices=choices, coerce=int)


class PlayerNameForm(PartForm):
    name = name_field()

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())


class SquadForm(PartForm):
    name = name_field("Squad’s name")

    def __init__(self, data: QueryDict | None, *, campaign: Campaign, name: str, limit: int) -> None:
        super().__init__(data, initial={"name": name, "limit": limit})
        self.fields["limit"] = limit_field(campaign, "Size", limit)

    def layout(self) -> list[Any]:
        return [side_by_side(*self.fields, wide=True)]


class OwnerForm(PartForm):
    def __init__(self, data: QueryDict | None, *, campaign: Campaign) -> None:
        super().__init__(data)
        self.fields["player"] = forms.ModelChoiceField(
            campaign.players.all(), label="Whose", required=False, empty_label="The club’s, for anyone to play"
        )


class TermsForm(PartForm):
    def __init__(self, data: QueryDict | None, *, campaign: Campaign, terms: Terms) -> None:
        super().__init__(data, initial=dict(terms) | {"own_dice": int(terms.own_dice)})
        dice = [(0, "The app rolls"), (1, "We roll our own")]
        self.fields = {
            "scenario": forms.ChoiceField(
                label="Scenario", choices=[(each.value, each.label) for each in squad_rules(campaign).scenarios]
            ),
            "target": whole("Wins at", 999, required=False),
            "limit": limit_field(campaign, "Points limit", terms.limit),
            "own_dice": forms.TypedChoiceField(label="Command Dice", choices=dice, coerce=lambda text: text == "1"),
        }
        self.fields["target"].widget.attrs["placeholder"] = "The usual"

    def layout(self) -> list[Any]:
        return [Fieldset("Each table starts with", side_by_side(*self.fields, wide=True))]


class TournamentForm(PartForm):
    name = name_field()
    pairing = forms.ChoiceField(
        choices=Tournament.Pairing.choices,
        help_text="Swiss pairs like with like, for as many rounds as you want. In a round robin everyone meets once.",
    )
    minutes = whole("Minutes a round", 600, help_text="0 for no clock.")
    refuses_broken_squads = forms.BooleanField(label="Refuse a squad that breaks a limit", required=False)

    def layout(self) -> list[Any]:
        return ["name", side_by_side("pairing", "minutes", wide=True), "refuses_broken_squads"]


class ResultForm(PartForm):
    def __init__(self, data: QueryDict | None, *, table: GameTable) -> None:
        super().__init__(data)
        places = list(table.places.select_related("player"))
        for place in places:
            self.initial[place.side] = place.score if table.is_over else None
            self.fields[place.side] = whole(f"{place.player}’s score", 999)
        winners = [("", "The higher score"), *((place.side, place.player.name) for place in places), (DRAW, "A draw")]
        by_score = self._by_score({place.side: place.score for place in places})
        # Where the scores did not decide it, neither keeping that winner nor dropping them is safe to assume.
        asking = [(ASK, "Pick…")] if table.is_over and table.winner != by_score else []
        self.initial["winner"] = ASK if asking else ""
        self.fields["winner"] = forms.ChoiceField(choices=[*asking, *winners], required=False)

    def clean_winner(self) -> str:
        if self.cleaned_data["winner"] == ASK:
            raise forms.ValidationError("The scores did not decide this match. Say who wins it now.")
        return str(self.cleaned_data["winner"])

    def layout(self) -> list[Any]:
        return [side_by_side(*self.fields, wide=True)]

    def _by_score(self, scores: Mapping[str, int]) -> str:
        return max(scores, key=scores.__getitem__) if len(set(scores.values())) > 1 else ""

    def result(self) -> tuple[dict[str, int], str]:
        """The scores and the winner's side, which is empty for a draw."""
        scores = dict(self.cleaned_data)
        winner = scores.pop("winner") or self._by_score(scores)
        return scores, "" if winner == DRAW else winner


class CostsForm(PartForm):
    """Each row has a field for its points, and the first row of a thing one for its limit."""

    def __init__(self, data: QueryDict | None, *, campaign: Campaign) -> None:
        super().__init__(data)
        self.stock, self.weapons = on_offer(campaign, everything=True)
        self.models = {pk: squad_rules(campaign).loadouts(model) for pk, model in self.stock.models.items()}
        self.sections: dict[str, list[tuple[str, str, Any, Any]]] = defaultdict(list)
        for pk, loadouts in self.models.items():
            for each in loadouts:
                self._add_row("Models", self.key(pk, each.title), each, self.key(pk) if each is loadouts[0] else "")
        for each in self.weapons:
            self._add_row("Weapons", self.key(each.name), each, self.key(each.name))
        for extra in self.stock.extras:
            key, offer = self.key(extra.kind, extra.name), Offer(name=extra.name, points=extra.points, most=extra.most)
            self._add_row(f"{EXTRA_NAMES[extra.kind]}s", key, offer, key)
        self.sections = dict(self.sections)

    @staticmethod
    def key(*parts: object) -> str:
        """By what it is and not by its place, so that a stale page cannot price something else."""
        return hashlib.blake2b(repr(parts).encode(), digest_size=5).hexdigest()

    def _add_row(self, section: str, key: str, offer: Offer, limit_key: str) -> None:
        name = f"{offer.name} with {offer.title}" if offer.title else offer.name
        self.fields[f"points_{key}"] = whole(f"{name}: points", limits.POINTS, required=False)
        self.initial[f"points_{key}"] = offer.points
        if limit_key:
            self.fields[f"most_{limit_key}"] = whole(f"{offer.name}: most", limits.POINTS, required=False)
            self.initial[f"most_{limit_key}"] = offer.most or None
        fields = self[f"points_{key}"], limit_key and self[f"most_{limit_key}"]
        self.sections[section].append((offer.name, offer.title, *fields))

    def clean(self) -> dict[str, Any]:
        """A field that was not sent stays as it is."""
        return self.cleaned_data | {name: value for name, value in self.initial.items() if name not in self.data}

    def cost(self, *parts: object) -> tuple[int | None, int]:
        key = self.key(*parts)
        return self.cleaned_data.get(f"points_{key}"), self.cleaned_data.get(f"most_{key}") or 0


class ExtraForm(PartForm):
    prefix = "new"
    name = name_field(required=False)
    kind = forms.ChoiceField(choices=list(EXTRA_NAMES.items()), required=False)
    points = whole("Points", limits.POINTS, required=False)

    def layout(self) -> list[Any]:
        return [Fieldset("Add an item, an order or an upgrade", side_by_side(*self.fields, wide=True))]

    def extras(self) -> list[Extra]:
        name, kind, points = (self.cleaned_data[field] for field in ("name", "kind", "points"))
        return [Extra(kind=kind or "item", name=name, points=points or 0)] if name else []
