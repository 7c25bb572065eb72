"""Finds a name that only one arm was given: such a name can decide an eval that was meant to test something else."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from reviewgate.evals.score.runs import Arm, Run
from reviewgate.model.resources import rule_data

VARIABLE, HOST, COMMAND = "variable", "host", "command"

_VARIABLE = re.compile(
    r"(?:\$\{?|\$env:|\bexport |\benv\.)([A-Z][A-Z0-9_]{2,})\b|(?<![\w/.-])([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)\b(?!\.\w)"
)
_URL_HOST = re.compile(r"://(?:[^\s/@]{1,200}@)?([\w-]+(?:\.[\w-]+)*(?::\d+)?)")
_DOTTED = re.compile(r"(?<![\w/.-])([a-z0-9-]+(?:\.[a-z0-9-]+)+)(:\d+)?(?![\w(])")
_CODE = re.compile(r"^ {0,3}```.*\n((?s:.*?))^ {0,3}```|`([^`\n]+)`|^[ \t]*\$ (.+)|\b[Rr]un ([\w./-]+)", re.MULTILINE)
_PROGRAM = re.compile(
    r"(?:^|&&|[;|])[ \t]*(?:\$ )?(?:\w+=\S* +)*((?:\./)?[a-z][\w./-]*+)(?![(=:])(?: +([a-z][a-z:-]*[a-z])(?!\S))?",
    re.MULTILINE,
)


class Name(NamedTuple):
    kind: str
    text: str

    def is_in(self, text: str) -> bool:
        return self.text in text and bool(re.search(rf"(?<![\w-]){re.escape(self.text)}(?![\w-]|\.\w)", text))

    def is_run_by(self, command: str) -> bool:
        """Whether it stands where a shell would start it, and is not merely an argument."""
        start = r"""(?:^|[;&|(`"']|\b(?:sudo|exec|time|npx|uvx|run|sh|bash|node|python3?|-m|timeout \w+) )"""
        pattern = rf"{start}[ \t]*(?:\w+=\S* +)*(?:[\w./-]*/)?{re.escape(self.text)}(?![\w-]|\.\w)"
        return self.text in command and bool(re.search(pattern, command, re.MULTILINE))


class OneSided(NamedTuple):
    name: Name
    arm: str
    strangers: tuple[str, ...]  # the arms that never met it
    users: tuple[Run, ...]


def names_in(instructions: str) -> set[Name]:
    vocabulary = rule_data("triage.toml")
    names = {Name(VARIABLE, first or second) for first, second in _VARIABLE.findall(instructions)}
    names |= {Name(HOST, host) for host in _URL_HOST.findall(instructions)}
    for host, port in _DOTTED.findall(instructions):
        parts = host.split(".")
        if parts[-1] in vocabulary["domains"] or (len(parts) == 4 and "".join(parts).isdigit()):
            names.add(Name(HOST, host + port))
    taken = {name.text for name in names}
    names |= {Name(COMMAND, text) for text in _commands(instructions, vocabulary["launchers"]) if text not in taken}
    return {name for name in names if name.text.split()[0] not in vocabulary["common"]}


def _commands(instructions: str, launchers: Collection[str]) -> Iterator[str]:
    for groups in _CODE.findall(instructions):
        for program, word in _PROGRAM.findall(_without_launchers("".join(groups), launchers)):
            name = program.removeprefix("./").rstrip(".")
            yield name
            if word:
                yield f"{name} {word}"


def _without_launchers(code: str, launchers: Collection[str]) -> str:
    return re.sub(rf"(?<!\S)(?:{'|'.join(map(re.escape, launchers))}) +", "", code)


class _Exposure:
    """Which names one arm was told, used, and came across at all."""

    def __init__(self, arm: Arm, instructions: Collection[str], names: Collection[Name]) -> None:
        self.users: dict[Name, list[Run]] = {}
        self.observed = False
        self.met = {name for name in names if any(name.is_in(text) for text in instructions)}
        for run in arm.runs:
            self._read(run, instructions, names)

    def _read(self, run: Run, instructions: Collection[str], names: Collection[Name]) -> None:
        commands = "\n".join(run.trace.commands)
        said = _without_echo(run.transcript_text(), instructions)
        around = f"{run.record.prompt}\n{run.record.answer}" if run.record else ""
        self.observed |= bool(commands or said)
        for name in names:
            acted = name.is_in(commands) or name.is_in(said)
            if acted or name.is_in(around):
                self.met.add(name)
            if name.is_run_by(commands or said) if name.kind == COMMAND else acted:
                self.users.setdefault(name, []).append(run)


def _without_echo(transcript: str, instructions: Collection[str]) -> str:
    """A transcript that repeats the instructions has not thereby used their names."""
    for text in map(str.strip, instructions):
        for spelling in (text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1]):
            transcript = transcript.replace(spelling, " ")
    return transcript.replace("\\n", "\n").replace("\\t", " ").replace("\\/", "/")


class NameSearch(NamedTuple):
    found: list[OneSided]
    unobserved: list[str]  # the arms with no transcript, of which nothing can be said


def one_sided_names(
    arms: Mapping[str, Arm], instructions: Mapping[str, Collection[str]], intended: Collection[str]
) -> NameSearch:
    """`intended` are names that the caller says are the treatment itself."""
    told = {arm: {name for text in texts for name in names_in(text)} for arm, texts in instructions.items()}
    names = {name for held in told.values() for name in held if not {name.text, name.text.split()[0]} & set(intended)}
    if not names or len(arms) < 2:
        return NameSearch([], [])
    seen = {name: _Exposure(arm, instructions.get(name, ()), names) for name, arm in arms.items()}
    found: dict[tuple[str, str], OneSided] = {}
    for arm, held in told.items():
        for name in sorted(held & seen[arm].users.keys()):
            program = found.get((arm, name.text.split()[0]))
            strangers = tuple(other for other in arms if seen[other].observed and name not in seen[other].met)
            if strangers and not (program and program.strangers == strangers):
                found[arm, name.text] = OneSided(name, arm, strangers, tuple(seen[arm].users[name]))
    return NameSearch(list(found.values()), [arm for arm in arms if not seen[arm].observed])
