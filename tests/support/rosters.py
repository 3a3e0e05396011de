"""Small rosters of our own, in each form that people save them."""

import csv
import io
import json
import zipfile
from xml.etree.ElementTree import Element, SubElement, tostring

import openpyxl
from hypothesis import strategies as st
from odf import opendocument, table, text

from tracker.importers.roster import Roster, as_json, library_of, read_roster
from tracker.importers.text import Decoder
from tracker.rulesets import GAMES

JUNK = st.binary(max_size=6) | st.text(',;"\n\t<>/{}[]()-+.09e \\u', max_size=6).map(str.encode)

SQUAD = [
    ["name", "speed", "ranged", "fight", "survive", "armour", "health", "keywords", "weapons"],
    [
        "Zoë Vance",
        "2-3",
        "4+",
        "4+",
        "5+",
        2,
        4,
        "Energy Shield (2), Tactician (1)",
        "MA40 Assault Rifle, M11 Combat Knife",
    ],
    ["Björn", "1-3", "5+", "4+", "6+", 3, 5, "Energy Shield (2), Imposing", "Gravity Hammer"],
]
PARTY = """name,kind,initiative,melee,ranged,defense,Body,Reflex,Mind,Presence,careers,weapons,wound
Okoro,player,1,2,1,1,2,0,0,1,"Boarding Specialist 2, Spacer 1","Boarding axe, Snub pistol",Wounded
Thug,template,0,1,1,1,1,1,0,-1,Pirate 0,Harpoon,
"""


def read(*contents, game="flashpoint", encoding=""):
    game = GAMES[game]
    settings = game.rules.settings_format.shape()
    files = [(f"file{n or ''}", c.encode() if isinstance(c, str) else c) for n, c in enumerate(contents)]
    held = Roster(weapons=library_of(game).weapons)
    return as_json(game, settings, read_roster(files, game, settings, held, Decoder(encoding)))


def squad_of(*names):
    return as_text([SQUAD[0], *([name, *SQUAD[1][1:]] for name in names)])


def as_text(rows, **dialect):
    output = io.StringIO()
    csv.writer(output, **dialect).writerows(rows)
    return output.getvalue()


def as_xlsx(rows, **far_cells):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for place, value in far_cells.items():
        book.active[place] = value
    book.save(output)
    return output.getvalue()


def as_ods(rows, repeats=1):
    book, sheet, output = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Squad"), io.BytesIO()
    for row in rows:
        sheet.addElement(line := table.TableRow(numberrowsrepeated=repeats))
        for value in row:
            kind = {"valuetype": "float", "value": value} if isinstance(value, int) else {"valuetype": "string"}
            line.addElement(cell := table.TableCell(**kind))
            cell.addElement(text.P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.write(output)
    return output.getvalue()


def zipped(content, name="inside"):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return output.getvalue()


def profile(name, kind, id="", **values):
    return {
        "id": id,
        "name": name,
        "typeName": kind,
        "characteristics": [{"name": k, "$text": v} for k, v in values.items()],
    }


def as_xml(document):
    def build(element, values):
        for key, value in values.items():
            if isinstance(value, list):
                tag = (
                    key.replace("sharedS", "s")
                    .replace("sharedP", "p")
                    .replace("sharedI", "i")
                    .replace("ies", "ys")[:-1]
                )
                container = SubElement(element, key)
                for item in value:
                    build(SubElement(container, tag), item)
            elif key == "$text":
                element.text = str(value)
            else:
                element.set(key, str(value))
        return element

    ((tag, values),) = document.items()
    root = build(Element(tag, xmlns=f"http://www.battlescribe.net/schema/{tag}Schema"), values)
    return tostring(root, xml_declaration=True, encoding="utf-8")


TROOPER = profile(
    "Trooper", "Model", "p1", SP="2-3", RA="4+", FI="5+", SV="5+", AR=1, HP=3, ES=2, Keywords="Scout; Evade"
)
LANCE = profile("Arc Lance (Ranged)", "Weapon", Range='R7 (21")', AP="AP4", Keywords="Lethal(2); Two-Uses.")
CLUB = profile("Club", "Weapon", Range="CC", AP="-", Keywords="-")


def trooper(*weapons, **attributes):
    gear = [{"name": each["name"], "type": "upgrade", "number": 1, "profiles": [each]} for each in weapons]
    return {"name": "Trooper", "type": "model", "number": 1, "profiles": [TROOPER], "selections": gear, **attributes}


SQUAD_UNIT = {
    "name": "Pair",
    "type": "unit",
    "profiles": [TROOPER],
    "selections": [trooper(CLUB, profiles=[], number=2)],
}
ROSTER = {
    "roster": {
        "gameSystemName": "Halo: Flashpoint",
        "forces": [
            {"selections": [trooper(LANCE, CLUB, customName="Sarge")], "forces": [{"selections": [SQUAD_UNIT]}]}
        ],
    }
}
ROSTER_JSON = json.dumps(ROSTER)
SYSTEM = {
    "gameSystem": {
        "name": "Halo: Flashpoint",
        "sharedSelectionEntries": [
            {"id": "lance", "name": "Arc Lance", "infoLinks": [{"targetId": "group", "type": "infoGroup"}]},
            {
                "id": "club",
                "name": "Club",
                "profiles": [CLUB],
                "entryLinks": [{"targetId": "club", "name": "Club (Default)"}],
            },
            {"id": "extra", "name": "Extra", "profiles": [profile("Extra", "Weapon", Range="R1", AP=1, Keywords="")]},
        ],
        "sharedInfoGroups": [{"id": "group", "profiles": [LANCE, profile("Charm", "Item", Effect="None")]}],
    }
}
UNIT = {
    "name": "Trooper (Arc Lance)",
    "type": "unit",
    "infoLinks": [{"targetId": "p1", "type": "profile"}],
    "entryLinks": [{"targetId": "lance", "constraints": [{"type": "min", "value": "1.0"}]}, {"targetId": "extra"}],
    "selectionEntryGroups": [
        {
            "defaultSelectionEntryId": "a",
            "entryLinks": [{"id": "a", "targetId": "club"}, {"id": "b", "targetId": "extra"}],
        }
    ],
}
CATALOGUE = {"catalogue": {"sharedSelectionEntries": [UNIT], "sharedProfiles": [TROOPER]}}


EDITS = st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 12), JUNK), min_size=1, max_size=3)


