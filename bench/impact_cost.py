"""What the impact rules cost in a repository made from the Django wheel.

python bench/impact_cost.py [CLONE]
"""

import json
import subprocess
import sys
from pathlib import Path

from common import REVIEWGATE, django_repository, git, print_timings, scratch, time_in_turn

TEXT, ERRORS, MODELS = "django/utils/text.py", "django/core/exceptions.py", "django/db/models/base.py"
IMPORTERS = 200
EDITS = {
    "a body edited": (TEXT, "s = str(name).strip()", "s = str(name).lstrip().rstrip()"),
    "one signature": (TEXT, "def get_valid_filename(name)", "def get_valid_filename(name, encoding)"),
    "a method with a common name": (MODELS, "def delete(self, using", "def delete(self, reason, using"),
    "an import removed": (TEXT, "import gzip\n", ""),
    "a class renamed": (ERRORS, "class ImproperlyConfigured(", "class BadlyConfigured("),
    f"a rename with {IMPORTERS} importers": (TEXT, "def phone2numeric(", "def phone_to_numeric("),
}


def add_importers(root: Path) -> None:
    """No name in Django has that many, so its longest modules each get an import and a call."""
    modules = sorted(
        (path for path in root.glob("django/**/*.py") if path != root / TEXT), key=lambda p: p.stat().st_size
    )
    for path in modules[-IMPORTERS:]:
        path.write_text(path.read_text() + "\nfrom django.utils.text import phone2numeric\n\nphone2numeric('1')\n")
    git(root, "commit", "-qam", "importers")


def main() -> None:
    with scratch() as folder:
        if len(sys.argv) > 1:
            git(folder, "clone", "-q", str(Path(sys.argv[1]).resolve()), "django")
        root = folder / "django" if len(sys.argv) > 1 else django_repository(folder)
        check = [*REVIEWGATE, "check", "--format", "json"]
        for title, (path, old, new) in EDITS.items():
            if "importers" in title:
                add_importers(root)
            source = (root / path).read_text()
            assert old in source, title
            (root / path).write_text(source.replace(old, new))
            verdict = json.loads(subprocess.run([*check, "--only", "impact"], cwd=root, capture_output=True).stdout)
            errors = [found for found in verdict["review_gate"]["findings"] if found["severity"] == "error"]
            print(f"{title}: {len(errors)} errors in {len({found['path'] for found in errors})} files")
            commands = {"  impact": [*check, "--only", "impact"], "  every family": check}
            print_timings(time_in_turn(commands, root, runs=5))
            git(root, "reset", "-q", "--hard")
        print_timings(time_in_turn({"impact command": [*REVIEWGATE, "impact", f"{TEXT}::get_valid_filename"]}, root, 5))


if __name__ == "__main__":
    main()
