"""The detectors of detect-secrets, run on single lines.

Only their patterns are used: nothing is verified with a provider, and no pragma is obeyed here.
"""

import sys
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

BORROWED = ("artifactory", "cloudant", "ibm_cloud_iam", "ibm_cos_hmac", "softlayer")
ALL = (
    *BORROWED,
    *("aws", "azure_storage_key", "basic_auth", "discord", "github_token", "gitlab_token", "high_entropy_strings"),
    *("jwt", "keyword", "mailchimp", "npm", "openai", "private_key", "pypi_token", "sendgrid", "slack"),
    *("square_oauth", "stripe", "telegram_token", "twilio"),
)


def captures(line: str, plugins: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """The type and the captured text of everything that the plugins see in `line`."""
    for detector in _detectors(plugins):
        for value in detector.analyze_string(line):
            yield detector.secret_type, value


class _Requests(ModuleType):
    """Stands in for `requests` while the plugins are imported, since importing it opens a socket to probe for IPv6.

    A program that embeds the gate and verifies secrets itself still gets the real module on first use.
    """

    Response = object  # the plugins name it in annotations

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module("requests"), name)


@cache
def _detectors(plugins: tuple[str, ...]) -> list[Any]:
    stand_in = sys.modules.setdefault("requests", _Requests("requests"))
    try:
        from detect_secrets.plugins.base import BasePlugin

        modules = [import_module(f"detect_secrets.plugins.{name}") for name in plugins]
    finally:
        if isinstance(stand_in, _Requests):
            sys.modules.pop("requests", None)
    return [
        kind()
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, BasePlugin) and isinstance(getattr(kind, "secret_type", 0), str)
    ]
