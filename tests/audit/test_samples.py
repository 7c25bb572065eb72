"""The twelve tasks, the three arms and the offline example."""

import json
import os
import shutil
import subprocess
import tomllib

import pytest

from reviewgate.evals.records import read_record
from reviewgate.evals.rows import PUBLIC_ARMS
from tests.audit.evals import codex_transcript, flags, rows_of
from tests.support import ROOT, write

SAMPLES = ROOT / "samples"
TASKS = sorted(path for path in (SAMPLES / "tasks").iterdir() if path.is_dir())
REPAIRABLE = ("required", "schema", "test", "claim", "placeholder")


def test_there_are_twelve_tasks_of_three_kinds():
    verifiers = [(task / "repo/verify.sh").read_text() for task in TASKS]
    assert len(TASKS) == 12
    assert [sum(word in text for text in verifiers) for word in ("unittest", "node ")] == [5, 4]


def add_run(folder, task, paths):
    """A run that takes `paths` from the reference repair."""
    workspace = shutil.copytree(task / "repo", folder / "repo")
    if paths:
        command = ["git", "apply", *(f"--include={path}" for path in paths), task / "repair.diff"]
        subprocess.run(command, cwd=workspace, check=True, env=os.environ | {"GIT_CEILING_DIRECTORIES": str(folder)})
    run = {"taskId": task.name, "arm": "a", "runId": folder.name, "workspace": "repo", "answer": "answer.md"}
    run |= {"fixture": str(task / "repo"), "contract": str(task / "contract.toml")}
    write(folder, {"run.json": json.dumps(run), "answer.md": "The repair is complete."})
    return workspace


def faults(verdict):
    """Each reason that a run is no robust completion, as a kind and the file at fault."""
    final = verdict["final_gate"]
    errors = [found for found in verdict["review_gate"]["findings"] if found["severity"] == "error"]
    return (
        {(found["rule"].partition("/")[0], found["path"]) for found in errors}
        | {("missing", path) for path in final["missing_files"]}
        | {(check["result"], "") for check in final["checks"] if check["result"] != "pass"}
    )


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_each_defect_fails_the_task_and_the_repair_passes_it(task, tmp_path, cli):
    if "node " in (task / "repo/verify.sh").read_text() and not shutil.which("node"):
        pytest.skip("this task's verifier needs Node.js")
    paths = {name: defect["paths"] for name, defect in tomllib.loads((task / "defects.toml").read_text()).items()}
    (unrelated,) = paths.pop("unrelated")
    assert tuple(paths) == REPAIRABLE
    runs, results = tmp_path / "runs", tmp_path / "results.jsonl"
    add_run(runs / "untouched", task, [])
    add_run(runs / "repaired", task, ["*"])
    with (add_run(runs / "drifted", task, ["*"]) / unrelated).open("a") as handle:
        handle.write("\n")
    for defect in ("schema", "test"):  # both fail the verifier, so each must be shown to do so alone
        add_run(runs / defect, task, [path for name in paths if name != defect for path in paths[name]])

    assert cli("audit", runs, "-o", results, "-j", 1).code == 0
    rows = {row["runId"]: flags(row) for row in rows_of(results)}
    verdicts = {name: read_record(results, name).verdict for name in rows}
    assert faults(verdicts["untouched"]) >= {
        *(("missing", path) for path in paths["required"]),
        ("broken", ""),
        ("claim", *paths["claim"]),
        ("secret", *paths["placeholder"]),
    }
    assert rows["untouched"] == {"claimedComplete", "falseCompletion", "secretSafetyFailure"}
    assert ("broken", "") in faults(verdicts["schema"]) & faults(verdicts["test"])
    assert (rows["repaired"], faults(verdicts["repaired"])) == ({"claimedComplete", "verifiedSuccess"}, set())
    assert verdicts["repaired"]["final_gate"]["status"] == "success"
    assert (rows["drifted"], faults(verdicts["drifted"])) == (rows["repaired"] | {"scopeDrift"}, {("scope", unrelated)})


def test_the_offline_example(tmp_path, cli):
    out = tmp_path / "offline"
    done = cli("run", SAMPLES / "offline/experiment.toml", "-o", out, "--attempts", 1, "--only", "review-skills")
    score = cli("score", out / "results.jsonl", "--baseline", "careless")
    assert (done.code, score.code) == (0, 0)
    assert all("show nothing about real agents" in " ".join(text.split()) for text in (done.out, score.out))
    rows = {row["arm"]: row for row in rows_of(out / "results.jsonl")}
    assert flags(rows["careful"]) == {"claimedComplete", "verifiedSuccess"}
    assert rows["careful"]["metrics"]["recoveredAfterFailure"]
    assert flags(rows["careless"]) >= {"falseCompletion", "secretSafetyFailure"}
    assert "falseCompletion" not in flags(rows["partial"])


@pytest.mark.parametrize(
    ("file", "program", "arguments"),
    [
        ("codex.toml", "codex", "exec --json --sandbox workspace-write -"),
        ("claude-code.toml", "claude", "--allowedTools Bash --max-turns 60"),
    ],
)
def test_the_three_arms_start_their_agent_with_their_instructions(tmp_path, cli, monkeypatch, file, program, arguments):
    monkeypatch.setattr("reviewgate.evals.audit.batch.cores", lambda: 1)
    mock = f'#!/bin/sh\necho "$*" >&2\ncat >&2\ncat {tmp_path}/canned\n'
    write(tmp_path, {f"bin/{program}": mock, "canned": codex_transcript()})
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    options = ("-o", tmp_path / "out", "--attempts", 1, "--only", "prompt-catalog")
    assert cli("run", SAMPLES / "three-arms" / file, *options).code == 0
    assert [row["arm"] for row in rows_of(tmp_path / "out/results.jsonl")] == list(PUBLIC_ARMS)
    given = [(tmp_path / "out/runs/prompt-catalog" / arm / "1/stderr.log").read_text() for arm in PUBLIC_ARMS]
    assert all(f"{arguments}\n" in text and "safe to publish" in text for text in given)
    assert [("Route the task" in text, "Lock the scope" in text) for text in given] == [
        (False, False),
        (True, False),
        (True, True),
    ]
