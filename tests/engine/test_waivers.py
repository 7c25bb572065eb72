import pytest

from reviewgate.render import FORMATS
from tests.support import fake_credential

RULE = "scope/stray-file"
WAIVED = f"# reviewgate: allow[{RULE}] kept for the bug report\nx\n"


@pytest.mark.parametrize(
    ("base", "overlay", "severity", "remark"),
    [
        pytest.param("", None, "warning", "waived by this change: kept for the bug report", id="obeyed and shown"),
        pytest.param("", "", "error", "not obeyed", id="under a caller's contract"),
        pytest.param('tier = "high"\n', None, "error", "not obeyed", id="tier high"),
        pytest.param('waivers.grant = ["scope"]\n', "", "error", "not obeyed", id="only the caller grants"),
        pytest.param("", 'waivers.grant = ["scope"]', "warning", "waived by this change", id="granted"),
    ],
)
def test_a_waiver_that_the_change_adds(gate, base, overlay, severity, remark):
    before = {"reviewgate.toml": f'{base}[rules]\n"{RULE}" = "error"\n'}
    (finding,) = gate(before, {"a.txt.bak": WAIVED}, contract=overlay).of(RULE)
    assert (finding.severity, remark in finding.message) == (severity, True)


def test_a_waiver_from_the_base_side_is_silent_and_counted(gate):
    verdict = gate({"a.txt": WAIVED}, {"a.txt": None, "a.txt.bak": WAIVED}, contract="")
    assert (verdict.of(RULE), verdict.verdict.review_gate.waived) == ([], 1)


def test_a_waiver_covers_only_its_rule_and_its_line(gate):
    token = fake_credential()
    lines = [f"a = '{token}'  # reviewgate: allow[secret] revoked", f"b = '{token}'  # reviewgate: allow[scope] no"]
    verdict = gate({}, {"a.py": "\n".join([*lines, "# reviewgate: allow[secret] revoked", f"c = '{token}'\n"])})
    assert sorted((f.line, f.severity) for f in verdict.of("secret")) == [(1, "warning"), (2, "error"), (4, "warning")]


def test_baseline_round_trip(repo, cli):
    old, new = (fake_credential(seed) for seed in (1, 2))
    repo.commit({"b.py": f"key = '{old}'\n", "#a b.txt.bak": "x\n"})
    assert cli("check", "--all", cwd=repo.root).code == 1
    cli("baseline")
    text = (repo.root / ".reviewgate-baseline").read_text()
    assert [line.split("  ")[0] for line in text.splitlines()[1:]] == ["./#a b.txt.bak", "b.py"]
    assert old[8:16] not in text
    assert "waived by this change" in cli("check", "--all").out

    repo.commit({"b.py": f"import os\n\nkey = '{old}'\n", ".reviewgate-baseline": text.replace("\n", "\r\n").encode()})
    assert "no findings, 2 waived" in cli("check", "--all").out
    repo.write({"b.py": f"key = '{new}'\n"})
    assert cli("check").code == 1

    assert "0 added, 1 removed, 1 in all" in cli("baseline", "--prune").out


@pytest.mark.parametrize(
    ("text", "message"), [("<<<<<<< HEAD\n", ":1: expected a path"), ("# reviewgate baseline, version 9\n", "newer")]
)
def test_a_damaged_baseline_names_the_cause(repo, cli, text, message):
    done = cli("check", cwd=repo.write({".reviewgate-baseline": text, "a.bak": "x"}).root)
    assert (done.code, message in done.err) == (2, True)


def test_a_file_moved_out_of_an_exempt_path_is_judged_whole(gate):
    leak = f"key = '{fake_credential()}'\n"
    before = {"reviewgate.toml": '[exempt]\nsecret = ["samples/**"]\n', "samples/a.py": leak}
    assert gate(before, {"samples/b.py": leak}).paths("secret") == []
    assert gate(before, {"samples/a.py": None, "app/a.py": leak}).paths("secret") == ["app/a.py"]


@pytest.mark.parametrize("format", FORMATS)
def test_each_finding_says_how_to_waive_it(repo, cli, format):
    done = cli("check", "--format", format, cwd=repo.write({"a.py": f"key = '{fake_credential()}'\n"}).root)
    assert "reviewgate: allow[secret/provider-token] REASON" in done.out.replace("\\", "")
