"""Uses that take a roundabout way to their name, and mentions that only look like uses."""

import pytest

from tests.links.memory import judge_in_memory as judge
from tests.links.test_left_over import warned

SETUP = (
    "export const useCart = defineStore('cart', () => {\n  const total = ref(0)\n  return {\n    items,\n%s  }\n})\n"
)
OFFERS = {
    "a store's setup": (SETUP, "    total,\n"),
    "a store's state": (
        "export const useCart = defineStore('c', {\n state: () => ({\n items: [],\n%s }),\n})\n",
        "total: 0,\n",
    ),
    "a store's action": ("export const useCart = defineStore({\n actions: {\n add() {},\n%s },\n})\n", "total() {},\n"),
    "a wrapped store": (
        "export const useCart = create()(persist((set) => ({\n items: [],\n%s }), {}))\n",
        "total: 0,\n",
    ),
    "a hook": (
        "export function useCart() {\n  const f = () => { return 1 }\n  return {\n f,\n%s }\n}\n",
        "total: 0,\n",
    ),
}
IMPORT = "import { useCart } from './cart'\n"
TAKERS = {
    "at once": ("a.js", IMPORT + "f(useCart().total)\n"),
    "a pattern": ("a.ts", IMPORT + "const { total: sum } = useCart()\n"),
    "a selector": ("a.tsx", IMPORT + "const sum = useCart((state) => state.total)\n"),
    "a view": ("a.js", IMPORT + "const cart = useCart()\nconst { total } = storeToRefs(cart)\n"),
    "a field": (
        "a.js",
        IMPORT + "class A {\n constructor() { this.cart = useCart() }\n f() { this.cart.total() }\n}\n",
    ),
    "markup": (
        "A.vue",
        "<script setup>\nconst cart = useCart()\n</script>\n<template><p>{{ cart.total }}</p></template>\n",
    ),
}


@pytest.mark.parametrize(
    ("offer", "taker"), [*((key, "at once") for key in OFFERS), *(("a hook", key) for key in [*TAKERS][1:])]
)
def test_a_hook_stops_offering_a_member(offer, taker):
    (text, member), (path, use) = OFFERS[offer], TAKERS[taker]
    before = {"cart.js": text % member, path: use, "other.js": "export const total = 1\n"}
    verdict = judge(before, {"cart.js": text % ""})
    assert (verdict.paths("impact/stale-link"), verdict.severities("impact/stale-link")) == ([path], ["warning"])
    assert warned(before, {"cart.js": text % "", path: use.replace("total", "items")}) == []


@pytest.mark.parametrize(
    ("rest", "use"),
    [
        ("    ...total,\n", TAKERS["at once"][1]),
        ("", "import { useCart } from 'shop'\nf(useCart().total)\n"),
        ("", IMPORT + "function f() { const s = useCart() }\nfunction g() { const s = useBill(); s.total }\n"),
        ("", IMPORT + "const bill = useCart((state) => state.items)\nf(bill.total)\n"),
    ],
    ids=["a spread", "a library's hook", "another variable", "a selected part"],
)
def test_a_member_may_be_another_objects(rest, use):
    assert warned({"cart.js": SETUP % "    total,\n", "a.js": use}, {"cart.js": SETUP % rest}) == []


def test_a_renamed_type_loses_a_method():
    text = (
        "package a\n\ntype {0} struct{{}}\n\nfunc (w {0}) Run() {{}}\n\nfunc (w {0}) {1}() {{}}\n\nvar Tool = {0}{{}}\n"
    )
    before = {
        "go.mod": "module a\n",
        "a.go": text.format("Worker", "ready"),
        "b.go": "package a\n\nfunc f() { Tool.ready() }\n",
    }
    assert judge(before, {"a.go": text.format("Encoder", "Ready")}).paths("impact/stale-reference") == ["b.go"]
    assert warned(before, {"a.go": text.format("Encoder", "ready")}) == []


def test_svelte_hands_on_no_plain_prop():
    tags = "<Button a={1} b={1} c={1} d={1} />\n<Upload bind:output={icon} />\n"
    page = "<script>\nimport Upload from './Upload.svelte'\nimport {Button} from 'ui'\nlet icon\n</script>\n" + tags
    upload = "<script>\nexport let open\n%s</script>\n"
    before = {"Page.svelte": page, "Upload.svelte": upload % "export let output\n"}
    assert warned(before, {"Upload.svelte": upload % ""}) == ["Page.svelte"]
    assert warned(before, {"Upload.svelte": upload % "" + "<img {...$$props} />\n"}) == []


@pytest.mark.parametrize(("line", "paths"), [("x := asset.MediaSource", ["a.templ"]), ("<p>See MediaSource</p>", [])])
def test_markup_with_other_code_takes_a_member(line, paths):
    text = "package a\n\ntype Asset struct {\n\tID int\n%s}\n"
    before = {"a.go": text % "\tMediaSource int\n", "a.templ": f"templ Page() {{\n\t{line}\n}}\n"}
    assert warned(before, {"a.go": text % ""}) == paths


