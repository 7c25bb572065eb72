"""Which verifiers apply, and which files they judge the work with."""

import re
from collections.abc import Iterator, Sequence

from reviewgate.model.change import Change
from reviewgate.model.contract import Contract
from reviewgate.model.contract.completion import Verify
from reviewgate.model.paths import join, name_of
from reviewgate.model.shell import split_commands
from reviewgate.model.tree import Kind, Overlay, Tree

_DEFAULT_SCRIPT = "verify.sh"
_INTERPRETER = r"(?:ba|da|z|k)?sh|source|\.|python[\d.]*|pypy3?|node|tsx|ts-node|ruby|perl|php|lua|Rscript|pwsh"


def verifiers_of(contract: Contract, trusted: Tree) -> tuple[Verify, ...]:
    """The contract's verifiers; with none, the base side's `verify.sh`."""
    if contract.verify or not (script := trusted.file(_DEFAULT_SCRIPT)):
        return contract.verify
    interpreter = script.line(1)[2:].strip() if script.line(1).startswith("#!") else "sh"
    run = f"{interpreter} ./{_DEFAULT_SCRIPT}" if script.kind is Kind.FILE else f"./{_DEFAULT_SCRIPT}"
    return (Verify(run=run, name=_DEFAULT_SCRIPT),)


def started_scripts(run: str) -> Iterator[str]:
    """The paths of the scripts that a command line starts. A file that it only hands to a tool is none."""
    folder: str | None = ""
    for command in split_commands(run):
        if not command.words or folder is None:
            continue
        program, *arguments = command.words
        if program == "cd" and arguments:
            folder = join(folder, arguments[0])
        elif re.fullmatch(_INTERPRETER, name_of(program)):
            if arguments and not arguments[0].startswith("-") and (path := join(folder, arguments[0])):
                yield path
        elif "/" in program and (path := join(folder, program)):
            yield path


def with_original_harness(change: Change, verifiers: Sequence[Verify]) -> Tree:
    """The resulting tree, with every harness file as the base side has it."""
    scripts = {path for verify in verifiers for path in started_scripts(verify.run) if path in change.before}
    touched = {path for file in change for path in (file.path, file.gone) if path}
    harness = [path for path in touched if path in scripts or any(path in verify.harness for verify in verifiers)]
    return Overlay(change.after, {path: change.before.file(path) for path in harness})


def harness_paths(contract: Contract, trusted: Tree) -> list[str]:
    """The sorted paths of the harness files on the base side."""
    verifiers = verifiers_of(contract, trusted)
    scripts = {path for verify in verifiers for path in started_scripts(verify.run)}
    return [path for path in trusted.paths() if path in scripts or any(path in v.harness for v in verifiers)]
