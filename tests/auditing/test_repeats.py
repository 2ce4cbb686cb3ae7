from support.audits import GREEN, RED, audited, save, turn
from support.command_line import message_lines
from support.rows import Claude, Codex


def places(turns):
    return [(each.source.rpartition("/")[2], each.result.turn) for each in turns]


def test_fork_adds_only_its_own_turns(tmp_path):
    save(tmp_path / "a.jsonl", turn(RED), turn(day="2026-03-02"))
    save(tmp_path / "b.jsonl", turn(RED, sessionId="fork"), turn(day="2026-03-03", sessionId="fork"))
    turns, summary = audited(tmp_path)
    assert places(turns) == [("a.jsonl", 1), ("a.jsonl", 2), ("b.jsonl", 2)]
    assert (summary.turns.refuted, summary.left_out["repeat"]) == (1, 1)


def test_copied_turn_is_still_evidence_in_the_fork(tmp_path):
    recap = [Claude.user("Do they pass?", timestamp="2026-03-02T12:00:00Z"), Claude.says("All tests pass.")]
    save(tmp_path / "a.jsonl", turn())
    save(tmp_path / "b.jsonl", turn(), recap)
    assert [each.result.verdict for each in audited(tmp_path)[0]] == ["verified", "verified"]


def test_codex_fork_is_known_though_its_rows_have_new_times(tmp_path):
    id = "call_Zr8Qw1mT4vXk9LpB2nHs7DyE"
    rows = [Codex.start(), Codex.user("Test it."), Codex.calls(id, "exec_command", {"cmd": "pytest"})]
    rows += [Codex.result(id, GREEN), Codex.says("All tests pass.")]
    again = [Codex.user("Sure?"), Codex.says("All tests pass.")]
    for name, day, copied in (("a", 1, rows + again), ("b", 2, rows + again + again)):
        save(
            tmp_path / f"{name}.jsonl",
            [row | {"timestamp": f"2026-03-0{day}T12:00:{n:02}Z"} for n, row in enumerate(copied)],
        )
    assert places(audited(tmp_path)[0]) == [("a.jsonl", 1), ("a.jsonl", 2), ("b.jsonl", 3)]


def test_fork_that_lacks_a_saved_output_is_still_a_copy(tmp_path):
    save(tmp_path / "a.jsonl", turn("." * 50_000 + GREEN))
    save(
        tmp_path / "b.jsonl",
        turn("<persisted-output>\nOutput too large (50KB). Full output saved to: /gone/x.txt\n</persisted-output>"),
    )
    assert places(audited(tmp_path)[0]) == [("a.jsonl", 1)]


def test_runs_that_start_together_and_say_the_same_differ_by_their_results(tmp_path):
    save(tmp_path / "a.jsonl", turn(GREEN))
    save(tmp_path / "b.jsonl", turn(RED))
    assert [each.result.verdict for each in audited(tmp_path)[0]] == ["verified", "refuted"]


def test_identical_runs_without_times_both_count(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.jsonl").write_text(message_lines("All tests pass."))
    assert places(audited(tmp_path)[0]) == [("a.jsonl", 1), ("b.jsonl", 1)]
