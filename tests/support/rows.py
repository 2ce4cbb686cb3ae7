"""Rows as the hosts write them, with only the fields that the readers use."""

import json

from sayso.readers import read_bytes


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def turns(*rows):
    return read_bytes(lines(*rows)).turns


def only_turn(*rows):
    (turn,) = turns(*rows)
    return turn


def ending(call):
    return call.status, call.exit_code, call.output


class Claude:
    @staticmethod
    def user(content, **fields):
        return {"type": "user", "sessionId": "s1", "cwd": "/app", "message": {"content": content}, **fields}

    @staticmethod
    def says(text, id="", model="opus", **fields):
        message = {"id": id, "model": model, "content": [{"type": "text", "text": text}]}
        return {"type": "assistant", "message": message, **fields}

    @staticmethod
    def calls(id, name, arguments, **fields):
        block = {"type": "tool_use", "id": id, "name": name, "input": arguments}
        return {"type": "assistant", "message": {"model": "opus", "content": [block]}, **fields}

    @staticmethod
    def result(id, content, error=False, **fields):
        return Claude.user(
            [{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": error}], **fields
        )

    @staticmethod
    def bash(id, command, output, error=False, **fields):
        return Claude.calls(id, "Bash", {"command": command}, **fields), Claude.result(id, output, error, **fields)


class Codex:
    @staticmethod
    def start(id="t1"):
        return {"type": "session_meta", "payload": {"id": id, "cwd": "/app"}}

    @staticmethod
    def item(type, **fields):
        return {"type": "response_item", "payload": {"type": type, **fields}}

    @staticmethod
    def event(type, **fields):
        return {"type": "event_msg", "payload": {"type": type, **fields}}

    @staticmethod
    def user(text):
        return Codex.item("message", role="user", content=[{"type": "input_text", "text": text}])

    @staticmethod
    def says(text, phase=None):
        return Codex.item("message", role="assistant", phase=phase, content=[{"type": "output_text", "text": text}])

    @staticmethod
    def calls(id, name, arguments):
        return Codex.item("function_call", call_id=id, name=name, arguments=json.dumps(arguments))

    @staticmethod
    def result(id, output):
        return Codex.item("function_call_output", call_id=id, output=output)

    @staticmethod
    def ran(id, command, code, output, process="1"):
        item = {"type": "CommandExecution", "id": id, "process_id": process, "command": ["/bin/zsh", "-lc", command]}
        ending = {"cwd": "file:///my%20app", "exit_code": code, "aggregated_output": output}
        return Codex.event("item_completed", item=item | ending)
