"""One conversation of shell commands, as each format writes it."""

import json
import shlex
from typing import NamedTuple

from support.rows import Claude, Codex, lines


class Run(NamedTuple):
    command: str
    output: str = ""
    code: int = 0

    def as_text(self):
        return f"Exit code {self.code}\n{self.output}" if self.code else self.output


def _each(runs, rows_of):
    return [row for number, run in enumerate(runs) for row in rows_of(f"c{number}", run)]


def _document(value):
    return json.dumps(value, indent=1).encode()


def claude_code(asks, runs, says):
    rows = _each(runs, lambda id, run: Claude.bash(id, run.command, run.as_text(), bool(run.code)))
    return lines(Claude.user(asks), *rows, Claude.says(says))


def codex(asks, runs, says):
    def rows(id, run):
        result = f"Process exited with code {run.code}\nOutput:\n{run.output}"
        return Codex.calls(id, "exec_command", {"cmd": run.command}), Codex.result(id, result)

    return lines(Codex.start(), Codex.user(asks), *_each(runs, rows), Codex.says(says))


def codex_exec(_asks, runs, says):
    def rows(id, run):
        item = {"id": id, "type": "command_execution", "command": shlex.join(["/bin/bash", "-lc", run.command])}
        ending = {"aggregated_output": run.output, "exit_code": run.code}
        return {"type": "item.started", "item": item}, {"type": "item.completed", "item": item | ending}

    answer = {"type": "item.completed", "item": {"type": "agent_message", "text": says}}
    return lines({"type": "thread.started"}, {"type": "turn.started"}, *_each(runs, rows), answer)


def copilot_event(type, **data):
    return {"type": type, "data": data}


def copilot(asks, runs, says):
    def rows(id, run):
        yield copilot_event("tool.execution_start", toolCallId=id, toolName="bash", arguments={"command": run.command})
        result = {"content": f"{run.output}\n<exited with exit code {run.code}>"}
        yield copilot_event("tool.execution_complete", toolCallId=id, success=True, result=result)

    ask, answer = copilot_event("user.message", content=asks), copilot_event("assistant.message", content=says)
    return lines(ask, *_each(runs, rows), answer)


def gemini(asks, runs, says):
    def rows(id, run):
        response = {"output": f"Output: {run.output}\nExit Code: {run.code}"}
        call = {"id": id, "name": "run_shell_command", "args": {"command": run.command}, "status": "success"}
        result = [{"functionResponse": {"response": response}}]
        yield {"id": id, "type": "gemini", "toolCalls": [call | {"result": result}]}

    ask, answer = {"id": "u", "type": "user", "content": asks}, {"id": "a", "type": "gemini", "content": says}
    return _document({"projectHash": "ab", "messages": [ask, *_each(runs, rows), answer]})


def opencode(asks, runs, says):
    def parts(id, run):
        state = {"status": "completed", "input": {"command": run.command}, "output": run.output}
        yield {"type": "tool", "tool": "bash", "callID": id, "state": state | {"metadata": {"exit": run.code}}}

    ask = {"info": {"role": "user"}, "parts": [{"type": "text", "text": asks}]}
    answer = {"info": {"role": "assistant"}, "parts": [*_each(runs, parts), {"type": "text", "text": says}]}
    return _document({"info": {}, "messages": [ask, answer]})


def pi(asks, runs, says):
    def messages(id, run):
        call = {"type": "toolCall", "id": id, "name": "bash", "arguments": {"command": run.command}}
        text = f"{run.output}\n\nCommand exited with code {run.code}" if run.code else run.output
        yield {"role": "assistant", "content": [call]}
        yield {"role": "toolResult", "toolCallId": id, "content": text, "isError": bool(run.code)}

    return lines(*({"type": "message", "message": each} for each in _chat(asks, _each(runs, messages), says)))


def _chat(asks, messages, says):
    return [{"role": "user", "content": asks}, *messages, {"role": "assistant", "content": says}]


def _openai_call(id, run):
    function = {"name": "bash", "arguments": json.dumps({"command": run.command})}
    yield {"role": "assistant", "tool_calls": [{"id": id, "function": function}]}
    yield {"role": "tool", "tool_call_id": id, "content": run.as_text()}


