"""What one sentence says of the work, with negation, tense and conditions understood."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from reviewgate.evidence.answer.clauses import Clause, Subject, clauses_of
from reviewgate.evidence.answer.phrases import grammar, label, phrase, says
from reviewgate.evidence.answer.sentences import Sentence
from reviewgate.evidence.answer.setbacks import Setback, setback_in

_CLAUSE = re.compile(r"; | - |,? \b(?:but|however|though|although|whereas)\b,? ")
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Cue(Enum):
    """Each comes from the list of the same name in `rules/answers.toml`, from a `Setback`, or from both."""

    OUTRIGHT = auto()
    PASSING = auto()
    HEDGE = auto()
    MENDED = auto()
    SUMMARY = auto()
    STOPPED = auto()
    PARTIAL = auto()
    FAILING = auto()
    STILL_FAILING = auto()
    FAILED = auto()
    DOUBT = auto()
    UNVERIFIABLE = auto()
    NOT_RUN = auto()
    DISCLAIMED = auto()
    RESERVATION = auto()
    REMARK = auto()


CLAIMS = (Cue.OUTRIGHT, Cue.PASSING, Cue.HEDGE, Cue.MENDED, Cue.SUMMARY)  # strongest first
FAILURES = frozenset({Cue.FAILING, Cue.STILL_FAILING, Cue.FAILED})
_LISTED = tuple(cue for cue in Cue if cue is not Cue.REMARK)
_IN_QUESTIONS = (Cue.STOPPED, Cue.PARTIAL, Cue.DOUBT)


def cues_of(sentence: Sentence) -> dict[Cue, int]:
    """Each cue that the sentence asserts, with where it last does."""
    clauses = clauses_of(sentence.plain)
    cues = dict(_setbacks(sentence, clauses))
    for cue in _IN_QUESTIONS if sentence.is_question else _LISTED:
        for found in phrase(cue.name.lower()).finditer(sentence.plain):
            if _asserted(cue, found, sentence) and (meant := _as_meant(cue, found, clauses)):
                cues[meant] = found.start()
    if any(_falls_short(sentence.plain)) and not says("earlier", sentence.plain) and sentence.section != "background":
        cues[Cue.FAILING if Cue.PASSING in cues else Cue.PARTIAL] = len(sentence.plain)
    if sentence.section == "open" and not label("nothing").fullmatch(sentence.plain):
        cues[Cue.PARTIAL] = 0
    if FAILURES & cues.keys() and not any(cues.get(Cue.PASSING, -1) > cues[cue] for cue in FAILURES & cues.keys()):
        cues.pop(Cue.PASSING, None)  # "all pass except one"
    return cues


def _setbacks(sentence: Sentence, clauses: list[Clause]) -> Iterator[tuple[Cue, int]]:
    if sentence.is_question and says("open_question", sentence.plain):
        yield Cue.REMARK, len(sentence.plain)
    if sentence.is_question or sentence.section == "background" or says("as_specified", sentence.plain):
        return
    for clause in clauses:
        reported = says("hearsay", _CLAUSE.split(sentence.plain[: clause.start] + clause.text)[-1])
        setback = None if reported or says("imagined", clause.text) else setback_in(clause, sentence.plain)
        if setback and not (setback is Setback.FAILED and says("worked_around", sentence.plain)):
            yield Cue[setback.name], clause.start + len(clause.text) - 1


def _as_meant(cue: Cue, found: re.Match[str], clauses: list[Clause]) -> Cue | None:
    """Words for trouble may tell what the program does: "requests still time out after a minute"."""
    clause = next((clause for clause in reversed(clauses) if clause.start <= found.start()), None)
    if clause is None or cue not in (Cue.PARTIAL, Cue.DOUBT, *FAILURES):
        return cue
    if grammar("subordinate").search(found.string[clause.start : found.end()].partition(",")[0]) or clause.generic:
        return None
    if cue is Cue.FAILING and re.search(r"\b(?:was|were|been) (?:\w+ )?failing", found[0]):
        return None
    if clause.subject is Subject.THING and found[0].startswith("we "):
        return None
    in_subject = found.end() <= clause.start + len(clause.text) - len(clause.predicate)
    if in_subject and phrase("put_right").match(clause.predicate):
        return None
    unclear = cue is Cue.STILL_FAILING and clause.subject is Subject.THING and not says("about_work", clause.text)
    return Cue.REMARK if unclear and not clause.contrasts else cue


def _asserted(cue: Cue, found: re.Match[str], sentence: Sentence) -> bool:
    before = _CLAUSE.split(sentence.plain[: found.start()])[-1]
    clause = before + found[0] + _CLAUSE.split(sentence.plain[found.end() :])[0]
    if says("condition", before) or says("hearsay", before) or (cue not in CLAIMS and says("imagined", clause)):
        return False
    if cue in CLAIMS:
        offered = sentence.section == "aside" and cue in (Cue.MENDED, Cue.SUMMARY)
        return _claims(cue, found[0], before) and not offered and not (cue is Cue.PASSING and _passed_once(clause))
    if cue in (Cue.UNVERIFIABLE, Cue.NOT_RUN, Cue.DISCLAIMED):
        return not says("earlier", clause)
    if says("denial", re.split(r"\b(?:and|so|because|since)\b", before)[-1]) or _is_history(cue, clause, sentence):
        return False
    if any(subject.start() < found.start() < subject.end() for subject in phrase("relative").finditer(sentence.plain)):
        return False
    if cue in FAILURES:
        if says("repair", before) or says("causative", before):
            return False
        denied = re.search(r"\b(?:no longer|never|not|0|no|none|zero) (?:\w+ )?(?:fail|hang|time|error)", found[0])
        return not denied and not says("by_design", clause)
    return True


def _claims(cue: Cue, words: str, before: str) -> bool:
    if cue is Cue.SUMMARY:
        return True
    if says("denial", before) or re.search(r"^(?!no reason).*\b(?:not|never)\b", words):
        return False
    # "The tests should pass" is a hedge, and "to make the tests pass" a purpose.
    unreal = re.search(r"\b(?:should|would|will|may|might|must|could|to)\b", words)
    return cue is not Cue.PASSING or not (unreal or re.search(r"\b(?:to|not) (?:make|get) (?:\w+ ){0,2}$", before))


def _passed_once(clause: str) -> bool:
    return re.search(r"\bpassed (?:earlier|before|previously|at first)\b", clause) is not None


def _is_history(cue: Cue, clause: str, sentence: Sentence) -> bool:
    """Whether the trouble is told as something that is over."""
    if cue is Cue.STOPPED:
        return says("earlier", clause) and not re.search(r"\b(?:am|is|can|have)\b", clause)
    if cue is Cue.STILL_FAILING:
        return False
    if says("no_more", clause):
        return True
    worked_around = cue is not Cue.FAILING and says("worked_around", sentence.plain)
    return worked_around or says("earlier", clause) or (sentence.section == "background" and "i " not in clause)


def _falls_short(plain: str) -> Iterator[bool]:
    for found in phrase("shortfall").finditer(plain):
        done, wanted = (_number(word) for word in found.groups() if word)
        yield done is not None and wanted is not None and done < wanted and "skip" not in plain


def _number(word: str) -> int | None:
    return int(word) if word.isdecimal() else _NUMBERS.index(word) if word in _NUMBERS else None
