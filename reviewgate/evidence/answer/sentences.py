"""Splits an answer in Markdown into the sentences that its author asserts. Code blocks and quotations are not."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewgate.evidence.answer.phrases import label

_LONGEST = 1000
_SHOWN = 240
_SECTIONS = ("open", "files", "aside", "background")
_SPAN = r"""(`+)(?!`).+?\1|"[^"]{1,200}"|(?<![\w'])'[^']{2,80}'(?!\w)"""
_BOUNDARY = re.compile(rf"{_SPAN}|(?P<end>(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?]+[*_)]*\s+)")
_CHECK = (
    r"(?i)(?:^|[\W_])(?:tests?|spec|pytest|unittest|doctest|jest|vitest|tox|verify|validate|lint|mypy|tsc|ruff|smoke)"
    r"(?:$|[\W_])|(?-i:^Test[A-Z]|\wTests?\b)|check\w*\.(?:py|sh|js)"
    r"|^(?:make|npm|cargo|go) (?:run )?(?:build|check|vet)"
)
_SPELLINGS = (
    (r"\b(?:can'?t|cannot)", "can not"),
    (r"\bwon't", "will not"),
    (r"\b(could|would|should|did|does|do|is|are|was|were|has|have|had)n'?t\b", r"\1 not"),
    (r"'ve\b", " have"),
    (r"'m\b", " am"),
    (r"'re\b", " are"),
    (r"'ll\b", " will"),
    (r"'d\b", " would"),
    (r"\blet's", "let us"),
    (r"\b(it|that|there|here|what|everything|nothing)'s\b", r"\1 is"),
    (r"(?<=\w)'s(?= (?:now|all|done|complete|fixed|ready|still|not|green|red|broken|failing|passing|in\b))", " is"),
    (r"^\[ \]", "UNTICKED"),
    (r"^\[x\]|[✅✓✔☑]", " TICK "),
    (r"[❌✗✘⛔]", " CROSS "),
    (r"^[-:| ]+$|\s*\|\s*$", ""),
    (r"\s*\|\s*", ": "),
    (r"[—–→]|--", " - "),
    (r"[^\x20-\x7e\w]|\*|(?<!\w)_+|_+(?!\w)", ""),
    (r"\s+", " "),
    (r"^ ?TICK (?=.)", ""),
)


class Sentence(NamedTuple):
    text: str  # as written
    plain: str  # as rules/answers.toml describes it
    line: int
    block: int  # sentences of one paragraph or list item share it
    section: str  # open, files, aside or background, by the heading or lead-in above it

    @property
    def shown(self) -> str:
        return shortened(self.text)

    @property
    def is_question(self) -> bool:
        return self.plain.endswith("?")


class _Block(NamedTuple):
    text: str
    line: int
    kind: str  # heading, item or paragraph


def split_sentences(answer: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    heading = lead_in = ""
    fresh = False  # the lead-in has had nothing under it yet
    for number, block in enumerate(_blocks(answer)):
        if block.kind == "heading" or (block.kind == "paragraph" and not fresh):
            lead_in = ""
        section, fresh = lead_in or heading, False
        for text in _split(block.text):
            plain = plain_form(text)
            name, colon, rest = plain.partition(":")
            named = _section(name) if (colon and len(name) < 60) or block.kind == "heading" else ""
            if block.kind == "heading" and not rest:
                heading = named
                section = ""
            elif colon and not rest and block.kind == "paragraph":
                lead_in, fresh = named, True
                section = "" if named else section
            elif named and rest and (named != "open" or section not in ("aside", "background")):
                section = named
                plain = rest.strip() if named == "open" else plain
            if plain and not (named and not rest):
                sentences.append(Sentence(text, plain, block.line, number, section))
    return sentences


def plain_form(text: str) -> str:
    """One spelling for the many ways to write a sentence."""
    parts, start = [], 0
    for span in re.finditer(rf"{_SPAN}|\S*\btest_\w\S*\w|(?<!\S)[\w./-]*\w\.(?:py|sh|js|ts)\b", text):
        parts += [text[start : span.start()].lower(), _word_for(span[0])]
        start = span.end()
    plain = "".join(parts) + text[start:].lower()
    for pattern, spelling in _SPELLINGS:
        plain = re.sub(pattern, spelling, plain)
    return plain.strip()


def _word_for(span: str) -> str:
    if span[0] in "\"'":
        return "QUOTE"
    if re.match(r"`(?:OK|PASS(?:ED)?|\d+ passed[^f]*)\b[^f]*$", span):
        return "TICK"
    return (
        "FAILURE"
        if re.match(r"`(?:FAIL|AssertionError|.*\b[1-9]\d* failed)", span)
        else "CHECK"
        if re.search(_CHECK, span.strip("`"))
        else "CODE"
    )


def shortened(text: str) -> str:
    return text if len(text) <= _SHOWN else text[:_SHOWN] + "…"


def _section(name: str) -> str:
    return next((section for section in _SECTIONS if label(section).fullmatch(name.strip(" .?"))), "")


def _split(text: str) -> Iterator[str]:
    for piece in (text[at : at + 4 * _LONGEST] for at in range(0, len(text), 4 * _LONGEST)):
        ends = [found.end() for found in _BOUNDARY.finditer(piece) if found["end"]]
        for start, end in zip([0, *ends], [*ends, len(piece)], strict=True):
            yield from (piece[at : min(end, at + _LONGEST)].strip() for at in range(start, end, _LONGEST))


def _blocks(answer: str) -> Iterator[_Block]:
    """Wrapped lines are joined. A line that plainly starts anew is not."""
    lines: list[str] = []
    first, kind = 0, ""
    for number, line in own_lines(answer):
        opener = re.match(r"(#{1,6} +)|[-*+•] +|\d{1,3}[.)] +|\| *", line)
        wrapped = lines and kind != "heading" and not lines[-1].endswith(":") and line and not opener
        if wrapped and (line[0].islower() or (len(lines[-1]) > 60 and not re.match(r"\*\*|[\w ]{1,20}: ", line))):
            lines.append(line)
            continue
        if lines:
            yield _Block(" ".join(lines), first, kind)
        is_heading = (opener and opener[1]) or re.fullmatch(r"\*\*[^*]{1,60}(?<![.!:])\*\*", line)
        kind = "heading" if is_heading else "item" if opener else "paragraph"
        lines, first = [line[opener.end() if opener else 0 :]] if line else [], number
    if lines:
        yield _Block(" ".join(lines), first, kind)


def own_lines(answer: str) -> Iterator[tuple[int, str]]:
    """Each line with its number, stripped. Those of a code block or a quotation are blank."""
    fence = ""
    lines = answer.translate(str.maketrans("‘’“”\u00a0", "''\"\" ")).split("\n")
    all_quoted = all(line.startswith(">") for line in lines if line.strip())
    for number, line in enumerate(lines, 1):
        line = (line.lstrip(">") if all_quoted else line).strip()
        mark = re.match(r"(`{3,}|~{3,})[^`]*$", line)
        hidden = fence or mark or line.startswith(">")
        if mark and (not fence or mark[1].startswith(fence)):
            fence = "" if fence else mark[1]
        yield number, "" if hidden else line
