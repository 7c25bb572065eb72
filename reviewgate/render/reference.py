"""The rules' own texts, as `reviewgate rules`, `reviewgate explain` and the rule reference."""

from collections.abc import Sequence
from importlib import import_module

from reviewgate.checks.rule import Rule
from reviewgate.model.findings import FAMILIES
from reviewgate.render.json import dumps

_STRICT = "under `--contract`, tier high, `final` and `audit`"


def rules_as_text(rules: Sequence[Rule]) -> str:
    width = max(len(rule.id) for rule in rules)
    return "".join(f"{rule.id:{width}}  {rule.default:7}  {rule.summary}\n" for rule in rules)


def rules_as_json(rules: Sequence[Rule]) -> str:
    listed = [
        {
            "id": rule.id,
            "severity": rule.default,
            "strict_severity": rule.strict or rule.default,
            "publish_severity": rule.publish or rule.default,
            "summary": rule.summary,
            "text": rule.text,
        }
        for rule in rules
    ]
    return dumps({"schema_version": 1, "rules": listed})


def rules_as_markdown(rules: Sequence[Rule]) -> str:
    parts = [
        "# Rules",
        "This page is the output of `reviewgate rules --format markdown`. A finding can be less severe than its rule,\n"
        "where it falls short of proof. [Waivers](waivers.md) says how to accept a finding or change a severity.",
    ]
    for family in FAMILIES:
        parts += [f"## {family}", import_module(f"reviewgate.checks.{family}").__doc__ or ""]
        for rule in (rule for rule in rules if rule.family == family):
            parts += [f"### {rule.id}", f"Severity: {_severities(rule)}.", rule.text]
    return "\n\n".join(parts) + "\n"


def explanation(rule: Rule) -> str:
    return (
        f"{rule.id}: {_severities(rule)}\n\n{rule.text}\n\n"
        "To accept one finding, put this in a comment on its line or the line above, or run `reviewgate baseline`:\n"
        f"    reviewgate: allow[{rule.id}] the reason\n"
        "To change the rule for the project, in reviewgate.toml:\n"
        f'    [rules]\n    "{rule.id}" = "off"    # or error, warning, note\n'
    )


def _severities(rule: Rule) -> str:
    raised = [
        f"{rule.strict} {_STRICT}" if rule.strict else "",
        f"{rule.publish} under `publish`" if rule.publish else "",
    ]
    return "; ".join(filter(None, [rule.default, *raised]))
