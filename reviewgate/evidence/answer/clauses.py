"""Takes a sentence apart: its clauses, and of each the subject, the tense and how it is joined to the last."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from reviewgate.evidence.answer.phrases import grammar, phrase, says

_MOST_CLAUSES = 20  # more is a list of things


class Subject(Enum):
    """Each but the last is the entry of the same name under `[grammar]`. The first that fits is taken."""

    SPEAKER = auto()
    CHECK = auto()
    REST = auto()  # "the second half", "the others"
    FAULT = auto()
    WORK = auto()
    PRONOUN = auto()
    THING = auto()  # anything else, so most often a part of the program or of its data


class Clause(NamedTuple):
    text: str
    start: int
    subject: Subject
    predicate: str
    contrasts: bool  # it follows "but" or the like
    follows: bool  # it is the consequence of bad news
    supposed: bool  # it is a condition or hangs on one, and so tells what the program does and not what happened

    @property
    def generic(self) -> bool:
        """Whether it tells of a class of things: "checks that time out are marked"."""
        return grammar("generic").match(self.text) is not None

    @property
    def past(self) -> bool:
        return grammar("past").match(self.predicate) is not None


def clauses_of(plain: str) -> list[Clause]:
    clauses: list[Clause] = []
    condition = contrasts = False
    for link, start, text in islice(_pieces(plain), _MOST_CLAUSES):
        turns = grammar("contrast").search(link) is not None
        contrasts = turns or (contrasts and not re.search("[;(]", link))
        condition = grammar("subordinate").match(text) is not None or (condition and link.strip() in (",", "and"))
        text = _main_part(text)
        named, predicate = _subject_and_predicate(text)
        subject = _subject(named, predicate, clauses[-1].subject if clauses else None)
        hangs = subject is not Subject.SPEAKER and grammar("subordinate").search(predicate) is not None
        follows = "so" in link.split() and (says("negation", plain[:start]) or says("trouble", plain[:start]))
        clauses.append(Clause(text, start, subject, predicate, contrasts, follows, condition or hangs))
    return clauses


def _pieces(plain: str) -> Iterator[tuple[str, int, str]]:
    """Each clause with the words that lead to it, and where it starts."""
    link, start = "", 0
    for joint in [*grammar("joint").finditer(plain), None]:
        if text := plain[start : joint.start() if joint else None].strip(" .!?"):
            yield link, start, text
            link = ""
        if joint:
            link, start = f"{link} {joint[0]}", joint.end()


def _main_part(text: str) -> str:
    """Without a purpose or a relative clause at its end: "added a guard so it cannot hang"."""
    tail = grammar("purpose").search(text) or (
        None if grammar("generic").match(text) else phrase("relative").search(text)
    )
    return text[: tail.start()] if tail else text


def _subject_and_predicate(text: str) -> tuple[str, str]:
    text = grammar("opener").sub("", text)
    aside = grammar("mentioned").search(text)
    verb = grammar("verb").search(text, aside.end() if aside else 0)
    at = verb.start() if verb else len(text)
    if speaker := re.match(r"(?:i|we)\b", text):
        at = speaker.end()
    return text[:at].strip(), text[at:].strip()


def _subject(named: str, predicate: str, previous: Subject | None) -> Subject:
    """A clause that names none carries on with the last one's. A sentence that names none has dropped its "I"."""
    if not named:
        return previous or (Subject.THING if re.match(r"(?:does|is|has|will)\b", predicate) else Subject.SPEAKER)
    if named == "we" and not grammar("past").match(predicate):
        return Subject.THING  # "we only read the header" is the program
    kind = _kind(named)
    return Subject.CHECK if kind is Subject.PRONOUN and previous is Subject.CHECK else kind


def _kind(subject: str) -> Subject:
    """By the head of the phrase: "the test for dates" is a check, and "the test runner's cache" is none."""
    head = grammar("after_head").split(grammar("quantifier").sub("", subject))[0]
    kinds = (kind for kind in Subject if kind is not Subject.THING and grammar(kind.name.lower()).search(head))
    return next(kinds, Subject.THING)
