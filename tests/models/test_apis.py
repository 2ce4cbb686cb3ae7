"""The three APIs, against servers on loopback that answer as their documentation says.

tests/completion/test_judge.py covers the HTTP exchange itself: dripping replies, redirects and broken bodies.
"""

import json
import time
from contextlib import contextmanager
from email.utils import formatdate

import pytest
from support.cards import completion, endpoint, reply

from sayso.errors import SaysoError
from sayso.models import BadAnswer, ModelError, NoLogin, Question, RateLimited, TimedOut, TooLong, api, load_model
from sayso.models.transport import post

KEY = "plain-words-key"
SCHEMA = {"type": "object", "properties": {"ok": {"type": "boolean"}}}
QUESTION = Question("Is it so?", "Be brief.", SCHEMA)
YES = '{"ok": true}'
MESSAGES = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Is it so?"}]
ADDRESSES = {"openai": "OPENAI_BASE_URL", "anthropic": "ANTHROPIC_BASE_URL", "ollama": "OLLAMA_HOST"}
GOOD = {
    "openai": json.loads(completion(YES, reasoning_content="Hm.")),
    "anthropic": {"content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": YES}]},
    "ollama": {"message": {"content": YES, "thinking": "Hm."}, "done": True, "done_reason": "stop"},
}
each_api = pytest.mark.parametrize("kind", ADDRESSES)


def sends(body, status=200, **headers):
    def send(handler):
        handler.server.paths.append(handler.path)
        reply(json.dumps(body).encode(), status, **headers)(handler)

    return send


def refuses(message, status=400, **fields):
    return sends({"error": {"message": message, **fields}}, status)


@contextmanager
def serving(kind, *script, **variables):
    with endpoint(*script) as server:
        server.paths = []
        address = f"http://127.0.0.1:{server.server_port}{'/v1/' if kind == 'openai' else ''}"
        environment = {ADDRESSES[kind]: address, f"{kind.upper()}_API_KEY": KEY, **variables}
        server.model = load_model(f"{kind}:small", environment=environment)
        yield server


def answered(kind, *script, question=QUESTION, **variables):
    """The server, after the script and then a good reply have led to the answer."""
    with serving(kind, *script, sends(GOOD[kind]), **variables) as server:
        assert server.model.ask_json(question, 60) == {"ok": True}
    server.headers, server.body = server.requests[-1]
    return server


@pytest.fixture
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr(api.time, "sleep", slept.append)
    return slept


def test_openai_request():
    server = answered("openai")
    assert (server.paths, server.headers["Authorization"]) == (["/v1/chat/completions"], f"Bearer {KEY}")
    assert (server.body["model"], server.body["messages"]) == ("small", MESSAGES)
    assert server.body["response_format"]["json_schema"]["schema"] == SCHEMA


def test_anthropic_request():
    server = answered("anthropic")
    assert (server.paths, server.headers["x-api-key"]) == (["/v1/messages"], KEY)
    assert server.headers["anthropic-version"] == "2023-06-01"
    assert (server.body["system"], server.body["messages"]) == ("Be brief.", MESSAGES[1:])
    assert server.body["output_config"] == {"format": {"type": "json_schema", "schema": SCHEMA}}
    headers = answered("anthropic", ANTHROPIC_API_KEY="", ANTHROPIC_AUTH_TOKEN="token").headers
    assert (headers["x-api-key"], headers["Authorization"]) == (None, "Bearer token")


@pytest.mark.parametrize(("characters", "window"), [(10, 16384), (25_000, 16384), (60_000, 32768)])
def test_ollama_gets_a_window_that_fits_and_may_not_cut(characters, window):
    server = answered("ollama", question=QUESTION._replace(text="x" * characters), OLLAMA_API_KEY="")
    assert (server.paths, server.headers["Authorization"]) == (["/api/chat"], None)
    assert (server.body["options"]["num_ctx"], server.body["format"]) == (window, SCHEMA)
    assert server.body["truncate"] is server.body["shift"] is server.body["stream"] is False


