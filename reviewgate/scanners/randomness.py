"""Whether text was drawn at random or written by a person.

Entropy cannot tell `defaultRefreshTokenV2` from a key. This compares two accounts of the same letters and digits:
drawn evenly from an alphabet, or words and numbers as programmers join them.
"""

import string
from functools import cache
from math import log2

from reviewgate.scanners.catalog import catalog

_LOWER, _UPPER, _DIGIT, _START, _CAPITALS = range(5)
_CLASSES = {
    **dict.fromkeys(string.ascii_lowercase, _LOWER),
    **dict.fromkeys(string.ascii_uppercase, _UPPER),
    **dict.fromkeys(string.digits, _DIGIT),
}
_CLASS_SIZES = (26, 26, 10)
_HEX = frozenset(string.hexdigits)

# In written text, the bits that it costs to go from the row's state to a small letter, a capital and a digit.
_STEP_BITS = (
    (0.2, 3.8, 5.0),
    (0.7, 2.0, 5.0),
    (3.5, 3.5, 0.8),
    (0.7, 1.8, 3.0),
    (5.0, 0.3, 5.0),
)
_CHARACTER_BITS = (4.3, 4.3, 3.3)
_SEPARATOR_ODDS = -1.5  # other signs say nothing: code and generated passwords are both full of them


def odds_of_random(value: str) -> float:
    """In bits. Words and identifiers score about -1 a character, and random text about +2."""
    used = _CLASSES.keys() & set(value)
    alphabet = 16 if used <= _HEX else sum(_CLASS_SIZES[kind] for kind in {_CLASSES[letter] for letter in used})
    drawn_bits, pairs = log2(alphabet), _pair_bits()
    odds, state, previous = 0.0, _START, ""
    for character in value:
        kind = _CLASSES.get(character, _START)
        if kind == _START:
            odds += _SEPARATOR_ODDS if character in "-_./" else 0
        else:
            pair = "" if state == _LOWER and kind == _UPPER else (previous + character).lower()
            odds += _STEP_BITS[state][kind] + pairs.get(pair, _CHARACTER_BITS[kind]) - drawn_bits
        state = _CAPITALS if kind == _UPPER and state in (_UPPER, _CAPITALS) else kind
        previous = character
    return odds


@cache
def _pair_bits() -> dict[str, int]:
    rows = catalog().words["letters"]
    return {
        first + second: int(bits) for first, row in rows.items() for second, bits in zip(rows, row.split(), strict=True)
    }
