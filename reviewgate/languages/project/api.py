"""The project's code as a document's reader meets it: its packages, and the members of each name."""

import re
from itertools import islice

from reviewgate.languages.docs.samples import Sample
from reviewgate.languages.expressions import Op, Reference
from reviewgate.languages.facts import TYPES, Facts, Kind, Module, facts_of, language_for
from reviewgate.languages.links.model import known
from reviewgate.languages.links.words import Role, occurrences
from reviewgate.languages.occurrences import present
from reviewgate.languages.project.files import Project, is_own_source, is_sample, per_project, squash
from reviewgate.languages.project.lexicon import declarers, restyled
from reviewgate.languages.resolver import Resolver
from reviewgate.languages.values import Instance, Missing, Part, Symbol, Value
from reviewgate.model.filetypes import SOURCES, manifest_language
from reviewgate.model.findings import Place
from reviewgate.model.paths import name_of
from reviewgate.model.text import words_of
from reviewgate.model.tree import File

_MOST_FILES = 200  # that are read for one name
_MOST_DEFINERS = 12  # files


class ReadersResolver(Resolver):
    """Documents leave imports out: a name that a sample does not bind may be an own package, or a type of one."""

    def __init__(self, project: Project) -> None:
        super().__init__(project.tree)
        self._project = project

    def name(self, file: File, name: str, scope: str = "") -> Value:
        found = super().name(file, name, scope)
        if not (name and isinstance(found, Missing)) or self.tree.file(file.path) is file:
            return found
        packages, language = self.packages(file), language_for(file)
        # Where each package has a `Config`, the page alone does not say whose is meant.
        is_type = name[0].isupper() and len(_definers(self._project, name)) <= (
            1 if language and language.types.sealed else 2
        )
        offered = (self.member(package, name) for package in packages.values() if is_type)
        found = packages.get(name) or next((item for item in offered if isinstance(item, Symbol)), found)
        if isinstance(found, Missing) and is_type and len(words_of(name)) > 1:
            parts = [part for part in definitions_named(self._project, name) if not part.definition.owner]
            if len(parts) == 1 and parts[0].definition.kind in TYPES and language_for(parts[0].file) is language:
                return self.own(parts[0].file, name)
        if isinstance(found, Missing) and name.isalpha() and name.islower():  # `pool` stands for a `Pool`
            parts = [part for part in definitions_named(self._project, name.title()) if not part.definition.owner]
            if len(parts) == 1 and parts[0].definition.kind is Kind.CLASS and language_for(parts[0].file) is language:
                type = self.own(parts[0].file, name.title())
                is_package = language and language.types.sealed and f"/{name}/" in f"/{parts[0].file.path}"
                return Instance(type, partial=True) if isinstance(type, Symbol) and not is_package else found
        return found

    def is_supposed(self, file: File, use: Reference) -> bool:
        """Whether only its name says what is called: nothing binds the object, or the package that is called itself."""
        root = use.expr.root
        if root.op is not Op.NAME or not isinstance(Resolver(self.tree).resolve(file, root), Missing):
            return False
        return root.name.islower() and (use.expr is root or isinstance(self.name(file, root.name), Instance))

    def packages(self, file: File) -> dict[str, Module]:
        """The project's packages in the language of `file`, by the name that code calls them."""
        language = language_for(file)
        found: dict[str, Value] = {}
        for manifest in self._project.manifests[:_MOST_FILES]:
            other = language_for(File.of(manifest.path + _suffix_for(manifest.path), b""))
            if manifest.name and other is language and not is_sample(manifest.path):
                bare = name_of(re.sub(r"/v\d+$", "", manifest.name)).replace("-", "_")
                for spelling in (manifest.name, bare, bare.lower()):
                    if is_own(module := self.module(file, spelling)):
                        found.setdefault(bare if spelling == manifest.name else spelling, module)
        return {name: module for name, module in found.items() if isinstance(module, Module)}


def _suffix_for(manifest: str) -> str:
    return SOURCES[manifest_language(manifest) or "bash"].suffixes[0]


@per_project
def users_files(project: Project) -> list[File]:
    """An empty file of a reader's for each language of the project."""
    languages = [name for manifest in project.manifests if (name := manifest_language(manifest.path))]
    languages += ["python"] * bool(project.ending_in("__init__.py"))  # a package needs no manifest
    return [File.of(f"sample_0{SOURCES[name].suffixes[0]}", b"") for name in dict.fromkeys(languages)]


def is_standard(project: Project, name: str) -> bool:
    """Whether one of the project's languages has the name built in, or a framework has it as a setting."""
    languages = filter(None, map(language_for, users_files(project)))
    return any(language.modules.is_builtin(name) for language in languages) or name.startswith(tuple(known("settings")))


@per_project
def is_imported(project: Project, name: str) -> bool:
    """Whether it is another project's module, which a file of this one imports."""
    files = (file for file in project.holders(name) if language_for(file))
    found = (facts for facts in map(facts_of, islice(files, _MOST_DEFINERS)) if isinstance(facts, Facts))
    modules = (name_of(item.module.removeprefix("node:")) for facts in found for item in facts.imports)
    return squash(name) not in project.names and any(module.partition(".")[0] == name for module in modules)


@per_project
def resolver_of(project: Project) -> ReadersResolver:
    return ReadersResolver(project)


