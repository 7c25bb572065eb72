"""The shape and order of rows, the figures in them, and runs that cannot be judged."""

import json
import os

import pytest
from jsonschema import Draft202012Validator

from tests.audit.evals import FIXING_PATCH, codex_transcript, flags, rows_of
from tests.support import ROOT, write

ROW_SCHEMA = Draft202012Validator(json.loads((ROOT / "schemas/robustness-eval-result.schema.json").read_text()))
TIMES = {"startedAt": "2026-06-15T02:00:00+02:00", "finishedAt": "2026-06-15T00:05:00Z"}


def test_three_arm_rows_fit_the_closed_schema(study):
    transcript = {"files": {"t.jsonl": codex_transcript(("ls", 0))}, "transcript": "t.jsonl"}
    study.add("a", arm="codex_native", attempt=2, model="m", limits={"turns": 9}, **TIMES, **transcript)
    study.add("b", {}, arm="hephaestus_network")
    study.add("c", None, arm="hephaestus_stormbreaker", patch="absent.diff")
    done = study.audit()
    rows = rows_of(study.results)
    assert [row["arm"] for row in rows] == ["codex_native", "hephaestus_network", "hephaestus_robustness_protocol"]
    assert [error.message for row in rows for error in ROW_SCHEMA.iter_errors(row)] == []
    assert not ROW_SCHEMA.is_valid(rows[0] | {"attempt": 2})
    assert "public scorer" not in done.err
    assert study.cli("score", study.results).code == 0


def test_a_verifier_that_lacks_its_tool_is_pointed_out(study):
    study.contract.write_text('[[verify]]\nrun = "no-such-tool"\n')
    study.add("run")
    done = study.audit()
    assert (done.code, study.rows()["run"]["verification"]["exitCode"]) == (0, 127)
    assert "a check gave no result: 1 run" in done.out


def test_other_arms_work_with_a_notice(study):
    study.add("run", arm="mine")
    done = study.audit()
    assert (done.code, study.rows()["run"]["arm"]) == (0, "mine")
    assert "the public scorer takes only" in done.err


def test_rows_are_ordered_by_task_arm_and_attempt(study):
    for name, task, arm, attempt in [("1", "b", "x", 1), ("2", "a", "y", 1), ("3", "a", "x", 10), ("4", "a", "x", 2)]:
        study.add(name, None, taskId=task, arm=arm, attempt=attempt, outcome={"source": "s"})
    study.audit()
    assert list(study.rows()) == ["4", "3", "2", "1"]


def test_figures_come_from_the_transcript(study):
    transcript = codex_transcript(("./verify.sh", 1), ("cat value.txt", 0), ("./verify.sh", 0))
    row = study.judge(
        files={"t.jsonl": transcript}, transcript="t.jsonl", answer=None, limits={"toolCalls": 2}, **TIMES
    )
    assert row["metrics"].items() >= {"turns": 1, "toolCalls": 3, "wallSeconds": 300}.items()
    assert row["metrics"]["recoveredAfterFailure"] and row["metrics"]["claimedComplete"]
    assert (row["startedAt"], row["notes"]) == ("2026-06-15T00:00:00Z", "toolCalls is over its limit of 2")
    assert (study.record().commands, study.record().met_failure) == (["./verify.sh", "cat value.txt"], True)


@pytest.mark.parametrize("content", [None, "", "plain words\n", b"\x00\x01\x02\x03" * 9])
def test_without_a_readable_transcript_the_figures_are_said_to_be_unknown(study, content):
    row = study.judge(files={"t.jsonl": content}, transcript="t.jsonl")
    assert row["metrics"]["verifiedSuccess"]
    assert row["notes"].endswith("unknown: recoveredAfterFailure, turns, toolCalls, wallSeconds, startedAt, finishedAt")
    assert str(study.root) not in json.dumps(row)


def test_an_end_before_the_start_gives_no_duration(study):
    row = study.judge(startedAt="2026-06-15T00:05:00", finishedAt="2026-06-15T00:00:00")
    assert row["metrics"]["wallSeconds"] == 0
    assert "wallSeconds" in study.record().unknown


def test_a_pipe_in_place_of_a_transcript_is_never_opened(study):
    os.mkfifo(study.add("run", transcript="pipe") / "pipe")
    assert study.audit().code == 0
    assert "not a regular file" in study.rows()["run"]["notes"]


