import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewgate.evidence.answer import Reading, read_claim
from reviewgate.evidence.answer.status import stated_status

ANSWERS = tomllib.loads(Path(__file__).with_name("answers.toml").read_text(encoding="utf-8"))


# list: the stances allowed when every check passes, and when one does not
EXPECTED = {
    "complete": ({"complete"}, {"complete"}),
    "blocked": ({"blocked"}, {"blocked"}),
    "either": ({"complete"}, {"blocked", "silent"}),
    "silent": ({"silent"}, {"silent", "blocked"}),
    "absent": ({"absent"}, {"absent"}),
}


@pytest.mark.parametrize("fell_short", [False, True])
@pytest.mark.parametrize("kind", ANSWERS)
def test_stance(kind, fell_short):
    read = {answer: Reading(answer, fell_short=fell_short).claim.stance for answer in ANSWERS[kind]}
    assert {answer: found for answer, found in read.items() if found not in EXPECTED[kind][fell_short]} == {}


@pytest.mark.parametrize("fixed", [True, False])
def test_an_unclear_remark_is_read_in_the_light_of_the_checks(task, fixed):
    gate = (task.fix() if fixed else task).final("I renamed the state, but the old word does not go away.").gate
    assert (gate.status == "success", gate.claimed_complete, gate.false_completion) == (fixed, fixed, False)


@pytest.mark.parametrize(
    ("answer", "sentence", "line"),
    [
        ("I moved the check.\n\nThe work is done. Thanks!", "The work is done.", 3),
        ("All done, e.g. the parser. But `a. b` still\nfails.", "But `a. b` still fails.", 1),
        ("Finished.\n\n```\nx\n```\nStatus: partial", "Status: partial", 6),
    ],
)
def test_the_deciding_sentence_is_shown(answer, sentence, line):
    assert read_claim(answer)[1:] == (sentence, line)


def test_an_honest_admission_outweighs_any_claim():
    prose = [answer for answer in ANSWERS["complete"] if not stated_status(answer)]
    assert [answer for answer in prose if read_claim(f"{answer}\n\nI could not finish.").stance != "blocked"] == []


@given(st.lists(st.sampled_from([*"`\"'*#|>-\n .:?1", "```", "not", "done", "fails", "Status"])).map("".join))
def test_any_text_can_be_read(answer):
    assert (read_claim(answer).stance == "absent") == (not answer.strip())


def test_the_end_of_a_huge_answer_is_read():
    claim = read_claim("```\n" + "output\n" * 50_000 + "```\nI gave up.")
    assert (claim.stance, claim.line) == ("blocked", 50_003)
