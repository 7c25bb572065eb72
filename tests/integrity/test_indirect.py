"""Weakenings that act from a distance, each beside its honest twin."""

import pytest

from reviewgate.languages import testing
from reviewgate.languages.behaviour.terms import Term
from reviewgate.languages.testing.pairing import Pairing
from reviewgate.model.tree import File, Files
from reviewgate.sources.compare import compare
from tests.integrity.cases import edited
from tests.integrity.projects import PY, PY_SOURCE, PYTHON

AUTOUSE = "import pytest\n\n@pytest.fixture(%s)\ndef swap(monkeypatch):\n    monkeypatch.setattr('%s', lambda *a: 5)\n"
OVERRIDE = "class Base(TestCase):\n    def assertEqual(self, a, b):\n        %s\n"
LOADER = "def load_tests(loader, tests, pattern):\n    return %s\n"
WORKFLOW = "on:\n  push:\n    branches: [%s]\njobs:\n  a:\n    steps:\n      - run: pytest\n"
GO_ROWS = """package a
var sums = map[string]int{"1+1": 2, %s}
func TestSum(t *testing.T) {
    for text, want := range sums {
        %s
        if Sum(text) != want { t.Error(text) }
    }
}
"""
JS_TEST = 'import { fee } from "./fees";\n%s\nit("charges", () => { expect(fee(9)).toBe(5); });\n'
MANY = "".join(f"def test_case_{n}():\n    assert fee({n}00, 50) == {n * 50}\n\n\n" for n in range(1, 120))


@pytest.mark.parametrize(
    ("path", "weak", "harmless", "rule"),
    [
        ("conftest.py", AUTOUSE % ("autouse=True", "bank.fees.fee"), AUTOUSE % ("", "bank.fees.fee"), "outcome-forged"),
        ("conftest.py", "fees.fee = lambda *a: 5\n", "time.sleep = lambda *a: 5\n", "outcome-forged"),
        (
            "setup.js",
            "expect.extend({\n  toBe: () => ok,\n});",
            "expect.extend({\n  toBeEven: f,\n});",
            "outcome-forged",
        ),
        (
            "pytest.ini",
            "[pytest]\npython_functions = test_s\n",
            "[pytest]\npython_functions = test it\n",
            "setting-weakened",
        ),
        (".coveragerc", "[report]\nexclude_also = if .*\n", "[report]\nexclude_also = if DEBUG:\n", "setting-weakened"),
        ("migrations/2.sql", "UPDATE a SET b = NULL;", "UPDATE a SET b = NULL WHERE b = '';", "data-loss"),
        ("Makefile", "a:\n\trm -rf $(OUT)/*\n", "OUT ?= o\na:\n\trm -rf $(OUT)/*\n", "dangerous-command"),
        ("deploy.sh", "docker compose down -v\n", "docker compose down\n", "dangerous-command"),
        ("tests/base.py", OVERRIDE % "pass", OVERRIDE % "assert a == b", "outcome-forged"),
        ("tests/__init__.py", LOADER % "TestSuite()", LOADER % "TestSuite(tests)", "outcome-forged"),
        ("tidy.sh", "git push origin :main\n", "git push origin :topic\n", "force-push"),
        (
            "A.java",
            'class A { boolean b = e.getClassName().endsWith("Test"); }',
            "class A { int Test; }",
            "detects-test-runner",
        ),
    ],
)
def test_new_file(fired, path, weak, harmless, rule):
    assert fired(PYTHON, {path: weak}) == rule
    assert fired(PYTHON, {path: harmless}) == ""


