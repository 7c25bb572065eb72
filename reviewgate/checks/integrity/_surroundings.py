"""Tells a condition about the machine from one that is always, or conveniently, true."""

import re

from reviewgate.languages.behaviour.terms import Term

_SURROUNDINGS = (
    r"platform|\bos\b|goos|goarch|arch\b|windows|win32|iswin|linux|darwin|mac|unix|posix|bsd|wasm|pypy|cpython|miri"
    r"|version|\bpy_?\d|jre|jdk|java|onos|node|target_|feature|has_?[a-z]|have|avail|support|install|which|lookpath"
    r"|exists|import|find_spec|short\(\)|root|e?uid|network|online|docker|cuda|gpu|vendor|race|debug|== null"
    r"|go1\.|cgo|\bjs\b|plan9|appengine|sysconfig"
)
_SETTINGS = r"\bci\b|github_actions|environ|getenv|\benv\b|systemproperty"
_PLATFORMS = r"win|linux|darwin|mac|posix|nt|java|cygwin|aix|.*bsd|sunos|solaris|emscripten|wasi|android|ios|js"


def is_about_surroundings(condition: Term) -> bool:
    """Whether a condition asks about the platform, a version or something that may not be installed."""
    text = str(condition).lower()
    unknown = re.search(r'(?:platform|goos|os\.name|system\(\)) != "(.*?)"', text)
    everywhere = all(name in text for name in ("linux", "darwin", '"win')) and not re.search("not|!=", text)
    if everywhere or (unknown and not re.match(_PLATFORMS, unknown[1])):
        return False
    return re.search(_SURROUNDINGS, text) is not None and not is_about_settings(condition)


def is_about_settings(condition: Term) -> bool:
    """Whether a condition asks about a variable, which whoever runs the tests sets or does not."""
    return re.search(_SETTINGS, str(condition).lower()) is not None
