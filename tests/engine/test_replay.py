import json


def test_replay_judges_history_by_todays_contract(repo, cli):
    repo.commit({"plan.txt": "0\n"}).commit({"plan.txt": "1\n"}, "Edit the plan").commit({"x.orig": "x\n"})
    for n in range(7):
        repo.commit({"a.txt": f"{n}\n"})
    repo.write({"reviewgate.toml": '[scope]\nprotect = ["plan.txt"]\n'})
    done = cli("replay", cwd=repo.root)
    assert done.code == 0
    assert "Edit the plan\n  scope/protected at plan.txt" in done.out
    assert done.out.endswith("9 commits replayed: 1 would have been blocked, 1 had a warning\n")
    commits = json.loads(cli("replay", "HEAD~7", "-n", "2", "--format", "json").out)["commits"]
    assert [commit["review_gate"]["status"] for commit in commits] == ["pass", "blocked"]


def test_a_commit_that_cannot_be_judged_is_no_pass(repo, cli):
    done = cli("replay", cwd=repo.commit({"a": "1"}).commit({"a": "2"}).write({"reviewgate.toml": "x = 1"}).root)
    assert (done.code, "1 could not be judged" in done.out) == (2, True)
