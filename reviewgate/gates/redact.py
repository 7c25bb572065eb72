"""The one place where secrets are taken out of text that is about to be shown."""

from collections.abc import Iterable

from reviewgate.checks.review import Review, per_review
from reviewgate.model.tree import File

MASK = "[redacted]"


class Redactor:
    def __init__(self) -> None:
        self._values: list[str] = []

    def learn(self, values: Iterable[str]) -> None:
        """Remember values that a rule found, so that they are hidden wherever they stand."""
        self._values = sorted({*self._values, *values} - {""}, key=len, reverse=True)

    def text(self, text: str) -> str:
        """Any text: a message, a path, an answer, a verifier's output."""
        for value in self._values:
            text = text.replace(value, MASK)
        return text

    def line(self, file: File, number: int) -> str:
        """One line of a file."""
        return self.text(file.line(number))


@per_review
def redactor_of(review: Review) -> Redactor:
    return Redactor()
