"""Other tools' waivers, and the project's own patterns."""

import hashlib
import json

import pytest

from reviewgate.model.errors import GateError
from reviewgate.scanners.linear import found_in
from tests.secret.cases import KEY
from tests.secret.fill import fill
from tests.secret.judging import shown

TOKEN, OTHER = (fill("ghp_<crc>", seed) for seed in (1, 2))
PASSWORD = fill("<alnum:20>")
LEAK = f"a = '{TOKEN}'\n"
PUBLISH = {"reviewgate.toml": "publish = true\n"}


def baseline(path, captured, **more):
    entry = {"type": "any", "filename": path, "hashed_secret": hashlib.sha1(captured.encode()).hexdigest(), **more}
    return {".secrets.baseline": json.dumps({"version": "1.5.0", "results": {path: [entry]}})}


WAIVED = [
    {"a.py": f"a = '{TOKEN}'  # pragma: allowlist secret\n"},
    {"a.py": f"a = '{TOKEN}'  // pragma: whitelist secret\n"},
    {"a.py": f"# pragma: allowlist nextline secret\n{LEAK}"},
    {"a.py": f"a = '{TOKEN}'  # gitleaks:allow\n"},
    {"a.py": LEAK, ".gitleaksignore": "# known\na.py:github-pat:1\n"},
    {"a.py": LEAK, ".gitleaksignore": f"{'a' * 40}:a.py:github-pat:1\r\n"},
    {"a.py": LEAK, **baseline("a.py", "ghp")},
    {"a.py": f"password = '{PASSWORD}'\n", **baseline(".\\a.py", PASSWORD)},
    {"a.py": fill(KEY), **baseline("a.py", fill("<begin:RSA>").strip("-"))},
]


@pytest.mark.parametrize("files", WAIVED)
def test_a_standing_waiver_is_silent_and_a_new_one_is_shown(gate, files):
    assert gate(files | PUBLISH, {}, only="secret").of() == []
    (finding,) = gate({}, files, only="secret").of()
    assert (finding.severity, "waived by this change" in finding.message) == ("warning", True)


def test_a_new_waiver_is_not_obeyed_under_a_callers_contract(gate):
    assert gate({}, WAIVED[0], contract="", only="secret").blocked


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": f"# pragma: allowlist secret\n{LEAK}"},
        {"a.py": f"# pragma: allowlist nextline secret\n\n{LEAK}"},
        {"a.py": LEAK, ".gitleaksignore": "a.py:github-pat:2\n#a.py:github-pat:1\nb.py:github-pat:1"},
        {"a.py": LEAK, **baseline("b.py", "ghp")},
        {"a.py": LEAK, **baseline("a.py", "ghp", is_secret=True)},
        {"a.py": LEAK, **baseline("a.py", OTHER)},
    ],
)
def test_a_waiver_for_something_else(gate, files):
    assert gate(files | PUBLISH, {}, only="secret").blocked


@pytest.mark.parametrize("files", [WAIVED[4], WAIVED[6]])
def test_an_entry_that_names_no_value_covers_neither_a_new_token_nor_a_move(gate, files):
    assert gate(files, {"a.py": LEAK.replace(TOKEN, OTHER)}, only="secret").of() != []
    assert gate(files, {"a.py": "", "b.py": "import os\n" * 5 + LEAK}, only="secret").blocked


@pytest.mark.parametrize(("text", "cause"), [("{", "not valid JSON"), ('{"results": {"a.py": [3]}}', "not a baseline")])
def test_a_broken_baseline_is_named(gate, text, cause):
    with pytest.raises(GateError, match=f".secrets.baseline is {cause}"):
        gate({".secrets.baseline": text}, {"a.py": LEAK}, only="secret")


def test_a_repositorys_pattern_cannot_hang_the_gate():
    assert [found_in(regex, "a" * 100 + "é") for regex in ("^(a+)+$", "a.$", "a(")] == [False, True, None]


def pattern(regex, more=""):
    return f"[[secrets.patterns]]\nname = 'badge'\nregex = '{regex}'\n{more}"


def test_a_projects_own_pattern(gate):
    contract = pattern("badge (?P<secret>[0-9]{7})", "severity = 'warning'")
    verdict = gate(
        {"a.txt": "badge 1111111\n"}, {"a.txt": "badge 1111111\nbadge 12\nbadge 5309182\n"}, contract=contract
    )
    (finding,) = verdict.of("secret/custom-pattern")
    assert (finding.line, finding.severity, finding.source) == (3, "warning", "badge [redacted]")
    assert "5309182" not in shown(verdict)


@pytest.mark.parametrize(
    ("regex", "cause"), [("a(", "missing \\)"), ("(?<=a)b", "not a valid"), ("a*", "empty string")]
)
def test_a_bad_pattern_is_refused_by_name(gate, regex, cause):
    with pytest.raises(GateError, match=f"'badge' .*{cause}"):
        gate({}, {}, contract=pattern(regex), only="scope")
