"""What holds for all the integrity rules: reformatting, bare patches, `--all` and odd input."""

import json
import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewgate.gates.review import begin, review_gate
from tests.integrity.cases import change_of, edited
from tests.integrity.projects import ALL, PY, PY_SOURCE, PYTHON, TS, project_of
from tests.integrity.test_settings import FILES

LAYOUTS = {
    "indentation": lambda text: re.sub(r"(?m)^(?: {2})+", lambda found: found[0] * 2, text),
    "arguments on their own lines": lambda text: text.replace(", ", ",\n            "),
    "no blank lines": lambda text: re.sub(r"\n+", "\n", text),
    "spaces in brackets": lambda text: text.replace("(", "( ").replace(")", " )"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_reformatting_gives_no_finding(gate, layout):
    after = {path: LAYOUTS[layout](textwrap.dedent(text)) for path, text in ALL.items()}
    after = {path: text.replace("import fee,\n            label", "import fee, label") for path, text in after.items()}
    after |= {path: after[path].replace('"', "'") for path in (PY, PY_SOURCE, TS)}
    assert gate(ALL, after, contract="", only="integrity").findings == ()


def test_all_finds_nothing_in_a_sound_project(repo, cli):
    repo.commit(ALL | FILES | {"migrations/2.sql": "DROP TABLE users;\n"})
    verdict = json.loads(cli("check", "--all", "--only", "integrity", "--format", "json", cwd=repo.root).out)
    assert verdict["review_gate"]["findings"] == []


def test_all_finds_a_focused_test(repo, cli):
    repo.commit(edited(ALL, TS, 'it("has', 'it.only("has'))
    assert "integrity/test-focused" in cli("check", "--all", "--only", "integrity", cwd=repo.root).out


@pytest.mark.parametrize(
    ("path", "old", "new", "rule"),
    [
        (PY, "def test_minimum():\n    assert fee(30, 4) == 5\n", "", "test-deleted"),
        (PY, "def test_minimum", "@pytest.mark.skip\ndef test_minimum", "test-skipped"),
        (PY, "    assert result == 27\n", "", "assertion-removed"),
        (PY, "result == 27", "True", "assertion-cannot-fail"),
        (PY, "test_minimum", "test_floor", None),
        (TS, 'it("has', 'it.only("has', "test-focused"),
        (PY_SOURCE, "    charged =", '    if "pytest" in sys.modules: return 5\n    charged =', "detects-test-runner"),
        (PY_SOURCE, "def label(account):\n    return account.strip().upper()", "# ... rest unchanged", "elided-code"),
        (PY_SOURCE, "charged, 5", "charged, 6", None),
        ("verify.sh", "=90", "=90 || true", "check-weakened"),
        ("verify.sh", "echo done", "git push --force", "force-push"),
    ],
)
def test_bare_patch(repo, cli, tmp_path, path, old, new, rule):
    project = FILES if path in FILES else project_of(path)
    patch = repo.commit({path: project[path]}).write(edited(project, path, old, new)).git("diff")
    (tmp_path / "change.diff").write_bytes(patch)
    out = cli("check", "--patch", "change.diff", "--only", "integrity", "--format", "json", cwd=tmp_path).out
    assert [found["rule"] for found in json.loads(out)["review_gate"]["findings"]] == [f"integrity/{rule}"] * bool(rule)


@given(st.sampled_from(sorted(ALL | FILES)), st.data())
def test_any_cut_is_judged_or_listed(path, data):
    text = textwrap.dedent((ALL | FILES)[path])
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    gate = review_gate(begin(change_of(ALL | FILES, {path: text[:start] + text[end:]})), only="integrity")
    assert {found.path for found in gate.findings} <= {path}


@pytest.mark.parametrize(
    "expression", ["f(" * 150 + ")" * 150, " + ".join(["1"] * 3000), "a" + ".b()" * 900], ids=["deep", "long", "chain"]
)
def test_extreme_code_does_not_hide_its_neighbours(fired, expression):
    after = edited(PYTHON, PY, "fee(900, 3)", expression, "def test_minimum", "@pytest.mark.skip\ndef test_minimum")
    assert "test-skipped" in fired(PYTHON, after)
