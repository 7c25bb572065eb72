"""The secrets in one file. The rules and the redactor share this fact."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from reviewgate.model.change import FileChange, edit_of
from reviewgate.model.contract.secrets import Pattern
from reviewgate.model.filetypes import SUFFIXES
from reviewgate.model.parallel import has_spare_core, shared_out
from reviewgate.model.text import is_wide
from reviewgate.model.tree import File, per_file
from reviewgate.scanners.catalog import catalog
from reviewgate.scanners.engine import finds_near, scan
from reviewgate.scanners.secret import Holder, Literal, Secret, Text

# In a shell script an unquoted word is a literal, so the text alone decides.
_CODE = tuple(suffix for language, suffixes in SUFFIXES.items() if language != "bash" for suffix in suffixes)
_DATA = (".json", ".jsonc", ".yaml", ".yml", ".toml")
_MANY_FILES = 400
_LONG = 16_000  # bytes
_ONLY_ASCII = bytes(byte if 32 <= byte < 127 or byte == 10 else 32 for byte in range(256))


def secrets_in(file: File, patterns: tuple[Pattern, ...] = ()) -> list[Secret]:
    """Everything found in `file`, in order, overlaps included. Offsets index `file.utf8`."""
    key = secrets_in, patterns
    if key not in file.facts:
        text = _text_of(file)
        file.facts[key] = scan(text, patterns) if text.data else []
    found: list[Secret] = file.facts[key]
    return found


def scan_ahead(files: list[File], patterns: tuple[Pattern, ...]) -> None:
    """Scan many files on all cores, so that `secrets_in` has its answers."""
    files = [file for file in files if (secrets_in, patterns) not in file.facts]
    if len(files) >= _MANY_FILES and has_spare_core():
        catalog().triggers.compiled()  # once, and not in each copy
        scanned = shared_out(lambda file: (secrets_in(file, patterns), file.problem, file.converted), files)
        for file, (secrets, problem, converted) in scanned.items():
            file.facts[secrets_in, patterns] = secrets
            file.was_read(problem, converted)


@per_file
def as_ascii(file: File) -> File | None:
    """The bytes of a file that was read as UTF-16, read as ASCII. That shows what was appended in another encoding."""
    raw = file.read_raw() or b"" if not file.problem and file.converted else b""
    return File.of(file.path, raw.translate(_ONLY_ASCII, b"\0")) if is_wide(raw) else None


def may_add_secrets(change: FileChange) -> bool:
    """False for an edit in place that is nowhere near a secret."""
    if change.old is None or change.new is None or change.renamed or as_ascii(change.new):
        return change.new is not None
    return _is_near_secret(change.new, [hunk.new for hunk in change.hunks])


@per_file
def has_only_later_secrets(file: File) -> bool:
    """Whether it is the long base side of an edit that took no secret away, so that the other side has them all."""
    edit = edit_of(file)
    if not (edit and file is edit.old and not edit.renamed and len(file.utf8) > _LONG and not as_ascii(file)):
        return False
    return not _is_near_secret(file, [hunk.old for hunk in edit.hunks])


def _is_near_secret(file: File, edited: list[range]) -> bool:
    starts = [0, *accumulate(len(line) + 1 for line in file.utf8.split(b"\n"))]
    spans = [(starts[lines.start - 1], starts[lines.stop - 1]) for lines in edited]
    return bool(spans) and finds_near(_text_of(file), spans)


def _text_of(file: File) -> Text:
    data = file.read()
    if file.path.endswith(_CODE):
        return Text(data, file.path, partial(_literal_at, file), holders_of=partial(_holders_in_code, file))
    is_data = file.path.lower().endswith(_DATA) or data.startswith(b"<")
    return Text(data, file.path, holders_of=partial(_holders_in_data, file) if is_data else None)


def _holders_in_data(file: File, offset: int, value: str) -> Sequence[Sequence[Holder]]:
    from reviewgate.languages.formats.entries import holders_of

    return holders_of(file, value) if file.utf8[offset - 1] in b"\"' \n>" else []


def _holders_in_code(file: File, offset: int, value: str) -> Sequence[Sequence[Holder]]:
    literal = _literal_at(file, offset) if file.utf8[offset - 1] in b"\"'`" else None
    return [literal.holders] if literal and literal.is_whole else []


def _literal_at(file: File, offset: int) -> Literal | None:
    from reviewgate.languages.literals import literal_at

    return literal_at(file, offset)
