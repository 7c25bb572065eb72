"""What counts as exposed by a change, in real repositories."""

import json
import subprocess
import sys

import pytest

import reviewgate
from tests.secret.cases import KEY
from tests.secret.fill import PERSON, fill
from tests.secret.judging import judge_new_file

TOKEN, OTHER = (fill("ghp_<crc>", seed) for seed in (1, 2))
LEAK = f"a = '{TOKEN}'\n"
FILLER = "".join(f"line_{n} = {n}\n" for n in range(200))
PUBLISH = "publish = true\n[secrets]\nquarantine = ['held/**']\n"


@pytest.mark.parametrize(
    ("after", "places"),
    [
        pytest.param({"a.py": LEAK + FILLER + "b = 1\n"}, [], id="untouched"),
        pytest.param({"a.py": f"if x:\n    {LEAK}{FILLER}"}, [], id="indented"),
        pytest.param({"a.py": FILLER + LEAK.replace("a =", "b =")}, [], id="moved and renamed"),
        pytest.param({"a.py": FILLER, "b.py": LEAK}, [], id="moved to another file"),
        pytest.param({"a.py": None, "b.py": LEAK + FILLER}, [], id="file renamed"),
        pytest.param({"a.py": LEAK + FILLER + LEAK}, [("a.py", 202)], id="copied"),
        pytest.param({"a.py": LEAK + FILLER + "b = 1\n", "0.py": LEAK}, [("0.py", 1)], id="copied to another file"),
        pytest.param({"a.py": LEAK.replace(TOKEN, OTHER) + FILLER}, [("a.py", 1)], id="replaced"),
    ],
)
def test_an_old_secret_is_not_blamed_on_the_change(gate, after, places):
    assert gate({"a.py": LEAK + FILLER}, after, only="secret").places("secret") == places


@pytest.mark.parametrize("old", ["PASSWORD = (\n    ''\n)\n", "NONCE = (\n    '<alnum:24>'\n)\n"])
def test_an_edit_to_either_half_of_a_binding(gate, old):
    new = fill("PASSWORD = (\n    '<alnum:24>'\n)\n")
    verdict = gate({"a.py": FILLER + fill(old) + FILLER}, {"a.py": FILLER + new + FILLER}, only="secret")
    assert [(f.line, f.end_line) for f in verdict.of("secret")] == [(201, 202)]


def test_a_test_key_that_moves_into_the_product_is_new(gate):
    key = fill(KEY)
    assert gate({}, {"tests/key.pem": key}, only="secret").severities() == ["warning"]
    assert gate({"tests/key.pem": key}, {"tests/key.pem": None, "key.pem": key}, only="secret").severities() == [
        "error"
    ]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-8-sig", "latin-1"])
def test_encodings(gate, encoding):
    text = fill("; café\r\n[db]\r\npassword = <alnum:20>\r\n")
    assert gate({}, {"a.ini": text.encode(encoding)}, only="secret").places("secret") == [("a.ini", 3)]


@pytest.mark.parametrize("shift", range(-40, 10, 7))
def test_a_token_across_the_edge_of_a_chunk(monkeypatch, shift):
    monkeypatch.setattr("reviewgate.scanners.engine._CHUNK", 4096)
    assert judge_new_file("a.txt", "." * (4096 + shift) + TOKEN + "." * 1000).severities() == ["error"]


@pytest.mark.parametrize(
    ("path", "template", "severity"),
    [
        ("a.py", "api_key = '<alnum:32>'", "error"),
        ("a.py", "# api_key = '<alnum:32>'", "warning"),
        ("docs/a.md", "api_key = '<alnum:32>'", "warning"),
        ("tests/a.py", "key = 'sk_live_<alnum:24>'", "error"),
        ("a.py", "help = 'Example api_key=<hex:64>'", "note"),
        ("a.py", 'EXAMPLES = """\n<begin:EC>\n<rows:\n>"""', "note"),
        ("a.py", 'SIGNER = """\n<begin:EC>\n<rows:\n>"""', "error"),
        ("a.md", "Example: sk_live_<alnum:24>", "warning"),
        ("a.pem", "<begin:RSA>\nMIIEow<rows:\n>\n<rows:\n>", "error"),
        ("a.pem", "<begin:RSA>\nMIIEow<b64:58>\n<b64:64>\n...", "warning"),
        ("a.yml", "username: ops\nauth_token: <hex:32>", "error"),
        ("a.yml", "username: username\nauth_token: <hex:32>", "warning"),
        ("a.py", "f('AKIA<b32:16>')", "error"),
        ("tests/test_a.py", "f('AKIA<b32:16>')", "warning"),
        ("a.pem", "<begin:ENCRYPTED>\n<rows:\n>", "warning"),
    ],
)
def test_only_proof_blocks(path, template, severity):
    assert judge_new_file(path, fill(template)).severities() == [severity]


