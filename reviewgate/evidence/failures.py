"""When two failures are the same one, and when one lies outside the work."""

import hashlib
import re

from reviewgate.model.resources import rule_data

_VOLATILE = re.compile(
    r"[\d.]{1,20} ?(?:[mµn]?s|sec|seconds)\b|duration_ms:? [\d.]+|0x[0-9a-f]+"
    r"|\d+:\d\d:\d\d\S*|/(?:tmp|var/folders)/\S+|line \d+|:\d+"
)


def failure_key(output: str) -> str:
    """The same for two runs that differ only in times, addresses, line numbers and temporary paths."""
    lines = _VOLATILE.sub("", output[-4000:]).strip().split("\n")[-30:]
    return outside_blocker(output) or hashlib.sha256("\n".join(lines).encode("utf-8", "replace")).hexdigest()[:16]


def outside_blocker(output: str) -> str:
    """The words in the end of `output` that blame the network, a login or a quota; empty when there are none."""
    found = re.search(rule_data("commands.toml")["outside"], output[-1000:].lower(), re.VERBOSE)
    return found[0] if found else ""
