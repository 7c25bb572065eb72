"""Reads the runners' reports of one run into one list of tests."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from reviewgate.evidence.runs.outcomes import Status, TestId
from reviewgate.evidence.tally import uncoloured
from reviewgate.model.resources import rule_data

Entries = Iterator[tuple[TestId, Status]]

_STATUSES = {
    **dict.fromkeys(("passed", "pass", "ok"), Status.PASSED),
    **dict.fromkeys(("failed", "fail", "FAILED"), Status.FAILED),
    "unfit": Status.MISFIT,
    "xfailed": Status.EXPECTED_FAILURE,
}
_JUNIT_REPORTS = {
    "pom.xml": "target/*-reports/TEST-*.xml",
    "build.gradle": "build/test-results/*/TEST-*.xml",
    "build.gradle.kts": "build/test-results/*/TEST-*.xml",
}
_CARGO_LINE = re.compile(
    r" *(?:Running (?:unittests )?(?P<file>\S+) \(\S*?(?P<binary>[\w-]+)-\w+\)|Doc-tests (?P<docs>\S+))$"
    r"|test (?P<test>.+?)(?: \(line \d+\))?(?: - should panic| - compile(?: fail)?)? \.\.\. (?P<end>ok|FAILED|ignored)"
    r"|running (?P<count>\d+) tests?$"
)
_UP_TO_DATE = re.compile(r"^> Task ((?::[\w.-]+)*):(\w+) UP-TO-DATE", re.MULTILINE)
_LONGEST_LINE = 2000


class Reports:
    """Made before the run. Cargo reports only in its output, so that goes through `feed`."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.root = root.resolve()
        self.folder = folder
        self.started = folder.stat().st_mtime_ns  # by the file system's clock, which stamps the reports too
        self._cargo: list[re.Match[str]] = []
        self._current: set[Path] = set()  # where Gradle vouches for the reports of an earlier run
        self._rest = b""

    def feed(self, piece: bytes) -> None:
        lines, _, rest = (self._rest + piece).rpartition(b"\n")
        self._rest = rest[:_LONGEST_LINE]
        text = uncoloured(lines.decode("utf-8", "replace"))
        self._cargo += [found for line in text.split("\n") if (found := _CARGO_LINE.match(line))]
        for project, task in _UP_TO_DATE.findall(text):
            self._current.add(self.root.joinpath(*project.split(":"), "build", "test-results", task))

    def tests(self) -> dict[TestId, Status] | None:
        """None when no runner reported, or one's report cannot be read."""
        readers = {"tests": self._probed, "jest": self._jest, "go": _go}
        try:
            files = sorted(self.folder.glob("*.*.json"), key=lambda path: path.stat().st_mtime_ns)
            reports = [dict(readers[path.suffixes[0][1:]](path.read_text("utf-8", "replace"))) for path in files]
            reports += [dict(_junit(path)) for path in self._junit_files()]
            reports += [dict(_cargo(self._cargo))] if any(found["count"] for found in self._cargo) else []
        except (OSError, ValueError, LookupError, TypeError, AttributeError):  # the code under test can write there
            return None
        tests: dict[TestId, Status] = {}
        for report in reports:  # a second runner may retry a test, or pass over one that the first ran
            tests |= {test: status for test, status in report.items() if status.counts or test not in tests}
        return tests if reports else None

    def _relative(self, text: str) -> str:
        return text.replace(f"{self.root}/", "")

    def _probed(self, text: str) -> Entries:
        for entry in json.loads(text):
            test = TestId(*(self._relative(entry.get(key, "")) for key in ("file", "suite", "name", "row")))
            yield test, _status(entry["status"], entry.get("error", ""))

    def _jest(self, text: str) -> Entries:
        """Vitest writes the same format."""
        for file in json.loads(text)["testResults"]:
            path, results = self._relative(file["name"]), file["assertionResults"]
            if not results and file["status"] == "failed":
                yield TestId(path), Status.MISFIT
            yield from _numbered(
                (
                    TestId(path, " > ".join(filter(None, result["ancestorTitles"])), result["title"]),
                    _status(result["status"], "".join(result.get("failureMessages") or ())),
                )
                for result in results
            )

    def _junit_files(self) -> Iterator[Path]:
        """Those that Maven and Gradle wrote in this run. Their projects lie at most two folders below one another."""
        for folder, children, names in os.walk(self.root):
            patterns = {_JUNIT_REPORTS[name] for name in names if name in _JUNIT_REPORTS}
            for pattern in patterns:
                found = sorted(Path(folder).glob(pattern))
                yield from (p for p in found if p.stat().st_mtime_ns >= self.started or p.parent in self._current)
            near = any(Path(up, name).exists() for up in (folder, f"{folder}/..") for name in _JUNIT_REPORTS)
            deeper = near or folder == str(self.root)
            children[:] = [c for c in children if deeper and c[0] != "." and c not in ("src", "node_modules")]


def _status(word: str, error: str = "") -> Status:
    status = _STATUSES.get(word, Status.SKIPPED)
    unfit = status is Status.FAILED and re.match(rule_data("runners.toml")["misfit"], uncoloured(error[:300]))
    return Status.MISFIT if unfit else status


def _numbered(entries: Iterable[tuple[TestId, Status]]) -> Entries:
    """Tests of one name become rows of it."""
    seen: Counter[TestId] = Counter()
    for test, status in entries:
        seen[test] += 1
        yield test._replace(row=f"{test.row}{seen[test]}") if seen[test] > 1 else test, status


def _go(text: str) -> Entries:
    tested = set()
    for event in (json.loads(line) for line in text.split("\n") if line.startswith("{")):
        if event["Action"] in ("pass", "fail", "skip") and "Test" in event:
            name, _, row = event["Test"].partition("/")
            tested.add(event["Package"])
            yield TestId(event["Package"], "", name, row), _status(event["Action"])
        elif event["Action"] == "fail" and event["Package"] not in tested:
            yield TestId(event["Package"]), Status.MISFIT


def _cargo(lines: list[re.Match[str]]) -> Entries:
    """Stable Rust has no report but this text. `-q` and `--nocapture` spoil it, which the count shows."""
    origin, entries = "", []
    for found in lines:
        if found["test"]:
            suite, _, name = found["test"].rpartition("::")
            entries.append((TestId(origin, suite, name), _status(found["end"])))
        elif not found["count"]:
            origin = f"{found['binary']} ({found['file']})" if found["file"] else f"{found['docs']} (doc tests)"
    if len(entries) != sum(int(found["count"] or 0) for found in lines):
        raise ValueError("some tests are not named")
    return _numbered(entries)


def _junit(path: Path) -> Entries:
    from xml.etree.ElementTree import ParseError

    from junitparser import JUnitXml, JUnitXmlError

    try:
        cases = [case for suite in JUnitXml.fromfile(str(path)) for case in suite]
    except (ParseError, JUnitXmlError) as error:
        raise ValueError(error) from error
    for case in cases:
        name, *row = re.split(r"(?=[(\[])", (case.name or "").removesuffix("()"), maxsplit=1)
        word = "skipped" if case.is_skipped else "passed" if case.is_passed else "failed"
        yield TestId(case.classname or "", "", name, "".join(row)), _status(word)