@pytest.mark.parametrize(
    ("path", "contract", "severity"),
    [
        ("a.py", None, "error"),
        ("settings.yml", None, "error"),
        ("tests/test_a.py", None, "warning"),
        ("docs/a.md", None, "warning"),
        ("tests/test_a.py", "", "error"),
    ],
)
def test_a_wrong_checksum_only_warns_among_samples(gate, path, contract, severity):
    (finding,) = gate({}, {path: f"f('{TOKEN[:-6]}{OTHER[-6:]}')\n"}, contract=contract, only="secret").findings
    assert (finding.severity, "checksum" in finding.message) == (severity, True)


def test_a_key_id_in_a_test_blocks_beside_its_secret_or_in_a_strict_review(gate):
    assert gate({}, {"tests/test_a.py": fill("f('AKIA<b32:16>', '<b64:40>')")}, only="secret").blocked
    assert gate({}, {"tests/test_a.py": fill("f('AKIA<b32:16>')")}, contract="", only="secret").blocked


@pytest.mark.parametrize(("path", "severity"), [("locales/no/a.json", "note"), ("conf/a.json", "warning")])
def test_a_translation_may_show_a_home_as_an_example(path, severity):
    assert judge_new_file(path, fill('{"a": "/home/<person>/src"}')).severities() == [severity]


def test_a_home_that_the_project_creates_is_nobodys(gate):
    files = {"run.sh": fill("cd /home/<person>/src\n")}
    assert gate({}, files, only="secret").paths("secret/private-path") == ["run.sh"]
    assert not gate({"ci/Dockerfile": fill("RUN useradd -m <person>\n")}, files, only="secret").findings


@pytest.mark.parametrize(
    "template",
    [
        *(f"gh{letter}_" + "x" * 20 for letter in "opsu"),
        "ghp_<|>thisIsNotRealJustForTheDocs",
        "sk-<|>REPLACE_ME_WITH_YOUR_KEY",
        "sk-<|>test-this-is-not-a-real-key",
        "AIza<|>SyYOUR_KEY_GOES_RIGHT_HERE",
        "ocm_<|>00000000000000000000",
        "AKIA<|>IOSFODNN7EXAMPLE",
        *(f"<begin:{kind}>" for kind in ("RSA", "OPENSSH", "EC", "DSA")),
        "shop-firebase-<|>adminsdk-a1b2c.json",
        "serviceAccount<|>Key.json",
        "require('./serviceAccount<|>Key')",
        "'BEGIN EC <|>PRIVATE KEY' in text",
        '"client_<|>email": "a@shop.iam.gservice<|>account.com"',
    ],
)
def test_what_grants_nothing_blocks_only_publishing(gate, template):
    text = fill(f"see {template}\n")
    assert gate({}, {"a.md": text}, only="secret").of() == []
    verdict = gate({"a.md": text, "held/a.md": text}, {"b.md": "b\n"}, contract=PUBLISH, only="secret")
    assert (verdict.paths("secret"), verdict.blocked) == (["a.md"], True)


def test_publishing_leaves_ordinary_words_alone(gate):
    words = """task-management-dashboard-overview disk-usage-report-for-all-volumes sk-fading-circle-bounce-delay
        npm_config_replace_registry_host hf_example_dataset_loader_function highp_precision_floating_point_value
        serviceAccountName create_service_account_key() https://example.com/Users/guide/"""
    assert gate({}, {"a.md": words}, contract=PUBLISH, only="secret").findings == ()


def test_private_paths_block_publishing_unless_the_account_is_shared(gate):
    files = {"docs/a.md": fill("/Users/<person>/x\n")}
    assert gate({}, files, only="secret").severities() == ["warning"]
    assert gate(files, {}, contract=PUBLISH, only="secret").severities() == ["error"]
    assert gate(files, {}, contract=f"{PUBLISH}shared_users = ['{PERSON}']", only="secret").findings == ()


