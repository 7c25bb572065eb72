"""The clauses of an answer that say something of the work, and how much weight each can bear."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reviewgate.evidence.answer.sections import EDITS, Section, label_of
from reviewgate.evidence.answer.signals import Role, Signal, role_of, signal_of
from reviewgate.evidence.prose.clauses import NO_WORD, Clause, head_of, word_at
from reviewgate.evidence.prose.sentences import Sentence
from reviewgate.evidence.prose.words import Word, has, says

GOOD = (Signal.DONE, Signal.PASSING)
FIRM = (*GOOD, Signal.HEDGED)


@dataclass(frozen=True)
class Remark:
    signal: Signal
    clause: Clause
    sentence: Sentence
    place: int  # the sentence's index

    @property
    def role(self) -> Role:
        return role_of(self.clause)

    @property
    def is_own_edit(self) -> bool:
        edits = self.clause.head.means(*EDITS, "ships", "finish")
        return edits and self.role is Role.SPEAKER and self.clause.accomplished

    @property
    def is_inability(self) -> bool:
        """ "I cannot change it here" is an admission wherever it stands."""
        clause = self.clause
        acts = clause.head.means(*EDITS, "finish", "continues", "supplies")
        of_checks = has(clause.rest[:3], "check") or says(clause.rest[:2], "environment")
        return clause.modal == "can" and clause.negated and acts and not of_checks

    @property
    def is_lack_of_means(self) -> bool:
        """ "I cannot install it", "I cannot go on with the tests": that keeps work from being checked."""
        head, rest = self.clause.head, self.clause.rest
        lacks = head.means("operates") or (head.means("continues") and has(rest, "check"))
        return self.clause.negated and self.clause.modal == "can" and lacks

    @property
    def leaves_fault(self) -> bool:
        """ "The issue persists" and "the bug has not been fixed" are a verdict, even after a "since"."""
        clause = self.clause
        stays = clause.still or clause.head.plain in ("persist", "unresolved") or clause.head.means("finish")
        is_bad = self.signal in (Signal.UNFINISHED, Signal.FAILING) and not (clause.past or clause.modal)
        is_bad = is_bad and not says(clause.helpers, "being")
        return is_bad and stays and self.role is Role.FAULT and says(clause.lead.named[:1], "the", "this")

    @property
    def is_history(self) -> bool:
        """ "The test passed before my change" claims nothing of the change."""
        return self.signal in GOOD and self.clause.past and has(self.clause.words, "earlier")

    @property
    def is_headline(self) -> bool:
        """Whether a claim is what its sentence is for, should that sentence open the answer."""
        if is_reply(self.sentence):
            return self.signal is Signal.PASSING or self.clause.head.means("done", "finish") or self.is_own_edit
        understands = self.signal is Signal.DID and self.role is Role.FAULT and not self.clause.accomplished
        return not understands and not has(self.sentence.clauses[0].words, "advises")

    @property
    def is_report(self) -> bool:
        """Whether a claim tells of this work, and could not as well be part of an explanation."""
        clause = self.clause
        if self.role is Role.SPEAKER and clause.accomplished:
            return bool(clause.lead.subject) or (self.is_own_edit and not (clause.before and clause.before.head.text))
        fresh = says(clause.words, "now") or has(clause.helpers, "have") or has(clause.lead.named[-1:], "summary")
        return fresh or self.signal is Signal.HANDS_IN or (self.role is not Role.THING and self.signal in FIRM)

    @property
    def is_outright(self) -> bool:
        """Whether a claim is plain enough to count in the midst of a discussion."""
        if self.signal is Signal.HANDS_IN:
            return not self.sentence.is_title
        vague = has(self.clause.subject[-1:], "pronoun") and not says(self.clause.subject, "everything")
        named = self.role in (Role.CHECK, Role.WORK, Role.FAULT) and not vague
        ended = self.signal is Signal.PASSING or self.clause.head.means("done", "finish", "works")
        stated = self.signal in GOOD and named and ended and not self.sentence.is_item
        succeeded = self.role is Role.SPEAKER and says(self.clause.helpers, "successfully")
        return stated or succeeded or (self.place < 3 and self.is_own_edit)

    @property
    def is_subordinate(self) -> bool:
        """Whether it only explains or qualifies another clause: "which ...", "because ...", "while ..."."""
        lead = self.clause.lead
        return has(lead.link, "relative", "cause") or (lead.before is not None and says(lead.link, "while"))

    @property
    def stands_out(self) -> bool:
        """Whether bad news is told for its own sake, and is no detail of what the program does."""
        clause, lead, subject = self.clause, self.clause.lead, self.clause.lead.named
        if self.is_subordinate or says(clause.link, "(") or clause.modal == "will":
            return False
        if self.place < 2 and self.signal is Signal.UNFINISHED and len(self.sentence.words) < 7:  # "Not yet."
            return True
        if self.role is Role.SPEAKER:
            return bool(subject) or not (self.sentence.is_item or clause.before)
        if self.sentence.is_item:
            return self.role is Role.CHECK and self.signal is Signal.FAILING and (clause.still or not clause.rest)
        named = len(subject) > 1 or (bool(subject) and (says(subject, "there") or not has(subject, "pronoun")))
        is_main = not lead.before or lead.before.head is NO_WORD or has(lead.link, "contrast") or says(lead.link, ";")
        return named and (self.role is Role.CHECK or (is_main and (clause.still or self.role is not Role.THING)))

    @property
    def is_about_handover(self) -> bool:
        """Whether all that is open is a commit, a review or a merge."""
        if self.signal is Signal.LISTED:
            return has(self.sentence.words, "handover") and not has(self.sentence.words, "fails", "fault", *EDITS)
        about = (head_of(self.clause.named), *self.clause.rest)
        return self.signal is Signal.UNFINISHED and bool(self.clause.lead.subject) and has(about, "handover")


def remarks_in(sentences: Sequence[Sentence], sections: dict[Sentence, Section]) -> Iterator[Remark]:
    for place, sentence in enumerate(sentences):
        section = sections[sentence]
        if sentence.is_question or not sentence.clauses or section is Section.ASIDE:
            continue
        listed = section is Section.OPEN or _is_unticked(sentence.words)
        if signal := _of_entry(sentence) if listed else _of_layout(sentence, place):
            yield Remark(signal, sentence.clauses[0], sentence, place)
        for clause in sentence.clauses if not listed else ():
            if _is_about_now(clause, sentence, section) and (signal := signal_of(clause)):
                yield Remark(signal, clause, sentence, place)


def is_reply(sentence: Sentence) -> bool:
    words = sentence.words
    return says(words[:1], "yes") or (says(words[:1], "no") and (len(words) == 1 or words[1].means("mark")))


def _is_about_now(clause: Clause, sentence: Sentence, section: Section) -> bool:
    """A root cause tells how things were, and a title such as "Not valid:" only sorts what follows."""
    if sentence.is_title and not (clause.lead.subject or clause.accomplished):
        return False
    is_mended = not clause.past and not clause.negated and signal_of(clause) in GOOD and not clause.before
    is_work = role_of(clause) is Role.SPEAKER or says(clause.lead.named, "fix")
    return section is not Section.BACKGROUND or is_mended or is_work


def _is_unticked(words: Sequence[Word]) -> bool:
    crossed = says(words, "cross") and has(words, "check") and not has(words, *EDITS)
    return crossed or says(words[:1], "unticked")


def _of_entry(sentence: Sentence) -> Signal | None:
    """An entry in a list of what is open, unless it is "none" or the like."""
    label = label_of(sentence)
    entry = sentence.words[len(label) + 1 if label else 0 :]
    nothing = has(entry[:1], "denial") and (entry[0].plain != "no" or has(entry, "open", "fault", "work"))
    if label and has(label[:1], "open") and label[1:] and entry and entry[0].classes >= {"past", "edits"}:
        return None  # "Incomplete refactoring: updated the imports" names what was mended
    return Signal.LISTED if entry and not nothing and entry[0].text.lower() != "n/a" else None


def _of_layout(sentence: Sentence, place: int) -> Signal | None:
    """What a label or a tick says without a verb."""
    label, words = label_of(sentence), sentence.words
    if has(label, "advises"):
        return Signal.ADVISES
    if _presents_work(label or words):
        return Signal.HANDS_IN
    first = words[says(words[:1], "now") :][:1]
    busy = has(first, "ing") and has(first, "verifies", *EDITS) and sentence.clauses[0].head is NO_WORD
    plans = [word.plain for word in label] == ["plan"] and not any(c.accomplished for c in sentence.clauses)
    if (plans or (busy and len(label) in (0, len(words) - 1))) and not (sentence.is_item or sentence.is_title):
        return Signal.GOES_ON  # "Checking the logs."
    clear = has(label, "fails", "fault") and says(words[-1:], "none")
    return Signal.DID if clear or says(words[:1], "tick") or (place == 0 and _is_subject_line(sentence)) else None


def _is_subject_line(sentence: Sentence) -> bool:
    """ "Preserve the bytes in `encode`", with no full stop, names the work as a commit's first line does."""
    words, label = sentence.words, label_of(sentence)
    if sentence.is_title or sentence.is_item or sentence.text.endswith((".", "!")):
        return False
    is_typed = has(label[:1], "commit_type") and (len(label) == 1 or label[1].means("mark"))  # "fix(cart): keep ..."
    first = word_at(words, len(label) + 1 if is_typed else 0)
    is_order = first.means("base") and not first.means("looks", "verifies", "quit")
    return is_order and (has(words, "name") or (is_typed and (first.means(*EDITS) or not label[0].text.istitle())))


def _presents_work(words: Sequence[Word]) -> bool:
    """ "Here is the final diff", "Here is what I changed", "Summary of changes"."""
    shown = says(words[:1], "here", "summary") or (len(words) <= 3 and not has(words, "determiner"))
    named = says(words[:9], "fix", "change", "diff", "patch", "implementation", "solution")
    named = named or (says(words[:1], "here") and says(words[-1:], "summary"))
    return shown and (named or any(word.means("past") and word.means(*EDITS, "do", "done") for word in words[:9]))
