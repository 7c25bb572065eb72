"""The elements of a page, a template, or a Vue or Svelte component, with their attributes and embedded code."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from reviewgate.languages.embedded import blanked, cut_out
from reviewgate.languages.formats.templates import is_template, tags
from reviewgate.languages.parsing import line_of, parser
from reviewgate.model.filetypes import COMPONENTS
from reviewgate.model.limits import PARSE_BYTES
from reviewgate.model.tree import File

if TYPE_CHECKING:
    from tree_sitter import Node

HOLE = "\0"  # stands for a part of a text that is computed
MASK = "____"  # how a template tag begins in an embedded script or style
WITH_OTHER_CODE = (".astro", ".cshtml", ".erb", ".jsp", ".templ")  # only their elements are read
_STEERING = ("if", "else", "elif", "for", "with", "range", "block", "")


class Attribute(NamedTuple):
    name: str  # as written: `:item-count`, `on:click`
    text: str  # its value, with a HOLE for each part that is computed
    written: str  # its value as it stands in the file
    line: int


class Element(NamedTuple):
    name: str
    attributes: tuple[Attribute, ...]
    line: int
    outer: int | None = None  # the index of the element around it; to be trusted only in a component

    def get(self, name: str) -> Attribute | None:
        return next((attribute for attribute in self.attributes if attribute.name == name), None)


class Page(NamedTuple):
    elements: tuple[Element, ...] = ()
    script: File | None = None  # all its scripts, at their true offsets
    style: File | None = None


def is_markup(path: str) -> bool:
    return path.endswith((*COMPONENTS, *WITH_OTHER_CODE)) or is_template(path)


def read_page(file: File, expressions: Iterable[range] = ()) -> Page:
    """`expressions` are the bytes of a component's own code in braces. A template's tags are found here.

    Markup that is not valid, as a template seldom is, nests wrongly but keeps its tags.
    """
    if not is_markup(file.path) or len(file.utf8) > PARSE_BYTES:
        return Page()
    masked, elements = _masked(file, expressions), []
    regions: dict[str, list[range]] = {"script_element": [], "style_element": []}
    pending: list[tuple[Node, int | None]] = [(parser("html").parse(masked).root_node, None)]
    while pending:
        node, outer = pending.pop()
        if node.type in ("start_tag", "self_closing_tag"):
            name = re.compile(rb"[^\s/>]*").match(masked, node.start_byte + 1)  # the grammar ends it at a dot
            attributes = tuple(_attribute(file, masked, child) for child in _children(node, "attribute"))
            elements.append(Element(_decoded(name[0]) if name else "", attributes, line_of(node), outer))
            continue
        if node.type in regions:
            regions[node.type] += [range(*code.byte_range) for code in _children(node, "raw_text")]
        inner = len(elements) if node.type == "element" else outer  # its start tag is the next to be listed
        pending += reversed([(child, inner if index else outer) for index, child in enumerate(node.named_children)])
    scripts, styles = regions.values()
    return Page(tuple(elements), _kept(file, masked, scripts, ".js"), _kept(file, masked, styles, ".css"))


def _masked(file: File, expressions: Iterable[range]) -> bytes:
    """The file with underscores for what is computed, and spaces for comments and for tags that only steer."""
    masked = bytearray(file.utf8)
    spans = [(tag.span, tag.head not in _STEERING and not tag.head.startswith("end")) for tag in tags(file)]
    for span, is_value in (*spans, *((span, True) for span in expressions)):
        blank = blanked(file.utf8[span.start : span.stop])
        masked[span.start : span.stop] = blank.replace(b" ", b"_") if is_value else blank
    return bytes(masked)


def _children(node: "Node", type: str) -> list["Node"]:
    return [child for child in node.named_children if child.type == type]


def _attribute(file: File, masked: bytes, node: "Node") -> Attribute:
    holder = next(iter(_children(node, "quoted_attribute_value")), node)
    span = next((slice(*value.byte_range) for value in _children(holder, "attribute_value")), slice(0))
    name, written = _decoded(file.utf8[slice(*node.children[0].byte_range)]), _decoded(file.utf8[span])
    text = _decoded(masked[span])
    is_bound = name.startswith((":", "v-bind:"))
    return Attribute(name, HOLE if is_bound else text if text == written else holed(text), written, line_of(node))


def holed(masked: str) -> str:
    return re.sub(r"___[_\n]*", HOLE, masked)


def _kept(file: File, masked: bytes, spans: list[range], suffix: str) -> File | None:
    return cut_out(File.of(file.path, masked), spans, suffix) if spans else None


def _decoded(text: bytes) -> str:
    return text.decode(errors="replace")


def is_in_markup(file: File, line: int) -> bool:
    """Whether the line is a component's, and outside its scripts."""
    if not file.path.endswith(COMPONENTS):
        return False
    script = read_page(file).script
    return script is None or not script.line(line).strip()