def test_markup_with_other_code_defines_a_function():
    text = "package parts\n\ntempl %s(url string) {\n}\n"
    before = {"parts/a.templ": text % "LinkResult", "a.go": 'package a\n\nvar x = parts.LinkResult("")\n'}
    assert warned(before, {"parts/a.templ": text % "LinkOutcome"}) == ["a.go"]


def test_an_import_has_a_query():
    before = {"src/assets/dark.css": "p { color: red }\n", "src/a.ts": "import css from '@/assets/dark.css?inline'\n"}
    assert warned(before, {"src/assets/dark.css": None}) == ["src/a.ts"]


def test_a_call_with_a_method_is_a_request():
    server, client = "app.delete('/api/clean-games', (a, b) => {})\n", "send('%s', { method: 'DELETE' })\n"
    before = {"server.js": server, "client.js": client % "/api/clean-games"}
    assert warned(before, {"client.js": client % "/api/chores/clean-games"}) == ["server.js"]


def test_a_go_call_that_gives_an_error_registers_no_route():
    text = 'package a\n\nfunc f(o, ctx, body any) {\n\tout, err := o.post(%s"/chat/completions", body)\n}\n'
    assert warned({"a.go": text % ""}, {"a.go": text % "ctx, "}) == []


@pytest.mark.parametrize(
    ("path", "text", "is_stale"),
    [
        ("a.py", 'page.screenshot(path="shots/home.png")\n', False),
        ("a.js", "await page.screenshot({\n  path: 'shots/home.png',\n})\n", False),
        ("a.js", "await page.upload({\n  path: 'shots/home.png',\n})\n", True),
        ("a.js", "createApp(() => {\n  const logo = 'shots/home.png'\n})\n", True),
    ],
)
def test_a_script_writes_the_deleted_file(path, text, is_stale):
    assert warned({"shots/home.png": "x", path: text}, {"shots/home.png": None}) == [path] * is_stale


def test_a_note_defines_no_name():
    before = {"body.txt": "Ran `tsc --x` with noEmit\n", "tsconfig.json": '{"compilerOptions": {"noEmit": true}}\n'}
    assert warned(before, {"body.txt": "Ran the tests\n"}) == []


def test_a_scripts_variable_is_no_member():
    scripts = dict.fromkeys(("a.sh", "b.sh"), "f() {\n  local exit_code=$?\n}\n")
    before = scripts | {"tests/test_a.py": "def test_a(result):\n    assert result.exit_code == 0\n"}
    assert warned(before, dict.fromkeys(scripts)) == []


def test_a_piece_of_a_stylesheet_is_no_selector():
    test = 'def test_a(sheet):\n    assert ".embed-meta { color: red }" in sheet\n'
    before = {"a.html": '<p class="embed-meta">a</p>\n', "tests/test_a.py": test}
    assert warned(before, {"a.html": "<p>a</p>\n"}) == []


def test_a_new_test_checks_that_an_element_is_gone():
    test = {
        "tests/test_a.py": 'from shop import page\ndef test_a():\n    assert page().select_one(".embed-meta") is None\n'
    }
    before, after = {"a.html": '<p class="embed-meta">a</p>\n'}, {"a.html": "<p>a</p>\n"}
    assert warned(before, after | test) == []
    assert warned(before | test, after) == ["tests/test_a.py"]


def test_a_go_route_needs_no_first_slash():
    text = 'package a\n\nfunc f(r, h any) {\n\tr.POST("%s", h)\n}\n'
    before = {"a.go": text % "nodes/reload_proxy", "a.js": "fetch('/nodes/reload_proxy', { method: 'POST' })\n"}
    assert warned(before, {"a.go": text % "nodes/restart_proxy"}) == ["a.js"]
    assert warned(before, {"a.go": text % "/nodes/reload_proxy"}) == []


@pytest.mark.parametrize(("keyword", "paths"), [("export let", []), ("const", ["A.svelte"])])
def test_the_default_of_a_prop_is_not_its_signature(keyword, paths):
    text = f'<script lang="ts">\n{keyword} send = () => {{}}\n%s</script>\n'
    assert warned({"A.svelte": text % ""}, {"A.svelte": text % "send('a')\n"}) == paths


@pytest.mark.parametrize(("key", "paths"), [("token", []), ("note", ["b.ts"])])
def test_a_cast_adds_a_member(key, paths):
    row = "export interface Row {\n  id: number\n%s}\n"
    use = (
        f"import type {{ Row }} from './a'\nexport const f = (x: unknown) => (x as Row & {{ {key}?: string }}).token\n"
    )
    assert warned({"a.ts": row % "  token: string\n", "b.ts": use}, {"a.ts": row % ""}) == paths


@pytest.mark.parametrize(("use", "paths"), [("order.toLowerCase()", []), ("Order.DOWN", ["a.ts"])])
def test_an_enums_value_is_a_string(use, paths):
    text = "enum Order { UP = 'UP' }\nexport const f = (order: Order) => %s\n"
    assert warned({"a.ts": text % "order"}, {"a.ts": text % use}) == paths
