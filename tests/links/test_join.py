import json

import jsonschema
import pytest

from reviewgate.model.resources import resource
from reviewgate.sources.git import GitTree
from tests.links.memory import judge_in_memory as judge
from tests.links.test_namespaces import MODEL, URLS, WORKFLOW, found

DJANGO = {
    "urls.py": URLS.replace("@@", "home"),
    "a/models.py": MODEL.replace("@@", "size"),
    "templates/shop/a.html": "<p>",
    "locales/en.json": '{"cart": {"pay": "Pay", "items_other": "Items"}}',
    "tests/conftest.py": "@pytest.fixture\ndef crate(): ...",
}
SERVICES = "services:\n  a:\n    image: x\n  b:\n    image: x\n    depends_on: [%s]\n"


@pytest.mark.parametrize(
    ("path", "text", "invented", "real", "severity"),
    [
        ("templates/b.html", "{%% url '%s' %%}", "hone", "home", "warning"),
        ("templates/b.html", "{%% url '%s' %%}", "hone", "admin:index", "warning"),
        ("v.py", "render(request, '%s')", "shop/b.html", "shop/a.html", "warning"),
        ("v.py", "render(request, '%s')", "shop/b.html", "admin/base.html", "warning"),
        ("v.py", "Crate.objects.filter(%s=1)", "bulk__lt", "size__lt", "warning"),
        ("v.py", "Crate.objects.annotate(n=f).filter(%s=1)", "m", "n", "warning"),
        ("v.js", "t('%s')", "cart.clear", "cart.items", "warning"),
        ("tests/test_a.py", "def test_a(%s): ...", "crates", "crate, tmp_path, n=1", "warning"),
        ("compose.yaml", SERVICES, "c", "a", "error"),
        (WORKFLOW, "jobs:\n  a: {}\n  b:\n    needs: %s", "c", "a", "error"),
    ],
)
def test_invented_names(path, text, invented, real, severity):
    verdict = judge(DJANGO, {path: text % invented})
    assert (found(verdict), verdict.paths("impact/unknown-link")) == ([(path, severity)], [path])
    assert found(judge(DJANGO, {path: text % real})) == []


@pytest.mark.parametrize(
    ("open", "path", "text"),
    [
        ({"more.py": "urlpatterns = [include('allauth.urls')]"}, "templates/b.html", "{% url 'signup' %}"),
        ({"requirements.txt": "pytest-django"}, "tests/test_a.py", "def test_a(client): ..."),
        (
            {"a/models.py": "from django.db import models\nclass Crate(Stamped): ..."},
            "v.py",
            "Crate.objects.get(made=1)",
        ),
    ],
)
def test_a_library_may_declare_a_new_name(open, path, text):
    assert found(judge(DJANGO | open, {path: text})) == []


def test_a_plugin_may_have_a_renamed_fixture():
    fixture = "@pytest.fixture\ndef %s(): ..."
    before = {"conftest.py": fixture % "client", "test_a.py": "def test_a(client): ...", "tox.ini": "pytest-django"}
    assert found(judge(before, {"conftest.py": fixture % "api"})) == [("test_a.py", "warning")]


@pytest.mark.parametrize(
    ("path", "setting"),
    [(".ddev/compose.mail.yaml", "depends_on: [web]"), ("compose.yaml", "volumes: [{type: bind, source: src}]")],
)
def test_compose_names_that_need_no_declaration(path, setting):
    assert found(judge({"a": ""}, {path: f"services:\n  a:\n    image: x\n    {setting}"})) == []


def test_a_computed_name_leaves_only_a_warning():
    computed = "from django.urls import path\nurlpatterns = [path('a/', view, name=name)]"
    before = DJANGO | {"more.py": computed, "t.html": "{% url 'home' %}"}
    assert found(judge(before, {"urls.py": URLS.replace("@@", "start")})) == [("t.html", "warning")]


