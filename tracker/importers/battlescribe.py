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

from tracker.engine import limits
from tracker.engine.copying import replace
from tracker.importers.costs import MemberLine, SquadLine, cost_of, cost_of_one, labels_of, most_of, number_of
from tracker.importers.tables import Found, Vocabulary
from tracker.importers.text import tidied
from tracker.rulesets.base.columns import INCLUDED, BadFile, Noun, Row
from tracker.rulesets.base.parsing import quoted
from tracker.rulesets.base.squads import Extra, ExtraKind

ROOTS = ("roster", "catalogue", "gameSystem")
MOST_ELEMENTS = 300_000
MOST_DEPTH = 100
# One model of a roster: its cells as a template, and its place in the squad.
Chosen = tuple[dict[str, str], MemberLine]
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


def _is_default(element: Element) -> bool:
    return "(default)" in _name(element).lower()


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
        # The selections that a roster joins to each of its ids, and the weapons that have reached a model.
        self.joined: dict[str | None, list[Element]] = {}
        self.carried: set[Element] = set()
        self.broken_links = False
        self.steps_left = 5 * MOST_ELEMENTS
        # The cells for each weapon's cost, by its name, and the profiles of entries that are kept as extras.
        self.weapon_costs: dict[str, dict[str, str]] = {}
        self.of_extras: set[Element] = set()
        self.unknown: dict[str, list[Element]] = {}

    def read(self) -> None:
        for name, root in self.documents:
            self._read_profiles(name, root)
        for _, root in self.documents:
            self._read_costs(root)
        for name, _ in self.documents:
            self._warn_of_unknown(name)
        weapons: set[tuple[tuple[str, str], ...]] = set()
        for name, root in self.documents:
            chosen = [*self._roster(name, root)] if root.tag == "roster" else []
            models = [cells for cells, _ in chosen] if root.tag == "roster" else [*self._catalogue(name, root)]
            game = game_of(root)
            if not models and game and not self.columns.is_battlescribe_system(game):
                raise BadFile(f"{name} is for {quoted(game)}, and holds no model of this game.")
            titles = self._add_models(name, models)
            if chosen:
                members = (replace(m, names=(title, *m.names)) for title, (_, m) in zip(titles, chosen, strict=True))
                self._add_squad(name, root, tuple(members))
            for profile in root.iter("profile"):
                noun, cells = self.profiles.get(profile, ("", {}))
                if noun == "weapon":
                    cells = cells | dict(zip(("name", "profile"), _weapon_name(profile), strict=True))
                    cells |= self.weapon_costs.get(cells["name"], {})
                    if tuple(cells.items()) not in weapons:
                        weapons.add(tuple(cells.items()))
                        where = f"{name}, {quoted(_name(profile))}"
                        self.found.add("weapon", Row(where, cells, label=self.columns.label, generated=True))
        if self.broken_links and not any(self.found.rows.values()):
            raise BadFile(f"There is no character or weapon to import. {NEEDS_SYSTEM}")
        if self.broken_links:
            self.found.warnings.append(NEEDS_SYSTEM)

    def _read_profiles(self, name: str, root: Element) -> None:
        unread = set[str]()
        for profile in root.iter("profile"):
            values = {_name(c): tidied(c.text or c.get("value", "")) for c in profile.iterfind("characteristics/*")}
            header = self.vocabulary.header(["name", *values])
            if header and header.known >= self.columns.least_in_profile(header.noun):
                pairs = list(zip(header.columns[1:], values, strict=True))
                self.profiles[profile] = header.noun, {column: values[title] for column, title in pairs if column}
                unread |= {title for column, title in pairs if not column}
            else:
                self.unknown.setdefault(name, []).append(profile)
        if unread:
            self.found.warnings.append(
                f"{name}: {', '.join(map(quoted, sorted(unread)[:10]))} was left out of its profiles."
            )

    def _warn_of_unknown(self, name: str) -> None:
        left_out = (profile for profile in self.unknown.pop(name, ()) if profile not in self.of_extras)
        if others := Counter(each.get("typeName") or each.get("profileTypeName") or "untyped" for each in left_out):
            listed = ", ".join(f"{number} of type {quoted(kind)}" for kind, number in others.most_common(10))
            self.found.warnings.append(f"{name}: profiles that are neither models nor weapons were left out: {listed}.")

    def _read_costs(self, root: Element) -> None:
        """Of weapons and extras. A roster knows no limits, and only what it has bought."""
        is_roster = root.tag == "roster"
        for entry in root.iter("selection" if is_roster else "selectionEntry"):
            points, profiles = cost_of_one(entry) if is_roster else cost_of([entry]), self._info(entry, set())
            if self._of_kind("character", profiles):
                continue
            most = {} if is_roster else {"most": str(most_of(entry))}
            if weapons := self._of_kind("weapon", profiles):
                if points and not _is_default(entry) and entry.find("selections/*") is None:
                    self.weapon_costs.setdefault(_weapon_name(weapons[0])[0], {"points": str(points), **most})
            elif extra := self._extra(entry):
                self.of_extras.update(profiles)
                if points is not None:
                    self._add_extra(Extra(kind=extra[0], name=extra[1], points=points, most=most_of(entry)), is_roster)

    def _extra(self, entry: Element) -> tuple[ExtraKind, str] | None:
        name = _name(entry)[: limits.NAME_LENGTH].strip()
        if not name or entry.get("type") in ("model", "unit") or self._weapons_in(entry):
            return None
        return self.columns.extra_named(name, labels_of(entry, self.by_id))

    def _add_extra(self, extra: Extra, is_roster: bool) -> None:
        """A data set can list one twice, and only once with its limit."""
        extras = self.found.extras
        twin = next((each for each in extras if (each.kind, each.name) == (extra.kind, extra.name)), None)
        if twin is None and len(extras) >= limits.EXTRAS:
            raise BadFile(f"At most {limits.EXTRAS} items, orders and upgrades can be imported.")
        if twin is None:
            # Without its limit, it keeps the one that the campaign has.
            extras.append(Extra(**extra.model_dump(exclude={"most"})) if is_roster else extra)
        elif extra.most:
            extras[extras.index(twin)] = extra

    def _of_kind(self, noun: Noun, profiles: list[Element]) -> list[Element]:
        return [profile for profile in profiles if self.profiles.get(profile, ("",))[0] == noun]

    def _model(self, title: str, profile: Element, weapons: list[str], points: int | None) -> dict[str, str]:
        cost = {} if points is None else {"points": str(points)}
        return self.profiles[profile][1] | {"name": title, "weapons": "\n".join(dict.fromkeys(weapons)), **cost}

    def _add_models(self, name: str, models: list[dict[str, str]]) -> list[str]:
        """Models of one name with different gear are told apart by a number, and identical ones are one template.

        Returns each model's name as a template.
        """
        titles = {}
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
            titles[pairs] = cells["name"]
        return [titles[tuple(cells.items())] for cells in models]

    def _add_squad(self, name: str, root: Element, members: tuple[MemberLine, ...]) -> None:
        extras = dict.fromkeys(filter(None, map(self._extra, root.iter("selection"))))
        self.found.squads.append(
            SquadLine(
                name=(_name(root) or name.rpartition(".")[0] or name)[: limits.NAME_LENGTH],
                limit=cost_of([root], "costLimits/*"),
                total=cost_of([root]),
                members=members,
                orders=tuple(title for kind, title in extras if kind == "order"),
                upgrades=tuple(title for kind, title in extras if kind == "upgrade"),
            )
        )

    def _weapons_in(self, element: Element) -> list[Element]:
        return self._of_kind("weapon", list(element.iter("profile")))

    def _roster(self, name: str, root: Element) -> Iterator[Chosen]:
        self.joined = defaultdict(list)
        for selection in root.iter("selection"):
            for association in selection.iterfind("associations/*[@to]"):
                if self._is_joined_weapon(selection) or self._extra(selection):
                    self.joined[association.get("to")].append(selection)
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
        self,
        selection: Element,
        inherited: Element | None,
        custom_name: str,
        bought: list[Element],
        unit_cost: int | None = None,
    ) -> Iterator[Chosen]:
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
        cost = cost_of_one(selection)
        if unit_cost and not cost:
            cost = unit_cost
        for member in members:
            share = cost and cost // max(sum(map(number_of, members)), 1)
            matching = next((each for each in own if _name(each) == _name(member)), profile)
            yield from self._selected(member, matching, title if len(members) == 1 else "", bought, share)
        if profile is not None and not members:
            chosen = self._chosen(title or custom_name or _name(selection), selection, profile, bought, cost)
            yield from [chosen] * number_of(selection)
        elif not members and selection.get("type") in ("model", "unit") and not self._is_weapon(selection):
            self.found.warnings.append(f"{quoted(_name(selection))} has no model profile, and was left out.")

    def _chosen(
        self, title: str, selection: Element, profile: Element, joined: list[Element], cost: int | None
    ) -> Chosen:
        weapons = [each for holder in (selection, *joined) for each in self._weapons_in(holder)]
        self.carried.update(weapons)
        names = list(dict.fromkeys(_weapon_name(each)[0] for each in weapons))
        gear = [*selection.iterfind(".//selection"), *joined]
        paid = [each for each in gear if (each in joined or cost_of([each])) and not _is_default(each)]
        # With no profile, it is known only by its name.
        named = (_weapon_name(each)[0] for each in paid if not (self._weapons_in(each) or self._extra(each)))
        bought = dict.fromkeys(_weapon_name(weapon)[0] for each in paid for weapon in self._weapons_in(each))
        defaults = sum(cost_of_one(each) or 0 for each in gear if _is_default(each))
        member = MemberLine(
            names=(_name(selection), _name(profile)),
            included=tuple(name for name in names if name not in bought),
            weapons=tuple(dict.fromkeys((*bought, *named))),
            items=tuple(dict.fromkeys(name for kind, name in filter(None, map(self._extra, gear)) if kind == "item")),
        )
        cells = self._model(title, profile, names, None if cost is None else cost + defaults)
        return cells | ({INCLUDED: " + ".join(member.included)} if bought else {}), member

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
            costs: list[int] = []
            weapons, points = list(self._default_weapons(entry, set(), costs)), cost_of([entry])
            if points is not None or any(costs[1:]):
                points = sum(costs)
            most = {"most": str(most_of(entry))} if points is not None else {}
            yield self._model(_name(entry), profiles[0], weapons, points) | most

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

    def _default_weapons(self, element: Element, seen: set[Element], costs: list[int]) -> Iterator[str]:
        """Those of the entry itself, of what it must take, and of each group's default choice. `costs` gets each one's."""
        both = self._follow(element, seen)
        costs.append(cost_of(both) or 0)
        yield from (_weapon_name(each)[0] for each in self._of_kind("weapon", self._info(element, set())))
        if element.get("targetId") not in self.by_id and _is_default(element):
            # Its numbers are in a file that we lack, but the campaign may know it by name.
            yield _weapon_name(element)[0]
        defaults = {each.get("defaultSelectionEntryId") for each in both} - {None}
        paths = ("selectionEntries/*", "selectionEntryGroups/*", "entryLinks/*")
        for child in (child for each in both for path in paths for child in each.iterfind(path)):
            is_group = "selectionEntryGroup" in (child.tag, child.get("type"))
            if is_group or child.get("id") in defaults or self._is_required(child):
                yield from self._default_weapons(child, seen, costs)

    def _is_required(self, element: Element) -> bool:
        least = (
            c.get("value", "") for e in self._follow(element, set()) for c in e.iterfind("constraints/*[@type='min']")
        )
        given = (*least, element.get("defaultAmount", ""))
        return _is_default(element) or any(re.match("[1-9]", value) for value in given)
