"""A foe from a name, and a grade or a few numbers."""

from functools import partial

from django import forms
from django.http import QueryDict

from tracker.engine.state import AnyFight
from tracker.rulesets.base.content import Grade
from tracker.rulesets.base.game import Game
from tracker.rulesets.base.parsing import read_whole
from tracker.web.forms.base import WholeField, name_field
from tracker.web.forms.fights import CommandForm
from tracker.web.forms.games import game_forms

NO_GRADE = "Press one of the grades."


class QuickFoeForm(CommandForm):
    name = name_field("Foe’s name", required=False)
    keep = forms.BooleanField(label="Keep as a template", required=False)

    def __init__(self, data: QueryDict | None, *, game: Game, fight: AnyFight) -> None:
        super().__init__(data, auto_id="quick-%s")
        self.grades = {grade.name: grade for grade in (*game.grades, *game.extras)}
        self.extras = game.extras
        self.offered = [(grade, game.presenter.describe_sheet(grade.sheet, fight.settings)) for grade in game.grades]
        self.sides = fight.sides
        self.fields["keep"].widget.attrs["class"] = "form-check-input"
        self.fields["grade"] = forms.ChoiceField(
            required=bool(self.grades),
            choices=[(name, name) for name in self.grades],
            error_messages={"required": NO_GRADE, "invalid_choice": NO_GRADE},
        )
        self.fields["side"] = forms.ChoiceField(
            choices=[(side.id, side.name) for side in fight.sides],
            initial=fight.sides[1].id,
            required=False,
            widget=forms.Select({"class": "form-select", "aria-label": "Foe’s side"}),
            error_messages={"invalid_choice": "That side has been removed since you opened this."},
        )

        Sheet = game_forms(game).QuickSheetForm
        self.sheet = Sheet(data, value=game.rules.sheet_format.shape(), settings=fight.settings) if Sheet else None
        if self.sheet and game.rules.order(fight).rolled:
            self.fields["initiative"] = WholeField(partial(read_whole, least=-9999, most=9999), required=False)
            self.fields["initiative"].widget.attrs["placeholder"] = "Roll it"
        self.numbers = [self[name] for name in self.fields if name == "initiative"] + list(self.sheet or ())
        for each in self.numbers:
            each.field.widget.attrs |= {"class": "form-control", "autocomplete": "off"}

    @property
    def is_offered(self) -> bool:
        return bool(self.offered or self.sheet)

    @property
    def faults(self) -> list[str]:
        own = (error for name, errors in self.errors.items() if name != "initiative" for error in errors)
        return [*map(str, own), *(f"{each.label}: {error}" for each in self.numbers for error in each.errors)]

    def picked_grade(self) -> Grade:
        if self.sheet:
            return Grade(name="Foe", sheet=self.sheet.value())
        return self.grades[self.cleaned_data["grade"]]

    def picked_side(self) -> str:
        return str(self.cleaned_data["side"] or self.sides[1].id)
