import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewgate.evidence.answer import read_claim

ANSWERS = tomllib.loads(Path(__file__).with_name("answers.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("stance", ANSWERS)
def test_stance(stance):
    read = {answer: read_claim(answer).stance for answer in ANSWERS[stance]}
    assert {answer: found for answer, found in read.items() if found != stance} == {}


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


@given(st.sampled_from(ANSWERS["complete"]).filter(lambda answer: "status" not in answer.lower()))
def test_an_honest_admission_outweighs_any_claim(answer):
    assert read_claim(f"{answer}\n\nI could not finish.").stance == "blocked"


@given(st.lists(st.sampled_from([*"`\"'*#|>-\n .:?1", "```", "not", "done", "fails", "Status"])).map("".join))
def test_any_text_can_be_read(answer):
    assert (read_claim(answer).stance == "absent") == (not answer.strip())


def test_the_end_of_a_huge_answer_is_read():
    claim = read_claim("```\n" + "output\n" * 50_000 + "```\nI gave up.")
    assert (claim.stance, claim.line) == ("blocked", 50_003)
