import re
import runpy
import subprocess
import sys
import tomllib

import jsonschema
import pytest

from reviewgate.checks.rule import all_rules
from reviewgate.model.contract.load import load_contract
from reviewgate.model.contract.schema import contract_schema
from reviewgate.model.findings import FAMILIES
from reviewgate.model.tree import File, Files
from tests.support import ROOT

PAGES = {path.name: path.read_text() for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def test_generated_files_are_current():
    generated = runpy.run_path(str(ROOT / "docs/generate.py"))["generated"]()
    assert [name for name, text in generated.items() if (ROOT / name).read_text() != text] == [], "run `make generate`"


def test_the_docs_name_only_rules_that_exist():
    named = {
        rule for text in PAGES.values() for rule in re.findall(rf"[`\"]((?:{'|'.join(FAMILIES)})/[a-z-]+)[`\"]", text)
    }
    assert named - {rule.id for rule in all_rules()} == {"integrity/house-breakpoint", "scope/example"}


@pytest.mark.parametrize("page", ["contract.md", "scope.md", "waivers.md", "secrets.md", "final.md", "protocol.md"])
def test_contracts_in_the_docs_load_and_fit_the_schema(page):
    examples = re.findall(r"(?ms)^```toml\n(.*?)^```", PAGES[page].partition("### Adding a provider")[0])
    assert examples
    for text in examples:
        load_contract(Files([File.of("reviewgate.toml", text.encode())]))
        jsonschema.validate(tomllib.loads(text), contract_schema())


def test_the_readme_shows_the_demos_real_output():
    done = subprocess.run([sys.executable, ROOT / "samples/demo/run.py"], capture_output=True, text=True)
    shown = re.search(r"(?ms)^```text\n(.*?)^```", PAGES["README.md"])[1]
    assert done.returncode == 0, done.stdout + done.stderr
    assert [line for line in shown.splitlines() if line not in (*done.stdout.splitlines(), "[...]")] == []


def test_the_readme_lists_every_page():
    assert [name for name in PAGES if name != "README.md" and f"(docs/{name})" not in PAGES["README.md"]] == []
