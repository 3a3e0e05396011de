"""What a character looks like: a portrait, or an icon and a colour."""

from dataclasses import dataclass
from zlib import crc32

# Each is in static/vendor/lucide/icons.svg.
ICONS = (
    "user", "rocket", "axe", "stethoscope", "crown", "skull", "bot", "shield", "swords", "sword", "crosshair", "flame",
    "zap", "star", "eye", "ghost", "bug", "cat", "dog", "bird", "wrench", "anchor", "bomb", "hammer", "feather", "gem",
    "moon", "biohazard", "package",
)  # fmt: skip
# Each is a `tint-` class in static/css/faces.css.
COLOURS = ("sky", "mint", "violet", "orange", "rose", "gold", "lime", "plum", "sand", "steel")
# For those who have not been given one. These say nothing of what someone is.
_NEUTRAL_ICONS = ("user", "shield", "swords", "star", "zap", "flame", "feather", "gem", "moon", "anchor")


@dataclass(frozen=True)
class Face:
    icon: str = ""
    colour: str = ""
    # The `uid` of a picture of the campaign's.
    portrait: str = ""

    def completed(self, name: str) -> "Face":
        """What has not been picked is picked by the name, and so is the same on every screen."""
        number = crc32(name.encode())
        return Face(
            self.icon if self.icon in (*ICONS, UNKNOWN_FACE.icon) else _NEUTRAL_ICONS[number % len(_NEUTRAL_ICONS)],
            self.colour if self.colour in COLOURS else COLOURS[number // 256 % len(COLOURS)],
            self.portrait,
        )


# What players see of anyone with an alias.
UNKNOWN_FACE = Face("circle-help", "steel")
