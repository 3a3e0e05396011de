"""Building squads. Each change is applied to the squad as it then stands, so a stale page undoes nothing."""

from collections.abc import Callable, Collection

from django.utils import timezone

from tracker.engine import limits
from tracker.engine.documents import Json
from tracker.engine.state import CharacterSnapshot
from tracker.models import Campaign, Player, Squad
from tracker.models.records import new_id
from tracker.models.stock import squad_rules, stock_for
from tracker.rulesets.base.squads import SQUAD, Member, SquadList, Stock
from tracker.services import roster, tables
from tracker.services.writing import Rejected, writing

NOT_ON_OFFER = "That is no longer on offer."


def create(campaign: Campaign, player: Player | None, name: str, listed: SquadList) -> Squad:
    with writing(campaign.pk, announce=False):
        if campaign.squads.filter(player=player).count() >= limits.SQUADS:
            raise Rejected(f"{player or 'The club'} has {limits.SQUADS} squads, which is the most. Delete one first.")
        name = roster.free_name(name, campaign.squads.filter(player=player))
        squad = campaign.squads.create(player=player, name=name, document=SQUAD.dump(listed))
        tables.squad_changed(squad)
    return squad


def delete(squad: Squad) -> None:
    with writing(squad.campaign_id, announce=False):
        tables.squad_changed(squad)
        Squad.objects.filter(pk=squad.pk).delete()


def change(stale: Squad, edit: Callable[[SquadList], Json], name: str | None = None) -> None:
    """`edit` gives the fields that are to be different."""
    with writing(stale.campaign_id, announce=False):
        squad = Squad.objects.filter(pk=stale.pk).first()
        if squad is None:
            raise Rejected("That squad has been deleted.")
        before = squad.read()
        after = before.model_copy(update=edit(before))
        if (after, name or squad.name) != (before, squad.name):
            squad.document, squad.name, squad.changed = SQUAD.dump(after), name or squad.name, timezone.now()
            squad.save()
            tables.squad_changed(squad)


def replace_list(squad: Squad, listed: SquadList) -> None:
    change(squad, lambda _: dict(listed))


def add_member(squad: Squad, stock: Stock, record_id: int, loadout: str) -> None:
    model = stock.models.get(record_id)
    if model is None or loadout not in (each.title for each in squad_rules(squad.campaign).loadouts(model)):
        raise Rejected(NOT_ON_OFFER)

    def edit(listed: SquadList) -> Json:
        if len(listed.members) >= limits.SQUAD_MODELS:
            raise Rejected(f"A squad holds at most {limits.SQUAD_MODELS} models.")
        if not squad.campaign.characters.filter(pk=record_id).exists():
            raise Rejected(NOT_ON_OFFER)
        member = Member(id=new_id(), record_id=record_id, loadout=_loadout(squad, model, loadout))
        return {"members": (*listed.members, member)}

    change(squad, edit)


def _loadout(squad: Squad, model: CharacterSnapshot, title: str) -> str:
    """A model with only the one keeps whatever its record comes to carry."""
    return title if squad_rules(squad.campaign).loadouts(model)[1:] else ""


def remove_member(squad: Squad, member_id: str) -> None:
    change(squad, lambda listed: {"members": tuple(each for each in listed.members if each.id != member_id)})


def drop_what_is_gone(squad: Squad) -> None:
    def edit(listed: SquadList) -> Json:
        stock = stock_for(squad.campaign, [listed])
        kept = (each for each in listed.members if each.record_id in stock.models)
        return {
            "members": tuple(
                each.model_copy(update={"weapons": tuple(name for name in each.weapons if name in stock.weapons)})
                for each in kept
            )
        }

    change(squad, edit)


def _change_member(squad: Squad, member_id: str, edit: Callable[[Member], Json]) -> None:
    def of_the_squad(listed: SquadList) -> Json:
        if all(each.id != member_id for each in listed.members):
            raise Rejected("That model has been taken out of the squad.")
        members = (each.model_copy(update=edit(each)) if each.id == member_id else each for each in listed.members)
        return {"members": tuple(members)}

    change(squad, of_the_squad)


def set_loadout(squad: Squad, member_id: str, title: str) -> None:
    def edit(member: Member) -> Json:
        model = stock_for(squad.campaign, [SquadList(members=(member,))]).models.get(member.record_id)
        if model is None or title not in (each.title for each in squad_rules(squad.campaign).loadouts(model)):
            raise Rejected(NOT_ON_OFFER)
        return {"loadout": _loadout(squad, model, title)}

    _change_member(squad, member_id, edit)


def _switched(held: tuple[str, ...], name: str, offered: Collection[str], *, on: bool) -> tuple[str, ...]:
    if not on:
        return tuple(each for each in held if each != name)
    if name not in offered:
        raise Rejected(NOT_ON_OFFER)
    if len(held) >= limits.SQUAD_PICKS and name not in held:
        raise Rejected(f"That list holds {limits.SQUAD_PICKS} at most.")
    return held if name in held else (*held, name)


def switch(squad: Squad, member_id: str, part: str, name: str, offered: Collection[str], *, on: bool) -> None:
    """Takes or drops one of a member's weapons or items or, with no member, one of the squad's orders or upgrades."""

    def edit(holder: Member | SquadList) -> Json:
        return {part: _switched(getattr(holder, part), name, offered, on=on)}

    if member_id:
        _change_member(squad, member_id, edit)
    else:
        change(squad, edit)
