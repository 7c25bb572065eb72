"""A value that stands where a credential would, with no name bound to it."""

import re

from reviewgate.model.findings import Severity
from reviewgate.scanners.randomness import odds_of_random
from reviewgate.scanners.secret import Secret, SecretKind
from reviewgate.scanners.shapes import UUID
from reviewgate.scanners.values import Look, has_sign, is_chosen, level_of, login_level, look
from reviewgate.scanners.words import Word


def is_evident(value: str, *, alone: bool = True) -> bool:
    """Whether a value looks like a credential by itself, and not like a name, an id or a hash.

    Where it is not `alone`, because its place already says much, it need only look unlike a name.
    """
    if len(value) < 16 and re.fullmatch(r"[A-Za-z]+(?:\+[A-Za-z]+)+[,.]?", value):  # as prose joins names or keys
        return False
    seen = look(value)
    if seen is Look.CHOSEN:
        is_signed = has_sign(value) and not re.search(r"^\W|[=:/\\]|@[\dv]+\.", value)
        is_jumbled = value.isalnum() and len(value) >= 10 and odds_of_random(value) > 4
        return is_signed or (not alone and (is_jumbled or re.fullmatch(r"(?:[A-Z][a-z]+)+\d\d+", value) is not None))
    if seen not in (Look.RANDOM, Look.LIKELY) or re.search(r"^[\w.-]{3,}[=:][^=]|^[\\/]", value):
        return False
    return not alone or not (could_be_an_id(value) or (seen is Look.LIKELY and value in (value.lower(), value.upper())))


def could_be_an_id(value: str) -> bool:
    return re.fullmatch(f"{UUID}|(?:0x)?[0-9a-fA-F]+", value) is not None


def login_at(word: Word, kind: SecretKind, what: str, user: str = "") -> Secret | None:
    """The word as a password, in a place that holds nothing else."""
    level = login_level(word.text, user) if len(word.text) >= 4 else None
    return _secret(word, kind, what, level) if level else None


def guess(word: Word, what: str, *, password: bool = True) -> Secret | None:
    """The word as a credential, in a place that may hold other things. It is no more than a warning."""
    level = level_of(word.text, password=password)
    if level is None or not is_evident(word.text, alone=False):
        return None
    return _secret(word, SecretKind.HARDCODED, what, level.at_most(Severity.WARNING))._replace(guessed=True)


def _secret(word: Word, kind: SecretKind, what: str, level: Severity) -> Secret:
    end = word.start + len(word.text.encode())
    return Secret(word.start, end, kind, what, word.text, level, chosen=is_chosen(word.text))
