"""Where the rules' triggers end in a text. Two engines give the same answer.

Hyperscan reads ten times as fast as RE2, but takes half a second to compile. So RE2 serves until it has cost as much,
in one large input or in many runs with the same cache.
"""

import contextlib
import threading
from collections import defaultdict
from collections.abc import Container
from functools import cached_property, lru_cache
from typing import Any

from reviewgate.model import cache as disk_cache

Ends = dict[int, list[int]]  # by the index of the rule, rising
Spans = tuple[tuple[int, int], ...]

_ALLOWANCE = 3_000_000  # bytes that RE2 reads before compiling is the cheaper way
_MATCH_COST = 100  # in bytes
_LASTING = 50  # runs, in each of which RE2 takes some 10 ms more to start


class Triggers:
    def __init__(self, shapes: list[tuple[int, str]], entry: str, local: Container[int] = ()) -> None:
        """Each shape comes with its rule's index. `entry` names the shapes in the cache."""
        self._local = local
        self._rules = [index for index, _ in shapes]
        self._shapes = [shape.encode() for _, shape in shapes]
        self._entry = entry
        self._lock = threading.Lock()  # a scratch space serves one scan at a time
        self.allowance = _ALLOWANCE
        self._by_re2_once = lru_cache(maxsize=32)(self.by_re2)  # the redactor asks again what a rule has asked
        self._database = _loaded(disk_cache.load(f"{entry}.database"))
        if self._database is None:
            runs = (disk_cache.load(f"{entry}.runs") or b"") + b"."
            disk_cache.store(f"{entry}.runs", runs[:_LASTING])
            self.allowance *= len(runs) < _LASTING

    def ends(self, data: bytes, within: Spans | None = None) -> Ends:
        """For the `local` rules, a match that does not lie `within` a span may be left out."""
        with self._lock:
            ends = self._by_re2_once(data, within) if self._database is None else None
            return self.by_hyperscan(data) if ends is None else ends

    def by_hyperscan(self, data: bytes) -> Ends:
        ends: Ends = defaultdict(list)
        self.compiled().scan(data, lambda index, _start, end, _flags, _context: ends[index].append(end))
        return ends

    def compiled(self) -> Any:
        if self._database is None:
            import hyperscan

            self._database = hyperscan.Database(mode=hyperscan.HS_MODE_BLOCK)
            self._database.compile(expressions=self._shapes, ids=self._rules, elements=len(self._rules))
            disk_cache.store(f"{self._entry}.database", bytes(hyperscan.dumpb(self._database)))
        return self._database

    def by_re2(self, data: bytes, within: Spans | None = None) -> Ends | None:
        """Every end of every match, however they overlap, as Hyperscan gives them. None once the allowance is spent."""
        self.allowance -= len(data)
        whole = ((0, len(data)),)
        if self.allowance <= 0:
            return None
        data = data.replace(b"\v", b"\f")  # RE2 does not count the first as a blank
        ends: dict[int, set[int]] = defaultdict(set)
        for index in self._filter.Match(data, potential=True) or ():
            pattern, rule = self._filter.re(index), self._rules[index]
            for first, last in within if within is not None and rule in self._local else whole:
                start = first - 1
                while match := pattern.search(data, start + 1, last):
                    start = match.start()
                    while match:
                        ends[rule].add(end := match.end())
                        self.allowance -= _MATCH_COST + end - start
                        if self.allowance <= 0:
                            return None
                        match = pattern.match(data, start, end - 1)
        return {rule: sorted(found) for rule, found in ends.items()}

    @cached_property
    def _filter(self) -> Any:
        """It picks the shapes whose literal parts stand in a text."""
        import re2

        options, shapes = re2.Options(), re2.Filter()
        options.encoding, options.longest_match, options.never_capture = re2.Options.Encoding.LATIN1, True, True
        for shape in self._shapes:
            shapes.Add(shape, options)
        shapes.Compile()
        return shapes


def _loaded(stored: bytes | None) -> Any:
    if stored:
        import hyperscan

        with contextlib.suppress(hyperscan.error):  # it was compiled for another processor, or by another version
            database = hyperscan.loadb(stored, hyperscan.HS_MODE_BLOCK)
            database.scratch = hyperscan.Scratch(database)
            return database
    return None
