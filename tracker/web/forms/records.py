"""The parts of record forms that every game shares."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from crispy_forms.layout import HTML, Fieldset
from django import forms
from django.http import QueryDict

from tracker.engine import limits
from tracker.models import Campaign, Character
from tracker.models.roster import open_to_players
from tracker.rulesets import GAMES
from tracker.web.forms.base import PartForm, name_field, side_by_side
from tracker.web.forms.weapons import Offer, weapon_list

NO_WEAPONS = "This campaign has no weapons yet. Add them under Weapons."


class NameForm(PartForm):
    name = name_field()


class SeatNameForm(forms.Form):
    name = name_field(required=False)


class NotesField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def clean(self, value: Any) -> str:
        notes: str = super().clean(value).replace("\r\n", "\n")
        if len(notes) > limits.NOTES_LENGTH:
            raise forms.ValidationError(
                f"Notes hold {limits.NOTES_LENGTH:,} characters, and these have {len(notes):,}."
            )
        return notes


class NotesForm(PartForm):
    notes = NotesField(widget=forms.Textarea({"rows": 3}), help_text="Only GMs see these.")


class NewCampaignForm(NameForm):
    game = forms.ChoiceField(
        choices=lambda: [(key, game.rules.title) for key, game in GAMES.items()],
        initial=next(iter(GAMES)),
        widget=forms.RadioSelect,
    )
    start = forms.ChoiceField(
        label="Starting point",
        choices=lambda: [(each.key, each.title) for game in GAMES.values() for each in game.starting_points],
        initial=lambda: next((game.starting_point().key for game in GAMES.values() if game.starting_points), ""),
        required=False,
        widget=forms.RadioSelect,
        help_text="You can change any of its rules under Settings.",
    )
    library = forms.BooleanField(
        label="Start with the library",
        required=False,
        initial=True,
        help_text=" ".join(
            f"{game.name[:1].upper()}{game.name[1:]}: {game.library.summary}."
            for game in GAMES.values()
            if game.library.summary
        ),
    )


class WeaponNameForm(NameForm):
    profile = name_field("Profile", required=False, help_text="Only for a weapon with several, such as “ranged”.")

    def layout(self) -> list[Any]:
        return [side_by_side("name", "profile", wide=True)]


class OpenWeaponForm(PartForm):
    for_players = forms.BooleanField(label="Players can pick it for their own characters", required=False)


class OwnNotesForm(PartForm):
    player_notes = NotesField(
        label="My notes",
        widget=forms.Textarea({"rows": 5}),
        help_text="No other player sees these, and they are on none of the GM’s pages.",
    )


class CharacterForm(NameForm):
    kind = forms.ChoiceField(choices=Character.Kind.choices)

    def __init__(self, data: QueryDict | None, *, character: Character) -> None:
        super().__init__(data, initial={"name": character.name, "kind": character.kind})
        nouns, kind = character.campaign.game.nouns, self.fields["kind"]
        kind.widget.choices = [(value, nouns.own(label).capitalize()) for value, label in Character.Kind.choices]
        kind.help_text = f"A {nouns.template} is copied into {nouns.fights}, as often as you need."

    def layout(self) -> list[Any]:
        return [side_by_side("name", "kind", wide=True)]


class LoadoutForm(PartForm):
    def __init__(
        self,
        data: QueryDict | None,
        *,
        character: Character,
        query: QueryDict | None = None,
        wanted: Collection[str] | None = None,
    ) -> None:
        """`query` has a search for weapons, and those that were ticked when it was made.

        With `wanted` it is a player's form: those are ticked, and the rest on offer are the ones open to players.
        """
        profiles, campaign = list(character.weapons.all()) if character.pk else [], character.campaign
        carried, query = list(dict.fromkeys(weapon.name for weapon in profiles)), query or QueryDict()
        offered = campaign.weapons.all()
        if wanted is not None:
            offered = open_to_players(campaign) | offered.filter(name__in=[*carried, *wanted])
            profiles, carried = list(offered.filter(name__in=wanted)), sorted(wanted)
        ticked = (data or query).getlist("weapons")
        super().__init__(data, initial={"weapons": ticked if data is None and "find" in query else carried})
        self.offer = Offer(offered, query.get("find", ""), [*carried, *ticked])
        archived = [name for name in carried if all(each.archived for each in profiles if each.name == name)]
        labels = dict(self.offer.choices) | {name: f"{name} (archived)" for name in archived}
        self.fields["weapons"] = forms.MultipleChoiceField(
            choices=list(labels.items()),
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text=self.offer.remark if labels or self.offer.is_partial or wanted is not None else NO_WEAPONS,
            error_messages={"invalid_choice": "%(value)s has been renamed or archived since you opened this."},
        )
        if newer := [name for name in archived if name in self.offer.names and wanted is None]:
            label = f"Swap the archived {', '.join(newer)} for the newer one of that name"
            self.fields["renew"] = forms.BooleanField(label=label, required=False)

    def layout(self) -> list[Any]:
        _, *others = self.fields
        return [*self.offer.finder("weapons"), weapon_list("weapons"), *others]


class SeatForm(forms.Form):
    """What the GM has given one seat. The view judges what is picked."""

    def __init__(
        self, data: QueryDict | None, *, sides: Sequence[tuple[str, str, bool]], characters: Iterable[int]
    ) -> None:
        held = next((value for value, _, is_held in sides if is_held), "")
        super().__init__(data, initial={"side": held, "characters": [str(pk) for pk in characters]})
        choices = [("", "Only watches"), *((value, words) for value, words, _ in sides)]
        self.fields["side"] = _AnyChoice(choices=choices, required=False)
        self.fields["characters"] = _AnyChoices(required=False)


class _AnyChoice(forms.ChoiceField):
    def valid_value(self, value: str) -> bool:
        return True


class _AnyChoices(_AnyChoice, forms.MultipleChoiceField):
    pass


class TableForm(PartForm):
    players_may = forms.ChoiceField(label="From their phones, players", choices=Campaign.PlayersMay.choices)
    foes_hidden = forms.BooleanField(label="Foes start hidden", required=False)
    foes_nameless = forms.BooleanField(label="Foes’ names are secret", required=False)
    foes_hide_numbers = forms.BooleanField(label="Foes’ numbers are secret", required=False)
    foes_hide_health = forms.BooleanField(label="Foes’ health is secret", required=False)

    def layout(self) -> list[Any]:
        advice = HTML('<p class="form-text">These apply as a foe is added. Its card can change each one.</p>')
        first, *secrets = self.fields
        return [Fieldset("Players and secrets", side_by_side(first, wide=True), *secrets, advice)]
