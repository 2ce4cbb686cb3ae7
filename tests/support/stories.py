"""Short conversations for the tests of claims, effects and verdicts, read through the real OpenAI reader."""

import json

from sayso.effects.declared import Declared
from sayso.effects.ledger import Ledger
from sayso.readers import read_messages
from sayso.verdicts import judge_last_turn

GREEN = "12 passed in 0.31s"
RED = "FAILED tests/test_till.py::test_change - assert 5 == 6\n2 failed, 10 passed in 0.35s"
COMMITTED = "[main 3fa90c1] Round the change\n 1 file changed, 2 insertions(+)"
PUSHED = "To example.org:shop/till.git\n   9d01b7e..3fa90c1  main -> main"
REJECTED = (
    " ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs to 'example.org:shop/till.git'"
)
NOT_FOUND = "<tool_use_error>String to replace not found in file.</tool_use_error>"
DENIED = "The user doesn't want to proceed with this tool use."


def tool(name, result="", /, **arguments):
    return name, arguments, result


def sh(command, output="", code=0, **arguments):
    return tool("Bash", f"Exit code {code}\n{output}" if code else output, command=command, **arguments)


def edit(path, old="total = 1", new="total = 2", result="Updated."):
    return tool("Edit", result, file_path=f"/shop/{path}", old_string=old, new_string=new)


def write(path, content="total = 2\n", result="File created successfully"):
    return tool("Write", result, file_path=path if path.startswith("/") else f"/shop/{path}", content=content)


def read(path, content="total = 1"):
    return tool("Read", content, file_path=f"/shop/{path}")


def turn(*calls, says="", asks="Fix the rounding."):
    messages = [{"role": "user", "content": asks}]
    for name, arguments, result in calls:
        call = {"id": "", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        messages += [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "content": result}]
    return [*messages, {"role": "assistant", "content": says}] if says else messages


def conversation(*turns):
    messages = [dict(message) for each in turns for message in each]
    for number, message in enumerate(messages):
        if message["role"] == "tool":
            message["tool_call_id"] = f"call{number}"
            messages[number - 1]["tool_calls"] = [{**messages[number - 1]["tool_calls"][0], "id": f"call{number}"}]
    return read_messages(messages)


def judged(*calls, says, asks="Fix the rounding.", after=()):
    return judge_last_turn(conversation(*after, turn(*calls, says=says, asks=asks)))


def refuted(*calls, **story):
    """The reasons of the refuted findings."""
    return {finding.reason for finding in judged(*calls, **story).findings if finding.verdict == "refuted"}


def verdict(*calls, **story):
    return judged(*calls, **story).verdict


def reasons(*calls, **story):
    """The reason of every finding, in order."""
    return [finding.reason for finding in judged(*calls, **story).findings]


def ledger(*calls, declared=None):
    found = Ledger("/shop", declared or Declared())
    found.add(conversation(turn(*calls)).turns[0])
    return found
