"""Collects the ledgers that bear on a change."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from reviewgate.evidence.bookkeeping import find_ledgers, is_ledger
from reviewgate.evidence.jsonstream import parse_line
from reviewgate.evidence.ledger import UnknownLedgerError, parse_ledger
from reviewgate.evidence.ledger.model import Ledger
from reviewgate.model.change import Change
from reviewgate.model.contract import Contract
from reviewgate.model.disk import StrPath, read_input_text
from reviewgate.model.paths import folder_of, name_of

_PACKET = "packet.json"


def gather_ledgers(change: Change, contract: Contract, named: Sequence[StrPath]) -> list[Ledger]:
    """The ledgers named; or else those that the change holds, and under the protocol those on disk."""
    if named:
        return _from_disk([Path(path) for path in named], contract, change.repository)
    if contract.protocol.required and change.repository and (found := find_ledgers(change.repository)):
        return _from_disk(found, contract, change.repository)
    ledgers = []
    for file in change:
        if file.new and is_ledger(file.path):
            inside = (f.new for f in change if f.new and f.path.startswith(folder_of(file.path) + "/"))
            plans = _objects(packet.text for packet in inside if name_of(packet.path) == _PACKET)
            with suppress(UnknownLedgerError):
                ledgers.append(parse_ledger(file.path, file.new.text, contract.caps, plans))
    return ledgers


def _from_disk(paths: list[Path], contract: Contract, root: Path | None) -> list[Ledger]:
    texts = {path: read_input_text(path, "ledger") for path in paths}
    fabrics = {path: plan for path, text in texts.items() for plan in _objects([text]) if "packets" in plan}
    ledgers = []
    for path in [path for path in texts if path not in fabrics] or paths[:1]:
        packets = (
            read_input_text(file, "packet") for file in sorted(path.parent.glob(f"*/{_PACKET}")) if file.is_file()
        )
        shown = path.resolve().relative_to(root) if root and path.resolve().is_relative_to(root) else Path(path.name)
        text = "" if path in fabrics else texts[path]  # a fabric alone is a plan that nothing ran
        ledgers.append(parse_ledger(shown.as_posix(), text, contract.caps, _plans(fabrics.values(), packets)))
    return ledgers


def _plans(fabrics: Iterable[dict[str, Any]], packets: Iterable[str]) -> Iterator[dict[str, Any]]:
    yield from _objects(packets)
    yield from fabrics


def _objects(texts: Iterable[str]) -> Iterator[dict[str, Any]]:
    return (value for value in map(parse_line, texts) if isinstance(value, dict))
