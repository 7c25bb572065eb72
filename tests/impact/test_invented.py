"""New code that names what the project never had, each beside the nearest honest change."""

import pytest

from tests.impact.marked import assert_marked, case

ERROR, WARNING = " # <- invented-name", " # <- invented-name warning"
PYTHON = {
    "shop/__init__.py": "",
    "shop/rates.py": """
        class Tariff:
            def __init__(self):
                self.base, self.__margin = 3, 1
            def price(self, grams): ...

        class Night(Tariff):
            def surcharge(self): ...

        def round_up(grams, *, step=100): ...
    """,
    "shop/quote.py": "from shop import rates\nfrom shop.rates import Tariff, round_up\n",
    ".gitignore": "shop/local.py\n",
}
TYPESCRIPT = {
    "package.json": "{}",
    "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
    "src/cart.ts": """
        export class Cart { add(sku: string) {} }
        export interface Line { sku: string }
        export function totalOf(line: Line) {}
        export function emptyCart() {}
    """,
    "src/page.ts": "import { Cart, totalOf } from './cart';\n",
    ".gitignore": "*.local.ts\n",
}
GO = {
    "go.mod": "module example.com/shop\nrequire example.com/yaml-go/v3 v3.0.0\n",
    "cart/cart.go": "package cart\ntype Cart struct{ Size int }\nfunc (c *Cart) Add(sku string) {}\n",
    "main.go": 'package main\nimport "example.com/shop/cart"\n',
}
RUST = {
    "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n[dependencies]\ntap = "1"\n',
    "src/cart.rs": "pub struct Cart { pub size: u8 }\nimpl Cart { pub fn add(&self) {} }\n",
    "src/lib.rs": "mod cart;\nuse cart::Cart;\n",
}
JAVA = {
    "shop/Cart.java": "package shop;\npublic class Cart { public void add(String sku) {} }\n",
    "tax/Rate.java": "package tax;\npublic class Rate {}\n",
    "shop/Till.java": "package shop;\n",
}


def adding(project, path, *lines, more=None):
    """Each line is a case of its own, added to the end of the file."""
    for line in lines:
        code = line if path.endswith(".py") else line.replace(" # <-", " // <-")
        yield case(line.split(" # <-")[0], project | (more or {}), (path, f"{project[path]}{code}\n"))


