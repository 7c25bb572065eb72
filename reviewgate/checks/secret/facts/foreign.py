"""Waivers written for detect-secrets and gitleaks."""

from collections.abc import Iterator

from reviewgate.checks.review import Review
from reviewgate.checks.secret.facts import Exposed
from reviewgate.languages.secrets import secrets_in
from reviewgate.model.baseline import BASELINE_FILE, read_baseline
from reviewgate.model.findings import Place, Waiver
from reviewgate.model.text import printable
from reviewgate.model.tree import File, Tree, per_file
from reviewgate.scanners.allowed import (
    BASELINE,
    IGNORE_FILE,
    baseline_hashes,
    has_own_mark,
    hash_of,
    ignored_places,
    marked_lines,
)

_LONGEST_LINE = 5000  # the patterns of detect-secrets are not linear


def foreign_waiver(review: Review, item: Exposed) -> Waiver | None:
    """The waiver that covers `item`; one from the base side if there is one."""
    waivers = [
        Waiver(Place(item.place.path, number), mark, review.is_new_line(item.place.path, number))
        for number, mark in _inline_marks(item)
    ]
    for name, lists in ((BASELINE, _baseline_lists), (IGNORE_FILE, _ignore_file_lists)):
        for tree, new in ((review.change.trusted, False), (review.after, True)):
            if (file := tree.file(name)) and lists(file, item, exact_only=not new and _replaces_another(review, item)):
                waivers.append(Waiver(Place(name), f"listed in {name}", new))
                break
    return min(waivers, key=lambda waiver: waiver.new, default=None)


def was_waived(old: Exposed, new: Exposed, base: Tree) -> bool:
    """Whether a waiver covered the secret at its old path, and did not come along to the new one."""
    if has_comment(old):
        return not has_comment(new)
    baseline, ignored = base.file(BASELINE), base.file(IGNORE_FILE)
    own = base.file(BASELINE_FILE)
    return (
        (baseline is not None and _baseline_lists(baseline, old, exact_only=False))
        or (ignored is not None and _ignore_file_lists(ignored, old, exact_only=False))
        or (own is not None and (printable(old.place.path), f"secret/{old.secret.kind}") in _accepted_places(own))
    )


@per_file
def _accepted_places(baseline: File) -> set[tuple[str, str]]:
    return {(entry.path, entry.rule) for entry in read_baseline(baseline)}


def has_comment(item: Exposed) -> bool:
    """Whether a comment in any syntax, the gate's own included, waives `item`."""
    first = item.place.line or 1
    lines = map(item.file.line, range(first - 1, (item.place.end_line or first) + 1))
    return any(_inline_marks(item)) or any(map(has_own_mark, lines))


def _inline_marks(item: Exposed) -> Iterator[tuple[int, str]]:
    """The comments that waive `item`, with their lines."""
    marked = marked_lines(item.file)
    first = item.place.line or 1
    for number in range(first, (item.place.end_line or first) + 1) if marked else ():
        if number in marked:
            yield marked[number]


def _replaces_another(review: Review, item: Exposed) -> bool:
    """Whether the file held other secrets before and not this one: an entry that names no value meant those."""
    old = review.change.trusted.file(item.place.path)
    values = {secret.value for secret in secrets_in(old, review.contract.secrets.patterns)} if old else set()
    return bool(values) and item.secret.value not in values


def _baseline_lists(baseline: File, item: Exposed, *, exact_only: bool) -> bool:
    hashes = baseline_hashes(baseline).get(item.place.path)
    if not hashes:
        return False
    if hash_of(item.secret.value) in hashes:
        return True
    from reviewgate.scanners.detect_secrets import captures

    # An entry holds the hash of what a detector captured, which may be as little as `ghp` or a key's header.
    written = item.file.utf8[item.secret.start : item.secret.end].decode(errors="replace")
    for number in {item.place.line or 1, item.place.end_line or 1}:
        for captured in captures(item.file.line(number)[:_LONGEST_LINE]):
            covers = written in captured or (captured in written and not exact_only)
            if covers and hash_of(captured) in hashes:
                return True
    return False


def _ignore_file_lists(ignore_file: File, item: Exposed, *, exact_only: bool) -> bool:
    lines = range(item.place.line or 1, (item.place.end_line or 1) + 1)
    return not exact_only and any((item.place.path, number) in ignored_places(ignore_file) for number in lines)
