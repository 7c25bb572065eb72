"""Each format is given as a function from the dependencies to its text, in the shape that its tool writes."""

import json

import pytest

RULE = "impact/stale-lock"
OLD = {"left-pad": ("^1.1.0", "1.3.0")}  # the range, and the version that it was resolved to


def package_json(wanted, **more):
    return json.dumps(
        {"name": "app", "dependencies": {name: spec for name, (spec, _) in wanted.items()}, **more}, indent=1
    )


def npm(wanted):
    installed = {f"node_modules/{name}": {"version": version} for name, (_, version) in wanted.items()}
    return json.dumps({"lockfileVersion": 3, "packages": {"": json.loads(package_json(wanted)), **installed}})


def npm_1(wanted):
    return json.dumps({"lockfileVersion": 1, "dependencies": {name: {"version": v} for name, (_, v) in wanted.items()}})


def pnpm(wanted, folder="."):
    rows = "".join(
        f"      '{name}':\n        specifier: {s}\n        version: {v}\n" for name, (s, v) in wanted.items()
    )
    return f"lockfileVersion: '9.0'\n\nimporters:\n\n  {folder}:\n    dependencies:\n{rows}\npackages:\n\n  x: {{}}\n"


def yarn_1(wanted):
    rows = (f'"{name}@{spec}", "{name}@~0.0.1":\n  version "{version}"\n' for name, (spec, version) in wanted.items())
    return "# yarn lockfile v1\n\n" + "\n".join(rows)


def yarn_4(wanted):
    rows = "".join(f'    "{name}": "npm:{spec}"\n' for name, (spec, _) in wanted.items())
    return f'__metadata:\n  version: 8\n\n"app@workspace:.":\n  version: 0.0.0-use.local\n  dependencies:\n{rows}'


def bun(wanted):
    return f'{{"lockfileVersion": 1, "workspaces": {{"": {package_json(wanted)},}},}}'


def pyproject(wanted):
    rows = "".join(f'  "{name}{spec.replace("^", ">=")}",\n' for name, (spec, _) in wanted.items())
    return f'[project]\nname = "App"\ndependencies = [\n{rows}]\n[build-system]\nrequires = ["hatchling"]\n'


def resolved(wanted, source=""):
    return "".join(f'\n[[package]]\nname = "{name}"\nversion = "{v}"\n{source}\n' for name, (_, v) in wanted.items())


def uv(wanted):
    rows = ", ".join(f'{{ name = "{name}", specifier = "{s.replace("^", ">=")}" }}' for name, (s, _) in wanted.items())
    own = f'[[package]]\nname = "app"\nsource = {{ editable = "." }}\n\n[package.metadata]\nrequires-dist = [{rows}]\n'
    return f"version = 1\n\n{own}" + resolved(wanted, 'source = { registry = "https://index.example" }')


def poetry_project(wanted):
    rows = "".join(f'{name} = "{spec}"\n' for name, (spec, _) in wanted.items())
    return f'[tool.poetry]\nname = "app"\n[tool.poetry.dependencies]\npython = "^3.11"\n{rows}'


def poetry(wanted):
    return resolved(wanted) + f'\n[metadata]\ncontent-hash = "{str(wanted).encode().hex()}"\n'


def cargo_toml(wanted):
    rows = "".join(f'{name} = "{spec.lstrip("^")}"\n' for name, (spec, _) in wanted.items())
    return f'[package]\nname = "app"\n[dependencies]\n{rows}'


def cargo(wanted):
    own = f'[[package]]\nname = "app"\nversion = "0.1.0"\ndependencies = {json.dumps(list(wanted))}\n'
    return own + resolved(wanted, 'source = "registry+https://index.example"')


def go_mod(wanted):
    return (
        "module app\nrequire (\n" + "".join(f"\t{name} v{version}\n" for name, (_, version) in wanted.items()) + ")\n"
    )


def go_sum(wanted):
    return "".join(f"{name} v{version}/go.mod h1:x=\n" for name, (_, version) in wanted.items())


