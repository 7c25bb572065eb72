"""What a document says of the present: its sentences, inline code, commands and samples, and what they define."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache, cached_property, partial

from reviewgate.languages.docs.model import CodeBlock, Document, Link, Passage
from reviewgate.languages.docs.samples import Sample, samples_in, source_of
from reviewgate.languages.formats.nodes import Node, every_node
from reviewgate.languages.links.words import Role, occurrences
from reviewgate.languages.occurrences import present
from reviewgate.languages.statements.prose import Sentence, Span, is_dated, prose, says, sentences, spans
from reviewgate.languages.statements.sessions import SHELLS, Invocation, read_sessions
from reviewgate.model.filetypes import is_instructions, is_readme, language_named
from reviewgate.model.paths import ancestors, folder_of, name_of
from reviewgate.model.tree import File

_FILE_NAME = re.compile(r"[\w@.][\w@./-]*")
_WORD = re.compile(r"(?:\$(?=[a-z]))?[^\W\d][\w$]*")
_INLINE = re.compile(r"`+([^`\n]+)`+")
_OUTDATED = re.compile(r"(?i)(#|//) *(before|old|bad|wrong|don't|deprecated|❌|v\d)|ImportError|ModuleNotFound")
_FAILS = re.compile(r"Traceback|(?:Attribute|Type)Error|compile_fail|ts-expect-error")
_UNQUOTED = re.compile(
    r"(?:--\w[\w-]+|[\w.]{0,60}(?:\b[a-z]+[A-Z]|[A-Za-z]_[A-Za-z])[\w.]{0,60}(?:\(.*\))?|[\w.]{1,60}\(.*\))"
    r"(?=$|:| [|–—-] )"
)
_DATA = {name: f"sample.{name}" for name in ("toml", "yaml", "yml", "json", "jsonc", "ini", "cfg", "properties")}
_DATA |= {"env": ".env", "dotenv": ".env"}
_MOST_BLOCKS = 100  # that are read for one name
_LEAD = 4  # lines
_AROUND = 12  # lines
_COPIERS = ("cp", "mv", "ln", "copy", "install", "scp")
_MAKERS = ("mkdir", "touch", "tee", "wget", "curl", "unzip", "tar", "virtualenv", "nano", "vim", "vi")
_IMPORTED = re.compile(r"(?<!\S)@([\w./-]+\.md)\b")  # how an agent's instructions take in another file
_SNIPPET = re.compile(r"""^\s*-+8<-+ ["']([\w./-]+)["':]""")
_OUTPUT_FLAG = re.compile(r"-[oO]|--(?:out|dest|target|save|report|export|log|write)[\w-]*")


class Reading:
    def __init__(
        self, file: File, document: Document, focus: Collection[int] | None = None, added: Collection[int] = ()
    ) -> None:
        """With `focus`, only the passages at those lines and the code of their sections are read."""
        self.file = file
        self.path = file.path
        self.folder = folder_of(file.path)
        self.folders = ancestors(file.path)  # where a relative path may start
        self.document = document
        self._headings = [block.line for block in document.blocks if isinstance(block, Passage) and block.heading]
        self._focus = None if focus is None else set(map(self.section_of, focus))
        self._lines, self.added = frozenset(focus or ()), added
        self._source = cache(partial(source_of, self.folder))
        self._defined: dict[tuple[str, bool], bool] = {}

    def section_of(self, line: int) -> int:
        return bisect(self._headings, line)

    @cached_property
    def cloning_links(self) -> list[Link]:
        return [link for link in self.document.links if link.context.startswith(("Clone ", "Fork "))]

    def is_read(self, line: int) -> bool:
        return self._focus is None or self.section_of(line) in self._focus

    def keeps(self, word: str, beside: int | None = None) -> bool:
        """Whether a line other than the `added` ones has the word; perhaps only in the section of the line `beside`."""
        lines = (n for n, text in enumerate(self.file.lines, 1) if word in text and present(text.encode(), [word]))
        return any(n not in self.added and self.section_of(n) == self.section_of(beside or n) for n in lines)

    def _position(self, line: int) -> int:
        """That of the last block that starts at or above the line; -1 above the first."""
        return bisect(self.document.blocks, line, key=lambda block: block.line) - 1

    def block_at(self, line: int) -> Passage | CodeBlock | None:
        at = self._position(line)
        return self.document.blocks[at] if at >= 0 else None

    def is_code(self, line: int) -> bool:
        return isinstance(block := self.block_at(line), CodeBlock) and line in block.span

    def is_in_sample(self, line: int) -> bool:
        """Whether the line is in a fence. What is only indented may be the body of a generator's own directive."""
        opening = self.file.line(block.line - 1) if (block := self.block_at(line)) else ""
        return self.is_code(line) and opening.lstrip().startswith(("```", "~~~"))

    def company(self, line: int) -> set[str]:
        """The names in the code and the inline code around this line, within its section."""
        found: list[str] = []
        for n in range(max(line - _AROUND, 1), line + _AROUND):
            if self.section_of(n) == self.section_of(line) and (block := self.block_at(n)):
                text = self.file.line(n)
                found += [text] if isinstance(block, CodeBlock) else _INLINE.findall(text)
        return {word for word in re.findall(r"\w+(?:-\w+)*", " ".join(found)) if len(word) > 3}

    @cached_property
    def _current(self) -> dict[int, Passage | CodeBlock]:
        """The blocks that speak of the present, by their positions."""
        blocks = self.document.blocks
        title = next((block.headings[0] for block in blocks if block.headings), "") if is_readme(self.path) else ""
        return {n: block for n, block in enumerate(blocks) if not is_dated(block, title)}

    def is_current(self, line: int) -> bool:
        """Whether the passage at this line speaks of the present."""
        at = self._position(line)
        return at < 0 or (at in self._current and not says("past", prose(self._current[at].text)))

    def is_dated(self, line: int) -> bool:
        """Whether it is in a section on the past or the future."""
        at = self._position(line)
        return at >= 0 and at not in self._current

    def is_current_at(self, line: int, before: str) -> bool:
        """The same for one place in a line, `before` which that text stands. Only its own sentence counts."""
        at = self._position(line)
        if not isinstance(block := self._current.get(at), Passage):
            return block is not None or at < 0
        above = " ".join(map(self.file.line, range(block.line, line)))
        said = f"{above} {before}".rpartition(". ")[2] + self.file.line(line)[len(before) :].partition(". ")[0]
        return not says("past", prose(said))

    @cached_property
    def all_code(self) -> list[CodeBlock]:
        return [block for block in self._current.values() if isinstance(block, CodeBlock)]

    @cached_property
    def code_blocks(self) -> list[CodeBlock]:
        return [block for block in self.all_code if self.is_read(block.line)]

    @cached_property
    def sentences(self) -> list[Sentence]:
        passages = [block for block in self._current.values() if isinstance(block, Passage)]
        if self._focus is not None:  # with the rest of their lists, and all headings
            read = {item.group or item.line for item in passages if self._is_near(item)}
            passages = [item for item in passages if item.heading or (item.group or item.line) in read]
        return [sentence for item in passages for sentence in sentences(item)]

    def _is_near(self, passage: Passage) -> bool:
        """Whether the focus is in it, or in the heading or lead above it."""
        return not self._lines.isdisjoint(range(passage.line - _LEAD, passage.line_at(len(passage.text)) + 1))

    def plain_lines(self) -> Iterator[tuple[int, str]]:
        """Those of its passages, without their inline code."""
        passages = dict.fromkeys(sentence.passage for sentence in self.sentences)
        return (line for item in passages for line in enumerate(map(prose, item.text.split("\n")), item.line))

    @cached_property
    def spans(self) -> list[Span]:
        return [span for sentence in self.sentences if "`" in sentence.text for span in spans(sentence)]

    @cached_property
    def unquoted(self) -> list[Span]:
        """The headings and items that open with a name in the style of code, read as though it were inline code."""
        firsts = (item for item in self.sentences if not item.offset and (item.passage.heading or item.passage.group))
        found = ((item, match) for item in firsts if (match := _UNQUOTED.match(item.text.rstrip())))
        return [
            Span(match[0], 0, item._replace(text=f"`{match[0]}`{item.text[match.end() :]}")) for item, match in found
        ]

    @cached_property
    def invocations(self) -> list[Invocation]:
        return read_sessions(self.code_blocks, self.spans)

    @cached_property
    def all_invocations(self) -> list[Invocation]:
        return self.invocations if self._focus is None else read_sessions(self.all_code, self.spans)

    @cached_property
    def samples(self) -> list[Sample]:
        last = max((block.line for block in self.code_blocks if self._source(block)), default=0)
        blocks = (block for block in self.all_code if block.line <= last and _is_meant_to_work(block))
        return list(samples_in(((block, self._source(block)) for block in blocks), self.is_read))

    @cached_property
    def settings(self) -> list[tuple[CodeBlock, Node]]:
        """Every value in its samples of data files. A node's lines count from the start of its block."""
        blocks = (block for block in self.code_blocks if block.language in _DATA)
        files = ((block, File.of(_DATA[block.language], block.text.encode())) for block in blocks)
        return [(block, node) for block, file in files for _, node in every_node(file)]

    @cached_property
    def code_words(self) -> Counter[str]:
        """How often each word stands in its blocks of code."""
        return Counter(word for block in self.all_code for word in _WORD.findall(block.text))

    @cached_property
    def words(self) -> set[str]:
        """Those in its blocks of code and its inline code."""
        return {*self.code_words, *_WORD.findall(" ".join(_INLINE.findall(self.file.text)))}

    def words_near(self, name: str) -> set[str]:
        """Its words with the name's first letter, and with the same letters in any order but for one."""
        if name[0] not in self._by_letters:
            index = self._by_letters[name[0]] = {}
            for word in (word for word in self.words if word[0] == name[0]):
                for letters in _letters(word):
                    index.setdefault(letters, []).append(word)
        return {word for letters in _letters(name) for word in self._by_letters[name[0]].get(letters, ())}

    @cached_property
    def _by_letters(self) -> dict[str, dict[str, list[str]]]:
        return {}

    def binds(self, name: str) -> bool:
        """Whether a sample has a function, a type or a variable of its own by this name. An import is none."""
        return any(binding(name).search(block.text) for block in self._blocks_with.get(name, [])[:_MOST_BLOCKS])

    def inclusions(self) -> Iterator[tuple[int, str]]:
        """The files that an agent's instructions, or a MkDocs page, take in, each with its line."""
        pattern = _IMPORTED if is_instructions(self.path) else _SNIPPET
        lines = (item for block in self.document.blocks for item in enumerate(block.text.split("\n"), block.line))
        return ((n, path) for n, text in lines if "@" in text or "8<" in text for path in pattern.findall(prose(text)))

    def defines(self, name: str, *, keys: bool = True) -> bool:
        """Whether a sample on the page defines the name, or gives it a value as a key."""
        if (name, keys) not in self._defined:
            blocks = self._blocks_with.get(name, [])[:_MOST_BLOCKS]
            roles = (Role.DEFINITION, Role.LOCAL, *[Role.KEY] * keys)
            found = (item for file in filter(None, map(self._source, blocks)) for item in occurrences(file, name))
            self._defined[name, keys] = self.binds(name) or any(item.role in roles for item in found)
        return self._defined[name, keys]

    @cached_property
    def _blocks_with(self) -> dict[str, list[CodeBlock]]:
        found: dict[str, list[CodeBlock]] = {}
        for block in self.all_code:
            for word in set(_WORD.findall(block.text)):
                found.setdefault(word, []).append(block)
        return found

    def shows(self, name: str) -> bool:
        """Whether a sample of code or settings on the page defines `name`, as a tutorial's does."""
        spelling = "[-_]".join(map(re.escape, name.lstrip("-").split("-")))
        word = re.compile(rf"(?:[\"']-*|def ){spelling}[\"'(]|env\.{spelling}\b")
        return any(
            word.search(block.text) for block in self.all_code if language_named(block.language) not in (None, "bash")
        )

    def labels(self, name: str) -> bool:
        """Whether a sample, which may be a fragment, has the name as a key or a target."""
        label = re.compile(rf'(?m)(?:^[ \t]*|"){re.escape(name)}"?:')
        return any(label.search(block.text) for block in self.code_blocks if block.language not in SHELLS)

    def expands(self, variable: str) -> bool:
        """Whether the page's own commands use the variable."""
        return any(re.search(rf"\$\{{?{variable}\b", block.text) for block in self.all_code)

    def creates(self, path: str) -> bool:
        """Whether the reader, or a command shown, makes this path or a folder above it."""
        parts = path.strip("/").removeprefix("./").split("/")
        folders = {"/".join(parts[:count]) + "/" for count in range(1, len(parts))}
        return parts[-1] in self._created or not folders.isdisjoint(self._created)

    @cached_property
    def _created(self) -> set[str]:
        """The last part of each created path; and the whole of it, with a slash, in case it is a folder."""
        paths = [span.code for span in self.spans if _is_created(span)]
        for block in self.all_code:
            caption = block.lines[0] if re.fullmatch(r"(#|//|--|/\*|<!--) *(\w+: *)?\S+( \S+)?", block.lines[0]) else ""
            paths += _FILE_NAME.findall(f"{block.title} {caption}")
        for call in self.all_invocations:
            paths += _outputs(call)
        names = {path.strip("/").removeprefix("./") for path in paths}
        return {name_of(name) for name in names} | {name + "/" for name in names}


def binding(name: str) -> re.Pattern[str]:
    """What defines the name in most languages, for a sample that cannot be parsed."""
    return re.compile(rf"\b(?:class|def|func|function|fn|const|let|var|type|interface|struct|as) {re.escape(name)}\b")


def _is_meant_to_work(block: CodeBlock) -> bool:
    lead = prose(block.lead.rpartition(". ")[2])
    if _OUTDATED.search(block.text) or _FAILS.search(f"{block.title} {block.text}"):
        return False
    return not (says("past", lead) or says("warns_off", lead) or re.fullmatch(r"(?i)\W*before\W*", lead))


def _is_created(span: Span) -> bool:
    """`a.toml` in "create `a.toml`" and "`a.toml` is generated", but not in "`a.py` writes the report"."""
    before = span.before[-120:]
    if re.search(r"(?i)\b(copy|copies|copying|rename|from|by|with|using|see|run)( the)?( file| script)? $", before):
        return False
    passive = re.match(
        r"[^`]{0,20}?(?:\b(?:is|are|be|gets?)\b|\(|[|:–—-]) *(?:\w+ )?([\w-]+(?:ed|en)\b|output)", span.after
    )
    return says("created", re.sub(r"`[^`]*`", "``", before)) or bool(passive and says("created", passive[1]))


def _outputs(call: Invocation) -> list[str]:
    words = call.words
    found = list(call.writes)
    if words and words[0] in _COPIERS:
        found.append(words[-1])
    elif (words and words[0] in _MAKERS) or "venv" in words:
        found += words[1:]
    for flag, following in zip(words, (*words[1:], ""), strict=False):
        name, _, value = flag.partition("=")
        if _OUTPUT_FLAG.fullmatch(name):
            found.append(value or following)
    return found


def _letters(word: str) -> set[str]:
    """Its letters in the alphabet's order: all of them, and all but each one."""
    letters = "".join(sorted(word))
    return {letters, *(letters.replace(letter, "", 1) for letter in set(letters))}
