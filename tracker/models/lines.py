"""A campaign's characters and weapons, as the importers and the exports see them."""

from collections import defaultdict
from contextlib import suppress
from typing import cast

from tracker.engine.documents import Unreadable
from tracker.engine.state import Kind
from tracker.importers.roster import CharacterLine, Roster, WeaponLine
from tracker.models.campaigns import Campaign
from tracker.models.roster import WeaponProfile
from tracker.rulesets.base.columns import Noun


def roster_of(campaign: Campaign) -> Roster:
    """An archived weapon counts while it is carried and no other has its name. Unreadable records get a warning."""
    rules, characters, weapons = campaign.game.rules, [], []
    listed, every = list(campaign.characters.filter(archived=False)), {w.pk: w for w in campaign.weapons.all()}
    own: dict[int, list[WeaponProfile]] = defaultdict(list)
    pairs = campaign.weapons.filter(carriers__archived=False).values_list("carriers", "pk")
    for character, weapon in pairs:
        own[character].append(every[weapon])
    carried, current = {pk for _, pk in pairs}, {w.name for w in every.values() if not w.archived}
    profiles = [w for w in every.values() if not w.archived or (w.pk in carried and w.name not in current)]
    for c in listed:
        with suppress(Unreadable):
            sheet, condition = rules.sheet_format.load(c.sheet), rules.condition_format.load(c.condition)
            names = tuple(dict.fromkeys(weapon.name for weapon in own[c.pk]))
            characters.append(
                CharacterLine(
                    pk=c.pk,
                    name=c.name,
                    kind=cast(Kind, c.kind),
                    sheet=sheet,
                    condition=condition,
                    weapons=names,
                    notes=c.notes,
                )
            )
    for w in profiles:
        with suppress(Unreadable):
            stats = rules.weapon_format.load(w.stats)
            weapons.append(WeaponLine(pk=w.pk, name=w.name, profile=w.profile, stats=stats, notes=w.notes))
    unreadable = len(listed) + len(profiles) - len(characters) - len(weapons)
    warnings = [f"{unreadable} of the campaign’s records cannot be read. Run verify."] if unreadable else []
    archived: set[tuple[Noun, str]] = {("weapon", w.name) for w in every.values() if w.archived}
    archived |= {("character", c.name) for c in campaign.characters.filter(archived=True).only("name", "campaign")}
    return Roster(characters, weapons, warnings, archived=archived, extras=campaign.read_extras())
