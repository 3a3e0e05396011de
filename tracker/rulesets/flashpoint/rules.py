"""Flashpoint, as the engine calls on it."""

from dataclasses import replace
from typing import Any

from tracker.engine.documents import Format
from tracker.engine.grids import Space
from tracker.engine.orders import ALTERNATING, BY_INITIATIVE, TurnOrder
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import Recruit
from tracker.rulesets.flashpoint import sheets
from tracker.rulesets.flashpoint.attack import Shoot
from tracker.rulesets.flashpoint.damage import with_wounds
from tracker.rulesets.flashpoint.explosions import ShootCube
from tracker.rulesets.flashpoint.overrides import SetHealth, SetShields, SetState
from tracker.rulesets.flashpoint.sheets import Sheet
from tracker.rulesets.flashpoint.state import Match, MatchPlay, Model
from tracker.rulesets.flashpoint.turns import Activate, Advance, Crouch, Sprint, reach


class FlashpointRules(Ruleset[Match, Model]):
    key = "flashpoint"
    title = "Halo: Flashpoint"
    version = 1
    side_names = ("Blue", "Red")
    played_by_side = True
    shares_spaces = True
    commands = (Shoot, ShootCube, Advance, Sprint, Crouch, Activate, SetHealth, SetShields, SetState)

    fight_format = Format("match", Match)
    settings_format = sheets.SETTINGS
    sheet_format = sheets.SHEET
    condition_format = sheets.CONDITION
    weapon_format = sheets.WEAPON

    def order(self, fight: Match) -> TurnOrder:
        return BY_INITIATIVE if fight.settings.rolled_initiative else ALTERNATING

    def enlist(self, recruit: Recruit, **shared_fields: Any) -> Model:
        sheet = sheets.SHEET.load(recruit.sheet)
        return Model(sheet=sheet, shields=sheet.shields, **shared_fields)

    def with_sheet(self, combatant: Model, sheet: Sheet) -> Model:
        shields_lost = combatant.sheet.shields - combatant.shields
        resized = replace(combatant, sheet=sheet, shields=max(0, sheet.shields - shields_lost))
        return with_wounds(resized, combatant.wounds if combatant.able else sheet.health)

    def move(self, play: MatchPlay, mover: Model, to: Space) -> None:
        steps = reach(play.fight, mover).get(to)
        if steps is None:
            play.obey(f"{mover.called} cannot get there: its Sprint is {mover.sheet.sprint}.")
        (Advance if steps and steps <= mover.sheet.advance else Sprint)(actor=mover.id).run(play)
        play.put(replace(play.get(mover.id), at=to))

    def round_started(self, play: MatchPlay) -> None:
        drained = [model for model in play.combatants if model.able and model.shields < model.sheet.shields]
        for model in drained:
            play.put(replace(model, shields=model.shields + 1))
        if play.fight.round > 1:
            play.say("recharged", "Every model regains a shield.")

    def turn_started(self, play: MatchPlay, combatant: Model) -> None:
        play.put(replace(combatant, actions=(), effort=0))
