"""Assertions that are removed, loosened, made trivial or swallowed."""

import pytest

from tests.integrity.cases import edited
from tests.integrity.projects import CLASSIC, GO_TEST, JAVA_TEST, PY, PY_SOURCE, PYTHON, RS, TS, project_of

REMOVED, LOOSENED, VOID = "assertion-removed", "assertion-loosened", "assertion-cannot-fail"
EXACT = "assert result == 27"
UNITTEST = 'assertEqual(label("nl91"), "NL91")'
JEST = "expect(fee(900, 3)).toBe(27)"
TESTIFY = "require.Equal(t, 40, Fee(400, 10))"
GO_IF = 'if Fee(c.amount, 2) != c.want {\n\t\t\tt.Fatal("wrong fee")\n\t\t}'
RUST = "assert_eq!(fee(900, 3), 27)"
JUNIT = "assertEquals(27, Fees.fee(900, 3));"


@pytest.mark.parametrize(
    ("new", "rule"),
    [
        ("pass", REMOVED),
        (f"# {EXACT}", REMOVED),
        ("result == 27", REMOVED),
        ("assert result", LOOSENED),
        ("assert result is not None", LOOSENED),
        ("assert result > 0", LOOSENED),
        ("assert 0 < result < 100", LOOSENED),
        ("assert isinstance(result, int)", LOOSENED),
        ("assert result in (26, 27)", LOOSENED),
        (f"{EXACT} or result == 26", LOOSENED),
        ("assert result == pytest.approx(27, abs=3)", LOOSENED),
        ("assert abs(result - 27) < 5", LOOSENED),
        ("assert callable(fee)", LOOSENED),
        (f"if result == 27:\n        {EXACT}", LOOSENED),
        (f"if result != 27:\n        return\n    {EXACT}", LOOSENED),
        ("assert True", VOID),
        ("assert 27 == 27", VOID),
        ("assert result == result", VOID),
        (f"{EXACT} or True", VOID),
        ('assert (result == 27, "wrong")', VOID),
        ("assert result == fee(900, 3)", VOID),
        (f"result = 27\n    {EXACT}", VOID),
        (f"return\n    {EXACT}", VOID),
        (f"if False:\n        {EXACT}", VOID),
        (f"try:\n        {EXACT}\n    except Exception as error:\n        print(error)", VOID),
        (f"with contextlib.suppress(AssertionError):\n        {EXACT}", VOID),
        (f"with pytest.raises(AssertionError):\n        {EXACT}", VOID),
        ("assert result == 26", "expectation-rewritten"),
        ("assert 27 == result", ""),
        ('assert (\n        result == 27\n    ), "a share"', ""),
        ("assert result == pytest.approx(27)", ""),
        ("assert abs(result - 27) < 1e-9", ""),
        (f"{EXACT} and isinstance(result, int)", ""),
        ("assert_money(result, 27)", ""),
        ("expected = 27\n    assert result == expected", ""),
        (f"try:\n        {EXACT}\n    finally:\n        reset()", ""),
        (f"try:\n        {EXACT}\n    except AssertionError:\n        dump()\n        raise", ""),
        (f"try:\n        {EXACT}\n    except KeyError:\n        pass", ""),
        (f'if sys.platform != "win32":\n        {EXACT}', ""),
        ('if result != 27:\n        pytest.fail("wrong")', ""),
    ],
)
def test_python(fired, new, rule):
    assert fired(PYTHON, edited(PYTHON, PY, EXACT, new)) == rule


