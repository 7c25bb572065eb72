"""The values that source code gives a setting, a parameter or a flag when nobody else does."""

import re
from collections.abc import Iterator

from reviewgate.languages.links import code
from reviewgate.languages.links.code import Code
from reviewgate.languages.occurrences import offsets
from reviewgate.model.tree import File

_GIVERS = (
    *("default_parameter", "assignment", "pair", "keyed_element", "declarator", "_spec", "_item", "_parameter"),
    *("field_initializer", "assignment_pattern"),
)
_READERS = ("get", "getenv", "getattr", "setdefault", "pop", "SetDefault", "env", "config", "int", "bool", "str")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_UNITS = {"Millisecond": "ms", "millis": "ms", "Second": "s", "secs": "s", "Minute": "m", "Hour": "h"}
_GO_FLAGS = re.compile(r"(?:Bool|Int|Int64|Uint|Float64|String|Duration)(?:Var)?(P?)")  # with P, a letter comes first
_CLAP = re.compile(r"\bdefault_value(?:_t)? *= *([^,)]+)")
_SETTINGS = re.compile(r"(?i)default|setting|config|option|assign|merge|extend")
_MERGERS = ("assign", "merge", "default", "extend")
_FALLBACKS = ("or", "||", "??")
_DEFAULT_KEYS = ("default", "default_value", "defaultValue")


def defaults_in(file: File, name: str) -> Iterator[tuple[int, str]]:
    """The line and text of each. A flag is looked for with its dashes, and a key as a name or a string."""
    for region in code.regions(file):
        for at in offsets(region.utf8, name):
            found = code.code_at(region, at, at + len(name.encode()))
            found = found.parent if found.parent.type in code.STRINGS and found.parent.string == name else found
            call = found.within(*code.CALLS) if name.startswith("--") else Code()
            if call.name == "option" and call.type == "call_expression" and len(call.arguments) > 2:  # commander's
                yield from [(call.line, call.arguments[-1].text)] * (name in call.arguments[0].string.split())
            elif default := _CLAP.search(_attributes_of(found)):
                yield found.line, default[1]
            elif name in (found.text, found.string) and (value := _inner(_given_to(found))):
                constant = _constant(region, value)
                if constant or name.lstrip("-").lower() not in value.text.lower():
                    yield value.line, (constant or value).text


def literal(text: str) -> str | None:
    """A number, a duration, a truth value, a string or a list of those, in one spelling. None for an expression."""
    text = text.strip()
    if re.fullmatch(r"(?s)\[.*\]|\(.*,.*\)", text):
        items = [None if item.strip()[0] in "[(" else literal(item) for item in text[1:-1].split(",") if item.strip()]
        return None if None in items else f"[{', '.join(sorted(filter(None, items)))}]"
    if timed := re.fullmatch(r"(?P<n>\d+) ?\* ?time\.(?P<u>\w+)", text) or re.fullmatch(
        r"\S*from_(?P<u>\w+)\((?P<n>\d+)\)", text
    ):
        text = timed["n"] + _UNITS.get(timed["u"], "?")
    if number := re.fullmatch(r"(-?\d[\d_]*(?:\.\d+)?)(m?s|[mh])?", text):
        return f"{float(number[1].replace('_', '')) * _SECONDS.get(number[2], 1):.12g}{'s' * bool(number[2])}"
    if quoted := re.fullmatch(r"""(["'])([^"'\\]*)\1(?:\.(?:into|to_string|to_owned)\(\))?""", text):
        return literal(quoted[2]) or f"'{quoted[2]}'"
    return text.lower() if text.lower() in ("true", "false") else None


def sort_of(value: str) -> str:
    """Of a `literal`."""
    return value[0] if value[0] in "'[" else "truth" if value.isalpha() else "time" if value[-1] == "s" else "number"


def _constant(region: File, value: Code) -> Code:
    """What the file gives a constant that stands for the value."""
    is_constant = value.type == "identifier" and (value.text.isupper() or value.text.lower().startswith("default"))
    given = [found for name in (code.named(region, value.text) if is_constant else ()) if (found := _given_to(name))]
    return _inner(given[0]) if len(given) == 1 else Code()


def _attributes_of(name: Code) -> str:
    """What stands above a Rust field."""
    above = name.parent.node.prev_named_sibling if name.type == "field_identifier" and name.parent.node else None
    return Code(above).text if above and above.type == "attribute_item" else ""


def _given_to(name: Code) -> Code:
    if name.parent.type in code.MEMBERS and name.parent.parts[-1] == name:
        name = name.parent
        if name.is_assigned and name.parts[0].text not in ("self", "this", "cls"):
            return Code()  # that overrides somebody else's default
    outer, call = name.parent, name.parent.parent
    if outer.type == "pair" and (_overrides(outer.parent) or _is_any_key(name, outer.parent)):
        return Code()
    if outer.type.endswith(_GIVERS) or outer.type.startswith("assignment"):
        value = outer.part("value", "right") or (outer.parts[-1] if outer.type == "keyed_element" else Code())
        return value if outer.parts[0] == name or outer.part("name") == name else Code()
    if call.type in code.CALLS and name in call.arguments:
        flag = _GO_FLAGS.fullmatch(call.name) if call.part("function").type == "selector_expression" else None
        after = call.arguments.index(name) + 1 + bool(flag and flag[1])
        following = call.arguments[after:][:1] if flag or call.name in _READERS or "env" in call.name.lower() else []
        return call.get(*_DEFAULT_KEYS) or next(iter(following), None) or _fallback(call)
    return _fallback(name)


def _overrides(entries: Code) -> bool:
    """Whether an object follows what was given, or is handed to a function as its options."""
    if any("splat" in part.type or "spread" in part.type for part in entries.parts[:1]):
        return True
    call = entries.parent.parent
    is_passed = call.type in code.CALLS and bool(call.within(*code.FUNCTIONS))
    return is_passed and not any(word in call.name.lower() for word in _MERGERS)


def _is_any_key(name: Code, entries: Code) -> bool:
    """Many objects have a `method` or a `once`, so a key of one word counts only in one that is named for settings."""
    key, holder = name.string or name.text, entries.target or entries.parent.parent
    return key.isalpha() and key.islower() and not _SETTINGS.search(holder.text[:200].partition("{")[0])


def _fallback(read: Code) -> Code:
    outer = read.parent
    if outer.type in code.MEMBERS and outer.parent.name == "unwrap_or":
        return outer.parent.argument(0)
    return outer.part("right") if outer.part("operator").text in _FALLBACKS and outer.part("left") == read else Code()


def _inner(value: Code) -> Code:
    """The 30 of `Field(default=30)`, and of a schema's `number().default(30)`."""
    if value.type in code.CALLS and value.name == "default" and len(value.arguments) == 1:
        return value.arguments[0]
    return value.get(*_DEFAULT_KEYS) or value if value.type in code.CALLS else value
