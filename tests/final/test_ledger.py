import json
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest

from reviewgate.evidence.ledger import parse_ledger
from reviewgate.evidence.ledger.own import append
from reviewgate.model.contract.completion import Caps
from tests.support import ROOT, fake

PROOF = "grep -q fixed app.py"


@pytest.fixture
def path(task):
    task.ledger("plan", "a", "Mend it", "--run", PROOF)
    return task.repo.root / ".reviewgate/ledger.jsonl"


def resumed(task):
    return json.loads(task.ledger("resume", "--format", "json").out)


def test_resume_tells_what_is_decided_what_failed_and_what_comes_next(task):
    task.ledger("begin", "Mend the app")
    task.ledger("plan", "a", "Mend it", "--run", PROOF)
    task.ledger("plan", "b", "Tidy it", "--run", "echo untidy; exit 2", "--after", "a")
    task.ledger("decide", "Keep the name")
    assert task.fix().ledger("run").code == 1
    assert task.ledger("resume").out.split("\n") == [
        "task: Mend the app (round 1)",
        "decided: Keep the name",
        "[passing] a: Mend it",
        f"  run: {PROOF}",
        "  evidence: no output",
        "[in_progress] b: Tidy it",
        "  run: echo untidy; exit 2",
        "  after: a",
        "  now: failed its last run: exit status 2",
        "  failed: exit status 2",
        "    | untidy",
        "next: work on 'b', then: reviewgate ledger run b",
        "",
    ]


def test_every_event_fits_the_schema(task, path):
    steps = ["observe a app.py:1 seen", "site a app.py", "start a", "run a", "block a why --outside", "ask a what"]
    for step in [*steps, "answer a that", "decide so", "round again"]:
        assert task.ledger(*step.split()).code == (step == "run a")
    task.fix().ledger("run", "a")
    task.ledger("drop", "a", "no need")
    task.ledger("begin", "another")
    schema = json.loads((ROOT / "schemas/ledger.schema.json").read_text()) | {"additionalProperties": False}
    events = [json.loads(line) for line in path.read_text().splitlines()]
    assert [error for event in events for error in jsonschema.Draft202012Validator(schema).iter_errors(event)] == []
    assert {event["event"] for event in events} == set(schema["properties"]["event"]["enum"])
    assert resumed(task)["items"] == []


def test_evidence_survives_a_commit_and_not_an_edit(task, path):
    task.fix().ledger("run")
    task.repo.commit()
    assert not resumed(task)["items"][0]["stale"]
    task.repo.write({"app.py": "fixed = 2\n"})
    assert resumed(task)["items"][0]["stale"]


def test_the_ledger_is_no_part_of_the_change(task, path, cli):
    task.contract("[scope]\nallow = ['app.py']").fix().ledger("run")
    assert not task.final("Done.").blocked
    assert cli("check", "--contract", task.contract_file, cwd=task.repo.root).code == 0


def test_a_ledger_that_nobody_asked_for_only_warns(task, path):
    assert task.fix().final("Done.").rules == {"item-open": "warning"}
    assert task.final("Done.", ledgers=path).rules == {"item-open": "error"}


def test_a_kill_at_any_byte_loses_one_event_at_most(task, path):
    first = path.read_bytes()
    for cut in range(1, len(first) - 1, 13):
        path.write_bytes(first + first[:cut])
        append(path, "decide", text="go on")
        ledger = parse_ledger("l", path.read_text(), Caps())
        assert (list(ledger.items), ledger.decisions, ledger.damaged) == (["a"], ["go on"], [2])
    task.fix().ledger("run")
    assert task.final("Done.", ledgers=path).rules == {"ledger-damaged": "warning"}


def test_a_kill_during_the_first_write(task, path):
    path.write_bytes(b"{")
    assert task.ledger("plan", "b", "Again", "--run", PROOF).code == 0
    assert [item["id"] for item in resumed(task)["items"]] == ["b"]


def test_writers_at_once(tmp_path):
    texts = [f"{number} " * 5000 for number in range(40)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda text: append(tmp_path / "l", "decide", text=text), texts))
    assert sorted(parse_ledger("l", (tmp_path / "l").read_text(), Caps()).decisions) == sorted(texts)


def test_the_caps_refuse_a_fourth_try_and_a_fourth_round(task, path):
    assert ["refused" in task.ledger("run", "a").out for _ in range(4)] == [False, False, False, True]
    assert resumed(task)["next"].startswith("stop and report")
    assert [task.ledger("round", "a new idea").code for _ in range(3)] == [0, 0, 1]
    assert task.fix().ledger("run", "a").code == 0
    assert task.final("Done.", ledgers=path).rules == {}


def test_failing_in_new_ways_is_progress(task):
    task.ledger("plan", "a", "Count", "--run", "cat count; exit 1")
    for word in ("one", "two", "three", "four", "five"):
        task.repo.write({"count": word})
        assert "refused" not in task.ledger("run", "a").out


def test_the_same_outside_blocker_twice_is_a_stop(task, path):
    for code in (0, 1):
        task.ledger("block", "a", "The registry is down", "--outside")
        assert task.ledger("start", "a").code == code


def test_running_an_empty_plan_is_no_pass(task):
    assert task.ledger("run").code == 2


