from datetime import date

import pytest

from tests.support.records import picture
from tests.support.rosters import PARTY, ROSTER_JSON, SQUAD, as_ods, as_text, as_xlsx, read, zipped
from tracker.rulesets.base.columns import BadFile

CLEAN = as_text(SQUAD)
LOOSE = """Liga - Team Blau;;;;;;;;\r
;;;;;;;;\r
Unit;SP;RA;FI;SV;AR;HP;Keywords;Weapons\r
Zoë Vance ;2/3;+4;+4;+5;2;4;energy shield 2, tactician(1);ma40 assault rifle, M11 Combat Knife\r
;;;;;;;;\r
Björn;1–3;5;4;6;3,0;5E+00;"Energy Shield(2); Imposing." ;Gravity Hammer\r
"""


def test_a_clean_file():
    assert read(CLEAN)["characters"][1] == {
        "name": "Björn", "speed": "1-3", "ranged": 5, "fight": 4, "survive": 6, "armour": 3, "health": 5,
        "keywords": ["Energy Shield (2)", "Imposing"], "weapons": ["Gravity Hammer"],
    }  # fmt: skip
    assert read(CLEAN)["warnings"] == []


@pytest.mark.parametrize(
    "content",
    [
        *(LOOSE.encode(encoding) for encoding in ("cp1252", "utf-8-sig", "utf-16", "utf-16-le")),
        "sep=|\n" + as_text(SQUAD, delimiter="|", quoting=1),
        as_text(SQUAD, delimiter="\t", lineterminator="\r"),
        as_text([[cell.upper() for cell in SQUAD[0]], SQUAD[1], SQUAD[0], SQUAD[2]]),
        as_text([row[::-1] for row in SQUAD]),
        CLEAN.replace("2-3", '="2-3"').replace("1-3", "'1-3").replace("ë", "e\u0308"),
        CLEAN.replace("speed", "advance,sprint").replace("-3", ",3"),
        as_xlsx([["Saturday"], [], *SQUAD]),
        as_ods(SQUAD),
        zipped(CLEAN),
        zipped(as_xlsx(SQUAD), "Squad/squad.xlsx"),
        as_text([SQUAD[0], ["", *"------"], *SQUAD[1:]]),
    ],
    ids=range(15),
)
def test_a_file_as_people_save_it_reads_the_same(content):
    assert read(content) == read(CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("2-3", "03-Feb"), "row 2, Speed.*date.*as text.*Advance and Sprint"),
        (CLEAN.replace("2-3", "45691"), "row 2, Speed.*date"),
        (CLEAN.replace("2-3", "02/03"), "row 2, Speed.*date"),
        (as_xlsx([SQUAD[0], [], ["Vance", date(2026, 2, 3), *SQUAD[1][2:]]]), "row 3, Speed.*date"),
        (CLEAN.replace("6+", "9+"), "row 3, Survive: “9\\+”"),
        (CLEAN.replace(",3,5,", ",,5,"), "row 3, Armour: this is empty"),
        (CLEAN.replace(",3,5,", ",2.5,5,"), "row 3, Armour.*whole number"),
        (CLEAN.replace("Björn", "B" * 81), "row 3, Name.*80"),
        (CLEAN.replace("Björn", "BjÃ¶rn"), "row 3, Name.*garbled"),
        (CLEAN.replace('"', ""), "row 2.*past the last heading"),
        (CLEAN.replace('Imposing"', "Imposing"), "row 3.*quotation mark"),
        (CLEAN.replace("fight", "RA"), "row 1.*both the ranged column"),
        (CLEAN.replace("name", "who"), "row 1.*no Name column"),
        (as_text(SQUAD[1:]), "no header row"),
        (as_text(SQUAD[:1]), "no character or weapon"),
        (as_text([SQUAD[0], *SQUAD[1:2] * 5001]), "5,000"),
        ("name,range,ap\nGun,3,1\nGun,4,1", "row 3, Name.*twice"),
        ("name,range,ap\nGun,3,lots", "row 2, AP: “lots”"),
        (b"x" * (10 * 2**20 + 1), "10 MB"),
        (zipped(b" " * (50 * 2**20 + 1)), "50 MB"),
        (as_xlsx(SQUAD, XFD1048576="x"), "1,000,000 cells"),
        (as_ods(SQUAD, repeats=900_000), "1,000,000 cells"),
        (as_xlsx(SQUAD)[:900], "damaged"),
    ],
    ids=range(23),
)
def test_a_refusal_names_the_place_and_the_cause(content, message):
    with pytest.raises(BadFile, match=message):
        read(content)


