"""Writes imported runs. An import can be repeated or added to, and never changes a run that is there."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from reviewgate.evals.files import RUN_FILE, folder_name, relative
from reviewgate.model.disk import write_atomically
from reviewgate.model.errors import GateError

_PATCH = "change.diff"


class Imported(NamedTuple):
    name: str  # tells the attempts of one arm at one task apart
    values: dict[str, Any]  # of `run.json`; a `Path` is made relative, and None is left out
    patch: str | None = None

    def folder(self, root: Path) -> Path:
        return root.joinpath(*map(folder_name, (self.values["taskId"], self.values["arm"], self.name)))


def write_runs(runs: Sequence[Imported], root: Path) -> int:
    """Returns how many runs are new. A conflict is found before anything is written."""
    new, seen = [], set()
    for run in runs:
        folder = run.folder(root)
        if folder in seen:
            raise GateError(f"the run {folder} is in the input twice")
        seen.add(folder)
        if not (folder / RUN_FILE).exists():
            new.append(run)
        elif not all(_holds(folder / name, text) for name, text in _files(run, folder).items()):
            raise GateError(f"{folder} holds a different run; give another --arm, --attempt or folder")
    for run in new:
        folder = run.folder(root)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise GateError(f"cannot write to {folder}: {error.strerror}") from error
        for name, text in _files(run, folder).items():
            write_atomically(folder / name, text)
    return len(new)


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def _files(run: Imported, folder: Path) -> dict[str, str]:
    """`run.json` comes last, so that a killed import leaves no half of a run."""
    values = {"schemaVersion": 1, "runId": f"{run.values['taskId']}/{run.values['arm']}/{run.name}"} | {
        key: relative(value, folder) if isinstance(value, Path) else value
        for key, value in run.values.items()
        if value is not None
    }
    patch = {} if run.patch is None else {_PATCH: run.patch.encode("utf-8", "replace").decode()}
    return patch | {RUN_FILE: json.dumps(values | ({"patch": _PATCH} if patch else {}), indent=2) + "\n"}
