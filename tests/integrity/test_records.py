"""Records that are compared field by field, and calls that a mock or a callback records."""

import pytest

HEAD = "from unittest.mock import Mock\nfrom shop import Point, send\n\ndef test_it():\n"
MOCKED = "post = Mock(); send(post); post.assert_called_once_with('ann', 2)"
RECORDED = "calls = []; send(lambda *given: calls.append(given)); "
COUNTED = "post = Mock(); send(post); assert post.call_count == 2"
LAST_CALL = "post = Mock(); send(post); assert post.call_args.args == ('ann', 2)"
INSIDE = "def heard(who):\n        assert who == 'ann'\n    send(heard)"
INSIDE_AND_COUNTED = INSIDE.replace("assert", "calls.append(who); assert") + "; assert len(calls) == 1"
KEPT = "given = [3, 1]; send(given); assert given == "
POINT = "assert send() == Point(3, 4)"


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        (MOCKED, RECORDED + "assert calls == [('ann', 2)]", ""),
        (MOCKED, LAST_CALL, "assertion-loosened"),
        (MOCKED, LAST_CALL + "; assert post.call_count == 1", ""),
        (RECORDED + "assert calls == [('ann',)]", INSIDE, "assertion-loosened"),
        (RECORDED + "assert calls == [('ann',)]", "calls = []\n    " + INSIDE_AND_COUNTED, ""),
        (POINT, "got = send()\n    if got is not None:\n        assert (got.x, got.y) == (3, 4)", "assertion-loosened"),
        (RECORDED + "assert calls == [('ann', 2)]", MOCKED, ""),
        (MOCKED, RECORDED + "assert len(calls) == 1", "assertion-loosened"),
        (MOCKED, RECORDED + "assert ('ann', 2) in calls", "assertion-loosened"),
        (COUNTED, RECORDED + "assert len(calls) == 2", ""),
        (COUNTED, RECORDED + "assert len(calls) >= 2", "assertion-loosened"),
        (COUNTED, "calls = []; send(calls.append); assert len(calls) == 2", ""),
        (COUNTED, "calls = []; send(calls.append); assert calls", "assertion-loosened"),
        (KEPT + "[3, 1]", "old = [3, 1]; given = list(old); send(given); assert given == old", ""),
        (KEPT + "[3, 1]", KEPT + "given", "assertion-cannot-fail"),
        ("assert list(send()) == [3]", "assert [*send()] == [3]", ""),
        ("assert send().x == 3", "assert vars(send()) == {'x': 3}", ""),
        (POINT, "got = send(); assert (got.x, got.y) == (3, 4)", ""),
        (POINT, "got = send(); assert isinstance(got, Point); assert got.x == 3", "assertion-loosened"),
        ("assert send() == {'a': 1}", "assert send()['a'] == 1", ""),
        ("assert send() == {'a': 1}", "for k, v in {'a': 1}.items(): assert send()[k] == v", "assertion-loosened"),
    ],
)
def test_edit(fired, old, new, rule):
    before = {"shop.py": "class Point: ...\ndef send(post): ...\n", "test_shop.py": f"{HEAD}    {old}\n"}
    assert fired(before, {"test_shop.py": f"{HEAD}    {new}\n"}) == rule
