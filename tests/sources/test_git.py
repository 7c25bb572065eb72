import os
import subprocess

import pytest

from reviewgate import GateError
from reviewgate.model.tree import FileMode
from reviewgate.sources import git
from tests.sources.helpers import change_of, paths, summary
from tests.support import Repository


def test_working_tree_has_untracked_files_and_not_ignored_ones(repo):
    repo.commit({".gitignore": "*.log\n", "a.txt": "1\n", "b.txt": "2\n", "same.txt": "3\n"})
    repo.write({"a.txt": "1\nmore\n", "b.txt": None, "new/c.txt": "c\n", "x.log": "noise\n"})
    os.utime(repo.root / "same.txt", (1, 1))
    assert summary(change_of(repo)) == [
        ("a.txt", "a.txt", [(2, "more")]),
        ("b.txt", None, []),
        (None, "new/c.txt", [(1, "c")]),
    ]


def test_staged_reads_everything_from_the_index(repo):
    repo.commit({"a.txt": "1\n", "caller.txt": "old name\n"}).stage({"a.txt": "staged\n"})
    repo.write({"a.txt": "on disk\n", "caller.txt": "new name\n", "loose.txt": "x\n", "intended.txt": "x\n"})
    repo.git("add", "-N", "intended.txt")
    change = change_of(repo, staged=True)
    assert summary(change) == [("a.txt", "a.txt", [(1, "staged")])]
    assert change.after.grep(["old name"]) == ["caller.txt"]
    assert paths(change_of(repo)) == ["a.txt", "caller.txt", "intended.txt", "loose.txt"]


def test_edit_that_was_staged_and_undone_on_disk_is_no_change(repo):
    repo.commit({"a.txt": "1\n", "b.txt": "2\n"}).stage({"a.txt": "2\n"}).write({"a.txt": "1\n"})
    repo.git("rm", "-q", "--cached", "b.txt")
    assert paths(change_of(repo)) == []


@pytest.mark.parametrize(
    ("arguments", "blocked"), [(["-a"], True), (["guarded.txt"], True), (["free.txt"], False), ([], False)]
)
@pytest.mark.parametrize("linked", [False, True], ids=["main", "linked worktree"])
def test_hook_reads_the_index_that_git_names(repo, tmp_path, arguments, blocked, linked):
    repo.commit({"reviewgate.toml": '[scope]\nprotect = ["guarded.txt"]\n', "guarded.txt": "1\n", "free.txt": "1\n"})
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\nexec reviewgate check --staged --only scope\n"})
    if linked:
        repo.git("worktree", "add", "-q", tmp_path / "linked")
        repo = Repository(tmp_path / "linked", init=False)
    repo.stage({"free.txt": "2\n"}).write({"guarded.txt": "2\n"})
    done = subprocess.run(["git", "commit", "-m", "x", *arguments], cwd=repo.root, capture_output=True, text=True)
    assert ("scope/protected" in done.stderr, done.returncode) == (blocked, int(blocked))


def test_a_hooks_variables_do_not_reach_another_repository(repo, tmp_path, monkeypatch):
    other = Repository(tmp_path / "other").commit({"o.txt": "1\n"})
    repo.commit({"a.txt": "1\n"}).stage({"a.txt": "2\n"})
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other.root / ".git/index"))
    assert paths(change_of(repo, staged=True)) == ["a.txt"]


@pytest.mark.parametrize("source", [{}, {"staged": True}, {"base": "HEAD"}])
def test_diff_settings_change_nothing(repo, source):
    repo.commit({".gitattributes": "a.txt -diff\nb.txt diff=hide\n", "a.txt": "1\n", "b.txt": "1\n", "c.txt": "word\n"})
    settings = {"diff.external": "false", "diff.hide.textconv": "true", "diff.noprefix": "true", "color.ui": "always"}
    for name, value in (settings | {"grep.patternType": "extended", "diff.renames": "copies"}).items():
        repo.git("config", name, value)
    change = change_of(repo.stage({"a.txt": "1\n2\n", "b.txt": "3\n"}), **source)
    assert summary(change) == [("a.txt", "a.txt", [(2, "2")]), ("b.txt", "b.txt", [(1, "3")])]
    assert change.before.grep(["1", "wor", "a.(b"]) == ["a.txt", "b.txt", "c.txt"]


