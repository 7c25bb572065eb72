"""Follows a name through imports, exports, aliases and bases to its definition in one tree."""

from functools import partial

from reviewgate.languages.definitions import Form, Members
from reviewgate.languages.expressions import UNKNOWN, Expr, Op, Reference, Role
from reviewgate.languages.facts import (
    CALLABLES,
    Facts,
    Import,
    Kind,
    Language,
    Module,
    attributes_of,
    language_for,
)
from reviewgate.languages.hierarchy import Hierarchy
from reviewgate.languages.index import index_of, may_define_at_top
from reviewgate.languages.signatures import Parameter
from reviewgate.languages.values import (
    Gives,
    Instance,
    Many,
    Missing,
    Outside,
    Pending,
    Symbol,
    Value,
    as_used,
    as_value,
    method_of,
    symbol_of,
)
from reviewgate.model.tree import File, Tree

_HOLDERS = (Kind.VARIABLE, Kind.FIELD, Kind.ALIAS, Kind.VARIANT)


def offers(tree: Tree, file: File, name: str) -> bool | None:
    """Whether the module of `file` offers a name, which may be dotted (`Class.method`). None: it cannot be known."""
    language = language_for(file)
    if language is None:
        return None
    resolver = Resolver(tree)
    value: Value = language.modules.of(tree, file)
    for step in name.split("."):
        value = resolver.member(resolver.follow(value), step)
        if isinstance(value, Missing):
            return False if value.certain else None
    return None if value is None else True


