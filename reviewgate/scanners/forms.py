"""The ways in which code, settings and commands bind a value to a name."""

import re
from typing import NamedTuple

from reviewgate.scanners.secret import Text, decoded

_CLOSE = rb"""(?:\\{0,3}["'`])?[\])*]{0,2}"""
_TYPE = (
    rb"""(?:[?!]?:[ \t]*[&\w][\w.\[\]<>|&' ?]{0,60}(?= = |=["'])| (?:As )?[\w\[\]]{1,20}(?= = )| ?\{[a-z; ]{4,30}\})"""
)
_FORM = re.compile(
    rb"""(?P<element>(?:</(?:key|name)>\s{0,80}<(?:string|value)|["']?)>\s{0,80}(?:<!\[CDATA\[)?)"""
    rb"""(?=[^<\s]{1,999}\s{0,80}<)"""
    rb"""|(?P<pair>["']?[,:]?\s{1,80}["']?(?:[vV]alue|content|[dD]efault(?:Value)?)["']? ?[:=][ \t]*"""
    rb"""|" ?\{[^{}]{0,300}?\sdefault\s{0,20}=[ \t]*)"""
    rb"""|%b(?:(?P<assign>(?:\[\w{0,9}\])?%b?[ \t]{0,80}(?::=|=>|[=!]==?|[?|]{0,2}=|:-?|<-)[ \t]{0,80})"""
    rb"""|(?P<fallback>\s{0,80}(?:\|\||\?\?|\?:|or )\s{0,80})"""
    rb"""|(?P<argument>,\s{0,80}(?:default\w{0,6} ?[=:] ?)?|\(\s{0,80})"""
    rb"""|(?P<blank> (?:is|was):? |[ \t]{1,80}))""" % (_CLOSE, _TYPE)
)
_QUOTED = re.compile(
    rb"""\s{0,120}(?P<calls>(?:(?:new )?[\w.:\[\]]{0,40}\(\s{0,80}){0,3})(?:[bru@]|&\w{1,40} )?"""
    rb"""(?P<quote>\\{0,3}(?:\"\"\"|["'`]))(?P<value>[^\n]{6,1000}?)(?P=quote)"""
)
_BARE = re.compile(rb"(?P<block>(?:[|>][-+]?|\\)?\n[ \t]{1,80})?(?:&\w{1,40} )?(?P<value>[^\s\"'`]\S{5,1000})")
_LOOKUP = rb"(?i)crypt|hash|sha\d|md5|digest|get|env|read|load|fetch|find|compile|translat|require|^\W*(?:_|t)\("


class Bound(NamedTuple):
    start: int
    end: int
    value: str
    quoted: bool
    firm: bool  # False where the two may only happen to stand side by side


def bound_value(text: Text, name_start: int, name_end: int) -> Bound | None:
    """The value that is given to the name at that span."""
    data = text.data
    form = _FORM.match(data, name_end)
    if form is None:
        return None
    kind = form.lastgroup
    if kind == "element":
        value = data[form.end() : data.find(b"<", form.end())].rstrip().removesuffix(b"]]>")
        return Bound(form.end(), form.end() + len(value), decoded(value), quoted=False, firm=True)
    if quoted := _QUOTED.match(data, form.end()):
        if quoted["calls"] and (kind == "blank" or re.search(_LOOKUP, quoted["calls"])):
            return None
        firm = _is_firm(text, form, name_start, quoted.end())
        return Bound(*quoted.span("value"), decoded(quoted["value"]), quoted=True, firm=firm)
    bare = _BARE.match(data, form.end()) if kind in ("assign", "pair", "blank") else None
    if bare is None or (bare["block"] and (kind == "blank" or bare["value"].endswith(b":"))):
        return None
    start = bare.start("value")
    value = _trimmed(bare["value"], text.before(name_start, 200))
    firm = _is_firm(text, form, name_start, start + len(value))
    return Bound(start, start + len(value), decoded(value), quoted=False, firm=firm)


def _trimmed(value: bytes, before: bytes) -> bytes:
    """An unquoted value, without the syntax that follows it."""
    if not before.strip(b" \t-") or before.endswith((b"export ", b"ENV ")):  # it has its line to itself
        return value.rstrip(b",;") if b"(" not in value[:40] or value.count(b"(") != value.count(b")") else b""
    if before.endswith((b"?", b"&", b"&amp;")):
        value = value.partition(b"&")[0]
    value = re.split(rb"""["'`;,<]|\\[nr"]""", value, maxsplit=1)[0]
    return b"" if re.match(rb"[\w.]+[(\[]", value) else value.rstrip(b")}].\\")


def _is_firm(text: Text, form: re.Match[bytes], name_start: int, value_end: int) -> bool:
    if form.lastgroup not in ("argument", "blank"):
        return True
    before = text.before(name_start, 60)
    if text.data.startswith(b"-", name_start):  # an option of a command
        return True
    if form.lastgroup == "argument":
        is_setter = b"(" in form[0] and bool(re.search(rb"(?:^|\.)(?:set|with)", text.data[name_start : form.start()]))
        return is_setter or (before.rstrip(b"\\\"'").endswith(b"(") and form[0].startswith((b'"', b"'", b"\\")))
    ends_line = text.data[value_end : value_end + 1] in (b"", b"\n", b";")
    return ends_line and bool(re.search(rb"(?i)(?:^|env|arg|define|set[x ]|-g?x|with|config)\s*\Z", before))
