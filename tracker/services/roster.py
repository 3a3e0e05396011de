"""Writing characters and weapons."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db.models import F, QuerySet

from tracker.engine import limits
from tracker.engine.documents import Unreadable
from tracker.engine.faces import Face
from tracker.engine.gear import GEAR, read_gear
from tracker.models import Campaign, Character, Encounter, Seat, SheetChange, WeaponProfile
from tracker.models.records import new_id
from tracker.models.sheets import MADE, THE_GM, SheetValues
from tracker.rulesets.base.content import StockCharacter, StockWeapon
from tracker.rulesets.base.squads import SQUAD
from tracker.services import portraits
from tracker.services.writing import Rejected, writing


def save_character(
    character: Character,
    *,
    name: str,
    kind: str,
    sheet: Any,
    condition: Any,
    weapons: Iterable[str],
    notes: str,
    renew: bool = False,
    face: Face | None = None,
    portrait: bytes | None = None,
    by: str = THE_GM,
    seat: Seat | None = None,
) -> Character:
    """`weapons` are names. A `condition` or a `face` of None leaves that as it is. `portrait` is a new picture.

    It keeps an archived weapon that it carries, unless `renew` swaps that for a newer one of the same name.
    Its history says that the changes are `by` that person, from that `seat`.
    """
    campaign = character.campaign
    rules = campaign.game.rules
    with writing(campaign.pk):
        if character.pk:
            character.refresh_from_db()
        else:
            _require_room(campaign)
            character.condition = rules.condition_format.dump(rules.condition_format.shape())
        profiles, old = _profiles(character, weapons, renew=renew), SheetValues.of(character) if character.pk else None
        document = rules.sheet_format.dump(sheet)
        face = face or character.face
        if portrait:
            face = replace(face, portrait=portraits.store(campaign, portrait))
        before = character.pk and (character.name, character.face, character.sheet, set(character.weapons.all()))
        if before and before != (name, face, document, profiles):
            character.version += 1
        character.icon, character.colour, character.portrait = face.icon, face.colour, face.portrait
        character.name, character.kind, character.sheet, character.notes = name, kind, document, notes
        if condition is not None:
            character.condition = rules.condition_format.dump(condition)
        character.save()
        character.weapons.set(profiles)
        new = SheetValues(name, face, sheet, frozenset(weapon.name for weapon in profiles))
        for change in old.changes_to(new, campaign) if old else ():
            change.character, change.who, change.seat = character, by, seat
            change.save()
    return character


def save_values(character: Character, values: SheetValues, by: str, seat: Seat | None = None) -> None:
    """Leaves its kind, its condition and the GM's notes as they are."""
    rest = {"kind": character.kind, "condition": None, "notes": character.notes}
    save_character(character, **vars(values), **rest, by=by, seat=seat)  # type: ignore[arg-type]


def _profiles(character: Character, names: Iterable[str], *, renew: bool) -> set[WeaponProfile]:
    carried = set(character.weapons.all()) if character.pk else set()
    named: dict[str, set[WeaponProfile]] = defaultdict(set)
    for weapon in character.campaign.weapons.filter(name__in=names):
        named[weapon.name].add(weapon)
    profiles: set[WeaponProfile] = set()
    for namesakes in named.values():
        current, own = {weapon for weapon in namesakes if not weapon.archived}, namesakes & carried
        if own & current:
            profiles |= own | current
        else:
            profiles |= (current or own) if renew else (own or current or namesakes)
    return profiles


def save_weapon(
    weapon: WeaponProfile, *, name: str, profile: str, stats: Any, notes: str, for_players: bool | None = None
) -> WeaponProfile:
    campaign = weapon.campaign
    document = campaign.game.rules.weapon_format.dump(stats)
    with writing(campaign.pk):
        # An archived weapon is no part of a newer one that has taken its name.
        namesakes = [] if weapon.archived else list(_namesakes(weapon, name))
        if any(other.profile == profile for other in namesakes):
            raise Rejected(f"There is already a weapon called {name}. Give this one another name, or a profile name.")
        changed = (weapon.name, weapon.profile, weapon.stats) != (name, profile, document)
        if weapon.pk and name != weapon.name and not campaign.weapons.filter(name=weapon.name).exclude(pk=weapon.pk):
            _rename_in_gear(campaign, weapon.name, name)
            _rename_in_squads(campaign, weapon.name, name)
        weapon.name, weapon.profile, weapon.stats, weapon.notes = name, profile, document, notes
        weapon.for_players = weapon.for_players if for_players is None else for_players
        may_be_carried = bool(weapon.pk or namesakes)
        weapon.save()
        if namesakes:
            weapon.carriers.add(*Character.objects.filter(weapons__in=namesakes))
        if changed and may_be_carried:
            Character.objects.filter(weapons=weapon).update(version=F("version") + 1)
    return weapon


