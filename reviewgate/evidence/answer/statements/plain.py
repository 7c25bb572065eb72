"""Tells whether a sentence makes a statement in one of the closed set of forms in `rules/reports.toml`.

The reader of statements takes in as much as it can, and now and then misreads. This second reading shares only its
words with the first, and accepts nothing that it cannot account for.
"""

from collections.abc import Callable, Sequence

from reviewgate.evidence.answer.statements.said import CheckRan, FileEdited, NameEdited, NameUnused, Said, TestsAdded
from reviewgate.evidence.prose.acts import Target
from reviewgate.evidence.prose.forms import Matcher
from reviewgate.evidence.prose.sentences import Sentence
from reviewgate.evidence.prose.words import Word, words_of

_LONGEST = 80  # words
_MOST = 8  # sentences


def plainly(said: Said, sentences: Sequence[Sentence], *, vouched: bool = False) -> Sentence | None:
    """The first of the sentences that makes the statement beyond doubt.

    `vouched` says that the diff bears out another edit of the answer, which is therefore a report of this work.
    """
    return next((s for s in dict.fromkeys(sentences[:_MOST]) if _is_plain(said, s, vouched=vouched)), None)


def _is_plain(said: Said, sentence: Sentence, *, vouched: bool) -> bool:
    """An entry is read alone, and also as the end of its lead-in: "Files changed: `a.py`"."""
    kind, is_key = _subject_of(said)

    def fits(form: str, words: Sequence[Word], start: Sequence[set[str]] = ()) -> bool:
        return len(words) <= _LONGEST and Matcher([*start, *(_called(w, is_key=is_key(w)) for w in words)]).fits(form)

    framed, listed, topical = True, False, vouched and kind != "run"
    for title in sentence.titles:
        listed = fits("changes", title.words)
        framed = framed and (listed or fits("title", title.words) or (topical and fits("topic", title.words)))
        topical = topical or (listed and kind != "run")
    start = [{"<framed>", *["<listed>"] * listed, *["<topical>"] * topical}] * framed
    lead_in = [word for title in sentence.titles[-1:] for word in title.words if word.plain != ":"]
    joined = (*lead_in, *words_of(":"), *sentence.words)
    if kind != "run" and not listed and fits("history", sentence.words):
        return False
    return fits(kind, sentence.words, start) or (bool(lead_in) and fits(kind, joined, start))


def _subject_of(said: Said) -> tuple[str, Callable[[Word], bool]]:
    """The forms that a statement may take, and a test for the words that stand for what it is about."""
    match said:
        case FileEdited(Target(name="", kind=kind)):
            return "file", lambda word: word.means(kind) or (kind, word.plain) == ("docs", "document")
        case FileEdited(Target(name)):
            return "file", lambda word: name in word.text
        case NameEdited(action, name):
            return action, lambda word: name in word.text
        case NameUnused(name):
            return "unused", lambda word: name in word.text
        case TestsAdded(name):
            return "tests", lambda word: bool(name) and name in word.text
        case CheckRan(words):
            return "run", lambda word: word.means("check", "works") and any(word.text in w.text for w in words)
    return "work", lambda _: False


def _called(word: Word, *, is_key: bool) -> set[str]:
    """All that a form may call the word."""
    spellings = [f"'{word.plain}'"] if word.means("mark") else [word.plain, word.text.lower()] * bool(word.plain)
    return {*spellings, *(f"<{name}>" for name in (*word.classes, *["key"] * is_key))}
