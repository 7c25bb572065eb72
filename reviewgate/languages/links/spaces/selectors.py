"""What ties markup, scripts and stylesheets together: ids, classes, `data-` attributes and CSS variables."""

import re
from collections.abc import Iterable, Iterator, Sequence

from reviewgate.languages.formats import css, templates
from reviewgate.languages.formats.html import Element
from reviewgate.languages.links import code
from reviewgate.languages.links.index import Index
from reviewgate.languages.links.model import HOLE, Declares, Space, Uses, is_distinctive
from reviewgate.model.filetypes import COMPONENTS, is_test
from reviewgate.model.paths import folder_of, join
from reviewgate.model.tree import File

_TEST_IDS = ("data-testid", "data-test-id", "data-test", "data-cy")
_SIGNS = {"id": "#", "class": ".", "className": ".", **dict.fromkeys(_TEST_IDS, "@")}
_SELECTS = (
    *("querySelector", "querySelectorAll", "closest", "matches", "$", "$$", "jQuery", "locator", "waitForSelector"),
)
_FINDS = {"getElementById": "#", "getElementsByClassName": ".", "hasClass": "."}
_NAMES_AN_ID = ("for", "htmlFor", "form", "list", "aria-controls", "aria-labelledby", "aria-describedby")
_HOLDS_A_SELECTOR = ("href", "hx-target", "hx-include", "hx-indicator", "data-target", "data-bs-target")
_LIKE_A_SELECTOR = rb"""["'`](?:[a-z]*#|[.\[])[a-zA-Z]"""
_WORD = r"(?:[^\W\d]|\0)[\w\0-]*"
_FEW_FILES = 2
_ACTS = rf"{code.HOLDS_CODE}|hx-|on|form|popover|command|data-.*(?:toggle|dismiss|action)"
_IDLE = "idle"  # the scope of a button that does nothing unless a script finds it
_STYLE = "style"  # the scope of a stylesheet's selector


class Selectors(Space):
    """A name has its sign: `#id`, `.class` or `@test-id`."""

    name, noun = "selector", "element"
    follows_renames = reports_invented = spelled_freely = repeated = True

    def words(self, name: str) -> list[str]:
        """SCSS may spell only the end of a name, in a rule inside that of its start."""
        word = max(name[1:].split(HOLE), key=len)
        return [word, *(f"&{end}" for end in re.findall(r"(?:__|--)[^\W_]+(?:-[^\W_]+)*$", word))]

    def declarer_words(self, name: str) -> list[str]:
        """A name's end may be computed."""
        start = name[1:].rpartition("-")[0]
        return [*self.words(name), *([f"{start}-"] if len(start) > 2 else ())]

    def spelled(self, name: str) -> str:
        return super().spelled(name).removeprefix("@")

    def declared_in(self, file: File) -> Iterator[Declares]:
        idle = {item.line for element in code.elements(file) if _is_idle(element) for item in element.attributes}
        for sign, text, line in _given_in(file):
            words = (word for word in re.findall(_WORD, text) if word.strip(HOLE))
            yield from (self.declares(file, sign + word, line, _IDLE * (line in idle)) for word in words)

    def used_in(self, file: File) -> Iterator[Uses]:
        selectors = [(text, line, True) for text, line in code.first_strings(file, *_SELECTS)]
        selectors += [(string.string, string.line, False) for string in code.strings(file, _LIKE_A_SELECTOR)]
        by_id = (call for call in code.calls(file, "find_element", "find_elements") if call.argument(0).name == "ID")
        selectors += [(f"#{call.argument(1).string}", call.line, True) for call in by_id]
        for call in code.calls(file, *_FINDS, like=lambda name: name.endswith(("ByTestId", "by_test_id"))):
            yield self.uses(file, _FINDS.get(call.name, "@") + (call.argument(0).string or HOLE), call.line)
        for attribute in code.attributes(file):
            if attribute.name in _NAMES_AN_ID:
                yield from (
                    self.uses(file, f"#{word}", attribute.line, required=False) for word in attribute.text.split()
                )
            elif attribute.name in _HOLDS_A_SELECTOR and attribute.text.startswith("#"):
                selectors.append((attribute.text, attribute.line, attribute.name != "href"))
        for text, line, sure in selectors:
            for key, value, _ in css.selected(text) if {*"</{"}.isdisjoint(text) else ():
                if key in _SIGNS:
                    yield self.uses(file, _SIGNS[key] + value, line, sure=sure or key in _TEST_IDS)
        if sheet := file if file.path.endswith(css.SUFFIXES) else code.page_of(file).style:
            rules = (item for item in css.selected_by_rules(sheet) if item[0] in _SIGNS)
            for key, value, line in rules:  # a library or a script may give a class, but an id is one element's
                is_needed = key == "id" and is_distinctive(value)
                yield self.uses(file, _SIGNS[key] + value, line, _STYLE, required=is_needed, sure=False)

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        return HOLE not in use.name and super().serves(declared, use, index)

    def is_relied_on(self, declared: Declares, index: Index) -> bool:
        """Most classes are given to many elements, and the first of them spares a look at every user."""
        return bool(index.unserved(self, [Uses(*declared[:3])]))

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """The rules of a page that is gone do no harm, and a test that only now names it checks that it is gone."""
        if is_test(use.place.path) and use.name not in index.used_before(self, use.place.path):
            return True
        return bool(serving) or (use.scope == _STYLE and use.required and lost.place.path not in index.tree)

    def is_switch(self, use: Uses, new: Declares, index: Index) -> bool:
        """An element that takes a class with rules of its own has lost no style."""
        return use.scope == _STYLE and any(rule.scope == _STYLE for rule in index.uses(self, [new.name]).near(new))

    def is_understood(self, use: Uses, index: Index) -> bool:
        """Libraries set classes of one word, such as `active`."""
        return (use.name[0] != "." or is_distinctive(use.name)) and super().is_understood(use, index)

    def is_swept(self, use: Uses, lost: Iterable[Declares]) -> bool:
        """A script lets go of an element, or a class loses its rule while the change takes it from some elements."""
        if use.scope != _STYLE:
            return use.required and is_distinctive(use.name)
        is_shared = use.name[0] == "." and use.place.path.endswith(css.SUFFIXES)
        return is_shared and any(link.name == use.name for link in lost)

    def abandoned(self, use: Uses, left: Sequence[Declares]) -> Sequence[Declares]:
        """A class that many files keep is likely to be a library's, whose rule was only overridden."""
        is_own = len({link.place.path for link in left}) <= _FEW_FILES
        return [link for link in left if is_own and (use.scope == _STYLE or link.scope == _IDLE)]

    def is_expected(self, use: Uses, index: Index) -> bool:
        """Libraries make classes, forms make ids that start with `id_`, and widgets add a word to their element's."""
        is_id = use.name[0] == "#" and not use.name.startswith("#id_")
        own = (
            link.name[1:] for link in index.declared_in(self, index.tree.file(use.place.path)) if link.name[0] == "#"
        )
        is_derived = any(
            is_distinctive(id) and f"-{id}-".replace("_", "-") in f"-{use.name[1:]}-".replace("_", "-") for id in own
        )
        return is_id and not is_derived and self.is_own(use, index) and bool(index.are_neighbours_declared(use))

    def is_own(self, use: Uses, index: Index) -> bool:
        return is_distinctive(use.name)


