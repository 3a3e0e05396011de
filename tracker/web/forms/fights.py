"""Forms that become a command in a fight."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Case, When
from django.http import QueryDict
from django.urls import reverse

from tracker.engine import limits
from tracker.engine.commands.conditions import AddEffect
from tracker.engine.commands.countdowns import SetCountdown
from tracker.engine.nouns import Nouns
from tracker.engine.state import SIDE_IDS, AnyFight, Combatant, Side, WeaponSnapshot
from tracker.models import Campaign, Character
from tracker.models.records import new_id
from tracker.queries.faces import Token
from tracker.queries.records import Listed, listed_characters, matching
from tracker.rulesets.base.game import Game
from tracker.services.encounters import Pick
from tracker.web.forms.base import PartForm, name_field, side_by_side, visible
from tracker.web.forms.weapons import Offer, weapon_list, with_numbers

MOST_LISTED = 120
GONE = "%(value)s is no longer on offer. Pick another."
_PICK_FIELD = re.compile(r"(?:count|side|hidden)_([0-9]{1,18})(?:_\w)?")


class CommandForm(PartForm):
    # The `once` tag draws it.
    once = forms.SlugField(widget=forms.HiddenInput, initial=new_id, max_length=40, required=False)

    def layout(self) -> list[Any]:
        return [name for name in self.fields if name != "once"]

    @property
    def request_id(self) -> str:
        """For the fight's `Receipt`, which is written with the command and so holds even through a crash."""
        sent = sorted(pair for pair in self.data.items() if pair[0] != "csrfmiddlewaretoken")
        return hashlib.sha256(ascii(sent).encode()).hexdigest()[:24] if self.cleaned_data["once"] else new_id()


@dataclass(frozen=True)
class LineupRow:
    listed: Listed
    # One count for each side if it is a template, and otherwise one menu of sides.
    fields: list[forms.BoundField]
    hidden: forms.BoundField
    token: Token | None = None


class LineupForm(CommandForm):
    def __init__(self, data: QueryDict | None, *, campaign: Campaign, fight: AnyFight, search: str = "") -> None:
        super().__init__(data)
        self.sides, self.search, self.game = fight.sides, search, campaign.game
        present = [c.record_id for c in fight.everyone if c.kind != "template" and c.away != "left"]
        party_first = Case(
            When(kind=Character.Kind.PLAYER, then=0), When(kind=Character.Kind.TEMPLATE, then=1), default=2
        )
        available = (
            campaign.characters.filter(archived=False).exclude(pk__in=present).order_by(party_first, "search_name")
        )
        first = list(matching(available, search).values_list("pk", flat=True)[: MOST_LISTED + 1])
        self.cut_short = len(first) > MOST_LISTED
        # Picks can come from several searches.
        picked = [
            int(found[1]) for name, value in self.data.items() if value and (found := _PICK_FIELD.fullmatch(name))
        ]
        self.characters = list(available.filter(pk__in=[*first[:MOST_LISTED], *picked]).prefetch_related("weapons"))
        self.individuals: list[LineupRow] = []
        self.templates: list[LineupRow] = []
        for character, listed in zip(self.characters, listed_characters(campaign, self.characters), strict=True):
            if listed.readable:
                self._add_row(character, listed, party_comes=not (fight.combatants or search))
        if campaign.game.rules.order(fight).rolled:
            self.fields["grouped"] = forms.BooleanField(label="Copies share one initiative roll", required=False)
        if variation := campaign.game.rules.variation(fight.settings):
            self.fields["varied"] = forms.BooleanField(label=variation, required=False)
        if fight.combatants:
            self.fields["due"] = forms.IntegerField(
                label="Keep in reserve until round", required=False, min_value=1, max_value=limits.ROUNDS
            )
        if fight.map and campaign.game.rules.explores:
            self.fields["waits_in"] = forms.CharField(
                label="Or wait on the map, in a group called", required=False, max_length=limits.NAME_LENGTH
            )
        if fight.phase == "running" and campaign.game.rules.order(fight).rolled:
            self.fields["roll_initiative"] = forms.BooleanField(
                label="Roll their initiative with app dice", required=False, initial=True
            )

    def _add_row(self, character: Character, listed: Listed, *, party_comes: bool) -> None:
        def add(name: str, field: forms.Field, css: str, spoken: str) -> forms.BoundField:
            field.widget.attrs.update({"class": css, "aria-label": spoken})
            self.fields[name] = field
            return self[name]

        pk, name, token = character.pk, character.name, _token(self.game, character)
        nouns = self.game.nouns
        hidden = add(f"hidden_{pk}", forms.BooleanField(required=False), "form-check-input", f"{name}: hidden")
        if character.kind == Character.Kind.TEMPLATE:
            counts = [
                add(f"count_{pk}_{s.id}", _count_field(nouns), "form-control", f"{name}: {s.name}") for s in self.sides
            ]
            self.templates.append(LineupRow(listed, counts, hidden, token))
            return
        comes = party_comes and character.kind == Character.Kind.PLAYER and listed.fit_to_fight
        choices = [("", f"Not in this {nouns.fight}"), *((side.id, side.name) for side in self.sides)]
        menu = forms.ChoiceField(choices=choices, required=False, initial=self.sides[0].id if comes else "")
        self.individuals.append(
            LineupRow(listed, [add(f"side_{pk}", menu, "form-select", f"{name}: side")], hidden, token)
        )

    @property
    def option_fields(self) -> list[forms.BoundField]:
        return [
            self[name] for name in ("grouped", "varied", "roll_initiative", "due", "waits_in") if name in self.fields
        ]

    def options(self) -> dict[str, Any]:
        return {field.name: self.cleaned_data[field.name] for field in self.option_fields}

    def picks(self) -> list[Pick]:
        values = self.cleaned_data
        return [
            Pick(character, side.id, copies, values[f"hidden_{character.pk}"])
            for side in self.sides
            for character in self.characters
            if (
                copies := values.get(f"count_{character.pk}_{side.id}")
                or int(values.get(f"side_{character.pk}") == side.id)
            )
        ]


