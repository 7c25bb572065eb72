"""What a stop hook remembers between its calls. It is kept in the git directory, out of the change."""

import hashlib
import json
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from reviewgate.model.disk import write_atomically
from reviewgate.sources.git import Repo
from reviewgate.sources.snapshot import Snapshot

_VERSION = 1
_KEPT_SECONDS = 7 * 24 * 3600  # git prunes the snapshot's objects after two weeks


@dataclass
class Session:
    start: Snapshot
    settled: str = ""  # the digest of the change when the turn began, or when the agent last stopped
    unresolved: bool = True  # work since `start` has not passed the gate
    blocks: list[str] = field(default_factory=list)  # a digest of each failure that it was sent back with in this turn
    answer: str | None = None  # Cursor hands this over before the stop
    guessed: bool = False  # `start` is only HEAD at the first stop, so commits before that went unseen


def session_file(repo: Repo, name: str) -> Path:
    key = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:24]
    return repo.git_dir / "reviewgate" / "sessions" / f"{key}.json"


def load_session(path: Path) -> Session | None:
    """None when there is none, or it is too old or damaged to use."""
    try:
        if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
            return None
        fields = json.loads(path.read_bytes())
        version = fields.pop("version")
        return Session(**fields | {"start": Snapshot(*fields["start"])}) if version == _VERSION else None
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return None


def save_session(path: Path, session: Session) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    for other in path.parent.glob("*.json"):
        if time.time() - other.stat().st_mtime > _KEPT_SECONDS:
            other.unlink(missing_ok=True)
    write_atomically(path, json.dumps({"version": _VERSION, **asdict(session)}))