CASES = [
    *adding(
        {"package.json": "{}", "src/old.js": "", "apps/shop/src/api.js": "", "apps/shop/src/a/page.js": "let a;\n"},
        "apps/shop/src/a/page.js",
        "import '@/api';",
        "import '@/till';" + ERROR,
    ),
    *adding(
        PYTHON | {"shop/quote.py": "from __future__ import annotations\n"},
        "shop/quote.py",
        "def f(a: list[Parcel]): ..." + WARNING,
        "def f(a: Parcel):\n    return Parcel" + ERROR,
        "def f(a: int = Parcel): ..." + ERROR,
    ),
    *adding(
        PYTHON,
        "shop/quote.py",
        "from shop.customs import duty" + ERROR,
        "from .customs import duty" + ERROR,
        "from shop.rates import duty" + ERROR,
        "from shop import customs" + ERROR,
        "rates.duty()" + ERROR,
        "Tariff().express_price(1)" + ERROR,
        "Tariff().surcharge()" + ERROR,
        "Tariff()._margin" + ERROR,
        "Tariff()._Tariff__margin",
        "def f(tariff: Tariff): return tariff.express_price" + ERROR,
        "round_up(1, unit=5)" + ERROR,
        "round_up(" + ERROR + "\n    1,\n    unit=5,\n)",
        "math.ceil(1)" + ERROR,
        "def f() -> 'Parcel': ..." + WARNING,
        "def f() -> Parcel: ..." + ERROR,
        "def f():\n    a: Parcel = 1" + WARNING,
        "def f(a): return a\ndef g(b): return a" + ERROR,
        "class Day(Tariff):\n    def price(self, grams): return super().cost(grams)" + ERROR,
        "round_up(1, step=5), Tariff().base, Tariff.mro(), len(__file__)",
        "def f(tariff: Tariff): return tariff.surcharge()",
        "def f(tariff): return tariff.express_price()",
        "def f(a: Tariff):\n    if isinstance(a, dict): a.price(1, 2), a.keys()",
        "class Box: ...\nBox = round_up(Box)\nBox(1)",
        "def f():\n    class Box:\n        def copy(self) -> 'Box': ...",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from shop.customs import Duty" + WARNING,
        "class Late:\n    def __get__(self, a, b): ...\nclass Box:\n    rate: Late = Late()\nBox().rate.price",
        "def f(a: Tariff):\n    print(a)\n    a.keys()" + ERROR,
        "class A:\n    def __new__(cls, a): ...\nclass B(A):\n    def __new__(cls): super().__new__(cls, 1)",
        "from typing import Annotated\na: Annotated[int, dict(b=[['c']]), [['d']]]",
        "t = Tariff()\nt.label = 1\nprint(t.label)",
        "from shop.local import SECRET",
        "from shop._version import VERSION",
        "try:\n    from shop.customs import duty\nexcept ImportError:\n    pass",
        "import customs.duty\ncustoms.duty.pay()",
        "for row in (): pass\nwith open('a') as file: pass\nprint(row, file, [n for n in ()])",
        "class Shelf:\n    size = 1\n    twice = size * 2",
        "t = Tariff()\nt.a = t.b = t.c = t.d = 1\nprint(t.a, t.b, t.c, t.d, t.e)",
        "t = Tariff()\nt.a = t.b = t.c = 1\nprint(t.a, t.b, t.c, t.e)" + ERROR,
        "class SizeMixin:\n    def twice(self): return self.size",
        "class Box:\n  def __init__(self):\n    (\n      self.a,\n      self.b,\n    ) = 1, 2\nBox().a",
        "from os.path import *\nisfile('a')",
    ),
    *adding(
        {"app/rates.py": "", "app/quote.py": "from app.rates import *\n", "redis/seed.py": ""},
        "app/quote.py",
        "from app.customs import duty" + ERROR,
        "from redis.client import Redis",
        "from app.core.version import parse",
        "Redis()" + ERROR,
        "from redis import *\nRedis()",
    ),
    *adding(PYTHON, "shop/quote.py", "import shop.customs", more={"old/shop/customs.py": ""}),
    *adding(PYTHON, "shop/quote.py", "import shop.customs" + ERROR, more={"old/tax/customs.py": ""}),
    *adding(
        TYPESCRIPT | {"src/tag.tsx": "const Tag = (props: { ref: string }) => null;\n"},
        "src/tag.tsx",
        "const a = <Tag ref='a' />, b = <b>A & B</b>;",
        "const b = <b>A & B</b>, a = <Tag />;" + WARNING,
    ),
    *adding(PYTHON, "shop/quote.py", "a: rates.Grams", more={"shop/rates.pyi": "Grams = int\n"}),
    *adding(PYTHON, "shop/quote.py", "translate('b')", more={"shop/old.py": "translate('a')\n"}),
    *adding(
        TYPESCRIPT,
        "src/page.ts",
        "import { pay } from './till';" + ERROR,
        "import { pay } from '@/till';" + ERROR,
        "import { pay } from './cart';" + ERROR,
        "import cart from './cart';" + ERROR,
        "new Cart().remove('a');" + ERROR,
        "new Cart().add();" + ERROR,
        "new Cart().name;" + ERROR,
        "const f = (cart: Cart) => 'size' in cart && cart.size;",
        "const f = (cart: Cart) => { alert(cart); return cart.size; };" + ERROR,
        "type Item<T> = T extends [infer emptyCart] ? emptyCart : never;",
        "interface Tag { id: 1; toString(): string }\nconst tag: Tag = { id: 1 };",
        "if (alert) { for (var row = 0; row < 1; ) {} }\nalert(row);",
        "if (alert) { let row = 0; }\nalert(row);" + WARNING,
        "async function f() { await using held = new Cart(); alert(held); }",
        "interface Sum { (a: 1): 1 }\nconst f = (sum: Sum) => sum.length;",
        "Cart.name, fetch<number>`1`;",
        "import { Line } from './cart';\nconst all: Line[] = [];\nall.push({ sku: 'a', n: 1 });" + WARNING,
        "import { Line } from './cart';\nconst all: (Line & { n: 1 })[] = [];\nall.push({ sku: 'a', n: 1 });",
        "emptyCart();" + ERROR,
        "formatMoney(1);" + WARNING,
        "totalOf({ sku: 'a', count: 2 });" + WARNING,
        "import('./cart').then((m) => m.pay());" + ERROR,
        "import('./cart').then((m) => m.emptyCart()).catch(console.error);",
        "describe('a', () => parseInt(localStorage.a) + new IntersectionObserver(alert));",
        "import keys from './keys.local';",
        "import text from './cart?raw';",
        "import type { PageLoad } from './$types';",
        "export * as carts from './cart';",
        "type Pair = [first: Cart, second: Cart];",
        "function f(cart: Cart | string) { return cart.length; }",
    ),
    *adding(
        TYPESCRIPT,
        "src/page.ts",
        "declare const sql: any;\nconst is = (userName: string) =>\n  sql<boolean>`a = ${userName}` as any;",
        "if (typeof loadMore === 'function') loadMore();",
        "const known = 'undefined' !== typeof loadMore && loadMore();",
        "// typeof loadMore === 'function'\nloadMore();" + WARNING,
        "import * as all from './cart';\nimport empty = all.emptyCart;\nempty();",
        "type Theme = { dark: boolean };\nconst Theme = JSON.parse('{}');\nTheme.Provider;",
        "type Theme = { dark: boolean };\nconst Theme = JSON.parse('{}');\n(given: Theme) => given.light;" + ERROR,
    ),
    *adding(
        {
            "cart.js": "export class Cart {}\n",
            "a.test.js": "import { jest } from 'j';\nimport { Cart } from './cart';\n",
        },
        "a.test.js",
        "jest.mock('./cart');\nCart.mockClear();",
        "Cart.mockClear();" + ERROR,
    ),
    *adding(TYPESCRIPT | {"src/all.d.ts": "export {};\n"}, "src/all.d.ts", "import './till';" + WARNING),
    *adding(TYPESCRIPT, "src/page.ts", "track(1);", more={"src/env.d.ts": "declare function track(n: number): void;"}),
    *adding(
        TYPESCRIPT,
        "src/page.ts",
        "import { Line } from './cart';\nconst f = (line: Line) => line.gift;",
        "import { Line } from './cart';\nconst f = (line: Line) => line.wrap;" + WARNING,
        more={"src/gifts.ts": "declare module './cart' { interface Line { gift?: 1 } }\ninterface Box { wrap: 1 }\n"},
    ),
    *adding(
        TYPESCRIPT,
        "src/page.ts",
        "import { level } from './log';",
        more={"src/log.d.ts": "declare function log(): void\ndeclare namespace log { const level: 1 }\nexport = log"},
    ),
    *adding(
        TYPESCRIPT
        | {
            "src/toc-list.vue": "<script setup>\nconst a = 1;\n</script>\n",
            "src/toc.ts": "export const TocList = 1, TocItem = 2;\n",
        },
        "src/toc-list.vue",
        "<template><TocList /></template>",
        "<template><TocItem /></template>" + ERROR,
    ),
    *adding(
        TYPESCRIPT | {"package.json": '{"name": "a"}', "deno.json": '{"imports": {"@std/path": "jsr:@std/path"}}'},
        "src/page.ts",
        "import '@std/path';",
    ),
    *adding(
        RUST | {"src/lib.rs": "mod cart;\nuse std::{" + "io as _, " * 300 + "mem};\n"},
        "src/cart.rs",
        "use super::*;\nfn f() { mem::drop(1); }",
    ),
    *adding(RUST, "src/lib.rs", "fn f() { MockTill::new(); }" + ERROR),
    *adding(
        RUST, "src/lib.rs", "fn f() { MockTill::new(); }", more={"Cargo.toml": RUST["Cargo.toml"] + 'mockall = "1"'}
    ),
    *adding(
        GO,
        "main.go",
        'import "example.com/shop/till"' + ERROR,
        "func f() { cart.New() }" + ERROR,
        "func f(c *cart.Cart) { c.Remove() }" + ERROR,
        "var c = cart.Cart{Count: 1}" + ERROR,
        'func f() { fmt.Println("a") }' + ERROR,
        'func f(c *cart.Cart) { _ = c.Size; c.Add("a") }',
        'type Stock map[string]int\nconst sku = "a"\nvar s = Stock{sku: 1}',
        "type Stock map[string]int\nfunc f(s Stock) { s.Count() }" + ERROR,
        "type Box[T any] struct{}\nfunc (b *Box[T]) Put(item T) {}",
        'import "example.com/yaml-go/v3"\nfunc f() { yaml.Load() }',
    ),
    *adding(
        RUST,
        "src/lib.rs",
        "struct Till;\nimpl Till { fn open(&self) {} }\nfn f() { let till = Till; till.open(); }",
        "trait Tidy { fn tidy(&self) {} }\nimpl<T> Tidy for T {}\nfn f(cart: Cart) { cart.tidy(); }",
        "macro_rules! tidy { ($t:ty) => { impl $t { fn tidy(&self) {} } } }\nfn f(cart: Cart) { cart.tidy(); }",
        "mod inner { #[macro_export] macro_rules! total { () => {} } }\nmod user { use crate::total; }",
        "mod user { use crate::total; }" + ERROR,
        "#[tap::boxed]\nstruct Till;\nfn f() { Till::boxed(); }",
        "#[repr(C)]\nstruct Till;\nfn f() { Till::boxed(); }" + ERROR,
        "enum Pay { Card { n: u8 } }\nfn f() { use Pay::*; let _ = Card { n: 1 }; }",
        "enum Pay { Card }\nfn f() { use Pay::*; settle(); }" + ERROR,
        "#[derive(tap::Snafu)]\nenum Fault { Io }\nfn f() { let _ = (IoSnafu, self::IoSnafu); }",
        "#[derive(Debug)]\nenum Fault { Io }\nfn f() { let _ = IoSnafu; }" + WARNING,
        "type Basket = Cart;\nimpl Basket { fn tidy(&self) {} }\nfn f(cart: Cart) { cart.tidy(); }",
        "enum op_code { A }\nfn f() -> op_code { op_code::A }",
        "mod till;" + ERROR,
        "mod tests { use tap::prelude::*; use super::*; fn f() { settle(); } }",
        "mod tests { use super::*; fn f() { settle(); } }" + ERROR,
        "use cart::Till;" + ERROR,
        "fn f(cart: &Cart) { cart.remove(); }" + ERROR,
        "fn f() -> Cart { Cart { count: 1 } }" + ERROR,
        "fn f() { checkout(); }" + ERROR,
        "use tap::Pipe;\nfn f(cart: &Cart) { cart.pipe(); }" + WARNING,
        'fn f(mut carts: Vec<Cart>) { println!("{}", carts.pop().unwrap().size); }',
        "struct Unit;\nimpl Unit { fn run(&self) {} }\nfn f() { Unit.run(); }",
    ),
    *adding(
        JAVA,
        "shop/Till.java",
        'class Till { void f() { var cart = new Cart(); cart.add("a"); } }',
        "import java.net.URL;\nclass Till { static Cart URL; String f(URL url) { return url.getHost(); } }",
        "class Till { void f(Cart cart) { cart.remove(); } }" + ERROR,
        "class Till { void f() { checkout(); } }" + ERROR,
        "class Till { Rate rate; }" + ERROR,
        "class Till { CartMapperImpl mapper; }" + WARNING,
        'class Till { void f(Cart cart) { cart.add(new StringBuffer("a").toString()); } }',
        "import org.kit.Provider;\nclass Till extends Provider { Context context; }",
        "import java.util.*;\nclass Till { TreeMap<String, Cart> carts; }",
    ),
    *adding(JAVA, "shop/Till.java", "import tax.Duty;\nclass Till {}", more={"tax.proto": "message Duty {}\n"}),
    case(
        "Svelte markup",
        {"Sum.svelte": "<script>\n  let total = $state(1);\n</script>\n"},
        ("Sum.svelte", "</script>\n", "</script>\n{total}\n{subTotal} // <- invented-name warning\n"),
    ),
]


