"""What a word is where it stands, in a file of any kind, as far as syntax alone can tell."""

import re
from collections.abc import Container, Iterator
from enum import Enum
from typing import NamedTuple

from reviewgate.languages.comments import is_comment
from reviewgate.languages.formats import css, templates
from reviewgate.languages.formats.data import format_of
from reviewgate.languages.formats.html import WITH_OTHER_CODE, is_markup
from reviewgate.languages.formats.nodes import every_node
from reviewgate.languages.links import code
from reviewgate.languages.links.code import Code
from reviewgate.languages.occurrences import offsets
from reviewgate.model.filetypes import FileKind, kind_of, kind_of_file, language_of
from reviewgate.model.paths import suffix_of
from reviewgate.model.resources import rule_data
from reviewgate.model.tree import File, Tree, per_file

_WORD = re.compile(r"[^\W\d]\w*(?:-\w+)*")
_QUOTED = re.compile(r"""(?<=["'`])[a-zA-Z][\w-]*+(?:[.:][\w-]++)++(?=["'`])""")
_ROUTE = re.compile(r"""(?<=["' ])(?:/[\w{}-]++){2,}+(?="|':|:)""")
_DEFINERS = ("_definition", "_declaration", "_declarator", "_spec", "_item", "_signature", "_elem", "enum_assignment")
_BINDERS = ("parameter", "pattern", "import", "for_in", "for_statement", "range_clause", "namespace_")
_TYPES = ("class_definition", "class_body", "field_declaration_list", "interface_body", "enum_body", "object")
_ASSIGNMENTS = ("assignment", "variable_declarator", "var_spec", "const_spec")
OWNERS = ("self", "this", "cls", "exports", "prototype", "window")  # assigning to their members defines a name
_OFFERS = ("return_statement", "export_statement")  # an object there is what a store or a module offers
SCHEMAS = (".prisma", ".sql", ".graphql", ".gql")  # a line starts with the name of a field
_OPENS_AN_ASSIGNMENT = r"^\s*(?:export |ENV |ARG |set |function |define |local |readonly )?[$@]?$"
_CLOSES_AN_ASSIGNMENT = r"\s*(?:[:?+]?=|:|\(\))"
FIELDS = ("input", "select", "textarea")
_AFTER_A_HOLE = r"(?<=\})(?:[-_.][^\W_]++){2,}+"
_OPENS_AN_EXPANSION = r"(?:\{\{ *|\{%[^%]*|\$\{?)$"


class Role(Enum):
    DEFINITION = "definition"  # of something that another file can name
    LOCAL = "local"  # a variable, parameter or import of this file
    KEY = "key"  # of a dictionary, an object or a data file; a keyword argument
    STRING = "string"  # the whole of a string or of an attribute's value
    NAME = "name"  # in code or in a template's tag
    MEMBER = "member"
    TEXT = "text"  # anything else but a comment


class Occurrence(NamedTuple):
    line: int
    role: Role
    in_object: bool = False  # it is a member of an object literal, which has no type for a resolver to follow
    is_called: bool = False  # or is a function's name
    is_typed: bool = False  # it is a property of a TypeScript type, or the tag of a Go field
    taken_by: str = ""  # for a string: the function that it is given to, or `[]` as a subscript
    is_argument: bool = False  # it is the keyword of one
    in_code: bool = False  # as in a page's script, and not in its markup
    is_variable: bool = False  # it is assigned to, outside any type
    owner: str | None = None  # after a dot: the name before it, which is empty for a result
    in_prose: bool = False  # it is part of a string that is a sentence or an address


def names_in(text: str) -> list[str]:
    """Its words, its whole strings of words with dots or colons between them, and its routes."""
    return _WORD.findall(text) + _QUOTED.findall(text) + _ROUTE.findall(text)


@per_file
def words_in(file: File) -> frozenset[str]:
    return frozenset(names_in(file.text))


