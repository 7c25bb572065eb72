"""Which lines differ between two texts, in close to linear time.

`difflib` is quadratic on large files, so lines that occur once on each side anchor the match (patience
diff), and `difflib` sees only the small gaps between anchors.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_SMALL_GAP = 40_000  # pairs of lines


class Hunk(NamedTuple):
    """A run of changed lines, as line numbers counted from 1. Either side may be empty."""

    old: range
    new: range


def diff_lines(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    hunks = []
    gaps = [(0, len(old), 0, len(new))]
    while gaps:
        a, a_end, b, b_end = gaps.pop()
        while a < a_end and b < b_end and old[a] == new[b]:
            a, b = a + 1, b + 1
        while a < a_end and b < b_end and old[a_end - 1] == new[b_end - 1]:
            a_end, b_end = a_end - 1, b_end - 1
        if a == a_end and b == b_end:
            continue
        anchors = _anchors(old[a:a_end], new[b:b_end]) if a < a_end and b < b_end else []
        if not anchors:
            hunks.append(Hunk(range(a + 1, a_end + 1), range(b + 1, b_end + 1)))
            continue
        from_a, from_b = a, b
        for i, j in anchors:
            if a + i > from_a or b + j > from_b:
                gaps.append((from_a, a + i, from_b, b + j))
            from_a, from_b = a + i + 1, b + j + 1
        gaps.append((from_a, a_end, from_b, b_end))
    return sorted(hunks, key=lambda hunk: (hunk.new.start, hunk.old.start))


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs of equal lines, rising on both sides."""
    in_old, in_new = Counter(old), Counter(new)
    if in_old.keys().isdisjoint(in_new):
        return []
    where = {line: i for i, line in enumerate(old) if in_old[line] == 1 and in_new[line] == 1}
    if where:
        return _rising([(where[line], j) for j, line in enumerate(new) if line in where])
    if len(old) * len(new) <= _SMALL_GAP:
        from difflib import SequenceMatcher

        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        return [(i + k, j + k) for i, j, size in blocks for k in range(size)]
    return _rising(list(_by_occurrence(old, new)))


def _by_occurrence(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pair the nth occurrence of each line on one side with its nth on the other."""
    places: dict[str, list[int]] = {}
    for i in reversed(range(len(old))):
        places.setdefault(old[i], []).append(i)
    for j, line in enumerate(new):
        if places.get(line):
            yield places[line].pop(), j


def _rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest subsequence of `pairs` whose first members rise."""
    tops: list[int] = []
    ends: list[int] = []
    previous = []
    for index, (value, _) in enumerate(pairs):
        pile = bisect_left(tops, value)
        previous.append(ends[pile - 1] if pile else -1)
        tops[pile : pile + 1] = [value]
        ends[pile : pile + 1] = [index]
    chain = []
    index = ends[-1]
    while index >= 0:
        chain.append(pairs[index])
        index = previous[index]
    return chain[::-1]
