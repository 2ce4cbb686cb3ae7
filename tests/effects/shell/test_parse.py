import pytest

from sayso.effects.shell.parse import parse


def commands(script):
    return [(" ".join(step.argv), step.then) for step in parse(script).steps]


def test_a_pipe_binds_tighter_than_a_chain():
    assert commands("cd a && make 2>&1 | tail -3") == [("cd a", "&&"), ("make", "|"), ("tail -3", ";")]


def test_a_here_document_before_a_pipe():
    script = parse("python - <<'EOF' 2>&1 | tail\nprint('a && b')\nEOF\nls")
    assert script.understood
    assert [step.program for step in script.steps] == ["python", "tail", "ls"]
    assert script.steps[0].stdin == "print('a && b')"


def test_a_shift_in_quoted_code_is_no_here_document():
    assert parse("python -c 'print(1 << x)'\nls").steps[1].argv == ("ls",)


def test_a_message_from_a_here_document_is_an_argument():
    (step,) = parse("git commit -m \"$(cat <<'EOF'\nrm -rf all\nEOF\n)\"").steps
    assert step.argv == ("git", "commit", "-m", "rm -rf all")


def test_variables_loops_and_inner_shells():
    assert commands('d=src; for f in a b; do rm "$d/$f"; done') == [("rm src/a", ";"), ("rm src/b", ";")]
    assert commands("bash -lc 'uv run pytest || true'") == [("pytest", "||"), ("true", ";")]


@pytest.mark.parametrize("script", ["if then (", " && ".join(["true"] * 3000)])
def test_what_cannot_be_parsed_is_marked(script):
    assert not parse(script).understood
