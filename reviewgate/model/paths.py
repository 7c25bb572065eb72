"""What a path says about its file. All paths are relative to the root, with `/`."""

import posixpath

_TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "spec", "specs", "e2e", "testsuite", "integration_tests"})
_FIXTURE_FOLDERS = frozenset(
    {"fixtures", "fixture", "__fixtures__", "testdata", "test_data", "test-data", "test-fixtures", "test_fixtures"}
    | {"snapshots", "__snapshots__", "golden", "corpus", "__mocks__", "cassettes"}
)
_VENDOR_FOLDERS = frozenset(
    {"vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "node_modules", "site-packages"}
)
_LOCK_FILES = frozenset({"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum"})
_TEST_STEMS = ("_test", "_tests", ".test", ".spec", "_spec", ".test-d", ".cy")


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
    """The parent folder; the root is the empty string."""
    return path.rpartition("/")[0]


def suffix_of(path: str) -> str:
    """The extension with its dot, in lower case; a leading dot opens none."""
    stem, dot, suffix = name_of(path).rpartition(".")
    return dot + suffix.lower() if stem else ""


def stem_of(path: str) -> str:
    name = name_of(path)
    return name.rpartition(".")[0] or name


def ancestors(path: str) -> list[str]:
    """The folders that hold `path`, nearest first, ending with the root."""
    folders = []
    while path:
        path = folder_of(path)
        folders.append(path)
    return folders


def join(folder: str, relative: str) -> str | None:
    """`relative` as seen from `folder`, or None when that leaves the tree."""
    path = posixpath.normpath(posixpath.join(folder, relative))
    if path == ".." or path.startswith(("../", "/")):
        return None
    return "" if path == "." else path


def _folders(path: str) -> list[str]:
    return path.lower().split("/")[:-1]


def is_test(path: str) -> bool:
    """Test code, or anything else kept in a folder of tests."""
    stem = stem_of(path)
    return (
        stem.startswith("test_")
        or stem.endswith(_TEST_STEMS)
        or stem in ("conftest", "tests")
        or (stem.endswith(("Test", "Tests", "IT")) and suffix_of(path) in (".java", ".kt", ".cs", ".php"))
        or not _TEST_FOLDERS.isdisjoint(_folders(path))
    )


def is_fixture(path: str) -> bool:
    """Input or expected output for tests, which may be wrong on purpose."""
    return not _FIXTURE_FOLDERS.isdisjoint(_folders(path)) or "src/test/resources/" in path


def is_vendored(path: str) -> bool:
    return not _VENDOR_FOLDERS.isdisjoint(_folders(path))


def is_lock_file(path: str) -> bool:
    return name_of(path) in _LOCK_FILES or suffix_of(path) in (".lock", ".lockb", ".lockfile")


def is_prose(path: str) -> bool:
    return suffix_of(path) in (".md", ".markdown", ".mdx", ".mdc", ".rst", ".adoc")
