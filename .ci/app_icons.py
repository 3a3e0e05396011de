"""Draws the home-screen icons again from static/icon.svg: app_icons.py PATH_OF_CHROMIUM"""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

STATIC = Path(__file__).resolve().parents[1] / "static"
# An iPhone fills what is clear with black, and Android may cut the icon down to a circle of 80%.
FRAME = '<body style="margin: 0; padding: 12vw; overflow: hidden; background: #0e1319">'

with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=sys.argv[1]).new_page()
    page.set_content(FRAME + (STATIC / "icon.svg").read_text())
    for name, size in (("apple-touch-icon", 180), ("192", 192), ("512", 512)):
        page.set_viewport_size({"width": size, "height": size})
        page.screenshot(path=STATIC / "icons" / f"{name}.png")
