"""Files that are private as a whole: captured runs and key stores."""

import re

from reviewgate.model.paths import name_of, suffix_of
from reviewgate.model.tree import File

_SAMPLE = 64 * 1024
_LOG_SUFFIXES = frozenset({".log", ".out", ".err", ".output", ".stdout", ".stderr", ".trace", ".session"})
_RECORD_SUFFIXES = frozenset({".jsonl", ".ndjson", ".json", ".traj", ".har", ".cast"})
_TEXT_SUFFIXES = frozenset({".txt", ".text", ".md", ""})
_KEY_STORES = frozenset({".p12", ".pfx", ".jks", ".keystore", ".jceks", ".kdbx", ".keytab", ".der", ".key", ".p8"})

_TIME = r"(?:\d{4}[-/]\d\d[-/]\d\d[T _]|\w{3} [ \d]\d |[IWEF]\d{4} |\d\d-\d\d |\d\d/\w{2,3}/\d{4}[ :])?\d\d:\d\d:\d\d"
# Readings and subtitles have times too, but no level, process, bracket or request after them.
_LOGGED = r"(?:\b(?i:trace|debug|info|notice|warn|warning|error|fatal|critical|log)\b|[\]|]|\w: |\dZ \D|(?:GET|POST) /)"
_LOG_LINE = (
    rf"(?m)^(?:(?:[\w.-]{{1,40}} +\| |[A-Z], )?\[?{_TIME}.{{0,80}}?{_LOGGED}"
    rf"|\S{{1,60}} \S+ \S+ \[\d\d/\w{{3}}/\d{{4}}"
    r"|(?:time|ts|level)=\S|\[ *\d+\.\d{6}\]"
    r"|\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|CRITICAL)\b[\]: ](?!\d+:\s)|.{0,80}\x1b\[[\d;]*[mK]"
    r"|(?:\d+|npm) (?:verbose|silly|info|timing|http|error|ERR!|WARN|warn) |#\d+ (?:\[|DONE|\d+\.\d+ )"
    r'|\{(?=.{0,400}"(?:level|severity|levelname|lvl)":)(?=.{0,400}"(?:msg|message|event)":).{0,400}"@?(?:ts|\w*time\w*)")'
)
_TERMINAL_LINE = (
    r"(?m)^(?:(?:\(\S+\) )?\[?[\w.-]+@[\w.-]+[: ][^\n$%#]{0,80}[$%#] |PS [A-Z]:\\.{0,120}> |Script (?:started|done) on "
    r"|Last login: |=+ (?:test session starts|FAILURES|short test summary|\d+ (?:passed|failed))|platform \w+ -- Python"
    r"|rootdir: |collected \d+ item|\S+::\S+ (?:PASSED|FAILED)|Traceback \(most recent| +File \".+\", line \d+"
    r"|\s+at \S.{0,200}:\d+(?::\d+)?\)?$|(?:=== RUN|--- (?:PASS|FAIL):) "
    r"|Tests?(?: Suites)?: +\d+ |(?:PASS|FAIL) +\S+\.\w+"
    r"|> \S+@\d\S* \w+$|\s+[✓✔✕] |##\[\w+\]|(?:added|audited) \d+ packages"
    r"|panic: |goroutine \d+ \[|\t\S+\.go:\d+|\S+: (?:Refreshing state|Creating\.|Creation complete)|Plan: \d+ to add"
    r"|(?:FAILED|ERROR) \S+::|E {3,}\w|Ran \d+ tests? in "
    r"|test \S+ \.\.\. (?:ok|FAILED)| +Compiling \S+ v\d|Collecting \S|Requirement already satisfied|Step \d+/\d+ : )"
)
_NAMED_AS_RUN = (
    r"(?i)transcript|specstory|agent.?(?:run|log)"
    r"|(?:session|chat|conversation)s?(?:[./]|.?(?:log|history|export|dump|with|\d|[0-9a-f]{6}))"
)
_SPEAKER = r"(?mi)^(?:#+ |\*\*|_\*\*|\[)?(user|human|assistant|claude|codex|cursor|agent)(?:\*\*|\]|:| \(|$)"
_TOOL_CALL = r"(?m)^(?:[⏺●] \w+\(|\s*⎿ |# aider chat started|<(?:function_calls|tool_use|tool_call)>)"

# Each is what one tool's record of a run must hold, all of it.
_RECORDS = (
    ("an agent's transcript", (r'"session_?[iI]d"', r'"type": ?"assistant"', r'"(?:message|content)"')),
    ("an agent's transcript", (r'"sessionId"', r'"projectHash"', r'"type": ?"gemini"')),
    ("an agent's transcript", (r'"type": ?"(?:thread|turn)\.started"', r'"type": ?"item\.')),
    ("an agent's transcript", (r'"type": ?"(?:session_meta|response_item|event_msg)"', r'"payload"')),
    ("an agent's transcript", (r'"schema_version": ?"ATIF-', r'"steps"')),
    ("an agent's transcript", (r'"trajectory(?:_format)?": ?["\[]', r'"(?:observation|messages)": ?["\[]')),
    ("an agent's transcript", (r'"role": ?"assistant"', r'"tool_(?:calls|use|result)"', r'"(?:timestamp|created_at)"')),
    ("a capture of HTTP traffic", (r'^\s*\{\s*"log"', r'"startedDateTime"', r'"request"')),
    ("a recording of a terminal", (r'^\{"version": ?[23], ?"(?:width|term)"', r'\n\[[\d.]+, ?"o"')),
)


