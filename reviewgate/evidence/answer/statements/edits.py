"""Finds the files, definitions and tests that a clause says were edited."""

from collections.abc import Iterator
from itertools import pairwise

from reviewgate.evidence.answer.sections import EDITS
from reviewgate.evidence.answer.signals import Role, role_of
from reviewgate.evidence.answer.statements.implied import done, implied_act, is_new
from reviewgate.evidence.answer.statements.said import FileEdited, NameEdited, Said, TestsAdded, WorkDone
from reviewgate.evidence.answer.statements.unused import ANY_MENTION, gone
from reviewgate.evidence.prose.acts import Act, Thing, act_of, is_file, is_path, target_of, things_in
from reviewgate.evidence.prose.clauses import NO_WORD, Clause, Words
from reviewgate.evidence.prose.words import has, says
from reviewgate.model.filetypes import is_prose, is_source

_WRITTEN = ("function", "helper", "method", "class")  # what no program adds or removes as it runs


def edits_in(clause: Clause, *, reports: bool, is_entry: bool) -> Iterator[Said]:
    """`reports` says that the answer claims completion, so that "the patch adds a test" is no proposal."""
    if act := reported_act(clause):
        if _leaves_trace(act) and not has(clause.words, "handover", "elsewhere"):
            yield WorkDone()
        yield from edits_of(act)
    elif reports and _sums_up(clause, is_entry=is_entry):
        told = edits_of(act_of(clause.head, clause.rest))
        yield from (said for said in told if clause.head.plain == "touch" or _is_no_behaviour(said))
    if act := implied_act(clause):
        yield from edits_of(act)
    for act in _means(clause):
        is_plain = act.verb.plain in ("edit", "modify", "patch", "change", "rename")
        yield from (said for said in edits_of(act) if is_plain or _is_no_behaviour(said))


def _leaves_trace(act: Act) -> bool:
    """A file that the run made may be gone again, and to describe a thing or to write a patch may be only to say it."""
    drafts = act.verb.means("add") and any(thing.head.means("draft") for thing in act.objects)
    tidies = act.verb.means("remove") and any(map(is_file, act.objects))
    return not (drafts or tidies or act.verb.means("documents") or _does_nothing(act))


def _means(clause: Clause) -> Iterator[Act]:
    """What the speaker did along the way: "by editing a.py", "after updating the docs", "with a new test"."""
    is_ours = is_speakers(clause) or (clause.lead.subject and role_of(clause) in (Role.WORK, Role.FAULT))
    if not clause.accomplished or clause.negated or not (is_ours or clause.head.means("finish")):
        return
    for words in (_fronted(clause, "after"), (clause.head, *clause.rest)):
        for at, (last, word) in enumerate(pairwise(words), 2):
            leads = last.plain in ("by", "after", ",") or last.means("finish")
            if leads and word.means("ing") and word.means(*EDITS):
                yield act_of(word, words[at:])
    for thing in things_in(clause.rest) if clause.head.means("finish") or clause.head.text == "backed" else ():
        if thing.preposition == "with" and thing.kind == "tests" and is_new(thing):
            yield done("added", thing.words)


def _fronted(clause: Clause, preposition: str) -> Words:
    """The phrase that is set before a clause: "in a.py, I ..."."""
    before = clause.before.subject if clause.before and clause.before.head is NO_WORD else clause.subject[:-1]
    return before if says(before[:1], preposition) else ()


def _sums_up(clause: Clause, *, is_entry: bool) -> bool:
    """ "This PR adds a test", "the change touches a.py", or in a list of changes "Adds a test"."""
    is_bare = is_entry and not (clause.lead.subject or clause.helpers) and _opens(clause.lead)
    is_work = is_bare or (clause.sums_up and len(clause.lead.named) == 2)
    return is_work and clause.head.means("s") and clause.head.means(*EDITS)


