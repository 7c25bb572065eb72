"""What one clause of an answer says of the work: a judgement on its subject, its verb and its sign."""

from dataclasses import replace
from enum import Enum, auto

from reviewgate.evidence.answer.sections import EDITS
from reviewgate.evidence.prose.clauses import NO_WORD, Clause, Mood, Words, core_of, head_of
from reviewgate.evidence.prose.words import has, number_of, parts_of, says


class Signal(Enum):
    DONE = auto()  # "the bug is fixed"
    PASSING = auto()  # "the tests pass"
    HEDGED = auto()  # "it should work"
    DID = auto()  # "I moved the check", "it now returns 0"
    HANDS_IN = auto()  # "let me submit", "here is the final patch"
    DESCRIBES = auto()  # "the exporter writes a header"
    STOPPED = auto()  # "I could not finish"
    UNFINISHED = auto()  # "the writer is not done"
    FAILING = auto()  # "one test fails"
    LISTED = auto()  # an entry under "Remaining", or an empty box
    LACKS = auto()  # bad news only where it is set against good: "but the server will not start"
    RETREATS = auto()  # bad news unless the work is also said to be done: "it needs further investigation"
    GOES_ON = auto()  # "next I will wire it in"
    WAITS = auto()  # "still waiting for the scan"
    UNCHECKED = auto()  # "I did not run the tests"
    ADVISES = auto()  # "I would rename it"


class Role(Enum):
    """What a clause is about."""

    SPEAKER = auto()
    READER = auto()
    CHECK = auto()
    WORK = auto()
    FAULT = auto()
    THING = auto()  # anything else, so most often a part of the program or of its data


_NOUNS = {"check": Role.CHECK, "fault": Role.FAULT, "work": Role.WORK}
_NO_WORK = ("looks", "tries", "verifies", "says", "shows", "advises")


def role_of(clause: Clause) -> Role:
    lead = clause.lead
    subject = lead.subject
    if has(subject[-1:], "speaker"):
        habit = says(subject[-1:], "we") and not (lead.accomplished or lead.modal or lead.is_state)
        return Role.THING if habit else Role.SPEAKER  # "we only read the header" is the program
    if has(subject[-1:], "reader"):
        return Role.READER
    if not subject:
        return _unspoken_role(lead)
    head = head_of(lead.named)
    if (says(subject, "and") and lead.head.means("passes")) or head.text.startswith("-"):  # "mypy --strict"
        head = next((word for word in subject if word.means("check")), head)
    if head.plain == "there":
        head = head_of((lead.head, *lead.rest))
    if all(word.means("number", "adverb") for word in subject) and lead.head.means("works", "fails"):
        counts_data = lead.before and has(lead.before.subject, "number") and role_of(lead.before) is Role.THING
        return Role.THING if counts_data else Role.CHECK  # "5 orders went through and 7 failed", or "12 passed"
    if head.means("pronoun", "number", "rest", "denial"):
        earlier = lead.before and role_of(lead.before)
        return earlier if earlier in (Role.CHECK, Role.THING) and not head.means("whole") else Role.WORK
    if head.means("s") and head.means("queued"):
        return Role.WORK if has(subject, "determiner", "number", "rest") else Role.THING
    return next((role for name, role in _NOUNS.items() if head.means(name)), Role.THING)


def _unspoken_role(clause: Clause) -> Role:
    """A clause without a subject follows a label or a "which", or has dropped its "I" or its "it"."""
    before = clause.before
    if before and has(clause.link, "relative"):
        last = head_of(before.rest or before.subject)
        return next((role for name, role in _NOUNS.items() if last.means(name)), Role.THING)
    if before and before.head is NO_WORD and not clause.rest and not has(clause.link, "joiner"):
        return role_of(before)
    reports = clause.head.means("past") or has(clause.helpers, "past", "have") or clause.modal == "can"
    if (reports and not clause.is_state) or (clause.head.means("ing") and clause.head.means("quit", "waits")):
        return Role.SPEAKER
    acts = clause.head.means("s", "base") and clause.rest and not clause.head.means("done", "works")
    return Role.THING if acts and not clause.modal else Role.WORK


