"""What the project's files seem to offer, told from how their lines are spelled, whatever their language."""

import re

from reviewgate.languages.links.words import Role, occurrences
from reviewgate.languages.project.files import Project, is_own_source, per_project
from reviewgate.model.findings import Place

_FLAG = r"""["'](--[a-z][\w-]+)["'=, ]"""
_LISTENING = ("PORT", "port", "listen", "Listen", "addr", "Addr")


@per_project
def quoted_flags(project: Project) -> dict[str, Place]:
    """The long flags that stand as strings in the project's source, whichever library takes them."""
    files = (file for start in ('"--', "'--") for file in project.holders(start) if is_own_source(file.path))
    return {flag: Place(file.path, file.line_of(flag)) for file in files for flag in re.findall(_FLAG, file.text)}


def own_port(project: Project) -> Place | None:
    """Where its source gives a port to listen on."""
    found = (project.mention(w, rf"(?<![a-z]){w}(?![a-z]).{{0,30}}\b\d{{4,5}}\b", is_own_source) for w in _LISTENING)
    return next(filter(None, found), None)


def has_segment(text: str, word: str) -> bool:
    """Whether code has the word as a string, or as a part of a path in one."""
    return re.search(rf"""["'`/]{re.escape(word)}["'`/]""", text) is not None


def has_prefix(project: Project, prefix: str) -> bool:
    """Whether code has it as a string, or as the start of one that is put together."""
    return project.mention(prefix, rf"""{prefix}_+(?:["'`{{$%]|\\)|["']{prefix}["']""") is not None


def has_setting(project: Project, word: str) -> bool:
    """Whether it is a field, a key or a member. A keyword argument, as in `get(url, timeout=3)`, is no setting."""
    return project.mention(word, rf"""(?:^\s*(?:pub )?|["'.-]){re.escape(word)}\b""") is not None


def is_blurb(project: Project, place: Place) -> bool:
    """Whether the line gives a package its description or its keywords, which claim as much as a document does."""
    file, line = project.tree.file(place.path), place.line or 1
    keys = (key for key in ("description", "keywords") if file and key in file.line(line))
    return any(at.role is not Role.TEXT for key in keys if file for at in occurrences(file, key, [line]))
