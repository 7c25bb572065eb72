"""The commands and the experiment file in the two pages work as printed."""

import re
import subprocess

import pytest

from reviewgate.evals.experiment.plan import load_plan
from tests.audit.evals import rows_of
from tests.support import ROOT, write


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text())


@pytest.mark.parametrize(
    ("page", "results"),
    [("audit.md", ["results.jsonl", "imported.jsonl"]), ("experiments.md", ["offline/results.jsonl"])],
)
def test_the_commands_run(tmp_path, page, results):
    (tmp_path / "samples").symlink_to(ROOT / "samples")
    done = subprocess.run(["sh", "-ec", "".join(blocks(page, "sh"))], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert all(rows_of(tmp_path / "build" / name)[0]["metrics"]["verifiedSuccess"] for name in results)


def test_the_experiment_file_loads(tmp_path):
    (tmp_path / "tasks").symlink_to(ROOT / "samples/tasks")
    write(tmp_path / "mine", {"experiment.toml": blocks("experiments.md", "toml")[0], "guided.md": "Go slowly."})
    plan = load_plan(tmp_path / "mine/experiment.toml")
    assert [arm.instructions for arm in plan.arms] == ["", "Go slowly."]
    assert all(f"| `{task.id}` |" in (ROOT / "docs/experiments.md").read_text() for task in plan.tasks)
