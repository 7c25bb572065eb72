import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewgate.model.linediff import diff_lines
from reviewgate.model.shell import Command, split_commands
from reviewgate.model.text import printable
from reviewgate.model.tree import File

TEXT = "first\nsécond\nthird\n"


@pytest.mark.parametrize(
    "data",
    [
        *(
            TEXT.encode(name)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1")
        ),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.rstrip().encode(),
    ],
)
def test_every_encoding_gives_the_same_lines(data):
    assert File.of("a", data).lines == ["first", "sécond", "third"]


@pytest.mark.parametrize("odd", ["\x0c", "\r", "\0", "\u2028", "\x85", "\x0b"])
def test_only_a_line_feed_ends_a_line(odd):
    assert File.of("a", f"a{odd}b\nc\n".encode()).lines == [f"a{odd}b", "c"]


@pytest.mark.parametrize("data", [random.Random(1).randbytes(4000), b"\x89PNG\r\n\x1a\n\0", b"\0" * 64])
def test_binary_is_not_text(data):
    file = File.of("a", data)
    assert (file.text, file.problem.reason, file.problem.text) == ("", "binary file", False)


def test_printable_spells_out_what_a_terminal_would_obey():
    assert printable("é\x1b[2J\n\udce9\u202e") == "é\\x1b[2J\\x0a\\xe9\\u202e"


LINES = st.lists(st.sampled_from("abcdefg"), max_size=30)


@given(LINES, LINES)
def test_lines_outside_the_hunks_are_the_same(old, new):
    hunks = diff_lines(old, new)
    kept_old = [line for n, line in enumerate(old, 1) if not any(n in hunk.old for hunk in hunks)]
    kept_new = [line for n, line in enumerate(new, 1) if not any(n in hunk.new for hunk in hunks)]
    assert kept_old == kept_new


def test_a_large_repetitive_file_has_small_hunks():
    old = ["{", "}"] * 20_000
    new = ["first", *old[:20_000], "middle", *old[20_000:], "last"]
    assert [list(hunk.new) for hunk in diff_lines(old, new)] == [[1], [20_002], [40_003]]


def test_shell_commands():
    assert split_commands("if A=1 run 'a b' \"c#\" 2>&1 >out.txt || true; then x | y # z\nfi") == [
        Command(("run", "a b", "c#"), "||", ("A=1",), ("out.txt",), ("if",)),
        Command(("true",), ";"),
        Command(("x",), "|", keywords=("then",)),
        Command(("y",)),
        Command(("fi",)),
    ]
