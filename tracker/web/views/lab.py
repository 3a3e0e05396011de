"""The odds lab. GMs and players share its address, and each gets what they may know."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from tracker.analysis.analyst import OddsAnalyst
from tracker.models import Campaign
from tracker.queries.lab import Shelf, findings, shelf_for
from tracker.rulesets.base.parsing import quoted
from tracker.web import access
from tracker.web.forms.games import game_forms
from tracker.web.navigation import frame

TYPED = "*"


def page(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, seat = access.campaign_or_seat(request, pk)
    analyst, OddsForm = campaign.game.analyst, game_forms(campaign.game).OddsForm
    if analyst is None or OddsForm is None:
        raise Http404
    search, asked = (
        request.GET.get("find", ""),
        [request.GET.get(part, "") for part in ("attacker", "weapon", "target")],
    )
    shelf, settings = shelf_for(campaign, seat, asked, search), campaign.read_settings()
    # The page says whose weapon and wounds it holds, and they do not pass to another attacker.
    is_another = request.GET.get("of") not in (None, request.GET.get("attacker"))
    picked = _picked(request, shelf, analyst, is_another=is_another)
    ticked = request.GET.getlist("with")
    if is_another or "of" not in request.GET:
        attacking = shelf.subjects.get(picked["attacker"])
        ticked = [
            *(attacking.situation if attacking else ()),
            *(k for k in ticked if not (is_another and k in analyst.personal)),
        ]
    typed = OddsForm(request.GET, settings=settings, typed=[p for p, name in picked.items() if name == TYPED])
    # Of those that rule each other out, the last one given holds.
    holding = {c.group or c.key: c.key for key in ticked for c in analyst.circumstances if c.key == key}
    context: dict[str, Any] = {
        **frame(campaign, for_seat=seat is not None),
        "analyst": analyst,
        "compares_squads": (campaign.has_lobby and seat.player_id) if seat else campaign.game.squads,
        "picked": picked,
        "redrawn": _redrawn(request, is_another=is_another),
        "can_search": shelf.is_partial,
        "search": search,
        "situation": set(holding.values()),
        "pickers": [
            (
                part,
                list(shelf.weapons if part == "weapon" else shelf.subjects),
                name,
                [typed[each] for each in typed.parts[part]],
            )
            for part, name in picked.items()
        ],
    }
    try:
        if fault := typed.fault():
            raise ValueError(fault)
        attacker, weapon, target = (
            getattr(typed, p)() if n == TYPED else _taken(shelf, p, n) for p, n in picked.items()
        )
        duel = analyst.duel(settings, attacker, weapon, target, holding.values())
        context |= {
            "found": findings(analyst, duel, shelf, picked),
            "cards": _cards(campaign, picked, attacker, weapon, target),
        }
    except ValueError as error:
        context["fault"] = str(error)
    return render(request, "analysis/lab.html", context)


def _picked(request: HttpRequest, shelf: Shelf, analyst: OddsAnalyst[Any, Any], *, is_another: bool) -> dict[str, str]:
    attacker = request.GET.get("attacker") or next(iter(shelf.subjects), TYPED)
    carried = shelf.subjects[attacker].carries if attacker in shelf.subjects else ()
    foes = (name for name, subject in shelf.subjects.items() if subject.is_foe and name != attacker)
    return {
        "attacker": attacker,
        "weapon": ("" if is_another and attacker != TYPED else request.GET.get("weapon"))
        or max(carried, key=lambda title: analyst.is_ranged(shelf.weapons[title]), default=TYPED),
        "target": request.GET.get("target") or next(foes, TYPED),
    }


def _redrawn(request: HttpRequest, *, is_another: bool) -> tuple[str, ...]:
    """The menus that htmx is to replace along with the findings. One that is being used is left alone."""
    if request.headers.get("HX-Request") and request.GET.get("find", "") != request.GET.get("found", ""):
        return "attacker", "weapon", "target"
    return ("weapon",) if request.headers.get("HX-Request") and is_another else ()


def _taken(shelf: Shelf, part: str, name: str) -> Any:
    if name not in (shelf.weapons if part == "weapon" else shelf.subjects):
        raise ValueError(f"You have no numbers for {quoted(name)}. Pick another {part}, or type its numbers.")
    return shelf.weapons[name] if part == "weapon" else shelf.subjects[name].sheet


def _cards(
    campaign: Campaign, picked: dict[str, str], attacker: Any, weapon: Any, target: Any
) -> list[tuple[str, str]]:
    presenter, settings = campaign.game.presenter, campaign.read_settings()
    lines = (
        presenter.describe_sheet(attacker, settings),
        presenter.describe_weapon(weapon, settings),
        presenter.describe_sheet(target, settings),
    )
    return [(name, line) for name, line in zip(picked.values(), lines, strict=True) if name != TYPED]
