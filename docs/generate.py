"""Writes the files that are derived from the code. A test fails when one is stale: run `make generate`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reviewgate.checks.rule import all_rules
from reviewgate.model.contract.schema import contract_schema
from reviewgate.render.reference import rules_as_markdown

ROOT = Path(__file__).resolve().parent.parent
KEYS_HEADING = "## Keys\n"


def key_rows(schema: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for name, key in schema["properties"].items():
        inner = key.get("items", key)
        if "properties" in inner:
            brackets = "[[{}]]" if "items" in key else "[{}]"
            yield f"| `{brackets.format(prefix + name)}` | | {key['description']} |"
            yield from key_rows(inner, f"{prefix}{name}.")
        else:
            default = f" Default: `{json.dumps(key['default'])}`." if "default" in key else ""
            required = " Required." if name in schema.get("required", ()) else ""
            yield f"| `{prefix}{name}` | {type_of(key)} | {key['description']}{default}{required} |"


def type_of(key: dict[str, Any]) -> str:
    if "enum" in key:
        return ", ".join(f"`{json.dumps(choice)}`" for choice in key["enum"])
    return {"array": "list", "object": "table"}.get(key["type"], key["type"])


def generated() -> dict[str, str]:
    schema = contract_schema()
    prose = (ROOT / "docs/contract.md").read_text(encoding="utf-8").partition(KEYS_HEADING)[0]
    table = "\n".join(["| Key | Type | Meaning |", "|---|---|---|", *key_rows(schema)])
    return {
        "docs/rules.md": rules_as_markdown(all_rules()),
        "docs/contract.md": f"{prose}{KEYS_HEADING}\n{table}\n",
        "schemas/contract.schema.json": json.dumps(schema, indent=2) + "\n",
    }


if __name__ == "__main__":
    for name, text in generated().items():
        (ROOT / name).write_text(text, encoding="utf-8")
