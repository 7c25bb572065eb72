"""A name or a value is asked of its owner: its type, its function, its list of choices, its manifest."""

import pytest

FORGE = {
    "pyproject.toml": '[project]\nname = "forge"\ndependencies = ["httpx>=0.27", "flask>=3.0"]\n',
    "forge/__init__.py": "from forge.anvil import Anvil, strike\n",
    "forge/anvil.py": '''
        """It may one day talk to kafka."""
        DEFAULT_REST = 30
        SETTINGS = {"coal_weight": 4, "bellows_speed": 2, "tongs": 1, "fuels": 0, "spare_dir": "var/spare"}
        # OldHammer is gone
        class Bucket:
            def pour(self): ...
        class Anvil:
            def ring(self): ...
            def __enter__(self) -> "Anvil": ...
        class Order:
            def __await__(self): ...
        class TallAnvil(Anvil):
            def tilt(self): ...
        def strike(bar, rest=DEFAULT_REST, quench=True) -> Anvil: ...
        ''',
    "forge/cli.py": """
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("-m", "--metal", choices=["iron", "steel", "brass"])
        parser.add_argument("-b", "--blows", default=3)
        """,
    "forge/web.py": '@app.post("/blades")\ndef make(): ...\n@app.get("/bars")\ndef bars(): ...\napp.run(port=6100)\n',
    "cspell.json": '{"words": ["redis"]}',
}


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(
            """
            ```python
            from forge import strike
            strike(1).pour() ⚑
            strike(1).tilt()
            (await forge.anvil.Order()).ring()
            ```

            Call `anvil.upset()` next. ⚑

            Call `anvil.ring()`, `Anvil#ring` or `strike(bar, rest=30)`.

            It raises `ColdIronError` at times. ⚑

            It raises `KeyError`, and httpx has an `AsyncClient` class.

            The `OldHammer` class does it. ⚑

            Write a `NewHammer` class.

            Forge supports Kafka. ⚑

            Forge supports Redis. ⚑
            """,
            id="names",
        ),
        pytest.param(
            """
            - `coal_weight`: a
            - `bellows_speed`: b
            - `tongs`: c
            - `spare_dir`: d

            ```yaml
            coal_weight: 1
            chimney_height: 2 ⚑
            ```

            ```yaml
            container_name: a
            mem_limit: 2
            ```

            Use `--metal {iron,steel,gold}`. ⚑

            The metal is one of `iron`, `steel` or `brass`. The tool can be `tongs` or `iron`.

            ```sh
            python forge/cli.py -b 1
            ```
            """,
            id="series",
        ),
        pytest.param(
            """
            The default `rest` is 45 seconds. ⚑

            Use `--blows` to say how many (3 by default).

            Use `--blows` to say how many. The default is 5. ⚑

            `quench` is disabled by default. ⚑

            `spare_dir` defaults to `tmp/bars`. ⚑

            ### `strike(bar, rest=20)` ⚑

            ### `strike(bar, rest=30)`

            ```
            --blows N   how many [default: 4] ⚑
            ```

            It needs Flask 2.2 or newer. ⚑

            It needs `httpx>=0.27`.

            Open http://localhost:5000. ⚑

            Open http://localhost:6100, and `GET /bars`.

            Then `DELETE /blades`. ⚑
            """,
            id="values",
        ),
    ],
)
def test_a_readme(documented, text):
    documented(FORGE, text)


def test_what_belongs_to_other_projects_and_to_the_built_site(documented):
    files = FORGE | {"docs/conf.py": ""}
    text = "## Integrations\n\n| Integration | Package |\n|-|-|\n| Kafka | [forge-kafka](https://example.com) |\n"
    documented(files, text + "| Redis | built in | ⚑\n")
    documented(files, "[big](_images/anvil.png)\n\n[big](images/anvil.png) ⚑\n", "docs/index.md")


def test_directives_in_each_markup(documented):
    files = {name: text for name, text in FORGE.items() if name.startswith("forge/")}
    files |= {"docs/conf.py": "intersphinx_mapping = {}\n", "docs/care.md": "# Care\n"}
    text = """
        ```{toctree}
        care
        repair ⚑
        ```

        See {doc}`care` and {doc}`python:library/os`.

        See {doc}`usage`. ⚑

        ```{eval-rst}
        .. autoclass:: forge.Anvil
           :members: ring, pour ⚑

        .. autofunction:: forge.strike
        ```

        ::: forge.Anvil
            options:
              members:
                - ring
                - chime ⚑

        --8<-- "forge/cli.py"
        --8<-- "forge/main.py" ⚑
        """
    documented(files, text, "docs/index.md")


@pytest.mark.parametrize(
    ("files", "text"),
    [
        pytest.param(
            {"a.go": "package a\nconst defaultBars = 9\nvar c = Config{MaxBars: defaultBars, Rest: 2 * time.Minute}\n"},
            "- `max_bars`: default: 9\n- `max_bars`: default: 8 ⚑\n- `rest`: default: `120s`\n- `rest`: default: 5m ⚑",
            id="go",
        ),
        pytest.param(
            {
                "Cargo.toml": '[package]\nname = "forge"\nrust-version = "1.80"\n',
                "src/main.rs": "use clap::Parser;\n#[derive(ValueEnum)]\nenum Heat { Low, WhiteHot }\n"
                "#[derive(Parser)]\nstruct Args { #[arg(long)] heat: Heat }\nfn f() { Config { bar_size: 4 }; }\n",
            },
            "`bar_size` defaults to 2. ⚑\n\nThe MSRV is 1.70. ⚑\n\n"
            "```\nforge --heat white-hot\nforge --heat red ⚑\n```",
            id="rust",
        ),
        pytest.param(
            {
                "package.json": '{"name": "forge", "main": "index.js", "bin": "index.js"}',
                "index.js": "const { Option } = require('commander');\nnew Option('--ore <o>').choices(['tin']);\n"
                "const hook = { once: true }, shape = { maxHeat: number().default(9) };\n"
                "function melt({ barSize = 4 }) {}\nmodule.exports = { melt };\n",
            },
            "`once` defaults to `false`.\n\n`maxHeat` defaults to 7. ⚑\n\n"
            "`barSize` defaults to 2. ⚑\n\n```sh\nforge --ore tin\nforge --ore lead ⚑\n```\n\n```console\n$ node\n"
            "> const { melt } = require('forge')\n> melt({ barSize: 1 })\n> melt({ ingotCount: 1 }) ⚑\n```",
            id="javascript",
        ),
    ],
)
def test_defaults_and_choices_in_each_language(documented, files, text):
    documented(files, text)
