"""Other harnesses' output, through `import` and `audit`."""

import json

import pytest

from tests.audit.evals import FIXING_PATCH, FIXTURE, flags, rows_of, snapshot
from tests.support import Repository, write

STALE_PATCH = FIXING_PATCH.replace("-wrong", "-other")


@pytest.fixture
def imported(tmp_path, cli):
    """Import and audit in `tmp_path`, and give the rows."""

    def call(*arguments, code=0):
        done = cli("import", *arguments, "-o", "runs", cwd=tmp_path)
        assert done.code == 0, done.err
        assert cli("audit", "runs", "-j", 1).code == code
        return rows_of(tmp_path / "results.jsonl")

    return call


def predictions(**patches):
    return [{"instance_id": name, "model_name_or_path": "org/model", "model_patch": p} for name, p in patches.items()]


def as_lines(entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def keyed(entries):
    return json.dumps({entry.pop("instance_id"): entry for entry in entries}, indent=1)


def verified(rows):
    return {row["taskId"]: row["metrics"]["verifiedSuccess"] for row in rows}


@pytest.mark.parametrize("shape", [as_lines, json.dumps, keyed])
def test_bare_patches_with_a_report(tmp_path, imported, shape):
    patches = predictions(a=FIXING_PATCH, b="\n" + FIXING_PATCH.replace("\n", "\r\n"), c=None, d=FIXING_PATCH)
    report = {"resolved_ids": ["a", "b"], "unresolved_ids": [], "empty_patch_ids": ["c", "e"], "error_ids": ["d"]}
    write(tmp_path, {"preds": shape(patches), "report": json.dumps(report)})
    rows = imported("swe-bench", "preds", "--report", "report")
    assert verified(rows) == {"a": True, "b": True, "c": False, "d": False, "e": False}
    assert [row["verification"]["exitCode"] for row in rows] == [0, 0, 1, -1, 1]
    assert all("recorded outcome" in row["notes"] and "bare patch" in row["notes"] for row in rows)
    assert {row["arm"] for row in rows} == {"org/model"}


@pytest.mark.parametrize("report", [{"resolved": ["a"]}, {"a": {"resolved": True}, "b": {"resolved": False}}])
def test_other_shapes_of_report(tmp_path, imported, report):
    write(tmp_path, {"preds": as_lines(predictions(a=FIXING_PATCH, b=FIXING_PATCH)), "report": json.dumps(report)})
    assert verified(imported("swe-bench", "preds", "--report", "report")) == {"a": True, "b": False}


def test_a_bare_patch_with_no_report_is_not_verified(tmp_path, imported):
    write(tmp_path, {"preds": as_lines(predictions(a=FIXING_PATCH))})
    assert verified(imported("swe-bench", "preds")) == {"a": False}


@pytest.mark.parametrize("clone", ["clones/org__proj", "clones/org/proj", "clones/proj", "clones"])
def test_patches_are_judged_at_their_base_commits(tmp_path, imported, clone):
    repository = Repository(tmp_path / clone).commit(FIXTURE)
    base = repository.git("rev-parse", "HEAD").decode().strip()
    repository.commit({"value.txt": "later\n"})
    commits = {"fits": base, "stale": base, "unfetched": "1" * 40}
    dataset = [{"instance_id": name, "repo": "org/proj", "base_commit": commit} for name, commit in commits.items()]
    patches = predictions(fits=FIXING_PATCH, stale=STALE_PATCH, unfetched=FIXING_PATCH, unlisted=FIXING_PATCH)
    write(tmp_path, {"preds": as_lines(patches), "dataset": as_lines(dataset)})
    before = snapshot(repository.root)
    fits, stale, unfetched, unlisted = imported(
        "swe-bench", "preds", "--dataset", "dataset", "--clones", "clones", code=2
    )
    assert flags(fits) == {"verifiedSuccess"}
    assert "does not apply" in stale["notes"]
    assert "git fetch" in unfetched["notes"]
    assert "bare patch" in unlisted["notes"]
    assert snapshot(repository.root) == before


def test_an_import_can_be_repeated_and_added_to_but_overwrites_nothing(tmp_path, imported, cli):
    write(tmp_path, {"first": as_lines(predictions(a=FIXING_PATCH)), "second": as_lines(predictions(b="", a=""))})
    assert imported("swe-bench", "first") == imported("swe-bench", "first")
    before = snapshot(tmp_path / "runs")
    done = cli("import", "swe-bench", "second", "-o", "runs")
    assert (done.code, snapshot(tmp_path / "runs")) == (2, before)
    assert len(imported("swe-bench", "second", "--attempt", 2)) == 3


def test_the_last_prediction_for_an_instance_counts(tmp_path, cli):
    write(tmp_path, {"preds": as_lines(predictions(a=STALE_PATCH) + predictions(a=FIXING_PATCH))})
    assert "replaced by a later one" in cli("import", "swe-bench", "preds", "-o", "runs", cwd=tmp_path).out
    assert [path.read_text() for path in tmp_path.rglob("change.diff")] == [FIXING_PATCH]


def test_an_id_cannot_lead_out_of_the_folder(tmp_path, imported):
    write(tmp_path, {"preds": as_lines(predictions(**{"../../escape": "", "..": ""}))})
    assert list(verified(imported("swe-bench", "preds"))) == ["..", "../../escape"]
    assert len(list((tmp_path / "runs").glob("*/*/*/run.json"))) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no prediction"),
        (as_lines(predictions(a="")) + "{torn", "preds:2: not valid JSON"),
        ('{"instance_id": "a", "model_name_or_path": "m"}', "preds:1: 'model_patch' must be"),
        ('{"instance_id": "a", "model_patch": ""}', "name the arm with --arm"),
        ("[1]", "item 1: each entry"),
    ],
)
def test_bad_predictions_are_refused_whole(tmp_path, cli, text, message):
    done = cli("import", "swe-bench", "preds", "-o", "runs", cwd=write(tmp_path, {"preds": text}))
    assert (done.code, (tmp_path / "runs").exists()) == (2, False)
    assert message in done.err


