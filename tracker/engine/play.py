"""The working copy of a fight that a command writes to, and what the engine may ask of the game meanwhile."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, NoReturn, Protocol, TypeVar, cast

from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.documents import Format, Json
from tracker.engine.maps.grids import Space
from tracker.engine.naming import settle_names
from tracker.engine.nouns import Nouns
from tracker.engine.prompts import Answer, Answers, ChoicePrompt, DicePrompt, NumberPrompt, Prompt
from tracker.engine.state import AnyFight, C, C_co, CharacterSnapshot, Combatant, F_co, Weapon, WeaponSnapshot
from tracker.engine.story import Event, Roll, Span, Story
from tracker.engine.visibility import GM, PLAYERS, Viewer, Words, insiders

T = TypeVar("T")
# The same in every game, since code that was written against the first release looks for these words.
NOT_THERE = "That combatant is no longer in the fight."
Audience = Callable[[Viewer], bool]


def _anyone(viewer: Viewer) -> bool:
    return True


@dataclass(frozen=True)
class Refused:
    reason: str
    # A rule of the game, which "Do it anyway" overrules, rather than something impossible.
    bendable: bool = False


class Refusal(Exception):
    """Abandons a run. Only `step` catches it."""

    def __init__(self, refused: Refused) -> None:
        self.refused = refused


class Unanswered(Exception):
    """Abandons a run until these prompts have answers."""

    def __init__(self, *prompts: Prompt) -> None:
        self.prompts = prompts


class Play(Generic[F_co, C_co]):
    """Rules read top to bottom against this. An unanswered prompt abandons the run, to be repeated with the answer."""

    # Whether anyone will read the log. Rules may skip work that is only for that.
    narrated = True

    def __init__(self, rules: Rules, fight: F_co, command: Command, answers: Answers) -> None:
        self.rules = rules
        self.fight = fight
        self.events: list[Event] = []
        # What Undo says that it will take back. It defaults to the first line logged.
        self.label = ""
        # Rolls so far, by key, kept in view while later prompts are open.
        self.rolls: dict[str, Roll] = {}
        self._answers = answers
        self._command = command

    @property
    def combatants(self) -> tuple[C_co, ...]:
        return cast("tuple[C_co, ...]", self.fight.combatants)

    @property
    def by_player(self) -> bool:
        return self._command.by_player

    def get(self, combatant_id: str) -> C_co:
        found = cast("C_co | None", self.fight.find(combatant_id))
        return found or self.refuse(NOT_THERE)

    def put(self, combatant: C) -> C:
        self.fight = self.fight.with_combatant(combatant)
        return combatant

    def settle_names(self) -> None:
        self.fight = settle_names(self.fight, by_side=self.rules.numbers_by_side)

    def refuse(self, reason: str) -> NoReturn:
        raise Refusal(Refused(reason))

    def check_rule(self, violation: str | None) -> None:
        """Refuse on a broken rule, unless the command says to do it anyway, which is logged."""
        if violation is None:
            return
        if not self._command.anyway:
            raise Refusal(Refused(violation, bendable=True))
        whole = Story(title=(Span("Done anyway: ", "warn"), Span(violation)))
        # The reason can hold a true name, so players are told only that it happened.
        bare = Story(title=(Span("Done anyway, against the usual rules.", "warn"),))
        doer = self.fight.find(self._command.controller(self.fight))
        about = [doer] if doer else []
        self.tell("overruled", lambda viewer: whole if viewer.gm else bare, about=about, private=not self.by_player)

    def dice(self, prompt: DicePrompt) -> Answer:
        """A pool that has shrunk since it was answered loses its last dice; one that has grown asks for the rest."""
        answer = self._answers.get(prompt.key, Answer())
        if answer.successes is not None and answer.counted_for == prompt.countable_as:
            return answer
        kept = Answer(faces=answer.faces[: prompt.count], by_app=answer.by_app[: prompt.count])
        if len(kept.faces) < prompt.count:
            raise Unanswered(replace(prompt, kept=kept))
        return kept

    def choose(self, prompt: ChoicePrompt) -> tuple[str, ...]:
        chosen = self._answers.get(prompt.key, Answer()).chosen
        if chosen is None or not prompt.accepts(chosen):
            raise Unanswered(prompt)
        return chosen

    def number(self, prompt: NumberPrompt) -> int:
        return int(self.choose(prompt)[0])

    def together(self, items: Iterable[T], ask: Callable[[T], Any]) -> list[Any]:
        """Ask of each item at once, so that nobody waits on another's dice."""
        results, waiting = [], list[Prompt]()
        for item in items:
            try:
                results.append(ask(item))
            except Unanswered as wait:
                waiting.extend(wait.prompts)
        if waiting:
            raise Unanswered(*waiting)
        return results

    def tell(
        self,
        kind: str,
        story: Callable[[Viewer], Story],
        *,
        about: Iterable[Combatant] = (),
        facts: Json | None = None,
        private: bool = False,
        only_if: Audience = _anyone,
    ) -> bool:
        """Log a story as each audience may know it. Says whether all players get it: not if it is about anyone unseen."""
        about, whole = tuple(about), story(GM)

        def for_player(viewer: Viewer) -> Story | None:
            return story(viewer) if not private and all(map(viewer.sees, about)) and only_if(viewer) else None

        public, facts = for_player(PLAYERS), facts or {}
        own = insiders(self.fight, by_side=self.rules.seats_take_sides)
        confided = {owner: told for owner, viewer in own.items() if (told := for_player(viewer)) != public}
        if self._command.secret and whole.rolls:
            self.log(
                Event(kind=kind, story=whole, public=None, withheld=public, withheld_confided=confided, facts=facts)
            )
            return False
        self.log(Event(kind=kind, story=whole, public=public, confided=confided, facts=facts))
        return public is not None

    def log(self, event: Event) -> None:
        self.events.append(event)
        if new := [owner for owner in event.confided if owner not in self.fight.confidants]:
            self.fight = replace(self.fight, confidants=(*self.fight.confidants, *new))

    def say_of_health(self, kind: str, combatant: Combatant, *words: Words, private: bool = False) -> None:
        """A line that tells how this combatant is doing."""
        self.say(kind, combatant, *words, private=private, only_if=lambda viewer: viewer.knows_health(combatant))

    def say_of_harm(self, target: Combatant, *words: Words) -> None:
        """For those who were not told of the latest attack, and can see what it did."""
        attack = next((event for event in reversed(self.events) if "blows" in event.facts), None)

        def missed_it(viewer: Viewer) -> bool:
            return viewer.knows_health(target) and not (attack and attack.told_to(viewer.own))

        if not target.hidden:
            self.say("struck", target, *words, only_if=missed_it)

    def say(self, kind: str, *words: Words, private: bool = False, only_if: Audience = _anyone) -> None:
        about = [word for word in words if isinstance(word, Combatant)]
        self.tell(
            kind,
            lambda viewer: Story(title=viewer.line(*words)),
            about=about,
            facts={"about": [combatant.id for combatant in about]},
            private=private,
            only_if=only_if,
        )