class Resolver(Hierarchy):
    def __init__(self, tree: Tree, language: Language | None = None) -> None:
        super().__init__(tree)
        self._language = language  # of the names in files that are not source code, such as entry points

    def resolve(self, file: File, expr: Expr) -> Value:
        """What the expression names. Only its last step can be `Missing`; past an earlier one, nothing is known."""
        if expr.op is Op.NAME:
            return self.name(file, expr.name, expr.of.name if expr.of else "")
        if expr.op is Op.OWN:
            return self.own(file, expr.name)
        if expr.op is Op.MODULE:
            return self.module(file, expr.name)
        if expr.of is None:
            return None
        if expr.op in (Op.PARAMETER, Op.PASSED):
            return (self._passed if expr.op is Op.PASSED else self._declared_by_parameter)(file, expr, expr.of)
        inner = as_used(self.resolve(file, expr.of), called=expr.op is Op.CALL)
        inner = self.follow(as_value(inner) if expr.op in (Op.MEMBER, Op.CALL) else inner)
        return self.member(inner, expr.name) if expr.op is Op.MEMBER else self._step(expr, inner)

    def meaning(self, file: File, reference: Reference) -> Value:
        """What a reference names, as the site uses it."""
        found, given = self.resolve(file, reference.expr), reference.arguments
        return found if reference.role is Role.IMPORT else as_used(found, called=not (given is None or given.literal))

    def value(self, file: File, expr: Expr) -> Value:
        return self.follow(as_used(self.resolve(file, expr), called=False))

    def follow(self, value: Value) -> Value:
        """What a variable, field or alias holds; anything else as it is."""
        if isinstance(value, Missing):
            return None
        if not isinstance(value, Symbol) or value.definition.kind not in _HOLDERS or value.definition.signature:
            return value
        found = self._lookups.once(("follow", value.file, value.key), lambda: self._held(value), None)
        if value.definition.kind is Kind.FIELD and isinstance(found, Instance):
            return found._replace(exact=False)
        if value.definition.kind is Kind.FIELD and isinstance(found, Symbol):
            is_sibling = found.definition.owner == value.definition.owner and not found.is_type
            return found._replace(unbound=value.unbound) if is_sibling else found._replace(sure=False)
        return found

    def _held(self, holder: Symbol) -> Value:
        """A variable must always get the same. A field has the type on which its assignments of known type agree."""
        if holder.definition.form is Form.ACCESSOR and holder.definition.value == UNKNOWN:
            return self._returned(holder._replace(parts=holder.parts[:1]))
        assigned = dict.fromkeys((part.file, part.definition.value) for part in holder.parts)
        if holder.definition.kind is not Kind.FIELD and len(assigned) > 1:
            return None
        known = [found for file, expr in assigned if (found := self.value(file, expr)) is not None]
        types = {found.type.key if isinstance(found, Instance) else found for found in known}
        if len(types) != 1:
            return None
        is_only = len(known) == len(assigned) or not isinstance(known[0], Instance)
        return known[0] if is_only else self._step(Expr(Op.PARTIAL), known[0])

    def _step(self, expr: Expr, inner: Value) -> Value:
        if isinstance(inner, Module) and expr.op not in (Op.PROMISE, Op.AWAIT):
            inner = self.whole(inner)
        match expr.op:
            case Op.CALL if isinstance(inner, Symbol):
                return Instance(inner, exact=True) if inner.is_type else self._result(inner)
            case Op.INSTANCE | Op.SUPER if isinstance(inner, Symbol) and inner.is_type:
                return Instance(inner, inherited_only=expr.op is Op.SUPER)
            case Op.INSTANCE if isinstance(inner, Many | Pending) or (isinstance(inner, Instance) and not inner.exact):
                return inner  # of an alias or a type parameter
            case Op.INSTANCE if isinstance(inner, Symbol) and inner.definition.kind is Kind.ALIAS:
                return inner  # the type of a function
            case Op.PARTIAL:
                if isinstance(inner, Symbol):
                    return inner._replace(sure=False)  # its fallback may take other arguments
                return inner._replace(exact=False, partial=True) if isinstance(inner, Instance) else inner
            case Op.PROMISE:
                return Pending(inner)
            case Op.AWAIT if isinstance(inner, Instance) and self._is_awaitable(inner):
                return None
            case Op.AWAIT:
                return inner.result if isinstance(inner, Pending) else inner
            case Op.CALL if isinstance(inner, Gives):
                return self._step(Expr(Op.PARTIAL), inner.result)  # it may be wrapped, as in an option
            case Op.MANY | Op.KEYED:
                return Many(inner, keyed=expr.op is Op.KEYED)
            case Op.EACH | Op.ITEM if isinstance(inner, Many) and (expr.op is Op.ITEM or not inner.keyed):
                return inner.element
        return None

    def _is_awaitable(self, instance: Instance) -> bool:
        return any(isinstance(self.member(instance, name), Symbol) for name in ("__await__", "then"))

    def _declared_by_parameter(self, file: File, expr: Expr, of: Expr) -> Value:
        callee = self.follow(as_used(self.resolve(file, of), called=True))
        if isinstance(callee, Gives) and isinstance(callee.takes, Instance):
            return None if callee.takes.partial else callee.takes.type
        found = self._parameter(callee, expr.name)
        value = self.value(found[0], found[1].type) if found else None
        if isinstance(value, Instance):
            return None if value.partial else value.type
        return value if isinstance(value, Symbol) and not value.is_type else None  # the type of a function

    def _passed(self, file: File, expr: Expr, of: Expr) -> Value:
        """What a callback is given. Its type is written in the list of parameters that takes it, or has a name."""
        taker = self._parameter(self.value(file, of.of), of.name) if of.op is Op.PARAMETER and of.of else None
        if taker and taker[1].passes:
            return next((self.value(taker[0], value) for value in taker[1].passes[int(expr.name) :]), None)
        type = self.value(file, of)
        found = self._parameter(type, expr.name) if isinstance(type, Symbol) and not type.is_type else None
        return self.value(found[0], found[1].type) if found else None

    def _parameter(self, callee: Value, position: str) -> tuple[File, Parameter] | None:
        if isinstance(callee, Symbol) and callee.is_type and callee.language.types.constructor:
            callee = self.member(callee, callee.language.types.constructor)
        if not isinstance(callee, Symbol) or len(callee.parts) > 1 or callee.definition.signature is None:
            return None
        return next(((callee.file, found) for found in callee.definition.signature.positional[int(position) :]), None)

    def _result(self, function: Symbol) -> Value:
        first = function.definition
        is_wrapped = first.wrappers and first.value.op is Op.CALL  # only an annotation speaks for a decorated function
        if (
            first.kind not in (*CALLABLES, Kind.ALIAS)
            or is_wrapped
            or any(part.definition.value != first.value for part in function.parts)
        ):
            return None
        result = self._lookups.once(("result", function.file, first.name), lambda: self._returned(function), None)
        return Pending(result) if first.form is Form.COROUTINE else result

    def _returned(self, function: Symbol) -> Value:
        """What the definition says, or else the type on which all its `return` statements agree."""
        file, found = function.parts[0]
        if found.value != UNKNOWN or len(function.parts) > 1:
            return self.value(file, found.value)
        values = [self.value(file, expr) for expr in function.language.dynamics.results(file, found)]
        kinds = {value.type.key if isinstance(value, Instance) else value for value in values}
        return self._step(Expr(Op.PARTIAL), values[0]) if len(kinds) == 1 else None

    def module(self, file: File, spelling: str) -> Value:
        language = language_for(file)
        language = language if language and language.resolves else self._language
        found = language.modules.find(self.tree, file, spelling) if language else None
        return found or Outside(spelling)

    def whole(self, module: Module) -> Value:
        """What a module stands for when it is itself called or extended."""
        for file in self._files(module):
            if expr := index_of(file).facts.whole:
                return self._lookups.once(("whole", file), lambda: self.value(file, expr), None)  # noqa: B023
        return None

    def _files(self, module: Module, holding: str = "") -> list[File]:
        if holding and len(module.paths) > 1:
            return [file for file in self._declaring(module.paths, holding) if may_define_at_top(file, holding)]
        return [file for path in module.paths if (file := self.tree.file(path))]

    def own(self, file: File, qualified_name: str) -> Value:
        language = language_for(file)
        if language is None:
            return None
        found = self._declared([file], qualified_name)
        if not found or all(part.definition.kind is Kind.IMPL for part in found):
            owner, _, name = qualified_name.rpartition(".")
            named = self.name(file, name, owner)
            if not found or isinstance(named, Symbol):  # otherwise it adds to a type from outside the tree
                return None if isinstance(named, Missing) else named
        return symbol_of(found, language)

    def name(self, file: File, name: str, scope: str = "") -> Value:
        """What a bare name means in a file, seen from inside the definition `scope`."""
        language = language_for(file)
        if language is None:
            return None
        certain = True
        while scope:
            enclosing = self._declared([file], scope)
            if enclosing and enclosing[0].definition.kind is not Kind.IMPL:
                found = self.member(symbol_of(enclosing, language), name)
                if not isinstance(found, Missing):
                    return found._replace(unbound=False) if isinstance(found, Symbol) else found
                certain = certain and found.certain
            scope = scope.rpartition(".")[0]
        found = self._bound(file, language, name, "")
        if isinstance(found, Missing) and language.modules.is_builtin(name):
            return Outside(name)
        if isinstance(found, Missing) and (implied := language.modules.implied(self.tree, file, name)):
            meant = self.resolve(file, implied)
            found = found if isinstance(meant, Missing) else meant
        return found._replace(certain=certain and found.certain) if isinstance(found, Missing) else found

    def _bound(self, file: File, language: Language, name: str, scope: str) -> Value:
        key = ("bound", file, name, scope)
        unbound: Value = Missing(file, name)
        return self._lookups.once(key, lambda: self._find_bound(file, language, name, scope), unbound)

    def _find_bound(self, file: File, language: Language, name: str, scope: str) -> Value:
        index, qualified = index_of(file), f"{scope}.{name}".lstrip(".")
        here = [part for part in self._declared([file], qualified) if part.definition.kind is not Kind.IMPL]
        imports = index.imports.get((scope, name), [])
        if imports and not (here and all(self._leads_home(file, language, imported) for imported in imports)):
            targets = {self.resolve(file, imported.binds or imported.target) for imported in imports if not here}
            found = targets.pop() if len(targets) == 1 else None
            return None if isinstance(found, Missing) else found  # then the import is the stale site
        beside = self._files(language.modules.of(self.tree, file), qualified.partition(".")[0])
        others = [other for other in beside if other.path != file.path]
        parts = self._declared([file, *others], qualified)
        if any(part.definition.kind is not Kind.IMPL for part in parts):
            return symbol_of(here or parts, language) if not scope else symbol_of(parts, language)
        starred = self._from_stars(file, language, name, scope)
        if not isinstance(starred, Missing):
            return starred
        if any(self._may_hide(other, qualified) for other in (file, *others)):
            return None
        return starred

    def _leads_home(self, file: File, language: Language, imported: Import) -> bool:
        """Whether a file imports its own definition, as one that can also be run as a script may."""
        found = language.modules.find(self.tree, file, imported.module)
        return imported.name == imported.alias and found is not None and found.paths == (file.path,)

    def _may_hide(self, file: File, qualified_name: str) -> bool:
        index, name = index_of(file), qualified_name.rpartition(".")[2]
        if index.facts.open or index.may_have_misread(name):
            return True
        return name.encode() in file.utf8 and any(found.name == qualified_name for found in attributes_of(file))

    def _from_stars(self, file: File, language: Language, name: str, scope: str) -> Value:
        certain = True
        for star in reversed(index_of(file).imports.get((scope, "*"), ())):
            source = self.value(file, star.binds or star.target)
            if isinstance(source, Module) and source.paths:
                listing = self._files(source) if language.modules.reexports_imports else []  # a package lists none
                lists = [index_of(other).facts.public for other in listing] or [None]
                if not any(language.modules.in_star(name) if listed is None else name in listed for listed in lists):
                    continue
            # A bare folder offers nothing, so the import means an installed package of the same name.
            is_known = isinstance(source, Symbol) or (isinstance(source, Module) and source.paths)
            found = self.member(source, name) if is_known else Missing(file, name, False)
            if not isinstance(found, Missing):
                return found
            certain = certain and found.certain
        return Missing(file, name, certain)

    def member(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Module):
            key = ("offered", owner, name)
            return self._lookups.once(
                key, lambda: self._offered(owner, name), self._submodule(owner, name, in_cycle=True)
            )
        if isinstance(owner, Outside):
            return Outside(f"{owner.name}.{name}")
        if isinstance(owner, Many):
            return method_of(owner, name)
        if isinstance(owner, Instance):
            return self._inherited(owner, owner.type, name)
        if isinstance(owner, Symbol) and owner.is_type:
            found = self._inherited(owner, owner, name)
            return found._replace(unbound=True) if isinstance(found, Symbol) else found
        if isinstance(owner, Symbol) and owner.definition.kind is Kind.MODULE:
            certain = True
            for part in owner.parts:
                found = self._bound(part.file, owner.language, name, owner.definition.name)
                if not isinstance(found, Missing):
                    return found
                certain = certain and found.certain  # not with a star import of another package
            return None if owner.definition.members is Members.ANY else self._spread(owner, name, certain)
        return None

    def _spread(self, space: Symbol, name: str, certain: bool) -> Value:
        """What the namespaces offer that were spread into an object, the last first."""
        for spread in reversed(space.definition.bases):
            source = self.value(space.file, spread)
            is_namespace = isinstance(source, Module) or (isinstance(source, Symbol) and not source.is_type)
            found = self._lookups.once(("from", space.key, spread, name), partial(self.member, source, name), None)
            if not is_namespace or not isinstance(found, Missing):
                return found if is_namespace else None
            certain = certain and found.certain
        return Missing(space, name, certain)

    def _submodule(self, module: Module, name: str, *, in_cycle: bool = False) -> Value:
        if in_cycle and not self._lookups.is_active(("offered", module, name)):
            return None
        return module.system.submodule(self.tree, module, name) or Missing(module, name)

    def _offered(self, module: Module, name: str) -> Value:
        certain = True
        for file in self._files(module, name):
            facts = index_of(file).facts
            if facts.exports is not None:
                found = self._exported(file, facts, name)
            elif len(module.paths) > 1 and not self._declared([file], name) and not self._may_hide(file, name):
                continue  # what one file of a package imports, the package does not offer
            else:
                language = language_for(file)
                found = self._bound(file, language, name, "") if language else None
            if not isinstance(found, Missing):
                return found or module.system.submodule(self.tree, module, name)
            certain = certain and found.certain
        found = self._submodule(module, name)
        return found._replace(certain=certain) if isinstance(found, Missing) else found

    def _exported(self, file: File, facts: Facts, name: str) -> Value:
        if facts.exports and name in facts.exports:
            found = self.resolve(file, facts.exports[name])
            return None if isinstance(found, Missing) else found
        certain, unknown = True, False
        for spelling in facts.forwards if name != "default" else ():
            source = self.module(file, spelling)
            found = self.member(source, name) if isinstance(source, Module) else Missing(file, name, False)
            if isinstance(found, Missing):
                certain = certain and found.certain
            elif found is not None:
                return found  # no two of them may offer one name
            else:
                unknown = True
        if unknown:
            return None
        if facts.whole is not None:
            whole = self.value(file, facts.whole)
            parts = whole.parts if isinstance(whole, Symbol) and whole.file is file else ()
            is_bare = {part.definition.kind for part in parts} == {Kind.FUNCTION}  # with no namespace of its name
            if not is_bare or name in ("call", "apply", "bind", "name") or f".{name}".encode() in file.utf8:
                return self.member(whole, name)
        return None if self._may_hide(file, name) else Missing(file, name, certain)
