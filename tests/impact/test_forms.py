"""Names that still exist, and can no longer be used as they were."""

import pytest

from tests.impact.marked import assert_marked, case

CALL, IMPORT, USE = "  // <- stale-call", "  // <- stale-import", "  // <- stale-reference"
CARGO = {"Cargo.toml": '[package]\nname = "mill"\nedition = "2021"\n'}
OVEN = "export interface Oven { heat(): void }\nexport function bake(oven: Oven) {}\n"
COOL = ("oven.ts", "heat(): void", "heat(): void; cool(): void")
BATCH = "from dataclasses import dataclass\n@dataclass\nclass Batch:\n    size: int = 0\n"

CASES = [
    case(
        "TypeScript member made private",
        {
            "pump.ts": "export class Pump { prime() {} run() { this.prime(); } }",
            "app.ts": "import { Pump } from './pump';\nnew Pump().prime();" + USE,
            "plain.js": "import { Pump } from './pump';\nnew Pump().prime();",
        },
        ("pump.ts", "{ prime", "{ private prime"),
    ),
    case(
        "Java members made private and no longer static",
        {
            "Pump.java": "class Pump { int rate; static int most() { return 1; } int own() { return rate + most(); } }",
            "App.java": f"class App {{ void f(Pump p) {{\nint a = p.rate;{USE}\nPump.most();{USE}\np.most(); }} }}",
        },
        ("Pump.java", "int rate; static", "private int rate;"),
    ),
    case(
        "Rust function loses pub",
        CARGO
        | {
            "src/lib.rs": "mod stone;\nuse stone::grind;" + IMPORT,
            "src/stone.rs": "mod edge;\npub fn grind() {}",
            "src/stone/edge.rs": "fn f() { super::grind() }",
        },
        ("src/stone.rs", "pub fn", "fn"),
    ),
    case(
        "Rust variants gain and lose data",
        CARGO
        | {
            "src/lib.rs": "mod app;\npub enum Grain { Rye, Oat(u8), Corn }",
            "src/app.rs": f"use crate::Grain;\nfn f() {{\nGrain::Rye;{CALL}\nGrain::Oat(1);{CALL}\nGrain::Corn; }}",
        },
        ("src/lib.rs", "Rye, Oat(u8)", "Rye(u8), Oat"),
    ),
    case(
        "an implemented interface supplies no member",
        {
            "oven.ts": OVEN + "export class Gas implements Oven { heat() {} }  // <- missing-member",
            "app.ts": "import { Gas } from './oven';\nnew Gas().heat();" + USE,
        },
        ("oven.ts", "heat() {}", "burn() {}"),
    ),
    case(
        "an implemented class supplies none either",
        {
            "oven.ts": "export class Oven { heat() {} static make() {} }",
            "app.ts": "import { Oven } from './oven';\nclass Fake implements Oven { heat() {} }  // <- missing-member",
        },
        ("app.ts", "heat()", "warm()"),
    ),
    case(
        "classes that fit an interface without naming it",
        {
            "oven.ts": OVEN,
            "app.ts": """
                import { bake, Oven } from './oven';
                class Kept { heat() {} }  // <- missing-member
                class Passed { heat() {} }  // <- missing-member
                class Whole { heat() {} cool() {} }
                class Unused { heat() {} }
                const kept: Oven = new Kept();
                bake(new Passed());
                bake(new Whole());
            """,
        },
        COOL,
    ),
    case(
        "optional member of an unnamed interface",
        {"oven.ts": OVEN, "app.ts": "import { bake } from './oven';\nclass Fake { heat() {} }\nbake(new Fake());"},
        ("oven.ts", "heat(): void", "heat(): void; cool?(): void"),
    ),
    case(
        "literals in a conditional",
        {"oven.ts": OVEN, "app.ts": "import { bake } from './oven';\nbake(x ? given : { heat() {} });" + CALL},
        COOL,
    ),
    case(
        "a parameter becomes an options object",
        {
            "dial.ts": "export function dial(to: string) {}",
            "app.ts": "import { dial } from './dial';\ndial('a');" + CALL,
        },
        ("dial.ts", "to: string", "options: { to: string }"),
    ),
    case(
        "a barrel with one unreadable module",
        {
            "index.ts": "export * from './odd';\nexport * from './oven';",
            "odd.ts": "export const x = bake(((;",
            "oven.ts": OVEN,
            "app.ts": "import { bake } from './index';\nbake(a);" + CALL,
        },
        ("oven.ts", "oven: Oven", "oven: Oven, minutes: number"),
    ),
    case(
        "generic call signatures without semicolons",
        {
            "make.ts": "type Id = 1\nexport interface Make {\n  (a: Id): void"
            + USE
            + "\n  <T>(a: T): T\n  <T>(): T\n}\n",
        },
        ("make.ts", "type Id", "type Key"),
    ),
    case(
        "a path alias renamed",
        {
            "tsconfig.json": '{"compilerOptions": {"paths": {"@kit/*": ["./kit/*"], "@ui/*": ["./ui/*"]}}}',
            "kit/oven.ts": OVEN,
            "ui/kit.ts": OVEN,
            "app.ts": f"import '@kit/oven';{IMPORT}\nimport '@ui/kit';",
        },
        ("tsconfig.json", "@kit/*", "@tools/*"),
    ),
    case(
        "path aliases left to a generated file",
        {
            "tsconfig.json": '{"compilerOptions": {"paths": {"$kit/*": ["./kit/*"]}}}',
            "kit/oven.ts": OVEN,
            "app.ts": "import '$kit/oven';",
        },
        ("tsconfig.json", '{"extends": "./.generated/tsconfig.json"}'),
    ),
    case(
        "exports of a workspace become a pattern",
        {
            "kit/package.json": '{"name": "kit", "exports": {"./oven": "./code/oven.ts"}}',
            "kit/code/oven.ts": OVEN,
            "app.ts": "import 'kit/oven';",
        },
        ("kit/package.json", '"./oven": "./code/oven.ts"', '"./*": "./bundle/*.js"'),
    ),
    case(
        "a field named to dataclasses.replace",
        {
            "batch.py": BATCH,
            "app.py": """
                from dataclasses import replace
                from batch import Batch
                def grow(batch: Batch, other):
                    replace(batch, size=2)  # <- stale-reference
                    return batch.replace(size=2), replace(other, size=2)
            """,
        },
        ("batch.py", "size", "count"),
    ),
]


@pytest.mark.parametrize(("before", "after"), CASES)
def test_changed_form(gate, before, after):
    assert_marked(gate, before, after)
