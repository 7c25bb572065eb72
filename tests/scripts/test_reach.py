"""What a command line or a CI job reaches, through every kind of runner."""

import pytest

from tests.scripts.test_make import scripts_of

WORKFLOW = ".github/workflows/ci.yml"
PACKAGE = '{"scripts": {\n"pretest": "tsc",\n"test": "run-s unit:*",\n"unit:web": "vitest run src"\n}}'


def tools(steps):
    return [" ".join((step.tool.name, *step.tool.arguments)) for step in steps if step.tool and not step.followed]


def test_from_a_job_to_the_test_runner():
    files = {
        WORKFLOW: "jobs:\n  all:\n    steps:\n    - run: |\n        echo start\n        make test\n",
        "Makefile": "test:\n\tcd web && npm test\n",
        "web/package.json": PACKAGE,
    }
    last = scripts_of(files).reached_in(WORKFLOW)["all"][-1]
    assert (last.words, last.folder, last.place[:2]) == (("vitest", "run", "src"), "web", ("web/package.json", 4))
    assert [place[:2] for place in last.callers] == [(WORKFLOW, 6), ("Makefile", 2), ("web/package.json", 3)]


@pytest.mark.parametrize(
    ("line", "files", "expected"),
    [
        ("npm test", {"package.json": PACKAGE}, ["tsc", "vitest run src"]),
        ("npm run unit:web -- -t a", {"package.json": PACKAGE}, ["vitest run src -t a"]),
        ("pnpm -C web unit:web -t a", {"web/package.json": PACKAGE}, ["vitest run src -t a"]),
        ("pnpm -r test", {"package.json": PACKAGE}, ["pnpm test -r"]),
        ("yarn jest --ci", {"package.json": PACKAGE}, ["jest --ci"]),
        ("make test", {"Makefile": "test:\n\tpytest\n", "GNUmakefile": "test:\n\ttox\n"}, ["tox"]),
        ("make -f ci.mk T=a", {"ci.mk": "T = b\nall: one\none:\n\tpytest $(T)\n"}, ["pytest a"]),
        ("make", {"Makefile": "export PYTEST_ADDOPTS = -k a\nall:\n\tpytest\n"}, ["pytest -k a"]),
        ("sh t.sh -x", {"t.sh": 'DIR=tests\npython -m pytest $DIR "$@"\n'}, ["pytest tests -x"]),
        (
            "just",
            {"justfile": 'd := "src"\nall: lint\n  pytest\n\nlint:\n  @ruff check {{d}}\n'},
            ["ruff check src", "pytest"],
        ),
        ("tox -e py311", {"tox.ini": "[testenv]\ncommands = pytest {posargs:tests}\n"}, ["pytest tests"]),
        ("tox -e docs-fast", {"tox.ini": "[testenv]\ncommands = pytest\n[testenv:docs-{a,b}]\n"}, ["pytest"]),
        (
            "tox -e x-b",
            {"tox.ini": "[testenv:x-{a,b}]\ncommands =\n a: ruff\n b: mypy\n !a: pylint\n"},
            ["mypy", "pylint"],
        ),
        ("tox -e t -- a", {"tox.toml": '[env.t]\ncommands = [["mypy", "{posargs}"]]\n'}, ["mypy a"]),
        ("nox -s t", {"noxfile.py": 'def t(session):\n    session.run("pytest", "-q")\n'}, ["pytest -q"]),
        (
            "task a",
            {"Taskfile.yml": "tasks:\n  a:\n    deps: [b]\n  b:\n    cmds: [go test ./...]\n"},
            ["go test ./..."],
        ),
        ("uv run poe t", {"pyproject.toml": '[tool.poe.tasks]\nt = "pytest -q"\n'}, ["pytest -q"]),
    ],
)
def test_runners(line, files, expected):
    assert tools(scripts_of(files).reached_by(line)) == expected


@pytest.mark.parametrize(
    ("path", "template", "lenient", "line"),
    [
        (
            ".gitlab-ci.yml",
            ".a:\n  %s\nunit:\n  extends: .a\n  script:\n  - cd x\n  - pytest\n",
            "allow_failure: true",
            7,
        ),
        (".gitlab-ci.yml", "unit:\n  script: pytest\n  %s\n", "rules: [{when: never}]", 2),
        (
            ".circleci/config.yml",
            "jobs:\n  a:\n    steps:\n    - run:\n        command: pytest\n        %s\n",
            "when: never",
            5,
        ),
        (".drone.yml", "steps:\n- commands:\n  - pytest\n  %s\n", "failure: ignore", 3),
        (".travis.yml", "script:\n- pytest # \n%s\n", "allow_failure: true", 2),
        ("azure-pipelines.yml", "steps:\n- script: |\n    pytest\n    %s\n", "echo done", 3),
        (
            "bitbucket-pipelines.yml",
            "pipelines:\n  default:\n  - step:\n      script: [pytest]\n      %s\n",
            "trigger: manual",
            4,
        ),
        (".buildkite/pipeline.yml", "steps:\n- command: pytest\n  %s\n", "soft_fail: true", 2),
        ("lefthook.yml", "pre-push:\n  commands:\n    a:\n      run: pytest\n      %s\n", "skip: true", 4),
        (WORKFLOW, "jobs:\n  a:\n    steps:\n    - run: pytest\n      %s\n", "if: ${{ github.ref && false }}", 4),
        ("Jenkinsfile", "node {\n  sh(script: 'pytest'%s)\n}\n", ", returnStatus: true", 2),
    ],
)
def test_ci_systems(path, template, lenient, line):
    for setting in ("", lenient):
        reached = scripts_of({path: template % setting}).reached_in(path)
        found = [step for steps in reached.values() for step in steps if step.tool]
        assert [(step.place.line, bool(step.lost)) for step in found] == [(line, bool(setting))]


@pytest.mark.parametrize("root", [".", "$"])
def test_a_local_action_is_followed(root):
    files = {
        WORKFLOW: f"env:\n  DIR: tests\njobs:\n  a:\n    steps:\n    - uses: {root}/.github/test\n",
        ".github/test/action.yml": "runs:\n  steps:\n  - run: pytest $DIR\n    shell: bash\n",
    }
    assert tools(scripts_of(files).reached_in(WORKFLOW)["a"]) == ["pytest tests"]