def test_autocrlf_leaves_untouched_files_alone(repo):
    repo.commit({"a.txt": "1\n2\n", "b.txt": "1\n2\n"}).git("config", "core.autocrlf", "true")
    change = change_of(repo.write({"a.txt": b"1\r\n2\r\n", "b.txt": b"1\r\n3\r\n"}))
    assert summary(change) == [("b.txt", "b.txt", [(2, "3")])]
    assert change.after.file("b.txt").data == b"1\n3\n"


def test_a_file_stored_as_a_pointer_is_no_change(repo):
    pointer = "version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\nsize 4\\n"
    repo.git("config", "filter.lfs.clean", f"printf '{pointer}' $(git hash-object --stdin)")
    repo.commit({".gitattributes": "*.bin filter=lfs\n", "model.bin": "data"})
    os.utime(repo.root / "model.bin", (1, 1))
    assert paths(change_of(repo)) == []
    (file,) = change_of(repo.stage({"model.bin": "more"}), staged=True)
    assert file.new.problem.reason == "Git LFS object"


def test_sparse_checkout_deletes_nothing(repo):
    repo.commit({"in/a.txt": "1\n", "out/b.txt": "needle\n"}).git("sparse-checkout", "set", "in")
    change = change_of(repo.write({"in/a.txt": "2\n"}))
    assert (paths(change), change.after.grep(["needle"])) == (["in/a.txt"], ["out/b.txt"])
    assert change_of(repo, all=True).after.text("out/b.txt") == "needle\n"


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_index_flags_hide_no_edit(repo, flag):
    repo.commit({"a.txt": "1\n", "b.txt": "1\n"}).git("update-index", flag, "a.txt", "b.txt")
    assert paths(change_of(repo.write({"a.txt": "2\n"}))) == ["a.txt"]


def test_a_replaced_commit_does_not_move_the_base(repo):
    repo.commit({"a.txt": "1\n"}).commit({"a.txt": "2\n"})
    later = repo.git("rev-parse", "HEAD").decode().strip()
    repo.git("reset", "-q", "--soft", "HEAD~")
    repo.git("replace", "-f", "HEAD^{tree}", f"{later}^{{tree}}")
    assert paths(change_of(repo, staged=True)) == ["a.txt"]


@pytest.mark.parametrize("source", [{}, {"staged": True}, {"all": True}])
def test_no_commit_yet(repo, source):
    assert summary(change_of(repo.stage({"a.txt": "1\n"}), **source)) == [(None, "a.txt", [(1, "1")])]


def test_sha256_repository(tmp_path):
    repo = Repository(tmp_path, init=False)
    repo.git("init", "-q", "--object-format=sha256")
    assert summary(change_of(repo.commit({"d/a.txt": "1\n"}).write({"d/a.txt": "2\n"})))[0][2] == [(1, "2")]


def test_subfolder_judges_the_whole_repository(repo):
    repo.commit({"sub/a.txt": "1\n", "b.txt": "1\n"}).write({"sub/a.txt": "2\n", "b.txt": "2\n"})
    assert paths(change_of(Repository(repo.root / "sub", init=False))) == ["b.txt", "sub/a.txt"]