def test_whatever_is_left_out_or_made_up_gets_a_warning():
    rows = [[*SQUAD[0], "painted"], [*SQUAD[2][:7], "Brave", "Needlr", 40], ["Total", "", "", "", "", 3, 5]]
    result = read(as_text(rows))
    for warning, words in zip(
        result["warnings"], ["“painted”", "“Total 3 5”", "“Brave”", "mean “Needler”"], strict=True
    ):
        assert words in warning
    assert result["characters"][0]["keywords"] == ["Brave"]
    assert [weapon["name"] for weapon in result["weapons"]] == ["Needlr"]


def test_rows_that_share_a_name_are_one_weapon_which_a_later_table_can_carry():
    weapons = 'Weapon,Profile,Range,AP\n"Axe, big",close,CC,2\n"Axe, big",thrown,R2,-\n'
    result = read(weapons + as_text([SQUAD[0], [*SQUAD[2][:8], "Axe, big, Needler"]]))
    assert [(w["profile"], w["range"], w["ap"]) for w in result["weapons"]] == [("close", "CC", 2), ("thrown", 2, 0)]
    assert (result["characters"][0]["weapons"], result["warnings"]) == (["Axe, big", "Needler"], [])


def test_a_beyond_party():
    result = read(PARTY, game="beyond")
    assert result["characters"][0] == {
        "name": "Okoro", "kind": "player", "initiative": 1, "melee": 2, "ranged": 1, "defense": 1,
        "body": 2, "reflex": 0, "mind": 0, "presence": 1, "careers": "Boarding Specialist 2, Spacer 1",
        "weapons": ["Boarding axe", "Snub pistol"], "wound": "Wounded",
    }  # fmt: skip
    assert (result["characters"][1]["kind"], result["characters"][1]["presence"]) == ("template", -1)
    assert [(weapon["name"], weapon["bands"]) for weapon in result["weapons"]] == [("Harpoon", [1, 6, 12, 24])]
    (warning,) = result["warnings"]
    assert "row 3" in warning
    assert "default bands" in warning


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"SQLite format 3\0" + bytes(4080), "is a database backup.*restore"),
        (picture("PNG"), "is a picture.*Map"),
        (picture("JPEG"), "is a picture"),
        (zipped(picture("WEBP")), "is a picture"),
        (b"%PDF-1.7\n", "is a PDF"),
        (zipped("<w/>", "word/document.xml"), "is a Word document"),
        (zipped("{}", "Drift/manifest.json"), "is a whole campaign"),
    ],
    ids=range(7),
)
def test_another_kind_of_file_is_called_what_it_is(content, message):
    with pytest.raises(BadFile, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "game", "other"),
    [
        (CLEAN, "beyond", "Flashpoint"),
        (LOOSE, "beyond", "Flashpoint"),
        (as_xlsx(SQUAD), "beyond", "Flashpoint"),
        ("name,range,ap,keywords\nGun,3,1,Optics", "beyond", "Flashpoint"),
        (ROSTER_JSON, "beyond", "Flashpoint"),
        (PARTY, "flashpoint", "Beyond"),
        ("name;reach;attribute;heavy\nGun;ranged;Reflex;", "flashpoint", "Beyond"),
    ],
    ids=range(7),
)
def test_a_sheet_of_the_other_game_is_said_to_be(content, game, other):
    try:
        said = read(content, game=game)["warnings"][0]
    except BadFile as error:
        said = str(error)
    assert f"looks like it is for {other}" in said


@pytest.mark.parametrize("name", ["\u200b", "\u200d", "\u3164", "\u2800 \ufe0f"])
def test_a_name_that_cannot_be_seen_is_empty(name):
    with pytest.raises(BadFile, match="row 3, Name: this is empty"):
        read(CLEAN.replace("Björn", name))