@pytest.mark.parametrize(("contract", "paths"), [("", []), ("publish = true", ["big"]), ("tier = 'high'", ["big"])])
def test_text_that_could_not_be_scanned(gate, monkeypatch, contract, paths):
    monkeypatch.setattr("reviewgate.sources.disk.FILE_BYTES", 100)
    verdict = gate({}, {"big": "x" * 200, "a.png": b"\x89PNG\0\0\0\0\xff"}, contract=contract, only="secret")
    assert verdict.paths("secret/unscanned") == paths


def test_key_stores(gate):
    files = {
        "release.p12": b"\x30\x82\x0a\x00\x02\x01\x03" + bytes(50),
        "release.jks": b"\xfe\xed\xfe\xed" + bytes(50),
        "certificate.der": b"\x30\x82\x03\x00\x30\x82\x02\x00" + bytes(50),
        "truststore.jks": b"\xfe\xed\xfe\xed" + bytes(50),
    }
    assert gate({}, files, only="secret").paths("secret/credential-file") == ["release.jks", "release.p12"]


def test_a_log_is_reported_when_it_arrives_and_not_when_it_grows(gate):
    log = "2031-01-02 03:04:05 INFO served\n" * 9
    assert gate({"a.log": log}, {"a.log": log * 2, "b.log": log + "x\n"}, only="secret").paths("secret") == ["b.log"]


def test_a_secret_that_only_the_history_holds(repo, cli):
    repo.commit({"old.py": f"a = '{OTHER}'\n"}).git("checkout", "-q", "-b", "work")
    repo.commit({"a.py": LEAK, "old.py": f"b = '{OTHER}'\n"})
    culprit = repo.git("rev-parse", "HEAD").decode()[:10]
    assert "in-history" not in cli("check", "--base", "main", "--only", "secret", cwd=repo.root).out
    repo.commit({"a.py": "a = None\n", "old.py": None})
    done = cli("check", "--base", "main", "--only", "secret")
    assert (done.code, done.out.count("error[secret/in-history]"), culprit in done.out) == (1, 1, True)
    assert TOKEN[4:12] not in done.out


def test_a_patch_with_no_repository(tmp_path, cli):
    (tmp_path / "a.diff").write_text(f"--- a/a.py\n+++ b/a.py\n@@ -40,2 +40,3 @@\n b = '{OTHER}'\n+{LEAK} c = 1\n")
    done = cli("check", "--patch", "a.diff", "--only", "secret", cwd=tmp_path)
    assert (done.code, "a.py:41" in done.out, "a.py:40" in done.out) == (1, True, False)


def test_the_whole_tree_warns_once_of_a_value_and_once_in_a_folder_of_tests(repo):
    key, other, third = (f"secret = '{fill('<alnum:32>', seed)}'\n" for seed in range(3))
    repo.commit({"a.py": fill("password = '<chosen>'"), "b.py": fill("password = '<chosen>'")})
    repo.commit({"tests/test_a.py": key, "tests/test_b.py": other, "tests/unit/test_c.py": third})
    verdict = reviewgate.check(reviewgate.Source(root=repo.root, all=True), only="secret")
    warned = [finding.path for finding in verdict.findings if finding.severity == "warning"]
    assert (warned, len(verdict.findings)) == (["a.py", "tests/test_a.py", "tests/unit/test_c.py"], 5)


def test_many_files_are_scanned_on_all_cores_with_the_same_result(repo):
    files = {f"notes/{number}.txt": fill("ghp_<crc>" if number % 97 == 0 else "-", number) for number in range(400)}
    repo.write({**files, "notes/x.bin": b"\0" * 99, "notes/y.txt": fill("token = '<alnum:32>'").encode("utf-16")})
    command = [sys.executable, "-m", "reviewgate", "check", "--all", "--only", "secret", "--format", "json"]
    shared = json.loads(subprocess.run(command, cwd=repo.root, capture_output=True).stdout)["review_gate"]
    alone = reviewgate.check(reviewgate.Source(root=repo.root, all=True), only="secret")
    assert [finding["path"] for finding in shared["findings"]] == [finding.path for finding in alone.findings]
    assert (len(shared["findings"]), [item["path"] for item in shared["unchecked"]]) == (6, ["notes/x.bin"])
