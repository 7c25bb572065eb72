"""`reviewgate check --staged`, every family on, beside two hooks that look only for secrets.

    python bench/hook_speed.py

The commit makes small edits to five files of Django, one of them a changed signature. It is timed in a repository
made from the wheel and in one ten times the size; then two large changes are timed, to show how cost grows.
"""

import shutil
from pathlib import Path

from common import (
    DJANGO,
    REVIEWGATE,
    commit_all,
    django_repository,
    git,
    install_peers,
    print_timings,
    scratch,
    time_in_turn,
    unpack_wheel,
)

EDITS = {
    "django/utils/text.py": ("def get_valid_filename(name):", "def get_valid_filename(name, limit):"),
    "django/utils/html.py": ("    value = str(value)\n", "    value = str(value or '')\n"),
    "django/core/paginator.py": ("        if number < 1:", "        if number <= 0:"),
    "django/http/response.py": ("    status_code = 410", "    status_code = HTTPStatus.GONE"),
    "django/forms/fields.py": ("            value = str(value)\n", "            value = f'{value}'\n"),
}
CHECK = [*REVIEWGATE, "check", "--staged"]


def stage_commit(root: Path) -> None:
    for name, (old, new) in EDITS.items():
        text = (root / name).read_text()
        assert old in text, name
        (root / name).write_text(text.replace(old, new, 1))
    git(root, "add", "-A")


def ten_times(folder: Path) -> Path:
    """Django beside nine copies of it, as other packages with other content and no use of the changed name."""
    root = unpack_wheel(DJANGO, folder / "large")
    for n in range(9):
        for path in shutil.copytree(root / "django", root / f"copy{n}").rglob("*.py"):
            text = path.read_text().replace("django", f"copy{n}").replace("get_valid_filename", f"valid_name{n}")
            path.write_text(f"{text}\n# copy {n}\n")
    return commit_all(root)


def stage_sweep(root: Path, count: int) -> None:
    """Edit a statement in each of `count` Python files, spread over the tree, and add a function to each."""
    git(root, "reset", "-q", "--hard")
    paths = [path for path in sorted(root.rglob("*.py")) if " = " in path.read_text()]
    for path in paths[:: len(paths) // count][:count]:
        text = path.read_text().replace("return None", "return  None", 1).replace(" is not None", " != None", 1)
        path.write_text(f"{text}\n\ndef describe(value):\n    return repr(value)\n")
    git(root, "add", "-A")


def packed(root: Path) -> Path:
    git(root, "gc", "--quiet")  # as a clone is
    return root


def main() -> None:
    with scratch() as folder:
        peers = install_peers(folder, "kingfisher-bin==2.14.0", "detect-secrets==1.5.0")
        small, large = packed(django_repository(folder)), packed(ten_times(folder))
        for root in (small, large):
            stage_commit(root)
        commands = {
            "reviewgate": CHECK,
            "reviewgate, ten times the repository": [*CHECK, "-C", large],
            "kingfisher": [peers / "kingfisher", "scan", ".", "--staged", "--no-validate", "--no-update-check"],
            "detect-secrets-hook": [peers / "detect-secrets-hook", "--no-verify", *EDITS],
        }
        print_timings(time_in_turn(commands, small, runs=15), against="kingfisher")
        for count in (500, 2000):
            stage_sweep(large, count)
            print_timings(time_in_turn({f"{count:,} changed files": CHECK}, large, runs=3))


if __name__ == "__main__":
    main()
