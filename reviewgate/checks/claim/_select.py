"""The hits of the whole family, found once. No document is parsed unless the change gives cause."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache

from reviewgate.checks.review import Review, per_review
from reviewgate.languages.removals import WHOLE, Beside, Removals, bare, home_names, no_removals, removals_of
from reviewgate.model.filetypes import DOCUMENT_ENDINGS, is_document
from reviewgate.model.findings import Hit
from reviewgate.model.parallel import shared_out
from reviewgate.model.resources import rule_data
from reviewgate.model.text import is_port, words_of
from reviewgate.model.tree import Unchecked

_MANY_PAGES = 20
_NEAR = 300  # characters
_READMES = ("README.md", "README.rst", "readme.md", "Readme.md")


@per_review
def hits_by_kind(review: Review) -> dict[str, list[Hit]]:
    lost = no_removals() if review.whole_tree else removals_of(review.change, review.roles)
    pages = _documents(review, lost)
    if not (review.whole_tree or pages):
        return {}
    from reviewgate.languages.statements.pages import is_telling, makes_claims

    is_claiming = review.whole_tree or any(makes_claims(review.after.file(path)) for path in pages)
    if not (is_claiming or any(map(is_telling, review.change))):
        return {}
    from reviewgate.checks.claim import _caused, _judge

    def judged(paths: tuple[str, ...]) -> tuple[list[tuple[str, Hit]], set[Unchecked]]:
        some = {path: pages[path] for path in paths}
        found = _judge.faults_in_tree(review) if review.whole_tree else _caused.caused_by_change(review, some)
        return [(item.claim.kind, _judge.as_hit(review, item)) for item in found], review.skipped

    hits: dict[str, list[Hit]] = {}
    for found, skipped in shared_out(judged, [()] if review.whole_tree else _shares(pages)).values():
        review.skipped.update(skipped)
        for kind, hit in found:
            hits.setdefault(kind, []).append(hit)
    return hits


def _shares(paths: Collection[str]) -> list[tuple[str, ...]]:
    """Many pages are judged in two halves, which two cores can take. The verdict is the same with any number."""
    ordered, middle = tuple(sorted(paths)), len(paths) // 2
    return [ordered[:middle], ordered[middle:]] if len(paths) >= _MANY_PAGES else [tuple(paths)]


def _documents(review: Review, lost: Removals) -> dict[str, set[str] | None]:
    """Those that the change edits, or that name something it removed. Each has those words, or None for all."""
    found: dict[str, set[str] | None] = {
        file.path: set() for file in review.change if file.new and is_document(file.path)
    }
    values = [value for value, names in lost.values.items() if names or is_port(value)]
    named = {*lost.words, *lost.runtimes, *values, *map(str.lower, values)}
    for path in review.after.grep(named, DOCUMENT_ENDINGS) if named else ():
        text = review.after.text(path)
        words = {bare(word) for word in lost.words if word in text and _has_word(text, word)}
        words.update(name for name in lost.runtimes if re.search(rf"{re.escape(name)}\b\D{{0,80}}\d", text))
        if words := words.union(*(_stated(text, *item) for item in lost.values.items())):
            found[path] = words
    _narrow(review, lost, found)
    for folder, cues in sorted(({"": set[str]()} | lost.folders if lost.imports else lost.folders).items()):
        for file in filter(None, (review.after.file(f"{folder}/{name}".lstrip("/")) for name in _READMES)):
            if WHOLE in cues or (not folder and lost.imports and _names_any(file.text, lost.imports)):
                found[file.path] = None
            elif words := {word for cue in cues for word in re.findall(cue, file.text)}:
                found[file.path] = words.union(found.get(file.path) or ())
    return found


def _narrow(review: Review, lost: Removals, pages: dict[str, set[str] | None]) -> None:
    """A plain word that many pages hold is part of the project's language. It counts where its home is named too."""
    counts, named = Counter(word for words in pages.values() for word in words or ()), cache(home_names)
    for word in (word for word, count in counts.items() if count > _MANY_PAGES and _is_plain(word)):
        homes = [named(file) for file in lost.homes.get(word, ())]
        if homes and None not in homes:
            names = set[str]().union(*filter(None, homes))
            for path, words in pages.items():
                if words and word in words and not any(_has_word(review.after.text(path), name) for name in names):
                    words.remove(word)
    for path in [path for path, words in pages.items() if not words and not review.change.of(path)]:
        del pages[path]


def _is_plain(word: str) -> bool:
    return word.isalnum() and not words_of(word)[1:]


def _stated(text: str, value: str, names: set[Beside]) -> set[str]:
    """The value, if a document has it close to one of its names, or has it as a port."""
    spelling = re.escape(value)
    for found in re.finditer(rf"(?i){spelling}(?<![\w.]{spelling})(?![\d.]?\d)", text) if value else ():
        around = _squashed(text[max(found.start() - _NEAR, 0) : found.end() + _NEAR])
        near = {name for name in names if _squashed(name.word).removeprefix("default") in around}
        is_a_port = is_port(value) and text.endswith((":", "port "), 0, found.start())
        if is_a_port or any(map(Beside.is_named, near)):
            return {value}
        names = names - near
    return set()


def _squashed(text: str) -> str:
    return text.lower().replace("_", "").replace("-", "")


def _has_word(text: str, word: str) -> bool:
    end = r"(?!\w)" if word[-1].isalpha() else ""
    start = "" if word[0] in ".`" else rf"(?<!\w{re.escape(word)})"
    return re.search(f"{re.escape(word)}{start}{end}", text) is not None


def _names_any(readme: str, modules: set[str]) -> bool:
    """Whether a README names a technology that one of these modules is a trace of."""
    technologies: dict[str, list[str]] = rule_data("claims/technologies.toml")["traces"]
    return any(
        name.partition("|")[0] in readme
        for name, traces in technologies.items()
        if any(module.lower().startswith((name.partition("|")[0].lower(), *traces)) for module in modules)
    )
