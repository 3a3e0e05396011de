"""The GM's card for the selected combatant."""

from dataclasses import dataclass
from typing import Literal

from tracker.controls.draft import drafting
from tracker.controls.parts import Box, Button, Chip, Field, Part, request_for
from tracker.engine.commands.conditions import RemoveEffect
from tracker.engine.commands.ordering import Group, Reorder, SetInitiative, lookalikes
from tracker.engine.commands.reserves import HoldBack, SetAbsent
from tracker.engine.commands.roster import Remove
from tracker.engine.commands.secrets import Hide, SetSecret, Unmask
from tracker.engine.state import AnyFight, Combatant
from tracker.engine.story import Span
from tracker.engine.visibility import GM, alias_of
from tracker.models import Encounter, in_play
from tracker.queries.board import Card, card_of, effect_text
from tracker.queries.waiting import waiting_field
from tracker.rulesets.base.game import Game

SECRETS: tuple[Literal["numbers", "health"], ...] = ("numbers", "health")


@dataclass(frozen=True, kw_only=True)
class Selected:
    card: Card
    buttons: tuple[Button, ...]
    fields: tuple[Field, ...]
    notes: str


def selected_card(encounter: Encounter, fight: AnyFight, combatant: Combatant) -> Selected:
    game, who = encounter.campaign.game, combatant.id
    effects = tuple(
        Button(
            label=f"End {effect_text(game, fight, effect)}", request=request_for(RemoveEffect(who=who, id=effect.id))
        )
        for effect in combatant.effects
    )
    fields = [*game.presenter.overrides(fight, combatant), Field("Order", _ordering(game, fight, combatant))]
    if combatant.kind != "player":
        # Before any fight it is the switch that is wanted most, and only the first is in view.
        position = 0 if fight.phase in ("preparing", "exploring") else len(fields)
        fields.insert(position, waiting_field(game, fight, [combatant]))
    secrets = (
        Chip(label=f"Its {what}", on=on, request=request_for(SetSecret(who=who, what=what, on=not on)), tone="warn")
        for what, on in zip(SECRETS, (combatant.secret_numbers, combatant.secret_health), strict=True)
        if what in game.presenter.secrets
    )
    fields.append(Field("Secret", tuple(secrets)))
    if effects:
        fields.append(Field("Conditions", effects))
    if combatant.alias:
        unmask = Button(label="Reveal its name", request=request_for(Unmask(who=who)))
        fields.append(Field("Alias", (Span(f"Players see “{alias_of(combatant)}”"), unmask)))
    record_notes = in_play.notes_on(combatant.record_id or 0)
    return Selected(
        card=card_of(game, fight, combatant, GM),
        buttons=(
            *([Button(label="Place", draft=drafting(place=who))] if fight.map else []),
            Button(
                label="Reveal" if combatant.is_marked_hidden else "Hide",
                request=request_for(Hide(who=who, hidden=not combatant.is_marked_hidden)),
            ),
            Button(label="Remove", request=request_for(Remove(who=who))),
        ),
        fields=tuple(field for field in fields if field.parts),
        notes="\n".join(filter(None, [combatant.note, *record_notes])),
    )


def _ordering(game: Game, fight: AnyFight, combatant: Combatant) -> tuple[Part, ...]:
    order, who = game.rules.order(fight), combatant.id
    parts: list[Part] = []
    if combatant.waiting or combatant.is_passive:
        return ()
    if order.rolled:
        total = "" if combatant.initiative is None else str(combatant.initiative)
        parts.append(
            Box(
                label="Initiative",
                field="total",
                value=total,
                request=request_for(SetInitiative(who=who)),
                numeric=True,
            )
        )
    in_order = (c for c in fight.combatants if not (c.waiting or c.is_passive))
    listed = [c for c in in_order if c.side == combatant.side or not order.lists_by_side(fight)]
    position = listed.index(combatant)
    if position > 0:
        parts.append(
            Button(label="Earlier", key="[", request=request_for(Reorder(who=who, beside=listed[position - 1].id)))
        )
    if position < len(listed) - 1:
        later = Reorder(who=who, beside=listed[position + 1].id, after=True)
        parts.append(Button(label="Later", key="]", request=request_for(later)))
    if order.rolled and (combatant.group or lookalikes(fight, combatant)):
        label = "Ungroup" if combatant.group else f"Group every {combatant.stem}"
        parts.append(Button(label=label, request=request_for(Group(who=who, grouped=not combatant.group))))
    if fight.phase == "running" and who != fight.current:
        parts.append(Button(label="Act out of turn", draft=drafting(actor=who, action="attack", target="")))
    if combatant.kind != "template":
        parts.append(Button(label="Mark absent", request=request_for(SetAbsent(who=who, absent=True))))
    if fight.phase == "preparing":
        parts.append(
            Box(label="Reserve until round", field="due", request=request_for(HoldBack(who=who)), numeric=True)
        )
    return tuple(parts)
