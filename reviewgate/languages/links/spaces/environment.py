"""Environment variables, and the settings of Django and Flask."""

import re
from collections.abc import Iterator, Sequence

from reviewgate.languages.comments import is_comment
from reviewgate.languages.formats.data import format_of
from reviewgate.languages.formats.docker import assignments, instructions, services
from reviewgate.languages.formats.nodes import Node, dotenv, every_node
from reviewgate.languages.formats.rendered import rendered
from reviewgate.languages.formats.templates import names as template_names
from reviewgate.languages.links import code
from reviewgate.languages.links.index import Index
from reviewgate.languages.links.model import HOLE, Closed, Declares, Space, Uses, known
from reviewgate.model.filetypes import FileKind, kind_of, kind_of_file, language_of, manifest_language
from reviewgate.model.paths import ancestors, name_of, stem_of
from reviewgate.model.resources import rule_data
from reviewgate.model.tree import File

_NAME = r"[A-Z\0][A-Z0-9_\0]+"
_EXPANSION = r"(?<![$\\])\$(?:([A-Z][A-Z0-9_]+)|\{([A-Z][A-Z0-9_]+)(:?[-+=])?|\{\{[^{}]*?\benv\.([A-Z][A-Z0-9_]+))"
_LIKE_A_NAME = rb"""["'][A-Z][A-Z0-9]*_[A-Z0-9_]+(?=["'])"""
_MAY_READ = rb"(?i)env(?:iron|::var|\.get)?[\[(][a-z]"  # by a computed name, as a helper or a constant gives it
_SETTERS = ("setenv", "Setenv", "putenv", "set_var", "stubEnv", "setdefault")
_TYPED = ("get", "pop", "var", "var_os", "fetch", "str", "bool", "int", "float", "list", "json", "url", "db", "path")
_TABLE = r"(?:[a-z]+_?)?[Ee]nv(?:ironment)?(?:_?[Vv]ar(?:iable)?s)?|variables|vars"
_MAY_SET = rb"""(?:[Ee]nv(?:ironment)?|[Vv]ar(?:iable)?s|kind|build-args)["']? ?[]:=]"""
_SCRIPTS = (FileKind.SHELL, FileKind.MAKE)
# Who is given a variable, where the file says: a service that is built from the tree, an image of unknown origin, or
# a well-known image or an action.
_BUILT, _IMAGE, _OUTSIDE = "built", "image", "outside"


class Environment(Space):
    name, noun = "env", "environment variable"
    follows_renames = reports_invented = reports_unused = repeated = True

    def words(self, name: str) -> list[str]:
        """A field of a settings class is in lower case, and has no prefix."""
        word = max(name.split(HOLE), key=len)
        tail = word.partition("_")[2]
        return [word, word.lower(), *([tail, tail.lower()] if "_" in tail else ())]

    def declared_in(self, file: File) -> Iterator[Declares]:
        found = (self.declares(file, *item) for item in _set_in(rendered(file)))
        return (link for link in found if re.fullmatch(_NAME, link.name))

    def used_in(self, file: File) -> Iterator[Uses]:
        found = (*_read_by_code(file), *_settings_fields(file), *_expanded(file))
        yield from (self.uses(file, name, at, required=must) for name, at, must in found if re.fullmatch(_NAME, name))
        for string in code.strings(file, _LIKE_A_NAME) if re.search(_MAY_READ, file.utf8) else ():
            if string.target or (string.parent.parent.type in code.CALLS and string.parent.parent.name not in _SETTERS):
                yield self.uses(file, string.string, string.line, required=False, sure=False)

    def is_own(self, use: Uses, index: Index) -> bool:
        return not _is_foreign(use.name)

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """What one step or container stops setting for itself was never meant for other files."""
        is_local = lost.place.path != use.place.path and (
            lost.scope in (_OUTSIDE, _IMAGE) or kind_of(lost.place.path) in _SCRIPTS
        )
        is_local = is_local and not _share_a_shell(lost.place.path, use.place.path, index)
        is_ambient = _is_foreign(use.name) and kind_of(lost.place.path) is not FileKind.DOTENV
        return bool(serving) or is_local or is_ambient or _is_another_packages(lost.place.path, use.place.path, index)

    def is_switch(self, use: Uses, new: Declares, index: Index) -> bool:
        """Images take a secret from the file that `NAME_FILE` names, and set `NAME` themselves.

        A tool's own variable is no new name for the project's.
        """
        return new.name == f"{use.name}_FILE" or (_is_foreign(new.name) and not _is_foreign(use.name))

    def is_expected(self, use: Uses, index: Index) -> bool:
        """Many projects leave all their variables to the deployment."""
        is_code = bool(code.regions(file)) if (file := index.tree.file(use.place.path)) else False
        return is_code and self.is_own(use, index) and bool(index.are_neighbours_declared(use))

    def unfollowed(self, left: Sequence[Declares], followed: Sequence[Declares] | None) -> Sequence[Declares]:
        outside = (_OUTSIDE, _IMAGE) if followed is None else (_OUTSIDE,)
        if any(link.scope in outside or _is_foreign(link.name) for link in left):
            return [
                link
                for link in left
                if link.scope == _BUILT and followed is not None and _OUTSIDE in {other.scope for other in left}
            ]
        return left


