"""Links that run through charts, forms, scripts and libraries' files, each beside its innocent twin."""

import pytest

from tests.links.memory import judge_in_memory as judge
from tests.links.test_namespaces import found

POD = "kind: Pod\n{{- if .x }}\nenv:\n  - name: @@\n    value: {{ .y }}\n{{- end }}"
ROUTER = "const routes = [{path: '/a', name: '@@', component: A}]"
PARENT = "<script setup>\nimport Kid from './Kid.vue'\n</script>\n<template><Kid %s/><v-box a b c d /></template>"
CRATE = "from django.db import models\nclass Crate(models.Model):\n    name = models.CharField()\n"
ROW = '[{"model": "%s", "fields": {"size": 1}}]'
GO = "package a\ntype Page struct {\n@@ string\n}"

# The old and new names; one file and its text; the file that has to follow and its text.
FOLLOWERS = {
    "a chart's value": ("tag", "pin", "c/values.yaml", "a:\n  @@: 1", "c/templates/a.yaml", "x: {{ .Values.a.@@ }}"),
    "a chart's values": ("tag", "pin", "c/templates/a.yaml", "x: {{ .Values.a.@@ }}", "c/values.yaml", "a:\n  @@: 1"),
    "a chart's variable": ("A_HOST", "B_HOST", "a.py", "os.environ['@@']", "c/templates/a.yaml", POD),
    "a templated Compose file": ("A_HOST", "B_HOST", "a.py", "os.environ['@@']", "a.yml.j2", "envVars:\n  @@: {{ a }}"),
    "an index of files": ("01_red_fox", "02_red_fox", "db/@@.sql", "x", "db/meta/list.json", '[{"tag": "@@"}]'),
    "a template's stem": ("home", "start", "templates/user/@@.tmpl", "x", "a.go", 'package a\nconst T = "user/@@"'),
    "a route under a base": (
        *("crates", "boxes", "a.go", 'package a\nfunc f() {\napp.GET(base+"/@@", h)\n}'),
        *("a.html", "<script>fetch('{{.base}}/@@')</script>"),
    ),
    "a file's own route": ("crates", "boxes", "a.tsx", "createFileRoute('/_in/@@/$id')({})", "b.ts", "goto('/@@/1')"),
    "a dotted route name": ("a.old", "a.new", "r.js", ROUTER, "b.js", "router.push({name: '@@'})"),
    "a store's action": (
        *("loadAll", "loadEach", "s.js", "export const actions = {\n @@() {},\n}"),
        *("A.vue", "<script>\nstore.dispatch('crates/@@')\n</script>"),
    ),
    "a form's field": ("crate_size", "crate_bulk", "a.py", "form.get('@@')", "a.html", "<input id='@@' name='@@'>"),
    "a service in a script": ("old-db", "new-db", "compose.yml", "services:\n  @@: {image: x}", "a.sh", "$dc run @@"),
    "a sourced variable": ("A_HOST", "B_HOST", "lib.sh", "@@=1", "a.sh", "source lib.sh\necho $@@"),
    "a table of defaults": ("A_HOST", "B_HOST", "a.py", "D = {\n'@@': 1,\n}", ".env", "@@=1"),
    "a field behind a template": ("CrateSize", "CrateBulk", "a.tmpl", "{{ .@@ }}", "a.go", GO),
    "an element of templ": ("save", "keep", "a.templ", "templ A() {\n<p id='@@'></p>\n}", "a.js", "$('#@@')"),
    "a partial": ("top-bar", "low-bar", "views/parts/@@.hbs", "x", "views/a.hbs", "{{> parts/@@ a=1}}"),
    "an imported image": ("cat", "dog", "src/lib/@@.jpg", "x", "src/a.ts", "import a from '$lib/@@.jpg'"),
    "a typed catalogue": ("hi", "yo", "i18n/en/index.ts", "export default {\n@@: 'x',\n}", "a.ts", "f($LL.@@())"),
}


def files(path, text, name):
    return {path.replace("@@", name): text.replace("@@", name) + "\n"}


@pytest.mark.parametrize("case", FOLLOWERS)
def test_a_rename_is_followed(case):
    old, new, path, text, follower, its_text = FOLLOWERS[case]
    before = files(path, text, old) | files(follower, its_text, old)
    after = dict.fromkeys(files(path, text, old)) | files(path, text, new)
    assert [path for path, _ in found(judge(before, after))] == [follower]
    assert found(judge(before, after | files(follower, its_text, new))) == []


