"""Team colours as CSS classes, adjusted until they pass WCAG contrast on both the light and the dark page."""

import colorsys
import math
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol

Colour = tuple[float, ...]
LIGHT_PAGE, DARK_PAGE = "f1efe9", "20242b"  # the surface of least contrast in each theme
TEXT_CONTRAST = 4.5
NO_COLOUR = "59616c"
GREY_SPREAD = 0.2  # a colour whose channels are closer than this is itself nearly grey
CLASH_DISTANCE = 0.33  # in the unit RGB cube; nearer than this, two fills read as one


class Coloured(Protocol):
    @property
    def color(self) -> str: ...


def clean(colour: str) -> str:
    return colour.lower() if re.fullmatch(r"[0-9a-fA-F]{6}", colour) else NO_COLOUR


def parse(colour: str) -> Colour:
    return tuple(channel / 255 for channel in bytes.fromhex(colour))


def luminance(colour: str) -> float:
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parse(colour))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(maxsize=4096)
def readable(colour: str, page: str) -> str:
    """The nearest shade of the same hue that can be read as text on `page`."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*parse(colour))
    step = -0.02 if page == LIGHT_PAGE else 0.02
    while contrast(colour, page) < TEXT_CONTRAST:
        lightness = min(1, max(0, lightness + step))
        shade = colorsys.hls_to_rgb(hue, lightness, min(saturation, 0.8))  # lightened pure hues glare
        colour = bytes(round(255 * part) for part in shade).hex()
    return colour


@lru_cache(maxsize=4096)
def _tone(colour: str) -> str:
    return f"c{clean(colour)}"


def team_tone(team: Coloured | str) -> str:
    """The class that sets `--tone` to a team's colour (or to six hex digits)."""
    return _tone(team if isinstance(team, str) else team.color)


@lru_cache(maxsize=4096)
def _shades(tone: str) -> tuple[Colour, Colour]:
    return parse(readable(tone[1:], LIGHT_PAGE)), parse(readable(tone[1:], DARK_PAGE))


def rival_tones(a: Coloured | str, b: Coloured | str) -> tuple[str, str]:
    """Two teams' tones. When they look alike, the second changes its shirt."""
    first, second = team_tone(a), team_tone(b)
    if min(map(math.dist, _shades(first), _shades(second))) >= CLASH_DISTANCE:
        return first, second
    shade = _shades(first)[0]
    return first, "grey" if max(shade) - min(shade) > GREY_SPREAD else "accent"


def team_rules(colours: Iterable[str]) -> str:
    """The stylesheet behind `team_tone`. `--chip` is the true colour and `--on-chip` the text that reads on it."""
    rules = []
    for colour in sorted(set(map(clean, colours))):
        text = "fff" if contrast(colour, "ffffff") >= TEXT_CONTRAST else "000"
        tone = f"light-dark(#{readable(colour, LIGHT_PAGE)},#{readable(colour, DARK_PAGE)})"
        rules.append(f".c{colour}{{--chip:#{colour};--on-chip:#{text};--tone:{tone}}}")
    return "\n".join(rules)
