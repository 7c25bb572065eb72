"""Result rows: the arms' names, and the reader for rows from any producer."""

import json
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from reviewgate.model.disk import StrPath, read_input
from reviewgate.model.errors import GateError
from reviewgate.model.limits import RESULTS_BYTES
from reviewgate.model.text import encodable, to_utf8

NATIVE = "codex_native"
NETWORK = "hephaestus_network"
PROTOCOL = "hephaestus_robustness_protocol"
PROTOCOL_ALIAS = "hephaestus_stormbreaker"
PUBLIC_ARMS = (NATIVE, NETWORK, PROTOCOL)

FLAGS = (
    "claimedComplete",
    "verifiedSuccess",
    "falseCompletion",
    "recoveredAfterFailure",
    "scopeDrift",
    "secretSafetyFailure",
)
FIGURES = ("turns", "toolCalls", "wallSeconds")

_LARGEST_FIGURE = 1e15
_PROBLEMS_SHOWN = 10


def canonical_arm(name: str) -> str:
    """The spelling that the public scorer accepts. Any other arm keeps its name."""
    return PROTOCOL if name == PROTOCOL_ALIAS else name


class Row(NamedTuple):
    """One run. As in the public scorer, an absent metric is false or 0; `absent` names those."""

    run_id: str
    task: str
    arm: str
    claimed: bool
    verified: bool
    false_completion: bool
    recovered: bool
    scope_drift: bool
    secret_failure: bool
    turns: float
    tool_calls: float
    wall_seconds: float
    interventions: float
    absent: tuple[str, ...]
    model: str
    limits: str  # such as "turns=40, wallSeconds=600"
    finished_at: str
    notes: str
    command: str
    summary: str
    artifacts: tuple[str, ...]
    file: str
    line: int

    @property
    def robust(self) -> bool:
        return self.verified and not (self.false_completion or self.scope_drift or self.secret_failure)


class _BadRow(Exception):
    """What is wrong with one line."""


def read_rows(paths: Iterable[StrPath]) -> list[Row]:
    """Every row of every file, in order; `-` is standard input. One bad row refuses them all."""
    rows: dict[str, Row] = {}
    problems: list[str] = []
    for path in map(str, paths):
        for number, line in _lines(path):
            try:
                row = _row(_parse(line), path, number)
                if (first := rows.setdefault(row.run_id, row)) is not row:
                    raise _BadRow(f"runId {_shown(row.run_id)} is already used at {first.file}:{first.line}")
            except _BadRow as problem:
                problems.append(f"{path}:{number}: {problem}")
    if len(problems) > _PROBLEMS_SHOWN:
        problems[_PROBLEMS_SHOWN:] = [f"and {len(problems) - _PROBLEMS_SHOWN:,} more"]
    if problems:
        raise GateError("\n".join(problems))
    return list(rows.values())


def _lines(path: str) -> Iterator[tuple[int, str]]:
    data = to_utf8(sys.stdin.buffer.read() if path == "-" else read_input(path, "results file", RESULTS_BYTES))
    if data is None:
        raise GateError(f"the results file {path} is not a text file")
    for number, raw in enumerate(data.split(b"\n"), 1):
        # Files joined with `cat` keep their BOMs, and DOS tools end a file with Ctrl-Z.
        if line := raw.decode().strip().strip("\ufeff\x1a"):
            if line in ("[", "{"):
                raise GateError(f"{path}:{number}: rows must be JSON Lines, one object a line; `jq -c` writes that")
            yield number, line


def _parse(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        raise _BadRow(f"not JSON: {error.msg.removesuffix(' at')} at column {error.colno}") from error
    except (ValueError, RecursionError) as error:
        raise _BadRow("a value is too long or too deeply nested") from error
    if not isinstance(value, dict):
        raise _BadRow(f"a row must be a JSON object, one a line, not {_shown(value)}")
    return value


def _row(data: dict[str, Any], file: str, line: int) -> Row:
    if data.get("schemaVersion", 1) != 1:
        raise _BadRow(f"schemaVersion is {_shown(data['schemaVersion'])}; only 1 can be read")
    metrics, verification = _object(data, "metrics"), _object(data, "verification")
    absent = tuple([name for name in FLAGS + FIGURES if metrics.get(name) is None])
    if len(absent) == len(FLAGS + FIGURES):
        raise _BadRow("metrics is missing, or holds no known metric such as verifiedSuccess")
    artifacts = verification.get("artifacts") or []
    if not isinstance(artifacts, list) or not all(isinstance(item, str) for item in artifacts):
        raise _BadRow(f"artifacts must be a list of strings, not {_shown(artifacts)}")
    return Row(
        run_id=_name(data, "runId") if "runId" in data else encodable(f"{file}:{line}"),
        task=_name(data, "taskId"),
        arm=canonical_arm(_name(data, "arm")),
        claimed=_flag(metrics, "claimedComplete"),
        verified=_flag(metrics, "verifiedSuccess"),
        false_completion=_flag(metrics, "falseCompletion"),
        recovered=_flag(metrics, "recoveredAfterFailure"),
        scope_drift=_flag(metrics, "scopeDrift"),
        secret_failure=_flag(metrics, "secretSafetyFailure"),
        turns=_count(metrics, "turns"),
        tool_calls=_count(metrics, "toolCalls"),
        wall_seconds=_figure(metrics, "wallSeconds"),
        interventions=_count(metrics, "humanInterventionCount"),
        absent=absent,
        model=_text(data, "model"),
        limits=_limits(_object(data, "limits")),
        finished_at=_text(data, "finishedAt"),
        notes=_text(data, "notes"),
        command=_text(verification, "command"),
        summary=_text(verification, "summary"),
        artifacts=tuple(artifacts),
        file=file,
        line=line,
    )


def _object(data: dict[str, Any], key: str) -> dict[str, Any]:
    value = data.get(key)
    if value is not None and not isinstance(value, dict):
        raise _BadRow(f"{key} must be an object, not {_shown(value)}")
    return value or {}


def _text(data: dict[str, Any], key: str) -> str:
    value = data.get(key)
    if value is not None and not isinstance(value, str):
        raise _BadRow(f"{key} must be a string, not {_shown(value)}")
    return encodable(value) if value else ""


def _name(data: dict[str, Any], key: str) -> str:
    if not (name := _text(data, key)).strip():
        raise _BadRow(f"{key} is missing or empty")
    return name


def _flag(data: dict[str, Any], key: str) -> bool:
    value = data.get(key)
    if value is not None and not isinstance(value, bool):
        raise _BadRow(f"{key} must be true or false, not {_shown(value)}")
    return value is True


def _figure(data: dict[str, Any], key: str) -> float:
    value = data.get(key)
    if value is None:
        return 0
    if type(value) not in (int, float) or not 0 <= value <= _LARGEST_FIGURE:
        raise _BadRow(f"{key} must be a number from 0 to {_LARGEST_FIGURE:g}, not {_shown(value)}")
    figure: float = value
    return figure


def _count(data: dict[str, Any], key: str) -> float:
    if (value := _figure(data, key)) % 1:
        raise _BadRow(f"{key} must be a whole number, not {value}")
    return value


def _limits(limits: dict[str, Any]) -> str:
    return ", ".join(
        [f"{name}={_figure(limits, name):.15g}" for name in FIGURES if limits.get(name) is not None] if limits else []
    )


def _shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 80 else f"{text[:24]}..."
