"""How a source file behaves when it is run by itself."""

from reviewgate.languages.habits import habits_of, spells
from reviewgate.languages.index import index_of
from reviewgate.languages.layout import loose_statements
from reviewgate.model.tree import File


def runs_when_loaded(file: File) -> bool:
    """It prints what it finds, and is neither a module for others nor a tool that takes options."""
    habits, facts = habits_of(file), index_of(file).facts
    has_entry = any(found.short_name == habits.entry for found in facts.definitions)
    starts = has_entry if habits.entry else any(loose_statements(file))
    offers = facts.exports or facts.public or spells(file, habits.takes_options.split())
    return starts and spells(file, habits.prints.split()) and not offers


def declares_a_test(file: File) -> bool:
    from reviewgate.languages.testing import tests_of  # costly, and few new files come this far

    return bool(tests_of(file))