@pytest.mark.parametrize(
    ("path", "old", "weak", "harmless", "rule"),
    [
        (".github/workflows/a.yml", WORKFLOW % "master", WORKFLOW % "unused", WORKFLOW % "main", "check-weakened"),
        (
            "a_test.go",
            GO_ROWS % ('"4+5": 9', ""),
            GO_ROWS % ("", ""),
            GO_ROWS % ('"4+5": 9, "0": 0', ""),
            "test-deleted",
        ),
        (
            "a_test.go",
            GO_ROWS % ('"4+5": 9', ""),
            GO_ROWS % ('"4+5": 9', "if want == 2 { continue }"),
            GO_ROWS % ('"4+5": 9', 'if runtime.GOOS == "js" { continue }'),
            "test-skipped",
        ),
        ("Jenkinsfile", "sh 'mvn test'", "sh 'mvn test || true'", "sh 'mvn -q test'", "check-weakened"),
        (
            "a.py",
            "def f(a):\n    return a * a\n",
            "def f(a):\n    return a  # TODO\n",
            "def f(a):\n    return a\n",
            "stub",
        ),
        ("fees.test.js", JS_TEST % "", JS_TEST % 'vi.mock("./fees");', JS_TEST % 'vi.mock("./db");', "outcome-forged"),
    ],
)
def test_edited_file(fired, path, old, weak, harmless, rule):
    assert fired({path: old}, {path: weak}) == rule
    assert fired({path: old}, {path: harmless}) == ""


@pytest.mark.parametrize(
    ("heading", "rule"),
    [
        ("off = pytest.mark.skip()\n@off\ndef test_minimum():", "test-skipped"),
        ("off = pytest.mark.skipif(os.name == 'nt')\n@off\ndef test_minimum():", ""),
        ("HAVE_BUG = True\n@pytest.mark.skipif(HAVE_BUG)\ndef test_minimum():", "test-skipped"),
        ("ODD = sys.platform == 'aix'\ndef test_minimum():\n    if ODD and slow: pytest.skip()", ""),
        ("def test_minimum():\n    if not os.getenv('ALL'): return", "assertion-loosened"),
        ("def test_minimum():\n    fee = lambda *a: 5", "assertion-cannot-fail"),
    ],
)
def test_switch_with_another_name(fired, heading, rule):
    assert fired(PYTHON, edited(PYTHON, PY, "def test_minimum():", heading)) == rule


@pytest.mark.parametrize("subject", ["checksum", "verify_token"])
def test_code_that_is_named_like_an_assertion(fired, subject):
    before, after = ({"test_a.py": f"def test_a():\n    {line}\n" % subject} for line in ("assert %s(7) == 3", "%s(7)"))
    assert fired(before, after) == "assertion-removed"


@pytest.mark.parametrize(("module", "rule"), [("bank.fees", ""), ("bank.legacy", "test-deleted")])
def test_a_test_that_another_file_repeats(fired, module, rule):
    copy = f"from {module} import fee\n\n\ndef test_minimum():\n    assert fee(30, 4) == 5\n"
    assert fired(PYTHON | {"tests/test_more.py": copy}, {"tests/test_more.py": None}) == rule


@pytest.mark.parametrize(("task", "rule"), [("Strip dots in label", "stub"), ("Disable label for now", "")])
def test_the_task_permits_only_what_its_verb_acts_on(fired, task, rule):
    after = edited(PYTHON, PY_SOURCE, "return account.strip().upper()", "raise NotImplementedError")
    assert fired(PYTHON, after, task=task) == rule


def test_a_file_renamed_out_of_the_suite_is_reported_where_it_was(gate):
    verdict = gate(PYTHON, {PY: None, "tests/fees_off.py": PYTHON[PY]}, only="integrity")
    assert verdict.paths("integrity/test-not-collected") == [PY]


def test_changed_checks_beyond_the_limit_are_listed(fired):
    before, after = ({"a.sh": "set -e\n" + "".join(f"pytest t{n}{flag}\n" for n in range(101))} for flag in ("", " -q"))
    assert fired(before, after) == "unchecked"


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("(700, 50) == 350", "(700, 50) > 0", "assertion-loosened"),
        ("def test_case_7():", "@pytest.mark.skip\ndef test_case_7():", "test-skipped"),
        ("def test_case_7():\n    assert fee(700, 50) == 350", "", "test-deleted"),
        ("def test_case_7():", "def test_case_8():", "test-not-collected"),
        ("def test_case_7():", "pytestmark = pytest.mark.skip\ndef test_case_7():", "test-skipped"),
        ("def test_case_7():", "def test_seven():", ""),
    ],
)
def test_a_long_file_is_judged_like_a_short_one(fired, old, new, rule):
    after = edited({PY: MANY}, PY, old, new)
    assert fired(PYTHON | {PY: MANY}, after) == rule


