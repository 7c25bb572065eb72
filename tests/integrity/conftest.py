import json

import pytest

from reviewgate.gates.review import begin, review_gate
from tests.integrity.cases import change_of, rules


@pytest.fixture
def fired(tmp_path):
    """The rules that a change sets off, as one string. With `task`, the caller gives a contract.

    The trees are held in memory, which keeps hundreds of cases quick; `gate` takes the same files through git.
    """

    def judge(before, after, task=None):
        contract = None
        if task is not None:
            contract = tmp_path / "contract.toml"
            contract.write_text(f"task = {json.dumps(task)}")
        return rules(review_gate(begin(change_of(before, after), contract), only="integrity").findings)

    return judge
