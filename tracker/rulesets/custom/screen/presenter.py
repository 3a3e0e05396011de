"""How its creatures and records look on screen."""

from collections.abc import Sequence
from typing import Any

from tracker.controls.actions import Actions, Composer
from tracker.controls.draft import DraftFields, drafting
from tracker.controls.parts import Amount, Box, Button, Chip, Field, Part, Tag, Term, request_for
from tracker.controls.sheets import SheetLayout, Stat, StatBlock, WeaponRow
from tracker.controls.status import Cell, Gauge, Status, Track, emptying
from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.prompts import Option
from tracker.engine.state import CharacterSnapshot, Effect
from tracker.engine.story import Span, Story, count, signed
from tracker.engine.visibility import Viewer
from tracker.rulesets.base.presenter import Presenter
from tracker.rulesets.base.rules import Ruleset
from tracker.rulesets.custom.rules.attack import Attack
from tracker.rulesets.custom.rules.healing import Deal
from tracker.rulesets.custom.rules.movement import measured
from tracker.rulesets.custom.rules.overrides import KeepTurn, MoveMeter, SetLeft, ShowHealth
from tracker.rulesets.custom.rules.settings import Meter, Settings, Shown
from tracker.rulesets.custom.rules.sheets import Condition, Sheet, WeaponStats
from tracker.rulesets.custom.rules.state import TONES, Creature, CustomFight
from tracker.rulesets.custom.rules.turns import GoNow, order_for
from tracker.rulesets.custom.rules.written import typed
from tracker.rulesets.custom.screen.actions import CustomDraft, actions, revise_attack
from tracker.rulesets.custom.screen.example import worked_example
from tracker.rulesets.custom.screen.words import shifts_for, with_numbers

WAYS = (Option("damage", "Damage"), Option("half", "Half"), Option("heal", "Heal"), Option("temporary", "Temporary"))
SHOWN: dict[Shown, str] = {"number": "Its exact health", "word": "A word for it", "nothing": "Neither"}
STATS_IN_A_LINE, TILES_IN_A_ROW = 6, 4
SHEET_LABELS = {"block": "Stat block", "hit_dice": "Hit points’ formula", "attack": "Own attack"}


