"""What models, weapons, items, Special Orders and upgrades cost in a campaign."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from tracker.engine import limits
from tracker.models import Campaign, Character
from tracker.models.stock import on_offer, squad_rules
from tracker.rulesets.base.squads import EXTRAS, Extra, with_extras
from tracker.services import roster
from tracker.services.writing import Rejected, writing


def merged_extras(held: Iterable[Extra], newer: Iterable[Extra]) -> tuple[Extra, ...]:
    merged = with_extras(held, newer)
    if len(merged) > limits.EXTRAS:
        raise Rejected(f"A campaign holds at most {limits.EXTRAS} items, orders and upgrades.")
    return merged


def set_extras(campaign: Campaign, extras: Iterable[Extra], dropped: Collection[tuple[str, str]] = ()) -> None:
    """`dropped` has kinds and names."""
    with writing(campaign.pk):
        campaign.refresh_from_db(fields=["extras"])
        kept = (each for each in campaign.read_extras() if (each.kind, each.name) not in dropped)
        campaign.extras = EXTRAS.dump(merged_extras(kept, extras))
        campaign.save(update_fields=["extras"])


def _change_sheet(character: Character, sheet: Any) -> None:
    """No fight goes by a cost, so none is told that its copy is out of date."""
    Character.objects.filter(pk=character.pk).update(sheet=character.campaign.game.rules.sheet_format.dump(sheet))


def set_model(campaign: Campaign, pk: int, points: Sequence[int | None], most: int) -> None:
    """With a cost for each of its loadouts."""
    with writing(campaign.pk):
        for character in campaign.characters.filter(pk=pk):
            sheet = campaign.game.rules.sheet_format.load(character.sheet)
            _change_sheet(character, squad_rules(campaign).with_loadouts(sheet, points, most))


def set_weapon(campaign: Campaign, name: str, points: int | None, most: int | None) -> None:
    weapon_format, fields = campaign.game.rules.weapon_format, squad_rules(campaign).cost_fields
    with writing(campaign.pk):
        for profile in campaign.weapons.filter(name=name, archived=False):
            stats = weapon_format.load(profile.stats).model_copy(update=dict(zip(fields, (points, most), strict=False)))
            campaign.weapons.filter(pk=profile.pk).update(stats=weapon_format.dump(stats))


def take_launch_costs(campaign: Campaign) -> None:
    """For whatever has none, so that no cost that was edited is lost. It adds the weapons that the campaign lacks."""
    game, rules = campaign.game, squad_rules(campaign)
    weapons, (points, most, *_) = (*game.library.weapons, *rules.more_weapons), rules.cost_fields
    with writing(campaign.pk):
        campaign.refresh_from_db()
        held = set(campaign.weapons.values_list("name", flat=True))
        stock, offers = on_offer(campaign)
        unpriced = {offer.name for offer in offers if offer.points is None}
        for each in (each for each in weapons if each.name in unpriced):
            set_weapon(campaign, each.name, getattr(each.stats, points), getattr(each.stats, most))
        is_bare = not stock.models and not campaign.characters.filter(archived=True).exists()
        roster.stock(campaign, (w for w in weapons if w.name not in held), game.library.characters if is_bare else ())
        sheets = {each.name: each.sheet for each in game.library.characters}
        for character in campaign.characters.filter(name__in=sheets, pk__in=stock.models):
            sheet = game.rules.sheet_format.load(character.sheet)
            if getattr(sheet, points) is None:
                cost = {field: getattr(sheets[character.name], field) for field in rules.cost_fields}
                _change_sheet(character, sheet.model_copy(update=cost))
        set_extras(campaign, with_extras(rules.extras, campaign.read_extras()))
