"""Splits a sentence into words, each with its plain form and the classes that `rules/english.toml` gives it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from reviewgate.model.resources import rule_data

T = TypeVar("T")

# Text that is shown and not said: a code span, a link, or a quotation.
SPAN = (
    r"(?P<ticks>`{1,3})(?!`)(?P<code>.{1,300}?)(?P=ticks)|\[(?P<link>[^\[\]]{1,200})\]\([^()]{0,400}\)"
    r"""|(?P<quote>"[^"]{1,200}"|(?<![\w'])'[^']{2,80}'(?!\w))"""
)
_TOKEN = re.compile(
    rf"{SPAN}|(?P<url>https?://\S+)|(?P<tick>[✅✓✔☑]|^\[[xX]\])|(?P<cross>[❌✗✘⛔])|(?P<unticked>^\[ \])"
    r"|(?P<mark>[,;:()|?&+]|[—–]|(?<!\S)--?(?!\S))|(?P<arrow>→|->|=>)"
    r"|(?P<word>(?:(?<![\w.])\.{0,2}/|(?<![\w.])\.|(?<!\S)--?)?\w+(?:(?:[-./'@]|::|:(?=\d))\w+)*(?:\(\)|/(?![\w/*]))?)"
)
_NAME = re.compile(r"[_/@(]|^[-.]|[^\W\d]\.\w|\w\.[^\W\d]|[a-z][A-Z]|::")
_CLITICS = {"n't": "not", "'ve": "have", "'m": "am", "'re": "are", "'ll": "will", "'d": "would"}
_NAMED = ("code", "module", "script", "file", "workflow")
_LONGEST_PHRASE = 4


class Word(NamedTuple):
    text: str  # as written; a code span without its backticks
    plain: str  # in lower case, and without its ending if the vocabulary knows it
    classes: frozenset[str]  # also its form: verb, noun, s, past, ing; or name, code, quote, number, mark

    def means(self, *classes: str) -> bool:
        return not self.classes.isdisjoint(classes)


def has(words: Iterable[Word], *classes: str) -> bool:
    return any(word.means(*classes) for word in words)


def says(words: Iterable[Word], *plain: str) -> bool:
    return any(word.plain in plain for word in words)


def words_of(sentence: str) -> tuple[Word, ...]:
    spellings, lexicon = _spellings(), _lexicon()
    respelt: list[Word] = []
    for run, spelling in _phrases(list(_tokens(sentence)), spellings):
        respelt += run if spelling is None else [_plain(word) for word in spelling]
    words = [
        (run[0] if run[0].classes else _unknown(run[0])) if entry is None else entry._replace(text=_joined(run))
        for run, entry in _phrases(respelt, lexicon)
    ]
    return tuple(_with_appositions(_with_particles(words)))


def _with_appositions(words: list[Word]) -> list[Word]:
    """ "A helper (`slug`)" and "a helper, `slug`," read as "a helper `slug`". "Got updated" reads as "was updated"."""
    for at in range(len(words) - 2, -1, -1):
        word, following = words[at], words[at + 1]
        if word.text == "got" and following.classes >= {"past", "verb"}:
            words[at] = _lexicon()["was",]
        elif word.means("definition", "docs", "tests") or word.plain in _NAMED:
            marks = following.plain + "".join(other.plain for other in words[at + 3 : at + 4])
            names = any(other.means("name") and " " not in other.text for other in words[at + 2 : at + 3])
            if names and not has(words[max(at - 2, 0) : at], "name") and marks in ("()", ",", ",,"):
                words[at + 1 : at + 4] = [words[at + 2], *words[at + 3 : at + 4] * (marks == ",,")]
    return words


def _with_particles(words: list[Word]) -> list[Word]:
    """ "Took the check out" reads as "took out the check"."""
    for at in range(len(words) - 1, 1, -1):
        following = words[at + 1 : at + 2]
        ends = all(word.means("mark", "joiner", "adverb") or word.plain in ("into", "in", "of") for word in following)
        if words[at].means("particle") and ends:
            for start in range(at - 2, max(at - 6, -1), -1):
                if verb := _lexicon().get((f"{words[start].text.lower()}_{words[at].plain}",)):
                    words[start] = verb._replace(text=f"{words[start].text} {words.pop(at).text}")
                    if says(following, "of"):
                        words[at] = _lexicon()["from",]
                    break
    return words


def parts_of(name: str) -> list[Word]:
    """The words inside a name: `tests/test_oldPrice.py` holds tests, test, old, price and py."""
    parts = (part.lower() for part in re.findall(r"[A-Z]?[^\W\dA-Z_]+\d*|[A-Z]+(?![a-z])\d*|\d+", name))
    return [_lexicon().get((part,)) or _unknown(_plain(part)) for part in parts]


def number_of(word: Word) -> int | None:
    spelt = rule_data("english.toml")["words"]["number"].split()
    if word.plain in spelt:
        return int(spelt.index(word.plain)) + 1
    return int(word.plain) if word.plain.isdecimal() and len(word.plain) < 10 else None


