"""The paths in source code's strings, and in settings that have no parser here."""

import re
from collections.abc import Collection, Iterator

from reviewgate.languages.comments import is_comment
from reviewgate.languages.links import code
from reviewgate.languages.links.model import known
from reviewgate.languages.pathrefs.mentions import Mention, Use, has_part, looks_like_path, words_naming
from reviewgate.model.filetypes import settings_language
from reviewgate.model.paths import ancestors, folder_of
from reviewgate.model.tree import File, per_file

_BESIDE = re.compile(r"""(?:include_(?:str|bytes)!\(|go:embed (?:\S+ )*|require_relative[ (]*)["']?$""")
_HEADER = re.compile(r"""# *include *"$""")
_HERE = re.compile(r"""(?:__DIR__|__dirname) *[.+] *["']$""")
_READS = re.compile(r"(?i)open|read|load|path|join|resolve|require|include|run|exec|spawn|call|src=|href=|url\(|import")
_JOINED_STRINGS = re.compile(r"""(?<=[\w.])["']\s*[/,]\s*["'](?=[\w.])""")
_LONGEST = 4000


def in_source(file: File, names: Collection[str]) -> Iterator[Mention]:
    own, above = [folder_of(file.path)], ancestors(file.path)
    for number, line in enumerate(file.lines, 1):
        if len(line) > _LONGEST or line.lstrip().startswith(">>>"):
            continue
        if (ruby := re.search(r"""require_relative[ (]*["']([\w./-]+)""", line)) and has_part(f"{ruby[1]}.rb", names):
            yield from [] if is_comment(file, number) else [Mention(number, [f"{ruby[1]}.rb"], Use.NEEDS, own, True)]
        if not any(words_naming(line, names)):
            continue
        joined = _JOINED_STRINGS.sub("/", line) if re.search(r"""(?i)join\(|resolve\(|["'] */ *["']""", line) else line
        for word in words_naming(joined, names):
            before, after = joined[: word.start()], joined[word.end() :]
            if "go:embed" not in before and is_comment(file, number, min(word.start(), len(line) - 1)):
                continue
            if _BESIDE.search(before) or _HEADER.search(before):
                yield Mention(number, [word[0]], Use.NEEDS, own if _BESIDE.search(before) else above, "#" not in before)
            elif use := _in_string(before, word[0], after):
                use, is_here = Use.MAKES if (word[0], number) in _written(file) else use, _HERE.search(before)
                yield Mention(
                    number, [word[0].lstrip("/") if is_here else word[0]], use, own if is_here else above, False
                )


@per_file
def _written(file: File) -> set[tuple[str, int]]:
    """The strings, with their lines, that a call which writes is given as an argument or as an option in one."""
    given = (part for call in code.calls(file, like=_writes) for part in (call, *call.arguments))
    return {(value.string, value.line) for part in given for value in (part, *(pair.value for pair in part.pairs))}


def _writes(text: str) -> bool:
    return any(word in text.lower() for word in known("writing_words"))


def _in_string(before: str, word: str, after: str) -> Use | None:
    quoted = before.endswith(("'", '"', "`")) and after.startswith(before[-1])
    in_command = re.search(r"""["'](?:python3?|bash|sh|node) $""", before)
    if not (quoted or in_command) or "." not in word.lstrip("./"):
        return None
    if _writes(before + after) or re.search(r""", *["'][wax]b?["']""", after):  # a mode of `open`
        return Use.MAKES
    if re.search(r"""(?:\bfrom|\bimport|require|mock)[ (]*["']$""", before) and re.search(
        r"\.(?:[cm]?[jt]sx?|vue|svelte)$", word
    ):
        return None  # an import, which the rules for code resolve
    return Use.LISTS if "/" in word or _READS.search(before) else None


def in_lines(file: File, names: Collection[str]) -> Iterator[Mention]:
    is_manifest = settings_language(file.path) is not None
    for number, line in enumerate(file.lines, 1):
        for word in words_naming(line, names):
            before = line[: word.start()]
            if looks_like_path(word[0]) and not re.search("(?i)exclu|ignor|prune", before):
                use = Use.NEEDS if before.strip() in ("-r", "-c") else Use.LISTS
                folders = [folder_of(file.path)] if is_manifest else ancestors(file.path)
                if not is_comment(file, number, word.start()):
                    yield Mention(number, [word[0]], use, folders, is_manifest)