AnyPlay = Play[AnyFight, Combatant]


class Order(Protocol):
    """A turn order, as `turns.order.TurnOrder` explains it."""

    def takes_turns(self, combatant: Combatant) -> bool: ...
    def lists_by_side(self, fight: AnyFight) -> bool: ...
    def advance(self, play: AnyPlay) -> None: ...

    @property
    def rolled(self) -> bool: ...


class Rules(Protocol):
    """A game's rules. `rulesets.base.rules.Ruleset` explains each of these, and has a default for nearly all."""

    nouns: Nouns
    numbers_by_side: bool
    shares_spaces: bool
    seats_take_sides: bool
    explores: bool
    most_shift: int
    fight_format: Format[Any]
    settings_format: Format[Any]
    sheet_format: Format[Any]
    condition_format: Format[Any]

    def parse(self, data: Json) -> Command: ...
    def new_fight(self, settings: Json) -> AnyFight: ...
    def next_fight(self, ended: AnyFight, settings: Json) -> AnyFight: ...
    def after_a_fight(self, combatant: Combatant) -> Combatant: ...
    def order(self, fight: AnyFight) -> Order: ...
    def activation(self, fight: AnyFight, combatant_id: str) -> Command: ...
    def load_weapons(self, snapshots: tuple[WeaponSnapshot, ...]) -> tuple[Weapon[Any], ...]: ...
    def new_combatant(self, snapshot: CharacterSnapshot, **shared_fields: Any) -> Combatant: ...
    def stand_in(self, snapshot: CharacterSnapshot, id: str, side: str, settings: Any = None) -> Combatant: ...
    def fitted(self, combatant: Combatant, settings: Any) -> Combatant: ...
    def settings_changed(self, play: AnyPlay, before: Any) -> None: ...
    def varied(self, play: AnyPlay, copy: Combatant) -> Combatant: ...
    def with_sheet(self, combatant: Combatant, sheet: Any) -> Combatant: ...
    def with_condition(self, combatant: Combatant, condition: Json) -> Combatant: ...
    def picking_up(self, play: AnyPlay, combatant: Combatant, weapons: tuple[Weapon[Any], ...]) -> Combatant: ...
    def move(self, play: AnyPlay, mover: Combatant, to: Space, level: int | None) -> None: ...
    def put_down(self, play: AnyPlay, combatant: Combatant, to: Space, level: int | None) -> Combatant: ...
    def placed(self, play: AnyPlay, combatant: Combatant) -> None: ...
    def at_hand(self, fight: AnyFight, combatant: Combatant) -> set[str]: ...
    def unfinished(self, play: AnyPlay) -> str | None: ...
    def has_another_round(self, fight: AnyFight) -> bool: ...
    def fight_starting(self, play: AnyPlay) -> None: ...
    def round_started(self, play: AnyPlay) -> None: ...
    def turn_started(self, play: AnyPlay, combatant: Combatant) -> None: ...
    def turn_ended(self, play: AnyPlay, combatant: Combatant) -> None: ...
    def step_finished(self, play: AnyPlay) -> None: ...
    def fight_ending(self, play: AnyPlay) -> None: ...
