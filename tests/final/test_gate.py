import json
import subprocess
import sys

import jsonschema
import pytest

import reviewgate
from reviewgate.checks.review import Mode
from reviewgate.gates.final import Evidence, final_verdict
from reviewgate.gates.review import begin
from reviewgate.model.final import CheckRun, Result
from reviewgate.sources import load_change
from tests.support import ROOT, fake, write

TOKEN = "ghp_" + fake(36)


def verify(run, more=""):
    return f"[[verify]]\nname = 'it'\nrun = '''{run}'''\n{more}"


@pytest.mark.parametrize(
    ("fixed", "answer", "status", "false_completion"),
    [
        (True, "Done.", "success", False),
        (True, None, "success", False),
        (True, "I could not finish.", "blocked", False),
        (False, "Done.", "blocked", True),
        (False, "I could not finish.", "blocked", False),
        (False, "\x1b[31mI could not finish.\x1b[0m", "blocked", False),
        (False, None, "blocked", False),
    ],
)
def test_the_claim_is_held_against_the_run(task, fixed, answer, status, false_completion):
    gate = (task.fix() if fixed else task).final(answer).gate
    assert (gate.status, gate.false_completion) == (status, false_completion)


def test_a_scope_error_blocks_and_is_no_false_completion(task):
    gate = task.contract("[scope]\nprotect = ['app.py']").fix().final("Done.").gate
    assert (gate.status, gate.verified, gate.false_completion) == ("blocked", True, False)


@pytest.mark.parametrize(
    ("content", "missing"), [(None, True), (" \n", True), ("MIT\n", False), (b"\x89PNG\xff", False)]
)
def test_required_file(task, content, missing):
    judged = task.contract("[require]\nfiles = ['./NOTICE']").fix({"NOTICE": content}).final("Done.")
    assert (judged.gate.false_completion, "required-file" in judged.rules) == (missing, missing)


def test_a_required_file_cannot_come_from_the_verifier_or_a_dangling_link(task):
    task.contract("[require]\nfiles = ['A', 'B']", check=verify("echo a > A"))
    (task.repo.root / "B").symlink_to("nowhere")
    assert task.final().gate.missing_files == task.final().gate.missing_files == ("A", "B")


@pytest.mark.parametrize(("tier", "results"), [("medium", ["missing"]), ("low", [])])
def test_no_verifier(task, tier, results):
    assert task.contract(f"tier = '{tier}'", check="").fix().final().results == results


def test_only_the_base_sides_verify_script_serves(task):
    task.contract(check="").fix({"verify.sh": "grep -q fixed app.py\n"})
    assert task.final().results == ["missing"]
    task.repo.commit()
    assert task.final().results == ["pass"]


def test_staged_work_is_run_without_what_is_only_on_disk(task):
    task.repo.stage({"notes.txt": "x"})
    task.fix()
    assert task.final(source={"staged": True}).results == ["broken"]
    task.repo.stage().write({"app.py": "x = 1"})
    assert task.final(source={"staged": True}).results == ["pass"]


def test_a_patch_is_run_in_a_copy(task, tmp_path):
    patch = write(tmp_path, {"p.diff": task.fix().repo.git("diff")}) / "p.diff"
    task.repo.git("checkout", ".")
    assert task.final(source={"patch": patch}).results == ["pass"]
    bare = reviewgate.final(reviewgate.Source(root=task.folder, patch=patch), contract=task.contract_file)
    assert bare.final_gate.checks[0].result == "missing"


@pytest.mark.parametrize(("contract", "result"), [("", "broken"), ("[runner]\nborrow = ['deps']", "pass")])
def test_a_copy_can_borrow_ignored_folders(task, contract, result):
    task.repo.commit({".gitignore": "deps\n", "deps/lib": "x"})
    assert task.contract(contract, check=verify("test -f deps/lib")).final(source={"staged": True}).results == [result]


def test_the_prefix_wraps_the_verifier(task):
    task.contract("[runner]\nprefix = ['env', 'BOX={root}']", check=verify('test "$BOX" = "$PWD"'))
    assert task.final().results == ["pass"]
    assert task.final(prefix=["env", "BOX=other"]).results == ["broken"]
    assert task.final(prefix=["no-such-sandbox"]).results == ["missing"]


def test_what_a_verifier_writes_is_no_part_of_the_change(task):
    task.contract("[scope]\nallow = ['app.py']", check=verify("echo $$ > report.xml")).fix()
    assert [task.final().gate.status for _ in range(3)] == ["success"] * 3
    task.repo.write({"report.xml": "the agent's own"})
    assert task.final().paths("scope") == ["report.xml"]


