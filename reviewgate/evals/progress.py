"""How long work tells its caller where it stands."""

from typing import Protocol


class Progress(Protocol):
    def start(self, what: str, total: int) -> None:
        """A stage of `total` steps begins."""

    def advance(self) -> None:
        """One step is done."""

    def say(self, message: str) -> None:
        """Something that the user should know."""
