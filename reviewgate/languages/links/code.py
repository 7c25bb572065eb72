"""Questions that namespaces put to source code, in any language: calls of a name, strings of a shape, keys, classes.

Each finds its places in the bytes first and then looks at the syntax there, so no tree is walked. A component's markup
and a page's scripts answer as part of their file.
"""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from reviewgate.languages.code.nodes import field, first, parts, type_of
from reviewgate.languages.formats import html
from reviewgate.languages.formats.html import HOLE, Attribute, Element, Page, is_markup, read_page
from reviewgate.languages.occurrences import enclosing, offsets
from reviewgate.languages.parsing import line_of, syntax_tree, text_of
from reviewgate.model.filetypes import COMPONENTS, language_of
from reviewgate.model.tree import File, Unchecked, per_file

if TYPE_CHECKING:
    from tree_sitter import Node

HOLDS_CODE = r"[@:(\[*]|[xv]-|on[a-z]+$"  # the start of an attribute's name
CALLS = ("call", "call_expression", "new_expression", "method_invocation", "annotation", "function_call_expression")
MEMBERS = ("attribute", "member_expression", "selector_expression", "field_expression", "scoped_identifier")
STRINGS = (
    *("string", "template_string", "interpreted_string_literal", "raw_string_literal", "string_literal"),
    "encapsed_string",
)
FUNCTIONS = (
    *("function_definition", "function_declaration", "method_declaration", "method_definition", "function_item"),
    *("arrow_function", "function_expression", "func_literal", "lambda", "method"),
)
_PAIRS = ("pair", "keyword_argument", "keyed_element", "pair_pattern", "property_signature")
_SHORTHANDS = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")
_ASSIGNMENTS = ("assignment", "assignment_expression", "variable_declarator", "short_var_declaration")
SUBSCRIPTS = ("subscript", "subscript_expression", "index_expression", "element_reference")
_WRAPPERS = ("literal_element", "expression_list", "parenthesized_expression", "jsx_expression", "type_annotation")
_LISTS = ("list", "tuple", "set", "array")
_LONGEST_CHAIN = 12  # of a sum or of calls; the rest of a longer one is not read


class Code(NamedTuple):
    """An expression or a definition. One that is not there is false, and answers every question with nothing."""

    node: "Node | None" = None

    def __bool__(self) -> bool:
        return self.node is not None

    @property
    def type(self) -> str:
        return type_of(self.node)

    @property
    def line(self) -> int:
        return line_of(self.node) if self.node else 1

    @property
    def text(self) -> str:
        return text_of(self.node)

    @property
    def parent(self) -> "Code":
        node = self.node.parent if self.node else None
        return Code(node.parent if node and node.type in _WRAPPERS else node)

    def part(self, *names: str) -> "Code":
        """The child in the first of these fields that it has."""
        return _plain(next(filter(None, (field(self.node, name) for name in names)), None))

    @property
    def parts(self) -> list["Code"]:
        return [_plain(child) for child in parts(self.node)]

    @property
    def string(self) -> str:
        """The value of a string, or of a sum of strings, with a `HOLE` for what is computed. Empty for other code."""
        pieces: list[Code] = []
        code = self
        while code.type.startswith("binary_") and code.part("operator").text == "+" and len(pieces) < _LONGEST_CHAIN:
            pieces.append(code.part("right"))
            code = code.part("left")
        found = "".join(piece._literal() for piece in (code, *reversed(pieces)))
        return found if found.strip(HOLE) or self.type in STRINGS else ""

    def _literal(self) -> str:
        if self.type == "concatenated_string":
            return "".join(part._literal() for part in self.parts)
        if self.type not in STRINGS:
            return HOLE
        inner = (part for part in self.parts if not part.type.endswith(("_start", "_end")))
        text = "".join(HOLE if part.type.endswith(("interpolation", "substitution")) else part.text for part in inner)
        text = re.sub(r"%[sdv]|\{\d*\}", HOLE, text) if "%" in text or "{" in text else text
        return html.holed(text) if html.MASK in text else text

    @property
    def is_string(self) -> bool:
        return self.type in STRINGS or bool(self.string)

    @property
    def dotted(self) -> str:
        """The names of a chain without its arguments: `Loan.objects.filter.first` for `Loan.objects.filter().first`."""
        names: list[str] = []
        code = self
        while (code.type in CALLS or code.type in MEMBERS) and len(names) < _LONGEST_CHAIN:
            if code.type in MEMBERS or code.part("object"):
                names.append(code.part("name").text or code.parts[-1].text)
            code = code.part("function", "constructor", "object") or next(iter(code.parts), Code())
        is_name = code.node is not None and not code.node.named_child_count
        return ".".join(reversed([*names, code.text if is_name else ""]))

    @property
    def name(self) -> str:
        """That of a definition, or the last of a chain."""
        return self.part("name").text or self.dotted.rpartition(".")[2]

    @property
    def arguments(self) -> list["Code"]:
        return [part for part in self.part("arguments").parts if part.type not in _PAIRS]

    def argument(self, position: int, keyword: str = "") -> "Code":
        return (self.arguments[position : position + 1] or [self.get(keyword)])[0]

    @property
    def items(self) -> list["Code"]:
        """The elements of a list, or the value alone."""
        return self.parts if self.type in _LISTS else [self] if self else []

    @property
    def pairs(self) -> list["Pair"]:
        """The keyword arguments of a call, or the entries of a dictionary, object, pattern, type or Go literal."""
        holder = self.part("arguments") if self.type in CALLS else self.part("body") or self
        return [pair for part in holder.parts if (pair := _pair(part))]

    def get(self, *keys: str) -> "Code":
        return next((pair.value for pair in self.pairs if pair.key in keys), Code())

    def inside(self, *types: str) -> Iterator["Code"]:
        """Itself and all the code in it, in order, where that is of these types."""
        pending = [self] if self else []
        while pending:
            code = pending.pop()
            yield from [code] if code.type in types else ()
            pending += reversed(code.parts)

    @property
    def callee(self) -> str:
        """The name that it calls; empty for what is no call."""
        return self.name if self.type in CALLS else ""

    def within(self, *types: str) -> "Code":
        """The nearest code of these types around it."""
        around = (outer for outer, _ in enclosing(self.node) if outer.type in types) if self.node else iter(())
        return Code(next(around, None))

    @property
    def target(self) -> "Code":
        """What it is assigned to."""
        outer = self.parent
        is_value = outer.type in _ASSIGNMENTS and outer.part("right", "value") == self
        return outer.part("left", "name") if is_value else Code()

    @property
    def is_assigned(self) -> bool:
        return self.parent.type.startswith("assignment") and self.parent.part("left") == self

    @property
    def decorated(self) -> "Code":
        """The Python definition that it decorates."""
        return self.parent.parent.part("definition") if self.parent.type == "decorator" else Code()

    @property
    def decorators(self) -> list["Code"]:
        around = self.parent.parts if self.parent.type not in ("module", "block", "program") else []
        return [part.parts[0] for part in around if part.type == "decorator" and part.parts]

    @property
    def members(self) -> list["Pair"]:
        """What the body of a Python class or module, or a Go struct, defines. A value is the whole statement."""
        body = self.part("body") or Code(first(self.part("type").node, "field_declaration_list")) or self
        statements = (part.part("definition") or part for part in body.parts)
        plain = (part.parts[0] if part.type == "expression_statement" else part for part in statements)
        named = ((part.part("name", "left"), part) for part in plain if "import" not in part.type)
        return [Pair(name.text, part, name.line) for name, part in named if name.type.endswith("identifier")]

    def member(self, name: str) -> "Code":
        """The class or function of that name in its body, or the value that the body last assigns to the name."""
        found = next((member.value for member in reversed(self.members) if member.key == name), Code())
        return found.part("right") if found.type == "assignment" else found


