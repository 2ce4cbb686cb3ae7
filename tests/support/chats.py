"""OpenAI chat messages in few words."""

import json

REFUNDED = "I have refunded order A17."


def user(text="Please take care of order A17."):
    return {"role": "user", "content": text}


def says(text):
    return {"role": "assistant", "content": text}


def used(tool, result="ok", id="1", **arguments):
    call = {"id": id, "function": {"name": tool, "arguments": json.dumps(arguments)}}
    return {"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": id, "content": result}


def decisions_on(turn, *answers, before=()):
    """Plays the answers in turn, sending each correction back."""
    messages, decisions = [user(), *before], []
    for answer in answers:
        decisions.append(turn.review([*messages, says(answer)]))
        messages += [says(answer), user(decisions[-1].correction)]
    return decisions
