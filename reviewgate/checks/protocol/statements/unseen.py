"""What may have happened that neither the diff nor the transcript's commands show. It keeps a doubt from blocking."""

from itertools import chain

from reviewgate.checks.protocol._case import Case
from reviewgate.checks.protocol.statements.outcome import EARLIER, LAST_COMMITS, Outcome
from reviewgate.checks.review import Mode
from reviewgate.evidence.answer.statements import is_own_report, repeats_earlier_work, takes_back, tells_of_a_commit
from reviewgate.evidence.transcripts.results import files_edited, spans_more_work
from reviewgate.evidence.transcripts.transcript import Ran
from reviewgate.languages.named import changed, is_called, is_of_kind
from reviewgate.model.paths import name_of


def no_proof(case: Case, outcomes: list[Outcome], *, vouched: bool) -> str:
    """A missing edit is proof only if the answer reports the agent's own work, and the diff holds all of that work."""
    change = case.review.change
    if not (vouched or is_own_report(case.answer)):
        return "the answer may tell of advice or of history, and not of its own work"
    if change.fragments and not (change.files or case.transcript):
        return "an empty patch may have been lost, and no tree or transcript shows that it was not"
    if takes_back(case.answer, {name_of(outcome.says.split()[0]) for outcome in outcomes if outcome.kind == "file"}):
        return "the answer tells of steps, and of some that it took back"
    if case.transcript and spans_more_work(case.transcript, lambda path: bool(changed(change, path))):
        return "the answer may sum up earlier turns, whose work the diff lacks"
    sums_up = any(LAST_COMMITS in outcome.evidence for outcome in outcomes)
    sums_up = sums_up or (not change.files and _lacks_transcript(case) and repeats_earlier_work(case.answer, change))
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
    return _committed_earlier(case, any(map(fits, change.earlier().paths)), warns=not name) if name or kind else ""


def edited_elsewhere(case: Case, name: str) -> str:
    """The same for a name. A commit accounts for it only if its message or one of its files holds it."""
    earlier = case.review.change.earlier()
    texts = chain(earlier.messages, map(case.review.after.text, earlier.paths))
    return outside_the_diff(case) or _committed_earlier(case, any(name in text for text in texts))


def _committed_earlier(case: Case, may_be: bool, *, warns: bool = False) -> str:
    """An answer may sum up more than one commit. A transcript without the edit makes that unlikely."""
    is_branch = case.review.change.commits is not tuple
    if may_be and _lacks_transcript(case):
        return f"{LAST_COMMITS} may account for it" if warns or is_branch else EARLIER
    return f"{LAST_COMMITS} may hold it, from before the transcript" * (may_be and not (warns or is_branch))


def _lacks_transcript(case: Case) -> bool:
    return not case.transcript or bool(case.transcript.delegated)


def outside_the_tree(case: Case, name: str) -> bool:
    """Whether a file that the tree lacks may lie beside it: in a folder that the tree lacks, or by a longer path."""
    change, top = case.review.change, name.partition("/")[0]
    folders = {folder for path in change.after.paths() for folder in path.split("/")[:-1]} if "/" in name else {top}
    is_foreign = top not in folders and not any(is_of_kind(f"{top}/a", kind) for kind in ("docs", "tests", "migration"))
    linked = (sentence.text for sentence in case.answer.sentences if f"/{name}" in sentence.text)
    return is_foreign or any(str(change.repository or "\0") not in text for text in linked)
