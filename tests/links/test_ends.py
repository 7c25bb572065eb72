"""Names that a change leaves at one end alone, and what only looks like them."""

import pytest

from tests.links.memory import judge_in_memory as judge
from tests.links.test_left_over import warned

PAGE = "<p class='wide-row'>\n"
TAG = 'package a\n\ntype C struct {\n\tKind string\n\tSize int `yaml:"crateSize"`\n}\n'
METHOD = "package a\n\nfunc (c *Core) Keep() {}\n%s\n"
VIEW = "def f(): render('a.html', {'back_url': 1})\n"
MOUNT = 'package a\n\nfunc f(h H) {\n\te.GET("/", h)\n\t%s\n}\n'

# The edited file with its old and new text; the other file, as it is reported and as it is not.
CASES = {
    "a class that lost its rule": (
        *("a.css", ".wide-row {}\n.low-row {}", ".low-row {}"),
        *("a.js", "f({'wide-row': true})", "// 'wide-row'"),
    ),
    "a rule that lost its class": ("a.html", PAGE, "<p>\n", "a.css", ".wide-row {}", "p { @apply wide-row; }"),
    "a field that nothing reads": (
        "a.py",
        "f('crate_size')",
        "f()",
        "a.html",
        "<input id='crate_size'>",
        "<p id='crate_size'>",
    ),
    "a utility class": ("a.html", PAGE, "<p class='wide-box'>", "a.less", ".wide-row {}", "p { @apply wide-row; }"),
    "a filter that nothing takes": (
        *("a.html", "{{ a|as_money }}", "{{ a }}"),
        *("a.py", "def as_money(a): ...", "def as_money(a): ...\nas_money(1)"),
    ),
    "a setting that nothing reads": ("a.go", TAG, TAG.replace(' `yaml:"crateSize"`', ""), "a.yml", "crateSize: 1", ""),
    "a member that markup takes": (
        *("a.js", "scope.crateTable = 1", ""),
        *("a.html", "<p grid='crateTable'>", "<p title='crateTable'>crateTable"),
    ),
    "a comment of several lines": (
        "a.py",
        "late_fee = 1",
        "due_fee = 1",
        "a.html",
        "{{ late_fee }}",
        "{#\n late_fee\n#}",
    ),
    "a sentence": (
        "Dockerfile",
        "RUN a old-tool b",
        "RUN a new-tool b",
        "a.yml",
        "run: old-tool",
        "a: it is the old-tool of old",
    ),
    "a new spelling": (
        *("compose.yml", "x: ${CRATE_PORT:-1}:2", "x: ${SHOP_PORT:-1}:2"),
        *("dev.sh", "open ${CRATE_PORT:-1}", "open ${SHOP_PORT:-$CRATE_PORT}"),
    ),
    "a method behind an unknown type": (
        *("a/core.go", METHOD % "func (c *Core) AddCrate() {}", METHOD % ""),
        *("b/b.go", "package b\n\nfunc f() { core.AddCrate() }", "package b\n\nfunc f() { other.AddCrate() }"),
    ),
    "a route that a parameter now answers": (
        *("s.js", "app.get('/a/:id', f)\napp.get('/a/sort', g)", "app.get('/a/:id', f)\napp.get('/sorted', g)"),
        *("c.js", "fetch('/a/sort')", "fetch('/a/12')"),
    ),
    "a route table in a file of its name": (
        *(
            "routes.js",
            "f([{path: '/a', name: 'about', component: A}])",
            "f([{path: '/a', name: 'help', component: A}])",
        ),
        *("A.vue", "<template><a :to=\"{name: 'about'}\"/></template>", "<template><a>about</a></template>"),
    ),
    "a prop's capitals": (
        *("B.svelte", "<script>\nexport let onDrop\n</script>", "<script>\nexport let ondrop\n</script>"),
        *("A.svelte", "<B onDrop={f} />", "<B ondrop={f} />"),
    ),
    "a block with a dash": (
        *("templates/a.html", "{% block og-url %}{% endblock %}", ""),
        *("templates/b.html", "{% extends 'a.html' %}{% block og-url %}", "{% extends 'a.html' %}{% block og-type %}"),
    ),
    "a name that the file had before": (
        *("a.py", "class A:\n    send_fn = send\n    b = send_fn(1)", "class A:\n    send = send\n    b = send(1)"),
        *("test_a.py", "kind.send_fn = 1", "kind.send = 1"),
    ),
    "a prefix that an unknown call serves": (
        *("a.go", MOUNT % 'e.Static("/files/data", d)', MOUNT % ""),
        *("a.html", "<a href='/files/data/a'>", "<a href='/other/a'>"),
    ),
}


@pytest.mark.parametrize(("path", "old", "new", "other", "stale", "innocent"), CASES.values(), ids=CASES)
def test_the_end_that_is_left(path, old, new, other, stale, innocent):
    assert warned({path: old + "\n", other: stale + "\n"}, {path: new + "\n"}) == [other]
    assert warned({path: old + "\n", other: innocent + "\n"}, {path: new + "\n"}) == []


