"""Judges files in memory: the tables of cases are too long to make a repository for each row."""

from reviewgate.checks.review import Review
from reviewgate.gates.review import review_gate
from reviewgate.model.contract import Contract
from reviewgate.model.tree import File, Files
from reviewgate.sources.compare import compare
from tests.support import Judged


def judge_new_file(path, text, **contract):
    change = compare(Files(), {path: File.of(path, text.encode())}, "one new file")
    return Judged(review_gate(Review(change, Contract(**contract)), only="secret"))


def shown(judged):
    """Everything that any format could print."""
    return repr([finding.as_json() for finding in judged.findings])


def leaks(values, output, piece=8):
    """The values of which some piece is in `output`."""
    return [v for v in values if any(v[at : at + piece] in output for at in range(len(v) - piece + 1))]
