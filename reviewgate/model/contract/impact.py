"""The `[impact]` table."""

from collections.abc import Mapping
from dataclasses import dataclass

from reviewgate.model.contract.keys import key
from reviewgate.model.patterns import Patterns


@dataclass(frozen=True)
class Impact:
    schemas: Mapping[str, Patterns] = key({}, "For the path of a JSON Schema, the data files that must fit it.")
    provided: tuple[str, ...] = key((), "Imported packages that need no entry in a manifest: the host supplies them.")