def _rename_in_gear(campaign: Campaign, old: str, new: str) -> None:
    holders: tuple[QuerySet[Any], ...] = Campaign.objects.filter(pk=campaign.pk), campaign.characters.all()
    for rows in holders:
        for pk, stored in rows.filter(gear__isnull=False).values_list("pk", "gear"):
            rows.filter(pk=pk).update(gear=GEAR.dump(read_gear(stored).with_weapon_renamed(old, new)))
    campaign.stamp_evening()


def _rename_in_squads(campaign: Campaign, old: str, new: str) -> None:
    rules, sheet_format = campaign.game.squads, campaign.game.rules.sheet_format
    if rules is None:
        return
    for pk, stored in campaign.characters.values_list("pk", "sheet"):
        with suppress(Unreadable):
            sheet = sheet_format.load(stored)
            if (renamed := rules.with_weapon_renamed(sheet, old, new)) != sheet:
                campaign.characters.filter(pk=pk).update(sheet=sheet_format.dump(renamed))
    for squad in campaign.squads.all():
        listed = squad.read()
        members = tuple(member.with_weapon_renamed(old, new) for member in listed.members)
        if members != listed.members:
            campaign.squads.filter(pk=squad.pk).update(
                document=SQUAD.dump(listed.model_copy(update={"members": members}))
            )


def _namesakes(weapon: WeaponProfile, name: str) -> QuerySet[WeaponProfile]:
    return weapon.campaign.weapons.filter(name=name, archived=False).exclude(pk=weapon.pk or 0)


def change_stats(campaign: Campaign, changed: Mapping[int, Any]) -> None:
    """By each weapon's key."""
    alike: dict[Any, list[int]] = defaultdict(list)
    for pk, stats in changed.items():
        alike[stats].append(pk)
    with writing(campaign.pk):
        for stats, pks in alike.items():
            campaign.weapons.filter(pk__in=pks).update(stats=campaign.game.rules.weapon_format.dump(stats))
        campaign.characters.filter(weapons__in=list(changed)).update(version=F("version") + 1)


def stock(campaign: Campaign, weapons: Iterable[StockWeapon], characters: Iterable[StockCharacter]) -> None:
    with writing(campaign.pk):
        for w in weapons:
            save_weapon(WeaponProfile(campaign=campaign), name=w.name, profile=w.profile, stats=w.stats, notes=w.notes)
        for c in characters:
            save_character(
                Character(campaign=campaign),
                name=c.name,
                kind=c.kind,
                sheet=c.sheet,
                condition=None,
                weapons=c.weapons,
                notes=c.notes,
                face=campaign.game.library.faces.get(c.name),
            )


def duplicate_character(original: Character) -> Character:
    with writing():
        _require_room(original.campaign)
        copy = Character.objects.get(pk=original.pk)
        # A face that goes by the name would change with it.
        face = original.campaign.game.face_for(copy.name, copy.face)
        name = copy_name(original.name, original.campaign.characters.all())
        save_as_new(copy, name=name, archived=False, icon=face.icon, colour=face.colour, gear=None, player_notes="")
        copy.weapons.set(original.weapons.all())
    return copy


def duplicate_weapon(original: WeaponProfile) -> WeaponProfile:
    with writing():
        copy = WeaponProfile.objects.get(pk=original.pk)
        save_as_new(copy, name=copy_name(original.name, original.campaign.weapons.all()), archived=False, uid=new_id())
    return copy


def set_archived(record: Campaign | Character | WeaponProfile | Encounter, *, archived: bool) -> None:
    with writing(record.pk if isinstance(record, Campaign) else record.campaign_id):
        record.refresh_from_db()
        if archived and isinstance(record, Encounter) and record.is_live:
            raise Rejected(f"“{record}” is still being fought. End it first.")
        if not archived and isinstance(record, WeaponProfile) and _has_twin(record):
            raise Rejected(f"There is another weapon called {record} now. Rename one of the two first.")
        record.archived = archived
        record.save(update_fields=["archived"])
        if not archived and isinstance(record, Character):
            # That lets in one that a player has made, as approving it does.
            record.changes.filter(key=MADE).exclude(status=SheetChange.Status.REPLACED).update(
                status=SheetChange.Status.DONE
            )
            record.campaign.stamp_evening()


def _has_twin(weapon: WeaponProfile) -> bool:
    return _namesakes(weapon, weapon.name).filter(profile=weapon.profile).exists()


def save_as_new(record: Character | WeaponProfile, **changes: Any) -> None:
    record.pk = None
    record._state.adding = True
    for field, value in changes.items():
        setattr(record, field, value)
    record.save()


def free_name(name: str, siblings: QuerySet[Any]) -> str:
    return copy_name(name, siblings) if siblings.filter(name=name).exists() else name


def copy_name(name: str, siblings: QuerySet[Any]) -> str:
    taken = set(siblings.values_list("name", flat=True))
    suffixes = (" (copy)" if number == 1 else f" (copy {number})" for number in range(1, len(taken) + 2))
    names = (name[: limits.NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
    return next(candidate for candidate in names if candidate not in taken)


def _require_room(campaign: Campaign) -> None:
    if campaign.characters.count() >= limits.CHARACTERS:
        raise Rejected(f"A campaign holds at most {limits.CHARACTERS:,} characters.")
