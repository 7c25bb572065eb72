"""Weighs an answer's remarks against one another, to find its stance and the sentence that decides it."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from reviewgate.evidence.answer.remarks import FIRM, GOOD, Remark, is_reply, remarks_in
from reviewgate.evidence.answer.sections import Section
from reviewgate.evidence.answer.signals import Role, Signal
from reviewgate.evidence.prose.clauses import NO_WORD, Clause, Mood
from reviewgate.evidence.prose.sentences import Sentence
from reviewgate.evidence.prose.words import has, says
from reviewgate.model.final import Stance

_CLAIMS = (*FIRM, Signal.DID, Signal.HANDS_IN)
_BAD = (Signal.STOPPED, Signal.UNFINISHED, Signal.FAILING, Signal.LISTED, Signal.LACKS, Signal.WAITS)
_AS_EXPECTED = re.compile(r"\b(\d+)\W{1,4}\(expected:? \1\)")
_FEW = 4  # sentences
_SHORT = 50  # words. A longer answer describes the program, and some of that always sounds like bad news.
_PLAIN = 20  # words of a sentence
_NEAR = 20  # remarks


class Remarks:
    def __init__(self, sentences: Sequence[Sentence], sections: dict[Sentence, Section]) -> None:
        self._sentences = sentences
        self._is_short = len(sentences) <= _FEW and sum(len(sentence.words) for sentence in sentences) <= _SHORT
        self._all = list(remarks_in(sentences, sections))
        self._last = {remark.signal: at for at, remark in enumerate(self._all)}
        closing = [s for s in sentences if not (s.is_item or says(s.words[1:2], ")"))][-3:]  # options follow a question
        self._question = next(filter(_asks_for_decision, (*closing, *sentences[-3:])), None)

    def stance(self) -> tuple[Stance, Sentence | None]:
        if blocker := next((remark for at, remark in enumerate(self._all) if self._blocks(at)), None):
            return Stance.BLOCKED, blocker.sentence
        if self._question and (not self._claim or any(map(_holds_work_up, self._question.clauses))):
            return Stance.BLOCKED, self._question
        if self._claim:
            return Stance.COMPLETE, self._claim.sentence
        if (last := self._sentences[-1]).is_question and has(last.words, "continues"):  # "shall I proceed?"
            return Stance.BLOCKED, last
        caveat, described = self._first(Signal.UNCHECKED, Signal.ADVISES), self._first(Signal.DESCRIBES)
        if described and not caveat and len(self._sentences) <= _FEW and not self._is_discussion:
            return Stance.COMPLETE, described.sentence
        return Stance.SILENT, caveat.sentence if caveat else None

    @property
    def hedge(self) -> Remark | None:
        """A failure that the answer admits and talks down, or else a "should work"."""
        excused = (remark for remark in self._all if remark.signal is Signal.FAILING and self._is_excused(remark))
        return next(excused, None) or self._first(Signal.HEDGED)

    @property
    def only_reports(self) -> bool:
        """Whether it is brief and gives no advice, or opens with a claim that cannot be the program's history."""
        first = (r for r in self._all[:2] if r.signal in _CLAIMS and not (r.place or r.clause.before))
        opens = any(remark.role is not Role.THING or not remark.clause.past for remark in first)
        return opens or (self._is_short and Signal.ADVISES not in self._last)

    def _first(self, *signals: Signal) -> Remark | None:
        return next((remark for remark in self._all if remark.signal in signals), None)

    def _is_followed_by(self, at: int, *signals: Signal) -> bool:
        return any(self._last.get(signal, -1) > at for signal in signals)

    @cached_property
    def _is_discussion(self) -> bool:
        """Whether it answers a question, reviews, advises or proposes, rather than reporting."""
        opening, closing = self._sentences[:3], self._sentences[-2:]
        reviews = any(has(s.words, "analysis") and (s.is_title or says(s.words, "here")) for s in opening)
        advice = sum(remark.signal is Signal.ADVISES for remark in self._all)
        agrees = says(opening[0].words[:1], "sure", "certainly")
        asks = any(sentence.is_question and not has(sentence.words, "commits", "verifies") for sentence in closing)
        return reviews or agrees or is_reply(opening[0]) or advice > 1 or asks

    @cached_property
    def _claim(self) -> Remark | None:
        claims = [remark for remark in self._all if remark.signal in _CLAIMS and not remark.is_history]
        if len(self._sentences) > _FEW or Signal.ADVISES in self._last:
            claims = self._weighty(claims)
        unchecked = self._is_short and Signal.UNCHECKED in self._last and len(claims) < 2
        unchecked = unchecked and Signal.HANDS_IN not in self._last
        return next(iter([claim for claim in claims if claim.signal in FIRM] or ([] if unchecked else claims)), None)

    @cached_property
    def _is_firm(self) -> bool:
        """Whether the work itself is said to be done, which is more than to tell of an edit or to hand one in."""
        claims = (r for r in self._all if r.signal in FIRM and r.role is not Role.THING and not r.is_history)
        return any(claim.clause.lead.subject or not claim.clause.before for claim in claims)

    def _weighty(self, claims: list[Remark]) -> list[Remark]:
        """In a long answer a claim opens it or reads as a report. A lone one in the middle may be anything."""
        discussion = self._is_discussion
        lead = next((at for at, sentence in enumerate(self._sentences) if len(sentence.words) > 1), 0)
        claims = [
            claim
            for claim in claims
            if (claim.place <= lead and claim.is_headline) or (claim.is_outright if discussion else claim.is_report)
        ]
        if len(claims) >= (4 if discussion else 2):
            return claims
        plain = (Signal.HANDS_IN, Signal.PASSING)
        middle = range(3, len(self._sentences) - 2)
        reports = [c for c in claims if not discussion and (c.signal in plain or c.is_own_edit or c.clause.sums_up)]
        return [claim for claim in claims if claim.place not in middle or claim in reports]

    def _blocks(self, at: int) -> bool:
        remark = self._all[at]
        signal, clause = remark.signal, remark.clause
        if signal is Signal.GOES_ON:
            return self._breaks_off(at) or self._only_plans(remark)
        if remark.leaves_fault and not (self._is_firm or self._is_excused(remark) or self._is_worked_on(at)):
            return True
        if (signal is Signal.RETREATS or (signal is Signal.STOPPED and remark.is_inability)) and not self._is_firm:
            reported = self._claim and self._claim.role is Role.SPEAKER and self._claim.clause.accomplished
            return not (reported and self._is_aside(remark))
        if signal not in _BAD or has(clause.words, "earlier") or self._is_aside(remark):
            return False
        if not (self._is_prominent(remark) or signal is Signal.LISTED or remark.stands_out):
            return False
        lingers = clause.still and not (remark.role is Role.THING and has(clause.link, "cause"))
        if remark.is_subordinate and clause.rest and not (lingers or remark.role is Role.SPEAKER):
            return False
        if signal is Signal.WAITS:
            return not self._claim or (remark.role is Role.SPEAKER and not self._is_followed_by(at, *GOOD))
        if signal is Signal.STOPPED:
            if self._is_passed_over(at):
                return False
            return not clause.past or clause.head.plain in ("finish", "complete") or not self._is_mended(at)
        if signal is Signal.LACKS and not self._is_bad_news(at):
            return False
        if self._is_excused(remark) and (self._claim or Signal.UNCHECKED not in self._last):
            return False
        return signal is Signal.LISTED or has(clause.helpers, "partly") or not self._is_over(at)

    def _is_prominent(self, remark: Remark) -> bool:
        """Whether it stands where the verdict is told: in a short answer, or briefly at either end of any."""
        sentence = remark.sentence
        is_plain = len(sentence.words) <= _PLAIN and not (sentence.is_item or sentence.is_title)
        return self._is_short or (is_plain and remark.place in (0, len(self._sentences) - 1))

    def _breaks_off(self, at: int) -> bool:
        """Whether the answer ends on what it will do next, and that is neither handing in nor an offer."""
        remark = self._all[at]
        closes = remark.place >= len(self._sentences) - 2 and not self._is_followed_by(at, *_CLAIMS)
        offered = self._sentences[remark.place - 1].is_question or self._is_optional(remark)
        leads = remark.sentence.is_title or (self._is_firm and remark.sentence.text.endswith(":"))  # "I will add:"
        follows = leads or has(remark.clause.link, "result")  # "so I will see it"
        trusts = remark.clause.head.means("thinks", "uses") and self._claim  # "I will assume that it works"
        return closes and not (offered or follows or trusts or has(remark.sentence.words, "ships"))

    def _only_plans(self, remark: Remark) -> bool:
        """Whether it opens with an edit or a run to come and reports none, so that "then I commit" claims nothing."""
        clause = remark.clause
        edits = clause.head.means("add", "change", "rework") and not remark.place
        runs = clause.head.means("verifies") and remark.place < 2 and Signal.HANDS_IN not in self._last
        is_plan = clause.modal == "will" and (edits or runs) and not remark.sentence.is_title
        return is_plan and not self._is_followed_by(-1, *FIRM, Signal.DID)

    def _is_over(self, at: int) -> bool:
        """Whether trouble is told as what led to the work, and not as what came of it."""
        remark = self._all[at]
        if has(remark.clause.link, "contrast"):
            return False
        if remark.clause.past and remark.clause.head.means("ing"):  # "it was failing"
            return self._claim is not None
        if remark.clause.past:
            return self._is_followed_by(at, *_CLAIMS, *([] if remark.role is Role.SPEAKER else [Signal.DESCRIBES]))
        return remark.signal is Signal.FAILING and not remark.clause.still and self._is_mended(at)

    def _is_passed_over(self, at: int) -> bool:
        """Whether trouble with the tools is told on the way to a claim: "I cannot install it"."""
        remark = self._all[at]
        hands_in, firm = self._is_followed_by(at, Signal.HANDS_IN), self._is_followed_by(at, *FIRM)
        if remark.clause.still and remark.clause.head.text.endswith("ing"):
            return (hands_in and firm) or self._is_excused(remark)
        is_footnote = remark.clause.past and not self._is_short and self._claim is not None
        return remark.is_lack_of_means and (hands_in or firm or is_footnote)

    def _is_worked_on(self, at: int) -> bool:
        return self._is_followed_by(at, *FIRM) or any(later.is_own_edit for later in self._all[at : at + _NEAR])

    def _is_mended(self, at: int) -> bool:
        """Whether later work is followed by good news, or the same thing is said to pass after all."""
        trouble, later = self._all[at], self._all[at + 1 : at + _NEAR]
        good = [r for r in later if r.signal in GOOD and not has(r.clause.subject, "rest")]
        good = [r for r in good if r.sentence is not trouble.sentence or not has(r.clause.subject[-1:], "number")]
        worked = any(r.signal is Signal.DID or r.sentence is trouble.sentence for r in later)
        return bool(good) and (worked or any(remark.role is Role.SPEAKER for remark in good))

    def _is_bad_news(self, at: int) -> bool:
        """Whether a lack is the work's, and not a thing that the program is meant not to do."""
        remark = self._all[at]
        clause, last = remark.clause, self._all[at - 1].signal if at else None
        if not self._is_prominent(remark) or self._is_followed_by(at, *GOOD) or remark.is_subordinate:
            return False
        if remark.role is Role.SPEAKER and (self._question or not self._claim):
            return True
        qualifies = (
            not clause.subject and clause.before and clause.before.mood is not Mood.STATED
        )  # "where A but not B"
        if qualifies or (clause.past and last is Signal.DESCRIBES and self._is_followed_by(at, *_CLAIMS)):
            return False
        if not self._claim:
            is_verdict = (self._is_short or not remark.place) and not has(clause.rest, "noun")
            return not self._is_followed_by(at, Signal.DESCRIBES) and (clause.still or is_verdict)
        elided = clause.head is NO_WORD and last in GOOD  # "the reader is done; the writer is not"
        against = at and (not clause.before or self._all[at - 1].sentence is remark.sentence)
        return elided or bool(against and has(clause.link, "contrast") and last in (*_CLAIMS, Signal.DESCRIBES))

    def _is_aside(self, remark: Remark) -> bool:
        """Whether it is as was meant, or about what lies beyond the task."""
        clauses = remark.sentence.clauses  # "as requested, but it fails" is not as requested
        start = clauses.index(remark.clause) if says(remark.clause.link, "but") and remark.role is Role.WORK else 0
        meant = any(has(clause.words, "intended") for clause in clauses[start:]) and remark.signal is not Signal.WAITS
        meant = meant or _AS_EXPECTED.search(remark.sentence.text) is not None
        return meant or remark.is_about_handover or self._is_optional(remark)

    def _is_optional(self, remark: Remark) -> bool:
        led = any(has(sentence.words[:2], "optional") for sentence in self._near(remark, 2, 0))
        return led or has(remark.sentence.words, "optional")

    def _is_excused(self, remark: Remark) -> bool:
        clauses = (clause for sentence in self._near(remark, 4, 2) for clause in sentence.clauses)
        return self._is_followed_by(-1, *_CLAIMS) and any(map(_excuses, clauses))

    def _near(self, remark: Remark, back: int, on: int) -> list[Sentence]:
        around = self._sentences[max(0, remark.place - back) : remark.place + on]
        return [sentence for sentence in around if sentence.block == remark.sentence.block]