@per_project
def _definers(project: Project, name: str) -> list[File]:
    """The files that seem to define the name, told without parsing them."""
    defining = re.compile(
        rf"\b(?:class|def|func|function|fn|type|struct|interface|enum) +(?:\(.*?\) )?{re.escape(name)}\b"
    )
    files = (file for file in project.holders(name) if is_own_source(file.path))
    return [file for file in files if defining.search(file.text)]


@per_project
def definitions_named(project: Project, name: str) -> list[Part]:
    """All that the product defines by this name; none if the name is too common to tell."""
    files = _definers(project, name)
    found = ((file, facts_of(file)) for file in files) if len(files) <= _MOST_DEFINERS else ()
    return [
        Part(file, item)
        for file, facts in found
        if isinstance(facts, Facts)
        for item in facts.definitions
        if item.short_name == name and not item.local
    ]


def file_of(value: object) -> str | None:
    """Where a module, a type or the type of an instance is defined."""
    value = value.type if isinstance(value, Instance) else value
    return (
        value.file.path
        if isinstance(value, Symbol)
        else value.paths[0]
        if isinstance(value, Module) and value.paths
        else None
    )


def is_own(value: object) -> bool:
    """Whether it is the product's, and not of a test, an example or the sample itself."""
    path = file_of(value)
    return path is not None and is_own_source(path)


def place_of(value: Value) -> Place:
    return Place(file_of(value) or ".", value.definition.name_line if isinstance(value, Symbol) else None)


def may_be_given(project: Project, owner: object, name: str) -> bool:
    """Whether the object may have a member that its type lacks: from a subtype, or from code that sets it outside."""
    type, resolver = owner.type if isinstance(owner, Instance) else owner, resolver_of(project)
    if not isinstance(type, Symbol) or not type.is_type:
        return True
    for file in declarers(project, name):
        found = facts_of(file)
        holders = (
            {item.owner for item in found.definitions if item.short_name == name} if isinstance(found, Facts) else ()
        )
        if not holders or any(use.role in (Role.KEY, Role.STRING) for use in occurrences(file, name)):
            return True
        for holder in (resolver.own(file, holder) for holder in holders if holder):
            if not isinstance(holder, Symbol) or holder.definition.kind is not Kind.CLASS:
                return True
            if any(base.key == type.key for base in resolver.ancestors(holder)):
                return True
    return False


def members_of(project: Project, owner: object) -> list[str]:
    resolver = resolver_of(project)
    if isinstance(owner, Module):
        facts = (facts_of(file) for path in owner.paths[:_MOST_FILES] if (file := project.tree.file(path)))
        found = [item for item in facts if isinstance(item, Facts)]
        names = [
            name for item in found for name in (*(d.name for d in item.definitions), *(i.alias for i in item.imports))
        ]
        return [*names, *(name for item in found for name in item.exports or ())]
    type = owner.type if isinstance(owner, Instance) else owner
    ancestors = resolver.ancestors(type) if isinstance(type, Symbol) and type.is_type else []
    return [part.definition.short_name for item in ancestors for part in resolver.members(item)]


def roles_beside(project: Project, name: str, other: str) -> set[Role]:
    """What `other` is in the files that declare `name`."""
    return {found.role for file in declarers(project, name) for found in occurrences(file, other)}


def uses_in(sample: Sample, word: str) -> list[tuple[int, Role]]:
    """What the word is at each of its places in the block's code, with the line in the document."""
    return [(sample.lines[at.line], at.role) for at in occurrences(sample.file, word, sample.lines)]


def is_unused(sample: Sample, word: str, above: int) -> bool:
    """Whether the block binds or imports the name above that line, and does nothing else with it."""
    uses = uses_in(sample, word)
    return len(uses) == 1 and uses[0][0] < above and uses[0][1] in (Role.DEFINITION, Role.LOCAL)


def aliases_modules(project: Project) -> bool:
    """Whether its code can give a module a name that no file has."""
    return any(map(project.mention, ("sys.modules[", "sys.meta_path")))


def giving(project: Project, name: str, value: str, other: str, reach: int) -> Place | None:
    """Where the source has `value` within `reach` lines after the name, and has `other` no nearer to it.

    A line with both lists the choices. A comment counts only if it speaks of a default.
    """
    ours, theirs = ({word, word.title(), word.lower()} if word[1:] else {word} for word in (value, other))
    spellings = dict.fromkeys((*restyled(name.lstrip("-")), *["_".join(words_of(name)).upper()] * bool(reach)))
    found: list[tuple[bool, bool, bool, Place]] = []
    for word, place in ((each, at) for each in spellings for at, _ in project.lines_with(each, is_own_source)):
        file, start = project.tree.file(place.path), (place.line or 1) - 1
        lines = file.lines[start : start + reach + 1] if file else []
        is_default = any("default" in line.lower() for line in lines[:2])
        for step, line in enumerate(lines):
            is_ours, is_theirs = (bool(present(line.encode(), words)) for words in (ours, theirs))
            if is_ours and is_theirs:
                found += [(step > 0, True, False, place)] * ("true" in ours | theirs)  # either may be the default
                break
            if is_ours != is_theirs and (is_default or not project.is_remark(place, word)):
                found.append((step > 0, step > 0 and not is_default, is_ours, place))
    first = min(found, key=lambda item: item[:3], default=None)
    return first[3] if first and first[2] else None
