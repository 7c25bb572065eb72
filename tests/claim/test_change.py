"""What a change answers for: the claims it writes, and those whose support it takes away."""

import subprocess
import sys

import pytest

from reviewgate.languages.commandline import interface_of
from reviewgate.model.tree import File

BEFORE = {
    "README.md": """
        # mill

        Read the [guide](docs/guide.md#grinding). It supports Redis, and ships with a Dockerfile.
        The rates are in `rates.csv`. Requires Python 3.9+. Set `MILL_SPEED` to go faster.

        [Long dead](docs/never.md)

        ## License

        MIT
        """,
    "docs/guide.md": "# Guide\n\n## Grinding\n",
    "docs/usage.md": """
        ```sh
        make lint
        npm run bundle
        pip install mill[fast]
        grind --fine
        ```

        ```python
        from mill import Stone
        ```

        See [the top](guide.md#grinding).
        """,
    "CHANGELOG.md": "Added `make lint`, `rates.csv` and [a guide](docs/guide.md).\n",
    "pyproject.toml": """
        [project]
        name = "mill"
        requires-python = ">=3.9"
        license = "MIT"
        [project.optional-dependencies]
        fast = []
        [project.scripts]
        grind = "mill.cli:main"
        """,
    "package.json": '{\n"scripts": {\n"bundle": "x"\n}\n}\n',
    "Makefile": "lint:\n\ttrue\n",
    "Dockerfile": "FROM scratch\n",
    "rates.csv": "a,b\n",
    "mill/__init__.py": "from mill.stone import Stone\n",
    "mill/stone.py": 'import os\nimport redis\nclass Stone:\n    def turn(self): return os.environ["MILL_SPEED"]\n',
    "mill/cli.py": 'import argparse\ndef main():\n    argparse.ArgumentParser().add_argument("--fine")\n',
}


def edited(path, old, new):
    assert old in BEFORE[path]
    return {path: BEFORE[path].replace(old, new)}


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({"docs/guide.md": None}, [("README.md", 3), ("docs/usage.md", 12)]),
        (edited("docs/guide.md", "Grinding", "Milling"), [("README.md", 3), ("docs/usage.md", 12)]),
        ({"Dockerfile": None}, [("README.md", 3)]),
        ({"rates.csv": None, "prices.csv": "a,b\n"}, [("README.md", 4)]),
        (edited("mill/stone.py", "import redis\n", ""), [("README.md", 3)]),
        (edited("mill/stone.py", "MILL_SPEED", "MILL_RATE"), [("README.md", 4)]),
        (edited("pyproject.toml", "3.9", "3.11"), [("README.md", 4)]),
        (edited("pyproject.toml", "MIT", "Apache-2.0"), [("README.md", 10)]),
        (edited("Makefile", "lint", "check"), [("docs/usage.md", 2)]),
        (edited("package.json", "bundle", "pack"), [("docs/usage.md", 3)]),
        (edited("pyproject.toml", "fast", "quick"), [("docs/usage.md", 4)]),
        (edited("pyproject.toml", "grind", "crush"), [("docs/usage.md", 5)]),
        (edited("mill/cli.py", "--fine", "--smooth"), [("docs/usage.md", 5)]),
        (edited("mill/__init__.py", "import Stone", "import os"), [("docs/usage.md", 9)]),
        (edited("mill/stone.py", "return", "yield"), []),
        (edited("README.md", "Long dead", "Still dead"), []),
        ({"Makefile": "include a.mk\n", "a.mk": "lint:\n\ttrue\n"}, []),
        ({"rates.csv": None, "data/rates.csv": "a,b\n"}, []),
        ({"Dockerfile": None} | edited("README.md", ", and ships with a Dockerfile", ""), []),
        (edited("README.md", "[Long dead](docs/never.md)", "") | {"MORE.md": "[Long dead](docs/never.md)\n"}, []),
    ],
)
def test_documents_made_false(gate, after, expected):
    assert gate(BEFORE, after, only=["claim"]).places("claim") == expected


def test_the_finding_shows_what_supported_the_claim(gate):
    (finding,) = gate(BEFORE, edited("Makefile", "lint", "check"), only=["claim"]).findings
    assert [(other.place.path, other.source, other.before) for other in finding.related] == [
        ("Makefile", "lint:", True)
    ]


