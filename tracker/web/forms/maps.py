import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from crispy_forms.layout import HTML, Div, Field
from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from pydantic import TypeAdapter

from tracker.engine import limits
from tracker.engine.documents import Unreadable
from tracker.engine.maps.building import regridded, unexplored
from tracker.engine.maps.terrain import Frame, Map
from tracker.importers import uvtt
from tracker.models import Encounter
from tracker.services.maps import Imported, read_file, reencoded
from tracker.services.writing import Rejected
from tracker.web.forms.base import PartForm, cleaned_picture, name_field, picture_input, side_by_side
from tracker.web.forms.fights import CommandForm

TOO_LARGE = "A picture can be 10 MB at most."
MOST_OFFERED = 50
KINDS = [("hex", "Hexes"), ("square", "Squares"), ("flat-hex", "Flat-topped hexes")]
FOGS = [("off", "Off"), ("sight", "By sight: what the party can see"), ("brush", "By brush: what you reveal")]
# As in deck_24x14.jpg. map-setup.js reads it too, for its preview.
_SIZE_IN_NAME = re.compile(r"(?<![0-9])([0-9]{1,3}) ?[x×] ?([0-9]{1,3})(?![0-9])", re.IGNORECASE)


def _size(label: str) -> forms.IntegerField:
    too_many = {"max_value": f"A map is {limits.MAP_SPACES} × {limits.MAP_SPACES} spaces at most."}
    return forms.IntegerField(label=label, min_value=2, max_value=limits.MAP_SPACES, error_messages=too_many)


def _picture_or_map_file() -> forms.FileInput:
    widget = picture_input(limits.PICTURE_BYTES, TOO_LARGE)
    widget.attrs["accept"] += "," + ",".join(uvtt.SUFFIXES)
    widget.attrs |= {"data-map-file-bytes": limits.MAP_FILE_BYTES, "data-map-file-too-large": uvtt.TOO_LARGE}
    return widget


def _is_map_file(upload: UploadedFile) -> bool:
    """Mail and chat programs add endings of their own, so what is in it counts too."""
    start = upload.read(64)
    upload.seek(0)
    return (upload.name or "").lower().endswith(uvtt.SUFFIXES) or start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")


