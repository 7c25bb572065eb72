"""What holds for every rule, on seeded random changes."""

import ast
import itertools
import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reviewgate
from reviewgate import Source
from reviewgate.render import FORMATS, render
from tests.support import Repository, fake, fake_credential, write

PROJECT = {
    "README.md": "# Mill\n\nSee [the guide](docs/guide.md). Run `make grind`.\n",
    "docs/guide.md": "# Guide\n",
    "Makefile": "grind:\n\tsh scripts/grind.sh\n",
    "scripts/grind.sh": "#!/bin/sh\npython3 -m mill.cli\n",
    "mill/__init__.py": "",
    "mill/stone.py": "def grind(grain, fine=False):\n    flour = grain * 2\n    return flour + 1 if fine else flour\n",
    "mill/cli.py": "from mill.stone import grind\n\nprint(grind(1, fine=True))\n",
    "tests/test_stone.py": (
        "import pytest\n\nfrom mill.stone import grind\n\n\ndef test_coarse():\n    assert grind(2) == 4, 'twice'\n\n\n"
        "@pytest.mark.parametrize('grain', [1, 2])\ndef test_fine(grain):\n    assert grind(grain, fine=True) % 2\n"
    ),
    "web/sift.ts": "export function sift(size: number): number {\n  return size - 1;\n}\n",
    "web/sift.test.ts": 'import { sift } from "./sift";\n\ntest("sifts", () => {\n  expect(sift(2)).toBe(1);\n});\n',
}


def edited(path, old, new):
    return {path: PROJECT[path].replace(old, new)}


EDITS = [
    {"docs/guide.md": None},
    {"scripts/grind.sh": None, "scripts/mill it.sh": PROJECT["scripts/grind.sh"]},
    edited("mill/stone.py", "fine=False", "speed, fine=False"),
    edited("mill/stone.py", "def grind", "def crush"),
    edited("tests/test_stone.py", "def test_coarse", "@pytest.mark.skip\ndef test_coarse"),
    edited("web/sift.ts", "size: number", "size: number, mesh: number"),
    edited("web/sift.test.ts", "test(", "test.only("),
    {"README.md": (PROJECT["README.md"] + "\nIt ships with a Helm chart.\n").replace("\n", "\r\n").encode()},
    {"mill/clé.py": f"KEY = '{fake_credential()}'\n"},
    {"deploy.ps1": f"$key = '{fake_credential(1)}'\r\n".encode("utf-16")},
    {"mill/stone.py.orig": "x", "logo.bin": bytes(range(256))},
    {"settings.json": '{"a": 1 "b": 2}'},
]
numbers = itertools.count()


@pytest.fixture
def fresh(tmp_path):
    return lambda: tmp_path / str(next(numbers))


def outcome(**source):
    gate = reviewgate.check(Source(**source)).as_json()["review_gate"]
    return gate["findings"], gate["unchecked"]


@settings(max_examples=8)
@given(st.lists(st.sampled_from(EDITS), min_size=1, max_size=6))
def test_every_source_gives_the_same_findings(fresh, edits):
    after = {path: text for edit in edits for path, text in edit.items()}
    repo = Repository(fresh()).commit(PROJECT).write(after)
    expected = outcome(root=repo.root)
    assert expected[0]
    assert outcome(before=write(fresh(), PROJECT), after=write(write(fresh(), PROJECT), after)) == expected
    assert outcome(root=repo.stage().root, staged=True) == expected
    patch = write(fresh(), {"p": repo.git("diff", "--cached", "--binary")}) / "p"
    assert outcome(root=repo.root, patch=patch) == expected
    assert outcome(root=repo.commit().root, base="HEAD~", head="HEAD") == expected
    assert outcome(root=repo.root, base="HEAD~") == expected


def test_all_finds_what_adding_every_file_finds(fresh):
    repo = Repository(fresh()).write(PROJECT | {path: text for edit in EDITS for path, text in edit.items()})

    def places(**source):
        findings = reviewgate.check(Source(root=repo.root, **source)).findings
        return {(f.rule, f.path, f.line) for f in findings if f.family != "impact"}  # `--all` resolves no imports

    assert places(all=True) == places() != set()


@settings(max_examples=6)
@given(st.lists(st.sampled_from(EDITS), max_size=8))
def test_no_change_gives_no_finding(fresh, edits):
    repo = Repository(fresh()).write(PROJECT).commit({path: text for edit in edits for path, text in edit.items()})
    assert outcome(root=repo.root) == outcome(root=repo.root, staged=True) == ([], [])


def reformatted(path, text, style):
    if path.endswith(".py") and style == "unparse":
        return ast.unparse(ast.parse(text)) + "\n"
    if path.endswith(".py") and style == "narrow":
        command = ["ruff", "format", "--isolated", "--line-length=20", "-"]
        return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    if path.endswith(".ts") and style != "crlf":
        return text.replace('"', "'").replace(";", "").replace("(", "(\n" if style == "narrow" else "( ")
    return text.replace("\n", "\r\n").encode() if path.endswith((".py", ".ts")) else text


@pytest.mark.parametrize("style", ["unparse", "narrow", "crlf"])
def test_reformatting_alone_is_no_fault(gate, style):
    verdict = gate(PROJECT, {path: reformatted(path, text, style) for path, text in PROJECT.items()}, contract="")
    assert verdict.verdict.review_gate.files >= 4
    assert verdict.of("impact") == verdict.of("integrity") == []


SECRETS = st.integers(0, 10**6).flatmap(
    lambda seed: st.sampled_from([fake_credential(seed), "gl" + "pat-" + fake(20, seed=seed), fake(32, seed=seed)])
)


@settings(max_examples=8)
@given(SECRETS, st.sampled_from([[], ["impact"], ["claim", "integrity"]]))
def test_no_secret_survives_in_any_format(fresh, secret, only):
    caller = f"from mill.stone import grind\n\ngrind(dict(api_key='{secret}'))\n"
    contract = "[[verify]]\nname = 'show'\nrun = 'cat mill/use.py; exit 1'\n"
    repo = Repository(fresh()).commit(PROJECT | {"mill/use.py": caller, "reviewgate.toml": contract})
    repo.write(EDITS[2] | {"README.md": f"[x](docs/none.md) api_key={secret}\n", "x.py": f"api_key = '{secret}'\n"})
    verdict = reviewgate.final(Source(root=repo.root), answer=f"Done, with api_key={secret}.", only=only)
    assert verdict.findings
    assert [format for format in FORMATS if secret[-16:] in render(verdict, format)] == []


def test_the_same_input_gives_the_same_bytes(fresh, monkeypatch):
    repo = Repository(fresh()).commit(PROJECT).write({path: text for edit in EDITS for path, text in edit.items()})
    outputs = set()
    for seed in "123":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        outputs.add(subprocess.run(["reviewgate", "check", "--format=json"], cwd=repo.root, capture_output=True).stdout)
    (output,) = outputs
    assert len({finding["rule"].partition("/")[0] for finding in json.loads(output)["review_gate"]["findings"]}) == 5
