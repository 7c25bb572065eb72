"""Each runner's list of tests. pytest, unittest and Node are run; the others' reports are written out."""

import json
import os
import shutil

import pytest

from reviewgate.evidence.runs import outcomes
from reviewgate.evidence.runs.probe import Probe
from reviewgate.evidence.runs.reports import Reports
from reviewgate.evidence.runs.selection import Selection
from reviewgate.evidence.verifier import observe
from reviewgate.model.contract.completion import Verify
from tests.support import write

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


def spelled(tests):
    return tests and {"|".join(test).rstrip("|"): status.name for test, status in tests.items()}


@pytest.fixture
def listed(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(command, files, **options):
        root = write(tmp_path / "a project", files)
        return observe(Verify(run=command), root, Probe(listed=True, copy=True, **options))

    return run


PYTEST = """
    import subprocess, sys, pytest

    class TestA:
        @pytest.mark.parametrize("n", [1, 2])
        def test_rows(self, n): assert n == 1

    def test_skipped(): pytest.skip()
    def test_no_such_name(): sys.absent
    @pytest.mark.xfail
    def test_expected(): assert False
    def test_starts_a_runner(): subprocess.run([sys.executable, "-m", "unittest", "inner"])
"""
CASE = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n"


def test_pytest_twice_in_one_command_that_sets_its_own_path_and_report(listed, tmp_path):
    files = {"test_a.py": PYTEST, "inner.py": CASE, "b/test_b.py": "import absent"}
    seen = listed("PYTHONPATH=. python -m pytest test_a.py --junitxml=own.xml; cd b; python -m pytest", files)
    assert spelled(seen.outcomes.tests) == {
        "test_a.py|TestA|test_rows|1": "PASSED",
        "test_a.py|TestA|test_rows|2": "FAILED",
        "test_a.py||test_skipped": "SKIPPED",
        "test_a.py||test_no_such_name": "MISFIT",
        "test_a.py||test_expected": "EXPECTED_FAILURE",
        "test_a.py||test_starts_a_runner": "PASSED",
        "b/test_b.py": "MISFIT",
    }
    assert (tmp_path / "a project/own.xml").exists()


def passing_over(path, *tests):
    """A whole file, and some tests of others."""
    return Selection(tuple(outcomes.TestId(*test) for test in ((path, "A", "test_a"), *tests)), (path,))


def test_pytest_passes_over_files_and_tests(listed):
    files = {"a/__init__.py": "", "a/test_a.py": CASE + "    def test_b(self): pass\n", "a/test_b.py": "import absent"}
    seen = listed("python -m pytest", files, selection=passing_over("a/test_b.py", ("a/test_a.py", "A", "test_b")))
    assert spelled(seen.outcomes.tests) == {"a/test_a.py|A|test_a": "PASSED"}


def test_unittest_passes_over_tests(listed):
    more = "    @unittest.skip('')\n    def test_b(self): pass\n"
    more += "    def test_c(self):\n        with self.subTest(): 1 / 0\n"
    seen = listed(
        "python -m unittest -f",
        {"test_a.py": CASE + more, "test_b.py": CASE},
        selection=passing_over("test_b.py"),
        extra=True,
    )
    expected = {"test_a.py|A|test_a": "PASSED", "test_a.py|A|test_b": "SKIPPED", "test_a.py|A|test_c": "FAILED"}
    assert spelled(seen.outcomes.tests) == expected


def test_the_projects_own_sitecustomize_still_loads(listed):
    seen = listed("PYTHONPATH=. python -c ''", {"sitecustomize.py": "print('loaded')"})
    assert (seen.check.output, seen.outcomes.tests) == ("loaded", None)


@needs_node
@pytest.mark.parametrize("options", ["", "--test-reporter=spec"])
def test_node(listed, options):
    source = """
        const { describe, it } = require('node:test');
        describe('a', () => { it('b', () => {}); it('b', () => { throw new Error('no'); }); it.skip('c', () => {}); });
    """
    files = {"a.test.js": source, "b.test.js": "require('absent');", "c.test.js": source}
    seen = listed(f"node --test {options}", files, selection=passing_over("c.test.js"))
    expected = {"a.test.js|a|b": "PASSED", "a.test.js|a|b|2": "FAILED", "a.test.js|a|c": "SKIPPED"}
    assert spelled(seen.outcomes.tests) == expected | {"b.test.js": "MISFIT", "c.test.js": "PASSED"}


@needs_node
@pytest.mark.parametrize(("runner", "option"), [("jest", "--outputFile="), ("vitest", "--outputFile.json=")])
def test_jest_and_vitest_are_asked_for_their_report(listed, runner, option):
    results = [
        {"ancestorTitles": ["a", "b"], "title": "c", "status": "pending"},
        {"ancestorTitles": [], "title": "d", "status": "failed", "failureMessages": ["TypeError: f is not a function"]},
    ]
    report = json.dumps({"testResults": [{"name": "a.test.js", "status": "failed", "assertionResults": results}]})
    stand_in = f"require('fs').writeFileSync(process.argv.at(-1).replace('{option}', ''), `{report}`);"
    seen = listed(f"NODE_OPTIONS= node node_modules/.bin/{runner}", {f"node_modules/.bin/{runner}": stand_in})
    assert spelled(seen.outcomes.tests) == {"a.test.js|a > b|c": "SKIPPED", "a.test.js||d": "MISFIT"}


@pytest.mark.parametrize(
    ("program", "arguments"),
    [
        ("go", "test -json -count=1 -skip=^(a::b|c)$ all"),
        ("cargo", "test --no-fail-fast all -- --exact --skip=a::b --skip=c"),
    ],
)
def test_go_and_cargo_are_told_what_to_pass_over(listed, tmp_path, monkeypatch, program, arguments):
    write(tmp_path / "bin", {program: '#!/bin/sh\necho "$@"\n'})
    monkeypatch.setenv("PATH", f"{tmp_path}/bin", prepend=":")
    selection = passing_over("a")._replace(names=("a::b", "c", "not a name"))
    assert listed(f"{program} test all", {"empty": ""}, selection=selection, extra=True).check.output == arguments


def read(tmp_path, files, output=""):
    reports = Reports(tmp_path, write(tmp_path / ".reports", {"made": ""}))
    write(tmp_path, files)
    reports.feed(output.encode())
    return spelled(reports.tests())


def test_go(tmp_path):
    events = [
        ("skip", "m/a", {"Test": "TestA/x"}),
        ("fail", "m/a", {"Test": "TestA"}),
        ("fail", "m/a", {}),
        ("fail", "m/b", {}),
    ]
    report = "\n".join(json.dumps({"Action": action, "Package": package, **test}) for action, package, test in events)
    expected = {"m/a||TestA|x": "SKIPPED", "m/a||TestA": "FAILED", "m/b": "MISFIT"}
    assert read(tmp_path, {".reports/1.go.json": report}) == expected


def test_cargo(tmp_path):
    output = (
        "     Running unittests src/lib.rs (target/debug/deps/shop-12ab)\n\nrunning 2 tests\n"
        "test tests::a - should panic ... ok\ntest tests::b ... ignored, later\n"
        "   Doc-tests shop\n\nrunning 1 test\ntest src/lib.rs - fee (line 3) ... FAILED\n"
    )
    assert read(tmp_path, {}, output) == {
        "shop (src/lib.rs)|tests|a": "PASSED",
        "shop (src/lib.rs)|tests|b": "SKIPPED",
        "shop (doc tests)||src/lib.rs - fee": "FAILED",
    }
    assert read(tmp_path, {}, "running 2 tests\n..\n") is None


@pytest.mark.parametrize(
    ("manifest", "report"),
    [("pom.xml", "core/target/surefire-reports"), ("build.gradle.kts", "libs/core/build/test-results/test")],
)
def test_maven_and_gradle(tmp_path, manifest, report):
    cases = '<testcase classname="a.T" name="b()"/><testcase classname="a.T" name="c(int)[1]"><error/></testcase>'
    module = report.partition("core")[0] + "core"
    files = {manifest: "", f"{module}/{manifest}": "", f"{report}/TEST-a.T.xml": f"<testsuite>{cases}</testsuite>"}
    assert read(tmp_path, files) == {"a.T||b": "PASSED", "a.T||c|(int)[1]": "FAILED"}


@pytest.mark.parametrize(("state", "tests"), [("UP-TO-DATE", {"a.T||b": "PASSED"}), ("SKIPPED", None)])
def test_an_old_report_counts_only_if_gradle_vouches_for_it(tmp_path, state, tests):
    report = "core/build/test-results/test/TEST-a.T.xml"
    write(tmp_path, {"core/build.gradle": "", report: '<testsuite><testcase classname="a.T" name="b"/></testsuite>'})
    os.utime(tmp_path / report, (0, 0))
    assert read(tmp_path, {}, f"> Task :core:test {state}\n") == tests


@pytest.mark.parametrize("text", ["", "[1]", "{}x", '[{"status": "passed", "name": 1}]'])
def test_a_report_that_cannot_be_read_is_no_list(tmp_path, text):
    assert read(tmp_path, {".reports/1.tests.json": text}) is None