# The file that is edited, with its text before and after; the other file; what makes it stale, and what does not.
TWINS = {
    "a chart's value": (
        *("c/values.yaml", "a: 1\nb: 1", "a: 1", "c/templates/a.yaml"),
        *("x: {{ .Values.b }}", "x: {{ .Values.b | default 1 }}"),
    ),
    "a button's handler": (
        *("a.js", "$('#save-all').click(f)", "", "a.html"),
        *("<button id='save-all'>", "<button id='save-all' type='submit'>"),
    ),
    "a handler's state": (
        *("a.js", "data({\nhotStar: 0,\n})", "data({\n})", "a.html"),
        *("<p @click='hotStar = 1'>", "<p title='a hotStar'>"),
    ),
    "a form's field": (
        *("a.py", "D = {\n'crate_size': 1,\n}", "D = {\n}", "a.html"),
        *("<input name='crate_size'>", "<p title='crate_size'>"),
    ),
    "a default": ("a.py", "D = {\n'A_HOST': 1,\n}", "D = {\n}", "b.py", "c['A_HOST']", "c.get('A_HOST')"),
    "a custom element": ("a.js", "define('crate-list', A)", "", "a.html", "<crate-list>", "<p>crate-list</p>"),
    "a fallback": (
        *("Dockerfile", "FROM a\nENV A_HOST=1", "FROM a\nENV B_HOST=1", "a.sh"),
        *("echo ${A_HOST:-x}", "echo ${A_HOST:-$B_HOST}"),
    ),
    "a library's script": (
        *("a.html", "<p id='a' data-toggle='x'>", "<p id='a' data-flip='x'>", "static/a.js"),
        *("$('#a').data('toggle')", "$('.b .c .d .e .f').data('toggle')"),
    ),
    "a library's stylesheet": (
        *("a.html", "<p class='card'>", "<p class='tile'>", "a.css"),
        *("/* ours */ .card {}" + "\np {}" * 2500, "/* Cards v1.2.0 */ .card {}" + "\np {}" * 2500),
    ),
    "a method of a host's object": (
        *("store.js", "export const box = {\ngetItem() {},\n}", "export const box = {\n}", "a.js"),
        *("box.getItem()", "sessionStorage.getItem()"),
    ),
    "an address": (
        *("a.js", "export function addTask() {}", "export function addJob() {}", "b.js"),
        *("run('jobs/addTask')", "post('/jobs/addTask')"),
    ),
    "the rule of an id": ("a.html", "<p id='top-bar' class='a-row'>", "<p>", "a.css", "#top-bar {}", ".a-row {}"),
    "a prop among a library's": (
        *("Kid.vue", "<script setup>\ndefineProps(['rowCount', 'color'])\n</script>", "<p />", "A.vue"),
        *(PARENT % "row-count='1'", PARENT % "color='1'"),
    ),
    "a browser's function": (
        *("a.scss", "@mixin translateX {\n}", "", "b.scss"),
        *("p { @include translateX(1); }", "p { transform: translateX(1px); }"),
    ),
    "a row of a fixture": (
        *("models.py", CRATE + "    size = models.IntegerField()", CRATE, "fixtures/a.json"),
        *(ROW % "shop.crate", ROW % "auth.user"),
    ),
    "an attribute that an object sets": (
        *("a.html", "<p data-size='1'>", "<p>", "a.js"),
        *("e.dataset.size", "e.dataset.size\nf({'data-size': 1})"),
    ),
    "a class of one word": (
        *("a.html", "<p class='open wide-row'>", "<p>", "a.js"),
        *("$('.wide-row')", "$('.open')"),
    ),
    "a patched argument": (
        *("conftest.py", "@pytest.fixture\ndef fake_mail(): ...", "", "test_a.py"),
        *("@patch('a')\ndef test_a(b, fake_mail): ...", "@patch('a')\ndef test_a(fake_mail): ..."),
    ),
}


@pytest.mark.parametrize("case", TWINS)
def test_only_a_holder_that_needs_the_name(case):
    path, was, now, other, stale, innocent = TWINS[case]
    for text, expected in ((stale, [other]), (innocent, [])):
        result = found(judge({path: was + "\n", other: text + "\n"}, {path: now + "\n"}))
        assert [path for path, severity in result if severity != "note"] == expected


