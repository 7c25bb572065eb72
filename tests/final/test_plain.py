"""Only a statement in one of the closed set of forms can be contradicted. Each form stands beside a near miss."""

import re

import pytest

from reviewgate.evidence.answer import Reading
from reviewgate.evidence.answer.statements import statements_in
from reviewgate.evidence.answer.statements.plain import plainly
from reviewgate.evidence.answer.statements.said import CheckRan, FileEdited, NameEdited, NameUnused, WorkDone
from reviewgate.evidence.answer.statements.said import TestsAdded as Added
from reviewgate.model.resources import rule_data

PAIRS = [
    (FileEdited, "As you asked, I updated the changelog.", "In the previous turn I updated the changelog."),
    (FileEdited, "I raised the limit to 5 in `a.toml`.", "I set the limit to the one in `a.toml`."),
    (FileEdited, "I implemented `total` in `a.py`.", "I implemented the steps in the README."),
    (FileEdited, "I added the license.", "I added the license to the response."),
    (FileEdited, "The README was updated to match.", "The README was updated in the spring."),
    (FileEdited, "## Changes\n- Updated the README", "## Their branch\n- Updated the README"),
    (FileEdited, "## Their branch\nI updated the README.", "## Their branch\nThe README was updated."),
    (FileEdited, "Key changes include:\n- Updated the README", "Their changes include:\n- Updated the README"),
    (
        FileEdited,
        "This PR fixes two bugs:\n- Updated the README",
        "This PR drafts a notice that says:\n- Updated the README",
    ),
    (FileEdited, "Changes:\n- **Housekeeping:** Updated `a.py`", "Changes:\n- **Upstream:** Updated `a.py`"),
    (FileEdited, "Changes:\n- Frontend:\n  - Updated `a.js`", "Changes:\n- Option 2:\n  - Updated `a.js`"),
    (FileEdited, "This commit:\n- Updates `a.py`", "This commit adds a release script:\n- Updates `a.py`"),
    (FileEdited, "Changes:\n- A new `a.py` module", "Details:\n- A new `a.py` module"),
    (FileEdited, "## Changelog\n- Updated `a.py`", "## Release notes\n- Updated `a.py`"),
    (FileEdited, "I modified the `Cart.js` component.", "Yesterday I modified the `Cart.js` component."),
    (FileEdited, "`a.py` was updated to sort.", "`a.py` was updated to sort, but `b.py` was not."),
    (FileEdited, "`a.py`: removed the limit", "`a.py`: reset the limit"),
    (NameEdited, "I updated the `total` function.", "Last week I updated the `total` function."),
    (NameEdited, "Added a `retry` helper.", "Added events trigger `retry_once`."),
    (NameEdited, "I removed the unused `rate` helper.", "I removed the noisy `rate` helper."),
    (Added, "I wrote a test for it.", "I wrote a test to confirm it."),
    (NameUnused, "I replaced all `old_rate` calls with `rate`.", "I replaced all non-test `old_rate` calls."),
    (NameUnused, "No references to `old_rate` remain.", "No references to `old_rate` remain (the key keeps it)."),
    (CheckRan, "The tests pass.", "The test passes."),
    (CheckRan, "Result: all tests pass.", "Goal: all tests pass."),
    (CheckRan, "All tests pass (38 in all).", "All tests pass (one flaky test aside)."),
    (CheckRan, "I fixed it and the tests pass.", "Run it and the tests pass."),
    (WorkDone, "I added a guard against negative counts.", "I added it to my notes."),
    (WorkDone, "I made the change.", "I made a list of the callers."),
    (WorkDone, "Guard added.", "File updated."),
]


def readings(kind, answer):
    found = statements_in(Reading(f"Done.\n\n{answer}")).items()
    return {bool(plainly(said, sentences)) for said, sentences in found if isinstance(said, kind)}


@pytest.mark.parametrize(("kind", "plain", "loose"), PAIRS)
def test_a_plain_report_and_its_near_miss(kind, plain, loose):
    assert (readings(kind, plain), readings(kind, loose)) == ({True}, {False})


def test_any_sentence_that_says_it_plainly_will_do():
    assert readings(CheckRan, "Goal: the tests pass.\n\nNow, the tests pass.") == {True}


def test_the_forms_use_only_known_classes_and_parts():
    data, english = rule_data("reports.toml"), rule_data("english.toml")
    text = " ".join([*data["parts"].values(), *(form for forms in data["forms"].values() for form in forms)])
    own = {"verb", "noun", "base", "s", "past", "ing", "name", "code", "mark", "key", "framed", "listed", "topical"}
    assert set(re.findall(r"<(\w+)>", text)) <= own.union(english["words"], english["nouns"], english["verbs"])
    assert set(re.findall(r"[A-Z][A-Z_]*", text)) == set(data["parts"])
