"""The tables that say when work is complete."""

from dataclasses import dataclass

from reviewgate.model.contract.keys import REQUIRED, key, not_blank, positive
from reviewgate.model.patterns import Patterns


@dataclass(frozen=True)
class Require:
    files: tuple[str, ...] = key((), "Files that must exist and not be empty.")


@dataclass(frozen=True)
class Verify:
    run: str = key(REQUIRED, "The command, run through the shell at the root of the tree.", not_blank)
    name: str = key("", "The name of the check. Absent: the command.")
    timeout: float = key(300, "Seconds after which the check is broken.", positive)
    harness: Patterns = key(Patterns(), "Files that judge the work. The script that `run` starts is always one.")