def _tokens(sentence: str) -> Iterator[Word]:
    for found in _TOKEN.finditer(re.sub(r"(?<=\d),(?=\d{3}\b)", "", sentence)):
        kind = found.lastgroup or ""
        text = found[kind]
        if kind in ("code", "link"):
            yield _name(text.strip("` "), "code")
        elif kind in ("quote", "url"):
            yield Word(text.strip("\"'"), "", frozenset({"quote"}))
        elif kind in ("tick", "cross", "unticked"):
            yield _plain(kind)
        elif kind == "arrow":
            yield _plain("to")
        elif kind == "mark":
            yield _plain(text) if text in "&+" else Word(text, "-" if text[0] in "—–-" else text, frozenset({"mark"}))
        elif fraction := re.fullmatch(r"(\d+)/(\d+)", text):
            yield from (_plain(word) for word in (fraction[1], "of", fraction[2]))
        elif _NAME.search(text) and text.lower() not in ("e.g", "i.e", "and/or"):
            yield _name(text.removesuffix("'s"))
        else:
            yield from _uncontracted(text)


def _uncontracted(text: str) -> Iterator[Word]:
    lower = text.lower()
    ending = next((ending for ending in (*_CLITICS, "'s") if lower.endswith(ending)), "")
    if not ending or (lower,) in _spellings():
        yield Word(text, lower, frozenset())
        return
    stem = lower.removesuffix(ending)
    yield Word(text[: len(stem)], stem, frozenset())
    if ending != "'s" or has(parts_of(stem), "pronoun", "relative"):
        yield _plain(_CLITICS.get(ending, "is"))


def _name(text: str, *classes: str) -> Word:
    """A name that holds the word for a check is one: `test_total`, `./verify.sh`. A runner's summary is its result."""
    found = {"name", *classes, *(["check"] if has(parts_of(text), "check") else [])}
    if re.match(r"FAIL|AssertionError|.*\b[1-9]\d* failed", text):
        found = {"name", "bad"}
    elif re.match(r"OK\b|PASS|\d+ passed|Ran \d+ tests?\b.*\bOK\b", text):
        found = {"name", "fine"}
    return Word(text, "", frozenset(found))


def _plain(word: str) -> Word:
    return Word(word, word, frozenset())


def _unknown(word: Word) -> Word:
    """A word outside the vocabulary shows its form by its ending."""
    forms = {
        "number": r"(?:\d|v\d+\.)[\d.]*",
        "past": r".+[^e]ed",
        "ing": r"(?!.*string).{3,}ing",
        "adverb": r".{3,}[^p]ly",
        "s": r".+[^su]s",
    }
    return word._replace(classes=frozenset(form for form, ending in forms.items() if re.fullmatch(ending, word.plain)))


def _joined(run: Sequence[Word]) -> str:
    return " ".join(word.text for word in run)


def _phrases(words: list[Word], table: dict[tuple[str, ...], T]) -> Iterator[tuple[list[Word], T | None]]:
    """`words` in runs: the longest phrases that `table` lists, each with its entry, and single words between them."""
    keys, at = [word.plain for word in words], 0
    while at < len(words):
        size = next((n for n in range(_LONGEST_PHRASE, 1, -1) if tuple(keys[at : at + n]) in table), 1)
        yield words[at : at + size], table.get(tuple(keys[at : at + size]))
        at += size


@cache
def _spellings() -> dict[tuple[str, ...], list[str]]:
    return {tuple(old.split()): new.split() for old, new in rule_data("english.toml")["spellings"].items()}


@cache
def _lexicon() -> dict[tuple[str, ...], Word]:
    data = rule_data("english.toml")
    irregular = {plain: forms for plain, *forms in (entry.split(":") for entry in data["irregular"].split())}
    lexicon: dict[tuple[str, ...], Word] = {}

    def enter(spelt: Sequence[str], plain: str, *classes: str) -> None:
        for key in (tuple(spelt), ("_".join(spelt),)):
            known = lexicon.get(key, Word("", plain, frozenset()))
            lexicon[key] = known._replace(classes=known.classes.union(classes))

    for table in ("verbs", "nouns", "words"):
        for name, entries in data[table].items():
            for plain in entries.split():
                first, *rest = words = plain.split("_")
                if table == "verbs":
                    for spelt, form in _inflections(first, irregular.get(first)):
                        enter([spelt, *rest], plain, name, "verb", form)
                elif table == "nouns":
                    enter(words, plain, name, "noun")
                    enter([*words[:-1], _with_s(words[-1])], plain, name, "noun", "s")
                else:
                    enter(words, plain, name)
    return lexicon


def _inflections(verb: str, past: list[str] | None) -> Iterator[tuple[str, str]]:
    """Where English may double the last letter, both spellings are given; the wrong one meets no word."""
    stems = [verb.removesuffix("e"), verb + verb[-1]]
    yield from ((verb, "base"), (_with_s(verb), "s"), *((stem + "ing", "ing") for stem in stems))
    yield from ((form, "past") for form in past or [re.sub(r"(?<![aeiou])y$", "i", stem) + "ed" for stem in stems])


def _with_s(word: str) -> str:
    return re.sub(r"(?<![aeiou])y$", "ie", word) + ("es" if word.endswith(("s", "x", "ch", "sh", "o")) else "s")
