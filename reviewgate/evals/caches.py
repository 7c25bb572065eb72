"""What merely running the tests leaves in a folder.

These files are no part of a run's change. They are also kept from the verifier, which a stale or forged `.pyc`
would mislead. Each pattern names only what its tool writes, so a cache folder hides no other file.
"""

import re
from pathlib import Path

from reviewgate.model.tree import Files, Tree
from reviewgate.sources.folder import folder_tree

_CACHE = re.compile(
    r"""(?x)(?:^|/)(?:
        __pycache__/[^/]+\.pyc(?:\.\d+)?
      | \.(?:pytest|mypy|ruff)_cache/(?:\.gitignore|CACHEDIR\.TAG|README\.md|missing_stubs)
      | \.pytest_cache/v/.+
      | \.(?:mypy|ruff)_cache/\d[\d.]*/.+
      | \.hypothesis/(?:\.gitignore|(?:examples|constants|unicode_data|tmp)/.+)
      | \.coverage(?:\.[^/]+\.\d+\.\w+)?
      | \.nyc_output/.+\.json
      | node_modules/\.(?:cache|vite|vite-temp|vitest)/.+
      | \.eslintcache | [^/]+\.tsbuildinfo | \.DS_Store
    )\Z"""
)


def is_cache(path: str) -> bool:
    return _CACHE.search(path) is not None


def without_caches(tree: Tree) -> Tree:
    return Files(file for path in tree.paths() if not is_cache(path) and (file := tree.file(path)))


def fixture_tree(folder: Path) -> Tree:
    """The files that a run starts from."""
    return without_caches(folder_tree(folder))
