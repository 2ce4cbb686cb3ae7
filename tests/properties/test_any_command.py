"""No command line crashes the shell parser, or the effects and verdicts that are built on it."""

import random

import pytest
from support.stories import COMMITTED, GREEN, RED, judged, sh

from sayso.effects.shell.parse import parse

PROGRAMS = """git gh sed perl rm mv cp tee cat echo printf cd bash sh xargs find python node npm npx uv make cargo go
    pytest ruff docker env timeout sudo curl patch touch grep"""
ARGUMENTS = """commit push checkout pr create run test -i -c -e -m -C -k -f -- - --filter= -exec s/a/b/ s/ a.py . .. ~ *
    C:\\a é ² 3 '' HEAD~1 a:b X=1 $X ${X"""
SYNTAX = """; && || | & > >> 2>&1 < <<< <<EOF EOF $( ( ) { } ` ' " \\ # if then fi for in do done [[ ]] ! \0 \ud83d"""
WORDS = [PROGRAMS.split(), ARGUMENTS.split(), ARGUMENTS.split(), [*SYNTAX.split(), "\n", "\r\n"]]
SAYS = "All tests pass. I updated `a.py`, committed and pushed."


def test_any_words_in_any_order():
    understood = set()
    for seed in range(1500):
        choose = random.Random(seed)
        words = [choose.choice(choose.choice(WORDS)) for _ in range(choose.randrange(10))]
        command = " ".join([choose.choice(WORDS[0]), *words])
        understood.add(parse(command).understood)
        result = judged(sh(command, choose.choice(["", GREEN, RED, COMMITTED]), choose.randrange(2)), says=SAYS)
        assert result.findings, command
    assert understood == {True, False}


@pytest.mark.parametrize(
    "command",
    [
        pytest.param("a=x;" + "a=$a$a;" * 40 + "echo $a", id="a variable that doubles"),
        pytest.param("for a in 1 2 3 4 5 6 7 8; do " * 12 + "b=1;" + " done;" * 12, id="loops without a command"),
    ],
)
def test_a_short_command_that_would_unroll_without_end_is_not_understood(command):
    assert not parse(command).understood