def _token(game: Game, character: Character) -> Token:
    face = game.face_for(character.name, character.face)
    return Token(
        badge="",
        side=SIDE_IDS[character.kind != Character.Kind.PLAYER],
        side_name="",
        icon=face.icon,
        colour=face.colour,
        portrait=face.portrait and reverse("campaign-face", args=[character.campaign_id, face.portrait]),
    )


def _count_field(nouns: Nouns) -> forms.IntegerField:
    return forms.IntegerField(
        required=False,
        min_value=0,
        max_value=limits.COMBATANTS,
        widget=forms.NumberInput({"placeholder": "0"}),
        error_messages={"max_value": f"A {nouns.fight} holds at most {limits.COMBATANTS} {nouns.combatants}."},
    )


class SidesForm(CommandForm):
    def __init__(self, data: QueryDict | None, *, sides: tuple[Side, ...]) -> None:
        super().__init__(data, initial=dict.fromkeys(SIDE_IDS, "") | {side.id: side.name for side in sides})
        for position, id in enumerate(SIDE_IDS, start=1):
            self.fields[id] = name_field(f"Side {position}", required=position <= 2)

    def clean(self) -> None:
        if self.cleaned_data.get("d") and not self.cleaned_data.get("c"):
            self.add_error("c", "Name the third side before the fourth.")

    def names(self) -> tuple[str, ...]:
        return tuple(self.cleaned_data[id] for id in SIDE_IDS if self.cleaned_data[id])


class CombatantForm(CommandForm):
    name = name_field()
    alias = name_field("Alias", required=False, help_text="What players see in place of its name.")
    note = forms.CharField(
        label="Private note",
        required=False,
        max_length=limits.COMBATANT_NOTE_LENGTH,
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, data: QueryDict | None, *, fight: AnyFight, combatant: Combatant) -> None:
        super().__init__(data, initial={name: getattr(combatant, name) for name in ("name", "side", "alias", "note")})
        self.fields["side"] = forms.ChoiceField(choices=[(side.id, side.name) for side in fight.sides])

    def layout(self) -> list[Any]:
        return [side_by_side("name", "side", "alias", "note", wide=True)]


class Armoury:
    """The campaign's weapons that a combatant does not carry, or has `spent`."""

    def __init__(
        self, campaign: Campaign, combatant: Combatant, find: str = "", picked: str = "", *, spent: Collection[str] = ()
    ) -> None:
        carried = {weapon.name for weapon in combatant.weapons}.difference(spent)
        self.offered = campaign.weapons.filter(archived=False).exclude(name__in=carried)
        self.offer = Offer(self.offered, find, [picked])
        self.choices = self.offer.choices

    def profiles(self, name: str) -> tuple[WeaponSnapshot, ...]:
        return tuple(weapon.snapshot() for weapon in self.offered.filter(name=name))


