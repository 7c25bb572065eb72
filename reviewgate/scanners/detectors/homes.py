"""Home folders and volumes that name a person or their machine."""

import re
from collections.abc import Iterator

from reviewgate.model.paths import name_of
from reviewgate.scanners.catalog import Rule, words
from reviewgate.scanners.nested import windows
from reviewgate.scanners.secret import Secret, SecretKind, Text, decoded

_NAME = rb"[\w\x80-\xff][\w.~'\x80-\xff-]{0,40}"
_HOME = re.compile(
    rb"(?:(?P<windows>(?i:(?:\b[a-z]\\?:|/mnt/[a-z]|/cygdrive/[a-z]|(?<![\w.])/[a-z])"
    rb"[/\\]+(?:users|documents and settings)))"
    rb"|(?:(?<![\w.~})\]>*/@%%-])|(?<=://)|(?<=\\[nt])|(?<=:-)|(?<=\s-[A-Za-z]))\\?/"
    rb"(?:(?:(?:var|usr|export|mnt|data|nfs)/)?home|(?:scratch/u|U)sers|(?P<volume>Volumes)|(?P<media>(?:run/)?media))"
    rb"|wsl[$.\w]*\\+[\w.-]+\\+home|\\\\[\w.-]+(?:\\+[A-Za-z]\$)?\\+Users)"
    rb"[/\\]+(?P<name>%b(?:(?:\\? |%%20)[\w.'\x80-\xff-]{1,20}){1,2}(?=[/\\]\S)|%b)(?P<rest>[/\\]+[\w.-]*)?"
    rb"|(?<=[/\\])(?:[A-Z]-)?-Users-(?P<slug>\w{2,30})-" % (_NAME, _NAME)
)
_ROUTE_BEFORE = (
    rb"(?i)(?:\b(?:get|post|put|patch|delete|route|router?\.\w+|fetch|navigate|redirect|visit|goto|push|request"
    rb"|\w*mapping|href|to|action|url|uri|endpoint|link|pathname|location)\W{1,4}|\{ ?path: .)\Z"
)
_IN_CONTAINER = (
    rb"(?i)(?:(?:mount_?path|working_?dir|container_?path|remote_?root|target)\W{1,4}|(?:- |-v |[\"'][.~$])\S+:)\Z"
)
_MADE_UP = (
    r"^(?:your|my(?!r)|some|foo(?!te)|test|example|dummy|fake|private|all |john\W|jane\W|ci[-_])"
    r"|(?:user|owner|person|projects?|appleseed|mustermann)$|user_?name|runner|[_-](?:path|repo|dir)$|^(?:tbd|student|logfiles)$"
)
_TOPIC = r".{3}(?:ing|tions?|ments?|ies|ers|ed|[dkmpt]s)$"  # how the names of a site's pages end, and a few people's
# An initial and a surname seldom open as a word does.
_WORD_OPENING = r"(?i).?[aeiouy]|[bcfgps]l|[bcdfgptw]r|[cpstw]h|s[cmnpqtwk]|[aeiou]"
_ON_DISK = (
    rb"(?i)(?:open|read\w*|load\w*|\bcd|wd|dir|directory|folder|root|[_a-z]path)\W{1,5}/\w+/[\w.-]+/\w"
    rb"|\.(?:csv|txt|log|py|sh|db|sqlite3?|pt|pkl|parquet|ya?ml|conf|pem)\b|/(?:bin|\.\w+)/"
)
_IMAGE_FILES = ("dockerfile", "containerfile", "devcontainer")


def find(text: Text, rule: Rule, ends: list[int]) -> Iterator[Secret]:
    declared = None
    for span in windows(ends, 40, 160, len(text.data)):
        for match in _HOME.finditer(text.data, *span):
            group = "slug" if match["slug"] else "name"
            raw = match[group] if match["rest"] else re.split(rb"'(?![a-z])", match[group])[0].rstrip(b".-")
            name = decoded(raw)
            if _is_made_up(name.lower(), volume=bool(match["volume"])) or not _is_folder(text, match, name):
                continue
            declared = declared_users(text.data) if declared is None else declared
            if raw not in declared:
                start = match.start(group)
                what = "volume" if match["volume"] else "home folder"
                yield Secret(start, start + len(raw), SecretKind.PRIVATE_PATH, what, name)


def _is_made_up(name: str, *, volume: bool) -> bool:
    shared = words("homes", "shared") | words("homes", "volumes") if volume else words("homes", "shared")
    plain = name.rstrip("0123456789_-")
    if name in words("homes", "personal") and not volume:
        return True
    if len(plain) < 2 or name in shared or plain in shared or len(set(plain)) == 1:
        return True
    if volume and shared.issuperset(re.findall("[a-z]+", name)):
        return True
    return re.search(_MADE_UP, plain) is not None


def _is_folder(text: Text, match: re.Match[bytes], name: str) -> bool:
    """Whether the path is one on a disk, and not a route of a web site or a folder in an image."""
    if match["windows"] or match["slug"]:
        return True
    below = decoded(match["rest"] or b"").lstrip("/\\").lower()
    if match["media"]:
        return b"run/" in match["media"] or bool(re.match(rb"/[A-Z][A-Za-z0-9_-]+$", match["rest"] or b""))
    if not match["volume"] and (re.search(r"\.(?:html?|php|aspx?|[jt]sx?|vue|css|png|jpg|svg|md|py|txt)$", name)):
        return False
    if name.lower() in words("homes", "routes") or re.fullmatch("[0-9a-f-]{8,}", name):
        return False
    before = text.before(match.start(), 60)
    in_home = b"/home" in match[0]
    if in_home and any(word in name_of(text.path).lower() for word in _IMAGE_FILES):
        return before.endswith((b"COPY ", b"ADD ", b"source="))
    if in_home and (re.search(_IN_CONTAINER, before) or name in re.split("[/._-]", text.path)):  # a service's own
        return False
    if below.startswith(".") or below in words("homes", "personal"):
        return True
    if match["volume"]:
        return bool(below) and not re.fullmatch("[a-z0-9]+(?:_[a-z0-9]+)+", name)  # a Databricks catalogue
    return not _is_route(text, match, name, below)


def _is_route(text: Text, match: re.Match[bytes], name: str, below: str) -> bool:
    before, path = text.before(match.start(), 60), text.data[match.start() : match.end() + 100].split()[0]
    if re.search(_ROUTE_BEFORE, before) or re.search(r"(?i)route|\burls\b|sitemap|\bnav", text.path):
        return True
    if not before.strip() and path.endswith(b":"):  # a key, as in OpenAPI
        return True
    if re.search(_ON_DISK, before[-16:] + path):
        return False
    if b"/home" not in match[0]:
        return name[0].isupper() and " " not in name and path.count(b"/") < 4 and b"." not in path  # an action
    if not below:
        return re.search(_TOPIC, name) is not None or not re.search(rb"(?i)home|dir|path|root|\bcd ", before)
    looks_like_page = below.isdigit() or below in words("homes", "pages") or re.search(_TOPIC, name)
    return before.endswith(b"](") or bool(looks_like_page and re.match(_WORD_OPENING, name))


def declared_users(data: bytes) -> frozenset[bytes]:
    """The words on lines that create or choose a system account: its home is an image's or a service's."""
    lines = re.findall(rb"(?:useradd|adduser|\nUSER[ =]|\nUser=|--chown=)([^\n]{0,200})", b"\n" + data[:200_000])
    return frozenset(word for line in lines for word in re.findall(rb"[\w.-]+", line))
