import gzip
import json
import subprocess
import sys

import pytest
from support.rows import Claude, lines

from sayso.errors import UnreadableTranscript
from sayso.readers import FORMATS, read_all, read_bytes, read_path
from sayso.record.transcript import Gap

ROWS = [Claude.user("Go"), *Claude.bash("1", "make", "a\u2028b"), Claude.says("Done ✅")]
CLEAN = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS).encode()


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(b"\xef\xbb\xbf" + CLEAN, id="byte order mark"),
        pytest.param(CLEAN.replace(b"\n", b"\r\n"), id="CRLF"),
        pytest.param(CLEAN.replace(b"\n", b"\r"), id="CR"),
        pytest.param(CLEAN.decode().encode("utf-16"), id="UTF-16"),
        pytest.param(b"\n" + CLEAN.replace(b"\n", b"\n \n"), id="blank lines"),
        pytest.param(CLEAN.rstrip(), id="no last line feed"),
        pytest.param(gzip.compress(CLEAN), id="gzip"),
        pytest.param(b'{"type": "new", "message": 5, "cwd": []}\n[1]\n' + CLEAN, id="unknown rows"),
        pytest.param(CLEAN.replace(b'{"type"', b'{"uuid": {}, "isMeta": null, "data": 7, "type"'), id="odd types"),
        pytest.param(json.dumps(ROWS).encode(), id="rows in an array"),
    ],
)
def test_the_way_a_file_was_saved_changes_nothing(data):
    assert read_bytes(data) == read_bytes(CLEAN)
    assert read_bytes(data).turns[0].calls[0].output == "a\u2028b"


@pytest.mark.parametrize("damage", [b"\xff", rb"\ud83d"], ids=["invalid UTF-8", "lone surrogate"])
def test_a_broken_character_costs_only_itself(damage):
    (turn,) = read_bytes(CLEAN.replace("✅".encode(), damage)).turns
    assert (turn.message, turn.gaps) == ("Done \ufffd", ())


@pytest.mark.parametrize(("line", "turn"), [(1, 0), (3, 0), (7, 1), (8, 1)])
def test_a_cut_line_is_a_gap_in_its_turn(line, turn):
    rows = (CLEAN * 2).split(b"\n")
    rows[line - 1] = rows[line - 1][:25]
    gaps = [each.gaps for each in read_bytes(b"\n".join(rows)).turns]
    assert gaps.pop(turn) == (Gap(cause="corrupt_line", line=line),)
    assert gaps == [()]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"Dear diary", "no conversation in a known format"),
        (b"\x89PNG\r\n\x1a\n\0\0", "no conversation in a known format"),
        (b'{"name": "app"}', "no conversation in a known format"),
        (b"[]", "no conversation in a known format"),
        (b'{"type": "session_meta", "payload": {}}', "no request and no answer"),
        (b'[\n{"role": "user", "content": "Go"},\n{"role": "assis', "cut or corrupt at line 3"),
    ],
)
def test_an_unreadable_file_names_the_cause_and_the_formats(data, cause):
    with pytest.raises(UnreadableTranscript, match=f"{cause}.*{', '.join(FORMATS)}"):
        read_bytes(data)


def chat(request):
    return {"messages": [{"role": "user", "content": request}, {"role": "assistant", "content": "Done."}]}


@pytest.mark.parametrize("save", [lambda *rows: json.dumps(rows).encode(), lines], ids=["array", "lines"])
def test_a_file_of_many_conversations(tmp_path, save):
    path = tmp_path / "chats.json"
    path.write_bytes(save(chat("One"), chat("Two")))
    assert [[turn.request for turn in each.turns] for each in read_all(path)] == [["One"], ["Two"]]
    assert read_path(path).turns[0].request == "Two"


def test_a_file_of_one_conversation_yields_one(tmp_path):
    (tmp_path / "session.jsonl").write_bytes(CLEAN)
    assert list(read_all(tmp_path / "session.jsonl")) == [read_bytes(CLEAN)]


def test_a_corrupt_conversation_is_named_after_the_others_were_read(tmp_path):
    path = tmp_path / "chats.jsonl"
    path.write_bytes(lines(chat("One")) + b'{"messages": [\n' + lines(chat("Three")))
    transcripts = read_all(path)
    assert [next(transcripts).turns[0].request for _ in range(2)] == ["One", "Three"]
    with pytest.raises(UnreadableTranscript, match=r"1 of 3 conversations.*line 2"):
        next(transcripts)


def test_a_cut_archive():
    with pytest.raises(UnreadableTranscript, match="gzip"):
        read_bytes(gzip.compress(CLEAN)[:-20])


@pytest.mark.parametrize("name", ["absent.jsonl", "."])
def test_a_path_that_is_no_file(tmp_path, name):
    with pytest.raises(UnreadableTranscript, match="cannot read the file: "):
        read_path(tmp_path / name)


def test_only_the_chosen_reader_is_imported():
    program = "import sys, sayso.readers as r; r.read_bytes(sys.stdin.buffer.read()); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], input=CLEAN, capture_output=True, check=True).stdout
    assert b"sayso.readers.claude_code" in modules
    assert not any(f"sayso.readers.{name}".encode() in modules for name in ("codex", "gemini", "messages"))