# The manifest, the lock, and what a restated range and a leftover draw.
FORMATS = {
    "npm": ("package.json", package_json, "package-lock.json", npm, [], ["warning"]),
    "npm 1": ("package.json", package_json, "package-lock.json", npm_1, [], []),
    "pnpm": ("package.json", package_json, "pnpm-lock.yaml", pnpm, ["warning"], ["warning"]),
    "yarn 1": ("package.json", package_json, "yarn.lock", yarn_1, ["warning"], []),
    "yarn 4": ("package.json", package_json, "yarn.lock", yarn_4, ["warning"], ["warning"]),
    "bun": ("package.json", package_json, "bun.lock", bun, ["warning"], ["warning"]),
    "uv": ("pyproject.toml", pyproject, "uv.lock", uv, ["warning"], ["warning"]),
    "poetry": ("pyproject.toml", poetry_project, "poetry.lock", poetry, ["warning"], ["warning"]),
    "cargo": ("Cargo.toml", cargo_toml, "Cargo.lock", cargo, [], ["warning"]),
    "go": ("go.mod", go_mod, "go.sum", go_sum, [], []),
}
ADDED = OLD | {"is-odd": ("^3.0.0", "3.0.1")}


@pytest.mark.parametrize("tool", FORMATS)
def test_each_way_to_fall_out_of_step(judged, tool):
    manifest, declare, lock, resolve, restated, leftover = FORMATS[tool]
    before = {manifest: declare(OLD), lock: resolve(OLD)}
    added = judged(before, {manifest: declare(ADDED)})
    assert [(f.severity, f.path, "is-odd" in f.source, f.related[0].place.path) for f in added.of(RULE)] == [
        ("error", manifest, True, lock)
    ]
    assert judged(before, {manifest: declare(ADDED), lock: resolve(ADDED)}).severities(RULE) == []
    raised = judged(before, {manifest: declare({"left-pad": ("^2.0.0", "2.0.0")})})
    assert raised.severities(RULE) == ["warning" if tool in ("yarn 1", "yarn 4", "bun") else "error"]
    assert judged(before, {manifest: declare({"left-pad": ("^1.2.0", "1.3.0")})}).severities(RULE) == restated
    both = {manifest: declare(ADDED), lock: resolve(ADDED)}
    assert judged(both, {manifest: declare(OLD)}).severities(RULE) == leftover
    assert judged(both, {lock: resolve(OLD)}).severities(RULE) == ["error"]


def test_a_lock_that_was_already_neglected_draws_only_a_note(judged):
    before = {"package.json": package_json(OLD), "package-lock.json": npm({})}
    assert judged(before, {"package.json": package_json(ADDED)}).severities(RULE) == ["note"]


def test_of_two_locks_one_may_be_unused(judged):
    before = {"package.json": package_json(OLD), "package-lock.json": npm(OLD), "yarn.lock": yarn_1(OLD)}
    after = {"package.json": package_json(ADDED), "yarn.lock": yarn_1(ADDED)}
    assert judged(before, after).severities(RULE) == ["warning"]


def test_a_member_may_have_a_stray_lock(judged):
    before = {
        "web/package.json": package_json(OLD),
        "web/package-lock.json": npm(OLD),
        "pnpm-lock.yaml": pnpm(OLD, "web"),
    }
    after = {"web/package.json": package_json(ADDED), "pnpm-lock.yaml": pnpm(ADDED, "web")}
    assert judged(before, after).severities(RULE) == ["warning"]


@pytest.mark.parametrize(("folder", "paths"), [("apps/web", ["apps/web/package.json"]), ("examples/web", [])])
def test_a_workspace_lock_covers_only_its_members(judged, folder, paths):
    before = {f"{folder}/package.json": package_json(OLD), "pnpm-lock.yaml": pnpm(OLD, "apps/web")}
    assert judged(before, {f"{folder}/package.json": package_json(ADDED)}).paths(RULE) == paths


