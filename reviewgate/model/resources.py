"""Finds `rules/` and `schemas/`: inside the package when installed, beside it in a checkout."""

from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent


def resource(name: str) -> Path:
    """The path of a shipped file, such as `rules/secrets.toml`."""
    return _ROOT / name


@cache
def rule_data(name: str) -> dict[str, Any]:
    """The parsed TOML file `rules/NAME`. Callers must not modify it."""
    import tomllib

    return tomllib.loads(resource(f"rules/{name}").read_text(encoding="utf-8"))
