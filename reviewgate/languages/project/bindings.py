"""A sample as an edit found it and as it leaves it: whether it still parses, and the names that it no longer binds."""

import re
from collections.abc import Iterator
from itertools import islice

from reviewgate.languages import expressions
from reviewgate.languages.docs.model import CodeBlock
from reviewgate.languages.docs.samples import Sample, samples_in, source_of
from reviewgate.languages.facts import Facts, facts_of, language_for
from reviewgate.languages.links.words import Role
from reviewgate.languages.occurrences import words_in
from reviewgate.languages.project.api import definitions_named, is_imported, is_unused, uses_in
from reviewgate.languages.project.files import Project, squash
from reviewgate.languages.project.lexicon import is_spelled
from reviewgate.languages.resolver import Resolver
from reviewgate.languages.statements.reading import Reading
from reviewgate.languages.statements.rewording import Rewording
from reviewgate.languages.values import Missing
from reviewgate.model.change import FileChange
from reviewgate.model.tree import Files

_BINDING = {Role.DEFINITION, Role.LOCAL}
_MOST_LINES = 6  # that an edit adds to a sample or takes from it; with more it is another sample


def sample_faults(
    edit: FileChange, old: Reading, page: Reading, swaps: list[Rewording], project: Project
) -> Iterator[tuple[int, str]]:
    """The first fault that the edit gives each sample, with its line."""
    pairs = {(_block(old, hunk.old), _block(page, hunk.new)) for hunk in edit.hunks if page.is_read(hunk.new.start)}
    for was, now in sorted((was, now) for was, now in pairs if was and now):
        lost, added = len(edit.removed.intersection(was.span)), len(edit.added.intersection(now.span))
        within = [swap for swap in swaps if swap.line in now.span]
        if max(lost, added) <= _MOST_LINES and (added < len(now.lines) or len(within) >= added):
            before, after = _alone(old, was), _alone(page, now)
            if before and after and (fault := _fault(before, after, page, within, project)):
                yield fault


def _block(page: Reading, lines: range) -> CodeBlock | None:
    """The block that holds these lines or, for none, the place where they would stand."""
    block = page.block_at(lines.start)
    return block if isinstance(block, CodeBlock) and lines.stop <= block.span.stop else None


def _alone(page: Reading, block: CodeBlock) -> Sample | None:
    return next(samples_in([(block, source_of(page.folder, block))], lambda _: True), None)


def _unbound(sample: Sample, *, hosts: bool = False) -> dict[str, int]:
    """The names that it reads, and to which neither it nor its language gives a meaning, each with its first line.

    With `hosts`, also those that a browser or a test runner supplies.
    """
    resolver, language = Resolver(Files([])), language_for(sample.file)
    return {
        use.expr.name: sample.lines[use.line]
        for use in reversed(sample.references)
        if use.expr.op is expressions.Op.NAME and use.role is expressions.Role.USE and use.expr.name in sample.words
        if hosts or not (language and language.modules.is_hosts(use.expr.name))
        if isinstance(resolver.resolve(sample.file, use.expr), Missing)
    }


def _imports(sample: Sample) -> bool:
    return isinstance(facts := facts_of(sample.file), Facts) and bool(facts.imports)


def _roles(sample: Sample, name: str, line: int | None = None) -> set[Role]:
    return {role for at, role in uses_in(sample, name) if line in (None, at)}


