"""Finds the grammars, and `rules/` and `schemas/`: inside the package when installed, beside it in a checkout."""

from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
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


def compiled_part(wheel: str) -> ModuleType:
    """A grammar's functions. Its `__init__` only passes them on, and spends a thirtieth of a hook's time on imports."""
    package = find_spec(wheel)
    spec = package and PathFinder.find_spec(f"{wheel}._binding", package.submodule_search_locations)
    if not (spec and spec.loader):
        return import_module(wheel)
    spec.loader.exec_module(module := module_from_spec(spec))
    return module