def occurrences(file: File, word: str, lines: Container[int] | None = None) -> Iterator[Occurrence]:
    """Each place where the word stands whole, perhaps only on some lines. Comments and docstrings do not count."""
    source, number, last = file.utf8, 1, 0
    for at in offsets(source, word):
        number, last = number + source.count(b"\n", last, at), at
        end = at + len(word.encode())
        if (lines is not None and number not in lines) or _is_part(source, at, end):
            continue
        before = source[source.rfind(b"\n", 0, at) + 1 : at]
        column = len(before.decode())
        if not is_comment(file, number, column):
            found = _code_at(file, word, number, len(before))
            if role := _in_code(found, word) if found else _outside_code(file, word, number, column):
                outer = found.parent.parent
                in_object = "object" in (found.parent.type, outer.type)
                is_tag = role is Role.KEY and outer.type == "field_declaration"
                is_typed = is_tag or found.parent.type == "property_signature"
                call = outer.within(*code.CALLS) if "argument" in outer.type and role is Role.STRING else Code()
                taken_by = "[]" if outer.type in code.SUBSCRIPTS else call.name
                taken_by = "[]" if not found and is_markup(file.path) and (word, number) in _asked(file) else taken_by
                is_called, is_argument = source[end : end + 1] == b"(", found.parent.type == "keyword_argument"
                is_argument = is_argument and role is Role.KEY
                is_variable = found.parent.type in _ASSIGNMENTS and not found.within(*_TYPES)
                facts = in_object, is_called, is_typed, taken_by, is_argument, bool(found), is_variable
                in_prose = role is Role.TEXT and (
                    found.text.startswith("/") or " " in found.text or "://" in found.text
                )
                yield Occurrence(number, role, *facts, _owner(found), in_prose)


def may_spell(file: File, name: str, line: int) -> bool:
    """Whether the line has it outside a comment: whole, as the end of a longer name, or with its start filled in."""
    text = file.line(line)
    found = re.search(rf"(?<!\w){re.escape(name)}(?![\w/-])", text) if name in text else None
    ends = re.finditer(_AFTER_A_HOLE, text) if "}" in text else ()
    found = found or next((end for end in ends if name.endswith(end[0])), None)
    return found is not None and not is_comment(file, line, found.start())


def is_only_a_file(tree: Tree, word: str, line: str) -> bool:
    """Whether the word is there only as the name of a file that exists."""
    ends = re.findall(rf"(?<!\w){re.escape(word)}(?!\w)(\.\w+)?", line)
    return all("." in word + end and tree.named(word + end) for end in ends)


def is_listed(file: File, at: Occurrence) -> bool:
    """Whether it stands in a type, a schema or a file of settings, or names an element."""
    is_an_id = at.role is Role.DEFINITION and is_markup(file.path) and not at.in_code
    return at.is_typed or is_an_id or not (language_of(file) or is_markup(file.path))


def family_of(file: File) -> str:
    """The same for files whose languages share their names."""
    language = language_of(file) or suffix_of(file.path)
    return {"typescript": "javascript", "tsx": "javascript", ".yaml": ".yml", ".json": ".yml"}.get(language, language)


def _is_part(source: bytes, start: int, end: int) -> bool:
    return bool(
        re.fullmatch(rb"\w-", source[max(0, start - 2) : start]) or re.fullmatch(rb"-\w", source[end : end + 2])
    )


def _code_at(file: File, word: str, line: int, column: int) -> Code:
    """`column` counts bytes. Markup that was rewritten as code keeps only its lines."""
    for region in code.regions(file):
        start = column if len(region.utf8) == len(file.utf8) else next(offsets(region.line(line).encode(), word), None)
        if start is not None and (root := code.top_level(region).node):
            span = (line - 1, start), (line - 1, start + len(word.encode()))
            if (found := Code(root.named_descendant_for_point_range(*span))).parent and word in found.text:
                return found
    return Code()


def _owner(found: Code) -> str | None:
    dot = found.node.prev_sibling if found.node else None
    if dot is None or dot.type not in (".", "?.", "optional_chain"):
        return None
    last = dot.prev_sibling
    while last and last.children:
        last = last.children[-1]
    return Code(last).text if last and last.is_named else ""


def _in_code(found: Code, word: str) -> Role | None:
    outer = found.parent
    string = found if found.type in code.STRINGS else outer if outer.type in code.STRINGS else Code()
    if "comment" in found.type or string.parent.type == "expression_statement":
        return None
    if string:
        return _in_string(string, word)
    if found.text != word:
        return Role.TEXT
    if outer.type in code.MEMBERS and outer.parts[-1] == found:
        return (Role.DEFINITION if outer.parts[0].name in OWNERS else Role.KEY) if outer.is_assigned else Role.MEMBER
    if found.type == "shorthand_property_identifier_pattern":
        return Role.MEMBER
    if found.type == "shorthand_property_identifier" and outer.parent.type in _OFFERS:
        return Role.DEFINITION
    if outer.parts[0] == found and outer.type in ("pair", "keyword_argument", "keyed_element", "jsx_attribute"):
        return Role.DEFINITION if outer.parts[-1].type in code.FUNCTIONS else Role.KEY
    is_named = found in (outer.part("name"), outer.part("left"), outer.part("property"))
    if any(kind in outer.type for kind in _BINDERS) or outer.type == "dotted_name":
        return Role.NAME if found in (outer.part("type"), outer.part("value"), outer.part("right")) else Role.LOCAL
    if is_named and (
        outer.type.endswith(_DEFINERS) or outer.type.startswith("assignment") or outer.type in ("method", "class")
    ):
        return Role.LOCAL if outer.within(*code.FUNCTIONS, *_TYPES).type in code.FUNCTIONS else Role.DEFINITION
    return Role.LOCAL if outer.type in ("short_var_declaration", "assignment_statement") else Role.NAME


