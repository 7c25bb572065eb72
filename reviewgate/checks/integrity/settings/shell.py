"""Works out whether the failure of each check in a shell script fails the script."""

import re
from collections.abc import Iterator, Sequence

from reviewgate.checks.integrity.settings.tools import Tool, step_of, tool_of
from reviewgate.model.shell import Command, split_commands

_REDEFINITION = r"(?m)^[ \t]*(?:alias (\w+)=|(\w+) *\(\) *\{ *(?:true|:|return 0|echo))"
_CLOSERS = frozenset({"fi", "done", "esac", "}"})


def commands_of(script: str) -> list[Command]:
    """The commands of a script, without the text of its here-documents."""
    if "<<" in script:
        script = re.sub(r"""(?ms)(<<-?\s*["']?(\w+)["']?[^\n]*\n).*?^[ \t]*\2$""", r"\1", script, count=50)
    return split_commands(re.sub(r"\$\{\{.{0,500}?\}\}", "$EXPRESSION", script))


def checks_in(script: str, *, errexit: bool, pipefail: bool, every_step: bool = False) -> Iterator[tuple[Tool, str]]:
    """Each check, with the reason why its failure goes unnoticed; the reason is empty when it does not."""
    commands = commands_of(script)
    blocks: list[bool] = []  # for each open block, whether it is never entered
    ended = "a trap exits with 0" if re.search(r"(?m)^[ \t]*trap .*exit 0.* (?:EXIT|ERR|0)\s*$", script) else ""
    redefined = {alias or function for alias, function in re.findall(_REDEFINITION, script)}
    for index, command in enumerate(commands):
        words = command.words or ("",)
        blocks += [words == ("false",) and "if" in command.keywords] * _opened(command)
        if "else" in command.keywords and blocks:
            blocks[-1] = False
        if words[0] in _CLOSERS and blocks:
            blocks.pop()
        elif words[0] == "set":
            errexit, pipefail = _switched(words, "e", "errexit", errexit), _switched(words, "", "pipefail", pipefail)
        elif (
            words in (("exit",), ("exit", "0"))
            and not blocks
            and not (index and commands[index - 1].then in ("&&", "||"))
        ):
            ended = ended or "the script exits before it"
        elif tool := tool_of(command.words) or (step_of(command.words) if every_step else None):
            tool = tool._replace(arguments=(*tool.arguments, *_from_environment(tool, script)))
            shadowed = words[0] in redefined
            unreached = (
                ended
                or ("it is never reached" if any(blocks) else "")
                or ("the script redefines it" if shadowed else "")
            )
            yield tool, unreached or _ignored(commands, index, errexit=errexit, pipefail=pipefail)


def _from_environment(tool: Tool, script: str) -> list[str]:
    """The options that the script hands to a tool through a variable."""
    variable = {"pytest": "PYTEST_ADDOPTS", "go test": "GOFLAGS", "maven": "MAVEN_ARGS"}.get(tool.name)
    if variable is None or variable not in script:
        return []
    words = [word for command in commands_of(script) for word in (*command.assigns, *command.words)]
    values = [word.partition("=")[2] for word in words if word.startswith(f"{variable}=")]
    return [word for value in values for command in split_commands(f"x {value}") for word in command.words[1:]]


def _opened(command: Command) -> int:
    keywords = sum(keyword in ("if", "while", "until", "{") for keyword in command.keywords)
    return keywords + (command.words[:1] in (("for",), ("case",)) or command.words[-1:] == ("{",))


def _switched(words: Sequence[str], letter: str, name: str, state: bool) -> bool:
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if re.fullmatch(r"[-+]\w+", word) and ((letter and letter in word) or following == name):
            state = word[0] == "-"
    return state


def _ignored(commands: list[Command], index: int, *, errexit: bool, pipefail: bool) -> str:
    end = index
    while commands[end].then in ("|", "&&") and end + 1 < len(commands):
        end += 1
    later, then = commands[end + 1 : end + 200], commands[end].then
    fails_later = any(map(_fails, later))
    if commands[index].then == "|" and not pipefail and not any("PIPESTATUS" in _text(other) for other in later):
        return "a pipe hides its exit status"
    if then == "||" and later:
        grouped = "{" in later[0].keywords or later[0].then in (";", "&&")
        handled = _fails(later[0]) or tool_of(later[0].words) or (fails_later and (grouped or not later[0].words))
        return (
            ""
            if handled or ("$?" in _text(later[0]) and fails_later)
            else f"`|| {_text(later[0])[:30]}` discards its failure"
        )
    if then == "&":
        return "" if any(other.words[:1] == ("wait",) for other in later) else "it runs in the background"
    if {"if", "elif", "!", "while", "until"}.intersection(commands[index].keywords):
        return "" if fails_later else "it only decides a branch, and neither fails"
    if errexit and commands[index].then == "&&" and later and not _closes(later[0]):
        return "`set -e` passes over a failure on the left of `&&`" if "$?" not in _text(later[0]) else ""
    if errexit or not later or commands[index].words[0] == "exec" or _closes(later[0]):
        return ""
    if "$?" in _text(later[0]) and fails_later:
        return ""
    return "" if later[0].words == ("exit",) else "without `set -e`, a later command decides the exit status"


def _closes(command: Command) -> bool:
    """Whether the command before this one was the last of its block."""
    return not _CLOSERS.isdisjoint(command.words[:1]) or not {"else", "elif"}.isdisjoint(command.keywords)


def _text(command: Command) -> str:
    return " ".join([*command.assigns, *command.words])


def _fails(command: Command) -> bool:
    """Whether a command can end the script with a failure."""
    program, *arguments = command.words or ("",)
    if program in ("exit", "return"):
        return arguments != ["0"]
    tests_a_status = program in ("[", "[[", "test") and not command.keywords and not command.then
    return tests_a_status or re.fullmatch(r"false|die|fail\w*|fatal|abort|error|bail", program) is not None
