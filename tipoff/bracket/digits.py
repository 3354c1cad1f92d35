"""Small numbers packed into one big one (mixed radix) and written in letters and digits, with a checksum."""

import string
import zlib
from collections.abc import Collection, Sequence
from math import comb

DIGITS = string.digits + string.ascii_letters  # no punctuation for a chat app to trim
CHECK_LENGTH = 3  # lets one damaged text in 238,328 through
SMALL = 60  # a count below this takes six bits
WIDER_BITS = (7, 12, 20, 64)  # the sizes that a larger one may take


def written(number: int, width: int = 0) -> str:
    """The number's digits, lowest first: exactly `width` of them, or else as many as it needs."""
    digits: list[str] = []
    while len(digits) < width or (number and not width):
        number, digit = divmod(number, len(DIGITS))
        digits.append(DIGITS[digit])
    return "".join(digits)


def value_of(text: str) -> int:
    number = 0
    for digit in reversed(text):
        number = number * len(DIGITS) + DIGITS.index(digit)
    return number


def _checksum(text: str) -> str:
    return written(zlib.crc32(text.encode()), CHECK_LENGTH)


class Writer:
    def __init__(self) -> None:
        self._number, self._scale = 0, 1

    def put(self, value: int, radix: int) -> None:
        """One of `radix` choices."""
        self._number += value * self._scale
        self._scale *= radix

    def count(self, value: int) -> None:
        """A number with no known bound, shortest when it is small."""
        if value < SMALL:
            self.put(value, SMALL + len(WIDER_BITS))
        else:
            size = next(size for size, bits in enumerate(WIDER_BITS) if value - SMALL < 1 << bits)
            self.put(SMALL + size, SMALL + len(WIDER_BITS))
            self.put(value - SMALL, 1 << WIDER_BITS[size])

    def subset(self, chosen: Collection[int], among: Sequence[int]) -> None:
        """How many are chosen, then which, as their rank in the combinatorial number system."""
        places = [place for place, one in enumerate(among) if one in chosen]
        self.put(len(places), len(among) + 1)
        self.put(sum(comb(place, size) for size, place in enumerate(places, 1)), comb(len(among), len(places)))

    def text(self) -> str:
        digits = written(self._number)
        return digits + _checksum(digits)


class Reader:
    """Gives back what a `Writer` was given, when asked in the same order. Raises ValueError for a damaged text."""

    def __init__(self, text: str) -> None:
        digits = text[:-CHECK_LENGTH]
        if digits + _checksum(digits) != text:
            raise ValueError("the checksum does not match")
        self._number = value_of(digits)

    def take(self, radix: int) -> int:
        self._number, value = divmod(self._number, radix)
        return value

    def count(self) -> int:
        value = self.take(SMALL + len(WIDER_BITS))
        return value if value < SMALL else SMALL + self.take(1 << WIDER_BITS[value - SMALL])

    def subset(self, among: Sequence[int]) -> list[int]:
        size = self.take(len(among) + 1)
        rank = self.take(comb(len(among), size))
        chosen = []
        for place in reversed(range(len(among))):
            if size and comb(place, size) <= rank:
                rank -= comb(place, size)
                size -= 1
                chosen.append(among[place])
        return chosen[::-1]