class CustomPresenter(Presenter[CustomFight, Creature]):
    draft_type = CustomDraft
    secrets = ("numbers",)

    def __init__(self, rules: Ruleset[Any, Any]) -> None:
        self.rules = rules

    def gauge(self, combatant: Creature) -> Gauge:
        word = combatant.health if combatant.track or combatant.lost else Span("Unhurt", "good")
        return Gauge(combatant.left, combatant.most, word.text, word.tone)

    def status(self, fight: CustomFight, combatant: Creature, viewer: Viewer) -> Status:
        c, moved = combatant, [m for m in _meters(fight, combatant) if combatant.meters.get(m.key)]
        tags = [
            *([Tag(f"+{c.temporary} temporary", "accent")] if c.temporary else []),
            *([Tag(c.health.text, "bad")] if not (c.able or (c.track and viewer.knows_health(c))) else []),
            *(Tag(f"{meter.name} {c.meter(meter)}/{c.sheet.most_of(meter)}") for meter in moved),
        ]
        if not viewer.knows_health(c):
            status = Status(tracks=(), tags=tuple(tags))
            return (
                replace(status, looks=Tag(c.looks, TONES[c.looks] if c.looks != "Unhurt" else "muted"))
                if c.looks
                else status
            )
        may_set = viewer.gm and fight.phase != "ended"
        if c.track:
            return Status(tracks=(_track(c, may_set=may_set),), tags=tuple(tags), steps=_steps(c, may_set=may_set))
        dealing = drafting(selected=c.id, looking="on", dealing="on") if may_set else ""
        points = replace(self.gauge(c).as_number(), draft=dealing)
        return Status(tracks=(points,), tags=tuple(tags))

    def actions(self, fight: CustomFight, actor: Creature, draft: DraftFields, viewer: Viewer) -> Actions:
        return actions(fight, actor, CustomDraft(draft), viewer)

    def revise(self, fight: CustomFight, attack: Command, draft: DraftFields) -> Composer:
        assert isinstance(attack, Attack)
        return revise_attack(fight, attack, CustomDraft(draft))

    def example(self, settings: Settings, cast: Sequence[CharacterSnapshot]) -> Story | None:
        return worked_example(self.rules, settings, cast)

    def sheet_layout(self, fight: CustomFight, combatant: Creature) -> SheetLayout:
        settings, sheet = fight.settings, combatant.sheet
        stats = sheet.values(settings)
        tiles = [Stat(name, str(value).replace("-", "−")) for name, value in stats.items()]
        tiles += [Stat(m.name, f"{combatant.meter(m)}/{sheet.most_of(m)}") for m in _meters(fight, combatant)]
        rows = -(-len(tiles) // TILES_IN_A_ROW)

        def cell(written: str) -> str:
            return with_numbers(settings.formula(written), stats) if written else "–"

        weapons = (
            WeaponRow(
                w.title,
                (
                    cell(w.stats.attack),
                    cell(w.stats.damage),
                    measured(w.stats.range, settings) if w.stats.range else "–",
                ),
            )
            for w in combatant.arsenal
            if w.id != "own" or sheet.own_weapon
        )
        notes = tuple(Term(effect.name, effect.note) for effect in combatant.effects if effect.note)
        return SheetLayout(
            stats=tuple(tuple(tiles[n * len(tiles) // rows : (n + 1) * len(tiles) // rows]) for n in range(rows)),
            weapon_heads=("Attack", "Damage", "Range"),
            weapons=tuple(weapons),
            traits=(Field("Conditions", notes),) if notes else (),
            block=StatBlock(text=typed(sheet.block, settings.names), stats=tuple(stats)) if sheet.block else None,
        )

    def overrides(self, fight: CustomFight, combatant: Creature) -> tuple[Field, ...]:
        who, health, *meters = combatant.id, *self.corrections(fight, combatant)
        keeping = request_for(KeepTurn(who=who, on=not combatant.keeps_turn))
        is_asked = combatant.keeps_turn or not (combatant.able or combatant.dead)
        shown = (
            Chip(label=words, on=how == combatant.shown, request=request_for(ShowHealth(who=who, shown=how)))
            for how, words in SHOWN.items()
        )
        return (
            Field("Track", _steps(combatant, may_set=True)),
            health,
            Field(
                "Down", (Chip(label="Keeps its turn", on=combatant.keeps_turn, request=keeping),) if is_asked else ()
            ),
            *meters,
            Field("Players see", tuple(shown) if combatant.kind != "player" else ()),
        )

    def corrections(self, fight: CustomFight, combatant: Creature) -> tuple[Field, ...]:
        meters = (Field(meter.name, _meter_controls(combatant, meter)) for meter in _meters(fight, combatant))
        return *self.controls_for_several(fight, (combatant.id,)), *meters

    def controls_for_several(self, fight: CustomFight, ids: tuple[str, ...]) -> tuple[Field, ...]:
        label, ways = ("Steps", WAYS[:-1]) if fight.settings.track else ("Hit points", WAYS)
        return (
            Field(
                label, (Amount(label=f"{label} to deal or heal", request=request_for(Deal(targets=ids)), ways=ways),)
            ),
        )

    def row_button(self, fight: CustomFight, combatant: Creature, viewer: Viewer) -> Button | None:
        command = GoNow(who=combatant.id)
        if fight.phase != "running" or order_for(fight.settings).rolled or combatant.id == fight.current:
            return None
        is_open = command.objection(fight, combatant) is None and viewer.owns(command.controller(fight))
        return Button(label="Go now", request=request_for(command)) if is_open else None

    def shifts(self, settings: Settings) -> tuple[int, ...]:
        return shifts_for(settings)

    def stats(self, sheet: Sheet, settings: Settings) -> dict[str, int]:
        return sheet.values(settings)

    def sheet_label(self, path: tuple[str, ...], settings: Settings) -> str:
        if path[1:]:
            named = settings.stats if path[0] == "stats" else settings.meters
            return next((each.name for each in named if each.key == path[1]), path[1])
        return SHEET_LABELS.get(path[0]) or super().sheet_label(path, settings)

    def sheet_text(self, text: str, settings: Settings) -> str:
        return typed(text, settings.names)

    def saved_conditions(self, settings: Settings) -> dict[str, Effect]:
        return {
            f"{each.name} {signed(each.modifier)}" if each.modifier else each.name: Effect(
                id="", name=each.name, value=each.modifier, rolls=each.rolls, note=each.note, tick=each.tick
            )
            for each in settings.conditions
        }

    def describe_sheet(self, sheet: Sheet, settings: Settings) -> str:
        dice = f" ({settings.formula(sheet.hit_dice)})" if sheet.hit_dice else ""
        points = [] if settings.track else [count(sheet.hit_points, "hit point") + dice]
        stats = [f"{name} {value}" for name, value in sheet.values(settings).items()][:STATS_IN_A_LINE]
        own = sheet.own_weapon
        return " · ".join([*points, *stats, *([self.describe_weapon(own, settings)] if own else [])])

    def describe_weapon(self, stats: WeaponStats, settings: Settings) -> str:
        against = settings.names.get(stats.against.stat, str(stats.against.number)) if stats.against else ""
        attack = f"{settings.formula(stats.attack)} to hit" if stats.attack else "you judge the hit"
        damage = f"{settings.formula(stats.damage)} damage" if stats.damage else "you type the damage"
        reach = [measured(stats.range, settings)] if stats.range else []
        return " · ".join([attack + (f", against {against}" if stats.against else ""), damage, *reach])

    def describe_condition(self, condition: Condition) -> Span:
        if condition.dead:
            return Span("Dead", "bad")
        if not condition.lost:
            return Span("Unhurt", "good")
        return Span(condition.step_name or f"{count(condition.lost, 'hit point')} short", "hurt")

    def fit_to_fight(self, condition: Condition) -> bool:
        return not condition.dead


def _meters(fight: CustomFight, creature: Creature) -> list[Meter]:
    return [meter for meter in fight.settings.meters if creature.sheet.most_of(meter)]


def _meter_controls(creature: Creature, meter: Meter) -> tuple[Part, ...]:
    def request(by: int) -> str:
        return request_for(MoveMeter(who=creature.id, meter=meter.key, by=by))

    return (
        Button(label="−1", request=request(-1), repeats=True),
        Button(label="+1", request=request(1), repeats=True),
        Box(label="Now", field="value", value=str(creature.meter(meter)), request=request(0), numeric=True),
        Span(f"of {creature.sheet.most_of(meter)}", "muted"),
    )


def _setting(creature: Creature, left: int, *, may_set: bool) -> str:
    return request_for(SetLeft(who=creature.id, left=left)) if may_set else ""


def _track(creature: Creature, *, may_set: bool) -> Track:
    cells = tuple(
        Cell(lit, f"Set to {creature.track[creature.most - left].name}", _setting(creature, left, may_set=may_set))
        for lit, left in emptying(creature.left, creature.most)
    )
    word = creature.health
    return Track(shape="bar", name="Health", cells=cells, spoken=word.text, text=word.text, tone=word.tone)


def _steps(creature: Creature, *, may_set: bool) -> tuple[Chip, ...]:
    return tuple(
        Chip(
            label=step.name,
            on=lost == creature.lost,
            request=_setting(creature, creature.most - lost, may_set=may_set),
            tone=TONES[replace(creature, lost=lost).word],
        )
        for lost, step in enumerate(creature.track)
    )
