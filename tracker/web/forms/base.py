from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import IO, Any, Generic, Self, TypeVar

from crispy_forms.helper import FormHelper
from crispy_forms.layout import Div, Layout
from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from tracker.engine import limits
from tracker.engine.documents import Frozen
from tracker.rulesets.base.parsing import is_blank
from tracker.services.writing import Rejected

T = TypeVar("T", bound=Frozen)


class PartForm(forms.Form):
    """One part of a page's form. The page supplies the <form> tag and the buttons."""

    def layout(self) -> list[Any]:
        return list(self.fields)

    @property
    def helper(self) -> Any:
        helper = FormHelper()
        helper.form_tag = False
        helper.disable_csrf = True
        helper.layout = Layout(*self.layout())
        return helper


class DocumentForm(PartForm, Generic[T]):
    """Edits one of a game's documents. A subclass whose fields are named as the document's needs no methods."""

    # The fields that a player's own form leaves out.
    gm_only: tuple[str, ...] = ()
    # Those that mean nothing for one combatant in a fight.
    record_only: tuple[str, ...] = ()

    def __init__(self, data: QueryDict | None, *, value: T, settings: Any) -> None:
        super().__init__(data)
        self.stored = value
        self.settings = settings
        self.prepare()

    def for_a_player(self) -> Self:
        return self._without(self.gm_only)

    def for_a_combatant(self) -> Self:
        return self._without(self.record_only)

    def _without(self, names: tuple[str, ...]) -> Self:
        for name in names:
            del self.fields[name]
        return self

    def prepare(self) -> None:
        """Fill `initial` from the stored value, and add any fields that depend on the settings."""
        self.initial = {name: getattr(self.stored, name) for name in self.fields}

    def value(self) -> T:
        return self.stored.model_copy(update=self.cleaned_data)

    def consider(self, weapons: Iterable[tuple[int, str, Any]]) -> None:
        """For a game's settings, before they are checked: each weapon's key, name and stats."""

    def changed_weapons(self) -> dict[int, Any]:
        """The stats that have to change along with the settings, by each weapon's key."""
        return {}


class TypedForm(PartForm):
    """The numbers of an attacker, a weapon and a target, for the odds lab. A field that is not sent has its initial."""

    parts: dict[str, tuple[str, ...]]

    def __init__(self, query: QueryDict, *, settings: Any, typed: Collection[str]) -> None:
        super().__init__({name: field.initial for name, field in self.base_fields.items()} | query.dict())
        self.settings, self.typed = settings, typed

    def fault(self) -> str:
        """What is wrong with the parts that are in use."""
        used = (self[name] for part in self.typed for name in self.parts[part])
        return next((f"{field.label}: {field.errors[0]}" for field in used if field.errors), "")

    def attacker(self) -> Any:
        raise NotImplementedError

    def weapon(self) -> Any:
        raise NotImplementedError

    def target(self) -> Any:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class GameForms:
    """A form that a game leaves out has no fields."""

    SettingsForm: type[DocumentForm[Any]] = DocumentForm
    SheetForm: type[DocumentForm[Any]] = DocumentForm
    ConditionForm: type[DocumentForm[Any]] = DocumentForm
    WeaponForm: type[DocumentForm[Any]] = DocumentForm
    # The few numbers of a foe that is made up on the spot, in a game that has no grades.
    QuickSheetForm: type[DocumentForm[Any]] | None = None
    # The odds lab needs this as well as the game's analyst.
    OddsForm: type[TypedForm] | None = None


def side_by_side(*fields: str, wide: bool = False) -> Any:
    return Div(*fields, css_class="field-grid wide" if wide else "field-grid")


def name_field(label: str = "Name", *, required: bool = True, help_text: str = "") -> forms.CharField:
    return forms.CharField(
        label=label, max_length=limits.NAME_LENGTH, required=required, help_text=help_text, validators=[visible]
    )


def visible(name: str) -> None:
    if is_blank(name):
        raise forms.ValidationError("This holds only characters that cannot be seen. Delete them, and type a name.")


def picture_input(most_bytes: int, too_large: str) -> forms.FileInput:
    """uploads.js refuses a file that is too large before it is sent."""
    kinds = "image/png,image/jpeg,image/webp,.heic,.heif"
    return forms.FileInput({"accept": kinds, "data-most-bytes": most_bytes, "data-too-large": too_large})


def cleaned_picture(form: forms.Form, name: str, reencode: Callable[[IO[bytes]], bytes]) -> bytes | None:
    """What was uploaded through a `picture_input`, as it is to be stored."""
    upload: UploadedFile | None = form.cleaned_data[name]
    limit = form.fields[name].widget.attrs
    if upload is None:
        return None
    if (upload.size or 0) > limit["data-most-bytes"]:
        raise forms.ValidationError(limit["data-too-large"])
    try:
        return reencode(upload)
    except Rejected as rejection:
        raise forms.ValidationError(str(rejection)) from rejection


class WholeField(forms.IntegerField):
    """Takes a number in every spelling that the importers do."""

    widget = forms.TextInput

    def __init__(self, reader: Callable[[str], int], **options: Any) -> None:
        super().__init__(**options)
        self.reader = reader

    def to_python(self, value: Any) -> int | None:
        try:
            return self.reader(str(value)) if value not in self.empty_values else None
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error


class ReadField(forms.CharField):
    """Text that one of a game's readers turns into a value."""

    def __init__(self, reader: Callable[[str], Any], *, if_blank: Any = (), **options: Any) -> None:
        super().__init__(max_length=2000, **options)
        self.reader = reader
        self.if_blank = if_blank

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        try:
            return self.reader(text) if text else self.if_blank
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error
