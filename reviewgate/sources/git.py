"""Git as small functions. Only plumbing is used, so no diff driver, colour or prefix setting can matter."""

import hashlib
import os
import re
import subprocess
import weakref
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple, cast

from reviewgate.model.disk import StrPath
from reviewgate.model.errors import GateError
from reviewgate.model.limits import FILE_BYTES, MIB
from reviewgate.model.search import SEARCHES_BEFORE_INDEX
from reviewgate.model.tree import UNSEARCHED, File, FileMode, Files, Tree, UnreadableError
from reviewgate.sources.disk import Disk, too_large

# A hook inherits these. They name its own repository, and must reach no other.
_LOCATION = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_DROPPED = tuple(f"GIT_{style}_PATHSPECS" for style in ("LITERAL", "GLOB", "NOGLOB", "ICASE"))
_SETTINGS = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_REPLACE_OBJECTS": "1", "LC_ALL": "C"}
# Page faults are a fifth of git's time on a large index. Only glibc reads this.
_LARGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
_FOLDER, _SUBMODULE = "40000", FileMode.SUBMODULE.value
_MODES = {mode.value: mode for mode in FileMode if mode is not FileMode.SPECIAL}
_SMALL_INDEX = 200_000  # bytes, or some 1,500 files
_WORDS_A_PATTERN = 400  # PCRE refuses much longer alternations
_FEW_WORDS = 20  # git looks for more than these in less time than one pass a word takes
_MANY_WORDS = 1200  # past these it is slower again, since its time grows with their number
_FILES_KEPT, _BYTES_KEPT = 5000, 32 * MIB
_CHECKED_OUT = 4 * MIB  # a larger file on disk is often LFS content, which is not the blob
_ASKED_AT_ONCE = 50  # objects; their names must fit into a pipe


def decode_path(raw: bytes) -> str:
    return raw.decode("utf-8", "surrogateescape")