SELECTORS = Selectors()


class ModuleClasses(Space):
    """The classes of a CSS module, which code takes as members of its import. A use's scope is what it imports."""

    name, noun = "module-class", "class"
    follows_renames = True

    def declared_in(self, file: File) -> Iterator[Declares]:
        rules = css.selected_by_rules(file) if ".module." in file.path and file.path.endswith(css.SUFFIXES) else ()
        return (self.declares(file, value, line) for key, value, line in rules if key == "class")

    def used_in(self, file: File) -> Iterator[Uses]:
        for statement in code.top_level(file).parts if b".module." in file.utf8 else ():
            source = statement.part("source").string
            if statement.type == "import_statement" and source.endswith(css.SUFFIXES) and len(statement.parts) > 1:
                taken = code.entries_of(file, statement.parts[0].text.split()[-1])
                yield from (self.uses(file, key, place.line, source) for key, _, place in taken if key != HOLE)

    def serves(self, declared: Declares, use: Uses, index: Index) -> bool:
        path = declared.place.path
        is_beside = join(folder_of(use.place.path), use.scope) == path
        is_aliased = not use.scope.startswith(".") and f"/{path}".endswith("/" + use.scope.partition("/")[2])
        return declared.name == use.name and (is_beside or is_aliased)

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """When the whole module is gone, its import is the stale site."""
        return bool(serving) or lost.place.path not in index.tree


class StyleVariables(Space):
    name, noun = "style-variable", "CSS variable"
    suffixes = (*css.SUFFIXES, *COMPONENTS, *templates.SUFFIXES, ".astro", ".js", ".jsx", ".ts", ".tsx")
    follows_renames = True

    def declared_in(self, file: File) -> Iterator[Declares]:
        found = css.variables(file) if file.path.endswith(self.suffixes) else ()
        return (self.declares(file, name, line) for name, line, act in found if act == "set")

    def used_in(self, file: File) -> Iterator[Uses]:
        found = css.variables(file) if file.path.endswith(self.suffixes) else ()
        return (self.uses(file, name, line, required=act == "read") for name, line, act in found if act != "set")

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """Where a library gives a file its variables, the lost declaration only overrode one."""
        return bool(serving) or not self.is_own(use, index)

    def is_own(self, use: Uses, index: Index) -> bool:
        return index.are_neighbours_declared(use) is not False


