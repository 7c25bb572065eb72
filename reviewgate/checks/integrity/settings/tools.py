"""Recognises the commands that judge code."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reviewgate.model.paths import name_of

_LAUNCHER = (
    r"(?:(?:uv|poetry|pdm|pipenv|hatch|rye|pixi|coverage|pipx|rustup) run|python[\d.]*|py"
    r"|\$\(?\{?\w*(?:PYTHON|PY)\w*\}?\)?|uvx|npx|bunx"
    r"|(?:pnpm|npm|yarn|bundle) (?:exec|dlx)|env|sudo|exec|command|time|timeout \S+|xvfb-run|cross-env|c8|nyc"
    r"|(?:ba|z)?sh) "
)
_PROGRAMS = {
    "tests": (
        r"pytest|py\.test|unittest|nose2|tox|nox|jest|vitest|mocha|ava|tap|borp|playwright test|cypress run|rspec"
        r"|phpunit"
        r"|(?:go|cargo|deno|bun|dotnet|swift|manage\.py|django-admin|bazel) test|cargo nextest|gotestsum"
        r"|node --test|ctest|bats"
    ),
    "lint": r"ruff|flake8|pylint|black|isort|bandit|eslint|biome|prettier|oxlint|golangci-lint|staticcheck|go vet"
    r"|cargo clippy|cargo fmt|shellcheck|pre-commit run|rubocop|semgrep|gitleaks|pip-audit|(?:npm|cargo) audit",
    "types": r"mypy|pyright|tsc|ty|pyrefly|basedpyright",
    "coverage": r"coverage report|diff-cover|cargo tarpaulin|cargo llvm-cov",
    "gate": r"reviewgate",
}
_TASKS = {
    "lint": r"lint|clippy|vet",
    "types": r"type-?check|mypy|types$",
    "tests": r"tests?\b|tests?_|check|verify|ci$|unit|e2e|cov",
}
_RUNNERS = frozenset({"make", "$(MAKE)", "just", "task", "npm", "pnpm", "yarn", "bun", "turbo", "nx", "rake"})
_BUILDERS = {"mvn": "maven", "mvnw": "maven", "gradle": "gradle", "gradlew": "gradle"}


class Tool(NamedTuple):
    kind: str  # tests, lint, types, coverage, gate, or step for any other command of a verifier
    name: str
    arguments: tuple[str, ...]


def tool_of(words: Sequence[str]) -> Tool | None:
    """The check that a command runs, if it is one."""
    words = _unwrapped(words)
    if not words or {"--version", "--help", "install"}.intersection(words[1:2]):
        return None
    program = words[0] if words[0].startswith("$") else name_of(words[0])
    program = re.sub(r"^\$[({](?!MAKE)(\w+)[)}]$", lambda found: found[1].lower(), program)
    rest = [word for word in words[1:] if not word.startswith("+")]
    for kind, pattern in _PROGRAMS.items():
        for length in (1, 0):
            if len(rest) >= length and re.fullmatch(pattern, name := " ".join([program, *rest[:length]])):
                return Tool(kind, name, tuple(rest[length:]))
    if program in _BUILDERS:
        tests = any(re.search(r"(?:^|:)(?:test|verify|check|build|package|install)$", word) for word in rest)
        return Tool("tests", _BUILDERS[program], tuple(rest)) if tests else None
    if program in _RUNNERS:
        task = next((word for word in rest if task_kind(word) and not word.startswith("-")), None)
        adds = {"add", "install", "i"}.intersection(rest) or (task == "ci" and "run" not in rest and program == "npm")
        return (
            Tool(task_kind(task), f"{program} {task}", tuple(w for w in rest if w not in (task, "run")))
            if task and not adds
            else None
        )
    kind = task_kind(re.sub(r"^run[-_]?", "", program)) if "/" in words[0] or program.endswith((".sh", ".py")) else ""
    return Tool(kind, program, tuple(rest)) if kind else None


def step_of(words: Sequence[str]) -> Tool | None:
    """In a verifier, a comparison or a program of the project's own is a check too, whatever its name."""
    own = _unwrapped(words)
    if own and (own[0] in ("diff", "cmp", "node", "go") or own[0].startswith("./") or own[0].endswith((".py", ".sh"))):
        tidies = re.search(r"clean|tear|stop|upload|notify|report|env$", " ".join(own[:2]))
        return None if tidies else Tool("step", own[0], tuple(own[1:]))
    return None


def task_kind(name: str) -> str:
    """The kind of check that a make target, npm script or shell script of this name runs; empty for none."""
    return next((kind for kind, pattern in _TASKS.items() if re.match(pattern, name) and "checkout" not in name), "")


def delegates(words: Sequence[str]) -> bool:
    """Whether a command hands over to a script or task, which may run any check."""
    words = _unwrapped(words)
    return (
        bool(words)
        and (
            words[0] in _RUNNERS
            or words[0].startswith("$")
            or re.search(
                r"/|\.(?:sh|py|[cm]?js)$|^(?:node|run-[sp]|npm-run-all|concurrently|docker|hatch|poe|invoke|cargo|mise)$",
                words[0],
            )
            is not None
        )
        and not {"install", "ci", "i"}.intersection(words[1:2])
    )


def _unwrapped(words: Sequence[str]) -> list[str]:
    """The command without the launchers before it, such as `uv run python -m`."""
    rest = list(words)
    while rest and (launcher := re.match(_LAUNCHER, " ".join([name_of(rest[0]), *rest[1:3]]) + " ")):
        rest = rest[launcher[0].count(" ") :]
        while rest and (rest[0].startswith("-") or "=" in rest[0]):
            takes_value = re.fullmatch(
                r"-[WXp]|--(?:with|group|extra|python|source|from|only-group|package|project|directory)", rest[0]
            )
            rest = rest[2 if takes_value else 1 :]
    return rest
