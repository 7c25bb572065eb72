"""How many arguments follow a name: in a call, a signature or a callback. A page shows these in any notation.

So the lists of a page are read by their brackets, and those of the code by its parser.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from reviewgate.languages.facts import TYPES, Facts, facts_of, references_in
from reviewgate.languages.occurrences import present
from reviewgate.languages.project.api import is_standard
from reviewgate.languages.project.files import Project, is_own_source
from reviewgate.languages.project.lexicon import declarers
from reviewgate.languages.signatures import Passing
from reviewgate.model.filetypes import is_source
from reviewgate.model.tree import File

# A name, and the bracket of its own list or of the function that is given for it.
_OPENING = re.compile(
    r"(?<!\w)(?!(?:func|function|async)\b)([^\W\d]\w*)(?:<[^<>()]*>|\[[^][()]*\])?"
    r"""[\s*`"'?:=,]{0,8}(?:async )?(?:(?:func|function) ?\w* ?)?\("""
)
_PIECE = re.compile(r"""(["'`])(?:\\.|(?!\1).)*\1|[=-]>|(?<=\w)<|[][(){},>]""")
_OPEN_ENDED = re.compile(r"\.\.\.|…|^\*\*?\w")
_RECEIVER = re.compile(r"(?:&(?:mut )?)?(?:self|cls|this)(?:$|:)")
_DECLARES = re.compile(
    r".{0,200}\b(?:def|fn|func(?: \(.*\))?|function|(?:auto)?(?:function|method|class)::) (?:\w+\.)*"
)
_OPENS_AN_ENTRY = re.compile(r"\W*(?:\w+\.)*")
_COMMON = 6  # letters; the standard library's objects have methods with such short names too
_RESTS = (Passing.REST, Passing.REST_KEYWORDS)
_LONGEST, _MOST_FILES = 1000, 30  # items of a list; files that are read for one name


def _lists(text: str) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Each name that a closed list follows, with the items."""
    for opening in _OPENING.finditer(text):
        depth, cuts = list[str](), [opening.end() - 1]
        for piece in _PIECE.finditer(text, opening.end()):
            if piece[0] in "([{<":
                depth.append(piece[0])
            elif depth and (piece[0] in ")]}" or depth[-1] + piece[0] == "<>"):
                depth.pop()
            elif not depth and piece[0] in ",)":
                cuts.append(piece.start())
                if piece[0] == ")":
                    items = (text[a + 1 : b].strip() for a, b in pairwise(cuts))
                    yield opening, [item for item in items if item and not _RECEIVER.match(item)]
                    break


class _Known(NamedTuple):
    """A list that follows the name in the code."""

    least: int
    most: int
    names: list[str] | None = None  # of a definition


def _names(items: list[str]) -> list[str]:
    return [re.sub(r"(?s)\W*(\w*).*", r"\1", item, count=1) for item in items if item not in "*/"]


def _is_used_as_given(function: bytes, parameter: str) -> bool:
    """Whether it is a plain name, to which the function gives no default."""
    return parameter.isidentifier() and not any(f"{parameter}{gap}=".encode() in function for gap in ("", " "))


def _in_file(file: File, name: str) -> Iterator[_Known]:
    """The name's definitions and calls. A call that hands on whatever it was given says nothing."""
    facts, uses = facts_of(file), references_in(file, [name])
    for item in facts.definitions if isinstance(facts, Facts) else ():
        if item.short_name == name and item.kind in TYPES:
            yield _Known(0, _LONGEST)  # it has a constructor
        elif item.short_name == name and (taken := item.signature):
            text = "\n".join(file.lines[item.line - 1 : item.end_line]).encode()
            # A language may let any function take more than it names.
            listed = [p for p in taken.parameters if p.passing not in _RESTS or present(text, [p.name])]
            most = _LONGEST if any(p.passing in _RESTS for p in listed) else len(listed)
            is_lenient = len(listed) < len(taken.parameters)  # and then it requires none
            needed = [p for p in listed if p.required or (is_lenient and _is_used_as_given(text, p.name))]
            yield _Known(len(needed), most, [p.name for p in listed])
    for given in (use.arguments for use in uses) if isinstance(uses, list) else ():
        if given and not (given.literal or given.spread):
            yield _Known(count := len(given.positional) + len(given.keywords), count)


def _in_code(project: Project, name: str) -> list[_Known]:
    """A test may get a call wrong on purpose, so tests and examples count only where the product says little."""
    files = [file for file in project.holders(name) if is_source(file.path) and present(file.utf8, [name])]
    found: list[_Known] = []
    for is_own in (True, False):
        some = [file for file in files if is_own_source(file.path) == is_own][:_MOST_FILES] if len(found) < 2 else []
        found += (known for file in some for known in _in_file(file, name))
    return found


def arity_fault(old_text: str, text: str, project: Project, *, in_prose: bool) -> str | None:
    """A signature was the code's and is no longer, or a list now has a length that none has after its name there."""
    old = {at[1]: _names(items) for at, items in _lists(old_text)}
    for at, items in _lists(text):
        name, start, now = at[1], text[: at.start()], _names(items)
        was = old.get(name, now)
        if (
            was == now
            or (in_prose and not items)
            or any(map(_OPEN_ENDED.search, items))
            or not declarers(project, name)
        ):
            continue
        seen, lost = _in_code(project, name), [item for item in was if item not in now]
        signatures, is_shorter = [known.names for known in seen], len(now) < len(was)
        is_declared, is_entry = _DECLARES.fullmatch(start), in_prose and _OPENS_AN_ENTRY.fullmatch(start)
        if was in signatures and now not in signatures:
            if lost and ((is_shorter and is_declared) or is_entry):
                return f"{name} takes '{lost[0]}', which this signature now lacks"
            if sorted(was) == sorted(now) and (is_declared or is_entry):
                return f"{name} takes its arguments in another order: {', '.join(was)}"
        if seen and not is_standard(project, name):
            least, most = min(known.least for known in seen), max(known.most for known in seen)
            if len(now) < least <= len(was):
                return f"this gives {name} a list of {len(now)}, and everywhere in the code it has at least {least}"
            if len(was) <= most < len(now) and any(names is not None for names in signatures) and len(name) > _COMMON:
                return f"this gives {name} a list of {len(now)}, and nowhere in the code has it more than {most}"
    return None
