"""A failing claim is weighed against the claims around it."""

import json

import pytest

import reviewgate
from tests.support import write

SMALL = {
    "README.md": "# kiln\n",
    "Makefile": "fire:\ncool:\nload:\n",
    "package.json": '{"name": "kiln", "scripts": {"test": "node --test"}}',
    "mkdocs.yml": "site_name: kiln\n",
    "docs/index.md": "# Kiln\n",
}
GROWN = SMALL | {f"src/part{number}.js": "" for number in range(40)}
STRANGE = "```sh\nmake glaze\nmake sand\nmake paint\n```\n"
SLIP = "```sh\nmake fire\nmake cool\nmake load\nmake glaze\n```\n"
LINKS = "[a](a.md)\n[b](b.md)\n[c](c.md)\n"


@pytest.fixture
def whole(tmp_path):
    """The lines on which `check --all` has an error or a warning, or else a note."""

    def lines(files, notes=False):
        source = reviewgate.Source(root=write(tmp_path, files), all=True)
        findings = reviewgate.check(source, only=["claim"]).findings
        return [finding.line for finding in findings if (finding.severity == "note") == notes]

    return lines


@pytest.mark.parametrize(
    ("files", "path", "text", "lines"),
    [
        pytest.param(GROWN, "docs/use.md", STRANGE, [], id="a crowd in the manual"),
        pytest.param(SMALL, "docs/use.md", STRANGE, [2, 3, 4], id="a crowd in a small project"),
        pytest.param(GROWN, "notes.md", SLIP, [5], id="one among many that hold"),
        pytest.param(GROWN, "README.md", STRANGE, [2, 3, 4], id="the front page"),
        pytest.param(GROWN, "docs/use.md", LINKS, [], id="links to a larger site"),
        pytest.param(GROWN, "docs/use.md", "[a](a.md)\n", [1], id="one dead link"),
        pytest.param(GROWN, "README.md", LINKS, [1, 2, 3], id="dead links on the front page"),
        pytest.param(GROWN, "README.md", "See `src/gone.js`.\n", [1], id="a lone path in front"),
        pytest.param(GROWN, "tools/kit/notes.md", "See `src/gone.js`.\n", [], id="a lone path far off"),
        pytest.param(GROWN, "README.md", "Integrates with Zendesk.\n", [], id="a guessed technology"),
        pytest.param(GROWN, "usage.md", "```sh\nnpm run build\n```\n", [], id="the reader's scripts"),
        pytest.param(GROWN, "testing.md", "```sh\nnpm run build\n```\n", [2], id="the project's scripts"),
    ],
)
def test_older_lines(whole, files, path, text, lines):
    assert whole(files | {path: text}) == lines


@pytest.mark.parametrize("files", [SMALL, GROWN])
def test_a_weak_reading_is_a_note_in_old_text_and_a_warning_in_new(gate, whole, files):
    text = {"README.md": "Integrates with Kafka.\n\nSee [more](more.md).\n"}
    assert (whole(files | text), whole(files | text, notes=True)) == ([3], [1])
    assert sorted(severities(gate(files, text, only=["claim"]))) == ["error", "warning"]


def test_a_crowd_across_a_folder(whole):
    assert whole(GROWN | {f"docs/api/{name}.md": f"[x](../ref/{name}.md)\n" for name in "abcdef"}) == []


def severities(verdict):
    return [str(finding.severity) for finding in verdict.of("claim")]


def test_a_crowd_that_the_change_wrote_warns(gate):
    assert severities(gate(GROWN, {"notes.md": STRANGE}, only=["claim"])) == ["warning"] * 3


def test_a_line_added_to_an_older_crowd(gate):
    before = GROWN | {"notes.md": STRANGE}
    assert severities(gate(before, {"notes.md": STRANGE + "```sh\nmake dry\n```\n"}, only=["claim"])) == []


def test_support_that_is_taken_away_counts_in_any_crowd(gate):
    before = GROWN | {"notes.md": SLIP}
    assert gate(before, {"Makefile": "all:\n"}, only=["claim"]).lines("claim", "notes.md") == [2, 3, 4]


@pytest.mark.parametrize(("files", "severity"), [(SMALL, "error"), (GROWN, "warning")])
def test_publish_still_shows_a_crowd(gate, files, severity):
    verdict = gate(files | {"notes.md": STRANGE}, {"a": "a"}, contract="publish = true", only=["claim"])
    assert severities(verdict) == [severity] * 3


def test_the_listing_of_one_document_weighs_as_the_whole_does(repo, cli):
    repo.write(GROWN | {f"docs/api/{name}.md": f"[x](../ref/{name}.md)\n" for name in "abcdef"})
    listed = json.loads(cli("claims", "docs/api/a.md", "--format", "json", cwd=repo.root).out)["claims"]
    assert [(item["path"], item["verdict"]) for item in listed] == [("docs/api/a.md", "not_checkable")]
