"""What a document holds, whatever its markup."""

from typing import NamedTuple


class Link(NamedTuple):
    line: int
    target: str
    image: bool = False
    context: str = ""  # the text around it
    source: bool = False  # it names a file of the site's source, and not an address on the built site


class Passage(NamedTuple):
    """A paragraph, list item, heading or table row, without markup. Code spans keep single backticks."""

    line: int
    text: str  # keeps its line breaks; a row's cells are joined by " | "
    headings: tuple[str, ...]  # of the sections that hold it, outermost first
    lead: str = ""  # what introduces its list or table, and the table's header
    group: int = 0  # shared by the items of one list or the rows of one table; 0 elsewhere
    heading: bool = False

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)


class CodeBlock(NamedTuple):
    line: int  # of its first line of code
    lines: tuple[str, ...]
    language: str
    headings: tuple[str, ...]
    lead: str  # the passage before it
    title: str = ""  # what follows the language, such as a file's name

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


class Document(NamedTuple):
    blocks: tuple[Passage | CodeBlock, ...]
    links: tuple[Link, ...]
    anchors: dict[str, int]  # as GitHub names them, in lower case, with their lines
    front_matter: bool = False
    includes: bool = False  # a site generator adds content, and so anchors, that are not in the file


class Outline:
    """Collects a document's parts in order, and keeps track of the open sections."""

    def __init__(self) -> None:
        self.blocks: list[Passage | CodeBlock] = []
        self.links: list[Link] = []
        self.anchors: dict[str, int] = {}
        self.last = ""  # the latest passage of this section
        self._sections: list[tuple[int, str]] = []
        self._repeats: dict[str, int] = {}

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(title for _, title in self._sections)

    def heading(self, line: int, level: int, title: str) -> None:
        self._sections = [*(section for section in self._sections if section[0] < level), (level, title.strip())]
        name = slug(title)
        count = self._repeats[name] = self._repeats.get(name, -1) + 1
        self.anchors.setdefault(f"{name}-{count}" if count else name, line)
        self.blocks.append(Passage(line, title, self.headings, heading=True))
        self.last = ""

    def passage(self, line: int, text: str, lead: str = "", group: int = 0) -> None:
        if text.strip():
            self.blocks.append(Passage(line, text, self.headings, lead, group))
            self.last = text

    def code(self, line: int, lines: list[str], language: str, title: str = "") -> None:
        self.blocks.append(CodeBlock(line, tuple(lines), language.lower(), self.headings, self.last, title))

    def finish(self, *, front_matter: bool = False, includes: bool = False) -> Document:
        return Document(tuple(self.blocks), tuple(dict.fromkeys(self.links)), self.anchors, front_matter, includes)


def slug(title: str) -> str:
    """The anchor that GitHub gives a heading."""
    from unicodedata import category

    kept = (char for char in title.lower() if char in " -_" or category(char)[0] in "LNM")
    return "".join(kept).replace(" ", "-")