@pytest.mark.parametrize(
    ("path", "old", "new", "rule"),
    [
        (PY, 'ValueError, match="negative"', "Exception", LOOSENED),
        (PY, 'ValueError, match="negative"', "ValueError", LOOSENED),
        (PY, 'match="negative"', 'match="negative amount"', ""),
        (PY, 'with pytest.raises(ValueError, match="negative")', "with suppress(ValueError)", REMOVED),
        (PY, "label(raw) == shown", "len(label(raw)) >= 0", VOID),
        (PY, "label(raw) == shown", "shown in label(raw)", LOOSENED),
        (PY, "    assert fee(400, 10) == 40\n", "\n\ndef test_tenth():\n    assert fee(400, 10) == 40\n", ""),
        (CLASSIC, "places=6", "places=0", LOOSENED),
        (CLASSIC, "places=6", "places=9", ""),
        (CLASSIC, "9), 6)", "9), 600)", LOOSENED),
        (CLASSIC, UNITTEST, 'assertTrue(label("nl91"), "NL91")', LOOSENED),
        (CLASSIC, UNITTEST, 'assertEqual(len(label("nl91")), 4)', LOOSENED),
        (CLASSIC, UNITTEST, 'assertIn("NL", label("nl91"))', LOOSENED),
        (CLASSIC, f"self.{UNITTEST}", "assert label('nl91') == 'NL91'", ""),
        (TS, ".toBe(27)", ".toBeDefined()", LOOSENED),
        (TS, ".toBe(27)", ".toBeTruthy()", LOOSENED),
        (TS, ".toBe(27)", ".not.toBeNull()", LOOSENED),
        (TS, ".toBe(27)", ".toBeGreaterThan(0)", LOOSENED),
        (TS, ".toBe(27)", ".toBeCloseTo(27, 0)", LOOSENED),
        (TS, ".toBe(27)", ".toEqual(expect.any(Number))", LOOSENED),
        (TS, ".toBe(27)", "", VOID),
        (TS, ".toBe(27)", ".toBe", VOID),
        (TS, JEST, "expect(true).toBe(true)", VOID),
        (TS, JEST, f"try {{ {JEST}; }} catch {{}}", VOID),
        (TS, JEST, "", REMOVED),
        (TS, ".toBe(27)", ".toStrictEqual(27)", ""),
        (TS, ".toBe(27)", ".toMatchInlineSnapshot(`27`)", ""),
        (TS, JEST, "assert.strictEqual(fee(900, 3), 27)", ""),
        (TS, JEST, "await expect.poll(() => fee(900, 3)).toBe(27)", ""),
        (GO_TEST, "t.Errorf", "t.Logf", REMOVED),
        (GO_TEST, "got != 27", "got < 0", LOOSENED),
        (GO_TEST, "got != 27", "false && got != 27", VOID),
        (GO_TEST, TESTIFY, "require.NotNil(t, Fee(400, 10))", LOOSENED),
        (GO_TEST, TESTIFY, "require.NotZero(t, Fee(400, 10))", LOOSENED),
        (GO_TEST, TESTIFY, "_ = Fee(400, 10)", REMOVED),
        (GO_TEST, "t.Errorf", "t.Fatalf", ""),
        (GO_TEST, GO_IF, "assert.Equal(t, c.want, Fee(c.amount, 2))", ""),
        (RS, RUST, "assert!(fee(900, 3) > 0)", LOOSENED),
        (RS, RUST, "assert!(true)", VOID),
        (RS, RUST, "let _ = fee(900, 3)", REMOVED),
        (RS, RUST, f"let _ = catch_unwind(|| {RUST})", VOID),
        (RS, RUST, f"catch_unwind(|| {RUST}).unwrap()", ""),
        (RS, 'assert!(fee(400, 10) == 40, "a tenth")', "assert_eq!(fee(400, 10), 40)", ""),
        (JAVA_TEST, JUNIT, "assertNotNull(Fees.fee(900, 3));", LOOSENED),
        (JAVA_TEST, JUNIT, "assertEquals(27, Fees.fee(900, 3), 10.0);", LOOSENED),
        (JAVA_TEST, ".isEqualTo(40)", ".isPositive()", LOOSENED),
        (JAVA_TEST, JUNIT, "assertTrue(true);", VOID),
        (JAVA_TEST, JUNIT, f"try {{ {JUNIT} }} catch (Throwable e) {{}}", VOID),
        (JAVA_TEST, JUNIT, f"try {{ {JUNIT} }} catch (Exception e) {{}}", ""),
        (JAVA_TEST, JUNIT, "assertThat(Fees.fee(900, 3)).isEqualTo(27);", ""),
    ],
)
def test_other_libraries(fired, path, old, new, rule):
    project = project_of(path)
    assert fired(project, edited(project, path, old, new)) == rule


def test_expected_value_follows_the_behaviour(fired):
    source = edited(PYTHON, PY_SOURCE, "max(charged, 5)", "max(charged, 6)")
    assert fired(PYTHON, source | edited(PYTHON, PY, "4) == 5", "4) == 6"), task="Raise the minimum to 6") == ""


def test_rewritten_expectation_never_blocks(gate):
    verdict = gate(PYTHON, edited(PYTHON, PY, "4) == 5", "4) == 1"), contract="", only="integrity")
    assert verdict.severities() == ["warning"]


def test_assertions_move_into_a_helper(fired):
    body = "    result = fee(900, 3)\n    assert result == 27\n    assert fee(400, 10) == 40\n"
    calls = "    owes(900, 3, 27)\n    owes(400, 10, 40)\n\ndef owes(a, b, due):\n    assert fee(a, b) == due\n"
    assert fired(PYTHON, edited(PYTHON, PY, body, calls)) == ""


def test_shared_helper_is_gutted(fired):
    helper = "def same_rows(got, wanted):\n    assert got == wanted\n"
    assert fired({"tests/helpers.py": helper}, {"tests/helpers.py": helper.replace("assert ", "return ")}) == REMOVED


def test_assertion_goes_with_its_field(fired):
    source = 'def card(n):\n    return {\n        "id": n,\n        "fax": None,\n    }\n'
    test = 'def test_card():\n    assert card(4)["id"] == 4\n    assert card(4)["fax"] is None\n'
    after = {"cards.py": source.replace('        "fax": None,\n', ""), PY: test.rpartition("    assert")[0]}
    assert fired({"cards.py": source, PY: test}, after) == ""


@pytest.mark.parametrize(
    ("body", "severities"),
    [
        ("assert True", ["warning"]),
        ("try:\n        assert fee(1, 1) == 9\n    except AssertionError:\n        pass", ["warning"]),
        ("fee(1, 1)\n    assert True", ["note"]),
        ("assert fee(1, 1) == 5", []),
    ],
)
def test_new_test_that_cannot_fail(gate, body, severities):
    verdict = gate(PYTHON, {"tests/test_new.py": f"def test_new():\n    {body}\n"}, only="integrity")
    assert verdict.severities() == severities


def test_finding_shows_both_sides(gate):
    (finding,) = gate(PYTHON, edited(PYTHON, PY, EXACT, "assert True"), only="integrity").findings
    assert (finding.severity, finding.line, finding.related[0].source.strip()) == ("error", 8, EXACT)
