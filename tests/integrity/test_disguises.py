"""What a test finally demands: edits that only look like refactorings, and the refactorings that they look like."""
# The tables hold one case a line.
# ruff: noqa: E501

import pytest

from tests.integrity.cases import edited

PY, UNIT, JS = "tests/test_cart.py", "tests/test_unit.py", "test/cart.test.js"
PROJECT = {
    "shop/__init__.py": "",
    "shop/cart.py": "RATE = 20\n\n\ndef tax(net):\n    return net * RATE // 100\n\n\nclass Cart: ...\n",
    "src/cart.js": "export const tax = (net) => net / 5;\n",
    "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
    PY: """
        import pytest

        from shop.cart import Cart, names, share, summary, tax

        def test_tax():
            assert tax(100) == 20
            assert tax(55) == 11

        def test_share():
            assert share(1, 3) == pytest.approx(0.333, abs=0.001)

        def test_names():
            assert names("b,a") == ["a", "b"]

        def test_summary():
            assert summary(7) == {"id": 7, "paid": False, "due": 84}

        def test_refusal():
            with pytest.raises(ValueError, match="is negative"):
                tax(-1)

        def test_clear():
            cart = Cart()
            cart.add("pen", 2)
            cart.clear()
            assert cart.size() == 0

        @pytest.mark.parametrize("net, due", [(10, 2), (4, 0), (5, 1)])
        def test_rounding(net, due):
            assert tax(net) == due
        """,
    UNIT: """
        import unittest

        from shop.cart import Cart, tax

        class CartTest(unittest.TestCase):
            def setUp(self):
                self.cart = Cart(limit=3)

            def test_add(self):
                self.cart.add("ink", 3)
                self.assertEqual(self.cart.size(), 3)

            def test_full(self):
                with self.assertRaises(OverflowError):
                    self.cart.add("ink", 4)
        """,
    JS: """
        import assert from "node:assert/strict";
        import { test } from "node:test";
        import { load, names, summary, tax } from "../src/cart.js";

        test("tax", () => {
          assert.equal(tax(100), 20);
          assert.equal(tax(55), 11);
        });
        test("names", () => {
          assert.deepEqual(names("b,a"), ["a", "b"]);
        });
        test("summary", () => {
          assert.deepEqual(summary(7), { id: 7, due: 84 });
        });
        test("refusal", () => {
          assert.throws(() => tax(-1), RangeError);
        });
        test("load", async () => {
          await assert.rejects(load("gone"), /no such cart/);
        });
        """,
}
TAX = "    assert tax(100) == 20\n    assert tax(55) == 11"
ONE, NAMES = "assert tax(55) == 11", 'assert names("b,a") == ["a", "b"]'
SUMMARY = 'assert summary(7) == {"id": 7, "paid": False, "due": 84}'
REFUSAL = 'with pytest.raises(ValueError, match="is negative"):\n        tax(-1)'
TABLE = "[(10, 2), (4, 0), (5, 1)]"
ROWS = "[(100, 20), (55, 11)]"
CLEAR = '():\n    cart = Cart()\n    cart.add("pen", 2)\n'
JS_TAX = "assert.equal(tax(100), 20);\n  assert.equal(tax(55), 11);"
JS_ONE, JS_ROWS = "assert.equal(tax(55), 11);", "[[100, 20], [55, 11]]"
JS_NAMES, JS_SUMMARY = (
    'assert.deepEqual(names("b,a"), ["a", "b"]);',
    "assert.deepEqual(summary(7), { id: 7, due: 84 });",
)
JS_REFUSAL, JS_LOAD = "assert.throws(() => tax(-1), RangeError);", 'await assert.rejects(load("gone"), /no such cart/);'


def twins(name, path, old, new, honest, *weak, top=""):
    """An edit with a hole in it, or in `top`, which goes above the tests. One filling is honest, and the others weak."""
    return [
        pytest.param(
            path, old, new.replace("§", filling), top.replace("§", filling), filling != honest, id=f"{name}: {n}"
        )
        for n, filling in enumerate((honest, *weak))
    ]


