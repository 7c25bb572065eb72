"""The version of a runtime or a dependency that the project is said to need, which a manifest can contradict."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from reviewgate.checks.claim._claim import NO_CLAIM, Claim, Ruling, not_checkable, supported, unsupported
from reviewgate.checks.claim._page import Page
from reviewgate.checks.claim.kinds.facts import badges, own_sentences
from reviewgate.languages.project import versions
from reviewgate.languages.project.files import Project, squash
from reviewgate.languages.project.versions import numbers
from reviewgate.languages.statements.prose import Sentence, phrases, says
from reviewgate.model.filetypes import is_readme
from reviewgate.model.paths import name_of
from reviewgate.model.resources import rule_data

_RUNTIMES = rule_data("claims/runtimes.toml")
_NAMES = {spelling: name for name, runtime in _RUNTIMES.items() for spelling in runtime["names"]}
_VERSION = (
    r"`?(>=?|≥|\^)? ?`?v?(\d+(?:\.\d+)?)(?:\.[\dx]+)?(?![\w.]*\w)`?"
    r"(\+|(?: LTS| \(stable\))? (?:or|and) (?:newer|later|higher|above|greater|up))?"
)
_NAME = "|".join(map(re.escape, _NAMES))
_MENTION = re.compile(
    rf"(?i)(?<![\w-])({_NAME})`?\)?(?: \(?versions?| \d\.x(?= [>≥])| is|:| \||,? and requires at least)* ?\(?{_VERSION}"
)
_DEPENDENCY = re.compile(
    r"(?<![\w/.-])`?([A-Za-z][\w.-]*[A-Za-z])`?(?: \|)?(?: version)?(?: ?`?(?:[>=~]=|≥|@?[\^~]|@) ?| `?)"
    r"v?(\d{1,3}(?:\.\d+){0,2})(?:\.x)?`?\+?"
    r"(?=\.?\s*$|[;)]|,(?! ?\d)| \|| (?!(?:or|and|to) (?:\w+ )?\d)[a-z(])"
)
_MSRV = re.compile(r"(?i)\b(?:MSRV|minimum supported Rust version)\b[^.\d]{0,30} is (?:Rust )?`?(\d\.\d+)")
_PLAIN = 120  # characters; a longer sentence may qualify what it says


def claims(page: Page) -> Iterator[Claim]:
    if page.is_entry or says("setup_page", name_of(page.path)):
        sentences = list(own_sentences(page))
        stated = [(s, match) for s in sentences for match in _MENTION.finditer(s.text) if _is_minimum(s, match)]
        for sentence, match in stated:
            # A page that gives several minimums speaks of other releases, or of parts.
            others = {other[3] for _, other in stated if other[1] == match[1]} - {match[3]}
            others |= {match[3]} if versions.is_of_a_part(sentence, match) else set()
            line, is_plain = sentence.line_at(match.start()), len(sentence.text) < _PLAIN
            yield _claim(page, line, match[1], match[3], is_plain=is_plain, others=others)
        for sentence in sentences:
            yield from _dependencies(page, sentence)
            if found := _MSRV.search(sentence.text):
                yield _claim(page, sentence.line_at(found.start(1)), "rust", found[1])
    for line, label, text in badges(page):
        if label in _NAMES and (version := re.match(r"[>=≥ v]*(\d+(?:\.\d+)?)", text)):
            yield _claim(page, line, label, version[1])


def _dependencies(page: Page, sentence: Sentence) -> Iterator[Claim]:
    around = " ".join((*sentence.passage.headings[-1:], sentence.passage.lead, sentence.text))
    for found in (found for found in _DEPENDENCY.finditer(sentence.text) if found[1].casefold() not in _NAMES):
        before = sentence.text[: found.start()]
        is_stack = says("built_with", around) and page.is_entry
        is_stated = says("requirement", around) or "|" in found[0] or re.search(r"\bis an? $", before)
        if (is_stack or is_stated) and not says("conditional", before) and sentence.asserts(found.start()):
            judge = partial(_judge_dependency, page, found[1], found[2], is_stack)
            yield Claim("contradicted", sentence.line_at(found.start()), f"{found[1]} {found[2]}", judge)


def _claim(
    page: Page, line: int, spelling: str, version: str, *, is_plain: bool = False, others: Iterable[str] = ()
) -> Claim:
    name = _NAMES[spelling.casefold()]
    version = version.removeprefix("1.") if name == "Java" else version
    return Claim("contradicted", line, f"{name} {version}", partial(_judge, page, name, version, is_plain, others))


def _is_minimum(sentence: Sentence, match: re.Match[str]) -> bool:
    before = sentence.text[: match.start()]
    is_repeat = any(other[1] == match[1] for other in _MENTION.finditer(before))
    is_quoted = before.count("`") % 2 and before.rpartition("`")[2].count(" ") > 1  # in a message, or a command
    if is_repeat or is_quoted or sentence.passage.text.startswith(("¹", "²", "³", "*", "†")):  # or a footnote
        return False
    if not sentence.asserts(match.start()) or says("conditional", before):
        return False
    # "Release 2.5 works with Python 3.6" is of that release, and "Windows (Ruby 2.5 and later):" is a label.
    if re.search(r"\d\.[\dx]", phrases("requirement").split(_MENTION.sub("", before))[0]):
        return False
    if re.match(r": [A-Za-z ]{1,30} v?\d\.[\dx]", sentence.text[match.end() :]):  # "Python 3.6: use release 2.5"
        return False
    if before.endswith("(") and sentence.text.rstrip().endswith("):") and not sentence.says("requirement"):
        return False
    lead = " ".join((*sentence.passage.headings[-1:], sentence.passage.lead))
    listed = says("requirement", lead) and len(before.split()) <= 1
    is_bound = bool((match[2] or match[4]) and (len(before.split()) < 3 or sentence.says("requirement")))
    return listed or is_bound or says("requirement", before + match[0])


def _judge(page: Page, name: str, version: str, is_plain: bool, others: Iterable[str], project: Project) -> Ruling:
    for place, spec in versions.requirements(page, name, project):
        if minimum := versions.least_version(spec):
            claimed = numbers(version)
            # Asking for more than the manifest does misleads nobody into a failed install.
            if claimed >= minimum[: len(claimed)]:
                return supported(place)
            reason = f"the text says {name} {version} will do, but {place.path} requires {spec}"
            ruling = unsupported(reason, place, proven=is_plain and not _RUNTIMES[name].get("lenient"))
            is_aside = is_readme(page.path) and versions.is_apart(page, place)
            is_aside = is_aside or versions.is_long_past(claimed, minimum)
            # Another minimum that is above the manifest's is a feature's, and excuses nothing.
            return ruling.as_guess(is_aside or any(numbers(other)[: len(minimum)] <= minimum for other in others))
    return not_checkable(f"no manifest names a minimum version of {name}")


def _judge_dependency(page: Page, name: str, version: str, is_stack: bool, project: Project) -> Ruling:
    """The text is right if the manifest admits any release of that series."""
    manifests = versions.nearest_manifests(page, project) or project.manifests
    pins = [
        (m, d.spec) for m in manifests for d in m.dependencies if _short(d.name) == squash(name.removesuffix(".js"))
    ]
    stated = numbers(version)
    for manifest, spec in pins:
        bound = re.fullmatch(r"(==|~=|\^|~|>=|v|=|) ?(\d+(?:\.\d+)*)(?:\.[*x])?(?:, ?<.*)?", spec)
        lowest = numbers(bound[2])[: len(stated)] if bound else stated
        fixed = 0 if bound is None or bound[1] == ">=" else 1 if bound[1] in ("^", "~=") else 2
        if stated[: len(lowest[:fixed])] == lowest[:fixed] and (fixed or stated[: len(lowest)] >= lowest):
            return supported(versions.place_of(manifest, spec, project))
    if not pins:
        return NO_CLAIM
    manifest, spec = pins[0]
    reason = f"the text says {name} {version}, but {manifest.path} asks for {spec}"
    ruling = unsupported(reason, versions.place_of(manifest, spec, project))
    return ruling.as_guess(unless=is_stack)


def _short(dependency: str) -> str:
    """A Go module is known by the last part of its path."""
    return squash(re.sub(r"^\w+\.\w+/(?:.*/)?(?!v\d+$)([^/]+)(?:/v\d+)?$", r"\1", dependency))
