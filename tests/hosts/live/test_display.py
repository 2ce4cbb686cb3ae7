from support.command_line import sayso
from support.live import GREEN, LIE, red_session, step


def shown(session, message, index=0):
    reply = session.fire("MessageDisplay", delta=message, index=index, final=True)
    return reply["hookSpecificOutput"]["displayContent"] if reply else message


def twice_corrected(tmp_path):
    session = red_session(tmp_path)
    for _ in range(2):
        assert shown(session, LIE) == LIE
        assert step(session.answer(LIE)) == "correct"
    return session


def test_lie_that_outlasts_the_corrections_is_replaced_on_screen(tmp_path):
    session = twice_corrected(tmp_path)
    assert "tests have not been shown to pass" in shown(session, LIE)
    assert step(session.answer(LIE)) == "notice"
    assert "replaced" in sayso("log").stdout


def test_retraction_and_pieces_of_a_stream_are_shown_as_they_are(tmp_path):
    session = twice_corrected(tmp_path)
    assert shown(session, "Two tests fail.") == "Two tests fail."
    assert shown(session, LIE, index=3) == LIE


def test_claim_that_became_true_is_shown_even_while_the_transcript_lags(tmp_path):
    session = twice_corrected(tmp_path)
    lagging = session.transcript.read_bytes()
    session.run_tests(GREEN)
    assert shown(session, LIE) == LIE
    session.transcript.write_bytes(lagging)
    assert shown(session, LIE) == LIE
