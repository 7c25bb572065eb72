"""Statements that a check ran or passed, held against the transcript and the gate's own runs."""

from functools import cache, partial

from reviewgate.checks.protocol._case import Case
from reviewgate.checks.protocol.statements.outcome import Outcome
from reviewgate.evidence.answer.statements.meant import Meant, meant_by, sort_of
from reviewgate.evidence.answer.statements.said import CheckRan
from reviewgate.evidence.commands import checks_in
from reviewgate.evidence.prose.words import has, parts_of
from reviewgate.evidence.tally import Tally
from reviewgate.evidence.transcripts import results
from reviewgate.evidence.transcripts.transcript import Attempt, Transcript
from reviewgate.languages.named import changed, is_called
from reviewgate.languages.scripts import Scripts
from reviewgate.languages.started import started_by
from reviewgate.model.filetypes import is_prose, is_source
from reviewgate.model.final import CheckRun, Result, Support
from reviewgate.model.text import plural
from reviewgate.shell.tools import Tool

_KEPT_OUTPUT = 1900  # an output this long was probably cut


class Runs:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._reach = cache(partial(started_by, Scripts(case.review.after)))
        excuses = (has(s.words, "excuse") and has(s.words, "fault", "fails") for s in case.answer.sentences)
        self._admits_failure = case.reports_blocker or any(excuses)

    def outcome(self, said: CheckRan) -> Outcome | None:
        case, meant = self._case, meant_by(said.words)
        if meant is None:
            return None
        counted = f", {plural(said.count, 'test')}" if said.count and meant.kind == "tests" else ""
        outcome = Outcome("run", f"{meant.title} {'passed' if said.passed else 'ran'}{counted}")
        own = [check for check in case.checks if said.passed and self._is_run_by(meant, check)]
        if self._admits_failure:  # then it speaks of the other tests
            meant = meant._replace(part=meant.command is None)
        if failed := next((check for check in own if not meant.part and self._failed_in(meant, check)), None):
            return outcome.denied(f"the check '{failed.name}' is {failed.result}")
        if case.transcript:
            outcome = self._by_transcript(case.transcript, outcome, meant, said)
        else:
            outcome = outcome.unknown("there is no transcript" + ("" if own else ", and the gate does not run it"))
        if own and outcome.support is Support.NOT_CHECKABLE and all(check.result is Result.PASS for check in own):
            return outcome.supported(f"the gate's check '{own[0].name}' passes")
        return outcome

    def _tools(self, run: Attempt) -> list[Tool]:
        return self._reach(run.check.text).named or [Tool("tests", run.check.tool, ())] * run.check.tests

    def _is_run_by(self, meant: Meant, check: CheckRun) -> bool:
        if command := meant.command:
            same = (other for other in checks_in(check.command) if other.tool == command.tool)
            return any(other.covers(command.targets) for other in same)
        by_name = not meant.tool and (not meant.kind or sort_of(parts_of(check.name)) == meant.kind)
        return by_name or any(map(meant.fits, self._reach(check.command).named))

    def _failed_in(self, meant: Meant, check: CheckRun) -> bool:
        """Whether the check's failure is that of what is meant, and not of something else that it runs."""
        if check.result is not Result.BROKEN:
            return check.reason == "no test ran" and meant.kind == "tests"
        if command := meant.command:
            return any(command.covers(other.targets) for other in checks_in(check.command)[:1])
        tests_fail = meant.kind == "tests" and Tally.of(check.output).failed > 0
        return tests_fail or all(map(meant.fits, self._reach(check.command).ends))

    def _by_transcript(self, transcript: Transcript, outcome: Outcome, meant: Meant, said: CheckRan) -> Outcome:
        runs = [run for run in transcript.attempts if any(map(meant.fits, self._tools(run)))]
        if meant.command:
            runs = [run for run in runs if run.check.targets == meant.command.targets] or runs
        if not runs:
            return self._never_ran(transcript, outcome, meant)
        if not said.passed:
            return outcome.supported(f"the transcript holds `{runs[-1].check.text}`")
        change = self._case.review.change
        edit = results.last_edit(transcript, runs[0].step, self._code_called)
        fresh = [run for run in runs if edit is None or run.step >= edit[0]]
        if edit and not fresh:
            stale = f"{edit[1]} was edited after the last run, `{runs[-1].check.text}`"
            return outcome.denied(stale, unless="it may still pass")
        is_whole = meant.kind == "tests" and not (meant.part or meant.command or said.count)
        passes = (check for check in self._case.checks if check.result is Result.PASS)
        is_whole = is_whole and not any(self._is_run_by(meant, check) for check in passes)
        if is_whole and (failed := results.left_failing(transcript, fresh, lambda name: bool(changed(change, name)))):
            unless = "a later step may have mended them" * results.may_have_edited(transcript, failed.step)
            unless = unless or "only the tests that ran last may be meant" * (not said.is_of_the_suite)
            told = (has(s.words, "check") and has(s.words, "fails") for s in self._case.answer.sentences)
            unless = unless or "the answer also tells of a failure" * any(told)
            return outcome.denied(f"tests failed in `{failed.check.text}`, and were not run again", unless=unless)
        outcome = self._by_results(transcript, outcome, meant, fresh, passed_once=any(run.passed for run in runs))
        if outcome.support is Support.SUPPORTED and said.count and meant.kind == "tests":
            outcome, edit = _by_count(transcript, outcome, said.count, runs), None
        if outcome.support is Support.CONTRADICTED and self._may_hide(transcript, meant, edit[0] if edit else 0):
            return outcome.denied(outcome.evidence, unless="another step may be the run that is meant")
        return outcome

    def _code_called(self, name: str) -> str:
        """The changed file, prose aside, that a step calls so. Without a diff, any source but a trial may be one."""
        change = self._case.review.change
        if change.unrecorded:
            return name * (is_source(name) and not results.is_trial(name))
        return next((file.path for file in change if is_called(file.path, name) and not is_prose(file.path)), "")

    def _by_results(
        self, transcript: Transcript, outcome: Outcome, meant: Meant, runs: list[Attempt], *, passed_once: bool
    ) -> Outcome:
        last = runs[-1]
        latest = {(run.check.tool, run.check.targets): run for run in runs}.values()
        passed = [run for run in latest if run.passed and not Tally.of(run.output).no_test_ran]
        named = f"the last run, `{last.check.text}`,"
        if last.passed is False and not (passed and meant.part):
            if meant.part or (meant.command and not meant.command.covers(last.check.targets)):
                return outcome.unknown(f"{named} failed, and only a part of it may be meant")
            in_line = [run for run in transcript.attempts if run.step == last.step and run.check.tool != meant.tool]
            shared = not all(meant.fits(tool) for run in in_line for tool in self._reach(run.check.text).ends)
            excuses = (
                ("another run passed", passed),
                (
                    "it passed earlier, and may only have been started wrongly",
                    passed_once and results.never_started(last),
                ),
                ("the failure may be another tool's", shared and not Tally.of(last.output).failed),
                ("a script may fail by design", is_source(last.check.tool) and not Tally.of(last.output).failed),
            )
            return outcome.denied(f"{named} failed", unless=next((text for text, holds in excuses if holds), ""))
        if passed:
            return outcome.supported(f"`{passed[-1].check.text}` passed after the last edit")
        if last.passed:
            return outcome.denied(f"{named} ran no test", unless="its output may be cut" * (len(last.output) > 1000))
        if last.check.masked and meant.kind == "tests":
            return outcome.denied(f"the exit status of {named} was masked", unless="it may have passed")
        return outcome.unknown(f"the transcript does not say how `{last.check.text}` ended")

    def _never_ran(self, transcript: Transcript, outcome: Outcome, meant: Meant) -> Outcome:
        builds = meant.kind not in ("tests", "lint") and not meant.tool and transcript.attempts  # as any check may
        if builds or self._may_hide(transcript, meant):
            return outcome.unknown("no command in the transcript looks like it, though another step may have run it")
        return outcome.denied(f"the transcript holds no {'run of it' if transcript.commands else 'command at all'}")

    def _may_hide(self, transcript: Transcript, meant: Meant, since: int = 0) -> bool:
        seen = {run.step for run in transcript.attempts if any(map(meant.fits, self._tools(run)))}
        names = [meant.tool] if meant.tool else [check.command for check in self._case.checks if check.command]
        return results.may_have_run(transcript, lambda line: self._reach(line).may_run(names), since, seen)


def _by_count(transcript: Transcript, outcome: Outcome, count: int, runs: list[Attempt]) -> Outcome:
    """Fewer than ran may be the new ones. More than all the runs together cannot be right."""
    counts = [Tally.of(run.output).count for run in {run.check.text: run for run in runs}.values()]
    if not all(counts) or count <= sum(counts) or any(str(count) in ran.output for ran in transcript.commands):
        return outcome
    cut = any(len(run.output) > _KEPT_OUTPUT or run.check.masked for run in runs)
    return outcome.denied(f"the transcript's runs count {sum(counts)}", unless="some output is not shown" * cut)
