"""SWE-agent and mini-swe-agent. They submit a patch, so the answer is what the agent said as it submitted."""

import re

from reviewgate.evidence.transcripts.reader import Event, Reader, duration, outcome_in, text_of, whole

_FENCED = re.compile(r"```(?:bash|sh|mswea_bash_command)[ \t]*\n(.*?)\n```", re.DOTALL)
_EDITOR = re.compile(r"(?:str_replace_editor (?:create|str_replace|insert|undo_edit)|create) +(\S+)|(?:edit|insert)\b")
_VIEWER = re.compile(r"(?:str_replace_editor|open|goto|scroll_\w+|search_\w+|find_file|submit)\b")
_SUBMITS = re.compile(r"\becho ['\"]?(?:COMPLETE_TASK_AND_SUBMIT|MINI_SWE_AGENT)_FINAL_OUTPUT")


class _Submitting(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._said = ""
        self._replies = 0
        self._api_calls = 0
        self._submission = ""
        self._has_info = False

    def _info(self, info: Event) -> None:
        self._has_info = True
        self.closed = text_of(info.get("exit_status")).lower() == "submitted"  # "submitted (exit_cost)" was forced
        submission = text_of(info.get("submission")).strip()
        self._submission = "" if re.search(r"(?m)^(?:diff --git|--- |@@ )", submission) else submission
        stats = info.get("model_stats") or {}
        self._api_calls = whole(stats.get("api_calls")) or 0
        if "tokens_sent" in stats:
            self.tokens = whole(stats["tokens_sent"]), whole(stats.get("tokens_received"))
        self.model = text_of(((info.get("config") or {}).get("model") or {}).get("model_name"))

    def _settle(self) -> None:
        """`info` may come before the steps or after them."""
        self.turns = self._api_calls or self._replies
        self.answer = (self._submission or self._said or None) if self.closed else None


class SweAgent(_Submitting):
    format = "swe-agent"

    @staticmethod
    def recognises(event: Event) -> bool:
        return isinstance(event.get("trajectory"), dict) and "action" in event["trajectory"]

    def take(self, event: Event) -> None:
        if step := event.get("trajectory"):
            self._step(step)
        elif info := event.get("info"):
            self._info(info)
        self._settle()

    def _step(self, step: Event) -> None:
        action = text_of(step.get("action")).strip()
        self._replies += 1
        self.tool_calls += bool(action)
        self._said = text_of(step.get("thought")).strip() or self._said
        if "execution_time" in step:
            self.seconds = (self.seconds or 0) + duration(step["execution_time"])
        if edit := _EDITOR.match(action):
            self.edit(edit[1])
        elif action and not _VIEWER.match(action):
            self.begin("action", action)
            self.end("action", None, text_of(step.get("observation")))


class MiniSweAgent(_Submitting):
    format = "mini-swe-agent"

    def __init__(self) -> None:
        super().__init__()
        self._unanswered: list[int] = []

    @staticmethod
    def recognises(event: Event) -> bool:
        info, message = event.get("info"), event.get("messages")
        named = text_of(event.get("trajectory_format")).startswith("mini-swe-agent")
        acts = isinstance(message, dict) and ("extra" in message or "<returncode>" in text_of(message.get("content")))
        return named or acts or (isinstance(info, dict) and "mini_version" in info)

    def take(self, event: Event) -> None:
        if message := event.get("messages"):
            self._message(message, text_of(message.get("content")), message.get("extra") or {})
        elif info := event.get("info"):
            self._info(info)
        self._settle()

    def _message(self, message: Event, text: str, extra: Event) -> None:
        self.stamp(extra.get("timestamp") or message.get("timestamp"))
        if message.get("role") == "assistant" or "actions" in extra:
            self._reply(text, extra)
        elif "interrupt_type" in extra and text_of(extra["interrupt_type"]).startswith("User"):
            self.prompt()
        elif self._unanswered:
            stated, output = outcome_in(text)
            exit_code = extra.get("returncode", stated)
            self.end(self._unanswered.pop(0), None if exit_code == -1 else exit_code, output)

    def _reply(self, text: str, extra: Event) -> None:
        self._replies += 1
        self._said = _FENCED.sub("", text).strip().removeprefix("THOUGHT:").strip() or self._said
        self._unanswered = []
        for command in [a.get("command") for a in extra["actions"]] if "actions" in extra else _FENCED.findall(text):
            self.tool_calls += 1
            self._unanswered.append(self.tool_calls)
            self.begin(self.tool_calls, command)
            self.closed |= not self._has_info and _SUBMITS.search(text_of(command)) is not None
        response = extra.get("response")
        if usage := response.get("usage") if isinstance(response, dict) else None:
            sent, received = (whole(usage.get(key)) or 0 for key in ("prompt_tokens", "completion_tokens"))
            self.tokens = (self.tokens[0] or 0) + sent, (self.tokens[1] or 0) + received