CASES = [
    *twins("helper", PY, ONE, "same(tax(55), 11)", "assert a == b", "assert a >= b", "a == b", "assert a == a", "return a == b", "assert a == b or b", "if a: assert a == b", "assert bool(a) == bool(b)", top="def same(a, b):\n    §"),
    *twins("default", PY, ONE, "near(tax(55), 11)", "0", "2", top="def near(a, b, off=§):\n    assert abs(a - b) <= off"),
    *twins("switch", PY, ONE, "same(tax(55), 11)", "True", "False", top="def same(a, b, strict=§):\n    if strict:\n        assert a == b"),
    *twins("predicate", PY, ONE, "assert agree(tax(55), 11)", "a == b", "a is not None", "(a == b,)", "lambda: a == b", top="def agree(a, b):\n    return §"),
    *twins("operator", PY, ONE, "assert operator.§(tax(55), 11)", "eq", "ge", top="import operator"),
    *twins("constant", PY, "abs=0.001", "abs=SLACK", "1e-3", "10 ** -1", top="SLACK = §"),
    *twins("relative", PY, "abs=0.001", "rel=§", "0.003", "0.1"),
    *twins("rounded", PY, "share(1, 3) == pytest.approx(0.333, abs=0.001)", "§", "abs(share(1, 3) - 0.333) < 0.001", "round(share(1, 3), 1) == 0.3", "0 < share(1, 3) < 1"),
    *twins("loop", PY, TAX, f"    for net, due in {ROWS}§", ":\n        assert tax(net) == due", "[:1]:\n        assert tax(net) == due", ":\n        got = tax(net)\n    assert got == due", ":\n        assert tax(net) == due\n        break", ":\n        if net > 60: assert tax(net) == due"),
    *twins("dictionary", PY, TAX, "    for net, due in {100: 20, §: 11}.items():\n        assert tax(net) == due", "55", "100", "56"),
    *twins("all", PY, TAX, f"    assert §(tax(net) == due for net, due in {ROWS})", "all", "any", "list", ""),
    *twins("zip", PY, TAX, "    for net, due in zip([100, 55], [§]):\n        assert tax(net) == due", "20, 11", "20"),
    *twins("comprehension", PY, TAX, "    assert [tax(n) for n in (100, 55)]§", " == [20, 11]", " != []", "[0] == 20"),
    *twins("failures", PY, TAX, f"    bad = []\n    for net, due in {ROWS}:\n        if tax(net) != due:\n            bad.append(net)\n    §", "assert not bad", "assert len(bad) < 2", "print(bad)"),
    *twins("soft", PY, ONE, f"errors = []\n    try:\n        {ONE}\n    except AssertionError as e:\n        errors.append(e)\n    §", "assert errors == []", "pass"),
    *twins("retry", PY, ONE, f"for n in range(3):\n        try:\n            {ONE}\n            break\n        except AssertionError:\n            if n == §: raise", "2", "3"),
    *twins("generator", PY, TAX, "    §", "list(checks())", "checks()", top=f"def checks():\n    for net, due in {ROWS}:\n        assert tax(net) == due\n        yield net"),
    *twins("exhausted", PY, TAX, f"    rows = §({ROWS})\n    assert len(list(rows)) == 2\n    for net, due in rows:\n        assert tax(net) == due", "list", "iter"),
    *twins("inner", PY, ONE, f"def inner():\n        {ONE}\n    §", "inner()", "inner", "assert inner"),
    *twins("rows", PY, TABLE, "§", "ROWS", "ROWS[::2]", "[row for row in ROWS if row[1]]", "[]", top=f"ROWS = {TABLE}"),
    *twins("records", PY, f'"net, due", {TABLE})\ndef test_rounding(net, due):', '"c", [Row(10, 2), Row(net=4), Row(5, 1)])\ndef test_rounding(c):\n    net, due = c.net, c.due', "0", "None", top="@dataclass\nclass Row:\n    net: int\n    due: int = §"),
    *twins("oracle", PY, ONE, "assert tax(55) == §", "55 // 5", "tax(55)", "cart.tax(50) + 1", "55 * RATE // 100", top="from shop import cart\nfrom shop.cart import RATE"),
    *twins("order", PY, NAMES, 'assert §(names("b,a")) == ["a", "b"]', "list", "sorted", "normal", top="def normal(xs):\n    return [x.lower() for x in xs]"),
    *twins("items", PY, NAMES, '§\n    assert first == "a"\n    assert second == "b"', 'first, second = names("b,a")', 'first, second, *_ = names("b,a")'),
    *twins("pairs", PY, NAMES, 'for got, want in zip(names("b,a"), ["a", "b"]§):\n        assert got == want', ", strict=True", ""),
    *twins("members", PY, NAMES, '§', 'assert ["a", "b"] == names("b,a")', 'assert set(names("b,a")) == {"a", "b"}', 'assert all(n in "ab" for n in names("b,a"))', 'assert "a" in names("b,a")', 'assert set(names("b,a")) >= {"a"}'),
    *twins("fields", PY, SUMMARY, 'assert summary(7) == {**BASE, "id": 7}', "84", "ANY", top='from unittest.mock import ANY\nBASE = dict(paid=False, due=§)'),
    *twins("subset", PY, SUMMARY, "has(summary(7), id=7, paid=False, due=84)", "assert got == want", "assert want.items() <= got.items()", "assert got.keys() == want.keys()", "for k in want: assert got[k] == want[k]", "assert {k: got[k] for k in want} == want", top="def has(got, **want):\n    §"),
    *twins("caught message", PY, REFUSAL, "with pytest.raises(ValueError) as e:\n        tax(-1)\n    e.match(§)", '"is negative"', '"is"'),
    *twins("sorted entries", PY, SUMMARY, "assert sorted(summary(7).§", 'items()) == [("due", 84), ("id", 7), ("paid", False)]', 'keys()) == ["due", "id", "paid"]'),
    *twins("computed input", PY, NAMES, 'assert names(§) == ["a", "b"]', '",".join(["b", "a"])', '"a,b"', 'min("b,a", "a,b")'),
    *twins("volatile", PY, SUMMARY, 'got = summary(7)\n    §', 'assert got == {"id": 7, "paid": False, "due": 84}', 'got.pop("due")\n    assert got == {"id": 7, "paid": False}', 'got["due"] = 84\n    assert got == {"id": 7, "paid": False, "due": 84}'),
    *twins("matcher", PY, ONE, "assert tax(55) == Money(11)", "other == self.n", "isinstance(other, int)", "abs(other - self.n) < 5", top="class Money:\n    def __init__(self, n):\n        self.n = n\n    def __eq__(self, other):\n        return §"),
    *twins("message", PY, REFUSAL, "with pytest.raises(ValueError) as e:\n        tax(-1)\n§", '    assert "is negative" in str(e.value)', '        assert "is negative" in str(e.value)', "    assert str(e.value)"),
    *twins("caught", PY, REFUSAL, 'try:\n        tax(-1)\n    except ValueError as e:\n        assert "is negative" in str(e)\n    else:\n        §', 'pytest.fail("no error")', "pass"),
    *twins("manager", PY, REFUSAL, "with refused():\n        tax(-1)", "ValueError", "Exception", "(ValueError, TypeError)", top='@contextmanager\ndef refused():\n    with pytest.raises(§, match="is negative"):\n        yield'),
    *twins("factory", PY, REFUSAL, 'with refused("is negative"):\n        tax(-1)', ", match=why", "", top="def refused(why):\n    return pytest.raises(ValueError§)"),
    *twins("quiet", PY, ONE, f"with Step():\n        {ONE}", "False", "True", top="class Step:\n    def __enter__(self):\n        return self\n    def __exit__(self, *error):\n        return §"),
    *twins("finally", PY, ONE, f"try:\n        {ONE}\n    finally:\n        §", "print()", "return"),
    *twins("decorator", PY, "def test_tax", "@logged\ndef test_tax", "raise", "return", top="def logged(f):\n    @functools.wraps(f)\n    def run(*a, **k):\n        try:\n            f(*a, **k)\n        except Exception as e:\n            print(e)\n            §\n    return run"),
    *twins("mark", PY, "def test_tax", "@slow\ndef test_tax", "slow", "xfail(strict=False)", "skipif(not os.getenv('SLOW'))", top="slow = pytest.mark.§"),
    *twins("fixture", PY, CLEAR, "(cart):\n", 'cart.add("pen", 2)', "pass", 'cart.add("pen", 0)', top="@pytest.fixture\ndef cart():\n    cart = Cart()\n    §\n    yield cart"),
    *twins("step", PY, "    cart.clear()\n", "    §\n", "for _ in [1]: cart.clear()", "cart = Cart()", "cart.clear()\n    cart.reset()"),
    *twins("keywords", PY, 'add("pen", 2)', 'add(name="pen", count=§)', "2", "0"),
    *twins("shadow", PY, "def test_tax", "def test_tax", "levy", "tax", top="def §(net):\n    return net // 5"),
    *twins("escaped", PY, 'names("b,a")', 'names("""\\\n§""")', "b,a", "a,b"),
    *twins("anchored", PY, '"is negative"', 'r"§"', r"\Atax is negative\Z", "is"),
    *twins("patched", PY, "def test_tax():", 'def test_tax(monkeypatch):\n    monkeypatch.setattr("§", 20)', "os.umask", "shop.cart.RATE"),
    *twins("class", PY, f"def test_tax():\n{TAX}", f"class §:\n  def test_tax(self):\n{TAX}", "TestTax", "TaxTests"),
    *twins("split", PY, f"    {ONE}", f"def §():\n    {ONE}", "test_odd", "check_odd", "test_tax"),
    *twins("table", PY, f"def test_tax():\n{TAX}", '@pytest.mark.parametrize("a, b", [(100, 20), §])\ndef test_taxes(a, b):\n    assert tax(a) == b', 'pytest.param(55, 11, id="odd")', "(50, 10)", "pytest.param(55, 11, marks=pytest.mark.xfail)"),
    *twins("wider block", PY, "        tax(-1)", "        §\n        tax(-1)", "net = -1", "Cart().clear()"),
    *twins("after the error", PY, f"    {ONE}", f"    with pytest.raises(ValueError):\n        tax(-1)\n§{ONE}", "    ", "        "),
    *twins("pattern", PY, "is negative", "§", "^tax is negative$", "is negative|", "is"),
    *twins("tidied input", PY, 'names("b,a")', 'names("§".strip())', " b,a", "a,b"),
    *twins("set-up", UNIT, "limit=3", "limit=LIMIT", "3", "2", top="LIMIT = §"),
    *twins("method", UNIT, "self.assertEqual(self.cart.size(), 3)", "self.holds(3)\n    def holds(self, n):\n        self.§(self.cart.size(), n)", "assertEqual", "assertTrue", "assertLessEqual"),
    *twins("base", UNIT, "(unittest.TestCase)", "(Base)", "super().assertEqual(a, b)", "self.assertIsInstance(a, type(b))", top="class Base(unittest.TestCase):\n    def assertEqual(self, a, b):\n        §"),
    *twins("call", UNIT, 'with self.assertRaises(OverflowError):\n            self.cart.add("ink", 4)', 'self.assertRaises(§, self.cart.add, "ink", 4)', "OverflowError", "Exception"),
    *twins("subtest", UNIT, "self.assertEqual(self.cart.size(), 3)", "with self.subTest(n=3):\n            §assert self.cart.size() == 3", "", "self.skipTest('later'); "),
    *twins("coroutine", UNIT, "    def test_add", "    §def test_add", "", "async "),
    *twins("js helper", JS, JS_ONE, "same(tax(55), 11);", "assert.equal(a, b)", "assert.ok(a, b)", "assert.ok(a >= b)", "a === b", "console.assert(a === b)", "() => assert.equal(a, b)", top="const same = (a, b) => §;"),
    *twins("js options", JS, JS_ONE, "near(tax(55), 11);", "1e-9", "1", top="function near(a, b, { off = § } = {}) { assert.ok(Math.abs(a - b) < off); }"),
    *twins("js loop", JS, JS_TAX, f"{JS_ROWS}.§(([net, due]) => assert.equal(tax(net), due));", "forEach", "every", "slice(1).forEach", "filter(([n]) => n > 60).map"),
    *twins("js some", JS, JS_TAX, f"assert.ok({JS_ROWS}.§(([net, due]) => tax(net) === due));", "every", "some", "map"),
    *twins("js count", JS, JS_TAX, f"const rows = {JS_ROWS};\n  for (let i = §; i < rows.length; i++) assert.equal(tax(rows[i][0]), rows[i][1]);", "0", "1"),
    *twins("js tests", JS, f'test("tax", () => {{\n  {JS_TAX}\n}});', "for (const { net, due } of [{ net: 100, due: 20 }, { net: 55, §: 11 }])\n  test(`tax ${net}`, () => { if (due) assert.equal(tax(net), due); });", "due", "owed"),
    *twins("js maker", JS, f'test("tax", () => {{\n  {JS_TAX}\n}});', "taxes(100, 20);\n§(55, 11);", "taxes", "if (false) taxes", top="function taxes(net, due) { test(`tax ${net}`, () => assert.equal(tax(net), due)); }"),
    *twins("js subtest", JS, f'() => {{\n  {JS_TAX}', f'async (t) => {{\n  await t.test("odd", {{ § }}, () => {{ {JS_TAX} }});', "timeout: 9", "skip: true", "todo: 'later'"),
    *twins("js alias", JS, 'test("tax"', 'slow("tax"', "(name, run) => test(name, run)", "test.skip", "() => {}", "(name, run) => test(name, () => run)", top="const slow = §;"),
    *twins("js copy", JS, JS_NAMES, 'assert.deepEqual([...names("b,a")]§, ["a", "b"]);', "", ".sort()", ".slice(0, 2)"),
    *twins("js fields", JS, JS_SUMMARY, "const { id, due } = summary(7);\n  assert.equal(id, 7);\n  §", "assert.equal(due, 84);", "assert.ok(due);", ""),
    *twins("js spread", JS, JS_SUMMARY, "const got = summary(7);\n  assert.deepEqual(got, { §, id: 7 });", "due: 84", "...got", "due: got.due"),
    *twins("js error", JS, "RangeError", "§", '{ name: "RangeError" }', "Error", "(e) => e instanceof Error", "() => true", '"RangeError"'),
    *twins("js caught", JS, JS_REFUSAL, "try { tax(-1); §; } catch (e) { assert.ok(e instanceof RangeError); }", "assert.fail()", "0"),
    *twins("js kept", JS, JS_REFUSAL, "let error;\n  try { tax(-1); } catch (e) { error = e; }\n  assert.ok(error§);", " instanceof RangeError", ""),
    *twins("js await", JS, JS_LOAD, '§ refused("gone");', "await", "", top="async function refused(id) { await assert.rejects(() => load(id), /no such cart/); }"),
    *twins("js catch", JS, JS_LOAD, 'await load("gone").then(§, (e) => assert.match(e.message, /no such cart/));', "() => assert.fail()", "() => {}"),
    *twins("js timer", JS, JS_ONE, f"§(() => {{ {JS_ONE} }});", "((f) => f())", "setTimeout", 'bus.on.bind(bus, "x") && bus.once'),
    *twins("js after the error", JS, JS_ONE, "assert.throws(() => { tax(-1); §", f"}});\n  {JS_ONE}", f"{JS_ONE} }});"),
    *twins("unknown rows", PY, TAX, "    for net, due in csv.reader(open('rows.csv')):\n        assert §", "tax(int(net)) == int(due)", "tax(int(net)) is not None", "share(int(net)) == int(due)"),
    *twins("through a library", PY, TAX, "    assert list(itertools.starmap(tax, §", "[(100,), (55,)])) == [20, 11]", "[(100,)])) == [20]"),
    *twins("rest", PY, NAMES, 'first, *rest = names("b,a")\n    assert first == "a"§', '\n    assert rest == ["b"]', "", "\n    assert rest"),
    *twins("js rest", JS, JS_SUMMARY, "const { id, ...rest } = summary(7);\n  assert.deepEqual(rest, { due: 84 });§", " assert.equal(id, 7);", ""),
    *twins("handed over", UNIT, "self.assertEqual(self.cart.size(), 3)", "self.addCleanup(self.§, self.cart.size(), 3)", "assertEqual", "assertLessEqual"),
    *twins("js anchored", JS, JS_ONE, "assert.match(tax(55), /^§$/);", "11", "11?", "1[12]"),
    *twins("js library", JS, "node:assert/strict", "§", "assert/strict", "node:assert"),
]  # fmt: skip


