"""A review gate for coding agents' work.

The names in `__all__` are the whole public API. Every module below this one is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"
__all__ = ["Finding", "GateError", "Hit", "Place", "Severity", "Source", "Verdict", "check", "final", "rule"]

if TYPE_CHECKING:
    from reviewgate.api import Finding, GateError, Hit, Place, Severity, Source, Verdict, check, final, rule


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("reviewgate.api"), name)
    raise AttributeError(f"module 'reviewgate' has no attribute {name!r}")