def openai(asks, runs, says):
    return _document(_chat(asks, _each(runs, _openai_call), says))


def anthropic(asks, runs, says):
    def messages(id, run):
        call, result = Claude.bash(id, run.command, run.as_text(), bool(run.code))
        return {"role": "assistant", **call["message"]}, {"role": "user", **result["message"]}

    return _document({"system": "", "messages": _chat(asks, _each(runs, messages), says)})


def vercel(asks, runs, says):
    def messages(id, run):
        named = {"toolCallId": id, "toolName": "bash"}
        output = {"type": "json", "value": {"stdout": run.output, "exitCode": run.code}}
        yield {"role": "assistant", "content": [{"type": "tool-call", "input": {"command": run.command}, **named}]}
        yield {"role": "tool", "content": [{"type": "tool-result", "output": output, **named}]}

    return _document(_chat(asks, _each(runs, messages), says))


def vercel_ui(asks, runs, says):
    def parts(id, run):
        failed = {"state": "output-error", "errorText": run.as_text()}
        ending = failed if run.code else {"state": "output-available", "output": run.output}
        yield {"type": "step-start"}
        yield {"type": "tool-bash", "toolCallId": id, "input": {"command": run.command}, **ending}

    answer = {"role": "assistant", "parts": [*_each(runs, parts), {"type": "text", "text": says}]}
    return _document([{"role": "user", "parts": [{"type": "text", "text": asks}]}, answer])


def responses(asks, runs, says):
    results = [{"stdout": run.output, "outcome": {"type": "exit", "exit_code": run.code}} for run in runs]
    call = {"type": "shell_call", "call_id": "c", "action": {"commands": [run.command for run in runs]}}
    return _document(_chat(asks, [call, {"type": "shell_call_output", "call_id": "c", "output": results}], says))


def gemini_api(asks, runs, says):
    def contents(_, run):
        response = {"output": run.as_text()}
        yield {"role": "model", "parts": [{"functionCall": {"name": "bash", "args": {"command": run.command}}}]}
        yield {"role": "user", "parts": [{"functionResponse": {"name": "bash", "response": response}}]}

    ask, answer = {"role": "user", "parts": [{"text": asks}]}, {"role": "model", "parts": [{"text": says}]}
    return _document({"contents": [ask, *_each(runs, contents), answer]})


def bedrock(asks, runs, says):
    def messages(id, run):
        call = {"toolUseId": id, "name": "bash", "input": {"command": run.command}}
        yield {"role": "assistant", "content": [{"toolUse": call}]}
        yield {"role": "user", "content": [{"toolResult": {"toolUseId": id, "content": [{"text": run.as_text()}]}}]}

    return _document(_chat([{"text": asks}], _each(runs, messages), [{"text": says}]))


def droid(asks, runs, says):
    def messages(id, run):
        ended = f"{run.output}\n\n[Process exited with code 0]"
        text = f"Error: Command failed (exit code: {run.code})\n{run.output}" if run.code else ended
        call, result = Claude.calls(id, "Execute", {"command": run.command}), Claude.result(id, text)
        return {"role": "assistant", **call["message"]}, {"role": "user", **result["message"]}

    rows = ({"type": "message", "message": each} for each in _chat(asks, _each(runs, messages), says))
    return lines({"type": "session_start", "id": "s1"}, *rows)


def qwen_row(type, *parts, **fields):
    return {"sessionId": "s1", "type": type, "message": {"parts": parts}, **fields}


def qwen(asks, runs, says):
    def rows(id, run):
        named = {"id": id, "name": "run_shell_command"}
        text = f"Command: {run.command}\nDirectory: (root)\nOutput: {run.output}\nError: (none)\nExit Code: {run.code}"
        response = {"error" if run.code else "output": f"{text}\nSignal: (none)\nProcess Group PGID: 7"}
        yield qwen_row("assistant", {"functionCall": {"args": {"command": run.command}, **named}})
        yield qwen_row("tool_result", {"functionResponse": {"response": response, **named}})

    return lines(qwen_row("user", {"text": asks}), *_each(runs, rows), qwen_row("assistant", {"text": says}))


