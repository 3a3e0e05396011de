import json
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.support.battle_maps import points, uvtt
from tests.support.records import picture
from tests.support.rosters import EDITS, edited
from tracker.engine import limits
from tracker.engine.maps.fog import as_seen
from tracker.engine.maps.terrain import MAP
from tracker.services import maps
from tracker.services.writing import Rejected

READING = {
    "columns": 6,
    "rows": 4,
    "walls": [[3, 0, 3, 1.49], [3, 2.51, 3, 4], [3, 4, 6, 4], [4.5, 0.25, 5, 0.25]],
    "doors": [{"line": [3, 2.51, 3, 1.49], "closed": True}, {"line": [6, 1, 6, 2], "closed": False}],
    "warnings": ["Left out, as they are not on the picture: 1 door."],
}


def read(content, **options):
    return maps.read_file(BytesIO(content), **options)


def reading(content, **options):
    return json.loads(json.dumps(read(content, **options).file.as_json()))


def sized(x, y):
    return {"map_size": {"x": x, "y": y}}


def test_a_cropped_export_is_moved_to_the_picture_and_clipped_with_its_edges_included():
    assert reading(uvtt()) == READING
    assert Image.open(BytesIO(read(uvtt()).picture)).size == (60, 40)


def test_objects_can_be_left_out_and_the_older_format_has_none():
    without = READING | {"walls": READING["walls"][:3]}
    assert reading(uvtt(), objects=False) == reading(uvtt(format=0.2, objects_line_of_sight=...)) == without
    assert reading(uvtt(objects_line_of_sight=None)) == without


def test_its_door_straddles_two_rows_and_is_passable_only_when_open():
    board = read(uvtt()).file.as_map()
    ajar = board.with_door(type(board.doors[0])(board.doors[0].line, "open"))
    assert (board.connects((0, 0), (5, 3)), board.sees((2, 1), (3, 1))) == (False, False)
    assert ajar.connects((0, 0), (5, 3))


def test_a_door_that_lies_over_a_wall_cuts_it():
    board = read(
        uvtt(
            line_of_sight=[points((13, 20), (13, 24))],
            portals=[{"bounds": points((13, 21), (13, 22)), "closed": False}],
        )
    )
    assert board.file.as_map().sees((0, 1), (5, 1))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps(json.loads(text), indent="\t").replace("\n", "\r\n").encode(),
        lambda text: text.replace('"image": "', '"image": "data:image/png;base64,').encode(),
        lambda text: text.replace('"x": 13,', '"x": "13",').encode(),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(saved):
    assert reading(saved(uvtt().decode())) == READING


@pytest.mark.parametrize(
    ("format", "mode"), [("JPEG", "CMYK"), ("WEBP", "RGBA"), ("PNG", "I;16"), ("PNG", "LA"), ("PNG", "P")]
)
def test_its_picture_can_be_of_any_usual_kind(format, mode):
    assert Image.open(BytesIO(read(uvtt(picture(format, (60, 40), mode))).picture)).size == (60, 40)


def test_what_is_odd_but_usable_is_warned_of():
    assert reading(uvtt(image=b"", line_of_sight=[], portals=[]), objects=False)["warnings"] == [
        "The file has no walls on its picture.",
        "The file has no picture.",
    ]
    assert "other proportions" in reading(uvtt(picture(size=(60, 60))))["warnings"][-1]
    assert read(uvtt(resolution=sized(6.5, 4))).file.as_map().columns == 7


ZIGZAG = [points(*((10 + n % 2, 20 + n / 2000) for n in range(limits.WALL_SEGMENTS + 1)))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "is empty"),
        (lambda: picture(), "It is a picture"),
        (lambda: uvtt()[:300], "cut short"),
        (lambda: b'{"name": "x"}', "no “resolution”"),
        (lambda: b"[" * 100_000, "not JSON"),
        (lambda: uvtt(resolution={}), "“resolution › map_size” is missing"),
        (lambda: uvtt(resolution=sized(101, 4)), "100 × 100 spaces at most, and this one is 101 × 4"),
        (lambda: uvtt(resolution=sized(0, 4)), "no size at all"),
        (lambda: uvtt(line_of_sight=[points((1, float("nan")))]), "“line_of_sight › 1 › 1 › y”"),
        (lambda: uvtt(portals=[{"bounds": []}]), "“portals › 1 › bounds › 1” is missing"),
        (lambda: uvtt(line_of_sight=ZIGZAG), "5,000 wall segments at most, and that would be 5,001. Leaving out"),
        (lambda: uvtt(portals=[{"bounds": points((11, 21), (12, 21))}] * 1001), "1,000 doors"),
        (lambda: uvtt(lights=[[]] * 600_000), "far too many points"),
        (lambda: uvtt(b"<svg xmlns='http://www.w3.org/2000/svg'/>"), "not a PNG, JPEG or WebP"),
        (lambda: uvtt(picture(size=(900, 600))[:400]), "damaged"),
        (lambda: uvtt().replace(b'"image": "', b'"image": "\\u00e9'), "base64"),
        (lambda: bytes(limits.MAP_FILE_BYTES + 1), "60 MB at most"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Rejected, match=cause):
        read(content())


def test_a_picture_past_the_limit_is_refused_with_advice(monkeypatch):
    monkeypatch.setattr(limits, "MAP_FILE_PIXELS", 2000)
    with pytest.raises(Rejected, match=r"this is 60 × 40\. Export it with fewer pixels"):
        read(uvtt())


def a_map_or_a_named_error(content):
    try:
        board = read(content).file.as_map()
    except Rejected as error:
        assert "file" in str(error) or "map" in str(error)  # noqa: PT017
        return
    assert MAP.unpack(MAP.pack(board)) == board
    assert as_seen(board).sees((0, 0), (0, 0))
    assert board.layout.view_from((1, 1))


@given(st.binary(max_size=200))
def test_random_bytes(content):
    a_map_or_a_named_error(content)


@settings(max_examples=400)
@given(EDITS)
def test_a_good_file_with_damage(edits):
    a_map_or_a_named_error(edited(uvtt(), edits))


@given(st.sampled_from(["PNG", "JPEG", "WEBP"]), EDITS)
def test_a_good_file_with_damage_in_its_picture(format, edits):
    a_map_or_a_named_error(uvtt(edited(picture(format, (60, 40)), edits)))


LEAVES = st.none() | st.booleans() | st.floats() | st.floats(8, 26) | st.integers() | st.text(max_size=3)
VALUES = LEAVES | st.lists(LEAVES, max_size=2) | st.fixed_dictionaries({"x": LEAVES, "y": LEAVES})


@settings(max_examples=300)
@given(st.lists(st.integers(0, 99), min_size=1, max_size=5), VALUES)
def test_any_value_in_any_place(path, value):
    document = inner = json.loads(uvtt())
    for number in path:
        holder, key = inner, list(inner if isinstance(inner, dict) else range(len(inner)))[number % len(inner)]
        if not isinstance(inner := holder[key], dict | list):
            break
    holder[key] = value
    a_map_or_a_named_error(json.dumps(document).encode())
