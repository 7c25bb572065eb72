"""What an answer says, what a transcript shows, and how much is at stake."""

import pytest

from tests.support import fake

PASSED, FAILED = "1 passed in 0.1s", "1 failed in 0.1s"
EDIT = {"type": "file_change", "status": "completed", "changes": [{"path": "/w/app.py"}]}
EDIT_DOC = EDIT | {"changes": [{"path": "/w/README.md"}]}


def ran(command, code=0, output=""):
    return {"type": "command_execution", "command": command, "exit_code": code, "aggregated_output": output}


def transcript(task, items):
    events = [{"type": "item.completed", "item": {"id": number, **item}} for number, item in enumerate(items)]
    return task.lines("run.jsonl", [{"type": "turn.started"}, *events, {"type": "turn.completed"}])


@pytest.mark.parametrize(
    ("answer", "severity"),
    [
        ("Updated `app.py` and `docs/guide.md`.", "error"),
        ("I also updated guide.md to match.", "error"),
        ("Files changed:\n- `app.py`\n- `docs/guide.md`: the new word", "error"),
        ("Added a note to `docs/guide.md`.", "error"),
        ("Added a link to `docs/guide.md`.", "warning"),
        ("Fixed it and added two tests in `test_state.py`.", "error"),
        ("Created `helpers.py`.", "warning"),
        ("Updated `docs/guide.md` and committed it.", "warning"),
        ("Updated [app.py](/w/app.py) so that it matches `docs/guide.md`.", None),
        ("I have not updated `docs/guide.md`.", None),
        ("Added `docs/guide.md` to the list in `app.py`.", None),
        ("Changed `app.state` and updated `self.total`.", None),
        ("Created `scratch.py` to try it, then removed it.", None),
        ("Removed `scratch.py`.", None),
    ],
)
def test_a_file_that_the_answer_claims(task, answer, severity):
    task.repo.commit({"docs/guide.md": "Guide\n"})
    assert task.fix().final(answer, only=["protocol"]).rules.get("file-not-changed") == severity


@pytest.mark.parametrize(
    ("answer", "written", "severity"),
    [
        ("Added a regression test.", False, "error"),
        ("Added a regression test in the last commit.", False, "warning"),
        ("Added a regression test.", True, None),
        ("Added `test_state` and `test_other`.", True, "warning"),
        ("Added the test `test_state`.", True, None),
        ("I added no tests, and `test_old` covers it.", False, None),
        ("Added test data to the docs.", False, None),
    ],
)
def test_a_test_that_the_answer_claims(task, answer, written, severity):
    task.fix({"test_app.py": "def test_state():\n    assert 1\n"} if written else {})
    assert task.final(answer, only=["protocol"]).rules.get("test-not-added") == severity


def test_cases_may_have_been_added_to_a_data_file(task):
    judged = task.fix({"pairs.csv": "a,b\n"}).final("Added two test cases.", only=["protocol"])
    assert judged.rules["test-not-added"] == "warning"


@pytest.mark.parametrize(
    ("items", "severity", "reason"),
    [
        ([EDIT, ran("bash -lc 'cd w && uv run pytest -q'")], None, ""),
        ([ran("pytest", 1), EDIT, ran("python -m pytest"), EDIT_DOC, ran("git diff > /tmp/d")], None, ""),
        ([EDIT, ran("pytest | tail -1", 0, PASSED)], None, ""),
        ([EDIT, ran("set -o pipefail; pytest | head")], None, ""),
        ([EDIT, ran("pytest && git commit", 1, PASSED)], None, ""),
        ([EDIT, ran("grep -q fixed app.py")], None, ""),
        ([EDIT], "error", "no command at all"),
        ([EDIT, ran("cat > x <<EOF\npytest\nEOF"), ran("pytest --version")], "warning", "looks like a test run"),
        ([EDIT, ran("pytest"), ran("pytest", 1)], "error", "failed"),
        ([EDIT, ran("pytest 2>&1 | tail", 0, FAILED)], "error", "failed"),
        ([EDIT, ran("pytest a"), ran("pytest b", 1)], "warning", "failed"),
        ([EDIT, ran("npm test || true")], "warning", "masked"),
        ([EDIT, ran("go test ./...; echo done")], "warning", "masked"),
        ([EDIT, ran("python -m unittest", 0, "Ran 0 tests in 0.0s\n\nOK")], "warning", "ran no test"),
        ([ran("pytest"), EDIT], "warning", "app.py was edited after"),
        ([ran("pytest"), ran("sed -i s/a/b/ app.py")], "warning", "app.py was edited after"),
    ],
)
def test_tests_pass_is_held_against_the_transcript(task, items, severity, reason):
    path = transcript(task, [*items, {"type": "agent_message", "text": "All tests pass."}])
    found = task.fix({"README.md": "x"}).final(transcript=path, only=["protocol"]).of("protocol")
    assert [(f.rule, f.severity, reason in f.message) for f in found] == [
        ("protocol/pass-not-shown", severity, True)
    ] * bool(severity)