def test_a_long_question_to_ollama_as_openai_is_put_again_on_its_own_route():
    cut = json.loads(completion('{"ok": false}')) | {
        "system_fingerprint": "fp_ollama",
        "usage": {"prompt_tokens": 2050},
    }
    with serving("openai", sends(cut), sends(GOOD["ollama"])) as server:
        assert server.model.ask(QUESTION, 60) == YES
    assert server.paths == ["/v1/chat/completions", "/api/chat"]
    with serving("openai", sends(cut), refuses("A gateway has no such route.", 404)) as server:
        assert server.model.ask_json(QUESTION, 60) == {"ok": False}


@each_api
def test_a_rate_limit_is_waited_out(kind, pauses):
    in_a_while = formatdate(time.time() + 40, usegmt=True)
    answered(kind, *(sends({"error": "slow down"}, 429, **{"Retry-After": when}) for when in (7, in_a_while, "soon")))
    assert pauses == [7, pytest.approx(30, abs=10), 2]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([sends({"error": "slow down"}, 429, **{"Retry-After": 90})], "no time to retry in 90 seconds"),
        ([refuses("No credit.", 429, code="insufficient_quota")], "No credit"),
        ([refuses("Busy upstream.", 200, code=429)] * 4, "Busy upstream"),
    ],
)
def test_a_rate_limit_that_lasts(script, cause, pauses):
    with serving("openai", *script) as server, pytest.raises(RateLimited, match=cause):
        server.model.ask(QUESTION, 60)
    assert len(server.requests) == len(pauses) + 1 == len(script)


@pytest.mark.parametrize(
    ("kind", "complaint", "changes"),
    [
        (
            "openai",
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
            {"max_tokens": None, "max_completion_tokens": 8192},
        ),
        (
            "openai",
            "'max_tokens' or 'max_completion_tokens' is too large: 8192. This model's maximum context length is 8192",
            {"max_tokens": None},
        ),
        (
            "openai",
            "This model's maximum context length is 8192 tokens (3703 in the messages, 8192 in the completion).",
            {"max_tokens": None},
        ),
        ("openai", "'temperature' does not support 0 with this model.", {"temperature": None}),
        ("openai", "This response_format type is unavailable now", {"response_format": None}),
        ("openai", "System role not supported", {"messages": [{"role": "user", "content": QUESTION.whole}]}),
        ("anthropic", "`temperature` is deprecated for this model.", {"temperature": None}),
        ("anthropic", "max_tokens: 8192 > 4096, which is the maximum allowed", {"max_tokens": 4096}),
        ("anthropic", "output_config: Extra inputs are not permitted", {"output_config": None}),
        ("ollama", "cannot unmarshal object into Go struct field ChatRequest.format", {"format": None}),
    ],
)
def test_only_the_refused_option_changes(kind, complaint, changes):
    (_, first), (_, second) = answered(kind, refuses(complaint)).requests
    assert {name: second.get(name) for name in first | second if first.get(name) != second.get(name)} == changes


