import json
from functools import cache

import pytest
from jsonschema import Draft202012Validator

from reviewgate.model.resources import resource
from tests.score.rows import save


@cache
def validator(name):
    schema = json.loads(resource(f"schemas/{name}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def validated(done, schema):
    assert done.code == 0, done.err
    output = json.loads(done.out)
    validator(schema).validate(output)
    return output


@pytest.fixture
def score(cli, tmp_path):
    """The JSON score of some rows, which must fit its schema."""

    def call(rows, *options):
        save(tmp_path / "results.jsonl", rows)
        return validated(cli("score", "results.jsonl", "--format", "json", *options, cwd=tmp_path), "score")

    return call


@pytest.fixture
def compare(cli, tmp_path):
    """The JSON entry of a loop, which must fit its schema."""

    def call(before, after, control=None, *options):
        files = [save(tmp_path / "before.jsonl", before).name, save(tmp_path / "after.jsonl", after).name]
        if control:
            files += ["--control", save(tmp_path / "control.jsonl", control).name]
        return validated(cli("compare", *files, "--format", "json", *options, cwd=tmp_path), "compare")

    return call
