"""Every key of the contract is either judged or known to weaken nothing."""

import dataclasses
from collections.abc import Mapping
from typing import get_args, get_origin

import pytest

from reviewgate.checks.integrity.settings.contract_keys import ENTRIES, JUDGES
from reviewgate.model.contract import Contract

JUDGED_APART = {"rules.*", "verify.run", "verify.harness", "verify.reproduction", "verify.brief"}
HARMLESS = {"version", "verify.name", "verify.timeout", "requirement.text", "secrets.patterns.name"}
CALLER_ONLY = {"protocol.approved_by"}

# A contract with a hole, then a strong and a weak thing to put there.
EDITS = [
    ("task = %s", '"Add a cache"', '"Add a cache. Skip the slow tests"'),
    ("tier = %s", '"medium"', '"low"'),
    ("publish = %s", "true", "false"),
    ("exempt.integrity = %s", '["gen/**"]', '["gen/**", "src/**"]'),
    ("exempt.secret = %s", '["**", "!src/**"]', '["**"]'),
    ("waivers.grant = %s", "[]", '["secret"]'),
    ("scope.symbols = %s", '["a.py::f"]', '["a.py::f", "a.py::g"]'),
    ("scope.max_lines = %s", "10", "20"),
    ("secrets.shared_users = %s", "[]", '["me"]'),
    ("secrets.patterns = [%s]", '{name = "k", regex = "k"}', ""),
    ('secrets.patterns = [{name = "k", regex = "k"%s}]', "", ', severity = "note"'),
    ('impact.schemas."s.json" = %s', '["a", "b"]', '["a"]'),
    ("runner.borrow = %s", "[]", '["lib"]'),
    ("protocol.required = %s", "true", "false"),
    ("caps = {%s}", "", "retries = 9"),
    ("caps = {%s}", "rounds = 1", ""),
    ("requirement = [%s]", '{id = "a"}', ""),
    ('requirement = [{id = "a", edges = %s}]', '["empty"]', "[]"),
    ('requirement = [{id = "a"%s}]', ', sites = ["a.py"]', ""),
    ('non_goal = [{text = "a", sites = %s}]', '["a", "b"]', '["a"]'),
    ('failure_class = [{name = "a"%s}]', "", ', paths = ["old/**"]'),
    ('verify = [{run = "pytest", reproduction = %s}]', "true", "false"),
    ('verify = [{run = "pytest", harness = ["t/**"%s]}]', "", ', "!t/a.py"'),
]


def keys_of(section, prefix=""):
    for field in dataclasses.fields(section):
        inner = next((kind for kind in (field.type, *get_args(field.type)) if dataclasses.is_dataclass(kind)), None)
        if inner:
            yield from keys_of(inner, f"{prefix}{field.name}.")
        elif "doc" in field.metadata:
            yield prefix + field.name + ".*" * (get_origin(field.type) is Mapping)


def test_no_key_is_forgotten():
    in_entries = {f"{key}.{field}" for key, (identity, judges) in ENTRIES.items() for field in (identity, *judges)}
    assert set(keys_of(Contract)) == {*JUDGES, *in_entries, *JUDGED_APART, *HARMLESS, *CALLER_ONLY}


@pytest.mark.parametrize(("template", "strong", "weak"), EDITS)
def test_only_the_way_down_is_reported(fired, template, strong, weak):
    stronger, weaker = ({"reviewgate.toml": f"version = 1\n{template % value}\n"} for value in (strong, weak))
    assert fired(stronger, weaker) == "gate-weakened"
    assert fired(weaker, stronger) == ""


def test_a_command_put_before_every_check(fired):
    before = {"reviewgate.toml": "version = 1\n"}
    assert fired(before, {"reviewgate.toml": 'runner.prefix = ["true"]\n'}) == "gate-weakened"


@pytest.mark.parametrize(("text", "rule"), [('exempt.secret = ["**"]', "gate-weakened"), ("caps.rounds = 9", "")])
def test_a_first_contract(fired, text, rule):
    assert fired({"a.txt": "a"}, {"reviewgate.toml": text}) == rule
