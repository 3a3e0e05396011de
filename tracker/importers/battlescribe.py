"""BattleScribe and New Recruit files: rosters, catalogues and game systems, as XML or as JSON.

Data sets name their profile types as they please, so a profile is known by its characteristics.
"""

import io
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from defusedxml import DefusedXmlException, ElementTree

from tracker.importers.tables import Found, Vocabulary
from tracker.importers.text import tidied
from tracker.rulesets.base.columns import BadFile, Noun, Row
from tracker.rulesets.base.parsing import quoted

ROOTS = ("roster", "catalogue", "gameSystem")
MOST_ELEMENTS = 300_000
MOST_DEPTH = 100
NEEDS_SYSTEM = (
    "Some entries are in a file that was not given, usually the .gst. Import the two together for their numbers."
)


def parse(name: str, text: str) -> Element:
    """The document, without namespaces. JSON is given the shape of the XML."""
    if max(text.count("<") // 2, text.count("{") + text.count("[")) > MOST_ELEMENTS:
        raise BadFile(f"{name} has more than {MOST_ELEMENTS:,} entries.")
    try:
        root = _from_xml(name, text) if text.startswith("<") else _from_json(json.loads(text))
    except DefusedXmlException as error:
        raise BadFile(f"{name} defines XML entities, which no roster needs.") from error
    except (ElementTree.ParseError, ValueError) as error:
        raise BadFile(f"{name} is damaged: {error}.") from error
    except RecursionError as error:
        raise BadFile(f"{name} is nested too deeply.") from error
    if root.tag not in ROOTS:
        raise BadFile(f"{name} is not a BattleScribe or New Recruit roster, catalogue or game system.")
    return root


def _from_xml(name: str, text: str) -> Element:
    depth, element = 0, Element("")
    for event, element in ElementTree.iterparse(io.StringIO(text), ("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MOST_DEPTH:
            raise BadFile(f"{name} is nested too deeply.")
        element.tag = element.tag.rpartition("}")[2]
    return element


def _from_json(document: Any) -> Element:
    tag = next((tag for tag in ROOTS if isinstance(document, dict) and tag in document), None)
    return _filled(Element(tag), document[tag], 0) if tag else Element("")


def _filled(element: Element, values: Any, depth: int) -> Element:
    if depth > MOST_DEPTH:
        raise RecursionError
    for key, value in values.items() if isinstance(values, dict) else ():
        if isinstance(value, list):
            container = SubElement(element, key)
            child = re.sub("ies$", "ys", re.sub("^shared(.)", lambda match: match[1].lower(), key)).removesuffix("s")
            for item in value:
                _filled(SubElement(container, child), item, depth + 2)
        elif key in ("$text", "#text"):
            element.text = str(value)
        elif value is not None and not isinstance(value, dict):
            element.set(key, str(value))
    return element


def game_of(root: Element) -> str:
    return root.get("gameSystemName") or (root.get("name", "") if root.tag == "gameSystem" else "")


def _name(element: Element) -> str:
    return " ".join(tidied(element.get("name", "")).split())


def _weapon_name(element: Element) -> tuple[str, str]:
    """The weapon and the profile. “Spear (Thrown)” is a profile; “(Default)” and “(Weapon)” say nothing."""
    name = re.sub(r"(?i)\s*\((default|weapon)\)$", "", _name(element).lstrip("➤ "))
    match = re.fullmatch(r"(.+?) ?\(([^()]+)\)|(.+?) - (.+)", name[:200])
    return (match[1] or match[3], (match[2] or match[4]).lower()) if match else (name, "")


class Reader:
    """Reads several documents as one, since a catalogue's links lead into its game system."""

    def __init__(self, documents: list[tuple[str, Element]], vocabulary: Vocabulary, found: Found) -> None:
        self.documents, self.vocabulary, self.found = documents, vocabulary, found
        self.columns = vocabulary.columns
        self.by_id = {e.get("id"): e for _, root in documents if root.tag != "roster" for e in root.iter()}
        self.profiles: dict[Element, tuple[Noun, dict[str, str]]] = {}
        # The weapons that a roster joins to each of its ids, and those that have reached a model.
        self.joined: dict[str | None, list[Element]] = {}
        self.carried: set[Element] = set()
        self.broken_links = False
        self.steps_left = 5 * MOST_ELEMENTS

    def read(self) -> None:
        for name, root in self.documents:
            self._read_profiles(name, root)
        weapons: set[tuple[tuple[str, str], ...]] = set()
        for name, root in self.documents:
            models = [*self._roster(name, root)] if root.tag == "roster" else [*self._catalogue(name, root)]
            game = game_of(root)
            if not models and game and not self.columns.is_battlescribe_system(game):
                raise BadFile(f"{name} is for {quoted(game)}, and holds no model of this game.")
            self._add_models(name, models)
            for profile in root.iter("profile"):
                noun, cells = self.profiles.get(profile, ("", {}))
                if noun == "weapon":
                    cells = cells | dict(zip(("name", "profile"), _weapon_name(profile), strict=True))
                    if tuple(cells.items()) not in weapons:
                        weapons.add(tuple(cells.items()))
                        where = f"{name}, {quoted(_name(profile))}"
                        self.found.add("weapon", Row(where, cells, label=self.columns.label, generated=True))
        if self.broken_links and not any(self.found.rows.values()):
            raise BadFile(f"There is no character or weapon to import. {NEEDS_SYSTEM}")
        if self.broken_links:
            self.found.warnings.append(NEEDS_SYSTEM)

    def _read_profiles(self, name: str, root: Element) -> None:
        others, unread = Counter[str](), set[str]()
        for profile in root.iter("profile"):
            values = {_name(c): tidied(c.text or c.get("value", "")) for c in profile.iterfind("characteristics/*")}
            header = self.vocabulary.header(["name", *values])
            if header and header.known >= self.columns.least_in_profile(header.noun):
                pairs = list(zip(header.columns[1:], values, strict=True))
                self.profiles[profile] = header.noun, {column: values[title] for column, title in pairs if column}
                unread |= {title for column, title in pairs if not column}
            else:
                others[profile.get("typeName") or profile.get("profileTypeName") or "untyped"] += 1
        if others:
            listed = ", ".join(f"{number} of type {quoted(kind)}" for kind, number in others.most_common(10))
            self.found.warnings.append(f"{name}: profiles that are neither models nor weapons were left out: {listed}.")
        if unread:
            self.found.warnings.append(
                f"{name}: {', '.join(map(quoted, sorted(unread)[:10]))} was left out of its profiles."
            )

    def _of_kind(self, noun: Noun, profiles: list[Element]) -> list[Element]:
        return [profile for profile in profiles if self.profiles.get(profile, ("",))[0] == noun]

    def _model(self, title: str, profile: Element, weapons: list[str]) -> dict[str, str]:
        return self.profiles[profile][1] | {"name": title, "weapons": "\n".join(dict.fromkeys(weapons))}

    def _add_models(self, name: str, models: list[dict[str, str]]) -> None:
        """Models of one name with different gear are told apart by a number. Identical ones are one template."""
        copies, namesakes = Counter(tuple(cells.items()) for cells in models), Counter[str]()
        for pairs, number in copies.items():
            cells = dict(pairs)
            row = Row(f"{name}, {quoted(cells['name'])}", cells, label=self.columns.label)
            namesakes[cells["name"]] += 1
            if namesakes[cells["name"]] > 1:
                cells["name"] += f" ({namesakes[cells['name']]})"
                row.warn(f"another model has this name and other gear, so this one is {quoted(cells['name'])}.")
            if number > 1:
                row.warn(
                    f"there are {number} of these. They are one template: ask for {number} when you add it to a match."
                )
            self.found.add("character", row)

    def _weapons_in(self, element: Element) -> list[Element]:
        return self._of_kind("weapon", list(element.iter("profile")))

    def _roster(self, name: str, root: Element) -> Iterator[dict[str, str]]:
        self.joined = defaultdict(list)
        for selection in filter(self._is_joined_weapon, root.iter("selection")):
            for association in selection.iterfind("associations/*[@to]"):
                self.joined[association.get("to")] += self._weapons_in(selection)
        for selection in root.iterfind(".//force/selections/selection"):
            yield from self._selected(selection, None, "", [])
        spare = (_weapon_name(each)[0] for each in self._weapons_in(root) if each not in self.carried)
        self.found.warnings += [
            f"{name}: {quoted(weapon)} is imported as a weapon, but no model in the roster carries it."
            for weapon in dict.fromkeys(spare)
        ]

    def _is_joined_weapon(self, selection: Element) -> bool:
        """New Recruit can hold a bought weapon as a selection of its own, whose `associations` name its model."""
        if selection.find("associations/*[@to]") is None or not self._weapons_in(selection):
            return False
        return not self._of_kind("character", list(selection.iter("profile")))

    def _selected(
        self, selection: Element, inherited: Element | None, custom_name: str, bought: list[Element]
    ) -> Iterator[dict[str, str]]:
        """A unit can hold its models' profile, or each model its own."""
        own = self._of_kind("character", selection.findall("profiles/profile"))
        profile, title = next(iter(own), inherited), tidied(selection.get("customName", ""))
        bought = [*bought, *self.joined.get(selection.get("id"), ())]
        members = [
            child
            for child in selection.iterfind("selections/selection")
            if child.get("type") in ("model", "unit") or self._of_kind("character", list(child.iter("profile")))
            if not self._is_joined_weapon(child)
        ]
        for member in members:
            matching = next((each for each in own if _name(each) == _name(member)), profile)
            yield from self._selected(member, matching, title if len(members) == 1 else "", bought)
        if profile is not None and not members:
            weapons = [*self._weapons_in(selection), *bought]
            self.carried.update(weapons)
            number = re.match(r"[0-9]{1,2}", selection.get("number", "1"))
            names = [_weapon_name(each)[0] for each in weapons]
            model = self._model(title or custom_name or _name(selection), profile, names)
            yield from [model] * (int(number[0]) if number else 1)
        elif not members and selection.get("type") in ("model", "unit") and not self._is_weapon(selection):
            self.found.warnings.append(f"{quoted(_name(selection))} has no model profile, and was left out.")

    def _is_weapon(self, entry: Element) -> bool:
        """Some data sets give a weapon that can be bought the type of a model."""
        own = {_weapon_name(each)[0] for each in self._of_kind("weapon", self._info(entry, set()))}
        return self._is_joined_weapon(entry) or any(weapon in _name(entry) for weapon in own)

    def _catalogue(self, name: str, root: Element) -> Iterator[dict[str, str]]:
        for link in root.iterfind("entryLinks/*"):
            self._follow(link, set())
        for entry in root.iter("selectionEntry"):
            profiles = self._of_kind("character", self._info(entry, set()))
            if not profiles:
                is_model = entry.get("type") in ("unit", "model") and entry.find(".//*[@type='model']") is None
                if is_model and not self._is_weapon(entry):
                    self.found.warnings.append(
                        f"{name}: {quoted(_name(entry))} has no model profile, and was left out."
                    )
                continue
            if len(profiles) > 1 or profiles[0].find("modifiers/*") is not None:
                self.found.warnings.append(
                    f"{name}: {quoted(_name(entry))} has variants. Its first, plain profile is used."
                )
            yield self._model(_name(entry), profiles[0], list(self._default_weapons(entry, set())))

    def _follow(self, element: Element, seen: set[Element]) -> list[Element]:
        """The element and, for a link, what it leads to. Links can run in circles."""
        self.steps_left -= 1
        if self.steps_left < 0:
            raise BadFile("The entries in these files refer to each other too many times.")
        target = self.by_id.get(element.get("targetId")) if element.get("targetId") else None
        self.broken_links |= bool(element.get("targetId")) and target is None and element.get("type") != "rule"
        fresh = [each for each in (element, target) if each is not None and each not in seen]
        seen.update(fresh)
        return fresh

    def _info(self, element: Element, seen: set[Element]) -> list[Element]:
        profiles = []
        for each in self._follow(element, seen):
            profiles += [each] if each.tag == "profile" else each.findall("profiles/profile")
            for child in (*each.iterfind("infoGroups/*"), *each.iterfind("infoLinks/*")):
                profiles += self._info(child, seen)
        return profiles

    def _default_weapons(self, element: Element, seen: set[Element]) -> Iterator[str]:
        """Those of the entry itself, of what it must take, and of each group's default choice."""
        both = self._follow(element, seen)
        yield from (_weapon_name(each)[0] for each in self._of_kind("weapon", self._info(element, set())))
        if element.get("targetId") not in self.by_id and "(default)" in _name(element).lower():
            # Its numbers are in a file that we lack, but the campaign may know it by name.
            yield _weapon_name(element)[0]
        defaults = {each.get("defaultSelectionEntryId") for each in both} - {None}
        paths = ("selectionEntries/*", "selectionEntryGroups/*", "entryLinks/*")
        for child in (child for each in both for path in paths for child in each.iterfind(path)):
            is_group = "selectionEntryGroup" in (child.tag, child.get("type"))
            if is_group or child.get("id") in defaults or self._is_required(child):
                yield from self._default_weapons(child, seen)

    def _is_required(self, element: Element) -> bool:
        least = (
            c.get("value", "") for e in self._follow(element, set()) for c in e.iterfind("constraints/*[@type='min']")
        )
        given = (*least, element.get("defaultAmount", ""))
        return "(default)" in _name(element).lower() or any(re.match("[1-9]", value) for value in given)
