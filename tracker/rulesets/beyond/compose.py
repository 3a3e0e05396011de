"""The action panel of a Beyond turn."""

from tracker.engine.controls import (
    Actions,
    Button,
    Chip,
    Composer,
    Draft,
    Field,
    Menu,
    Part,
    Tag,
    chips_in,
    drafting,
    modifier_chip,
    number_in,
    order_for,
)
from tracker.engine.prompts import Option
from tracker.engine.story import Span, signed
from tracker.engine.targeting import pick_target, pick_weapon, target_menu, weapon_menu
from tracker.rulesets.beyond.attack import BAND_SHIFTS, GMS_WORD, MOST_ADJUSTMENT, SHORT, Attack, Plan
from tracker.rulesets.beyond.dice import cancelled, labelled, shift_name
from tracker.rulesets.beyond.sheets import BAND_NAMES
from tracker.rulesets.beyond.state import BeyondFight, Fighter
from tracker.rulesets.beyond.turns import Action, Aim, Recover, TakeCover

ADJUSTMENTS = range(-MOST_ADJUSTMENT, MOST_ADJUSTMENT + 1)
RARE_CHIPS = {modifier.key for modifier in GMS_WORD[2:]}


def actions(fight: BeyondFight, actor: Fighter, draft: Draft) -> Actions:
    def button(label: str, key: str, action: Action) -> Button:
        return Button(label=label, key=key, order=order_for(action), why_not=action.objection(fight, actor))

    cannot_act = Action(kind="", actor=actor.id).objection(fight, actor)
    attacking = draft.get("action") == "attack" or not cannot_act
    return Actions(
        budget=(Tag("Action used") if actor.action_used else Tag("Action ready", "good"),),
        buttons=(
            Button(label="Attack", key="A", draft=drafting(action="attack"), pressed=attacking, why_not=cannot_act),
            button("Aim", "I", Aim(actor=actor.id)),
            button("Take cover", "C", TakeCover(actor=actor.id)),
            button("Recover", "V", Recover(actor=actor.id)),
        ),
        composer=_attack(fight, actor, draft) if attacking else None,
    )


def _attack(fight: BeyondFight, actor: Fighter, draft: Draft) -> Composer:
    target = pick_target(fight, actor, draft)
    weapon = pick_weapon(actor.arsenal, actor, draft)
    who: tuple[Part, ...] = (
        target_menu(fight, actor, target),
        Span("with", "muted"),
        weapon_menu(actor.arsenal, weapon),
        *([Tag("Heavy", "hurt")] if weapon.stats.heavy else []),
    )
    if target is None:
        return Composer(fields=(Field("Target", who),), summary=(Span("No enemy is left standing.", "muted"),))

    band = number_in(draft, "band", range(len(BAND_NAMES)))
    attack = Attack(
        actor=actor.id,
        target=target.id,
        weapon=weapon.id,
        band=SHORT if band is None else band,
        chips=chips_in(draft),
        adjustment=number_in(draft, "adjustment", ADJUSTMENTS) or 0,
        steps=number_in(draft, "steps", range(1, 4)),
    )
    plan = attack.plan(fight, actor, target, weapon)
    situation = [m for m in plan.modifiers if m.key != "range"]
    usual = tuple(modifier_chip(m, labelled(m)) for m in situation if m.on or m.key not in RARE_CHIPS)
    rare = tuple(modifier_chip(m, labelled(m)) for m in situation if not m.on and m.key in RARE_CHIPS)
    return Composer(
        fields=(
            Field("Target", who),
            *([Field("Range", _band_chips(attack))] if weapon.stats.reach == "ranged" else []),
            Field("Situation", usual),
            Field("Also", rare, folded=True),
            Field("GM’s word", _gms_word(attack), folded=True),
        ),
        summary=_summary(plan),
        odds=plan.odds(),
        command=attack,
        targets=(target.id,),
    )


def _band_chips(attack: Attack) -> tuple[Chip, ...]:
    return tuple(
        Chip(
            label=f"{name} · {shift_name(shift)}" if shift else name,
            on=band == attack.band,
            draft=drafting(band=str(band)),
            tone="good" if shift > 0 else "hurt" if shift else "accent",
        )
        for band, (name, shift) in enumerate(zip(BAND_NAMES, BAND_SHIFTS, strict=True))
    )


def _gms_word(attack: Attack) -> tuple[Menu, ...]:
    adjustments = tuple(Option(str(n), f"Defense {signed(n)}" if n else "Defense as it is") for n in ADJUSTMENTS)
    steps = (Option("", "Steps by the rules"), *(Option(str(n), f"A hit moves {n}") for n in (1, 2, 3)))
    return (
        Menu(label="Defense adjustment", field="adjustment", options=adjustments, value=str(attack.adjustment)),
        Menu(label="Steps for a hit", field="steps", options=steps, value=str(attack.steps or "")),
    )


def _summary(plan: Plan) -> tuple[Span, ...]:
    details = "; ".join(filter(None, [plan.arithmetic, cancelled(plan.modifiers)]))
    return (
        Span(f"{plan.pool}, {signed(plan.bonus)}", "strong"),
        Span(" against Defense "),
        Span(str(plan.defense), "strong"),
        Span(f" ({details})", "muted"),
    )
