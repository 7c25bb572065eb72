"""Progress on standard error: a bar in a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import Self, TypeVar

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from reviewgate.render.terminal import inert

T = TypeVar("T")
_SECONDS_BETWEEN_LINES = 10


class ShownProgress:
    def __init__(self, *, quiet: bool = False) -> None:
        columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        self._live = sys.stderr.isatty() and not quiet
        self._logged = not self._live and not quiet
        self._bar = Progress(*columns, console=Console(stderr=True), transient=True, disable=not self._live)
        self._stage = TaskID(0)
        self._last_line = 0.0

    def __enter__(self) -> Self:
        if self._live:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._bar.stop()

    def start(self, what: str, total: int) -> None:
        self._stage = self._bar.add_task(what, total=total)
        self._last_line = time.monotonic()

    def advance(self) -> None:
        self._bar.advance(self._stage)
        stage = self._bar.tasks[-1]
        if self._logged and (stage.finished or time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES):
            self._last_line = time.monotonic()
            self.say(f"{stage.description}: {stage.completed:,.0f} of {stage.total:,.0f}")

    def say(self, message: str) -> None:
        line = f"reviewgate: {inert(message)}"
        if self._live:
            self._bar.console.print(line, markup=False, highlight=False, emoji=False, soft_wrap=True)
        else:
            click.echo(line, err=True)


def tracked(items: Iterable[T], what: str, total: int) -> Iterator[T]:
    """`items`, with a bar in a terminal and nothing in a log."""
    with ShownProgress(quiet=not sys.stderr.isatty()) as progress:
        progress.start(what, total)
        for item in items:
            yield item
            progress.advance()