def edited(content, edits):
    for place, length, junk in edits:
        start = place % (len(content) + 1)
        content = content[:start] + junk + content[start + length :]
    return content


def priced(name, points, most=None, **more):
    limit = {"constraints": [{"type": "max", "scope": "roster", "value": f"{most}.0"}]} if most else {}
    return {"name": name, "costs": [{"name": "pts", "typeId": "c", "value": f"{points}.0"}], **limit, **more}


REQUIRED = {"constraints": [{"type": "min", "value": "1"}]}
PRICED_CATALOGUE = {
    "catalogue": {
        "sharedSelectionEntries": [
            priced(
                "Trooper (Arc Lance)",
                30,
                2,
                type="unit",
                profiles=[TROOPER],
                selectionEntries=[priced("Arc Lance (Default)", 5, profiles=[LANCE])],
                entryLinks=[
                    {"targetId": "club", "modifiers": [{"type": "set", "field": "c", "value": "0"}], **REQUIRED}
                ],
            ),
            priced("Club", 4, 1, id="club", profiles=[CLUB]),
            priced("Charm", 2, 2, profiles=[profile("Charm", "Items", Effect="Luck")]),
            priced("Snap Shot (Any Spartan)", 3, 1),
            priced("Dig In", 1, categoryLinks=[{"name": "Special Orders"}]),
        ]
    }
}
CARBINE = profile("Pulse Carbine", "Weapon", Range="R4", AP=1, Keywords="ESD (1), Weight of Fire (1)")
NEEDLER = profile("Needler", "Weapon", Range="R3", AP=0, Keywords="Lethal (1), Rapid Fire, Weight of Fire (1)")
SPARTANS_GEAR = [priced("Pulse Carbine (Default)", 0, profiles=[CARBINE]), priced("Overshield", 3)]
PRICED_SELECTIONS = [
    priced("Spartan MKVII (Pulse Carbine)", 41, id="m", type="unit", profiles=[TROOPER], selections=SPARTANS_GEAR),
    priced("Needler", 6, profiles=[NEEDLER], associations=[{"to": "m"}]),
    trooper(CLUB, **priced("Trooper", 53)),
    priced("Snap Shot (Any Spartan)", 2),
]
PRICED_ROSTER = {
    "roster": priced(
        "Onyx", 105, costLimits=[{"name": "pts", "value": "150"}], forces=[{"selections": PRICED_SELECTIONS}]
    )
}