def test_submodule_is_listed_and_can_be_judged_itself(repo, tmp_path):
    library = Repository(tmp_path / "library").commit({"l.txt": "1\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib")
    repo.commit()
    inner = Repository(repo.root / "lib", init=False).write({"l.txt": "2\n"})
    assert (paths(change_of(repo)), paths(change_of(inner))) == ([], ["l.txt"])
    inner.commit()
    (file,) = change_of(repo)
    assert (file.path, file.new.problem.reason) == ("lib", "submodule")


@pytest.mark.parametrize("source", [{}, {"staged": True}])
def test_a_merge_is_blamed_only_for_what_it_adds(repo, source):
    middle = "".join(f"{n}\n" for n in range(9))
    repo.commit({"both.txt": middle, "clash.txt": "x\n", "old.txt": "old\n"}).git("checkout", "-qb", "other")
    repo.commit({"both.txt": middle + "theirs\n", "clash.txt": "theirs\n", "theirs.txt": "t\n", "old.txt": None})
    repo.git("checkout", "-q", "main")
    repo.commit({"both.txt": "ours\n" + middle, "clash.txt": "ours\n"}).git("merge", "other", check=False)
    unresolved = change_of(repo, **source)
    assert "clash.txt" in [*paths(unresolved), *(file.path for file in unresolved.unchecked)]
    change = change_of(repo.stage({"clash.txt": "ours\ntheirs\nmine\n"}), **source)
    assert summary(change) == [("clash.txt", "clash.txt", [(3, "mine")])]
    assert list(change.after.paths()) == ["both.txt", "clash.txt", "theirs.txt"]


def test_base_starts_at_the_merge_base(repo):
    repo.commit({"a.txt": "1\n"}).git("checkout", "-qb", "topic")
    repo.commit({"passing.txt": "p\n"}).commit({"passing.txt": None, "b.txt": "b\n"}).git("checkout", "-q", "main")
    repo.commit({"later.txt": "l\n"}).git("checkout", "-q", "topic")
    repo.write({"loose.txt": "x\n"})
    assert paths(change_of(repo, base="main")) == ["b.txt", "loose.txt"]
    change = change_of(repo, base="main", head="topic")
    assert paths(change) == ["b.txt"]
    assert [paths(step) for _, step in change.commits()] == [["passing.txt"], ["b.txt", "passing.txt"]]


def test_shallow_clone_names_the_fetch_that_mends_it(repo, tmp_path):
    repo.commit({"a.txt": "1\n"}).git("checkout", "-qb", "topic")
    repo.commit({"b.txt": "1\n"}).git("checkout", "-q", "main")
    repo.commit({"c.txt": "1\n"}).git("clone", "-q", "--depth=1", "-b", "topic", repo.root.as_uri(), tmp_path / "ci")
    clone = Repository(tmp_path / "ci", init=False)
    with pytest.raises(GateError, match="git fetch") as unknown:
        change_of(clone, base="origin/main")
    clone.git("fetch", "-q", "--depth=1", "origin", "main:refs/remotes/origin/main")
    with pytest.raises(GateError, match=r"no merge base.*git fetch --unshallow"):
        change_of(clone, base="origin/main")
    clone.git(*str(unknown.value).split("`")[1].split()[1:])
    assert paths(change_of(clone, base="origin/main")) == ["b.txt"]


def test_renames_and_modes(repo):
    body = "".join(f"line {n}\n" for n in range(10))
    repo.commit({"old.txt": body, "run.sh": "true\n", "gone.txt": "other\n"})
    (repo.root / "run.sh").chmod(0o755)
    change = change_of(repo.write({"old.txt": None, "new.txt": body + "more\n", "gone.txt": None, "z.txt": "z\n"}))
    assert summary(change) == [
        ("gone.txt", None, []),
        ("old.txt", "new.txt", [(11, "more")]),
        ("run.sh", "run.sh", []),
        (None, "z.txt", [(1, "z")]),
    ]
    repo.git("config", "core.fileMode", "false")
    assert "run.sh" not in paths(change_of(repo))


def test_files_and_folders_trade_places(repo):
    repo.commit({"a": "file\n", "b/inner.txt": "inner\n"}).write({"a": None, "b/inner.txt": None})
    (repo.root / "b").rmdir()
    assert paths(change_of(repo.write({"a/x.txt": "x\n", "b": "now a file\n"}))) == ["a", "a/x.txt", "b", "b/inner.txt"]


@pytest.mark.parametrize(
    "name", ["a b.txt", 'q"uo\\te.txt', "日本語.txt", "tab\tnew\nline.txt", "caf\udce9.txt", "-n", ":x"]
)
@pytest.mark.parametrize("source", [{}, {"staged": True}, {"all": True}])
def test_odd_paths(repo, name, source):
    repo.commit({name: "needle\n"}).write({name: "2\n"})
    change = change_of(repo.stage() if source else repo, **source)
    assert [(file.path, file.added_lines()) for file in change] == [(name, [(1, "2")])]
    assert change.trusted.grep(["needle"]) == [name]


@pytest.mark.parametrize("source", [{}, {"all": True}])
def test_symlinks_and_fifos_are_never_opened(repo, tmp_path, source):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "a.txt").write_text("private\n")
    repo.commit({"pipe": "x\n", "dir/a.txt": "1\n"}).write({"pipe": None, "dir/a.txt": None})
    (repo.root / "dir").rmdir()
    (repo.root / "dir").symlink_to(outside)
    (repo.root / "link").symlink_to(outside / "a.txt")
    os.mkfifo(repo.root / "pipe")
    after = change_of(repo, **source).after
    assert list(after.paths()) == ["dir", "link", "pipe"]
    assert (after.file("link").kind, after.text("link")) == (FileMode.SYMLINK, str(outside / "a.txt"))
    assert after.file("pipe").problem.reason == "not a regular file"