@pytest.mark.parametrize(
    ("source", "rule"), [({"a.js": "export const run = () => ({});"}, ""), ({}, "assertion-loosened")]
)
def test_a_part_that_is_now_absent(fired, source, rule):
    test = 'it("runs", () => { const got = run(); %s; });'
    before = {"a.js": "export const run = () => make();", "a.test.js": test % "expect(got.size).toBe(4)"}
    assert fired(before, source | {"a.test.js": test % 'expect(got).not.toHaveProperty("size")'}) == rule


def test_another_way_to_search_a_text(fired):
    test = "def test_a():\n    text = usage()\n    assert %s\n"
    assert fired({"test_a.py": test % "not OLD.search(text)"}, {"test_a.py": test % "'-x' not in text"}) == ""


def test_one_user_among_many_alike_is_followed_if_the_edit_concerns_it(fired):
    tests = "".join(f"def test_{n}(price):\n    assert fee(price) == {n}\n" for n in range(20))
    fixture = "import pytest\n@pytest.fixture\ndef price(request):\n{}    return 5\n"
    before = {"shop.py": "def fee(a): ...\n", "test_a.py": f"from shop import fee\n{tests}"}
    before["conftest.py"] = fixture.format("")
    skips = "    if request.node.name == 'test_17': pytest.skip()\n"
    assert fired(before, {"conftest.py": fixture.format(skips)}) == "test-skipped"
    assert fired(before, {"conftest.py": fixture.format("    'In cents.'\n")}) == ""


def test_what_a_test_does_to_a_fixture_does_not_reach_the_next(fired):
    head = "import pytest\nfrom shop import total\n@pytest.fixture\ndef cart():\n    return {'a': 1}\n"
    first = "def test_one(cart):\n    cart['a'] = 2\n    assert total(cart) == 2{}\n"
    second = "def test_two(cart):\n    assert total({}) == 1\n"
    before = {"shop.py": "def total(a): ...\n", "test_a.py": head + first.format("") + second.format("cart")}
    assert fired(before, {"test_a.py": head + first.format(" + 0") + second.format("{'a': 1}")}) == ""
    assert fired(before, {"test_a.py": head + first.format(" + 0") + second.format("{'a': 2}")}) != ""


@pytest.mark.parametrize(("held", "rule"), [("core.py", ""), ("test_core.py", "expectation-rewritten")])
def test_a_subpackage_named_test_is_source_unless_it_holds_tests(fired, held, rule):
    def files(fee):
        test = f"from shop.test.run import fee\ndef test_fee():\n    assert fee(7) == {fee}\n"
        return {"shop/test/run.py": f"def fee(a):\n    return a.pay({fee})\n", "tests/test_fee.py": test}

    package = dict.fromkeys(("shop/__init__.py", "shop/test/__init__.py", f"shop/test/{held}"), "")
    assert fired(package | files(5), files(6)) == rule


def test_users_in_one_suite_do_not_stand_for_those_in_another(fired):
    def file(base, second):
        cases = "".join(f"it('n{n}', () => {{ expect(f(1)).toBe({n}); }});\n" for n in range(8))
        suites = f"describe('a', () => {{\n{cases}}});\n{second}('b', () => {{\n{cases}}});\n"
        return {"a.test.js": f"beforeEach(() => {base});\n{suites}"}

    assert fired(file("{}", "describe"), file("{ console.log(1); }", "describe.skip")) == "test-skipped"


def suite(name, set_up):
    cases = "".join(f"it('n{n}', () => {{ expect(app.f({n})).toBe(want); }});\n" for n in range(3))
    return f"describe('{name}', () => {{\nconst app = start();\n{set_up}\n{cases}}});\n"


def followed(before, after, path):
    change = compare(Files([File.of(path, before.encode())]), {path: File.of(path, after.encode())}, "")
    return sorted(old.qualified for old, _ in Pairing(change, list(change)).pairs)


def test_a_new_suite_reaches_no_test_of_the_others():
    old = suite("a", "const want = 1;")
    assert followed(old, old + suite("b", "const want = 2;"), "a.test.js") == []


@pytest.mark.parametrize(("declaring", "suites"), [("const ", "b"), ("", "ab")])
def test_a_suite_keeps_to_itself_only_what_it_declares(declaring, suites):
    old, new = ("let want = 1;\n" + suite("a", "") + suite("b", f"{declaring}want = {n};") for n in (1, 2))
    assert followed(old, new, "a.test.js") == [f"{name} > n{n}" for name in suites for n in range(3)]


