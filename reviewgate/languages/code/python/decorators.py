"""What decorators, bases and field declarations do to a Python definition."""

import re
from typing import TYPE_CHECKING

from reviewgate.languages.code.nodes import field, head, parts
from reviewgate.languages.code.python.syntax import keyword_value, last_name
from reviewgate.languages.parsing import text_of
from reviewgate.languages.signatures import Parameter, Passing, Signature

if TYPE_CHECKING:
    from tree_sitter import Node

PROPERTIES = frozenset({"property", "cached_property", "abstractproperty", "setter", "getter", "deleter"})
ABSTRACT = frozenset({"abstractmethod", "abstractproperty", "abstractclassmethod", "abstractstaticmethod"})
CONTEXT_MANAGERS = frozenset({"contextmanager", "asynccontextmanager"})
# Any other decorator may change what a call must pass.
TRANSPARENT = (
    frozenset({"staticmethod", "classmethod", "override", "final", "overload", "cache", "lru_cache", "deprecated"})
    | {"no_type_check", "total_ordering", "runtime_checkable", "unique", "atomic"}
    | {
        "retry",
        "login_required",
        "permission_required",
        "require_POST",
        "csrf_exempt",
        "route",
        "cached",
        "typechecked",
    }
    | ABSTRACT
    | CONTEXT_MANAGERS
)
RECORDS = frozenset({"dataclass", "define", "frozen", "mutable"})
ENUMS = frozenset({"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag", "TextChoices", "IntegerChoices"})
_FIELD_MAKERS = frozenset({"field", "Field", "ib", "attrib"})


def record_signature(body: "Node | None", decorator: "Node | None") -> Signature | None:
    """The constructor parameters that the annotated names in a dataclass or named tuple make."""
    is_attrs = last_name(decorator) in RECORDS - {"dataclass"}
    passing = Passing.KEYWORD if text_of(keyword_value(decorator, "kw_only")) == "True" else Passing.EITHER
    found = []
    for statement in parts(body):
        assignment = head(statement) if statement.type == "expression_statement" else statement
        if is_attrs and statement.type == "decorated_definition" and b".default" in (statement.text or b""):
            return None
        annotation, value = text_of(field(assignment, "type")), field(assignment, "right")
        maker = value if value is not None and value.type == "call" and last_name(value) in _FIELD_MAKERS else None
        if annotation.endswith("KW_ONLY"):
            passing = Passing.KEYWORD
        elif keyword_value(maker, "alias") or (is_attrs and maker and not annotation):
            return None
        elif annotation and "ClassVar" not in annotation and text_of(keyword_value(maker, "init")) != "False":
            name = text_of(field(assignment, "left"))
            chosen = {"True": Passing.KEYWORD, "False": Passing.EITHER}.get(text_of(keyword_value(maker, "kw_only")))
            required = not _has_default(maker) if maker else value is None
            found.append(Parameter(name.lstrip("_") if is_attrs else name, chosen or passing, required))
    return Signature(tuple(found))


def model_signature(body: "Node") -> Signature | None:
    """A pydantic model takes its fields by name and ignores any others. Its settings and validators may supply more."""
    declared = record_signature(body, None)
    if declared is None or any(word in (body.text or b"") for word in (b"alias", b"_validator", b"Annotated")):
        return None
    # In the first version of pydantic, an optional type makes the field optional.
    optional = set(re.findall(r"(\w+) *: *(?:Optional|Any\b|[^=\n]*None)", text_of(body)))
    fields = [
        Parameter(item.name, Passing.KEYWORD, item.required and item.name not in optional)
        for item in declared.parameters
        if not item.name.startswith("_")
    ]
    return Signature((*fields, Parameter("others", Passing.REST_KEYWORDS, required=False)))


def _has_default(maker: "Node") -> bool:
    given = parts(field(maker, "arguments"))
    named = any(keyword_value(maker, keyword) for keyword in ("default", "default_factory", "factory"))
    return named or any(item.type != "keyword_argument" and item.type != "ellipsis" for item in given)