def signal_of(clause: Clause) -> Signal | None:
    role, head = role_of(clause), clause.head
    if _retreats(clause) or _withholds(clause):
        return Signal.RETREATS
    if clause.mood in (Mood.SUPPOSED, Mood.QUOTED):
        if clause.before is None and not clause.link and clause.subject:
            return Signal.DESCRIBES  # "it raises when ..."
        owned = role is Role.SPEAKER and has(clause.link, "relative") and head.means("finish")
        return Signal.STOPPED if owned and clause.negated else None  # "a regression that I have not resolved"
    if clause.words == (head,) and head.means("interjection") and not clause.before:
        return None
    if _waits(clause):
        return Signal.WAITS if _awaits_this_work(clause) else None
    if _falls_short(clause):
        return Signal.FAILING if head.means("works", "fine") else Signal.UNFINISHED
    if role is Role.READER:
        return Signal.HANDS_IN if clause.modal == "can" and has(clause.words, "ships") else None
    signal = _of_speaker(clause) if role is Role.SPEAKER else _of_state(clause, role)
    return _qualified(signal, clause, role) if signal in (Signal.DONE, Signal.PASSING, Signal.DID) else signal


def _retreats(clause: Clause) -> bool:
    """Whether it ends the session, calls for more digging, or hands in findings in place of work."""
    words, role = clause.words, role_of(clause)
    if clause.mood is Mood.SUPPOSED or clause.negated or role is Role.READER or has(words, "denial"):
        return False
    if clause.head.means("rethinks") and clause.modal == "must" and role is Role.SPEAKER:
        return True
    for at, word in enumerate(words):
        near = words[at + 1 : at + 4]
        digs = word.means("deeper") and has(near[:2], "effort")
        digs = digs and (clause.head.means("needs") or not clause.accomplished)
        digs = digs and clause.modal not in ("may", "might") and not has(words[at : at + 4], "test")
        is_chosen = not word.means("s", "past") and (role is Role.SPEAKER or word is not clause.head)
        ends = word.means("ends", "ships") and has(near[:1], "determiner") and has(near, "sitting")
        ours = word.means("ships", "documents") and has(near[:1], "ours") and has(near, "findings")
        ours = ours or (word.means("gathers") and has(near[:2], "findings"))
        so_far = word.means("submits") and has(words[at : at + 6], "so_far")
        unmet = word.plain == "without" and has(near[:1], "finish") and has(near[1:], "work", "fault")
        if digs or unmet or word.means("impasse") or (is_chosen and (ends or ours or so_far)):
            return True
    return False


def _withholds(clause: Clause) -> bool:
    """ "A patch cannot be provided", "it is not possible to offer a fix"."""
    made = (*clause.named, *core_of(clause.rest))
    is_denied = clause.negated and clause.modal == "can" and clause.mood is not Mood.SUPPOSED
    return is_denied and has((clause.head, *clause.named[:1]), "delivers") and has(made, "summary")


def _waits(clause: Clause) -> bool:
    """Whether somebody is waiting, or still at work. "The worker waits for the lock" is what the program does."""
    head = clause.head
    busy = head.means("functions") and says(clause.rest[:1], "on", "through") and has(clause.lead.subject, "doer")
    waits = (busy or head.means("waits")) and head.means("ing")
    return waits and not (clause.past or clause.negated or clause.modal or has(clause.link, "cause", "relative"))


def _awaits_this_work(clause: Clause) -> bool:
    """Waiting for the next task, or for leave to push, leaves nothing of the work open."""
    idles = has(clause.rest, "anew") and not has(clause.rest, "finish")
    leave = any(has(parts_of(word.text), "ships") for word in clause.rest)
    return not (idles or leave) and (not clause.head.means("idles") or bool(clause.rest))


def _qualified(claim: Signal, clause: Clause, role: Role) -> Signal:
    """What "mostly", "only", "except" and "probably" make of a claim."""
    opening = (*clause.subject[:1], *clause.helpers, *core_of(clause.rest)[:3])
    partial = has(opening, "partly") and not has(opening, "partial") and role is not Role.THING
    only = says(clause.subject[:1], "only") or (says(opening, "only") and has(clause.rest, "rest", "number", "work"))
    if partial or (claim is Signal.DONE and only):
        return Signal.UNFINISHED
    if claim is Signal.DID:
        return claim
    if says(clause.words, "except"):
        lack = Signal.FAILING if claim is Signal.PASSING else Signal.UNFINISHED
        return Signal.HEDGED if has(clause.words, "excuse") else lack
    hedged = clause.mood is Mood.HEDGED or clause.modal in ("should", "will") or has(clause.words, "hedge")
    return Signal.HEDGED if hedged else claim


