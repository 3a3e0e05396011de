"""Building squads, on a phone or the laptop."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from tracker.engine import limits
from tracker.engine.state import SIDE_IDS, CharacterSnapshot
from tracker.engine.story import Span
from tracker.models import Campaign, Squad
from tracker.models.club import SETTING_UP, squads_for
from tracker.models.stock import on_offer, reckon, squad_rules
from tracker.queries.squads import as_text, cards_of, face_of, listed_squads
from tracker.rulesets.base.squads import ExtraKind, Fielded, SquadList
from tracker.services import squad_imports, squads
from tracker.web import access
from tracker.web.access import Visitor
from tracker.web.forms.club import OwnerForm, SquadForm
from tracker.web.views.club import Doings, carried_out, club_page, go, number_in
from tracker.web.views.shared import PAGE_SIZE, posted, saved

# The field of a squad or of a member that holds each kind of extra.
PARTS: dict[ExtraKind, str] = {"item": "items", "order": "orders", "upgrade": "upgrades"}


@dataclass(frozen=True)
class Pick:
    name: str
    points: int | None
    is_on: bool
    detail: str


def index(request: HttpRequest, pk: int, for_seat: bool = False) -> HttpResponse:
    visitor = access.visitor(request, pk, for_seat=for_seat, unnamed=True)
    if visitor.seat and not visitor.player:
        return redirect("seat-lobby", pk)
    every = squads_for(visitor.player) if visitor.player else visitor.campaign.squads.all()
    in_order = every.select_related("player").order_by(F("player__search_name").asc(nulls_last=True), "-changed")
    page = Paginator(in_order, PAGE_SIZE).get_page(request.GET.get("page"))
    lines = listed_squads(visitor.campaign, page)
    return club_page(request, visitor, "squads", page=page, lines=lines)


def new(request: HttpRequest, pk: int, for_seat: bool = False) -> HttpResponse:
    visitor = access.visitor(request, pk, for_seat=for_seat)
    campaign, player, upload = visitor.campaign, visitor.player, request.FILES.get("roster")
    limit = squad_rules(campaign).usual_limits[0] if campaign.extras else 0
    held = campaign.squads.filter(player=player).count()
    name = f"{f'{player}’s' if player else 'Club'} squad{f' {held + 1}' if held else ''}"[-limits.NAME_LENGTH :]
    form, owner = (
        SquadForm(posted(request), campaign=campaign, name=name, limit=limit),
        OwnerForm(posted(request), campaign=campaign),
    )
    forms, made = [form] if player else [form, owner], []

    def save() -> None:
        whose = player or owner.cleaned_data["player"]
        if upload is None:
            made.append(
                squads.create(campaign, whose, form.cleaned_data["name"], SquadList(limit=form.cleaned_data["limit"]))
            )
            return
        squad, warnings = squad_imports.import_squad(
            campaign, whose, (upload.name or "file", upload.read(limits.ROSTER_BYTES + 1))
        )
        made.append(squad)
        for warning in warnings:
            messages.warning(request, warning)

    if saved(forms, save):
        return redirect(visitor.url("squad", made[0].pk))
    return club_page(request, visitor, "squad_new", forms=forms, most=limits.ROSTER_BYTES)


def _readable(visitor: Visitor, squad_id: int) -> Squad:
    """A player can read and copy the club's too."""
    return get_object_or_404(
        squads_for(visitor.player) if visitor.player else visitor.campaign.squads.all(), pk=squad_id
    )


def _extras(campaign: Campaign, kind: ExtraKind, held: tuple[str, ...]) -> list[Pick]:
    """With any that is held and no longer has a cost, so that it can be dropped."""
    costs = dict.fromkeys(held) | {each.name: each.points for each in campaign.read_extras() if each.kind == kind}
    return [Pick(name, costs[name], name in held, squad_rules(campaign).effect(name)) for name in sorted(costs)]


def _switches(request: HttpRequest, squad: Squad, member_id: str, offered: Mapping[str, list[Pick]]) -> Doings:
    def switch(part: str) -> None:
        name, names = request.POST.get("on") or request.POST.get("off", ""), [each.name for each in offered[part]]
        squads.switch(squad, member_id, part, name, names, on="on" in request.POST)

    return {part: partial(switch, part) for part in offered}


def _done_with(visitor: Visitor) -> str:
    """Back to the table that waits for them, if there is one."""
    waiting = visitor.player and visitor.campaign.tables.filter(SETTING_UP, places__player=visitor.player).last()
    return visitor.url("game-table", waiting.pk) if waiting else visitor.url("squads")


