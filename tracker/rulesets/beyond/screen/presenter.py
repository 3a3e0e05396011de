"""How Beyond's fighters and records look on screen."""

from functools import lru_cache
from typing import get_args

from tracker.controls.actions import Actions, Composer
from tracker.controls.draft import DraftFields
from tracker.controls.parts import Button, Chip, Field, Part, Tag, Term, request_for
from tracker.controls.sheets import SheetLayout, Stat, WeaponRow
from tracker.controls.status import Cell, Gauge, Status, Track, emptying
from tracker.engine.command import Command
from tracker.engine.state import Effect, Weapon
from tracker.engine.story import Span, count
from tracker.engine.visibility import GM, Viewer
from tracker.rulesets.base.presenter import Presenter
from tracker.rulesets.beyond.rules.attack import Attack
from tracker.rulesets.beyond.rules.blast import Blast
from tracker.rulesets.beyond.rules.damage import TONES
from tracker.rulesets.beyond.rules.dice import shift_name
from tracker.rulesets.beyond.rules.overrides import STATE_NAMES, Refill, SetDown, SetState, SetWound, SetZeroG, Worsen
from tracker.rulesets.beyond.rules.sheets import Condition, Settings, Sheet, WeaponStats, Wound
from tracker.rulesets.beyond.rules.state import BeyondFight, DownKind, Fighter
from tracker.rulesets.beyond.screen.actions import actions
from tracker.rulesets.beyond.screen.blasts import revise_blast
from tracker.rulesets.beyond.screen.draft import BeyondDraft
from tracker.rulesets.beyond.screen.rolls import revise_attack


