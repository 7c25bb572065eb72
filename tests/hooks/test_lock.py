import tomllib

import pytest

PROJECT = {
    "geo/__init__.py": "",
    "geo/area.py": "def area(r):\n    return r\n\n\ndef twice(r):\n    return 2 * area(r)\n\n\ndef other(): ...\n",
    "app/[id].py": "from geo.area import area\n\narea(1)\n",
    "app/free.py": "def area():\n    pass\n",
}
NEW_SIGNATURE = {
    "geo/area.py": PROJECT["geo/area.py"].replace("area(r)", "area(r, k)").replace("* area(r, k)", "* area(r, 1)"),
    "app/[id].py": "from geo.area import area\n\narea(1, 1)\n",
}


@pytest.mark.parametrize(("options", "status"), [([], 1), (["--widen"], 0)])
def test_widening_allows_just_what_a_new_signature_forces(repo, cli, tmp_path, options, status):
    contract = tmp_path / "task.toml"
    cli("lock", 'Scale the "area"', "area.py::area", *options, "-o", contract, cwd=repo.commit(PROJECT).root / "geo")
    repo.write(NEW_SIGNATURE)
    assert cli("check", "--contract", contract).code == status
    repo.write({"app/free.py": "x = 1\n"})
    assert "app/free.py" in cli("check", "--contract", contract, "--only", "scope").out


def test_folders_patterns_and_new_files(repo, cli):
    done = cli(
        "lock", "Task", "geo/", "*.md", "new.py", "--protect", "app/", "--verify", "true", cwd=repo.commit(PROJECT).root
    )
    contract = tomllib.loads(done.out)
    assert contract["scope"] == {"allow": ["/geo/**", "*.md", "/new.py"], "protect": ["app/"]}
    assert contract["verify"] == [{"run": "true"}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["geo/area.py::aera"], "area"), (["../x"], "outside"), (["geo", "-o", "geo/area.py"], "--force")],
)
def test_mistakes(repo, cli, arguments, message):
    done = cli("lock", "Task", *arguments, cwd=repo.commit(PROJECT).root)
    assert (done.code, message in done.err) == (2, True)
