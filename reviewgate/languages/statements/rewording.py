"""The places where an edit puts a few words in the place of others, and leaves the rest of the line as it was."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from reviewgate.model.change import FileChange
from reviewgate.model.linediff import Hunk
from reviewgate.model.text import words_of
from reviewgate.model.tree import File

_NAME = r"(?:(?<![\w-])--?|\$)?\w+(?:-\w+)*"
_ADDRESS = r"(?:(?<=\]\()|(?<=\]: ))[^\s)]+|(?<=<)[^<>`]+(?=>`_)"  # of a link, in Markdown or reST
_TOKEN = re.compile(rf"{_ADDRESS}|{_NAME}|\.\.\.|`+|\S")
_LINKED = r"""(?:\]\(|^ *\[[^]^]+\]: +|<(?=[^<>`]+>`_)|\b(?:href|src)=["'])([^\s()<>"']+)"""
_VERSION = re.compile(r"(?<![^\W_v])(?<!\d\.)\d{1,9}(?:\.\d{1,9})*(?![\d%])")
_BOUNDS = r"""[\s"'`*()[\],<>=~^@]"""
_MOST_HUNKS, _MOST_LINES, _LONGEST_LINE = 50, 12, 1000  # a larger edit is a rewrite
_MOST_PLACES, _MOST_TOKENS = 3, 7  # in a line, and in each place


class Rewording(NamedTuple):
    old_line: int
    line: int
    was: str
    now: str
    before: str  # the new line up to there
    after: str
    values: tuple[str, str]  # all of the version, path or word that holds this place, as it was and as it is
    old_text: str  # the whole line as it was

    def pairs(self, text: str) -> dict[str, tuple[str, str]]:
        """Each step of the dotted name around this place, with `text` in it: as written, and as owner and member."""
        start, end = re.split(r"[^\w.:-]", self.before[-200:])[-1], re.split(r"[^\w.:-]", self.after[:200])[0]
        steps = re.findall(r"(?<![\w-])(?=(([^\W\d][\w-]*)(?:\.|::)([^\W\d][\w-]*)))", start + text + end)
        return {written: (owner, member) for written, owner, member in steps}

    def terms(self) -> Iterator[tuple[str, str]]:
        """This place as it was and as it is, with no, one or two of the words that dots or slashes join to each end."""
        starts = re.findall(r"\.?[\w-]+[./]?|[./]", re.split(r"[^\w./-]", self.before[-200:])[-1])
        ends = re.findall(r"[./]?[\w-]+", re.split(r"[^\w./-]", self.after[:200])[0])
        is_plain = self.was and not re.search(r"\d", self.was + self.now)  # what only adds a step may say more exactly
        for left, right in sorted(product(range(3), repeat=2), key=sum) if is_plain else ():
            start, end = "".join(starts[max(len(starts) - left, 0) :]), "".join(ends[:right])
            was, now = (start + text + end for text in (self.was, self.now))
            if all(re.fullmatch(r"\.?[A-Za-z][\w./-]*\w", text) for text in (was, now)) and re.search("[./-]", was[1:]):
                yield was, now

    def wrote(self, subject: str) -> bool:
        """Whether the new text is a part of `subject`, or is an address that holds it."""
        is_in_call = subject.endswith(")") and "(" in self.before + self.now
        return self.now.removesuffix("()") in subject or is_in_call or (self.is_in_address and subject in self.now)

    @property
    def is_in_slot(self) -> bool:
        """Whether it stands as a member, a key or the name of an entry, which has to be its owner's."""
        is_key = re.match(r"""["']? ?(?::(?!:)|=(?![=>]))""", self.after)
        return bool(is_key or re.search(r"(?:\.|\w#)$|^\W*[`*]$|^#+ $", self.before))

    @property
    def opens_an_entry(self) -> bool:
        return re.fullmatch(r"[^\w#]*[`*]", self.before) is not None

    @property
    def text(self) -> str:
        return self.before + self.now + self.after

    @property
    def versions(self) -> tuple[str, str] | None:
        """The version that holds this place, as it was and as it is. A major one may stand alone."""
        old, new = (_VERSION.findall(text) for text in (self.old_text, self.text))
        changed = ((was, now) for was, now in zip(old, new, strict=False) if was != now and now in self.values[1])
        return next(changed, None) if len(old) == len(new) else None

    @property
    def is_inline(self) -> bool:
        """Whether it stands in inline code."""
        return len(re.findall("`+", self.before)) % 2 == 1

    @property
    def is_in_address(self) -> bool:
        return re.search(r"://\S*$|\]\(\S*$|\]: *\S*$", self.before) is not None or self.after.startswith(">`_")

    @property
    def is_of_a_name(self) -> bool:
        return all(re.fullmatch(_NAME, text) and re.search("[A-Za-z]{2}", text) for text in (self.was, self.now))


def small_hunks(edit: FileChange) -> list[Hunk]:
    """A table that is aligned anew changes every line, and few of its words."""
    return [hunk for hunk in edit.hunks if max(map(len, _unlike(edit, hunk))) <= _MOST_LINES][:_MOST_HUNKS]


def _unlike(edit: FileChange, hunk: Hunk) -> tuple[list[int], list[int]]:
    """The lines of each side that differ from all of the other's by more than their spaces."""
    sides = ((edit.old, hunk.old), (edit.new, hunk.new))
    old, new = ({n: "".join(file.line(n).split()) for n in lines if file} for file, lines in sides)
    same = {*old.values()} & {*new.values()} if max(len(old), len(new)) > _MOST_LINES else set()
    return [n for n in old if old[n] not in same], [n for n in new if new[n] not in same]


def paired_lines(edit: FileChange) -> Iterator[tuple[int, int]]:
    """Each line that the edit alters a little, by its number as it was and as it is."""
    for gone, come in (_unlike(edit, hunk) for hunk in small_hunks(edit)):
        old = {n: {token[0] for token in _tokens(edit.old, n)} for n in gone}
        for line, now in ((n, {token[0] for token in _tokens(edit.new, n)}) for n in come if old):
            unlike, nearest = min((len(was ^ now), n) for n, was in old.items())
            if unlike <= _MOST_PLACES * _MOST_TOKENS and now and old[nearest]:
                yield nearest, line


def rewordings(edit: FileChange) -> Iterator[Rewording]:
    for old_line, line in paired_lines(edit):
        was, now = _tokens(edit.old, old_line), _tokens(edit.new, line)
        yield from (Rewording(old_line, line, *place, was[0].string) for place in _places(was, now))


def addresses_in(text: str) -> list[str]:
    """Those of links, in any markup, told without parsing the page."""
    return re.findall(_LINKED, text[:_LONGEST_LINE])


def relinks(edit: FileChange) -> Iterator[tuple[int, str, str]]:
    """Each line where one address takes the place of another, with both, whatever else changes there."""
    for gone, come in (_unlike(edit, hunk) for hunk in small_hunks(edit)):
        old, new = (
            {address: n for n in lines if file for address in addresses_in(file.line(n))}
            for file, lines in ((edit.old, gone), (edit.new, come))
        )
        lost, gained = [item for item in old if item not in new], [item for item in new if item not in old]
        if len(lost) == len(gained):
            yield from ((new[now], was, now) for was, now in zip(lost, gained, strict=True))


def _tokens(file: File | None, line: int) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(file.line(line)[:_LONGEST_LINE] if file else ""))


def _places(was: list[re.Match[str]], now: list[re.Match[str]]) -> Iterator[tuple[str, str, str, str, tuple[str, str]]]:
    old, new = was[0].string, now[0].string
    texts = ([token[0].replace("``", "`") for token in side] for side in (was, now))  # either marks inline code
    matcher = SequenceMatcher(None, next(texts), next(texts), autojunk=False)
    places = [(range(a, b), range(c, d)) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]
    is_rewrite = len(places) > _MOST_PLACES or any(len(run) > _MOST_TOKENS for place in places for run in place)
    ours, theirs = ({word.lower() for word in re.findall(r"[^\W_]+", text)} for text in (old, new))
    is_other = len(places) > 1 and ours.isdisjoint(theirs)  # the lines share only their punctuation
    for gone, come in [] if is_rewrite or is_other else (part for place in places for part in _parts(was, now, *place)):
        there, here = _span(was, gone), _span(now, come)
        yield old[there], new[here], new[: here.start], new[here.stop :], (_value(old, there), _value(new, here))


def _parts(was: list[re.Match[str]], now: list[re.Match[str]], gone: range, come: range) -> list[tuple[range, range]]:
    """Several names in a row that are each written in another style are a place each."""
    pairs = list(zip(gone, come, strict=False))
    is_restyled = len(gone) == len(come) and all(_bare(was[a]) == _bare(now[b]) != "" for a, b in pairs)
    return [(range(a, a + 1), range(b, b + 1)) for a, b in pairs] if is_restyled else [(gone, come)]


def _span(tokens: list[re.Match[str]], run: range) -> slice:
    end = tokens[run.stop - 1].end() if run.stop else 0
    return slice(tokens[run.start].start() if run else end, end)


def _bare(token: re.Match[str]) -> str:
    return "".join(words_of(token[0]))


def _value(line: str, span: slice) -> str:
    start, end = re.split(_BOUNDS, line[: span.start])[-1], re.split(_BOUNDS, line[span.stop :])[0]
    return (start + line[span] + end).rstrip(".:")