def page(request: HttpRequest, pk: int, squad_id: int, for_seat: bool = False) -> HttpResponse:
    visitor = access.visitor(request, pk, for_seat=for_seat)
    campaign, squad = visitor.campaign, _readable(visitor, squad_id)
    listed, is_theirs = squad.read(), visitor.squads().filter(pk=squad_id).exists()
    picks = {PARTS[kind]: _extras(campaign, kind, getattr(listed, PARTS[kind])) for kind in ("order", "upgrade")}
    is_naming = is_theirs and "name" in request.POST
    form = SquadForm(request.POST if is_naming else None, campaign=campaign, name=squad.name, limit=listed.limit)

    def delete() -> str:
        squads.delete(squad)
        return visitor.url("squads")

    def copy() -> str:
        return visitor.url("squad", squads.create(campaign, visitor.player or squad.player, squad.name, listed).pk)

    if request.method == "POST" and not is_naming:
        changes = {
            **_switches(request, squad, "", picks),
            "delete": delete,
            "tidy": lambda: squads.drop_what_is_gone(squad),
        }
        return carried_out(request, {"copy": copy, **(changes if is_theirs else {})})
    if saved(
        [form], lambda: squads.change(squad, lambda _: {"limit": form.cleaned_data["limit"]}, form.cleaned_data["name"])
    ):
        return redirect(_done_with(visitor))
    reckoning = reckon(squad)
    return club_page(
        request,
        visitor,
        "squad",
        squad=squad,
        reckoning=reckoning,
        members=[(each, face_of(campaign, each.model)) for each in reckoning.members],
        has_gone=len(reckoning.members) < len(listed.members),
        picks=picks,
        is_theirs=is_theirs,
        forms=[form],
        text=as_text(squad.name, reckoning),
    )


def add(request: HttpRequest, pk: int, squad_id: int, for_seat: bool = False) -> HttpResponse:
    visitor = access.visitor(request, pk, for_seat=for_seat)
    campaign, squad = visitor.campaign, get_object_or_404(visitor.squads(), pk=squad_id)
    stock, _ = on_offer(campaign, everything=not for_seat)

    def add_member() -> str:
        squads.add_member(squad, stock, number_in(request, "model"), request.POST.get("loadout", ""))
        return visitor.url("squad", squad_id)

    if request.method == "POST":
        return carried_out(request, {"add": add_member})
    game, rules = campaign.game, squad_rules(campaign)
    empty = game.rules.new_fight(campaign.settings)

    def card(model: CharacterSnapshot) -> str:
        stand_in = game.rules.stand_in(model.model_copy(update={"weapons": ()}), "card", SIDE_IDS[0])
        traits = (
            part.text
            for field in game.presenter.sheet(empty, stand_in)
            for part in field.parts
            if isinstance(part, Span)
        )
        return " · ".join([game.presenter.headline(empty, stand_in), *traits])

    models = [(key, m.name, face_of(campaign, m), card(m), rules.loadouts(m)) for key, m in stock.models.items()]
    return club_page(request, visitor, "squad_add", squad=squad, reckoning=reckon(squad), models=models)


def member(request: HttpRequest, pk: int, squad_id: int, who: str, for_seat: bool = False) -> HttpResponse:
    visitor = access.visitor(request, pk, for_seat=for_seat)
    campaign, squad = visitor.campaign, get_object_or_404(visitor.squads(), pk=squad_id)
    reckoning, back = reckon(squad), visitor.url("squad", squad_id)
    fielded = next((each for each in reckoning.members if each.member.id == who), None)
    if fielded is None:
        return go(request, back)
    picks = {"weapons": _weapons(visitor, fielded), "items": _extras(campaign, "item", fielded.member.items)}

    def remove() -> str:
        squads.remove_member(squad, who)
        return back

    if request.method == "POST":
        loadout = partial(squads.set_loadout, squad, who, request.POST.get("loadout", ""))
        return carried_out(request, {**_switches(request, squad, who, picks), "loadout": loadout, "remove": remove})
    loadouts = squad_rules(campaign).loadouts(fielded.model)
    context = {"squad": squad, "reckoning": reckoning, "fielded": fielded, "picks": picks, "loadouts": loadouts}
    return club_page(request, visitor, "squad_model", **context, token=face_of(campaign, fielded.model))


def _weapons(visitor: Visitor, fielded: Fielded) -> list[Pick]:
    """In a campaign that has costs, a weapon with none is not for sale."""
    campaign, held = visitor.campaign, fielded.member.weapons
    (stock, offers), game = on_offer(campaign, everything=visitor.seat is None), campaign.game
    offers = [each for each in offers if each.points is not None] or offers
    costs = dict.fromkeys(held) | {
        each.name: each.points for each in offers if each.name not in fielded.loadout.weapons
    }

    def detail(name: str) -> str:
        profiles = game.rules.load_weapons(stock.weapons.get(name, ()))
        return "; ".join(game.presenter.describe_weapon(each.stats, campaign.read_settings()) for each in profiles)

    return [Pick(name, costs[name], name in held, detail(name)) for name in sorted(costs, key=str.casefold)]


def printed(request: HttpRequest, pk: int, squad_id: int, for_seat: bool = False) -> HttpResponse:
    visitor = access.visitor(request, pk, for_seat=for_seat)
    squad = _readable(visitor, squad_id)
    reckoning, rules = reckon(squad), squad_rules(visitor.campaign)
    extras = [(each, rules.effect(each.name)) for each in reckoning.orders + reckoning.upgrades]
    return club_page(
        request, visitor, "squad_print", squad=squad, reckoning=reckoning, cards=cards_of(squad), extras=extras
    )