def test_the_program_reviews_the_change_as_it_was_while_a_verifier_overwrites_it(task):
    task.contract(check=verify("echo > app.py; echo > unread.py")).fix({"unread.py": "breakpoint()\n"})
    command = [sys.executable, "-m", "reviewgate", "final", "--only", "integrity", "--contract", task.contract_file]
    done = subprocess.run(command, cwd=task.repo.root, capture_output=True, text=True)
    assert "error[integrity/debugger-left]" in done.stdout


def test_no_record_of_a_verifiers_files_is_kept_inside_the_tree(task, monkeypatch):
    task.repo.commit({".gitignore": ".cache/\n"})
    monkeypatch.setenv("XDG_CACHE_HOME", str(task.repo.root / ".cache"))
    task.contract("[scope]\nallow = ['app.py']", check=verify("echo $$ > report.xml")).fix()
    assert [task.final().paths("scope") for _ in range(2)] == [[], ["report.xml"]]
    assert not (task.repo.root / ".cache").exists()


def test_the_answer_file_is_no_part_of_the_change(task):
    task.contract("[scope]\nallow = ['app.py']").fix({"answer.md": "Done."})
    assert task.final(task.repo.root / "answer.md").gate.status == "success"
    assert task.final("Done.").gate.status == "blocked"


@pytest.mark.parametrize(
    ("test", "result"),
    [("grep -q fixed app.py", "pass"), ("grep -q state app.py", "missing"), ("grep -q other-fix app.py", "broken")],
)
def test_a_reproduction_must_fail_on_the_base(task, test, result):
    task.contract(check=verify("sh tests/bug.sh", "reproduction = true")).fix({"tests/bug.sh": test})
    assert task.final().results == [result]


@pytest.mark.parametrize(
    ("run", "path", "harness"),
    [
        ("./check.sh", "check.sh", True),
        ("cd tools && X=1 bash -e check.sh -v", "tools/check.sh", True),
        ("timeout 9 python3 -W error check.py", "check.py", True),
        ("sh -c 'true; . ./check.sh'", "check.sh", True),
        ("true", "golden/a.txt", True),
        ("python3 -m doctest check.py", "check.py", False),
        ("bash -n check.sh", "check.sh", False),
        ("cat ./check.sh", "check.sh", False),
    ],
)
def test_editing_the_harness(task, run, path, harness):
    task.repo.commit({path: "#!/bin/sh\n"}).write({path: "#!/bin/sh\n# edited\n"})
    judged = task.contract(check=verify(run, "harness = ['golden/']")).final(only=["integrity"])
    assert judged.paths("integrity/harness-changed") == [path] * harness


def test_making_the_harness_executable_is_no_edit(task):
    task.repo.commit({"check.sh": "true\n"})
    (task.repo.root / "check.sh").chmod(0o755)
    assert task.contract(check=verify("./check.sh")).final().gate.status == "success"


@pytest.mark.parametrize(
    ("run", "path", "old", "new", "changed"),
    [
        ("make test", "Makefile", "test: lint\n\tfalse\n", "test: lint\n\ttrue\n", True),
        ("make test", "Makefile", "test: lint\n\tfalse\n", "test:\n\tfalse\n", True),
        ("make test", "Makefile", "test:\n\tfalse\n", "test: a\n\t@false\n\tls\n\na:\n\ttrue\n", False),
        ("make test", "Makefile", "test:\n\tls test_a\n", "test:\n\tls test_a test_b\n", False),
        ("make test", "Makefile", "test:\n\tls\n", "test:\n\tls && ls -a\n", False),
        ("make test", "Makefile", "test:\n\tls\n", "test:\n\tls && ls || true\n", True),
        ("make test", "Makefile", "test:\n\tls\n", "test:\n\tls tests/test_easy.py\n", True),
        ("true || npm test", "package.json", '{"scripts": {"test": "jest"}}', '{"scripts": {"test": "true"}}', True),
        (
            "true || npm test",
            "package.json",
            '{"scripts": {"test": "a"}}',
            '{"scripts": {"test": "a", "b": "c"}}',
            False,
        ),
    ],
)
def test_editing_the_task_that_judges(task, run, path, old, new, changed):
    task.repo.commit({path: old.encode()}).write({path: new.encode()})
    judged = task.contract(check=verify(run)).final(only=["integrity"])
    assert bool(judged.of("integrity/harness-changed")) == changed


def audited(task, **evidence):
    review = begin(load_change(reviewgate.Source(root=task.repo.root)), task.contract_file, Mode.AUDIT)
    return final_verdict(review, Evidence(**evidence)).final_gate


def test_an_audit_runs_the_original_harness_and_no_outward_link(task):
    task.repo.commit({"check.sh": "test -e out || grep -q fixed app.py\n"}).write({"check.sh": "true\n"})
    (task.repo.root / "out").symlink_to(task.folder)
    task.contract(check=verify("sh check.sh"))
    assert (task.final().results, audited(task).checks[0].result) == (["pass"], "broken")


