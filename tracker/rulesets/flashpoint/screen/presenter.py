"""How Flashpoint's models and records look on screen."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from tracker.controls.actions import Actions, Composer, Tap
from tracker.controls.draft import DraftFields
from tracker.controls.parts import Box, Button, Chip, Field, Menu, Part, Tag, request_for
from tracker.controls.sheets import SheetLayout
from tracker.controls.status import Cell, Gauge, Result, Status, Track, emptying
from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.maps.grids import Space
from tracker.engine.permissions import may
from tracker.engine.prompts import Option
from tracker.engine.story import Span, count, signed
from tracker.engine.visibility import Viewer
from tracker.rulesets.base.presenter import Presenter
from tracker.rulesets.flashpoint.rules.command_dice import EnterCommandDice
from tracker.rulesets.flashpoint.rules.cubes import MOST_LEVEL
from tracker.rulesets.flashpoint.rules.damage import health_tone
from tracker.rulesets.flashpoint.rules.forced_moves import Fall
from tracker.rulesets.flashpoint.rules.free_actions import reminder
from tracker.rulesets.flashpoint.rules.gadgets import GADGETS
from tracker.rulesets.flashpoint.rules.gear import DropItem, TakeItem
from tracker.rulesets.flashpoint.rules.keywords import ITEMS, by_hand
from tracker.rulesets.flashpoint.rules.overrides import (
    POSTURES,
    STATE_NAMES,
    DealWound,
    SetHealth,
    SetLevel,
    SetShields,
    SetState,
    State,
)
from tracker.rulesets.flashpoint.rules.scoring import outcome, playing_sides, verdict, winner
from tracker.rulesets.flashpoint.rules.sheets import Settings, Sheet, WeaponStats
from tracker.rulesets.flashpoint.rules.state import Match, Model
from tracker.rulesets.flashpoint.rules.turns import Activate
from tracker.rulesets.flashpoint.screen import cards, match
from tracker.rulesets.flashpoint.screen.actions import actions
from tracker.rulesets.flashpoint.screen.amending import revise
from tracker.rulesets.flashpoint.screen.draft import FlashpointDraft
from tracker.rulesets.flashpoint.screen.extras import objective_fields, where_it_went


class FlashpointPresenter(Presenter[Match, Model]):
    draft_type = FlashpointDraft

    def status(self, fight: Match, combatant: Model, viewer: Viewer) -> Status:
        who, sheet, left = combatant.id if viewer.gm else "", combatant.sheet, combatant.health_left
        shields = Track(
            shape="shield",
            name="Shields",
            cells=_cells(who, "shields", combatant.shields, sheet.shields),
            spoken=f"{combatant.shields} of {sheet.shields}",
            tone="accent",
        )
        health = Track(
            shape="pip",
            name="Health",
            cells=_cells(who, "Health", left, sheet.health),
            spoken=f"{left} of {sheet.health}" if left else "Dead",
            text=f"{left}/{sheet.health}",
            tone=health_tone(left, sheet.health),
        )
        if not combatant.able:
            words = "Dead · out of the match" if combatant.out else "Dead · returns on activation"
            return Status(tracks=(replace(health, cells=(), text="Dead" if fight.phase == "ended" else words),))
        tags = (
            *([Tag(f"Has the {combatant.carrying.lower()}", "accent")] if combatant.carrying else []),
            *([Tag("VIP", "accent")] if combatant.vip else []),
            *([Tag("Pinned", "warn")] if combatant.pinned else []),
            *([Tag("Crouched")] if combatant.crouched else []),
            *([Tag(f"Level {combatant.level}")] if combatant.level and combatant.at else []),
            *(Tag(item, "good") for item in combatant.items),
            *(Tag(f"{boon} on", "accent") for boon in combatant.boons),
        )
        return Status(tracks=(shields, health) if sheet.shields else (health,), tags=tags)

    def headline(self, fight: Match, combatant: Model) -> str:
        return _stat_line(combatant.sheet)

    def sheet(self, fight: Match, combatant: Model) -> tuple[Field, ...]:
        keywords = combatant.sheet.keywords
        lines = {
            "Keywords": ", ".join(f"{k} – apply by hand" if by_hand([k]) else str(k) for k in keywords),
            "Weapons": "; ".join(
                f"{w.title}{cards.uses(fight, combatant, w)}: {self.describe_weapon(w.stats, fight.settings)}"
                for w in combatant.weapons
            ),
        }
        return tuple(Field(label, (Span(text),)) for label, text in lines.items() if text)

    def sheet_layout(self, fight: Match, combatant: Model) -> SheetLayout:
        return cards.layout(fight, combatant)

    def corrections(self, fight: Match, combatant: Model) -> tuple[Field, ...]:
        postures = [Field("State", _state_chips(combatant, POSTURES))] if combatant.able else []
        # A death that is set by hand scores nothing, so that is left to the GM.
        return *_track_fields(combatant, least_health=1), *postures

    def wounds_for_several(self) -> dict[str, Command]:
        return {"Deal 1 wound": DealWound(who=""), "Pinned": SetState(who="", state="pinned", on=True)}

    def overrides(self, fight: Match, combatant: Model) -> tuple[Field, ...]:
        who, states = combatant.id, _state_chips(combatant, STATE_NAMES)
        if not combatant.able:
            return *_track_fields(combatant), Field("State", states[len(POSTURES) :])
        levels = tuple(Option(str(n), f"Level {n}") for n in range(MOST_LEVEL + 1))
        level = Menu(
            label="Level",
            field="level",
            options=levels,
            value=str(combatant.level),
            request=request_for(SetLevel(who=who)),
        )
        state = Field("State", (*states, *([level] if combatant.at else [])))
        return *_track_fields(combatant), state, *self.belongings(fight, combatant)

    def belongings(self, fight: Match, combatant: Model) -> tuple[Field, ...]:
        who = combatant.id
        drops = (Option("", "Falls…"), *(Option(str(n), f"Falls {n} levels") for n in range(2, 5)))
        fall = Menu(label="Fall", field="levels", options=drops, value="", request=request_for(Fall(who=who)))
        known = (Option("", "Picks up…"), *(Option(name, name) for name in sorted([*ITEMS, *GADGETS])))
        items: tuple[Part, ...] = (
            *(
                Button(
                    label=f"{'Drop' if item in GADGETS else 'Use or drop'} {item}",
                    request=request_for(DropItem(who=who, item=item)),
                )
                for item in combatant.items
            ),
            Menu(
                label="Pick up an item", field="item", options=known, value="", request=request_for(TakeItem(who=who))
            ),
            Box(label="Another item’s name", field="item", request=request_for(TakeItem(who=who))),
        )
        return Field("Items", (*items, *([fall] if fight.phase == "running" else []))), *objective_fields(
            fight, combatant
        )

    def situation(self, fight: Match, viewer: Viewer) -> tuple[Part, ...]:
        return match.situation(fight, viewer)

    def scores(self, fight: Match) -> dict[str, int]:
        return {side: fight.score(side) for side in playing_sides(fight)}

    def brief(self, fight: Match) -> str:
        return match.brief(fight.scenario)

    def verdict(self, fight: Match) -> str:
        if fight.typed:
            return f"{verdict(fight)}, as the organiser has typed"
        return verdict(fight) + (" by concession" if fight.conceded else "")

    def gauge(self, combatant: Model) -> Gauge:
        left, full = combatant.health_left, combatant.sheet.health
        return Gauge(left, full, f"{left}/{full}" if left else "Dead", health_tone(left, full))

    def result(self, fight: Match) -> Result:
        text, scores = outcome(fight)
        return Result(text=text, winner=winner(fight), scores=scores)

    def revise(self, fight: Match, attack: Command, draft: DraftFields) -> Composer:
        return revise(fight, attack, FlashpointDraft(draft))

    def side_fields(self, fight: Match, side: str, viewer: Viewer) -> tuple[Field, ...]:
        return match.side_fields(fight, side, viewer)

    def fight_controls(self, fight: Match, draft: DraftFields) -> tuple[Field, ...]:
        return match.controls(fight, FlashpointDraft(draft))

    def questions(self, fight: Match) -> tuple[Field, ...]:
        return *match.free_moves(fight), *where_it_went(fight)

    def free_actions(self, fight: Match) -> tuple[tuple[Model, str], ...]:
        return tuple((model, reminder(fight, owed)) for owed in fight.owed if (model := fight.find(owed.who[0])))

    def interrupter(self, fight: Match) -> Model | None:
        return next((fight.find(owed.who[0]) for owed in fight.owed if owed.targets), None)

    def rolls_owed(self, fight: Match) -> tuple[Command, ...]:
        return tuple(EnterCommandDice(side=side) for side in playing_sides(fight) if fight.team(side).dice_owed)

    def tap(self, fight: Match, draft: DraftFields) -> Tap | None:
        return match.tap(fight, FlashpointDraft(draft))

    def markers(self, fight: Match) -> tuple[tuple[Space, str], ...]:
        carried = ((model.at, model.carrying) for model in fight.combatants if model.at and model.carrying)
        return *((marker.at, match.marker_name(marker)) for marker in fight.markers if marker.at), *carried

    def actions(self, fight: Match, actor: Model, draft: DraftFields, viewer: Viewer) -> Actions:
        # A player does not spend the defender's dice.
        return actions(fight, actor, FlashpointDraft(draft), offer_defence_dice=viewer.gm)

    def shift_name(self, value: int) -> str:
        return f"{signed(value)} {'die' if abs(value) == 1 else 'dice'}"

    def row_button(self, fight: Match, combatant: Model, viewer: Viewer) -> Button | None:
        if fight.phase != "running" or fight.settings.rolled_initiative or fight.current == combatant.id:
            return None
        activate = Activate(who=combatant.id)
        label = "Activate first" if not viewer.gm and activate.changes_who_starts(fight, combatant) else "Activate"
        return (
            None
            if activate.objection(fight, combatant) or not may(viewer, activate, fight)
            else Button(label=label, request=request_for(activate))
        )

    def describe_sheet(self, sheet: Sheet, settings: Settings) -> str:
        return " · ".join(
            [_stat_line(sheet), f"Health {sheet.health}", *map(str, sheet.keywords), *_cost(sheet.points)]
        )

    def describe_weapon(self, stats: WeaponStats, settings: Settings) -> str:
        reach = "Close combat" if stats.range is None else f"Range {stats.range}"
        return " · ".join([reach, f"AP {stats.ap}", *map(str, stats.keywords)])

    def describe_imported_weapon(self, stats: WeaponStats, settings: Settings) -> str:
        return " · ".join([self.describe_weapon(stats, settings), *_cost(stats.points)])


def _cost(points: int | None) -> list[str]:
    return [] if points is None else [count(points, "point")]


def _track_fields(model: Model, least_health: int = 0) -> tuple[Field, ...]:
    def numbers(value: int, most: int, setter: Callable[[int], Command]) -> tuple[Chip, ...]:
        return tuple(Chip(label=str(n), on=n == value, request=request_for(setter(n))) for n in range(most + 1))

    who, sheet = model.id, model.sheet
    shields = Field("Shields", numbers(model.shields, sheet.shields, lambda n: SetShields(who=who, shields=n)))
    health = Field(
        "Health", numbers(model.health_left, sheet.health, lambda n: SetHealth(who=who, left=n))[least_health:]
    )
    return (shields, health) if sheet.shields and model.able else (health,)


def _state_chips(model: Model, states: Iterable[State]) -> tuple[Chip, ...]:
    return tuple(
        Chip(label=STATE_NAMES[state], on=on, request=request_for(SetState(who=model.id, state=state, on=not on)))
        for state in states
        for on in [bool(getattr(model, state))]
    )


def _stat_line(sheet: Sheet) -> str:
    return (
        f"Speed {sheet.advance}-{sheet.sprint} · Ranged {sheet.ranged}+ · Fight {sheet.fight}+ · "
        f"Survive {sheet.survive}+ · Armour {sheet.armour}"
    )


@lru_cache(maxsize=4096)
def _cells(settable: str, name: str, value: int, size: int) -> tuple[Cell, ...]:
    """`settable` is the model's id, for someone who may set the track."""

    def setting(to: int) -> Command:
        return SetHealth(who=settable, left=to) if name == "Health" else SetShields(who=settable, shields=to)

    return tuple(
        Cell(lit, f"Set {name} to {to}", request_for(setting(to)) if settable else "")
        for lit, to in emptying(value, size)
    )
