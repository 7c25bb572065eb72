"""What a verb is done to. "I removed x from a.py" and "remove x from a.py" are the same act, reported or asked for."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewgate.evidence.prose.clauses import NO_WORD, Words, word_at
from reviewgate.evidence.prose.words import Word, has, number_of, says
from reviewgate.model.filetypes import is_prose, is_test
from reviewgate.model.paths import suffix_of

KINDS = ("changelog", "readme", "lockfile", "license", "migration", "workflow", "docs", "tests")  # of file
_DOCUMENTS = ("changelog", "readme", "docs")
_PLACES = ("in", "to", "into", "from", "inside", "under")
_AFTER_PARTICIPLE = ("determiner", "name", "quote", "relative", "preposition")
_FILE = re.compile(r"[\w@./-]*(?:\w\.[A-Za-z]\w{0,9}|/[\w.-]*)|\.\w[\w.-]*|[A-Z][a-z]+file|[A-Z]{6,}")


class Thing(NamedTuple):
    """A noun phrase."""

    words: Words
    preposition: str = ""  # empty for a direct object
    depth: int = 0  # how many prepositions lie between it and the verb

    @property
    def head(self) -> Word:
        """Its last word, before any that only tells how or when."""
        ends = (at for at, word in enumerate(self.words) if at and word.means("adverb", "relative", "untouched"))
        return word_at(self.words, next(ends, len(self.words)) - 1)

    @property
    def name(self) -> str:
        """What it is called: `x` in "the `x` function", and nothing in "the `x` check" or "the `x` import"."""
        names = [word for word in self.words if word.means("name") or _FILE.fullmatch(word.text)]
        names.sort(key=lambda word: word.means("code"))  # "the `sort` JavaScript function"
        called = self.head in names or self.head.means("definition", "declared", "member", "file", "tests", "past")
        called = called or (self.head.plain == "entry" and any(is_prose(word.text) for word in names[-1:]))
        return re.sub(r"^\./|[(=].*|:[\d,-]+$|#L\d.*", "", names[-1].text) if names and called else ""

    @property
    def kind(self) -> str:
        """The kind of file that it stands for: "the API docs", "a changelog entry"."""
        noted = self.head.plain in ("entry", "file", "note", "section", "page", "update")
        kinds = _DOCUMENTS if self.head.plain in ("note", "section", "page") else KINDS  # not "the test page"
        before = self.words[: self.words.index(self.head)] if noted else ()
        heads = before[-2:] if self.head.plain == "section" else before[-1:] if noted else (self.head,)
        return next((kind for kind in kinds for head in heads if head.means(kind) and not head.means("name")), "")

    @property
    def is_document(self) -> bool:
        return self.kind in _DOCUMENTS or is_prose(self.name)

    @property
    def number(self) -> int | None:
        return next((number for word in self.words if (number := number_of(word)) is not None), None)


class Target(NamedTuple):
    """A file, or a kind of file, that an act cannot leave as it was."""

    name: str
    kind: str
    sure: bool  # False where the words have another reading: "fixed the crash in cli.py"
    whole: bool  # the act is done to the file itself, and not to something in it


class Act(NamedTuple):
    verb: Word
    things: tuple[Thing, ...]

    @property
    def objects(self) -> list[Thing]:
        return [thing for thing in self.things if not thing.preposition]

    def after(self, *prepositions: str) -> list[Thing]:
        return [thing for thing in self.things if thing.preposition in prepositions and thing.depth == 1]

    def _is_operand(self, thing: Thing) -> bool:
        """Whether it is the verb's object, or what that changes from or to. "To parse rows" is a purpose."""
        is_value = has(thing.words[:1], "name", "number", "quote", "determiner") or not thing.words[1:]
        turns = self.verb.plain in ("move", "rename", "replace", "swap") and thing.depth == 1
        is_value = is_value and (bool(self.objects) or thing.preposition != "to")  # not "switched to the one in a.py"
        return not thing.preposition or turns or (thing.preposition in ("to", "from", "under") and is_value)

    def targets(self) -> Iterator[Target]:
        # "Set x to 5 in a.py" tells where. In "tests for the parser in a.py", it may be the parser that is there.
        deepest = next((thing.depth for thing in self.things if not self._is_operand(thing)), len(self.things))
        places = [thing for thing in self.things if thing.preposition in _PLACES and thing.depth <= deepest]
        if self.verb.means("add") and not places:  # "added a note about it to the README"
            toward = ("to", "in") if any(thing.head.means("passage") for thing in self.objects) else ("to",)
            places = [thing for thing in self.things if thing.preposition in toward and thing.is_document]
        if self.verb.means("add") and any(thing.kind == "tests" for thing in self.objects):
            # "Tests for x in test_x.py".
            places = places or [t for t in self.things if t.preposition in ("in", "to") and is_test(t.name)]
        if self.verb.means("tells"):
            places = [place for place in places if place.is_document and self.objects]
        for thing in self.objects if not self.verb.means("within", "tells") else ():
            # "Added a.py to the list" changes the list, and "changed a.py to b.py" whatever named a.py.
            alters = self.verb.means("change") or self.verb.classes >= {"rework", "edits"}
            elsewhere = any(is_file(place) or not alters for place in places)
            # "A changelog entry in NEWS.rst" is in that file, whatever kind its name suggests.
            is_entry = thing.kind and self.verb.means("add") and not any(suffix_of(place.name) for place in places)
            if is_file(thing) and (is_entry or not elsewhere):
                loads = self.verb.means("loads") and bool(thing.name) and not thing.is_document
                if not loads or is_test(thing.name):  # code that includes a file does not add it
                    yield target_of(thing, sure=self.verb.means("edits"), whole=True)
        if self.verb.text.lower() == "document" and not places:  # "documented" as often tells of a comment
            yield Target("", "docs", sure=True, whole=False)
        # A fault may be mended far from where it shows, and a link to a file is not in that file.
        told = [word for thing in self.objects for word in thing.words]
        mends = self.verb.means("finish", "remove") and has(told, "fault")
        mends = mends or (self.verb.means("finish") and any(has(thing.words, "check") for thing in self.things))
        elusive = mends or any(has(thing.words[-1:], "past") for thing in self.objects)
        is_light = self.verb.means("carries") and any(t.head.means("summary", "edits") for t in self.objects)
        for thing in filter(is_file, places):
            inward = is_light or self.verb.means("add") or thing.preposition not in ("to", "into")
            is_source = thing.preposition == "from" and not (self.verb.means("remove") or self.verb.plain == "export")
            if (inward and not is_source) or self.verb.plain in ("move", "split_out"):
                points = has(told, "pointer") and thing.preposition != "in"
                yield target_of(thing, sure=not (points or elusive), whole=False)


