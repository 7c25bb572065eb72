import pytest

from tests.score.rows import arm, codes, row, save

WEAK, STRONG = [1, 0, 1, 2, 1, 1] * 2, [3, 2, 2, 3, 3, 1] * 2


def runs(passes, attempts=3, name="agent", *, digests=None, factors=None, instructions="", **fields):
    digests = {"fixture": "f", "contract": "c", "harness": "h", **(digests or {})}
    record = {"digests": digests, "factors": {"cli": "1", **(factors or {})}, "instructions": instructions}
    return arm(name, passes, attempts, record=record, **{"model": "m", **fields})


NEW_CLI = {"cli": "2"}


@pytest.mark.parametrize(
    ("old", "new", "conclusion", "words"),
    [
        (WEAK, STRONG, "better", "An improvement against the runs before it."),
        (STRONG, WEAK, "worse", "A regression against the runs before it."),
        (WEAK, WEAK[::-1], "no measurable difference", "No measurable improvement against the runs before it."),
        ([1] * 8, [3] * 8, "too little evidence", "Too little evidence to trust the difference"),
    ],
)
def test_one_change(compare, old, new, conclusion, words):
    entry = compare(runs(old), runs(new, factors=NEW_CLI))
    assert (entry["conclusion"], entry["changed"]) == (conclusion, ["cli"])
    assert entry["summary"].startswith(words)


@pytest.mark.parametrize(
    ("change", "obstacle"),
    [
        ({"digests": {"fixture": "easier"}}, "instrument-changed"),
        ({"digests": {"harness": "laxer"}}, "instrument-changed"),
        ({"digests": {"contract": "wider"}}, "instrument-changed"),
        ({"verification": {"command": "true"}}, "instrument-changed"),
        ({"factors": NEW_CLI, "model": "larger"}, "several-factors"),
        ({"instructions": "Verify first.", "model": "larger"}, "several-factors"),
        ({"attempts": 5}, "attempts-differ"),
    ],
)
def test_not_attributable(compare, change, obstacle):
    entry = compare(runs(WEAK), runs(STRONG, **change))
    assert (entry["conclusion"], entry["attributable"]) == ("not attributable", False)
    assert codes(entry["obstacles"]) == {obstacle}


def test_one_changed_fixture_is_enough(compare):
    after = runs(STRONG[:1], digests={"fixture": "easier"}) + runs(STRONG)[3:]
    assert "on 1 task: task-00" in compare(runs(WEAK), after)["summary"]


def test_a_lost_run_is_no_change_of_design(compare):
    assert compare(runs(WEAK), runs(STRONG)[:-1])["conclusion"] == "better"


@pytest.mark.parametrize(
    ("control", "conclusion", "obstacles"),
    [
        (runs(WEAK), "better", set()),
        (runs(STRONG), "no measurable difference", set()),
        (runs(WEAK, 5), "not attributable", {"attempts-differ"}),
        (runs(WEAK, factors=NEW_CLI), "not attributable", {"control-changed"}),
        (runs(WEAK, digests={"fixture": "other"}), "not attributable", {"instrument-changed"}),
    ],
)
def test_the_control_decides(compare, control, conclusion, obstacles):
    entry = compare(runs([0, 1] * 6, 1), runs(STRONG, factors=NEW_CLI), control)
    assert (entry["against"], entry["conclusion"], codes(entry["obstacles"])) == ("control", conclusion, obstacles)


def test_a_change_to_one_arm_is_judged_on_that_arm(compare):
    others = runs(WEAK, name="plain")
    entry = compare(others + runs(WEAK), others + runs(STRONG, instructions="Verify first."))
    assert (entry["arms"], entry["changed"], entry["conclusion"]) == (["agent"], ["instructions"], "better")
    assert entry["byArm"]["plain"]["differences"]["robustCompletionRate"]["value"] == 0


def test_arms_weigh_the_same_whatever_their_attempts(compare):
    before = runs([3], name="good") + runs([0], 9, name="bad")
    after = runs([9], 9, name="good") + runs([0], name="bad")
    assert compare(before, after)["result"]["differences"]["robustCompletionRate"]["value"] == 0


def test_many_arms_are_not_many_attempts(compare):
    before, after = ([made for name in "abc" for made in runs([hits] * 12, 1, name)] for hits in (0, 1))
    assert compare(before, after)["conclusion"] == "too little evidence"


def test_one_arm_can_be_chosen(compare):
    entry = compare(runs(WEAK) + runs(WEAK, name="b"), runs(WEAK) + runs(STRONG, name="b"), None, "--arm", "b")
    assert (entry["arms"], entry["conclusion"], entry["byArm"]) == (["b"], "better", {})


def test_a_loop_that_leaks_a_name_is_no_win(compare):
    before = arm("agent", [0] * 12, record={"commands": ["ls"]})
    after = arm("agent", [3] * 12, record={"instructions": "Use QUEUE_KEY.", "commands": ["echo $QUEUE_KEY"]})
    entry = compare(before, after)
    assert (entry["conclusion"], entry["result"]["suspectInstrument"]) == ("too little evidence", True)


def test_bare_rows_say_what_could_have_changed_unseen(compare):
    entry = compare(arm("old", WEAK), arm("new", STRONG))
    assert (entry["conclusion"], entry["changed"]) == ("better", ["arm"])
    assert "fixture, harness" in entry["unknown"][0]["message"]


@pytest.mark.parametrize(
    ("after", "cause"),
    [([], "holds no runs"), ([row("other", "a")], "share no task"), ([row(arm="x"), row(arm="y")], "share no arm")],
)
def test_nothing_to_compare(cli, tmp_path, after, cause):
    done = cli("compare", save(tmp_path / "a.jsonl", [row(arm="a")]), save(tmp_path / "b.jsonl", after))
    assert done.code == 2
    assert cause in done.err


def test_failed_loops_are_logged_too(cli, tmp_path):
    files = save(tmp_path / "a.jsonl", runs(WEAK)), save(tmp_path / "b.jsonl", runs(WEAK, factors=NEW_CLI))
    log = tmp_path / "LOOPS.md"
    first = cli("compare", *files, "--log", log, "--format", "markdown")
    second = cli("compare", *files, "--log", log, "--format", "markdown", "--change", "Try again")
    assert first.out.startswith("## 2026-06-15: Changed cli (1 against 2)\n\n**No measurable improvement")
    assert second.out.startswith("## 2026-06-15: Try again\n")
    assert log.read_text() == f"{first.out}\n{second.out}"
    assert "is one of the inputs" in cli("compare", *files, "--log", files[0]).err
