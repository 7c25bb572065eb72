"""Makes a folder a repository with one commit, so that an agent can see its own diff."""

from pathlib import Path

from reviewgate.evidence.process import run_process
from reviewgate.model.errors import GateError

_SECONDS = 600
_STEPS = (("init", "-q", "--template="), ("add", "-A"), ("commit", "-q", "--allow-empty", "-m", "Initial commit"))
_SETTINGS = (
    "-c",
    "user.name=reviewgate",
    "-c",
    "user.email=reviewgate@example.invalid",
    "-c",
    "maintenance.auto=false",
)
_NO_USER_SETTINGS = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}  # no hook, signing or filter


def commit_all(folder: Path) -> None:
    for step in _STEPS:
        done = run_process(["git", *_SETTINGS, *step], folder, _SECONDS, env=_NO_USER_SETTINGS)
        if done.exit_code != 0:
            raise GateError(f"git {step[0]} failed in a fresh copy of the fixture: {done.output.strip()}")
