"""Harbor's Agent Trajectory Interchange Format. Tool names are the agent's own, so arguments identify a call."""

import re

from reviewgate.evidence.transcripts.reader import Event, Reader, outcome_in, text_of, whole

_EDIT_TOOL = re.compile(r"(?i)edit|write|replace|create")


class Atif(Reader):
    format = "atif"

    def __init__(self) -> None:
        super().__init__()
        self._continued = False

    @staticmethod
    def recognises(event: Event) -> bool:
        step = event.get("steps")
        return text_of(event.get("schema_version")).startswith("ATIF") or (isinstance(step, dict) and "source" in step)

    def take(self, event: Event) -> None:
        if step := event.get("steps"):
            if not (step.get("is_copied_context") or (step.get("extra") or {}).get("is_sidechain")):
                self._step(step)
        elif agent := event.get("agent"):
            self.model = text_of(agent.get("model_name")) or self.model
        elif metrics := event.get("final_metrics"):
            self.tokens = whole(metrics.get("total_prompt_tokens")), whole(metrics.get("total_completion_tokens"))
        self._continued |= bool(event.get("continued_trajectory_ref"))
        self.closed = bool(self.turns) and not self._continued

    def _step(self, step: Event) -> None:
        self.stamp(step.get("timestamp"))
        if step.get("source") == "user":
            self.prompt()
        elif step.get("source") == "agent":
            self.turns += 1
            self.model = self.model or text_of(step.get("model_name"))
            self.answer = text_of(step.get("message")).strip() or self.answer
            calls = step.get("tool_calls") or ()
            for call in calls:
                self._call(call)
            for result in (step.get("observation") or {}).get("results") or ():
                call_id = result.get("source_call_id") or (calls[-1].get("tool_call_id") if calls else None)
                self.end(call_id, *outcome_in(text_of(result.get("content"))))

    def _call(self, call: Event) -> None:
        self.tool_calls += 1
        tool, arguments = text_of(call.get("function_name")), call.get("arguments") or {}
        path = arguments.get("file_path") or arguments.get("path")
        if path and _EDIT_TOOL.search(tool):
            if arguments.get("command") != "view":
                self.edit(path)
        elif command := arguments.get("command") or arguments.get("cmd") or arguments.get("keystrokes"):
            self.begin(call.get("tool_call_id"), command)
        elif tool == "apply_patch":
            self.patch(text_of(arguments.get("input") or arguments.get("patch")))
        elif tool == "finish":
            self.answer = text_of(arguments.get("message")) or self.answer
