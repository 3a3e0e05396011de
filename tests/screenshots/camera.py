from io import BytesIO

from PIL import Image

from tests.support.room import settle
from tracker.paths import DOCS

GAP = 24


def shot(page):
    page.wait_for_load_state()
    settle(page)
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    page.mouse.move(0, 0)
    # Icons and a map's tiles come after the page.
    page.wait_for_timeout(400)
    return Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")


def save(name, *shots):
    """Side by side, in 256 colours, since the pictures go into every install."""
    whole = Image.new("RGB", (sum(each.width + GAP for each in shots) - GAP, shots[0].height), "#566070")
    left = 0
    for each in shots:
        whole.paste(each, (left, 0))
        left += each.width + GAP
    small = whole.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    small.save(DOCS / "images" / f"{name}.png", optimize=True)
    print(f"docs/images/{name}.png")
