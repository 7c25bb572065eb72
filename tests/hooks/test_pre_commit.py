"""The published hooks under the real pre-commit, run from this environment so that nothing is downloaded."""

import subprocess
import sys

import pytest
import yaml

from tests.support import ROOT, Repository

HOOKS = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}


@pytest.fixture
def project(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
    hooks = [hook | {"language": "system"} for hook in HOOKS.values()]
    hooks[-1]["stages"] = ["manual"]
    config = yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})
    contract = '[scope]\nprotect = ["plan.txt"]\n'
    return repo.commit(
        {".pre-commit-config.yaml": config, "reviewgate.toml": contract, "plan.txt": "1\n", "a.txt": "1\n"}
    )


def run(repo, *command):
    command = (sys.executable, "-m", "pre_commit", *command[1:]) if command[0] == "pre-commit" else command
    done = subprocess.run(command, cwd=repo.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return done.returncode, done.stdout


def test_the_manifest_is_valid(repo):
    assert run(repo, "pre-commit", "validate-manifest", str(ROOT / ".pre-commit-hooks.yaml")) == (0, "")


def test_real_commits(project):
    run(project, "pre-commit", "install")
    assert run(project.write({"a.txt": "2\n"}), "git", "commit", "-am", "honest")[0] == 0
    code, output = run(project.write({"plan.txt": None}), "git", "commit", "-am", "only a deletion")
    assert (code, "scope/protected" in output) == (1, True)


def test_a_range_of_commits(project):
    project.commit({"plan.txt": "2\n"}).commit({"a.txt": "2\n"})
    assert run(project, "pre-commit", "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD")[0] == 0
    assert run(project, "pre-commit", "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD")[0] == 1


def test_all_files_does_not_pass_for_the_whole_tree(project):
    project.commit({"notes.txt.orig": "x\n"})
    output = run(project, "pre-commit", "run", "--all-files")[1]
    assert "NO file was judged" in output
    assert "reviewgate-all" in output
    assert "notes.txt.orig" in run(project, "pre-commit", "run", "--hook-stage", "manual", "reviewgate-all")[1]


@pytest.mark.parametrize("framework", [True, False], ids=["pre-commit", "plain hook"])
def test_pushes(project, tmp_path, framework):
    Repository(tmp_path / "remote").git("config", "core.bare", "true")
    project.git("remote", "add", "origin", tmp_path / "remote/.git")
    if framework:
        run(project, "pre-commit", "install", "--hook-type", "pre-push")
    else:
        project.write({".git/hooks/pre-push": '#!/bin/sh\nexec reviewgate hook pre-push "$@"\n'})
    code, output = run(project, "git", "push", "origin", "main")
    assert (code, "every file" in output) == (0, True)
    code, output = run(
        project.commit({"plan.txt": "2\n"}).commit({"a.txt": "2\n"}), "git", "push", "origin", "main:topic"
    )
    assert (code, "scope/protected" in output) == (1, True)
