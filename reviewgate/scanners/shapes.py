"""The `<alphabet:length>` notation of the rule files, as regular expressions."""

import re

ALPHABETS = {
    "alnum": "A-Za-z0-9",
    "alpha": "A-Za-z",
    "lower": "a-z0-9",
    "upper": "A-Z0-9",
    "b32": "A-Z2-7",
    "hex": "0-9a-fA-F",
    "digits": "0-9",
    "word": "A-Za-z0-9_",
    "b64": "A-Za-z0-9+/",
    "b64url": "A-Za-z0-9_-",
}
UUID = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"


def expand(shape: str) -> str:
    return re.sub(r"<(\w+):([\d,]+)>", lambda run: f"[{ALPHABETS[run[1]]}]{{{run[2]}}}", shape.replace("<uuid>", UUID))