@pytest.mark.parametrize(
    "others",
    [
        {"b.js": "f(`wide-${kind}`)\n"},
        {"b.html": PAGE},
        {"b.css": ".wide-row {}\n", "c.css": ".wide-row {}\n"},
    ],
    ids=["computed", "still used", "common"],
)
def test_a_rule_may_have_other_users(others):
    assert warned({"a.html": PAGE, "a.css": ".wide-row {}\n"} | others, {"a.html": "<p>\n"}) == []


def test_a_script_that_only_selects_a_class_does_not_give_it():
    assert warned({"a.js": "$('.wide-row')\n", "a.css": ".wide-row {}\n"}, {"a.js": "f()\n"}) == []


def test_a_prefix_may_go_to_an_unknown_call():
    before = {"a.go": MOUNT % 'e.Static("/files/data", d)', "a.html": "<a href='/files/data/a'>\n"}
    assert warned(before, {"a.go": MOUNT % 'h.serve(e, "/files")'}) == []


@pytest.mark.parametrize(("name", "paths"), [("wait-for-db.sh", ["Dockerfile"]), ("wait.sh", [])])
def test_a_distinctive_file_is_known_by_its_name_alone(name, paths):
    assert (
        warned({f"tools/{name}": "true\n", "Dockerfile": f"FROM a\nCMD /app/{name}\n"}, {f"tools/{name}": None})
        == paths
    )


def test_a_folder_that_moved_is_known_from_the_root():
    before = {"images/dev/Dockerfile": "FROM a\n", ".github/dependabot.yml": "directory: /images/dev/\n"}
    after = {"images/dev/Dockerfile": None, "images/live/Dockerfile": "FROM a\n"}
    assert warned(before, after) == [".github/dependabot.yml"]


def test_the_id_of_a_hook_is_the_tools_own():
    hooks = "repos:\n  - hooks:\n      - id: %s\n"
    before = {".pre-commit-config.yaml": hooks % "ruff", "pyproject.toml": "[tool.ruff]\na = 1\n"}
    assert warned(before, {".pre-commit-config.yaml": hooks % "ruff-check"}) == []


def test_one_description_of_an_api_does_not_bind_another():
    before = {"v1/swagger.json": '{\n"CrateSize": {},\n"a": 1}', "v2/swagger.json": '{"CrateSize": {}}'}
    assert warned(before, {"v1/swagger.json": '{\n"a": 1}'}) == []


@pytest.mark.parametrize(("ignored", "count"), [("settings.py\n", 0), ("", 1)])
def test_git_may_ignore_the_module_that_a_string_names(ignored, count):
    before = {
        "web/__init__.py": "",
        "web/settings.py": "A = 1\n",
        "a.ini": "module = web.settings\n",
        ".gitignore": ignored,
    }
    after = {"web/settings.py": None, "web/conf/__init__.py": "", "a.ini": "module = web.conf.settings\n"}
    assert len(warned(before, after)) == count


@pytest.mark.parametrize(
    ("others", "count"),
    [({}, 1), ({"c.html": "{% include name with back_url=1 %}"}, 0), ({"a.py": VIEW + "PAGE = 'b.html'\n"}, 0)],
)
def test_a_key_may_reach_its_template_by_a_way_that_is_not_read(others, count):
    before = {"context_processors.py": "D = {'crate': 1}\n", "a.py": VIEW, "b.html": "{{ crate }}\n"} | others
    assert len(judge(before, {"b.html": "{{ crate }}\n{{ back_url }}\n"}).of("impact/unknown-link")) == count


@pytest.mark.parametrize(("users", "paths"), [({"b.py": "f(a.late_fee)\n"}, ["test_a.py"]), ({}, [])])
def test_a_test_may_be_the_last_to_expect_a_name(users, paths):
    before = {"a.py": "class A:\n    b = 1\n    late_fee = 1\n", "test_a.py": "assert 'late_fee' in row\n"} | users
    assert warned(before, {"a.py": "class A:\n    b = 1\n"} | dict.fromkeys(users, "f(a)\n")) == paths


@pytest.mark.parametrize(("opening", "is_reported"), [("/*! Kit v3.4.1 */", False), ("// our parts", True)])
def test_the_sources_of_a_library_of_styles_keep_their_unused_rules(gate, opening, is_reported):
    before = {
        "scss/_kit.scss": f'{opening}\n@import "kit/alerts";\n',
        "scss/kit/_alerts.scss": ".alert-warning { color: red; }\n",
        "templates/a.html": '<div class="alert-warning">a</div>\n',
    }
    verdict = gate(before, {"templates/a.html": '<div class="alert-caution">a</div>\n'}, only="impact")
    assert any(found.path == "scss/kit/_alerts.scss" for found in verdict.findings) == is_reported
