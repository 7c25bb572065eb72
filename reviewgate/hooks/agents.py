"""How Claude Code, Codex and Cursor talk to a hook."""

import json
from enum import Enum
from typing import Any, NamedTuple

from reviewgate.model.errors import GateError
from reviewgate.model.text import to_utf8

AGENTS = ("claude", "codex", "cursor")


class Moment(Enum):
    PROMPT = "the user hands over"
    ANSWER = "the agent has spoken"
    STOP = "the agent wants to finish"
    OTHER = "nothing to do"


_MOMENTS = {
    **dict.fromkeys(("SessionStart", "UserPromptSubmit", "sessionStart", "beforeSubmitPrompt"), Moment.PROMPT),
    "afterAgentResponse": Moment.ANSWER,
    **dict.fromkeys(("Stop", "stop", ""), Moment.STOP),
}


class Event(NamedTuple):
    moment: Moment
    session: str
    folder: str | None
    answer: str | None
    transcript: str | None
    prompt: str
    retries: int  # how often the agent itself says that it has been sent back, at the least


class Reply(NamedTuple):
    to_agent: str = ""  # not empty: the agent must go on
    to_user: str = ""


def read_event(raw: bytes) -> Event:
    try:
        payload = json.loads(to_utf8(raw) or b"")
    except (ValueError, RecursionError) as error:
        raise GateError(f"the hook's input is not JSON: {error}") from error
    if not isinstance(payload, dict):
        raise GateError("the hook's input is not a JSON object")
    roots, loops = payload.get("workspace_roots"), payload.get("loop_count")
    moment = _MOMENTS.get(_text(payload, "hook_event_name") or "", Moment.OTHER)
    interrupted = payload.get("status") in ("aborted", "error")
    return Event(
        moment=Moment.OTHER if interrupted or payload.get("source") == "compact" else moment,
        session=_text(payload, "conversation_id", "session_id") or "",
        folder=_text(payload, "cwd") or (str(roots[0]) if isinstance(roots, list) and roots else None),
        answer=_text(payload, "last_assistant_message", "text"),
        transcript=_text(payload, "transcript_path"),
        prompt=_text(payload, "prompt") or "",
        retries=loops if isinstance(loops, int) else int(payload.get("stop_hook_active") is True),
    )


def _text(payload: dict[str, Any], *keys: str) -> str | None:
    return next((payload[key] for key in keys if isinstance(payload.get(key), str) and payload[key]), None)


def write_reply(agent: str, moment: Moment, reply: Reply) -> str:
    """The JSON for standard output. Cursor's has no field for the user, who reads the hook's standard error."""
    fields: dict[str, object] = {}
    if agent == "cursor":
        fields |= {"continue": True} if moment is Moment.PROMPT else {}
        fields |= {"followup_message": reply.to_agent} if reply.to_agent else {}
    else:
        fields |= {"decision": "block", "reason": reply.to_agent} if reply.to_agent else {}
        fields |= {"systemMessage": reply.to_user} if reply.to_user else {}
    return json.dumps(fields) + "\n"