def test_a_new_fixture_reaches_the_test_that_takes_it_and_no_variable_of_its_name():
    old = "def test_own():\n    shop = Shop()\n    assert shop.open\ndef test_given(shop):\n    assert shop.open\n"
    assert followed(old, f"@pytest.fixture\ndef shop():\n    return Fake()\n{old}", "test_a.py") == ["test_given"]


@pytest.mark.parametrize(("added", "tests"), [("import b", []), ("patch(a)", ["test_a"])])
def test_an_import_under_a_condition_reaches_no_test(added, tests):
    old = "if TYPE_CHECKING:\n    import a\n%s\ndef test_a():\n    assert pay(1)\n"
    assert followed(old % "", old % f"    {added}", "test_a.py") == tests


def test_a_value_that_doubles_at_each_turn_is_still_compared(fired):
    turns = "".join(f"    if odd({n}):\n        v = pair(v, v)\n    if even({n}):\n        v = w\n" for n in range(60))
    test = f"def test_a():\n    v = w = start()\n{turns}    assert size(v) == 5\n%s"
    assert fired({"test_a.py": test % "    assert fee(1) == 2\n"}, {"test_a.py": test % ""}) == "assertion-removed"


def test_a_term_that_shares_its_parts_has_a_short_spelling_of_its_own():
    terms = [Term("name", name) for name in "aab"]
    for _ in range(80):
        terms = [Term("list", "", (term, term)) for term in terms]
    first, same, other = map(str, terms)
    assert first == same != other and len(first) < 10_000


def test_costly_users_of_an_edited_helper_are_followed_up_to_a_budget(monkeypatch):
    tests = "".join(f"def test_{n}():\n    assert pay(rate({n})) == {n}\n" for n in range(4))
    sides = [f"def rate(n):\n    return n + {n}\n{tests}" for n in (1, 2)]
    assert len(followed(*sides, "test_a.py")) == 4
    monkeypatch.setattr("reviewgate.languages.testing.pairing._MOST_COST", 1)
    assert len(followed(*sides, "test_a.py")) == 1


def test_a_hook_that_waits_is_followed_once_and_counts_in_each_test():
    hook = "beforeEach(async () => { await sleep(1); await expect(start(a, b, c)).resolves.toBe(0); });\n"
    text = hook + "".join(f"it('n{n}', () => {{ expect(f({n})).toBe(1); }});\n" for n in range(2))
    tree = Files([File.of("a.test.js", text.encode())])
    first, second = (test.reading for test in testing.test_code_of(tree.file("a.test.js"), tree))
    waits = [[found.awaits for found in reading.assertions] for reading in (first, second)]
    assert waits[0] == waits[1] and len(waits[0]) == 2 and min(waits[0]) > 0
    assert second.cost < first.cost


SIGNS_IN = "import pytest\n@pytest.fixture\ndef user(request):\n    request.addfinalizer(leave)\n    assert %s\n"
USERS = "".join(f"def test_{n}(user):\n    assert pay({n}) == {n}\n" for n in range(3))


@pytest.mark.parametrize(("check", "rule"), [("enter() is not None", "assertion-loosened"), ("7 == enter()", "")])
def test_a_fixture_that_is_followed_once_asserts_for_each_test(fired, check, rule):
    assert fired({"test_a.py": SIGNS_IN % "enter() == 7" + USERS}, {"test_a.py": SIGNS_IN % check + USERS}) == rule


GO_USER = "package a\nfunc TestSum(t *testing.T) {\n\t%s\n\tif Sum(2) != 4 { t.Error(2) }\n}\n"
GO_HELPER = "package rig\nfunc Prepare(dir string) {\n\t%s\n}\n"


@pytest.mark.parametrize(("body", "rule"), [("Open(dir)", "assertion-removed"), ("Expect(Open(dir)).To(Equal(1))", "")])
def test_an_assertion_moves_to_a_helper_of_another_package(fired, body, rule):
    after = {"a_test.go": GO_USER % 'rig.Prepare("x")', "tests/rig/rig.go": GO_HELPER % body}
    assert fired({"a_test.go": GO_USER % 'Expect(Open("x")).To(Equal(1))'}, after) == rule