@pytest.mark.parametrize(
    ("kept", "before", "after"),
    [
        pytest.param(
            {"a.js": "$('#row-one')"},
            {"a.html": '<p id="row-one">'},
            {"a.html": '<p id="row-{{ n }}">'},
            id="computed id",
        ),
        pytest.param(
            {"a.js": "$('#top')", "b.html": '<p id="top">'},
            {"a.html": '<p id="top">'},
            {"a.html": "<p>"},
            id="another page",
        ),
        pytest.param({"a.js": "// $('#top-bar')"}, {"a.html": '<p id="top-bar">'}, {"a.html": "<p>"}, id="a comment"),
        pytest.param(
            {"a.py": "os.getenv('MAIL_HOST')"}, {".env": "MAIL_HOST=1\n"}, {".env": ""}, id="optional variable"
        ),
        pytest.param(
            {"a.js": "fetch('https://example.com/crates')"},
            {"s.js": "app.get('/crates', f)"},
            {"s.js": ""},
            id="another host",
        ),
        pytest.param(
            {"a.js": "fetch('/a/b')", "t.js": "app.use('/a', r)"},
            {"s.js": "app.get('/a/b', f)"},
            {"s.js": "r.get('/b', f)"},
            id="under a prefix",
        ),
        pytest.param(
            {"a.js": "t('a.pay')", "locales/en.json": '{"a.pay": ""}'},
            {"locales/de.json": '{"a.pay": ""}'},
            {"locales/de.json": "{}"},
            id="fallback",
        ),
        pytest.param(
            {"a.js": "t('a.pay')"},
            {"locales/en.json": '{"a.pay": ""}'},
            {"locales/en.json": '{"a.pay" ""}'},
            id="invalid file",
        ),
        pytest.param({"locales/en.json": '{"a.pay": ""}'}, {"a.js": "t('a.pay')"}, {"a.js": ""}, id="unused message"),
        pytest.param(
            {"t.html": "{{ rows }}"},
            {"a.py": "def f():\n  render(r, 't.html', {'rows': 1})"},
            {"a.py": "def g():\n  return {'rows': 1}\ndef f():\n  render(r, 't.html', g())"},
            id="moved key",
        ),
        pytest.param(
            {"A.jsx": "import {Box} from 'kit'\nconst a = <Box size={1} />"},
            {"Box.jsx": "export const Box = ({size}) => <p/>"},
            {"Box.jsx": "export const Box = ({bulk}) => <p/>"},
            id="a library's component",
        ),
        pytest.param(
            {"A.jsx": "import {Box} from './Box'\nconst a = <Box title='a' />"},
            {"Box.jsx": "export const Box = ({title}) => <p title={title}/>"},
            {"Box.jsx": "export const Box = ({...rest}) => <p {...rest}/>"},
            id="passed on",
        ),
        pytest.param(
            {"A.jsx": "import {Box} from './Box'\nconst a = <Box title='a' />"},
            {"Box.jsx": "export const Box = ({title}) => <p>{title}</p>"},
            {"Box.jsx": "const Inner = ({title}) => <p>{title}</p>\nexport const Box = memo(Inner)"},
            id="wrapped",
        ),
        pytest.param(
            {"q.py": "User.objects.filter(size=1)"},
            {"models.py": MODEL.replace("@@", "size")},
            {"models.py": MODEL.replace("@@", "bulk")},
            id="another model",
        ),
        pytest.param(
            {"a.py": "from django.conf import settings\nsettings.TIME_ZONE"},
            {"settings.py": "TIME_ZONE = 'UTC'"},
            {"settings.py": ""},
            id="a default",
        ),
        pytest.param(
            {"compose.yaml": "services:\n  a:\n    image: queue\n    environment: [QUEUE_NAME=a]"},
            {"a.py": "os.environ['QUEUE_NAME']"},
            {"a.py": ""},
            id="an outside image",
        ),
        pytest.param(
            {".env": "MAIL_CLIENT_ID=1"},
            {"a.js": "f(process.env.MAIL_CLIENT_ID)"},
            {"a.js": "g = kind => process.env[`${kind}_CLIENT_ID`]"},
            id="a computed variable",
        ),
        pytest.param(
            {"a.py": "url = join(other, '/api/v1/user')"},
            {"s.js": "app.use('/api/v1', r)"},
            {"s.js": "app.use('/api', r)"},
            id="another server's base",
        ),
        pytest.param(
            {"a.py": "update('is_admin')"},
            {"openapi.yml": "a: 1\nis_admin: {}"},
            {"openapi.yml": "a: 1"},
            id="a description of an API",
        ),
        pytest.param(
            {"api.yml": "operationId: getRows"},
            {"A.vue": "<script>\nfunction getRows() {}\n</script>"},
            {"A.vue": "<script></script>"},
            id="a component's own function",
        ),
        pytest.param(
            {"tool.yml": "source_file: a"},
            {".tool/config": "source_file = a"},
            {".tool/config": ""},
            id="two tools' settings",
        ),
        pytest.param(
            {"b.css": "p { top: var(--kit-gap); color: var(--kit-ink) }"},
            {"a.css": "p {\n  --kit-ink: red;\n}"},
            {"a.css": ""},
            id="a library's variable",
        ),
        pytest.param(
            {"a.py": "PAGE = '/admin/crates/1/'"},
            {"s.js": "app.use('/crates', r)"},
            {"s.js": ""},
            id="the middle of a path",
        ),
        pytest.param(
            {"a.css": ".btn-wide {}\n.btn-slim {}"},
            {"a.html": '<p class="btn-wide">'},
            {"a.html": '<p class="btn-slim">'},
            id="another class that has rules",
        ),
        pytest.param(
            {"A.vue": "<style>\np { font-weight: 1 }\n</style>"},
            {"a.css": "p {\n  font-weight: 2;\n}"},
            {"a.css": ""},
            id="a property of CSS",
        ),
        pytest.param(
            {"t.html": "{{ rows }}"},
            {"a.py": "def f():\n  render(r, 't.html', {\n    'rows': 1,\n  })"},
            {"a.py": "def g(r, keys):\n  render(r, 't.html', keys)\ndef f():\n  g(r, {\n    'rows': 1,\n  })"},
            id="rendered by a helper",
        ),
        pytest.param(
            {"A.vue": "<template><Card><Kit><template #foot/></Kit></Card></template>"},
            {"Card.vue": '<template><slot name="foot"/></template>'},
            {"Card.vue": "<template/>"},
            id="a slot of an inner component",
        ),
        pytest.param(
            {"a.js": "f(p.dataset.rowId)", "b.js": "p.dataset.rowId = 1"},
            {"a.html": '<p data-row-id="1">'},
            {"a.html": "<p>"},
            id="an attribute that a script sets",
        ),
    ],
)
def test_innocent_removals(kept, before, after):
    assert found(judge(kept | before, after)) == []


