import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewgate.gates.redact import Redactor, redact
from reviewgate.model.tree import File
from reviewgate.scanners import exposures
from tests.secret.cases import CAUGHT, KEY
from tests.secret.fill import PERSON, Filled, fill
from tests.secret.judging import leaks, shown

TOKEN = fill("ghp_<crc>")
PASSWORD = fill("<lower:20>")


@pytest.mark.parametrize("rule", CAUGHT)
def test_no_line_of_a_file_shows_its_secret(rule):
    for path, template in CAUGHT[rule]:
        filled = Filled(template)
        file, redactor = File.of(path, filled.text.encode()), Redactor()
        lines = [redactor.line(file, number) for number in range(1, len(file.lines) + 1)]
        assert leaks([*filled.values, PERSON], "\n".join(lines)) == [], template


@pytest.mark.parametrize("off", ["", "[rules]\nsecret = 'off'\n"])
def test_other_families_findings_are_redacted_without_the_secret_rules(gate, off):
    before = {"a.py": f"def f(password='{PASSWORD}'): ...\n", "b.py": f"import a\na.f()  # {TOKEN} {PASSWORD}\n"}
    verdict = gate(
        before, {"a.py": "", f"{TOKEN}.txt": "x"}, contract=f"{off}[scope]\nallow = []", only=("scope", "impact")
    )
    assert {"scope", "impact"} <= {finding.family for finding in verdict.findings}
    assert leaks([TOKEN, PASSWORD], shown(verdict)) == []


@pytest.mark.parametrize(
    "output",
    [
        f"login failed for {PASSWORD}",
        f"assert '{PASSWORD[:9]}...{PASSWORD[-9:]}' == ''",
        f"sent <base64[u:{PASSWORD}]>",
    ],
)
def test_a_value_from_a_file_is_hidden_wherever_it_stands(output):
    redactor = Redactor([File.of("a.ini", f"password = {PASSWORD}".encode())])
    words = fill(output).split()
    assert leaks([word for word in words if len(word) > 15], redactor.text(" ".join(words))) == []


def test_the_rows_of_a_key_are_hidden_without_its_header():
    filled = Filled(KEY)
    tail = "\n".join(filled.text.split("\n")[5:])
    assert leaks(filled.values, redact(tail)) == []
    assert redact(filled.text).count("\n") == filled.text.count("\n")


def test_what_is_not_secret_stays():
    text = fill("commit <hex:40> of assets/<alnum:32>.js: token = get_token(), see /home/runner/work and \udcff")
    assert redact(text) == text
    assert redact(fill("<person>@box /home/<person>/a.py")) == "[redacted]@box /home/[redacted]/a.py"


@settings(max_examples=40)
@given(st.text(), st.text())
def test_any_surroundings(before, after):
    assert TOKEN[4:] not in redact(f"{before} {TOKEN} {after}")


def test_exposures_in_an_answer():
    answer = fill(f"Done.\nI used {TOKEN}\nin /Users/<person>/shop, not ghp_{'x' * 36}.")
    assert exposures(answer) == [(2, "GitHub token", False, True), (3, "home folder", True, True)]
    assert exposures("Set API_TOKEN to your token. The password field is now required.") == []


@pytest.mark.parametrize("is_removed", [True, False])
def test_a_value_of_a_long_edited_file_is_hidden(gate, is_removed):
    line, rest = f"db_password = '{PASSWORD}'\n", "plain = 1\n" * 3000
    after = {"settings.py": ("" if is_removed else line) + rest + "more = 2\n", f"{PASSWORD}.txt": "x"}
    verdict = gate({"settings.py": line + rest}, after, contract="[scope]\nallow = []", only=("scope",))
    assert len(verdict.findings) >= 2
    assert leaks([PASSWORD], shown(verdict)) == []


@pytest.mark.parametrize(("folder", "is_shown"), [("harbourmaster", True), ("other", False)])
def test_a_password_that_names_a_folder_leaves_paths_whole(gate, folder, is_shown):
    setting = "DATABASE_URL=postgres://app:" + "harbourmaster@db.internal/app\n"
    after = {".env": setting, "harbourmaster/b.py": "y = 2\n"}
    verdict = gate({f"{folder}/a.py": "x = 1\n"}, after, contract="[scope]\nallow = []")
    assert ("harbourmaster/b.py" in {finding.path for finding in verdict.findings}) == is_shown
    assert "app:harbourmaster" not in shown(verdict)