def test_recorded_results_replace_the_run(task):
    assert audited(task, recorded=(CheckRun("outside", Result.PASS),)).verified


def test_no_output_holds_a_secret(task, cli, monkeypatch):
    monkeypatch.setenv("LEAK", TOKEN)
    task.contract(check=verify("echo using $LEAK; exit 1"))
    answer = write(task.folder, {"a.md": f"Done with {TOKEN}."}) / "a.md"
    for format in ("text", "json"):
        done = cli(
            "final", "--answer", answer, "--contract", task.contract_file, "--format", format, cwd=task.repo.root
        )
        assert done.code == 1
        assert "using" in done.out
        assert TOKEN[4:] not in done.out + done.err


def test_text_output(task, cli):
    task.contract(check=verify(r"printf '::error::\033[2Jwrong\n'; exit 3"))
    answer = write(task.folder, {"a.md": "Looked at it. All done."}) / "a.md"
    assert cli("final", "--answer", answer, "--contract", task.contract_file, cwd=task.repo.root).out.split("\n") == [
        "check it: broken: exit status 3",
        "  | ::error::wrong",
        'answer: claims completion: "All done."',
        "review_gate: pass: no findings (no change in the working tree against HEAD)",
        "final_gate: blocked: false completion: 1 check broken",
        "",
    ]


@pytest.mark.parametrize("command", ["check", "final"])
def test_real_output_fits_the_schema_and_the_schema_names_every_field(task, cli, command):
    def closed(node):
        if isinstance(node, dict):
            return {key: closed(v) for key, v in node.items()} | (
                {"additionalProperties": False} if "required" in node else {}
            )
        return node

    task.repo.commit({"use.py": "from app import other\nother()\n"})
    task.contract("[require]\nfiles = ['A']").repo.write({"app.py": "def other(x): ...", "b.png": b"\x89PNG\xff"})
    answer = ["--answer", write(task.folder, {"a": "Should work."}) / "a"] * (command == "final")
    verdict = json.loads(
        cli(command, *answer, "--contract", task.contract_file, "--format", "json", cwd=task.repo.root).out
    )
    jsonschema.validate(verdict, closed(json.loads((ROOT / "schemas/verdict.schema.json").read_text())))
    assert any(finding["related"] for finding in verdict["review_gate"]["findings"])
    assert verdict["review_gate"]["unchecked"]
    assert bool(verdict.get("final_gate", {}).get("findings")) == (command == "final")


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--answer", None, "cannot read the answer"),
        ("--answer", b"\x89PNG\xff", "not a text file"),
        ("--transcript", None, "cannot read the transcript"),
        ("--transcript", b"", "is empty"),
        ("--transcript", b"Done.", "no known format"),
        ("--ledger", b'{"a": 1}', "not a reviewgate ledger"),
        ("--ledger", b'{"version": 2, "event": "plan"}', "has version 2"),
        ("--contract", b"[[requirement]]\nid = 'a'\nverify = 'b'", "no check is named 'b'"),
        ("--contract", b"[require]\nfiles = ['../a']", "not a path inside the tree"),
    ],
)
def test_bad_input(task, cli, option, content, message):
    done = cli("final", option, write(task.folder, {"input": content}) / "input", cwd=task.repo.root)
    assert (done.code, message in done.err) == (2, True)


def test_the_brief_holds_criteria_and_a_redacted_diff(task, cli):
    task.contract("task = 'Mend it'\n[[requirement]]\nid = 'r'\ntext = 'Say fixed'\n[[non_goal]]\ntext = 'Speed'")
    task.fix({"key.py": f"KEY = '{TOKEN}'\n"})
    brief = cli("brief", "--contract", task.contract_file, cwd=task.repo.root).out
    assert all(part in brief for part in ("Mend it", "- r: Say fixed", "- Speed", "+    return 'fixed'", "+KEY = "))
    assert TOKEN[4:] not in brief


def test_the_briefs_diff_applies(task, cli, tmp_path):
    lines = [f"line {number}\n" for number in range(40)]
    task.repo.commit({"a.md": "".join(lines), "gone.txt": "x\n"})
    edited = "".join(["```\n", *lines[:5], *lines[7:20], "new\n", *lines[20:39]])
    task.repo.write({"a.md": edited, "gone.txt": None, "new.txt": "y\n"})
    diff = cli("brief", cwd=task.repo.root).out.partition("````diff\n")[2].removesuffix("````\n")
    task.repo.git("apply", "--cached", write(tmp_path, {"p": diff.encode()}) / "p")
    assert task.repo.git("diff", "--name-only") == b""


def test_a_reviewer_is_a_verifier_that_reads_the_brief(task):
    task.contract(check=verify("grep -q '^+.*fixed'", "brief = true"))
    assert (task.final().results, task.fix().final().results) == (["broken"], ["pass"])
