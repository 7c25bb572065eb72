"""What the tree, or the rest of its page, has of the words that an edit replaced, and lacks of those in their place."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from reviewgate.languages.comments import is_comment
from reviewgate.languages.docs import excerpt
from reviewgate.languages.docs.model import CodeBlock, Document, Passage
from reviewgate.languages.docs.samples import SAMPLES, source_of
from reviewgate.languages.links.words import Role
from reviewgate.languages.occurrences import words_in
from reviewgate.languages.project.api import definitions_named, is_standard, roles_beside
from reviewgate.languages.project.arities import arity_fault
from reviewgate.languages.project.bindings import sample_faults
from reviewgate.languages.project.files import Project, is_own_source, squash
from reviewgate.languages.project.labels import lost_address
from reviewgate.languages.project.lexicon import (
    Kin,
    declarers,
    is_close,
    is_known,
    is_said,
    is_slip,
    kin_of,
    restyled,
    tells_apart,
)
from reviewgate.languages.project.revalued import lost_value
from reviewgate.languages.project.subjects import (
    company_of,
    is_anothers,
    is_companion,
    is_readers,
    lists_of,
    offered_by,
    renaming,
    subjects,
)
from reviewgate.languages.project.versions import departing
from reviewgate.languages.statements.pages import is_second_hand, is_translation, makes_claims
from reviewgate.languages.statements.prose import is_file_name, says
from reviewgate.languages.statements.reading import Reading
from reviewgate.languages.statements.rewording import Rewording, paired_lines, small_hunks
from reviewgate.model.change import FileChange
from reviewgate.model.filetypes import language_named
from reviewgate.model.paths import folder_of, name_of, stem_of
from reviewgate.model.text import words_of

_ENTRIES, _AROUND = 6, 12  # entries and lines, within which a list has no name twice
_LONGEST = 1000  # characters of a line
_FEW = 4  # lines; an edit that adds more may well bring a name of its own
_OFFERED = {Role.DEFINITION, Role.KEY, Role.STRING}  # and not a variable of some function
_COMPOUND = re.compile(r"(?<![\w/.-])(?:--\w[\w-]+|[A-Za-z]\w*(?:_|[a-z][A-Z])\w+)(?![\w/.])")
_LISTED = re.compile(r"""`["']?[\w-]+(?:["'`]*(?:,? or\b|,? and\b| ?[,|]) ?["'`]*[\w-]++){2,}+["']?`""")


class Displaced(NamedTuple):
    line: int
    lost: Literal["name", "flag", "value", "anchor", "link", "path"]
    reason: str
    right: str = ""  # what stood there


def displacements(
    edit: FileChange, swaps: list[Rewording], project: Project, resolved: Collection[tuple[int, str]]
) -> Iterator[Displaced]:
    """`resolved` has the members, by line, that their owners were found to have."""
    if (sides := sides_of(edit)) is None:
        return
    old, page = sides
    found = {}
    fresh = words_in(" ".join(map(page.file.line, edit.added - {swap.line for swap in swaps})))
    for swap in (swap for swap in swaps if swap.before.lstrip() not in ("```", "~~~")):
        if words_in(swap.now) <= fresh and swap.is_of_a_name and declarers(project, swap.now):
            continue  # it is the project's, and the edit also writes new text about it
        if item := _displaced(page, swap, project, is_resolved=(swap.line, swap.now.rpartition(".")[2]) in resolved):
            found[swap.line, item.reason] = item
    yield from found.values()
    rights = {swap.line: swap.was.strip("., ") for swap in swaps if swap.is_of_a_name}
    faults = sample_faults(edit, old, page, swaps, project)
    others = [Displaced(line, "name", reason, rights.get(line, "")) for line, reason in faults]
    for was, line in paired_lines(edit) if makes_claims(page.file) and not is_second_hand(page.file) else ():
        texts, in_prose = (old.file.line(was)[:_LONGEST], page.file.line(line)[:_LONGEST]), not page.is_code(line)
        if page.is_current_at(line, "") and (reason := arity_fault(*texts, project, in_prose=in_prose)):
            others.append(Displaced(line, "name", reason))
        elif not page.is_dated(line) and (reason := departing(project, *texts)):
            others.append(Displaced(line, "value", reason))
    yield from {item.line: item for item in reversed(others) if all(at != item.line for at, _ in found)}.values()


def is_like(was: str, now: str) -> bool:
    """Whether one name can be a slip for the other. A module of a companion package, `kiln-web/a`, is none."""
    if all(re.fullmatch(r"\w+\.\w+|\w+\.\w+/.+", name) for name in (was, now)):  # two members, or two Go modules
        ours, theirs = (words_of(name.split("/", 1)[-1]) for name in (was, now))
        return not set(ours).isdisjoint(theirs) or is_slip(was, now)
    return not now.startswith(f"{was}-") and ("/" not in now or not was.replace("/", "-", 1).startswith(now))


def sides_of(edit: FileChange) -> tuple[Reading, Reading] | None:
    """The page as it was and as it is, read around its small edits."""
    hunks, sides = small_hunks(edit), []
    for file, spans in ((edit.old, [hunk.old for hunk in hunks]), (edit.new, [hunk.new for hunk in hunks])):
        focus = {line for lines in spans for line in (lines.start, *lines)}
        if not (file and focus and isinstance(parsed := excerpt(file, focus), Document)):
            return None
        sides.append(Reading(file, parsed, focus, edit.added if file is edit.new else ()))
    return sides[0], sides[1]


def _displaced(page: Reading, swap: Rewording, project: Project, *, is_resolved: bool) -> Displaced | None:
    """A dated page speaks of names that are gone, and a translator renames. There only a like name counts."""
    if swap.is_in_address:
        reason = lost_address(page, swap, project)
        return Displaced(swap.line, "anchor" if "#" in swap.was else "link", reason, swap.was) if reason else None
    is_past = not page.is_current_at(swap.line, swap.before)
    is_old = is_past or not makes_claims(page.file) or is_second_hand(page.file)
    if reason := _lost_name(page, swap, project, is_old=is_old, is_resolved=is_resolved):
        right = swap.was.strip("., ") or (swap.values[0] if swap.now.strip(".") != swap.now else "")
        return Displaced(swap.line, "flag" if swap.was.startswith("-") else "name", reason, right)
    reason = None if is_past or (is_old and not is_translation(page.file)) else lost_value(page, swap, project)
    if not (reason or is_old or is_resolved) and len(page.added) <= _FEW and _is_code(page, swap):
        if _is_misplaced(page, swap, project):
            return Displaced(swap.line, "path", f"{swap.values[1]} is not in the repository", swap.values[0])
        if lost := _term_fault(page, swap, project):
            return Displaced(swap.line, "name", lost, swap.values[0])
    return Displaced(swap.line, "value", reason, swap.values[0]) if reason else None


def _lost_name(page: Reading, swap: Rewording, project: Project, *, is_old: bool, is_resolved: bool) -> str | None:
    """Why the old name fitted here and the new one does not. `is_old` says that the text may speak of the past."""
    is_code, reason = _is_code(page, swap), None
    if swap.is_of_a_name and (_is_suffix(swap) or is_anothers(page, swap.now, project)):
        return None
    if swap.is_of_a_name and is_companion(project, swap.now) and not is_companion(project, swap.was):
        return None
    if is_code and swap.is_of_a_name and not is_resolved:
        reason = _fault(page, swap, project, is_old=is_old) or _page_fault(page, swap, project)
    if (is_code or "." in swap.values[0]) and not is_resolved:
        reason = reason or _step_fault(page, swap, project)
    if is_code and swap.is_of_a_name and not is_old:
        reason = reason or _subject_fault(page, swap, project) or _twin_fault(page, swap, project)
        reason = reason or _choice_fault(swap, project)
        reason = reason or (None if is_resolved else _owner_fault(page, swap, project))
    if (is_code or swap.before.startswith("#")) and swap.is_of_a_name and not is_old:
        reason = reason or _sibling_fault(page, swap, project)
    if is_code and not (reason or is_old or swap.is_of_a_name):
        reason = _phrase_fault(page, swap, project)
    return reason


def _is_code(page: Reading, swap: Rewording) -> bool:
    """Whether it stands in code, or is written like code."""
    block = page.block_at(swap.line)
    is_code = isinstance(block, CodeBlock) and swap.line in block.span and not _is_remark(page, block, swap)
    is_code = is_code or swap.is_inline or bool(re.search(r"^-|\w_\w|[a-z][A-Z]", swap.was))
    is_code = is_code or ("-" in swap.was and swap.opens_an_entry)
    return is_code or ("/" in swap.values[0] and is_slip(swap.now, swap.was))


def _is_suffix(swap: Rewording) -> bool:
    return all(map(is_file_name, swap.values)) and swap.values[1].endswith(f".{swap.now}")


def _is_remark(page: Reading, block: CodeBlock, swap: Rewording) -> bool:
    """Whether it is a plain word of a comment that is written in sentences."""
    is_plain = all(word.isalpha() and word[1:].islower() for word in (swap.was, swap.now))
    if not (is_plain and swap.before.endswith(" ") and re.match(r" \w|$", swap.after)):
        return False
    file = source_of(page.folder, block)
    return file is not None and is_comment(file, swap.line - block.line + 1)


def _fault(page: Reading, swap: Rewording, project: Project, *, is_old: bool) -> str | None:
    right, wrong = swap.was, swap.now
    if right[0] == "-":
        return _flag_fault(right, wrong, project) if wrong[0] == "-" and not is_old else None
    if re.sub(r"\d", "", wrong) in (right, re.sub(r"\d", "", right)) or renaming(project, wrong):
        return None
    ours, theirs = words_of(right), words_of(wrong)
    is_near = is_close(wrong, right) or (kin_of(wrong, right) or Kin.WORD) <= Kin.ENDING
    is_near = is_near or (sorted(ours) == sorted(theirs) and len(ours) > 1)
    is_akin = is_near or not set(ours).isdisjoint(theirs)
    is_made = page.binds(right) or (page.defines(right, keys=False) and not (swap.is_inline and is_akin))
    if (is_old and (not is_akin or ("-" in wrong and ours == theirs))) or (is_made and not is_near):
        return None
    homes = declarers(project, right)
    if not (homes or (is_akin and is_known(project, right))) or is_readers(page, wrong, project, thorough=True):
        return None
    if not (project.spelling(wrong, bool) if is_near else is_known(project, wrong, remarks=not is_akin)):
        is_named = swap.is_inline and swap.before.endswith(("`", "@", "."))
        is_telling = is_akin or (len(ours) > 1 and not swap.before.endswith(("'", '"', "/")))
        is_telling = is_telling or (is_named and (swap.after.startswith("(") or not re.search(r"\w", swap.before)))
        return (
            f"no code defines or reads '{wrong}'" if is_telling and (is_near or not project.may_build(wrong)) else None
        )
    is_alike = is_akin and squash(right) != squash(wrong) and not swap.after.startswith(".")  # as a library's name is
    if not (homes and is_alike) or is_old:
        return None
    roles = roles_beside(project, wrong, wrong)
    if project.ending_in(wrong):
        return None
    is_local = swap.is_in_slot and not roles & _OFFERED and roles_beside(project, right, right) & _OFFERED
    return f"no code defines '{wrong}'" if is_local or not roles else None


def _flag_fault(right: str, wrong: str, project: Project) -> str | None:
    def is_defined(flag: str) -> bool:
        return bool(project.string(flag) or (flag.startswith("--") and project.string(flag[2:])))

    is_made = wrong.startswith("--") and not is_close(wrong, right)
    is_made = is_made and any(declarers(project, name) for name in restyled(wrong[2:]))
    is_fault = is_defined(right) and not (is_defined(wrong) or is_made or project.spelling(wrong, bool))
    return f"no code defines the flag {wrong}" if is_fault else None


def _page_fault(page: Reading, swap: Rewording, project: Project) -> str | None:
    """Whatever the code has elsewhere, the lines that were left alone have the old name, and not its near miss."""
    right, wrong = swap.was, swap.now
    is_near = (is_close(wrong, right) or is_slip(wrong, right)) and (swap.is_inline or len(words_of(right)) > 1)
    is_kept = is_near and any(page.keeps(right, at) and not page.keeps(wrong, at) for at in (swap.line, None))
    is_fault = is_kept and Role.DEFINITION not in roles_beside(project, right, wrong)
    return f"the text around this speaks of '{right}', and not of '{wrong}'" if is_fault else None


def _phrase_fault(page: Reading, swap: Rewording, project: Project) -> str | None:
    """Among several words, a flag or a name of the project's gives way to one that nothing has."""
    was, now = (set(_COMPOUND.findall(text)) for text in (swap.old_text, swap.text))
    for wrong in sorted((now - was).intersection(_COMPOUND.findall(swap.now))):
        is_flag = wrong.startswith("--")
        gone = (name for name in was - now if name in swap.was and name.startswith("--") == is_flag)
        if (is_flag or swap.is_inline) and any(
            project.string(name) or declarers(project, name.lstrip("-")) for name in gone
        ):
            is_had = is_known(project, wrong.lstrip("-"), remarks=True) or project.may_build(wrong)
            if not (is_had or is_readers(page, wrong, project, thorough=True)):
                return f"no code defines or reads '{wrong}'"
    return None


def _subject_fault(page: Reading, swap: Rewording, project: Project) -> str | None:
    """The heading or the lead tells the old name from the new one, a sibling's, as when a section was copied."""
    right, wrong, block = swap.was, swap.now, page.block_at(swap.line)
    headings = block.headings[-2:] if block else ()
    titles = {squash(re.split(r"[.#]", title.partition("(")[0])[-1]) for title in headings}
    is_compound = min(len(words_of(right)), len(words_of(wrong))) > 1
    named = [name for name in _COMPOUND.findall("".join(headings[-1:])) if right.startswith(f"{name}_")]
    if named and not (wrong.startswith(named[0]) or page.keeps(wrong, swap.line)):  # a variant, as for one system
        return f"this section is about '{named[0]}', and not '{wrong}'" if right[:3] == wrong[:3] else None
    if squash(right) in titles and squash(wrong) not in titles and not page.keeps(wrong, swap.line):
        is_sibling = squash(wrong) in map(squash, page.document.anchors) or bool(kin_of(wrong, right))
        is_fault = is_sibling or (is_compound and declarers(project, wrong))
    else:
        told = " ".join((*headings[-1:], block.lead if isinstance(block, CodeBlock) else ""))
        told = link[1] if (link := re.match(r"`?\]\((\S+)\)", swap.after)) else told
        is_akin = not set(words_of(right)).isdisjoint(words_of(wrong)) and not is_close(right, wrong)
        is_akin = is_akin and (is_compound or squash(right) in titles) and not swap.opens_an_entry
        is_fault = is_akin and tells_apart(told, right, wrong) and not (page.binds(right) or page.binds(wrong))
        is_fault = is_fault and (declarers(project, right) or (page.keeps(right) and not is_known(project, wrong)))
    return f"this section is about '{right}', and not '{wrong}'" if is_fault else None


def _sibling_fault(page: Reading, swap: Rewording, project: Project) -> str | None:
    """The page or its folder is called by the old name, and the one beside it by the new, as when it was copied."""
    named = (path for path in (page.path, page.folder) if stem_of(path) == swap.was)
    is_fault = any(project.locate(folder_of(path), swap.now + name_of(path)[len(swap.was) :]) for path in named)
    is_fault = is_fault and not page.keeps(swap.now, swap.line)
    return f"this page is about '{swap.was}', and not '{swap.now}'" if is_fault else None


def _twin_fault(page: Reading, swap: Rewording, project: Project) -> str | None:
    """An entry of a list, or a key, takes the name of the one beside it, and its own is then not shown."""
    quoted = rf"`[\"']?{re.escape(swap.now)}[\"']?`"
    string = f'"{re.escape(swap.values[1])}"' if is_file_name(swap.values[1]) else quoted
    if re.search(rf"{quoted} ?(?:[,/|]|,? ?or|,? ?and) ?{quoted}|{string}, {string}", swap.text):
        return f"this lists '{swap.now}' twice"
    title = page.block_at(swap.line)
    if isinstance(title, Passage) and title.heading and title.line == swap.line and declarers(project, swap.was):
        alike = (item for item in page.document.blocks if item[1:] == title[1:] and item.line not in page.added)
        return f"another section beside this is of '{swap.now}' too" if any(alike) else None
    if not (re.fullmatch(r"\W*(?:`\w[\w.]*\.)?", swap.before) and swap.is_in_slot and declarers(project, swap.was)):
        return None
    opening, beside = swap.before + swap.now + swap.after[:1], list[str]()
    # A key may come again in the next table, so in a sample only the nearest line with a key or a table counts.
    entry = re.compile(rf"{re.escape(swap.before)}\w" if swap.is_inline else r"\s*[^\s#/]")
    for step in (-1, 1):
        lines = (n for n in range(swap.line + step, swap.line + step * _AROUND, step) if n not in page.added)
        texts = (page.file.line(n) for n in lines if page.section_of(n) == page.section_of(swap.line))
        beside += islice(filter(entry.match, texts), _ENTRIES if swap.is_inline else 1)
    is_twin = not swap.after.startswith((".", "(")) and any(line.startswith(opening) for line in beside)
    return f"a line beside this is of '{swap.now}' too" if is_twin else None


def _choice_fault(swap: Rewording, project: Project) -> str | None:
    """The code lists the old word close to those that the line lists with it, and the new one nowhere near them."""
    runs = (tuple(re.findall(r"[\w-]+(?<!\bor)(?<!\band)\b", run)) for run in _LISTED.findall(swap.text))
    others = next((tuple(word for word in run if word != swap.now) for run in runs if swap.now in run), ())
    lists = lists_of(project, others) if swap.is_inline and len(others) > 1 else []
    file = next((file for file, words in lists if squash(swap.was) in words), None)
    is_fault = file and not any(squash(swap.now) in words for _, words in lists)
    is_fault = is_fault and (is_close(swap.now, swap.was) or not project.string(swap.now))
    return f"{file.path} lists the other choices, and not '{swap.now}'" if file and is_fault else None


def _owner_fault(page: Reading, swap: Rewording, project: Project) -> str | None:
    """The new name exists, but the type, the function or the file that the text is about has only the old one."""
    right, wrong, is_prose = swap.was, swap.now, isinstance(block := page.block_at(swap.line), Passage)
    if wrong == "_".join(words_of(right)) and not project.string(wrong) and (keyed := renaming(project, right)):
        return f"{keyed.path} reads its keys in the style of '{right}', so there is no '{wrong}'"
    if not swap.is_in_slot or squash(right) == squash(wrong) or not declarers(project, right):
        return None
    if is_standard(project, wrong) or page.binds(wrong) or says("stand_in", " ".join(words_of(wrong))):
        return None
    owners = subjects(page, swap.line, project) if is_prose else {}
    owner = next((name for name, offered in owners.items() if right in offered), None)
    if owner and not any(wrong == name or wrong in offered for name, offered in owners.items()):
        return f"{owner} has '{right}', and no '{wrong}'"
    if is_prose and is_close(wrong, right) and definitions_named(project, wrong):
        named = words_in(swap.before + swap.after) & page.company(swap.line)
        if lost := named & (offered_by(project, right) - offered_by(project, wrong)):
            return f"{right} has '{min(lost)}', and {wrong} has not"
    if isinstance(block, CodeBlock) and (
        SAMPLES.named(language_named(block.language)) or source_of(page.folder, block)
    ):
        return None  # its variables, keys and objects may be anybody's
    others = page.company(swap.line) - {right, wrong}
    (home, ours), (_, theirs) = company_of(project, right, others), company_of(project, wrong, others)
    if home is None or home in declarers(project, wrong):
        return None
    is_home = len(ours - theirs) >= 2 + 3 * len(theirs - ours) or (page.folder and folder_of(home.path) == page.folder)
    is_home = is_home or (ours > theirs and not set(words_of(right)).isdisjoint(words_of(wrong)))
    return f"{home.path} has '{right}' and the names around it, and no '{wrong}'" if is_home else None


def _step_fault(page: Reading, swap: Rewording, project: Project) -> str | None:
    """The code or the page has each step of the old dotted name, and neither has a step of the new one."""
    was, now = swap.pairs(swap.was), swap.pairs(swap.now)
    lost = was.keys() - now.keys()
    for step in sorted(now.keys() - was.keys()) if lost else ():
        owner, member = now[step]
        if project.ending_in(step) or page.keeps(step) or is_said(project, step):
            continue
        if member in (other for _, other in was.values()):  # a sample may call its own objects what it likes
            is_free = page.defines(owner) or not (swap.is_inline or is_close(owner, swap.was))
            is_free = is_file_name(step) or (is_free and len(was) == len(now))
        else:  # it may be a sibling that the code has no use for
            is_free = not (swap.is_of_a_name and declarers(project, swap.was)) or page.defines(member, keys=False)
            is_free = is_free or Role.DEFINITION in roles_beside(project, swap.was, member)
        if not is_free and all(page.keeps(old) or is_said(project, old) for old in lost):
            return f"nothing in the repository uses {step}"
    return None


def _is_misplaced(page: Reading, swap: Rewording, project: Project) -> bool:
    """The old path led to a file, and the new one names that file in a folder where it is not."""
    was, now = swap.values
    if name_of(was) != name_of(now) or not all(re.fullmatch(r"[\w.-]*\w/[\w./-]+", path) for path in (was, now)):
        return False
    is_file = (project.first(page.folders, was) or "") in project.tree
    return is_file and project.first(page.folders, now) is None and not says("placeholder", now)


def _term_fault(page: Reading, swap: Rewording, project: Project) -> str | None:
    """The code has the old text with what is joined to it, as in `.kiln.toml` or `kiln/keys`, and not the new."""
    for was, now in swap.terms():
        is_slipped = squash(was) == squash(now)  # then a comment or a test may have the same slip
        if says("placeholder", now) or any(page.defines(word, keys=False) for word in words_in(now) - words_in(was)):
            return None
        if not is_slipped and (swap.before.endswith(".") or is_file_name(now)) and not is_close(swap.was, swap.now):
            return None  # a member or a file that the code has no use for
        is_had = project.term(now, remarks=False) if is_slipped else project.term(now, bool) or page.keeps(now)
        among = bool if is_slipped else is_own_source  # a test names its own files and objects as it likes
        if not (is_had or project.ending_in(now)) and (place := project.term(was, among, remarks=False)):
            return f"{place.path} has {was}, and no code has {now}"
    return None