def _is_another_packages(declarer: str, user: str, index: Index) -> bool:
    """Whether it is a dotenv file of one package, and the user lies in a package beside that one."""
    if kind_of(declarer) is not FileKind.DOTENV:
        return False
    own, other = (set(ancestors(path)) for path in (declarer, user))
    apart = (map(index.tree.children, folders) for folders in (own - other, other - own))
    return all(any(manifest_language(path) for paths in listed for path in paths) for listed in apart)


def _share_a_shell(declarer: str, user: str, index: Index) -> bool:
    """Whether both are scripts, and one of them is read into another with `source`."""
    names = [name_of(path) for path in (declarer, user) if kind_of(path) is FileKind.SHELL]
    if len(names) < 2:
        return False
    from reviewgate.languages.links.typed import commands_in

    commands = (words for file in index.holding(names) for words in commands_in(file) if len(words) > 1)
    return any(words[0][0] in ("source", ".") and name_of(words[1][0]) in names for words in commands)


def _is_foreign(name: str) -> bool:
    """`GO` covers `GOPATH`, and not `GOOGLE_KEY`."""
    starts = (*rule_data("claims/commands.toml")["foreign_variables"], *known("variables"))
    return any(name.startswith(start) and (start[-1] == "_" or "_" not in name[len(start) :]) for start in starts)


def _set_in(file: File) -> Iterator[tuple[str, int, str]]:
    kind = kind_of_file(file)
    if kind is FileKind.DOTENV:
        yield from ((name, node.line, "") for name, node in dotenv(file).pairs.items())
    elif kind is FileKind.DOCKERFILE:
        yield from ((name, value.line, "") for item in instructions(file) for name, value in item.variables.items())
    elif found := services(file):
        for service in found:
            scope = _receiver(service.node)
            variables = service.environment | assignments(service.node.get("build", "args"))
            yield from ((name, value.line, scope) for name, value in variables.items())
    elif format_of(file.path):
        nodes = every_node(file) if re.search(_MAY_SET, file.utf8) else ()
        yield from (item for _, node in nodes for item in _set_by(node))
    elif kind in _SCRIPTS or file.path.endswith((".envrc", ".service")):
        for number, line in enumerate(file.lines, 1):
            yield from ((name, number, "") for name in re.findall(r"(?<![^\s;(=\"])([A-Z][A-Z0-9_]+) ?[:?]?=", line))
    else:
        setters = (call for call in code.calls(file, *_SETTERS) if re.search("(?i)env|set_var", call.dotted))
        yield from ((call.argument(0).string, call.line, "") for call in setters)
        for key, owner, at in code.entries_of(file, "environ", "env"):
            # A variable that is called `env` is what some other program is started with.
            yield from [(key, at.line, _IMAGE * (owner.dotted == "env"))] if at.is_assigned else ()


def _receiver(node: Node) -> str:
    image = node.get("image").text
    if node.get("build"):
        return _BUILT
    return _OUTSIDE if node.get("uses") or any(word in image for word in known("images")) else _IMAGE * bool(image)


def _set_by(node: Node) -> Iterator[tuple[str, int, str]]:
    """A CI job or step, a host's settings, a Kubernetes container, or a ConfigMap or Secret."""
    if arguments := node.pairs.get("build-args"):
        given = re.finditer(r"(?m)^ *(\w+)=", arguments.text)
        yield from ((match[1], arguments.line_at(match.start()), _BUILT) for match in given)
    tables = [key for key in node.pairs if re.fullmatch(_TABLE, key)]
    if not tables and "kind" not in node.pairs:
        return
    scope = _receiver(node)
    is_store = node.get("kind").text in ("ConfigMap", "Secret")
    for key in ("data", "stringData") if is_store else tables:
        yield from ((name, value.line, scope) for name, value in assignments(node.get(key)).items())
        yield from ((item.get("name").text, item.get("name").line, scope) for item in node.get(key).items)


def _read_by_code(file: File) -> Iterator[tuple[str, int, bool]]:
    for call in code.calls(file, *_TYPED, "config", like=lambda name: "env" in name.lower()):
        if call.name not in _SETTERS and re.search(r"(?i)env|^config$", call.dotted) and call.name != "delenv":
            has_default = len(call.arguments) > 1 or bool(call.get("default"))
            is_strict = re.search(r"(?i)^(?:env(?:\.(?!get)\w+)?|config)$|must|require", call.dotted) is not None
            yield call.argument(0).string, call.line, is_strict and not has_default
    for key, owner, place in code.entries_of(file, "environ", "env", "ENV"):
        if not place.is_assigned:
            yield key, place.line, owner.name == "environ"
    for call in (
        code.calls(file, "object", "cleanEnv") if re.search(rb"process\.env\b(?![.\[])|createEnv", file.utf8) else ()
    ):
        yield from ((pair.key, pair.line, False) for schema in call.arguments for pair in schema.pairs)
    for statement in code.top_level(file).parts if b"$env/static" in file.utf8 else ():
        if statement.part("source").string.startswith("$env/static"):
            yield from ((name, statement.line, True) for name in re.findall(r"\w+", statement.text))
    for tag in code.strings(file, rb'\benv(?:config)?:"') if language_of(file) == "go" else ():
        for name, options in re.findall(r'\benv(?:config)?:"(\w+)([^"]*)', tag.text):
            yield name, tag.line, "required" in tag.text or "notEmpty" in options


