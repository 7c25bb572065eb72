import pytest

from tests.impact.marked import assert_marked, case

LIB = {"pkg/__init__.py": "", "pkg/lib.py": "LIMIT = 3\n\ndef load(path):\n    return path\n"}
RENAME = ("pkg/lib.py", "def load", "def read")
RECLASSED = ("app.py", "class A", "class B")
GONE = ("pkg/lib.py", None)
SHAPE = "class Shape:\n    def area(self):\n        return 1\n"
AREA = ("shape.py", "def area", "def surface")


def user(title, source, *edits):
    return case(title, LIB | {"app.py": source}, *(edits or [RENAME]))


def receiver(title, source, *edits):
    return case(title, {"shape.py": SHAPE, "app.py": "from shape import Shape\n" + source}, *(edits or [AREA]))


CASES = [
    user("aliased import", "from pkg.lib import load as get  # <- stale-import\nget(1)"),
    user("import over lines", "from pkg.lib import (\n    LIMIT,\n    load,  # <- stale-import\n)"),
    user("dotted module", "import pkg.lib\npkg.lib.load(1)  # <- stale-reference"),
    user("import in a function", "def f():\n    from pkg.lib import load  # <- stale-import\n    return load(1)"),
    user("module in a function", "def f():\n    from pkg import lib\n    return lib.load  # <- stale-reference"),
    user("star import", "from pkg.lib import *\nload(1)  # <- stale-reference"),
    user("f-string", "from pkg import lib\nf'{lib.load(1)}'  # <- stale-reference"),
    user(
        "star import beside an unknown one", "from pkg.lib import *\nfrom numpy import *\nload(1)", ("pkg/lib.py", "")
    ),
    user("caught import", "try:\n    from pkg.lib import load\nexcept ImportError:\n    load = None"),
    user(
        "import raised again", "try:\n    from pkg.lib import load  # <- stale-import\nexcept ImportError:\n    raise"
    ),
    user("probed", "from pkg import lib\nif hasattr(lib, 'load'):\n    lib.load(1)"),
    user("module getattr", "from pkg.lib import load", ("pkg/lib.py", "def load(path)", "def __getattr__(path)")),
    user("now imported", "from pkg.lib import load", ("pkg/lib.py", "from json import load\n")),
    user("now a global", "from pkg.lib import LIMIT", ("pkg/lib.py", "def f():\n    global LIMIT\n    LIMIT = 1\n")),
    user("now unpacked", "from pkg.lib import LIMIT", ("pkg/lib.py", "LIMIT = 3", "LOW, LIMIT = 1, 3")),
    user("now conditional", "from pkg.lib import LIMIT", ("pkg/lib.py", "LIMIT = 3", "if True:\n    LIMIT = 3")),
    user("comprehension variable", "from pkg import lib\n[lib.load for lib in ()]"),
    user("lambda parameter", "from pkg import lib\nf = lambda lib: lib.load"),
    user(
        "captured by match", "from pkg import lib\ndef f(x):\n    match x:\n        case [lib]:\n            lib.load"
    ),
    user("default of a shadowing parameter", "from pkg import lib\ndef f(lib=lib.load): ...  # <- stale-reference"),
    user(
        "class name before it is bound",
        "from pkg import lib\nclass A:\n    x = lib.load  # <- stale-reference\n    lib = 1",
    ),
    user("class name after it is bound", "from pkg import lib\nclass A:\n    lib = make()\n    x = lib.load"),
    user("newly written", "", RENAME, ("app.py", "from pkg.lib import load  # <- stale-import\n")),
    user("never defined", "", ("app.py", "from pkg.lib import save  # <- invented-name\n")),
    user("perhaps compiled", "", ("app.py", "from pkg import _speedups\n"), ("src/speedups.c", "\n")),
    user("rebound by a loop", "from pkg import lib\nfor lib in others:\n    lib.load(1)"),
    case(
        "submodule in __all__",
        LIB | {"pkg/__init__.py": "from . import lib\n__all__ = ['lib']"},
        ("pkg/__init__.py", "from . import lib", ""),
    ),
    case(
        "enum by name",
        {"a.py": "from enum import Enum\nclass Hue(Enum):\n    RED = 1\nHue['RED']  # <- stale-string"},
        ("a.py", "RED =", "TAN ="),
    ),
    receiver(
        "value of a mapping", "def f(d: dict[str, Shape]):\n    for _, s in d.items(): s.area()  # <- stale-reference"
    ),
    receiver("key of a mapping", "def f(d: dict[str, Shape]):\n    for s in d: s.area()"),
    receiver("default", "def f(s: Shape | None):\n    t = s or Shape()\n    t.area()  # <- stale-reference"),
    user("module deleted", "import pkg.lib  # <- stale-import\nfrom pkg import lib  # <- stale-import", GONE),
    user("module became a package", "from pkg.lib import load", GONE, ("pkg/lib/__init__.py", LIB["pkg/lib.py"])),
    user(
        "package lacks a name of the module",
        "from pkg.lib import LIMIT  # <- stale-import",
        GONE,
        ("pkg/lib/__init__.py", "def load(path): ..."),
    ),
    user("module now generated", "from pkg.lib import load", GONE, (".gitignore", "pkg/lib.py\n")),
    user("import dropped, name still used", "import os\nos.sep  # <- stale-reference", ("app.py", "import os\n", "")),
    user(
        "import moved into the function",
        "import os\ndef f():\n    os.sep",
        ("app.py", "def f():\n    import os\n    os.sep"),
    ),
    user("hid a builtin", "def open(p): ...\nopen(1)", ("app.py", "def open(p): ...\n", "")),
    user(
        "star import dropped",
        "from pkg.lib import *\nload(1)  # <- stale-reference",
        ("app.py", "from pkg.lib import *\n", ""),
    ),
    user(
        "left out of __all__",
        "from pkg.lib import *\nload(1)  # <- stale-reference",
        ("pkg/lib.py", "LIMIT = 3", "__all__ = []"),
    ),
    case(
        "re-export dropped",
        LIB | {"pkg/__init__.py": "from .lib import load\n", "pkg/sub.py": "from . import load  # <- stale-import"},
        ("pkg/__init__.py", ""),
    ),
    case(
        "through a star re-export",
        LIB | {"pkg/__init__.py": "from .lib import *\n", "app.py": "from pkg import load  # <- stale-import"},
        RENAME,
    ),
    case(
        "only the first broken link of a chain",
        LIB | {"pkg/__init__.py": "from .lib import load  # <- stale-import\n", "app.py": "from pkg import load"},
        RENAME,
    ),
    case(
        "namespace package in src",
        {"src/ns/a/lib.py": "def load(): ...", "tests/test_a.py": "from ns.a.lib import load  # <- stale-import"},
        ("src/ns/a/lib.py", "load", "read"),
    ),
    case(
        "another project of a monorepo",
        {
            "libs/core/src/core/__init__.py": "def load(): ...",
            "apps/web/main.py": "from core import load  # <- stale-import",
        },
        ("libs/core/src/core/__init__.py", "load", "read"),
    ),
    case(
        "a file that moved, with its relative import",
        LIB | {"pkg/job.py": "from .lib import load\n\nprint(load(1), 'a job')\n"},
        ("pkg/job.py", None),
        ("pkg/jobs/job.py", "from .lib import load  # <- stale-import\n\nprint(load(1), 'a job')\n"),
    ),
    case(
        "vendored copy replaced by the package",
        {"six.py": "PY3 = True", "app.py": "import six", "requirements.txt": ""},
        ("six.py", None),
        ("requirements.txt", "six\n"),
    ),
    case(
        "import cycle",
        {"a.py": "from b import *\nx = 1", "b.py": "from a import *\nx  # <- stale-reference"},
        ("a.py", "x = 1", ""),
    ),
    receiver("chained construction", "Shape().area()  # <- stale-reference"),
    receiver("optional annotation", "def f(s: 'Shape | None'):\n    s.area()  # <- stale-reference"),
    receiver("result of a function", "def make() -> Shape: ...\nmake().area()  # <- stale-reference"),
    receiver("element of a list", "def f(all: list[Shape]):\n    return [s.area() for s in all]  # <- stale-reference"),
    receiver(
        "attribute set from a parameter",
        "class A:\n    def __init__(self, s: Shape):\n        self.s = s\n"
        "    def f(self):\n        self.s.area()  # <- stale-reference",
    ),
    receiver("inherited", "class Box(Shape):\n    def f(self):\n        return self.area()  # <- stale-reference"),
    receiver("module-level instance", "UNIT = Shape()\ndef f():\n    UNIT.area()  # <- stale-reference"),
    receiver("plain factory", "def make():\n    return Shape()\nmake().area()  # <- stale-reference"),
    receiver(
        "factory with two results", "def make(x):\n    if x:\n        return x\n    return Shape()\nmake(1).area()"
    ),
    receiver("decorated factory", "@proxied\ndef make():\n    return Shape()\nmake().area()"),
    receiver("unknown receiver", "def f(s):\n    s.area()"),
    receiver("rebound", "def f(other):\n    s = Shape()\n    s = other\n    s.area()"),
    receiver("rebound later", "def f(other):\n    s = Shape()\n    s.area()  # <- stale-reference\n    s = other"),
    receiver("rebound in a branch", "def f(other):\n    s = Shape()\n    if other:\n        s = other\n    s.area()"),
    receiver(
        "moved to a base", "Shape().area()", ("shape.py", SHAPE.replace("Shape", "Base") + "class Shape(Base): ...")
    ),
    receiver(
        "now an attribute",
        "Shape().area",
        ("shape.py", "def area(self):\n        return 1", "def __init__(self):\n        self.area = 1"),
    ),
    receiver("served by __getattr__", "Shape().area()", ("shape.py", "area(self)", "__getattr__(self, name)")),
    receiver("override left behind", "class Box(Shape):\n    def area(self): ...  # <- stale-override warning"),
    receiver(
        "moved down to the subclass",
        "class Box(Shape): ...\ndef f(s: Shape):\n    if isinstance(s, Box):\n        s.area()",
        ("shape.py", "class Shape: ..."),
        ("app.py", "(Shape): ...", "(Shape):\n    def area(self):\n        return 1"),
    ),
    case(
        "base removed",
        {
            "a.py": "class Mixin:\n    def log(self): ...\nclass A(Mixin): ...",
            "b.py": "from a import A\nA().log()  # <- stale-reference",
        },
        ("a.py", "A(Mixin)", "A"),
    ),
    case(
        "the standard library's base has it, or has not",
        {
            "a.py": "class A(dict):\n    def get(self): ...\n    def peek(self): ...\n",
            "b.py": "from a import A\nA().get()\nA().peek()  # <- stale-reference",
        },
        ("a.py", "class A(dict): ..."),
    ),
    case(
        "an installed base may have it",
        {"a.py": "import orm\nclass A(orm.Model):\n    def save(self): ...\n", "b.py": "from a import A\nA().save()"},
        ("a.py", "def save(self): ...", "pass"),
    ),
    case(
        "instance attribute renamed",
        {
            "a.py": "class A:\n    def __init__(self):\n        self.size = 1\n",
            "b.py": "from a import A\nA().size  # <- stale-reference",
        },
        ("a.py", "size", "length"),
    ),
    case(
        "enum member in a match",
        {
            "a.py": "import enum\nclass C(enum.Enum):\n    RED = 1\n",
            "b.py": "from a import C\nmatch 1:\n    case C.RED: ...  # <- stale-reference",
        },
        ("a.py", "RED", "CRIMSON"),
    ),
    user("patch.object", "from pkg import lib\npatch.object(lib, 'load')  # <- stale-string"),
    user("monkeypatch", "monkeypatch.setattr('pkg.lib.load', 1)  # <- stale-string"),
    user("patch that creates", "patch('pkg.lib.load', create=True)"),
    user("setting", "MIDDLEWARE = ['pkg.lib.load']  # <- stale-string"),
    user("dotted name", "hooks = ['pkg.lib.load']  # <- stale-string warning"),
    user("logger and prose", "getLogger('pkg.lib.load')\n'see pkg.lib.load for more'"),
    user("import_module", "import_module('pkg.lib')  # <- stale-string", GONE),
    user("__all__", "__all__ = ['f']  # <- stale-string\ndef f(): ...", ("app.py", "def f", "def g")),
    user("quoted annotation", "class A: ...\ndef f(a: 'A'): ...  # <- stale-string warning", RECLASSED),
    user(
        "postponed annotation",
        "from __future__ import annotations\nclass A: ...\ndef f(a: A): ...  # <- stale-reference warning",
        RECLASSED,
    ),
    user("evaluated annotation", "class A: ...\ndef f(a: A): ...  # <- stale-reference", RECLASSED),
    case(
        "patch of an import that was dropped",
        {"cli.py": "import time\n", "test_cli.py": "patch('cli.time.sleep')  # <- stale-string"},
        ("cli.py", ""),
    ),
    case("setup.py", LIB | {"setup.py": "setup(entry_points={'a': ['go = pkg.lib:load']})  # <- stale-string"}, RENAME),
    case(
        "setup.cfg", LIB | {"setup.cfg": "[options.entry_points]\na =\n  go = pkg.lib:load  # <- stale-string"}, RENAME
    ),
    case("server", LIB | {"Procfile": "web: gunicorn pkg.lib:load --workers 2  # <- stale-string"}, RENAME),
    case(
        "yaml value", LIB | {"log.yml": "factory: pkg.lib.load  # <- stale-string warning\n# was: pkg.lib.load"}, RENAME
    ),
]


@pytest.mark.parametrize(("before", "after"), CASES)
def test_names(gate, before, after):
    assert_marked(gate, before, after)


@pytest.mark.parametrize(("source", "lines"), [("desk.pad", [3]), ("elsewhere", [])])
def test_a_module_that_imports_its_own_class_still_defines_it(gate, source, lines):
    pad = f"class Pad:\n    def jot(self): ...\n\n\nif __name__ == '__main__':\n    from {source} import Pad\n"
    before = {"desk/pad.py": pad, "use.py": "from desk.pad import Pad\n\nPad().jot()\n"}
    assert gate(before, {"desk/pad.py": pad.replace("jot", "note")}).lines("impact", "use.py") == lines