@pytest.mark.parametrize(("owner", "paths"), [("user", [("c.ts", "warning")]), ("answer", [])])
def test_a_member_that_the_change_took_from_other_users(owner, paths):
    before = {"a.ts": "type U = {\nisLocked: 1\n}\n", "b.ts": "f(user.isLocked)\n", "c.ts": f"f({owner}.isLocked)\n"}
    assert found(judge(before, {"a.ts": "type U = {\n}\n", "b.ts": "f()\n"})) == paths


@pytest.mark.parametrize(("edited", "paths"), [("ab", ["c.conf"]), ("a", [])])
def test_a_name_that_several_files_renamed_alike(edited, paths):
    before = {f"{name}.conf": "use crate_pool now\n" for name in "abc"}
    assert judge(before, {f"{name}.conf": "use crate_heap now\n" for name in edited}).paths("impact") == paths


@pytest.mark.parametrize(("after", "paths"), [({"a.html": "<p>\n"}, ["b.html"]), ({}, [])])
def test_a_class_that_loses_its_rule(after, paths):
    before = {"a.css": ".wide-row {}\n", "a.html": "<p class='wide-row'>\n", "b.html": "<p class='wide-row'>\n"}
    assert judge(before, after | {"a.css": "\n"}).paths("impact/unused-link") == paths


def test_new_ids_are_judged_by_the_older_ones_and_point_at_their_page():
    before = {"a.js": "$('#top-bar'); $('#side-bar')\n", "a.html": "<p id='top-bar'><p id='side-bar'>\n"}
    verdict = judge(before, {"a.js": before["a.js"] + "$('#red-box')\n$('#tall-menu')\n"})
    assert [[other.place.path for other in item.related] for item in verdict.of("impact/unknown-link")] == [
        ["a.html"]
    ] * 2


@pytest.mark.parametrize(("address", "paths"), [("/api/kegs", ["a.ts"]), ("/api/bins", [])])
def test_routes_that_paths_declare_count_as_neighbours(address, paths):
    before = {f"src/routes/api/{name}/+server.ts": "" for name in ("crates", "bins")} | {
        "a.ts": "fetch('/api/crates')\n"
    }
    assert judge(before, {"a.ts": f"fetch('/api/crates')\nfetch('{address}')\n"}).paths("impact") == paths


@pytest.mark.parametrize(("source", "paths"), [("c:/data", []), ("c", ["compose.yml"])])
def test_a_drive_is_no_volume(source, paths):
    text = "services:\n  a:\n    image: x\n"
    after = {"compose.yml": text + f"    volumes:\n      - {source}:/data\n"}
    assert judge({"compose.yml": text}, after).paths("impact") == paths


@pytest.mark.parametrize(("module", "paths"), [("shop", []), ("shop/build", ["build/go.mod"])])
def test_a_spare_copy_of_a_go_module_has_no_lock(module, paths):
    before = {"go.mod": "module shop\n", "build/go.mod": f"module {module}\n", "build/go.sum": "a.io/a v1.0.0 h1:x\n"}
    after = {"build/go.mod": f"module {module}\nrequire a.io/b v1.0.0\n"}
    assert judge(before, after).paths("impact") == paths


TYPE = "interface Page { size: number }\n"
USER = "export const first = (page: Page) => page\n"
GO_METHOD = "package a\ntype P struct{}\nfunc (P) %s() int { return 1 }\n"
TOAST = "export function Toast(props: {key: string, size: number}) { return <p /> }\n"