def _settings_fields(file: File) -> Iterator[tuple[str, int, bool]]:
    """The fields of a pydantic settings class."""
    for model in code.classes(file) if b"Settings" in file.utf8 else ():
        if any(base.endswith("Settings") for base in code.bases_of(model)):
            prefix = next((pair.value.string for pair in code.keys_in(model) if pair.key == "env_prefix"), "")
            prefix = prefix or next((value.string for value in code.values_of(file, "env_prefix")), "")
            for name, statement, line in model.members:
                default = statement.part("right")
                if statement.part("type") and name != "model_config" and name[0] != "_":
                    alias = default.get("env", "alias", "validation_alias").string
                    is_bare = default.name == "Field" and not default.get("default", "default_factory")
                    required = not default or (is_bare and default.argument(0).text in ("", "..."))
                    yield (alias or prefix + name).upper(), line, required


def _expanded(file: File) -> Iterator[tuple[str, int, bool]]:
    """`$NAME`, in the files that a shell, Compose or Docker expands."""
    expands = (
        kind_of_file(file) in (FileKind.DOTENV, FileKind.DOCKERFILE, FileKind.SHELL) or format_of(file.path) == "YAML"
    )
    for number, line in enumerate(file.lines, 1) if expands else ():
        for match in re.finditer(_EXPANSION, line) if "$" in line else ():
            if not is_comment(file, number, match.start()):
                yield match[1] or match[2] or match[4], number, not match[3]


class Settings(Space):
    name, noun = "setting", "setting"
    closed = Closed.AFTER_RENAME
    cues = ("from_prefixed_env", "from_envvar", "from_pyfile", "globals()")
    follows_renames = reports_invented = reports_unused = repeated = True

    def declared_in(self, file: File) -> Iterator[Declares]:
        if re.search(r"(?:settings|config|conf)\w*(?:/\w+)?\.py\b", file.path) and stem_of(file.path) != "conftest":
            source = file if file.path.endswith(".py") else File.of(file.path + ".py", file.utf8)
            for name in dict.fromkeys(re.findall(r"(?m)^[ \t]*([A-Z][A-Z0-9_]+)\b *[:=]", file.text)):
                places = (place for place in code.named(source, name) if place.is_assigned)
                yield from (self.declares(file, name, at.line) for at in places if not at.within(*code.FUNCTIONS))
            yield from (self.declares(file, HOLE, call.line) for call in code.calls(source, "globals", "exec"))
        for key, _, place in code.entries_of(file, "config", "settings") if language_of(file) == "python" else ():
            if place.is_assigned and key.isupper():
                yield self.declares(file, key, place.line)
        for call in code.calls(file, "update", "from_mapping", "setdefault", "configure", *self.cues[:3]):
            if re.search(r"(?:config|settings)\.\w+$", call.dotted):
                keys = [pair.key for pair in code.keys_in(call)] or [HOLE]
                yield from (self.declares(file, key, call.line) for key in keys if key.isupper() or key == HOLE)

    def used_in(self, file: File) -> Iterator[Uses]:
        for name in template_names(file):
            if name.owner in ("config", "settings") and name.text.isupper():
                yield self.uses(file, name.text, name.line, sure=False)
        if language_of(file) != "python":
            return
        is_django = b"django.conf" in file.utf8
        for key, owner, place in code.entries_of(file, "settings", "config"):
            is_framework = is_django if owner.name == "settings" else owner.dotted.endswith("app.config")
            if key.isupper() and is_framework and not place.is_assigned:
                yield self.uses(file, key, place.line)
        for call in code.calls(file, "getattr", "get", "override_settings"):
            if call.name == "getattr" and call.argument(0).text == "settings":
                yield self.uses(file, call.argument(1).string, call.line, required=len(call.arguments) < 3)
            elif call.dotted.endswith("app.config.get"):
                yield self.uses(file, call.argument(0).string, call.line, required=False)
            elif call.name == "override_settings":
                yield from (self.uses(file, pair.key, pair.line, required=False) for pair in call.pairs)

    def is_own(self, use: Uses, index: Index) -> bool:
        return not use.name.startswith(tuple(known("settings")))

    def is_expected(self, use: Uses, index: Index) -> bool:
        return self.is_own(use, index) and bool(index.are_neighbours_declared(use))

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        return bool(serving) or not self.is_own(use, index)

    def unfollowed(self, left: Sequence[Declares], followed: Sequence[Declares] | None) -> Sequence[Declares]:
        return [link for link in left if not link.name.startswith(tuple(known("settings")))]
