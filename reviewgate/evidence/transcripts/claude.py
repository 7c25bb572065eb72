"""Claude Code's `stream-json` output and its project log, which share their messages."""

import re

from reviewgate.evidence.transcripts.reader import Event, Reader, duration, text_of, whole

_SHELL_TOOLS = ("Bash", "PowerShell")
_EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
# User lines that the program wrote.
_NOT_A_PERSON = re.compile(
    r"\s*(?:<(?:system-reminder|task-notification|local-command|command-(?:name|message)|bash-|ide_|teammate-message)"
    r"|\[Request interrupted|Stop hook feedback|$)"
)


class ClaudeCode(Reader):
    format = "claude-code"

    def __init__(self) -> None:
        super().__init__()
        self._lines: set[str] = set()
        self._usage: dict[str, tuple[int, int]] = {}  # by message id: one reply spans several lines
        self._speaking = ""  # the id of the message that `answer` came from
        self._pending: dict[str, tuple[str, str]] = {}  # by call id: the tool and the path it edits
        self._reported_turns = 0

    @staticmethod
    def recognises(event: Event) -> bool:
        kind = event.get("type")
        if kind in ("user", "assistant"):
            return isinstance(event.get("message"), dict)
        return kind in ("system", "result") and not event.keys().isdisjoint({"session_id", "sessionId", "subtype"})

    def take(self, event: Event) -> None:
        kind = event.get("type")
        if kind not in ("user", "assistant", "result") or event.get("isMeta") or event.get("isCompactSummary"):
            return
        if uuid := event.get("uuid"):
            if uuid in self._lines:
                return
            self._lines.add(uuid)
        self.stamp(event.get("timestamp"))
        main = not (event.get("isSidechain") or event.get("parent_tool_use_id"))
        if kind == "result":
            self._result(event)
        elif kind == "user":
            self._user(event["message"].get("content"), main)
        elif event["message"].get("model") != "<synthetic>":
            if main:
                self._reply(event["message"], streamed="session_id" in event)
            for block in _blocks(event["message"].get("content"), "tool_use"):
                self._call(block)

    def _result(self, event: Event) -> None:
        self.closed = not (event.get("is_error") or text_of(event.get("subtype")).startswith("error"))
        self.answer = (text_of(event.get("result")) or self.answer) if self.closed else None
        self._reported_turns += whole(event.get("num_turns")) or 0
        self.turns = self._reported_turns or self.turns
        if "duration_ms" in event:
            self.seconds = (self.seconds or 0) + duration(event["duration_ms"]) / 1000
        if usage := event.get("usage"):
            self.tokens = _tokens(usage)

    def _reply(self, message: Event, *, streamed: bool) -> None:
        name = str(message.get("id") or len(self._usage))
        self.turns += name not in self._usage
        old, new = self._usage.get(name, (0, 0)), _tokens(message.get("usage") or {})
        self._usage[name] = new
        if any(new):
            self.tokens = (self.tokens[0] or 0) + new[0] - old[0], (self.tokens[1] or 0) + new[1] - old[1]
        self.model = text_of(message.get("model")) or self.model
        if text := text_of(message.get("content")).strip():
            self.answer = f"{self.answer}\n\n{text}" if name == self._speaking else text
            self._speaking = name
        # A log has no closing event: it is whole when it ends with the agent's words.
        self.closed = bool(text) and not streamed and not _blocks(message.get("content"), "tool_use")

    def _call(self, block: Event) -> None:
        self.tool_calls += 1
        tool, arguments = text_of(block.get("name")), block.get("input") or {}
        if tool in _SHELL_TOOLS:
            self.begin(block.get("id"), arguments.get("command"))
            tool = "background" if arguments.get("run_in_background") else tool
        self._pending[str(block.get("id"))] = (
            tool,
            text_of(arguments.get("file_path") or arguments.get("notebook_path")),
        )

    def _user(self, content: object, main: bool) -> None:
        results = _blocks(content, "tool_result")
        for result in results:
            self._outcome(result)
        texts = [content] if isinstance(content, str) else [block.get("text") for block in _blocks(content, "text")]
        if main and not results and not all(_NOT_A_PERSON.match(text_of(text)) for text in texts):
            self.prompt()
            self.closed = False

    def _outcome(self, result: Event) -> None:
        call, failed = str(result.get("tool_use_id")), result.get("is_error")
        tool, path = self._pending.pop(call, ("", ""))
        if tool in _SHELL_TOOLS:
            output = text_of(result.get("content"))
            if stated := re.match(r"(?:Error: )?Exit code (\d{1,9})\b", output) if failed else None:
                self.end(call, int(stated[1]), output)
            else:  # a denial, a timeout and a move to the background state no status
                self.end(call, None if failed or output.startswith("Command running in background") else 0, output)
        elif tool in _EDIT_TOOLS and not failed:
            self.edit(path)
        elif tool == "AskUserQuestion" and not failed:
            self.prompt()


def _blocks(content: object, kind: str) -> list[Event]:
    return [b for b in content if isinstance(b, dict) and b.get("type") == kind] if isinstance(content, list) else []


def _tokens(usage: Event) -> tuple[int, int]:
    return sum(whole(usage.get(key)) or 0 for key in _INPUT_TOKENS), whole(usage.get("output_tokens")) or 0
