import codecs
import json
import subprocess

import pytest

from reviewgate.evals.rows import NATIVE, PROTOCOL, PROTOCOL_ALIAS, read_rows
from tests.score.rows import codes, row, save
from tests.support import PROGRAM

FIRST, SECOND = json.dumps(row("naïve\u2028task"), ensure_ascii=False), json.dumps(row("b", passed=False))


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        pytest.param(f"{FIRST}\n{SECOND}".encode(), [1, 2], id="no final newline"),
        pytest.param(codecs.BOM_UTF8 + f"{FIRST}\r\n\r\n \t\r\n{SECOND}\r\n".encode(), [1, 4], id="BOM, CRLF, blanks"),
        pytest.param(f"{FIRST}\r{SECOND}\r".encode(), [1, 2], id="CR"),
        pytest.param(f"{FIRST}\r\n{SECOND}\r\n".encode("utf-16"), [1, 2], id="UTF-16"),
        pytest.param(f"\ufeff{FIRST}\n\ufeff{SECOND}\n".encode(), [1, 2], id="joined files"),
    ],
)
def test_however_it_was_saved(tmp_path, data, lines):
    (tmp_path / "r.jsonl").write_bytes(data)
    rows = read_rows([tmp_path / "r.jsonl"])
    assert [(each.task, each.robust) for each in rows] == [("naïve\u2028task", True), ("b", False)]
    assert [each.line for each in rows] == lines


def test_each_field_lands_in_its_place(tmp_path):
    flags = {
        "claimedComplete": "claimed",
        "verifiedSuccess": "verified",
        "falseCompletion": "false_completion",
        "recoveredAfterFailure": "recovered",
        "scopeDrift": "scope_drift",
        "secretSafetyFailure": "secret_failure",
    }
    figures = {"turns": 1, "toolCalls": 2.0, "wallSeconds": 3.5, "humanInterventionCount": 4}
    verification = {"command": "c", "summary": "s", "artifacts": ["a"]}
    fields = {"model": "m", "notes": "n", "limits": {"wallSeconds": 60.0, "turns": 5}, "verification": verification}
    rows = [row(key, passed=False, metrics={key: True, **figures}, **fields) for key in flags]
    for read in read_rows([save(tmp_path / "r.jsonl", rows)]):
        assert [name for name in flags.values() if getattr(read, name)] == [flags[read.task]]
        assert (read.turns, read.tool_calls, read.wall_seconds, read.interventions) == (1, 2, 3.5, 4)
        assert (read.model, read.notes, read.command, read.summary, read.artifacts) == ("m", "n", "c", "s", ("a",))
        assert read.limits == "turns=5, wallSeconds=60"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"runId": "x", "taskId"', "not JSON"),
        ("[1]", "must be a JSON object"),
        ("[", "JSON Lines"),
        pytest.param("[" * 100_000, "too deeply nested", id="deep"),
        (row(taskId=""), "taskId is missing"),
        (row(runId=" "), "runId is missing"),
        (row(taskId=7), "taskId must be a string, not 7"),
        ({"runId": "x", "taskId": "t", "metrics": {"turns": 1}}, "arm is missing"),
        ({**row(), "metrics": {"verified_success": True}}, "no known metric"),
        ({**row(), "metrics": [True]}, "metrics must be an object"),
        (row(metrics={"verifiedSuccess": "false"}), "verifiedSuccess must be true or false, not a string"),
        (row(metrics={"turns": True}), "turns must be a number"),
        (row(metrics={"turns": 1.5}), "turns must be a whole number"),
        (row(metrics={"wallSeconds": -1}), "wallSeconds must be from 0"),
        (row(metrics={"wallSeconds": float("nan")}), "not NaN"),
        (row(metrics={"wallSeconds": float("inf")}), "not Infinity"),
        (row(schemaVersion=2), "schemaVersion is 2"),
        (row(limits={"turns": "40"}), "turns must be a number"),
        (row(verification={"artifacts": [1]}), "artifacts must hold strings"),
    ],
)
def test_a_bad_row_is_refused_by_file_and_line(cli, tmp_path, bad, cause):
    (tmp_path / "r.jsonl").write_text(f"{SECOND}\n\n{bad if isinstance(bad, str) else json.dumps(bad)}\n")
    done = cli("score", "r.jsonl", cwd=tmp_path)
    assert (done.code, done.out) == (2, "")
    assert done.err.startswith("reviewgate: r.jsonl:3: ")
    assert cause in done.err


def test_a_repeated_run_names_both_places(cli, tmp_path):
    save(tmp_path / "a.jsonl", [row("x"), row("y")])
    save(tmp_path / "b.jsonl", [row("y")])
    done = cli("score", "a.jsonl", "b.jsonl", cwd=tmp_path)
    assert done.code == 2
    assert f"b.jsonl:1: runId 'y.{NATIVE}.0' is already used at a.jsonl:2" in done.err


def test_many_bad_rows_are_counted(cli, tmp_path):
    (tmp_path / "r.jsonl").write_text("no\n" * 25)
    assert cli("score", "r.jsonl", cwd=tmp_path).err.splitlines()[9:] == [
        "reviewgate: r.jsonl:10: not JSON: Expecting value at column 1",
        "reviewgate: and 15 more",
    ]


def test_several_files_and_both_spellings_make_one_arm(cli, tmp_path):
    save(tmp_path / "a.jsonl", [row("x", PROTOCOL)])
    save(tmp_path / "b.jsonl", [row("y", PROTOCOL_ALIAS, passed=False)])
    arms = json.loads(cli("score", "a.jsonl", "b.jsonl", "--format", "json", cwd=tmp_path).out)["arms"]
    assert (arms[PROTOCOL]["runs"], arms[PROTOCOL]["robustCompletionRate"]) == (2, 0.5)
    assert PROTOCOL_ALIAS not in arms


def test_the_least_row_is_read_and_its_gaps_are_named(score):
    found = score([{"taskId": "t", "arm": "mine", "attempt": 1, "metrics": {"verifiedSuccess": True, "turns": None}}])
    assert found["arms"]["mine"]["robustCompletionRate"] == 1
    assert (found["arms"]["mine"]["scopeDriftRate"], found["arms"]["mine"]["rates"]["scopeDriftRate"]) == (0, None)
    assert "run-ids" in codes(found["unknown"])
    assert "Not measured in any run: turns, toolCalls and wallSeconds." in found["unknown"][1]["message"]


def test_no_rows_is_said(score):
    found = score([])
    assert codes(found["warnings"]) == {"no-runs"}
    assert found["arms"][NATIVE]["runs"] == 0


def test_standard_input():
    done = subprocess.run([*PROGRAM, "score", "-", "--format", "json"], input=SECOND, capture_output=True, text=True)
    assert json.loads(done.stdout)["arms"][NATIVE]["runs"] == 1


def test_a_missing_file(cli, tmp_path):
    done = cli("score", "none.jsonl", cwd=tmp_path)
    assert done.code == 2
    assert "cannot read the results file none.jsonl" in done.err
