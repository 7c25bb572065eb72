"""Splits Markdown into the sentences that its author asserts. Code blocks, patches and quotations assert nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from markdown_it import MarkdownIt

from reviewgate.evidence.prose.clauses import Clause, clauses_of
from reviewgate.evidence.prose.words import SPAN, Word, words_of

_LONGEST = 1000
_SHOWN = 240
_TITLE = 60
_HEADER = -1  # the depth of a table's first row, which leads into the others
_END = re.compile(rf"{SPAN}|(?P<end>(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?]+[*_)]*\s+)")
_BARE_PATCH = re.compile(
    r"^(?:diff --git |\*\*\* Begin Patch|@@).*(?:\n(?:[-+ @\\].*|\*\*\* .*|index .*|)$)*", re.MULTILINE
)
_LABEL = re.compile(r"[\w ]{1,20}: ")
_PLAIN = str.maketrans("‘’“”\u00a0\r•", "''\"\"  -")


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str
    line: int
    block: int  # the sentences of one paragraph, list item or table row share it
    titles: "tuple[Sentence, ...]" = ()  # the heading and the lead-ins that it stands under, outermost first
    is_title: bool = False
    is_item: bool = False

    @property
    def shown(self) -> str:
        """A long one is cut between words, since half a secret would escape redaction."""
        return self.text if len(self.text) <= _SHOWN else self.text[:_SHOWN].rpartition(" ")[0] + "…"

    @property
    def is_question(self) -> bool:
        return self.text.rstrip("*_) ").endswith("?")

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return words_of(self.text)

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_of(self.words)


def sentences_of(text: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    titles: dict[int, Sentence] = {}  # by the depth of the list that each leads into; a heading is at 0
    follows_title = False
    for words, line, block, depth, is_heading in _blocks(text):
        is_header = depth == _HEADER
        depth = max(depth, 0)
        kept = -1 if is_heading else 1 if follows_title and not depth else depth
        titles = {level: title for level, title in titles.items() if level <= kept}
        pieces = list(_split(words))
        leads = is_heading or is_header or words.rstrip("* ").endswith(":")
        for number, piece in enumerate(pieces, 1):
            is_title = leads and number == len(pieces)
            sentences.append(Sentence(piece, line, block, tuple(titles.values()), is_title, depth > 0))
        if pieces and (leads or depth):
            titles[0 if is_heading else depth + 1] = sentences[-1]
        follows_title = leads and not depth and not is_heading
    if sentences and sentences[-1].text.endswith(":") and text.rstrip().endswith(":"):  # it leads to nothing
        sentences[-1] = replace(sentences[-1], is_title=False)
    return sentences


def _blocks(text: str) -> Iterator[tuple[str, int, int, int, bool]]:
    """Each run of words: its line, its paragraph's line, its depth in lists, and whether it is a heading."""
    text = _BARE_PATCH.sub(lambda patch: "\n" * patch[0].count("\n"), text.translate(_PLAIN))
    lines = list(_without_documents(text.split("\n")))
    if all(line.startswith(">") for line in lines if line.strip()):
        lines = [line.lstrip(">") for line in lines]
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline").parse("\n".join(lines))
    inside: list[str] = []
    for token in tokens:
        if token.nesting:
            inside = [*inside, token.tag] if token.nesting > 0 else inside[:-1]
        if not token.map or "blockquote" in inside:
            continue
        first = token.map[0] + 1
        if token.type == "tr_open":
            yield lines[first - 1].strip("| \t"), first, first, _HEADER if "thead" in inside else 1, False
        elif token.type == "inline" and "table" not in inside:
            for offset, words in _unwrapped(token.content):
                is_heading = inside[-1][0] == "h" or re.fullmatch(rf"\*\*[^*]{{1,{_TITLE}}}(?<![.!:])\*\*", words)
                yield words, first + offset, first, inside.count("li"), bool(is_heading) and "li" not in inside


def _without_documents(lines: list[str]) -> Iterator[str]:
    """Blanks a fenced Markdown document. Agents nest fences of one length in it, and mean each to close its own."""
    depth = 0
    for line in lines:
        fence = line.strip().lower()
        was_inside = depth > 0
        if fence in ("```markdown", "```md") or (depth and fence.startswith("```")):
            depth += -1 if fence == "```" else 1
        yield "" if depth or was_inside else line


def _unwrapped(paragraph: str) -> Iterator[tuple[int, str]]:
    """Wrapped lines are joined. A line that plainly starts anew is not."""
    lines = [line.strip() for line in paragraph.split("\n")]
    start = 0
    for at in range(1, len(lines) + 1):
        line, last = lines[at] if at < len(lines) else "", lines[at - 1]
        wrapped = line[:1].islower() or (
            line and len(last) > _TITLE and not (line.startswith("**") or _LABEL.match(line))
        )
        if not wrapped or last.endswith(":") or (_LABEL.match(line) and _LABEL.match(last)):
            yield start, " ".join(lines[start:at])
            start = at


def _split(text: str) -> Iterator[str]:
    for piece in _in_runs(text, 4 * _LONGEST):
        ends = [found.end() for found in _END.finditer(piece) if found["end"]]
        for start, end in zip([0, *ends], [*ends, len(piece)], strict=True):
            yield from _in_runs(piece[start:end], _LONGEST)


def _in_runs(text: str, size: int) -> Iterator[str]:
    """`text` in runs of whole words. A word longer than a run is nobody's prose, and is left out."""
    return (found[0] for found in re.finditer(rf"(?<!\S)\S(?:.{{0,{size}}}\S)?(?!\S)", text))
