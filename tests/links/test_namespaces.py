"""Each namespace: a name is renamed where it is declared, with and without its user."""

from functools import partial

import pytest

from tests.links.memory import judge_in_memory

RULES = ("impact/stale-link", "impact/unknown-link", "impact/unused-link", "impact/last-holder")
URLS = "from django.urls import path\nurlpatterns = [path('a/', view, name='@@')]"
MODEL = "from django.db import models\nclass Crate(models.Model):\n    @@ = models.IntegerField()"
LIBRARY = "from django import template\nregister = template.Library()\n@register.%s\ndef @@(a): ..."
COMPOSE = "services:\n  @@:\n    image: redis"
WORKFLOW = ".github/workflows/ci.yml"

# The old and new names; the declaring file and its text; the using file and its text; the severity.
LINKS = {
    "env: dotenv": ("MAILER", "POSTER", ".env.example", "@@=x", "app.py", "import os\nos.getenv('@@')", "warning"),
    "env: Dockerfile": (
        "MAILER",
        "POSTER",
        "Dockerfile",
        "FROM a\nENV @@=1",
        "a.js",
        "const {@@} = process.env",
        "warning",
    ),
    "env: CI": ("MAILER", "POSTER", WORKFLOW, "env:\n  @@: x", "run.sh", 'echo "$@@"', "warning"),
    "env: Kubernetes": (
        "MAILER",
        "POSTER",
        "k8s.yaml",
        "env:\n  - name: @@",
        "a.go",
        'package a\nvar v = os.Getenv("@@")',
        "warning",
    ),
    "env: Compose": (
        "MAILER",
        "POSTER",
        ".env",
        "@@=x",
        "compose.yaml",
        "services:\n  a:\n    image: ${@@}",
        "warning",
    ),
    "setting": (
        "PAGES",
        "SHEETS",
        "site/settings.py",
        "@@ = 1",
        "a.py",
        "from django.conf import settings\nsettings.@@",
        "error",
    ),
    "route: client": (
        "crates",
        "boxes",
        "api.py",
        "r = APIRouter(prefix='/v')\n@r.get('/@@/{id}')\ndef f(id): ...",
        "a.ts",
        "fetch(`/v/@@/${id}?a`)",
        "warning",
    ),
    "route: prefix": (
        "crates",
        "boxes",
        "api.py",
        "r = APIRouter(prefix='/@@')\n@r.get('/all')\ndef f(): ...",
        "a.html",
        '<a href="/@@/all">',
        "warning",
    ),
    "route: Express": (
        "crates",
        "boxes",
        "server.js",
        "app.post('/@@', add)",
        "a.html",
        '<form action="/@@">',
        "warning",
    ),
    "route: base address": (
        "crates",
        "boxes",
        "server.js",
        "app.get('/api/@@', list)",
        "a.js",
        "client.get('/@@')",
        "warning",
    ),
    "route: probe": (
        "ready",
        "alive",
        "a.go",
        'package a\nfunc f() { mux.HandleFunc("GET /@@", h) }',
        "pod.yaml",
        "httpGet:\n  path: /@@",
        "warning",
    ),
    "route: by path": (
        "crates",
        "boxes",
        "src/routes/@@/+server.ts",
        "export const GET = 1",
        "Dockerfile",
        "FROM a\nHEALTHCHECK CMD curl localhost:3000/@@",
        "warning",
    ),
    "URL name: Django": ("home", "start", "urls.py", URLS, "a.py", "reverse('@@')", "error"),
    "URL name: Flask": (
        "home",
        "start",
        "a.py",
        "bp = Blueprint('shop', __name__)\n@bp.route('/')\ndef @@(): ...",
        "a.html",
        "{{ url_for('shop.@@') }}",
        "error",
    ),
    "URL name: Vue": (
        "home",
        "start",
        "router.js",
        "const routes = [{path: '/', name: '@@', component: A}]",
        "A.vue",
        "<template><a :to=\"{name: '@@'}\"/></template>",
        "warning",
    ),
    "template": (
        "base",
        "frame",
        "templates/@@.html",
        "<p>a page</p>",
        "templates/a.html",
        "{% extends '@@.html' %}",
        "error",
    ),
    "template: Go": (
        "base",
        "frame",
        "a.tmpl",
        '{{ define "@@" }}{{ end }}',
        "b.tmpl",
        '{{ template "@@" . }}',
        "warning",
    ),
    "URL parameter: template": (
        *("slug", "key", "urls.py", URLS.replace("@@", "crate").replace("a/", "a/<int:@@>/")),
        *("t.html", "{% url 'shop:crate' @@=crate.pk %}", "warning"),
    ),
    "URL parameter: Flask": (
        *("slug", "key", "a.py", "@app.route('/a/<@@>')\ndef crate(**given): ..."),
        *("b.py", "url_for('crate', @@=1, page=2)", "warning"),
    ),
    "static file": (
        "a",
        "b",
        "shop/static/css/@@.css",
        "p {}",
        "t.html",
        "<link href=\"{% static 'css/@@.css' %}\">",
        "warning",
    ),
    "key: Flask": (
        "rows",
        "lines",
        "a.py",
        "def f():\n    return render_template('t.html', @@=1)",
        "templates/t.html",
        "{% for a in @@ %}{% endfor %}",
        "warning",
    ),
    "key: class": (
        "rows",
        "lines",
        "a.py",
        "class V:\n    template_name = 't.html'\n    def f(self, c):\n        c['@@'] = 1",
        "templates/t.html",
        "{{ @@ }}",
        "warning",
    ),
    "key: Go": (
        "rows",
        "lines",
        "a.go",
        'package a\nfunc f() {\n c.HTML(200, "t.html", gin.H{"@@": 1})\n}',
        "t.html",
        "{{ range .@@ }}{{ end }}",
        "warning",
    ),
    "filter": ("tidy_up", "neat_up", "a/templatetags/x.py", LIBRARY % "filter", "t.html", "{{ a|@@:2 }}", "error"),
    "tag": ("tidy_up", "neat_up", "a/templatetags/x.py", LIBRARY % "simple_tag()", "t.html", "{% @@ a %}", "error"),
    "library": ("tidy_up", "neat_up", "a/templatetags/@@.py", "a = 1", "t.html", "{% load static @@ %}", "error"),
    "function: Go": (
        "tidy_up",
        "neat_up",
        "a.go",
        'package a\nvar f = template.FuncMap{\n"@@": g,\n}',
        "t.html",
        "{{ @@ .A }}",
        "error",
    ),
    "attribute": ("size", "bulk", "a.py", "class Crate:\n    def @@(self): ...", "t.html", "{{ crate.@@ }}", "warning"),
    "block": (
        "body",
        "main",
        "base.html",
        "{% block @@ %}{% endblock %}",
        "t.html",
        "{% extends 'base.html' %}{% block @@ %}{% endblock %}",
        "warning",
    ),
    "id": (
        "menu",
        "tray",
        "a.html",
        '<ul id="@@">',
        "b.html",
        "<script>document.getElementById('@@')</script>",
        "warning",
    ),
    "class": (
        "menu-row",
        "tray-row",
        "A.jsx",
        'const a = <li className="x @@" />',
        "a.scss",
        "ul { .@@ { top: 0 } }",
        "warning",
    ),
    "test id": (
        "save",
        "keep",
        "A.svelte",
        '<b data-testid="@@">{a > 1}</b>',
        "e2e/a.spec.ts",
        "page.getByTestId('@@')",
        "warning",
    ),
    "prop: Vue": (
        "size",
        "bulk",
        "Box.vue",
        "<script setup lang='ts'>defineProps<{ @@: number }>()</script>",
        "A.vue",
        "<script setup>import Box from './Box.vue'</script><template><Box :@@='1' /></template>",
        "warning",
    ),
    "prop: Svelte": (
        "size",
        "bulk",
        "Box.svelte",
        "<script>let { @@ = 1 } = $props()</script>",
        "A.svelte",
        "<script>import Box from './Box.svelte'</script><Box {@@} />",
        "warning",
    ),
    "prop: React": (
        "size",
        "bulk",
        "Box.jsx",
        "export default function Box({ @@ }) { return <p /> }",
        "A.jsx",
        "import B from './Box'\nconst a = <B @@={1} />",
        "warning",
    ),
    "event": (
        "shut",
        "done",
        "Box.vue",
        "<template><b @click=\"$emit('@@')\" /></template>",
        "A.vue",
        "<template><Box @@@='f' /></template>",
        "warning",
    ),
    "message": (
        "pay",
        "buy",
        "locales/en.json",
        '{"cart": {"@@": "Pay"}}',
        "A.vue",
        "<template>{{ $t('cart.@@') }}</template>",
        "warning",
    ),
    "service: command": (
        "cache",
        "store",
        "compose.yaml",
        COMPOSE,
        "Makefile",
        "up:\n\tdocker compose -f compose.yaml up -d @@",
        "error",
    ),
    "service: host": ("cache", "store", "compose.yaml", COMPOSE, "nginx.conf", "proxy_pass http://@@:80;", "warning"),
    "service: override": (
        "cache",
        "store",
        "compose.yaml",
        COMPOSE,
        "compose.dev.yaml",
        "services:\n  a:\n    depends_on: [@@]",
        "error",
    ),
    "job": ("lint", "vet", ".gitlab-ci.yml", "@@:\n  script: x", ".gitlab/ci/a.yml", "b:\n  needs: [@@]", "error"),
    "task: Make": ("bundle", "pack", "Makefile", "@@:\n\techo", "Dockerfile", "FROM a\nRUN make @@", "warning"),
    "task: npm": ("css", "styles", "package.json", '{"scripts": {"@@": "x"}}', "run.sh", "npm run @@", "warning"),
    "attribute: any owner": (
        "Size",
        "Bulk",
        "a.go",
        "package a\ntype T struct {\n @@ int\n}",
        "t.tmpl",
        "{{ .@@ }}",
        "warning",
    ),
    "macro": ("form_row", "line", "m.html", "{% macro @@(a) %}{% endmacro %}", "t.html", "{{ @@(1) }}", "error"),
    "message: code": ("pay", "buy", "i18n/en.ts", "export default {a: {@@: ''}}", "a.ts", "t('a.@@')", "warning"),
    "field: joined": ("size", "bulk", "a/models.py", MODEL, "a/q.py", "rows.filter(crate__@@=1)", "warning"),
    "entry point": (
        "depot",
        "store",
        "pyproject.toml",
        "[project.scripts]\n@@ = 'a:b'",
        "a.service",
        "ExecStart=/opt/bin/@@ serve",
        "error",
    ),
    "management command": (
        "sweep",
        "purge",
        "a/management/commands/@@.py",
        "a = 1",
        "job.yaml",
        "command: [python, manage.py, @@]",
        "error",
    ),
    "field": ("size", "bulk", "a/models.py", MODEL, "a/q.py", "Crate.objects.order_by('-@@')", "error"),
    "field: admin": (
        "net_size",
        "net_bulk",
        "a/models.py",
        MODEL,
        "a/admin.py",
        "class A:\n    list_display = ['@@']",
        "warning",
    ),
    "env: a host's settings": ("MAILER", "POSTER", "fly.toml", "[env]\n@@ = 'x'", "a.py", "os.getenv('@@')", "warning"),
    "env: a value like the name": ("API_ROOT", "SERVER", ".env", "@@=/api", "a.js", "f(process.env.@@)", "warning"),
    "route: controller": (
        "all",
        "any",
        "a.ts",
        "@Controller('crates')\nclass A {\n  @Get('@@')\n  f() {}\n}",
        "b.js",
        "fetch('/crates/@@')",
        "warning",
    ),
    "route: page": (
        "crates",
        "boxes",
        "pages/@@.vue",
        "<template/>",
        "A.vue",
        '<template><a href="/@@"/></template>',
        "warning",
    ),
    "route: page with a dot for a slash": (
        "crates",
        "boxes",
        "pages/shop/@@.[ids]+.vue",
        "<template/>",
        "A.vue",
        '<template><a href="/shop/@@/1/2"/></template>',
        "warning",
    ),
    "template: Pug": ("crate", "box", "views/@@.pug", "p", "a.js", "res.render('@@')", "warning"),
    "test id in any call": ("pay", "buy", "a.html", '<p data-cy="@@">', "a.cy.js", "cy.get('[data-cy=@@]')", "warning"),
    "data attribute": ("tiles", "layers", "a.html", '<p data-@@="1">', "a.js", "f(p.dataset.@@)", "warning"),
    "CSS module": (
        "wide",
        "broad",
        "a.module.css",
        ".@@ {}",
        "a.jsx",
        "import s from './a.module.css'\nf(s.@@)",
        "warning",
    ),
    "slot": (
        "foot",
        "end",
        "Card.vue",
        '<template><slot name="@@"/></template>',
        "A.vue",
        "<template><Card><p/><template #@@/></Card></template>",
        "warning",
    ),
    "message: compiled": (
        "pay",
        "buy",
        "messages/en.json",
        '{"@@": "A"}',
        "a.js",
        "import {m} from './paraglide'\nm.@@()",
        "warning",
    ),
    "message: properties": (
        "pay",
        "buy",
        "messages.properties",
        "cart.@@=A",
        "a.html",
        '<p th:text="#{cart.@@}">',
        "warning",
    ),
    "message: INI": (
        "pay",
        "buy",
        "locale/site_en-US.ini",
        "[cart]\n@@ = A",
        "a.tmpl",
        '{{ .Say "cart.@@" }}',
        "warning",
    ),
    "stage": (
        "prod",
        "live",
        "Dockerfile",
        "FROM a AS @@",
        "compose.yaml",
        "services:\n  a:\n    build: {target: @@}",
        "error",
    ),
    "input": (
        "arch",
        "cpu",
        WORKFLOW,
        "on:\n  workflow_call:\n    inputs:\n      @@: {}",
        ".github/workflows/a.yml",
        f"jobs:\n  a:\n    uses: ./{WORKFLOW}\n    with: {{@@: x}}",
        "error",
    ),
    "relationship": (
        "lids",
        "caps",
        "a.py",
        "import sqlalchemy\nclass A(Base):\n    @@ = relationship('B')",
        "b.py",
        "relationship('A', back_populates='@@')",
        "warning",
    ),
    "key: on the request": (
        "Rows",
        "Lines",
        "a.go",
        'package a\nfunc f() { c.Data["@@"] = 1 }',
        "a.tmpl",
        "{{ .@@ }}",
        "warning",
    ),
    "message: in an attribute": (
        "pay",
        "buy",
        "i18n/en.json",
        '{"CART": {"@@": "A"}}',
        "A.vue",
        "<template><p v-t=\"'CART.@@'\"/></template>",
        "warning",
    ),
    "class: nested": (
        "head",
        "foot",
        "a.html",
        '<p class="card__@@">',
        "a.scss",
        ".card {\n  a {}\n  &__@@ {}\n}",
        "warning",
    ),
    "component: not imported": (
        "Card",
        "Tile",
        "components/Item/@@.vue",
        "<template/>",
        "A.vue",
        "<template><Item@@/></template>",
        "warning",
    ),
    "prop: not imported": (
        "wide",
        "broad",
        "components/item/Card.vue",
        "<script setup>defineProps(['@@'])</script>",
        "A.vue",
        "<template><ItemCard @@/></template>",
        "warning",
    ),
    "env: build argument": (
        "MAILER",
        "POSTER",
        WORKFLOW,
        "with:\n  build-args: |\n    @@=1",
        "Dockerfile",
        "FROM a\nRUN echo $@@",
        "warning",
    ),
    "CSS variable": ("ink", "dye", "a.css", ":root { --@@: red }", "b.scss", "p { color: var(--@@) }", "warning"),
    "fixture": (
        "crate",
        "box",
        "tests/conftest.py",
        "@pytest.fixture\ndef @@(): ...",
        "tests/test_a.py",
        "def test_a(@@): ...",
        "error",
    ),
}