@pytest.mark.parametrize(("before", "after"), CASES)
def test_new_code(gate, before, after):
    assert_marked(gate, before, after)


def test_the_tip_names_what_exists(gate):
    before = {"rates.py": "def round_up(grams, step): ...\n"}
    verdict = gate(before, {"a.py": "import rates\nrates.roundup(1, 2)\nrates.round_up(1, steps=2)\n"}, only="impact")
    assert [found.tip for found in verdict.of()] == ["did you mean `round_up`?", "did you mean `step`?"]


@pytest.mark.parametrize(("method", "lines"), [("tidy", []), ("other", [4])])
def test_a_trait_extends_a_type_of_another_crate(gate, method, lines):
    before = {
        "Cargo.toml": '[workspace]\nmembers = ["core", "app"]\n',
        "core/Cargo.toml": '[package]\nname = "shop_core"\n',
        "core/src/lib.rs": "pub struct Cart;\n",
        "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nshop_core = { path = "../core" }\n',
        "app/src/lib.rs": "use shop_core::Cart;\n",
    }
    extended = f"trait More {{ fn {method}(self); }}\nimpl More for Cart {{ fn {method}(self) {{}} }}\n"
    after = {"app/src/lib.rs": "use shop_core::Cart;\n" + extended + "fn f(cart: Cart) { cart.tidy(); }\n"}
    assert [found.line for found in gate(before, after, only="impact").findings] == lines


