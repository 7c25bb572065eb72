"""Old text that some generator may make right is a note. The same fault stays a warning where nothing suggests one."""

import pytest

import reviewgate
from tests.support import write

SITE = {"README.md": "# kiln\n", "mkdocs.yml": "site_name: kiln\n", "docs/index.md": "# Kiln\n"}
PYTHON = {
    "pyproject.toml": '[project]\nname = "kiln"\nrequires-python = ">=3.13"\n',
    "kiln/__init__.py": "class Oven:\n    def heat(self, to): ...\n",
}
HUGO = {"www/static/img/logo.png": "", "www/content/a.md": "# A\n"}
SPHINX = {"docs/conf.py": "project = 'kiln'\n", "docs/index.rst": "See :doc:`core/reactor`.\n"}


def pages(count, text):
    return {f"manual/{number}/page.md": text.replace("@", str(number)) for number in range(count)}


def sample(code):
    return PYTHON | {"README.md": f"```python\n{code}\n```\n"}


@pytest.mark.parametrize(
    ("excused", "twin"),
    [
        pytest.param(pages(3, "[a](struct.A.html)"), pages(2, "[a](struct.A.html)"), id="one form fails on every page"),
        pytest.param(
            pages(3, "[a](a@.html)"),
            pages(3, "[a](a@.html) [b](../b.html) [c](../c.html)") | {"manual/b.html": "", "manual/c.html": ""},
            id="others of that form resolve",
        ),
        pytest.param(pages(3, "[a](a@.html)"), pages(3, "[a](a@.md)"), id="a link with proof"),
        pytest.param(
            SITE | {"docs/a.md": "[up](#vent)\n\n## Vent [beta]\n\nOpen it.\n"},
            SITE | {"docs/a.md": "[up](#vent)\n\n## Ventilate\n\nOpen it.\n"},
            id="a heading with a badge",
        ),
        pytest.param(
            HUGO | {"www/content/b.md": "![](img/logo.png)"},
            HUGO | {"www/content/b.md": "![](img/icon.png)"},
            id="an asset in the static folder",
        ),
        pytest.param(
            {"a.md": '\n+++\ntitle = "A"\n+++\n[b](b)\n'}, {"a.md": "[b](b)\n"}, id="front matter after a blank line"
        ),
        pytest.param(
            SPHINX | {"docs/conf.py": "extensions = ['sphinx.ext.intersphinx']\n"}, SPHINX, id="another manual's page"
        ),
        pytest.param(
            {"README.md": "[a](a.md#vent)", "a.md": "# A\n" + "text\n\n" * 120 + "## B\n\n> #### vent\n"},
            {"README.md": "[a](a.md#vent)", "a.md": "# A\n" + "text\n\n" * 120 + "## B\n\n> vent\n"},
            id="a quoted heading in a long page",
        ),
        pytest.param(
            sample("oven.heat(3, fast=True)"),
            sample("from kiln import Oven\noven = Oven()\noven.heat(3, fast=True)"),
            id="an object that is known by its name",
        ),
        pytest.param(
            PYTHON | {"README.md": "Requires Python 3.1 or newer."},
            PYTHON | {"README.md": "Requires Python 3.11 or newer."},
            id="a version from long ago",
        ),
    ],
)
def test_a_likely_excuse_takes_away_the_warning(tmp_path, excused, twin):
    def warnings(name, files):
        verdict = reviewgate.check(reviewgate.Source(root=write(tmp_path / name, files), all=True), only=["claim"])
        return [finding.message for finding in verdict.findings if finding.severity != "note"]

    assert warnings("excused", excused) == []
    assert warnings("twin", twin)


def test_a_site_is_known_by_any_file_of_settings(documented):
    files = {"mkdocs-common.yml": "site_name: kiln\n", "docs/parts/lid.md": "# Lid\n"}
    documented(files, "[lid](parts/lid) ⚑\n\n[lid](../parts/lid)\n", "docs/use.md")


def test_a_slip_in_a_reference_counts_where_a_plugin_resolves_others(documented):
    files = SITE | {"mkdocs.yml": "plugins: [autorefs]\n"}
    documented(files, "[a][glazig] ⚑\n\n[b][cones]\n\n[glazing]: https://a.example\n", "docs/use.md")


@pytest.mark.parametrize(("folder", "mark"), [("docs/reference/templates", " ⚑"), ("app/templates", "")])
def test_a_chapter_on_templates_is_no_template(documented, folder, mark):
    documented({"README.md": "# kiln\n"}, f"[more](more.md){mark}\n", f"{folder}/filters.md")


def test_words_in_brackets_are_no_command(documented):
    files = {
        "pyproject.toml": '[project]\nname = "kiln"\n[project.scripts]\nkiln = "kiln:main"\n',
        "kiln/__init__.py": "import argparse\nargparse.ArgumentParser().add_subparsers().add_parser('fire')\n",
    }
    documented(files, "```\n[kiln server address]\nkiln server ⚑\n```\n")