def _is_no_behaviour(said: Said) -> bool:
    """Without a past tense, "writes out.json" or "removing `key`" may be what the program now does."""
    if isinstance(said, FileEdited):
        name, kind = said.target[:2]
        return kind in ("docs", "readme", "changelog", "tests") or is_source(name) or is_prose(name)
    return isinstance(said, TestsAdded) or (isinstance(said, NameEdited) and said.noun in _WRITTEN)


def _does_nothing(act: Act) -> bool:
    return any(has(thing.words[:1], "denial") for thing in act.objects)


def edits_of(act: Act) -> Iterator[Said]:
    if _does_nothing(act):
        return
    verb = act.verb
    action = "rename" if verb.plain == "rename" else next((a for a in ("add", "remove") if verb.means(a)), "change")
    for target in act.targets():
        tidies = action == "remove" and not target.name and any(t.head.means("file") for t in act.objects)
        if not (target.kind == "tests" and target.whole and (action == "add" or tidies)):  # "removed the test files"
            is_whole = target.whole and (action == "add" or verb.means("defines"))
            sure = target.sure and (bool(target.name) or action != "remove")  # what went may never have been committed
            yield FileEdited(target._replace(sure=sure), action if is_whole else "change", verb.plain == "create")
    for thing in act.things:
        if not thing.preposition:
            yield from _done_to(thing, action, act)
        elif (
            thing.preposition in ("into", "with")
            and is_new(thing)
            and (action == "add" or has(thing.words, "fresh", "tests"))
        ):
            yield from _done_to(thing, "add", act)
            if thing.preposition == "with" and action == "add" and thing.kind in ("docs", "readme", "changelog"):
                yield FileEdited(target_of(thing, sure=True, whole=False), "change")
        elif thing.preposition == "into" and verb.means("extracts") and _is_definable(thing) and not thing.words[1:]:
            yield NameEdited("add", thing.name, "")


def _done_to(thing: Thing, action: str, act: Act) -> Iterator[Said]:
    """What an act says of a test, a definition or the uses of a name."""
    noun, is_test = _noun_of(thing), thing.name.lower().startswith("test") and thing.name.isidentifier()
    if action == "add" and (is_test or thing.kind == "tests") and (act.verb.means("edits") or thing.preposition):
        yield TestsAdded(thing.name) if is_test else TestsAdded(count=thing.number, made=act.verb.plain == "create")
    elif action == "rename" and (names := _renamed(thing, act)):
        yield NameEdited(action, names[0], noun, new_name=names[1])
        if any(has(other.words, "everywhere") for other in act.things):
            yield from gone([Thing(()), *(t for t in act.things if t is thing or t.depth > 1)], wholly=True)
    elif (action == "remove" or act.verb.plain == "replace") and _is_everywhere(thing, act):
        yield from gone([Thing(()), thing], wholly=False)
    elif action in ("add", "remove") and (act.verb.means("defines") or is_new(thing)) and _is_definable(thing):
        file = next((place.name for place in act.after("in", "from", "to") if is_path(place.name)), "")
        limited = any(not place.head.means("everywhere") for place in act.after("from"))
        told = (*thing.words, *(act.things[0].words if thing.head is thing.words[0] else ()))  # "duplicate `a` and `b`"
        copied = says(told, "duplicate", "local", "inline", "second")
        stays = copied or thing.head.means("member") or (limited and not file)  # these leave the name defined
        if action == "add" or not stays:
            yield NameEdited(action, thing.name, "" if says(thing.words, "redundant") else noun, file)
    elif action == "change" and act.verb.means("edits") and noun in _WRITTEN and _is_definable(thing):
        yield NameEdited(action, thing.name, noun)
    elif action != "add" and _is_every_use(thing, act):
        things = (thing, *act.things) if says(thing.words, "its", "their") else act.things
        yield from gone(things, wholly=thing.head.plain in ANY_MENTION)