def encode_path(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def fields(output: bytes) -> list[str]:
    """The items of NUL-terminated output."""
    return decode_path(output).split("\0")[:-1]


def blob_id(data: bytes, length: int) -> str:
    digest = (hashlib.sha1 if length == 40 else hashlib.sha256)(b"blob %d\0" % len(data))
    digest.update(data)
    return digest.hexdigest()


def kind_of(mode: str) -> FileMode:
    return _MODES.get(mode) or FileMode.FILE


class Delta(NamedTuple):
    """One record of a raw diff."""

    path: str
    old: File | None
    new: File | None
    unmerged: bool


class Repo:
    def __init__(self, root: Path, git_dir: Path, env: dict[str, str], head: str | None) -> None:
        self.root = root
        self.git_dir = git_dir
        self._is_small = not (index := git_dir / "index").is_file() or index.stat().st_size <= _SMALL_INDEX
        self.env = env if self._is_small else _LARGE_PAGES | env
        self.head = head  # None before the first commit
        self._disk = Disk(root)
        self._readers: dict[int, Objects] = {}
        self._fetched: set[tuple[str, ...]] = set()

    @classmethod
    def discover(cls, start: StrPath | None = None) -> "Repo | None":
        """The repository that holds `start`, or None when there is none."""
        folder = Path(start or ".").resolve()
        if not folder.is_dir():
            raise GateError(f"{start} is not a folder")
        env = _environment()
        if folder == Path.cwd():
            env |= {name: os.path.abspath(os.environ[name]) for name in _LOCATION if os.environ.get(name)}
        done = _run(["rev-parse", "--show-toplevel", "--absolute-git-dir", "--verify", "-q", "HEAD"], folder, env)
        lines = decode_path(done.stdout).split("\n")[:-1]
        if len(lines) < 2:
            if b"not a git repository" in done.stderr:
                return None
            raise failure("rev-parse", done.stderr)
        return cls(Path(lines[0]), Path(lines[1]), env, lines[2] if len(lines) > 2 else None)

    @classmethod
    def bare(cls, folder: Path) -> "Repo":
        """A clone with no working tree, whose commits can be read."""
        return cls(folder, folder, _environment() | {"GIT_DIR": str(folder)}, None)

    @classmethod
    def require(cls, start: StrPath | None) -> "Repo":
        if repo := cls.discover(start):
            return repo
        raise GateError(f"{start or 'this folder'} is not in a git repository")

    def run(self, *arguments: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes:
        """Git's output. Any exit status outside `ok` is an error, never an empty result."""
        done = self.attempt(*arguments, stdin=stdin)
        if done.returncode not in ok:
            raise failure(arguments[0], done.stderr)
        return done.stdout

    def attempt(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return _run(list(arguments), self.root, self.env, stdin)

    def commit(self, ref: str) -> str | None:
        """The commit that `ref` names."""
        found = self.run("rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}", ok=(0, 1))
        return found.decode().strip() or None

    def merging(self) -> list[str]:
        """The commits that are being merged into `HEAD`. A pre-merge-commit hook has only git's variables for them."""
        if (record := self.git_dir / "MERGE_HEAD").is_file():
            return record.read_text(encoding="ascii").split()
        named = (name.removeprefix("GITHEAD_").lower() for name in self.env if name.startswith("GITHEAD_"))
        return [commit for commit in named if self.commit(commit)]

    @cached_property
    def empty_tree(self) -> str:
        return self.run("hash-object", "-t", "tree", "--stdin").decode().strip()

    def tree(self, commit: str | None, unlike_index: Collection[str] | None = None) -> Tree:
        return GitTree(self, commit, unlike_index) if commit else Files()

    def file(self, path: str, mode: str, oid: str) -> File | None:
        """A file whose content git holds; None for the mode of a path that does not exist."""
        if mode == "000000":
            return None
        if mode == _SUBMODULE:
            return submodule(path, oid)
        return File(path, kind_of(mode), lambda: self.checked_out(path, oid) or self.objects.read(oid), oid)

    def checked_out(self, path: str, oid: str) -> bytes | None:
        """A blob from the file on disk, if that hashes to its id. Git takes several times as long to unpack it."""
        data = self._disk.peek(path, _CHECKED_OUT)
        return data if data and blob_id(data, len(oid)) == oid else None

    def is_at_hand(self, commit: str) -> bool:
        """Whether that commit's files are likely on the disk, and few."""
        return commit == self.head and self._is_small

    def diff(self, command: str, *arguments: str) -> list[Delta]:
        """The records of `git diff-index` or `git diff-tree`."""
        options = ("-r", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty")
        if self.is_partial:
            self.fetch_missing(command, *arguments, "--")
        return list(self._deltas(fields(self.run(command, *options, *arguments, "--"))))

    @cached_property
    def is_partial(self) -> bool:
        """Whether the clone was made with `--filter`, so that git fetches each file when it is first read."""
        link = self.git_dir / "commondir"
        common = self.git_dir / decode_path(link.read_bytes()).rstrip("\n") if link.is_file() else self.git_dir
        return any((common / "objects" / "pack").glob("*.promisor"))

    def fetch_missing(self, command: str, *arguments: str) -> None:
        """To count a diff's lines, git fetches all the files that it lacks in one request."""
        if (command, *arguments) not in self._fetched:
            self._fetched.add((command, *arguments))
            self.attempt(command, "-r", "--shortstat", "--no-renames", *arguments)  # what stays missing fails later

    def _deltas(self, items: list[str]) -> Iterator[Delta]:
        for record, path in zip(items[::2], items[1::2], strict=True):
            old_mode, new_mode, old, new, status = record[1:].split()
            yield Delta(path, self.file(path, old_mode, old), self.file(path, new_mode, new), status == "U")

    @property
    def objects(self) -> "Objects":
        if (process := os.getpid()) not in self._readers:  # a forked copy must not share its parent's pipes
            self._readers[process] = Objects(self.root, self.env)
        return self._readers[process]


class GitTree(Tree):
    """The tree of one commit. A path is looked up folder by folder, so the cost follows the paths asked for."""

    def __init__(self, repo: Repo, commit: str, unlike_index: Collection[str] | None = None) -> None:
        """Given the paths at which the index differs, that is searched for the rest, which spares git every folder."""
        self._unlike_index = unlike_index
        self._repo = repo
        self._commit = commit
        self._files: dict[str, File | None] = {}
        self._folders: dict[str, dict[str, tuple[str, str]]] = {}
        self._greps: dict[tuple[frozenset[str], tuple[str, ...]], list[str]] = {}
        self._loaded: dict[tuple[str, ...], bool] = {}

    def file(self, path: str) -> File | None:
        if path not in self._files:
            mode, oid = self._entry(path)
            self._files[path] = self._repo.file(path, mode, oid) if mode not in ("", _FOLDER) else None
        return self._files[path]

    def _entry(self, path: str) -> tuple[str, str]:
        if "_records" in vars(self) and (record := self._records.get(path)):
            mode, _, oid = record.split()
            return mode, oid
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
        return sorted(self._records)

    @cached_property
    def _records(self) -> dict[str, str]:
        """The mode, type and name of each path's object."""
        listing = fields(self._repo.run("ls-tree", "-r", "-z", "--full-tree", self._commit))
        return {path: record for record, _, path in (item.partition("\t") for item in listing)}

    def grep(self, words: Collection[str], suffixes: tuple[str, ...] = ()) -> list[str]:
        wanted = frozenset(word for word in words if word and "\n" not in word and "\0" not in word)
        if (wanted, suffixes) not in self._greps:
            globs = [f"*{end}" for end in suffixes] or [f":(exclude)*{end}" for end in UNSEARCHED]
            if wanted and self._repo.is_partial:
                self._repo.fetch_missing("diff-tree", self._repo.empty_tree, self._commit, "--", *globs)
            if not wanted or self._is_quicker_here(len(wanted), suffixes):
                found = super().grep(wanted, suffixes)
            else:
                self._asked[suffixes] += 1
                ordered = sorted(wanted)
                chunks = [ordered[i : i + _WORDS_A_PATTERN] for i in range(0, len(ordered), _WORDS_A_PATTERN)]
                paths = {path for chunk in chunks for path in self._grep(chunk, globs)}
                found = sorted(paths.difference(self._unlike_index or ()).union(self._unstaged.grep(wanted, suffixes)))
            self._greps[wanted, suffixes] = found
        return self._greps[wanted, suffixes]

    @cached_property
    def _unstaged(self) -> Tree:
        return Files(filter(None, map(self.file, self._unlike_index or ())))

    def _is_quicker_here(self, words: int, suffixes: tuple[str, ...]) -> bool:
        """Git unpacks every file again for each search. Reading them costs little more, or less from the disk."""
        if words > _MANY_WORDS or self._asked[suffixes] >= SEARCHES_BEFORE_INDEX:
            return True
        is_repeated = self._asked.total() if "_records" in vars(self) else self._asked[suffixes]
        if words > _FEW_WORDS or not (is_repeated or self._repo.is_at_hand(self._commit)):
            return False
        if suffixes not in self._loaded:
            files = list(islice(self.searched(suffixes), _FILES_KEPT + 1))
            self._loaded[suffixes] = len(files) <= _FILES_KEPT and self._keep(files)
        return self._loaded[suffixes]

    def _keep(self, files: list[File]) -> bool:
        """Read the files, as far as they fit into memory. Returns whether all did."""
        room = _BYTES_KEPT - sum(len(vars(file).get("data") or b"") for file in files)
        for file in files:
            if room >= 0 and "data" not in vars(file) and (data := self._repo.checked_out(file.path, file.oid)):
                file.data, room = data, room - len(data)
        files = [file for file in files if "data" not in vars(file)]
        for start in range(0, len(files), _ASKED_AT_ONCE):
            some = files[start : start + _ASKED_AT_ONCE]
            for file, data in zip(some, self._repo.objects.read_many([file.oid for file in some], room), strict=True):
                if data is None:
                    return False
                file.data, room = data, room - len(data)
        return True

    def _grep(self, words: list[str], globs: list[str]) -> list[str]:
        prefix = f"{self._commit}:" if self._unlike_index is None else ""
        where = (self._commit if prefix else "--cached", "--", *globs)
        threads = f"--threads={max((os.cpu_count() or 1) - 1, 1)}"  # another job of the review has a core
        command = ("grep", "-l", "-z", "--text", "--no-color", "--no-recurse-submodules", threads, "-f", "-")
        # One alternation is far quicker than many fixed strings, but git may be built without PCRE.
        done = self._repo.attempt(*command, "-P", *where, stdin=encode_path("|".join(map(re.escape, words))))
        if done.returncode not in (0, 1):
            done = self._repo.attempt(*command, "-F", *where, stdin=encode_path("\n".join(words)))
        if done.returncode not in (0, 1) or b"error:" in done.stderr:
            raise failure("grep", done.stderr)
        return [item.removeprefix(prefix) for item in fields(done.stdout)]


def submodule(path: str, commit: str) -> File:
    def load() -> bytes:
        raise UnreadableError("submodule", text=False)

    return File(path, FileMode.SUBMODULE, load, commit)


class Objects:
    """Reads every object through one `git cat-file` process."""

    def __init__(self, root: Path, env: dict[str, str]) -> None:
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            ["git", "cat-file", "--batch"], cwd=root, env=env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        self._requests = cast(IO[bytes], process.stdin)
        self._answers = cast(IO[bytes], process.stdout)
        weakref.finalize(self, _stop, process).atexit = False  # it ends by itself when this program does

    def read(self, name: str) -> bytes:
        (data,) = self.read_many([name], FILE_BYTES)
        if data is None:
            raise too_large()
        return data

    def read_many(self, names: list[str], room: int) -> list[bytes | None]:
        """Together they take at most `room` bytes. None stands for each that did not fit."""
        try:
            self._requests.write("\n".join([*names, ""]).encode())
            self._requests.flush()
        except BrokenPipeError as error:
            raise GateError("git cat-file ended early; run `git fsck`") from error
        found: list[bytes | None] = []
        lost = []  # every answer is taken before an error is raised, or the next question would get it
        for name in names:
            header = self._answers.readline().split()
            size = int(header[2]) if len(header) == 3 else 0
            if size <= room:
                found.append(self._answers.read(size))
                room -= size
            else:
                found.append(None)
                for offset in range(0, size, MIB):
                    self._answers.read(min(MIB, size - offset))
            lost += [name] if len(header) != 3 or not self._answers.read(1) else []
        if lost:
            raise GateError(f"git cannot read object {lost[0]}; run `git fsck`")
        return found


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in (*_LOCATION, *_DROPPED)} | _SETTINGS


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    process.communicate()


def _run(
    arguments: list[str], folder: Path, env: dict[str, str], stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", *arguments], cwd=folder, env=env, input=stdin, capture_output=True, check=False)
    except FileNotFoundError as error:
        raise GateError("git is not installed, or not on PATH") from error


def failure(command: str, stderr: bytes) -> GateError:
    return GateError(f"git {command} failed: {stderr.decode(errors='replace').strip()}")
