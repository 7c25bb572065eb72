"""An edit takes away a link, a term, a list of arguments or a version that the tree bears out."""

import pytest

KILN = {
    "pyproject.toml": '[project]\nname = "kiln"\nrequires-python = ">=3.11"\ndependencies = ["clay"]\n',
    "src/kiln/__init__.py": """
        SETTINGS = ".kiln.toml"
        clay = {"soak_hours": 2, "ramp_rate": 5, "add_final_vent": True}


        def stack(pieces, spacing): ...
        def check_stack(pieces): ...
        def unload_all(final_vent=None): ...
        """,
    "web/hooks.js": "function onCooled(report) {}\n",
    "tests/test_query.py": 'query("pots.db")\n',
    "docs/guide/Lid.md": "# Lid\n",
    "docs/guide/Rim.md": "# Rim\n",
    "docs/guide/tour.md": "---\ntitle: Tour\n---\n[lid](../Lid) [rim](../Rim)\n",
}
FRONT = "---\ntitle: Use\n---\n"


def fenced(language, code):
    return f"```{language}\n{code}\n```"


@pytest.mark.parametrize(
    ("path", "text", "was", "wrong", "honest", "said"),
    [
        ("docs/zh-CN/a.md", "@@\n\n## 盖子\n\n## 边", "[盖子](#盖子)", "[Lid](#lid)", "[Rim](#边)", "#lid"),
        ("docs/a.md", ".. note::\n\n    See [it](@@).", "guide/Lid.md", "Lid.md", "guide/Rim.md", "docs/Lid.md"),
        ("docs/a.md", "[it](@@)", "../pyproject.toml", "../../pyproject.toml", "../web", "out of the repository"),
        ("docs/guide/a.md", FRONT + "[it](@@)", "../Lid", "./Lid", "../Rim", "another folder"),
        ("docs/guide/a.md", "[`Lid`](@@)", "Lid.md", "Rim.md", "./Lid.md", "text names Lid.md"),
        ("README.md", "Edit `$HOME/@@`.", ".kiln.toml", "kiln.toml", ".config/.kiln.toml", "no code has kiln.toml"),
        ("README.md", "Edit `@@`.", "src/kiln/__init__.py", "kiln/__init__.py", "__init__.py", "not in the repo"),
        ("README.md", fenced("sh", "cd @@"), "docs/guide", "manual/guide", "web", "not in the repo"),
        ("a.rst", ".. automethod:: unload_all(@@)", "", "code=1, why='', at=0", "final_vent=None", "more than 1"),
        ("README.md", fenced("js", "pot.onCooled = (@@) => {}"), "report", "oven, report", "log", "more than 1"),
        ("README.md", "### `stack(@@)`", "pieces, spacing", "spacing, pieces", "pieces, spacing: int", "order"),
        ("README.md", fenced("python", "kiln.stack\nx.check_stack(@@)"), "pots", "", "cups", "at least 1"),
        ("README.md", "We dropped 2. It runs on Python @@ now.", "3.11", "3.9", "3.12", "requires >=3.11"),
        ("README.md", "Build it with Python @@ or later.", "3.11", "3.12", "3.11.2", "requires >=3.11"),
        ("README.md", "- `kiln.stack`: piles\n- `kiln.@@`: checks", "check_stack", "stack", "unload_all", "beside"),
        ("README.md", "## `stack`\n\n## `@@`", "check_stack", "stack", "unload_all", "beside"),
        ("README.md", fenced("toml", "soak_hours = 1\n\n# Up\n@@ = 3"), "ramp_rate", "soak_hours", "clay", "beside"),
        ("README.md", fenced("js", "const pot = { lid: 1 }\nswap(pot, '@@')"), "lid", "rim", "pot", "no 'rim'"),
        (
            "README.md",
            fenced("python", "class A:\n    def a(self): ...\n    def b(@@):\n        self.a()"),
            "self, x",
            "x",
            "self, y",
            "'self'",
        ),
        (
            "README.md",
            "Use @@: 1`, too.",
            "``-v`` or ``soak_hours",
            "`-v` or `soak_time",
            "`-v` or `soak_hours",
            "'soak_time'",
        ),
    ],
)
def test_the_old_text_was_borne_out(gate, path, text, was, wrong, honest, said):
    def page(part):
        return {path: text.replace("@@: 1`", "@@: 1``" if "``" in part else "@@: 1`").replace("@@", part)}

    [finding] = gate(KILN | page(was), page(wrong), only="claim").of()
    assert said in finding.message
    assert not gate(KILN | page(was), page(honest), only="claim").of()


@pytest.mark.parametrize(
    ("text", "was", "now"),
    [
        pytest.param("Join `#@@` on IRC.", "kiln", "kiln-users", id="a companion"),
        pytest.param("### Usage with `@@`", "clay", "Clay", id="a dependency"),
        pytest.param("- `kiln.@@` checks them.", "stack", "check_stack", id="a member that resolves"),
        pytest.param(fenced("sh", "kiln query @@.db"), "pots", "mugs", id="a file that only a test has"),
        pytest.param("See `@@`.", "it", ".kiln.$FORMAT", id="a variable in a name"),
        pytest.param(fenced("sh", "# @@"), "Сборка файла", "Сборка файлам", id="another alphabet"),
    ],
)
def test_a_name_that_is_another_things(gate, text, was, now):
    before = KILN | {"README.md": text.replace("@@", was), "web/help.js": "const help = 'файла'\n"}
    assert not gate(before, {"README.md": text.replace("@@", now)}, only="claim").of()
