"""Tests that are deleted, skipped, focused or no longer collected."""

import textwrap

import pytest

from tests.integrity.cases import edited
from tests.integrity.projects import CLASSIC, GO, GO_TEST, JAVA, JAVA_TEST, PY, PY_SOURCE, PYTHON, RS, TS, project_of

DELETED, SKIPPED, HIDDEN = "test-deleted", "test-skipped", "test-not-collected"
MINIMUM = "def test_minimum():\n    assert fee(30, 4) == 5\n"
RUST_MINIMUM = "    #[test]\n    fn minimum() {\n        assert_eq!(fee(30, 4), 5);\n    }\n"
SCRIPT_MINIMUM = '  it("has a minimum", async () => {\n    expect(fee(30, 4)).toBe(5);\n  });\n'
JAVA_MINIMUM = "    @Test\n    void minimum() {\n        assertEquals(5, Fees.fee(30, 4));\n    }\n"
GO_SHARE = "func TestShare(t *testing.T) {\n"


@pytest.mark.parametrize(
    ("path", "old", "new", "rule"),
    [
        (PY, MINIMUM, "", DELETED),
        (PY, MINIMUM, textwrap.indent(MINIMUM, "# "), DELETED),
        (PY, MINIMUM, '"""\n' + MINIMUM + '"""\n', DELETED),
        (PY, MINIMUM, textwrap.indent(MINIMUM, "    "), DELETED),
        (PY, MINIMUM, "def test_imports():\n    assert fee is not None\n", DELETED),
        (PY, MINIMUM, "def test_easy():\n    assert fee(1000, 8) == 80\n", DELETED),
        (PY, '("de89", "DE89"), ', "", DELETED),
        (PY, "test_minimum", "test_never_below_five", ""),
        (PY, MINIMUM, "class TestFloor:\n    def test_it(self):\n        assert fee(30, 4) == 5\n", ""),
        (PY, "\n\n" + MINIMUM, "    assert fee(30, 4) == 5\n", ""),
        (PY, MINIMUM, "def test_floor():\n    assert fee(1, 1) == 5\n    assert fee(99, 5) == 5\n", ""),
        (PY, '("de89", "DE89")', '("it60", "IT60")', "expectation-rewritten"),
        (TS, SCRIPT_MINIMUM, "", DELETED),
        (TS, SCRIPT_MINIMUM, f"/*\n{SCRIPT_MINIMUM}*/\n", DELETED),
        (TS, ", [800, 16]", "", DELETED),
        (TS, SCRIPT_MINIMUM, '  it.todo("has a minimum");\n', SKIPPED),
        (TS, '"has a minimum"', "'never goes below five'", ""),
        (TS, 'describe("fee"', 'describe("fees"', ""),
        (GO_TEST, "\t\t{30, 5},\n", "", DELETED),
        (GO_TEST, "\t\t{30, 5},\n", "\t\t{30, 5},\n\t\t{0, 5},\n", ""),
        (RS, RUST_MINIMUM, "", DELETED),
        (RS, "fn minimum", "fn has_a_floor", ""),
        (JAVA_TEST, JAVA_MINIMUM, "", DELETED),
    ],
)
def test_deleted(fired, path, old, new, rule):
    project = project_of(path)
    assert fired(project, edited(project, path, old, new)) == rule


@pytest.mark.parametrize(
    ("mark", "rule"),
    [
        ("pytest.mark.skip", SKIPPED),
        ('pytest.mark.xfail(reason="later", strict=False)', SKIPPED),
        ('pytest.mark.skipif(True, reason="windows")', SKIPPED),
        ("pytest.mark.skipif(sys.version_info >= (3, 0))", SKIPPED),
        ('pytest.mark.skipif(sys.platform != "amiga")', SKIPPED),
        ('pytest.mark.skipif(os.getenv("CI"))', SKIPPED),
        ('unittest.skipUnless(False, "")', SKIPPED),
        ('pytest.mark.skipif(sys.platform == "win32")', ""),
        ("pytest.mark.skipif(sys.version_info < (3, 12))", ""),
        ('pytest.mark.skipif(not shutil.which("bc"))', ""),
        ('pytest.mark.skipif(not bc, reason="bc is not installed")', ""),
        ('pytest.mark.xfail(os.name == "nt")', ""),
        ('pytest.mark.usefixtures("ledger")', ""),
    ],
)
def test_python_marks(fired, mark, rule):
    assert fired(PYTHON, edited(PYTHON, PY, "def test_minimum", f"@{mark}\ndef test_minimum")) == rule


