"""The tree of one commit."""

import re
from collections.abc import Collection
from functools import cached_property

from reviewgate.model.tree import MEDIA, File, Tree
from reviewgate.sources.git import Repo, decode_path, encode_path, failure, fields

_FOLDER = "40000"
_WORDS_A_PATTERN = 400  # PCRE refuses much longer alternations


class GitTree(Tree):
    """Looks a path up folder by folder, so the cost follows the paths asked for and not the repository."""

    def __init__(self, repo: Repo, commit: str) -> None:
        self._repo = repo
        self._commit = commit
        self._files: dict[str, File | None] = {}
        self._folders: dict[str, dict[str, tuple[str, str]]] = {}
        self._greps: dict[tuple[frozenset[str], tuple[str, ...]], list[str]] = {}

    def file(self, path: str) -> File | None:
        if path not in self._files:
            mode, oid = self._entry(path)
            self._files[path] = self._repo.file(path, mode, oid) if mode not in ("", _FOLDER) else None
        return self._files[path]

    def _entry(self, path: str) -> tuple[str, str]:
        folder, _, name = path.rpartition("/")
        return self._listing(folder).get(name, ("", "")) if not path.startswith("/") else ("", "")

    def _listing(self, folder: str) -> dict[str, tuple[str, str]]:
        if folder not in self._folders:
            mode, oid = self._entry(folder) if folder else (_FOLDER, f"{self._commit}^{{tree}}")
            data = self._repo.objects.read(oid) if mode == _FOLDER else b""
            records = re.findall(rb"(?s)0*(\d+) ([^\0]+)\0(.{%d})" % (len(self._commit) // 2), data)
            self._folders[folder] = {decode_path(name): (mode.decode(), oid.hex()) for mode, name, oid in records}
        return self._folders[folder]

    def paths(self) -> Collection[str]:
        return self._paths

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(fields(self._repo.run("ls-tree", "-r", "-z", "--name-only", "--full-tree", self._commit)))

    def grep(self, words: Collection[str], suffixes: tuple[str, ...] = ()) -> list[str]:
        wanted = frozenset(word for word in words if word and "\n" not in word and "\0" not in word)
        if (wanted, suffixes) not in self._greps:
            ordered = sorted(wanted)
            chunks = [ordered[i : i + _WORDS_A_PATTERN] for i in range(0, len(ordered), _WORDS_A_PATTERN)]
            self._greps[wanted, suffixes] = sorted({path for chunk in chunks for path in self._grep(chunk, suffixes)})
        return self._greps[wanted, suffixes]

    def _grep(self, words: list[str], suffixes: tuple[str, ...]) -> list[str]:
        command = ("grep", "-l", "-z", "--text", "--no-color", "--no-recurse-submodules", "-f", "-")
        pathspecs = [f"*{suffix}" for suffix in suffixes] or [f":(exclude)*{suffix}" for suffix in MEDIA]
        where = (self._commit, "--", *pathspecs)
        # One alternation is far quicker than many fixed strings, but git may be built without PCRE.
        done = self._repo.attempt(*command, "-P", *where, stdin=encode_path("|".join(map(re.escape, words))))
        if done.returncode not in (0, 1):
            done = self._repo.attempt(*command, "-F", *where, stdin=encode_path("\n".join(words)))
        if done.returncode not in (0, 1) or b"error:" in done.stderr:
            raise failure("grep", done.stderr)
        return [item[len(self._commit) + 1 :] for item in fields(done.stdout)]
