"""The one place where secrets are taken out of text that is about to be shown.

It finds them itself, so nothing depends on which rules ran.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from reviewgate.checks.review import Review, per_review
from reviewgate.languages.secrets import has_only_later_secrets, scan_ahead, secrets_in
from reviewgate.model.contract.secrets import Pattern
from reviewgate.model.findings import Severity
from reviewgate.model.text import split_lines
from reviewgate.model.tree import File, Tree
from reviewgate.scanners.engine import scan
from reviewgate.scanners.masking import KnownValues, masked, random_spans, secret_spans, without_partners
from reviewgate.scanners.randomness import odds_of_random
from reviewgate.scanners.secret import Secret, Text

_LINE_CHARACTERS = 2000  # more of a line is never shown
_AHEAD_BYTES = 500_000


class Redactor:
    """Hides what it finds in a text, and whatever it found in `files`, wherever that or a piece of it stands."""

    def __init__(
        self, files: Iterable[File] = (), patterns: tuple[Pattern, ...] = (), base: Tree | None = None
    ) -> None:
        self._base = base
        self._files = list(files)
        self._patterns = patterns
        self.learned: set[str] = set()
        self._texts: dict[str, str] = {}
        self._lines: dict[File, list[str]] = {}

    def learn(self, values: Iterable[str]) -> None:
        """Remember values that a rule found, so that they are hidden wherever they stand."""
        for value in filter(self._is_no_name, set(values) - self.learned):
            self.learned.add(value)
            self._known.add(value)
            self._texts.clear()

    def scans(self, is_needed: Callable[[], bool]) -> Iterator[None]:
        """Scan its files ahead of need, one a step. No step takes long, unless it is known to be needed."""
        room = _AHEAD_BYTES
        for file in self._files:
            if ((room := room - len(file.utf8)) < 0 or len(file.utf8) > _AHEAD_BYTES // 8) and not is_needed():
                return
            if self._may_tell(file):
                secrets_in(file, self._patterns)
            yield

    def text(self, text: str) -> str:
        """Any text: a message, a path, an answer, a verifier's output."""
        if text and text not in self._texts:
            self._texts[text] = self._clean(text)
        return self._texts.get(text, text)

    def line(self, file: File, number: int) -> str:
        """One line of a file. The whole file is scanned, since a secret may span lines or be named on another."""
        if file not in self._lines:
            spans = secret_spans(file.utf8, secrets_in(file, self._patterns))
            self._lines[file] = split_lines(masked(file.utf8, spans).decode(errors="replace")) if spans else file.lines
        lines = self._lines[file]
        line = lines[number - 1][:_LINE_CHARACTERS] if 0 < number <= len(lines) else ""
        return without_partners(self.text(line))

    def _clean(self, text: str) -> str:
        data = text.encode("utf-8", "surrogatepass")
        secrets = scan(Text(data), self._patterns)
        repeated = _remember(KnownValues(), secrets)
        spans = [*secret_spans(data, secrets), *random_spans(data), *self._known.spans(data), *repeated.spans(data)]
        return _as_text(masked(data, spans)) if spans else text

    def _may_tell(self, file: File) -> bool:
        return bool(self._patterns) or not has_only_later_secrets(file)

    @cached_property
    def _known(self) -> KnownValues:
        scan_ahead(files := list(filter(self._may_tell, self._files)), self._patterns)
        secrets = (found for file in files for found in secrets_in(file, self._patterns))
        return _remember(KnownValues(), (secret for secret in secrets if self._is_no_name(secret.value)))

    def _is_no_name(self, value: str) -> bool:
        """A password that is the name of a top folder is hidden only where it is found, or no path could be shown."""
        return not (self._base and value.isidentifier() and odds_of_random(value) < 0 and self._base.is_folder(value))


def _remember(known: KnownValues, secrets: Iterable[Secret]) -> KnownValues:
    """A user name or a sample password may be an ordinary word, so those are hidden only where they are found."""
    for secret in secrets:
        if secret.kind.is_credential and not (secret.chosen and secret.level is Severity.NOTE):
            known.add(secret.value)
    return known


def _as_text(data: bytes) -> str:
    try:
        return data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:  # a mask ended inside a character
        return data.decode("utf-8", "replace")


def redact(text: str) -> str:
    """`text` without the secrets and private paths in it, where there is no review: an error message, a brief."""
    return Redactor().text(text)


@per_review
def redactor_of(review: Review) -> Redactor:
    patterns = review.contract.secrets.patterns
    for pattern in patterns:
        from reviewgate.scanners.linear import custom_pattern

        custom_pattern(pattern)  # a bad one is refused even if nothing comes to be scanned
    return Redactor((side for file in review.change for side in (file.new, file.old) if side), patterns, review.before)
