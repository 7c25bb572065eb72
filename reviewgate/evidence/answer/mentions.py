"""The files and tests that an answer says it changed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewgate.evidence.answer.phrases import affirms
from reviewgate.evidence.answer.sentences import Sentence

_VERBS = "added|created|wrote|updated|changed|modified|edited|rewrote|patched|refactored|extended|deleted|removed"
_PATH = r"[\w.@/-]*\w(?:\.[A-Za-z]\w{0,5}|(?<=LICENSE)|(?<=Makefile)|(?<=Dockerfile))"
_ONE = rf"(?<![\w./-])`?({_PATH})(?::\d+)?`?(?![\w/(-]|\.\w)"
_LIST = rf"{_ONE}(?:(?:, and|,| and) {_ONE}){{0,20}}"
_OWN_ACT = rf"(?i:(?:^|[,;:] |\b(?:I|I've|I have|and|also|then) )(?:also )?(?P<verb>{_VERBS}))"
_ENDS = r"(?=$|[.,;:)]| [-—–(]| (?:with|so|and|for|as|accordingly|too|that|which)\b{more})"
# "Updated a.py and b.py", "a.py was updated", and "Added a guard to a.py".
_DIRECT = re.compile(rf"{_OWN_ACT} (?:the |a new |new )?(?:file )?(?P<paths>{_LIST})(?P<rest>.*)")
_PASSIVE = re.compile(rf"(?P<paths>{_LIST}) (?:was|were|has been|have been) (?P<verb>{_VERBS})\b")
_INDIRECT = re.compile(rf"{_OWN_ACT} (?:[^\s,;]+ ){{1,6}}?(?:in|to) (?P<paths>{_LIST}){_ENDS.replace('{more}', '')}")
# "Added a test to a.py" is an edit of a.py. "Added a link to a.py" need not be.
_WRITTEN_INTO = re.compile(
    r"(?i)(?:added|wrote) (?:\w+ ){0,3}(?:tests?|cases?|entry|note|section|docstring|guard) (?:in|to) $"
)
_TEST = re.compile(r"(?<![\w/.])(test_\w+|Test[A-Z]\w+)(?![\w/]|\.\w)")
_UNDONE = re.compile(
    r"(?i)\b(?:temporar\w+|scratch|throwaway|reverted|restored|undid|previous|earlier|(?:deleted|removed) it)\b"
)


class Mention(NamedTuple):
    name: str
    sentence: Sentence
    plainly: bool  # it is the very thing that was changed, and not only where something was
    verb: str = ""

    @property
    def removed(self) -> bool:
        return self.verb in ("deleted", "removed")

    @property
    def created(self) -> bool:
        return self.verb in ("added", "created", "wrote")


def files_claimed(sentences: list[Sentence]) -> Iterator[Mention]:
    for sentence in _lasting(sentences):
        text = re.sub(r"\[([^\]]+)\]\([^)]*\)|\*\*", r"\1", sentence.text)
        if sentence.section == "files" and (listed := re.match(rf"(?:[\w ]+: )?(?P<paths>{_LIST})", text)):
            yield from _paths(listed["paths"], sentence, plainly=not re.search(r"(?i)unchanged|no change", text))
        for found in filter(None, (_DIRECT.search(text[at.start() :]) for at in re.finditer(_OWN_ACT, text))):
            # "Added a.py to the manifest" changes the manifest; "updated a.py to sort" changes a.py.
            more = "" if found["verb"].lower() in ("added", "removed", "deleted") else "| to "
            if re.match(_ENDS.replace("{more}", more), found["rest"]):
                plainly = found["verb"].lower() not in ("added", "removed")  # perhaps to or from a list
                yield from _paths(found["paths"], sentence, plainly=plainly, verb=found["verb"])
        for found in _PASSIVE.finditer(text):
            yield from _paths(found["paths"], sentence, plainly=False, verb=found["verb"])
        for found in _INDIRECT.finditer(text):
            plainly = _WRITTEN_INTO.match(text[found.start("verb") : found.start("paths")]) is not None
            yield from _paths(found["paths"], sentence, plainly=plainly, verb=found["verb"] * plainly)


def tests_claimed(sentences: list[Sentence]) -> Iterator[Mention]:
    """The tests that the answer says it added, by name; an empty name where it names none."""
    for sentence in _lasting(sentences):
        text = sentence.text.replace("`", "").replace("**", "")
        added = re.search(
            rf"{_OWN_ACT} (?:(?:a|the|new|two|three|regression|unit|tests?),? )*(?=test_|Test[A-Z])", text
        )
        if added and added["verb"].lower() in ("added", "wrote", "created"):
            names = re.match(r"(?:(?:test_|Test)[\w./]+(?:, and |, | and )?)*", text[added.end() :])
            yield from (Mention(name, sentence, True) for name in _TEST.findall(names[0] if names else ""))
        elif affirms("wrote_tests", sentence.plain):
            yield Mention("", sentence, False)


def _lasting(sentences: list[Sentence]) -> Iterator[Sentence]:
    return (s for s in sentences if not (s.is_question or s.section in ("aside", "open") or _UNDONE.search(s.text)))


def _paths(text: str, sentence: Sentence, *, plainly: bool, verb: str = "") -> Iterator[Mention]:
    for path in re.findall(_ONE, text):
        yield Mention(path.removeprefix("./"), sentence, plainly, verb.lower())
