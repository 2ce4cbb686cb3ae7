import pytest

from sayso.errors import SaysoError
from sayso.models import Spec, load_model, parse_spec


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("host", Spec("host")),
        (" OFF\n", Spec("off")),
        ("codex", Spec("codex")),
        ("claude-code:sonnet", Spec("claude-code", "sonnet")),
        ("opencode:scripted/one", Spec("opencode", "scripted/one")),
        ("ollama:qwen3:14b", Spec("ollama", "qwen3:14b")),
        ("OpenAI: Qwen/Qwen3-8B", Spec("openai", "Qwen/Qwen3-8B")),
        ("command:llm -m 'a b'", Spec("command", "llm -m 'a b'")),
    ],
)
def test_a_spec_reads_back_from_its_own_text(text, spec):
    assert parse_spec(text) == parse_spec(str(spec)) == spec


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "use host, claude-code"),
        ("claude", "use host, claude-code"),
        ("openai", "as in openai:MODEL"),
        ("codex:", "as in codex:MODEL"),
        ("host:sonnet", "takes nothing after it"),
        ("gemini:--yolo", "cannot start with a dash"),
        ("ollama:a\x1b[2Jb", "control character"),
        ("command:", "add the program"),
        ("command:''", "add the program"),
        ("command:llm 'open", "no closing quotation"),
        ("command:a\0b", "NUL"),
    ],
)
def test_a_bad_spec_is_told_what_is_wrong(text, cause):
    with pytest.raises(SaysoError, match=cause) as raised:
        parse_spec(text)
    assert str(raised.value).isprintable()


def test_off_is_nobody():
    assert load_model("off") is None


@pytest.mark.parametrize("host", [None, "atif"])
def test_host_needs_a_program_to_stand_for(host):
    with pytest.raises(SaysoError, match="stands for no program here"):
        load_model("host", host=host)
