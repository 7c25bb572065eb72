"""The one join of declarations and uses, for every namespace."""

from collections.abc import Iterator
from functools import cache

from reviewgate.checks.impact.linked import wording
from reviewgate.checks.review import Review
from reviewgate.languages.formats.data import Invalid, documents, format_of
from reviewgate.languages.links.edited import Edits, edited_sides
from reviewgate.languages.links.index import Index, Table, may_link
from reviewgate.languages.links.model import HOLE, Closed, Declares, Link, Space, Uses, is_distinctive
from reviewgate.languages.links.spaces import SPACES
from reviewgate.languages.links.unread import is_declared_unread, is_fallback, is_only_at, is_only_used
from reviewgate.model.change import FileChange
from reviewgate.model.filetypes import is_history, is_test
from reviewgate.model.findings import Hit, Place
from reviewgate.model.text import words_of
from reviewgate.model.tree import Unchecked

_HITS_A_FILE = 5  # for one name


class Join:
    def __init__(self, review: Review, changes: list[FileChange]) -> None:
        self.review = review
        self.before, self.after = Index(review.before, review.skip), Index(review.after, review.skip, review.before)
        self.judged: set[Place] = set()  # where a namespace has had its say
        self._reported: set[str] = set()
        self._lives_on = cache(self._may_live_on)  # a lost name may have many uses
        self.files = [file for file in changes if may_link(file.path) and review.roles.is_own(file.path)]
        self.files = [file for file in self.files if not self._became_invalid(file)]
        self.changed = [file.new for file in self.files if file.new]
        followed = [space for space in SPACES if space.follows_renames or space.reports_invented]
        self.declared = {space: Edits[Declares]() for space in SPACES}
        self.used = {space: Edits[Uses]() for space in followed}
        for file in self.files:  # every namespace at once, while the file's syntax tree is in memory
            spaces = [space for space in SPACES if space.follows_edits_of(file.path)]
            sides = edited_sides(file) if spaces else ()
            for space in spaces:
                self.declared[space].add(file, *(self.after.declared_in(space, side) for side in sides))
                if space in self.used:
                    self.used[space].add(file, *(self.after.used_in(space, side) for side in sides))
        lost = [link for edits in self.declared.values() for link in edits.lost]
        self.after.expect({word for link in lost for word in link.space.user_words(link.name)})
        named = {(link.space, link.name, link.scope): link for link in lost}  # many files may lose one name
        needed = {key for key, link in named.items() if link.space.is_relied_on(link, self.after)}
        self.lost = [link for link in lost if (link.space, link.name, link.scope) in needed]

    def _became_invalid(self, file: FileChange) -> bool:
        """A data file that no longer parses has not lost its names."""
        invalid = documents(file.new) if file.old and file.new and format_of(file.path) else None
        if not isinstance(invalid, Invalid) or (file.old and isinstance(documents(file.old), Invalid)):
            return False
        self.review.skip(Unchecked(file.path, f"not valid {format_of(file.path)}: {invalid.reason}"))
        return True

    def left_behind(self) -> Iterator[Hit]:
        """Used and declared before; still used, and declared nowhere."""
        is_respelled = cache(self._is_respelled)
        for space, edits in self.declared.items():
            lost = Table(link for link in self.lost if link.space is space)
            uses = self.after.uses(space, [link.name for link in lost.all], lost.all).all
            pairs = [(use, olds) for use in uses if (olds := self.before.serving(lost, use)) and self._is_own(use)]
            pairs = [(use, olds) for use, olds in pairs if space.is_plausible(use) or is_respelled(olds[0])]
            self.judged.update(use.place for use, _ in pairs)
            pairs = [(use, olds) for use, olds in pairs if use.required or any(map(edits.successor, olds))]
            names = {link.name for use, olds in pairs for link in list[Link]((use, *olds))}
            now = self.after.declarations(space, names, self.changed) if pairs else lost
            lines: dict[tuple[str, str], set[int | None]] = {}
            for use, olds in pairs:
                taken = lines.setdefault((use.name, "" if space.blames_declarer else use.place.path), set())
                has_room = len(taken) < (_HITS_A_FILE if use.sure and not space.blames_declarer else 1)
                if has_room and use.place.line not in taken and (hit := self._judge(use, olds, now)):
                    taken.add(use.place.line)
                    self._reported.add(use.name)
                    yield hit

    def _judge(self, use: Uses, olds: list[Declares], now: Table[Declares]) -> Hit | None:
        space, serving = use.space, self.after.serving(now, use)
        if self.declared[space].successor(olds[0]):  # then an older name with more holes only fits by chance
            holes = olds[0].name.count(HOLE)
            serving = [link for link in serving if link.name.count(HOLE) <= holes or self._is_new(link)]
        olds = [old for old in olds if not (space.replaces(old, use, serving, self.after) or self._lives_on(old, now))]
        if not olds or (space.spelled_freely and not is_only_used(self.after, use)):
            return None
        old, new = next(((old, new) for old in olds if (new := self.declared[space].successor(old))), (olds[0], None))
        choice = None if use.required else new
        if choice and (is_fallback(self.before, self.after, use, choice) or self.before.is_declared(choice)):
            return None
        if new and space.is_switch(use, new, self.after) and not self.used[space].has_lost(use):
            return None
        if new is None and not (use.required and space.is_understood(use, self.before)):
            return None
        is_renamed = space.closed is Closed.AFTER_RENAME and new is not None and space.is_own(use, self.after)
        return wording.stale(
            use, old, new, proven=(space.closed is Closed.ALWAYS or is_renamed) and _is_certain(use, now)
        )

    def unused(self) -> Iterator[Hit]:
        """Declared and used before; still declared, and its last user is gone or wants another name."""
        seen: set[Place] = set()
        for space, edits in self.used.items():
            if not space.follows_renames:
                continue
            lost = [use for use in edits.lost if HOLE not in use.name and not is_test(use.place.path)]
            renames = {use: new for use in lost if (new := edits.likely_successor(use)) and HOLE not in new.name}
            renames = {use: new for use, new in renames.items() if space.is_plausible(use) and use.scope == new.scope}
            renames |= self._renamed_declarations(space) if space.reports_unused else {}
            swept = (use for use in lost if use not in renames and space.is_swept(use, self.declared[space].lost))
            wanted = [*renames, *swept]
            if not wanted:
                continue
            names = [use.name for use in (*wanted, *renames.values())]
            self.after.expect({word for name in names for word in (*space.words(name), *space.cues)})
            now = self.after.declarations(space, names, self.changed)
            for use, left in self._without_users(space, wanted, now).items():
                for hit in self._unfollowed(use, renames.get(use), left, now):
                    yield from [] if hit.place in seen else [hit]
                    seen.add(hit.place)
        yield from (hit for hit in self._stragglers() if hit.place not in seen)
        self.judged |= seen

    def _stragglers(self) -> Iterator[Hit]:
        """The few files that still list a name which nothing uses, and which the change renamed in all the others."""
        for space in (space for space in SPACES if space.mirrored):
            by_name: dict[str, list[Declares]] = {}
            for link in self.declared[space].lost:
                by_name.setdefault(link.name, []).append(link)
            renames = ((lost, self.declared[space].successor(lost[0])) for lost in by_name.values() if len(lost) > 1)
            swept = [(lost, new) for lost, new in renames if new]
            now = self.after.declarations(space, [lost[0].name for lost, _ in swept])
            told: set[str] = set()
            for lost, new in swept:
                left = [link for link in now.near(lost[0]) if link.name == lost[0].name]
                untold = [link for link in left if link.place.path not in told and not self._is_new(link)]
                is_few = untold and 2 * len(left) <= len(lost) and self._is_own(left[0])
                if is_few and not self.after.served(left[0], self.after.uses(space, [left[0].name])):
                    told.update(link.place.path for link in untold)
                    yield from (wording.straggler(link, lost, new) for link in untold)

    def _renamed_declarations(self, space: Space) -> dict[Uses, Uses]:
        """Where only a library reads a setting, the declarations that were renamed stand in for its uses."""
        edits = self.declared[space]
        pairs = ((old, edits.successor(old)) for old in edits.lost if not is_test(old.place.path))
        return {Uses(*old[:3]): Uses(*new[:3]) for old, new in pairs if new and is_distinctive(old.name)}

    def _without_users(self, space: Space, lost: list[Uses], now: Table[Declares]) -> dict[Uses, list[Declares]]:
        """For each lost use, the older declarations that served it and now serve nothing."""
        served = {use: [link for link in self.after.serving(now, use) if HOLE not in link.name] for use in lost}
        others = self.after.uses(space, [use.name for use in lost if served[use]]).all
        others = [other for other in others if HOLE not in other.name]
        if space.reports_unused:  # the change may now put the name together from parts
            others += self.used[space].all_gained
        remaining = Table(other for other in others if not is_test(other.place.path))
        older = {link for links in served.values() for link in links if self._is_own(link) and not self._is_new(link)}
        idle = {link for link in older if not self.after.served(link, remaining)}
        return {use: left for use, links in served.items() if (left := [link for link in links if link in idle])}

    def _unfollowed(self, use: Uses, new: Uses | None, left: list[Declares], now: Table[Declares]) -> Iterator[Hit]:
        space = use.space
        followed = self.after.serving(now, new) if new else []
        if new and self._is_half_renamed(use, new, followed):
            done = {link.place.path for link in followed}
            stale = space.unfollowed([link for link in left if link.place.path not in done], followed)
            yield from (wording.unused(link, use, new) for link in stale)
        elif space.is_swept(use, self.declared[space].lost) and is_only_at(self.after, use, left):
            yield from (wording.unused(link, use, None) for link in space.abandoned(use, left))

    def _is_half_renamed(self, old: Uses, new: Uses, followed: list[Declares]) -> bool:
        """Whether the use went to a new name of the project's own, and not to one that was there already."""
        space = new.space
        if followed:
            edits = self.declared[space]
            is_alike = set(words_of(space.words(old.name)[0])) & set(words_of(space.words(new.name)[0]))
            is_replaced = bool(is_alike) or any(self.before.serves(link, old) for link in Table(edits.lost).near(old))
            return space.repeated and is_replaced and set(edits.all_gained).issuperset(followed)
        return space.is_own(new, self.after) and is_only_used(self.after, new)

    def invented(self) -> Iterator[Hit]:
        """Not used before; now used, and declared nowhere."""
        for space, edits in self.used.items():
            uses = [use for use in edits.all_gained if space.reports_invented and use.sure and use.required]
            uses = [use for use in uses if HOLE not in use.name and use.name not in self._reported]
            near = Table(link for file in self.changed if uses for link in self.after.declared_in(space, file))
            uses = [use for use in uses if not self.after.serving(near, use)]
            uses = [use for use in uses if space.closed is Closed.ALWAYS or not self.before.is_used_in(use)]
            self.after.expect({word for use in uses for word in (*space.declarer_words(use.name), *space.cues)})
            uses = self.after.unserved(space, uses)
            if space.closed is not Closed.ALWAYS:
                # A name that the base side used without declaring it comes from elsewhere, or is an older fault.
                self.before.expect({word for use in uses for word in space.user_words(use.name)})
                uses = [use for use in uses if not self.before.is_used(use)]
            now = self.after.declarations(space, [use.name for use in uses], self.changed) if uses else near
            for use in {(use.name, use.scope, use.place.path): use for use in reversed(uses)}.values():
                if self.after.serving(now, use) or not space.is_expected(use, self.after):
                    continue
                is_proven = space.closed is Closed.ALWAYS and _is_certain(use, now)
                if is_proven or is_only_used(self.after, use):
                    yield wording.unknown(use, now.all, self.after.home_of(use), proven=is_proven)

    def _is_respelled(self, old: Declares) -> bool:
        """Whether a name that nothing used before has taken its place. Then even a plain word is likely to mean it."""
        new = self.declared[old.space].successor(old)
        return new is not None and not self.before.is_used(new)

    def _is_own(self, link: Link) -> bool:
        space, path, roles = link.space, link.place.path, self.review.roles
        is_own = roles.is_own(path) or (space.in_fixtures and roles.is_fixture(path))
        return is_own and (space.in_history or not is_history(path))

    def _is_new(self, link: Link) -> bool:
        """Whether the change wrote its line, which shows that it is meant to stay."""
        file = self.review.change.of(link.place.path)
        return file is not None and (file.old is None or link.place.line in file.added)

    def _may_live_on(self, old: Declares, now: Table[Declares]) -> bool:
        """Whether the name may now be declared in a way that its namespace does not read.

        After a rename, or where a loss can be proof, only a definition counts. Otherwise so does a computed name, any
        new spelling, and a change that builds a loosely matched namespace anew.
        """
        space, edits = old.space, self.declared[old.space]
        is_open = space.closed is Closed.NEVER and edits.successor(old) is None
        catch_all = (HOLE, old.scope, old.place.path)  # such as `...rest`, which may take over what was spelled out
        if is_open and any((link.name, link.scope, link.place.path) == catch_all for link in now.all):
            return True
        if is_open and space.is_rebuilt_by(edits.all_gained, old):
            return True
        files = (file for file in self.files if not is_test(file.path) and not is_history(file.path))
        found = (is_declared_unread(self.after, file, old, by_any_spelling=is_open) for file in files)
        return space.closed is not Closed.ALWAYS and any(found)


def _is_certain(use: Uses, declarations: Table[Declares]) -> bool:
    """A computed name anywhere leaves the namespace open."""
    is_open = any(link.name == HOLE for link in declarations.all)
    return use.sure and use.required and HOLE not in use.name and not is_open
