"""Python, where a distribution's name need not be that of its modules."""

import re
from functools import cache, cached_property
from typing import Any

from reviewgate.languages.ecosystem import Ecosystem, is_side_code
from reviewgate.languages.language import PackageUse
from reviewgate.languages.manifests import Manifest, canonical, ecosystem_of, manifest_at
from reviewgate.model.filetypes import is_fixture, is_test
from reviewgate.model.findings import Severity
from reviewgate.model.paths import ancestors, folder_of, name_of
from reviewgate.model.resources import rule_data
from reviewgate.model.tree import File

_OTHER_INSTALLERS = ("environment.yml", "environment.yaml", "tox.ini", "noxfile.py", "pixi.toml", "Dockerfile")
_GENERIC_PARTS = ("python", "py", "django", "flask", "pytest", "types", "stubs")


def _known(key: str) -> Any:
    return rule_data("packages.toml")["python"][key]


@cache
def _spellings(dependency: str) -> set[str]:
    """Likely module names, without separators: `python-dateutil`, `PyYAML`, `psycopg2-binary`, `ruamel.yaml`."""
    parts = canonical(dependency, "python").split("-")
    if "types" in parts[:1] or "stubs" in parts[-1:]:
        return set()
    runs = {"".join(parts[:count]) for count in range(1, len(parts) + 1) if count > 1 or parts[0] not in _GENERIC_PARTS}
    runs |= {"".join(parts), *(["".join(parts[1:])] if parts[0] in _GENERIC_PARTS[:3] else [])}
    runs |= {"".join((parts[-1], *parts[:-1]))} if parts[-1] in _GENERIC_PARTS else set()  # a fork's name
    return runs | {re.sub(r"^py(?:thon)?|py(?:thon)?$", "", run) for run in runs} | {f"py{parts[0]}"}


class Python(Ecosystem):
    name = "python"
    lock_files = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile.lock")

    def manifests(self, file: File, use: PackageUse) -> list[Manifest]:
        found = [item for item in super().manifests(file, use) if item.name or _lists_needs(item) or not item.complete]
        found = found or [item for item in self._lists if name_of(item.folder) == item.folder == "requirements"]
        nearest = [item for item in found if item.folder == found[0].folder]
        found.sort(key=lambda item: not (item in nearest and any(not d.group for d in item.dependencies)))
        return found + [item for item in self._lists if item not in found] if found else []

    @cached_property
    def _lists(self) -> list[Manifest]:
        """Requirements files for documentation, tests and the like, wherever they are kept."""
        paths = (path for path in self.tree.paths() if "requirements" in path and ecosystem_of(path))
        own = (path for path in paths if name_of(path) != "requirements.txt" or is_side_code(path) or is_test(path))
        return [found for path in own if not is_fixture(path) and (found := manifest_at(self.tree, path))]

    def supplies(self, dependency: str, use: PackageUse) -> bool:
        installers = _known("installed_by").get(use.name, "").split()
        return canonical(dependency, "python") in installers or use.name.replace("_", "").lower() in _spellings(
            dependency
        )

    def words(self, dependency: str, manifest: Manifest) -> list[str]:
        name = canonical(dependency, "python")
        listed = [module for module, names in _known("installed_by").items() if name in names.split()]
        parts = [part for part in re.split(r"[-_.]", dependency) if part not in _GENERIC_PARTS] or [dependency]
        return [*listed, parts[0], parts[0].lower().removeprefix("py") or parts[0]]

    def is_explained(self, file: File, use: PackageUse) -> bool:
        if use.name in _known("given").split() or use.name in self._modules or "# /// script" in file.text:
            return True
        if any(f"{folder}/{use.name}/__init__.py" in self.tree for folder in ancestors(file.path)):
            return True  # the program may be started in that folder, though it is a package itself
        mention = re.compile(rf"(?im)(?<![\w/.-]){re.escape(use.name).replace('_', '[-_]')}(?![\w/-])")
        return any(mention.search(self.tree.text(name)) for name in _OTHER_INSTALLERS if name != file.path)

    @cached_property
    def _modules(self) -> set[str]:
        """What some change of `sys.path` could make importable: modules and packages that are in no package."""
        sources = [path for path in self.tree.paths() if path.endswith((".py", ".pyi", ".pyx", ".proto"))]
        packages = {folder_of(path) for path in sources if name_of(path) == "__init__.py"}
        places = {*sources, *map(folder_of, sources), *(folder_of(folder) for folder in packages)}
        tops = (place for place in places if folder_of(place) not in packages or is_test(place))
        names = {name_of(place).partition(".")[0] for place in tops}
        return names | {f"{name}{generated}" for name in names for generated in ("_pb2", "_pb2_grpc")}

    def certainty(self, file: File, use: PackageUse, manifests: list[Manifest], *, was_declared: bool) -> Severity:
        declared = {name for manifest in manifests for name in manifest.declared}
        is_brought = any(use.name in _known("brings").get(name, "").split() for name in declared)
        if is_brought or is_side_code(file.path) or not all(manifest.complete for manifest in manifests):
            return Severity.WARNING if was_declared and not is_brought else Severity.NOTE
        is_known = use.name in _known("published").split() or use.name in _known("installed_by")
        is_sample = is_test(file.path) and "test" not in name_of(file.path)
        if not was_declared and (is_sample or (use.lazy and not is_known)):
            return Severity.NOTE
        locked = re.findall(r'(?m)^(?:name = |        )"([\w.-]+)"', self.lock_text(file.path))
        if any(self.supplies(name, use) for name in locked) or use.lazy or is_test(file.path):
            return Severity.WARNING
        return Severity.ERROR if was_declared or is_known else Severity.WARNING

    def is_only_for_development(self, file: File, use: PackageUse, manifests: list[Manifest]) -> bool:
        is_shipped = f"{folder_of(file.path)}/__init__.py" in self.tree and "test" not in file.path
        if not is_shipped or use.lazy or is_side_code(file.path) or use.name in _known("given").split():
            return False
        needs = [dependency for manifest in manifests for dependency in manifest.dependencies]
        brought = (_known("brings").get(canonical(need.name, "python"), "") for need in needs if not need.group)
        groups = {need.group for need in needs if self.supplies(need.name, use)}
        is_development = all(re.fullmatch(r"(?:\w+:)?(?:dev|tests?|testing|lint|docs)", group) for group in groups)
        return bool(groups) and is_development and use.name not in " ".join(brought).split()


def _lists_needs(manifest: Manifest) -> bool:
    """A file of tool settings or of development tools says nothing about what the code needs."""
    return name_of(manifest.path) in ("requirements.txt", "Pipfile") or any(not d.group for d in manifest.dependencies)


PART = Python
