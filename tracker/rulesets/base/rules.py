"""A game's rules, as the engine calls on them."""

from functools import cached_property
from typing import Any, Generic

from tracker.engine.command import Command
from tracker.engine.commands import (
    building,
    conditions,
    countdowns,
    doors,
    exploring,
    flow,
    mapping,
    ordering,
    reserves,
    roster,
    secrets,
    several,
    skipping,
)
from tracker.engine.copying import replace
from tracker.engine.documents import Format, Frozen, Json
from tracker.engine.maps.grids import Space
from tracker.engine.nouns import Nouns
from tracker.engine.play import Play
from tracker.engine.state import SIDE_IDS, C, CharacterSnapshot, F, Side, Weapon, WeaponSnapshot
from tracker.engine.turns.alternating import ALTERNATING
from tracker.engine.turns.order import TurnOrder


class Nothing(Frozen):
    """The document of a game that has no settings, no weapon numbers, or nothing that lasts between fights."""


class Ruleset(Generic[F, C]):
    # A game has to give these five. A blank sheet has to be valid: it stands in for one that is secret.
    key: str
    title: str
    combatant_type: type[C]
    fight_format: Format[F]
    sheet_format: Format[Any]

    # Stored with each journal entry. Raise it when a rule's result changes.
    version = 1
    commands: tuple[type[Command], ...] = ()
    turn_order: TurnOrder = ALTERNATING
    side_names: tuple[str, ...] = ("Party", "Foes")
    nouns = Nouns()
    settings_format: Format[Any] = Format("campaign’s settings page", Nothing)
    condition_format: Format[Any] = Format("character’s condition", Nothing)
    weapon_format: Format[Any] = Format("weapon profile", Nothing)

    # A player takes a whole side, rather than a character.
    seats_take_sides = False
    # Copies are counted within their side, and badges read B1, B2, R1.
    numbers_by_side = False
    # With no GM to ask, a player may “Do it anyway”.
    players_overrule = False
    # A player may arm their combatants from the campaign's whole list of weapons, and has their `belongings`.
    players_manage_gear = False
    # Players may try the starter library in the odds lab.
    library_is_public = False
    # The campaign has a table of wins and losses.
    keeps_standings = False
    # Several combatants can stand in one space of the map.
    shares_spaces = False
    # The players are one party, which can explore a map, in fog, while foes wait on it.
    explores = True
    # Players have characters of their own, with gear, and there is play between the fights.
    role_playing = True
    # A new campaign keeps its foes' numbers from the players.
    hides_foes_numbers = False
    # The most that a condition, or the GM's word on a check, can shift a roll by.
    most_shift = conditions.MOST_VALUE

    def new_fight(self, settings: Json) -> F:
        sides = tuple(Side(id, name) for id, name in zip(SIDE_IDS, self.side_names, strict=False))
        return self.fight_format.shape(sides=sides, settings=self.settings_format.load(settings))

    def next_fight(self, ended: F, settings: Json) -> F:
        """In the same place, with nobody in it yet."""
        fresh = self.new_fight(settings)
        return replace(fresh, sides=ended.sides, map=ended.map, rerolls_initiative=ended.rerolls_initiative)

    def after_a_fight(self, combatant: C) -> C:
        """As it goes on exploring, without whatever lasts only for a turn or two."""
        return combatant

    def parse(self, data: Json) -> Command:
        """Raises ValueError for an unknown or malformed command."""
        command_type = self.command_types.get(str(data.get("kind")))
        if command_type is None:
            raise ValueError(f"{self.title} has no such command.")
        return command_type.model_validate(data)

    @cached_property
    def command_types(self) -> dict[str, type[Command]]:
        of_the_map = (mapping, building, doors, exploring)
        modules = (roster, flow, ordering, reserves, conditions, countdowns, secrets, several, skipping, *of_the_map)
        shared = (command for module in modules for command in module.COMMANDS)
        return {command.model_fields["kind"].default: command for command in (*shared, *self.commands)}

    def load_weapons(self, snapshots: tuple[WeaponSnapshot, ...]) -> tuple[Weapon[Any], ...]:
        return tuple(
            Weapon(id=each.id, name=each.name, profile=each.profile, stats=self.weapon_format.load(each.stats))
            for each in snapshots
        )

    def stand_in(self, snapshot: CharacterSnapshot, id: str, side: str, settings: Any = None) -> C:
        """A combatant for a card or a calculation, outside any real fight."""
        fields = {
            "kind": snapshot.kind,
            "stem": snapshot.name,
            "name": snapshot.name,
            "face": snapshot.face,
            "weapons": self.load_weapons(snapshot.weapons),
        }
        combatant = self.new_combatant(snapshot, id=id, side=side, joined=0, **fields)
        return combatant if settings is None else self.fitted(combatant, settings)

    def fitted(self, combatant: C, settings: Any) -> C:
        """With whatever it carries of the settings, such as the steps of its track. Asked as it arrives, and at a refresh."""
        return combatant

    def settings_changed(self, play: Play[F, C], before: Any) -> None:
        """A fight has taken newer ones."""
        return

    def adopted(self, loaded: Any, current: Any) -> Any:
        """Settings from a file, made to go with the sheets of a campaign that has these."""
        return loaded

    def variation(self, settings: Any) -> str:
        """What `varied` does, in the words of its tick box. Empty if it does nothing."""
        return ""

    def varied(self, play: Play[F, C], copy: C) -> C:
        return copy

    def order(self, fight: F) -> TurnOrder:
        """For a game whose turn order depends on its settings."""
        return self.turn_order

    def activation(self, fight: F, combatant_id: str) -> Command:
        """The command that gives it the turn. An amendment keeps everyone's turns in their places by this."""
        return ordering.GiveTurn(who=combatant_id)

    def new_combatant(self, snapshot: CharacterSnapshot, **shared_fields: Any) -> C:
        """A combatant of this game, in the character's lasting condition."""
        sheet = self.sheet_format.load(snapshot.sheet)
        fresh = self.with_sheet(self.combatant_type(sheet=sheet, **shared_fields), sheet)
        return self.with_condition(fresh, snapshot.condition).with_uses(snapshot.used)

    def with_sheet(self, combatant: C, sheet: Any) -> C:
        """The combatant with another sheet, and its state brought within the new numbers."""
        return replace(combatant, sheet=sheet)

    def move(self, play: Play[F, C], mover: C, to: Space, level: int | None) -> None:
        """A move on the map in the mover's own turn. Unless a game says otherwise, people judge how far that can be."""
        play.say("moved", play.put(replace(mover, at=to)), " moves.")

    def with_condition(self, combatant: C, condition: Json) -> C:
        """The combatant as it comes to the fight, given what its record says when the fight begins."""
        return combatant

    def lasting_condition(self, combatant: C) -> Json | None:
        """What an ended fight leaves on the character's record, if anything."""
        return None

    def uses_of(self, stats: Any) -> int:
        """How many attacks a weapon has before the GM must refill it. 0 is no limit."""
        return 0

    def picking_up(self, play: Play[F, C], combatant: C, weapons: tuple[Weapon[Any], ...]) -> C:
        return replace(combatant, weapons=combatant.weapons + weapons)

    def at_hand(self, fight: F, combatant: C) -> set[str]:
        """The names of the weapons that it has no use for another of."""
        return {weapon.name for weapon in combatant.weapons}

    def put_down(self, play: Play[F, C], combatant: C, to: Space, level: int | None) -> C:
        """The combatant in a space that it was placed or dragged to, rather than moved to by the rules."""
        return replace(combatant, at=to)

    def placed(self, play: Play[F, C], combatant: C) -> None:
        """It has come onto the map."""
        return

    def fight_starting(self, play: Play[F, C]) -> None:
        """Just before round 1."""
        return

    def has_another_round(self, fight: F) -> bool:
        return True

    def is_last_turn(self, fight: F) -> bool:
        """Whether ending this turn ends the fight."""
        if fight.phase != "running" or self.has_another_round(fight):
            return False
        return all(c.acted or c.id == fight.current or not self.order(fight).takes_turns(c) for c in fight.combatants)

    def unfinished(self, play: Play[F, C]) -> str | None:
        """What would be lost if the turn ended now. It can be overruled."""
        return None

    def step_finished(self, play: Play[F, C]) -> None:
        """After every command, for whatever can follow from any of them, such as a win."""
        return

    def round_started(self, play: Play[F, C]) -> None:
        return None

    def turn_started(self, play: Play[F, C], combatant: C) -> None:
        """Also called, with `turn_ended`, as the order passes over someone who cannot act."""
        return

    def turn_ended(self, play: Play[F, C], combatant: C) -> None:
        return None

    def fight_ending(self, play: Play[F, C]) -> None:
        return None