class BeyondPresenter(Presenter[BeyondFight, Fighter]):
    draft_type = BeyondDraft

    def status(self, fight: BeyondFight, combatant: Fighter, viewer: Viewer) -> Status:
        words = tuple((step, combatant.word_for(step)) for step in combatant.track)
        track, steps = _wound_track(
            combatant.id if viewer.gm else "", words, combatant.wound, self.gauge(combatant).word
        )
        has_a_fate = not (combatant.able or combatant.dead or combatant.is_object) and viewer.knows_health(combatant)
        is_fighting = fight.phase != "ended"
        tags = [
            *([Tag("Aiming", "good")] if combatant.aim and is_fighting else []),
            *([Tag("Assisted", "good")] if combatant.assisted and is_fighting else []),
            *([_down_tag(combatant)] if has_a_fate else []),
            *([Tag("In cover")] if combatant.in_cover else []),
        ]
        return Status(tracks=(track,), tags=tuple(tags), steps=steps)

    def headline(self, fight: BeyondFight, combatant: Fighter) -> str:
        return self.describe_sheet(combatant.sheet, fight.settings)

    def sheet(self, fight: BeyondFight, combatant: Fighter) -> tuple[Field, ...]:
        sheet, settings = combatant.sheet, fight.settings
        lines = {
            "Attributes": [f"{a.name} {sheet.attributes.get(a.key, 0)}" for a in settings.attributes],
            "Careers": [str(career) for career in sheet.careers],
            "Weapons": [f"{w.title} ({self.describe_weapon(w.stats, settings)})" for w in combatant.weapons],
            "Mook": ["Down on any hit"] if sheet.mook else [],
            "Morphotype": [sheet.morphotype] if sheet.morphotype else [],
            "Edges": [str(edge) for edge in sheet.edges],
            "Drawbacks": [str(drawback) for drawback in sheet.drawbacks],
        }
        return tuple(Field(label, (Span(", ".join(items)),)) for label, items in lines.items() if items)

    def sheet_layout(self, fight: BeyondFight, combatant: Fighter) -> SheetLayout:
        sheet, settings = combatant.sheet, fight.settings
        abilities = {
            "Initiative": sheet.initiative,
            "Melee": sheet.melee,
            "Ranged": sheet.ranged,
            "Defense": settings.defense_base + sheet.defense,
        }
        return SheetLayout(
            stats=(
                tuple(Stat(name, str(value)) for name, value in abilities.items()),
                tuple(Stat(each.name, str(sheet.attributes.get(each.key, 0))) for each in settings.attributes),
            ),
            weapon_heads=("With", "Bands"),
            weapons=tuple(
                WeaponRow(
                    weapon.title,
                    (settings.attribute(weapon.stats.attribute).name, _bands(weapon.stats, settings) or "Melee"),
                    _traits(combatant, weapon, settings),
                )
                for weapon in combatant.weapons
            ),
            traits=tuple(each for each in self.sheet(fight, combatant) if each.label not in ("Attributes", "Weapons")),
        )

    def overrides(self, fight: BeyondFight, combatant: Fighter) -> tuple[Field, ...]:
        states = tuple(
            Chip(label=name, on=on, request=request_for(SetState(who=combatant.id, state=state, on=not on)))
            for state, name in STATE_NAMES.items()
            for on in [bool(getattr(combatant, state))]
        )
        now = "dead" if combatant.dead else combatant.down
        kinds = tuple(
            Chip(
                label=kind.capitalize(),
                on=kind == now,
                request=request_for(SetDown(who=combatant.id, down=kind)),
                tone="bad",
            )
            for kind in (*get_args(DownKind), "dead")
        )
        wound = Field("Wound", self.status(fight, combatant, GM).steps)
        refills = tuple(
            Button(label=f"Refill {name}", request=request_for(Refill(who=combatant.id, weapon=name)))
            for name in dict.fromkeys(weapon.name for weapon in combatant.weapons)
            if combatant.uses_gone.get(name)
        )
        how = Field("State", states) if combatant.able else Field("Down", () if combatant.is_object else kinds)
        return wound, how, *([Field("Uses", refills)] if refills else [])

    def wounds_for_several(self) -> dict[str, Command]:
        return {"One step worse": Worsen(who=""), **{step.label: SetWound(who="", wound=step) for step in Wound}}

    def shift_name(self, value: int) -> str:
        return shift_name(value)

    def gauge(self, combatant: Fighter) -> Gauge:
        word, full = "Dead" if combatant.dead else combatant.word_for(combatant.wound), len(combatant.track) - 1
        return Gauge(full - combatant.track.index(combatant.wound), full, word, TONES[combatant.wound])

    def questions(self, fight: BeyondFight) -> tuple[Field, ...]:
        return tuple(
            Field(
                "Dying",
                (
                    Span(f"Time is up for {fighter.called}. What happens?", "bad"),
                    Button(label="Dies", request=request_for(SetDown(who=fighter.id, down="dead"))),
                    Button(
                        label="One more round", request=request_for(SetDown(who=fighter.id, down="dying", rounds=1))
                    ),
                    Button(label="Pulls through", request=request_for(SetDown(who=fighter.id, down="unconscious"))),
                ),
            )
            for fighter in fight.combatants
            if fighter.dying and not fighter.clock
        )

    def actions(self, fight: BeyondFight, actor: Fighter, draft: DraftFields, viewer: Viewer) -> Actions:
        return actions(fight, actor, BeyondDraft(draft), viewer)

    def revise(self, fight: BeyondFight, attack: Command, draft: DraftFields) -> Composer:
        if isinstance(attack, Blast):
            return revise_blast(fight, attack, BeyondDraft(draft))
        assert isinstance(attack, Attack)
        return revise_attack(fight, attack, BeyondDraft(draft))

    def situation(self, fight: BeyondFight, viewer: Viewer) -> tuple[Part, ...]:
        if viewer.gm:
            return (Chip(label="Zero-g", on=fight.zero_g, request=request_for(SetZeroG(on=not fight.zero_g))),)
        return (Tag("Zero-g", "accent"),) if fight.zero_g else ()

    def stats(self, sheet: Sheet, settings: Settings) -> dict[str, int]:
        attributes = {each.name: sheet.attributes.get(each.key, 0) for each in settings.attributes}
        # As the card has it.
        numbers = super().stats(sheet, settings) | {"Defense": settings.defense_base + sheet.defense}
        return {career.name: career.rating for career in sheet.careers} | numbers | attributes

    def sheet_label(self, path: tuple[str, ...], settings: Settings) -> str:
        if path[0] == "attributes":
            return settings.attribute(path[1]).name
        return "Trained for zero-g" if path == ("zero_g_trained",) else super().sheet_label(path, settings)

    def saved_conditions(self, settings: Settings) -> dict[str, Effect]:
        return {
            str(each): Effect(id="", name=each.name, value=each.shift, rolls=each.rolls) for each in settings.conditions
        }

    def describe_sheet(self, sheet: Sheet, settings: Settings) -> str:
        defense = settings.defense_base + sheet.defense
        numbers = f"Initiative {sheet.initiative} · Melee {sheet.melee} · Ranged {sheet.ranged} · Defense {defense}"
        if sheet.role in ("bystander", "object"):
            numbers = f"Defense {defense}"
        role = [] if sheet.role == "fighter" else [sheet.role.capitalize()]
        return " · ".join([*role, numbers, *(["Down on any hit"] if sheet.mook else [])])

    def describe_weapon(self, stats: WeaponStats, settings: Settings) -> str:
        reach = "melee" if stats.reach == "melee" else f"bands {_bands(stats, settings)}"
        more = ("heavy" * stats.heavy, stats.blast and f"blast {stats.blast}", stats.uses and count(stats.uses, "use"))
        return " · ".join([settings.attribute(stats.attribute).name, reach, *(str(each) for each in more if each)])

    def describe_condition(self, condition: Condition) -> Span:
        return Span(condition.label, TONES[condition.wound])

    def fit_to_fight(self, condition: Condition) -> bool:
        return not condition.dead


