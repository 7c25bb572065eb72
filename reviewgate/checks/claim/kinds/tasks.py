"""Commands that run a named task: make targets, package scripts and the like."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from reviewgate.checks.claim._claim import (
    Claim,
    Ruling,
    in_doubt,
    no_claim,
    not_checkable,
    suggestion,
    supported,
    unsupported,
)
from reviewgate.checks.claim._page import Page
from reviewgate.checks.claim._project import Project, is_product
from reviewgate.checks.claim._sessions import SHELLS, Invocation, working_folders
from reviewgate.checks.claim._wording import says
from reviewgate.languages import tasks
from reviewgate.model.findings import Place
from reviewgate.model.resources import rule_data
from reviewgate.model.tree import Tree


class Runner(NamedTuple):
    noun: str
    files: tuple[str, ...]
    read: Callable[[Tree, str], tasks.Tasks]
    generators: tuple[str, ...] = ()  # files from which the runner's own is made


_MAKE = Runner(
    "target",
    ("GNUmakefile", "makefile", "Makefile"),
    tasks.make_targets,
    ("CMakeLists.txt", "configure", "configure.ac", "Makefile.am", "Makefile.in", "Makefile.PL", "premake5.lua"),
)
_JUST = Runner("recipe", ("justfile", "Justfile", ".justfile"), tasks.just_recipes)
_NPM = Runner("script", ("package.json",), tasks.package_scripts)
_COMPOSE = Runner(
    "service", ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"), tasks.compose_services
)
_TOX = Runner("environment", ("tox.ini", "tox.toml"), tasks.tox_environments, ("pyproject.toml", "setup.cfg"))
_NOX = Runner("session", ("noxfile.py",), tasks.nox_sessions)
_TASK = Runner("task", ("Taskfile.yaml", "Taskfile.yml"), tasks.taskfile_tasks)
_FOLDER_FLAGS = ("-C", "--directory", "--prefix", "--cwd", "--dir")
_NAME = re.compile(r"\w[\w:./-]*")


def claims(page: Page) -> Iterator[Claim]:
    for call in page.invocations:
        call = _in_named_folder(call)
        for runner, shown, name in _tasks(call):
            if _NAME.fullmatch(name) and not name.isupper() and not says("placeholder", name):
                yield Claim(
                    "unknown-command", call.line_of(name), f"{shown} {name}", partial(_judge, page, call, runner, name)
                )


def _in_named_folder(call: Invocation) -> Invocation:
    """`make -C docs html` as `cd docs; make html`."""
    words = [part for word in call.words for part in (word.split("=", 1) if word.startswith("--") else [word])]
    for index, word in enumerate(words[:-1]):
        if word in _FOLDER_FLAGS:
            return call._replace(words=(*words[:index], *words[index + 2 :]), steps=(*call.steps, words[index + 1]))
    return call


def _tasks(call: Invocation) -> Iterator[tuple[Runner, str, str]]:
    program, *rest = call.words or ("",)
    known = rule_data("claims/commands.toml")
    names = [word for word in rest if not word.startswith("-") and "=" not in word and not word.isdigit()]
    flags = {word.partition("=")[0] for word in rest[: rest.index("--") if "--" in rest else None] if word[:1] == "-"}
    if not names or not flags.isdisjoint(known["other_file_flags"]):
        return
    if program in ("make", "gmake") and set(names).isdisjoint(known["english"]):
        yield from ((_MAKE, program, name) for name in names)
    elif program == "just" and not flags and set(names).isdisjoint(known["english"]):
        yield _JUST, program, names[0]
    elif program == "task" and not flags:
        yield _TASK, program, names[0]
    elif selected := re.match(r"(tox(?: run)? -e|nox (?:-s|--session)) (\S+)", " ".join(call.words)):
        wanted = (name for name in selected[2].split(",") if not re.search(r"py\w*\d|^py$|\d\.\d", name))
        yield from ((_TOX if program == "tox" else _NOX, selected[1], name) for name in wanted)
    elif program in ("npm", "pnpm", "yarn", "bun"):
        needs_no_run = program in ("pnpm", "yarn") and rest[0] not in known["package_manager_commands"]
        if names[0] in ("run", "run-script") and len(names) > 1:
            yield _NPM, f"{program} run", names[1]
        elif names[0] == rest[0] and (needs_no_run or (names[0] in ("test", "start") and program != "bun")):
            yield _NPM, program, names[0]
    elif program == "docker-compose" or (program, names[0]) == ("docker", "compose"):
        action, *services = names[program == "docker" :] or [""]
        if action in ("up", "run", "exec", "logs", "restart", "build") and flags <= {"-d", "--rm", "--build", "-it"}:
            yield from ((_COMPOSE, f"docker compose {action}", name) for name in services[:1])


def _judge(page: Page, call: Invocation, runner: Runner, name: str, project: Project) -> Ruling:
    folders, certain = working_folders(page.folders, call, project)
    if call.words[0] in project.names:
        return no_claim()  # the runner's own manual
    if not folders:
        return not_checkable("it is run outside the repository")
    files = [path for folder in folders if (path := project.first([folder], *runner.files))]
    others = [path for file in runner.files for path in project.ending_in(file) if is_product(path) or not files]
    for path in files if call.steps else (*files, *others):
        if place := runner.read(project.tree, path).defining(name):
            return supported(*place[:2])
    if runner is _TASK and not files:
        return no_claim()  # other programs are called `task` too
    is_generated = not (files and runner is _TOX) and project.first(folders, *runner.generators)
    if is_generated or any(runner.read(project.tree, path).open for path in files):
        return not_checkable(f"some {runner.noun}s are computed")
    if runner is _NPM and _runs_without_script(call, name, folders, project):
        return not_checkable("it may be a dependency's program, or a file")
    if files:
        tip = suggestion(name, runner.read(project.tree, files[0]).names)
        proven = certain and not call.inline and not page.is_site_page(project)
        ruling = unsupported(f"{files[0]} has no {runner.noun} '{name}'", Place(files[0]), proven=proven, tip=tip)
    else:
        ruling = unsupported(f"there is no {runner.files[-1]} to define the {runner.noun} '{name}'")
        certain = certain and (not call.inline or name in rule_data("claims/commands.toml")["usual_scripts"])
    is_here = page.is_about_checkout(project) or (runner is not _NPM and runner is not _COMPOSE and bool(files))
    # Every reader of a package's manual has a package.json, with scripts of the same few names.
    is_here = is_here and not (runner is _NPM and page.is_manual(project) and project.is_grown)
    shown = any(
        re.search(rf"(?m)(?:^\s*|\"){re.escape(name)}\"?:", block.text)
        for block in page.code_blocks
        if block.language not in SHELLS
    )
    return ruling if certain and not shown and not call.doubtful and is_here else in_doubt(ruling)


def _runs_without_script(call: Invocation, name: str, folders: list[str], project: Project) -> bool:
    """Whether the package manager can run `name` though no script has that name."""
    if name == "start":
        return project.first(folders, "server.js") is not None
    if call.words[0] == "npm":
        return name == "env"
    # Any package may install a program of any name, so only the usual names of scripts are held against the manifest.
    usual = name.partition(":")[0] in rule_data("claims/commands.toml")["usual_scripts"]
    return not usual and ":" not in name
