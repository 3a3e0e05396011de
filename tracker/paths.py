"""Where the app's own files and the user's data are."""

import os
import secrets
from pathlib import Path

import platformdirs

DATA_DIR_VARIABLE = "ROUNDKEEPER_DATA_DIR"

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/, static/ and docs/ inside the package.
CHECKOUT = None if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
ASSETS = CHECKOUT or _PACKAGE / "bundled"
DOCS = ASSETS / "docs"


def data_dir() -> Path:
    folder = Path(os.environ.get(DATA_DIR_VARIABLE) or platformdirs.user_data_dir("Roundkeeper", appauthor=False))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(f"Cannot use {folder} for data: {error.strerror}. Pick another with --data-dir.") from error
    return folder


def stored_secret(path: Path) -> str:
    """The secret in this file, which is made on first use."""
    try:
        secret = path.read_text(encoding="utf-8").strip() if path.exists() else ""
        if not secret:
            secret = secrets.token_urlsafe(48)
            path.touch(mode=0o600)
            path.write_text(secret, encoding="utf-8")
    except OSError as error:
        raise SystemExit(f"Cannot use {path}: {error.strerror}. Pick another folder with --data-dir.") from error
    return secret