def _bands(stats: WeaponStats, settings: Settings) -> str:
    return "" if stats.reach == "melee" else "/".join(map(str, stats.bands or settings.bands))


def _traits(fighter: Fighter, weapon: Weapon[WeaponStats], settings: Settings) -> tuple[Part, ...]:
    stats, left = weapon.stats, fighter.uses_left(weapon)
    blast = f"One roll is compared with the Defense of everyone within {count(stats.blast, 'space')} of where it lands."
    return (
        *([_heavy(settings)] if stats.heavy else []),
        *([Term(f"Blast {stats.blast}", f"{blast} This is our ruling.")] if stats.blast else []),
        *([] if left is None else [Tag(f"{left} of {stats.uses} left", "" if left else "warn")]),
    )


def _heavy(settings: Settings) -> Term:
    effect = "A hit moves its target one more step" if settings.heavy_adds_step else "In this campaign it adds no step"
    return Term("Heavy", f"{effect} down the Wound Track. This is our ruling.")


def _down_tag(fighter: Fighter) -> Tag:
    return Tag(f"Dying · {count(fighter.clock, 'round')}", "bad") if fighter.dying else Tag(fighter.down.capitalize())


@lru_cache(maxsize=4096)
def _wound_track(
    settable: str, steps: tuple[tuple[Wound, str], ...], wound: Wound, word: str
) -> tuple[Track, tuple[Chip, ...]]:
    """`settable` is the fighter's id, for someone who may set its wounds."""
    requests = {step: request_for(SetWound(who=settable, wound=step)) if settable else "" for step in Wound}
    labels, worst_first = dict(steps), [step for step, _ in reversed(steps)]
    targets = ((lit, worst_first[left]) for lit, left in emptying(worst_first.index(wound), len(steps) - 1))
    cells = tuple(Cell(lit, f"Set to {labels[step]}", requests[step]) for lit, step in targets)
    track = Track(shape="bar", name="Wound Track", cells=cells, spoken=word, text=word, tone=TONES[wound])
    return track, tuple(
        Chip(label=label, on=step == wound, request=requests[step], tone=TONES[step]) for step, label in steps
    )
