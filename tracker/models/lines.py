"""A campaign's characters and weapons, as the importers and the exports see them."""

from contextlib import suppress
from typing import cast

from tracker.engine.documents import Unreadable
from tracker.engine.state import Kind
from tracker.importers.roster import CharacterLine, Roster, WeaponLine
from tracker.models.campaigns import Campaign


def roster_of(campaign: Campaign) -> Roster:
    """An archived weapon counts while someone carries it. A record that cannot be read is named in a warning."""
    rules, characters, weapons = campaign.game.rules, [], []
    listed = list(campaign.characters.filter(archived=False).prefetch_related("weapons"))
    carried = {weapon.pk for character in listed for weapon in character.weapons.all()}
    profiles = [weapon for weapon in campaign.weapons.all() if not weapon.archived or weapon.pk in carried]
    for c in listed:
        with suppress(Unreadable):
            sheet, condition = rules.sheet_format.load(c.sheet), rules.condition_format.load(c.condition)
            names = tuple(dict.fromkeys(weapon.name for weapon in c.weapons.all()))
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
    return Roster(characters, weapons, warnings)
