"""What a name says about the value that is bound to it."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from reviewgate.scanners.catalog import catalog, words

_GLUED = ("password", "passwd", "passphrase", "secret", "token")  # as in PGPASSWORD


class Holds(Enum):
    PASSWORD = "password"
    TOKEN = "credential"
    KEY = "key"  # most often of a map or a cache


class Meaning(NamedTuple):
    holds: Holds
    plain: bool  # nothing follows the credential's word that could change its sense
    qualified: bool  # it is more than a bare `token` or `auth`, which also name things that grant nothing
    vendor: str = ""


@lru_cache(maxsize=8192)
def meaning_of(name: str) -> Meaning | None:
    """None for a name that speaks of no credential, or only describes one, as `token_url` and `password_hash` do."""
    parts = _words_of(name)
    for index in reversed(range(len(parts))):
        before = parts[index - 1] if index else ""
        if holds := _holds(parts[index], before):
            break
    else:
        return None
    after = [part for part in parts[index + 1 :] if part not in words("names", "neutral_after")]
    if _grants_nothing(parts, parts[index], before):
        return None
    if not words("names", "harmless_after").isdisjoint(after) or (after and holds is Holds.KEY):
        return None
    if parts[index] == "salt" and before in words("names", "password") and not name.isupper():
        return None  # one that is stored beside its hash
    vendor = next((part for part in parts if part in catalog().words["vendors"]), "")
    if holds is Holds.KEY and (vendor or name.isupper()):
        return Meaning(Holds.TOKEN, plain=bool(vendor), qualified=bool(vendor), vendor=vendor)
    if holds is Holds.KEY:
        return Meaning(holds, plain=True, qualified=index > 0)
    if parts[index] in ("auth", "oauth") and (after or not (vendor or name.isupper())):  # mostly a module's name
        return None if after else Meaning(Holds.KEY, plain=True, qualified=True)
    vague = parts[index] in ("token", "tokens", "key") and before not in words("names", "key_kinds")
    return Meaning(holds, not after, bool(vendor) or not vague or name.isupper(), vendor)


def _grants_nothing(parts: list[str], word: str, before: str) -> bool:
    if word in ("key", "keys", "token", "tokens") and before in words("names", "harmless_before"):
        return True
    if word == "pass" and before in words("names", "pass_kinds"):
        return True
    if word == "key" and "search" in parts and "algolia" in parts:
        return True
    said = words("names", "harmless").intersection(parts)
    return bool(said - {"public"} if "secret" in parts or "password" in parts else said)  # as in NEXT_PUBLIC_SECRET


def describes(name: str) -> bool:
    """Whether the name ends in a word for something that is no credential, such as an id or a host."""
    return not words("names", "harmless_after").isdisjoint(_words_of(name)[-1:])


def is_variant(name: str) -> bool:
    """Whether an entry under a credential's name is that credential: its `value`, or one for a stage or a host."""
    return name.lower() in words("names", "neutral_after") or re.search(r"\.(?:com|org|net|io|dev)$", name) is not None


def _words_of(name: str) -> list[str]:
    return [part.lower() for part in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", re.sub(r"(?i)b(ase)?64", "", name))]


def _holds(word: str, before: str) -> Holds | None:
    if word in words("names", "password") or word.endswith(_GLUED[:3]):
        return Holds.PASSWORD
    if word in words("names", "token") or word.endswith(_GLUED):
        return Holds.TOKEN
    if word == "salt":
        return Holds.KEY
    if word == "seed":
        return Holds.TOKEN if before in words("names", "seed_kinds") else None
    if word in ("key", "keys"):
        return Holds.TOKEN if before in words("names", "key_kinds") else Holds.KEY
    return Holds.TOKEN if word.endswith("key") and word[:-3] in words("names", "key_kinds") else None
