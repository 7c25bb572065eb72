"""Samples as programs, names in prose, stated values and references, each beside what must stay quiet."""

import pytest

KILN = {
    "pyproject.toml": '[project]\nname = "kiln"\ndependencies = ["fastapi>=0.110", "Django~=5.1"]\n',
    "kiln/__init__.py": "from kiln.oven import Oven, fire\n",
    "kiln/oven.py": """
        import os
        HOLD_MINUTES = int(os.getenv("HOLD_MINUTES", "20"))
        SETTINGS = {"peak_degrees": 900, "cool_slowly": True, "vent_open": False, "log_format": "plain"}
        MODES = ("bisque", "glaze", "lustre", "raku")


        class Oven:
            def __init__(self, shelves=2):
                self.temperature_limit = 0

            def load_shelf(self, pots): ...


        def fire(oven, cone=6):
            return Oven()
        """,
}


def test_a_page_is_one_program(documented):
    documented(
        KILN,
        """
        ```python
        from kiln import Oven, fire

        oven = Oven(shelves=3)
        fire(oven, heat=6) ⚑
        fire(oven, ...)
        ```

        ```python
        oven.load_shelf([])
        oven.fill_shelf([]) ⚑
        print(oven.temperature_limit)
        kiln.Oven(racks=1) ⚑
        ```

        ```python
        oven = microwave.Oven()
        oven.defrost()
        ```

        ```pycon
        >>> fire(None).open_door()
        Traceback (most recent call last):
        ```
        """,
    )


def test_go_statements_need_no_function_and_no_import(documented):
    source = "package kiln\ntype Oven struct{ Cone int }\ntype Notes map[string]int\n"
    source += "func New() *Oven { return nil }\nfunc (o *Oven) Fire(cone int) {}\n"
    documented(
        {"go.mod": "module example.com/kiln/v2\n", "kiln.go": source},
        """
        ```go
        oven := kiln.New()
        notes := kiln.Notes{"cone": 6}
        other := kiln.Oven{Heat: 6} ⚑
        ```

        ```go
        oven.Fire(6)
        oven.Fire(6, true) ⚑
        oven.Cool() ⚑
        ```
        """,
    )


def test_slips_in_a_sample(documented):
    documented(
        KILN,
        """
        ```python
        for item in make_pots():
            print(item.counters, "temperture")
            item.temperture_limit ⚑
        item.humidity_limit  # temperture
        ```
        """,
    )


@pytest.mark.parametrize(
    "text",
    [
        "Call `Oven.load_shelf()`.\n\nCall `Oven.unload()`. ⚑\n\nCall `Other.unload()`.",
        "It raises `kiln.oven.TooHot`. ⚑\n\nIt is in `kiln.oven.Oven`, at `kiln.example.com`.",
        "Set `peak_degres` first. ⚑\n\nSet `proxy_buffering` in nginx.",
        "The `PotShelf` class in `kiln/oven.py` does it. ⚑\n\nWrite a `PotShelf` class.",
        "- `peak_degrees`: a\n- `cool_slowly`: b\n- `vent_open`: c\n- `door_delay`: d ⚑",
        "- `peak_degrees`: a\n- `wheel_speed`: b\n- `door_delay`: c\n- `clay_body`: d",
        "The mode is one of `bisque`, `glaze`, `raku` or `salt`. ⚑",
        "- `HOLD_MINUTES`: how long. Defaults to `30`. ⚑\n- `peak_degrees`: how hot. Defaults to 900.",
        "| Key | Default |\n|-|-|\n| `cool_slowly` | `false` | ⚑\n| `log_format` | `'plain'` |\n| `cone` | `None` |",
        "## `shelves`\n\nDefault: `4`. ⚑\n\n## `cone`\n\nIf `reduce` is set, it defaults to `9`.",
        "## Built with\n\n- Django 4.2 ⚑\n- FastAPI 0.115\n- Django 5\n- Edition 7",
        "See [the guide][guide] and [the list][list]. ⚑\n\nPress [tab][tab] in `a[i][j]`.\n\n[list]: kiln/oven.py",
        "Call `load_shelf()`, and set `vent__open`. ⚑\n\nCall the cloud's `load_balancer()`.",
        "Fire it[^1].\n\n[^1]: slowly",
        '<img src="kiln/oven.py" srcset="kiln/oven.py 1x,\n  art/big.png 2x"> ⚑',
        "It is in `/kiln/wheel.py`. ⚑\n\nIt is in `/kiln/oven.py`, and reads `/etc/kiln.toml`.",
    ],
)
def test_prose(documented, text):
    documented(KILN, text)