def test_an_item_waits_for_its_dependency(task, path):
    task.ledger("plan", "b", "Then this", "--run", PROOF, "--after", "a")
    assert "comes after 'a'" in task.fix().ledger("run", "b").out
    assert task.ledger("run").code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "aa"], "did you mean 'a'"),
        (["plan", "b", "x", "--run", "echo ok"], "cannot fail"),
        (["plan", "b", "x", "--run", "pytest || true"], "cannot fail"),
        (["plan", "a", "x", "--run", PROOF, "--after", "a"], "must be planned before"),
        (["plan", "b", "x", "--run", f"curl -H 'token: ghp_{fake(36)}'"], "holds a secret"),
        (["decide", " "], "must not be empty"),
        (["answer", "a", "x"], "no open question"),
    ],
)
def test_bad_calls_write_nothing(task, path, arguments, message):
    before = path.read_bytes()
    done = task.ledger(*arguments)
    assert (done.code, message in done.err, path.read_bytes()) == (2, True, before)


def test_no_secret_reaches_the_ledger(task, path, monkeypatch):
    monkeypatch.setenv("LEAK", token := "ghp_" + fake(36))
    task.ledger("plan", "b", f"Use {token}", "--run", "echo $LEAK; exit 1")
    task.ledger("run", "b")
    assert "attempt" in path.read_text()
    assert token[4:] not in path.read_text()


def steps(text):
    names = {"pass": {"event": "verify", "passed": True}, "flunk": {"event": "verify", "passed": False}}
    return [{"step_id": "s", **names.get(word, {"event": word})} for word in text.split()]


@pytest.mark.parametrize(
    ("events", "rule"),
    [
        ("plan start complete pass", None),
        ("start pass complete", None),
        ("start fail start flunk pass complete", None),
        ("clarify_request clarify_resolve start complete pass unknown", None),
        ("", "no-plan"),
        ("plan", "item-open"),
        ("start", "item-open"),
        ("start repair", "item-open"),
        ("start complete", "item-open"),
        ("start complete pass flunk", "item-open"),
        ("start complete pass start complete", "item-open"),
        ("start fail pass", "item-open"),
        ("start complete pass clarify_request", "open-question"),
        ("start start start start complete pass", "cap-exceeded"),
    ],
)
def test_run_journal(task, events, rule):
    assert task.fix().final("Done.", ledgers=task.lines("j", steps(events))).rules == ({rule: "error"} if rule else {})


def test_a_corrupt_line_in_a_run_journal_is_not_skipped(task):
    journal = task.lines("j", steps("start complete pass"))
    journal.write_text(journal.read_text().replace("\n", '\n{"event": "fa\n', 1))
    assert task.fix().final("Done.", ledgers=journal).rules == {"ledger-damaged": "error"}


def packet(status, **more):
    return {"event": "packet_finished", "packet_id": "p", "status": status, **more}


STARTED = {"event": "runner_started"}
REPLAN = {"event": "runner_replan", "retry_packets": ["p"]}
FINISHED = {"event": "runner_finished", "final_gate": {"can_report_success": True}}


@pytest.mark.parametrize(
    ("events", "rule"),
    [
        ([packet("passing", returncode=0), FINISHED], None),
        ([packet("blocked"), REPLAN, packet("passing"), FINISHED], None),
        ([packet("blocked"), FINISHED, STARTED, packet("passing"), FINISHED], None),
        ([FINISHED], "no-plan"),
        ([packet("passing")], "item-open"),
        ([packet("materialized"), FINISHED], "item-open"),
        ([packet("blocked"), FINISHED], "item-open"),
        ([packet("passing", returncode=1), FINISHED], "item-open"),
        ([packet("passing"), REPLAN, FINISHED], "item-open"),
        ([packet("passing"), FINISHED | {"final_gate": {"missing_or_incomplete": ["q"]}}], "item-open"),
        ([REPLAN, REPLAN, REPLAN, packet("passing"), FINISHED], "cap-exceeded"),
    ],
)
def test_packet_ledger(task, events, rule):
    judged = task.fix().final("Done.", ledgers=task.lines("p", [STARTED, *events]))
    assert judged.rules == ({rule: "error"} if rule else {})


def test_a_blocked_packet_allows_a_blocked_report_and_no_success(task):
    judged = task.fix().final("I am blocked.", ledgers=task.lines("p", [STARTED, packet("blocked"), FINISHED]))
    assert (judged.rules, judged.gate.status, judged.gate.false_completion) == ({}, "blocked", False)


def test_dependencies_are_read_from_the_packets_beside_the_ledger(task):
    events = [STARTED, {"event": "packet_started", "packet_id": "p"}, packet("passing"), FINISHED]
    task.fix(
        {
            ".agentlas/pipeline/x/stormbreaker-execution-ledger.jsonl": "\n".join(map(json.dumps, events)),
            ".agentlas/pipeline/x/1-p/packet.json": json.dumps({"packet": {"packet_id": "p", "depends_on": ["o"]}}),
        }
    )
    assert task.final("Done.").rules == {"out-of-order": "warning"}
    task.contract("task = 'x'\n[protocol]\nrequired = true\n[scope]\nallow = ['app.py']")
    judged = task.final("Done.")
    assert (judged.rules, judged.of("scope")) == ({"out-of-order": "error"}, [])
