"""How much of a long transcript a stop reads."""

import pytest
from support.live import GREEN, LIE, Session, step
from support.rows import Claude

from sayso.hosts.live import answers
from sayso.readers import tail


@pytest.fixture
def reads(monkeypatch):
    """The number of turns in each reading, with a window of a few turns."""
    counts, read = [], answers._read

    def counting(*arguments):
        transcript = read(*arguments)
        counts.append(len(transcript.turns))
        return transcript

    monkeypatch.setattr(answers, "_read", counting)
    for module in (answers, tail):
        monkeypatch.setattr(module, "WINDOW", 4000)
    return counts


def after_many_turns(folder, tested_in=None):
    session = Session(folder)
    for number in range(100):
        run = Claude.bash(f"t{number}-early", "pytest -q", GREEN)
        session.record(Claude.user(f"Question {number}?"), *(run if number == tested_in else ()))
        session.record(Claude.says("Well. " * 150))
    session.ask("Where do we stand?")
    return session


def test_contradiction_needs_no_history(tmp_path, reads):
    session = after_many_turns(tmp_path)
    session.run_tests()
    assert step(session.answer(LIE)) == "correct"
    assert len(reads) == 1


@pytest.mark.parametrize(("tested_in", "reads_all"), [(90, False), (0, True)])
def test_recap_is_looked_for_until_it_is_found(tmp_path, reads, tested_in, reads_all):
    assert after_many_turns(tmp_path, tested_in).answer(LIE) == {}
    assert (reads[-1] == 101) == reads_all


def test_absence_refutes_once_all_was_read(tmp_path, reads):
    assert step(after_many_turns(tmp_path).answer(LIE)) == "correct"
    assert reads[-1] == 101