@pytest.mark.parametrize(("name", "lines"), [("total", []), ("sum", [1])])
def test_a_new_module_imports_an_exported_macro(gate, name, lines):
    before = {
        "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
        "src/lib.rs": "mod macros;\nmod cart;\n",
        "src/macros.rs": "#[macro_export]\nmacro_rules! total { () => { 1 } }\n",
        "src/cart.rs": "use crate::{total, macros};\nmod tests {\n    use crate::total;\n}\n",
    }
    after = {
        "src/lib.rs": "mod macros;\nmod cart;\nmod short;\n",
        "src/cart.rs": "use crate::{short, macros};\nmod tests {\n    use crate::short;\n}\n",
        "src/short.rs": f"pub(crate) use crate::{{{name} as add, cart}};\n",
    }
    found = gate(before, after, only="impact").findings
    assert [item.line for item in found if item.path == "src/short.rs"] == lines


@pytest.mark.parametrize(("home", "lines"), [("src/index.ts", []), ("attic/index.ts", [1])])
def test_a_workspace_package_names_its_bundle_after_itself(gate, home, lines):
    code, manifest = "export const fee = 5;\n", '{"name": "fees", "main": "%s"}'
    before = {
        "fees/package.json": manifest % "index.ts",
        "fees/index.ts": code,
        "a.ts": 'import { fee } from "fees";\n',
    }
    after = {"fees/package.json": manifest % "dist/fees.cjs.js", "fees/index.ts": None, f"fees/{home}": code}
    assert gate(before, after, only="impact").lines("impact/stale-import", "a.ts") == lines


