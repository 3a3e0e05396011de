"""Choosing a character's face."""

from typing import Any

from crispy_forms.layout import HTML
from django import forms
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from tracker.engine import limits
from tracker.engine.faces import COLOURS, ICONS, Face
from tracker.models import Character
from tracker.services import portraits
from tracker.web.forms.base import PartForm, cleaned_picture, picture_input

TOO_LARGE = f"A portrait can be {limits.PORTRAIT_BYTES // 2**20} MB at most."
UPLOADED = "uploaded"


def with_portrait_choice(data: QueryDict | None, files: MultiValueDict[str, Any]) -> QueryDict | None:
    """Puts an upload or a removal into the hidden field that names the portrait, so that it merges as any field does."""
    if data is None:
        return None
    data = data.copy()
    if "face-upload" in files:
        data["face-portrait"] = UPLOADED
    elif data.get("face-remove"):
        data["face-portrait"] = ""
    return data


def _one_of(names: tuple[str, ...]) -> forms.ChoiceField:
    choices = [(name, name.capitalize()) for name in names]
    return forms.ChoiceField(choices=choices, required=False, widget=forms.RadioSelect)


class _PortraitChoice(forms.CharField):
    """The choices only word a clash. No value that is posted here is stored."""

    def __init__(self, stored: str) -> None:
        super().__init__(label="Portrait", required=False)
        self.choices = {stored: "Another portrait", UPLOADED: "The picture that you chose", "": "No portrait"}.items()


class FaceForm(PartForm):
    # A game's sheet may have a colour of its own.
    prefix = "face"

    icon = _one_of(ICONS)
    colour = _one_of(COLOURS)
    upload = forms.FileField(
        label="Portrait",
        required=False,
        help_text="PNG, JPEG, WebP or HEIC, 10 MB at most. It is cropped square, and takes the icon’s place.",
        widget=picture_input(limits.PORTRAIT_BYTES, TOO_LARGE),
    )
    remove = forms.BooleanField(label="Take the portrait away", required=False)

    def __init__(
        self,
        data: QueryDict | None,
        files: MultiValueDict[str, Any] | None,
        *,
        character: Character,
        for_seat: bool = False,
    ) -> None:
        self.portrait_route = "seat-face" if for_seat else "campaign-face"
        self.character, self.game = character, character.campaign.game
        shown = self.game.face_for(character.name, character.face) if character.pk else Face()
        super().__init__(data, files, initial={"icon": shown.icon, "colour": shown.colour, "portrait": shown.portrait})
        self.fields["portrait"] = _PortraitChoice(shown.portrait)

    def layout(self) -> list[Any]:
        return [HTML('{% include "roster/face_picker.html" %}')]

    def clean_upload(self) -> bytes | None:
        return cleaned_picture(self, "upload", portraits.reencoded)

    @property
    def is_removing(self) -> bool:
        return bool(self["remove"].value() and not self["portrait"].value())

    @property
    def preview(self) -> Face:
        """Only what is valid, since it goes into classes and addresses."""
        values = getattr(self, "cleaned_data", self.initial)
        return Face(values.get("icon") or "dices", values.get("colour") or "steel", self.character.portrait)

    def face(self, name: str) -> Face:
        """For a character of that name. What goes by the name is stored only if a new name would change it."""
        stored, values = self.character.face, self.cleaned_data
        portrait = "" if self.is_removing else stored.portrait
        picked = Face(values["icon"] or stored.icon, values["colour"] or stored.colour, portrait)
        is_same = self.game.face_for(name, picked) == self.game.face_for(name, stored)
        return stored if self.character.pk and is_same else picked

    def new_portrait(self) -> bytes | None:
        return self.cleaned_data["upload"] if self.cleaned_data["portrait"] == UPLOADED else None