def _in_string(string: Code, word: str) -> Role:
    outer = string.parent
    if outer.type == "field_declaration":  # a Go struct's tag
        return Role.KEY
    if string.string != word:
        return Role.TEXT
    is_key = outer.type in ("pair", "keyed_element") and outer.parts[0] == string
    if is_key and outer.parts[-1].type in code.FUNCTIONS:
        return Role.DEFINITION
    is_key = is_key or (outer.parent.name == "Set" and outer.parts[0] == string)
    return Role.KEY if is_key or outer.is_assigned else Role.STRING


def _outside_code(file: File, word: str, line: int, column: int) -> Role:
    if format_of(file.path) or kind_of(file.path) is FileKind.DOTENV:
        return _in_data(file).get((word, line), Role.TEXT)
    if role := _in_markup(file).get((word, line)):
        return role
    text = file.line(line)
    before, after = text[max(0, column - 80) : column], text[column + len(word) : column + len(word) + 80]
    if file.path.endswith(WITH_OTHER_CODE):
        if before.endswith(" ") and before.strip() in rule_data("links.toml")["defining_words"]:
            return Role.DEFINITION
        if re.search(r"(?:^|[\s({!=@&|,])[^\W\d][\w.()]*\??\.$", before):  # after a name and a dot
            return Role.MEMBER
    if file.path.endswith(SCHEMAS) and not before.strip(' \t["`'):
        return Role.DEFINITION
    if file.path.endswith(css.SUFFIXES) and before.endswith(("@mixin ", "@function ", "@keyframes ")):
        return Role.DEFINITION
    is_sheet = file.path.endswith(css.SUFFIXES)  # where a bare `word:` is a property
    if is_sheet and (before.endswith("@include ") or (before.endswith("@") and before[:-1].strip())):
        return Role.NAME
    if is_sheet and after.startswith("("):
        return Role.TEXT  # most such functions are the browser's
    may_assign = before.endswith(("$", "@")) if is_sheet else not is_markup(file.path)
    may_assign = may_assign and not (kind_of_file(file) is FileKind.SHELL and after.lstrip().startswith(":"))
    if may_assign and re.search(_OPENS_AN_ASSIGNMENT, before) and re.match(_CLOSES_AN_ASSIGNMENT, after):
        return Role.DEFINITION if is_sheet or kind_of_file(file) else Role.KEY  # a script's, or a setting
    return Role.NAME if re.search(_OPENS_AN_EXPANSION, before) or after.startswith("(") else Role.TEXT


@per_file
def _in_data(file: File) -> dict[tuple[str, int], Role]:
    nodes = [node for _, node in every_node(file)]
    return {(node.text, node.line): Role.STRING for node in nodes} | {
        (node.key, node.key_line): Role.KEY for node in nodes
    }


@per_file
def _in_markup(file: File) -> dict[tuple[str, int], Role]:
    attributes = list(code.attributes(file))
    found = {(item.text, item.line): Role.DEFINITION if item.name == "id" else Role.STRING for item in attributes}
    found |= {(item.name, item.line): Role.DEFINITION for item in attributes if item.name.startswith("data-")}
    found |= {(element.name, element.line): Role.NAME for element in code.elements(file) if "-" in element.name}
    for item in (item for item in attributes if re.match(code.HOLDS_CODE, item.name)):
        for dot, word, _, colon in re.findall(r"""(\.?)([^\W\d]\w*)(\s*(:))?|'[^']*'|`[^`]*`""", item.written):
            found[word, item.line] = Role.MEMBER if dot else Role.KEY if colon else Role.NAME
    roles = {templates.Role.BOUND: Role.LOCAL, templates.Role.ATTRIBUTE: Role.MEMBER}
    found |= {
        (token.string, token.line): Role.STRING for tag in templates.tags(file) for token in tag.tokens if token.string
    }
    found |= {(name.text, name.line): roles.get(name.role, Role.NAME) for name in templates.names(file)}
    macros = (tag.tokens[1] for tag in templates.tags(file) if tag.head == "macro" and len(tag.tokens) > 1)
    return found | {(name.text, name.line): Role.DEFINITION for name in macros}


@per_file
def _asked(file: File) -> set[tuple[str, int]]:
    """The keys that a page expects its server to know: the names of its fields, and what its tags look up."""
    fields = (element.get("name") for element in code.elements(file) if element.name in FIELDS)
    return {(name.text, name.line) for name in fields if name} | {*templates.first_strings(file, "get", "Get")}
