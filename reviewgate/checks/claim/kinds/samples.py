"""The names that code samples take from the project's own packages."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from reviewgate.checks.claim._claim import Claim, Ruling, in_doubt, no_claim, not_checkable, supported, unsupported
from reviewgate.checks.claim._modules import Own, own_module
from reviewgate.checks.claim._page import Page
from reviewgate.checks.claim._project import Project, squash
from reviewgate.checks.claim._wording import prose, says
from reviewgate.languages.docs.model import CodeBlock
from reviewgate.languages.expressions import Expr, Op, Role
from reviewgate.languages.facts import Definition, Facts, Import, Kind, facts_of, references_in
from reviewgate.languages.resolver import offers
from reviewgate.model.findings import Place
from reviewgate.model.paths import suffix_of
from reviewgate.model.tree import File

_SUFFIXES = {
    **dict.fromkeys(("python", "py", "python3", "pycon", "ipython"), ".py"),
    **dict.fromkeys(("js", "javascript", "mjs", "cjs", "jsx", "tsx"), ".tsx"),
    **dict.fromkeys(("ts", "typescript"), ".ts"),
    "go": ".go",
    "golang": ".go",
    "rust": ".rs",
    "rs": ".rs",
}
_IMPORTS = re.compile(r"\b(import|require|use)\b")
_JAVA_IMPORT = re.compile(r"import (?:static )?((?:[a-z]\w*\.){2,12})([A-Z]\w*)")
_OUTDATED = re.compile(r"(?i)(#|//) *(before|old|bad|wrong|don't|deprecated|❌|v\d)|ImportError|ModuleNotFound")


def claims(page: Page) -> Iterator[Claim]:
    yield from _mentioned(page)
    for block in page.code_blocks:
        if block.language == "java" and _is_meant_to_work(block):
            for line, match in enumerate(map(_JAVA_IMPORT.match, block.lines), block.line):
                if match and not says("placeholder", match[1]):
                    yield Claim("unknown-name", line, match[1] + match[2], partial(_judge_class, match[1], match[2]))
        sample = _as_file(page, block)
        facts = facts_of(sample) if sample else None
        if sample is None or not isinstance(facts, Facts):
            continue
        imports = [imported for imported in facts.imports if not imported.guarded]
        wanted = [
            (item.line, item.module, item.name if item.name not in ("*", "default") else "", True) for item in imports
        ]
        for line, module, name, is_import in (*wanted, *_members(sample, imports, facts.definitions)):
            if not says("placeholder", module.replace("::", ".")) or module.startswith("my"):
                judge = partial(_judge, page, suffix_of(sample.path), module, name, is_import)
                yield Claim("unknown-name", block.line + line - 1, f"{module} {name}".strip(), judge)


def _mentioned(page: Page) -> Iterator[Claim]:
    """A call in inline code, such as `package.function()`."""
    for span in page.spans:
        if (match := re.fullmatch(r"([a-z]\w+)\.(\w+)\(.*\)", span.code)) and span.asserted:
            yield Claim(
                "unknown-name", span.line, f"{match[1]} {match[2]}", partial(_judge_call, page, match[1], match[2])
            )


def _judge_call(page: Page, module: str, name: str, project: Project) -> Ruling:
    ruling = _judge(page, ".py", module, name, False, project) if squash(module) in project.names else no_claim()
    # An instance is often named after its package, and then the name is a method's.
    return in_doubt(ruling) if ruling.absent and project.mention(f"def {name}(") else ruling


def _judge_class(package: str, name: str, project: Project) -> Ruling:
    folders = project.ending_in("main/java/" + package.rstrip(".").replace(".", "/"))
    if not any(path.endswith(".java") for folder in folders for path in project.tree.children(folder)):
        return no_claim()
    if found := project.first(folders, f"{name}.java", f"{name}.kt"):
        return supported(found)
    ruling = unsupported(f"{package.rstrip('.')} has no class '{name}'")
    # A build may generate the class, and then the code that uses it names it.
    return in_doubt(ruling) if project.mention(name, rf"\b{name}\b") else ruling


def _is_meant_to_work(block: CodeBlock) -> bool:
    lead = prose(block.lead.rpartition(". ")[2])
    if _OUTDATED.search(block.text) or "compile_fail" in block.title:
        return False
    return not (says("past", lead) or says("negated", lead) or re.fullmatch(r"(?i)\W*before\W*", lead))


def _as_file(page: Page, block: CodeBlock) -> File | None:
    """The sample as a source file in the page's folder, if it imports anything and is meant to work."""
    is_python = not block.language and re.match(r"(>>> )?(from [\w.]+ )?import \w", block.lines[0])
    suffix = ".py" if is_python else _SUFFIXES.get(block.language)
    if not suffix or not _IMPORTS.search(block.text) or not _is_meant_to_work(block):
        return None
    lines: tuple[str, ...] | list[str] = block.lines
    if any(text.startswith(">>>") for text in lines):
        lines = [text[4:] if text.startswith((">>> ", "... ")) else "" for text in lines]
    return File.of(f"{page.folder}/sample{suffix}".lstrip("/"), "\n".join((*lines, "")).encode())


