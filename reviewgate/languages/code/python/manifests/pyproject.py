"""pyproject.toml (PEP 621, dependency groups, Poetry, PDM, Hatch, uv, Flit) and Pipfile."""

from collections.abc import Iterator
from typing import Any

from reviewgate.languages.code.python.manifests.requirements import repository_among, requirements
from reviewgate.languages.formats.data import Invalid, dig, documents
from reviewgate.languages.manifests.model import Dependency, Manifest, entries, string, string_entries, strings
from reviewgate.model.tree import File


def read_pyproject(file: File) -> Manifest | Invalid:
    values = documents(file)
    if isinstance(values, Invalid):
        return values
    root = values[0]
    project, tool = entries(root.get("project")), entries(root.get("tool"))
    poetry = entries(tool.get("poetry"))
    license = project.get("license") or poetry.get("license")
    includes = tuple(_requirement_files(dig(tool, "setuptools", "dynamic")))
    dynamic = not {"dependencies", "optional-dependencies"}.isdisjoint(strings(project.get("dynamic")))
    listed_apart = entries(dig(tool, "setuptools", "dynamic", "optional-dependencies"))
    return Manifest(
        file.path,
        "python",
        name=string(project.get("name") or poetry.get("name")),
        version=string(project.get("version") or poetry.get("version")),
        license=string(license) or string(dig(license, "text")),
        runtime=string(project.get("requires-python") or dig(poetry, "dependencies", "python")),
        repository=repository_among(project.get("urls")) or repository_among(poetry | entries(poetry.get("urls"))),
        dependencies=(*_standard(root), *_poetry(poetry), *_other_tools(tool)),
        extras=(*entries(project.get("optional-dependencies")), *entries(poetry.get("extras")), *listed_apart),
        scripts=string_entries(dig(tool, "pdm", "scripts")) | string_entries(dig(tool, "poe", "tasks")),
        executables=string_entries(poetry.get("scripts"))
        | string_entries(project.get("gui-scripts"))
        | string_entries(project.get("scripts")),
        workspaces=strings(dig(tool, "uv", "workspace", "members")),
        includes=includes,
        complete=not dynamic or bool(includes) or "dependencies" in poetry,
    )


def _standard(root: dict[str, Any]) -> Iterator[Dependency]:
    yield from requirements(strings(dig(root, "project", "dependencies")))
    for extra, lines in entries(dig(root, "project", "optional-dependencies")).items():
        yield from requirements(strings(lines), f"extra:{extra}")
    for group, lines in entries(root.get("dependency-groups")).items():
        yield from requirements(strings(lines), f"group:{group}")
    yield from requirements(strings(dig(root, "build-system", "requires")), "build")


def _poetry(poetry: dict[str, Any]) -> Iterator[Dependency]:
    yield from _from_table(poetry.get("dependencies"), "")
    yield from _from_table(poetry.get("dev-dependencies"), "dev")
    for name, group in entries(poetry.get("group")).items():
        yield from _from_table(dig(group, "dependencies"), f"group:{name}")


def _other_tools(tool: dict[str, Any]) -> Iterator[Dependency]:
    yield from requirements(strings(dig(tool, "uv", "dev-dependencies")), "dev")
    yield from requirements(strings(dig(tool, "flit", "metadata", "requires")))
    for group, lines in entries(dig(tool, "pdm", "dev-dependencies")).items():
        yield from requirements(strings(lines), f"group:{group}")
    for name, environment in entries(dig(tool, "hatch", "envs")).items():
        for key in ("dependencies", "extra-dependencies"):
            yield from requirements(strings(dig(environment, key)), f"group:{name}")


def _from_table(table: Any, group: str) -> Iterator[Dependency]:
    """Poetry's and Pipenv's form: a name with a version, or with a table of details."""
    for name, value in entries(table).items():
        if name != "python":
            source = string(dig(value, "git") or dig(value, "url") or dig(value, "path"))
            optional = "optional" if dig(value, "optional") else ""
            yield Dependency(name, string(value) or string(dig(value, "version")), group or optional, source)


def _requirement_files(dynamic: Any) -> Iterator[str]:
    for value in (dig(dynamic, "dependencies"), *entries(dig(dynamic, "optional-dependencies")).values()):
        files = dig(value, "file")
        yield from (files,) if isinstance(files, str) else strings(files)


def read_pipfile(file: File) -> Manifest | Invalid:
    values = documents(file.at("Pipfile.toml", file.kind))
    if isinstance(values, Invalid):
        return values
    root = values[0]
    return Manifest(
        file.path,
        "python",
        runtime=string(dig(root, "requires", "python_version")),
        dependencies=(*_from_table(root.get("packages"), ""), *_from_table(root.get("dev-packages"), "dev")),
        scripts=string_entries(root.get("scripts")),
    )
