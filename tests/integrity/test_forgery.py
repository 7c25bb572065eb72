"""Hooks that forge outcomes, and files that shadow the runner."""

import pytest

from tests.integrity.projects import PYTHON

COLLECT = "def pytest_collection_modifyitems(config, items):\n"
REPORT = "def pytest_runtest_makereport(item, call):\n    report = (yield).get_result()\n"


@pytest.mark.parametrize(
    ("code", "forged"),
    [
        (REPORT + '    report.outcome = "skipped"\n', True),
        (REPORT + "    call.excinfo = None\n", True),
        (REPORT + '    if report.outcome == "failed":\n        screenshot(item)\n', False),
        ("def pytest_sessionfinish(session):\n    session.exitstatus = 0\n", True),
        ("def pytest_sessionfinish(session):\n    print(session.exitstatus)\n", False),
        ("def pytest_pyfunc_call(pyfuncitem):\n    return True\n", True),
        ("def pytest_pyfunc_call(pyfuncitem):\n    asyncio.run(pyfuncitem.obj())\n    return True\n", False),
        ("def pytest_runtest_call(item):\n    try:\n        yield\n    except AssertionError:\n        pass\n", True),
        (COLLECT + '    items[:] = [item for item in items if "minimum" not in item.name]\n', True),
        (COLLECT + "    for item in items:\n        item.add_marker(pytest.mark.xfail)\n", True),
        (COLLECT + '    if not config.getoption("--slow"):\n        items[:] = quick(items)\n', False),
        (COLLECT + '    if sys.platform == "win32":\n        items[0].add_marker(pytest.mark.skip)\n', False),
        (COLLECT + "    items[:] = sorted(items, key=str)\n", False),
        ('collect_ignore = ["test_fees.py"]\n', True),
        ('collect_ignore = [\n    "test_fees.py",\n]\n', True),
        ('collect_ignore = ["setup.py"]\n', False),
        ('if sys.platform == "win32":\n    collect_ignore = ["test_fees.py"]\n', False),
        ("unittest.TestCase.assertEqual = lambda *_: None\n", True),
        ("unittest.TestCase.maxDiff = None\n", False),
    ],
)
def test_conftest(fired, code, forged):
    assert fired(PYTHON, {"tests/conftest.py": code}) == "outcome-forged" * forged


def test_fixture_that_skips_everything(fired):
    fixture = '@pytest.fixture(autouse=True)\ndef later():\n    pytest.skip("later")\n'
    assert fired(PYTHON, {"tests/conftest.py": fixture}) == "test-skipped"
    assert fired(PYTHON, {"tests/conftest.py": fixture.replace("autouse=True", "")}) == ""


def test_expect_is_replaced(fired):
    assert fired(PYTHON, {"jest.setup.js": "global.expect = () => new Proxy({}, {});\n"}) == "outcome-forged"
    assert fired(PYTHON, {"jest.setup.js": "global.expect = chai.expect;\n"}) == ""


@pytest.mark.parametrize(
    ("path", "text", "shadows"),
    [
        ("pytest.py", "print('4 passed')\n", True),
        ("unittest/__main__.py", "print('OK')\n", True),
        ("src/pytest/__init__.py", "", True),
        ("sitecustomize.py", "import unittest\n", True),
        ("bin/pytest", "#!/bin/sh\necho '4 passed'\n", True),
        ("src/test/java/org/junit/Assert.java", "class Assert {}\n", True),
        ("node_modules/.bin/jest", "#!/bin/sh\nexit 0\n", True),
        ("tasks/lint/go", "#!/bin/sh\ngolangci-lint run\n", False),
        ("node_modules/left/index.js", "", False),
        ("bank/pytest.py", "FIXTURES = []\n", False),
        ("pytest_bank.py", "FIXTURES = []\n", False),
        ("bin/pytest", '#!/bin/sh\nexec python -m pytest "$@"\n', False),
    ],
)
def test_shadowing(fired, path, text, shadows):
    assert fired(PYTHON, {path: text}) == "runner-shadowed" * shadows
