"""The secrets in one file. The rules and the redactor share this fact."""

from functools import partial

from reviewgate.languages.parsing import SUFFIXES
from reviewgate.model.contract.secrets import Pattern
from reviewgate.model.tree import File
from reviewgate.scanners.engine import scan
from reviewgate.scanners.secret import Secret, Text

# In a shell script an unquoted word is a literal, so the text alone decides.
_CODE = tuple(suffix for language, suffixes in SUFFIXES.items() if language != "bash" for suffix in suffixes)


def secrets_in(file: File, patterns: tuple[Pattern, ...] = ()) -> list[Secret]:
    """Everything found in `file`, in order, overlaps included. Offsets index `file.utf8`."""
    key = secrets_in, patterns
    if key not in file.facts:
        data = file.read()
        names_at = partial(_names_at, file) if file.path.endswith(_CODE) else None
        file.facts[key] = scan(Text(data, file.path, names_at), patterns) if data else []
    found: list[Secret] = file.facts[key]
    return found


def _names_at(file: File, offset: int) -> list[str] | None:
    from reviewgate.languages.literals import names_at

    return names_at(file, offset)
