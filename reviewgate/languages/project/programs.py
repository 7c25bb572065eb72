"""The project's own programs, and the command line that each accepts."""

import re
from typing import NamedTuple

from reviewgate.languages.code.python import modules
from reviewgate.languages.commandline import defining_files, interface_of, reader_for
from reviewgate.languages.commandline.model import Flag, Interface
from reviewgate.languages.facts import Facts, facts_of
from reviewgate.languages.manifests import Manifest, line_naming
from reviewgate.languages.occurrences import words_in
from reviewgate.languages.project.files import Project, is_own_source, is_product, is_sample, per_project, squash
from reviewgate.model.findings import Place
from reviewgate.model.paths import ancestors, folder_of, join, name_of, stem_of
from reviewgate.model.text import is_port, words_of

_LISTENING = ("PORT", "port", "listen", "Listen", "addr", "Addr")


class Program(NamedTuple):
    name: str
    declared: Place
    reader: str  # the key of its language
    entry: str  # the file that starts it; empty when that is built
    scope: str  # the folder of its source


@per_project
def programs(project: Project) -> dict[str, Program]:
    """What installing or building the project puts on the path."""
    found = [
        program
        for manifest in project.manifests
        if not is_sample(manifest.path)
        for program in _declared(project, manifest)
    ]
    for path in project.tree.children(""):  # a single script that is the whole project
        if squash(stem_of(path)) in project.names and not any(manifest.name for manifest in project.manifests):
            found += filter(None, [program_in(project, path)])
    return {program.name: program for program in reversed(found)}


def _declared(project: Project, manifest: Manifest) -> list[Program]:
    file = project.tree.file(manifest.path)
    found = []
    for name, target in manifest.executables.items():
        place = Place(manifest.path, line_naming(file, name) if file else None)
        if manifest.ecosystem == "python":
            key = modules.find(project.tree, manifest.folder, target.partition(":")[0].strip())
            entry = next(iter(modules.files_at(project.tree, key) or ()), "") if key is not None else ""
            found.append(Program(name, place, "python", entry, _package_folder(project, entry) if entry else "\0"))
        elif manifest.ecosystem == "npm":
            found.append(
                Program(name, place, "javascript", project.locate(manifest.folder, target) or "", manifest.folder)
            )
        else:
            found.append(Program(name, place, "rust", "", ""))
    if manifest.ecosystem == "cargo":
        binaries = {stem_of(path): path for path in project.tree.children(join(manifest.folder, "src/bin") or "")}
        if not manifest.executables and (main := project.locate(manifest.folder, "src/main.rs")):
            binaries[manifest.name] = main
        found += [Program(name, Place(path), "rust", path, "") for name, path in binaries.items()]
    elif manifest.ecosystem == "go":
        for path in project.ending_in("main.go"):
            if manifest.folder in ancestors(path) and is_product(path) and not is_sample(path):
                is_top = folder_of(path) == manifest.folder or name_of(folder_of(path)) == "cmd"
                name = name_of(re.sub(r"/v\d+$", "", manifest.name) if is_top else folder_of(path))
                found.append(Program(name, Place(path), "go", path, manifest.folder))
    return found


def _package_folder(project: Project, path: str) -> str:
    packages = [folder for folder in ancestors(path) if f"{folder}/__init__.py" in project.tree]
    return packages[-1] if packages else folder_of(path)


def program_in(project: Project, path: str) -> Program | None:
    """The program that running this source file starts."""
    file = project.tree.file(path)
    reader = reader_for(file) if file else None
    if reader is None:
        return None
    scope = _package_folder(project, path) if reader == "python" else folder_of(path) if reader == "javascript" else ""
    return Program(stem_of(path), Place(path), reader, path, scope)


@per_project
def _defining_files(project: Project, reader: str) -> list[str]:
    return defining_files(project.tree, reader)


@per_project
def flags_of(project: Project, program: Program) -> dict[str, list[Flag]]:
    found: dict[str, list[Flag]] = {}
    for part in interfaces(project, program):
        for flag in part.flags:
            found.setdefault(flag.name, []).append(flag)
    return found


@per_project
def interfaces(project: Project, program: Program) -> list[Interface]:
    """The parts of the program's command line, the entry file's first. They may include another program's."""
    entry = project.tree.file(program.entry)
    facts = facts_of(entry) if entry else None
    imported = (
        words_in(" ".join(f"{item.module} {item.name}" for item in facts.imports))
        if isinstance(facts, Facts)
        else set()
    )
    siblings = {other.entry for other in programs(project).values()}
    paths = [program.entry]
    for path in _defining_files(project, program.reader):
        if program.scope in ancestors(path) and path != program.entry and is_product(path) and not is_sample(path):
            # Another entry file, or a loose script beside this one, is part of it only if it is named.
            loose = program.reader == "python" and _package_folder(project, path) + "/__init__.py" not in project.tree
            if not (loose or path in siblings) or not entry or words_in(stem_of(path)) <= imported:
                paths.append(path)
    found = (interface_of(file) for path in paths if (file := project.tree.file(path)))
    return [interface for interface in found if interface.words or interface.open_flags]


@per_project
def long_flags(project: Project) -> set[str]:
    """The words of its own source that look like one. `Project.string` tells which of them the code has."""
    files = (file for quote in "\"'" for file in project.holders(f"{quote}--") if is_own_source(file.path))
    return {flag for file in files for flag in re.findall(r"--[a-z][\w-]+", file.text)}


def own_port(project: Project) -> Place | None:
    """The first line of its source that has a word for listening and a number that may be a port."""
    for word in _LISTENING:
        for place, line in project.lines_with(word, is_own_source):
            is_given = word.lower() in words_of(line) and any(map(is_port, re.split(r"\W", line.partition(word)[2])))
            if is_given and not project.is_remark(place, word):
                return place
    return None
