"""Judges the uses of names and modules that may be gone."""

from collections.abc import Iterator

from reviewgate.checks.impact.code.calls import call_faults
from reviewgate.checks.impact.code.forms import changed_form
from reviewgate.checks.impact.code.wording import Fault, advice, old_and_new
from reviewgate.languages.definitions import Override
from reviewgate.languages.expressions import Op, Reference, Role
from reviewgate.languages.facts import Kind, Module
from reviewgate.languages.index import index_of
from reviewgate.languages.unbuilt import is_ignored
from reviewgate.languages.usage.case import Case
from reviewgate.languages.usage.search import subtypes_of
from reviewgate.languages.usage.successors import successor
from reviewgate.languages.values import Instance, Missing, Outside, Part, Symbol, Value
from reviewgate.model.filetypes import is_history
from reviewgate.model.findings import Hit, Place, Related, Severity
from reviewgate.model.roles import says_generated
from reviewgate.model.tree import File

_FAULTS = {Role.IMPORT: "import", Role.USE: "reference", Role.STRING: "string", Role.MENTION: "string"}


def site_faults(case: Case, file: File, reference: Reference) -> Iterator[Fault]:
    if reference.role is Role.WRITE:
        return
    now = case.now.meaning(file, reference)
    faults: list[Fault] = []
    if isinstance(now, Missing | Outside) and reference.role is Role.ALIAS:
        return
    if isinstance(now, Missing):
        hit = _gone_name(case, file, reference, now)
        faults = [(_FAULTS[reference.role], hit)] if hit else []
    elif isinstance(now, Outside) and (hit := _gone_module(case, file, reference)):
        faults = [(_FAULTS[reference.role], hit)]
    elif isinstance(now, Symbol | Module) and (fault := changed_form(case, file, reference, now)):
        faults = [fault]
    elif now is not None and reference.arguments is not None:
        faults = list(call_faults(case, file, reference, now, case.past.meaning(file, reference)))
    if faults and file in case.names and not case.language.dynamics.confirms(file, reference):
        return
    cap = Severity.NOTE if reference.guarded else Severity.ERROR
    if faults and not case.language.dynamics.is_evaluated(file, reference):
        cap = cap.at_most(Severity.WARNING)
    if reference.role is Role.MENTION:
        cap = cap.at_most(Severity.NOTE if is_history(file.path) else Severity.WARNING)
    yield from ((fault, hit._replace(at_most=hit.at_most.at_most(cap))) for fault, hit in faults)


def _gone_module(case: Case, file: File, reference: Reference) -> Hit | None:
    expr = reference.expr
    if expr.op is Op.MEMBER and expr.of is not None and reference.role is Role.IMPORT:
        expr = expr.of
        if any(other.expr == expr for other in case.references.get(file, ())):
            return None  # the spelling is a site of its own
    if expr.op is not Op.MODULE or not isinstance(case.now.resolve(file, expr), Outside):
        return None
    was = case.past.resolve(file, expr)
    if not isinstance(was, Module) or case.language.modules.supplied_elsewhere(case.after, file, expr.name):
        return None
    statement = next((found for found in index_of(file).facts.imports if found.module == expr.name), None)
    line = reference.line if expr is reference.expr or statement is None else statement.line
    return _module_hit(case, Place(file.path, line), f"`{expr.name}` no longer leads to a module", was)


def _module_hit(case: Case, place: Place, message: str, was: Module) -> Hit:
    change = case.change.of(was.paths[0]) if was.paths else None
    related = [Related(Place(path), "it led here", before=True) for path in was.paths[:1]]
    if change is not None and change.renamed:
        related.insert(0, Related(Place(change.path), "that file is now here"))
        return Hit(place, message, tuple(related), f"the file was moved to {change.path}")
    return Hit(place, message, tuple(related), "point it at the module's new place, or restore the module")


def _gone_name(case: Case, file: File, reference: Reference, missing: Missing) -> Hit | None:
    was = case.past.meaning(file, reference)
    removed = [Part(*pair) for pair in case.delta.removed.get(missing.name, ())]
    if isinstance(was, Missing):
        # It never bound. That is the change's doing only if it wrote this import while it moved the name.
        if not (removed and missing.certain and reference.role is Role.IMPORT and case.is_new(file, reference)):
            return None
    elif was is None and not _may_have_lost(case, missing):
        return None
    elif isinstance(was, Outside) and not removed and file.path not in case.before:
        return None  # the old tree cannot place a new file's imports, and `invented` judges them
    local = f"{missing.owner.key}/{missing.name}" if isinstance(missing.owner, Module) else None
    if local and not isinstance(was, Symbol) and is_ignored(case.after, local, case.language.suffixes):
        return None  # each checkout has its own
    place = Place(file.path, reference.line)
    if isinstance(was, Module) and (change := case.change.of(was.paths[0]) if was.paths else None):
        spelling = "." + missing.name
        if change.gone and case.language.modules.supplied_elsewhere(case.after, file, spelling):
            return None
        if change.gone:
            return _module_hit(case, place, f"the module `{missing.name}` is gone", was)
    old = was.parts[0] if isinstance(was, Symbol) else removed[0] if len(removed) == 1 else None
    new = _counterpart(case, old)
    related = old_and_new(old, new) or _former_import(case, missing)
    tip = advice(old, new) if old else "restore the import, or update this use"
    if old and new and new.definition.name == old.definition.name and new.file.path == old.file.path:
        tip = f"it is still defined in {new.file.path}, but can no longer be reached this way"
    return Hit(place, _message(missing, reference), related, tip, _certainty(case, file, missing, was, new))


