"""The jobs, steps and inputs of CI."""

import re
from collections.abc import Iterator, Sequence

from reviewgate.languages.formats.ci import steps_of
from reviewgate.languages.formats.nodes import Keys, Node, every_node, root
from reviewgate.languages.links.index import Index
from reviewgate.languages.links.model import HOLE, Closed, Declares, Space, Uses
from reviewgate.model.filetypes import FileKind, kind_of
from reviewgate.model.paths import folder_of, name_of
from reviewgate.model.tree import File

_TAKEN = r"(?<![\w.])(needs|steps)\.([\w-]+)\.(?:outputs(?:\.([\w-]+))?|result|outcome|conclusion)"


class Inputs(Space):
    """Those of the tree's own actions and reusable workflows. A use's scope is the file or folder that it calls."""

    name, noun = "input", "workflow input"
    closed = Closed.AFTER_RENAME
    suffixes = (".yml", ".yaml")
    follows_renames = trusted = True

    def declared_in(self, file: File) -> Iterator[Declares]:
        if kind_of(file.path) in (FileKind.WORKFLOW, FileKind.ACTION):
            for holder in (root(file), *root(file).get("on").pairs.values()):
                taken = holder.get("inputs").pairs | holder.get("secrets").pairs
                yield from (self.declares(file, name, at.key_line) for name, at in taken.items())

    def used_in(self, file: File) -> Iterator[Uses]:
        for keys, node in every_node(file) if kind_of(file.path) in (FileKind.WORKFLOW, FileKind.ACTION) else ():
            if (called := node.get("uses").text).startswith(("./", "$/")):
                scope, is_workflow = called[2:].rstrip("/"), called.endswith(self.suffixes)
                for name, at in (node.get("with").pairs | node.get("secrets").pairs).items():
                    yield self.uses(file, name, at.key_line, scope, sure=is_workflow)
            for match in re.finditer(r"\binputs\.([\w-]+)", node.text) if _is_expression(keys, node) else ():
                yield self.uses(file, match[1], node.line_at(match.start()), file.path, sure=False)

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        path = declared.place.path
        is_called = use.scope == path or (use.scope == folder_of(path) and name_of(path).startswith("action."))
        return declared.name == use.name and is_called

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """When the whole file is gone, its path is the stale name."""
        return bool(serving) or lost.place.path not in index.tree


def _is_expression(keys: Keys, node: Node) -> bool:
    return keys[-1:] == ("if",) or "${{" in node.text


class Jobs(Space):
    """A step's id has `steps` for a scope, and a job's output has `JOB.outputs`."""

    name, noun = "job", "CI job, step or output"
    closed = Closed.ALWAYS
    suffixes = (".yml", ".yaml")
    reports_invented = follows_renames = trusted = True

    def declared_in(self, file: File) -> Iterator[Declares]:
        if kind_of(file.path) is FileKind.WORKFLOW:
            for name, job in root(file).get("jobs").pairs.items():
                yield self.declares(file, name, job.key_line)
                outputs = job.get("outputs").pairs.items()
                yield from (self.declares(file, key, at.key_line, f"{name}.outputs") for key, at in outputs)
                ids = (step.get("id") for step in steps_of(job))
                yield from (self.declares(file, id.text, id.line, "steps") for id in ids)
        elif _is_gitlab(file.path):
            for name, job in root(file).pairs.items():
                yield self.declares(file, HOLE if name == "include" else name, job.key_line)
        elif ".circleci/" in file.path:
            yield from (self.declares(file, name, at.key_line) for name, at in root(file).get("jobs").pairs.items())

    def used_in(self, file: File) -> Iterator[Uses]:
        if kind_of(file.path) is FileKind.WORKFLOW:
            for job in root(file).get("jobs").pairs.values():
                yield from (self.uses(file, item.text, item.line) for item in job.get("needs").listed)
            for keys, node in every_node(file):
                for match in re.finditer(_TAKEN, node.text) if _is_expression(keys, node) else ():
                    line, job = node.line_at(match.start()), root(file).get("jobs", match[2])
                    yield self.uses(file, match[2], line, "steps" * (match[1] == "steps"), sure=False)
                    if match[1] == "needs" and match[3] and job and not job.get("uses"):
                        yield self.uses(file, match[3], line, f"{match[2]}.outputs", sure=False)
        elif _is_gitlab(file.path):
            for job in root(file).pairs.values():
                for item in (item for key in ("needs", "dependencies", "extends") for item in job.get(key).listed):
                    if not (item.get("optional") or item.get("project") or item.get("pipeline")):
                        name = re.sub(r": \[.*|.*\$.*", "", item.text or item.get("job").text)
                        yield self.uses(file, name, item.line)
        for workflow in root(file).get("workflows").pairs.values() if ".circleci/" in file.path else ():
            for job in workflow.get("jobs").items:  # which may be an orb's or an approval
                yield self.uses(file, job.text or next(iter(job.pairs), ""), job.line, sure=False)

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        is_near = declared.place.path == use.place.path or (
            _is_gitlab(declared.place.path) and _is_gitlab(use.place.path)
        )
        return is_near and (declared.name.lower(), declared.scope) == (use.name.lower(), use.scope)

    def is_own(self, use: Uses, index: Index) -> bool:
        top = index.tree.file(".gitlab-ci.yml")
        return not _is_gitlab(use.place.path) or (use.place.path == ".gitlab-ci.yml" and not root(top).get("include"))


def _is_gitlab(path: str) -> bool:
    return ".gitlab" in path and kind_of(path) is FileKind.PIPELINE
