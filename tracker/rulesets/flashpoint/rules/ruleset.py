"""Flashpoint, as the engine calls on it."""

from typing import Any

from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.documents import Format
from tracker.engine.maps.grids import Space
from tracker.engine.state import CharacterSnapshot
from tracker.engine.story import Span
from tracker.engine.turns.alternating import ALTERNATING
from tracker.engine.turns.initiative import InitiativeOrder
from tracker.engine.turns.order import TurnOrder
from tracker.engine.turns.rounds import finish
from tracker.rulesets.base.rules import Ruleset
from tracker.rulesets.flashpoint.rules import (
    carrying,
    free_actions,
    gear,
    movement,
    mustering,
    orders,
    overrides,
    scoring,
    sheets,
)
from tracker.rulesets.flashpoint.rules import command_dice as dice
from tracker.rulesets.flashpoint.rules.assault import Assault
from tracker.rulesets.flashpoint.rules.cubes import Cube, no_room
from tracker.rulesets.flashpoint.rules.damage import with_wounds
from tracker.rulesets.flashpoint.rules.explosions import ShootCube
from tracker.rulesets.flashpoint.rules.forced_moves import Fall
from tracker.rulesets.flashpoint.rules.gadgets import GADGETS
from tracker.rulesets.flashpoint.rules.keywords import abilities_of
from tracker.rulesets.flashpoint.rules.nouns import NOUNS
from tracker.rulesets.flashpoint.rules.opposed_rolls import uses_left
from tracker.rulesets.flashpoint.rules.sheets import Sheet
from tracker.rulesets.flashpoint.rules.shooting import Shoot
from tracker.rulesets.flashpoint.rules.state import SHROUD_SCREEN, THREAT_SENSOR, Arm, Match, MatchPlay, Model, Owed
from tracker.rulesets.flashpoint.rules.turns import Activate, Pass, roll_off

BY_INITIATIVE = InitiativeOrder(dice=2, sides=6)


