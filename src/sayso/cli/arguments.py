"""Types of argument that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError

from sayso.errors import SaysoError


def whole_number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 19 and int(text) > 0):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_second_opinion(parser: ArgumentParser, what: str = "also have a model read the report") -> None:
    choices = "host, claude-code, codex, gemini, opencode, openai:MODEL, anthropic:MODEL, ollama:MODEL, command:COMMAND"
    parser.add_argument("--second-opinion", metavar="SPEC", type=_spec, help=f"{what}: {choices} or off")


def _spec(text: str) -> str:
    from sayso.models import parse_spec

    try:
        return str(parse_spec(text))
    except SaysoError as error:
        raise ArgumentTypeError(str(error)) from None