def act_of(verb: Word, words: Sequence[Word]) -> Act:
    return Act(verb, tuple(things_in(words)))


def things_in(words: Sequence[Word]) -> Iterator[Thing]:
    """The noun phrases of `words`, up to a purpose: "a.py and b.py to sort by name" holds two."""
    phrase: list[Word] = []
    preposition, depth = "", 0
    words = [word for word in words if word.plain != "tick"]
    for at, word in enumerate([*words, NO_WORD]):
        following = word_at(words, at + 1)
        counted = word.plain == "of" and all(w.means("number", "determiner") for w in phrase)
        if word is not NO_WORD and (counted or not word.means("preposition", "joiner", "mark")):
            describes = has(phrase[-1:], *KINDS) or following.means(*_AFTER_PARTICIPLE)
            if not ((phrase or word.means("uses")) and word.means("ing") and describes):
                phrase.append(word)
                continue
            word = NO_WORD  # "a test covering the ..."
        if phrase:
            yield Thing(tuple(phrase), preposition, depth)
        phrase = []
        if word is NO_WORD or (word.plain == "to" and following.means("base") and not following.means(*KINDS)):
            return
        if word.means("preposition"):
            preposition, depth = word.plain, depth + 1
        elif says((following,), "a", "an") or following.means("number"):
            preposition, depth = "", 0


def is_path(name: str) -> bool:
    """Whether a name could be a file's or a folder's. `cart.total` could."""
    return _FILE.fullmatch(name) is not None


def is_file(thing: Thing) -> bool:
    declared = thing.head.means("declared") and not thing.head.means("file")  # "the /login route"
    return (is_path(thing.name) and not declared) or (bool(thing.kind) and not thing.name)


def target_of(thing: Thing, *, sure: bool, whole: bool) -> Target:
    """`README` may be a file's whole name, but more often it stands for `README.md`. "The doc" may be anywhere."""
    sure = sure and not (thing.head.means("twofold") and not thing.head.means("s"))
    return Target("" if thing.kind and "." not in thing.name else thing.name, thing.kind, sure, whole)
