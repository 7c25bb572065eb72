"""Output formats: one module each, with a function `render(verdict)` that returns the text."""

from importlib import import_module

from reviewgate.model.verdict import Verdict

FORMATS = ("text", "json", "sarif", "github", "markdown", "gitlab", "junit")


def render(verdict: Verdict, format: str, *, colour: bool = False) -> str:
    module = import_module(f"reviewgate.render.{format}")
    text: str = module.render(verdict, colour=colour) if format == "text" else module.render(verdict)
    return text