class DataAttributes(Space):
    """The `data-` attributes of elements, which scripts also spell in camel case."""

    name, noun = "data-attribute", "attribute"
    follows_renames = True

    def words(self, name: str) -> list[str]:
        short = name.removeprefix("data-")
        return [short, re.sub(r"-(\w)", lambda dash: dash[1].upper(), short)]

    def declared_in(self, file: File) -> Iterator[Declares]:
        for item in code.attributes(file):
            if (name := item.name.rpartition(":")[2]).startswith("data-"):
                yield self.declares(file, name, item.line)
        yield from (self.declares(file, name, line) for name, line, sets in _data_in(file) if sets)
        keys = (key for key in code.strings(file, rb"""["']data-[\w-]+(?=["']:)""") if key.parent.type == "pair")
        yield from (self.declares(file, key.string, key.line) for key in keys)
        for string in code.strings(file, rb"\sdata-\w") if not is_test(file.path) else ():
            yield from (self.declares(file, name, string.line) for name in re.findall(r"\s(data-[\w-]+)", string.text))

    def used_in(self, file: File) -> Iterator[Uses]:
        return (self.uses(file, name, line) for name, line, sets in _data_in(file) if not sets)

    def replaces(self, lost: Declares, use: Uses, serving: Sequence[Declares], index: Index) -> bool:
        """A script whose elements are mostly not in the tree is a library's, and has its own pages."""
        return bool(serving) or index.are_neighbours_declared(use._replace(space=SELECTORS)) is False

    def is_own(self, use: Uses, index: Index) -> bool:
        return is_distinctive(use.name.removeprefix("data-"))


def _data_in(file: File) -> Iterator[tuple[str, int, bool]]:
    """Each such attribute that a script names, with its line, and whether the script sets it."""
    if b"data" not in file.utf8:
        return
    for key, _, place in code.entries_of(file, "dataset") if b".dataset" in file.utf8 else ():
        yield _dashed(key), place.line, place.is_assigned
    for call in code.calls(file, "data", "attr", "getAttribute", "hasAttribute", "setAttribute", "toggleAttribute"):
        given = call.argument(0).string
        if (name := _dashed(given) if call.name == "data" and given else given).startswith("data-"):
            yield name, call.line, len(call.arguments) > 1 or call.name == "toggleAttribute"
    for text, line in code.first_strings(file, *_SELECTS):
        yield from ((name, line, False) for name in re.findall(r"\[(data-[\w-]+)", text))


def _is_idle(element: Element) -> bool:
    submits = (kind := element.get("type")) is not None and kind.text != "button"
    return element.name == "button" and not (submits or any(re.match(_ACTS, item.name) for item in element.attributes))


def _dashed(key: str) -> str:
    return "data-" + re.sub("[A-Z]", lambda capital: f"-{capital[0].lower()}", key)


def _given_in(file: File) -> Iterator[tuple[str, str, int]]:
    """Each text that gives an element its id or classes. Every word of a computed one may be a class."""
    for attribute in code.attributes(file):
        name, _, rest = attribute.name.removeprefix("v-bind").lstrip(":").partition(":")
        if sign := _SIGNS.get(name):
            yield sign, rest or attribute.text, attribute.line
            if HOLE in attribute.text:
                yield sign, re.sub(r"\$\{[^{}]*\}|(?<=[-_])['\"] *\+", HOLE, attribute.written), attribute.line
    for call in code.calls(file, "add", "toggle", "addClass", "toggleClass", "setAttribute", "attr"):
        if call.name.endswith("Class") or "classList" in call.dotted:
            yield from ((".", given.string, given.line) for given in call.arguments)
        elif sign := _SIGNS.get(call.argument(0).string):
            yield sign, call.argument(1).string, call.line
    for name in ("id", "className"):
        assigned = (
            chain.parent.part("right") for chain in code.named(file, name) if chain.is_assigned and "." in chain.text
        )
        yield from ((_SIGNS[name], value.string, value.line) for value in assigned)
    for string in code.strings(file, rb"""\s(?:id|class|data-testid)=\\?["']""") if not is_test(file.path) else ():
        for name, text in re.findall(r"""\s(id|class|data-testid)=\\?["']([^"'\\]*)""", string.string):
            yield _SIGNS[name], text, string.line
