"""What a heading, a lead-in or a label makes of the sentences under it."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import dropwhile, pairwise

from reviewgate.evidence.prose.clauses import head_of
from reviewgate.evidence.prose.sentences import Sentence
from reviewgate.evidence.prose.words import Word, has, says

EDITS = ("add", "remove", "rework", "change", "alter")
_LONGEST_TITLE = 6  # words


class Section(Enum):
    NONE = auto()
    OPEN = auto()  # "Remaining", "Not done", "Blockers"
    ASIDE = auto()  # "Optional follow-ups", "Risks"
    BACKGROUND = auto()  # "Root cause", "Before"
    FILES = auto()  # "Files changed"
    CHECKS = auto()  # "Testing"


def label_of(sentence: Sentence) -> Sequence[Word]:
    """A title's words, or the few before a colon: "Root cause: ..."."""
    words = sentence.words
    colon = next((at for at, word in enumerate(words) if word.plain == ":"), len(words) if sentence.is_title else 0)
    return words[:colon] if colon <= _LONGEST_TITLE else ()


def section_named(label: Sequence[Word]) -> Section:
    if has(label, "optional"):
        return Section.ASIDE
    if _names_what_is_open(label) and not (says(label[:1], "why") or has(label[:1], "condition")):
        return Section.NONE if has(label, "check", "denial", "number") else Section.OPEN
    of_files = has(label, "file") or says(label, "path")
    if of_files and has(label, *EDITS, "vague") and not has(label, "negation", "denial", "undone"):
        is_planned = has(label, "modal") or any(a.plain == "to" and b.means("base") for a, b in pairwise(label))
        return Section.NONE if is_planned else Section.FILES  # "Files to delete"
    if has(label[-2:] if has(label[-1:], "analysis") else label[-1:], "background") and not has(label, "finish"):
        return Section.BACKGROUND
    return Section.CHECKS if head_of(label).means("check", "verifies") or has(label[:1], "check") else Section.NONE


def introduces_edits(title: Sentence) -> bool:
    """ "Changes", "What I changed", "Summary of the changes made"."""
    told = [word for word in label_of(title) if word.plain not in ("i", "what", "summary", "of", "the", "key", "main")]
    return bool(told) and all(word.means("change") and word.means("past", "s") for word in told)


def _names_what_is_open(label: Sequence[Word]) -> bool:
    denied = list(dropwhile(lambda word: not word.means("negation"), label))
    lacks = has(denied, "done", "finish", "works")  # "Not done", unlike "Fix the page not loading"
    known = has(label, "fault") and says(label, "know", "blocker", "open") and len(label) < 3  # "Known issues"
    stays = has(label[-1:], "s") and not (has(label, "relative") or says(label, "work"))  # "The layout remains"
    left = has(label[-1:], "open", "remain") and not stays and not has(label, "vague", "add")  # "What is left"
    return lacks or known or left or (has(label[:1], "open") and has(label[-1:], "work") and len(label) < 4)


def sections_of(sentences: Sequence[Sentence]) -> dict[Sentence, Section]:
    """A label holds to the end of its paragraph, and what is an aside stays one whatever stands under it."""
    named = {sentence: section_named(label_of(sentence)) for sentence in sentences}
    sections: dict[Sentence, Section] = {}
    line, labelled = 0, Section.NONE
    for sentence in sentences:
        labelled = named[sentence] if sentence.line != line or label_of(sentence) else labelled
        line = sentence.line
        found = [s for s in (*(named[title] for title in sentence.titles), labelled) if s is not Section.NONE]
        sections[sentence] = Section.ASIDE if Section.ASIDE in found else found[-1] if found else Section.NONE
    return sections
