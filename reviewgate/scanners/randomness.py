"""Whether text was drawn at random or written by a person.

Entropy cannot tell `defaultRefreshTokenV2` from a key. This compares two accounts of the same text: characters
drawn evenly from an alphabet, and words, numbers and separators as programmers join them.
"""

from functools import cache
from math import log2

from reviewgate.scanners.catalog import catalog

_LOWER, _UPPER, _DIGIT, _SEPARATOR, _SIGN, _CAPITALS = range(6)
_SEPARATORS = "-_./: "
_HEX = frozenset("0123456789abcdefABCDEF-")

# In written text, the bits that it costs to go from the row's class to each of the first five.
_STEP_BITS = (
    (0.3, 3.8, 5.0, 3.8, 8.0),
    (0.7, 2.0, 5.0, 4.5, 8.0),
    (3.5, 3.5, 1.0, 2.0, 6.0),
    (0.7, 1.8, 3.5, 5.0, 7.0),
    (2.0, 2.0, 2.0, 4.0, 3.0),
    (5.0, 0.4, 5.0, 3.0, 8.0),  # after two capitals
)
_CHARACTER_BITS = (4.3, 4.3, 3.3, 1.5, 4.5)
_CLASS_SIZES = (26, 26, 10, 2, 20)


def odds_of_random(value: str) -> float:
    """In bits. Words and identifiers score about -1 a character, and random text about +2."""
    classes = [_class_of(character) for character in value]
    alphabet = 16 if _HEX.issuperset(value) else sum(_CLASS_SIZES[kind] for kind in set(classes))
    return _written_bits(value.lower(), classes) - len(value) * log2(alphabet)


def _written_bits(value: str, classes: list[int]) -> float:
    pairs = _pair_bits()
    bits, state, previous = 0.0, _SEPARATOR, ""
    for character, kind in zip(value, classes, strict=False):
        opens_word = state == _LOWER and kind == _UPPER
        bits += _STEP_BITS[state][kind]
        bits += _CHARACTER_BITS[kind] if opens_word else pairs.get(previous + character, _CHARACTER_BITS[kind])
        state = _CAPITALS if kind == _UPPER and state in (_UPPER, _CAPITALS) else kind
        previous = character
    return bits


@cache
def _class_of(character: str) -> int:
    if character.isalpha():
        return _UPPER if character.isupper() else _LOWER
    return _DIGIT if character.isdigit() else _SEPARATOR if character in _SEPARATORS else _SIGN


@cache
def _pair_bits() -> dict[str, int]:
    rows = catalog().words["letters"]
    return {
        first + second: int(bits) for first, row in rows.items() for second, bits in zip(rows, row.split(), strict=True)
    }
