"""Matches the paths that a change removes against the paths that the remaining files name."""

from collections.abc import Iterator
from posixpath import relpath

from reviewgate.checks.review import Review, per_review
from reviewgate.languages.formats import templates
from reviewgate.languages.pathrefs import PathRef, Use, cues_of, exists, gone_paths, may_name, path_refs
from reviewgate.languages.pathrefs.served import gone_by_its_end, is_known_by_name, is_served_alike
from reviewgate.languages.scripts import Scripts
from reviewgate.model.filetypes import (
    catalogue_language,
    is_fixture,
    is_prose,
    is_test,
    kind_of_file,
    language_of,
)
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.limits import PARSE_BYTES
from reviewgate.model.paths import ancestors, name_of
from reviewgate.model.tree import File, Unchecked
from reviewgate.sources.ignore import IgnoreRules


@per_review
def stale_paths(review: Review) -> list[Hit]:
    gone = gone_paths(review.change)
    names = {name_of(path) for path in gone}
    scripts, hits = Scripts(review.after), list[Hit]()
    for path in review.after.grep(cues_of(names)):
        file = review.after.file(path)
        if file is None or is_prose(path) or not (kind_of_file(file) or may_name(file, names)):
            continue
        if not review.roles.is_own(path) or catalogue_language(path):  # which may say where each text came from
            continue
        if len(file.utf8) > PARSE_BYTES:
            review.skip(Unchecked(path, "too large to search for the paths that the change removes"))
        else:
            hits += _in_file(review, file, list(path_refs(scripts, file, names)), gone)
    return hits


def _in_file(review: Review, file: File, refs: list[PathRef], gone: dict[str, str | None]) -> Iterator[Hit]:
    made = {place for ref in refs if ref.use is Use.MAKES for path in ref.paths for place in (path, *ancestors(path))}
    ignored = IgnoreRules(review.after.text)
    was = review.change.old_path(file.path) or file.path
    for ref in refs:
        old = next((path for path in ref.paths if path in gone), None)
        if (
            old is None
            and (not ref.paths or is_known_by_name(ref.text))
            and ref.use is not Use.MAKES
            and not is_test(file.path)
        ):
            old, ref = gone_by_its_end(review.change, ref.text, gone), ref._replace(sure=False)
        if old is None or old in made or any(exists(review.after, path) for path in ref.paths):
            continue
        if ignored.ignores(old if old in review.before else f"{old}/"):
            continue  # no longer committed, but built or supplied locally
        if ref.use is Use.LISTS and is_test(file.path) and not (is_test(old) or is_fixture(old) or "/" in ref.text):
            continue  # tests make up files with everyday names
        if "templates/" in old and templates.has_statement(file, ref.line):
            continue  # a loader finds it, so it is a linked name
        new = gone[old]
        if new and relpath(old, f"{was}/..") == relpath(new, f"{file.path}/.."):
            continue  # the two moved together
        if ref.use is Use.LISTS and new and (_names_both(review, file, old, new) or is_served_alike(old, new)):
            continue
        is_loose = ref.use is Use.LISTS and not new and old not in review.before  # a folder may be made at run time
        is_needed = ref.use is Use.NEEDS or (ref.use is Use.PASSES and new is not None)
        proven = ref.sure and is_needed and not is_test(file.path)
        fate = f"moved to {new}" if new else "deleted"
        yield Hit(
            Place(file.path, ref.line),
            f"this names {old}, which was {fate}",
            related=(Related(Place(old), fate, before=True),),
            tip=f"point it at {new}" if new else "remove this use, or restore the file",
            at_most=Severity.NOTE if is_loose else Severity.ERROR if proven else Severity.WARNING,
        )


def _names_both(review: Review, file: File, old: str, new: str) -> bool:
    """Whether this source file has the new name beside the old one, as a fallback does, and not in place of some."""
    old_name, new_name = name_of(old), name_of(new)
    is_replaced = file.text.count(old_name) < review.before.text(file.path).count(old_name)
    return bool(language_of(file)) and new_name not in old_name and new_name in file.text and not is_replaced
