"""The secrets in one file. The rules and the redactor share this fact."""

from functools import partial

from reviewgate.languages.parsing import SUFFIXES
from reviewgate.model.contract.secrets import Pattern
from reviewgate.model.tree import File
from reviewgate.scanners.engine import scan
from reviewgate.scanners.secret import Literal, Secret, Text

# In a shell script an unquoted word is a literal, so the text alone decides.
_CODE = tuple(suffix for language, suffixes in SUFFIXES.items() if language != "bash" for suffix in suffixes)


def secrets_in(file: File, patterns: tuple[Pattern, ...] = ()) -> list[Secret]:
    """Everything found in `file`, in order, overlaps included. Offsets index `file.utf8`."""
    key = secrets_in, patterns
    if key not in file.facts:
        data = file.read()
        literal_at = partial(_literal_at, file) if file.path.endswith(_CODE) else None
        file.facts[key] = scan(Text(data, file.path, literal_at), patterns) if data else []
    found: list[Secret] = file.facts[key]
    return found


def _literal_at(file: File, offset: int) -> Literal | None:
    from reviewgate.languages.literals import literal_at

    return literal_at(file, offset)
