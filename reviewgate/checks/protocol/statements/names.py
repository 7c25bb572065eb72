"""Statements that a name was added, removed or renamed, or that nothing uses it any more."""

from collections.abc import Iterable

from reviewgate.checks.protocol._case import Case
from reviewgate.checks.protocol.statements.outcome import IN_COPY, Outcome, shown
from reviewgate.checks.protocol.statements.unseen import edited_elsewhere
from reviewgate.evidence.answer.statements.said import NameEdited, NameUnused
from reviewgate.evidence.prose.acts import is_path
from reviewgate.languages.elsewhere import copy_of, declarations_of, is_misspelt, lines_using
from reviewgate.languages.named import (
    changed,
    definitions_in,
    definitions_of,
    edits_definition,
    holder_of,
    is_called,
    is_of_kind,
    is_written,
    lines_holding,
)
from reviewgate.model.filetypes import is_prose, is_source, is_test
from reviewgate.model.final import Support
from reviewgate.model.findings import Place


def name_edited(case: Case, said: NameEdited) -> Outcome:
    if said.action == "add":
        return _added(case, Outcome("definition", f"{said.name} added"), said.name, said.noun)
    if said.action == "remove":
        return _removed(case, Outcome("definition", f"{said.name} removed"), said)
    if said.action == "change":
        return _changed(case, Outcome("definition", f"{said.name} changed"), said.name)
    outcome = Outcome("definition", f"{said.name} renamed to {said.new_name}")
    if is_path(said.new_name) and (files := changed(case.review.change, said.new_name)):
        return outcome.supported(f"the diff holds {files[0].path}")
    added, removed = _added(case, outcome, said.new_name, ""), _removed(case, outcome, said)
    return removed if removed.support is Support.CONTRADICTED and added.support is Support.SUPPORTED else added


def _added(case: Case, outcome: Outcome, name: str, noun: str) -> Outcome:
    change, short = case.review.change, name.rpartition(".")[2]
    for file in change:
        if (new := definitions_in(file.new, name)) and not definitions_in(file.old, name):
            return outcome.supported(f"{shown(new[0])} defines it")
    if place := next(lines_holding(change, short, added=True), None):
        if noun in ("function", "method", "class") and not change.fragments and not definitions_of(change.after, name):
            return outcome.unknown(f"{shown(place)} holds the name, and no definition of it was found")
        return outcome.supported(f"{shown(place)} is new, and holds it")
    is_whole = short.replace("-", "_").isidentifier()  # a route is written in parts
    if not is_whole or is_written(change, short) or is_misspelt(change, short):
        return outcome.unknown("the diff may hold the name in another spelling")
    if holder := holder_of(change, short):
        return outcome.unknown(f"{holder} held the name already, and the edit may fill it in or use it")
    return outcome.denied("no added line holds that name", unless=edited_elsewhere(case, short))


def _changed(case: Case, outcome: Outcome, name: str) -> Outcome:
    change, short = case.review.change, name.rpartition(".")[2]
    if file := next((file for file in change if edits_definition(file, name)), None):
        return outcome.supported(f"the diff edits it in {file.path}")
    if is_written(change, short) or holder_of(change, short) or not (standing := definitions_of(change.after, name)):
        return outcome.unknown("no edit to a definition of that name was found")
    unless = edited_elsewhere(case, short)
    return outcome.denied(f"the diff does not touch {standing[0].path}", standing[0], unless=unless)


def _removed(case: Case, outcome: Outcome, said: NameEdited) -> Outcome:
    change, name = case.review.change, said.name
    files = changed(change, said.file) if said.file else list(change)
    if gone := [file for file in files if len(definitions_in(file.old, name)) > len(definitions_in(file.new, name))]:
        return outcome.supported(f"{gone[0].path} no longer defines it")

    def where_said(places: Iterable[Place]) -> list[Place]:
        return [Place(*place[:2]) for place in places if not said.file or is_called(place.path, said.file)]

    lost = next(lines_holding(files, name.rpartition(".")[2], added=False), None)
    standing = where_said(
        [*definitions_of(change.after, name), *declarations_of(change.after, name, said.noun, said.file)]
    )
    if standing and not lost:
        unless = edited_elsewhere(case, name) or IN_COPY * all(copy_of(change, place.path) for place in standing)
        return outcome.denied(f"{shown(standing[0])} still defines it", standing[0], unless=unless)
    # A removed line may have held a parameter or a key of that name, unless the answer says "function" or the like.
    if lost and said.noun and len(standing) == 1 and (said.file or lost.path == standing[0].path):
        rewritten = case.review.is_new_line(standing[0].path, standing[0].line or 0)  # "removed the hard-coded `KEY`"
        unless = "that line is new, and only its old form may be meant" * rewritten
        return outcome.denied(f"{shown(standing[0])} still defines it", standing[0], unless=unless)
    if lost:
        return outcome.supported(f"the diff removes a line of {lost.path} that held it")
    using = where_said(lines_using(change.after, name, case.review.roles.is_own))
    if held := [place for place in using if said.file or not is_prose(place.path)]:
        unless = edited_elsewhere(case, name) if said.file else "the one that went may never have been committed"
        return outcome.denied(f"no removed line held it, and {shown(held[0])} does", held[0], unless=unless)
    return outcome.unknown("no code on either side holds that name")


def name_unused(case: Case, said: NameUnused) -> Outcome:
    change, name, place = case.review.change, said.name, said.place
    where = f" in {' '.join(word.text for word in place.words)}" if place else ""
    outcome = Outcome("unused", f"{name} is no longer {'mentioned' if said.wholly else 'used'}{where}")
    held = [found for found in lines_using(change.after, name, case.review.roles.is_own) if _lies_in(found.path, said)]
    defined = {(found.path, found.line) for found in definitions_of(change.after, name)} if held else set()
    if not said.wholly:
        held = [found for found in held if (found.path, found.line) not in defined and not is_prose(found.path)]
    if not held:
        if change.fragments:
            return outcome.unknown("only the patch is known")
        return outcome.supported("no file holds it, outside comments and history")
    held.sort(key=lambda found: (is_test(found.path), (found.path, found.line) in defined, is_prose(found.path)))
    first = held[0]
    has_namesake = defined and any(definitions_in(f.old, name) and not definitions_in(f.new, name) for f in change)
    if place and not (is_path(place.name) or place.kind or place.head.plain in ("code", "source")):
        unless = "that may lie outside the place that is meant"
    elif has_namesake or (name.isalpha() and name.islower()) or (defined and not said.wholly and not name.count("_")):
        unless = "that may be another thing of the same name"
    elif (first.path, first.line) in defined or case.review.is_new_line(first.path, first.line or 0):
        unless = "that line may be meant to stay"
    else:
        unless = ""
    return outcome.denied(f"{shown(first)} still holds it", first, unless=unless)


def _lies_in(path: str, said: NameUnused) -> bool:
    place = said.place
    if place and (is_path(place.name) or place.kind):
        return is_called(path, place.name) if is_path(place.name) else is_of_kind(path, place.kind)
    return not place or is_source(path)
