"""The files and tests that an answer says it changed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewgate.evidence.answer.cues import affirms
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
_TEST = re.compile(r"(?<![\w/.])(test_\w+|Test[A-Z]\w+)(?![\w/]|\.\w)")
_UNDONE = re.compile(
    r"(?i)\b(?:temporar\w+|scratch|throwaway|reverted|restored|undid|previous|earlier|(?:deleted|removed) it)\b"
)


class Mention(NamedTuple):
    name: str
    sentence: Sentence
    plainly: bool  # it is the very thing that was changed, and not only where something was
    removed: bool = False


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
        for pattern in (_PASSIVE, _INDIRECT):
            for found in pattern.finditer(text):
                yield from _paths(found["paths"], sentence, plainly=False, verb=found["verb"] * (pattern is _PASSIVE))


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
        yield Mention(path.removeprefix("./"), sentence, plainly, verb.lower() in ("deleted", "removed"))
