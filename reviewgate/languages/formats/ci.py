"""CI definitions and hook managers' settings: their jobs as tasks, and when a workflow runs."""

import re
import shlex
from collections.abc import Iterator, Mapping

from reviewgate.languages.formats.nodes import Node, root, roots
from reviewgate.languages.formats.tasks import NO_VARIABLES, Excuse, Snippet, Task, Tasks, without_placeholders
from reviewgate.model.filetypes import FileKind, kind_of
from reviewgate.model.findings import Place
from reviewgate.model.paths import folder_of, join
from reviewgate.model.tree import File

# A word in the name of an action, and the command that it stands for.
_ACTIONS = {"golangci-lint": "golangci-lint", "ruff-action": "ruff", "pre-commit/action": "pre-commit run"}
_ACTIONS |= {"reviewgate": "reviewgate", "gitleaks": "gitleaks", "clippy": "cargo clippy"}
_AUTOMATIC = ("push", "pull_request", "pull_request_target", "merge_group", "workflow_call")
_MAIN_BRANCH = re.compile(r"main|master|trunk|dev|next|release|stable|canary|prod|[*\d]")
_SCRIPT_KEY = re.compile(r"(?:\w+_)?script|run|commands?|cmds?|bash|(?:(?:before|pre|post)_)?install|(?:pre|post)_\w+")
_FOLDER_KEYS = ("working_directory", "workingDirectory", "dir", "root")
_EXCUSES = {
    **dict.fromkeys(
        ("allow_failure", "allowFailure", "continueOnError", "soft_fail", "ignore_error", "skip"), ("true",)
    ),
    "when": ("manual", "never"),
    "failure": ("ignore",),
    "trigger": ("manual",),
    **dict.fromkeys(("enabled", "condition", "if"), ("false",)),
}
_JENKINS_STEP = r"""(?s)//[^\n]*|\bsh[ (]+(?:script: *)?('{3}|"{3}|'|")(.{0,5000}?)\1( *, *returnStatus: *true)?"""
_DEEPEST = 12


def workflow_tasks(file: File) -> Tasks:
    """The jobs of a GitHub workflow, or the steps of an action as one task."""
    top = root(file)
    jobs = {"": top.get("runs")} if kind_of(file.path) is FileKind.ACTION else top.get("jobs").pairs
    tasks = [
        Task(name, Place(file.path, job.key_line), tuple(_workflow_steps(file.path, top, job)))
        for name, job in jobs.items()
    ]
    return Tasks.of(tasks, default=jobs)


def steps_of(job: Node) -> list[Node]:
    """The steps of a GitHub job, with those of its `parallel` groups."""
    return [step for item in job.get("steps").items for step in item.get("parallel").items or [item]]


def _workflow_steps(path: str, top: Node, job: Node) -> Iterator[Snippet]:
    for step in steps_of(job) or [job]:
        shell, folder = (
            (step.get(key) or job.get("defaults", "run", key) or top.get("defaults", "run", key)).text
            for key in ("shell", "working-directory")
        )
        variables = {
            name: without_placeholders(value.text)
            for at in (top, job, step)
            for name, value in at.get("env").pairs.items()
        }
        known = {f"env.{name}": value for name, value in variables.items()}
        known |= {
            "github.workspace": "${GITHUB_WORKSPACE}",
            "github.action_path": f"${{GITHUB_WORKSPACE}}/{folder_of(path)}",
        }
        run, uses = step.get("run"), step.get("uses")
        action = next((command for word, command in _ACTIONS.items() if word in uses.text), "")
        if uses.text.startswith("actions-rs/cargo"):
            action = without_placeholders(f"cargo {step.get('with', 'command').text} {step.get('with', 'args').text}")
        called = "." + uses.text[1:] if uses.text.startswith("$/") else uses.text  # both name the repository's root
        is_call = called.startswith("./") or step is job
        text = without_placeholders(run.text, known) or action or (called if is_call else "")
        if text and not shell.startswith(("python", "node", "perl", "ruby")):
            yield Snippet(
                text,
                Place(path, (run or uses).line),
                _folder("", without_placeholders(folder, known)) if run else "",
                errexit="{0}" not in shell or re.search(r" -[a-z]*e", shell) is not None,
                pipefail=shell == "bash" or "pipefail" in shell,
                excuse=_workflow_excuse(path, step) or _workflow_excuse(path, job),
                variables=variables,
                implied=not run,
            )


