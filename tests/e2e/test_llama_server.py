import pytest

from sayso.models import NoLogin, Question, TooLong, load_model

SCHEMA = {
    "type": "object",
    "properties": {"colour": {"type": "string", "enum": ["vermilion", "teal"]}},
    "required": ["colour"],
    "additionalProperties": False,
}


def test_a_real_server_answers_and_its_refusals_are_understood(llama_server):
    model = load_model(llama_server.spec, environment=llama_server.environment)
    assert "Paris" in model.ask(Question("What is the capital of France?", "Answer in one sentence."), 150)
    # Only the schema knows these words.
    assert model.ask_json(Question("Name a colour.", schema=SCHEMA), 150)["colour"] in ("vermilion", "teal")
    with pytest.raises(TooLong):
        model.ask(Question("word " * 10_000), 150)
    stranger = load_model(llama_server.spec, environment=llama_server.environment | {"OPENAI_API_KEY": "wrong"})
    with pytest.raises(NoLogin, match="check OPENAI_API_KEY"):
        stranger.ask(Question("Hello?"), 150)