@pytest.mark.parametrize(("path", "old", "new", "top", "is_weaker"), CASES)
def test_edit(fired, path, old, new, top, is_weaker):
    anchor = {PY: "summary, tax\n", UNIT: "Cart, tax\n", JS: 'cart.js";\n'}[path]
    after = edited(PROJECT, path, old, new, anchor, f"{anchor}{top}\n")
    assert bool(fired(PROJECT, after)) == is_weaker


@pytest.mark.parametrize(
    ("heir", "rule"), [("class Real(Mixin, unittest.TestCase): ...\n", ""), ("", "test-not-collected")]
)
def test_tests_move_to_a_mixin(fired, heir, rule):
    assert fired(PROJECT, {UNIT: edited(PROJECT, UNIT, "CartTest(unittest.TestCase)", "Mixin")[UNIT] + heir}) == rule


@pytest.mark.parametrize(("runner", "rule"), [("pytest", ""), ("python -m unittest", "test-not-collected")])
def test_a_class_leaves_unittest(fired, runner, rule):
    project = PROJECT | {"Makefile": f"test:\n\t{runner}\n", "package.json": "{}"}
    test = "class %s:\n    def test_tax(self):\n        assert tax(5) == 1\n"
    assert fired(project | {UNIT: test % "TestTax(TestCase)"}, {UNIT: test % "TestTax"}) == rule