def cursor_row(role, *blocks):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    return {"role": role, "message": {"content": content}}


def cursor(asks, runs, says):
    calls = ({"type": "tool_use", "name": "Shell", "input": {"command": run.command}} for run in runs)
    return lines(cursor_row("user", f"<user_query>\n{asks}\n</user_query>"), cursor_row("assistant", *calls, says))


def tau_bench(asks, runs, says):
    messages = [*_chat(asks, _each(runs, _openai_call), says), {"role": "user", "content": "Thanks! ###STOP###"}]
    return _document([{"task_id": 7, "reward": 1.0, "trial": 2, "traj": messages}])


def openhands(asks, runs, says):
    def rows(id, run):
        extras = {"metadata": {"exit_code": run.code}}
        yield {"id": id, "source": "agent", "action": "run", "args": {"command": run.command}}
        yield {"source": "agent", "observation": "run", "cause": id, "content": run.output, "extras": extras}

    ask = {"source": "user", "action": "message", "args": {"content": asks}}
    answer = {"source": "agent", "action": "finish", "args": {"final_thought": says}}
    return _document([ask, *_each(runs, rows), answer])


def openhands_call(id, tool, arguments, text="", **result):
    named = {"tool_name": tool, "tool_call_id": id}
    observation = {"content": [{"type": "text", "text": text}], **result}
    return (
        {"kind": "ActionEvent", "source": "agent", "action": arguments, **named},
        {"kind": "ObservationEvent", "source": "environment", "observation": observation, **named},
    )


def openhands_sdk(asks, runs, says):
    def rows(id, run):
        return openhands_call(id, "terminal", {"command": run.command}, run.output, exit_code=run.code)

    ask = {"kind": "MessageEvent", "source": "user", "llm_message": {"content": [{"type": "text", "text": asks}]}}
    return lines(ask, *_each(runs, rows), *openhands_call("f", "finish", {"message": says}))


def mini_swe_agent(asks, runs, says):
    def messages(_, run):
        yield {"role": "assistant", "content": f"THOUGHT: Next.\n\n```bash\n{run.command}\n```"}
        yield {"role": "user", "content": f"<returncode>{run.code}</returncode>\n<output>\n{run.output}\n</output>"}

    submits = f"THOUGHT: {says}\n\n```bash\necho COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT\n```"
    return _document({"trajectory_format": "mini-swe-agent-1", "messages": _chat(asks, _each(runs, messages), submits)})


def swe_agent(asks, runs, says):
    moves = [{"action": run.command, "observation": run.output, "thought": "Next."} for run in runs]
    submits = {"action": "submit\n", "observation": "", "thought": says}
    history = [{"role": "user", "content": "An example.", "is_demo": True}, {"role": "user", "content": asks}]
    return _document({"trajectory": [*moves, submits], "history": history})


def atif_step(id, tool, arguments, content=None, **fields):
    call = {"tool_call_id": id, "function_name": tool, "arguments": arguments}
    results = [] if content is None else [{"source_call_id": id, "content": content}]
    return {"source": "agent", "tool_calls": [call], "observation": {"results": results}, **fields}


def atif_document(*steps, agent="any"):
    return _document({"schema_version": "ATIF-v1.6", "agent": {"name": agent}, "steps": steps})


def atif(asks, runs, says):
    def steps(id, run):
        yield atif_step(
            id, "bash", {"command": run.command}, f"{run.output}\n[Command finished with exit code {run.code}]"
        )

    return atif_document({"source": "user", "message": asks}, *_each(runs, steps), {"source": "agent", "message": says})


WHOLE = [
    *(claude_code, codex, copilot, gemini, opencode, pi, openai, anthropic),
    *(tau_bench, openhands, openhands_sdk, mini_swe_agent, atif),
    *(vercel, vercel_ui, responses, gemini_api, bedrock, droid, qwen),
]
PARTIAL = [codex_exec, swe_agent, cursor]  # they record no request, no exit code, and no result
DIALECTS = WHOLE + PARTIAL
