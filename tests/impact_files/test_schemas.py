import json
import socket

import pytest

RULE = "impact/schema-mismatch"
PORT = {"type": "object", "required": ["port"], "properties": {"port": {"type": "integer"}}}
CLOSED = PORT | {"additionalProperties": False}
MAPPING = '[impact.schemas]\n"s.json" = ["conf/*"]'


def dumps(value):
    return json.dumps(value, indent=1)


def data(**values):
    return dumps({"$schema": "../s.json", **values})


def judge(gate, before, after, contract=None):
    return gate(before, after, contract=contract, only="impact")


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("conf/a.json", '{\n "$schema": "../s.json",\n // the port\n "port": VALUE,\n}', 4),
        ("conf/a.yaml", "# yaml-language-server: $schema=../s.json\nport: 1\n---\nport: VALUE\n", 4),
        ("conf/a.yml", "$schema: ../s.json\nport: VALUE\n", 2),
        ("conf/a.toml", "#:schema ../s.json\n\nport = VALUE\n", 3),
    ],
)
def test_edited_data(gate, path, text, line):
    before = {"s.json": dumps(CLOSED), path: text.replace("VALUE", "80")}
    assert judge(gate, before, {path: text.replace("VALUE", '"http"')}).places(RULE) == [(path, line)]
    assert judge(gate, before, {path: text.replace("VALUE", "443")}).findings == ()


def test_mapping_in_the_contract_works_both_ways(gate):
    before = {"s.json": dumps(PORT), "conf/a.yaml": "port: 1\n", "other/b.yaml": "port: 1\n"}
    stricter = {"s.json": dumps(PORT | {"required": ["port", "host"]})}
    assert judge(gate, before, stricter, MAPPING).paths(RULE) == ["conf/a.yaml"]
    assert judge(gate, before, {"conf/b.json": "{}", "other/c.json": "{}"}, MAPPING).paths(RULE) == ["conf/b.json"]
    assert judge(gate, before, stricter).findings == ()


@pytest.mark.parametrize("own", [{}, {"$id": "https://example.com/v1/s.json"}])
def test_change_behind_a_reference(gate, own):
    before = {
        "s.json": dumps(own | {"properties": {"levels": {"items": {"$ref": "parts/common.json#/$defs/level"}}}}),
        "parts/common.json": dumps({"$defs": {"level": {"enum": ["low", "high"]}}}),
        "conf/a.json": data(levels=["low", "high"]),
        "conf/b.json": data(levels=["low"]),
    }
    verdict = judge(gate, before, {"parts/common.json": dumps({"$defs": {"level": {"enum": ["low", "top"]}}})})
    assert verdict.places(RULE) == [("conf/a.json", 5)]
    assert 'levels[1] must be one of ["low", "top"]' in verdict.findings[0].message


def test_schema_named_by_its_id(gate):
    url = "https://example.com/s.json"
    before = {"s.json": dumps({"$id": url, "type": "object"}), "a.json": dumps({"$schema": url})}
    assert judge(gate, before, {"s.json": dumps({"$id": url} | PORT)}).paths(RULE) == ["a.json"]


def test_old_mismatch_is_quiet_until_published(gate):
    before = {"s.json": dumps(PORT), "conf/a.json": data(port="http")}
    assert judge(gate, before, {"conf/a.json": data(name="a", port="http")}).findings == ()
    assert judge(gate, before, {"notes.txt": "hello"}, "publish = true").places(RULE) == [("conf/a.json", 3)]


def test_second_fault_of_the_same_kind_is_new(gate):
    schema = dumps({"properties": {"all": {"items": PORT}}})
    before = {"s.json": schema, "conf/a.json": data(all=[{"port": "a"}])}
    after = {"conf/a.json": data(all=[{"port": "b"}, {"port": 1}, {"port": "a"}])}
    assert judge(gate, before, after).places(RULE) == [("conf/a.json", 5)]


def test_renamed_key_names_both_halves_and_no_value(gate):
    verdict = judge(gate, {"s.json": dumps(CLOSED)}, {"conf/a.json": data(prot="hunter")})
    assert [finding.message.partition(": ")[2] for finding in verdict.of(RULE)] == [
        "the top level lacks the required key 'port'",
        "prot is not an allowed key; did you mean 'port'?",
    ]


def test_remote_reference_is_not_fetched_and_the_rest_is_checked(gate, monkeypatch):
    monkeypatch.delattr(socket, "getaddrinfo")
    remote = {"$ref": "https://example.invalid/x.json"}
    schema = {"properties": {"a": {"oneOf": [remote, {"type": "string"}]}, "b": {"pattern": "(?<a>b)[^]"}, "c": False}}
    verdict = judge(gate, {"s.json": dumps(schema | {"required": ["d"]})}, {"conf/a.json": data(a="x", b="y")})
    assert [finding.line for finding in verdict.findings] == [1]


@pytest.mark.parametrize(
    ("pattern", "good", "bad"), [("^(a+)+$", "aa", "a" * 80 + "!"), (r"^\p{L}$", "é", "1"), ("^(?!tmp)", "a", "tmp")]
)
def test_patterns(gate, pattern, good, bad):
    after = {"conf/good.json": data(name=good), "conf/bad.json": data(name=bad)}
    assert judge(gate, {"s.json": dumps({"properties": {"name": {"pattern": pattern}}})}, after).paths() == [
        "conf/bad.json"
    ]


def test_yaml_scalars_that_parsers_disagree_on(gate):
    schema = {"required": ["on"], "additionalProperties": {"type": "string"}}
    after = {"conf/a.yaml": "on: push\ncountry: NO\nday: 2024-01-02\nat: 12:30\n"}
    assert judge(gate, {"s.json": dumps(schema)}, after, MAPPING).findings == ()


def test_fixture_may_be_wrong_on_purpose_but_not_go_stale(gate):
    before = {"s.json": dumps({"type": "object"}), "tests/good.json": data()}
    assert judge(gate, before, {"s.json": dumps(PORT), "tests/no_port.json": data(a=1)}).paths() == ["tests/good.json"]


def test_data_that_no_longer_parses(gate):
    before = {"s.json": dumps(PORT), "conf/a.json": data(port=1)}
    assert judge(gate, before, {"conf/a.json": data(port=1)[:-1]}).severities(RULE) == ["error"]


def test_renamed_schema_leaves_its_data_behind(gate):
    before = {"s.json": dumps(PORT), "conf/a.json": data(port=1), "b.yml": "# yaml-language-server: $schema=s.json\n"}
    assert judge(gate, before, {"s.json": None, "t.json": dumps(PORT)}).paths() == ["b.yml", "conf/a.json"]


@pytest.mark.parametrize("schema", ['{"$ref": "#"}', '{"type": "port"}', '{"properties": 3}', "[]", "{"])
def test_unusable_schema_leaves_the_data_unchecked(gate, schema):
    verdict = judge(gate, {"s.json": schema}, {"conf/a.json": data(port=1)})
    assert [file.path for file in verdict.verdict.review_gate.unchecked] == ["conf/a.json"]
