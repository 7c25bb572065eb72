"""Errors that used to get out, and are now discarded."""

import re
from collections import Counter
from collections.abc import Iterator

from reviewgate.checks.integrity._common import ERROR_CUES, edited_source
from reviewgate.checks.review import Review
from reviewgate.languages.behaviour.edits import Edited
from reviewgate.languages.behaviour.handlers import Handler, handlers_in
from reviewgate.languages.behaviour.outline import Function
from reviewgate.languages.comments import is_comment
from reviewgate.languages.testing import is_inline_test
from reviewgate.model.findings import Hit, Place, Related, Severity

_ASKED = (
    r"(?i)\b(?:swallow|best.effort|non.?fatal|silently|suppress|(?:ignor|tolerat|skip)\w* (?:\w+ ){0,3}"
    r"(?:errors?|exceptions?|failures?)|(?:not|never|n't|no longer) (?:raise|throw|propagate|abort))"
)
_TIDYING = r"(?i)close|clean|dispose|destroy|shutdown|teardown|__del__|__exit__|unlink|kill|telemetry|analytics"


def swallowed_errors(review: Review) -> Iterator[Hit]:
    for edited in edited_source(review):
        changed = edited.added + "".join(line for _, line in edited.change.removed_lines())
        if edited.change.old and any(cue in changed for cue in ERROR_CUES):
            for function in edited.functions():
                if not is_inline_test(function) and (old := edited.forerunner(function)):
                    yield from _swallowed(review, edited, old, function)


def _swallowed(review: Review, edited: Edited, old: Function, new: Function) -> Iterator[Hit]:
    written = (handler for handler in handlers_in(new.body, edited.bodies) if handler.line)
    silent = [handler for handler in written if handler.takes_all and handler.discards]
    if not silent:
        return
    before = list(handlers_in(old.body, edited.bodies))
    quiet_before = {name for found in before if found.takes_all and not found.raises for name in found.guarded}
    called, calls = (Counter(call.last_name for call in function.body.calls()) for function in (old, new))
    for handler in silent:  # new calls under a new handler take nothing away from the old ones
        guarded = {name for name in handler.guarded if (calls - handler.guarded)[name] < called[name]} - quiet_before
        earlier = next((found for found in before if guarded & found.guarded.keys()), None)
        if not guarded or not (severity := _severity(review, new, handler, earlier)):
            continue
        what = "was raised" if earlier is None or earlier.raises else "of any other kind was raised"
        message = f"{new.name} now discards every error of {min(guarded)}(); before, an error {what}"
        related = (Related(Place(old.file.path, earlier.line if earlier else old.line), "as it was", before=True),)
        is_handled = edited.bodies.error_value in handler.body.names()  # where errors are values, a log handles one
        severity = Severity.NOTE if is_handled or re.search(_ASKED, review.task.text) else severity
        yield Hit(Place(edited.new.path, handler.line), message, related, "handle the error, or let it out", severity)


def _severity(review: Review, function: Function, handler: Handler, earlier: Handler | None) -> Severity | None:
    """Only a bare `pass` in the place of a handler that raised is proof. Logging, or a reason, is often enough."""
    explained = any(is_comment(function.file, line) for line in range(handler.line, handler.end_line + 1))
    if earlier and earlier.raises:
        return Severity.ERROR if handler.is_empty and not explained else Severity.WARNING
    tidies = re.search(_TIDYING, " ".join([function.name, *handler.guarded]))
    return None if handler.logs or tidies or (explained and not review.task) else Severity.WARNING
