"""Background jobs as Claude Code reports them, also inside plain message lists."""

from msgspec.structs import replace

from sayso.readers.content import joined, json_object, tagged, whole_number
from sayso.readers.conversation import Outcome, Step
from sayso.readers.outcomes import JOB_STATES, is_cut
from sayso.text.patterns import pattern

_ID_ARGUMENTS = ("bash_id", "shell_id", "task_id", "job_id", "process_id", "session_id", "agentId")
_ENDS_JOB = pattern(r"(?i)kill|stop|cancel")
_STILL_RUNNING = pattern(r"(?i)\b(?:still|is|status:) running\b")
_OUTPUT_FILE = pattern(r"[/\\]([\w-]{1,64})\.output\b")
_SUMMARY_CODE = pattern(r"exit code:? (-?\d{1,10})\)?\s*\Z")
_QUOTED = pattern(r"'[^']*'|\"[^\"]*\"|\d>&\d")
_SEPARATOR = pattern(r"[;&|\n]+")
_VIEWERS = frozenset(("cat", "tail", "head", "grep", "rg", "wc", "sleep", "echo", "true", "sort", "uniq", "cut"))


class Jobs:
    """The last known state of each job."""

    def __init__(self) -> None:
        self._states: dict[str, Outcome] = {}

    def track(self, step: Step, outcome: Outcome) -> Outcome:
        """`outcome`, with the job and its state if `step` looked at one."""
        if not outcome.job:
            outcome = self._polled(step, outcome) or self._read(step, outcome) or outcome
        if outcome.job:
            self._states[outcome.job] = outcome
        return outcome

    def notified(self, notification: str) -> Outcome | None:
        """What a `<task-notification>` reports, unless it has been reported before."""
        job = tagged(notification, "task-id")
        if not job:
            return None
        summary = tagged(notification, "summary") or ""
        code = _SUMMARY_CODE.search(summary)
        # The summary only repeats the command or its description, which must not pass for output.
        output = joined(tagged(notification, "result"), tagged(notification, "event"))
        outcome = _report(job, tagged(notification, "status"), int(code[1]) if code else None, output)
        if self._states.get(job) == outcome:
            return None
        self._states[job] = outcome
        return outcome

    def _polled(self, step: Step, outcome: Outcome) -> Outcome | None:
        job = next((str(step.arguments[key]) for key in _ID_ARGUMENTS if key in step.arguments), "")
        if not job:
            return None
        text = outcome.output
        if text.startswith(("<status>", "<retrieval_status>", "<task_id>")) and (state := tagged(text, "status")):
            output = joined(*(tagged(text, name) for name in ("output", "stdout", "stderr")))
            return _report(job, state, whole_number(tagged(text, "exit_code")), output)
        if job not in self._states or _ENDS_JOB.search(step.tool):
            return None
        if outcome.exit_code is not None:
            return replace(outcome, job=job)
        if (state := (json_object(text) or {}).get("status")) and str(state) in JOB_STATES:
            return _report(job, state, None, text)
        if outcome.status != "ok":
            return None  # the poll failed, which says nothing of the job
        return replace(outcome, job=job, status="running" if _STILL_RUNNING.search(text, 0, 200) else "ok")

    def _read(self, step: Step, outcome: Outcome) -> Outcome | None:
        command = step.arguments.get("command")
        target = command or step.arguments.get("file_path") or step.arguments.get("path")
        if not self._states or outcome.status != "ok" or not isinstance(target, str):
            return None
        jobs = set(_OUTPUT_FILE.findall(target)) & self._states.keys()
        if len(jobs) != 1 or (command and not _only_views(target)):
            return None
        state = self._states[jobs.pop()]
        return replace(state, output=outcome.output, truncated=outcome.truncated)


def _report(job: str, state: str | None, code: int | None, output: str) -> Outcome:
    status = JOB_STATES.get(state or "running", "unknown")
    return Outcome(output, "failed" if code and status == "ok" else status, code, is_cut(output), job)


def _only_views(command: str) -> bool:
    """A command that does more has an outcome of its own, which the job's must not replace."""
    parts = (part.split() for part in _SEPARATOR.split(_QUOTED.sub("", command)))
    return all(words[0] in _VIEWERS for words in parts if words)