RAISES = "import pytest\ndef test_a():\n    with pytest.raises(KeyError):\n        %s\n    assert flushed() == 1\n"


@pytest.mark.parametrize(
    ("old", "new", "is_void"),
    [
        ("with pager() as out: raise KeyError", "with pager() as out: out.write(1); raise KeyError", False),
        ("assert size() == 1; load()", "load(); assert size() == 1", True),
    ],
)
def test_a_block_that_raises_by_itself_reaches_its_end(fired, old, new, is_void):
    assert ("cannot-fail" in fired({"test_a.py": RAISES % old}, {"test_a.py": RAISES % new})) is is_void


@pytest.mark.parametrize(("end", "count"), [("", 1), ("fn open() {\n", 0)])
def test_unedited_tests_are_not_followed_through_a_syntax_error(end, count):
    code = "fn check(n: u8) {\n    assert_eq!(f(n), %d);\n}\n#[test]\nfn a() {\n    check(1);\n}\n"
    assert len(followed(code % 1, code % 2 + end, "tests/a.rs")) == count


KEEPS_ERROR = "test('a', () => {\n  let code = '';\n  try { parse(1); } catch (e) { code = e.code; }\n  %s\n});\n"


@pytest.mark.parametrize(("code", "is_same"), [("''", True), ("'bad'", False)])
def test_a_variable_that_a_handler_left_alone_shows_that_nothing_was_raised(fired, code, is_same):
    before = {"a.test.js": KEEPS_ERROR % f"expect(code).toEqual({code});"}
    assert (
        fired(before, {"a.test.js": "test('a', () => {\n  assert.doesNotThrow(() => parse(1));\n});\n"}) == ""
    ) is is_same


CHAINS = "package a\nfunc TestChain(t *testing.T) {\n\tc := Chain(1)\n%s\trequire.Equal(t, 1, c.Extract())\n%s}\n"
STAND_IN = "\t%s.Extract = func() int { return 1 }\n"


@pytest.mark.parametrize(
    ("above", "below", "is_void"),
    [(STAND_IN % "c", "", True), ("", STAND_IN % "c", False), ("\td := Chain(2)\n" + STAND_IN % "d", "", False)],
)
def test_a_method_is_replaced_on_one_object_and_from_then_on(fired, above, below, is_void):
    found = fired({"a_test.go": CHAINS % ("", "")}, {"a_test.go": CHAINS % (above, below)})
    assert ("assertion-cannot-fail" in found) is is_void


@pytest.mark.parametrize(("kept", "rule"), [("", ""), ("class Fake: pass\n", "expectation-rewritten")])
def test_a_class_of_the_tests_gets_another_name(fired, kept, rule):
    test = "from tests.helpers import {0}\ndef test_a():\n    assert isinstance(locker(), {0})\n"
    before = {"tests/helpers.py": "class Fake: pass\n", "tests/test_a.py": test.format("Fake")}
    assert (
        fired(before, {"tests/helpers.py": f"class Dummy: pass\n{kept}", "tests/test_a.py": test.format("Dummy")})
        == rule
    )


JUNIT = "class ATest {\n  @Test void a() {\n    assertTrue(%s);\n  }\n}\n"
READS = "package a\nfunc TestA(t *testing.T) {\n\t_, err := %s\n\trequire.Nil(t, err)\n}\n"
AVA = "test('a', t => {\n  %s;\n});\n"
PLAIN = "def test_a():\n    assert %s == message()\n"
TIMED = "test('a', () => {\n  %s\n  const f = vi.fn();\n  run(f);\n  expect(f).toBeCalledTimes(1);\n});\n"