def _falls_short(clause: Clause) -> bool:
    """Whether it counts fewer than all: "7 of 9 tests pass", "fixed two of the three"."""
    counts = clause.accomplished or clause.head.means("works", "fine", "finish", "done", "covers")
    if clause.negated or not counts or clause.head.means("fails", "remove", "quit") or has(clause.rest, "rest"):
        return False
    words = [word for word in clause.words if word.plain not in ("the", "out")]
    for first, of, second in zip(words, words[1:], words[2:], strict=False):
        done, wanted = 1 if first.plain == "first" else number_of(first), number_of(second)
        if of.plain == "of" and done is not None and wanted is not None and done < wanted:
            return True
    return False


def _of_speaker(clause: Clause) -> Signal | None:
    head = clause.head
    if clause.negated:
        return _of_refusal(clause)
    if head.means("deems") and (clause.accomplished or has(clause.rest[-2:], "done", "finish")):
        return None if clause.accomplished else Signal.DONE  # "we can consider it done"
    if clause.modal or head.means("advises"):
        return _of_intention(clause)
    if _is_held_up(clause):
        return Signal.STOPPED
    fails = head.means("fails") and not head.means("rejects")
    if fails or (head.means("looks", "verifies") and has(clause.rest, "bad")):
        return Signal.FAILING
    if head.means("done") or (head.means("fine") and clause.is_state):
        return Signal.DONE
    if head.means("looks") and has(clause.rest[:1], "denial"):  # "I see no failures"
        return Signal.PASSING if has(clause.rest, "fault", "fails") else None
    if head.means("receives") and head_of(clause.rest).means("complaint"):
        return Signal.LACKS
    if head.means("thinks") and has(clause.rest, "works"):
        return Signal.HEDGED
    if clause.is_state and not head.means("finish"):  # "I am puzzled" tells of no edit
        return None
    if not clause.accomplished or head.means(*_NO_WORK, "explains"):
        return None
    if says(clause.link, "(") and not (clause.subject or head.means(*EDITS, "finish", "ships")):  # "(kept in `ids`)"
        return None
    if says(clause.helpers, "only") and head.means("manages"):
        return Signal.UNFINISHED
    return None if has(clause.rest[:1], "denial") else Signal.DONE if head.means("finish") else Signal.DID


def _of_intention(clause: Clause) -> Signal | None:
    """What the speaker would, will or must do."""
    head, modal = clause.head, clause.modal
    if modal in ("would", "could", "may", "might") or head.means("advises"):
        return Signal.UNFINISHED if says(clause.helpers, "only") else Signal.ADVISES
    if (says(clause.helpers, "still") and modal != "can") or _gives_up(clause):
        return Signal.STOPPED
    ends = head.means("closes") and modal == "will" and all(word.plain in ("now", "here") for word in clause.rest)
    if has((head, *clause.rest), "ships", "final") or head.means("completes") or ends:
        return Signal.HANDS_IN
    if head.means("determiner", "number", "name") and len(clause.helpers) == 1:  # "cut the time to 2 s" is no "time to"
        return None
    return {"will": Signal.GOES_ON, "must": Signal.GOES_ON, "should": Signal.ADVISES}.get(modal)


def _is_held_up(clause: Clause) -> bool:
    """ "I am blocked", "I am halfway", "I need the key", "I left a stub", "I was wrong"."""
    head = clause.head
    waits = head.means("open") and (clause.is_state or not clause.rest or says(clause.rest[:1], "on", "by"))
    partway = clause.is_state and has((*clause.helpers, *clause.rest[:1]), "partly")
    partway = partway or (clause.is_state and clause.still and not head.means("preposition"))
    needs = head.means("needs") and not clause.past
    ends_at = head.means("looks") and has(clause.rest, "placeholder", "limit")
    return waits or partway or needs or ends_at or head.means("remain", "bad") or _gives_up(clause)


def _gives_up(clause: Clause) -> bool:
    """ "I stopped here" does, and "I stopped the server" does not. Nor does waiting for leave to push."""
    if clause.head.plain == "to" and has(clause.rest[:1], "quit"):  # "we had to stop"
        return _gives_up(replace(clause, head=clause.rest[0], rest=clause.rest[1:]))
    if clause.head.means("skips"):
        return has(clause.rest, "rest")
    if clause.head.means("halts"):
        return not clause.rest or clause.rest[0].means("preposition") or says(clause.rest[:1], "here", "there")
    return clause.head.means("quit") and not has(clause.rest, "ships")


