"""A whole game as the rest of the app meets it: rules, presentation, starter content and rules page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tracker.analysis.analyst import Analyst, OddsAnalyst
from tracker.engine.faces import Face
from tracker.engine.maps.terrain import Map, resized
from tracker.engine.nouns import Nouns
from tracker.rulesets.base.checks import Checks
from tracker.rulesets.base.columns import Columns
from tracker.rulesets.base.content import (
    Grade,
    Library,
    Rulebook,
    Sample,
    StartingPoint,
)
from tracker.rulesets.base.presenter import Presenter
from tracker.rulesets.base.rules import Ruleset
from tracker.rulesets.base.squads import SquadRules


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """Only the first two are needed. The screens for whatever else a game lacks are left out."""

    rules: Ruleset[Any, Any]
    presenter: Presenter[Any, Any]
    short_title: str = ""
    blurb: str = ""
    library: Library = Library(summary="")
    # For a game whose rules are its settings. The first is the usual one, and the sample's.
    starting_points: tuple[StartingPoint, ...] = ()
    # For quick foes, from the weakest up.
    grades: tuple[Grade, ...] = ()
    # Made up on the spot too, but no foes: a bystander, an object.
    extras: tuple[Grade, ...] = ()
    # For the GM to ask for at any time.
    checks: Checks[Any, Any] | None = None
    # For importing and exporting spreadsheets.
    columns: Columns | None = None
    # For the odds lab and, if it is a whole `Analyst`, the forecast.
    analyst: OddsAnalyst[Any, Any] | None = None
    # For players’ own squads, the lobby and events.
    squads: SquadRules | None = None
    sample: Sample | None = None
    # What the map form starts from.
    blank_map: Map = Map(kind="square", terrain=resized((), 20, 12))
    # The rules page for a campaign's settings.
    rulebook: Callable[[Any], Rulebook] | None = None

    @property
    def name(self) -> str:
        return self.short_title or self.rules.title

    def starting_point(self, key: str = "") -> StartingPoint:
        if self.starting_points:
            return min(self.starting_points, key=lambda each: each.key != key)
        return StartingPoint(key="", title="", settings=self.rules.settings_format.shape(), library=self.library)

    @property
    def stock_weapons(self) -> set[str]:
        """The names of all that it comes with."""
        libraries = (self.library, *(each.library for each in self.starting_points))
        return {weapon.name for library in libraries for weapon in library.weapons}

    @property
    def nouns(self) -> Nouns:
        return self.rules.nouns

    @property
    def forecaster(self) -> Analyst[Any, Any] | None:
        return self.analyst if isinstance(self.analyst, Analyst) else None

    @property
    def has_rulebook(self) -> bool:
        """For Django's templates, which would call `rulebook` to test it."""
        return self.rulebook is not None

    @property
    def can_amend(self) -> bool:
        return type(self.presenter).revise is not Presenter.revise

    def face_for(self, name: str, face: Face) -> Face:
        """What it lacks comes from the library's character of that name, or else from the name itself."""
        usual = self.library.faces.get(name, Face())
        return Face(face.icon or usual.icon, face.colour or usual.colour, face.portrait).completed(name)
