import pytest

from tests.secret.cases import CAUGHT, CLEAN
from tests.secret.fill import PERSON, Filled, fill
from tests.secret.judging import judge_new_file, leaks, shown


@pytest.mark.parametrize(("rule", "path", "template"), [(rule, *case) for rule in CAUGHT for case in CAUGHT[rule]])
def test_caught_and_not_shown(rule, path, template):
    filled = Filled(template)
    judged = judge_new_file(path, filled.text)
    assert judged.paths(f"secret/{rule}") == [path]
    assert leaks([*filled.values, PERSON, fill("<chosen>")], shown(judged)) == []


@pytest.mark.parametrize(("path", "template"), CLEAN)
def test_innocent(path, template):
    assert judge_new_file(path, fill(template)).of("secret") == []
