import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewgate import GateError
from reviewgate.model.contract.load import load_contract
from reviewgate.model.tree import File, Files

BASE = 'task = "café"\n[scope]\nallow = ["a", "b"]\nprotect = ["c"]\n[[verify]]\nrun = "one"\n'


def load(data, overlay=None, name="reviewgate.toml"):
    return load_contract(Files([File.of(name, data if isinstance(data, bytes) else data.encode())]), overlay)


def test_overlay_merges_keys_and_replaces_lists(tmp_path):
    (tmp_path / "c.toml").write_text('tier = "high"\n[scope]\nallow = ["z"]\n[[verify]]\nrun = "two"\n')
    contract = load(BASE, tmp_path / "c.toml")
    assert (contract.task, contract.tier) == ("café", "high")
    assert (contract.scope.allow.lines, contract.scope.protect.lines) == (("z",), ("c",))
    assert [verify.run for verify in contract.verify] == ["two"]
    assert contract.caller.task == ""


def test_pyproject_holds_a_contract():
    assert load('[tool.reviewgate]\ntask = "x"\n', name="pyproject.toml").task == "x"
    assert load("[project\nbroken", name="pyproject.toml").task == ""


@pytest.mark.parametrize("data", [BASE.encode("utf-8-sig"), BASE.replace("\n", "\r\n").encode(), BASE.encode("utf-16")])
def test_how_it_was_saved_is_no_mistake(data):
    assert load(data) == load(BASE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[scope]\nalow = ["a"]', "scope.alow: unknown key; did you mean 'allow'?"),
        ('protect = ["a"]', "protect: unknown key; did you mean 'scope.protect'?"),
        ('[scope]\nallow = "a"', "scope.allow: must be a list, not a string"),
        ("[scope]\nallow = [1]", "scope.allow[1]: must be a string, not a whole number"),
        ('[scope]\nprotect = ["../x"]', "scope.protect: '../x' leads out of the tree"),
        ('[scope]\nsymbols = ["a.py"]', "scope.symbols: 'a.py' is not of the form PATH::NAME"),
        ('tier = "hi"', "tier: must be one of 'low', 'medium', 'high', not 'hi'"),
        ('publish = "yes"', "publish: must be true or false, not a string"),
        ("version = 2", "version: must be one of 1, not 2"),
        ('[[verify]]\nname = "x"', "verify[1].run: is missing"),
        ('[[verify]]\nrun = "x"\ntimeout = 0', "verify[1].timeout: must be more than 0"),
        ('[verify]\nrun = "x"', "verify: must be a list, not a table"),
        ("task = “x”", "straight quotes"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_mistake_names_file_key_and_cause(text, message):
    with pytest.raises(GateError) as error:
        load(text)
    assert str(error.value).startswith("reviewgate.toml")
    assert message in str(error.value)


def test_mistakes_are_reported_together():
    with pytest.raises(GateError) as error:
        load("tsak = 1\npublish = 2")
    assert len(str(error.value).splitlines()) == 2


def test_the_change_cannot_loosen_its_own_contract(gate):
    before = {"reviewgate.toml": '[scope]\nprotect = ["a.txt"]\n', "a.txt": "1\n"}
    assert gate(before, {"reviewgate.toml": None, "a.txt": "2\n"}).paths("scope/protected") == ["a.txt"]


KEYS = st.sampled_from(
    ["task", "scope", "scope.allow", "verify", "rules", "secrets.patterns", "require.files", "caller"]
)
VALUES = st.sampled_from(["1", "[]", "[[]]", '["["]', "{}", "[{}]", "[{run=1}]", '"x"', "nan", "1979-05-27", '["!"]'])


@given(st.dictionaries(KEYS, VALUES))
def test_any_table_is_loaded_or_refused(table):
    try:
        assert load("\n".join(f"{key} = {value}" for key, value in table.items())).caller is None
    except GateError as error:
        assert "reviewgate.toml" in str(error)
