from contextlib import suppress
from typing import Any

from crispy_forms.layout import Field
from django import forms
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from tracker.engine import limits
from tracker.engine.documents import Unreadable
from tracker.engine.maps.terrain import Map, resized
from tracker.models import Encounter
from tracker.services.maps import reencoded
from tracker.web.forms.base import cleaned_picture, picture_input, side_by_side
from tracker.web.forms.fights import CommandForm

TOO_LARGE = "A picture can be 10 MB at most."
MOST_OFFERED = 50


def _size(label: str) -> forms.IntegerField:
    too_many = {"max_value": f"A map is {limits.MAP_SPACES} × {limits.MAP_SPACES} spaces at most."}
    return forms.IntegerField(label=label, min_value=2, max_value=limits.MAP_SPACES, error_messages=too_many)


class MapForm(CommandForm):
    kind = forms.ChoiceField(label="Grid", choices=[("hex", "Hexes"), ("square", "Squares")])
    columns = _size("Columns")
    rows = _size("Rows")
    picture = forms.FileField(
        required=False,
        help_text="PNG, JPEG, WebP or HEIC, 10 MB at most. It is stretched to fit under the grid.",
        widget=picture_input(limits.PICTURE_BYTES, TOO_LARGE),
    )
    no_picture = forms.BooleanField(label="Take the picture away", required=False)

    def __init__(self, data: QueryDict | None, files: MultiValueDict[str, Any] | None, *, encounter: Encounter) -> None:
        self.present = encounter.read_fight().map
        start = self.present or encounter.campaign.game.blank_map
        super().__init__(data, files, initial={"kind": start.kind, "columns": start.columns, "rows": start.rows})
        if not start.picture:
            del self.fields["no_picture"]
        self.others: dict[str, tuple[str, Map]] = {}
        for other in (
            encounter.campaign.encounters.exclude(pk=encounter.pk)
            .select_related("head")
            .order_by("-played")[:MOST_OFFERED]
        ):
            with suppress(Unreadable):
                if board := other.read_fight().map:
                    self.others[str(other.pk)] = (f"{other.name} ({board.columns} × {board.rows})", board)
        if self.others:
            self.fields["reuse"] = forms.ChoiceField(
                label="Or reuse an earlier map",
                choices=[("", "No"), *((pk, label) for pk, (label, _) in self.others.items())],
                required=False,
                help_text="Its grid, walls, cover and picture are copied in place of the above.",
            )

    def layout(self) -> list[Any]:
        # crispy's own file widget drops the input's attributes.
        picture = Field("picture", template="parts/file_field.html")
        return [
            side_by_side("kind", "columns", "rows"),
            picture,
            *(n for n in ("no_picture", "reuse") if n in self.fields),
        ]

    def clean_picture(self) -> bytes | None:
        return cleaned_picture(self, "picture", reencoded)

    def board(self) -> Map:
        values = self.cleaned_data
        if values.get("reuse"):
            return self.others[values["reuse"]][1]
        return Map(
            kind=values["kind"],
            terrain=resized(self.present.terrain if self.present else (), values["columns"], values["rows"]),
            picture=self.present.picture if self.present and not values.get("no_picture") else "",
        )