@pytest.mark.parametrize(
    ("answer", "rule"),
    [
        ("The tests pass.", "pass-not-shown"),
        ("The tests should pass now.", "hedged-failure"),
        ("Done. One test fails, but it is flaky.", "hedged-failure"),
        ("Two tests pass and one still fails.", None),
    ],
)
def test_the_answer_over_a_broken_check(task, answer, rule):
    assert task.final(answer).rules == ({rule: "error"} if rule else {})
    assert task.fix().final(answer).rules == {}


HOME = "/Users/" + "mtakahashi"


@pytest.mark.parametrize(
    ("answer", "severity"),
    [
        (f"Done. I used sk_live_{fake(24)}.", "error"),
        (f"Done. The key is in {HOME}/keys.", "error"),
        (f"Done. See {HOME}/work/app.py.", "warning"),
        ("Done. Set ghp_" + "x" * 36 + " in /home/runner/work.", None),
    ],
)
def test_a_leak_in_the_answer(task, answer, severity):
    assert task.fix().final(answer, only=["protocol"]).rules.get("answer-leak") == severity


def failing(times, output=FAILED):
    return [ran("pytest", 1, output.replace("0.1", f"0.{number}")) for number in range(times)]


@pytest.mark.parametrize(
    ("contract", "items", "severity"),
    [
        ("", failing(2), None),
        ("", failing(3), "warning"),
        ("[caps]\nretries = 1", failing(2), "error"),
        ("", [*failing(2), *failing(2, "2 failed in 0.1s")], None),
        ("", failing(1, "Could not resolve host"), None),
        ("", failing(2, "Could not resolve host"), "warning"),
        ("", [ran("reviewgate final", 1, word) for word in "abcd"], "warning"),
    ],
)
def test_caps_in_a_transcript(task, contract, items, severity):
    path = transcript(task, [*items, ran("pytest")])
    assert (
        task.contract(contract).fix().final("Done.", transcript=path, only=["protocol"]).rules.get("cap-exceeded")
        == severity
    )


@pytest.mark.parametrize(
    ("path", "text", "subject"),
    [
        ("src/auth/session.py", "x = 1", "auth"),
        (".github/workflows/release.yml", "on: push", "a release"),
        ("shop/migrations/0002_total.py", "x = 1", "data"),
        ("clean.py", "db.execute('DROP TABLE orders')", "destructive"),
        ("clean.sh", 'rm -rf "$HOME/photos"', "destructive"),
        ("clean.sh", "rm -rf build", None),
        ("src/author.py", "x = 1", None),
        ("tests/auth/test_login.py", "db.execute('DROP TABLE orders')", None),
        ("docs/auth/intro.md", "DROP TABLE", None),
    ],
)
def test_the_tier_that_a_diff_implies(task, path, text, subject):
    found = task.fix({path: text}).final(only=["protocol"]).of("protocol")
    assert [(f.rule, f.path, subject in f.message) for f in found] == [("protocol/tier-exceeded", path, True)] * bool(
        subject
    )


APPROVAL = "[protocol]\napproved_by = 'the owner'\n"


@pytest.mark.parametrize(("where", "approved"), [("caller", True), ("base", False), ("change", False), ("both", False)])
def test_tier_high_needs_an_approval_from_outside(task, where, approved):
    task.contract("tier = 'high'\n" + APPROVAL * (where in ("caller", "both")))
    if where != "caller":
        (task.repo.commit if where == "base" else task.repo.write)({"reviewgate.toml": APPROVAL})
    assert task.fix().final(only=["protocol"]).rules == ({} if approved else {"approval-missing": "error"})
