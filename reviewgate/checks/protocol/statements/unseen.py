"""What may have happened that neither the diff nor the transcript's commands show. It keeps a doubt from blocking."""

from collections.abc import Callable

from reviewgate.checks.protocol._case import Case
from reviewgate.checks.protocol.statements.outcome import EARLIER, LAST_COMMITS, Outcome
from reviewgate.checks.review import Mode
from reviewgate.evidence.answer.statements import echoes, is_own_report, names_in, takes_back, tells_of_a_commit
from reviewgate.evidence.transcripts.results import files_edited, spans_more_work
from reviewgate.evidence.transcripts.transcript import Ran
from reviewgate.languages.named import changed, is_called, is_of_kind
from reviewgate.model.paths import name_of


def no_proof(case: Case, outcomes: list[Outcome], *, vouched: bool) -> str:
    """A missing edit is proof only if the answer reports the agent's own work, and the diff holds all of that work."""
    if not (vouched or is_own_report(case.answer)):
        return "the answer may tell of advice or of history, and not of its own work"
    if case.review.change.fragments and not (case.review.change.files or case.transcript):
        return "an empty patch may have been lost, and no tree or transcript shows that it was not"
    if takes_back(case.answer, {name_of(outcome.says.split()[0]) for outcome in outcomes if outcome.kind == "file"}):
        return "the answer tells of steps, and of some that it took back"
    if case.transcript and spans_more_work(case.transcript, lambda path: bool(changed(case.review.change, path))):
        return "the answer may sum up earlier turns, whose work the diff lacks"
    sums_up = any(LAST_COMMITS in outcome.evidence for outcome in outcomes)
    if not (sums_up or case.review.change.files):
        holders, echoed = set(case.review.after.grep(names_in(case.answer))), echoes(case.answer)
        subject = echoed(case.review.change.last_subject())
        sums_up = _may_be_committed(case, lambda p: subject or p in holders or echoed(name_of(p).split(".")[0]))
    return "the answer also tells of what the last commits hold" * sums_up


def outside_the_diff(case: Case, name: str = "", kind: str = "") -> str:
    """How work on a file, or with no name any work, may have been done and yet be no part of the change."""
    change, steps = case.review.change, case.transcript.steps if case.transcript else ()
    if not change.files and case.review.task.only_asks:
        return "the answer is to a question, and may tell of earlier work"
    holds_commits = case.review.mode is Mode.AUDIT or change.commits is not tuple  # a whole run, or a whole branch
    if not holds_commits and (tells_of_a_commit(case.answer) or (case.transcript and case.transcript.committed())):
        return "it may be in a commit"

    def fits(path: str) -> bool:
        return is_called(path, name) if name else not kind or is_of_kind(path, kind)

    if any(fits(path) and not changed(change, path) for path in files_edited(steps, by_commands=not name)):
        return "the transcript shows an edit that the diff lacks"
    if name and name not in change.before and any(isinstance(s, Ran) and name_of(name) in s.command for s in steps):
        return "a command in the transcript names it"
    if name:
        return _committed_earlier(case, fits)
    return f"{LAST_COMMITS} changed such a file" if kind and _may_be_committed(case, fits) else ""


def added_elsewhere(case: Case, name: str) -> str:
    """The same for a name. A commit accounts for it only if a file of that commit holds it."""
    return outside_the_diff(case) or _committed_earlier(case, lambda path: name in case.review.after.text(path))


def _committed_earlier(case: Case, fits: Callable[[str], bool]) -> str:
    """An answer may sum up more than one commit. A transcript without the edit makes that unlikely, and no more."""
    unlikely = f"{LAST_COMMITS} may hold it, from before the transcript"
    return EARLIER if _may_be_committed(case, fits) else unlikely * any(map(fits, case.review.change.earlier()))


def _may_be_committed(case: Case, fits: Callable[[str], bool]) -> bool:
    """Whether the last commits changed such a file, and no transcript shows all the work."""
    return (not case.transcript or case.transcript.delegated) and any(map(fits, case.review.change.earlier()))


def outside_the_tree(case: Case, name: str) -> bool:
    """Whether a file that the tree lacks may lie beside it: in a folder that the tree lacks, or by a longer path."""
    change, top = case.review.change, name.partition("/")[0]
    folders = {folder for path in change.after.paths() for folder in path.split("/")[:-1]} if "/" in name else {top}
    is_foreign = top not in folders and not any(is_of_kind(f"{top}/a", kind) for kind in ("docs", "tests", "migration"))
    linked = (sentence.text for sentence in case.answer.sentences if f"/{name}" in sentence.text)
    return is_foreign or any(str(change.repository or "\0") not in text for text in linked)
