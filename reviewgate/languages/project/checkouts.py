"""Where a page's commands run: in which folder of this repository, or in a clone of another."""

import re

from reviewgate.languages.project.files import Project, per_project, squash
from reviewgate.languages.statements.prose import says
from reviewgate.languages.statements.reading import Reading
from reviewgate.languages.statements.sessions import CLONED, Invocation
from reviewgate.model.paths import name_of

_REPOSITORY = r"https://[\w.]+/[\w.-]+/([\w.-]+?)(?:\.git)?/?"


def working_folders(page: Reading, call: Invocation, project: Project) -> tuple[list[str], bool]:
    """The folders in which the command may be run, and whether it is certain to be one of them."""
    trails = [call.steps, call.earlier + call.steps] if call.earlier else [call.steps]
    # `cd name` enters the fresh clone, even where the package inside has the same name.
    clones = project.names - {squash(manifest.folder) for manifest in project.manifests}
    trails[:0] = [steps[1:] for steps in trails if steps and squash(steps[0]) in clones]
    reached = [[_follow(project, start, steps) for start in page.folders] for steps in trails]
    folders = [folder for found in reached for folder in found if folder is not None]
    return list(dict.fromkeys(folders)), any(folder is not None for folder in reached[-1])


def follows_other_clone(page: Reading, line: int, project: Project) -> bool:
    """Whether the text before this line, in its section, has told the reader to clone another repository."""
    section = page.section_of(line)
    told = (link for link in page.cloning_links if link.line <= line and page.section_of(link.line) == section)
    names = (re.fullmatch(_REPOSITORY, link.target) for link in told)
    return not all(is_own_name(project, name[1]) for name in names if name)


def _follow(project: Project, start: str, steps: tuple[str, ...]) -> str | None:
    """The folder of the repository that `steps` lead to from `start`; None when they leave it."""
    folder: str | None = start
    for step in steps:
        if step.startswith(CLONED):
            folder = "" if is_own_name(project, step[1:]) else None
        elif folder is not None:
            # A block often lists alternatives, each of which starts from the root.
            inside = project.first([folder, start], step)
            folder = "" if inside is None and squash(name_of(step.rstrip("/"))) in project.names else inside
    return folder


def is_own_name(project: Project, name: str) -> bool:
    """Whether a cloned repository of this name can be this one."""
    key = squash(name)
    return not project.names or says("placeholder", name) or any(key in own or own in key for own in project.names)


@per_project
def repositories(project: Project) -> set[str]:
    """The `owner/name` of this repository on GitHub, as its manifests give it."""
    addresses = " ".join(
        f"{manifest.repository} {manifest.name}" for manifest in project.manifests if not manifest.folder
    )
    return {
        name.lower().removesuffix(".git") for name in re.findall(r"github(?:\.com[/:]|:)([\w.-]+/[\w.-]+)", addresses)
    }
