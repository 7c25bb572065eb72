import textwrap

import pytest

MARK = " ⚑"


@pytest.fixture
def documented(gate):
    """Add a document to a project, and assert that just its lines that end in ⚑ are reported."""

    def judge(files, text, path="README.md", **options):
        text = textwrap.dedent(text).removeprefix("\n")
        marked = [number for number, line in enumerate(text.split("\n"), 1) if line.endswith(MARK)]
        verdict = gate(files, {path: text.replace(MARK, "")}, only=["claim"], **options)
        found = {
            line: [f.message for f in verdict.of("claim") if f.line == line] for line in verdict.lines("claim", path)
        }
        missed = [text.split("\n")[number - 1] for number in marked if number not in found]
        assert (missed, {line: found[line] for line in found if line not in marked}) == ([], {})
        return verdict

    return judge