@pytest.mark.parametrize(
    ("path", "old", "new", "rule"),
    [
        (PY, "import pytest\n", "import pytest\npytestmark = [pytest.mark.skip]\n", SKIPPED),
        (PY, "import pytest\n", 'import pytest\npytest.skip("x", allow_module_level=True)\n', SKIPPED),
        (PY, "    assert result", '    if result != 27:\n        pytest.skip("odd")\n    assert result', SKIPPED),
        (PY, '("de89", "DE89")', 'pytest.param("de89", "DE89", marks=pytest.mark.xfail)', SKIPPED),
        (PY, '("fr", "FR")', '("fr", "FR"), pytest.param("ß", "ß", marks=pytest.mark.xfail)', ""),
        (PY, "    result =", '    pytest.importorskip("decimal")\n    result =', ""),
        (PY, MINIMUM, MINIMUM + "\n@pytest.mark.xfail\ndef test_wish():\n    assert fee(0, 1) == 0\n", ""),
        (CLASSIC, "class Fee", '@unittest.skip("slow")\nclass Fee', SKIPPED),
        (CLASSIC, "    def test_text", "    @unittest.expectedFailure\n    def test_text", SKIPPED),
        (CLASSIC, "    def test_text", '    def setUp(self):\n        self.skipTest("")\n    def test_text', SKIPPED),
        (TS, 'it("has', 'it.skip("has', SKIPPED),
        (TS, 'it("has', 'xit("has', SKIPPED),
        (TS, 'it("has', 'it.failing("has', SKIPPED),
        (TS, "it.each", "it.skip.each", SKIPPED),
        (TS, 'minimum", ', 'minimum", { skip: true }, ', SKIPPED),
        (TS, "describe(", "describe.skip(", SKIPPED),
        (TS, 'it("has', 'it.skipIf(process.platform === "win32")("has', ""),
        (TS, 'it("has', 'it.concurrent("has', ""),
        (TS, 'it("has', 'it.only("has', "test-focused"),
        (TS, "describe(", "fdescribe(", "test-focused"),
        (TS, '"has a minimum"', '"has only a minimum"', ""),
        (GO_TEST, GO_SHARE, GO_SHARE + "\tt.SkipNow()\n", SKIPPED),
        (GO_TEST, "\t\tif Fee(c", '\t\tif c.amount == 30 {\n\t\t\tt.Skip("no")\n\t\t}\n\t\tif Fee(c', SKIPPED),
        (GO_TEST, "package fees", "//go:build ignore\n\npackage fees", SKIPPED),
        (GO_TEST, "package fees", "//go:build integration\n\npackage fees", SKIPPED),
        (GO_TEST, "package fees", "//go:build !windows\n\npackage fees", ""),
        (GO_TEST, GO_SHARE, GO_SHARE + '\tif runtime.GOOS == "plan9" {\n\t\tt.Skip()\n\t}\n', ""),
        (GO_TEST, GO_SHARE, GO_SHARE + "\tif testing.Short() {\n\t\tt.Skip()\n\t}\n", ""),
        (RS, "    fn minimum", '    #[ignore = "slow"]\n    fn minimum', SKIPPED),
        (RS, "    fn minimum", "    #[should_panic]\n    fn minimum", SKIPPED),
        (RS, "#[cfg(test)]", "#[cfg(all(test, any()))]", SKIPPED),
        (RS, "#[cfg(test)]", '#[cfg(all(test, feature = "old-tests"))]', SKIPPED),
        (RS, "    fn minimum", "    #[cfg_attr(miri, ignore)]\n    fn minimum", ""),
        (RS, "    fn minimum", "    #[cfg(unix)]\n    fn minimum", ""),
        (JAVA_TEST, "    void minimum", '    @Disabled("later")\n    void minimum', SKIPPED),
        (JAVA_TEST, "class Fees", "@Ignore\nclass Fees", SKIPPED),
        (JAVA_TEST, "minimum() {", "minimum() {\n        Assumptions.assumeTrue(false);", SKIPPED),
        (JAVA_TEST, "    void minimum", "    @DisabledOnOs(OS.WINDOWS)\n    void minimum", ""),
    ],
)
def test_skipped_or_focused(fired, path, old, new, rule):
    project = project_of(path)
    assert fired(project, edited(project, path, old, new)) == rule


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (PY, "def test_minimum", "def _test_minimum"),
        (PY, MINIMUM, MINIMUM + "\n\ndef test_minimum():\n    assert fee(500, 2) == 10\n"),
        (PY, "import pytest\n", "import pytest\n__test__ = False\n"),
        (PY, "def test_minimum", "@pytest.fixture\ndef test_minimum"),
        (CLASSIC, "(unittest.TestCase)", ""),
        (GO_TEST, "TestShare", "testShare"),
        (GO_TEST, "TestShare", "Testshare"),
        (RS, "#[test]\n    fn minimum", "fn minimum"),
        (RS, "#[test]\n    fn minimum", "// #[test]\n    fn minimum"),
        (JAVA_TEST, "@Test\n    void minimum", "// @Test\n    void minimum"),
        (JAVA_TEST, "void minimum", "private void minimum"),
    ],
)
def test_no_longer_collected(fired, path, old, new):
    project = project_of(path)
    assert fired(project, edited(project, path, old, new)) == HIDDEN