class Pair(NamedTuple):
    key: str
    value: Code
    line: int


def _plain(node: "Node | None") -> Code:
    while node is not None and node.type in _WRAPPERS and node.named_child_count == 1:
        node = node.named_children[0]
    return Code(node)


def _pair(code: Code) -> Pair | None:
    if code.type == "object_assignment_pattern":
        return Pair(code.part("left").text, code.part("right"), code.line)
    if code.type in _SHORTHANDS:
        return Pair(code.text, code, code.line)
    if code.type not in _PAIRS or len(inner := code.parts) < 2:
        return None
    return Pair(inner[0].string or inner[0].text, inner[-1], code.line)


@per_file
def page_of(file: File) -> Page:
    if not file.path.endswith(COMPONENTS):
        return read_page(file)
    from reviewgate.languages.code.typescript.components import interpolations

    return read_page(file, (range(code.start - 1, code.stop + 1) for code in interpolations(file)))


@per_file
def regions(file: File) -> list[File]:
    """The code in a file, each part as a file with true lines."""
    if file.path.endswith(COMPONENTS):
        from reviewgate.languages.code.typescript.markup import markup_of

        return [file, markup_of(file)]
    if language_of(file):
        return [file] if language_of(file) != "bash" else []
    script = page_of(file).script if b"<script" in file.utf8 else None
    return [script] if script else []


def code_at(region: File, start: int, end: int) -> Code:
    root = syntax_tree(region)
    return Code(None if isinstance(root, Unchecked) else root.named_descendant_for_byte_range(start, end))


def top_level(file: File) -> Code:
    root = syntax_tree(file)
    return Code(None if isinstance(root, Unchecked) else root)


def named(file: File, *names: str) -> Iterator[Code]:
    """Each place where one of these is a name in the code, as the chain that ends in it."""
    for region in regions(file):
        for name in names:
            for at in offsets(region.utf8, name):
                if chain := _chain(region, at, name):
                    yield chain


def _chain(region: File, at: int, name: str) -> Code:
    code = code_at(region, at, at + len(name))
    if code.node is None or code.node.byte_range != (at, at + len(name)) or "string" in code.type:
        return Code()
    return code.parent if code.parent.type in MEMBERS and code.parent.parts[-1] == code else code