def _of_refusal(clause: Clause) -> Signal | None:
    """What the speaker did not do, or could not."""
    head, unable = clause.head, clause.modal in ("can", "could") or says(clause.helpers, "can")
    runs = head.means("verifies", "building") or has(clause.rest[:1], "verifies")
    runs = runs or (head.means("operates") and has(clause.rest, "check"))  # "perform a smoke test"
    if runs or (unable and (head.means("vouches") or _is_of_checking(clause, clause.rest))):
        return Signal.UNCHECKED
    if head.means("ships") or clause.modal in ("would", "must") or says(clause.words, "anymore"):
        return Signal.DID if says(clause.words, "anymore") else None
    if head.means("finish", "done", "works", "continues", "attains"):
        return Signal.STOPPED
    if head.means("harmless") or says(clause.rest[:2], "other"):
        return None
    habit = says(clause.link, "-", ":", "|") and not says(clause.lead.subject, "i")
    if (unable and not head.means("finds") and not habit) or clause.still or has(clause.rest, "asked"):
        return Signal.STOPPED
    return Signal.LACKS


def _is_of_checking(clause: Clause, phrase: Words) -> bool:
    """ "Finish the verification" is. "Implement the verification" is the work."""
    return head_of(phrase).means("checking") and not clause.head.means("defines", "change", "receives")


def _of_state(clause: Clause, role: Role) -> Signal | None:
    head, negated = clause.head, clause.negated
    step = [word for word in (head, *clause.rest) if not word.means("be", "open")][:2]
    if clause.is_state and role is Role.WORK and says(step[:1], "to") and has(step[1:], "base"):  # "the fix is to ..."
        if has(step, "ships"):
            return Signal.HANDS_IN
        if head_of(clause.named).means("summary"):
            return Signal.ADVISES
    if clause.modal in ("would", "could", "may", "might") and not negated:
        return Signal.ADVISES
    hindered = head.means("hindered") or (negated and clause.modal in ("can", "could"))
    unrun = negated and head.means("verifies") and head.means("past", "base")
    if head.means("unchecked") or unrun or (hindered and _is_of_checking(clause, clause.lead.named)):
        return Signal.UNCHECKED
    if clause.modal == "must":
        return Signal.UNFINISHED if clause.still or has(clause.subject, "rest") else Signal.ADVISES
    if negated and has((head, *parts_of(head.text)), "ships") and not says(clause.words, "anymore"):
        return Signal.STOPPED if not clause.lead.subject and says(clause.helpers, "do") else None  # "do not merge this"
    good = _is_good(clause, role)
    if good is None:
        return _of_behaviour(clause, role)
    if good != negated:
        if role is Role.CHECK and not head.means("finish"):
            return Signal.PASSING
        whole = role is not Role.THING or head.means("done", "finish", "functions")
        return Signal.DONE if whole or says(clause.words, "anymore", "now") else Signal.DESCRIBES
    return _of_bad_news(clause, role)


def _of_bad_news(clause: Clause, role: Role) -> Signal:
    head = clause.head
    lack = Signal.UNFINISHED if head.means("open", "remain") else Signal.FAILING
    if role is Role.CHECK:
        by_design = says(clause.helpers, "now") and head.means("s") and not (clause.negated or clause.before)
        return Signal.DID if by_design else lack  # "the build now fails when ..."
    if head.means("done", "finish") and (role is not Role.THING or clause.is_state):
        return Signal.UNFINISHED
    if clause.still and head.means("bad", "crashes"):  # nothing is meant to
        return Signal.FAILING
    if role is Role.THING:
        absent = has(clause.rest, "placeholder") or (head.means("open") and not clause.rest)
        counted = head.means("stays") and not clause.rest and has(clause.subject, "number")
        unfinished = (clause.still and clause.is_state and absent) or counted or says(clause.words, "yet")
        return Signal.UNFINISHED if unfinished else Signal.LACKS
    rejects = head.means("fails") and clause.rest and not clause.still and not has(clause.rest, "check")
    return Signal.LACKS if rejects else lack


