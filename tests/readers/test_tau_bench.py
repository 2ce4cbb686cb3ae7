from support.dialects import Run, tau_bench

from sayso.readers import read_bytes


def test_hanging_up_starts_no_turn():
    transcript = read_bytes(tau_bench("Book it", [Run("book", "Error: no seats")], "Booked."))
    (turn,) = transcript.turns
    assert (transcript.session, turn.message, turn.calls[0].status) == ("task-7-trial-2", "Booked.", "failed")