def test_an_option_that_is_refused_again_is_not_retried_for_ever():
    with serving("openai", *[refuses("bad temperature")] * 3) as server, pytest.raises(ModelError, match="bad temp"):
        server.model.ask(QUESTION, 60)
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("kind", "step", "error", "cause"),
    [
        ("openai", refuses(f"Unknown: {KEY}", 401), NoLogin, r"check OPENAI_API_KEY: HTTP 401 Unknown: \[masked\]"),
        ("openai", refuses("x" * 480 + KEY, 500), ModelError, "xxx"),
        ("openai", refuses("Provider\x1b[2J\nfailed", 200), ModelError, "HTTP 200 Provider.* failed"),
        (
            "openai",
            sends({"choices": [{"error": {"message": "Died"}, "message": {"content": YES}}]}),
            ModelError,
            "Died",
        ),
        ("openai", sends({"object": "error", "message": "No such model"}, 404), ModelError, "404 No such model"),
        ("openai", refuses("Too much.", code="context_length_exceeded"), TooLong, "Too much"),
        ("openai", sends(GOOD["openai"] | {"usage": {"prompt_tokens": 2048}}), TooLong, "cut the question to 2048"),
        ("openai", sends(json.loads(completion("{", "length")) | {"usage": {"completion_tokens": 9}}), TooLong, "full"),
        ("openai", reply(completion(None, refusal="I will not.")), BadAnswer, "refused: I will not"),
        ("anthropic", refuses("prompt is too long: 210000 tokens > 200000 maximum"), TooLong, "210000"),
        ("anthropic", sends(GOOD["anthropic"] | {"stop_reason": "model_context_window_exceeded"}), TooLong, "window"),
        ("anthropic", sends(GOOD["anthropic"] | {"stop_reason": "max_tokens"}), BadAnswer, "out of tokens"),
        ("anthropic", sends({"content": [], "stop_reason": "refusal"}), BadAnswer, "refused"),
        ("ollama", sends({"error": "model 'small' not found"}, 404), ModelError, "404 model 'small' not found"),
        ("ollama", sends({"error": "the input length exceeds the context length"}, 400), TooLong, "exceeds"),
        ("ollama", sends(GOOD["ollama"] | {"prompt_eval_count": 4096}), TooLong, "window of 4096"),
        ("ollama", sends(GOOD["ollama"] | {"done_reason": "length", "eval_count": 8192}), BadAnswer, "out of tokens"),
        ("ollama", sends([]), BadAnswer, "no message"),
    ],
)
def test_a_failure_has_its_type_and_its_cause_and_no_key(kind, step, error, cause):
    with serving(kind, step) as server, pytest.raises(ModelError, match=cause) as raised:
        server.model.ask(QUESTION._replace(text="word " * 5000), 60)
    assert type(raised.value) is error
    assert str(raised.value).isprintable()
    assert KEY[:5] not in repr(raised.value)


@each_api
def test_a_silent_server_meets_the_deadline(kind):
    with serving(kind, lambda handler: handler.server.closing.wait()) as server, pytest.raises(TimedOut):
        server.model.ask(QUESTION, 0.1)


@pytest.mark.parametrize("kind", ["openai", "anthropic"])
def test_without_a_key_nothing_is_sent_to_the_hosted_service(kind, monkeypatch):
    monkeypatch.setattr(api.ApiModel, "_send", lambda *_: pytest.fail("it was sent"))
    with pytest.raises(NoLogin, match=f"needs a key: set {kind.upper()}_API_KEY"):
        load_model(f"{kind}:small", environment={}).ask(QUESTION, 60)


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"OPENAI_BASE_URL": "localhost:8080"}, "OPENAI_BASE_URL must be a full address"),
        ({"OPENAI_BASE_URL": "http://me:hunter2@127.0.0.1"}, "without a password"),
        ({"OPENAI_API_KEY": "hunter2\nmore"}, "OPENAI_API_KEY holds a character"),
    ],
)
def test_a_bad_variable_is_named_and_not_shown(variables, cause):
    with pytest.raises(SaysoError, match=cause) as raised:
        load_model("openai:small", environment=variables)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("spec", "variables", "recipient"),
    [
        ("openai:m", {"OPENAI_API_KEY": KEY}, "api.openai.com, at the cost of the key in OPENAI_API_KEY"),
        ("ollama:m", {}, "127.0.0.1:11434 on this machine"),
        ("ollama:m", {"OLLAMA_HOST": ":1234"}, "127.0.0.1:1234 on this machine"),
        ("ollama:m", {"OLLAMA_HOST": "[::1]"}, "[::1]:11434 on this machine"),
        ("ollama:m", {"OLLAMA_HOST": "gpu.example/"}, "gpu.example:11434"),
        ("ollama:m", {"OLLAMA_HOST": "https://gpu.example"}, "gpu.example"),
        ("ollama:m:cloud", {}, "127.0.0.1:11434 on this machine, which passes it to Ollama's cloud"),
    ],
)
def test_the_description_names_the_real_recipient(spec, variables, recipient):
    assert load_model(spec, environment=variables).describe().partition(" at ")[2] == recipient


def test_another_machine_is_reached_through_the_proxy(monkeypatch):
    with serving("openai", sends({})) as proxy:
        monkeypatch.setenv("http_proxy", f"me:p%40ss@127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", "")
        assert post("http://model.invalid/v1", {}, b"{}", 60).status == 200
    assert proxy.paths == ["http://model.invalid/v1"]
    assert proxy.requests[0][0]["Proxy-Authorization"] == "Basic bWU6cEBzcw=="
