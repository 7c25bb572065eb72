"""Tells an added file that belongs to the work from one that the work left behind."""

import re
from collections import Counter
from collections.abc import Iterator

from reviewgate.checks.review import Review
from reviewgate.model.findings import Hit, Place
from reviewgate.model.paths import folder_of, is_fixture, is_test, is_vendored, name_of, stem_of, suffix_of
from reviewgate.model.resources import rule_data
from reviewgate.model.text import plural, words_of
from reviewgate.model.tree import File


def _vocabulary(name: str) -> list[str]:
    words: list[str] = rule_data("scope.toml")["stray"][name]
    return words


def stray_files(review: Review) -> Iterator[Hit]:
    added = [file.new for file in review.change if file.new and (file.old is None or file.renamed)]
    outputs: Counter[str] = Counter()
    suspects: dict[str, str] = {}
    for file in added:
        if is_fixture(file.path) or _asked_for(review, file.path):
            continue
        if folder := _output_folder(review, file.path):
            outputs[folder] += 1
        elif not is_vendored(file.path) and (kind := _kind(review, file)):
            suspects[file.path] = kind
    for folder, count in outputs.items():
        first = next(file.path for file in added if file.path.startswith(folder + "/"))
        message = f"{folder}/ is build output or a cache; the change adds {plural(count, 'file')} in it"
        yield Hit(Place(first), message, tip=f"delete {folder}/ or add it to .gitignore")
    for path in _unreferenced(review, list(suspects)):
        yield Hit(Place(path), f"this looks like {suspects[path]} that was left behind", tip="delete it")


def usually_ignored(path: str) -> bool:
    """Whether `path` (a folder's ends in `/`) is of a kind that projects keep out of git."""
    name = name_of(path.rstrip("/"))
    folders = path.split("/")[:-1]
    return (
        any(_is_cache(part) or part in _vocabulary("build_folders") + _vocabulary("local_folders") for part in folders)
        or _by_name(name) is not None
        or name.startswith((".env", "coverage"))
        or name.endswith((".log", ".env", ".local"))
        or ".local." in name
    )


def _asked_for(review: Review, path: str) -> bool:
    contract = review.contract
    allowed = contract.scope.allow.lines if contract.scope.allow else ()
    return name_of(path) in contract.task or path in contract.require.files or path in allowed or f"/{path}" in allowed


def _is_cache(folder: str) -> bool:
    return folder in _vocabulary("cache_folders") or folder.endswith(".egg-info")


def _output_folder(review: Review, path: str) -> str | None:
    """The folder of tool output that holds `path`, unless the project already keeps that folder."""
    parts = path.split("/")
    for depth, part in enumerate(parts[:-1], 1):
        folder = "/".join(parts[:depth])
        built = part in _vocabulary("build_folders") and _is_built(review, folder, path)
        if (built or _is_cache(part)) and not review.before.is_folder(folder):
            return folder
    return None


def _is_built(review: Review, folder: str, path: str) -> bool:
    """`build/` may as well hold build scripts, so it takes a sign that a tool wrote the file."""
    inside = path[len(folder) + 1 :]
    beside_manifest = any(
        f"{folder_of(folder)}/{name}".lstrip("/") in review.after for name in _vocabulary("manifests")
    )
    return (
        inside.startswith(("lib/", "lib.", "bdist.", "debug/", "release/", "classes/", "CMakeFiles/"))
        or inside.endswith(tuple(_vocabulary("built_suffixes")))
        or (name_of(folder) == "dist" and beside_manifest and not review.change.whole)
    )


def _by_name(name: str) -> str | None:
    if name.endswith(tuple(_vocabulary("backup_suffixes"))) or name.startswith((".#", "._")):
        return "a backup or an editor's file"
    if name in _vocabulary("dump_names") or name.endswith(tuple(_vocabulary("dump_suffixes"))):
        return "a dump or a tool's output"
    return "a dump or a tool's output" if re.fullmatch(r"core\.\d+|\.coverage\..+|hs_err_pid\d+\.log", name) else None


def _kind(review: Review, file: File) -> str | None:
    path = file.path
    if kind := _by_name(name_of(path)):
        return None if is_test(path) and suffix_of(path) not in (".orig", ".rej", ".pyc") else kind
    if _is_copy(review, path):
        return "a copy of another file"
    if suffix_of(path) in (".md", ".txt") and _is_report(path):
        return "a report on the work"
    if suffix_of(path) in _vocabulary("script_suffixes"):
        return "a scratch script" if _is_scratch(review, file) else None
    scratch = not folder_of(path) and set(words_of(stem_of(path))) <= set(_vocabulary("output_words"))
    return "scratch output" if scratch and suffix_of(path) in _vocabulary("output_suffixes") else None


