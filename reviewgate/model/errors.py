"""The one error that reaches users."""

from collections.abc import Iterable


class GateError(Exception):
    """The gate could not judge. The message names the cause; the command exits 2."""


def nearest(name: str, known: Iterable[str]) -> str:
    """A clause that names the known word closest to `name`."""
    from difflib import get_close_matches

    close = get_close_matches(name, sorted(known), n=1, cutoff=0)
    return f"; did you mean '{close[0]}'?" if close else ""
