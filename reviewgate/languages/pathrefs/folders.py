"""The folder that a relative path starts from."""

import re
from collections.abc import Iterator
from itertools import takewhile

from reviewgate.languages.pathrefs.kinds import Kind
from reviewgate.languages.pathrefs.lines import Line
from reviewgate.model.paths import ancestors, folder_of, join, name_of, suffix_of

_CD = re.compile(r"""(?:^|[\s;&(@"])(?:cd|pushd)\s+([^;&|\n]+)""")
_BACK_HOME = re.compile(r"(?i)dirname|rev-parse|root|workspace|script_?dir|here|%/|^-$")
_FOLDER_KEYS = ("working-directory", "working_directory", "dir", "cwd", "context", "changedir")


def working_folders(path: str, kind: Kind, lines: list[Line], line: Line, offset: int) -> tuple[list[str], bool]:
    """The folders that a path at `offset` of `line` may start from, and whether those are all that it can be."""
    folders, sure = _starts(path, kind, line)
    for step in _steps(kind, lines, line, offset):
        if _BACK_HOME.search(step) and re.search(r"[$`]|^-$", step):
            folders = [*folders, *ancestors(path)]
        elif re.search(r"[$`{]", step):
            sure = False
        else:
            moved = [joined for folder in folders if (joined := join(folder, step)) is not None]
            # A script may have come back since, by `popd` or from a subshell.
            returns = kind is Kind.SHELL and any(re.search(r"popd|\( *cd ", other.text) for other in lines)
            folders = moved + folders if returns else moved
    return folders, sure


def _starts(path: str, kind: Kind, line: Line) -> tuple[list[str], bool]:
    own = folder_of(path)
    if line.key in ("$schema", "$ref"):
        return [own], True
    if kind is Kind.PIPELINE:
        return ([own, ""] if name_of(path).startswith("action.") else [""]), True
    if kind is Kind.TASKS or (kind is Kind.MAKE and suffix_of(path) != ".mk"):
        return [own], True
    if kind is Kind.SOURCE and re.search(r"include_(?:str|bytes)!|go:embed|require_relative", line.text):
        return [own], True
    return ancestors(path), kind not in (Kind.CONFIG, Kind.SOURCE)


def _steps(kind: Kind, lines: list[Line], line: Line, offset: int) -> Iterator[str]:
    """Each change of folder that comes before the path: a setting of its step or job, then every `cd`."""
    if kind is Kind.SOURCE:
        return
    script = next((outer for outer in line.outline() if outer.key in ("run", "script", "cmds", "command")), None)
    if (script or line.key == "dockerfile") and (setting := _folder_setting(lines, script or line)):
        yield setting
    earlier = takewhile(lambda other: other is not line, lines)
    if kind is Kind.SHELL:
        texts = [other.text for other in earlier]
    else:
        texts = [other.text for other in earlier if other.number >= script.number] if script else []
    for text in (*texts, line.text[:offset]):
        for step in _CD.findall(text) if "cd" in text or "pushd" in text else ():
            if step := step.strip("\"' \t)"):
                yield step
    if tool := re.search(
        r"(?:make|git|go|pnpm|yarn|npm) +(?:-C|--cwd|--prefix|--dir) +(\S+) [^;&|]*$", line.text[:offset]
    ):
        yield tool[1]


def _folder_setting(lines: list[Line], line: Line) -> str:
    """`working-directory` or the like beside `line`, or among the defaults of a block that holds it."""
    settings = [other for other in lines if other.key in _FOLDER_KEYS]
    for block in (*line.outline(), None):
        for setting in settings:
            outline = [*setting.outline(), None]
            is_default = setting.keys()[1:3] == ["run", "defaults"]
            opens_item = setting.text.lstrip().startswith("- ")
            if block is outline[3 if is_default else 0 if opens_item else 1]:
                return setting.text[setting.value_start :].strip("\"', ")
    return ""
