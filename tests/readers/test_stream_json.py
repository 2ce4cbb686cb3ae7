from support.rows import Claude, only_turn, turns

RESULT = {"type": "result", "subtype": "success"}


def test_each_result_ends_a_turn_whose_prompt_is_not_shown():
    assert [turn.message for turn in turns(Claude.says("One."), RESULT, Claude.says("Two."), RESULT)] == [
        "One.",
        "Two.",
    ]


def test_a_run_that_hit_a_limit_has_no_final_message():
    assert only_turn(Claude.says("Next, the tests."), RESULT | {"subtype": "error_max_turns"}).message == ""


def test_the_result_lists_denials_whatever_their_words():
    calls = *Claude.bash("1", "make", "Not here", error=True), *Claude.bash("2", "make", "Not here", error=True)
    turn = only_turn(*calls, RESULT | {"permission_denials": [{"tool_use_id": "2"}]})
    assert [call.status for call in turn.calls] == ["failed", "denied"]
