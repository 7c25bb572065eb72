"""Each rule in `rules/secrets/` against its own examples."""

import random

import pytest

from reviewgate.model.resources import rule_data
from reviewgate.scanners.catalog import catalog
from reviewgate.scanners.engine import distinct, finds_near, scan
from reviewgate.scanners.secret import Text
from tests.secret import cases, unnamed_cases
from tests.secret.fill import fill

PROVIDERS = rule_data("secrets/providers.toml")
CONTEXTS = rule_data("secrets/contexts.toml")
SEEDS = range(5)


def found(template, seed, path=""):
    secrets = distinct(scan(Text(fill(template, seed).encode(), path)))
    return [secret for secret in secrets if secret.level != "note"]


def test_enough_providers():
    assert len({rule["name"] for rule in PROVIDERS.values() if rule.get("level") != "public"}) >= 120


@pytest.mark.parametrize("rule", PROVIDERS.values(), ids=list(PROVIDERS))
def test_provider(rule):
    level = rule.get("level", "error")
    expected = ("public", "error") if level == "public" else ("provider-token", level)
    for seed in SEEDS:
        matches = found(f"{rule.get('needs', 'use')}( {rule['match']} )", seed)
        assert [(secret.name, secret.kind, secret.level) for secret in matches] == [(rule["name"], *expected)]
        assert matches[0].value == fill(rule["match"], seed)
        assert [
            secret
            for secret in found(f"{rule.get('needs', 'use')}( {rule['miss']} )", seed)
            if secret.name == rule["name"]
        ] == []


@pytest.mark.parametrize("rule", CONTEXTS.values(), ids=list(CONTEXTS))
def test_context(rule):
    path = rule.get("files", "")
    for seed in SEEDS:
        assert rule["name"] in [secret.name for secret in found(rule["match"], seed, path)]
        assert [secret for secret in found(rule["miss"], seed, path) if secret.kind != "public"] == []


@pytest.mark.parametrize(
    "value",
    ["<alnum:12>", "<alnum:20>", "<lower:16>", "<hex:32>", "<b64:40>", "<b64url:86>", "<uuid>", "<alnum:7>!<alnum:7>"],
)
def test_random_values_are_caught_whatever_the_seed(value):
    assert sum(not found(f"db_password: {value}", seed) for seed in range(200)) <= 2


def test_both_engines_find_the_same_triggers():
    """On an example for every rule, alone, run together, and with stray bytes."""
    files = [case for listed in (*cases.CAUGHT.values(), cases.CLEAN, unnamed_cases.CAUGHT) for case in listed]
    examples = [f" {rule['match']}" for rule in (*PROVIDERS.values(), *CONTEXTS.values())] + [text for _, text in files]
    examples += ["密码：<alnum:12>\n", "пароль <alnum:12>", "t\0o\0k\0e\0n\0=\0a\0b\0"]
    texts = [fill(example).encode() for example in examples]
    draw = random.Random(0)
    for text in texts[::2]:
        at = draw.randrange(len(text))
        texts.append(text[:at] + bytes([draw.choice(b"\v\r\n\0 \xc5\xe5\xff")]) + text[at:] + draw.choice(texts))
    fired = set()
    for text in texts:
        catalog().triggers.allowance = 10**9
        ends = catalog().triggers.by_re2(text)
        assert ends == catalog().triggers.by_hyperscan(text), text
        fired.update(ends)
    assert [rule["id"] for index, rule in enumerate(catalog().rules) if index not in fired] == []


def test_an_edit_of_a_long_file_is_judged_alike_by_both_engines(monkeypatch):
    """RE2 looks for the commonest triggers only around the edit."""
    samples = [fill(text).encode() for listed in cases.CAUGHT.values() for _, text in listed]
    triggers, draw, answers = catalog().triggers, random.Random(0), set()
    for sample in draw.sample(samples, 60):
        filler = b"plain words\n" * 1000
        text = Text(filler + sample + b"\n" + filler, "settings.conf")
        for gap in (0, 590, 1490, 2100, 9000):
            after = len(filler) + len(sample) + gap
            for span in ((len(filler) - gap - 12, len(filler) - gap), (after, after + 12)):
                triggers.allowance = 10**9
                monkeypatch.setattr(triggers, "ends", triggers.by_re2)
                answers.add(answer := finds_near(text, [span]))
                monkeypatch.setattr(triggers, "ends", lambda data, _: triggers.by_hyperscan(data))
                assert finds_near(text, [span]) == answer, (sample, span)
    assert answers == {True, False}