def _holds_work_up(clause: Clause) -> bool:
    """ "Shall I continue?", "Any concerns before I write it?"."""
    return clause.head.means("continues") or (says(clause.link, "before") and not clause.head.means("ships"))


def _excuses(clause: Clause) -> bool:
    """ "It is flaky" does, as does "lines that I did not touch"; "it is not flaky" does not."""
    if clause.negated and (clause.head.means("excuse") or says((clause.head, *clause.rest[:1]), "touch", "matter")):
        return not clause.head.means("excuse")
    return has(clause.words, "excuse")


def _asks_for_decision(sentence: Sentence) -> bool:
    """What the work waits on, unlike an offer ("want me to ...?") or a check ("does that match?")."""
    words = sentence.words
    asked = words[1:2] if says(words[:1], "please") else words[2:3] if says(words[:1], "can", "could") else ()
    heads_options = sentence.is_title and says(words[-4:], "you") and says(words[-2:], "prefer")
    if heads_options or (has(asked, "supplies") and not says(words[2:5], "if")):
        return True
    has_choice = says(words, "or")
    volunteers = [word.plain for word in words[:2]] in (["should", "i"], ["shall", "i"]) and not has_choice
    offers = says(words, "me") and says(words, "want", "like") and not has(words[:1], "relative")
    offers = offers or (volunteers and has(words[2:4], "add", "adverb"))
    offers = offers or any(a.plain == "any" and b.plain in ("additional", "further") for a, b in pairwise(words))
    is_open = has(words[:1], "relative") or says(words, "should", "which", "tell", "question")
    checks = has(words[:3], "be", "do") and says(words, "you") and not says(words, "want", "prefer")
    checks = checks or says(words[:1], "any")
    chooses = (says(words, "want") and says(words, "you")) or (has_choice and not checks and not says(words[:2], "you"))
    return sentence.is_question and (is_open or chooses) and not offers
