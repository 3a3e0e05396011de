"""Finding a Chromium, Chrome or Edge that is already on the machine."""

import os
import shutil
from pathlib import Path

from tests.support.server import PHONE_HOST

ON_PATH = [
    # It has no windows to draw, and so is the quickest.
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
]
ON_MACOS = ["Google Chrome", "Chromium", "Microsoft Edge"]
ON_WINDOWS = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"]
HOW_TO_GET_ONE = (
    "The browser tests need Chromium, Chrome or Edge. Install one (on Debian: sudo apt install chromium), "
    "or set ROUNDKEEPER_BROWSER to its path."
)


def find_browser():
    candidates = [os.environ.get("ROUNDKEEPER_BROWSER"), *map(shutil.which, ON_PATH)]
    candidates += [f"/Applications/{name}.app/Contents/MacOS/{name}" for name in ON_MACOS]
    for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        candidates += [Path(os.environ[variable], tail) for tail in ON_WINDOWS if variable in os.environ]
    return next((str(path) for path in candidates if path and Path(path).is_file()), None)


def launch(playwright):
    arguments = [f"--host-resolver-rules=MAP {PHONE_HOST} 127.0.0.1", "--no-proxy-server"]
    return playwright.chromium.launch(executable_path=find_browser(), args=arguments)
