"""Takes a sentence apart into clauses, and each clause into its subject, its verb and the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from reviewgate.evidence.prose.words import Word, has, says

Words = tuple[Word, ...]
_Piece = tuple[Words, Words]  # the words that lead to a run of words, and the run

NO_WORD = Word("", "", frozenset())
AUXILIARY = ("be", "have", "do", "modal")
STATES = ("done", "fine", "bad", "open", "unchecked")
_ADVERBS = ("adverb", "hedge", "partly", "earlier")
_LINKS = ("mark", "joiner", "contrast", "cause", "result", "condition", "relative")
_STOPS = (";", ":", "-", "|", "(", ")")
_THAT = Word("", "that", frozenset({"relative"}))  # where English leaves it out
_COMMA = Word("", ",", frozenset({"mark"}))
_MOST_PIECES = 60  # more is a list of things


class Mood(Enum):
    STATED = auto()
    HEDGED = auto()  # "I think that ..."
    SUPPOSED = auto()  # a condition, or what hangs on one
    QUOTED = auto()  # somebody's words, or a relative clause that only says which thing is meant


@dataclass(eq=False)
class Clause:
    link: Words  # what joins it to the clause before: a comma, "but", "because"
    subject: Words
    helpers: Words  # the auxiliaries, negations and adverbs before the head
    head: Word  # the main verb, or what the subject is said to be
    rest: Words
    before: "Clause | None" = None
    mood: Mood = Mood.STATED

    @cached_property
    def words(self) -> Words:
        return (*self.subject, *self.helpers, self.head, *self.rest)

    @cached_property
    def named(self) -> Words:
        """The subject without what a comma sets before it: "with the fix reverted, the test"."""
        start = max((at + 1 for at, word in enumerate(self.subject[:-1]) if word.plain == ","), default=0)
        return self.subject[start:]

    @cached_property
    def lead(self) -> "Clause":
        """The clause whose subject this one shares: "I added it and ran it"."""
        shares = not (self.subject or says(self.link, *_STOPS) or has(self.link, "relative"))
        return self.before.lead if shares and self.before and self.before.head is not NO_WORD else self

    @cached_property
    def modal(self) -> str:
        own = [word.plain for word in self.helpers if word.means("modal")]
        is_plain = self.head.means("base") or says(self.lead.helpers, "would")
        bare = is_plain and not has(self.helpers, *AUXILIARY) and not has(self.link, "contrast")
        return own[-1] if own else self.lead.modal if bare and self.lead is not self else ""

    @cached_property
    def negated(self) -> bool:
        opening = [word for word in self.named if not word.means("adverb") and self.head.plain != "tick"][:1]
        shared = self.before is not None and not self.subject and says(self.link, "or") and self.before.negated
        return has(self.helpers, "negation") != has(opening, "denial") or shared

    @property
    def is_state(self) -> bool:
        """Whether it says what the subject is, or what was done to it."""
        return has(self.helpers, "be")

    @property
    def past(self) -> bool:
        """Whether it is in the past tense. The perfect is not."""
        return next((word for word in self.helpers if word.means(*AUXILIARY, "past")), self.head).means("past")

    @property
    def accomplished(self) -> bool:
        """Whether it tells of something that has happened, in the active or the passive."""
        return (self.head.means("past") or says(self.helpers, "did")) and not self.modal

    @property
    def sums_up(self) -> bool:
        """Whether it tells what the work at hand does: "this patch adds a test", "the changes will keep the order"."""
        subject = self.lead.named
        is_work = says(subject[:1], "this", "these", "the", "my", "our") and head_of(subject).means("summary")
        is_plain = not (self.negated or self.is_state or self.past) and self.modal in ("", "will")
        return is_work and is_plain and self.head is not NO_WORD

    @property
    def still(self) -> bool:
        return has((*self.helpers, *self.rest[-2:]), "still") or says(self.helpers, "keep", "remain")


def word_at(words: Sequence[Word], at: int) -> Word:
    return words[at] if 0 <= at < len(words) else NO_WORD


def head_of(phrase: Sequence[Word]) -> Word:
    """The word that a phrase is about: "tests" in "two of the tests for dates", and "test" in "the test run"."""
    core = core_of(phrase)
    if has(core[-1:], "occasion") and has(core[-2:-1], "check"):
        return core[-2]
    return core[-1] if core else NO_WORD


def core_of(phrase: Sequence[Word]) -> list[Word]:
    """A phrase up to its first preposition."""
    core: list[Word] = []
    for word in phrase:
        counted = word.plain == "of" and all(w.means("number", "determiner", "adverb", "partly") for w in core)
        ends = core and word.means("mark", "relative", "speaker", "reader")
        if ends or (word.means("attached") and has(core[-1:], "noun")) or (word.means("preposition") and not counted):
            break
        if not (core and word.means("adverb", "number")):
            core.append(word)
    return core


def clauses_of(words: Words) -> list[Clause]:
    clauses: list[Clause] = []
    for link, piece in _merged(list(_pieces(words))[:_MOST_PIECES]):
        for clause in _parsed(link, piece):
            clause.before = clauses[-1] if clauses else None
            clause.mood = _mood(clause)
            clauses.append(clause)
    for clause, following in pairwise(clauses):
        habit = clause.lead.subject and not (has(clause.lead.subject, "speaker") or clause.past or clause.modal)
        is_news = clause.sums_up or says(clause.helpers, "now") or (clause.accomplished and has(clause.helpers, "have"))
        is_news = is_news or (head_of(clause.named).means("fault") and clause.head.means("stays"))  # "... where"
        if habit and not is_news and has(following.link[:1], "condition"):
            clause.mood = Mood.SUPPOSED
    return clauses


def _pieces(words: Words) -> Iterator[_Piece]:
    link: list[Word] = []
    piece: list[Word] = []
    for at, word in enumerate(words):
        following = word_at(words, at + 1)
        if word.plain == "yet" and link and not piece:
            word = word._replace(classes=frozenset({"contrast"}))
        elif word.plain in ("before", "after") and following.means("speaker", "reader"):
            word = word._replace(classes=frozenset({"condition"}))
        follows_noun = piece[1:] and piece[-1].means("noun") and not piece[0].means("preposition")
        if follows_noun and word.means("speaker", "reader"):
            yield tuple(link), tuple(piece)
            link, piece = [_THAT], []
        elif word.text == "I" and has(link, "contrast", "cause", "condition") and _is_whole(piece):
            yield tuple(link), tuple(piece)
            link, piece = [_COMMA], []
        opens = all(earlier.means(*_ADVERBS) for earlier in piece) and not says(link, "except")
        points = word.plain == "that" and (opens or has(piece[-1:], "preposition") or following is NO_WORD)
        if word.means(*_LINKS) and not points:
            if piece:
                yield tuple(link), tuple(piece)
                link, piece = [], []
            link.append(word)
        else:
            piece.append(word)
    if piece:
        yield tuple(link), tuple(piece)


def _is_whole(piece: list[Word]) -> bool:
    """Whether somebody is said to do something that takes no clause after it: "while I was there"."""
    return has(piece[:1], "speaker", "reader") and len(piece) > 1 and not piece[-1].means("thinks", "says", "shows")


def _merged(pieces: list[_Piece]) -> list[_Piece]:
    """Joins what is one clause: the parts of a list, and a clause that a bracket or a relative clause breaks into."""
    merged: list[_Piece] = []
    for link, piece in pieces:
        lead, last = merged[-1] if merged else ((), ())
        if last and all(word.plain in (",", "and", "or") for word in link) and _is_listed(last, piece):
            merged[-1] = lead, (*last, *link, *piece)
        elif last and has(link[:1], "relative") and _verb_at(last) is None and (main := _second_verb_at(piece)):
            merged[-1] = lead, (*last, *piece[main:])
        elif (
            says(link[:1], ")")
            and not says(link[1:], *_STOPS)
            and says(lead[-1:], "(")
            and merged[1:]
            and _is_listed(merged[-2][1], piece)
        ):
            merged[-2] = merged[-2][0], (*merged[-2][1], *link[1:], *piece)
        else:
            merged.append((link, piece))
    return merged


def _is_listed(last: Words, piece: Words) -> bool:
    return not piece[0].means("speaker", "reader") if _verb_at(last) is None else _verb_at(piece) is None


def _second_verb_at(words: Words) -> int | None:
    """Where the main clause goes on after a relative one: at "are" in "time out are marked"."""
    opening = (at for at in range(len(words)) if not (_helps(words, at) or words[at].means("speaker", "reader")))
    first = next(opening, len(words))
    later = (at for at in range(first + 1, len(words)) if words[at - 1].plain != "to")
    at = next((at for at in later if words[at].means(*AUXILIARY) or words[at].classes >= {"s", "verb"}), None)
    adverb = next((at for at in range(first + 1, at or len(words)) if words[at].plain in ("now", "not")), None)
    return adverb or at


def _verb_at(words: Words) -> int | None:
    """Where the predicate starts."""
    start = next((at for at, word in enumerate(words) if not word.means(*_ADVERBS, "tick")), 0)
    first, second = words[start], word_at(words, start + 1)
    if first.means("speaker", "reader") and second is not NO_WORD:
        return start + 1
    acts = first.means("past", "base") and not first.means("noun", *AUXILIARY)
    if acts and second.means("determiner", "number", "pronoun"):
        return start
    found = None
    for at, word in enumerate(words):
        last, following = word_at(words, at - 1), word_at(words, at + 1)
        if word.means("speaker") and following is not NO_WORD and found is None:
            return at + 1
        is_governed = last.means("determiner", "preposition") and not (last.means("pronoun") or word.means("be"))
        if last.plain == "to" or is_governed:
            continue
        if word.means(*AUXILIARY, "negation"):
            return found if found is not None and words[found].means("thinks", "says", "shows") else at
        if _is_verb(word, last, following):
            if last.plain == "now" and found is not None:  # "blocked users now get"
                return at
            found = at if found is None else found
            if word.means("s", "past") and following.means("determiner", "pronoun") and not word.means("noun"):
                return found
    return found if found is not None else next((at for at in range(len(words)) if _is_state(words, at)), None)


def _is_verb(word: Word, last: Word, following: Word) -> bool:
    ends = following is NO_WORD or following.means("preposition", "adverb", "mark", "intended")
    takes_object = following.means("determiner", "name", "pronoun", "quote", "number")
    if word.means("ing"):
        leads = last is NO_WORD or last.plain in ("now", "still", "just", "currently")  # "now waiting for the scan"
        is_verdict = word.means("works", "fails") and last is not NO_WORD and ends
        return is_verdict or (word.means("quit", "waits") and leads)
    if word.means("past"):
        return not (last.means("number") and following.means("noun"))
    if last.means("number") and word.means("s") and not word.means("works", "fails"):  # "after three attempts"
        return False
    if word.means("works", "fails") and ends and not (word.means("noun") and last.means("number")):
        return (
            not word.means("noun")
            or (word.text == "builds" and following.plain in ("without", "cleanly"))
            or (word.means("s") and last.plain in ("it", "still"))
            or (word.plain == "work" and (word.means("s") or last.means("s", "pronoun", "adverb")))
        )
    if last is NO_WORD:
        return word.means("verb") and takes_object
    if last.means("number") and following.means("s", "noun"):  # "three review threads"
        return False
    if word.means("noun"):
        led = last.means("pronoun", *_ADVERBS) and not last.means("determiner")
        takes_object = takes_object or (last.means("summary") and not ends)  # "the change fixes late shifts"
        return word.means("verb") and ((word.means("s") and (takes_object or led)) or (led and takes_object))
    if not word.means("verb"):
        leads = last.means("name", "noun", "pronoun", "adverb", "hedge")
        is_last_verb = leads and not following.means("verb", "past", "adverb", *AUXILIARY)
        return word.means("s") and (takes_object or is_last_verb)
    return True


def _is_state(words: Words, at: int) -> bool:
    """Whether a word for a state ends a clause that has no verb: "all green", "done with the rename"."""
    last, following = word_at(words, at - 1), word_at(words, at + 1)
    led = last.means("preposition", "determiner") and not last.means("pronoun")
    return words[at].means(*STATES) and not led and (following is NO_WORD or following.means("preposition", "adverb"))


def _parsed(link: Words, words: Words) -> Iterator[Clause]:
    """The clause, and any that it holds without a word between: "I think it works"."""
    at = _verb_at(words)
    if at is None:
        yield Clause(link, words, (), NO_WORD, ())
        return
    start = end = at
    while start and words[start - 1].means(*_ADVERBS, "tick") and not (start == 1 and words[0].means("pronoun")):
        start -= 1
    while end < len(words) and _helps(words, end):
        end += 1
    head, rest = word_at(words, end), words[end + 1 :]
    reports = rest and head.means("thinks", "says", "shows") and not has(rest[:1], "preposition", "quote")
    holds = reports and (verb := _verb_at(rest)) and not says(rest[:verb], "and")
    yield Clause(link, words[:start], words[start:end], head, () if holds else rest)
    if holds:
        yield from _parsed((_THAT,), rest)


def _helps(words: Words, at: int) -> bool:
    word, following = words[at], word_at(words, at + 1)
    if word.plain in ("look", "seem", "stay", "remain", "keep", "come_back") and following.means(*STATES, "ing"):
        return True
    return word.means(*AUXILIARY, "negation", *_ADVERBS)


def _mood(clause: Clause) -> Mood:
    before = clause.before
    aims = any(to.plain == "to" and verb.means("ensures") for to, verb in pairwise(clause.subject))
    if has(clause.link, "condition") or aims or says(clause.subject[:1], "make_sure", "ensure"):
        return Mood.SUPPOSED
    if before is None:
        return Mood.STATED
    if has(clause.link, "relative") and not says(clause.link, ",", "(", "-"):
        checked = before.head.means("shows") and says(before.rest[:1], "with", "via")  # "I verified with grep that"
        if (before.rest and not checked) or before.negated or before.mood is not Mood.STATED:
            return Mood.QUOTED
        supposes = before.head.means("thinks") and not before.past
        return Mood.STATED if before.head.means("shows") else Mood.HEDGED if supposes else Mood.QUOTED
    if has(clause.link, "contrast", "result") or says(clause.link, *_STOPS):
        return Mood.STATED
    stands = has(clause.subject, "speaker") and (clause.accomplished or says(before.link, "before"))
    if before.mood is Mood.SUPPOSED and not stands:
        return Mood.SUPPOSED
    return before.mood if not clause.subject and not says(clause.link, ",") else Mood.STATED
