"""Jobs in copies of the process. Each test is a program of its own, since a test runner has threads."""

import json
import os
import subprocess
import sys
import textwrap

import pytest

import reviewgate

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux gets copies")


def output(body):
    start = "import os, time\nfrom reviewgate.model.parallel import *\nHERE = os.getpid()\n"
    done = subprocess.run(
        [sys.executable, "-c", start + textwrap.dedent(body)], capture_output=True, text=True, timeout=60
    )
    assert done.stderr == ""
    return done.stdout.split()


def test_a_job_runs_in_a_copy_and_a_failed_one_runs_again_here():
    assert output("""
        def killed():
            return "again" if os.getpid() == HERE else os.kill(os.getpid(), 9)

        def failing():
            raise ValueError(os.getpid() == HERE)

        with started(lambda: ["x"] * 100_000 + [os.getpid()]) as first, started(killed) as second:
            print(first()[-1] != HERE, second())
        with started(failing) as third:
            try:
                third()
            except ValueError as error:
                print(error)
    """) == ["True", "again", "True"]


@pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="it needs two cores")
def test_a_free_core_takes_the_next_items_and_those_of_a_killed_copy_are_done_again():
    assert output("""
        OWN_PROCESS.set(True)
        waiting, taken = os.pipe()

        def job(item):
            if item == 0:
                os.read(waiting, 1)
            elif item == 2:
                os.write(taken, b"!")
                if kills and os.getpid() != HERE:
                    os.kill(os.getpid(), 9)
            return item * 2, os.getpid() == HERE

        for kills in (False, True):
            done = shared_out(job, range(200))
            print([(item, double) for item, (double, _) in done.items()] == [(n, n * 2) for n in range(200)])
            print(done[0][1], done[2][1])
    """) == ["True", "True", "False", "True", "True", "True"]


def test_no_copy_outlives_an_error_and_a_library_makes_none():
    assert output("""
        try:
            with started(lambda: time.sleep(600)):
                raise KeyboardInterrupt
        except KeyboardInterrupt:
            try:
                os.wait()
            except ChildProcessError:
                print("none", has_spare_core())
    """) == ["none", "False"]


def test_other_work_goes_on_only_until_the_copy_has_finished():
    assert output("""
        waiting, release = os.pipe()

        def steps():
            os.write(release, b"!")
            while True:
                yield

        with started(lambda: os.read(waiting, 1)) as result:
            print(result(steps()))
    """) == ["b'!'"]


def test_many_pages_get_the_same_verdict_from_the_program_and_the_library(repo):
    pages = {f"docs/{name}/guide.md": "# Guide\n" for name in "abcdefghijklmnopqrstuvwx"}
    dead = dict.fromkeys(("docs/a/guide.md", "docs/x/guide.md"), "# Guide\n\nSee [the plan](plan.md).\n")
    repo.commit(pages).write(dict.fromkeys(pages, "# Guide\n\nRead on.\n") | dead)
    command = [sys.executable, "-m", "reviewgate", "check", "-C", repo.root, "--format", "json"]
    shared = json.loads(subprocess.run(command, capture_output=True, timeout=60).stdout)
    assert shared == reviewgate.check(reviewgate.Source(root=repo.root)).as_json()
    assert [found["path"] for found in shared["review_gate"]["findings"]] == list(dead)