def test_a_variable_that_nothing_reads():
    before = {"a.py": "os.environ['QUEUE_NAME']", ".env.example": "A=1\nQUEUE_NAME=a\n"}
    assert judge(before, {"a.py": ""}).places("impact/unused-link") == [(".env.example", 2)]
    assert found(judge(before | {"b.rb": "read 'QUEUE_NAME'"}, {"a.py": ""})) == []


def test_a_second_stylesheet_follows_a_rename():
    before = {"a.html": '<p class="top-bar">', "a.css": ".top-bar {}", "dark.css": ".top-bar {}\n.top-bar a {}"}
    assert judge(before, {"a.html": '<p class="nav-bar">', "a.css": ".nav-bar {}"}).places("impact") == [
        ("dark.css", 1)
    ]


def test_the_catalogue_that_was_left_out():
    before = {f"locales/{language}.json": '{"pay_now": "A"}' for language in ("de", "es", "fr")}
    after = dict.fromkeys(("locales/de.json", "locales/es.json"), '{"buy_now": "A"}')
    (finding,) = judge(before, after).of("impact")
    assert (finding.path, finding.tip) == ("locales/fr.json", "rename it to `buy_now` here too")
    assert found(judge(before, {"locales/de.json": '{"buy_now": "A"}'})) == []


def test_a_sample_follows_a_renamed_setting():
    before = dict.fromkeys(("settings.py", "settings.py.example"), "MAP_ZOOM = 1")
    assert found(judge(before, {"settings.py": "MAP_SCALE = 1"})) == [("settings.py.example", "warning")]
    assert found(judge(before | {"a.py": "current_app.config['MAP_ZOOM']"}, {"settings.py": "MAP_SCALE = 1"})) == []


def test_each_declarer_follows_a_rename():
    files = {
        "conf.py": "class Conf(BaseSettings):\n    model_config = dict(env_prefix='APP_')\n    %s: str",
        ".env.example": "APP_%s=1",
        "compose.yaml": "services:\n  a:\n    build: .\n    environment:\n      APP_%s: 1",
    }
    before, after = (
        {path: text % (name if path == "conf.py" else name.upper()) for path, text in files.items()}
        for name in ("queue_host", "broker_host")
    )
    del after["compose.yaml"]
    assert judge(before, after).places("impact") == [("compose.yaml", 5)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".eslintrc.json", '{"extends": ["plugin:tidy/all"]}'),
        ("a.css", "@import '~eslint-plugin-tidy/a.css';"),
        ("eslint.config.js", "export default {plugins: ['tidy']}"),
    ],
)
def test_a_package_that_settings_name(path, text):
    before = {"package.json": '{"devDependencies": {"eslint-plugin-tidy": "1"}}', path: text}
    (finding,) = judge(before, {"package.json": "{}"}).of("impact/stale-link")
    assert (finding.path, finding.related[0].place.path) == ("package.json", path)
    assert found(judge(before, {"package.json": "{}", path: None})) == []


