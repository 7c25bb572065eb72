import pytest

from tests.audit.evals import Eval


@pytest.fixture
def study(tmp_path, cli):
    return Eval(tmp_path, cli)