# A file with its text before; the honest change; the faulty one.
IN_CODE = {
    "a method without a receiver": (
        {"a.py": "class Clock:\n    def stop(): ...\n    def go(self): ...\n", "b.py": "from a import Clock\n"},
        {"b.py": "from a import Clock\nClock.stop()\n"},
        {"b.py": "from a import Clock\nClock.go()\n"},
    ),
    "a type that became global": (
        {"a.ts": TYPE + USER},
        {"a.ts": USER, "b.ts": TYPE},
        {"a.ts": USER, "b.ts": "export " + TYPE},
    ),
    "a parameter that was split": (
        {"a.py": "def make(name): ...\n", "b.py": "from a import make\nmake('x')\n"},
        {"a.py": "def make(id, name=None): ...\n"},
        {"a.py": "def make(id, name): ...\n"},
    ),
    "a field of a struct without a name": (
        {"go.mod": "module a\n", "a.go": GO_METHOD % "TagList", "b.go": "package a\n"},
        {"a.go": GO_METHOD % "LabelList", "b.go": "package a\nvar x = struct{ TagList int }{TagList: 1}\n"},
        {"a.go": GO_METHOD % "LabelList", "b.go": "package a\nvar x = P{}.TagList()\n"},
    ),
    "a method that moved to its class": (
        {"a.py": "class A:\n    def add(self, x, y): ...\nA().add(1, 2)\n"},
        {"a.py": "class A:\n    @classmethod\n    def add(cls, x, y=0): ...\nA.add(1, 2)\n"},
        {"a.py": "class A:\n    @classmethod\n    def add(cls, x): ...\nA.add(1, 2)\n"},
    ),
    "a decorated function's result": (
        {
            "a.py": "from pool import far\nclass A: ...\n@far\ndef f() -> A: ...\ndef g() -> A: ...\n",
            "b.py": "import a\n",
        },
        {"b.py": "import a\na.f().result()\n"},
        {"b.py": "import a\na.g().result()\n"},
    ),
    "an import map": (
        {"package.json": '{"name": "a"}', "a.html": '<script type="importmap">{"imports": {"geo": "/g.js"}}</script>'},
        {"a.js": "import 'geo'\n"},
        {"a.js": "import 'maps'\n"},
    ),
    "a Go template that moved": (
        {"templates/base.html": "x\n", "templates/a.html": '{{ template "base.html" }}\n'},
        {"templates/base.html": None, "templates/layouts/base.html": "x\n"},
        {"templates/base.html": None, "templates/layouts/root.html": "x\n"},
    ),
    "a catalogue that moved into a folder": (
        {"i18n/en/error.json": '{"api": {"slow": "a"}}', "a.js": "t('error.api.slow')\n"},
        {"i18n/en/error.json": "{}", "i18n/en/error/api.json": '{"slow": "a"}'},
        {"i18n/en/error.json": "{}"},
    ),
    "a key that is its own text": (
        {"i18n/en.json": '{"save": "a"}', "a.js": "t('save')\n"},
        {"a.js": "t('save')\nt('Download')\n"},
        {"a.js": "t('save')\nt('download')\n"},
    ),
    "a key among the props": (
        {"a.tsx": TOAST},
        {"a.tsx": TOAST + "export const a = <Toast key='a' size={1} />\n"},
        {"a.tsx": TOAST + "export const a = <Toast key='a' />\n"},
    ),
}


@pytest.mark.parametrize("case", IN_CODE)
def test_honest_code_beside_its_faulty_twin(case):
    before, honest, faulty = IN_CODE[case]
    loud = (
        [item for item in judge(before, after).findings if item.severity.value != "note"] for after in (honest, faulty)
    )
    assert [bool(items) for items in loud] == [False, True]


def test_the_files_of_one_folder_are_one_cause_and_each_line_is_reported_once():
    fonts = {f"fonts/{number}.woff": "x" for number in range(6)}
    sheet = "".join(f"p {{ src: url('{path}') }}\n" for path in fonts)
    assert len(judge(fonts | {"a.css": sheet}, dict.fromkeys(fonts)).findings) == 3


@pytest.mark.parametrize(("name", "paths"), [("ms-top-bar", []), ("ms-low-bar", ["a.html"])])
def test_a_widget_makes_ids_from_that_of_its_element(name, paths):
    page = "<p id='top-bar'>\n<script>\n$('#top-bar')\n%s\n</script>\n"
    assert judge({"a.html": page % ""}, {"a.html": page % f"$('#{name}')"}).paths("impact") == paths


@pytest.mark.parametrize(("address", "paths"), [("/shared", ["a.ts"]), ("/api/crates/shared", [])])
def test_the_path_of_a_page_is_its_whole_route(address, paths):
    page = "src/routes/shared/+page.ts"
    assert judge({page: "f()\n", "a.ts": f"fetch('{address}')\n"}, {page: None}).paths("impact") == paths


@pytest.mark.parametrize(("now", "paths"), [("CREATE TABLE a (\n);\n", [("a.js", "warning")]), (None, [])])
def test_a_schema_that_is_deleted_has_not_dropped_its_columns(now, paths):
    before = {"init.sql": "CREATE TABLE a (\n  crate_size int\n);\n", "a.js": "f(row.crate_size)\n"}
    assert found(judge(before, {"init.sql": now})) == paths


@pytest.mark.parametrize(("bundle", "paths"), [("dist/a.min.js", ["a.html"]), ("static/maps/dist/a.min.js", [])])
def test_only_a_librarys_bundle_lends_a_name(bundle, paths):
    before = {"a.js": "function showAll() {}\n", "a.html": "<p onclick='showAll()'>\n", bundle: "showAll()\n"}
    assert judge(before, {"a.js": "\n"}).paths("impact") == paths