class FlashpointRules(Ruleset[Match, Model]):
    key = "flashpoint"
    title = "Halo: Flashpoint"
    version = 1
    side_names = ("Blue", "Red")
    nouns = NOUNS
    seats_take_sides = True
    explores = False
    role_playing = False
    numbers_by_side = True
    players_overrule = True
    players_manage_gear = True
    library_is_public = True
    keeps_standings = True
    shares_spaces = True
    commands = (
        Activate, Pass, Shoot, ShootCube, Assault, Fall, free_actions.Waive,
        movement.Advance, movement.Sprint, movement.FreeAdvance, movement.Crouch, movement.StandUp, movement.Respawn,
        dice.EnterCommandDice, dice.RerollDie, dice.KeepDie, dice.MarkDie, dice.SpecialOrder, dice.SecondModel, dice.GoFirst,
        gear.TakeItem, gear.DropItem, gear.Auxiliary, gear.Heal, gear.RaiseBarrier, gear.PlaceMarker, gear.RemoveMarker,
        scoring.Score, scoring.SetScenario, scoring.Concede, scoring.TypeResult, carrying.Carry, carrying.SayWhere,
        orders.GiveOrder, dice.RollExtraDie, mustering.Equip, mustering.SetTeamHas, mustering.NameVip, *GADGETS.values(),
        overrides.SetHealth, overrides.SetShields, overrides.SetState, overrides.SetLevel, overrides.DealWound,
    )  # fmt: skip

    combatant_type = Model
    fight_format = Format("match", Match)
    settings_format = sheets.SETTINGS
    sheet_format = sheets.SHEET
    condition_format = sheets.CONDITION
    weapon_format = sheets.WEAPON

    def order(self, fight: Match) -> TurnOrder:
        return BY_INITIATIVE if fight.settings.rolled_initiative else ALTERNATING

    def activation(self, fight: Match, combatant_id: str) -> Command:
        rolled = fight.settings.rolled_initiative
        return super().activation(fight, combatant_id) if rolled else Activate(who=combatant_id)

    def new_combatant(self, snapshot: CharacterSnapshot, **shared_fields: Any) -> Model:
        sheet = sheets.SHEET.load(snapshot.sheet)
        return Model(sheet=sheet, shields=sheet.shields, **shared_fields)

    def with_sheet(self, combatant: Model, sheet: Sheet) -> Model:
        shields_lost = combatant.sheet.shields - combatant.shields
        resized = replace(combatant, sheet=sheet, shields=max(0, sheet.shields - shields_lost))
        return with_wounds(resized, combatant.wounds if combatant.able else sheet.health)

    def picking_up(self, play: MatchPlay, combatant: Model, weapons: tuple[Arm, ...]) -> Model:
        return gear.pick_up(play, combatant, weapons)

    def move(self, play: MatchPlay, mover: Model, to: Space, level: int | None) -> None:
        movement.move_on_board(play, mover, to, level)

    def at_hand(self, fight: Match, combatant: Model) -> set[str]:
        return {weapon.name for weapon in combatant.weapons if uses_left(fight, combatant, weapon) != 0}

    def put_down(self, play: MatchPlay, combatant: Model, to: Space, level: int | None) -> Model:
        cube = Cube(to, combatant.level if level is None else level)
        play.check_rule(no_room(play.fight, cube, combatant))
        return replace(combatant, at=cube.at, level=cube.level)

    def placed(self, play: MatchPlay, combatant: Model) -> None:
        if combatant.just_moved and play.fight.current == combatant.id:
            movement.owe_assault_on_arrival(play, combatant)

    def fight_starting(self, play: MatchPlay) -> None:
        if not play.fight.settings.rolled_initiative:
            roll_off(play)
        for model in play.combatants:
            if abilities_of(play.fight, model).scouts:
                free_actions.owe(play, Owed(kind="scout", who=(model.id,)))

    def has_another_round(self, fight: Match) -> bool:
        return not 0 < fight.scenario.last_round <= fight.round

    def round_started(self, play: MatchPlay) -> None:
        for model in play.combatants:
            shields = min(model.shields + 1, model.sheet.shields) if model.able else 0
            play.put(replace(model, shields=shields, actions=(), effort=0, just_moved=False, boons=()))
        if play.fight.round > 1:
            play.say("recharged", "Every model regains a shield.")
        play.fight = replace(play.fight, claimed_start="", start_settled=bool(play.fight.claimed_start))
        play.fight = replace(play.fight, markers=tuple(m for m in play.fight.markers if m.name != SHROUD_SCREEN))
        dice.deal(play)

    def turn_started(self, play: MatchPlay, combatant: Model) -> None:
        play.put(replace(combatant, actions=(), effort=0, just_moved=False, came_from=None))

    def unfinished(self, play: MatchPlay) -> str | None:
        # The GM has both sides' free actions on screen, and so passes them up knowingly.
        return movement.still_to_enter(play.fight) or (free_actions.waiting(play.fight) if play.by_player else None)

    def turn_ended(self, play: MatchPlay, combatant: Model) -> None:
        # Skipping past a dead model's activation must not cost it its return.
        if not (combatant.able or combatant.out or combatant.committed):
            movement.respawn(play, combatant)
        if combatant.boons:
            play.put(replace(play.get(combatant.id), boons=tuple(b for b in combatant.boons if b == THREAT_SENSOR)))
        free_actions.lapse(play)

    def step_finished(self, play: MatchPlay) -> None:
        if any(marker.at and not (play.fight.map and play.fight.map.holds(marker.at)) for marker in play.fight.markers):
            gear.lift_stranded_markers(play)
        if play.fight.owed:
            free_actions.prune(play)
        if play.fight.phase == "running" and scoring.is_decided(play.fight):
            finish(play)

    def fight_ending(self, play: MatchPlay) -> None:
        play.fight = replace(play.fight, owed=())
        play.say("verdict", Span(f"{scoring.verdict(play.fight)}.", "strong"))