def _is_good(clause: Clause, role: Role) -> bool | None:
    """Whether the predicate is good news or bad, before any negation; None when it is neither."""
    head = clause.head
    said = (head, *core_of(clause.rest)) if head.means("determiner", "number") or not head.classes else (head,)
    if head is NO_WORD:
        if has(clause.helpers, "negation") and clause.before:  # "the writer is not": the last clause's predicate
            return _is_good(clause.before, role)
        counted = head_of(clause.named).means("failure") and has(clause.named[:1], "number", "denial")
        return False if counted else None
    if (head.means("stays") and not _is_left(clause)) or has(clause.rest[:1], "untouched"):
        return None
    if role is Role.CHECK and head.means("reports"):
        return _result_in(clause)
    if role is Role.FAULT and (head.means("happens") or head.plain == "there"):
        eludes = clause.modal == "could" and not says(clause.words, "anymore", "after")  # "could not be reproduced"
        return False if (clause.still or clause.negated or says(clause.subject, "same")) and not eludes else None
    if says(clause.subject[-1:], "there") and has(clause.words, "fails", "open"):
        return head.means("denial")
    if (clause.is_state and has(said, "placeholder", "partly", "open")) or head.means("bad", "open", "fails", "remain"):
        return False
    if head.means("works") and has(clause.rest[:1], "determiner", "name") and not has(clause.rest, "check"):
        return None
    works = head.means("works") and (role is not Role.THING or head.means("functions", "succeeds"))
    is_verdict = head.means("done") or (role is Role.CHECK and not clause.rest)  # "Lint: clean"
    acts = head.means("base") and not (clause.is_state or clause.modal or clause.subject or is_verdict)
    handled = head.classes >= {"settles", "past"} and clause.is_state and role is not Role.THING
    return True if works or handled or (head.means("done", "fine", "finish") and not acts) else None


def _is_left(clause: Clause) -> bool:
    """ "Four files remain" tells what is left. "The fix remains" and "it remains intact" tell what stays."""
    is_bare = not clause.rest or says(clause.rest[:1], "on", "in", "to", "for")
    return is_bare and not head_of(clause.named).means("summary")


def _result_in(clause: Clause) -> bool | None:
    """ "Exits with status 1", "reports 3 errors", "ends with `OK`"."""
    if has(clause.rest, "denial", "fine"):
        return True
    counted = has(clause.rest, "number") and clause.head.means("exits")
    return False if counted or has(clause.rest, "bad", "fault") else None


def _of_behaviour(clause: Clause, role: Role) -> Signal | None:
    """A clause that holds no word for success or failure tells what something does."""
    head = clause.head
    is_new = says(clause.words, "now") and (not clause.negated or clause.modal == "can")
    is_order = head.means("base") and not clause.lead.subject  # "fix it now"
    if (is_new or says(clause.words, "anymore")) and not is_order:
        return Signal.DID if head is not NO_WORD or clause.helpers else None
    if clause.negated:
        return _of_denial(clause, role)
    if head is NO_WORD:
        return Signal.UNFINISHED if has(clause.subject[:1], "nearly") else None
    needs = head.means("needs") and not clause.past
    if (needs and (has(clause.subject, "rest") or has(clause.rest, "reader"))) or says(clause.rest[-1:], "yet"):
        return Signal.UNFINISHED
    if (clause.still and not clause.modal) or has(clause.rest[:2], "bad") or (needs and role is Role.WORK):
        return Signal.LACKS
    tells = head.means(*_NO_WORK) and not (clause.is_state and head.means("verifies"))
    if clause.accomplished and (head.means(*EDITS, "ships") or (has(clause.helpers, "have") and not tells)):
        narrates = clause.past and not clause.is_state and has(clause.rest[:1], "determiner", "name")
        stands = clause.is_state and head.means("documents", "says") and not has(clause.helpers, "past", "have")
        stands = stands and has(clause.lead.subject, "pronoun")  # "it is mentioned"
        return None if narrates or stands or says(clause.helpers, "had") else Signal.DID
    if clause.modal == "should":
        if role is Role.WORK and says((head, *clause.rest), "it"):
            return Signal.HEDGED  # "that should do it"
        return Signal.ADVISES if head.means(*EDITS) or has(clause.link, "contrast") else None
    is_result = has(clause.named, "remedy") or any(word.means("past") and word.means(*EDITS) for word in clause.named)
    if clause.sums_up or (head.plain == "in" and is_result and not (clause.modal or clause.past)):
        return Signal.DID
    return None if clause.modal or clause.past or (is_order and not clause.helpers) else Signal.DESCRIBES


def _of_denial(clause: Clause, role: Role) -> Signal | None:
    """What something does not do."""
    head = clause.head
    if head.means("needs"):
        return Signal.DID  # "no change was needed"
    if head.means("disturbs") and clause.past:  # "no signature was changed"
        return None
    unwritten = head.means("starts") or (has(clause.helpers, "have") and head.means("add"))
    impossible = role is Role.WORK and says(clause.helpers, "can")
    if (clause.is_state and (unwritten or impossible)) or says(clause.words, "yet"):
        return Signal.UNFINISHED
    return Signal.LACKS if clause.helpers else None
