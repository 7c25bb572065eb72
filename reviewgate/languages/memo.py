"""Remembers what is worked out about a tree for as long as the tree lives, and no longer."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from reviewgate.model.tree import Tree

P = ParamSpec("P")
T = TypeVar("T")

_DEEPEST = 60  # look-ups inside one another; past it, the answer is "unknown"


def per_tree(compute: Callable[Concatenate[Tree, P], T]) -> Callable[Concatenate[Tree, P], T]:
    """`lru_cache` would keep the trees of earlier changes, with all their files, through a whole audit."""

    @wraps(compute)
    def cached(tree: Tree, /, *arguments: P.args, **options: P.kwargs) -> T:
        known: dict[object, T] = vars(tree).setdefault("_worked_out", {})
        key = (compute, arguments, tuple(options.items()))
        if key not in known:
            known[key] = compute(tree, *arguments, **options)
        return known[key]

    return cached


class Lookups:
    """Look-ups that may depend on one another."""

    def __init__(self) -> None:
        self._known: dict[object, Any] = {}
        self._active: set[object] = set()
        self._cycles = 0

    def is_active(self, key: object) -> bool:
        return key in self._active

    def once(self, key: object, compute: Callable[[], T], in_cycle: T) -> T:
        """Remember a look-up, and stop one that leads back to itself."""
        if key in self._known:
            known: T = self._known[key]
            return known
        if key in self._active or len(self._active) > _DEEPEST:
            self._cycles += 1
            return in_cycle
        cycles = self._cycles
        self._active.add(key)
        try:
            result = compute()
        finally:
            self._active.discard(key)
        # What was found while a cycle was cut may be incomplete, but a large tangle must not be walked again.
        if cycles == self._cycles or not self._active or self._cycles > 10_000:
            self._known[key] = result
        return result