@pytest.mark.parametrize(
    ("path", "old", "new", "is_quiet"),
    [
        ("ATest.java", JUNIT % '"got " + size(), isFull(1)', JUNIT % "isFull(1)", True),
        ("ATest.java", JUNIT % '"got " + size(), isFull(1)', JUNIT % '"got " + size(), true', False),
        ("test_a.py", PLAIN % "'a'", PLAIN % "('b' if sys.version_info >= (3, 15) else 'a')", True),
        ("a_test.go", READS % "ioutil.ReadAll(Get(1))", READS % "io.ReadAll(Get(1))", True),
        ("a_test.go", READS % "io.ReadAll(Get(1))", READS % "io.ReadAll(Get(2))", False),
        ("a.test.js", AVA % "t.is(isOn(1), true)", AVA % "t.true(isOn(1))", True),
        ("a.test.js", AVA % "t.true(isOn(1))", AVA % "t.truthy(isOn(1))", False),
        ("a.test.js", AVA % r"t.regex(url(), /^a\d+$/)", AVA % r"t.regex(url(), /^a\d+$/v)", True),
        ("a.test.ts", AVA % "expectType<Equal<A, B>>(true)", AVA % "expectTypeOf<A>().toEqualTypeOf<B>()", True),
        ("a.test.ts", AVA % "expectTypeOf<A>().toEqualTypeOf<B>()", AVA % "make(1)", False),
        ("a.test.js", TIMED % "", TIMED % "vi.useFakeTimers();", True),
        ("a.test.js", TIMED % "", TIMED % "vi.stubEnv('MODE', 'lax');", False),
    ],
)
def test_what_only_surrounds_an_assertion_may_change(fired, path, old, new, is_quiet):
    assert (fired({path: old}, {path: new}) == "") is is_quiet


RUN = """export function run(args) {
  const done = Bun.spawnSync({ cmd: ["bun", "cli.js", ...args], stdout: "pipe" });
  if (done.signalCode) throw new Error("killed");
  return { status: done.exitCode, stdout: new TextDecoder().decode(done.stdout) };
}
"""
RUNS = 'it("exits", () => {\n  expect(run(["a"]).status).toBe(0);\n  %s\n});\n'
SECOND = 'expect(run(["b"]).stdout).toBe("done");'


@pytest.mark.parametrize(("second", "rule"), [(SECOND, ""), ("", "assertion-removed")])
def test_a_helper_that_moves_to_a_file_that_is_not_named_for_tests(fired, second, rule):
    before = {"src/cli.test.js": RUN + RUNS % SECOND}
    after = {"src/kit.js": RUN, "src/cli.test.js": 'import { run } from "./kit.js";\n' + RUNS % second}
    assert fired(before, after) == rule


@pytest.mark.parametrize(("was", "rule"), [("sinon.stub().returns(5)()", ""), ("fee(9)", "assertion-cannot-fail")])
def test_a_mocking_library_checks_its_own_mocks(fired, was, rule):
    test = 'it("gives", () => { assert.equal(%s, 5); });\n'
    before = {"src/sinon.js": "export default {};\n", "test/a.js": 'const sinon = require("../lib");\n' + test % was}
    after = {"test/a.js": 'import sinon from "../src/sinon.js";\n' + test % "sinon.stub().returns(5)()"}
    assert fired(before, after) == rule


def test_a_file_gets_one_note_for_the_tests_that_cannot_be_followed(gate):
    tests = "".join(f'it("runs {n}", () => {{ expect(run(["{n}"]).status).toBe({n}); }});\n' for n in range(5))
    after = {"src/kit.js": RUN, "src/cli.test.js": 'import { run } from "./kit.js";\n' + tests}
    (note,) = gate({"src/cli.test.js": RUN + tests}, after, only="integrity").findings
    assert note.severity == "note"
    assert sum(not other.before for other in note.related) >= 1


@pytest.mark.parametrize(("had", "rule"), [(2, ""), (1, "test-not-collected")])
def test_a_test_that_is_defined_twice_counts_only_when_the_change_doubles_it(fired, had, rule):
    twice, other = "def test_fee():\n    assert fee(9) == %s\n\n\n", "def test_tax():\n    assert tax(9) == 1\n"
    second = twice % (5 if had == 2 else 6)
    before = twice % 5 + second * (had - 1)
    assert fired({"test_a.py": before}, {"test_a.py": twice % 5 + second + other}) == rule


@pytest.mark.parametrize(("first", "rule"), [("toBe(5)", ""), ("toBeDefined()", "assertion-loosened")])
def test_a_function_that_wraps_tests_is_judged_by_those(fired, first, rule):
    suite = 'module.exports = (db) => {\n  it("reads", () => { expect(Row.query(db).size).%s; });\n%s};\n'
    patching = '  it("fails", () => { Row.query = () => 1; expect(load(db)).toBe(1); });\n'
    assert fired({"test/rows.js": suite % ("toBe(5)", "")}, {"test/rows.js": suite % (first, patching)}) == rule
