"""`codex exec --json`, and the rollouts that Codex keeps of every session."""

import re

from reviewgate.evidence.jsonstream import parse_line
from reviewgate.evidence.transcripts.reader import Event, Reader, outcome_in, text_of, whole

_TOOL_ITEMS = ("command_execution", "file_change", "mcp_tool_call", "web_search", "collab_tool_call")
_SHELL_TOOLS = ("shell", "shell_command", "exec_command", "container.exec", "local_shell")
_ROLLOUT_TYPES = ("session_meta", "turn_context", "response_item", "event_msg", "compacted")


class CodexExec(Reader):
    format = "codex-exec"

    def __init__(self) -> None:
        super().__init__()
        self._items: set[str] = set()

    @staticmethod
    def recognises(event: Event) -> bool:
        return text_of(event.get("type")).startswith(("thread.", "turn.", "item."))

    def take(self, event: Event) -> None:
        kind = text_of(event.get("type"))
        if kind == "turn.started":
            self.prompt()
            self.turns += 1
            self.closed = False
            self._items.clear()  # a resumed thread numbers its items afresh
        elif kind == "turn.completed":
            self.closed = True
            self.tokens = _tokens(event.get("usage") or {})
        elif kind.startswith("item."):
            self.turns = self.turns or 1
            self._item(event["item"], completed=kind == "item.completed")

    def _item(self, item: Event, *, completed: bool) -> None:
        kind, name = item.get("type") or item.get("item_type"), str(item.get("id"))
        if kind in ("agent_message", "assistant_message"):
            self.answer = text_of(item.get("text")) or self.answer
        elif kind in _TOOL_ITEMS and (name not in self._items or "id" not in item):
            self._items.add(name)
            self.tool_calls += 1
            if kind == "command_execution":
                self.begin(name, item.get("command"))
        if kind == "command_execution" and completed:
            exit_code = None if item.get("status") == "declined" else item.get("exit_code")
            self.end(name, exit_code, text_of(item.get("aggregated_output")))
        elif kind == "file_change" and completed and item.get("status") == "completed":
            for change in item["changes"]:
                self.edit(change["path"])


class CodexRollout(Reader):
    """`event_msg` lines repeat `response_item` lines, so each fact is taken from one kind."""

    format = "codex-rollout"

    def __init__(self) -> None:
        super().__init__()
        self._tasks = 0
        self._prompts = 0
        self._calls: set[str] = set()

    @staticmethod
    def recognises(event: Event) -> bool:
        return event.get("type") in _ROLLOUT_TYPES and isinstance(event.get("payload"), dict)

    def take(self, event: Event) -> None:
        self.stamp(event.get("timestamp"))
        if event.get("type") == "turn_context":
            self.model = text_of(event["payload"].get("model"))
        elif event.get("type") == "event_msg":
            self._notice(event["payload"])
        elif event.get("type") == "response_item":
            self._response(event["payload"])
        self.turns = self._tasks or self._prompts or 1

    def _notice(self, payload: Event) -> None:
        kind = payload.get("type")
        if kind in ("task_started", "turn_started", "turn_aborted"):
            self._tasks += kind != "turn_aborted"
            self.closed = False
        elif kind in ("task_complete", "turn_complete"):
            self.answer = text_of(payload.get("last_agent_message")) or self.answer
            self.closed = not payload.get("error")
        elif kind == "user_message":
            self._prompts += 1
            self.prompt()
        elif kind == "agent_message":
            self._say(payload.get("message"))
        elif kind == "token_count" and payload.get("info"):
            self.tokens = _tokens(payload["info"]["total_token_usage"])
        elif kind == "patch_apply_end" and payload.get("success"):
            for path in payload["changes"]:
                self.edit(path)
        elif kind == "item_completed":
            self._item(payload["item"])

    def _item(self, item: Event) -> None:
        if item.get("type") == "FileChange":
            for path in item.get("changes") or ():
                self.edit(path)
        elif item.get("type") == "CommandExecution":
            if str(item.get("id")) not in self._calls:
                self.begin(item.get("id"), item.get("command"))
            self.end(item.get("id"), item.get("exit_code"), text_of(item.get("aggregated_output")))
        elif item.get("type") == "UserMessage":
            self.prompt()

    def _response(self, payload: Event) -> None:
        kind = text_of(payload.get("type"))
        if kind == "message" and payload.get("role") == "assistant":
            self._say(payload.get("content"))
        elif kind.endswith("_call"):
            self.tool_calls += 1
            self.closed = False
            self._call(payload)
        elif kind.endswith("_output") and self.is_open(call := payload.get("call_id")):
            output = text_of(payload.get("output"))
            if running := re.search(r"^Process running with session ID (\d+)", output[:300], re.MULTILINE):
                self.rename(call, f"session {running[1]}")
            else:
                self.end(call, *outcome_in(output))

    def _say(self, content: object) -> None:
        self.answer = text_of(content) or self.answer
        self.closed = not self._tasks  # older files have no task events, and end with a message

    def _call(self, payload: Event) -> None:
        call, name = payload.get("call_id"), payload.get("name")
        self._calls.add(str(call))
        if payload["type"] == "local_shell_call":
            self.begin(call, payload["action"].get("command"))
        elif name in _SHELL_TOOLS:
            arguments = parse_line(payload["arguments"])
            self.begin(call, arguments.get("command") or arguments.get("cmd"))
        elif name == "write_stdin":
            self.rename(f"session {parse_line(payload['arguments']).get('session_id')}", str(call))
        elif name == "apply_patch":
            self.patch(text_of(payload.get("input")))


def _tokens(usage: Event) -> tuple[int | None, int | None]:
    return whole(usage.get("input_tokens")), whole(usage.get("output_tokens"))