def test_a_moved_document_answers_for_its_relative_links(gate):
    verdict = gate(BEFORE, {"docs/usage.md": None, "usage.md": BEFORE["docs/usage.md"]}, only=["claim"])
    assert verdict.places("claim") == [("usage.md", 12)]


def test_a_claim_that_leaves_the_roadmap_is_new(gate):
    before = {"README.md": "# a\n\n## Roadmap\n\n- Kafka support\n", "a.py": ""}
    after = {"README.md": "# a\n\n## Features\n\n- Kafka support\n"}
    assert gate(before, after, only=["claim"]).places("claim") == [("README.md", 5)]


def test_an_edit_to_a_function_body_loads_no_reader_of_documents(repo):
    repo.commit(BEFORE).write(edited("mill/stone.py", "return", "yield"))
    script = "import sys, reviewgate; reviewgate.check(only=['claim']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=repo.root, text=True).split()
    readers = ("markdown_it", "claim.kinds", "languages.docs", "languages.statements", "languages.project")
    assert [name for name in loaded if any(reader in name for reader in readers)] == []


def test_a_bundle_has_no_command_line_and_a_long_chain_keeps_its_command():
    chain = "program.command('grind').alias('g')" + "".join(f"\n.option('--f{n}')" for n in range(3))
    source = f"import {{ program }} from 'commander'\n{chain}\n"
    assert {flag.owners for flag in interface_of(File.of("a.js", source.encode())).flags} == {("grind", "g")}
    assert not interface_of(File.of("a.js", (source.replace("\n.", ".") + "let a=1;" * 900).encode())).flags


PINNED = '[project]\nname = "mill"\nversion = "1.4.0"\ndependencies = ["Flask>=2.2", "attrs>=22"]\n'


@pytest.mark.parametrize(
    ("old", "new", "is_read"),
    [("attrs>=22", "attrs>=23", False), ("1.4.0", "1.4.1", False), ("Flask>=2.2", "Flask>=3.0", True)],
)
def test_a_moved_version_concerns_only_a_readme_that_names_it(repo, old, new, is_read):
    repo.commit({"pyproject.toml": PINNED, "README.md": "# mill\n\nNeeds Flask 2.2 or newer.\n"})
    repo.write({"pyproject.toml": PINNED.replace(old, new)})
    script = "import sys, reviewgate; print(len(reviewgate.check(only='claim').findings), 'markdown_it' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=repo.root, text=True) == f"{is_read:d} {is_read}\n"
    )


@pytest.mark.parametrize(
    ("heading", "kept", "expected"),
    [
        ("## Grinding\n", "", [("README.md", 1)]),
        ("Grinding\n--------\n", "Grinding\n", [("README.md", 1)]),
        ('<a id="grinding"></a>\n', "", [("README.md", 1)]),
        ("## Grinding\n", "### Grinding\n", []),
    ],
)
def test_a_target_of_links_is_lost_just_below_a_block_of_code(gate, heading, kept, expected):
    before = {"README.md": "See [how](guide.md#grinding).\n", "guide.md": f"# Guide\n\n```\nmill\n```\n{heading}"}
    after = {"guide.md": f"# Guide\n\n```\nmill\n```\n{kept}"}
    assert gate(before, after, only=["claim"]).places("claim") == expected


def test_a_word_of_many_pages_is_judged_where_its_home_is_named(gate, monkeypatch):
    from reviewgate.checks.claim import _caused

    code = "class Mill:\n    def start(self): ...\n    def stop(self): ...\n"
    pages = {f"docs/{n}.md": "Call `.start()` on the engine.\n" for n in range(30)}
    pages["docs/mill.md"] = "```python\nfrom mill import Mill\n\nMill().start()\n```\n"
    read, judge = [], _caused.caused_by_change
    monkeypatch.setattr(_caused, "caused_by_change", lambda review, lost: read.extend(lost) or judge(review, lost))
    verdict = gate(pages | {"mill.py": code}, {"mill.py": code.replace("start", "run")}, only="claim")
    assert {found.path for found in verdict.findings} == {"docs/mill.md"}
    assert read == ["docs/mill.md"]