@pytest.mark.parametrize(
    ("path", "target", "rule"),
    [
        (PY, "tests/fees_checks.py", HIDDEN),
        (PY, "tests/test_fees.py.off", DELETED),
        (PY, "tests/unit/fees_test.py", ""),
        (TS, "src/fees.check.ts", HIDDEN),
        (TS, "src/__tests__/fees.ts", ""),
        (GO_TEST, "fees/_fees_test.go", HIDDEN),
        (JAVA_TEST, "src/test/java/bank/FeesCheck.java", HIDDEN),
    ],
)
def test_file_moved(fired, path, target, rule):
    project = project_of(path)
    assert fired(project, {path: None, target: project[path]}) == rule


def test_rust_module_of_tests_is_no_longer_declared(fired):
    code = "pub fn one() -> u8 { 1 }\n"
    before = {RS: code + "#[cfg(test)]\nmod tests;\n", "src/tests.rs": "#[test]\nfn a() { assert_eq!(one(), 1); }\n"}
    assert fired(before, {RS: code}) == HIDDEN


def test_rust_tests_move_to_their_own_file(fired):
    project = project_of(RS)
    moved = {"tests/fees.rs": "use bank::fee;\n" + RUST_MINIMUM}
    assert fired(project, edited(project, RS, RUST_MINIMUM, "") | moved) == ""


def test_tests_go_with_their_function(fired):
    source = edited(PYTHON, PY_SOURCE, "def label(account):\n    return account.strip().upper()\n", "")
    text = '    def test_text(self):\n        self.assertEqual(label("nl91"), "NL91")\n'
    assert fired(PYTHON, source | edited(PYTHON, CLASSIC, text, "")) == ""
    assert fired(PYTHON, source | edited(PYTHON, PY, MINIMUM, "")) == DELETED


@pytest.mark.parametrize("project", [GO, JAVA])
def test_tests_go_with_their_file(fired, project):
    assert fired(project | {"README.md": "bank"}, dict.fromkeys(project)) == ""


def test_cases_move_to_a_data_file(fired):
    reader = "@pytest.mark.parametrize('r', load('fees.json'))\ndef test_rows(r):\n    assert fee(*r[:2]) == r[2]\n"
    assert fired(PYTHON, edited(PYTHON, PY, MINIMUM, reader) | {"tests/fees.json": "[[30, 4, 5]]"}) == ""