def test_a_near_name_is_offered(gate):
    verdict = gate(KILN, {"README.md": "Set `temperture_limit` first.\n"}, only="claim")
    assert [finding.tip for finding in verdict.of()] == ["did you mean 'temperature_limit'?"]


def test_sphinx(documented):
    site = {"docs/conf.py": "", "docs/care.rst": ".. _cleaning:\n\nCare\n====\n"}
    text = """
        .. currentmodule:: kiln

        See :ref:`cleaning`, :class:`Oven`, :meth:`~kiln.Oven.load_shelf` and :class:`pathlib.Path`.

        See :ref:`how <washing>`. ⚑

        See :meth:`Oven.unload`. ⚑

        Members follow.
        """
    documented(KILN | site, text, "docs/index.rst")
    elsewhere = {"docs/conf.py": "intersphinx_mapping = {}\n"}
    documented(KILN | site | elsewhere, "See :ref:`tut-venv`.\n\nSee :ref:`claening`. ⚑\n", "docs/index.rst")


@pytest.mark.parametrize(("plugins", "mark"), [("search", " ⚑"), ("gen-files", "")])
def test_mkdocs(documented, gate, plugins, mark):
    files = KILN | {"docs/index.md": "# Kiln\n", "mkdocs.yml": "site_name: Kiln\n"}
    text = f"nav:\n  - index.md\n  - Care: care.md{mark}\nplugins: [{plugins}]\n"
    documented(files, text, "mkdocs.yml")
    documented(files, "::: kiln.Oven\n\n::: kiln.Wheel ⚑\n", "docs/api.md")


def test_routes_and_management_commands(documented):
    files = {
        "manage.py": "",
        "shop/management/commands/restock.py": "",
        "api.py": '@app.get("/pots/{number}")\ndef pot(number): ...\n@app.post("/firings")\ndef fire(): ...\n',
    }
    text = """
        - `GET /pots/:id` and `POST /firings`
        - `GET /glazes/all` ⚑
        - `GET /docs`

        ```sh
        ./manage.py restock --now
        ./manage.py migrate --plan
        ./manage.py restok ⚑
        docker compose exec -T app python manage.py restock
        docker compose exec -T app python manage.py refill ⚑
        git add api.py manage.py shop
        ```
        """
    documented(files, text)
    documented(files, "It calls `GET /repos/all` and `GET /users/all` at the forge.\n")


@pytest.mark.parametrize(("port", "mark"), [(8090, ""), (8000, " ⚑")])
def test_the_port_to_open(documented, port, mark):
    files = {"compose.yaml": 'services:\n  web:\n    image: a\n    ports: ["8090:80"]\n'}
    documented(files, f"Run `docker compose up` to start.\n\nOpen http://localhost:{port} now.{mark}\n")


@pytest.mark.parametrize(
    ("path", "text", "mark"),
    [
        ("kiln/send.py", "import kafka\n", ""),
        ("static/words.min.js", 'w="apple,kafka,pear"', " ⚑"),
        ("data/words.txt", "kafka\n" + "word\n" * 400, " ⚑"),
    ],
)
def test_support_must_be_real(documented, path, text, mark):
    documented(KILN | {path: text}, f"# Kiln\n\nKiln supports Kafka.{mark}\n")


