"""Reads the contract from the base side of a change and lays the caller's over it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from reviewgate.model.contract import Contract
from reviewgate.model.contract.keys import build
from reviewgate.model.disk import StrPath, read_input_text
from reviewgate.model.errors import GateError
from reviewgate.model.tree import Tree

CONTRACT_FILE = "reviewgate.toml"
Table = dict[str, Any]
Vet = Callable[[Contract], Iterable[str]]


def load_contract(tree: Tree, overlay: StrPath | None = None, vet: Vet = lambda _: ()) -> Contract:
    """The contract in `tree`, overlaid by the file `overlay`.

    `vet` yields the mistakes that only a higher layer can see, such as an unknown rule id.
    """
    name, base = table_in(tree)
    contract = _build(base, f"{name} (on the base side of the change)", vet) if base else Contract()
    if overlay is None:
        return contract
    table = _parse(read_input_text(overlay, "contract"), str(overlay))
    if "tool" in table:
        table = _from_pyproject(table, str(overlay))
    caller = _build(table, str(overlay), vet)
    return replace(_build(_merge(base, table), str(overlay), vet) if base else caller, caller=caller)


def table_in(tree: Tree) -> tuple[str, Table]:
    """The file that holds the contract of `tree`, and the contract as TOML gives it."""
    if file := tree.file(CONTRACT_FILE):
        if file.problem or not file.is_regular:
            raise GateError(f"{CONTRACT_FILE}: {file.problem.reason if file.problem else 'is not a regular file'}")
        return CONTRACT_FILE, _parse(file.text, CONTRACT_FILE)
    text = tree.text("pyproject.toml")
    if "tool.reviewgate" in text or ("[tool]" in text and "reviewgate" in text):
        return "pyproject.toml", _from_pyproject(_parse(text, "pyproject.toml"), "pyproject.toml")
    return CONTRACT_FILE, {}


def _parse(text: str, name: str) -> Table:
    import tomllib

    try:
        return tomllib.loads(text)
    except ValueError as error:
        hint = "; TOML takes only straight quotes" if any(quote in text for quote in "“”‘’") else ""
        raise GateError(f"{name}: not valid TOML: {error}{hint}") from error
    except RecursionError as error:
        raise GateError(f"{name}: nested too deeply") from error


def _from_pyproject(table: Table, name: str) -> Table:
    tools = table.get("tool", {})
    ours = tools.get("reviewgate", {}) if isinstance(tools, dict) else None
    if not isinstance(ours, dict):
        raise GateError(f"{name}: tool.reviewgate: must be a table")
    return ours


def _build(table: Table, name: str, vet: Vet) -> Contract:
    problems: list[str] = []
    contract: Contract = build(Contract, table, "", problems)
    if problems := problems or list(vet(contract)):
        raise GateError("\n".join(f"{name}: {problem}" for problem in problems))
    return contract


def _merge(base: Table, overlay: Table) -> Table:
    return base | {
        name: _merge(base[name], value) if isinstance(value, dict) and isinstance(base.get(name), dict) else value
        for name, value in overlay.items()
    }
