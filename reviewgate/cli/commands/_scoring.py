"""What `score` and `compare` share."""

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from reviewgate.model.errors import GateError

seed_option = click.option("--seed", type=int, default=0, show_default=True, help="For a test too large to be exact.")
intended_option = click.option(
    "--intended", metavar="NAME", multiple=True, help="Giving NAME to one arm alone is the treatment; do not flag it."
)


def protect(inputs: Iterable[str | None], outputs: Iterable[str | None]) -> None:
    """Results cost a whole eval to make again."""
    sources = [path for path in inputs if path and os.path.isfile(path)]
    for output in outputs:
        if output and os.path.isfile(output) and any(os.path.samefile(output, source) for source in sources):
            raise GateError(f"{output} is one of the inputs; write to another file")


@contextmanager
def without_collector() -> Iterator[None]:
    """Rows hold no cycles, and searching them for some would take a quarter of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
