"""What a project has told detect-secrets and gitleaks to allow: in comments, in a baseline and in a list."""

import hashlib
import json
import re

from reviewgate.model.errors import GateError
from reviewgate.model.tree import File, per_file

BASELINE = ".secrets.baseline"
IGNORE_FILE = ".gitleaksignore"

_ON_THE_LINE = r"gitleaks:allow|(?:#|//|/\*|'|--|;|<!--)[ \t]*pragma: ?(?:allow|white)list[ -]secret"
_ABOVE = r"\s*(?:#|//|/\*|'|--|;|<!--)[ \t]*pragma: ?allowlist[ -]nextline[ -]secret"
_FINGERPRINT = r"(?:[0-9a-f]{40}:)?([^#].*):[^:]+:([0-9]{1,9})"  # [COMMIT:]FILE:RULE:LINE


@per_file
def marked_lines(file: File) -> dict[int, tuple[int, str]]:
    """For each line that a comment allows, the comment's own line and its words."""
    data = file.read()
    marked = {}
    for number, line in enumerate(file.lines, 1) if b"pragma:" in data or b"gitleaks:" in data else ():
        if re.match(_ABOVE, line):
            marked[number + 1] = number, "pragma: allowlist nextline secret"
        elif mark := re.search(_ON_THE_LINE, line):
            marked[number] = number, mark[0].lstrip("#/*'-;<! \t")
    return marked


def has_own_mark(line: str) -> bool:
    """Whether the line has the gate's own comment, for a rule of secrets."""
    return re.search(r"reviewgate:\s*allow\[[^\]]*secret", line) is not None


def hash_of(text: str) -> str:
    return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()


@per_file
def baseline_hashes(baseline: File) -> dict[str, set[str]]:
    """By path, the hashes that are not marked as real secrets."""
    try:
        results = json.loads(baseline.text)["results"] if baseline.text.strip() else {}
        return {
            _plain_path(path): {entry["hashed_secret"] for entry in entries if entry.get("is_secret") is not True}
            for path, entries in results.items()
        }
    except (ValueError, RecursionError) as error:
        raise GateError(f"{BASELINE} is not valid JSON: {error}") from error
    except (LookupError, TypeError, AttributeError) as error:
        shape = "'results' must map each path to entries with a 'hashed_secret'"
        raise GateError(f"{BASELINE} is not a baseline of detect-secrets: {shape}") from error


@per_file
def ignored_places(ignore_file: File) -> set[tuple[str, int]]:
    entries = (re.fullmatch(_FINGERPRINT, line.strip()) for line in ignore_file.lines)
    return {(_plain_path(entry[1]), int(entry[2])) for entry in entries if entry}


def _plain_path(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./")
