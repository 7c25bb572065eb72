"""Helpers for building repositories and reading verdicts."""

import random
import string
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = [sys.executable, "-m", "reviewgate"]


def fake(length, alphabet=string.ascii_letters + string.digits, seed=0):
    """Seeded random text, so that no credential is ever committed."""
    return "".join(random.Random(f"{length}/{seed}").choices(alphabet, k=length))


def fake_credential(seed=0):
    """A payment provider's live key, which the gate blocks wherever it stands."""
    return "sk_" + "live_" + fake(32, seed=seed)


def write(root, files):
    """Write `files` below `root`. Text is dedented, bytes are exact, None deletes, and `#!` makes it executable."""
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = root / name
        if content is None:
            path.unlink(missing_ok=True)
            continue
        data = content if isinstance(content, bytes) else textwrap.dedent(content).removeprefix("\n").encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        if data.startswith(b"#!"):
            path.chmod(0o755)
    return root


class Repository:
    """A real git repository."""

    def __init__(self, root, *, init=True):
        self.root = root
        if init:
            root.mkdir(parents=True, exist_ok=True)
            self.git("init", "-q", "--template=", "-b", "main")

    def git(self, *arguments, check=True):
        done = subprocess.run(["git", *map(str, arguments)], cwd=self.root, capture_output=True)
        assert done.returncode == 0 or not check, done.stderr.decode()
        return done.stdout

    def write(self, files):
        write(self.root, files)
        return self

    def stage(self, files=None):
        self.write(files or {}).git("add", "-A")
        return self

    def commit(self, files=None, message="change"):
        self.stage(files).git("commit", "-q", "--allow-empty", "-m", message)
        return self


class Judged:
    """A verdict, with shorthands for assertions. `rule` is a rule id or a family."""

    def __init__(self, verdict):
        self.verdict = verdict
        self.findings = verdict.findings
        self.blocked = verdict.blocked

    def of(self, rule="", *, notes=False):
        """The errors and warnings of a rule; with `notes`, its notes too."""
        return [f for f in self.findings if rule in ("", f.rule, f.family) and (notes or f.severity != "note")]

    def places(self, rule=""):
        return sorted({(f.path, f.line) for f in self.of(rule)}, key=lambda place: (place[0], place[1] or 0))

    def paths(self, rule=""):
        return sorted({f.path for f in self.of(rule)})

    def lines(self, rule, path):
        return [line for where, line in self.places(rule) if where == path]

    def severities(self, rule=""):
        return [f.severity.value for f in self.of(rule, notes=True)]
