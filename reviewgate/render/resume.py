"""A ledger for a fresh context: what is decided, what failed, and what comes next."""

from collections.abc import Iterator
from typing import Any

from reviewgate.evidence.ledger.model import Item, Ledger, State
from reviewgate.model.contract.completion import Caps
from reviewgate.render.terminal import inert

SCHEMA_VERSION = 1


def resume(ledger: Ledger, tree: str, caps: Caps) -> dict[str, Any]:
    return {
        "schema_version": SCHEMA_VERSION,
        "task": ledger.task,
        "round": ledger.round,
        "decisions": ledger.decisions,
        "items": [_item(item, tree) for item in ledger.items.values()],
        "damaged_lines": ledger.damaged,
        "next": _next_step(ledger, tree, caps),
    }


def _item(item: Item, tree: str) -> dict[str, Any]:
    return {
        "id": item.id,
        "text": item.text,
        "state": item.state.value,
        "stale": item.is_stale(tree),
        "why": item.why,
        "command": item.command,
        "artifact": item.artifact,
        "after": item.after,
        "sites": item.sites,
        "observations": [f"{seen.source}: {seen.text}" for seen in item.observations],
        "questions": item.questions,
        "failures": list({setback.key: setback.text for setback in item.setbacks}.values()),
    }


def _next_step(ledger: Ledger, tree: str, caps: Caps) -> str:
    items = ledger.live_items
    if not items:
        return "plan the work: reviewgate ledger plan ID TEXT --run COMMAND"
    if asking := next((item for item in items if item.questions), None):
        return f"get an answer on '{asking.id}': {asking.questions[0]}"
    unfinished = [item for item in items if item.state is not State.PASSING]
    for item in unfinished:
        if not (item.state is State.BLOCKED or ledger.waiting_on(item) or item.cap_reached(caps, ledger.round)):
            return f"work on '{item.id}', then: reviewgate ledger run {item.id}"
    if unfinished:
        first = unfinished[0]
        return f"stop and report: '{first.id}': {first.cap_reached(caps, ledger.round) or f'it {first.why}'}"
    if any(item.is_stale(tree) for item in items):
        return "the tree has changed since the checks ran: reviewgate ledger run"
    return "every item passes: reviewgate final"


def as_text(state: dict[str, Any]) -> str:
    return "".join(f"{inert(line)}\n" for line in _lines(state))


def _lines(state: dict[str, Any]) -> Iterator[str]:
    yield f"task: {state['task'] or 'not stated'} (round {state['round']})"
    yield from (f"decided: {decision}" for decision in state["decisions"])
    for item in state["items"]:
        yield f"[{item['state']}{', stale' * item['stale']}] {item['id']}: {item['text']}".rstrip(": ")
        details = {
            "run": [item["command"]],
            "after": item["after"],
            "site": item["sites"],
            "seen": item["observations"],
            "open question": item["questions"],
            "now": [item["why"]],
            "evidence": [item["artifact"]] if item["state"] == State.PASSING else [],
        }
        yield from (f"  {title}: {entry}" for title, entries in details.items() for entry in entries if entry)
        for failure in item["failures"] if item["state"] != State.PASSING else ():
            first, *output = failure.split("\n")
            yield from (f"  failed: {first}", *(f"    | {line}".rstrip() for line in output))
    if state["damaged_lines"]:
        yield f"lost: the events on lines {', '.join(map(str, state['damaged_lines']))} are damaged"
    yield f"next: {state['next']}"
