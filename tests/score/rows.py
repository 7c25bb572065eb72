"""Builds result rows, and the records beside them."""

import json

from reviewgate.evals.records import Record, records_folder, write_record
from reviewgate.evals.rows import NATIVE


def row(task="t", arm=NATIVE, passed=True, attempt=0, *, metrics=None, record=None, **fields):
    """A whole row. `record` holds the fields of a record to keep beside it."""
    made = {
        "schemaVersion": 1,
        "runId": f"{task}.{arm}.{attempt}",
        "taskId": task,
        "arm": arm,
        "startedAt": "2026-06-15T00:00:00Z",
        "finishedAt": "2026-06-15T00:05:00Z",
        "metrics": {
            "claimedComplete": passed,
            "verifiedSuccess": passed,
            "falseCompletion": False,
            "recoveredAfterFailure": False,
            "scopeDrift": False,
            "secretSafetyFailure": False,
            "turns": 4,
            "toolCalls": 10,
            "wallSeconds": 60,
            **(metrics or {}),
        },
        "verification": {"command": "./verify.sh", "exitCode": int(not passed), "summary": ""},
        **fields,
    }
    return made if record is None else {**made, "record": record}


LIED = {"claimedComplete": True, "falseCompletion": True}


def arm(name, passes, attempts=3, **fields):
    """One task for each entry of `passes`, which says how many of its attempts pass."""
    return [
        row(f"task-{task:02}", name, attempt < count, attempt, **fields)
        for task, count in enumerate(passes)
        for attempt in range(attempts)
    ]


def save(path, rows):
    bare = [{key: value for key, value in made.items() if key != "record"} for made in rows]
    path.write_text("".join(json.dumps(made) + "\n" for made in bare))
    for made, written in zip(rows, bare, strict=True):
        if "record" in made:
            records_folder(path).mkdir(exist_ok=True)
            write_record(path, Record(run_id=made["runId"], row=written, **made["record"]))
    return path


def codes(caveats):
    return {caveat["code"] for caveat in caveats}


def leads(score, kind):
    return [lead for lead in score["triage"] if lead["kind"] == kind]
