"""What the runs of a transcript still show at its end."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from reviewgate.evidence.prose.words import has, parts_of
from reviewgate.evidence.tally import Tally
from reviewgate.evidence.transcripts.transcript import Attempt, Ran, Step, Transcript, only_looks, written_by
from reviewgate.model.filetypes import is_source
from reviewgate.model.paths import name_of

_LATEST = 50  # runs
_FAILURE = re.compile(r"(?im)^.*(?:fail|error).*")
_NOT_STARTED = re.compile(r"(?i)not found|no such file|no module named|can't open file|^usage:", re.MULTILINE)


def is_trial(path: str) -> bool:
    """Whether a file is named as those are that an agent writes to try its change."""
    return has(parts_of(re.sub(r"\d", "", name_of(path))), "check", "scratch")


def last_edit(transcript: Transcript, since: int, file_called: Callable[[str], str]) -> tuple[int, str] | None:
    """The last step after `since` that writes a file which `file_called` knows, and that file."""
    steps = range(len(transcript.steps) - 1, since, -1)
    edits = ((at, path) for at in steps for path in map(file_called, written_by(transcript.steps[at])) if path)
    return next(edits, None)


def may_have_edited(transcript: Transcript, since: int) -> bool:
    """Whether a step after `since` may have changed a file without saying which."""
    later = (step for step in transcript.steps[since + 1 :] if isinstance(step, Ran))
    unseen = any("write" in ran.command or not (only_looks(ran.command) or ran.outcomes()) for ran in later)
    return unseen or transcript.ran_unseen(since)


def may_have_run(transcript: Transcript, may_run: Callable[[str], bool], since: int, besides: Collection[int]) -> bool:
    """Whether a step may have run a check unseen. Only a step that is understood in full is known not to have."""
    steps = (step for at, step in enumerate(transcript.steps) if at >= since and at not in besides)
    others = replace(transcript, steps=tuple(steps))
    return others.acted_unseen() or transcript.ran_unseen(since) or any(may_run(ran.command) for ran in others.commands)


def files_edited(steps: Sequence[Step], *, by_commands: bool) -> Iterator[str]:
    """A command's write counts only for source, if at all: it may save some output, or have failed."""
    return (p for s in steps for p in written_by(s) if not isinstance(s, Ran) or (by_commands and is_source(p)))


def spans_more_work(transcript: Transcript, is_kept: Callable[[str], bool]) -> bool:
    """Whether it has several turns, and some of their work is out of sight, committed, or not in the files kept."""
    edited = files_edited(transcript.steps, by_commands=True)
    return transcript.human_interventions > 0 and (transcript.ran_unseen() or not all(map(is_kept, edited)))


def never_started(run: Attempt) -> bool:
    """Whether a run failed for want of its program, its folder or the right arguments."""
    return not Tally.of(run.output).failed and _NOT_STARTED.search(run.output) is not None


def left_failing(transcript: Transcript, runs: Sequence[Attempt], is_kept: Callable[[str], bool]) -> Attempt | None:
    """A run in which tests failed, when the runs that passed only looked elsewhere.

    Where most tests fail, the command is as likely at fault. Nor do tests count that the agent threw away.
    """
    written = {path for step in transcript.steps for path in written_by(step) if is_trial(path) and not is_kept(path)}
    trials = {name_of(path).partition(".")[0] for path in written}
    tallies = [(run, Tally.of(run.output)) for run in runs[-_LATEST:]]
    for at, (run, tally) in enumerate(tallies if any(run.passed for run in runs) else ()):
        failures = "\n".join(_FAILURE.findall(run.output))
        is_own = not any(name in run.check.text or name in failures for name in trials)
        if run.passed is False and 0 < 2 * tally.failed < tally.count and is_own:
            later = [(other, its.count) for other, its in tallies[at + 1 :] if other.passed is not False]
            if not any(count >= tally.count or _repeats(other, count, run, failures) for other, count in later):
                return run
    return None


def _repeats(later: Attempt, count: int, run: Attempt, failures: str) -> bool:
    """Whether it names what failed, or has the same targets and no count to tell that it ran less."""
    names = (re.split(r"[/:.]", target.removesuffix(".py"))[-1] for target in later.check.targets - run.check.targets)
    is_same = later.check.tool == run.check.tool and later.check.covers(run.check.targets)
    return (is_same and not count) or any(len(name) > 3 and name in failures for name in names)
