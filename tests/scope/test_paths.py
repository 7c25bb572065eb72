import unicodedata

import pytest

BEFORE = {"src/a.txt": "a\n", "src/gen/b.txt": "b\n", "src2/c.txt": "c\n", "notes/plan.md": "one\ntwo\n"}


@pytest.mark.parametrize(
    ("allow", "after", "paths"),
    [
        pytest.param('["src/**"]', {"src/a.txt": "x\n", "src/new.txt": "n\n"}, [], id="inside"),
        pytest.param('["src/**"]', {"src2/c.txt": "x\n"}, ["src2/c.txt"], id="folder with the same start"),
        pytest.param('["src/**", "!src/gen/**"]', {"src/gen/b.txt": "x\n"}, ["src/gen/b.txt"], id="negated"),
        pytest.param('["src/*"]', {"src/gen/b.txt": "x\n"}, [], id="a matched folder holds its files"),
        pytest.param('["./src"]', {"src/a.txt": "x\n"}, [], id="leading dot"),
        pytest.param('["src/**"]', {"src2/c.txt": None}, ["src2/c.txt"], id="deleted"),
        pytest.param('["src/**"]', {"src2/c.txt": None, "src/c.txt": "c\n"}, ["src2/c.txt"], id="moved in"),
        pytest.param("[]", {"src/a.txt": "x\n"}, ["src/a.txt"], id="nothing is allowed"),
    ],
)
def test_allow(gate, allow, after, paths):
    assert gate(BEFORE, after, contract=f"[scope]\nallow = {allow}").paths("scope/outside-allow") == paths


@pytest.mark.parametrize(
    ("after", "paths"),
    [
        pytest.param({"src/a.txt": "x\n"}, [], id="another file"),
        pytest.param({"notes/plan.md": b"one\r\ntwo\r\n"}, ["notes/plan.md"], id="line ends only"),
        pytest.param({"notes/plan.md": None, "src/plan.md": "one\ntwo\n"}, ["notes/plan.md"], id="moved away"),
    ],
)
def test_protect_wins_over_allow(gate, after, paths):
    verdict = gate(BEFORE, after, contract='[scope]\nallow = ["**"]\nprotect = ["notes/plan.md"]')
    assert verdict.paths("scope/protected") == paths
    assert verdict.blocked == bool(paths)


@pytest.mark.parametrize(("pattern", "path"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_both_spellings_of_an_accent_are_one_path(gate, pattern, path):
    name = unicodedata.normalize(path, "café/menu.txt")
    contract = f'[scope]\nprotect = ["{unicodedata.normalize(pattern, "café")}/"]'
    assert gate({name: "tea\n"}, {name: "coffee\n"}, contract=contract).paths("scope/protected") == [name]
