"""Many writers, SIGKILL and a full disk."""

import itertools
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.mishaps import killed_at_step, on_small_disk, with_size_limit

from sayso import rails
from sayso.rails.locks import locked

pytestmark = pytest.mark.slow

WRITER = """
import sys
from sayso import rails
sys.stdin.read()
for number in range(200):
    rails.append(sys.argv[1], f"{sys.argv[2]} {number} {'x' * number}")
"""
ENDLESS_WRITER = """
import itertools, sys
from sayso import rails
for number in itertools.count():
    rails.append(sys.argv[1], f"{number} {'x' * 4_000_000}")
    print(number, flush=True)
"""


def test_32_processes_append_200_entries_each(tmp_path):
    journal = tmp_path / "new/journal"
    commands = [[sys.executable, "-c", WRITER, journal, str(writer)] for writer in range(32)]
    writers = [subprocess.Popen(command, stdin=subprocess.PIPE) for command in commands]
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0] * 32
    by_writer = sorted(journal.read_text().splitlines(), key=lambda line: int(line.split()[0]))
    assert by_writer == [f"{writer} {number} {'x' * number}" for writer in range(32) for number in range(200)]


def test_threads_of_one_process_take_turns(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: rails.append(tmp_path / "journal", str(number)), range(200)))
    assert sorted(map(int, (tmp_path / "journal").read_text().splitlines())) == list(range(200))


@pytest.mark.parametrize("attempt", range(3))
def test_kill_in_the_middle_of_a_long_line_leaves_only_whole_lines(tmp_path, attempt):
    journal, command = tmp_path / "journal", [sys.executable, "-c", ENDLESS_WRITER]
    with subprocess.Popen([*command, journal], stdout=subprocess.PIPE, start_new_session=True) as writer:
        writer.stdout.readline()
        while journal.stat().st_size % 4_000_003 == 0 and journal.stat().st_size < 30_000_000:
            assert writer.poll() is None
        os.killpg(writer.pid, signal.SIGKILL)
        acknowledged = 1 + len(writer.stdout.readlines())
    with locked(tmp_path):
        lengths = [len(line.partition(b" ")[2]) for line in journal.read_bytes().splitlines(keepends=True)]
    assert set(lengths) == {4_000_001}
    assert len(lengths) >= acknowledged


@pytest.mark.parametrize(("step", "done"), [("append", "old\nnew\n"), ("write", "new\n")])
def test_kill_at_each_step_leaves_the_old_content_or_the_new(tmp_path, step, done):
    journal = tmp_path / "journal"
    for number in itertools.count(1):
        journal.write_text("old\n")
        if not killed_at_step(number, "rail", step, journal, "new\n"):
            break
        assert journal.read_text() in ("old\n", done)
        assert {path.read_text() for path in tmp_path.iterdir()} <= {"old\n", done}
    assert number > 1
    assert [path.read_text() for path in tmp_path.iterdir()] == [done]


@pytest.mark.parametrize("step", ["append", "write"])
@pytest.mark.parametrize(("limit", "length"), [(100, 200), (9000, 6000), (9000, 20_000)])
def test_size_limit_changes_nothing(tmp_path, step, limit, length):
    journal, old = tmp_path / "journal", "o" * (limit - 50)
    journal.write_text(old)
    result = with_size_limit(limit, "rail", step, journal, "x" * (length + limit * (step == "write")))
    assert (result.returncode, "too large" in result.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == [old]


@pytest.mark.parametrize(
    "step", ["append journal $long", "write journal $long", "append new $long", "backup journal --to ."]
)
def test_full_disk_changes_nothing(tmp_path, step):
    script = f"""
        sayso rail append journal acknowledged; long=$(printf %09000d 0); cat /dev/zero >filler 2>/dev/null
        sayso rail {step}; echo "exit $?"; ls -A; cat journal
    """
    result = on_small_disk(tmp_path, script)
    assert result.stdout == "exit 2\nfiller\njournal\nacknowledged\n"
    assert "No space left on device" in result.stderr
