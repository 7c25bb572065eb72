"""The files that a command runs or reads."""

import re
from collections.abc import Iterator
from functools import partial

from reviewgate.checks.claim._claim import Claim, Ruling, not_checkable, supported, unsupported
from reviewgate.checks.claim._page import Page
from reviewgate.checks.claim.kinds.paths import absent, file_names, is_literal
from reviewgate.languages.project.checkouts import working_folders
from reviewgate.languages.project.files import Project, squash
from reviewgate.languages.statements.prose import is_file_name
from reviewgate.languages.statements.sessions import Invocation
from reviewgate.model.filetypes import is_readme
from reviewgate.model.paths import stem_of, suffix_of
from reviewgate.model.resources import rule_data
from reviewgate.shell.tools import script_of


def claims(page: Page) -> Iterator[Claim]:
    for call in page.invocations:
        for path in _operands(call.words):
            if is_literal(path) and path.strip("./"):
                judge = partial(_judge_operand, page, call, path)
                yield Claim("missing-path", call.line_of(path), path, judge)
        line = " ".join(call.words)
        for needs in rule_data("claims/commands.toml")["needs"]:
            if match := re.match(needs["command"], line):
                yield Claim("missing-path", call.line, match[1], partial(_judge_default, page, call, needs["files"]))


def _operands(words: tuple[str, ...]) -> Iterator[str]:
    if not words:
        return
    line = " ".join(words)
    script = script_of(words) or ""
    is_named = suffix_of(script) in file_names("source") or script.startswith(("./scripts/", "./bin/"))
    if is_named and ("/" in script or script in words[1:3]):
        yield script
    for pattern in rule_data("claims/commands.toml")["reads"]:
        if match := re.match(pattern, line):
            yield match[1].partition("::")[0]


def _judge_operand(page: Page, call: Invocation, path: str, project: Project) -> Ruling:
    folders, certain = working_folders(page, call, project)
    if not folders:
        return not_checkable("it is run outside the repository")
    found = project.first(folders, path, path + ".js")
    if found is None and not call.steps:  # the text may have said where to stand
        found = next(iter(project.ending_in(path.removeprefix("./").rstrip("/"))), None)
    if found is not None:
        return supported(found or ".")
    if call.words[0] == "cd" and not _is_own_folder(page, path, project):
        return unsupported(f"{path} is not in the repository").doubted()  # a command may have made it
    ruling = absent(page, path, folders, project).as_guess(unless="/" in path)  # a bare name may be the reader's
    return ruling.doubted(unless=certain and not call.doubtful and not _is_readers_script(page, call, path, project))


def _is_own_folder(page: Page, path: str, project: Project) -> bool:
    """Whether `cd path` is meant to stay in the checkout: nothing on the page can have made that folder."""
    first = path.removeprefix("./").partition("/")[0]
    made = any(first in word for call in page.invocations if call.words[:1] != ("cd",) for word in call.words)
    usual = first in rule_data("claims/commands.toml")["usual_folders"] or project.first(page.folders, first)
    return bool(usual) and not made and squash(first) not in project.names


def _is_readers_script(page: Page, call: Invocation, path: str, project: Project) -> bool:
    """Whether a bare name stands for a file of the reader's, such as the sample that the page has just shown."""
    if "/" in path.removeprefix("./") or call.words[0] in ("cd", "pip"):
        return False
    if not is_file_name(path) or stem_of(path) in file_names("stand_ins") or page.is_manual(project):
        return True
    languages = {".py": ("py", "python"), ".js": ("js", "javascript"), ".ts": ("ts", "typescript")}.get(
        suffix_of(path), ()
    )
    gaps = [call.line - block.line - len(block.lines) for block in page.code_blocks if block.language in languages]
    return any(0 <= gap < 12 or (gap > 0 and not is_readme(page.path)) for gap in gaps)


def _judge_default(page: Page, call: Invocation, names: list[str], project: Project) -> Ruling:
    """A command that reads a file of a fixed name, as `docker build .` reads `Dockerfile`."""
    folders, certain = working_folders(page, call, project)
    found = project.first(folders, *names) or next((path for name in names for path in project.ending_in(name)), None)
    if found:
        return supported(found)
    ruling = unsupported(f"the command needs a {names[0]}, and there is none")
    shown = any(block.language in ("dockerfile", "docker", "yaml", "yml") for block in page.code_blocks)
    doubtful = shown or call.doubtful or call.inline or any(map(page.creates, names))
    return ruling.doubted(unless=certain and not doubtful and page.is_about_checkout(project))
