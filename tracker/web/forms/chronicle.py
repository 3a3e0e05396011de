"""Forms for the campaign's record: the aftermath, notes and recoveries."""

import hashlib
from typing import Any

from crispy_forms.layout import HTML
from django import forms
from django.http import QueryDict

from tracker.engine import limits
from tracker.engine.commands.flow import End
from tracker.engine.documents import Json
from tracker.engine.prompts import Answer
from tracker.engine.state import Spoil
from tracker.engine.story import Span
from tracker.models import Recovery
from tracker.models.records import today
from tracker.queries.aftermath import Lasting
from tracker.services.chronicle import note_picture
from tracker.web.forms.base import PartForm, cleaned_picture, name_field, picture_input, side_by_side
from tracker.web.forms.fights import CommandForm
from tracker.web.forms.records import NotesField


def date_field(label: str = "Date", **options: Any) -> forms.DateField:
    return forms.DateField(label=label, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **options)


class AftermathForm(CommandForm):
    shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: QueryDict | None, *, review: list[Lasting]) -> None:
        self.review = review
        facts = [(row.combatant.id, row.now, row.changed_to) for row in review]
        self.fingerprint = hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
        self.outdated = data is not None and data.get("shown") != self.fingerprint
        # The fates that were picked stay picked, for a second look.
        picked = {name: value for name, value in (data or {}).items() if name.startswith(("fate_", "share_"))}
        super().__init__(None if self.outdated else data, initial={**picked, "shown": self.fingerprint})
        for row in review:
            id, name = row.combatant.id, row.combatant.called
            if row.question:
                choices = [(option.value, option.label) for option in row.question.options]
                self.fields[f"fate_{id}"] = _radio(row.question.label, choices, row.question.default[0])
                if row.combatant.is_foe:
                    tick = forms.CheckboxInput({"class": "form-check-input"})
                    self.fields[f"share_{id}"] = forms.BooleanField(
                        label="Tell the players", required=False, widget=tick
                    )
            if row.changed_to:
                choices = [("fight", "Take the fight’s"), ("record", f"Keep {row.changed_to.text}")]
                label = f"{name}’s record was changed to {row.changed_to.text} during the fight. Which stands?"
                self.fields[f"keep_{id}"] = _radio(label, choices, None)

    @property
    def rows(self) -> list[tuple[Lasting, list[forms.BoundField]]]:
        return [
            (row, [self[name] for name in self.fields if name.endswith(f"_{row.combatant.id}")]) for row in self.review
        ]

    def command(self, spoils: tuple[Spoil, ...] = ()) -> End:
        ids = [row.combatant.id for row in self.review]
        return End(
            spoils=spoils,
            records_kept=tuple(id for id in ids if self.cleaned_data.get(f"keep_{id}") == "record"),
            fates_shared=tuple(id for id in ids if self.cleaned_data.get(f"share_{id}")),
        )

    def answers(self) -> dict[str, Answer]:
        asked = ((row.question, row.combatant.id) for row in self.review if row.question)
        return {question.key: question.picked([self.cleaned_data[f"fate_{id}"]]) for question, id in asked}

    def reviewed(self) -> dict[int, Json]:
        return {row.combatant.record_id or 0: row.record for row in self.review if row.changed_to}


def _radio(label: str, choices: list[tuple[str, str]], initial: str | None) -> forms.ChoiceField:
    widget = forms.RadioSelect({"class": "form-check-input"})
    return forms.ChoiceField(
        label=label, choices=choices, initial=initial, widget=widget, error_messages={"required": "Pick one."}
    )


class NoteForm(PartForm):
    date = date_field(initial=today)
    title = name_field("Title", required=False)
    text = NotesField(
        label="What happened",
        widget=forms.Textarea({"rows": 8}),
        help_text="Markdown works: **bold**, *italics*, # a heading, - a list. [[Juno]] links to the record of that name.",
    )
    shared = forms.BooleanField(label="Players can read this", required=False)

    def layout(self) -> list[Any]:
        return [side_by_side("date", "title", wide=True), "text", "shared"]


class NotePictureForm(PartForm):
    picture = forms.FileField(
        label="Add a picture",
        required=False,
        help_text="PNG, JPEG, WebP or HEIC, 10 MB at most. It goes at the end, as a line that you can move.",
        widget=picture_input(limits.PICTURE_BYTES, f"A picture can be {limits.PICTURE_BYTES // 2**20} MB at most."),
    )

    def layout(self) -> list[Any]:
        return [HTML('{% include "parts/file_field.html" with field=form.picture %}')]

    def clean_picture(self) -> bytes | None:
        return cleaned_picture(self, "picture", note_picture)


class OutcomeForm(PartForm):
    outcome = forms.CharField(
        label="How it came out",
        max_length=limits.LINE_LENGTH,
        required=False,
        help_text="One line for the journal, which players read.",
    )

    def value(self) -> str | None:
        """None for a post that lacks the field."""
        return self.cleaned_data["outcome"] if "outcome" in self.data else None


class PlayedOnForm(PartForm):
    played_on = date_field("Played on", required=False)


class RecoveryForm(PartForm):
    kind = forms.ChoiceField(label="By", choices=Recovery.Kind.choices)
    date = date_field(initial=today)
    note = forms.CharField(max_length=200, required=False)
    # The state that the page showed. A recovery from that one must not wipe out a later wound.
    shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, now: Span | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.now = self.fields["shown"].initial = now.text if now else ""

    def layout(self) -> list[Any]:
        return ["shown", side_by_side("kind", "date", "note", wide=True)]

    def clean(self) -> None:
        if self.cleaned_data.get("shown") not in ("", self.now):
            assert isinstance(self.data, QueryDict)
            self.data = self.data.copy()
            self.data["shown"] = self.now
            self.add_error(
                None, f"The record has changed to {self.now} since you opened this. Check it, and send again."
            )

    def values(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "shown"}
