"""Reruns, kills, and the ways in which the work is spread."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from reviewgate.evals.records import record_path, records_folder
from tests.audit.evals import FIXED, FIXTURE, Eval, has_ended, pid_in, wait_until
from tests.support import PROGRAM, write


@pytest.fixture
def logged(tmp_path, cli):
    """Its verifier logs each run. The first time that it meets `extra/hang`, it writes its process id and waits."""
    script = f"""#!/bin/sh
        cat extra/name >> {tmp_path}/log
        if [ -e extra/hang ] && mkdir {tmp_path}/hung; then echo $$ > {tmp_path}/hung/pid; exec sleep 120; fi
        sh checks/value.sh
    """
    study = Eval(tmp_path, cli, FIXTURE | {"verify.sh": script})
    study.add_logged = lambda name, edits=FIXED: study.add(name, edits | {"extra/name": f"{name}\n"})
    study.log = lambda: sorted((tmp_path / "log").read_text().split())
    return study


def start(stack, command, **options):
    process = stack.enter_context(subprocess.Popen([str(word) for word in command], **options))
    stack.callback(process.kill)
    return process


def test_a_rerun_judges_only_new_and_unjudged_runs(logged):
    logged.add_logged("a")
    broken = logged.add_logged("b")
    (broken / "repo").rename(broken / "away")
    assert logged.audit().code == 2
    (broken / "away").rename(broken / "repo")
    logged.add_logged("c")
    done = logged.audit()
    assert (done.code, logged.log(), list(logged.rows())) == (0, ["a", "b", "c"], ["a", "b", "c"])
    assert "Kept from an earlier audit: 1 run" in done.out
    logged.audit("--rejudge")
    assert logged.log() == ["a", "a", "b", "b", "c", "c"]


@pytest.mark.parametrize(
    "files",
    [
        {"runs/a/repo/value.txt": "wrong\n"},
        {"runs/a/answer.md": "I could not finish."},
        {"task/repo/notes.txt": "other\n"},
        {"task/contract.toml": '[scope]\nprotect = ["value.txt"]\n'},
        {"runs/a/run.json": None},
        {"results.jsonl": "my notes\n"},
        {"results.jsonl": '{"runId": "a", "taskId": "edited by hand"}\n'},
    ],
    ids=lambda files: next(iter(files)),
)
def test_results_are_replaced_only_with_force(study, files):
    study.add("a")
    study.add("b")
    study.audit()
    write(study.root, files)
    before = study.results.read_bytes(), study.record("a")
    done = study.audit()
    assert (done.code, study.results.read_bytes(), study.record("a")) == (2, *before)
    assert "--force" in done.err
    assert study.audit("--force").code == 0
    assert study.results.read_bytes() != before[0]


def test_a_run_that_could_not_be_judged_does_not_leave_the_results_unasked(study):
    study.add("a")
    broken = study.add("b", None)
    study.audit()
    shutil.rmtree(broken)
    assert "--force" in study.audit().err
    assert list(study.rows()) == ["a", "b"]


def test_a_corrupt_record_is_made_again(study):
    study.judge()
    before = study.results.read_bytes()
    study.results.unlink()
    record_path(study.results, "run").write_text('{"schema_version": 1, "run_')
    assert (study.audit().code, study.results.read_bytes()) == (0, before)


@pytest.mark.parametrize("output", ["runs/run/repo/results.jsonl", "runs", "-", "/dev/null"])
def test_places_that_cannot_hold_the_results(study, output):
    study.add("run")
    done = study.cli("audit", "runs", "-o", output, cwd=study.root)
    assert done.code == 2
    assert not list(study.root.rglob("*.runs"))


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_after_a_kill_nothing_runs_on_and_a_rerun_does_what_is_left(logged, number):
    for name in "ac":
        logged.add_logged(name)
    logged.add_logged("b", FIXED | {"extra/hang": ""})
    with ExitStack() as stack:
        audit = start(stack, [*PROGRAM, "audit", logged.runs, "-o", logged.results, "-j", 2])
        verifier = pid_in(logged.root / "hung/pid")
        wait_until(lambda: len(list(records_folder(logged.results).glob("*.json"))) == 2)
        assert "another audit is writing" in logged.audit().err
        audit.send_signal(number)
        audit.wait(60)
        wait_until(lambda: has_ended(verifier), 30)
    assert not logged.results.exists()
    assert (logged.audit().code, logged.log(), list(logged.rows())) == (0, ["a", "b", "b", "c"], ["a", "b", "c"])


def test_a_worker_that_dies_costs_only_its_own_run(study):
    study.contract.write_text('[[verify]]\nrun = "if [ -e fatal ]; then kill -9 $PPID; fi"\n')
    for name in "abcd":
        study.add(name, {"fatal": ""} if name == "a" else {})
    assert study.audit("-j", 2).code == 2
    assert [row["metrics"]["verifiedSuccess"] for row in study.rows().values()] == [False, True, True, True]
    assert "died" in study.rows()["a"]["notes"]


def test_a_cluster_that_loses_a_worker_gives_the_same_rows_as_this_machine(logged):
    distributed = pytest.importorskip("distributed")
    for name in "abcdef":
        logged.add_logged(name, {"c": FIXED | {"extra/hang": ""}, "d": {}}.get(name, FIXED))
    logged.add("unjudged", None, patch="absent.diff")
    on_cluster = logged.root / "cluster.jsonl"
    with ExitStack() as stack:
        cluster = distributed.LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            dashboard_address=None,
            silence_logs=50,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        )
        address = stack.enter_context(cluster).scheduler_address
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1", "--nthreads", 1]
        quiet = ["--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        first = start(stack, [*worker, *quiet], cwd=logged.root)
        audit = start(stack, [*PROGRAM, "audit", logged.runs, "-o", on_cluster, "--scheduler", address])
        verifier = pid_in(logged.root / "hung/pid")
        first.kill()
        os.kill(verifier, signal.SIGKILL)
        start(stack, [*worker, *quiet], cwd=logged.root)
        assert audit.wait(120) == 2
    assert logged.log().count("c") == 2
    logged.audit()
    assert on_cluster.read_bytes() == logged.results.read_bytes()


def test_without_dask_the_extra_is_named(study, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    study.add("run")
    done = study.audit("--scheduler", "tcp://127.0.0.1:1")
    assert done.code == 2
    assert "reviewgate[cluster]" in done.err


@pytest.mark.parametrize("address", ["pigeon://127.0.0.1:8786", "tcp://127.0.0.1:port"])
def test_a_malformed_scheduler_address(study, address):
    pytest.importorskip("distributed")
    study.add("run")
    done = study.audit("--scheduler", address)
    assert done.code == 2
    assert f"cannot reach the Dask scheduler at {address}" in done.err


def test_a_moved_eval_keeps_its_results(logged, tmp_path_factory):
    logged.add_logged("a")
    logged.audit()
    moved = shutil.copytree(logged.root, tmp_path_factory.mktemp("moved") / "eval")
    assert logged.cli("audit", "runs", cwd=moved).code == 0
    assert logged.log() == ["a"]
