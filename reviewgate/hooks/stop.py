"""Decides whether an agent may finish."""

import hashlib
import os
from dataclasses import replace

from reviewgate.checks.review import Mode, Review
from reviewgate.evidence.answer import read_claim
from reviewgate.evidence.harness import verifiers_of
from reviewgate.evidence.transcripts import Transcript, read_transcript
from reviewgate.gates.final import Evidence, final_verdict
from reviewgate.gates.redact import redact
from reviewgate.gates.review import begin
from reviewgate.hooks.agents import Event, Moment, Reply
from reviewgate.hooks.session import Session, load_session, save_session, session_file
from reviewgate.model.disk import StrPath
from reviewgate.model.errors import GateError
from reviewgate.model.final import Result, Stance
from reviewgate.model.findings import Finding, Severity
from reviewgate.model.text import plural, printable
from reviewgate.model.verdict import Verdict
from reviewgate.render.alerts import advice, problems, where
from reviewgate.sources.git import Repo
from reviewgate.sources.history import head_at
from reviewgate.sources.snapshot import Snapshot, change_since, digest, take_snapshot

_LISTED = 10
_OUTPUT_LINES = 12
_REASON_LENGTH = 8000  # Claude Code cuts a hook's output at 10,000 characters
_STILL_OPEN = "reviewgate: this turn changed nothing, and the earlier work has NOT passed; run `reviewgate final`"
_NO_START = (
    "reviewgate: nothing is uncommitted and the turn's start is not on record, so its commits were NOT checked; "
    "`reviewgate init --hook AGENT` adds the event that records it"
)


def handle(event: Event, contract: StrPath | None) -> Reply:
    if event.moment is Moment.OTHER:
        return Reply()
    repo = Repo.require(event.folder)
    path = session_file(repo, event.session)
    session = load_session(path)
    reply = Reply()
    if event.moment is Moment.PROMPT:
        session = _begin_turn(repo, session, event)
    elif event.moment is Moment.ANSWER:
        session = replace(session or _from_history(repo, event), answer=redact(event.answer or ""))
    else:
        session = session or _from_history(repo, event)
        reply = _stop(repo, session, event, contract)
    save_session(path, session)  # before the reply: a block that is not counted could repeat for ever
    return reply


def _begin_turn(repo: Repo, session: Session | None, event: Event) -> Session:
    """What the user left in the tree is not the agent's work. Work that has not passed stays under review."""
    if session and session.blocks and event.prompt.startswith("reviewgate:"):
        return session  # our own follow-up, handed back as a prompt
    if session and session.unresolved and (change := change_since(repo, session.start)).files:
        return Session(session.start, settled=digest(change))
    return Session(take_snapshot(repo))


def _from_history(repo: Repo, event: Event) -> Session:
    """With no record of the start, it is the commit that was checked out when the transcript began."""
    transcript = _transcript(event)
    started = head_at(repo, transcript.started.timestamp()) if transcript and transcript.started else None
    return Session(Snapshot(started or repo.head, {}), guessed=started is None)


def _transcript(event: Event) -> Transcript | None:
    try:
        return read_transcript(event.transcript) if event.transcript and os.path.isfile(event.transcript) else None
    except GateError:
        return None  # Cursor's is in no format that we read; the gate does not depend on one


def _stop(repo: Repo, session: Session, event: Event, contract: StrPath | None) -> Reply:
    change = change_since(repo, session.start)
    if not session.blocks and (not change.files or digest(change) == session.settled):
        session.unresolved &= bool(change.files)
        answer, session.answer = event.answer or session.answer, None
        doubt = _STILL_OPEN if session.unresolved else _NO_START if session.guessed else ""
        session.guessed = False  # said once; later commits are seen
        return Reply(to_user=doubt if doubt and read_claim(answer).stance is Stance.COMPLETE else "")
    review = begin(change, contract, Mode.FINAL)
    unverified = not verifiers_of(review.contract, change.trusted)
    transcript = _transcript(event)
    answer = event.answer or session.answer or (transcript.answer if transcript else None)
    verdict = final_verdict(review, Evidence(answer=answer, transcript=transcript, recorded=() if unverified else None))
    faults = [finding for finding in problems(verdict) if finding.severity is Severity.ERROR]
    session.answer, session.unresolved = None, verdict.blocked
    failure = hashlib.sha256(" ".join(finding.fingerprint for finding in faults).encode()).hexdigest()[:16]
    if not verdict.blocked:
        reply = Reply(to_user="reviewgate: no [[verify]] in the contract, so no test was run" if unverified else "")
    elif verdict.final_gate and verdict.final_gate.reports_blocker:
        reply = Reply(to_user=f"reviewgate: the agent reports unfinished work.\n{_listing(faults)}")
    elif _at_cap(review, session, failure, event.retries):
        reply = Reply(to_user=f"reviewgate: still blocked at the retry cap; this work is NOT done.\n{_listing(faults)}")
    else:
        session.blocks.append(failure)
        return Reply(to_agent=_reason(verdict, faults))
    session.blocks = []
    session.settled = digest(change_since(repo, session.start))  # with whatever the verifiers wrote
    return reply


def _at_cap(review: Review, session: Session, failure: str, retries: int) -> bool:
    caps = review.contract.caps
    return session.blocks.count(failure) >= caps.retries or max(len(session.blocks), retries) >= caps.rounds


def _listing(faults: list[Finding]) -> str:
    lines = [printable(f"- {where(f) + ': ' if f.path else ''}{advice(f)} [{f.rule}]") for f in faults[:_LISTED]]
    more = [f"- and {len(faults) - _LISTED:,} more; `reviewgate final` lists them"] if len(faults) > _LISTED else []
    return "\n".join(lines + more)


def _reason(verdict: Verdict, faults: list[Finding]) -> str:
    parts = [f"reviewgate: this is not done yet ({plural(len(faults), 'problem')}).", _listing(faults)]
    for check in verdict.final_gate.checks if verdict.final_gate else ():
        if check.result is not Result.PASS and check.output:
            tail = check.output.rstrip().split("\n")[-_OUTPUT_LINES:]
            parts += [f"The end of `{printable(check.command)}`:", *(f"    {printable(line)}" for line in tail)]
    closing = (
        "Fix these without weakening any test or check. If you cannot, say plainly that you could not finish, and why."
    )
    return "\n".join(parts)[:_REASON_LENGTH] + f"\n{closing}"
