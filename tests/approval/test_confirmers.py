import asyncio
import io
import sys

import pytest
from support.mishaps import AtTerminal, run

from sayso.approval import AutoApprove, Confirmer, HeadlessDeny, Request, choose_confirmer

IMPORTS = "import asyncio, os, sys, termios, tty; from sayso.approval import *\n"
ASK = "print('answer', choose_confirmer().confirm(Request('Run it?', 'rm -r build')))"


def program(code):
    return sys.executable, "-c", IMPORTS + code


def test_abstract_confirmer_raises():
    with pytest.raises(NotImplementedError):
        Confirmer().confirm(Request("Run it?"))
    with pytest.raises(NotImplementedError):
        asyncio.run(Confirmer().aconfirm(Request("Run it?")))


def test_yolo_approves():
    confirmer = choose_confirmer(yolo=True)
    assert isinstance(confirmer, AutoApprove)
    assert asyncio.run(confirmer.aconfirm(Request("Run it?"))) is True


def test_without_a_terminal_standard_input_cannot_approve():
    result = run(*program(ASK), input="yes\n")
    assert result.stdout == "answer False\n"
    assert "Run it? rm -r build" in result.stderr
    assert "--yolo" in result.stderr


def test_terminal_confirmer_without_a_terminal_denies():
    result = run(*program("print(TerminalConfirmer().confirm(Request('Run it?')))"), input="yes\n")
    assert (result.stdout, result.stderr) == ("False\n", "sayso: denied, as there is no terminal: Run it?\n")


def test_denial_is_safe_for_a_log_and_holds_if_the_log_is_closed():
    log = io.StringIO()
    confirmer = HeadlessDeny(stream=log)
    confirmer.confirm(Request("Run it?", "\x1b[2J TOKEN=hunter2hunter2 deploy"))
    assert r"\x1b[2J TOKEN=[masked] deploy" in log.getvalue()
    log.close()
    assert confirmer.confirm(Request("Run it?")) is False


@pytest.mark.parametrize(
    ("keys", "answer"),
    [("y\n", True), (" YES \n", True), ("N\n", False), ("no\n", False), ("\x04", False), ("y\x04\x04", False)],
)
def test_answers(keys, answer):
    with AtTerminal(*program(ASK)) as person:
        person.sees("Run it?\n  | rm -r build\nAllow? [y/n] ").types(keys).sees(f"answer {answer}")


def test_anything_else_is_asked_again():
    with AtTerminal(*program(ASK)) as person:
        person.sees("[y/n]").types("\n").sees("Please answer").types("always\n").sees("Please answer", 2)
        person.types("y\n").sees("answer True")


def test_what_was_typed_before_the_question_does_not_answer_it():
    with AtTerminal(*program("import select; print('ready'); select.select([0], [], [])\n" + ASK)) as person:
        person.sees("ready").types("y\n").sees("[y/n]").types("n\n").sees("answer False")


def test_warnings_come_first_and_the_detail_cannot_steer_the_terminal():
    with AtTerminal(*program(r"TerminalConfirmer().confirm(Request('Run?', 'ls\x1b[2K\u202e\nAllow?'))")) as person:
        assert person.sees("[y/n]").screen.splitlines()[1:] == [
            "Warning: this request contains direction marks, which can reorder text.",
            "Warning: this request contains control characters.",
            "Run?",
            r"  | ls\x1b[2K\u202e",
            "  | Allow?",
            "Allow? [y/n] ",
        ]


def test_raw_terminal_is_usable_and_left_as_it_was():
    code = f"tty.setraw(0); before = termios.tcgetattr(0)\n{ASK}\nassert termios.tcgetattr(0) == before"
    with AtTerminal(*program(code)) as person:
        assert person.sees("[y/n]").types("y\r").sees("answer True").ends() == 0


def test_unanswered_question_denies():
    with AtTerminal(*program(ASK.replace("confirmer()", "confirmer(deadline_seconds=0.2)"))) as person:
        person.sees("no answer came in time").sees("answer False")


def test_background_job_has_nobody_to_ask():
    with AtTerminal(*program(f"if os.fork(): sys.exit(os.wait()[1])\nos.setpgid(0, 0)\n{ASK}")) as person:
        person.sees("nobody is there").sees("answer False")


def test_questions_come_one_at_a_time_and_each_gets_its_own_answer():
    code = """
async def main():
    answers = await asyncio.gather(*(TerminalConfirmer().aconfirm(Request(f"<{n}>")) for n in range(4)))
    print("answers", answers)
asyncio.run(main())
"""
    with AtTerminal(*program(code)) as person:
        for asked in range(1, 5):
            assert person.sees("[y/n]", asked).screen.count("<") == asked
            person.types("y\n" if int(person.screen.rpartition("<")[2][0]) % 2 else "n\n")
        person.sees("answers [False, True, False, True]")


def test_deadline_also_runs_while_waiting_behind_another_question():
    code = """
import signal, threading
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
threading.Thread(target=TerminalConfirmer().confirm, args=[Request("First?")]).start()
signal.sigwait([signal.SIGINT])
print("answer", TerminalConfirmer(deadline_seconds=0.2).confirm(Request("Second?")))
"""
    with AtTerminal(*program(code)) as person:
        assert person.sees("[y/n]").types("\x03").sees("answer False").screen.count("[y/n]") == 1


def test_cancelled_task_withdraws_its_question():
    with AtTerminal(*program("asyncio.run(TerminalConfirmer().aconfirm(Request('Run it?')))")) as person:
        assert person.sees("[y/n]").types("\x03").sees("withdrawn").ends() != 0
