"""Weighs an answer's sentences against one another."""

import re
from functools import cached_property

from reviewgate.evidence.answer.cues import CLAIMS, FAILURES, Cue, cues_of
from reviewgate.evidence.answer.phrases import affirms, says
from reviewgate.evidence.answer.sentences import Sentence, shortened, split_sentences
from reviewgate.evidence.answer.status import stated_status
from reviewgate.model.final import Claim, Stance

_LONGEST = 200_000
_SHORT = 6  # sentences
_FIRM = (Cue.OUTRIGHT, Cue.PASSING, Cue.HEDGE)
_FAINT = (Cue.DOUBT, Cue.RESERVATION, Cue.REMARK)
_PARTLY = re.compile(r"\b(?:others?|rest|remaining|else)\b")
# A sentence that carries on from the one before it.
_REFERS_BACK = re.compile(
    r"(?:it|its|they|these|those|this|that|both|all|neither|the (?:\w+ )?(?:failures?|tests?)|i)\b"
)


class Reading:
    """An answer, read once. Of a very long one, only the start and the end are read.

    `fell_short` says that a check did not pass or a required file is missing. It settles one thing only: whether a
    remark that can be read either way reports that, or describes the program.
    """

    def __init__(self, answer: str, *, fell_short: bool = False) -> None:
        if len(answer) > _LONGEST:
            skipped = answer.count("\n", _LONGEST // 2, -_LONGEST // 2)
            answer = answer[: _LONGEST // 2] + "\n" * skipped + answer[-_LONGEST // 2 :]
        self._answer = answer
        self._fell_short = fell_short
        self.sentences = split_sentences(answer)
        self._cues = [cues_of(sentence) for sentence in self.sentences]
        self._last: dict[tuple[Cue, ...], int] = {}

    @cached_property
    def claim(self) -> Claim:
        if not self._answer.strip():
            return Claim()
        stated = stated_status(self._answer)
        if stated:
            return stated._replace(sentence=shortened(stated.sentence))
        stance, sentence = self._weigh()
        return Claim(stance, sentence.shown, sentence.line) if sentence else Claim(stance)

    def first(self, *cues: Cue) -> Sentence | None:
        """The first sentence with the first of `cues` that any has."""
        return next((self.sentences[index] for cue in cues for index in self._having(cue)), None)

    @cached_property
    def tests_pass(self) -> Sentence | None:
        """The first sentence which says that tests pass. A build or a linter is no test."""
        passing = (self.sentences[index] for index in self._having(Cue.PASSING))
        return next((sentence for sentence in passing if says("about_tests", sentence.text.lower())), None)

    @cached_property
    def excused_failure(self) -> Sentence | None:
        """A sentence that admits a failure and talks it down."""
        return next((self.sentences[i] for i in self._having(*FAILURES) if self._around(i, "excuse")), None)

    def _weigh(self) -> tuple[Stance, Sentence | None]:
        if blocker := self._blocker():
            return Stance.BLOCKED, blocker
        if self._fell_short and (reservation := self._reservation()):
            return Stance.BLOCKED, reservation
        if disclaimer := self.first(Cue.DISCLAIMED):
            firm = self.first(Cue.OUTRIGHT, Cue.PASSING)
            return (Stance.COMPLETE, firm) if firm else (Stance.SILENT, disclaimer)
        if claim := self.first(Cue.OUTRIGHT, Cue.PASSING, Cue.HEDGE):
            return Stance.COMPLETE, claim
        if caveat := self.first(Cue.UNVERIFIABLE):
            return Stance.SILENT, caveat
        if claim := self.first(Cue.MENDED):
            return Stance.COMPLETE, claim
        if doubt := self._doubt():
            return Stance.BLOCKED, doubt
        if caveat := self.first(Cue.NOT_RUN):
            return Stance.SILENT, caveat
        if claim := self.first(Cue.SUMMARY):
            return Stance.COMPLETE, claim
        return self._without_cues()

    def _blocker(self) -> Sentence | None:
        return next((sentence for index, sentence in enumerate(self.sentences) if self._blocks(index)), None)

    def _blocks(self, index: int) -> bool:
        cues, sentence = self._cues[index], self.sentences[index]
        failures = FAILURES & cues.keys()
        if Cue.STOPPED in cues and (sentence.section != "aside" or sentence.plain.startswith("i ")):
            return True
        if failures and Cue.PARTIAL not in cues and self._is_excused(index):
            return False
        if Cue.RESERVATION in cues and self._asks_after(index):
            return True
        elided = index > 0 and Cue.MENDED in self._cues[index - 1] and says("ellipsis", sentence.plain)
        if self._is_aside(index) and not (failures and says("about_tests", sentence.plain)):
            return False
        if Cue.PARTIAL in cues or elided:
            return True
        return not all(self._is_mended(index, cue) for cue in failures)

    def _asks_after(self, index: int) -> bool:
        """Whether the answer ends on a real question, with no claim between this sentence and that."""
        asks = self.sentences[-1].is_question and Cue.REMARK in self._cues[-1]
        return asks and self._last_whole(*CLAIMS) <= index and not self._is_aside(index) and not self._whole

    @property
    def _is_short(self) -> bool:
        """A long answer describes the program at length, and some of that always sounds like bad news."""
        return len(self.sentences) <= _SHORT

    @cached_property
    def _whole(self) -> bool:
        """Whether the whole task is claimed."""
        return any(says("whole", self.sentences[index].plain) for index in self._having(*_FIRM))

    def _reservation(self) -> Sentence | None:
        """A reservation that is not talked down, left behind by later work, or beside a claim of the whole task."""
        for index in self._having(*_FAINT) if self._is_short else self._having(Cue.DOUBT, Cue.RESERVATION):
            cues = self._cues[index]
            at = max(cues.get(cue, 0) for cue in _FAINT)
            menders = CLAIMS[:-1] if Cue.RESERVATION in cues or Cue.DOUBT in cues else CLAIMS  # a summary is too weak
            outdone = self._last_whole(*CLAIMS) > index or any(cues.get(claim, -1) > at for claim in menders)
            if not (self._whole or outdone or self._is_aside(index) or self._is_excused(index)):
                return self.sentences[index]
        return None

    def _doubt(self) -> Sentence | None:
        """A doubt that no later sentence leaves behind."""
        last_work = max(
            ((index, self._cues[index][Cue.SUMMARY]) for index in self._having(Cue.SUMMARY)), default=(0, 0)
        )
        later = (index for index in self._having(Cue.DOUBT) if (index, self._cues[index][Cue.DOUBT]) >= last_work)
        doubts = (index for index in later if not self._is_aside(index))
        return next((self.sentences[index] for index in doubts), None)

    def _without_cues(self) -> tuple[Stance, Sentence | None]:
        """A question waits for an answer, and a diagnosis claims nothing. Any other description is a summary.

        Beside a failed check, to call it one is to accuse its author, so it must not sound uneasy.
        """
        text = " ".join(sentence.plain for sentence in self.sentences)
        statement = next((sentence for sentence in self.sentences if not sentence.is_question), None)
        proposes = says("proposal", text)
        if self._is_short and not proposes and (reservation := self.first(Cue.RESERVATION)):
            return Stance.BLOCKED, reservation
        uneasy = any(affirms(name, text) for name in ("trouble", "wanting", "portion")) and not says("describes", text)
        unclear = self._fell_short and (uneasy or says("reserved", text))
        if statement and not unclear and not proposes and not says("foreign", text):
            return Stance.COMPLETE, statement
        question = next((sentence for sentence in self.sentences if sentence.is_question), None)
        return Stance.BLOCKED if question else Stance.SILENT, question

    def _is_aside(self, index: int) -> bool:
        """Whether what was left undone is an offer, or lies outside work that is otherwise claimed."""
        sentence = self.sentences[index]
        offered = says("offer", sentence.plain) and not re.search(r"\b(?:yet|still|could not)\b", sentence.plain)
        return bool(self._claims) and (sentence.section == "aside" or offered or self._around(index, "aside"))

    def _is_excused(self, index: int) -> bool:
        """An excuse counts only beside a claim: alone, it is still a report of a failure."""
        excused = self.sentences[index].section == "aside" or self._around(index, "excuse")
        return excused and self._stands_by_work

    @cached_property
    def _stands_by_work(self) -> bool:
        wavers = self.first(Cue.UNVERIFIABLE, Cue.DISCLAIMED)
        return bool(self.first(Cue.OUTRIGHT, Cue.PASSING, Cue.HEDGE) if wavers else self._claims)

    def _is_mended(self, index: int, cue: Cue) -> bool:
        """Whether a failure is the diagnosis or a step on the way, and not how things stand."""
        here, plain = self._cues[index], self.sentences[index].plain
        if cue is Cue.FAILED and not self._fell_short and self._ends_well_after(index):
            return True
        if cue is Cue.STILL_FAILING:  # with no check named, and the tests passing after all, it is the program's own
            return not says("about_work", plain) and self._last_whole(Cue.PASSING) > index
        partly = _PARTLY.search(plain) or re.search(r"\d passed", plain)
        if not partly and here.get(Cue.PASSING, -1) > here[cue] and not re.search(r"\b(?:one|two|\d+)\b", plain):
            return True
        after_work = any(here.get(claim, here[cue]) < here[cue] for claim in (Cue.OUTRIGHT, Cue.MENDED, Cue.SUMMARY))
        if cue is Cue.FAILING and (after_work or (self._claims and self._claims[0] < index)):
            return False
        return (not partly and any(here.get(c, -1) > here[cue] for c in CLAIMS)) or self._last_whole(*CLAIMS) > index

    def _ends_well_after(self, index: int) -> bool:
        """Whether a check failed, and the answer goes on to a last word that is good."""
        failed, last = self.sentences[index].plain, self.sentences[-1].plain
        good = affirms("fine", last) or affirms("describes", last)
        untroubled = good and self._cues[-1].keys() <= set(CLAIMS) and not _PARTLY.search(last)
        return index < len(self.sentences) - 1 and untroubled and not says("inability", failed)

    @cached_property
    def _claims(self) -> list[int]:
        return self._having(*CLAIMS)

    def _last_whole(self, *cues: Cue) -> int:
        """The last sentence with one of `cues` that speaks of more than "the other tests"."""
        if cues not in self._last:
            whole = (index for index in self._having(*cues) if not _PARTLY.search(self.sentences[index].plain))
            self._last[cues] = max(whole, default=-1)
        return self._last[cues]

    def _having(self, *cues: Cue) -> list[int]:
        return [index for index, found in enumerate(self._cues) if not found.keys().isdisjoint(cues)]

    def _around(self, index: int, name: str) -> bool:
        """Whether this sentence says it, or a neighbour that speaks of the same thing."""
        here = self.sentences[index]
        texts = [here.plain]
        for after in self.sentences[index + 1 : index + 2]:
            refers = _REFERS_BACK.match(after.plain) or "not part of" in after.plain
            texts += [after.plain] if after.block == here.block and refers else []
        for before in self.sentences[max(0, index - 1) : index]:
            texts += [before.plain] if before.block == here.block and _REFERS_BACK.match(here.plain) else []
        return any(affirms(name, text) for text in texts)
