"""Tells a script that was written to try something out from one that the project is meant to keep."""

import re

from reviewgate.checks.review import Review, per_review
from reviewgate.languages.habits import habits_of, imported_words, spells
from reviewgate.languages.index import index_of
from reviewgate.languages.standalone import declares_a_test, first_words, is_documented, opening_notes, runs_when_loaded
from reviewgate.model.filetypes import is_test, language_of
from reviewgate.model.paths import folder_of, name_of, stem_of
from reviewgate.model.resources import rule_data
from reviewgate.model.text import words_of
from reviewgate.model.tree import File

_LONGEST = 50_000  # bytes; nobody writes more to try something out


def vocabulary(name: str) -> list[str]:
    words: list[str] = rule_data("scope.toml")["stray"][name]
    return words


def is_scratch(review: Review, file: File) -> bool:
    folder, words = folder_of(file.path), words_of(stem_of(file.path))
    if len(file.utf8) > _LONGEST or (not folder and name_of(file.path) in vocabulary("root_scripts")):
        return False
    set_aside = name_of(folder) in vocabulary("scratch_folders") and not review.before.is_folder(folder)
    if set_aside and ("/" not in folder or runs_when_loaded(file)):
        return True
    if folder:
        return _is_scratch_in_folder(file, words)
    telling = {*words[:1], *(word for word in words if word.startswith("repro"))}
    if not telling.isdisjoint(vocabulary("scratch_words")) or _confesses(file):
        return True
    if words and set(words) <= set(vocabulary("throwaway_words")) and words != ["test"]:
        return True
    if is_test(file.path) or "test" in words:
        return _is_loose_test(review, file, words)
    probing = not set(words).isdisjoint(vocabulary("probe_words"))
    if probing and "assert" in first_words(file):
        return True
    return runs_when_loaded(file) and (probing or _pokes_at_the_project(review, file))


def _confesses(file: File) -> bool:
    return any(re.search(rule_data("scope.toml")["stray"]["confession"], note) for note in opening_notes(file))


def _is_scratch_in_folder(file: File, words: list[str]) -> bool:
    if not set(folder_of(file.path).split("/")).isdisjoint(vocabulary("sample_folders")):
        return False
    named = bool(words) and words[0] in (*vocabulary("scratch_words"), *vocabulary("leading_probe_words"))
    is_suspect = named or _confesses(file)
    return is_suspect and runs_when_loaded(file) and not declares_a_test(file)


def _is_loose_test(review: Review, file: File, words: list[str]) -> bool:
    """A test at the root that is really a script, is named after the work, or ignores the project's test folders."""
    checks = spells(file, vocabulary("check_words"))
    if language_of(file) == "bash":
        return not checks and not set(words).isdisjoint(vocabulary("work_words"))
    if runs_when_loaded(file) and not (checks and declares_a_test(file)):
        return True
    if not is_test(file.path) or habits_of(file).entry or any(map(is_test, review.before.children(""))):
        return False
    calls_its_tests = any(word.startswith("test") and word in index_of(file).definitions for word in first_words(file))
    if calls_its_tests or not set(words).isdisjoint(vocabulary("work_words")):
        return True
    return any(is_test(path) for path in review.before.paths())


def _pokes_at_the_project(review: Review, file: File) -> bool:
    """An undocumented script that loads code which the change edits, or a package that has no scripts beside it."""
    if is_documented(file) or stem_of(file.path) in vocabulary("program_names"):
        return False
    imported = imported_words(file)
    if imported & _edited_modules(review):
        return True
    packaged = any(f"{root}{name}/__init__.py" in review.before for name in imported for root in ("", "src/"))
    others = (path for path in review.before.children("") if path.endswith(".py"))
    return packaged and set(others) <= set(vocabulary("root_scripts"))


@per_review
def _edited_modules(review: Review) -> set[str]:
    scripts = tuple(vocabulary("script_suffixes"))
    return {stem_of(file.path) for file in review.change if file.old and file.path.endswith(scripts)}
