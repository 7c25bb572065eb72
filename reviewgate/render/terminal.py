"""Text for a terminal or a CI log."""

from reviewgate.model.text import printable

_CODES = {"error": "1;31", "warning": "1;33", "note": "1;36", "good": "1;32", "bold": "1", "frame": "34"}


def inert(text: str) -> str:
    """Untrusted text that no terminal or CI runner will obey, provided that it does not start a line."""
    return printable(text).replace("##[", "##\\[")


class Paint:
    def __init__(self, colour: bool) -> None:
        self.colour = colour

    def __call__(self, style: str, text: str) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self.colour else text