@pytest.mark.parametrize(("name", "paths"), [("shared", []), ("is-odd", ["apps/web/package.json"])])
def test_yarn_1_does_not_lock_a_sibling(judged, name, paths):
    before = {
        "package.json": '{"workspaces": ["apps/*"]}',
        "apps/shared/package.json": '{"name": "shared"}',
        "apps/web/package.json": package_json(OLD),
        "yarn.lock": yarn_1(OLD),
    }
    assert judged(before, {"apps/web/package.json": package_json(OLD | {name: ("*", "")})}).paths(RULE) == paths


@pytest.mark.parametrize(
    ("root", "is_member"),
    [
        ('[workspace]\nmembers = ["a*"]\n', True),
        ('[workspace]\n[dependencies]\napp = { path = "./app" }\n', True),
        ('[workspace]\nexclude = ["app"]\n[dependencies]\napp = { path = "app" }\n', False),
        ('[dependencies]\napp = { path = "app" }\n', False),
    ],
)
def test_only_a_member_has_its_tests_dependencies_locked(judged, root, is_member):
    crate = '[package]\nname = "app"\n[dependencies]\nleft-pad = "1"\n'
    before = {"Cargo.toml": root, "app/Cargo.toml": crate, "Cargo.lock": cargo(OLD)}
    after = {"app/Cargo.toml": crate + '[dev-dependencies]\nis-odd = "3"\n'}
    assert judged(before, after).paths(RULE) == ["app/Cargo.toml"] * is_member


@pytest.mark.parametrize(("spec", "paths"), [("1.2", []), ("2", ["app/Cargo.toml"])])
def test_a_crate_inherits_name_and_range_from_its_workspace(judged, spec, paths):
    root = (
        '[workspace]\nmembers = ["app"]\n[workspace.dependencies]\npad = {{ package = "left-pad", version = "{}" }}\n'
    )
    member = '[package]\nname = "app"\n[dependencies]\npad.workspace = true\n'
    before = {"Cargo.toml": root.format("1"), "app/Cargo.toml": member, "Cargo.lock": cargo(OLD)}
    assert judged(before, {"Cargo.toml": root.format(spec)}).paths(RULE) == paths


@pytest.mark.parametrize(
    ("tool", "after"),
    [
        ("npm", package_json(OLD, peerDependencies={"react": "^19"})),
        ("npm", package_json({"left-pad": ("latest", "")})),
        ("npm", package_json({"left-pad": ("^1.0.0-5", "")})),
        ("npm", package_json({"left-pad": ("1 - x ^", "")})),
        ("npm", package_json({"left-pad": (">=1.2 <2 || ^3", "")})),
        ("uv", pyproject({"Left_Pad": (" >= 1.1", "")})),
        ("uv", pyproject(OLD).replace("hatchling", "flit-core")),
        ("uv", pyproject(OLD) + '[tool.hatch.envs.docs]\ndependencies = ["mkdocs"]\n'),
        ("poetry", poetry_project(OLD) + '[tool.hatch.envs.docs]\ndependencies = ["mkdocs"]\n'),
        ("go", go_mod(ADDED) + "replace is-odd => ../is-odd\n"),
    ],
)
def test_what_needs_no_new_lock(judged, tool, after):
    manifest, declare, lock, resolve, *_ = FORMATS[tool]
    assert judged({manifest: declare(OLD), lock: resolve(OLD)}, {manifest: after}).severities(RULE) == []


@pytest.mark.parametrize("tool", FORMATS)
def test_a_lock_that_cannot_be_read_is_only_listed(judged, tool):
    manifest, declare, lock, resolve, *_ = FORMATS[tool]
    before = {manifest: declare(OLD), lock: resolve(OLD)}
    found = judged(before, {lock: "<<<<<<< HEAD\n[[package]]\nname = [\n{"})
    assert (found.severities(RULE), [entry.path for entry in found.verdict.unchecked]) == ([], [lock])


def test_windows_line_ends_change_nothing(judged):
    before = {"Cargo.toml": cargo_toml(OLD), "Cargo.lock": cargo(OLD).replace("\n", "\r\n").encode("utf-8-sig")}
    assert judged(before, {"Cargo.toml": cargo_toml(ADDED)}).severities(RULE) == ["error"]
