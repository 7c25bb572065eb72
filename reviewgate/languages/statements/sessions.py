"""The commands that a document shows, and the folder in which each is run."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewgate.languages.docs.model import CodeBlock
from reviewgate.languages.statements.prose import Span, prose, says
from reviewgate.model.paths import name_of
from reviewgate.shell.commands import commands_in

SHELLS = frozenset({"", "sh", "bash", "zsh", "fish", "shell", "powershell", "pwsh", "ps1", "bat", "cmd"})
_TRANSCRIPTS = frozenset({"console", "shell-session", "shellsession", "sh-session", "terminal", "text", "txt", "none"})
_PROMPT = re.compile(r"\s*(?:\([\w.-]+\) *)?(?:[\w@:~/.-]*[$%❯➜]|(?:PS )?(?:[A-Z]:[\w\\]*)?>) +")
_OUTPUT = re.compile(r">>>|\W?\d{2,4}[-:/]\d\d|\s*\[\w")  # an interpreter's prompt, a timestamp, or a gap to fill
_REFUSAL = re.compile(
    r"(?i)\b(unrecogni[sz]ed|unknown (option|flag|command)|no such|unexpected argument|invalid choice)"
)
_STEP = re.compile(r"\s*(?:- )?run: +(\w.*)")  # of a CI job
_ANGLED = re.compile(r"<[A-Za-z][\w ./|:=-]{0,60}>")
_SCAFFOLD = re.compile(r"create(-.*)?|new|startproject|cookiecutter|copier|degit|scaffold")
_LONGEST = 2000
_STEPS_KEPT = 12
CLONED = "\0"  # opens a step into the folder that `git clone` made


class Invocation(NamedTuple):
    words: tuple[str, ...]  # without wrappers such as `sudo` and `uv run`
    line: int
    lines: tuple[str, ...]  # its source, with continuation lines
    steps: tuple[str, ...] = ()  # the arguments of each `cd` before it in its block
    earlier: tuple[str, ...] = ()  # the steps of the last block before it, in its section, that took any
    assigns: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    inline: bool = False
    doubtful: bool = False  # an example, or meant for the reader's own project

    def line_of(self, word: str) -> int:
        return self.line + next((number for number, text in enumerate(self.lines) if word in text), 0)


def read_sessions(blocks: Iterable[CodeBlock], spans: Iterable[Span]) -> list[Invocation]:
    found: list[Invocation] = []
    shell = _Shell()
    items: list[CodeBlock | Span] = [*blocks, *spans]
    for item in sorted(items, key=lambda item: item.line):
        if isinstance(item, Span):
            if " " in item.code or item.code.startswith("./"):
                shell.enter(item.sentence.passage.headings)
                doubtful = item.sentence.says("example") or item.sentence.says("readers_project")
                calls = shell.run(item.line, [_PROMPT.sub("", item.code, 1) if item.code[0] == "$" else item.code])
                found += [
                    call._replace(inline=True, doubtful=call.doubtful or doubtful) for call in calls if item.asserted
                ]
        elif (item.language in SHELLS or item.language in _TRANSCRIPTS) and not _is_output(item):
            shell.enter(item.headings)
            doubtful = says("readers_project", prose(item.lead)) or says("past", prose(item.lead.rpartition(". ")[2]))
            for line, source in _typed_lines(item):
                found += [call._replace(doubtful=call.doubtful or doubtful) for call in shell.run(line, source)]
        elif item.language in ("yaml", "yml"):
            steps = ((line, step[1]) for line, step in enumerate(map(_STEP.match, item.lines), item.line) if step)
            found += [call._replace(doubtful=True) for line, text in steps for call in _Shell().run(line, [text])]
    return found


def _is_output(block: CodeBlock) -> bool:
    is_unmarked = not block.language or block.language in _TRANSCRIPTS
    return is_unmarked and says("output_follows", block.lead[-100:]) and not any(map(_PROMPT.match, block.lines))


def _typed_lines(block: CodeBlock) -> Iterator[tuple[int, list[str]]]:
    """Each command line of a block, with its continuation lines. Output and here-documents are left out."""
    prompted = any(_PROMPT.match(text) for text in block.lines)
    lines = iter(enumerate(block.lines, block.line))
    for number, text in lines:
        prompt = _PROMPT.match(text)
        if (prompted and not prompt) or _OUTPUT.match(text):
            continue
        source = [text[prompt.end() :] if prompt else text]
        while source[-1].endswith("\\") and (following := next(lines, None)):
            source.append(following[1])
        remark = source[-1].partition(" #")[2]
        after = number - block.line + len(source)
        answer = "".join(block.lines[after : after + 1]) if prompted else ""
        if not (says("planned", remark) or says("past", remark) or _REFUSAL.search(answer)):
            yield number, source
        if here := re.search(r"<<-? *['\"]?(\w+)", text):
            next((line for line in lines if line[1].strip() == here[1]), None)


class _Shell:
    """Follows `cd`, `git clone` and project generators through a document."""

    def __init__(self) -> None:
        self._section: tuple[str, ...] = ()
        self._steps: tuple[str, ...] = ()
        self._earlier: tuple[str, ...] = ()
        self._clones: dict[str, str] = {}  # folder: the repository's name
        self._scaffolded = False

    def enter(self, section: tuple[str, ...]) -> None:
        """Start a new block."""
        self._earlier, self._steps = self._steps or self._earlier, ()
        if section != self._section:
            self._section, self._earlier, self._scaffolded = section, (), False

    def run(self, line: int, source: list[str]) -> list[Invocation]:
        found = []
        script = _ANGLED.sub("{placeholder}", "\n".join(source)[:_LONGEST])
        script = re.sub(r"(?<=[\w.])\\(?=\w)", "/", script)  # a Windows path
        outside = self._steps
        for command in commands_in(script):
            words = (command.program.removesuffix("@latest"), *command.words[1:])[: len(command.words)]
            where = self._steps, self._earlier
            found.append(
                Invocation(words, line, tuple(source), *where, command.assigns, command.writes, False, self._scaffolded)
            )
            self._follow(words)
        if script.lstrip().startswith("("):
            self._steps = outside
        return found

    def _follow(self, words: tuple[str, ...]) -> None:
        if words[:1] in (("cd",), ("pushd",)) and len(words) > 1:
            first, _, rest = words[1].removeprefix("./").partition("/")
            self._steps += (CLONED + self._clones[first], rest or ".") if first in self._clones else (words[1],)
            self._steps = self._steps[-_STEPS_KEPT:]
        elif "clone" in words[1:3]:
            urls = [word.rstrip("/") for word in words if "/" in word or "{" in word] or [words[-1]]
            name = name_of(urls[0]).removesuffix(".git")
            self._clones |= dict.fromkeys((name, words[-1]), name)
        elif any(map(_SCAFFOLD.fullmatch, words[:2])) or words[:2] in (("npm", "init"), ("uv", "init")):
            self._scaffolded = words[0] not in ("conda", "docker", "kubectl", "mamba")
