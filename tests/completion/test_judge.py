"""The wire, against a real server on loopback."""

import json

import pytest
from support.cards import TASK, answer, completion, done, endpoint, reply

from sayso.completion import Judge, judge_card
from sayso.errors import SaysoError

KEY = "plain-words-key"
GOOD = reply(completion(answer()))


def decide(server, seconds=60):
    return judge_card(TASK, done(), judge=Judge(server.url, "small", key=KEY, seconds=seconds))


def test_the_request():
    with endpoint(GOOD) as server:
        assert decide(server).outcome == "accepted"
    ((headers, body),) = server.requests
    assert headers["Authorization"] == f"Bearer {KEY}"
    assert (body["model"], body["temperature"], body["stream"]) == ("small", 0, False)
    assert body["max_tokens"] >= 2048
    assert body["response_format"]["json_schema"]["strict"] is True


@pytest.mark.parametrize(
    "body",
    [
        completion(f"```json\n{answer('continue')}\n```"),
        completion(f"<think>{'Hmm. ' * 20_000}Perhaps {answer()}? No.</think>\n\n{answer('continue')}"),
        completion(f"The template opened the tag. {answer()}</think>{answer('Continue')}"),
        completion(answer("continue"), reasoning_content=answer()),
        completion(answer("continue", "It leaves </think> in the output.")),
        completion([{"type": "thinking", "text": answer()}, {"type": "text", "text": answer("continue")}]),
    ],
    ids=["fenced", "thought", "unopened", "apart", "tag in reason", "parts"],
)
def test_only_the_answer_counts_and_not_the_thinking(body):
    with endpoint(reply(body)) as server:
        assert decide(server).rule == "judge_continue"


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (reply(b'{"error": "slow down"}', 429, **{"Retry-After": 3600}), "HTTP 429 slow down"),
        (reply(b'{"error": {"message": "no such model"}}'), "no such model"),
        (reply(completion(f"I cannot say {answer()}.")), "not JSON"),
        (reply(completion(answer()), 500), "HTTP 500"),
        (reply(f"unknown key {KEY}".encode(), 401), "HTTP 401 unknown key [masked]"),
        (reply(b"the prompt is too long", 400), "HTTP 400 the prompt is too long"),
        (reply(completion(answer())[:-9]), "cut off"),
        (reply(completion(answer())[:-9], **{"Content-Length": 999}), "cut off"),
        (reply(b"<html>Sign in</html>"), "not JSON"),
        (reply(b" " * (5 << 20)), "larger than"),
        (reply(b'{"choices": []}'), "no choices"),
        (reply(b"[]"), "no choices"),
        (reply(completion(None, reasoning_content=answer())), "no message"),
        (reply(completion(answer()[:-5])), "cut off"),
        (reply(completion("<think>So", "length")), "ran out of tokens"),
        (reply(completion(f"<think>\n```\n{answer()}\n```")), "never finished thinking"),
        (reply(completion("complete")), "not JSON"),
        (reply(completion(answer("incomplete"))), "not a verdict"),
        (reply(completion(answer(True))), "not a verdict"),
        (reply(completion('{"verdict": "complete"}')), "not a verdict"),
        (lambda handler: handler.wfile.write(b"SSH-2.0\r\n"), "not HTTP"),
        (lambda handler: None, "broken"),
    ],
)
def test_an_outage_or_a_malformed_reply_is_unmeasured(step, cause):
    with endpoint(step) as server:
        decision = decide(server)
    assert (decision.outcome, decision.rule, len(server.requests)) == ("unmeasured", "judge_unavailable", 1)
    assert cause in decision.reason


@pytest.mark.parametrize(
    ("opening", "drop"),
    [(b"", b""), (b"HTTP/1.1 200 OK\r\nX-Slow: ", b"x"), (b"HTTP/1.1 200 OK\r\n\r\n", b" ")],
    ids=["silence", "dripping header", "dripping body"],
)
def test_the_timeout_covers_the_whole_exchange(opening, drop):
    def drip(handler):
        handler.wfile.write(opening)
        while not handler.server.closing.wait(0.02):
            handler.wfile.write(drop)

    with endpoint(drip) as server:
        assert decide(server, seconds=0.3).reason == "The judge is unavailable: no answer within 0.3 seconds"


def test_a_server_that_has_stopped():
    with endpoint() as server:
        pass
    assert "refused" in decide(server).reason


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_never_carries_the_key(status):
    with endpoint(GOOD) as other, endpoint(reply(b"", status, Location=other.url)) as server:
        assert decide(server).rule == "judge_unavailable"
    assert other.requests == []


def test_a_judge_on_this_machine_is_not_reached_through_a_proxy(monkeypatch):
    with endpoint(GOOD) as proxy, endpoint(GOOD) as server:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", "")
        decide(server)
    assert (len(proxy.requests), len(server.requests)) == (0, 1)


def test_options_that_a_model_refuses_are_left_out():
    complaints = ["'max_tokens' is not supported. Use 'max_completion_tokens'.", "'temperature' does not support 0"]
    with endpoint(*(reply(json.dumps({"error": text}).encode(), 400) for text in complaints), GOOD) as server:
        assert decide(server).outcome == "accepted"
    assert set(server.requests[-1][1]) == {"model", "messages", "stream", "response_format", "max_completion_tokens"}


@pytest.mark.parametrize(("timeout", "seconds"), [("", 120), ("1", 30), ("45.5", 45.5), ("9999", 180)])
def test_the_timeout_is_clamped(timeout, seconds):
    settings = {"SAYSO_JUDGE_URL": "http://127.0.0.1/v1", "SAYSO_JUDGE_TIMEOUT": timeout}
    assert Judge.from_environment(settings).seconds == seconds


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("URL", "localhost:8080/v1", "full address"),
        ("URL", "file:///judge.json", "full address"),
        ("URL", "http://127.0.0.1:port/", "full address"),
        ("URL", "http://me:secret@127.0.0.1/", "without a password"),
        ("KEY", "two\nlines", "key holds a character"),
        ("TIMEOUT", "soon", "number of seconds"),
    ],
)
def test_a_bad_setting_is_named(name, value, cause):
    with pytest.raises(SaysoError, match=cause):
        Judge.from_environment({"SAYSO_JUDGE_URL": "http://127.0.0.1/v1", f"SAYSO_JUDGE_{name}": value})
