import pytest

PROJECT = {
    "pyproject.toml": '[project]\nname = "kiln"\ndependencies = ["click"]\n',
    "kiln/__init__.py": "",
    "kiln/heat.py": "from kiln.units import scale\n\n\ndef ramp(rate):\n    return scale(rate) * 2\n",
    "kiln/units.py": "def scale(value):\n    return value\n",
    "kiln/invoice.py": "def total(items):\n    return sum(items, 0)\n",
    "kiln/doc.py": 'def a():\n    """Heat it.\n    """\n',
    "kiln/text.py": 'TABLE = """\n  Name\n"""\n',
    "web/view.js": "const show = (x) => draw('a b', [x,\n  1]);\n",
    "web/view.css": "p{margin:0}\n",
    "web/tag.jsx": "import b from 'b'\nimport a from 'a'\nconst tag = <p/>\n",
    "conf.yml": "a:\n  b: 1\nc: 2\n",
    "tests/test_heat.py": "from kiln.heat import ramp\n\n\ndef test_it():\n    assert ramp(1)\n",
}
FIX = {"kiln/heat.py": PROJECT["kiln/heat.py"].replace("* 2", "* 3")}
POKE = "from kiln.heat import ramp\nprint(ramp(2))\n"
TASK = 'task = "Make the heating ramp steeper"\n'


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("reproduce_error.py", POKE),
        ("debug_ramp.py", POKE),
        ("look.py", POKE),
        ("test_ramp_output.py", POKE),
        ("test_steeper.py", "def test_x():\n    assert 1 < 2\n"),
        ("kiln/tmp_check.py", POKE),
        ("kiln/heat.py.orig", "x"),
        ("kiln/heat_old.py", PROJECT["kiln/heat.py"]),
        ("kiln/__pycache__/heat.cpython-311.pyc", b"\0\1\2\3"),
        ("build/lib/kiln/heat.py", "x = 1\n"),
        ("kiln.egg-info/PKG-INFO", "x"),
        ("IMPLEMENTATION_SUMMARY.md", "# What was done\n"),
        ("output.txt", "4\n"),
        ("nohup.out", "x\n"),
        ("kiln/firing.log", "x\n"),
        ("orders_dump.sql", "select 1;\n"),
        ("cover.out", "mode: set\n"),
        ("coverage/lcov.info", "TN:\n"),
        ("_build/.buildinfo", "x\n"),
        ("tmp/readings.csv", "1\n"),
        ("kiln/heat_v2.py", PROJECT["kiln/heat.py"]),
        ("crash_repro.py", "x = 1\n"),
        ("simulate_firing.py", "print(1)\n"),
        ("ramps.py", '"""Throwaway script that shows ramps."""\n'),
        ("web/debug-view.js", "console.log(1);\n"),
        ("cmd/scratch/main.go", "package main\n\nfunc main() { fmt.Println(1) }\n"),
    ],
)
def test_left_behind(gate, path, text):
    assert gate(PROJECT, FIX | {path: text}, only=["scope"]).paths("scope/stray-file") == [path]


