"""Local variables, for languages in which a declaration is seen from where it ends to the end of its block."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from reviewgate.languages.expressions import UNKNOWN, Expr
from reviewgate.languages.occurrences import enclosing

if TYPE_CHECKING:
    from tree_sitter import Node


class Local(NamedTuple):
    name: str
    start: int = 0  # the offset from which it is seen
    value: Callable[[], Expr] = lambda: UNKNOWN
    end: int | None = None  # where it is seen no more, if that is before its scope ends


class BlockScopes(ABC):
    def __init__(self) -> None:
        self._scopes: dict[int, dict[str, list[Local]]] = {}
        self._values: dict[Local, Expr] = {}

    @abstractmethod
    def declared_in(self, scope: "Node") -> Iterable[Local]:
        """What this node declares for the code inside it, in order."""

    def local(self, node: "Node", name: str) -> Expr | None:
        """What `name` holds at `node`; None when no local declaration is in sight."""
        at = node.start_byte
        for scope, _ in enclosing(node):
            for found in reversed(self._locals(scope).get(name, ())):
                if found.start <= at and (found.end is None or at < found.end):
                    if found not in self._values:
                        self._values[found] = found.value()
                    return self._values[found]
        return None

    def _locals(self, scope: "Node") -> dict[str, list[Local]]:
        if scope.id not in self._scopes:
            by_name = self._scopes[scope.id] = {}
            for found in self.declared_in(scope):
                by_name.setdefault(found.name, []).append(found)
        return self._scopes[scope.id]