def found(verdict):
    return sorted({(item.path, item.severity.value) for rule in RULES for item in verdict.of(rule)})


def judge(gate, link, *renamed):
    old, new, *files, _ = LINKS[link]
    before, after = {}, {}
    for end, (path, text) in {"declarer": files[:2], "user": files[2:]}.items():
        before[path.replace("@@", old)] = spelled(text, old)
        if end in renamed:
            after |= {path.replace("@@", old): None, path.replace("@@", new): spelled(text, new)}
    return gate(before, after)


def spelled(text, name):
    return name.join(text.rsplit("@@")) + "\n"  # from the right, for Vue's `@event`


@pytest.mark.parametrize("link", LINKS)
def test_a_user_is_left_behind(gate, link):
    _, new, _, _, user, _, severity = LINKS[link]
    verdict = judge(partial(gate, only="impact"), link, "declarer")
    assert found(verdict) == [(user, severity)]
    (finding,) = verdict.of("impact/stale-link")
    assert new in finding.tip
    assert [other.before for other in finding.related] == [False, True]


@pytest.mark.parametrize("link", LINKS)
def test_a_whole_rename_is_quiet(link):
    assert found(judge(judge_in_memory, link, "declarer", "user")) == []


@pytest.mark.parametrize(
    "link", ["env: dotenv", "env: Kubernetes", "setting", "route: probe", "key: Flask", "class", "prop: Vue", "event"]
)
def test_a_declaration_is_left_behind(link):
    (finding,) = judge(judge_in_memory, link, "user").of("impact/unused-link")
    assert (finding.path, finding.related[0].place.path) == (LINKS[link][2], LINKS[link][4])
    assert LINKS[link][1] in finding.tip
