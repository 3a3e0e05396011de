"""Reading an uploaded picture, and writing it as it is stored."""

import re
import warnings
from collections.abc import Callable
from io import BytesIO
from math import ceil
from typing import IO

from PIL import ExifTags, Image, ImageOps

from tracker.engine import limits
from tracker.services.writing import Rejected

STRIP_ROWS = 64

Picture = Image.Image
Size = tuple[int, int]


def upright(upload: IO[bytes], longest_edge: int) -> Image.Image:
    """The way up that the camera was held, and shrunk to fit."""
    upload.seek(4)
    is_heic = upload.read(4) == b"ftyp"
    upload.seek(0)
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = (_from_heic if is_heic else _from_pillow)(upload, longest_edge)
            ImageOps.exif_transpose(picture, in_place=True)
    except Image.DecompressionBombError as error:
        raise Rejected(f"A picture can have {limits.PICTURE_PIXELS // 1_000_000} million pixels at most.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise Rejected("That file is not a PNG, JPEG, WebP or HEIC picture, or it is damaged.") from error
    return picture


def from_map_file(content: bytes, longest_edge: int) -> Image.Image:
    """Map makers export up to 256 pixels a space. libvips shrinks that as it reads, where Pillow would hold all of it."""
    # Imported here so that the start is no slower.
    import pyvips  # type: ignore[import-untyped]

    damaged = Rejected("The picture in that map file is not a PNG, JPEG or WebP, or it is damaged.")
    # It would read many other formats too.
    if not re.match(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP", content[:12], re.DOTALL):
        raise damaged
    pyvips.cache_set_max(0)
    try:
        whole = pyvips.Image.new_from_buffer(content, "", access="sequential")
        if whole.width * whole.height > limits.MAP_FILE_PIXELS:
            most, size = limits.MAP_FILE_PIXELS // 1_000_000, f"{whole.width:,} × {whole.height:,}"
            advice = "Export it with fewer pixels to a space."
            raise Rejected(f"A map file’s picture can have {most} million pixels at most, and this is {size}. {advice}")
        strictly = {"size": "down", "option_string": "fail_on=truncated"}
        small = pyvips.Image.thumbnail_buffer(content, longest_edge, **strictly).colourspace("srgb")
        mode = "RGBA" if small.hasalpha() else "RGB"
        return Image.frombytes(mode, (small.width, small.height), small.write_to_memory())
    except (pyvips.Error, ValueError) as error:
        raise damaged from error


def as_webp(picture: Image.Image, *, exact: bool = False) -> bytes:
    """The pixels alone. Metadata, and anything else riding in the file, is left behind."""
    picture.info.clear()
    output = BytesIO()
    picture.save(output, "WEBP", quality=20 if exact else 82, method=2, lossless=exact)
    return output.getvalue()


def _from_pillow(upload: IO[bytes], longest_edge: int) -> Image.Image:
    with Image.open(upload, formats=["PNG", "JPEG", "WEBP"]) as image:
        _check(image.size)
        # A JPEG can be decoded at half its size. That, and ending a little smaller, saves most of the memory.
        whole = image.size
        image.draft(None, _fitted(whole, longest_edge * 5 // 8))
        edge = longest_edge if image.size == whole else longest_edge * 3 // 4
        picture = _shrunk(image.size, edge, lambda top, bottom: image.crop((0, top, image.width, bottom)))
        picture.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
        return picture


def _from_heic(upload: IO[bytes], longest_edge: int) -> Image.Image:
    """libheif turns it upright. Its Pillow plugin would copy the whole picture."""
    # Imported here so that the start is no slower.
    import pi_heif  # type: ignore[import-untyped]

    photo = pi_heif.open_heif(upload)
    _check(photo.size)
    pixels, mode, stride = memoryview(photo.data), photo.mode, photo.stride

    def strip(top: int, bottom: int) -> Image.Image:
        rows = bytes(pixels[top * stride : bottom * stride])
        return Image.frombytes(mode, (photo.size[0], bottom - top), rows, "raw", mode, stride)

    return _shrunk(photo.size, longest_edge, strip)


def _check(size: Size) -> None:
    if size[0] * size[1] > limits.PICTURE_PIXELS:
        raise Image.DecompressionBombError


def _fitted(size: Size, edge: int) -> Size:
    scale = min(edge / max(size), 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def _shrunk(size: Size, edge: int, strip: Callable[[int, int], Image.Image]) -> Image.Image:
    """A strip at a time, since Pillow converts and resizes by making whole copies."""
    width, height = _fitted(size, edge)
    scale, result = size[1] / height, Image.new(_in_colour(strip(0, 1)).mode, (width, height))
    # The filter reaches two of the new rows to each side.
    margin = ceil(2 * scale) + 1
    for first in range(0, height, STRIP_ROWS):
        last = min(first + STRIP_ROWS, height)
        top, bottom = max(int(first * scale) - margin, 0), min(ceil(last * scale) + margin, size[1])
        box = (0, first * scale - top, size[0], min(last * scale, size[1]) - top)
        result.paste(_in_colour(strip(top, bottom)).resize((width, last - first), box=box), (0, first))
    return result


def _in_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        # Pillow would make every 16-bit grey above 255 white.
        return image.point(lambda grey: grey / 257).convert("RGB")
    return image.convert("RGBA" if image.has_transparency_data else "RGB")
