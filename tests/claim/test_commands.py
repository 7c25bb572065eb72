import pytest

PYTHON = {
    "pyproject.toml": """
        [project]
        name = "ink-well"
        [project.optional-dependencies]
        pdf_export = ["pypdf"]
        [project.scripts]
        inkwell = "inkwell.cli:main"
        """,
    "src/inkwell/__init__.py": "",
    "src/inkwell/cli.py": "def main(): ...\n",
    "src/inkwell/tools/__init__.py": "",
    "src/inkwell/serve/__main__.py": "print()\n",
}


def test_make_targets(documented):
    verdict = documented(
        {
            "Makefile": ".PHONY: ghost\nCHECKS := lint types\n$(CHECKS): ; true\ntest-%:\n\ttrue\nall \\\n both:\n",
            "docs/Makefile": "html:\n\ttrue\n",
        },
        """
        ```console
        $ make lint types test-unit both V=1 -j 4
        make: nothing to be done
        $ make ghost ⚑
        $ make -C docs html
        $ make -C docs lint ⚑
        $ (cd docs && make html)
        $ make all && make publish ⚑
        $ make <target>
        $ make -f other.mk thing
        ```

        Do not use `make deploy`. Run `make format` first. ⚑
        """,
    )
    assert verdict.severities("claim/unknown-command") == ["error", "error", "error", "warning"]


@pytest.mark.parametrize(
    "files", [{"Makefile": "%:\n\ttrue\n"}, {"Makefile": "include ../shared.mk\n"}, {"CMakeLists.txt": "project(a)"}]
)
def test_targets_that_cannot_be_listed(documented, files):
    documented(files, "```sh\nmake install\n```\n")


def test_package_scripts(documented):
    documented(
        {
            "package.json": '{"name": "site", "scripts": {"build": "x", "test:unit": "x"}}',
            "web/package.json": '{"name": "web", "scripts": {"dev": "x"}}',
        },
        """
        ```sh
        npm ci && npm run build -- --watch
        npm test ⚑
        pnpm test:unit
        pnpm test:e2e ⚑
        yarn lint ⚑
        yarn eslint . && pnpm add left-pad && yarn install
        npm run dev -w web
        cd web
        npm run dev
        npm run build ⚑
        ```

        ## Use it

        Add to your package.json:

        ```json
        {"scripts": {
          "docs": "site"
        }}
        ```

        Then `npm run docs`.

        ## Start afresh

        ```sh
        npm create site@latest
        npm run preview
        ```
        """,
    )


def test_the_clone_and_the_package_share_a_name(documented):
    files = {"setup.cfg": "[metadata]\nname = kit\n", "kit/__init__.py": "", "Makefile": "test:\n"}
    documented(files, "```sh\ncd kit\nmake test\nmake lint ⚑\n```\n")


def test_recipes_and_services(documented):
    documented(
        {
            "justfile": "alias t := test\ntest *args='': build\n  true\n",
            "compose.yaml": "services:\n  db:\n    image: x\n",
        },
        """
        ```sh
        just t && just test -k one && just --list
        just release ⚑
        docker compose up -d db
        docker compose logs worker ⚑
        ```
        """,
    )


def test_other_task_runners(documented):
    documented(
        {
            "tox.ini": "[tox]\nenvlist = py312, style\n[testenv:docs]\n",
            "noxfile.py": '@nox.session(name="type-check")\ndef types(session): ...\n',
            "Taskfile.yml": "tasks:\n  build: {}\n",
        },
        """
        To check your code after you clean old builds:

        ```sh
        tox -e py311,style,docs && nox -s type-check && task build
        tox -e lint ⚑
        nox -s tests ⚑
        task ship ⚑
        ```
        """,
    )


def test_python_packages(documented):
    documented(
        PYTHON,
        """
        ```sh
        pip install 'Ink_Well[pdf-export]' "httpx[http2]"
        pip install -e ".[pdf_export,dev]" ⚑
        uv sync --extra docs ⚑
        python -m inkwell.serve && python3 -m inkwell.cli && python -m http.server && python -m build
        python -m inkwell ⚑
        python -m inkwell.tools.fix ⚑
        inkwell notes.txt
        inkwell-sync --all ⚑
        ```
        """,
    )


def test_a_manual_shows_its_readers_files_and_other_packages(documented):
    documented(
        PYTHON, "```sh\npython server.py | inkwell-upload --key x\npip install inkwell[x] ⚑\n```\n", "docs/plugins.md"
    )


def test_a_package_that_installs_no_command(documented):
    files = PYTHON | {"pyproject.toml": '[project]\nname = "inkwell"\n'}
    documented(files, "```sh\npip install inkwell\ninkwell --help ⚑\n```\n\nIt prints `inkwell is ready`.\n")


def test_cargo(documented):
    documented(
        {
            "Cargo.toml": '[package]\nname = "reel"\n[features]\ntls = []\n',
            "src/lib.rs": "",
            "examples/basic.rs": "fn main() {}",
        },
        """
        ```sh
        cargo build --features tls && cargo add tokio --features full
        cargo add reel --features async ⚑
        cargo run --example basic
        cargo run --example stream ⚑
        ```
        """,
    )
