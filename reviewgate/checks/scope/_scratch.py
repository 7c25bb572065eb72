"""Tells a script that was written to try something out from one that the project is meant to keep."""

from reviewgate.checks.review import Review
from reviewgate.languages.habits import habits_of, spells
from reviewgate.languages.standalone import declares_a_test, runs_when_loaded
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
        is_sample = not set(folder.split("/")).isdisjoint(vocabulary("sample_folders"))
        named = bool(words) and words[0] in (*vocabulary("scratch_words"), *vocabulary("leading_probe_words"))
        return named and not is_sample and runs_when_loaded(file) and not declares_a_test(file)
    telling = {*words[:1], *(word for word in words if word.startswith("repro"))}
    if not telling.isdisjoint(vocabulary("scratch_words")):
        return True
    if words and set(words) <= set(vocabulary("throwaway_words")) and words != ["test"]:
        return True
    if is_test(file.path) or "test" in words:
        return _is_loose_test(review, file, words)
    return not set(words).isdisjoint(vocabulary("probe_words")) and runs_when_loaded(file)


def _is_loose_test(review: Review, file: File, words: list[str]) -> bool:
    """A test at the root that is really a script, is named after the work, or ignores the project's test folders."""
    checks = spells(file, vocabulary("check_words"))
    is_for_the_work = not set(words).isdisjoint(vocabulary("work_words"))
    if language_of(file) == "bash":
        return not checks and is_for_the_work
    if runs_when_loaded(file) and not (checks and declares_a_test(file)):
        return True
    if not is_test(file.path) or habits_of(file).entry or any(map(is_test, review.before.children(""))):
        return False
    return is_for_the_work or any(map(is_test, review.before.paths()))