def _members(
    sample: File, imports: list[Import], definitions: tuple[Definition, ...]
) -> Iterator[tuple[int, str, str, bool]]:
    """Each `package.name`, `Class.name` and `Class().name` that the sample reads."""
    bound = {imported.alias: imported.binds or imported.target for imported in imports if imported.alias}
    counts = Counter(definition.name for definition in definitions)
    variables = {item.name: item.value for item in definitions if item.kind is Kind.VARIABLE and counts[item.name] == 1}
    bound = {name: value for name, value in bound.items() if name not in counts} | variables
    found = references_in(sample, set(re.findall(r"(?:\.|::)(\w+)", sample.text))) if bound else []
    references = found if isinstance(found, list) else []
    assigned = {reference.expr.name for reference in references if reference.role is Role.WRITE}
    for reference in references:
        steps = _steps(reference.expr, bound) if reference.role is Role.USE and not reference.guarded else None
        if steps and len(steps) > 1 and assigned.isdisjoint(steps):
            yield reference.line, steps[0], ".".join(steps[1:]), False


def _steps(expr: Expr, bound: dict[str, Expr]) -> list[str] | None:
    """The module in which an expression starts, and the members that it passes through."""
    if expr.op is Op.MODULE:
        return [expr.name]
    if expr.op is Op.NAME:
        others = {name: value for name, value in bound.items() if name != expr.name}
        return _steps(bound[expr.name], others) if expr.name in bound else None
    is_instance = expr.op is Op.CALL and expr.of is not None and expr.of.name[:1].isupper()
    inner = _steps(expr.of, bound) if expr.of and (expr.op is Op.MEMBER or is_instance) else None
    return inner if inner is None or is_instance else [*inner, expr.name]


def _judge(page: Page, suffix: str, module: str, name: str, is_import: bool, project: Project) -> Ruling:
    own = own_module(project, page.folder, suffix, module)
    if own is None:
        return no_claim(unsupported(f"there is no module {module}"))
    if not own.exists:
        ruling = unsupported(f"there is no module {module}", proven=suffix == ".py") if is_import else no_claim()
        return in_doubt(ruling) if page.creates(re.split(r"[./]", module)[-1] + suffix) else ruling
    if not is_import and suffix not in (".py", ".go"):
        return no_claim()  # an object in JavaScript gains members from plugins
    ruling = _judge_name(own, module, name, project) if name else supported(own.entry or own.folder or ".")
    return ruling._replace(proven=ruling.proven and is_import and suffix == ".py")


def _judge_name(own: Own, module: str, name: str, project: Project) -> Ruling:
    file = project.tree.file(own.entry)
    answer = offers(project.tree, file, name) if file else None
    last = name.rpartition(".")[2]
    if answer and file:
        return supported(own.entry, file.line_of(last))
    if "." in name and (not file or offers(project.tree, file, name.rpartition(".")[0]) is not True):
        return no_claim()  # the step before it is judged by itself
    ruling = unsupported(f"{module} has no '{name}'", Place(own.entry) if file else None, proven=answer is False)
    if answer is False and own.exact:
        return ruling
    # Where the exports cannot be followed, a name that the package's source never spells is still not among them.
    is_spelled = project.mention(last, rf"\b{re.escape(last)}\b", lambda path: path.startswith(own.folder))
    return not_checkable("the module's names are not all spelled out") if is_spelled or own.exact else ruling
