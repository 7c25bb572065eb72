"""The state that a journal's events add up to, whichever tool wrote them."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from reviewgate.model.contract.completion import Caps


class State(StrEnum):
    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    PASSING = "passing"
    BLOCKED = "blocked"
    DROPPED = "dropped"


class Observation(NamedTuple):
    source: str  # `file:line` on the base side, or a URL
    text: str

    @property
    def is_outside(self) -> bool:
        return "://" in self.source


class Setback(NamedTuple):
    """A failed attempt or a blocker. Equal keys mean the same failure."""

    key: str
    text: str
    round: int = 1
    outside: bool = False


@dataclass
class Item:
    id: str
    text: str = ""
    command: str = ""
    timeout: float = 300
    state: State = State.PENDING
    why: str = ""  # why it is not passing
    tree: str = ""  # the digest of the tree on which it last passed, where the journal records one
    artifact: str = ""
    covers: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    sites: list[str] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)  # the open ones
    setbacks: list[Setback] = field(default_factory=list)
    ahead_of: list[str] = field(default_factory=list)  # dependencies that had not passed when it began
    replaced: str = ""  # a command that failed and was then swapped for another
    overrun: str = ""  # the cap that it went on past

    def cap_reached(self, caps: Caps, round: int) -> str:
        """The cap that forbids another attempt in this round; empty when there is none."""
        recent = [setback for setback in self.setbacks if setback.round == round]
        if not recent or self.state is State.PASSING:
            return ""
        last = recent[-1]
        times = sum(setback.key == last.key for setback in recent)
        if last.outside:
            return f"the same outside blocker has shown {times} times" if times >= caps.blockers else ""
        return f"it has failed the same way {times} times" if times > caps.retries else ""

    def is_stale(self, tree: str) -> bool:
        return self.state is State.PASSING and self.tree not in ("", tree)


@dataclass
class Ledger:
    name: str  # its path, as shown
    format: str  # reviewgate, run journal or packet ledger
    task: str = ""
    items: dict[str, Item] = field(default_factory=dict)
    decisions: list[str] = field(default_factory=list)
    round: int = 1
    planned_late: bool = False  # the tree was already edited when the first item was planned
    cut_short: bool = False  # a runner that started and never finished
    damaged: list[int] = field(default_factory=list)  # lines that hold no event
    lines: int = 0

    @property
    def is_own(self) -> bool:
        return self.format == "reviewgate"

    @property
    def live_items(self) -> list[Item]:
        return [item for item in self.items.values() if item.state is not State.DROPPED]

    def item(self, id: str) -> Item:
        return self.items.setdefault(id, Item(id))

    def waiting_on(self, item: Item) -> list[str]:
        """The dependencies of `item` that have not passed."""
        settled = (State.PASSING, State.DROPPED)
        return [id for id in item.after if id not in self.items or self.items[id].state not in settled]

    def attempt(self, item: Item, caps: Caps) -> None:
        """Work on `item` begins, or begins again."""
        item.overrun = item.overrun or item.cap_reached(caps, self.round)
        if item.state is State.PENDING:
            item.ahead_of = item.ahead_of or self.waiting_on(item)
        item.state, item.why = State.IN_PROGRESS, "was started and never finished"
