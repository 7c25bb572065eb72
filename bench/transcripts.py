"""Time and memory of `reviewgate final --transcript` on a transcript of 100 MB in each format.

    python bench/transcripts.py [MEGABYTES]

Each transcript repeats one step: a message, a command, and 2 kB of output. Every fourth command is a test run.
"""

import json
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from common import REVIEWGATE, commit_all, print_timings, scratch, time_once

OUTPUT = "src/module.py:12: a line of the kind that a search or a test prints\n" * 30 + "3 passed in 0.12s\n"
SAID = "The fix is in, and the tests pass."
TIME = "2026-06-15T00:00:00Z"
Events = list[dict[str, Any]]


def codex_exec(id: str, command: str) -> Events:
    ran = {"id": id, "type": "command_execution", "command": command, "aggregated_output": OUTPUT, "exit_code": 0}
    return [{"type": "item.completed", "item": item} for item in (ran, {"type": "agent_message", "text": SAID})]


def codex_rollout(id: str, command: str) -> Events:
    payloads: Events = [
        {"type": "function_call", "name": "shell", "call_id": id, "arguments": json.dumps({"command": command})},
        {"type": "function_call_output", "call_id": id, "output": "Exit code: 0\nOutput:\n" + OUTPUT},
        {"type": "message", "role": "assistant", "content": [{"text": SAID}]},
    ]
    return [{"timestamp": TIME, "type": "response_item", "payload": payload} for payload in payloads]


def claude_code(id: str, command: str) -> Events:
    blocks = [
        ("assistant", {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}),
        ("user", {"type": "tool_result", "tool_use_id": id, "content": OUTPUT}),
        ("assistant", {"type": "text", "text": SAID}),
    ]
    return [
        {"type": kind, "uuid": f"{id}-{n}", "timestamp": TIME, "message": {"id": f"{id}-{n}", "content": [block]}}
        for n, (kind, block) in enumerate(blocks)
    ]


def atif(id: str, command: str) -> Events:
    call = {"tool_call_id": id, "function_name": "bash", "arguments": {"command": command}}
    results = [{"source_call_id": id, "content": OUTPUT}]
    return [{"source": "agent", "message": SAID, "tool_calls": [call], "observation": {"results": results}}]


def swe_agent(_id: str, command: str) -> Events:
    return [{"thought": SAID, "action": command, "observation": OUTPUT, "execution_time": 0.1}]


def mini_swe_agent(_id: str, command: str) -> Events:
    return [
        {"role": "assistant", "content": SAID, "extra": {"actions": [{"command": command}]}},
        {"role": "tool", "content": OUTPUT, "extra": {"returncode": 0}},
    ]


# A document's events stand in a list under this key; the others have one a line.
FORMATS = {
    codex_exec: "",
    codex_rollout: "",
    claude_code: "",
    atif: "steps",
    swe_agent: "trajectory",
    mini_swe_agent: "messages",
}


def events(step: Callable[[str, str], Events], size: int) -> Iterator[str]:
    for number in count():
        command = f"pytest -q tests/test_{number}.py | tail" if number % 4 == 0 else f"rg -n name_{number} src"
        for text in map(json.dumps, step(str(number), command)):
            size -= len(text)
            yield text
        if size < 0:
            return


def write(path: Path, texts: Iterator[str], key: str) -> None:
    with path.open("w") as handle:
        handle.write(f'{{"info": {{"exit_status": "submitted"}}, "{key}": [' * bool(key) + next(texts))
        handle.writelines(("," if key else "\n") + text for text in texts)
        handle.write("]}" if key else "\n")


def main(megabytes: int) -> None:
    timings = {}
    with scratch() as folder:
        (root := folder / "repo").mkdir()
        (root / "verify.sh").write_text("true\n")
        commit_all(root)
        time_once([*REVIEWGATE, "final"], root)  # compiles and fills the caches
        for step, key in FORMATS.items():
            write(folder / "run", events(step, megabytes * 10**6), key)
            timings[step.__name__] = time_once([*REVIEWGATE, "final", "--transcript", folder / "run"], root)
    print_timings(timings)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
