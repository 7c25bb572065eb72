"""One module a kind of claim. Each has `claims(page)`, which yields claims that know how to judge themselves."""

from collections.abc import Callable, Iterator
from importlib import import_module

from reviewgate.checks.claim._claim import Claim
from reviewgate.checks.claim._page import Page

Reader = Callable[[Page], Iterator[Claim]]

_LINKS = ("links", "labels")
_FIRM = (*_LINKS, "paths", "listings", "scripts", "tasks", "samples", "facts", "runtimes", "licences")
_LOOSE = ("packages", "options", "flags", "values", "served", "variables", "artifacts", "technologies")
_NAMES = ("slips", "names", "series")  # last, so that a closer reading of the same fault comes first
_READERS = {kind: import_module(f"{__name__}.{kind}").claims for kind in (*_FIRM, *_LOOSE, *_NAMES)}

READERS = list(_READERS.values())
LINK_READERS = [_READERS[kind] for kind in _LINKS]
FIRM_READERS = [_READERS[kind] for kind in _FIRM]  # their faults are nearly all true, even in text that has long stood