def _fault(old: Sample, new: Sample, page: Reading, swaps: list[Rewording], project: Project) -> tuple[int, str] | None:
    in_order = next((sample for sample in page.samples if sample.block == new.block), None)
    if new.has_errors and not old.has_errors:
        lines = [at for at, line in new.lines.items() if line in page.added]
        if in_order and swaps and len(lines) == 1 and not (new.is_elided(lines[0], lines[0]) or swaps[0].is_of_a_name):
            is_gap = re.search(r"<[A-Z_]+>", swaps[0].text)  # for the reader to fill
            return None if is_gap else (swaps[0].line, "this sample no longer parses")
    had, has, lacks = _unbound(old), _unbound(new), _unbound(in_order or new)
    was_whole = in_order and not (had or old.has_errors or new.has_errors) and _imports(old)
    for name in sorted(has.keys() - had.keys()):
        roles, here = _roles(old, name), [swap for swap in swaps if swap.line == has[name]]
        is_module = squash(name) in project.names or is_imported(project, name)  # few samples show every import
        is_reworded = any(_roles(old, name, swap.old_line) & _BINDING for swap in swaps)
        if roles & _BINDING and (is_module or is_reworded or not _roles(new, name) & _BINDING):
            is_circular = any({Role.NAME, Role.LOCAL} <= _roles(old, name, swap.old_line) for swap in here)
            is_fault = (is_reworded or name in lacks) and not (new.has_errors or is_circular)
        elif old.has_errors and Role.NAME in roles:
            continue  # the parser had lost it
        else:
            is_fault = not is_module and any(_intrudes(old, page, at, name, project, name in lacks) for at in here)
        if was_whole and has[name] in page.added and not page.defines(name, keys=False):
            is_fault = is_fault or is_module or name[0].isupper() or bool(definitions_named(project, name))
        if is_fault and not (squash(name) in project.names and _is_taken_for_granted(page, new, name)):
            return has[name], f"nothing in this sample defines or imports '{name}'"
    # An earlier sample may have the new name. But this one makes the old name, and now has no use for it.
    for swap in (swap for swap in swaps if swap.is_of_a_name and is_unused(new, swap.was, swap.line)):
        uses = uses_in(new, swap.now)
        if (swap.line, Role.NAME) in uses and all(line in page.added for line, _ in uses):
            return swap.line, f"this sample makes '{swap.was}', and then uses '{swap.now}'"
    for swap in (swap for swap in swaps if swap.is_of_a_name and uses_in(new, swap.now) == [(swap.line, Role.STRING)]):
        if (roles := _roles(new, swap.was)) and roles <= {Role.KEY, Role.DEFINITION}:
            return swap.line, f"this sample defines '{swap.was}', and no '{swap.now}'"
    return None


def _is_taken_for_granted(page: Reading, sample: Sample, name: str) -> bool:
    """Whether the sample imports nothing, and the page's other samples use the package without an import too."""
    others = (_alone(page, block) for block in page.all_code if block != sample.block and name in block.text)
    bare = [name in _unbound(other) for other in islice(others, _MOST_LINES) if other]
    return not _imports(sample) and sum(bare) > max(len(bare) / 2, 1)


def _intrudes(old: Sample, page: Reading, swap: Rewording, name: str, project: Project, is_nowhere: bool) -> bool:
    """Whether the unbound name has lost its owner, is made the owner of a bound one, or takes the place of one."""

    def is_bound(word: str) -> bool:
        is_bare = _roles(old, word, swap.old_line) - {Role.MEMBER, Role.KEY, Role.STRING, Role.TEXT}
        return bool(is_bare) and word not in _unbound(old) and len(uses_in(old, word)) > 1

    if not swap.now:
        owner = swap.was.partition(".")[0]
        is_package = squash(owner) in project.names or (f"{owner}." == swap.was and project.ending_in(owner))
        is_known = bool(is_package) or owner not in _unbound(old, hosts=True)
        return is_nowhere and is_known and Role.MEMBER in _roles(old, name, swap.old_line)
    if swap.now == f"{name}." and not swap.was:
        return is_bound(swap.after.partition(".")[0])
    is_the_pages = swap.is_of_a_name and page.defines(swap.was, keys=False) and not page.defines(name, keys=False)
    is_half = swap.is_of_a_name and len(uses_in(old, swap.was)) > 1 and page.keeps(swap.was, swap.line)  # of a rename
    is_the_pages = is_the_pages or (is_half and not (page.keeps(name) or is_spelled(project, name)))
    is_own = any(is_bound(word) and _roles(old, word) & _BINDING for word in words_in(swap.was))
    return words_in(swap.now) == {name} and is_nowhere and (is_own or is_the_pages)
