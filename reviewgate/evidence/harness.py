"""Which verifiers apply, and which files they judge the work with."""

from collections.abc import Sequence

from reviewgate.model.change import Change
from reviewgate.model.contract import Contract
from reviewgate.model.contract.completion import Verify
from reviewgate.model.filetypes import is_fixture, is_script, is_test
from reviewgate.model.paths import folder_of, join
from reviewgate.model.tree import FileMode, Overlay, Tree
from reviewgate.shell.commands import commands_in, folder_after
from reviewgate.shell.tools import script_of

_DEFAULT_SCRIPT = "verify.sh"


def verifiers_of(contract: Contract, trusted: Tree) -> tuple[Verify, ...]:
    """The contract's verifiers; with none, the base side's `verify.sh`."""
    if contract.verify or not (script := trusted.file(_DEFAULT_SCRIPT)):
        return contract.verify
    interpreter = script.line(1)[2:].strip() if is_script(script) else "sh"
    run = f"{interpreter} ./{_DEFAULT_SCRIPT}" if script.kind is FileMode.FILE else f"./{_DEFAULT_SCRIPT}"
    return (Verify(run=run, name=_DEFAULT_SCRIPT),)


def started_scripts(run: str, tree: Tree) -> set[str]:
    """The paths of the scripts that a command line starts. A file that it only hands to a tool is none."""
    started = ((command.moves, script_of(command.words)) for command in commands_in(run))
    scripts = {folder_after("", [*moves, script], "") for moves, script in started if script}
    links = (file for path in scripts if path and (file := tree.file(path)) and file.kind is FileMode.SYMLINK)
    return {path for path in scripts | {join(folder_of(link.path), link.text) for link in links} if path}


def harness_paths(contract: Contract, trusted: Tree) -> list[str]:
    """The sorted paths of the harness files on the base side."""
    verifiers = verifiers_of(contract, trusted)
    scripts = {path for verify in verifiers for path in started_scripts(verify.run, trusted)}
    return [path for path in trusted.paths() if path in scripts or any(path in v.harness for v in verifiers)]


def with_original_harness(change: Change, verifiers: Sequence[Verify]) -> Tree:
    """The resulting tree, with every harness file as the base side has it. A script that is new has to stay."""
    scripts = {path for verify in verifiers for path in started_scripts(verify.run, change.before)}
    touched = {path for file in change for path in (file.path, file.gone) if path}
    harness = [
        path
        for path in touched
        if (path in change.before if path in scripts else any(path in verify.harness for verify in verifiers))
    ]
    return Overlay(change.after, {path: change.before.file(path) for path in harness})


def without_links_out(change: Change, tree: Tree) -> Tree:
    """`tree` without the symlinks that the change points out of it, at files that nobody reviewed."""
    links = (file.new for file in change if file.new and file.new.kind is FileMode.SYMLINK)
    outward = (link for link in links if join(folder_of(link.path), link.text) is None)
    return Overlay(tree, {link.path: None for link in outward if tree.file(link.path) is link})


def base_with_new_tests(change: Change, verify: Verify) -> Tree:
    """The base side with the change's tests over it: a reproduction must fail for want of the fix, not of itself."""
    scripts = started_scripts(verify.run, change.after)
    judging = (
        f for f in change if f.path in scripts or f.path in verify.harness or is_test(f.path) or is_fixture(f.path)
    )
    return Overlay(change.before, {file.path: file.new for file in judging})