def _is_everywhere(thing: Thing, act: Act) -> bool:
    """ "Replaced every `x`", "removed `x` from the codebase"."""
    last = act.things[-1]
    anywhere = says(last.words[-1:], "everywhere") or (last.head.means("everywhere") and last.depth <= 2)
    return thing.head.means("name") and not is_path(thing.name) and (anywhere or says(thing.words[:1], "every"))


def _is_every_use(thing: Thing, act: Act) -> bool:
    """ "Removed all calls to `x`", "switched every caller of `x` to `y`". To update them may be to keep the name."""
    turns = any(other.preposition == "to" and other.depth == 2 and other.head.means("name") for other in act.things)
    ends = act.verb.means("remove", "rework") or turns
    return ends and thing.head.means("mention") and (has(thing.words, "whole") or says(thing.words, "last"))


def _renamed(thing: Thing, act: Act) -> tuple[str, str] | None:
    """ "Renamed `a` to `b`", "renamed the function from `a` to `b`"."""
    old = next((found for found in (thing, *act.after("from")) if found.name), thing)
    new = next((t for t in act.things if t.preposition in ("to", "as") and t.depth == old.depth + 1), Thing(()))
    return (old.name, new.name) if old.name and new.name else None


def reported_act(clause: Clause) -> Act | None:
    """What the speaker did, in the active or the passive."""
    obliged = clause.head.plain == "to" and says(clause.helpers, "had") and says(clause.subject, "i")
    if obliged and has(clause.rest[:1], "edits") and not clause.negated:  # "I had to update it"
        return act_of(clause.rest[0], clause.rest[1:])
    if not (clause.accomplished and clause.head.means(*EDITS)) or clause.negated:
        return None
    if says(clause.helpers, "had", "already"):
        return None
    if is_speakers(clause):
        return act_of(clause.head, (*clause.rest, *_fronted(clause, "in")))
    # "Entries were removed" and "docs updated" are reports. "Entries are removed" and "the issue described" are not.
    subject = clause.lead.named
    if clause.is_state:
        reported = has(clause.helpers, "past", "have")
    else:
        is_terse = not has((*subject, *clause.helpers), "determiner", "be", "have") and _opens(clause.lead)
        reported = is_terse and not has(clause.rest[:1], "determiner", "number", "name", "noun", "verb")
    dated = any(t.preposition == "in" and t.head.text[:1].isdigit() for t in things_in(clause.rest))  # "in Django 3.1"
    by_others = dated or says(clause.rest, "by", "upstream") or has(clause.link, "relative", "cause")
    return act_of(clause.head, (*subject, *clause.rest)) if subject and reported and not by_others else None


def is_speakers(clause: Clause) -> bool:
    """Only a report drops its "I". Elsewhere a bare participle describes: "it is small, and aligned with the rest"."""
    is_relative = has(clause.lead.named[:1], "determiner")  # "the edits I made follow the guide"
    return role_of(clause) is Role.SPEAKER and not is_relative and bool(clause.lead.subject or _opens(clause.lead))


def _opens(clause: Clause) -> bool:
    """Whether nothing leads up to it but a label, a break in the sentence, or another such report."""
    before = clause.before
    if before is None or says(clause.link, ":", "-", "|", ";"):
        return True
    return (before.head is NO_WORD or (before.accomplished and not before.is_state)) and _opens(before.lead)


def _is_definable(thing: Thing) -> bool:
    name = thing.name
    is_marked = has(thing.words, "code") or _noun_of(thing) == "class"
    is_product = name[:1].isupper() and name.isalpha() and not is_marked  # "GraphQL", "a JavaScript function"
    is_adjective = name[:1].isalpha() and "-" in name and not is_marked  # "the LineItem-aware variables"
    if thing.is_document or is_product or is_adjective or is_source(name):
        return False
    if thing.head.means("declared", "member") and not thing.head.means("file"):
        return bool(name) and " " not in name
    return name.isidentifier() or (all(part.isidentifier() for part in name.split(".")) and name[0].isupper())


def _noun_of(thing: Thing) -> str:
    return next((word.plain for word in reversed(thing.words) if word.means("definition", "declared")), "")
