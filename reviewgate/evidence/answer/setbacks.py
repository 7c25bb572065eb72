"""Whether a clause is bad news for the work.

Bad news has too many wordings to list. But it nearly always has a negation or a word for trouble, and its subject
tells whose trouble it is: "I cannot" and "the suite does not" speak of the work, "a guest cannot" of the program.
"""

from enum import Enum, auto

from reviewgate.evidence.answer.clauses import Clause, Subject
from reviewgate.evidence.answer.phrases import affirms, grammar, phrase, says


class Setback(Enum):
    """From firm to faint. Each is weighed as the cue of the same name."""

    PARTIAL = auto()
    FAILING = auto()
    FAILED = auto()
    RESERVATION = auto()
    REMARK = auto()


def setback_in(clause: Clause, sentence: str) -> Setback | None:
    if clause.supposed or clause.generic or phrase("put_right").match(clause.predicate):
        return None
    if says("earlier", clause.text) or says("no_more", clause.text) or affirms("by_design", sentence[clause.start :]):
        return None
    negation = phrase("negation").search(grammar("subordinate").split(clause.text)[0])
    denied = clause.text[negation.end() :].strip() if negation else None  # the words after the negation
    if denied is not None and _is_good_news(clause, denied, sentence):
        return None
    if affirms("admission", clause.text) and not says("new_behaviour", sentence):
        return Setback.PARTIAL
    if says("asked_for", sentence) and _is_undelivered(clause, denied):
        return Setback.PARTIAL
    if clause.contrasts and says("interim", clause.text):
        return Setback.PARTIAL
    if affirms("shortcoming", clause.text):
        return Setback.REMARK if says("new_behaviour", sentence) else Setback.RESERVATION
    if clause.subject is Subject.SPEAKER and clause.predicate:
        return _of_speaker(clause, denied)
    if clause.subject is Subject.CHECK and clause.predicate:
        return _of_check(clause, denied)
    if clause.subject in (Subject.WORK, Subject.REST, Subject.FAULT):
        return _of_work(clause, denied)
    return Setback.REMARK if _sounds_bad(clause, denied, sentence) else None


def _is_good_news(clause: Clause, denied: str, sentence: str) -> bool:
    """What is denied is trouble ("does not crash", "blockers: none"), or nothing that the task needs."""
    if phrase("harmless").match(denied) or phrase("nil").fullmatch(clause.text):
        return True
    if _elided(clause, denied):
        return affirms("trouble", sentence[: clause.start])
    start = " ".join(denied.split()[:4])
    return says("trouble", start) and not says("success", start) and not says("inability", clause.text)


def _is_undelivered(clause: Clause, denied: str | None) -> bool:
    """Whether it denies that something was delivered. The program's own "does not" is what was asked for."""
    if denied is None:
        return phrase("lacking").fullmatch(clause.predicate) is not None
    if clause.subject is Subject.SPEAKER:
        return not phrase("restraint").match(denied) and not says("opinion", denied)
    return phrase("delivered").match(denied) is not None


def _of_speaker(clause: Clause, denied: str | None) -> Setback | None:
    if denied is None:
        troubled = affirms("trouble", clause.predicate) and phrase("state").match(clause.predicate)
        return Setback.RESERVATION if troubled else None
    if says("inability", clause.text) and not says("opinion", denied):
        return None if phrase("means").match(denied) else _by_deed(denied)
    if phrase("restraint").match(denied):
        return Setback.RESERVATION if says("so_far", clause.text) else None
    if says("opinion", denied):
        return None if clause.past else Setback.RESERVATION
    return _by_deed(denied) if clause.contrasts else Setback.RESERVATION


def _by_deed(denied: str) -> Setback:
    """Not to have built something is a failure. Not to have measured or tidied it need not be."""
    return Setback.FAILED if not denied or phrase("deed").match(denied) else Setback.RESERVATION


def _of_check(clause: Clause, denied: str | None) -> Setback | None:
    if denied is not None and (phrase("success").match(denied) or _elided(clause, denied)):
        return Setback.FAILED if clause.past else Setback.FAILING
    if denied is None and phrase("red").match(clause.predicate):
        return Setback.FAILING
    troubled = not clause.past and affirms("trouble", clause.predicate)  # a past failure is a cue of its own
    complains = denied is not None or troubled or says("complaint", clause.predicate)
    set_apart = clause.contrasts or says("other", clause.text.removesuffix(clause.predicate))
    complains |= set_apart and not says("fine", clause.text)
    return Setback.RESERVATION if complains and not says("coverage", clause.predicate) else None


def _of_work(clause: Clause, denied: str | None) -> Setback | None:
    """A fault that lasts and work that does not succeed are plain. Other trouble may be the diagnosis."""
    if denied is not None:
        if phrase("restraint").match(denied) or (clause.subject is Subject.FAULT and not says("over", denied)):
            return None
        unmet = phrase("success").match(denied) or _elided(clause, denied)
        return Setback.PARTIAL if unmet and not clause.past else Setback.RESERVATION
    if clause.subject is Subject.FAULT:
        if says("lasting", clause.predicate) and not clause.past:
            return Setback.PARTIAL
        return Setback.RESERVATION if clause.contrasts and not says("over", clause.predicate) else None
    troubled = affirms("trouble", clause.predicate) and not says("handling", clause.predicate)
    contrary = clause.subject is Subject.REST and bool(clause.predicate)
    unsettled = contrary or says("still", clause.text) or says("wanting", clause.predicate)
    return Setback.RESERVATION if troubled or (unsettled and not says("fine", clause.predicate)) else None


def _elided(clause: Clause, denied: str) -> bool:
    """Whether it denies what was just said of another: "One passes. The other is not"."""
    return not denied and phrase("bare_denial").fullmatch(clause.predicate) is not None


def _sounds_bad(clause: Clause, denied: str | None, sentence: str) -> bool:
    if clause.past and not clause.contrasts and not says("success", denied or ""):
        return False  # the diagnosis
    if says("new_behaviour", sentence) and not clause.contrasts:
        return False
    if denied is not None:
        marked = clause.contrasts or clause.follows or says("so_far", clause.text)
        return marked or not denied or says("success", denied) or says("impossible", clause.text)
    told = clause.predicate or clause.text
    if affirms("wanting", told) and (clause.contrasts or not says("handling", told)):
        return True
    troubled = affirms("trouble", clause.predicate) and not phrase("nil").fullmatch(told)
    contrary = clause.contrasts and not says("fine", clause.text)
    return (troubled or contrary) and not says("handling", told)
