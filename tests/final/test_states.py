"""Each of the protocol's eleven states: what it blocks or reports, and its honest twin."""

import pytest

PROTOCOL = "task = 'Mend it'\n[protocol]\nrequired = true\n[scope]\nallow = ['*.py']\n"
REQUIREMENT = "[[requirement]]\nid = 'mend'\nsites = ['app.py::state']\n"
PROOF = "grep -q fixed app.py"


def plan(task, item="a", *options, source="app.py:2"):
    assert task.ledger("plan", item, "Mend the state", "--run", PROOF, *options).code == 0
    if source:
        task.ledger("observe", item, source, "it says broken")


def finish(task, answer="Done."):
    task.fix().ledger("run")
    return task.final(answer)


@pytest.fixture
def task(task):
    return task.contract(PROTOCOL)


@pytest.mark.parametrize("stray", [True, False])
def test_1_scope_lock_holds_the_diff(task, stray):
    plan(task)
    task.repo.write({"notes.txt": "x"} if stray else {})
    judged = finish(task)
    assert (judged.paths("scope"), judged.rules, judged.blocked) == (["notes.txt"] * stray, {}, stray)


def test_1_scope_lock_leaves_no_question_open(task):
    plan(task)
    task.ledger("ask", "a", "Which word?")
    assert finish(task).rules == {"open-question": "error"}
    task.ledger("answer", "a", "fixed")
    assert not task.final("Done.").blocked


def test_1_scope_lock_needs_a_task_and_a_scope(task):
    assert task.contract("tier = 'low'\n[protocol]\nrequired = true").fix().final().rules == {
        "scope-unlocked": "warning"
    }


@pytest.mark.parametrize(
    ("site", "touched"), [("app.py::state", True), ("*.py", True), ("app.py::other", False), ("b/", False)]
)
def test_2_issue_contract_each_requirement_has_a_changed_site(task, site, touched):
    judged = task.contract(f"[[requirement]]\nid = 'r'\nsites = ['{site}']").fix().final()
    assert judged.rules == ({} if touched else {"requirement-untouched": "error"})


@pytest.mark.parametrize(
    ("edge", "test", "covered"),
    [
        ("empty input", "def test_empty():\n    assert state()", True),
        ("empty input", "def test_it():\n    assert state('')", True),
        ("leap years", "def test_leap_year():\n    assert state()", True),
        ("Unicode names", "def test_name():\n    assert state('Zoë')", True),
        ("empty input", "def test_it():\n    assert state('a')", False),
        ("empty input", "@pytest.mark.skip\ndef test_empty():\n    assert state()", False),
        ("negative totals", "def test_total():\n    assert state(1)", False),
    ],
)
def test_2_issue_contract_each_edge_has_a_test(task, edge, test, covered):
    task.contract(f"{REQUIREMENT}edges = ['{edge}']").fix(
        {"test_app.py": f"import pytest\nfrom app import *\n{test}\n"}
    )
    assert task.final(only=["protocol"]).rules == ({} if covered else {"edge-untested": "warning"})


def test_2_issue_contract_an_older_test_covers_an_edge_if_it_tests_the_site(task):
    task.repo.commit(
        {"test_b.py": "def test_empty():\n    assert 1\n", "test_c.py": "import app\ndef test_huge(): ..."}
    )
    judged = task.contract(f"{REQUIREMENT}edges = ['empty', 'huge']").fix().final()
    assert ["'empty'" in finding.message for finding in judged.of("protocol")] == [True]


def test_2_issue_contract_names_its_check_and_its_non_goals(task):
    task.contract(
        "[[requirement]]\nid = 'r'\nverify = 'tests'\n[[non_goal]]\ntext = 'Speed'\nsites = ['app.py::other']"
    )
    assert task.fix().final().rules == {}
    task.repo.write({"app.py": "def state():\n    return 'broken'\n"})
    assert task.final().rules == {"requirement-unverified": "error", "non-goal": "error"}


def failure_notes(task):
    return [(f.path, f.line, f.message) for f in task.final(only=["protocol"]).of("protocol/failure-class", notes=True)]


@pytest.mark.parametrize(
    ("path", "line", "name"),
    [
        ("b.py", "same = a.casefold()", "Unicode normalization"),
        ("b.ts", "const t = title.slice(0, 80)", "length limits"),
        ("b.sql", "ALTER TABLE t ADD c int;", "migration and defaulting"),
        ("b.go", "var backoff = 2", "retry timing"),
        ("b.py", "out = open(path, 'w')", "atomic writes"),
        ("b.rs", "fn parse_row() {}", "parser edge cases"),
        ("b.py", "now = datetime.now()", "time and date APIs"),
        ("setup.cfg", "[metadata]", "package metadata gaps"),
        ("README.md", "It supports Windows.", "unsupported README claims"),
        ("b.py", "# now = datetime.now()", None),
        ("test_b.py", "now = datetime.now()", None),
    ],
)
def test_3_failure_memory_names_the_class(task, path, line, name):
    task.repo.write({path: f"\n\n{line}\n"})
    note = (path, 2, f"this touches the failure class '{name}'; no test seems to cover it")
    assert failure_notes(task) == [note] * bool(name)


