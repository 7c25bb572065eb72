"""What the tree has of a value that an edit of a page replaced, and lacks of the one in its place."""

import re

from reviewgate.languages.occurrences import QUOTES, present
from reviewgate.languages.project.api import giving
from reviewgate.languages.project.files import Project, is_own_source, squash
from reviewgate.languages.project.versions import losing_version
from reviewgate.languages.statements.reading import Reading
from reviewgate.languages.statements.rewording import Rewording
from reviewgate.languages.statements.stated import valued
from reviewgate.model.findings import Place
from reviewgate.model.text import words_of

_ABOVE = 3  # lines, within which a text names what a version is of
_BELOW = 4  # lines, within which code gives a setting its default
_LETTER = re.compile(r"(?<![\w-])-(\w)[`*]*,? [`*]*$")  # the short form, before a flag
_LITERAL = re.compile(r"(?=.*[./%])[\w./%:-]{4,}")  # a value that is no plain name


def _with_letter(project: Project, flag: str, letter: str) -> Place | None:
    lines = project.lines_with(flag, is_own_source)
    return next((place for place, line in lines if len(present(line.encode(), [flag, letter])) > 1), None)


def lost_value(page: Reading, swap: Rewording, project: Project) -> str | None:
    """A version, a default, a flag's letter or a string that the project has gives way to one that it has not."""
    (right, wrong), place = swap.values, None
    if versions := swap.versions:
        first = swap.line - (0 if re.match(r"\s*[-*|]\W*\w", swap.before) else _ABOVE)  # an entry stands alone
        above = " ".join(map(page.file.line, range(first, swap.line + 1)))
        around = words_of(above) if "." in versions[0] else re.findall(r"\w[\w-]+", swap.before.lower())[-2:]
        if place := losing_version(project, *versions, set(around)):
            return f"{place.path} has {versions[0]}, and not {versions[1]}"
    if re.fullmatch(r"-\w-\w", right + wrong) and (flag := re.search(r"--(\w[\w-]+)", swap.before + swap.after)):
        place = giving(project, flag[1], right[1], wrong[1], 0)
    elif right.startswith("--") and wrong.startswith("--") and (letter := _LETTER.search(swap.before)):
        ours, theirs = (_with_letter(project, flag[2:], letter[1]) for flag in swap.values)
        place = None if theirs else ours
    elif squash(right) and squash(wrong) and (name := valued(page, swap)):
        plain = (re.sub(r"(?<=\d)[a-zA-Z]{1,3}$", "", value.strip(QUOTES)) for value in swap.values)  # without a unit
        place = giving(project, name, next(plain), next(plain), _BELOW)
    elif swap.is_inline and all(map(_LITERAL.fullmatch, swap.values)) and not project.ending_in(wrong):
        is_had = project.string(wrong, bool) if wrong in right else project.mention(wrong, among=bool)
        place = None if is_had else project.spelling(right, is_own_source)
    return f"{place.path} has {right}, and not {wrong}" if place else None
