"""Paths that start from the root of a server or a container, and not from a folder of the tree."""

from reviewgate.languages.formats.templates import is_template
from reviewgate.languages.links.model import is_distinctive
from reviewgate.model.change import Change
from reviewgate.model.paths import name_of, stem_of, suffix_of
from reviewgate.model.resources import rule_data


def gone_by_its_end(change: Change, text: str, gone: dict[str, str | None]) -> str | None:
    """The last file of its name, where that is distinctive or the path ends as its own did, or a folder that moved."""
    if "/" in (folder := text.strip("/")) and gone.get(folder):
        return folder
    is_telling = is_known_by_name(text)
    end = name_of(text) if is_telling else "/".join(text.split("/")[-2:])
    olds = (
        old for old in gone if (is_telling or "/" in end) and f"/{old}".endswith(f"/{end}") and old in change.before
    )
    old = next(olds, None) if "node_modules" not in text else None
    if old is None or change.after.named(name_of(old)):
        return None
    is_built = old.endswith((".js", ".css")) and any(stem_of(path) == stem_of(old) for path in change.after.paths())
    return None if is_built else old


def is_known_by_name(text: str) -> bool:
    """Whether the name at a path's end is distinctive enough to stand for the file. A loader finds a template."""
    return is_distinctive(stem_of(text)) and bool(suffix_of(text)) and not is_template(text)


def is_served_alike(old: str, new: str) -> bool:
    """A site serves the files of some folders at the addresses of those beside that folder."""
    return any(f"/{new}".replace(f"/{root}/", "/", 1) == f"/{old}" for root in rule_data("links.toml")["site_roots"])
