"""Stored JSON documents: each carries a schema version and is upgraded when it is read."""

import json
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

T = TypeVar("T")
Json = dict[str, Any]
LARGE_BYTES = 64 * 1024


class Frozen(BaseModel):
    """Validated, immutable data that came from outside."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """pydantic's own takes a misspelt field without a word."""
        if unknown := (update or {}).keys() - type(self).model_fields.keys():
            raise TypeError(f"{type(self).__name__} has no field {', '.join(sorted(unknown))}.")
        return super().model_copy(update=update, deep=deep)


class Unreadable(Exception):
    """A stored document cannot be opened. The message is for the user."""


class Format(Generic[T]):
    """Reads and writes one kind of document. `upgrades[n]` turns the data of schema n + 1 into schema n + 2."""

    def __init__(self, name: str, shape: type[T], upgrades: Sequence[Callable[[Any], Any]] = ()) -> None:
        self.name = name
        self.shape = shape
        self.upgrades = upgrades
        self.version = len(upgrades) + 1

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self.shape)

    def dump(self, value: T) -> Json:
        return {"schema": self.version, "data": self._adapter.dump_python(value, mode="json")}

    def load(self, document: object) -> T:
        version = document.get("schema") if isinstance(document, dict) else None
        if not isinstance(document, dict) or not isinstance(version, int) or version < 1:
            raise self._damaged()
        if version > self.version:
            raise Unreadable(f"This {self.name} was saved by a newer Roundkeeper. Update Roundkeeper to open it.")
        try:
            data = document["data"]
            for upgrade in self.upgrades[version - 1 :]:
                data = upgrade(data)
            return self._adapter.validate_python(data)
        except (KeyError, ValidationError) as error:
            raise self._damaged() from error

    def pack(self, value: T) -> bytes:
        text = b'{"schema":%d,"data":%s}' % (self.version, self._adapter.dump_json(value))
        # On thousands of walls the usual level takes four times as long, to save 2%.
        return zlib.compress(text, 4 if len(text) > LARGE_BYTES else 6)

    def unpack(self, packed: bytes) -> T:
        try:
            document = json.loads(zlib.decompress(packed))
        except (zlib.error, ValueError) as error:
            raise self._damaged() from error
        return self.load(document)

    def _damaged(self) -> Unreadable:
        return Unreadable(f"This {self.name} is damaged and cannot be read.")
