"""Keeps the ledger of the working tree. An item becomes passing only here, by a run of its command."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reviewgate.evidence.bookkeeping import OWN_LEDGER
from reviewgate.evidence.commands import can_fail
from reviewgate.evidence.failures import failure_key, outside_blocker
from reviewgate.evidence.ledger import parse_ledger, tree_digest
from reviewgate.evidence.ledger.model import Item, Ledger, State
from reviewgate.evidence.ledger.own import append
from reviewgate.evidence.verifier import run_verifier
from reviewgate.gates.final import the_work
from reviewgate.gates.redact import redactor_of
from reviewgate.gates.review import begin
from reviewgate.gates.verifiers import shown
from reviewgate.model.contract.completion import Verify
from reviewgate.model.disk import StrPath, read_input_text
from reviewgate.model.errors import GateError, nearest
from reviewgate.model.final import CheckRun, Result
from reviewgate.sources import Source, load_change

_KEPT_LINES = 12


class Refused(Exception):
    """The protocol forbids this step; the message says what to do instead."""


class Keeper:
    def __init__(self, root: StrPath | None, path: StrPath | None, contract: StrPath | None) -> None:
        self._change = load_change(Source(root=root))
        assert self._change.checkout
        self.root = self._change.checkout
        self.path = Path(path) if path else self.root / OWN_LEDGER
        self.review = begin(the_work(self._change, [self.path]), contract)
        self.caps = self.review.contract.caps
        self.clean = redactor_of(self.review).text

    def read(self) -> Ledger:
        text = read_input_text(self.path, "ledger") if self.path.exists() else ""
        return parse_ledger(self.path.name, text, self.caps)

    def digest(self) -> str:
        return tree_digest(the_work(self._change, [self.path]).after)

    def record(self, event: str, **fields: Any) -> None:
        if not (ledger := self.read()).is_own:
            raise GateError(f"{self.path} is a Hephaestus {ledger.format}, which reviewgate only reads")
        if not fields.get("text", "given").strip():
            raise GateError("the text must not be empty")
        append(self.path, event, **{k: self.clean(v) if k in ("text", "source") else v for k, v in fields.items()})

    def item(self, id: str) -> Item:
        items = {item.id: item for item in self.read().items.values() if item.command}
        if id not in items:
            raise GateError(f"the plan has no item '{id}'{nearest(id, items)}")
        return items[id]

    def plan(self, id: str, text: str, command: str, *, timeout: float, **links: Sequence[str]) -> None:
        if not can_fail(command):
            raise GateError("--run: this command cannot fail, so it would prove nothing")
        if self.clean(command) != command:
            raise GateError("--run: the command holds a secret or a private path; use a variable or a relative path")
        known = [requirement.id for requirement in self.review.contract.requirement]
        for name in links["covers"]:
            if known and name not in known:
                raise GateError(f"--covers: the contract has no requirement '{name}'{nearest(name, known)}")
        planned = list(self.read().items)
        for name in links["after"]:
            if self.item(name).id == id or (id in planned and planned.index(name) > planned.index(id)):
                raise GateError(f"--after: '{name}' must be planned before '{id}'")
        edited = bool(self.review.change.files)
        self.record("plan", item=id, text=text, command=command, timeout=timeout, edited=edited, **links)

    def next_round(self, reason: str) -> None:
        if self.read().round >= self.caps.rounds:
            raise Refused(f"the task has had its {self.caps.rounds} rounds; stop, and report the blocker")
        self.record("round", text=reason)

    def start(self, id: str) -> None:
        self._admit(self.item(id))
        self.record("start", item=id)

    def due(self) -> list[str]:
        """The items that lack a pass on the present tree, in the order of the plan."""
        digest, ledger = self.digest(), self.read()
        if not ledger.items:
            raise GateError("the plan is empty; add an item with `reviewgate ledger plan`")
        items = (item for item in ledger.live_items if item.command and item.state is not State.BLOCKED)
        return [item.id for item in items if item.state is not State.PASSING or item.is_stale(digest)]

    def run(self, id: str, prefix: Sequence[str] = ()) -> CheckRun:
        item = self.item(id)
        self._admit(item)
        verify = Verify(run=item.command, name=id, timeout=item.timeout)
        run = run_verifier(verify, self.root, prefix=prefix or self.review.contract.runner.prefix)
        self._change = load_change(Source(root=self.root))
        tree = self.digest()  # with whatever the command wrote, or its own report file would make it stale
        visible = shown(run, redactor_of(self.review))
        outcome = {"result": run.result.value, "exit_code": run.exit_code, "seconds": round(run.seconds, 2)}
        self.record("attempt", item=id, command=item.command, tree=tree, **outcome, **self._evidence(run, visible))
        return visible

    def _evidence(self, run: CheckRun, visible: CheckRun) -> dict[str, Any]:
        output = self.clean(run.output)
        if run.result is Result.PASS:
            last = output.rpartition("\n")[2][:200]
            return {"artifact": last or "no output", "output_sha256": hashlib.sha256(output.encode()).hexdigest()}
        return {
            "reason": visible.reason,
            "output": "\n".join(visible.output.split("\n")[-_KEPT_LINES:]),
            "failure": failure_key(f"{output}\n{visible.reason}"),
            "outside": bool(outside_blocker(output)),
        }

    def _admit(self, item: Item) -> None:
        ledger = self.read()
        if cap := item.cap_reached(self.caps, ledger.round):
            raise Refused(f"'{item.id}' is at a cap: {cap}; report the blocker, or rethink it in a new `ledger round`")
        if waiting := ledger.waiting_on(item):
            raise Refused(f"'{item.id}' comes after '{waiting[0]}', which has not passed")
