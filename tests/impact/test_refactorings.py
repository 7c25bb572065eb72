"""Whole refactorings, finished and unfinished."""

import pytest

from tests.impact.marked import assert_marked, case

BASE = """
    import abc

    class Job(abc.ABC):
        retries = 3

        def __init__(self, name):
            self.name = name

        def start(self):
            self.prepare()

        def prepare(self):
            pass

        @classmethod
        def build(cls, spec):
            return cls(spec)
    """
STORE = "export interface Store {\n  get(key: string): string;\n}\n"


def job(title, source, *edits):
    return case(title, {"base.py": BASE, "app.py": "from base import Job\n" + source}, *edits)


CASES = [
    job(
        "hook renamed with its caller",
        "class Mail(Job):\n    def prepare(self):  # <- stale-override warning\n"
        "        super().prepare()  # <- stale-reference",
        ("base.py", "prepare", "set_up"),
    ),
    job(
        "hook renamed everywhere",
        "class Mail(Job):\n    def prepare(self):\n        super().prepare()",
        ("base.py", "prepare", "set_up"),
        ("app.py", "prepare", "set_up"),
    ),
    job(
        "override removed, and the base serves",
        "class Mail(Job):\n    def prepare(self): ...\nMail('a').prepare()",
        ("app.py", "def prepare(self): ...", "pass"),
    ),
    job(
        "implementation of an abstract method removed",
        "import abc\nclass A(abc.ABC):\n    @abc.abstractmethod\n    def f(self): ...\n"
        "class B(A):  # <- missing-member\n    def f(self): pass",
        ("app.py", "def f(self): pass", "pass"),
    ),
    case(
        "a mixin's stub removed, which the class beside it supplies",
        {
            "mixin.py": "class Logs:\n    def name(self): ...\n    def log(self):\n        return self.name()",
            "named.py": "class Named:\n    def name(self): ...",
            "both.py": "from mixin import Logs\nfrom named import Named\nclass Both(Named, Logs): ...",
        },
        ("mixin.py", "    def name(self): ...\n", ""),
    ),
    case(
        "a class merged with an interface",
        {"s.ts": STORE, "a.ts": "import { Store } from './s';\ninterface M extends Store {}\nclass M {}"},
        ("s.ts", "string;\n", "string;\n  clear(): void;\n"),
    ),
    job("class constant", "Job.retries  # <- stale-reference", ("base.py", "retries", "attempts")),
    job(
        "class method through a subclass",
        "class M(Job): ...\nM.build(1)  # <- stale-call",
        ("base.py", "cls, spec", "cls, spec, log"),
    ),
    job(
        "explicit base call",
        "class M(Job):\n    def __init__(self):\n        Job.__init__(self, 'm')  # <- stale-call",
        ("base.py", "self, name)", "self, name, queue)"),
        ("base.py", "cls(spec)", "cls(spec, None)"),
    ),
    job(
        "cooperative mixin",
        "class Mixin:\n    def __init__(self):\n        super().__init__('m')\nclass M(Mixin, Job): ...\nM()",
        ("base.py", "self, name)", "self, name, queue=None)"),
    ),
    job(
        "attribute became a property",
        "Job('a').name",
        ("base.py", "self.name = name", "self._name = name\n    @property\n    def name(self): ..."),
    ),
    job(
        "method became static",
        "Job('a').prepare()",
        ("base.py", "def prepare(self)", "@staticmethod\n    def prepare()"),
    ),
    job(
        "old name kept in the class",
        "Job('a').prepare()",
        ("base.py", "def prepare(self):\n        pass", "def set_up(self): ...\n    prepare = set_up"),
    ),
    job(
        "class renamed, alias kept",
        "class M(Job): ...\nJob('a').start()",
        ("base.py", "class Job", "class Task"),
        ("base.py", "cls(spec)", "cls(spec)\nJob = Task"),
    ),
    job("class became a factory", "Job('a')", ("base.py", "def Job(name): ...")),
    job("moved, with a shim", "Job('a').start()", ("core.py", BASE), ("base.py", "from core import *")),
    job("moved, with a lazy shim", "Job('a')", ("core.py", BASE), ("base.py", "def __getattr__(name): ...")),
    case(
        "feature removed with its tests",
        {"lib.py": "def f(): ...", "test_lib.py": "from lib import f"},
        ("lib.py", None),
        ("test_lib.py", None),
    ),
    case(
        "package renamed",
        {
            "old/__init__.py": "from .a import f\n",
            "old/a.py": "def f(): ...\n",
            "main.py": "import old.a  # <- stale-import",
        },
        ("old/__init__.py", None),
        ("old/a.py", None),
        ("new/__init__.py", "from .a import f\n"),
        ("new/a.py", "def f(): ...\n"),
    ),
    case(
        "moved to a src layout",
        {"pkg/__init__.py": "", "pkg/a.py": "def f(): ...", "tests/test_a.py": "from pkg.a import f\nf()"},
        ("pkg/__init__.py", None),
        ("pkg/a.py", None),
        ("src/pkg/__init__.py", ""),
        ("src/pkg/a.py", "def f(): ..."),
    ),
    case(
        "now a namespace package",
        {"p/__init__.py": "", "p/a.py": "", "m.py": "from p import a"},
        ("p/__init__.py", None),
    ),
    case(
        "scripts of the same name",
        {
            "a/util.py": "def f(): ...",
            "b/util.py": "def f(): ...",
            "a/run.py": "from util import f  # <- stale-import",
            "b/run.py": "from util import f",
        },
        ("a/util.py", "f()", "g()"),
    ),
    case(
        "a module named like a standard one",
        {"p/__init__.py": "", "p/json.py": "def loads(): ...", "p/a.py": "from json import loads"},
        ("p/json.py", None),
    ),
    case(
        "fallback import",
        {
            "p/__init__.py": "",
            "p/fast.py": "def f(): ...",
            "p/a.py": "try:\n    from .fast import f\nexcept ImportError:\n    def f(): ...\nf()",
        },
        ("p/fast.py", None),
    ),
    case(
        "stale fallback of a working import",
        {
            "old.py": "X = 1",
            "new.py": "X = 1",
            "a.py": "try:\n    from new import X\nexcept ImportError:\n    from old import X",
        },
        ("old.py", None),
    ),
    case(
        "asynchronous method",
        {
            "a.py": "class A:\n    def f(self):\n        return 1\n    def g(self):\n"
            "        x = self.f()  # <- stale-await\n        return x + 1"
        },
        ("a.py", "def f", "async def f"),
    ),
    case(
        "asynchronous generator",
        {
            "a.py": "def rows():\n    yield 1",
            "b.py": "from a import rows\nfor row in rows(): ...  # <- stale-await\nasync def f():\n"
            "    async for row in rows(): ...",
        },
        ("a.py", "def rows", "async def rows"),
    ),
    case(
        "interface method gains a parameter",
        {
            "s.ts": STORE,
            "a.ts": "import { Store } from './s';\n"
            "export class M implements Store { get(key: string) { return key; } }\n"
            "const f = (s: Store) => s.get('a');  // <- stale-call",
        },
        ("s.ts", "key: string", "key: string, fresh: boolean"),
    ),
    case(
        "required through an extended interface",
        {
            "s.ts": STORE,
            "t.ts": "import { Store } from './s';\nexport interface Big extends Store {}",
            "a.ts": "import { Big } from './t';\n"
            "class M implements Big { get() { return ''; } }  // <- missing-member\n"
            "const o: Big = { get: () => '' };  // <- stale-call",
        },
        ("s.ts", "string;\n", "string;\n  clear(): void;\n"),
    ),
    case(
        "supplied by the base class",
        {
            "s.ts": STORE,
            "a.ts": "import { Store } from './s';\nclass B { clear() {} }\n"
            "class M extends B implements Store { get = () => ''; }",
        },
        ("s.ts", "string;\n", "string;\n  clear(): void;\n"),
    ),
    case(
        "interface became a type",
        {"s.ts": STORE, "a.ts": "import { Store } from './s';\nconst f = (s: Store) => s.get('a');"},
        ("s.ts", "interface Store", "type Store ="),
    ),
    case(
        "exports gathered at the end",
        {"s.ts": "export const a = 1;\nexport function f() {}", "a.ts": "import { a, f } from './s';"},
        ("s.ts", "const a = 1;\nconst g = () => {};\nexport { a, g as f };"),
    ),
    case(
        "left out of the export list",
        {
            "s.js": "function f() {}\nfunction g() {}\nmodule.exports = { f, g };",
            "a.js": "const s = require('./s');\ns.f();\ns.g();  // <- stale-reference",
        },
        ("s.js", "f, g", "f"),
    ),
    case(
        "function defined away, still exported",
        {
            "s.js": "function f() {}\nmodule.exports = { f };  // <- stale-reference",
            "a.js": "const { f } = require('./s');",
        },
        ("s.js", "function f", "function g"),
    ),
    case(
        "single export became an object",
        {"s.js": "function f() {}\nmodule.exports = f;", "a.js": "const f = require('./s');\nf();  // <- stale-call"},
        ("s.js", "= f;", "= { f };"),
    ),
    case(
        "CommonJS became an ES module",
        {"s.js": "exports.f = () => 1;", "a.js": "import { f } from './s.js';"},
        ("s.js", "export const f = () => 1;"),
    ),
    case(
        "moved behind the same alias",
        {
            "tsconfig.json": '{"compilerOptions": {"paths": {"@db": ["./old.ts"]}}}',
            "old.ts": "export const a = 1;",
            "a.ts": "import { a } from '@db';",
        },
        ("old.ts", None),
        ("new.ts", "export const a = 1;"),
        ("tsconfig.json", "old", "new"),
    ),
    case(
        "object became a single export",
        {
            "s.js": "function f() {}\nmodule.exports = { f };",
            "a.js": "const { f } = require('./s');  // <- stale-import",
        },
        ("s.js", "= { f };", "= f;"),
    ),
]


@pytest.mark.parametrize(("before", "after"), CASES)
def test_refactoring(gate, before, after):
    assert_marked(gate, before, after)
