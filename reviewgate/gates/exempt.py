"""The paths that the contract exempts from a rule."""

from dataclasses import replace

from reviewgate.model.change import Change, FileChange
from reviewgate.model.contract import Contract


def with_exits_as_additions(change: Change, contract: Contract) -> Change:
    """A file that moves out of an exempt path was never judged, so all of it counts as new."""

    def exits(file: FileChange) -> bool:
        old = file.gone if file.renamed else None
        return old is not None and any(old in paths and file.path not in paths for paths in contract.exempt.values())

    if not any(map(exits, change)):
        return change
    halves = [half for f in change if exits(f) for half in (FileChange(f.old, None), FileChange(None, f.new))]
    files = [*halves, *(file for file in change if not exits(file))]
    return replace(change, files=tuple(sorted(files, key=lambda file: file.path)))
