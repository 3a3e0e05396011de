"""Sets of spaces as the bits of one number, row after row. A fight stores them in hexadecimal."""

from collections.abc import Iterable, Iterator

from tracker.engine.maps.grids import Space


def mask_of(spaces: Iterable[Space], columns: int) -> int:
    return sum(1 << row * columns + column for column, row in set(spaces))


def spaces_in(mask: int, columns: int) -> Iterator[Space]:
    while mask:
        lowest = mask & -mask
        row, column = divmod(lowest.bit_length() - 1, columns)
        yield column, row
        mask ^= lowest


def has(mask: int, space: Space, columns: int) -> bool:
    return bool(mask >> space[1] * columns + space[0] & 1)


def read(text: str) -> int:
    return int(text or "0", 16)


def written(mask: int) -> str:
    return f"{mask:x}" if mask else ""
