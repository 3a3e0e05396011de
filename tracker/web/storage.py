"""Static files as they are served: hashed, compressed, and with each kind of page's styles end to end in one file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import Storage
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
            first = self._bootstrap() if page == "gm" else b""
            styles = b"".join(self._read(f"css/{name}.css") for name in names)
            self._rewrite(joined, first + re.sub(rb"(?s)/\*.*?\*/", b"", styles))
            paths = paths | {joined: (self, joined)}
        for script in [name for name in paths if Path(name).parent.name == "js"]:
            # Comments on lines of their own, and indents, are a quarter of what a phone would fetch.
            self._rewrite(script, re.sub(rb"(?m)^[ \t]*(//.*\n)?", b"", self._read(script, paths[script][0])))
            paths = paths | {script: (self, script)}
        yield from super().post_process(paths, **options)

    def _bootstrap(self) -> bytes:
        """With that one rule as it stands, Chrome styles the whole page again whenever htmx swaps anything."""
        return self._read("vendor/bootstrap/bootstrap.min.css").replace(b"legend+*{", b"fieldset>:not(legend){")

    def _rewrite(self, name: str, content: bytes) -> None:
        self.delete(name)
        self.save(name, ContentFile(content))

    def _read(self, name: str, source: Storage | None = None) -> bytes:
        with (source or self).open(name) as file:
            return bytes(file.read())
