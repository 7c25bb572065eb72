"""Chooses the edits that are worth loading the namespaces for. It looks at their tokens, and parses nothing."""

import re

from reviewgate.languages.occurrences import OPERATORS
from reviewgate.model.change import FileChange
from reviewgate.model.filetypes import is_prose, is_test, language_of

# The first finds whatever may be a new use: a string, a keyword argument or a setting. The second finds each word that
# may be a name: any but a plain word that is called.
_MAY_USE = r"""["'`][\w.#/]|\w=[^=]|(?:settings|env)\.[A-Z]"""
_MAY_NAME = r"(?:def|func|function|class|\)) \w+|\b(?![a-z]+\()[^\W\d][\w-]*"
_TOKEN = r""""[^"]*"?|'[^']*'?|`[^`]*`?|\w+"""


def may_touch_links(file: FileChange) -> bool:
    """False for an edit of code that takes no name away and can bring no link."""
    if file.gone or file.new is None or language_of(file.new) in (None, "bash"):
        return not is_prose(file.path)
    if is_test(file.path):
        return language_of(file.new) == "python"  # for its fixtures
    for hunk in file.hunks:
        old = "\n".join(map(file.old.line, hunk.old)) if file.old else ""
        new = "\n".join(map(file.new.line, hunk.new))
        may_use = re.search(_MAY_USE, new) and _tokens(new) != _tokens(old)
        if may_use or {*re.findall(_MAY_NAME, old)} - {*re.findall(_MAY_NAME, new)} - OPERATORS:
            return True
    return False


def _tokens(code: str) -> list[str]:
    """Its strings and names."""
    return [token for token in re.findall(_TOKEN, code) if token not in OPERATORS]