def _may_have_lost(case: Case, missing: Missing) -> bool:
    """Where the old tree gives no answer, whether the change touched the owner at all."""
    owner = missing.owner.type if isinstance(missing.owner, Instance) else missing.owner
    if isinstance(owner, Symbol):
        return any(case.change.of(item.file.path) for item in case.now.ancestors(owner)) and (
            missing.name in case.delta.removed
        )
    return True


def _counterpart(case: Case, old: Part | None) -> Part | None:
    file = case.after.file(old.file.path) if old else None
    if old and file and (kept := index_of(file).definitions.get(old.definition.name)):
        return Part(file, kept[0])
    return successor(case, old) if old else None


def _former_import(case: Case, missing: Missing) -> tuple[Related, ...]:
    owner = missing.owner
    paths = owner.paths if isinstance(owner, Module) else (owner.path,) if isinstance(owner, File) else ()
    old = case.before.file(paths[0]) if paths else None
    imports = index_of(old).imports.get(("", missing.name), []) if old else []
    return tuple(Related(Place(paths[0], found.line), "it was imported here", before=True) for found in imports[:1])


def _message(missing: Missing, reference: Reference) -> str:
    owner = missing.owner.type if isinstance(missing.owner, Instance) else missing.owner
    name = "a default export" if missing.name == "default" else f"`{missing.name}`"
    if isinstance(owner, Symbol):
        return f"`{owner.definition.name}` no longer has {name}"
    if isinstance(owner, Module):
        return f"{owner.title} no longer offers {name}"
    if reference.expr.op is Op.NAME:
        return f"{name} is no longer defined or imported here"
    return f"{name} is gone"


def _certainty(case: Case, file: File, missing: Missing, was: Value, new: Part | None) -> Severity:
    owner = missing.owner
    old = was.definition if isinstance(was, Symbol) else None
    if isinstance(owner, File) and case.language.modules.ambient and not isinstance(was, Symbol | Module):
        return Severity.NOTE
    moved = new if new and new.definition.name == missing.name else None
    if isinstance(owner, File) and case.language.modules.is_global_type(case.after, missing.name):
        return Severity.NOTE
    if isinstance(owner, File) and moved and _share_a_page(case, file, moved.file):
        return Severity.NOTE
    is_unimported = isinstance(owner, File) and (moved or _former_import(case, missing))
    if is_unimported and case.language.modules.is_imported_for(case.after, file, missing.name):
        return Severity.NOTE
    cap = Severity.ERROR
    if not missing.certain:
        is_own = old is not None and old.override is Override.NONE
        is_renamed = old is not None and new is not None and new.definition.short_name != old.short_name
        is_private = missing.name.startswith(("_", "#")) and not missing.name.endswith("__")
        is_made_anew = (edit := case.change.of(file.path)) and edit.old and says_generated(edit.old)
        cap = Severity.WARNING if is_own and (is_renamed or is_private) and not is_made_anew else Severity.NOTE
    if case.is_dynamic(file) and isinstance(owner, Instance | Symbol):
        cap = cap.at_most(_unless_supplied(case, owner, missing.name, was_field=bool(old and old.kind is Kind.FIELD)))
    return cap


def _share_a_page(case: Case, *files: File) -> bool:
    """Scripts that are no modules see each other's names."""
    facts = [index_of(file).facts for file in files]
    return case.language.modules.ambient and not any(item.imports or item.exports or item.whole for item in facts)


def _unless_supplied(case: Case, owner: Instance | Symbol, name: str, *, was_field: bool) -> Severity:
    """At run time, a subclass or an assignment elsewhere may supply what the declared type lacks."""
    type = owner.type if isinstance(owner, Instance) else owner
    for file, reference in case.uses.get(name, ()):
        if reference.role is Role.WRITE and reference.expr.of:
            receiver = case.now.value(file, reference.expr.of)
            receiver = receiver.type if isinstance(receiver, Instance) else receiver
            if (receiver is None and was_field) or (isinstance(receiver, Symbol) and receiver.key == type.key):
                is_moved = receiver is None and name in case.added  # so the assignment may be to its new owner
                return Severity.NOTE if is_moved or case.is_new(file, reference) else Severity.WARNING
    if type.definition.kind is Kind.ENUM or (isinstance(owner, Instance) and owner.exact):
        return Severity.ERROR
    subtypes = subtypes_of(case.now, type)
    supplying = [item for item in subtypes if not isinstance(case.now.member(Instance(item), name), Missing)]
    if not supplying:
        return Severity.ERROR
    is_moved_down = name in case.added or len(supplying) == len(subtypes)
    renamed = any(successor(case, Part(*pair)) for pair in case.delta.removed.get(name, ())) and name not in case.added
    return Severity.NOTE if is_moved_down and not renamed else Severity.WARNING
