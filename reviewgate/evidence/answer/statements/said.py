"""The kinds of thing that an answer can say and the gate can check."""

from dataclasses import dataclass

from reviewgate.evidence.prose.acts import Target, Thing
from reviewgate.evidence.prose.words import Word, has, says


@dataclass(frozen=True)
class FileEdited:
    target: Target
    action: str  # add or remove, when that is done to the whole file; otherwise change
    made: bool = False  # as for `TestsAdded`


@dataclass(frozen=True)
class NameEdited:
    action: str  # add, change, remove or rename
    name: str
    noun: str  # what it is called, if anything: function, class, route
    file: str = ""
    new_name: str = ""


@dataclass(frozen=True)
class NameUnused:
    name: str
    place: Thing | None  # where it is said to be gone from; None for everywhere
    wholly: bool  # no mention is left, rather than only no use


@dataclass(frozen=True)
class TestsAdded:
    name: str = ""
    count: int | None = None
    made: bool = False  # they are only said to have been created, as agents say of those that they throw away


@dataclass(frozen=True)
class CheckRan:
    words: tuple[Word, ...]  # what the answer calls it: a command, a tool, "the unit tests"
    passed: bool  # False: it is only said to have run
    count: int | None = None

    @property
    def is_of_the_suite(self) -> bool:
        """ "All existing tests" and "the full suite" are. "All tests" may be all those of the last run."""
        all_existing = has(self.words, "whole") and says(self.words, "exist", "existing")
        return all_existing or says(self.words, "full", "entire", "whole")


@dataclass(frozen=True)
class WorkDone:
    """The answer tells of an edit."""


Said = FileEdited | NameEdited | NameUnused | TestsAdded | CheckRan | WorkDone