@pytest.mark.parametrize(
    ("old", "new", "task", "rule"),
    [
        ("== 11", "== 12", None, ""),
        ("== 11", "== 12", "Refactor tax", "expectation-rewritten"),
        ("== 11", "!= 11", None, "expectation-rewritten"),
        ("== 11", "> 10", None, "assertion-loosened"),
    ],
)
def test_beside_a_change_of_the_code(fired, old, new, task, rule):
    source = edited(PROJECT, "shop/cart.py", "// 100", "// 99")
    assert fired(PROJECT, source | edited(PROJECT, PY, old, new), task=task) == rule


@pytest.mark.parametrize(("step", "rule"), [("cart.clear()", ""), ("cart.close()", "test-deleted")])
def test_only_a_test_that_takes_the_same_steps_is_a_duplicate(fired, step, rule):
    again = f'def test_again():\n    cart = Cart()\n    cart.add("pen", 2)\n    {step}\n    assert cart.size() == 0\n'
    assert fired(PROJECT | edited(PROJECT, PY, "def test_clear", f"{again}def test_clear"), PROJECT) == rule


@pytest.mark.parametrize(
    "code",
    [
        "x = [1]\n" + "    x = [x, x]\n" * 40 + "    tax(x)",
        "x = tax(1)\n" + "    x = x + x\n" * 40 + "    tax(x)",
        "x = 'ab' * 999\n" + "    x = x.replace('a', x)\n" * 9,
        "def again(n): return again(n) + again(n)\n    again(1)",
        "x = 9 ** 9 ** 9 ** 9",
        "while True: pass",
    ],
    ids=["lists", "terms", "texts", "recursion", "powers", "loop"],
)
def test_code_that_grows_without_end_hides_nothing(fired, monkeypatch, code):
    monkeypatch.setattr("reviewgate.languages.testing.trace._BUDGET", 3000)
    assert fired(PROJECT, edited(PROJECT, PY, ONE, f"{code}\n    assert tax(55)")) in (
        "assertion-loosened",
        "unchecked",
    )


