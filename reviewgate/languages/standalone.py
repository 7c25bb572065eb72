"""How a source file behaves when it is run by itself."""

from reviewgate.languages.comments import is_code, is_comment
from reviewgate.languages.habits import habits_of, spells
from reviewgate.languages.index import index_of
from reviewgate.languages.layout import loose_statements
from reviewgate.model.tree import File

_OPENING = 500  # characters


def runs_when_loaded(file: File) -> bool:
    """It prints what it finds, and is neither a module for others nor a tool that takes options."""
    habits, facts = habits_of(file), index_of(file).facts
    has_entry = any(found.short_name == habits.entry for found in facts.definitions)
    starts = has_entry if habits.entry else any(loose_statements(file))
    offers = facts.exports or facts.public or spells(file, habits.takes_options.split())
    return starts and spells(file, habits.prints.split()) and not offers


def first_words(file: File) -> set[str]:
    """The word that opens each top-level statement: `assert`, or the name of what it calls."""
    return {file.line(lines[0]).replace("(", " ").partition(" ")[0] for lines in loose_statements(file)}


def opening_notes(file: File) -> list[str]:
    """The lines of comments and docstrings near the start."""
    lines = enumerate(file.text[:_OPENING].split("\n"), 1)
    return [line for n, line in lines if line.strip() and not is_code(file, n, len(line) - len(line.lstrip()))]


def is_documented(file: File) -> bool:
    """Whether it opens with an interpreter's line, a docstring or a doc comment."""
    return file.text.startswith(("#!", "/**")) or not (is_code(file, 1, 0) or is_comment(file, 1, 0))


def declares_a_test(file: File) -> bool:
    from reviewgate.languages.testing import tests_of  # costly, and few new files come this far

    return bool(tests_of(file))
