"""Team colors as CSS classes, adjusted until they pass WCAG contrast on both the light and the dark page."""

import colorsys
import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol

Color = tuple[float, ...]
LIGHT_PAGE, DARK_PAGE = "f1efe9", "20242b"  # the surface of least contrast in each theme
TEXT_CONTRAST = 4.5
NO_COLOR = "59616c"
GRAY_SPREAD = 0.2  # a color whose channels are closer than this is itself nearly gray
CLASH_DISTANCE = 0.33  # in the unit RGB cube; nearer than this, two fills read as one


class Colored(Protocol):
    @property
    def color(self) -> str: ...


@lru_cache(maxsize=4096)
def clean(color: str) -> str:
    return color.lower() if re.fullmatch(r"[0-9a-fA-F]{6}", color) else NO_COLOR


def parse(color: str) -> Color:
    return tuple(channel / 255 for channel in bytes.fromhex(color))


def luminance(color: str) -> float:
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parse(color))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(maxsize=4096)
def readable(color: str, page: str) -> str:
    """The nearest shade of the same hue that can be read as text on `page`."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*parse(color))
    step = -0.02 if page == LIGHT_PAGE else 0.02
    while contrast(color, page) < TEXT_CONTRAST:
        lightness = min(1, max(0, lightness + step))
        shade = colorsys.hls_to_rgb(hue, lightness, min(saturation, 0.8))  # lightened pure hues glare
        color = bytes(round(255 * part) for part in shade).hex()
    return color


def team_tone(team: Colored | str) -> str:
    """The class that sets `--tone` to a team's color (or to six hex digits)."""
    return f"c{clean(team if isinstance(team, str) else team.color)}"


@lru_cache(maxsize=4096)
def _shades(tone: str) -> tuple[Color, Color]:
    return parse(readable(tone[1:], LIGHT_PAGE)), parse(readable(tone[1:], DARK_PAGE))


def rival_tones(a: Colored | str, b: Colored | str) -> tuple[str, str]:
    """Two teams' tones. When they look alike, the second changes its shirt."""
    first, second = team_tone(a), team_tone(b)
    if min(map(math.dist, _shades(first), _shades(second))) >= CLASH_DISTANCE:
        return first, second
    shade = _shades(first)[0]
    return first, "gray" if max(shade) - min(shade) > GRAY_SPREAD else "accent"


def team_rules(colors: Iterable[str]) -> str:
    """The stylesheet behind `team_tone`. `--chip` is the true color and `--on-chip` the text that reads on it."""
    rules = []
    for color in sorted(set(map(clean, colors))):
        text = "fff" if contrast(color, "ffffff") >= TEXT_CONTRAST else "000"
        tone = f"light-dark(#{readable(color, LIGHT_PAGE)},#{readable(color, DARK_PAGE)})"
        rules.append(f".c{color}{{--chip:#{color};--on-chip:#{text};--tone:{tone}}}")
    return "\n".join(rules)
