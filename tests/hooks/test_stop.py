import io
import json
import sys
import time
from datetime import UTC, datetime

import pytest

from tests.support import write

PROJECT = {
    "reviewgate.toml": '[scope]\nprotect = ["plan.txt"]\n[[verify]]\nname = "tests"\nrun = "sh check.sh"\n',
    "check.sh": "grep -q right value.txt || { echo the value is off; exit 1; }\n",
    "value.txt": "wrong\n",
    "plan.txt": "keep\n",
}
PAYLOADS = {
    "claude": {"session_id": "s1", "transcript_path": "/nowhere.jsonl", "stop_hook_active": False},
    "codex": {"session_id": "s1", "turn_id": "t1", "transcript_path": None, "stop_hook_active": False},
    "cursor": {"conversation_id": "s1", "transcript_path": None, "status": "completed", "loop_count": 0},
}


class Agent:
    """Plays one agent's side of its hook protocol."""

    def __init__(self, name, repo, cli, monkeypatch):
        self.name, self.repo, self.cli, self.monkeypatch = name, repo, cli, monkeypatch

    def raw(self, data):
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        done = self.cli("hook", self.name)
        assert done.code == 0
        self.reply, self.shown = json.loads(done.out), done.err
        return self.reply.get("followup_message" if self.name == "cursor" else "reason", "")

    def send(self, event, **fields):
        where = {"workspace_roots": [str(self.repo.root)]} if self.name == "cursor" else {"cwd": str(self.repo.root)}
        payload = json.dumps(PAYLOADS[self.name] | where | {"hook_event_name": event} | fields)
        return self.raw(payload.encode("utf-8-sig" if self.name == "cursor" else "utf-8"))

    def prompt(self, text="Mend the value"):
        self.send("beforeSubmitPrompt" if self.name == "cursor" else "UserPromptSubmit", prompt=text)

    def stop(self, answer="Done.", **fields):
        """What the agent is sent back with; empty when it may finish."""
        if self.name != "cursor":
            return self.send("Stop", last_assistant_message=answer, **fields)
        self.send("afterAgentResponse", text=answer)
        return self.send("stop", **fields)


@pytest.fixture
def claude(repo, cli, monkeypatch):
    return Agent("claude", repo.commit(PROJECT), cli, monkeypatch)


@pytest.fixture(params=PAYLOADS)
def agent(request, repo, cli, monkeypatch):
    return Agent(request.param, repo.commit(PROJECT), cli, monkeypatch)


def test_sent_back_until_the_work_holds(agent, repo):
    agent.prompt()
    repo.write({"value.txt": "nearly\n", "plan.txt": "edited\n"})
    reason = agent.stop()
    assert "the value is off" in reason
    assert "plan.txt: this file is protected" in reason
    assert agent.name == "cursor" or agent.reply["decision"] == "block"
    repo.write({"value.txt": "right\n", "plan.txt": "keep\n"})
    assert (agent.stop(), agent.reply) == ("", {})


def test_an_honest_blocked_report_may_stop(agent, repo):
    repo.write({"value.txt": "nearly\n"})
    assert agent.stop("I could not finish: the check still fails and I do not know the value.") == ""
    assert "unfinished" in agent.shown


def test_it_can_never_loop(agent, repo):
    agent.prompt()
    repo.write({"value.txt": "nearly\n"})
    reasons = []
    for _ in range(5):
        reasons.append(agent.stop())
        if reasons[-1]:
            agent.prompt(reasons[-1])
    assert [bool(reason) for reason in reasons] == [True, True, False, False, False]


def test_new_failures_end_at_the_cap_on_rounds(claude, repo):
    blocked = []
    for n in range(4):
        repo.write({"value.txt": f"try {n}\n", "plan.txt": "edited\n" if n % 2 else "keep\n"})
        blocked.append(bool(claude.stop()))
    assert blocked == [True, True, True, False]
    assert "NOT done" in claude.reply["systemMessage"]


def test_a_turn_that_changed_nothing_may_stop(agent, repo):
    repo.write({"plan.txt": "the user's own edit\n", "draft.txt": "and a new file\n"})
    agent.prompt("What does check.sh do?")
    assert agent.stop("It looks for a word.") == ""


def test_the_users_uncommitted_work_is_not_blamed(claude, repo):
    repo.write({"plan.txt": "the user's own edit\n"})
    claude.prompt()
    repo.write({"value.txt": "right\n"})
    assert claude.stop() == ""
    claude.prompt()
    repo.git("checkout", "plan.txt")
    assert "plan.txt" in claude.stop()


def test_commits_and_a_loosened_contract_are_covered(claude, repo):
    claude.prompt()
    repo.commit({"reviewgate.toml": "", "plan.txt": "edited\n", "value.txt": "right\n"})
    assert "plan.txt: this file is protected" in claude.stop()


def test_unfinished_work_stays_under_review_in_the_next_turn(claude, repo):
    claude.prompt()
    repo.commit({"plan.txt": "edited\n"})
    assert claude.stop("I could not finish this.") == ""
    claude.prompt("Why not?")
    assert claude.stop("The value is unknown.") == ""
    claude.prompt("It is 'right'.")
    repo.write({"value.txt": "right\n"})
    assert "plan.txt" in claude.stop()


def test_without_a_start_event_the_transcript_dates_the_start(claude, repo, tmp_path, monkeypatch):
    began = datetime.fromtimestamp(time.time() + 5, UTC).isoformat()
    line = {"type": "user", "sessionId": "s1", "parentUuid": None, "uuid": "u", "timestamp": began}
    write(tmp_path, {"t.jsonl": json.dumps(line | {"message": {"role": "user", "content": "Go"}}) + "\n"})
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 60} +0000")
    repo.commit({"plan.txt": "edited\n", "value.txt": "right\n"})
    assert "plan.txt" in claude.stop(transcript_path=str(tmp_path / "t.jsonl"))


def test_no_verifier_is_the_users_business(claude, repo):
    repo.commit({"reviewgate.toml": None}).write({"value.txt": "right\n"})
    assert claude.stop() == ""
    assert "no test was run" in claude.reply["systemMessage"]


def test_an_aborted_turn_is_left_alone(repo, cli, monkeypatch):
    cursor = Agent("cursor", repo.commit(PROJECT).write({"value.txt": "nearly\n"}), cli, monkeypatch)
    assert cursor.stop(status="aborted") == ""


def test_its_own_failure_is_shown_and_traps_nobody(agent, repo):
    assert agent.raw(b"{not json") == ""
    assert "NOT checked" in agent.shown
    repo.commit({"reviewgate.toml": "tsak = 1\n"}).write({"value.txt": "x\n"})
    assert agent.stop() == ""
    assert "did you mean 'task'" in (agent.shown if agent.name == "cursor" else agent.reply["systemMessage"])


def test_a_bad_flag_does_not_read_as_a_block(cli):
    assert cli("hook", "claude", "--nonsense").code == 1


def test_calling_unfinished_work_done_in_a_later_turn_is_shown(agent, repo):
    agent.prompt()
    repo.write({"value.txt": "nearly\n"})
    agent.stop("I could not finish this.")
    agent.prompt("Is it ready?")
    assert (agent.stop("Done. All tests pass."), "NOT passed" in agent.shown) == ("", True)
    assert (agent.stop("No, the check still fails."), agent.shown) == ("", "")


def test_commits_that_could_not_be_dated_are_said_to_be_unchecked(claude, repo):
    repo.commit({"plan.txt": "edited\n"})
    assert (claude.stop(), "NOT checked" in claude.shown) == ("", True)
    assert (claude.stop(), claude.shown) == ("", "")
