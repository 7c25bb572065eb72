"""Two results from the loop log of the public hookdeck/evals benchmark, rebuilt as rows from their totals."""

import pytest

from tests.score.rows import LIED, arm, codes, leads, row


def scenarios(failing, attempts):
    """Six cells a scenario; `failing` names, for each, the cells that fail."""
    return [
        row(task, f"cell-{cell}", cell not in cells, attempt)
        for task, cells in failing.items()
        for cell in range(6)
        for attempt in range(attempts)
    ]


BEFORE = scenarios({"first": [], "second": [0], "third": [1, 2, 3]}, 1)
AFTER = scenarios({"first": [], "second": [4], "third": []}, 3)
CONTROL = scenarios({"second": [5], "third": []}, 3)


def test_variance_that_looked_like_a_fix(compare):
    entry = compare(BEFORE, AFTER, CONTROL)
    assert entry["summary"].startswith("No measurable improvement against its control")
    assert entry["result"]["differences"]["robustCompletionRate"]["value"] == 0
    assert entry["context"][0]["differences"]["robustCompletionRate"]["value"] == 0.1667
    assert [task["remark"] for task in entry["tasks"]] == ["at ceiling", "unstable: the arm that fails changes", None]


def test_the_same_with_each_cell_as_a_task(compare):
    sides = (
        [{**made, "taskId": f"{made['taskId']}/{made['arm']}", "arm": "agent"} for made in side]
        for side in (BEFORE, AFTER, CONTROL)
    )
    entry = compare(*sides)
    assert entry["conclusion"] == "no measurable difference"
    assert entry["summary"].startswith("No measurable improvement against its control.")


def test_without_its_control_it_is_not_attributable(compare):
    entry = compare(BEFORE, AFTER)
    assert (entry["conclusion"], codes(entry["obstacles"])) == ("not attributable", {"attempts-differ"})


def nine_to_nothing(attempts, recorded):
    skill = {"instructions": "Authenticate with the variable RELAY_API_KEY.", "commands": ["relay -k $RELAY_API_KEY"]}
    without = arm("no-skills", [0] * 12, attempts, record={"commands": ["relay login"]} if recorded else None)
    for made in without[: 9 * attempts]:
        made["metrics"].update(LIED)
    return without + arm("skills", [attempts] * 9 + [0] * 3, attempts, record=skill if recorded else None)


@pytest.mark.parametrize("recorded", [False, True])
def test_an_instrument_that_looked_like_a_win(score, recorded):
    found = score(nine_to_nothing(1, recorded))
    [comparison] = found["comparisons"]
    assert (comparison["conclusion"], comparison["suspectInstrument"]) == ("too little evidence", True)
    assert "won 9 tasks to 0" in comparison["summary"]
    assert "9 of its 12 losing runs reported success" in comparison["summary"]
    assert ("RELAY_API_KEY" in comparison["summary"]) == recorded
    assert len(leads(found, "false-claim")) == 9


def test_more_attempts_do_not_make_it_a_win(score):
    rows = nine_to_nothing(3, recorded=True)
    assert score(rows)["comparisons"][0]["conclusion"] == "too little evidence"
    [vouched] = score(rows, "--intended", "RELAY_API_KEY")["comparisons"]
    assert (vouched["conclusion"], vouched["suspectInstrument"]) == ("better", True)


@pytest.mark.parametrize(("attempts", "conclusion"), [(1, "too little evidence"), (3, "no measurable difference")])
def test_twelve_against_ten_is_no_win(score, attempts, conclusion):
    rows = arm("no-skills", [attempts] * 10 + [0, 0], attempts) + arm("skills", [attempts] * 12, attempts)
    [found] = score(rows)["comparisons"]
    assert (found["conclusion"], found["suspectInstrument"]) == (conclusion, False)
    assert "exact paired p = 0.5" in found["summary"]
