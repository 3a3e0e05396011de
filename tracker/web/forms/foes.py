"""A foe from a name and a grade."""

from django import forms
from django.http import QueryDict

from tracker.engine.state import AnyFight
from tracker.rulesets.base.content import Grade
from tracker.rulesets.base.game import Game
from tracker.web.forms.base import name_field
from tracker.web.forms.fights import CommandForm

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

    def picked_grade(self) -> Grade:
        return self.grades[self.cleaned_data["grade"]]

    def picked_side(self) -> str:
        return str(self.cleaned_data["side"] or self.sides[1].id)
