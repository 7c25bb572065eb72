"""Runs one verifier and says what its outcome means."""

import re
import signal
from collections.abc import Mapping, Sequence
from pathlib import Path

from reviewgate.evidence.process import Finished, run_process
from reviewgate.evidence.tally import ESCAPES, Tally
from reviewgate.model.contract.completion import Verify
from reviewgate.model.final import CheckRun, Result

_CANNOT_START = {126: "the command cannot be executed", 127: "a command was not found"}


def run_verifier(
    verify: Verify, root: Path, *, prefix: Sequence[str] = (), env: Mapping[str, str] | None = None
) -> CheckRun:
    """The outcome, with the end of the output not yet redacted."""
    words = [*(word.replace("{root}", str(root)) for word in prefix), "/bin/sh", "-c", verify.run]
    tally = Tally()
    done = run_process(words, root, verify.timeout, env=env, watch=tally.feed)
    tally.feed(b"\n")
    output = re.sub(ESCAPES, "", done.output).replace("\r\n", "\n").strip("\n")
    result, reason = _classify(verify, done, tally)
    return CheckRun(verify.name or verify.run, result, verify.run, done.exit_code, reason, output, done.seconds)


def _classify(verify: Verify, done: Finished, tally: Tally) -> tuple[Result, str]:
    if done.exit_code is None:
        return Result.BROKEN, f"timed out after {verify.timeout:g} s"
    if done.exit_code in _CANNOT_START and not tally.failed:
        return Result.MISSING, _CANNOT_START[done.exit_code]
    if tally.no_test_ran:
        return Result.MISSING, "no test ran"
    if done.exit_code < 0:
        return Result.BROKEN, f"ended by a signal: {signal.strsignal(-done.exit_code)}"
    return (Result.BROKEN, f"exit status {done.exit_code}") if done.exit_code else (Result.PASS, "")