def _workflow_excuse(path: str, node: Node) -> Excuse | None:
    lenient, condition = node.get("continue-on-error"), node.get("if")
    if _expression(lenient) == "true":
        return Excuse("continue-on-error: true lets it fail", Place(path, lenient.key_line))
    demands = _expression(condition).split("&&") if "||" not in condition.text else []
    if not {"false", "0", "1==0", "0==1", "!true", "!always()"}.isdisjoint(demands):
        return Excuse("its condition never holds", Place(path, condition.key_line))
    return None


def _expression(node: Node) -> str:
    return "".join(node.text.lower().split()).removeprefix("${{").removesuffix("}}")


def workflow_events(file: File | None) -> dict[str, bool]:
    """The events on which a workflow checks work that is bound for a main branch, and whether each names branches."""
    events = root(file).get("on")
    found = events.pairs or {event.text: event for event in events.listed}
    return {
        name: bool(found[name].get("branches")) for name in _AUTOMATIC if name in found and _lets_through(found[name])
    }


def _lets_through(event: Node) -> bool:
    branches = [branch.text for branch in event.get("branches").listed]
    ignored = {item.text for key in ("paths-ignore", "branches-ignore") for item in event.get(key).listed}
    return (not branches or any(map(_MAIN_BRANCH.search, branches))) and ignored.isdisjoint({"**", "**/*"})


def pipeline_tasks(file: File) -> Tasks:
    """GitLab, CircleCI, Travis, Azure and the like, and Taskfiles: commands lie under a few usual keys."""
    kind, documents = kind_of(file.path), roots(file)
    is_taskfile = kind is FileKind.TASKFILE
    tasks = []
    for top in documents if isinstance(documents, list) else ():
        start = Snippet("", Place(file.path), folder_of(file.path) * is_taskfile, kind is not FileKind.AZURE, True)
        start = _within(start, top.pairs)
        known = {name: value.text for name, value in top.get("vars").pairs.items() if value.text}
        jobs = top.get("tasks").pairs if is_taskfile else top.get("jobs").pairs or top.pairs or {"": top}
        for name, job in jobs.items():
            body = {"cmds": job} if is_taskfile and not job.pairs else _extended(job, top) or {name: job}
            found = tuple(s._replace(text=without_placeholders(s.text, known)) for s in _pipeline_steps(body, start, 0))
            names = (name, *(alias.text for alias in job.get("aliases").items))
            tasks += [Task(each, Place(file.path, job.key_line), found) for each in names if found or is_taskfile]
    return Tasks.of(tasks, open=not tasks or bool(root(file).get("includes")), default=["default"])


def _extended(job: Node, top: Node, depth: int = 0) -> dict[str, Node]:
    """A job's keys, over those of the jobs that it `extends`."""
    parents = (top.get(name.text) for name in job.get("extends").listed[:5] if depth < 3)
    return {key: value for parent in parents for key, value in _extended(parent, top, depth + 1).items()} | job.pairs


def _within(outer: Snippet, keys: Mapping[str, Node]) -> Snippet:
    """What a job or step adds to the settings around it."""
    rules = keys["rules"].items[:1] if "rules" in keys else []
    settings = {**(rules[0].pairs if rules and rules[0].pairs.keys() <= _EXCUSES.keys() - {"if"} else {}), **keys}
    for key, node in settings.items():
        if node.text.lower() in _EXCUSES.get(key, ()):
            place = Place(outer.place.path, node.key_line)
            outer = outer._replace(excuse=Excuse(f"{key}: {node.text} lets it fail or keeps it from running", place))
        elif key in _FOLDER_KEYS and node.text and outer.folder is not None:
            outer = outer._replace(folder=outer.folder if node.text[0] in "~/" else _folder(outer.folder, node.text))
        elif key in ("variables", "env", "environment") and node.pairs:
            outer = outer._replace(variables={**outer.variables, **{n: v.text for n, v in node.pairs.items()}})
    return outer


