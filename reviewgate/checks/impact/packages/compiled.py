"""Go and Cargo, whose tools refuse an import that the manifest does not cover."""

import re

from reviewgate.checks.impact.packages.ecosystem import Ecosystem, is_side_code
from reviewgate.languages.code.go.packages import is_within
from reviewgate.languages.code.rust import crates
from reviewgate.languages.code.rust.externs import binds
from reviewgate.languages.imported import PackageUse
from reviewgate.languages.manifests import Manifest, canonical, manifest_at
from reviewgate.model.findings import Severity
from reviewgate.model.paths import join
from reviewgate.model.resources import rule_data
from reviewgate.model.tree import File


class Go(Ecosystem):
    def manifests(self, file: File, use: PackageUse) -> list[Manifest]:
        """The nearest module, and in a workspace all the others."""
        above = super().manifests(file, use)
        members = (join(item.folder, f"{member}/go.mod") for item in above for member in item.workspaces)
        own = [item for item in above if item.name][:1]
        return own + [found for path in members if own and path and (found := manifest_at(self.tree, path))]

    def supplies(self, dependency: str, use: PackageUse) -> bool:
        rest = use.name.removeprefix(dependency)
        return is_within(use.name, dependency) and not re.match(r"/v(?:[2-9]|\d\d)$", rest)  # another major version

    def is_explained(self, file: File, use: PackageUse) -> bool:
        is_never_built = re.search(r"(?m)^//(?:go:build| \+build) ignore", file.text) or "/_" in f"/{file.path}"
        return bool(is_never_built)

    def certainty(self, file: File, use: PackageUse, manifests: list[Manifest], *, was_declared: bool) -> Severity:
        """Before Go 1.17, go.mod did not list the modules that its dependencies bring."""
        version = tuple(map(int, re.findall(r"\d{1,4}", manifests[0].runtime)))
        sums = self.tree.text(f"{manifests[0].folder}/go.sum".lstrip("/"))
        is_brought = version < (1, 17) and any(
            is_within(use.name, line.partition(" ")[0]) for line in sums.splitlines()
        )
        is_subfolder = any(is_within(use.name, name) for item in manifests for name in self.offered(item))
        is_aside = "//go:build " in file.text or is_side_code(file.path)
        return Severity.NOTE if is_brought else Severity.WARNING if is_subfolder or is_aside else Severity.ERROR


class Cargo(Ecosystem):
    def manifests(self, file: File, use: PackageUse) -> list[Manifest]:
        own = [item for item in super().manifests(file, use) if item.name][:1]
        inside = file.path.removeprefix(own[0].folder).lstrip("/") if own else ""
        return own if inside.startswith(("src/", "tests/", "examples/", "benches/", "build.rs")) else []

    def offered(self, manifest: Manifest) -> set[str]:
        """What a workspace lists for its members is not theirs until they ask for it."""
        return {manifest.name, *(item.name for item in manifest.dependencies if item.group != "workspace")} - {""}

    def supplies(self, dependency: str, use: PackageUse) -> bool:
        renamed = rule_data("packages.toml")["cargo"]["installed_by"].get(use.name)
        return dependency == renamed or use.name in self.words(dependency)

    def words(self, dependency: str) -> list[str]:
        name = canonical(dependency, "cargo")
        return [name, name.lower(), re.sub(r"^(?:rust_|lib|new_)|_(?:rs|rust)$", "", name)]

    def is_explained(self, file: File, use: PackageUse) -> bool:
        if use.name in crates.extern_crates(self.tree, file.path) or use.name.startswith("rustc_"):
            return True
        # A module of this name may be declared or imported anywhere, and reach this file through a glob.
        paths = (
            self.tree.grep([use.name], (".rs",))
            if re.search(r"[:{,]\s*\*", file.text) or crates.is_2015(self.tree, file.path)
            else []
        )
        return any(binds(self.tree.text(path), use.name) for path in (file.path, *paths))

    def certainty(self, file: File, use: PackageUse, manifests: list[Manifest], *, was_declared: bool) -> Severity:
        if not crates.is_built(self.tree, file.path):
            return Severity.NOTE
        may_be_module = not was_declared and use.name in self.local_names
        return Severity.WARNING if may_be_module or "#[cfg(" in file.line(use.line - 1) else Severity.ERROR