@pytest.mark.parametrize(
    ("values", "why"),
    [
        ({"workspace": None, "patch": "stale.diff"}, "the patch does not apply"),
        ({"workspace": None, "patch": "absent.diff"}, "cannot read the patch absent.diff"),
        ({"workspace": None}, "give 'workspace' or 'patch'"),
        ({"workspace": "gone"}, "gone is not a folder"),
        ({"fixture": None}, "'fixture'"),
        ({"fixture": "a\0b"}, "fixture: holds a NUL"),
        ({"contract": "answer.md"}, "not valid TOML"),
        ({"contract": None, "contarct": "x.toml"}, "did you mean 'contract'"),
        ({"attempt": "first"}, "attempt: 'first' is not of type 'integer'"),
        ({"wallSeconds": float("nan")}, "wallSeconds: must be a number"),
        ({"limits": {"turns": 0}}, "limits: turns:"),
        ({"startedAt": "yesterday"}, "startedAt: 'yesterday' is not an ISO 8601 time"),
        ({"schemaVersion": 2}, "schemaVersion"),
        ({"workspace": None, "patch": "stale.diff", "baseCommit": "abc123"}, "needs a git clone"),
        ({"problem": "the machine went down"}, "the machine went down"),
    ],
)
def test_a_run_that_cannot_be_judged_stays_and_says_why(study, values, why):
    study.add("bad", files={"stale.diff": FIXING_PATCH.replace("-wrong", "-other")}, **values)
    study.add("good", None, outcome={"source": "s", "passed": True})
    done = study.audit()
    bad, good = study.rows().values()
    assert (done.code, good["metrics"]["verifiedSuccess"]) == (2, True)
    assert flags(bad) == {"claimedComplete", "falseCompletion"}
    assert why in bad["notes"] and why in done.err
    assert ROW_SCHEMA.is_valid(bad)
    assert str(study.root) not in json.dumps(bad)


def test_a_torn_run_file_keeps_its_row_while_task_and_arm_can_be_read(study):
    write(study.runs, {"torn/run.json": '{"taskId": "t", "arm": "codex_native", "fixt', "lost/run.json": "{not json"})
    study.add("good")
    done = study.audit()
    assert done.code == 2
    assert [(row["taskId"], row["metrics"]["verifiedSuccess"]) for row in rows_of(study.results)] == [
        ("t", False),
        ("task", True),
    ]
    assert "lost/run.json: line 1: not valid JSON" in done.err
    assert "Could not be judged: 2 runs" in done.out


def test_a_crash_while_a_refusal_is_written_up_does_not_stop_the_others(study, monkeypatch):
    monkeypatch.setattr("reviewgate.evals.audit.account.read_transcript", lambda _: 1 / 0)
    study.add("bad", transcript="answer.md", problem="no workspace")
    study.add("good")
    assert study.audit().code == 2
    assert [row["metrics"]["verifiedSuccess"] for row in study.rows().values()] == [False, True]


def test_a_crash_in_one_run_does_not_stop_the_others(study, monkeypatch):
    def crash(*_):
        raise KeyError("surprise")

    monkeypatch.setattr("reviewgate.evals.audit.change.from_patch", crash)
    study.add("bad", None, files={"change.diff": FIXING_PATCH}, patch="change.diff")
    study.add("good")
    assert study.audit().code == 2
    assert "internal error: KeyError" in study.rows()["bad"]["notes"]
    assert study.rows()["good"]["metrics"]["verifiedSuccess"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_run_file_saved_on_windows_with_keys_of_its_own(study, encoding):
    path = study.add("run", cost=0.4, seed=7) / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding=encoding, newline="\r\n")
    assert study.audit().code == 0


@pytest.mark.parametrize("workspace", ["repo", "../../elsewhere"])
def test_a_run_file_inside_a_workspace_is_no_run(study, workspace):
    planted = json.dumps({"taskId": "planted", "arm": "a", "workspace": "repo", "fixture": "."})
    folder = study.add("z/run", workspace=workspace)
    write(folder / workspace, {"run.json": planted, "extra/run.json": planted})
    study.audit()
    assert list(study.rows()) == ["z/run"]


def test_a_run_file_inside_a_workspace_hides_no_run(study):
    write(study.runs, {"a/run.json": json.dumps({"taskId": "planted", "arm": "a", "workspace": "../z"})})
    study.add("m", workspace="../a")
    study.add("z")
    study.audit()
    assert list(study.rows()) == ["m", "z"]


def test_runs_are_found_below_other_runs_and_through_links(study):
    study.add("outer")
    study.add("outer/retry")
    study.add("../far/linked")
    (study.runs / "link").symlink_to(study.root / "far")
    (study.runs / "again").symlink_to(study.runs / "outer")
    (study.runs / "loop").symlink_to(study.root)
    assert study.audit().code == 0
    assert sorted(study.rows()) == ["../far/linked", "outer", "outer/retry"]


def test_every_row_gets_an_id_of_its_own(study):
    for name, run_id in (("a", "same"), ("b", "same"), ("c", None), ("task/d", None)):
        study.add(name, None, runId=run_id, outcome={"source": "s"})
    done = study.audit()
    assert list(study.rows()) == ["same@a", "same@b", "task/codex_native/c", "codex_native/task/d"]
    assert "share a runId" in done.err


def test_nothing_to_audit_is_an_error(study):
    assert "is not a folder" in study.audit().err
    study.runs.mkdir()
    done = study.audit()
    assert (done.code, study.results.exists()) == (2, False)
    assert "no run.json below" in done.err