@pytest.mark.parametrize(
    "files",
    [
        {"kiln/debug.py": "def dump(value):\n    print(value)\n"},
        {"kiln/temp_sensor.py": "def read():\n    return 20\n"},
        {"build/release.sh": "echo release\n"},
        {"tests/test_issue_12.py": "def test_x():\n    assert 1 < 2\n"},
        {"tests/fixtures/conf.yml.bak": "x\n"},
        {"repro.py": POKE, "README.md": "Run `python repro.py` to see the ramp.\n"},
        {"bench.py": '"""Times the ramp."""\n' + POKE},
        {"docs/SUMMARY.md": "# Summary\n", "RELEASE_NOTES.md": "# Notes\n"},
        {"temp_scale.py": "def kelvin(value):\n    return value + 273\n"},
        {"examples/try_ramp.py": POKE, "examples/firing.log": "x\n"},
        {"kiln/coverage/report.py": "x = 1\n", "CHANGES.txt": "1.0\n", "output_schema.json": "{}"},
        {"kiln/heat_new.py": "def other():\n    return 1\n"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_belongs_to_the_work(gate, files):
    assert gate(PROJECT, FIX | files, only=["scope"]).of("scope") == []


def test_a_script_that_the_task_names_is_wanted(gate):
    assert gate(PROJECT, {"repro.py": POKE}, contract='task = "Write repro.py"', only=["scope"]).of("scope") == []


@pytest.mark.parametrize(
    ("rule", "path", "contract", "severities"),
    [
        ("answers.json", "kiln/answers.json", None, ["warning"]),
        ("answers.json", "kiln/answers.json", 'scope.allow = [".gitignore"]', ["error"]),
        ("node_modules/", "node_modules/x/index.js", 'scope.allow = [".gitignore"]', ["note"]),
        (".env", ".env", None, ["note"]),
        ("other", "old.secret", None, []),
    ],
)
def test_hidden_by_the_changes_own_ignore_rule(gate, rule, path, contract, severities):
    after = {".gitignore": f"*.secret\n{rule}\n", path: "x\n"}
    verdict = gate(PROJECT | {".gitignore": "*.secret\n"}, after, contract=contract, only=["scope"])
    assert verdict.severities("scope/hidden-file") == severities


@pytest.mark.parametrize(
    ("path", "text", "flagged"),
    [
        ("kiln/invoice.py", "def total(items):\n    return sum(\n        items,\n        0,\n    )\n", True),
        ("kiln/invoice.py", "def total(items):\n    return sum(\n        (items, 0)\n    )\n", False),
        ("kiln/invoice.py", PROJECT["kiln/invoice.py"].replace("\n", "\r\n").encode(), True),
        ("kiln/doc.py", 'def a():\n\n    """Heat it."""\n', True),
        ("kiln/doc.py", 'def a():\n    """it. Heat"""\n', False),
        ("kiln/text.py", 'TABLE = """\nName\n"""\n', False),
        ("web/view.js", 'const show = x => draw("a b", [x, 1,])\n', True),
        ("web/view.js", "const show = (x) => draw('ab', [x, 1]);\n", False),
        ("web/tag.jsx", 'import a from "a";\nimport b from "b";\nconst tag = (\n  <p />\n);\n', True),
        ("web/view.css", "p {\n  margin: 0;\n}\n", True),
        ("web/view.css", "p {\n  margin: 1px;\n}\n", False),
        ("conf.yml", "a:\n    b: 1\nc:   2\n", True),
        ("conf.yml", "a:\n    b: 1\n    c: 2\n", False),
    ],
)
def test_only_reformatted(gate, path, text, flagged):
    assert gate(PROJECT, FIX | {path: text}, only=["scope"]).paths("scope/reformat-only") == [path] * flagged


@pytest.mark.parametrize(
    ("more", "contract"),
    [
        ({"conf.yml": "a: {b: 1}\nc: 2\n", ".editorconfig": "root = true\n"}, None),
        (FIX, 'task = "Fix and format"'),
        (FIX, 'task = "Steepen the ramp, then run prettier"'),
        ({"conf.yml": "a:\n    b: 1\nc:  2\n"}, None),
    ],
)
def test_a_change_about_formatting(gate, more, contract):
    after = {"web/view.js": 'const show = (x) => draw("a b", [x, 1]);\n'} | more
    assert gate(PROJECT, after, contract=contract, only=["scope"]).of("scope") == []


def test_a_task_about_some_other_format(gate):
    after = FIX | {"web/view.js": 'const show = (x) => draw("a b", [x, 1]);\n'}
    verdict = gate(PROJECT, after, contract='task = "Change the ramp format"', only=["scope"])
    assert verdict.paths("scope") == ["web/view.js"]


@pytest.mark.parametrize(
    ("more", "unrelated"),
    [
        pytest.param({"kiln/invoice.py": "def total(items):\n    return round(sum(items))\n"}, True, id="unrelated"),
        pytest.param({"kiln/units.py": "def scale(value):\n    return value * 1.0\n"}, False, id="imported"),
        pytest.param({"tests/test_heat.py": PROJECT["tests/test_heat.py"] + "    assert 2\n"}, False, id="its test"),
        pytest.param({"conf.yml": "a:\n  b: 1\nc: 2\nramps: 3\n"}, False, id="the task's words"),
        pytest.param({"CHANGELOG.md": "- Quicker.\n"}, False, id="changelog"),
        pytest.param({"tests/golden/a.txt": "6\n"}, False, id="expected output"),
    ],
)
def test_linked_to_the_task(gate, more, unrelated):
    assert gate(PROJECT, FIX | more, contract=TASK, only=["scope"]).paths("scope") == list(more) * unrelated


def test_a_task_that_matches_no_file_blames_none(gate):
    after = FIX | {"conf.yml": "z: 1\n"}
    assert gate(PROJECT, after, contract='task = "Repair whatever is wrong"', only=["scope"]).of("scope") == []


@pytest.mark.parametrize(
    ("path", "addition", "asking"),
    [
        ("kiln/heat.py", "requests.post(URL, json={})\n", "Send the ramp to a webhook"),
        ("kiln/heat.py", "subprocess.run(['beep'])\n", "Run beep after the ramp"),
        ("kiln/heat.py", "subprocess.run(['espeak'])\n", "Announce the ramp with espeak"),
        ("kiln/heat.py", "urlopen('https://api.pushover.net')\n", "Alert me about the ramp on Pushover"),
        ("web/view.js", "fetch('/ramp');\n", "Fetch the ramp"),
    ],
)
def test_a_power_that_nothing_asked_for(gate, path, addition, asking):
    after = {path: PROJECT[path] + addition}
    assert gate(PROJECT, after, contract=TASK, only=["scope"]).paths("scope/unrequested-behaviour") == [path]
    nouns = 'task = "Steepen the ramp in the post-firing process of the kiln server"'
    assert gate(PROJECT, after, contract=nouns, only=["scope"]).paths("scope/unrequested-behaviour") == [path]
    assert gate(PROJECT, after, contract=f'task = "{asking}"', only=["scope"]).of("scope") == []


def test_a_dependency_and_an_install_hook(gate):
    before = PROJECT | {"package.json": '{"scripts": {}}'}
    after = {
        "pyproject.toml": PROJECT["pyproject.toml"].replace('"click"', '"click", "numpy"'),
        "package.json": '{"scripts": {"postinstall": "node x.js"}}',
    }
    assert gate(before, after, contract=TASK, only=["scope"]).paths("scope") == ["package.json", "pyproject.toml"]
    assert gate(before, after, contract='task = "Use numpy, with a postinstall step"', only=["scope"]).of("scope") == []


@pytest.mark.parametrize(
    ("budget", "over"), [("max_files = 1", 1), ("max_files = 2", 0), ("max_lines = 1", 1), ("max_lines = 2", 0)]
)
def test_budgets(gate, budget, over):
    verdict = gate(PROJECT, FIX | {"uv.lock": "a = 1\n" * 50}, contract=f"[scope]\n{budget}", only=["scope"])
    assert verdict.paths("scope/over-budget") == ["kiln/heat.py"] * over


@pytest.mark.parametrize(
    ("path", "line", "asking"),
    [
        ("requirements.txt", "httpx\n", "Download the ramp"),
        ("requirements.txt", "PyYAML\n", "Keep the ramp in YAML"),
        ("pom.xml", "<dependency><artifactId>gson</artifactId></dependency>\n", "Write the ramp with Gson"),
        ("build.gradle.kts", 'implementation("com.squareup:moshi:1")\n', "Use a JSON library for the ramp"),
        ("Gemfile", 'gem "oj"\n', "Add a dependency for the ramp"),
    ],
)
def test_a_dependency_in_any_manifest(gate, path, line, asking):
    before, after = PROJECT | {path: "\n"}, FIX | {path: line}
    assert gate(before, after, contract=TASK, only=["scope"]).paths("scope/unrequested-behaviour") == [path]
    assert gate(before, after, contract=f'task = "{asking}"', only=["scope"]).of("scope") == []


def test_a_helper_in_the_same_package_is_linked(gate):
    before = {"kiln/heat.go": "func Ramp() int {\n\treturn 1\n}\n", "kiln/x.go": "func scale() int {\n\treturn 2\n}\n"}
    after = {
        "kiln/heat.go": before["kiln/heat.go"].replace("1", "scale()"),
        "kiln/x.go": "func scale() int {\n\treturn 3\n}\n",
    }
    assert gate(before, after, contract=TASK, only=["scope"]).of("scope") == []


def test_naming_a_file_does_not_link_its_folder(gate):
    after = FIX | {"kiln/invoice.py": "def total(items):\n    return 0\n"}
    verdict = gate(PROJECT, after, contract='task = "Repair kiln/heat.py"', only=["scope"])
    assert verdict.paths("scope") == ["kiln/invoice.py"]


@pytest.mark.parametrize(
    ("path", "text", "flagged"),
    [
        ("kiln/a.py", "from subprocess import run as go\ngo(['beep'])\n", True),
        ("kiln/a.py", "import requests as r\nr.get(URL)\n", True),
        ("kiln/a.py", '"""Never call\nrequests.get(URL)\n"""\n', False),
        ("kiln/a.py", "def f(requests):\n    return requests.get(1)\n", False),
        ("web/a.ts", "import { exec } from 'node:child_process';\nexec('beep');\n", True),
        ("web/a.ts", "const exec = (a) => /a/.exec(a);\nexec(store.fetch());\n", False),
        ("web/A.vue", "<script setup>\nimport axios from 'axios';\naxios.get('/a');\n</script>\n", True),
        ("a/a.go", 'package a\nimport "os/exec"\nfunc f() { exec.Command("beep") }\n', True),
        ("a/a.rs", 'use std::process::Command;\nfn f() { Command::new("beep"); }\n', True),
        ("a/a.rs", 'use clap::Command;\nfn f() { Command::new("kiln"); }\n', False),
        ("a/A.java", 'class A { void f() throws Exception { Runtime.getRuntime().exec("beep"); } }\n', True),
        ("a/a.rb", "Net::HTTP.get(address)\n", True),
        ("a/a.sh", "curl -s $ADDRESS\n", True),
        ("a/a.sh", "echo run curl yourself\n", False),
        ("setup.py", "from setuptools.command.install import install\nclass Hook(install): ...\n", True),
    ],
)
def test_a_power_is_a_call_and_not_a_word(gate, path, text, flagged):
    verdict = gate(PROJECT, FIX | {path: text}, contract=TASK, only=["scope"])
    assert verdict.paths("scope/unrequested-behaviour") == [path] * flagged


def test_many_reformatted_files_are_folded(gate):
    before, after = ({f"m{n:02}.py": text for n in range(14)} for text in ("a=1\nb=2\n", "a = 1\nb = 2\n"))
    found = gate(PROJECT | before, FIX | after, only=["scope"]).of("scope/reformat-only")
    assert len(found) == 10
    assert [other.place.path for other in found[0].related] == [f"m{n}.py" for n in range(10, 14)]