class CombatantWeaponsForm(PartForm):
    def __init__(
        self, data: QueryDict | None, *, campaign: Campaign, combatant: Combatant, find: str = "", picked: str = ""
    ) -> None:
        """`picked` is what was to be given when the search was made."""
        super().__init__(data, initial={"keep": [weapon.id for weapon in combatant.weapons]})
        self.armoury = Armoury(campaign, combatant, find, self.data.get("give", picked))
        describe, settings = campaign.game.presenter.describe_weapon, campaign.read_settings()
        self.fields["keep"] = forms.MultipleChoiceField(
            label="Carries",
            choices=[(w.id, with_numbers(w.title, [describe(w.stats, settings)])) for w in combatant.weapons],
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
        self.fields["give"] = forms.ChoiceField(
            label="Add to its own gear",
            choices=[("", "Nothing"), *self.armoury.choices],
            required=False,
            initial=picked,
            widget=forms.RadioSelect,
            help_text=self.armoury.offer.remark,
            error_messages={"invalid_choice": GONE},
        )

    def layout(self) -> list[Any]:
        return [
            weapon_list("keep"),
            *self.armoury.offer.finder("give"),
            weapon_list("give", short=True),
        ]

    def new_weapons(self) -> tuple[WeaponSnapshot, ...]:
        return self.armoury.profiles(self.cleaned_data["give"])


class PickUpForm(CommandForm):
    def __init__(
        self,
        data: QueryDict | None,
        *,
        campaign: Campaign,
        combatant: Combatant,
        find: str = "",
        fight: AnyFight | None = None,
    ) -> None:
        super().__init__(data)
        spent = {w.name for w in combatant.weapons} - campaign.game.rules.at_hand(fight, combatant) if fight else ()
        self.armoury = Armoury(campaign, combatant, find, self.data.get("weapon", ""), spent=spent)
        self.fields["weapon"] = forms.ChoiceField(
            choices=self.armoury.choices,
            initial=next(iter(self.armoury.offer.names), None),
            widget=forms.RadioSelect,
            help_text=self.armoury.offer.remark,
            error_messages={"required": "Pick a weapon.", "invalid_choice": GONE},
        )

    def layout(self) -> list[Any]:
        return [*self.armoury.offer.finder("weapon", focused=True), weapon_list("weapon")]

    def weapons(self) -> tuple[WeaponSnapshot, ...]:
        return self.armoury.profiles(self.cleaned_data["weapon"])


class EffectForm(CommandForm):
    name = forms.CharField(
        max_length=limits.NAME_LENGTH, widget=forms.TextInput({"autofocus": True}), validators=[visible]
    )
    until = forms.ChoiceField(
        label="Lasts",
        choices=[
            ("removed", "Until it is removed"),
            ("rounds", "For some rounds"),
            ("turn-start", "Until the start of someone’s turn"),
            ("turn-end", "Until the end of someone’s turn"),
            ("next-turn-end", "Until the end of someone’s next turn"),
        ],
    )
    rounds = forms.IntegerField(label="How many rounds", initial=1, min_value=1, max_value=limits.ROUNDS)
    rolls = forms.ChoiceField(label="On", choices=[("own", "Its own rolls"), ("against", "Attacks against it")])

    def __init__(
        self, data: QueryDict | None, *, game: Game, fight: AnyFight, holder: Combatant, settings: Any = None
    ) -> None:
        """`settings` are the campaign’s, which may be newer than the fight’s."""
        super().__init__(data, initial={"anchor": holder.id, "value": 0})
        self.holder = holder
        self.fields["anchor"] = forms.ChoiceField(
            label="Whose turn", choices=[(c.id, c.called) for c in fight.combatants]
        )
        self.saved = game.presenter.saved_conditions(settings or fight.settings)
        self.picked = picked = self.saved.get(self.data.get("saved", ""))
        values = {*game.presenter.shifts(settings or fight.settings), picked.value if picked else 0}
        shifts = [(n, game.presenter.shift_name(n) if n else "Nothing") for n in sorted(values, reverse=True)]
        self.fields["value"] = forms.TypedChoiceField(label="Carries", choices=shifts, coerce=int)
        if picked:
            assert data is not None
            self.data = data.copy()
            self.data.update({"name": picked.name, "value": str(picked.value), "rolls": picked.rolls})

    def layout(self) -> list[Any]:
        return ["name", side_by_side("value", "rolls", "until", "rounds", "anchor", wide=True)]

    def command(self) -> AddEffect:
        values = {name: value for name, value in self.cleaned_data.items() if name != "once"}
        if self.picked:
            values |= {"note": self.picked.note, "tick": self.picked.tick}
        return AddEffect(who=self.holder.id, id=new_id(), **values)


class CountdownForm(CommandForm):
    name = forms.CharField(
        label="What is coming",
        help_text="40 letters at most.",
        max_length=40,
        widget=forms.TextInput({"autofocus": True}),
        validators=[visible],
    )
    rounds = forms.IntegerField(
        label="Rounds left", initial=3, min_value=1, max_value=limits.ROUNDS, help_text="Counting this one."
    )
    gm_only = forms.BooleanField(label="Only the GM sees it", required=False)

    def layout(self) -> list[Any]:
        return [side_by_side("name", "rounds", wide=True), "gm_only"]

    def command(self) -> SetCountdown:
        return SetCountdown(id=new_id(), **{name: self.cleaned_data[name] for name in ("name", "rounds", "gm_only")})