def test_the_repository_is_not_written_to(repo):
    repo.commit({"a.txt": "1\n", "b.txt": "1\n"}).write({"a.txt": "2\n", "c.txt": "3\n"})
    os.utime(repo.root / "b.txt", (1, 1))

    def state():
        return {path: path.read_bytes() for path in repo.root.rglob("*") if path.is_file()}

    before = state()
    summary(change_of(repo))
    assert state() == before


def test_blobs_are_read_by_one_process(repo, monkeypatch):
    repo.commit({f"{n}.txt": f"{n}\n" for n in range(60)}).stage({f"{n}.txt": f"{n}!\n" for n in range(60)})
    started = []
    original = subprocess.Popen.__init__
    monkeypatch.setattr(subprocess.Popen, "__init__", lambda *a, **k: started.append(a) or original(*a, **k))
    assert len(summary(change_of(repo, staged=True))) == 60
    assert len(started) <= 4


def test_a_missing_object_is_an_error_and_not_an_empty_file(repo):
    repo.commit({"a.txt": "1\n"}).stage({"a.txt": "2\n"}).write({"a.txt": "3\n"})
    oid = repo.git("rev-parse", ":a.txt").decode().strip()
    (repo.root / ".git/objects" / oid[:2] / oid[2:]).unlink()
    with pytest.raises(GateError, match="cannot read object"):
        summary(change_of(repo, staged=True))


def test_a_blob_past_the_limit_is_unchecked_and_the_next_is_read(repo, monkeypatch):
    monkeypatch.setattr(git, "FILE_BYTES", 1000)
    repo.stage({"big.txt": "x" * 2000, "small.txt": "s\n"}).write({"big.txt": None, "small.txt": None})
    big, small = change_of(repo, staged=True)
    assert big.new.problem.reason.startswith("larger than")
    assert small.new.text == "s\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"staged": True, "all": True}, "not both --staged and --all"),
        ({"head": "HEAD"}, "--head needs --base"),
        ({"before": "x"}, "go together"),
        ({"base": "--output=x"}, "names no commit"),
    ],
)
def test_bad_calls(repo, source, message):
    with pytest.raises(GateError, match=message):
        change_of(repo.commit({"a": "1"}), **source)


def test_a_search_reads_the_same_files_in_git_and_on_disk(repo):
    files = dict.fromkeys(["a.txt", "d/b.py", "d/c.png", "d/de.po", "Makefile"], "a needle")
    on_disk, in_git = change_of(repo.write(files)).after, change_of(repo.commit()).after
    for tree in (on_disk, in_git):
        assert tree.grep(["needle"]) == ["Makefile", "a.txt", "d/b.py"]
        assert tree.grep(["needle"], (".py",)) == ["d/b.py"]
        many = [f"word{n}" for n in range(500)]
        assert tree.grep(many) == []
        assert tree.grep([*many, "eedl"], (".py",)) == tree.grep([*many, "a n"], (".py",)) == ["d/b.py"]


def test_a_range_in_place_of_a_commit_is_explained(repo, cli):
    repo.commit({"a.txt": "1\n"}).commit({"a.txt": "2\n"})
    done = cli("check", "--base", "HEAD~1...HEAD", cwd=repo.root)
    assert (done.code, "is a range" in done.err) == (2, True)


@pytest.mark.parametrize("source", [(), ("--base", "HEAD")])
def test_an_earlier_report_is_no_part_of_the_change(repo, cli, source):
    repo.commit({"reviewgate.toml": '[scope]\nallow = ["a.txt"]\n'}).write({"a.txt": "1\n"})
    command = ("check", *source, "-o", "out.txt", "--report", "sarif=out.sarif")
    assert [cli(*command, cwd=repo.root).code for _ in range(2)] == [0, 0]
    repo.git("add", "out.txt")
    assert cli(*command).code == 1


@pytest.mark.parametrize("on_disk", ["other\n", "", None, "link", "pipe"])
def test_a_file_on_disk_stands_in_for_its_blob_only_if_it_is_that_blob(repo, on_disk):
    repo.commit({"kept.txt": "first\n", "a.txt": "1\n"}).stage({"a.txt": "2\n"})
    repo.write({"kept.txt": None if on_disk in ("link", "pipe") else on_disk})
    if on_disk == "link":
        (repo.root / "kept.txt").symlink_to("a.txt")
    elif on_disk == "pipe":
        os.mkfifo(repo.root / "kept.txt")
    assert change_of(repo, staged=True).after.text("kept.txt") == "first\n"
    assert change_of(repo, staged=True).after.grep(["first"]) == ["kept.txt"]
