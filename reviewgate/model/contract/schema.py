"""The contract's JSON Schema, derived from its sections."""

import dataclasses
from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from reviewgate.model.contract import Contract
from reviewgate.model.contract.keys import is_required, without_none
from reviewgate.model.patterns import Patterns

_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}


def contract_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "reviewgate contract", **_of(Contract)}


def _of(kind: Any) -> dict[str, Any]:
    kind = tuple[str, ...] if without_none(kind) is Patterns else without_none(kind)
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin is tuple:
        return {"type": "array", "items": _of(arguments[0])}
    if origin is Mapping:
        return {"type": "object", "additionalProperties": _of(arguments[1])}
    if kind in _TYPES:
        return {"type": _TYPES[kind]}
    fields = [field for field in dataclasses.fields(kind) if "doc" in field.metadata]
    required = [field.name for field in fields if is_required(field)]
    return {
        "type": "object",
        "additionalProperties": False,
        **({"required": required} if required else {}),
        "properties": {field.name: _described(field) for field in fields},
    }


def _described(field: "dataclasses.Field[Any]") -> dict[str, Any]:
    default = {"default": field.default} if type(field.default) in _TYPES and field.default != "" else {}
    return {"description": field.metadata["doc"], **_of(field.type), **default}
