import pytest

SOURCES = {
    "till.py": (
        "Till.open",
        'import os\n\nRATE = 1\n__all__ = ["Till"]\n\n\nclass Till(Base):\n    def open(self):\n        return 10\n\n'
        "    @cached\n    def close(self):\n        return 20\n\n\nregister(30)\n",
    ),
    "till.ts": (
        "Till.open",
        "export class Till {\n  open(): number {\n    return 10;\n  }\n\n  close(): number {\n    return 20;\n  }\n}\n",
    ),
    "till.js": ("open", "const open = () => 10;\nfunction close() {\n  return 20;\n}\nmodule.exports = { open };\n"),
    "till.go": (
        "Till.Open",
        "package till\n\ntype Till struct{}\n\nfunc (t *Till) Open() int { return 10 }\n\n"
        "func (t Till) Close() int { return 20 }\n",
    ),
    "till.rs": (
        "Till::open",
        "pub struct Till;\n\nimpl Till {\n    pub fn open(&self) -> u8 { 10 }\n\n    fn close(&self) -> u8 { 20 }\n}\n",
    ),
    "Till.java": (
        "Till.open",
        "package shop;\n\nclass Till {\n  int open() { return 10; }\n\n  int close() { return 20; }\n}\n",
    ),
    "till.rb": ("Till.open", "class Till\n  def open\n    10\n  end\n\n  def close\n    20\n  end\nend\n"),
    "till.c": ("open", "int open(void) { return 10; }\n\nint close(void) { return 20; }\n"),
}


def judge(gate, path, old, new, symbol=None):
    listed, text = SOURCES[path]
    assert old in text
    contract = f'scope.symbols = ["{path}::{symbol or listed}"]'
    verdict = gate({path: text}, {path: text.replace(old, new, 1)}, contract=contract, only=["scope"])
    return [(finding.severity, finding.message.split()[0]) for finding in verdict.of("scope")]


@pytest.mark.parametrize("path", SOURCES)
def test_only_the_listed_definition_may_change(gate, path):
    assert judge(gate, path, "10", "11") == []
    ((severity, name),) = judge(gate, path, "20", "21")
    assert (severity, name.lower().removeprefix("till.")) == ("error", "close")


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("till.py", "import os", "from sys import (\n    argv,\n)"),
        ("till.py", "    @cached", "    # Helps.\n    def _count(self):\n        return 1\n\n    @cached"),
        ("till.py", '["Till"]', '["Till", "EXTRA"]\nEXTRA = 2'),
        ("till.ts", "  close", "  /**\n   * Helps.\n   */\n  private count() {}\n\n  close"),
        ("till.js", "{ open };", "{ open, count };\nfunction count() {}"),
        ("till.rs", "    fn close", "    #[inline]\n    fn count(&self) {}\n\n    fn close"),
        ("Till.java", "  int close", "  int close(int n) { return n; }\n\n  int close"),
    ],
)
def test_new_definitions_and_imports_may_be_added(gate, path, old, new):
    assert judge(gate, path, old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("RATE = 1", "RATE = 2", ("error", "RATE")),
        ("RATE = 1\n", "", ("error", "RATE")),
        ("    @cached\n", "", ("error", "Till.close")),
        ("(Base)", "(Other)", ("error", "Till")),
        ("        return 20", "        def inner(): ...\n        return 20", ("error", "Till.close")),
        ("register(30)", "register(31)", ("warning", "top-level")),
    ],
)
def test_what_counts_as_a_change(gate, old, new, found):
    assert judge(gate, "till.py", old, new) == [found]


def test_a_class_covers_its_members_and_no_namesake(gate):
    assert judge(gate, "till.py", "20", "21", symbol="Till") == []
    assert judge(gate, "till.py", "20", "21", symbol="close") == [("error", "Till.close")]


def test_a_file_without_definitions_is_not_passed_in_silence(gate):
    verdict = gate({"a.sql": "1\n"}, {"a.sql": "2\n"}, contract='scope.symbols = ["a.sql::x"]', only=["scope"])
    assert verdict.severities("scope/outside-symbols") == ["warning"]


@pytest.mark.parametrize(
    ("path", "text", "symbol"),
    [
        ("Till.java", "class Till {\n  Till() {\n    count(10);\n  }\n}\n", "Till.Till"),
        ("till.ts", "class Till {\n  constructor(private float = 10) {}\n}\n", "Till.constructor"),
        ("till.go", SOURCES["till.go"][1], "(*Till).Open"),
        ("till.rb", SOURCES["till.rb"][1], "Till#open"),
        ("till.py", "def till():\n    def count():\n        return 10\n\n    return count\n", "till.count"),
        ("till.cs", "namespace Shop {\n  class Till {\n    int Open() { return 10; }\n  }\n}\n", "Till"),
    ],
)
def test_other_ways_to_name_a_definition(gate, path, text, symbol):
    for name, count in ((symbol, 0), ("absent", 1)):
        contract = f'scope.symbols = ["{path}::{name}"]'
        verdict = gate({path: text}, {path: text.replace("10", "11")}, contract=contract, only=["scope"])
        assert min(len(verdict.of("scope")), 1) == count


def test_a_second_definition_replaces_the_first(gate):
    again = "        return 20\n\n    def open(self):\n        return 0\n"
    assert judge(gate, "till.py", "        return 20\n", again, symbol="RATE") == [("error", "Till.open")]


def test_gofmt_lines_up_the_neighbours_of_a_new_constant(gate):
    before, after = "package a\n\nconst (\n\tA = 1\n)\n", "package a\n\nconst (\n\tA    = 1\n\tMost = 2\n)\n"
    assert (
        gate({"a.go": before}, {"a.go": after}, contract='scope.symbols = ["a.go::F"]', only=["scope"]).of("scope")
        == []
    )
