"""Static files as they are served: hashed, compressed, and with each kind of page's styles end to end in one file."""

from collections.abc import Iterator
from typing import Any

from django.core.files.base import ContentFile
from whitenoise.storage import CompressedManifestStaticFilesStorage

_EVERY_PAGE = ("tokens", "parts", "faces", "sheets", "evening", "games/flashpoint")
SEAT_STYLES = (*_EVERY_PAGE, "order", "seat", "map", "actions", "seat-actions", "seat-evening")
STYLES = {
    "seat": SEAT_STYLES,
    "gm": (*_EVERY_PAGE, "forms", "pickers", "order", "actions", "map", "gm", "dock", "map-tools"),
    "table": (*_EVERY_PAGE, "order", "map", "table", "table-club"),
    "records": (*_EVERY_PAGE, "forms", "pickers", "records", "chronicle", "story", "analysis", "club", "games/custom"),
}


class ModuleAwareStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Rewrites `import` lines to the hashed names too, so that scripts can be cached for good."""

    support_js_module_import_aggregation = True

    def post_process(self, paths: dict[str, Any], **options: Any) -> Iterator[Any]:
        for page, names in STYLES.items():
            joined = f"{page}.all.css"
            self.delete(joined)
            self.save(joined, ContentFile(b"".join(self._read(f"css/{name}.css") for name in names)))
            paths = paths | {joined: (self, joined)}
        yield from super().post_process(paths, **options)

    def _read(self, name: str) -> bytes:
        with self.open(name) as file:
            return bytes(file.read())
