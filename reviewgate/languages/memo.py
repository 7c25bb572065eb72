"""Remembers what is worked out about a tree for as long as the tree lives, and no longer."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from reviewgate.model.tree import Tree

P = ParamSpec("P")
T = TypeVar("T")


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