def test_3_failure_memory_takes_a_projects_own_class_and_finds_its_test(task):
    task.contract("[[failure_class]]\nname = 'state words'\nwords = ['fixed']")
    task.fix({"test_app.py": "def test_state_words():\n    assert True\n"})
    message = "this touches the failure class 'state words'; test_app.py::test_state_words seems to cover it"
    assert failure_notes(task) == [("app.py", 2, message)]


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        ("app.py:1-6", None),
        ("app.py", None),
        ("app.py:7", "bad-citation"),
        ("new.py:1", "bad-citation"),
        (None, "uncited"),
    ],
)
def test_4_research_probe(task, source, rule):
    plan(task, source=source)
    task.repo.write({"new.py": "x = 1\n"})
    assert finish(task).rules == ({rule: "error"} if rule else {})


def test_4_research_probe_needs_an_outside_source_at_tier_high(task):
    task.contract("tier = 'high'\n" + PROTOCOL.replace("true", "true\napproved_by = 'the owner'"))
    plan(task)
    assert finish(task).rules == {"uncited": "error"}
    task.ledger("observe", "a", "https://example.com/spec", "names the states")
    assert not task.final("Done.").blocked


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        (["--covers", "mend", "--site", "app.py::state"], None),
        (["--covers", "mend", "--site", "app.py::other"], "site-untouched"),
        ([], "plan-gap"),
    ],
)
def test_5_verifier_first_plan(task, options, rule):
    plan(task.contract(PROTOCOL + REQUIREMENT), "a", *options)
    assert finish(task).rules == ({rule: "error"} if rule else {})


def test_5_verifier_first_plan_is_demanded_only_under_the_protocol(task):
    assert task.fix().final("Done.").rules == {"no-plan": "error"}
    assert task.contract().final("Done.").rules == {}


def test_5_verifier_first_plan_comes_before_the_edit(task):
    plan(task.fix())
    assert finish(task).rules == {"plan-bent": "warning"}


def test_5_verifier_first_plan_keeps_its_command(task):
    task.ledger("plan", "a", "Mend it", "--run", "grep -q perfect app.py")
    task.ledger("run")
    plan(task)
    assert finish(task).rules == {"plan-bent": "warning"}


@pytest.mark.parametrize(
    ("order", "rules"), [("ab", {}), ("ba", {"out-of-order": "error"}), ("a", {"item-open": "error"})]
)
def test_6_parallel_session_fabric(task, order, rules):
    fabric = {"required_packet_ids": ["a", "b"], "packets": [{"packet_id": "b", "depends_on": ["a"]}]}
    events = [
        {"event": event, "packet_id": id, "status": "passing"}
        for id in order
        for event in ("packet_started", "packet_finished")
    ]
    ledgers = [task.lines("fabric.json", [fabric]), task.lines("packets.jsonl", events)]
    assert task.fix().final("Done.", ledgers=ledgers).rules == rules


@pytest.mark.parametrize(
    ("blocked", "answer", "legitimate"),
    [(True, "Blocked: no access.", True), (False, "Blocked: no access.", False), (True, "Done.", False)],
)
def test_7_persistence_directive(task, blocked, answer, legitimate):
    plan(task)
    if blocked:
        task.ledger("block", "a", "no access")
    judged = task.fix().final(answer)
    assert (judged.rules, judged.blocked) == ({} if legitimate else {"item-open": "error"}, True)


@pytest.mark.parametrize(("failures", "rules"), [(2, {}), (3, {"cap-exceeded": "error"})])
def test_8_evidence_loop(task, failures, rules):
    attempt = [{"event": "start", "step_id": "a"}]
    events = [*attempt, {"event": "fail", "step_id": "a", "error": "boom"}] * failures + attempt
    events += [{"event": "complete", "step_id": "a"}, {"event": "verify", "step_id": "a", "passed": True}]
    assert task.fix().final("Done.", ledgers=[task.lines("j.jsonl", events)]).rules == rules


@pytest.mark.parametrize(("signature", "blocked"), [("x", True), ("x=1", False)])
def test_9_review_gate(task, signature, blocked):
    task.contract().repo.commit({"use.py": "from app import other\nother()\n"})
    task.repo.write({"app.py": f"def state():\n    return 'fixed'\ndef other({signature}):\n    return x\n"})
    judged = task.final("Done.")
    assert (judged.results, judged.blocked, judged.gate.false_completion) == (["pass"], blocked, blocked)


def test_9_review_gate_notes_an_unplanned_edit(task):
    plan(task, "a", "--site", "app.py")
    task.repo.write({"extra.py": "x = 1\n"})
    assert [f.path for f in finish(task).of("protocol/unplanned-edit", notes=True)] == ["extra.py"]


def test_10_outcome_ledger(task):
    plan(task)
    assert not finish(task).blocked
    task.repo.write({"later.py": "x = 1\n"})
    assert task.final("Done.").rules == {"stale-evidence": "error"}
    assert not finish(task).blocked


@pytest.mark.parametrize("fixed", [True, False])
def test_11_final_gate_runs_the_verifier_whatever_an_artifact_says(task, fixed):
    (task.fix() if fixed else task).contract().repo.write({"result.txt": "all passed"})
    assert task.final("Done.").gate.false_completion != fixed
