"""Reads Markdown with markdown-it: CommonMark, GitHub's tables, and the HTML inside."""

import html
import re
from bisect import bisect
from collections.abc import Collection
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from reviewgate.languages.docs.model import Citation, Cited, Document, Link, Outline
from reviewgate.languages.docs.rst import read_into

_LONGEST_LINE = 5000  # the rest of a longer one is embedded data, on which inline parsing is slow
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)|<(pre|script|style)\b.*?(?:</\1>|\Z)")
_MDX_COMMENT = re.compile(r"(?ms)^\{/\*.*?(?:\*/\}|\Z)")
_OPAQUE = re.compile(r" *<(?:!--|(?:h[1-6]|pre|script|style)\b)")
_TAG = re.compile(r"</?([A-Za-z][\w-]*)([^<>]*)>")
_ATTRIBUTE = re.compile(r"""\s(href|srcset|src|poster|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'{]+))""", re.I)
_HTML_HEADING = re.compile(r"(?is)<h([1-6])\b[^<>]*>(.{0,500}?)</h\1>")
_EXPLICIT_ID = re.compile(r"(?m)\{:?\s*(?:/\*\s*)?\\?#([\w.:-]+)[^{}\n]*\}|^\(([\w.:-]+)\)=$")
_BRACKETED_ID = re.compile(r" \[#([\w-]+)\]$")  # behind a heading
_ATTRIBUTE_LIST = re.compile(r"\s*\u200b?\{(?::|\s*(?:/\*\s*)?\\?[#.][\w.:-]+)[^{}\n]*\}")
_INCLUDES = re.compile(
    r"(?m)^ *(?::::\s+(?!tip|note|info|warning|danger|caution|details|code-group)\w|-+8<-+"
    r"|\{[{%!]|`{3,}\{(?:include|eval-rst)|<!--\s*[@#]?include\b|import \w.* from )"
)
# A bot writes this table, and gives each badge in it a fragment that leads nowhere.
_CONTRIBUTORS = re.compile(r"(?s)<!-- ALL-CONTRIBUTORS-LIST:START.*?(?:ALL-CONTRIBUTORS-LIST:END -->|\Z)")
_FOOTNOTE = re.compile(r"(?m)^( {0,3})\[\^[^\]\s]{1,100}\]: ?")  # CommonMark would take it for a link's definition
_UNDEFINED_LINK = re.compile(r"(?<![\w\])\\`])\[((?:`[^`]*`|[^\[\]`])+)\]\[([^\[\]^`]{2,100}|)\](?![\[(])")
_SHORTCUT = re.compile(
    r"(?<![\w\]])\[([A-Za-z`][^\[\]\d]{4,60})\](?![\[(:])"
)  # a link only if a definition comes near it
_MOST_LABELS = 200
_AUTOMATIC = re.compile(r"(?m)^::: ([A-Za-z_]\w*(?:\.\w+)+)$")  # mkdocstrings
_MEMBERS = re.compile(r"\bmembers: *((?:\n *- \w+)+|\[[\w, ]+\])")
_ROLE = re.compile(r"\{([\w:]{1,20})\}`(?:[^`<]*<)?([^`<>]+)>?`")  # MyST
_FENCE = re.compile(r"\s*(?:[-*>] |\d+\. )?(`{3,}(?=[^`]*$)|~{3,})")
_UNDERLINE = re.compile(r"(?:=+|-+)\s*$")
_LINKING = re.compile(r"[\[\]{]|<\w|^import ")
_ANCHORING = re.compile(r"-->|<a |^[-*> ]+#")  # a heading may stand in a quotation or a list
_PROSE = re.compile(r"[\w|`*>]|- ")
_DIRECTIVES = ("auto", "toctree", "include", "literalinclude", "image", "figure", "currentmodule", "module")
_ADMONITION = re.compile(r"\s*(?:!!!|\?\?\?\+?|===) ")


