"""The tags of a template, and the names in them.

Jinja, Django, Twig, Nunjucks, Handlebars and Go templates share their delimiters and tokens, and a file does not say
which it is. No parser reads them all, so this reads the tokens, and tells a name's role from its neighbours.
"""

import re
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from reviewgate.model.limits import PARSE_BYTES
from reviewgate.model.paths import suffix_of
from reviewgate.model.tree import File, per_file

SUFFIXES = (
    *(
        ".html",
        ".htm",
        ".jinja",
        ".jinja2",
        ".j2",
        ".djhtml",
        ".njk",
        ".twig",
        ".hbs",
        ".liquid",
        ".ejs",
        ".handlebars",
    ),
    *(".tmpl", ".tpl", ".gohtml", ".gotmpl"),
)
_TAG = rb"""(?sx) \{\#[^\n]{0,2000}?\#\} | \{\#\s.*?(?:\#\}|\Z) | \{\{-?\s*/\*.*?(?:\}\}|\Z) | \{\{!.*?(?:\}\}|\Z)
  | \{%-?\s*(comment|raw|verbatim)\b.*?(?:\{%-?\s*end\1.*?%\}|\Z)
  | \{\{(?P<output>.*?)(?:\}\}|\Z) | \{%(?P<statement>.*?)(?:%\}|\Z)"""
_TOKEN = r"""(?s)"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|`[^`]*+`|[.$]?[^\W\d]\w*|\d+|[=!<>:]=|[^\s+~-]"""
_KEYWORDS = frozenset(
    {"and", "or", "not", "in", "is", "if", "else", "as", "with", "only", "import", "true", "false", "True", "False"}
    | {"none", "None", "end", "range", "define", "template", "block", "loop", "forloop", "self", "super"}
)
_WITHOUT_VARIABLES = ("load", "block", "endblock", "autoescape", "templatetag")


class Token(NamedTuple):
    text: str
    line: int
    joined: bool  # no space stands before it

    @property
    def string(self) -> str | None:
        return self.text[1:-1] if len(self.text) > 1 and self.text[0] in "\"'`" else None


class Tag(NamedTuple):
    tokens: tuple[Token, ...]  # none in a comment
    is_statement: bool  # `{% %}`
    span: range  # of bytes

    @property
    def head(self) -> str:
        return self.tokens[0].text if self.tokens else ""


class Role(Enum):
    VARIABLE = "variable"  # read from the context
    ATTRIBUTE = "attribute"  # in Go, also a key of the context
    FUNCTION = "function"  # a filter, test, tag or called name
    BOUND = "bound"  # by a loop, `set`, `with`, `as`, a macro or an import


class Name(NamedTuple):
    text: str
    role: Role
    line: int
    owner: str = ""  # of an attribute: the name before the dot


def is_template(path: str) -> bool:
    in_folder = "templates/" in path and suffix_of(path) in (".txt", ".xml", ".svg", ".eml", ".mjml")
    return in_folder or suffix_of(path) in SUFFIXES


@per_file
def tags(file: File) -> list[Tag]:
    has_tags = is_template(file.path) or ("templates/" in file.path and file.path.endswith((".yaml", ".yml")))
    source, found, line, at = file.utf8[:PARSE_BYTES] if has_tags else b"", [], 1, 0
    for match in re.finditer(_TAG, source):
        line, at = line + source.count(b"\n", at, match.start()), match.start()
        text = (match["output"] or match["statement"] or b"").decode(errors="replace")
        found.append(Tag(tuple(_tokens(text, line)), match["statement"] is not None, range(*match.span())))
    return found


def has_statement(file: File, line: int) -> bool:
    return any(token.line == line for tag in tags(file) if tag.is_statement for token in tag.tokens)


def _tokens(text: str, line: int) -> Iterator[Token]:
    start, end = 0, -1
    for token in re.finditer(_TOKEN, text):
        line += text.count("\n", start, token.start())
        yield Token(token[0], line, token.start() == end)
        start, end = token.span()


def first_strings(file: File, *functions: str) -> Iterator[tuple[str, int]]:
    """The literal first argument of each use of these tags or functions, with its line: `url 'a'`, `url_for("a")`."""
    for tag in tags(file):
        for index, token in enumerate(tag.tokens):
            if token.text.lstrip(".") in functions:
                rest = tag.tokens[index + 1 : index + 4]
                given = rest[1:] if rest and rest[0].text == "(" else rest
                is_whole = len(given) < 2 or given[1].text not in ("|", "%", ".format")
                if given and (text := given[0].string) and is_whole and not text.endswith(("/", "_", ".", ":", "-")):
                    yield text, given[0].line


def keywords(file: File, *functions: str) -> Iterator[tuple[str, str, int]]:
    """The same first argument with each keyword that follows it in its tag, and that keyword's line."""
    for tag in tags(file):
        first, is_near = "", False
        for token, after in pairwise(tag.tokens):
            first = (token.string or "") if is_near else first
            is_near = token.text in functions or (is_near and token.text == "(")
            if first and after.text == "=":
                yield first, token.text, token.line


def block_name(file: File, tag: Tag) -> str:
    """The name that a `block` tag gives, which may have dashes."""
    found = re.match(rb"\W*block\s+(\w+(?:[-.]\w+)*)", file.utf8[tag.span.start : tag.span.stop])
    return found[1].decode() if found else ""


def partials(file: File) -> Iterator[tuple[str, int]]:
    """The names that Handlebars draws in with `{{> name}}`, each with its line."""
    for tag in (tag for tag in tags(file) if tag.head in (">", "#")):
        if found := re.match(rb"\{\{~?#?> *([\w/-]+)", file.utf8[tag.span.start : tag.span.stop]):
            yield found[1].decode(), tag.tokens[0].line


@per_file
def names(file: File) -> list[Name]:
    return [name for tag in tags(file) for name in _names(tag)]


def _names(tag: Tag) -> Iterator[Name]:
    texts = ["", *(token.text for token in tag.tokens), ""]
    head = tag.head if tag.is_statement else ""
    binds_until = texts.index("in") if head == "for" and "in" in texts else len(texts) if head == "macro" else 0
    binds_from = texts.index("import") if head == "from" and "import" in texts else len(texts)
    for index, token in enumerate(tag.tokens, 1):
        before, text, after = texts[index - 1 : index + 2]
        if text.startswith(".") and text[1:].isidentifier():
            yield Name(text[1:], Role.ATTRIBUTE, token.line, before.lstrip(".$") if token.joined else "")
        elif not text.isidentifier() or text in _KEYWORDS or (index > 1 and head in _WITHOUT_VARIABLES):
            continue
        elif head and index == 1:
            yield Name(text, Role.FUNCTION, token.line)
        elif index < binds_until or index > binds_from or after == "=" or before in ("as", "set"):
            yield Name(text, Role.BOUND, token.line)
        elif before in ("|", "is", "filter") or (after == "(" and tag.tokens[index].joined):
            yield Name(text, Role.FUNCTION, token.line)
        else:
            yield Name(text, Role.VARIABLE, token.line)
