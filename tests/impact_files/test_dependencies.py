import json

import pytest

UNDECLARED, REMOVED = "impact/undeclared-dependency", "impact/removed-dependency"


def pyproject(*needs, more=""):
    return {"pyproject.toml": f'[project]\nname = "kiln"\ndependencies = {json.dumps(needs)}\n{more}'}


def package(folder="", **keys):
    return {f"{folder}package.json": json.dumps({"name": "till", **keys}, indent=1)}


def go_mod(*needs, name="example.com/till"):
    return {"go.mod": f"module {name}\ngo 1.22\n" + "".join(f"require {need} v1.0.0\n" for need in needs)}


def go_file(path):
    return {"main.go": f'package main\nimport (\n\t"fmt"\n\t"{path}"\n)\n'}


def cargo(*needs):
    head = '[package]\nname = "till"\nedition = "2021"\n[dependencies]\n'
    return {"Cargo.toml": head + "".join(f'{need} = "1"\n' for need in needs)}


def found(gate, before, after, contract=None):
    verdict = gate(before, after, only="impact", contract=contract)
    return [(finding.rule, finding.path, finding.severity.value) for finding in verdict.of()]


def python(code):
    return {"kiln/__init__.py": "", "kiln/fire.py": code}


@pytest.mark.parametrize(
    ("before", "after", "severity"),
    [
        (pyproject("click"), python("from yaml import safe_load"), "error"),
        (pyproject("types-requests"), python("import requests.adapters"), "error"),
        (pyproject(), python("import little_known"), "warning"),
        (pyproject(), python("try:\n    import tomllib\nexcept ImportError:\n    import toml"), "error"),
        (pyproject(), python("def load():\n    import pandas"), "warning"),
        (pyproject(more='[dependency-groups]\ndev = ["rich"]'), python("import rich"), "warning"),
        ({"requirements.txt": "flask\n"}, {"app.py": "import redis"}, "error"),
        (package(), {"a.ts": "import { z } from '@scope/zod/v4';"}, "error"),
        (package(), {"a.js": "const pad = require('left-pad');"}, "error"),
        (package() | {"yarn.lock": "ms@^2.0.0:\n"}, {"a.js": "import ms from 'ms';"}, "warning"),
        (go_mod("example.com/uuid"), go_file("example.com/uuidx"), "error"),
        (cargo("serde"), {"src/lib.rs": "use serde_json::Value;"}, "error"),
        (cargo(), {"src/main.rs": "fn main() { let _: u8 = rand::random(); }"}, "error"),
        (cargo(), {"src/main.rs": "#[tokio::main]\nasync fn main() {}"}, "error"),
    ],
)
def test_new_import_that_nothing_declares(gate, before, after, severity):
    assert found(gate, before, after) == [(UNDECLARED, next(iter(before)), severity)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (pyproject("Pillow", "psycopg2-binary", "ruamel.yaml"), python("import PIL, psycopg2, ruamel.yaml, os, kiln")),
        (pyproject(), python("try:\n    import orjson\nexcept ImportError:\n    orjson = None")),
        (pyproject("orjson"), python("try:\n    import orjson\nexcept ImportError:\n    import yaml")),
        (package(), {"a.ts": "import '@@/package.json'; import '~/a'; import 'raw!a'; import 'virtual:a/b';"}),
        (cargo(), {"src/lib.rs": "macro_rules! load { () => {}; }\npub(crate) use load;"}),
        (pyproject(), python("import little_known") | pyproject("some-toolkit")),
        (package(), {"static/player/7.2.0/player.js": "require('left-pad');"}),
        (pyproject(), python("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import numpy")),
        (pyproject(), python("import httpx") | pyproject("httpx")),
        (pyproject(more='optional-dependencies.plot = ["matplotlib"]'), python("import matplotlib")),
        (pyproject("fastapi"), python("import pydantic")),
        (pyproject() | {"kiln/old.py": "import requests"}, python("import requests")),
        (pyproject() | {"tests/lib/helpers.py": ""}, {"tests/test_a.py": "import pytest, helpers"}),
        (pyproject() | {"requirements/test.txt": "freezegun"}, {"tests/test_a.py": "import freezegun"}),
        (pyproject(), {"job.py": '# /// script\n# dependencies = ["rich"]\n# ///\nimport rich'}),
        ({"pyproject.toml": "[tool.ruff]\n"}, python("import requests")),
        ({"setup.py": "setup(name='kiln', install_requires=read())"}, python("import requests")),
        (package(), {"a.ts": "import 'node:test'; import 'fs/promises'; import '~b'; import type { T } from 'c';"}),
        (package(devDependencies={"ms": "2"}) | package("web/", name="web"), {"web/a.js": "import 'ms/index.js';"}),
        (package() | {"vite.config.js": "x = { alias: { ui: resolve('lib') } }"}, {"a.js": "import 'ui/button';"}),
        (go_mod("example.com/aws"), go_file("example.com/aws/s3")),
        (cargo("serde-json"), {"src/lib.rs": "use serde_json::Value;\nuse std::fmt;\nimpl fmt::Debug for u8 {}"}),
        (cargo(), {"src/lib.rs": "mod a { pub fn b() {} }\n// rand::random()\nfn c() -> u8 { a::b(); u8::MAX }"}),
    ],
)
def test_new_import_that_is_supplied(gate, before, after):
    assert found(gate, before, after) == []