def test_an_edit_in_a_long_file():
    filler = "".join(f"def f{n}():\n    return {[n] * 60}\n" for n in range(30))
    view = (
        filler + "def view():\n    keys = {'%s': 1}\n" + "    keys.clear()\n" * 20 + "    render(r, 't.html', keys)\n"
    )
    verdict = judge({"a.py": view % "rows", "t.html": "<p>\n{{ rows }}"}, {"a.py": view % "lines"})
    assert verdict.places("impact") == [("t.html", 2)]


def test_an_edit_in_a_long_class():
    methods = [f"    def f{n}(self):\n        return {[n] * 60}\n" for n in range(30)]
    crate = "class Crate:\n" + "".join(methods[:15]) + "    def %s(self): ...\n" + "".join(methods[15:])
    before = {"a.py": crate % "size", "t.html": "{{ crate.f14 }}{{ crate.f15 }}{{ crate.f16 }}\n{{ crate.size }}"}
    assert judge(before, {"a.py": crate % "bulk"}).places("impact") == [("t.html", 2)]


HOLDER = {"rules.py": "def late_fee(a): ...\n", "plan.xml": '<step call="late_fee"/>\n'}


def test_the_last_holder():
    (finding,) = judge(HOLDER, {"rules.py": "def overdue_fee(a): ...\n"}).of("impact")
    assert (finding.rule, finding.path, finding.severity) == ("impact/last-holder", "plan.xml", "warning")
    assert "overdue_fee" in finding.tip


@pytest.mark.parametrize(
    "files",
    [
        {"other.py": "late_fee = 1"},
        {"plan.xml": "<!-- late_fee -->"},
        {"plan.xml": "<no-late_fee/>"},
        {"plan.xml": "", "CHANGELOG": "late_fee", "migrations/1.sql": "select late_fee"},
        {"plan.xml": "", "other.py": '"""late_fee"""'},
        {"vendor/fees.js": "export function late_fee() {}"},
        {"plan.xml": '<step page="parts/late_fee.html"/>', "parts/late_fee.html": "<p>"},
    ],
    ids=["defined elsewhere", "comment", "longer word", "history", "docstring", "another project's", "a file"],
)
def test_what_holds_no_name(files):
    assert found(judge(HOLDER | files, {"rules.py": ""})) == []


@pytest.mark.parametrize(
    ("definer", "text", "holder", "held"),
    [
        ("a.js", "function use() {\n  return {\n    %s,\n  }\n}", "b.js", "cart.%s()"),
        ("a.js", "make({\n  %s: () => 1,\n})", "b.js", "cart.%s"),
        ("a.html", "<script>\nfunction %s() {}\n</script>", "b.html", '<p onclick="%s(this)">'),
        ("a.scss", "@mixin %s {}", "b.vue", "<style>\np { @include %s; }\n</style>"),
        ("a.py", "fee = options['%s']", "site.yml", "%s: 1"),
        ("a.js", "export function %s() {}", "b.js", "%s()"),
        ("a.go", 'package a\ntype T struct {\n\tA int `json:"%s"`\n}', "b.ts", "interface T { %s: number }"),
        ("site.yml", "%s: 1", "site.sample.yml", "%s: 2"),
    ],
)
def test_other_holders(definer, text, holder, held):
    before = {
        definer: text % "lateFee",
        holder: held % "lateFee",
        "tests/c.js": "const lateFee = 1" * (holder == "b.js"),
    }
    assert judge(before, {definer: text % "dueFee"}).paths("impact/last-holder") == [holder]
    assert found(judge(before, {definer: text % "dueFee", holder: held % "dueFee"})) == []


def test_only_data_passes_between_languages():
    field = "package a\ntype T struct {\n\t%s bool\n}"
    for held, paths in (("page.WasClosed", ["a.ts"]), ("page.WasClosed()", [])):
        assert judge({"a.go": field % "WasClosed", "a.ts": held}, {"a.go": field % "B"}).paths("impact") == paths


def test_a_string_that_is_gone_was_a_name_only_for_a_page():
    before = {"a.py": "query(label('team_name'))", "a.json": '{"a": "team_name"}'}
    assert found(judge(before, {"a.py": ""})) == []
    assert found(judge(before | {"a.json": "{}", "a.html": "{{ row.team_name }}"}, {"a.py": ""})) == [
        ("a.html", "warning")
    ]


def test_the_output_of_a_job():
    workflow = "jobs:\n  a:\n    outputs:\n      %s: x\n  b:\n    if: needs.a.outputs.%s"
    before = {WORKFLOW: workflow % ("tag", "tag")}
    assert judge(before, {WORKFLOW: workflow % ("ref", "tag")}).places("impact") == [(WORKFLOW, 6)]
    assert found(judge(before, {WORKFLOW: workflow % ("ref", "ref")})) == []


