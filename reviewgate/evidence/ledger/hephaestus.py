"""Hephaestus's run journal and packet ledger. Their own verdicts are not taken: the state comes from the events."""

from collections.abc import Iterable
from typing import Any

from reviewgate.evidence.ledger.model import Item, Ledger, Setback, State
from reviewgate.model.contract.completion import Caps

Event = dict[str, Any]


class RunJournal:
    format = "run journal"

    def __init__(self, ledger: Ledger, caps: Caps) -> None:
        self.ledger = ledger
        self.caps = caps
        self._complete: set[str] = set()
        self._verified: dict[str, bool] = {}

    @staticmethod
    def recognises(event: Event) -> bool:
        return "step_id" in event and "event" in event

    def take(self, event: Event) -> None:
        kind, item = event["event"], self.ledger.item(str(event["step_id"]))
        if kind == "clarify_request":
            item.questions.append(str(event.get("question", "")))
        elif kind == "clarify_resolve":
            item.questions = item.questions[1:]
            if item.state is State.PENDING and not item.command:
                item.state = State.DROPPED  # it was only a question
        elif kind == "plan":
            item.command = str(event.get("verifier") or "unnamed")
            item.state = State.PENDING if item.state is State.DROPPED else item.state
        elif kind in ("start", "fail"):
            self._complete.discard(item.id)
            self._verified.pop(item.id, None)  # an earlier pass says nothing of new work
            self._start(item) if kind == "start" else self._fail(item, str(event.get("error", "")))
        elif kind in ("complete", "verify"):
            self._advance(item, event)

    def _start(self, item: Item) -> None:
        if item.why == "was started and never finished":
            item.setbacks.append(Setback("", "interrupted"))
        self.ledger.attempt(item, self.caps)

    def _fail(self, item: Item, error: str) -> None:
        item.state, item.why = State.BLOCKED, f"failed: {error}"
        item.setbacks.append(Setback(error, error))

    def _advance(self, item: Item, event: Event) -> None:
        if event["event"] == "complete":
            self._complete.add(item.id)
            item.artifact = str(event.get("result_ref", ""))
        else:
            self._verified[item.id] = event.get("passed") is True
        verified = self._verified.get(item.id)
        if verified is False:
            item.state, item.why = State.IN_PROGRESS, "failed its verification"
            item.setbacks += [Setback(str(event.get("evidence")), item.why)] if event["event"] == "verify" else []
        elif item.id in self._complete:
            item.state = State.PASSING if verified else State.IN_PROGRESS
            item.why = "" if verified else "is marked complete, and was not verified after its last start"
        elif item.state is not State.BLOCKED:
            item.state, item.why = State.IN_PROGRESS, "was verified and never completed"


class PacketLedger:
    format = "packet ledger"

    def __init__(self, ledger: Ledger, caps: Caps, plans: Iterable[Event] = ()) -> None:
        """`plans` are a fabric or the packets' own `packet.json`, which alone give the dependencies."""
        self.ledger = ledger
        self.caps = caps
        self._after: dict[str, list[str]] = {}
        self._required: list[str] = []
        for plan in plans:
            self._required += _ids(plan.get("required_packet_ids"))
            for packet in plan["packets"] if isinstance(plan.get("packets"), list) else [plan.get("packet")]:
                if isinstance(packet, dict):
                    self._after[str(packet.get("packet_id"))] = _ids(packet.get("depends_on"))
        self._require(self._required)

    @staticmethod
    def recognises(event: Event) -> bool:
        return str(event.get("event")).startswith(("runner_", "packet_"))

    def take(self, event: Event) -> None:
        ledger, kind = self.ledger, event["event"]
        if kind == "runner_started":
            ledger.items, ledger.round, ledger.cut_short = {}, 1, True
            self._require(self._required)
        elif kind == "packet_started":
            ledger.attempt(self._packet(event["packet_id"]), self.caps)
        elif kind == "packet_finished":
            _finish(self._packet(event["packet_id"]), event)
        elif kind == "runner_replan":
            ledger.round += 1
            for item in map(self._packet, _ids(event.get("retry_packets"))):
                item.state, item.why = State.PENDING, ""
        elif kind == "runner_finished":
            gate = event.get("final_gate") or {}
            ledger.cut_short = False
            self._require(id for key in ("passing", "blocked", "missing_or_incomplete") for id in _ids(gate.get(key)))

    def _packet(self, id: object) -> Item:
        item = self.ledger.item(str(id))
        item.after = self._after.get(item.id, [])
        return item

    def _require(self, ids: Iterable[str]) -> None:
        for id in ids:
            self._packet(id)


def _finish(item: Item, event: Event) -> None:
    status, exit_code = event.get("status"), event.get("returncode")
    if status == "passing" and not exit_code:
        item.state, item.why = State.PASSING, ""
    elif status == "passing":
        item.state, item.why = State.IN_PROGRESS, f"is marked passing, and its command exited {exit_code}"
    elif status == "blocked":
        item.state, item.why = State.BLOCKED, f"is blocked: {event.get('detail') or 'no reason is given'}"
    else:
        item.state, item.why = State.PENDING, "was written out and never run"


def _ids(value: object) -> list[str]:
    return [str(id) for id in value] if isinstance(value, list) else []
