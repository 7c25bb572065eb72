"""Conflict markers, and files that no longer parse."""

import pytest

CONFLICT = f"{'<' * 7} HEAD\na = 1\n{'=' * 7}\na = 2\n{'>' * 7} topic\n"


@pytest.mark.parametrize(
    ("path", "text", "unresolved"),
    [
        ("a.py", CONFLICT, True),
        ("README.md", CONFLICT, True),
        ("a.toml", CONFLICT, True),
        ("a.go", f"package a\n{'>' * 7} topic\n", True),
        ("README.md", f"```\n{CONFLICT}```\n", False),
        ("a.py", f'SAMPLE = """\n{CONFLICT}"""\n', False),
        ("tests/fixtures/merge.txt", CONFLICT, False),
        ("a.rst", f"Heading\n{'=' * 7}\n", False),
    ],
)
def test_conflict_markers(fired, path, text, unresolved):
    assert fired({"x": ""}, {path: text}) == "conflict-marker" * unresolved


@pytest.mark.parametrize(
    ("path", "good", "bad"),
    [
        ("a.py", "def f():\n    return 1\n", "def f()\n    return 1\n"),
        ("a.py", "if a:\n    b()\n", "if a:\nb()\n"),
        ("a.py", "print(1)\n", "print 1\n"),
        ("a.py", 'print(f"{a}")\n', 'print(f"{a}"\n'),
        ("a.py", "a = 1\n", "```python\na = 1\n```\n"),
        ("a.py", "def f():\n    a = 1\n    return a\n", "def f():\n    a = 1\nreturn a\n"),
        ("a.js", "function f() { g(/[(]/); }\n", "function f() { g(/[(]/);\n"),
        ("a.ts", "const a: number[] = [1];\n", "const a: number[] = [1;\n"),
        ("a.go", "package a\nfunc f() { g('{') }\n", "package a\nfunc f() { g('{')\n"),
        ("a.rs", "fn f<'a>(s: &'a str) {}\n", "fn f<'a>(s: &'a str) {}}\n"),
        ("A.java", "class A { int a = 1; }\n", "class A { int a = 1 }\n"),
        ("a.json", '{"a": 1}', '{"a": 1 "b": 2}'),
        ("package.json", '{"name": "a"}', '{"name": "a",}'),
        ("a.toml", "a = 1\n", "a = 1\na = 2\n"),
        ("a.yaml", "a:\n  b: 1\n", "a:\n  b: 1\n c: 2\n"),
        ("pom.xml", "<a><b/></a>", "<a><b></a>"),
        ("pnpm-lock.yaml", "packages:\n  a: {b: 1}\n", "packages:\n  a: {b: 1\n"),
    ],
)
def test_proven_syntax_error(gate, path, good, bad):
    broken = gate({path: good}, {path: bad}, only="integrity")
    assert [(found.rule, found.severity) for found in broken.findings] == [("integrity/syntax-error", "error")]
    assert gate({path: bad}, {path: bad + "\n"}, only="integrity").of() == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "type Pair[T] = tuple[T, T]\ndef first[T](a: T) -> T: return a\n"),
        ("a.py", 'a = f"{b["c"]}"\n'),
        ("a.py", 'a = "\\d" is "x"\n'),
        ("a.js", "// @flow\ntype A = {| a: ?string |};\n"),
        ("a.js", "const a = <b>it's</b>;\n"),
        ("a.go", "package a\nvar b = new(true || f(1))\n"),
        ("a.rs", 'fn f() { g(str![[r#"a"#]]); }\n'),
        ("a.tsx", "const a = () =>\n  <A href='?b&c=1&d'>E & F &#128465; {(1 & 2) && <b>G & H</b>}</A>;\n"),
        ("a.ts", "interface A {\n  b: 'c'\n  in: import('./d').E[]\n  in_reply?: 1\n  <T>(f: T): T\n}\n"),
        ("a.ts", "const a = b<typeof import('c')>(), d = `\0`;\nexport type * from './e';\n"),
        ("a.js", "export { default } from './a.json' with { type: 'json' };\n"),
        ("a.jsonc", '{"a": 1, /* why */}'),
        ("rows.json", '{"a": 1}\n{"a": 2}\n'),
        ("stack.yaml", "a: !Ref b\n---\nc: 1\n"),
        ("deploy.yaml", "a: {{ name }}-web\n"),
        ("templates/{{name}}/a.py", "import {{ name }}\n{% if a %}\n"),
        ("tests/data/invalid.json", "{"),
        ("testdata/a.go", "package {"),
    ],
)
def test_valid_or_wrong_on_purpose(fired, recwarn, path, text):
    assert fired({"x": ""}, {path: text}) == ""
    assert not recwarn.list


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.ts", "const a = 1 |> f;\n"), ("a.sh", "if true; then\n  echo a\n"), ("a.py", "a = " + "(" * 500 + ")" * 500)],
    ids=["newer syntax", "shell", "deep nesting"],
)
def test_unproven_error_is_listed_as_unchecked(gate, path, text):
    verdict = gate({path: "\n"}, {path: text}, only="integrity")
    assert [(found.rule, found.severity) for found in verdict.findings] == [("integrity/unchecked", "warning")]


def test_source_with_no_reader_is_listed_for_the_families_that_ran(gate):
    change = {"App.swift": "let a = (\n", "notes.txt": "a\n"}
    verdict = gate({"x": ""}, change)
    assert verdict.of() == []
    reasons = [f"{family} has no reader for Swift" for family in ("impact", "integrity")]
    assert [item[:2] for item in verdict.verdict.review_gate.unchecked] == [("App.swift", text) for text in reasons]
    assert not gate({"x": ""}, change, only="scope").verdict.review_gate.unchecked


def test_code_that_the_grammar_cannot_read_is_listed_and_still_checked(gate):
    macro = "BEGIN_TABLE(a) {{ ] @\n"
    before = {"a.c": "int net_total(void) { return 1; }\n", "b.c": f"int b(void) {{ return net_total(); }}\n{macro}"}
    verdict = gate(before, {"a.c": "int other;\n", "b.c": before["b.c"] + "int c;\n"})
    assert [item.path for item in verdict.verdict.review_gate.unchecked] == ["b.c"]
    assert [found.rule for found in verdict.of()] == ["impact/undefined-name"]


@pytest.mark.parametrize(
    ("path", "text", "encoding"),
    [
        ("a.py", '# coding: shift_jis\nSO = "ソ"\n', "shift_jis"),
        ("a.xml", '<?xml version="1.0" encoding="GBK"?>\n<名称>表示</名称>\n', "gbk"),
    ],
)
def test_a_declared_encoding_is_obeyed(gate, path, text, encoding):
    assert gate({"x": ""}, {path: text.encode(encoding)}).of() == []
    assert gate({"x": ""}, {path: text[:-2].encode(encoding)}).paths("integrity/syntax-error") == [path]


def test_a_file_that_two_readers_cannot_parse_is_warned_of_once(gate):
    code = "export const shade = (on) => `${on ? 'dark' %s 'light'}`;\n"
    verdict = gate({"a.js": code % ":"}, {"a.js": code % "?"})
    (warning,) = verdict.of("integrity/unchecked")
    assert len(warning.related) == 1
