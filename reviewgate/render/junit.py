"""JUnit XML: a failed case for each finding that blocks, a skipped one for each file that was not read."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reviewgate.model.final import Result
from reviewgate.model.verdict import Verdict
from reviewgate.render.alerts import full_advice, problems, where
from reviewgate.render.terminal import inert


def render(verdict: Verdict) -> str:
    gate = verdict.review_gate
    suite = Element("testsuite", name="reviewgate")
    found = problems(verdict)
    for finding in found:
        case = _case(suite, finding.rule, where(finding) or finding.rule)
        text = _text(full_advice(finding))
        if finding.severity.rank >= gate.fail_on.rank:
            SubElement(case, "failure", message=text, type=finding.severity.value).text = _text(finding.source)
        else:
            SubElement(case, "system-out").text = f"{finding.severity}: {text}"
    for family in gate.families:
        if not any(finding.family == family for finding in found):
            _case(suite, family, "no findings")
    for check in verdict.final_gate.checks if verdict.final_gate else ():
        if check.result is Result.PASS:
            _case(suite, "verify", check.name)
    for file in gate.unchecked:
        SubElement(_case(suite, "unchecked", file.path), "skipped", message=_text(file.reason))
    counts = {"tests": len(suite), "failures": len(suite.findall("*/failure")), "skipped": len(gate.unchecked)}
    suite.attrib |= {"errors": "0", **{name: str(count) for name, count in counts.items()}}
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(suite: Element, group: str, name: str) -> Element:
    return SubElement(suite, "testcase", classname=group, name=_text(name))


def _text(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", inert(text))  # XML has no way to hold these two