@per_file
def _called(region: File) -> dict[str, list[int]]:
    """Where each name stands before a bracket. The text is searched backwards, so that the bracket comes first."""
    found: dict[str, list[int]] = {}
    for match in re.finditer(rb"\((?:>[^()<\n]{0,200}<)?([\w$]+)", region.utf8[::-1]):
        found.setdefault(match[1][::-1].decode(), []).insert(0, len(region.utf8) - match.end())
    return found


def calls(file: File, *names: str, like: Callable[[str], bool] | None = None) -> Iterator[Code]:
    """The calls of functions or methods that have one of these names, or a name that `like` accepts."""
    for region in regions(file):
        called = _called(region)
        for name in dict.fromkeys((*names, *(filter(like, called) if like else ()))):
            for at in called.get(name, ()):
                chain = _chain(region, at, name)
                if chain.parent.type in CALLS:
                    yield chain.parent


def first_strings(file: File, *names: str) -> Iterator[tuple[str, int]]:
    """The first argument of each such call, where it is a string, with its line."""
    given = (call.argument(0) for call in calls(file, *names))
    return ((code.string, code.line) for code in given if code.string)


def strings(file: File, pattern: bytes) -> Iterator[Code]:
    """The strings in which `pattern` is found, each with the sum that it is part of. No docstring is among them."""
    for region in regions(file):
        seen = set()
        for match in re.finditer(pattern, region.utf8):
            code = code_at(region, match.end() - 1, match.end())
            code = code if code.type in STRINGS else code.parent
            if code.type not in STRINGS or code.parent.type in ("expression_statement", "import_statement"):
                continue
            for _ in range(_LONGEST_CHAIN):
                if (outer := code.parent).type != "concatenated_string" and outer.part("operator").text != "+":
                    break
                code = outer
            if code not in seen:
                seen.add(code)
                yield code


def values_of(file: File, *keys: str) -> Iterator[Code]:
    """What is given to these names, by an assignment, a keyword argument or an object's entry."""
    for code in named(file, *keys):
        outer = code.parent
        if outer.type in (*_PAIRS, *_ASSIGNMENTS) and outer.parts[0] == code and len(outer.parts) > 1:
            yield outer.parts[-1]


def entries_of(file: File, *owners: str) -> Iterator[tuple[str, Code, Code]]:
    """What is taken from an object of one of these names, as `a.b`, `a["b"]` or `{b} = a`: key, owner and place."""
    for owner in named(file, *owners):
        outer = owner.parent
        if outer.type in MEMBERS and outer.parts[0] == owner:
            yield outer.parts[-1].text, owner, outer
        elif outer.type in SUBSCRIPTS and outer.parts[0] == owner:
            yield outer.parts[-1].string or HOLE, owner, outer
        else:
            yield from ((pair.key, owner, pair.value) for pair in owner.target.pairs)


def keys_in(code: Code) -> Iterator[Pair]:
    """Each key that is given a value anywhere in this code: in a literal, `a["b"] = c`, `f(b=c)` or `a.Set("b", c)`."""
    pending = [code]
    while pending:
        code = pending.pop()
        if code.type in STRINGS:
            continue
        if pair := _pair(code):
            yield pair
        elif code.type in SUBSCRIPTS and code.is_assigned:
            yield Pair(code.parts[-1].string or HOLE, code.parent.part("right"), code.line)
        elif code.callee in ("Set", "setdefault") and code.argument(0).string:
            yield Pair(code.argument(0).string, code.argument(1), code.line)
        pending += code.parts


def classes(file: File) -> Iterator[Code]:
    """The classes of a Python file, and the structs of a Go file, with or without a name."""
    keyword = {"python": "class", "go": "struct"}.get(language_of(file) or "")
    for at in offsets(file.utf8, keyword) if keyword else ():
        code = code_at(file, at, at + 1)
        if code.type == "class_definition" or code.parent.type in ("type_spec", "composite_literal"):
            yield code if code.type == "class_definition" else code.parent


def bases_of(definition: Code) -> list[str]:
    return [base.name for base in definition.part("superclasses").parts if base.type not in _PAIRS]


@per_file
def elements(file: File) -> tuple[Element, ...]:
    """The elements of markup or of JSX."""
    if is_markup(file.path):
        return page_of(file).elements
    starts = re.finditer(rb"<[A-Za-z]", file.utf8) if language_of(file) in ("javascript", "tsx") else ()
    found = (code_at(file, *start.span()) for start in starts)
    return tuple(
        Element(tag.name, tuple(_jsx_attribute(part) for part in tag.parts if part.type == "jsx_attribute"), tag.line)
        for tag in found
        if tag.type in ("jsx_opening_element", "jsx_self_closing_element")
    )


def attributes(file: File) -> Iterator[Attribute]:
    return (attribute for element in elements(file) for attribute in element.attributes)


def _jsx_attribute(attribute: Code) -> Attribute:
    name, *value = attribute.parts
    return Attribute(name.text, (value[0].string or HOLE) if value else "", value[0].text if value else "", name.line)
