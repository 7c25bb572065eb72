"""The verdict as JSON."""

import json

from reviewgate.model.verdict import Verdict


def dumps(value: object) -> str:
    """JSON that is also inert in a terminal and in a CI log, where `##[` would start a command."""
    return json.dumps(value, indent=2).replace("##[", "#\\u0023[").replace("\x7f", "\\u007f") + "\n"


def render(verdict: Verdict) -> str:
    return dumps(verdict.as_json())