def _is_copy(review: Review, path: str) -> bool:
    """`parser_old.py` or `parser copy.py` beside `parser.py`, with mostly the same lines."""
    marks = "|".join(_vocabulary("copy_marks"))
    original = re.sub(rf"(?i)(?:[ ._-](?:{marks})(?: ?\d+)?| \(\d\))(?=\.\w+$|$)", "", path)
    source = review.before.file(original) if original != path else None
    if source is None:
        return False
    copy = set(review.after.text(path).split("\n"))
    return len(copy & set(source.lines)) * 2 >= len(source.lines) and not is_test(path)


def _is_report(path: str) -> bool:
    words = set(words_of(stem_of(path)))
    kinds, subjects = set(_vocabulary("report_kinds")), set(_vocabulary("report_subjects"))
    return not folder_of(path) and bool(words & kinds) and bool(words & subjects)


def _is_scratch(review: Review, file: File) -> bool:
    words = words_of(stem_of(file.path))
    folder = folder_of(file.path)
    if folder in _vocabulary("scratch_folders") and not review.before.is_folder(folder):
        return True
    if words and words[0] in _vocabulary("scratch_words") and (not folder or _runs_when_loaded(file)):
        return not is_test(file.path) or not folder
    if folder or name_of(file.path) in _vocabulary("root_scripts"):
        return False
    if is_test(file.path):
        return _is_loose_test(review, file, words)
    probing = not set(words).isdisjoint(_vocabulary("probe_words"))
    return _runs_when_loaded(file) and (probing or _pokes_at_the_project(review, file))


def _is_loose_test(review: Review, file: File, words: list[str]) -> bool:
    """A test at the root that asserts nothing, is named after the work, or ignores the project's test folders."""
    if not re.search(r"assert|expect|raises|\bt\.(?:Error|Fatal)", file.text) and _runs_when_loaded(file):
        return True
    if any(is_test(path) for path in review.before.children("")) or suffix_of(file.path) == ".go":
        return False
    named_after_the_work = not set(words).isdisjoint(_vocabulary("work_words"))
    return named_after_the_work or any(is_test(path) for path in review.before.paths())


def _runs_when_loaded(file: File) -> bool:
    """It prints what it finds, and is neither a module for others nor a tool that takes options."""
    prints = re.search(r"\bprint\(|console\.log\(|\bputs |\becho |fmt\.Print", file.text)
    offers = re.search(
        r"(?m)^export |module\.exports|^__all__|argparse|click|typer|getopts|process\.argv|sys\.argv", file.text
    )
    starts = suffix_of(file.path) != ".py" or re.search(r"(?m)^(?:if __name__|try:|for |with |[\w.]+\()", file.text)
    return bool(prints and starts and not offers)


def _pokes_at_the_project(review: Review, file: File) -> bool:
    """An undocumented script at the root that imports a package of a project that keeps no scripts there."""
    imported = re.findall(r"(?m)^(?:from|import) (\w+)", file.text)
    packaged = any(f"{root}{name}/__init__.py" in review.before for name in imported for root in ("", "src/"))
    others = (path for path in review.before.children("") if path.endswith(".py"))
    return packaged and not file.text.startswith(("#!", '"""')) and set(others) <= set(_vocabulary("root_scripts"))


def _unreferenced(review: Review, paths: list[str]) -> list[str]:
    """The paths that no other file of the change names or imports. A new file's users are in the change too."""
    if not paths:
        return []
    others = (file for file in review.change if file.new and file.path not in paths)
    texts = [file.new.read() for file in others if file.new and not name_of(file.path).endswith(("ignore", "baseline"))]
    return [path for path in paths if not _is_named(path, texts)]


def _is_named(path: str, texts: list[bytes]) -> bool:
    name, stem = (part.encode("utf-8", "surrogateescape") for part in (name_of(path), stem_of(path)))
    imported = rb"(?:import|from|mod|-m) +[\w.]*\b%s\b|/%s['\"]" % (re.escape(stem), re.escape(stem))
    is_code = suffix_of(path) in _vocabulary("script_suffixes")
    return any(name in text or (is_code and stem in text and re.search(imported, text)) for text in texts)
