"""Shell text as a small tree of the constructs that decide what runs and how it ends. Nothing is expanded."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from reviewgate.model.paths import name_of
from reviewgate.model.resources import compiled_part
from reviewgate.shell.launchers import SHELLS, launched_at

_DEEPEST = 60
_WORDS = frozenset(
    {"word", "number", "string", "raw_string", "ansi_c_string", "concatenation", "simple_expansion", "expansion"}
    | {"command_substitution", "process_substitution", "arithmetic_expansion", "variable_assignment", "command_name"}
)
_RESERVED = ("{", "}", "if", "then", "else", "fi", "do", "done", "for", "while", "case", "esac")
_SIMPLE = ("command", "declaration_command", "unset_command", "test_command", "variable_assignments")


@dataclass(eq=False)
class Simple:
    line: int
    end_line: int
    sure: bool  # the grammar understood the text around it
    words: list[str] = field(default_factory=list)  # unquoted, with launchers
    lines: list[int] = field(default_factory=list)  # of each word
    assigns: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # after `<<<`
    substitutions: list["Statement"] = field(default_factory=list)
    script: "Statement | None" = None  # what it is given to run, as `sh -c`, `eval` and `trap` are


class Block(NamedTuple):
    items: list["Statement"]


class Chain(NamedTuple):
    links: list[tuple[str, "Statement"]]  # each with the `&&` or `||` before it


class Pipe(NamedTuple):
    parts: list["Statement"]


class Wrapped(NamedTuple):
    how: str  # `!`, `&` or `(`
    body: "Statement"


class Branch(NamedTuple):
    arms: list[tuple["Statement | None", "Statement"]]  # conditions and bodies; a `case` arm has no condition
    otherwise: "Statement"


class Loop(NamedTuple):
    condition: "Statement | None"
    body: "Statement"


class Function(NamedTuple):
    name: str
    body: "Statement"


Statement = Simple | Block | Chain | Pipe | Wrapped | Branch | Loop | Function


def parse(text: str, first_line: int = 1, depth: int = 0) -> Block:
    root = _parser().parse(text.encode(errors="replace") + b"\n").root_node
    return _Reader(first_line, depth, root.is_error).block(root.children, top=True)


def without_here_documents(text: str) -> str:
    """`text` with every here-document emptied."""
    source = text.encode(errors="replace")
    parts, done, pending = [], 0, [_parser().parse(source + b"\n").root_node]
    while pending:
        node = pending.pop()
        if node.type == "heredoc_body":
            parts.append(source[done : node.start_byte])
            done = node.end_byte
        else:
            pending += reversed(node.named_children)
    return b"".join([*parts, source[done:]]).decode(errors="replace")


@cache
def _parser() -> Parser:
    return Parser(Language(compiled_part("tree_sitter_bash").language()))


class _Reader:
    def __init__(self, first_line: int, depth: int, lost: bool) -> None:
        self._first_line = first_line
        self._depth = depth
        self._lost = lost  # past text that the grammar could make nothing of
        self._sure = not lost

    def block(self, nodes: Sequence[Node], *, top: bool = False) -> Block:
        items: list[Statement] = []
        for node in nodes:
            if top:
                self._lost |= node.is_error
                rest = node.next_sibling
                is_cut = rest is not None and rest.is_error and rest.start_point[0] == node.end_point[0]
                self._sure = not (self._lost or node.has_error or is_cut)
            if node.type == "&" and items:
                items[-1] = Wrapped("&", items[-1])
            elif node.is_named and node.type != "comment":
                items.append(self._statement(node))
        return Block(items)

    def _statement(self, node: Node) -> Statement:
        if self._depth > _DEEPEST:
            return Simple(self._line(node), self._line(node), False, ["$UNREAD"], [self._line(node)])
        self._depth += 1
        found = self._compound(node)
        self._depth -= 1
        return found

    def _compound(self, node: Node) -> Statement:
        children = node.children
        match node.type:
            case kind if kind in _SIMPLE or kind == "variable_assignment" or _is_arithmetic(node):
                return self._simple(node)
            case "list" | "redirected_statement" | "pipeline":
                return _chained(self._sequence(node))
            case "negated_command":
                return Wrapped("!", self.block(children))
            case "subshell" | "command_substitution" | "process_substitution":
                return Wrapped("(", self.block(children))
            case "if_statement":
                arms = [
                    self._arm(part.children) for part in (node, *children) if part is node or part.type == "elif_clause"
                ]
                otherwise = [inner for child in children if child.type == "else_clause" for inner in child.children]
                return Branch(arms, self.block(otherwise))
            case "case_statement":
                return Branch([(None, self.block(c.children)) for c in children if c.type == "case_item"], Block([]))
            case "while_statement":
                condition = self.block(children[:-1])
                until = children[0].type == "until"
                return Loop(Wrapped("!", condition) if until else condition, self.block(children[-1:]))
            case "for_statement" | "c_style_for_statement":
                return Block([self._loop_head(node), Loop(None, self.block(children[-1:]))])
            case "function_definition":
                return Function(
                    _text(node.child_by_field_name("name")), self.block(node.children_by_field_name("body"))
                )
        return self.block(children)

    def _loop_head(self, node: Node) -> Simple:
        """As an assignment of no known value."""
        head = Simple(self._line(node), self._line(node), self._sure)
        head.assigns += [f"{_text(name)}=${_text(name)}" for name in node.children_by_field_name("variable")]
        for value in node.children_by_field_name("value"):
            head.substitutions += self._substitutions(value)
        return head

    def _arm(self, children: list[Node]) -> tuple[Statement | None, Statement]:
        own = [child for child in children if child.type not in ("elif_clause", "else_clause")]
        then = next((index for index, child in enumerate(own) if child.type == "then"), len(own))
        return self.block(own[:then]), self.block(own[then:])

    def _sequence(self, node: Node) -> list[Statement | str]:
        """Commands and the operators between them, as written. The grammar's own nesting binds redirections wrongly."""
        found: list[Statement | str] = []
        pending = [node]
        while pending:
            node = pending.pop()
            if node.type in ("list", "redirected_statement", "pipeline"):
                pending += reversed(node.children)
            elif node.type in ("&&", "||", "|", "|&"):
                found.append(node.type.replace("|&", "|"))
            elif node.type.endswith("_redirect"):
                if not found or isinstance(found[-1], str):
                    found.append(Simple(self._line(node), self._line(node), self._sure))
                last = found[-1].body.items[0] if _is_negated(found[-1]) else found[-1]  # type: ignore[union-attr]
                target = last if isinstance(last, Simple) else Simple(0, 0, self._sure)
                pending += reversed(self._redirect(node, target))
            elif node.is_named and node.type != "comment":
                found.append(self._statement(node))
        return found

    def _redirect(self, node: Node, command: Simple) -> list[Node]:
        """Returns what follows a here-document's mark on its line, which the grammar files under the redirection."""
        if node.type == "heredoc_redirect":
            body = next((child for child in node.children if child.type == "heredoc_body"), None)
            program = command.words[launched_at(command.words) :]
            if body and program and name_of(program[0]) in SHELLS and all(w.startswith("-") for w in program[1:]):
                command.script = parse(_text(body), self._line(body), self._depth + 10)
            elif body:
                command.substitutions += self._substitutions(body)
            for argument in node.children_by_field_name("argument"):
                self._add_word(argument, command)
            return [c for c in node.children if c.type not in _WORDS and not c.type.startswith("heredoc_")]
        destination, *arguments = node.children_by_field_name("destination") or node.named_children[-1:] or [node]
        operator = next((child.type for child in node.children if not child.is_named), "")
        command.substitutions += self._substitutions(destination)
        if operator in (">", ">>", ">|", "&>", "&>>"):
            command.writes.append(_unquoted(destination))
        elif operator in ("<", "<<<"):
            (command.reads if operator == "<" else command.inputs).append(_unquoted(destination))
        for argument in arguments:
            self._add_word(argument, command)
        return []

    def _simple(self, node: Node) -> Simple:
        command = Simple(self._line(node), self._first_line + node.end_point[0], self._sure)
        pending = [node] if node.type == "variable_assignment" else node.children[::-1]
        while pending:
            child = pending.pop()
            if child.type.endswith("_redirect"):
                self._redirect(child, command)
            elif child.type == "variable_assignment" and not command.words:
                command.assigns.append(_unquoted(child))
                command.substitutions += self._substitutions(child)
            elif child.type in _WORDS or not child.children:
                self._add_word(child, command)
            else:
                pending += reversed(child.children)
        if command.words and command.words[0] in _RESERVED:  # the grammar has lost its way, as it does at `! {`
            self._lost, self._sure, command.sure = True, False, False
            del command.words[0], command.lines[0]
        if (index := _script_among(command.words)) is not None:
            text = " ".join(command.words[index:]) if command.words[0] == "eval" else command.words[index]
            command.script = parse(text, command.lines[index], self._depth + 10)
        return command

    def _add_word(self, node: Node, command: Simple) -> None:
        command.words.append(_unquoted(node))
        command.lines.append(self._line(node))
        command.substitutions += self._substitutions(node)

    def _substitutions(self, node: Node) -> Iterator[Statement]:
        pending = [node]
        while pending:
            node = pending.pop()
            if node.type.endswith("_substitution"):
                yield self._statement(node)
            else:
                pending += reversed(node.named_children)

    def _line(self, node: Node) -> int:
        return self._first_line + node.start_point[0]