def test_code_may_turn_to_another_setting():
    before = {"a.py": "fee = options['late_fee']", "site.yml": "late_fee: 1\ndue_fee: 2"}
    assert found(judge(before, {"a.py": "fee = options['due_fee']"})) == []


def test_writing_to_a_member_defines_no_key():
    assert found(judge({"a.js": "data.pageSize = 1", "a.json": '{"pageSize": 2}'}, {"a.js": ""})) == []


def test_a_change_that_removes_no_name_searches_nothing(gate, monkeypatch):
    asked, grep = [], GitTree.grep
    monkeypatch.setattr(GitTree, "grep", lambda self, words, *rest: asked.extend(words) or grep(self, words, *rest))
    before = {"a.html": '<p id="top-bar">Hello</p>', "compose.yaml": SERVICES % "a"}
    gate(
        before,
        {"a.html": '<p id="top-bar" class="wide">Hi</p>', "compose.yaml": SERVICES % "a" + "    user: x"},
        only="impact",
    )
    assert asked == []
    gate(before, {"a.html": "<p>"}, only="impact")
    assert "top-bar" in asked


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("QUEUE_HOST", [("api.py", 4, True), ("notes.ini", 1, False)]),
        (".env::QUEUE_HOST", [("api.py", 4, True), ("notes.ini", 1, False)]),
        ("/ready", [("Dockerfile", 2, True)]),
        ("api.py::ready", [("Dockerfile", 2, True), ("templates/a.html", 1, True)]),
        ("templates/a.html", [("api.py", 3, True)]),
    ],
)
def test_the_impact_command(cli, repo, target, expected):
    api = "@app.get('/ready')\ndef ready():\n    render_template('a.html')\n    os.getenv('QUEUE_HOST')"
    files = {
        "api.py": api,
        ".env": "QUEUE_HOST=a",
        "notes.ini": "a = QUEUE_HOST",
        "templates/a.html": "{{ url_for('ready') }}",
    }
    root = repo.commit(files | {"Dockerfile": "FROM a\nHEALTHCHECK CMD curl http://localhost/ready"}).root
    document = json.loads(cli("impact", target, "--format", "json", cwd=root).out)
    jsonschema.validate(document, json.loads(resource("schemas/impact.schema.json").read_text()))
    assert [(site["path"], site["line"], site["certain"]) for site in document["sites"]] == expected
    assert f"  {expected[0][0]}:{expected[0][1]}: " in cli("impact", target, cwd=root).out
    assert cli("impact", "NO_SUCH_NAME", cwd=root).code == 2


@pytest.mark.parametrize(("layout", "left"), [("{% trans 'Save' as save_label %}", []), ("<p>", ["templates/a.html"])])
def test_a_variable_that_moves_to_the_layout(layout, left):
    page = "{%% extends 'base.html' %%}%s{%% block main %%}{{ save_label }}{%% endblock %%}"
    block = "{% block main %}{% endblock %}"
    before = {"templates/base.html": block, "templates/a.html": page % "{% trans 'Save' as save_label %}"}
    after = {"templates/base.html": layout + block, "templates/a.html": page % ""}
    assert judge(before, after).paths("impact/stale-link") == left


def test_a_field_that_leaves_a_property_behind_can_be_read_and_not_queried():
    model = MODEL.replace("@@", "size") + "\n    %s\n"
    field, getter = "net_weight = models.IntegerField()", "@property\n    def net_weight(self): ..."
    before = {
        "a/models.py": model % f"{field}\n    {getter}",
        "reads.py": "def show():\n    crate = Crate.objects.get(size=1)\n    return crate.net_weight",
        "queries.py": "Crate.objects.filter(net_weight=1)",
    }
    computed = judge(before, {"a/models.py": model % getter})
    assert computed.paths("impact/stale-link") == ["queries.py"]
    assert judge(before, {"a/models.py": model % ""}).paths("impact/stale-link") == ["queries.py", "reads.py"]


@pytest.mark.parametrize(("path", "left"), [("/orders", []), ("/purchases", ["page.js"])])
def test_options_may_follow_a_handler(path, left):
    before = {"server.js": "export const app = new App().get('/orders', () => 1);", "page.js": "fetch('/orders');"}
    after = {"server.js": f"export const app = new App()\n  .get('{path}', () => 1, {{ auth: true }});"}
    assert judge(before, after).paths("impact/stale-link") == left
