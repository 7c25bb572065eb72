"""Splits an answer into the things that it says and that can be checked."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice, zip_longest

from reviewgate.evidence.answer import Reading
from reviewgate.evidence.answer.sections import Section
from reviewgate.evidence.answer.signals import Role, role_of
from reviewgate.evidence.answer.statements.edits import edits_in, is_speakers, reported_act
from reviewgate.evidence.answer.statements.entries import entries_in
from reviewgate.evidence.answer.statements.runs import runs_in
from reviewgate.evidence.answer.statements.said import CheckRan, FileEdited, NameEdited, NameUnused, Said, WorkDone
from reviewgate.evidence.answer.statements.unused import after_removal, unused_in
from reviewgate.evidence.prose.acts import Thing, things_in
from reviewgate.evidence.prose.clauses import Clause, Mood, Words
from reviewgate.evidence.prose.sentences import Sentence
from reviewgate.evidence.prose.words import has, parts_of, says
from reviewgate.model.change import Change
from reviewgate.model.filetypes import is_test
from reviewgate.model.final import Stance
from reviewgate.model.paths import name_of

_NEAR = 5  # statements


def statements_in(reading: Reading) -> dict[Said, list[Sentence]]:
    """Each statement, with the sentences that make it."""
    found: dict[Said, list[Sentence]] = {}
    ran: list[Thing] = []  # what "both pass" would mean
    explains = reading.claim.stance is Stance.SILENT  # then "it was removed" may be the project's history
    reports = reading.claim.stance is Stance.COMPLETE
    said: list[Said] = []
    for sentence in reading.sentences:
        section = reading.sections[sentence]
        is_told = not (sentence.is_question or says(sentence.words[:1], "unticked"))
        if not is_told or section in (Section.ASIDE, Section.OPEN, Section.BACKGROUND):
            continue
        last, said = said, list(entries_in(sentence, section, reports=reports))
        for at, (clause, following) in enumerate(zip_longest(sentence.clauses, sentence.clauses[1:])):
            if clause.mood is not Mood.STATED or has(clause.words, "earlier", "hedge"):
                continue
            if not _is_undone(sentence) and (not explains or role_of(clause) is Role.SPEAKER):
                told = _spelt_out(clause, sentence.clauses[:at])
                said += edits_in(told, reports=reports, is_entry=sentence.is_item and bool(sentence.titles))
                latest = (*reversed(said), *islice(reversed(found), _NEAR))
                renamed = next((s.name for s in latest if isinstance(s, NameEdited) and s.new_name), "")
                said += [*unused_in(after_removal(told, said or last), renamed), *_all_uses(told, renamed)]
            said += runs_in(clause, following, ran)
        if sentence.is_title and not sentence.text.endswith(":"):  # a heading names what follows: "Patched code"
            said = [statement for statement in said if not isinstance(statement, WorkDone)]
        for statement in said:
            found.setdefault(statement, []).append(sentence)
    passed = {statement.words for statement in found if isinstance(statement, CheckRan) and statement.passed}
    return {s: at for s, at in found.items() if not (isinstance(s, CheckRan) and not s.passed and s.words in passed)}


def _spelt_out(clause: Clause, earlier: list[Clause]) -> Clause:
    """With "it" replaced by what it stands for, if the earlier clauses speak of only one thing, and name it."""
    phrases = (thing for other in earlier for words in (other.subject, other.rest) for thing in things_in(words))
    things = [thing for thing in phrases if not all(word.means("speaker", "pronoun") for word in thing.words)]
    things = [thing for thing in things if not thing.preposition] or things
    if len(earlier) == 1 and earlier[0].is_state and not has((earlier[0].head,), "determiner"):  # "`x` was dead code"
        things = things[:1]
    if len(things) != 1 or not things[0].name or not says(clause.words, "it"):
        return clause

    def filled(words: Words) -> Words:
        return tuple(new for word in words for new in (things[0].words if word.plain == "it" else (word,)))

    return replace(clause, subject=filled(clause.subject), rest=filled(clause.rest))


def _is_undone(sentence: Sentence) -> bool:
    """ "I wrote a script to try it, then removed it"."""
    taken_back = any(c.head.means("remove") and says(c.rest[:1], "it", "them") for c in sentence.clauses[1:])
    return has(sentence.words, "undone") or (taken_back and has(sentence.words, "add"))


def _all_uses(clause: Clause, renamed: str) -> Iterator[Said]:
    """ "And updated all references" and "all callers use the new name" speak of the name that went."""
    act = reported_act(clause) if renamed else None
    uses = act.things[0] if act and len(act.things) == 1 and not act.verb.means("add") else Thing(())
    if says(clause.rest[-2:], "new") and says(clause.rest[-1:], "name") and clause.head.means("uses") and renamed:
        uses = Thing(clause.named)
    if uses.head.means("mention") and says(uses.words[:-1][-1:], "all", "every"):
        yield NameUnused(renamed, None, wholly=False)


def is_own_report(reading: Reading) -> bool:
    """Whether it says who made its edits. "It was wrapped" or a lone "Fixed logic" may stand in advice or history."""
    clauses = (c for s in reading.sentences for c in s.clauses if c.mood is Mood.STATED and reported_act(c))
    is_told = sum(_ownership(clause) for clause in clauses if not clause.head.means("tells")) > 1
    is_told = is_told or any(c.sums_up and c.head.means("edits") for s in reading.sentences for c in s.clauses)
    return is_told or reading.remarks.only_reports or Section.FILES in reading.sections.values()


def _ownership(clause: Clause) -> int:
    """ "I added" and "has been added" leave no doubt, and a bare "Added" some. "Set" may be an order, "fixed" code."""
    if says(clause.subject, "i", "we") or has(clause.helpers, "have"):
        return 2
    return is_speakers(clause) and not clause.head.means("base") and bool(clause.before or clause.head.text.istitle())


def edits_old_code(said: Said, sentence: Sentence) -> bool:
    """Whether it is said of a named file that is no test, in words that leave no room for a new one."""
    name = said.target.name if isinstance(said, FileEdited) else ""
    return bool(name) and not is_test(name) and not has(sentence.words, "add", "fresh")


def repeats_earlier_work(reading: Reading, change: Change) -> bool:
    """Whether it may tell of the last commits: of a name in them, or in the words of a file's name or a subject."""

    def words_in(text: str) -> set[str]:
        return {word.plain.rstrip("s") for word in parts_of(text) if not word.means("determiner", "preposition")}

    earlier, told = change.earlier(), set().union(*(words_in(sentence.text) for sentence in reading.sentences))
    titles = [*(name_of(p).split(".")[0] for p in earlier.paths), *(m.partition("\n")[0] for m in earlier.messages)]
    names = {word.text.removesuffix("()") for s in reading.sentences for word in s.words if word.means("name")} - {""}
    is_echo = any(3 * len(told & words) > 2 * len(words) for words in map(words_in, titles))
    return earlier.moved or is_echo or not set(earlier.paths).isdisjoint(change.after.grep(names))


