"""What a shell line does: the programs it starts, the checks among them, and whether their status gets out."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from reviewgate.evidence.tally import Tally
from reviewgate.model.paths import name_of
from reviewgate.model.resources import rule_data
from reviewgate.model.shell import Command, split_commands

_HEREDOC = re.compile(r"""(<<-?[ \t]*['"\\]*(\w+)[^\n]*\n)(?:.*?\n)??[ \t]*\2\b""", re.DOTALL)
_SHELL = re.compile(r"(?:ba|da|z|k)?sh")
_MAY_WRITE = re.compile(r">(?!&)|\b(?:sed|perl|tee|cp|mv) ")
_DEEPEST = 4


class Check(NamedTuple):
    """A run of a test suite, linter or build."""

    text: str
    tool: str  # the same however it is launched
    targets: frozenset[str]  # its arguments that are not options
    tests: bool  # it runs tests, or is a script that may
    masked: bool  # the line exits 0 even when it fails
    last: bool  # nothing after it can make the line fail

    def covers(self, targets: frozenset[str]) -> bool:
        """Whether it runs what another run of the same tool, on `targets`, ran."""
        roots = tuple(target.removesuffix("...").removeprefix("./").rstrip("/.") for target in self.targets)
        return not roots or (bool(targets) and any(target.removeprefix("./").startswith(roots) for target in targets))


def without_heredocs(line: str) -> str:
    """`line` without the text that it feeds to a command, which would be read as more commands."""
    return _HEREDOC.sub(r"\1", line) if 0 < line.count("<<") <= 50 else line


def programs(line: str, depth: int = 0) -> Iterator[Command]:
    """The simple commands of `line`, without launchers such as `uv run`, and with `sh -c` opened."""
    for command in split_commands(line):
        words = _launched(command.words)
        script = next((words[i + 1] for i in range(1, len(words) - 1) if re.fullmatch(r"-[a-z]*c", words[i])), None)
        if script and depth < _DEEPEST and _SHELL.fullmatch(name_of(words[0])):
            inner = list(programs(script, depth + 1))
            yield from inner[:-1]
            yield from (last._replace(then=command.then) for last in inner[-1:])
        else:
            yield command._replace(words=words)


def _launched(words: tuple[str, ...]) -> tuple[str, ...]:
    # A word that holds a space stays one word, so that the spaces in a match count the words to drop.
    line = "".join(f"{(name_of(word) if n == 0 else word).replace(' ', '_')} " for n, word in enumerate(words))
    found = _pattern("launcher").match(line)
    return words[found[0].count(" ") :] if found else words


def may_check(line: str) -> bool:
    return _pattern("hint").search(line) is not None


@lru_cache(maxsize=1024)
def checks_in(line: str) -> tuple[Check, ...]:
    commands = [command for command in programs(line) if command.words] if may_check(line) else []
    checks = []
    for index, command in enumerate(commands):
        text = " ".join((name_of(command.words[0]), *command.words[1:]))
        text = _pattern("interpreter").sub("", text, count=1)
        tests = _pattern("tests").match(text)
        if (found := tests or _pattern("other").match(text)) and not _pattern("idle").search(text):
            targets = frozenset(word for word in text[found.end() :].split() if not word.startswith("-"))
            masked = _is_masked(commands[index:], line)
            last = not masked and index == len(commands) - 1
            checks.append(Check(" ".join(command.words), name_of(found[0].strip()), targets, bool(tests), masked, last))
    return tuple(checks)


def _is_masked(commands: list[Command], line: str) -> bool:
    """Whether the first of `commands` can fail without failing the line."""
    through = (
        {"&&"} | ({"|"} if "pipefail" in line else set()) | ({";", ""} if re.search(r"set -\w*e", line) else set())
    )
    return bool(commands[0].keywords) or commands[-1].then == "&" or any(c.then not in through for c in commands[:-1])


def can_fail(line: str) -> bool:
    """False for a line such as `echo ok` or `pytest || true`."""
    commands = [command for command in programs(line) if command.words]
    idle = [c.words[0] in ("true", ":", "echo", "printf") or c.words == ("exit", "0") for c in commands]
    if all(idle):
        return False
    guarded = re.search(r"set -\w*e|exit [1-9$]|\bfalse\b", line)
    return not (idle[-1] and commands[-2].then in ("||", ";", "") and not guarded)


def outcome_of(check: Check, exit_code: int | None, output: str) -> bool | None:
    """Whether the check passed, by its output where the exit status is hidden or is another command's."""
    if exit_code is not None and check.last:
        return exit_code == 0
    if exit_code == 0 and not check.masked:
        return True
    tally = Tally.of(output) if check.tests else Tally()
    if tally.failed or tally.ran:
        return not tally.failed
    return False if exit_code and not check.masked else None


def files_written(line: str) -> Iterator[str]:
    """The files that `line` plainly writes. A script's own writes cannot be seen."""
    for command in programs(line) if _MAY_WRITE.search(line) else ():
        yield from command.writes
        program, *arguments = command.words or ("",)
        in_place = program in ("sed", "perl") and any(re.match(r"-[a-z]*i|--in-place", word) for word in arguments)
        if in_place or program == "tee":
            yield from (word for word in arguments if not word.startswith("-"))
        elif program in ("cp", "mv"):
            yield from arguments[-1:]


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rule_data("commands.toml")[name], re.VERBOSE)
