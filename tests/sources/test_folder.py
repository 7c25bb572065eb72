import os

from reviewgate.sources import Source, load_change
from reviewgate.sources.folder import between_folders, folder_tree
from tests.sources.helpers import change_of, paths
from tests.support import write


def test_ignore_rules_agree_with_git(repo):
    rules = "deny/**\n!deny/**/\n!deny/**/*.md\n"
    rules += "*.log\n!keep.log\nbuild/\n/top.txt\ncache/*\n!cache/keep/\n!docs/\nlogs/**/deep\n\\#x\n"
    names = ["a.log", "keep.log", "build/x", "build/keep.log", "s/build/y", "top.txt", "s/top.txt", "cache/a", "#x"]
    names += [
        "cache/keep/a",
        "cache/keep/b.log",
        "docs/a.log",
        "docs/a.md",
        "s/b.log",
        "s/c.tmp",
        "logs/a/deep",
        "s2/build",
    ]
    names += ["deny/a/b.md", "deny/a/b.txt"]
    repo.write(dict.fromkeys(names, "x") | {".gitignore": rules, "s/.gitignore": "!b.log\n*.tmp\n"})
    assert list(folder_tree(repo.root).paths()) == paths(change_of(repo))


def test_all_works_outside_a_repository(tmp_path):
    write(tmp_path, {"a.txt": "1\n", "sub/b.txt": "2\n"})
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "up").symlink_to("..")
    change = load_change(Source(root=tmp_path, all=True))
    assert paths(change) == ["a.txt", "pipe", "sub/b.txt", "up"]
    assert change.after.file("pipe").problem


def test_a_new_ignore_rule_hides_nothing_silently(tmp_path):
    old = write(tmp_path / "old", {".gitignore": "*.log\n", "a.txt": "1\n"})
    new = write(tmp_path / "new", {".gitignore": "*.log\n*.txt\n", "a.txt": "2\n", "b.txt": "x\n", "c.log": "x\n"})
    change = between_folders(old, new)
    assert (paths(change), change.hidden) == ([".gitignore", "a.txt"], ("b.txt",))
    assert paths(between_folders(old, new, own_ignores=False)) == [".gitignore", "a.txt", "b.txt"]