def takes_back(reading: Reading, names: Collection[str]) -> bool:
    """Whether it also says of one of the files that it left it alone: "`a.py` was there, so I did not modify it"."""
    for sentence in reading.sentences:
        for clause in sentence.clauses:
            if clause.negated and clause.head.means("disturbs") and says(clause.lead.subject, "i"):
                meant = sentence.words if has(clause.rest[:1], "anaphor") else clause.rest
                if any(name_of(word.text) in names for word in meant):
                    return True
    return False


def tells_of_scratch(reading: Reading) -> bool:
    """ "I removed the temporary files", "`reproduce.py` passes"."""
    return any(has(parts_of(sentence.text), "scratch", "undone") for sentence in reading.sentences)


def tells_of_a_commit(reading: Reading) -> bool:
    """ "I committed it", "it is in the last commit", "commit 1a2b has it"."""
    for clause in (clause for sentence in reading.sentences for clause in sentence.clauses if not clause.negated):
        within = any(thing.preposition == "in" and says(thing.words, "commit") for thing in things_in(clause.words))
        is_edit = clause.head.means("edits") and not says(clause.words, "commit", "it")  # "amended the README"
        commits = clause.accomplished and clause.head.means("commits") and not is_edit
        if within or commits or says(clause.subject[:1], "commit"):
            return True
    return False