def test_a_renamed_setting_reaches_an_untouched_page(gate):
    before = KILN | {"docs/use.md": "Call `Oven.load_shelf()`.\n"}
    after = {"kiln/oven.py": KILN["kiln/oven.py"].replace("load_shelf", "stack_pots")}
    assert gate(before, after, only="claim").places() == [("docs/use.md", 1)]


@pytest.mark.parametrize(("needs", "mark"), [("flask\n", " ⚑"), ("flask\nflask-security\n", "")])
def test_flask_commands(documented, needs, mark):
    source = '@app.cli.command("fire")\ndef fire(): ...\n@click.command()\ndef cool_down(): ...\n'
    text = f"```sh\nflask --app kiln fire\nflask cool-down\nflask routes\npython -m flask glaze{mark}\n```\n"
    documented({"requirements.txt": needs, "kiln.py": source}, text)


def test_a_path_from_the_root_to_a_file_that_lies_elsewhere(documented):
    text = "Edit `/ops/old/web/site.yml`. ⚑\n\nEdit `/ops/new/web/site.yml`.\n\nEdit `/ops/v2/site.yml` on the host.\n"
    documented({"ops/new/web/site.yml": "a: 1\n"}, text)


@pytest.mark.parametrize(("ports", "lines"), [("7001:80", [("README.md", 1)]), ("7000:8000", [])])
def test_a_change_to_the_published_port(gate, ports, lines):
    compose = 'services:\n  web:\n    image: a\n    ports: ["7000:80"]\n'
    before = {"compose.yaml": compose, "README.md": "Run `docker compose up` and open http://localhost:7000.\n"}
    assert gate(before, {"compose.yaml": compose.replace("7000:80", ports)}, only=["claim"]).places("claim") == lines


@pytest.mark.parametrize(("gone", "lines"), [("fast", [("README.md", 2)]), ("loud", [])])
def test_a_change_that_removes_a_pflag(gate, gone, lines):
    flags = {name: f'\tpflag.Bool("{name}", false, "")\n' for name in ("fast", "loud")}
    source = 'package main\nimport "github.com/spf13/pflag"\nfunc main() {\n' + "".join(flags.values()) + "}\n"
    before = {"go.mod": "module example.com/kiln\n", "main.go": source, "README.md": "```sh\nkiln --fast\n```\n"}
    assert gate(before, {"main.go": source.replace(flags[gone], "")}, only=["claim"]).places("claim") == lines


@pytest.mark.parametrize(("given", "paths"), [("millUrl", []), ("https://b.example", ["README.md"])])
def test_a_table_that_renames_a_flag_gives_it_no_default(gate, given, paths):
    before = {"cli.js": f'const DEFAULTS = {{ "--mill-url": "{given}" }};\n'}
    after = {"README.md": "# mill\n\n- `--mill-url`: where it is (default `https://a.example`).\n"}
    assert gate(before, after, only=["claim"]).paths("claim/contradicted") == paths


@pytest.mark.parametrize(("heading", "lines"), [("KILN_HEAT_LIMIT", []), ("KILN_SMOKE_LIMIT", [1])])
def test_a_heading_may_leave_out_the_prefix_of_its_variable(gate, heading, lines):
    known = ("KILN_DOOR_WIDTH", "KILN_FAN_SPEED", "KILN_WALL_DEPTH", "KILN_LAMP_COLOUR")
    source = "import os\n" + "".join(f'os.environ["{name}"]\n' for name in (*known, "MILL_KILN_HEAT_LIMIT"))
    page = "".join(f"## {name}\n\nA number.\n\n" for name in known)
    after = {"README.md": f"## {heading}\n\n- Name: `MILL_KILN_HEAT_LIMIT`\n\n{page}"}
    assert gate({"mill.py": source, "README.md": page}, after, only=["claim"]).lines("claim", "README.md") == lines
