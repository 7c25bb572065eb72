"""Adds the hooks to a project. Whatever is already there stays."""

import json
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from reviewgate.model.disk import read_input_text, write_atomically
from reviewgate.model.errors import GateError
from reviewgate.model.text import encodable
from reviewgate.sources.git import Repo, decode_path

_SETTINGS = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "cursor": ".cursor/hooks.json"}
_STOP_SECONDS = 900
_PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"
_PRE_COMMIT_ENTRY = """\
- repo: local
  hooks:
    - id: reviewgate
      name: reviewgate
      entry: reviewgate hook pre-commit
      language: system
      pass_filenames: false
      always_run: true
      verbose: true
      stages: [pre-commit]
"""


def install(repo: Repo, hook: str) -> str:
    """Add one hook, and say what was done."""
    if hook == "git":
        path, changed = _git_hook(repo)
    elif hook == "pre-commit":
        path, changed = _pre_commit(repo.root / _PRE_COMMIT_CONFIG)
    else:
        path, changed = _agent(repo.root / _SETTINGS[hook], hook)
    shown = path.relative_to(repo.root) if path.is_relative_to(repo.root) else path
    next_step = {"pre-commit": "; now run `pre-commit install`", "codex": "; trust it with /hooks in Codex"}
    return f"added the hook to {shown}{next_step.get(hook, '')}" if changed else f"{shown} already has the hook"


def _git_hook(repo: Repo) -> tuple[Path, bool]:
    path = repo.root / decode_path(repo.run("rev-parse", "--git-path", "hooks/pre-commit")).rstrip("\n")
    if path.parent.parts[-2:] == (".husky", "_"):  # husky writes this folder anew at every install
        return _husky_hook(path.parent.with_name(path.name))
    old = path.read_bytes().decode("utf-8", "surrogateescape") if path.exists() else ""
    if "reviewgate hook pre-commit" in old:
        return path, False
    # A hook in the git directory is this machine's own, and must also work where no environment is active.
    program = f"{shlex.quote(sys.executable)} -P -m reviewgate" if ".git" in path.parts else "reviewgate"
    line = f"{program} hook pre-commit || exit $?\n"
    first, _, rest = old.partition("\n")
    path.parent.mkdir(parents=True, exist_ok=True)
    runs = path.exists() and path.stat().st_mode & 0o100
    is_shell = encodable(old) == old and re.fullmatch(r"#!.*\b(?:ba|da|z)?sh\b.*", first)
    if runs and not path.is_symlink() and is_shell:
        write_atomically(path, f"{first}\n{line}{rest}")  # in place, since many hooks look at their own name
        return path, True
    kept = path.with_name("pre-commit.before-reviewgate")
    if path.exists() or path.is_symlink():
        if kept.exists():
            raise GateError(f"cannot keep the present hook: {kept} is in the way")
        path.rename(kept)
    write_atomically(path, f"#!/bin/sh\n{line}" + (f'exec "$(dirname "$0")/{kept.name}" "$@"\n' if runs else ""))
    path.chmod(0o755)
    return path, True


def _husky_hook(path: Path) -> tuple[Path, bool]:
    """Husky runs the project's own script with `sh`, whatever its mode and first line."""
    old = read_input_text(path, "hook") if path.exists() else ""
    if "reviewgate hook pre-commit" in old:
        return path, False
    first, _, rest = old.partition("\n")
    line = "reviewgate hook pre-commit || exit $?\n"
    _write_like(path, f"{first}\n{line}{rest}" if first.startswith("#!") else line + old)
    return path, True


def _pre_commit(path: Path) -> tuple[Path, bool]:
    """Edits the text, so that comments and layout survive."""
    import yaml

    old = read_input_text(path, "pre-commit configuration") if path.exists() else ""
    if re.search(r"(?m)^[^#\n]*\bid: *['\"]?reviewgate\b(?!-)", old):
        return path, False
    text = re.sub(r"(?m)^repos: *\[ *\]", "repos:", old.rstrip("\n") + "\n" if old.strip() else "")
    text += "" if re.search(r"(?m)^repos:", text) else "repos:\n"
    block = re.search(r"(?m)^repos:.*\n(?:(?:[ #-].*)?\n)*", text)
    assert block
    item = re.search(r"(?m)^( *)-", block[0])
    entry = re.sub(r"(?m)^(?=.)", item[1] if item else "  ", _PRE_COMMIT_ENTRY)
    end = block.start() + len(re.sub(r"(?:\n(?:#.*)?)+\Z", "\n", block[0]))
    new = text[:end] + entry + text[end:]
    try:
        before, after = yaml.safe_load(old) or {}, yaml.safe_load(new)
        sound = after == {**before, "repos": [*(before.get("repos") or []), *yaml.safe_load(_PRE_COMMIT_ENTRY)]}
    except (yaml.YAMLError, TypeError, AttributeError):
        sound = False
    if not sound:
        raise GateError(
            f"cannot edit {path.name} safely; add this under `repos:` yourself:\n{_PRE_COMMIT_ENTRY.rstrip()}"
        )
    _write_like(path, new)
    return path, True


def _agent(path: Path, agent: str) -> tuple[Path, bool]:
    text = read_input_text(path, "settings file") if path.exists() else ""
    try:
        settings = json.loads(text or "{}")
    except ValueError as error:
        raise GateError(f"{path} is not valid JSON, so it was left alone: {error}") from error
    command = f"reviewgate hook {agent}"
    entry: dict[str, Any] = {"command": command, "timeout": _STOP_SECONDS}
    events = ["beforeSubmitPrompt", "afterAgentResponse", "stop"]
    if agent != "cursor":
        entry, events = {"hooks": [{"type": "command", **entry}]}, ["UserPromptSubmit", "Stop"]
    hooks = settings.setdefault("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in events):
        raise GateError(f"{path}: `hooks` does not have the expected shape, so the file was left alone")
    missing = [event for event in events if command not in json.dumps(hooks.get(event, []))]
    for event in missing:
        hooks.setdefault(event, []).append(entry)
    if missing:
        indent = re.search(r"(?m)^[ \t]+", text)
        settings = {"version": 1, **settings} if agent == "cursor" else settings
        path.parent.mkdir(exist_ok=True)
        _write_like(path, json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n")
    return path, bool(missing)


def _write_like(path: Path, text: str) -> None:
    """Write with the line ends that the file has."""
    crlf = path.exists() and b"\r\n" in path.read_bytes()
    write_atomically(path, text.replace("\n", "\r\n") if crlf else text)