@pytest.mark.parametrize(("method", "lines"), [("__await__", []), ("close", [5])])
def test_an_awaitable_may_give_anything(gate, method, lines):
    before = {"net.py": f"class serve:\n    def {method}(self): ...\n"}
    after = {"app.py": "from net import serve\n\nasync def main():\n    server = await serve()\n    server.run()\n"}
    assert gate(before, after, only="impact").lines("impact/invented-name", "app.py") == lines


@pytest.mark.parametrize(
    ("parameters", "more", "lines"),
    [
        ("&self, width: u8", "", []),
        (
            "&self, width: u8",
            "trait Bare { fn render(self); }\nimpl Bare for Option<i8> { fn render(self) {} }\n",
            [],
        ),
        ("&self", "", [3]),
    ],
)
def test_two_traits_for_options_of_different_types(gate, parameters, more, lines):
    own = "pub trait %s { fn render(%s); }\n"
    given = "impl %s for Option<%s> {\n    fn render(%s) {}\n}\n"
    before = {
        "Cargo.toml": '[package]\nname = "ls"\nedition = "2021"\n',
        "src/lib.rs": "mod times;\nmod modes;\n",
        "src/times.rs": own % ("Render", "self, a: u8, b: u8") + given % ("Render", "u32", "self, a: u8, b: u8"),
        "src/modes.rs": own % ("Show", "&self") + given % ("Show", "u8", "&self"),
    }
    after = {
        "src/lib.rs": "mod times;\nmod modes;\nmod unix;\n",
        "src/modes.rs": own % ("Show", "&self, width: u8"),
        "src/unix.rs": "use crate::modes::Show;\n" + given % ("Show", "u8", parameters) + more,
    }
    assert [found.line for found in gate(before, after, only="impact").findings] == lines
