"""Finds an answer's structured status, which wins over its prose."""

from collections.abc import Iterator, Sequence

from reviewgate.evidence.jsonstream import parse_line
from reviewgate.evidence.prose.sentences import Sentence
from reviewgate.evidence.prose.words import has, says, words_of
from reviewgate.model.final import Stance

_KEYS = ("status", "final status", "task status", "overall status", "outcome", "result", "verdict", "final gate")


def stated_status(answer: str, sentences: Sequence[Sentence]) -> tuple[Stance, Sentence] | None:
    """A line such as `Status: done`, or the `status` of an answer that is one JSON object. A blocked one wins."""
    stated = [(stance, sentence) for sentence, value in _values(answer, sentences) if (stance := _meant(value))]
    return min(stated, key=lambda found: found[0] is not Stance.BLOCKED, default=None)


def _values(answer: str, sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, str]]:
    whole = parse_line(answer.strip().removeprefix("```json").strip("`"))
    if isinstance(whole, dict):
        sentences = [Sentence(f"{key}: {value}", 1, 0) for key, value in whole.items() if isinstance(value, str)]
    for last, sentence in zip([None, *sentences], sentences, strict=False):
        key, colon, value = sentence.text.partition(":")
        is_key = key.strip('*`" ').lower().replace("_", " ") in _KEYS
        if colon and is_key and not sentence.titles[1:] and not (sentence.is_item and sentence.titles):
            yield sentence, value
        elif last and last.is_title and last.text.strip("*: ").lower() == "status":
            yield sentence, sentence.text


def _meant(value: str) -> Stance | None:
    words = words_of(value.replace("_", " ").replace("`", "").replace('"', ""))
    first = [word for word in words if word.plain != "tick"][:1]
    if has(first, "open", "partly", "fails", "negation", "needs", "bad") or says(first, "failure"):
        return Stance.BLOCKED
    return Stance.COMPLETE if has(first, "done", "finish", "works") or says(first, "success") else None
