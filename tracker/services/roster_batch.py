"""Writing a whole roster at once. All is worked out first, so that the lock is held for the statements alone."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import Count, F, Max, TextField
from django.db.models.functions import Cast

from tracker.engine import limits
from tracker.importers.roster import CharacterLine, WeaponLine
from tracker.models import Campaign, Character, SheetChange, WeaponProfile
from tracker.models.party import party_of
from tracker.models.records import searchable
from tracker.models.sheets import SheetValues
from tracker.services.bulk import MOST_VALUES, Carried, Records, add_carried
from tracker.services.staging import batches
from tracker.services.writing import Rejected


def state_of(campaign: Campaign) -> list[Any]:
    """Differs once anything has changed that a batch is worked out from. It is quick enough for under the lock."""
    shared = ("pk", "name", "notes", "archived")

    def text(field: str) -> Cast:
        return Cast(field, TextField())

    return [
        list(Campaign.objects.filter(pk=campaign.pk).values_list(text("settings"))),
        list(campaign.characters.order_by("pk").values_list(*shared, "kind", text("sheet"), text("condition"))),
        list(campaign.weapons.order_by("pk").values_list(*shared, "profile", text("stats"))),
        # A key is never used twice.
        Carried.objects.filter(character__campaign=campaign).aggregate(Count("pk"), Max("pk")),
    ]


class RosterBatch:
    """Does what `roster.save_weapon` and then `roster.save_character` would do for each line.

    A record with no key yet is known by its place among the new ones, counted down from −1.
    """

    def __init__(self, campaign: Campaign, weapons: Iterable[WeaponLine], characters: Iterable[CharacterLine]) -> None:
        self.campaign, self.rules = campaign, campaign.game.rules
        self.weapons: dict[int, WeaponProfile] = {}
        self.characters: dict[int, Character] = {}
        # Those whose copies in fights are now out of date.
        self.outdated: set[int] = set()
        rows = Carried.objects.filter(character__campaign=campaign).values_list("character", "weaponprofile", "pk")
        before = {(character, weapon): pk for character, weapon, pk in rows}
        self.carried: dict[int, set[int]] = defaultdict(set)
        for character, weapon in before:
            self.carried[character].add(weapon)
        # The keys of each name's profiles.
        self.current: dict[str, set[int]] = defaultdict(set)
        self.archived: dict[str, set[int]] = defaultdict(set)
        self.spare = limits.CARRIED
        self.history: list[SheetChange] = []

        self._take_weapons(weapons)
        self._take_characters(characters)
        written = (*self.weapons.values(), *self.characters.values())
        if sum(len(record.notes) for record in written) > limits.IMPORTED_NOTES_LENGTH:
            most = limits.IMPORTED_NOTES_LENGTH // 2**20
            raise Rejected(f"One import can change records with {most} MB of notes at most. Import it in parts.")
        self.weapon_rows = Records(WeaponProfile, self.weapons.values())
        self.character_rows = Records(Character, self.characters.values())
        self.history_rows = Records(SheetChange, self.history)
        after = {(character, weapon) for character, weapons in self.carried.items() for weapon in weapons}
        self.added, self.removed = sorted(after - before.keys()), [before[pair] for pair in before.keys() - after]

    def _take_weapons(self, lines: Iterable[WeaponLine]) -> None:
        stored, changed = {weapon.pk: weapon for weapon in self.campaign.weapons.all()}, set()
        for weapon in stored.values():
            (self.archived if weapon.archived else self.current)[weapon.name].add(weapon.pk)
        for place, line in enumerate(lines, 1):
            weapon, key = stored[line.pk] if line.pk else WeaponProfile(campaign_id=self.campaign.pk), line.pk or -place
            stats = self.rules.weapon_format.dump(line.stats)
            if not line.pk and self._is_taken(line, stored):
                raise Rejected(f"The campaign’s weapon “{line.name}” cannot be read. Run verify.")
            if stats != weapon.stats:
                changed.add(key)
            weapon.name, weapon.search_name, weapon.profile = line.name, searchable(line.name), line.profile
            weapon.stats, weapon.notes = stats, line.notes
            self.weapons[key] = weapon
            if not line.pk:
                self.current[line.name].add(key)
        # Whoever carries a weapon gets its new profiles.
        grown = {weapon.name for key, weapon in self.weapons.items() if key < 0}
        for character, own in self.carried.items():
            names = {stored[key].name for key in own if not stored[key].archived} & grown
            self._carry(character, own.union(*(self.current[name] for name in names)))
            if own & changed:
                self.outdated.add(character)

    def _is_taken(self, line: WeaponLine, stored: dict[int, WeaponProfile]) -> bool:
        return any(stored[key].profile == line.profile for key in self.current[line.name] & stored.keys())

    def _take_characters(self, lines: Iterable[CharacterLine]) -> None:
        stored = {character.pk: character for character in self.campaign.characters.filter(archived=False)}
        party = {each.pk: each for each in party_of(self.campaign).prefetch_related("weapons")}
        for place, line in enumerate(lines, 1):
            character, key = stored[line.pk] if line.pk else Character(campaign_id=self.campaign.pk), line.pk or -place
            sheet = self.rules.sheet_format.dump(line.sheet)
            if line.pk in party:
                self._note_changes(party[line.pk], line)
            if (character.name, character.sheet) != (line.name, sheet):
                self.outdated.add(key)
            character.name, character.search_name, character.kind = line.name, searchable(line.name), line.kind
            character.sheet, character.notes = sheet, line.notes
            character.condition = self.rules.condition_format.dump(line.condition)
            self.characters[key] = character
            self._carry(key, set().union(*(self._profiles(name, self.carried[key]) for name in line.weapons)))

    def _note_changes(self, character: Character, line: CharacterLine) -> None:
        """For the party alone, or an import of thousands would write ten times as many rows."""
        new = SheetValues(line.name, character.face, line.sheet, frozenset(line.weapons))
        for change in SheetValues.of(character).changes_to(new, self.campaign):
            change.character, change.who = character, "An import"
            self.history.append(change)

    def _profiles(self, name: str, carried: set[int]) -> set[int]:
        """It keeps an archived weapon that it has, and is given one only if the name has no other."""
        current, kept = self.current[name], self.archived[name] & carried
        return current | kept if current & carried else kept or current or self.archived[name]

    def _carry(self, character: int, weapons: set[int]) -> None:
        if differences := len(weapons ^ self.carried[character]):
            self.carried[character] = weapons
            self.outdated.add(character)
            self.spare -= differences
        if self.spare < 0:
            raise Rejected(
                "This would hand out or take away too many weapons, counting each profile for each character: "
                f"one import can change at most {limits.CARRIED:,}. Import it in parts."
            )

    def write(self) -> None:
        """The caller holds the lock, and has seen that `state_of` is the same as when this was made."""
        self.weapon_rows.save("name", "search_name", "notes", "profile", "stats")
        self.character_rows.save("name", "search_name", "notes", "kind", "sheet", "condition")
        self.history_rows.save()
        for keys in batches(self.removed, MOST_VALUES):
            Carried.objects.filter(pk__in=keys).delete()
        characters, weapons = ({key: each.pk for key, each in kind.items()} for kind in (self.characters, self.weapons))
        add_carried([(characters.get(who, who), weapons.get(what, what)) for who, what in self.added])
        for keys in batches([key for key in self.outdated if key > 0], MOST_VALUES):
            Character.objects.filter(pk__in=keys).update(version=F("version") + 1)