def _is_arithmetic(node: Node) -> bool:
    return node.type == "compound_statement" and node.children[0].type == "(("


def _is_negated(item: Statement | str) -> bool:
    return isinstance(item, Wrapped) and item.how == "!" and isinstance(item.body, Block) and bool(item.body.items)


def _chained(sequence: list[Statement | str]) -> Statement:
    links: list[tuple[str, list[Statement]]] = [("", [])]
    for item in sequence:
        if not isinstance(item, str):
            links[-1][1].append(item)
        elif item != "|":
            links.append((item, []))
    piped = [(operator, _piped(parts)) for operator, parts in links if parts]
    return piped[0][1] if len(piped) == 1 else Chain(piped)


def _piped(parts: list[Statement]) -> Statement:
    first = parts[0]
    if len(parts) > 1 and isinstance(first, Wrapped) and first.how == "!":  # it negates the whole pipe
        return Wrapped("!", Pipe([first.body, *parts[1:]]))
    return Pipe(parts) if len(parts) > 1 else first


def _script_among(words: list[str]) -> int | None:
    if len(words) > 1 and words[0] in ("eval", "trap"):
        return 1
    start = launched_at(words)
    if start < len(words) and name_of(words[start]) in SHELLS:
        return next((n + 1 for n in range(start + 1, len(words) - 1) if re.fullmatch(r"-[a-z]*c", words[n])), None)
    return None


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node is not None else ""


def _unquoted(node: Node) -> str:
    text = _text(node)
    match node.type:
        case "word":
            return re.sub(r"\\(.)", r"\1", text) if "\\" in text else text
        case "raw_string":
            return text[1:-1]
        case "string":
            return re.sub(r'\\([$`"\\])|\\\n', r"\1", text[1:-1]) if "\\" in text else text[1:-1]
        case "concatenation" | "command_name" | "variable_assignment":
            return "".join(map(_unquoted, node.children))
    return text