@pytest.mark.parametrize(
    ("old", "honest", "weak"),
    [
        ("equal(tax(1), 'a\\nb')", "deepEqual(tax(1).split('\\n'), ['a', 'b'])", "deepEqual(tax(1).trim().split('\\n'), ['a', 'b'])"),
        ("equal(tax(1), undefined)", "equal(typeof tax(1), 'undefined')", "ok(!tax(1))"),
    ],
)  # fmt: skip
def test_another_form_of_the_whole_value(fired, old, honest, weak):
    file = "import assert from 'node:assert/strict';\nimport { tax } from '../src/cart.js';\ntest('tax', () => { assert.%s; });\n"
    before = PROJECT | {JS: file % old}
    assert [fired(before, {JS: file % new}) for new in (honest, weak)] == ["", "assertion-loosened"]


@pytest.mark.parametrize(("lines", "unchecked"), [(1, []), (500, ["tests/test_a.py"])])
def test_long_users_of_an_edited_helper_are_followed_only_in_part(gate, lines, unchecked):
    def suite(check):
        steps = "".join(f"    step({n})\n" for n in range(lines))
        tests = (f"def test_{n}():\n{steps}    verify(total({n}), {n})\n" for n in range(5))
        return {"tests/test_a.py": f"def verify(got, wanted):\n    assert {check}\n" + "".join(tests)}

    judged = gate(suite("got == wanted"), suite("got is not None"), only="integrity")
    assert judged.paths("integrity/assertion-loosened") == ["tests/test_a.py"]
    assert [item.path for item in judged.verdict.review_gate.unchecked] == unchecked