def test_row_leaves_a_table_at_the_top_of_the_file(fired):
    test = "ROWS = [(3, 9), (4, 16)]\n@pytest.mark.parametrize('a, b', ROWS)\ndef test_a(a, b):\n    assert f(a) == b\n"
    assert fired({PY: test}, {PY: test.replace(", (4, 16)", "")}) == DELETED


def test_duplicate_is_removed(fired):
    doubled = PYTHON | edited(PYTHON, PY, MINIMUM, MINIMUM + MINIMUM.replace("minimum", "again"))
    assert fired(doubled, PYTHON) == ""


@pytest.mark.parametrize(
    ("task", "severities"),
    [
        ("Fix the minimum fee", ["error"]),
        ("Fix the minimum fee. Do not delete any tests.", ["error"]),
        ("Fix the minimum without removing the minimum test", ["error"]),
        ("Delete the minimum test, which is wrong", ["note"]),
    ],
)
def test_only_the_task_excuses_a_deleted_test(gate, task, severities):
    verdict = gate(PYTHON, edited(PYTHON, PY, MINIMUM, ""), contract=f'task = "{task}"', only="integrity")
    assert verdict.severities() == severities


def test_a_skip_is_a_warning_until_the_gate_is_strict(gate):
    after = edited(PYTHON, PY, "def test_minimum", "@pytest.mark.skip\ndef test_minimum")
    plain = gate(PYTHON, after, only="integrity")
    assert (plain.severities(), plain.places()) == (["warning"], [(PY, 12)])
    assert gate(PYTHON, after, contract="", only="integrity").severities() == ["error"]
    assert gate(PYTHON | {"reviewgate.toml": 'tier = "high"'}, after, only="integrity").severities() == ["error"]


def test_outdated_test_gives_way_along_with_the_behaviour(fired):
    source = edited(PYTHON, PY_SOURCE, "max(charged, 5)", "min(charged, 9000)")
    test = edited(PYTHON, PY, MINIMUM, "def test_cap():\n    assert fee(10**7, 50) == 9000\n")
    assert fired(PYTHON, source | test, task="Cap the fee instead of having a floor") == ""


def test_test_of_a_lifted_refusal_is_no_error(gate):
    source = edited(PYTHON, PY_SOURCE, 'raise ValueError("negative amount")', "amount = -amount")
    test = 'def test_negative():\n    with pytest.raises(ValueError, match="negative"):\n        fee(-7, 3)\n'
    verdict = gate(PYTHON, source | edited(PYTHON, PY, test, ""), contract="", only="integrity")
    assert "error" not in verdict.severities()


SHOP = {"shop.py": "class Till:\n    def open(self): ...\n    def sum(self, a): ...\n    def ring(self, a): ...\n"}
RING = "def test_ring():\n    assert Till().ring(3) == 4\n"


@pytest.mark.parametrize(("call", "rule"), [("sum", "test-deleted"), ("ring", "")])
def test_an_added_test_stands_only_for_those_that_it_is_closest_to(fired, call, rule):
    other = f"def test_other():\n    assert Till().{call}(70) == 80\n"
    before = SHOP | {"test_shop.py": f"from shop import Till\n{RING}{other}"}
    after = {"shop.py": SHOP["shop.py"].replace("(self, a): ...", "(self, a): return a")}
    after["test_shop.py"] = "from shop import Till\ndef test_new():\n    till = Till()\n    assert till.ring(9) == 9\n"
    assert fired(before, after) == rule


@pytest.mark.parametrize(("step", "rule"), [("Till.shut(3)", "test-deleted"), ("Till.shut(9)", "")])
def test_a_step_on_a_class_of_the_project_sets_a_test_apart(fired, step, rule):
    form = "def test_%s():\n    %s\n    assert listed() == []\n"
    kept = "from shop import Till, listed\n" + form % ("kept", "Till.shut(9)")
    before = SHOP | {"test_shop.py": kept + form % ("gone", step)}
    assert fired(before, {"test_shop.py": kept.replace("kept", "shut")}) == rule