@cache
def _parser(is_mdx: bool) -> MarkdownIt:
    """In MDX, Markdown goes on right after a component's tag, and may be indented there."""
    parser = MarkdownIt("commonmark").enable("table").disable("inline")
    if is_mdx:
        parser.disable("code").block.ruler.at("html_block", _opaque_html, {"alt": ["paragraph", "blockquote"]})
    return parser


@cache
def _inline_parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("strikethrough")


def _spans(text: str, environment: dict[str, Any]) -> list[Token] | None:
    return _inline_parser().parseInline(text, environment)[0].children


@lru_cache(maxsize=8192)
def _spans_without_references(text: str) -> list[Token] | None:
    """This is most of a page's cost, and the two sides of an edit have most of their paragraphs in common."""
    return _spans(text, {})


def _opaque_html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return bool(_OPAQUE.match(state.src, state.bMarks[start])) and html_block(state, start, end, silent)


def _blank_lines(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def read_markdown(lines: list[str], *, is_mdx: bool = False) -> Document:
    skipped = _front_matter(lines)
    body = _unindent_admonitions([line[:_LONGEST_LINE].replace("\r", " ") for line in lines[skipped:]])
    text = "\n" * skipped + "\n".join(body) + "\n"
    text = _CONTRIBUTORS.sub(_blank_lines, text)
    text = _MDX_COMMENT.sub(_blank_lines, text) if is_mdx else text
    text = _FOOTNOTE.sub(r"\1", text)
    environment: dict[str, Any] = {}
    tokens = _parser(is_mdx).parse(text, environment)
    defined = environment.get("references", {})
    references = frozenset(map(str.lower, defined))
    reader = _Reader({item["href"]: item["map"][0] + 1 for item in defined.values()}, references)
    for index, token in enumerate(tokens):
        if token.type == "inline":
            may_refer = defined and "]" in token.content
            token.children = (
                _spans(token.content, environment) if may_refer else _spans_without_references(token.content)
            )
        reader.take(token, tokens[index - 1])
    line, done = 1, 0
    for match in _EXPLICIT_ID.finditer(text):
        line, done = line + text.count("\n", done, match.start()), match.start()
        reader.outline.anchors.setdefault((match[1] or match[2]).lower(), line)
        reader.outline.labels.add((match[1] or match[2]).lower())
    sources = (f"```{token.info}" if token.type == "fence" else token.content for token in tokens)
    includes = any(map(_INCLUDES.search, sources))
    return reader.outline.finish(front_matter=bool(skipped), includes=includes)._replace(references=references)


def cut_down(lines: list[str], focus: Collection[int]) -> list[str]:
    """The lines, with plain prose and tables blanked in each section but the first and those of `focus`.

    With no focus, the lines that may hold a link, an anchor or an inclusion are kept.
    """
    starts, plain, fence = [0], [], ""
    for n, line in enumerate(lines):
        if fence:
            fence = "" if line.strip().startswith(fence) and not line.strip().strip(fence[0]) else fence
        elif opening := _FENCE.match(line):
            fence = opening[1]
        elif line.startswith("#") or (line and _UNDERLINE.match("".join(lines[n + 1 : n + 2]))):
            starts.append(n)
        elif _PROSE.match(line) and not _ANCHORING.search(line) and (focus or not _LINKING.search(line)):
            plain.append(n)
    kept = {1, *(bisect(starts, number - 1) for number in focus)}
    blanked = {n for n in plain if bisect(starts, n) not in kept}
    return ["" if n in blanked else line for n, line in enumerate(lines)]


def _front_matter(lines: list[str]) -> int:
    """How many lines it takes."""
    start = int(lines[:2] == ["", "+++"])
    if len(lines) > start + 2 and lines[start] in ("---", "+++") and re.match(r"[\w-]+\s*[:=]|#", lines[start + 1]):
        return next((number + 1 for number in range(start + 1, len(lines)) if lines[number] == lines[start]), 0)
    return 0


def _unindent_admonitions(lines: list[str]) -> list[str]:
    """MkDocs indents the body of a note or a tab, which CommonMark would take for code."""
    result, depth = [], 0
    for line in lines:
        if depth and line.strip():
            depth = min(depth, (len(line) - len(line.lstrip(" "))) // 4)
        line = line[4 * depth :]
        if _ADMONITION.match(line):
            depth, line = depth + 1, ""
        result.append(line)
    return result


class _Reader:
    def __init__(self, definitions: dict[str, int], labels: frozenset[str]) -> None:
        self._labels = sorted(labels)[:_MOST_LABELS]
        self.outline = Outline()
        self._definitions = definitions  # the line that defines each reference link's target
        self._groups: list[tuple[int, str]] = []  # the open lists and tables: first line, and lead
        self._cells: list[str] = []
        self._line = 1

    def take(self, token: Token, previous: Token) -> None:
        if token.map:
            self._line = token.map[0] + 1
        match token.type:
            case "inline":
                self._text(token, previous)
            case "fence" | "code_block":
                self._code(token)
            case "html_block":
                self._html_block(token.content)
            case "bullet_list_open" | "ordered_list_open" | "table_open":
                outer = self._groups[-1][1] + "\n" if self._groups else ""
                self._groups.append((self._line, outer + self.outline.last))
            case "bullet_list_close" | "ordered_list_close" | "table_close":
                self._groups.pop()
            case "tr_close":
                self._row(header=previous.type == "th_close")

    def _code(self, token: Token) -> None:
        """MyST writes a Sphinx directive as a fence."""
        language, _, title = token.info.strip().partition(" ")
        name = re.split(r"[^\w+-]", language.lstrip("{."))[0]
        lines = token.content.removesuffix("\n").split("\n")
        if name == "eval-rst":
            read_into(self.outline, lines, self._line + 1)
        elif language == f"{{{name}}}" and name.startswith(_DIRECTIVES):
            read_into(self.outline, [f".. {name}:: {title}", *(f"   {text}" for text in lines)], self._line)
        else:
            self.outline.code(self._line + (token.type == "fence"), lines, name, language[len(name) :] + title)

    def _text(self, token: Token, opener: Token) -> None:
        text = self._inline(token)
        self._cite(text, token.content)
        if opener.type == "heading_open":
            self.outline.heading(self._line, int(opener.tag[1]), _ATTRIBUTE_LIST.sub("", text))
            self.outline.anchors |= {name.lower(): self._line for name in _BRACKETED_ID.findall(text)}
        elif opener.type in ("th_open", "td_open"):
            self._cells.append(text)
        else:
            group, lead = self._groups[-1] if self._groups else (0, "")
            self.outline.passage(self._line, text, lead, group)

    def _cite(self, text: str, source: str) -> None:
        """A reference link that is still in the text had no definition."""
        outside_code = (
            re.sub(r"`[^`]*`", lambda code: "`" + "x" * (len(code[0]) - 2) + "`", text) if "][" in text else ""
        )
        for found in _UNDEFINED_LINK.finditer(outside_code):
            label = found[2] or text[found.start(1) : found.end(1)].strip("`")
            is_type = not found[2] and not re.fullmatch(r"[A-Za-z][\w .-]+", label)  # as `[a, b][]` is
            if f"][{found[2]}]" in source and f"\\][{found[2]}" not in source and found[1] != found[2] and not is_type:
                line = self._line + text.count("\n", 0, found.start())
                self.outline.citations.append(Citation(line, Cited.LINK, label))
        for found in _SHORTCUT.finditer(text) if self._labels and "[" in text else ():
            label = found[1].strip("`")
            is_prose = text.count("`", 0, found.start()) % 2 == 0 and f"\\[{found[1]}" not in source
            if (
                is_prose
                and label.lower() not in self._labels
                and get_close_matches(label.lower(), self._labels, 1, 0.9)
            ):
                line = self._line + text.count("\n", 0, found.start())
                self.outline.citations.append(Citation(line, Cited.LINK, label))
        for found in _AUTOMATIC.finditer(text):
            line = self._line + text.count("\n", 0, found.start())
            self.outline.citations.append(Citation(line, Cited.DOCUMENTED, found[1]))
            listed = _MEMBERS.search(source)
            for item in re.finditer(r"\w+", listed[1]) if listed else ():
                at = self._line + source.count("\n", 0, listed.start(1) + item.start()) if listed else line
                self.outline.members(at, found[1], [item[0]])
        for found in _ROLE.finditer(text):
            self.outline.cite(self._line + text.count("\n", 0, found.start()), found[1], found[2])

    def _row(self, header: bool) -> None:
        text, self._cells = " | ".join(self._cells), []
        group, lead = self._groups[-1]
        if header:
            self._groups[-1] = group, f"{lead}\n{text}"
            self.outline.passage(self._line, text, lead)
        else:
            self.outline.passage(self._line, text, lead, group)

    def _inline(self, token: Token) -> str:
        """The plain text of a run of inline markup. Its links and anchors are recorded on the way."""
        parts: list[str] = []
        links: list[Link] = []
        line, struck, opened = self._line, False, None
        for child in token.children or ():
            part = ""
            if child.type == "text":
                part = "" if struck else child.content.replace("`", "'").replace("\n", " ")
            elif child.type in ("softbreak", "hardbreak"):
                part = "\n"
            elif child.type == "code_inline":
                wrapped = "\n" * (child.content not in token.content and "\n" in token.content)
                part = ("" if struck else "`" + child.content.replace("`", "'") + "`") + wrapped
            elif child.type in ("s_open", "s_close"):
                struck = child.type == "s_open"
            elif child.type == "html_inline":
                self._tags(child.content, line)
                part = "\n" * child.content.count("\n") or " " * child.content.startswith("<br")
            elif child.type in ("link_open", "image") and not struck:
                target = str(child.attrs.get("href") or child.attrs.get("src") or "")
                defined = None if "(" + target in token.content else self._definitions.get(target)
                links.append(Link(defined or line, target, child.type == "image"))
                opened = len(links) - 1 if child.type == "link_open" and not defined else opened
            elif child.type == "link_close" and opened is not None:  # its text may be wrapped, and the address follows
                links[opened], opened = links[opened]._replace(line=line), None
            parts.append(part)
            line += part.count("\n")
        text = "".join(parts)
        self.outline.links += [link._replace(context=text) for link in links]
        return text

    def _html_block(self, source: str) -> None:
        source = _COMMENT.sub(_blank_lines, source)
        self._tags(source, self._line)
        for match in _HTML_HEADING.finditer(source):
            line = self._line + source.count("\n", 0, match.start())
            self.outline.heading(line, int(match[1]), " ".join(_plain(match[2]).split()))
        self.outline.passage(self._line, _plain(source))

    def _tags(self, source: str, line: int) -> None:
        position = 0
        for tag in () if source.startswith("<!--") else _TAG.finditer(source):
            for attribute in _ATTRIBUTE.finditer(source, tag.start(2), tag.end(2)):
                line += source.count("\n", position, attribute.end())
                position = attribute.end()
                name, value = attribute[1].lower(), html.unescape(attribute[attribute.lastindex or 0])
                if name in ("id", "name"):
                    self.outline.anchors.setdefault(value.lower(), line)
                elif tag[1].lower() in ("a", "img", "source", "video"):
                    candidates = [part.split()[0] for part in value.split(",") if part.strip()]
                    targets = candidates if name == "srcset" and "data:" not in value else [value.strip()]
                    self.outline.links += [Link(line, target, image=name != "href") for target in targets]


def _plain(source: str) -> str:
    return html.unescape(_TAG.sub(_blank_lines, source))
