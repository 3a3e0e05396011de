"""Turning a BattleScribe or New Recruit roster into a squad, out of the records that the campaign has."""

from collections.abc import Iterable

from tracker.engine import limits
from tracker.importers.costs import MemberLine, SquadLine
from tracker.importers.files import File, rows_in
from tracker.importers.roster import columns_of
from tracker.models import Campaign, Player, Squad
from tracker.models.records import new_id
from tracker.models.stock import on_offer, reckon, squad_rules
from tracker.rulesets.base.columns import BadFile
from tracker.rulesets.base.parsing import quoted, squashed
from tracker.rulesets.base.squads import Extra, Member, Offer, SquadList, Stock
from tracker.services import squads
from tracker.services.writing import Rejected, writing


def _model_for(line: MemberLine, stock: Stock) -> int | None:
    """By its whole name first, and then without the weapon in brackets."""
    by_name = {squashed(model.name): pk for pk, model in stock.models.items()}
    exact = (pk for pk, model in stock.models.items() if model.name == line.names[0])
    names = (*line.names, *(name.partition("(")[0] for name in line.names))
    return next(exact, None) or next((by_name[squashed(name)] for name in names if squashed(name) in by_name), None)


def squad_of(campaign: Campaign, line: SquadLine, stock: Stock, weapons: list[Offer]) -> tuple[SquadList, list[str]]:
    """With the names of whatever the campaign lacks, which is left out."""
    rules, lacking, members = squad_rules(campaign), list[str](), []
    if len(line.members) > limits.SQUAD_MODELS:
        raise Rejected(
            f"A squad holds at most {limits.SQUAD_MODELS} models, and “{line.name}” has {len(line.members)}."
        )

    def known(names: Iterable[str], offered: Iterable[Offer | Extra]) -> tuple[str, ...]:
        spellings, names = {squashed(each.name): each.name for each in offered}, list(names)
        found = [spellings[squashed(name)] for name in names if squashed(name) in spellings][: limits.SQUAD_PICKS]
        lacking.extend(name for name in names if spellings.get(squashed(name)) not in found)
        return tuple(dict.fromkeys(found))

    def extras(kind: str) -> list[Extra]:
        return [each for each in stock.extras if each.kind == kind]

    for each in line.members:
        if (pk := _model_for(each, stock)) is None:
            lacking.append(each.names[0])
            continue
        loadouts, included = rules.loadouts(stock.models[pk]), set(map(squashed, each.included))
        loadout = max(loadouts, key=lambda one: len(included.intersection(map(squashed, one.weapons))))
        # A roster without costs does not say which weapons were bought.
        unpaid = included.difference(map(squashed, loadout.weapons))
        bought = (*each.weapons, *(offer.name for offer in weapons if offer.points and squashed(offer.name) in unpaid))
        members.append(
            Member(
                id=new_id(),
                record_id=pk,
                loadout=loadout.title if loadouts[1:] else "",
                weapons=known(bought, weapons),
                items=known(each.items, extras("item")),
            )
        )
    listed = SquadList(
        limit=line.limit or (0 if line.total is None else rules.usual_limits[0]),
        members=tuple(members),
        orders=known(line.orders, extras("order")),
        upgrades=known(line.upgrades, extras("upgrade")),
    )
    return listed, list(dict.fromkeys(lacking))


def import_squad(campaign: Campaign, player: Player | None, file: File) -> tuple[Squad, list[str]]:
    """It changes none of the campaign's records. Returns the squad, and warnings."""
    try:
        found = rows_in([file], columns_of(campaign.game), campaign.read_settings())
    except BadFile as error:
        raise Rejected(str(error)) from error
    if len(lines := found.squads) != 1:
        problem = f"{file[0]} is not one roster from BattleScribe or New Recruit, with its models’ profiles."
        raise Rejected(" ".join([problem, *found.warnings[:2]]))
    with writing(campaign.pk, announce=False):
        listed, lacking = squad_of(campaign, lines[0], *on_offer(campaign, everything=player is None))
        left_out = f"The club has no cost for {', '.join(map(quoted, lacking[:12]))}."
        if not listed.members:
            raise Rejected(f"{left_out} Ask the organiser to import the catalogue.")
        squad = squads.create(campaign, player, lines[0].name, listed)
    warnings, total = [f"{left_out} That is left out."] if lacking else [], reckon(squad).size
    if listed.limit and lines[0].total not in (None, total):
        warnings.append(f"The roster says {lines[0].total} points. At the club’s costs it is {total}.")
    return squad, warnings


def keep_for_the_club(campaign: Campaign, lines: Iterable[SquadLine]) -> None:
    """Inside the write that has imported their models. One of the same name is replaced."""
    for line in lines:
        stock, weapons = on_offer(campaign, everything=True, names={each.names[0] for each in line.members})
        listed, _ = squad_of(campaign, line, stock, weapons)
        if same := campaign.squads.filter(player=None, name=line.name).first():
            squads.replace_list(same, listed)
        else:
            squads.create(campaign, None, line.name, listed)