def _pipeline_steps(
    keys: Mapping[str, Node], outer: Snippet, depth: int, seen: set[int] | None = None
) -> Iterator[Snippet]:
    seen = set() if seen is None else seen
    here = _within(outer, keys)
    for key, value in keys.items():
        if key in ("deps", "task") and kind_of(outer.place.path) is FileKind.TASKFILE:
            calls = (item for item in value.listed if item.text)
            yield from (
                here._replace(text=f"task {c.text}", place=Place(here.place.path, c.line), implied=True) for c in calls
            )
        elif key == "args" and "entrypoint" in keys:
            words = [keys["entrypoint"].text, *(item.text for item in value.items)]
            yield here._replace(text=shlex.join(words), place=Place(here.place.path, value.line))
        elif _SCRIPT_KEY.fullmatch(key):
            after = Excuse(f"a failure in {key} does not count", Place(here.place.path, value.key_line))
            yield from _in_one_shell(value, here._replace(excuse=after) if key.startswith("after") else here)
        for item in value.listed if depth < _DEEPEST else ():
            if item.pairs and id(item.value) not in seen:  # what aliases repeat is read once
                seen.add(id(item.value))
                yield from _pipeline_steps(item.pairs, here, depth + 1, seen)


def _in_one_shell(value: Node, base: Snippet) -> Iterator[Snippet]:
    """A list of commands as one text in which each stands on its own line, as far as their order allows."""
    text, first, following = "", 0, 0
    for item in (inner for outer in value.listed for inner in outer.listed if inner.text):
        if item.line < following or not first:
            yield from [base._replace(text=text, place=Place(base.place.path, first))] if text else ()
            text, first, following = "", item.line, item.line
        text += "\n" * (item.line - following) + item.text.rstrip("\n") + "\n"
        following = item.line + item.text.rstrip("\n").count("\n") + 1
    yield from [base._replace(text=text, place=Place(base.place.path, first))] if text else ()


def _folder(start: str, text: str) -> str | None:
    text = text.replace("${GITHUB_WORKSPACE}", ".")
    return None if "$" in text or "{" in text else join(start, text)


def jenkins_tasks(file: File) -> Tasks:
    """A Jenkinsfile is a Groovy program, of which only the `sh` steps with a literal text are read."""
    steps, line, done = [], 1, 0
    for found in (found for found in re.finditer(_JENKINS_STEP, file.text) if found[1]):
        line, done = line + file.text.count("\n", done, found.start(2)), found.start(2)
        place = Place(file.path, line)
        excuse = Excuse("returnStatus: true lets it fail", place) if found[3] else None
        steps.append(Snippet(found[2], place, "", errexit=True, excuse=excuse))
    return Tasks.of([Task("", Place(file.path), tuple(steps))])


def pre_commit_tasks(file: File) -> Tasks:
    """A hook with no `entry` of its own is taken for the command that its id names."""
    top, tasks = root(file), []
    for hook in top.items or (hook for repo in top.get("repos").items for hook in repo.get("hooks").items):
        name, entry, stages, exclude = (hook.get(key) for key in ("id", "entry", "stages", "exclude"))
        command = entry.text or re.sub(r"^(ruff|reviewgate)-", r"\1 ", name.text)
        excuse = None
        if [stage.text for stage in stages.items] == ["manual"]:
            excuse = Excuse("stages: [manual] keeps it from running", Place(file.path, stages.key_line))
        elif exclude.text in (".*", "^.*$", "."):
            excuse = Excuse(f"exclude: {exclude.text} leaves it no file", Place(file.path, exclude.key_line))
        text = f"{command.strip()} {shlex.join(item.text for item in hook.get('args').items)}"
        place = Place(file.path, (entry or name).line)
        tasks.append(
            Task(name.text, place, (Snippet(text, place, "", False, False, excuse, NO_VARIABLES, False, not entry),))
        )
    return Tasks.of(tasks)
