import gzip

import pytest
from support.rows import Claude, Codex, lines

from sayso.errors import UnreadableTranscript
from sayso.readers import read_path, read_tail
from sayso.readers.tail import WINDOW
from sayso.record.transcript import UNREAD_START, Gap


def turn(request, calls):
    """Ten calls fill a window."""
    work = [row for at in range(calls) for row in Claude.bash(f"{request}{at}", "cat log", "x" * (WINDOW // 10))]
    return lines(Claude.user(request), *work, Claude.says(f"{request} done"))


@pytest.fixture
def save(tmp_path):
    def save(data):
        (tmp_path / "t").write_bytes(data)
        return tmp_path / "t"

    return save


@pytest.mark.parametrize("calls", [1, 15], ids=["short", "longer than the window"])
def test_the_last_turn_is_whole_and_the_rest_is_marked_as_missing(save, calls):
    (last,) = read_tail(save(turn("old", 50) + turn("new", calls))).turns
    assert (last.number, last.request, last.message, last.gaps) == (1, "new", "new done", (UNREAD_START,))
    assert [call.number for call in last.calls] == list(range(1, calls + 1))


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: turn("old", 1) + turn("new", 1), id="small"),
        pytest.param(lambda: turn("only", 15), id="one long turn"),
        pytest.param(lambda: (turn("old", 15) + turn("new", 1)).decode().encode("utf-16"), id="UTF-16"),
        pytest.param(lambda: gzip.compress(turn("old", 15) + turn("new", 1), 0), id="gzip"),
    ],
)
def test_files_that_are_read_whole(save, make):
    path = save(make())
    assert read_tail(path) == read_path(path)


def test_a_corrupt_line_keeps_its_number_in_the_file(save):
    path = save(turn("old", 15) + turn("new", 1) + b'{"type": "assis')
    assert read_tail(path).turns[-1].gaps == (UNREAD_START, Gap(cause="corrupt_line", line=37))


def test_steering_is_not_taken_for_the_start_of_a_turn(save):
    def task(request, size, *rest):
        work = Codex.calls("1", "exec_command", {}), Codex.result("1", "x" * size)
        return Codex.event("task_started"), Codex.user(request), *work, *rest, Codex.event("task_complete")

    steered = Codex.says("On it.", "commentary"), Codex.user("Docs too"), Codex.says("Done.", "final_answer")
    old = task("Old", WINDOW * 4, Codex.says("Ok."))
    transcript = read_tail(save(lines(Codex.start(), *old, *task("New", WINDOW, *steered))))
    assert (transcript.session, transcript.cwd) == ("t1", "/app")
    assert [(each.request, each.gaps) for each in transcript.turns] == [("New\n\nDocs too", (UNREAD_START,))]


def test_a_missing_file(tmp_path):
    with pytest.raises(UnreadableTranscript, match="cannot read the file"):
        read_tail(tmp_path / "absent")
