"""The pieces of a map's picture that players get under fog. Whatever they have not seen is cut out here, on the server."""

import threading
from functools import lru_cache
from io import BytesIO

from PIL import Image, ImageDraw

from tracker.engine.maps import masks
from tracker.engine.maps.grids import GRIDS
from tracker.models import Picture
from tracker.queries.tiles import Cutting

MOST_PIXELS_A_SPACE = 96
LEAST_PIXELS_A_SPACE = 16
# A phone asks for many at once, and each would decode the whole picture.
_decoding = threading.Lock()


@lru_cache(maxsize=2)
def _decoded(campaign_id: int, uid: str) -> Image.Image:
    stored = Picture.objects.filter(campaign=campaign_id, uid=uid).values_list("webp", flat=True)[:1].get()
    with Image.open(BytesIO(stored), formats=["WEBP"]) as image:
        # The copy lets go of the decoder, which holds the picture twice more.
        return image.copy()


@lru_cache(maxsize=512)
def cut(campaign_id: int, cutting: Cutting) -> bytes:
    """As WebP, clear wherever they have not seen."""
    with _decoding:
        whole = _decoded(campaign_id, cutting.picture)
    (x, y, width, height), (left, top, right, bottom) = cutting.frame, cutting.box
    across, down = whole.width / width, whole.height / height
    box = round((left - x) * across), round((top - y) * down), round((right - x) * across), round((bottom - y) * down)
    scale = min(max(across, down, LEAST_PIXELS_A_SPACE), MOST_PIXELS_A_SPACE)
    result = Image.new("RGBA", (round((right - left) * scale), round((bottom - top) * scale)))
    on = max(box[0], 0), max(box[1], 0), min(box[2], whole.width), min(box[3], whole.height)
    if on[0] < on[2] and on[1] < on[3]:
        # It is masked before it is scaled, or pixels that are unseen would bleed into those that are seen.
        part = whole.crop(on).convert("RGBA")
        seen = Image.new("RGBA", part.size)
        seen.paste(part, mask=_mask(cutting, part.size, (on[0] + x * across, on[1] + y * down), (across, down)))
        to_x, to_y = result.width / (box[2] - box[0]), result.height / (box[3] - box[1])
        size = max(1, round(part.width * to_x)), max(1, round(part.height * to_y))
        result.paste(seen.resize(size), (round((on[0] - box[0]) * to_x), round((on[1] - box[1]) * to_y)))
    return _as_webp(result)


def nothing() -> bytes:
    return _as_webp(Image.new("RGBA", (1, 1)))


def _as_webp(picture: Image.Image) -> bytes:
    output = BytesIO()
    picture.save(output, "WEBP", quality=80, method=2)
    return output.getvalue()


def _mask(
    cutting: Cutting, size: tuple[int, int], origin: tuple[float, float], scale: tuple[float, float]
) -> Image.Image:
    """Pillow fills every pixel that a shape's edge touches, so the unseen spaces are then painted out again."""
    grid, mask = GRIDS[cutting.kind], Image.new("1", size)
    pen, known = ImageDraw.Draw(mask), set(masks.spaces_in(cutting.known, cutting.columns))
    unseen = {other for space in known for other in grid.neighbours(space)} - known
    for spaces, ink in ((known, 1), (unseen, 0)):
        for x, y in map(grid.centre, spaces):
            corners = [((x + dx) * scale[0] - origin[0], (y + dy) * scale[1] - origin[1]) for dx, dy in grid.corners]
            pen.polygon(corners, fill=ink)
            if not ink and cutting.kind != "square":
                # It rounds the corners of a slanting edge, which can move that by a pixel.
                pen.line([*corners, corners[0]], fill=0, width=3)
    return mask