class MapForm(CommandForm):
    kind = forms.ChoiceField(label="Grid", choices=KINDS)
    columns = _size("Columns")
    rows = _size("Rows")
    # Before the file, whose reading depends on it.
    no_objects = forms.BooleanField(label="Leave out the outlines of objects, such as pillars", required=False)
    picture = forms.FileField(
        label="Picture or Universal VTT file",
        required=False,
        help_text="PNG, JPEG, WebP or HEIC, up to 10 MB. A Universal VTT file, up to 60 MB, brings its walls and doors too.",
        widget=_picture_or_map_file(),
    )
    # map-setup.js fills it in.
    frame = forms.CharField(required=False, max_length=200, widget=forms.HiddenInput)
    no_picture = forms.BooleanField(label="Take the picture away", required=False)
    hide_grid = forms.BooleanField(label="Hide the app’s own lines between spaces", required=False)
    fog = forms.ChoiceField(label="Fog", choices=FOGS, required=False)

    def __init__(self, data: QueryDict | None, files: MultiValueDict[str, Any] | None, *, encounter: Encounter) -> None:
        self.present, self.blank = encounter.read_fight().map, encounter.campaign.game.blank_map
        self.imported: Imported | None = None
        start = self.present or self.blank
        initial: dict[str, Any] = {"kind": start.kind, "columns": start.columns, "rows": start.rows, "fog": start.fog}
        initial |= {"hide_grid": not start.shows_grid, "frame": " ".join(f"{n:g}" for n in start.frame or ())}
        super().__init__(data, files, initial=initial)
        if not start.picture:
            del self.fields["no_picture"]
        if not encounter.campaign.game.rules.explores:
            del self.fields["fog"]
        self.others: dict[str, tuple[str, Map]] = {}
        for saved in encounter.campaign.maps.all():
            with suppress(Unreadable):
                self._offer(f"library-{saved.pk}", saved.name, saved.read())
        in_library = len(self.others)
        fights = encounter.campaign.encounters.exclude(pk=encounter.pk).select_related("head")
        for other in fights.order_by("-played")[:MOST_OFFERED]:
            with suppress(Unreadable):
                self._offer(str(other.pk), other.name, other.read_fight().map)
        if choices := [(key, label) for key, (label, _) in self.others.items()]:
            groups = (("The library", choices[:in_library]), ("Played on before", choices[in_library:]))
            self.fields["reuse"] = forms.ChoiceField(
                label="Or reuse an earlier map",
                choices=[("", "No"), *(group for group in groups if group[1])],
                required=False,
                help_text="A copy of it, with nothing explored, takes the place of all the above.",
            )

    def _offer(self, key: str, name: str, board: Map | None) -> None:
        if board:
            self.others[key] = (f"{name} ({board.columns} × {board.rows})", board)

    def layout(self) -> list[Any]:
        return [
            # crispy's own file widget drops the input's attributes.
            Field("picture", template="parts/file_field.html"),
            Div("no_objects", css_class="for-map-files"),
            Div(side_by_side("kind", "columns", "rows"), css_class="for-pictures"),
            HTML('{% include "encounters/aligning.html" %}'),
            *(name for name in ("frame", "hide_grid", "no_picture", "fog", "reuse") if name in self.fields),
        ]

    def clean_picture(self) -> bytes | None:
        upload = self.cleaned_data["picture"]
        if not (upload and _is_map_file(upload)):
            return cleaned_picture(self, "picture", reencoded)
        try:
            self.imported = read_file(upload, objects=not self.cleaned_data["no_objects"])
        except Rejected as rejection:
            raise forms.ValidationError(str(rejection)) from rejection
        return self.imported.picture

    def clean_frame(self) -> Frame | None:
        try:
            numbers = self.cleaned_data["frame"].split()
            return TypeAdapter[Frame](Frame).validate_python(numbers) if numbers else None
        except ValueError:
            # The field itself is out of sight.
            self.add_error(None, "The picture’s place could not be read. Mark its corners again.")
            return None

    @property
    def is_another_place(self) -> bool:
        """Tokens that kept their spaces would be in rooms at random, and would show them to the players."""
        reused = self.cleaned_data.get("reuse")
        return self.others[reused][1].is_drawn if reused else self.imported is not None

    @property
    def new_picture(self) -> bytes | None:
        return None if self.cleaned_data.get("reuse") else self.cleaned_data["picture"]

    def board(self) -> Map:
        return self.changing(self.present)

    def changing(self, present: Map | None) -> Map:
        values = self.cleaned_data
        if values.get("reuse"):
            return unexplored(self.others[values["reuse"]][1])
        start = present or self.blank
        looks: dict[str, Any] = {"shows_grid": not values["hide_grid"], "fog": values.get("fog") or start.fog}
        if self.imported:
            return replace(self.imported.file.as_map(), **looks)
        picture = "" if values.get("no_picture") else start.picture
        # The old picture's place means nothing for a new one.
        is_placed = "frame" in self.changed_data if values["picture"] else picture
        frame = values["frame"] if "frame" in self.data else start.frame
        board = regridded(start, values["kind"], *(self._size_in_name() or (values["columns"], values["rows"])))
        return replace(board, picture=picture, frame=frame if is_placed else None, **looks)

    def _size_in_name(self) -> tuple[int, int] | None:
        """Unless the GM has given one."""
        upload = self.files.get("picture")
        if not upload or {"columns", "rows", "frame"}.intersection(self.changed_data):
            return None
        sizes = ((int(columns), int(rows)) for columns, rows in _SIZE_IN_NAME.findall(upload.name or ""))
        return next((size for size in sizes if min(size) >= 2 and max(size) <= limits.MAP_SPACES), None)


class KeepMapForm(PartForm):
    name = name_field()
    over = forms.BooleanField(label="Replace the library’s map of that name, if it has one", required=False)
