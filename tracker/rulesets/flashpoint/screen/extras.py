"""Controls for Special Orders, the items that a model uses, and the flag or ball."""

from collections.abc import Iterator

from tracker.controls.draft import drafting
from tracker.controls.parts import Button, Chip, Field, Menu, Part, Term, request_for
from tracker.engine.copying import replace
from tracker.engine.permissions import ActFor, may
from tracker.engine.prompts import Option
from tracker.engine.story import Span
from tracker.engine.visibility import Viewer
from tracker.rulesets.flashpoint.rules.carrying import Carry, SayWhere, dropped
from tracker.rulesets.flashpoint.rules.command_dice import RollExtraDie
from tracker.rulesets.flashpoint.rules.gadgets import GADGETS, Grapple
from tracker.rulesets.flashpoint.rules.mustering import NameVip, SetTeamHas
from tracker.rulesets.flashpoint.rules.orders import ORDERS, REINFORCEMENTS, open_orders
from tracker.rulesets.flashpoint.rules.state import Match, Model
from tracker.rulesets.flashpoint.rules.upgrades import EVERY_ROUND, EXTRA_D8, ONE_ROUND, UPGRADES
from tracker.rulesets.flashpoint.screen.cards import BY_HAND, effect_of
from tracker.rulesets.flashpoint.screen.draft import FlashpointDraft


def order_buttons(match: Match, side: str, only: str = "") -> list[Button]:
    return [
        Button(label=f"{order.order}: {model.badge}", request=request_for(order))
        for order, model in open_orders(match, side)
        if only in ("", order.order)
    ]


def extra_actions(match: Match, actor: Model, draft: FlashpointDraft) -> Iterator[Button]:
    """Each shows only for a model that has the means, so the usual activation has none."""
    for name in dict.fromkeys(item for item in actor.items if item in GADGETS):
        use = GADGETS[name].model_validate({"actor": actor.id})
        button = Button(label=name, request=request_for(use), why_not=use.objection(match, actor))
        if isinstance(use, Grapple) and actor.at:
            button = replace(button, request="", draft=drafting(tapping="grapple"), pressed=draft.tapping == "grapple")
        yield button
    yield from order_buttons(match, actor.side)
    yield from carrying_buttons(match, actor)


def carrying_buttons(match: Match, model: Model) -> Iterator[Button]:
    thing = match.scenario.carried.lower()
    if thing and model.able and match.phase == "running":
        carry = Carry(who=model.id, on=not model.carrying)
        label = f"Take the {thing}" if carry.on else f"Put the {thing} down"
        yield Button(label=label, request=request_for(carry), why_not=carry.objection(match, model))


def objective_fields(match: Match, model: Model) -> tuple[Field, ...]:
    buttons = list(carrying_buttons(match, model))
    if match.phase == "running" and NameVip(who=model.id).is_open(match, model):
        buttons.append(Button(label="Make it the VIP", request=request_for(NameVip(who=model.id))))
    return (Field("Objective", tuple(buttons)),) if buttons else ()


def where_it_went(match: Match) -> Iterator[Field]:
    for model in dropped(match):
        thing = model.carrying.lower()
        takers = (m for m in match.combatants if m.able and (thing == "ball" or m.side == model.side))
        options = (
            Option("", "Where did it go?"),
            Option("ground", "It lies where the carrier fell"),
            Option("start", "Back where it started"),
            *(Option(taker.id, f"{taker.called} has it") for taker in takers),
        )
        request = request_for(SayWhere(who=model.id))
        menu = Menu(label=f"Where the {thing} went", field="went", options=options, value="", request=request)
        yield Field(model.carrying, (Span(f"{model.badge} died with the {thing}.", "warn"), menu), owner=model.id)


def team_parts(match: Match, side: str, viewer: Viewer) -> list[Part]:
    """Its orders and the upgrades that its dice do not already show."""
    team = match.team(side)
    names = (*team.orders, *(name for name in team.upgrades if name not in (EXTRA_D8, EVERY_ROUND)))
    parts: list[Part] = []
    for name in names if match.phase == "running" else ():
        roll = RollExtraDie(side=side)
        if name == ONE_ROUND and may(viewer, roll, match) and not roll.objection(match):
            parts.append(Button(label="Roll the extra die", request=request_for(roll)))
        elif name == REINFORCEMENTS and may(viewer, ActFor(side), match) and (due := order_buttons(match, side, name)):
            # It is for a dead model, so no activation offers it.
            parts += due
        else:
            parts.append(Term(name, effect_of(name) or BY_HAND))
    return parts


def team_choices(match: Match) -> Iterator[Field]:
    """The GM's, for a match that has no squads."""
    for side in match.sides:
        team = match.team(side.id)
        chips = (
            Chip(label=name, on=on, request=request_for(SetTeamHas(side=side.id, name=name, on=not on)))
            for name in ORDERS | UPGRADES
            for on in [name in team.orders + team.upgrades]
        )
        yield Field(f"{side.name} has", tuple(chips), folded=True)