def captured_run(file: File) -> str | None:
    """What kind of captured run the file is, in words; None if it is none."""
    name = name_of(file.path).lower()
    suffix = ".log" if ".log." in name and name[-1].isdigit() else suffix_of(name)
    suffix = ".txt" if name.endswith(("log.csv", "logs.csv")) else suffix  # an export, judged by its lines
    if suffix not in _LOG_SUFFIXES and suffix not in _RECORD_SUFFIXES and suffix not in _TEXT_SUFFIXES:
        return None
    if not file.is_regular or name.startswith(("changelog", "changes", "history.", "news", "readme", "license")):
        return None
    head = file.read()[:_SAMPLE].decode(errors="replace")
    named = re.search(_NAMED_AS_RUN, file.path) is not None
    if head.lstrip()[:1] in ("{", "[") and (record := _record(head, named=named and suffix != ".md")):
        return record
    if suffix == ".md":
        return _conversation(head, named=named) or _pasted_log(head)
    if (suffix == ".log" and head.count("\n") >= 4) or (name == "nohup.out" and head):
        return "a raw log"
    if name.startswith(".") and name.endswith("_history") and head.count("\n") >= 2:
        return "a history of commands"
    return _conversation(head, named=named) or _output(head, named=suffix in _LOG_SUFFIXES)


def _record(head: str, *, named: bool) -> str | None:
    """Messages alone may be prompts or training data; under a transcript's name, and with tools' results, they ran."""
    if named and all(re.search(mark, head) for mark in (r'"role": ?"assistant"', r'"tool(?:_result|_call_id)?"')):
        return "an agent's transcript"
    return next((what for what, marks in _RECORDS if all(re.search(mark, head) for mark in marks)), None)


def _conversation(head: str, *, named: bool) -> str | None:
    if not (named or any(mark in head for mark in ("⎿", "⏺", "aider chat", "Assistant", "ASSISTANT"))):
        return None
    prose = re.sub(r"(?s)```.*?(?:```|\Z)", "", head)
    speakers = [speaker.lower() for speaker in re.findall(_SPEAKER, prose)]
    asked = sum(speaker in ("user", "human") for speaker in speakers)
    turns = min(asked, len(speakers) - asked)
    calls = len(re.findall(_TOOL_CALL, prose))
    enough = 2 if named else 3 if re.match(r"(?:#.*\s+)?#+ (?:User|Human)\n", prose) else 6  # it opens with a turn
    is_transcript = calls >= 4 or turns >= enough or prose.lstrip().startswith("# aider chat started")
    return "an agent's transcript" if is_transcript else None


def _pasted_log(head: str) -> str | None:
    """A page that quotes a log is a page; one that is nearly all log is a log."""
    least = max(30, head.count("\n") * 0.8)
    return "a raw log" if head.count(":") >= least and len(re.findall(_LOG_LINE, head)) >= least else None


def _output(head: str, *, named: bool) -> str | None:
    """A name like `x.log` needs little more; any other file must consist of such lines."""
    lines = sum(1 for line in head.split("\n") if line.strip())
    if lines < (3 if named else 6):
        return None
    logged = len(re.findall(_LOG_LINE, head))
    if logged >= (max(2, lines // 20) if named else max(6, lines // 2)):
        return "a raw log"
    printed = logged + len(re.findall(_TERMINAL_LINE, head))
    printed += head.count("\n$ ") + head.startswith("$ ") if printed else 0  # alone, these are instructions
    return "captured terminal output" if printed >= (2 if named else max(3, lines // 6)) else None


def key_store(file: File) -> str | None:
    """What kind of binary store of keys the file is, in words; None if it is none."""
    if (
        suffix_of(file.path) not in _KEY_STORES
        or name_of(file.path) == "debug.keystore"
        or "trust" in file.path.lower()
    ):
        return None
    data = file.read_raw() or b""
    if data.startswith((b"\xfe\xed\xfe\xed", b"\xce\xce\xce\xce")):
        return "a Java key store"
    if data.startswith((b"\x03\xd9\xa2\x9a", b"\x05\x02")):
        return "a password database or Kerberos keytab"
    # A DER sequence that opens with a version number. A certificate or a public key opens with another sequence.
    version = re.match(rb"(?s)\x30(?:[\x00-\x80]|\x81.|\x82..)\x02\x01([\x00\x01\x03])", data)
    if version is None:
        return None
    return "a PKCS #12 key store" if version[1] == b"\x03" else "a private key in DER form"
