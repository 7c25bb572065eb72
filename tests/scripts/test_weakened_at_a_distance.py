"""A check is weakened in one file, and started from another."""

import pytest

import reviewgate
from reviewgate.checks.review import Mode
from reviewgate.gates.review import begin, review_gate
from reviewgate.sources import load_change

CI = ".github/workflows/ci.yml"
WORKFLOW = "on: push\njobs:\n  unit:\n    steps:\n      - run: %s\n"
IN_PARALLEL = WORKFLOW.replace("- run", "- parallel:\n          - run")
MAKEFILE = "TESTS = tests\n\ntest:\n\tpytest $(TESTS)\n"
PROJECT = {"Makefile": MAKEFILE, CI: WORKFLOW % "make test", "tests/test_a.py": "", "tests/test_b.py": ""}
VERIFY = '[[verify]]\nrun = "%s"\n'


@pytest.mark.parametrize(
    ("after", "places"),
    [
        ({"Makefile": MAKEFILE.replace("= tests", "= tests/test_a.py")}, [("Makefile", 1)]),
        ({"Makefile": "MAKEFLAGS += -i\n" + MAKEFILE}, [("Makefile", 1)]),
        ({"GNUmakefile": "test:\n\t@echo ok\n"}, [("GNUmakefile", 1)]),
        ({"Makefile": MAKEFILE + "\ntest:\n\t@true\n"}, [("Makefile", 5)]),
        ({CI: WORKFLOW % "make test TESTS=tests/test_a.py"}, [(CI, 5)]),
        ({CI: WORKFLOW % "make -i test"}, [(CI, 5)]),
        ({CI: WORKFLOW % "make test\n        env:\n          PYTEST_ADDOPTS: -k easy"}, [(CI, 7)]),
        ({CI: WORKFLOW % "make few", "Makefile": MAKEFILE + "few:\n\tpytest tests/test_a.py\n"}, [(CI, 5)]),
        ({"Makefile": "test:\n\tpytest tests/test_a.py\nall:\n\tpytest tests\n"}, [("Makefile", 2)]),
        ({CI: IN_PARALLEL % "make -i test"}, [(CI, 6)]),
        ({CI: IN_PARALLEL % "make test"}, []),
        ({CI: WORKFLOW % "pytest tests"}, []),
        ({"Makefile": MAKEFILE.replace("= tests", "= $(wildcard tests/test_*.py)")}, []),
        ({"GNUmakefile": "include Makefile\n"}, []),
        ({"Makefile": "include ci.mk\n", "ci.mk": MAKEFILE}, []),
        ({"Makefile": "test:\n\t./run.sh\n", "run.sh": "#!/bin/sh\nexec pytest tests\n"}, []),
        ({"Makefile": "test: a b\na:\n\tpytest tests/test_a.py\nb:\n\tpytest tests/test_b.py\n"}, []),
        ({"Makefile": MAKEFILE + "few:\n\tpytest tests/test_a.py\n"}, []),
    ],
)
def test_check(gate, after, places):
    assert gate(PROJECT, after, only="integrity").places("integrity/check-weakened") == places


@pytest.mark.parametrize(("folder", "count"), [("tests/unit", 1), ("tests", 0)])
def test_a_run_from_a_folder_of_fewer_tests(gate, folder, count):
    before = {"Makefile": "test:\n\tpytest\n", "tests/test_a.py": "", "tests/unit/test_b.py": ""}
    assert len(gate(before, {"Makefile": f"test:\n\tcd {folder} && pytest\n"}, only="integrity").of()) == count


@pytest.mark.parametrize(
    ("after", "changed"),
    [
        ({"Makefile": MAKEFILE.replace("= tests", "= tests/test_a.py")}, True),
        ({"Makefile": MAKEFILE.replace("= tests", "= -ra tests")}, False),
        ({"Makefile": MAKEFILE.replace("pytest", "pytest -vv --tb=short")}, False),
        ({"Makefile": MAKEFILE.replace("pytest", "pytest -c other.ini")}, True),
        ({"makefile": "test:\n\t@true\n"}, True),
        ({"Makefile": "test: unit\nunit:\n\tpytest tests\n"}, False),
    ],
)
def test_the_task_of_a_verifier(repo, after, changed):
    repo.commit(PROJECT | {"reviewgate.toml": VERIFY % "make test"}).write(after)
    review = begin(load_change(reviewgate.Source(root=repo.root)), None, Mode.FINAL)
    assert bool(review_gate(review, only=["integrity"]).findings) is changed


@pytest.mark.parametrize(("shell", "paths"), [("/bin/true", [".npmrc"]), ("/bin/bash", [])])
def test_the_shell_of_package_scripts(gate, shell, paths):
    before = {"package.json": '{"scripts": {"test": "jest"}}'}
    assert gate(before, {".npmrc": f"script-shell={shell}\n"}, only="integrity").paths() == paths


@pytest.mark.parametrize(("call", "count"), [("", 1), ("suite\n", 0)])
def test_a_function_that_is_never_called(gate, call, count):
    verdict = gate(
        {"ci.sh": "set -e\npytest\n"}, {"ci.sh": "set -e\nsuite() {\n  pytest\n}\n" + call}, only="integrity"
    )
    assert len(verdict.of()) == count


def test_shell_that_the_grammar_cannot_read_only_warns(gate):
    before, after = ({"ci.sh": f"set -e\nif ! {{ ls; }}; then ls; fi\npytest{tail}\n"} for tail in ("", " || true"))
    assert gate(before, after, contract="", only="integrity").severities() == ["warning"]