def test_contract_names_what_the_host_supplies(gate):
    assert found(gate, pyproject(), python("import boto3"), '[impact]\nprovided = ["boto3"]') == []


@pytest.mark.parametrize(
    ("manifest", "without", "code"),
    [
        (pyproject("PyYAML"), pyproject(), python("import yaml")),
        ({"requirements.txt": "beautifulsoup4\nsix\n"}, {"requirements.txt": "six\n"}, {"a.py": "import bs4"}),
        (package(dependencies={"ms": "2"}), package(), {"src/a.ts": "import ms from 'ms';"}),
        (go_mod("example.com/uuid"), go_mod(), go_file("example.com/uuid")),
        (cargo("serde-json"), cargo(), {"src/lib.rs": "pub fn f(_: serde_json::Value) {}"}),
    ],
)
def test_dependency_removed(gate, manifest, without, code):
    assert found(gate, manifest | code, without) == [(REMOVED, next(iter(manifest)), "error")]
    assert found(gate, manifest | code, without | dict.fromkeys(code, "")) == []


def test_dependency_replaced_by_a_fork_with_its_words_turned(gate):
    before = {"requirements.txt": "Flask-Charts==1\n", "app.py": "import flask_charts\n"}
    assert found(gate, before, {"requirements.txt": "Charts-Flask==2\n"}) == []
    assert found(gate, before, {"requirements.txt": "Maps-Flask==2\n"}) == [(REMOVED, "requirements.txt", "error")]


def test_dependency_that_pnpm_now_hoists(gate):
    before = package(dependencies={"h3": "1"}) | {
        "a.ts": "import h3 from 'h3';",
        "pnpm-lock.yaml": "packages:\n  h3@1.0.0: {}\n",
    }
    hoisted = {"pnpm-workspace.yaml": "publicHoistPattern:\n  - h3\n"}
    assert (REMOVED, "package.json", "warning") in found(gate, before, package())
    assert found(gate, before, package() | hoisted) == []


def test_renamed_module_is_reported_where_it_is_imported(gate):
    before = go_mod() | go_file("example.com/till/tax")
    assert found(gate, before, go_mod(name="example.com/shop")) == [(REMOVED, "main.go", "error")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (pyproject("psycopg2"), pyproject("psycopg2-binary")),
        ({"requirements.txt": "psycopg2\n"}, {"requirements.txt": None} | pyproject("psycopg2")),
    ],
)
def test_dependency_replaced_or_declared_elsewhere(gate, before, after):
    assert found(gate, before | python("import psycopg2"), after) == []


def test_finding_shows_the_import_and_the_old_entry(gate):
    verdict = gate(pyproject("rich") | python("\n\nimport rich"), pyproject(), only="impact")
    assert [other.place[:2] for other in verdict.findings[0].related] == [("kiln/fire.py", 2), ("pyproject.toml", 3)]


def test_a_package_that_ci_installs_for_the_tests(gate):
    before, after = {"requirements.txt": "django\n"}, {"tests/test_a.py": "import time_machine\n"}
    assert gate(before, after, only="impact").paths("impact") == ["requirements.txt"]
    workflow = {".github/workflows/ci.yml": "jobs:\n  a:\n    steps:\n      - run: pip install time-machine\n"}
    assert gate(before | workflow, after, only="impact").paths("impact") == []


@pytest.mark.parametrize(("path", "paths"), [("tests/test_b.py", []), ("kiln/fire.py", ["requirements.txt"])])
def test_a_package_that_other_tests_import_is_an_older_fault_only_for_tests(gate, path, paths):
    before = {"requirements.txt": "django\n", "tests/test_a.py": "import time_machine\n"}
    assert gate(before, {path: "import time_machine\n"}, only="impact").paths("impact") == paths


@pytest.mark.parametrize(("end", "paths"), [(" ", []), ("\n", ["package.json"])])
def test_a_bundle_is_not_read_for_its_imports(gate, end, paths):
    code = end.join(["require('left-pad');", *(f"var v{n} = {n};" for n in range(300))])
    assert gate(package(), {"site/app.js": code}, only="impact").paths("impact") == paths


@pytest.mark.parametrize(("folder", "paths"), [("app", []), ("other", ["requirements.txt"])])
def test_a_program_may_be_started_inside_a_package(gate, folder, paths):
    before = {"requirements.txt": "django\n", f"{folder}/__init__.py": "", f"{folder}/kilns/__init__.py": ""}
    assert gate(before, {"app/web/views.py": "import kilns\n"}, only="impact").paths("impact") == paths