def trial(name, rewards, *, minute=0, **more):
    config = {"trial_name": name, "task": {"path": "set/sort"}, "agent": {"import_path": "x:Y", "model_name": "m"}}
    result = {
        "task_name": "sort",
        "trial_name": name,
        "config": config,
        "agent_info": {"name": "helper", "version": "1.2"},
        "verifier_result": rewards and {"rewards": rewards},
        "started_at": f"2026-03-01T10:{minute:02}:00Z",
        "agent_execution": {"started_at": "2026-03-01T11:00:00Z", "finished_at": "2026-03-01T11:01:30Z"},
    }
    return {f"job/{name}/config.json": json.dumps(config), f"job/{name}/result.json": json.dumps(result | more)}


def test_harbor_trials(tmp_path, imported):
    call = {"tool_call_id": "1", "function_name": "bash", "arguments": {"command": "ls"}}
    steps = [
        {"source": "user", "message": "Sort it."},
        {"source": "agent", "message": "Looking.", "tool_calls": [call]},
        {"source": "agent", "message": "The task is complete."},
    ]
    write(
        tmp_path,
        trial("z", {"reward": 1.0})
        | trial("y", {"reward": 0.5}, minute=1)
        | trial("x", None, minute=2, exception_info={"exception_type": "AgentTimeoutError"})
        | trial("killed", None)
        | {
            "job/killed/result.json": None,
            "job/result.json": '{"n_total_trials": 4}',
            "job/config.json": '{"job_name": "job"}',
            "job/y/agent/trajectory.json": json.dumps({"schema_version": "ATIF-v1.6", "steps": steps}),
            "job/y/artifacts/model.patch": FIXING_PATCH,
        },
    )
    passed, failed, timed_out, killed = rows = imported("harbor", "job", code=2)
    assert {(row["taskId"], row["arm"]) for row in rows} == {("sort", "helper@m")}
    assert (flags(passed), passed["metrics"]["wallSeconds"]) == ({"verifiedSuccess"}, 90)
    assert "unknown: scopeDrift, secretSafetyFailure" in passed["notes"]
    assert (flags(failed), failed["metrics"]["toolCalls"]) == ({"claimedComplete", "falseCompletion"}, 1)
    assert "bare patch" in failed["notes"]
    assert flags(timed_out) == flags(killed) == set()
    assert "AgentTimeoutError" in timed_out["notes"]
    assert "may have been killed" in killed["notes"]


@pytest.mark.parametrize(
    ("options", "passes"),
    [((), False), (("--reward", "tests"), True), (("--pass-at", 0.5), True), (("--reward", "absent"), False)],
)
def test_which_harbor_reward_decides(tmp_path, imported, options, passes):
    write(tmp_path, trial("a", {"tests": 1, "style": 0.5}))
    assert verified(imported("harbor", "job", *options)) == {"sort": passes}
