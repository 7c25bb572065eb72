"""A plain document, written as text for a terminal or as Markdown. Whatever it holds stays text in both."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from reviewgate.model.text import printable
from reviewgate.render.terminal import Paint, inert

_WIDTH = 110


class Heading(NamedTuple):
    text: str
    level: int = 2


class Paragraph(NamedTuple):
    text: str
    lead: str = ""  # an opening sentence, set in bold
    style: str = "bold"  # the lead's, in a terminal


class Item(NamedTuple):
    text: str
    details: Sequence[str] = ()


class Bullets(NamedTuple):
    items: Sequence[Item]


class Table(NamedTuple):
    rows: Sequence[Sequence[str]]  # the first is the header


Block = Heading | Paragraph | Bullets | Table


def as_text(blocks: Iterable[Block], colour: bool = False) -> str:
    paint = Paint(colour)
    lines: list[str] = []
    for block in blocks:
        match block:
            case Heading(text, level):
                lines.append(paint("bold", f"{'  ' * (level > 2)}{_safe(text)}"))
                continue
            case Paragraph(text, lead, style):
                lines += [paint(style, line) for line in _wrapped(lead, "  ", "  ")]
                lines += _wrapped(text, *["    " if lead else "  "] * 2)
            case Bullets(items):
                for item in items:
                    lines += _wrapped(item.text, "  - ", "    ")
                    lines += (f"      {_safe(detail)}" for detail in item.details)
            case Table(rows):
                lines += _aligned(rows)
        lines.append("")
    return "\n".join(lines)


def _safe(text: str) -> str:
    """A CI runner obeys a line that starts with `::`, even after blanks."""
    return re.sub(r"(?<!\S)::", r"\\::", inert(text))


def _wrapped(text: str, first: str, rest: str) -> list[str]:
    return textwrap.wrap(
        _safe(text),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [[_safe(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    padded = ([cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)] for row in cells)
    return [f"  {'   '.join(row)}".rstrip() for row in padded]


def as_markdown(blocks: Iterable[Block]) -> str:
    lines: list[str] = []
    for block in blocks:
        match block:
            case Heading(text, level):
                lines.append(f"{'#' * level} {_escaped(text)}")
            case Paragraph(text, lead, _):
                lines.append(f"**{_escaped(lead)}** {_escaped(text)}".rstrip() if lead else _escaped(text))
            case Bullets(items):
                for item in items:
                    lines += [f"- {_escaped(item.text)}", *(f"  - {_escaped(detail)}" for detail in item.details)]
            case Table(rows):
                header, *body = (f"| {' | '.join(map(_escaped, row))} |" for row in rows)
                lines += [header, "|" + " --- |" * len(rows[0]), *body]
        lines.append("")
    return "\n".join(lines)


def _escaped(text: str) -> str:
    """An underscore inside a word is no markup, and arms' names are full of them."""
    markup = r"[\\`*\[\]<>|~&#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=](?![\d.])|^:(?=:)"
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", re.sub(markup, r"\\\g<0>", printable(text).strip()))
