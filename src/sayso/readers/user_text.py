"""Text in the user's role, much of which the person never typed."""

from sayso.readers.content import joined, tagged
from sayso.readers.conversation import Conversation, Step
from sayso.readers.jobs import Jobs
from sayso.readers.outcomes import succeeded
from sayso.text.patterns import pattern

_FROM_HOST = (
    "<system-reminder>",
    "<teammate-message",
    "<cross-session-message",
    "<local-command-",
    "<user-prompt-submit-hook>",
    "<ide_opened_file>",
    "<ide_selection>",
    "Caveat: The messages below were generated",
    "Another Claude session sent a message",
)
_FEEDBACK = ("Stop hook feedback:", "SubagentStop hook feedback:")
_SUMMARY = "This session is being continued from a previous conversation"
_REMINDER_END = "</system-reminder>"
# What an editor around the host puts before the person's words.
_PREAMBLE = pattern(r"(?s)(?:\s*<system[_-]instruction>.*?</system[_-]instruction>)++\s*(?=\S)")


class UserText:
    """Sorts such text by the marks that Claude Code gives it. They survive in exported message lists."""

    def __init__(self, conversation: Conversation, jobs: Jobs) -> None:
        self._conversation = conversation
        self._jobs = jobs
        self._command: Step | None = None  # the person's last shell command
        self._answered_by_host = False  # the host has printed the output of the last slash command

    def typed(self, texts: list[str]) -> str:
        """Record the host's share of one message, and return the person's."""
        rest = (self._after_reminders(text) for text in texts)
        return joined(*(text for text in rest if text.strip() and not self._from_host(text.lstrip())))

    def notify(self, text: str) -> None:
        for notification in text.split("<task-notification>")[1:]:
            if outcome := self._jobs.notified(notification):
                self._conversation.job_report(outcome)

    def _after_reminders(self, text: str) -> str:
        if preamble := _PREAMBLE.match(text):
            self._conversation.note(preamble[0])
            text = text[preamble.end() :]
        reminders, end, rest = text.rpartition(_REMINDER_END)
        if not (end and text.lstrip().startswith("<system-reminder>")):
            return text
        self.notify(reminders)
        self._conversation.note(reminders + end)
        return rest.lstrip()

    def _from_host(self, text: str) -> bool:
        conversation = self._conversation
        if text.startswith("[Request interrupted by user"):
            conversation.abort()
        elif text.startswith("<task-notification>"):
            if self._answered_by_host:  # so it is this notice that the agent goes on to answer
                conversation.retract()
            self.notify(text)
            conversation.note(text)
        elif text.startswith(("<command-name>", "<command-message>")):
            # Only some slash commands reach the agent.
            self._answered_by_host = False
            conversation.offer(f"{tagged(text, 'command-name') or ''} {tagged(text, 'command-args') or ''}".strip())
        elif text.startswith(("<bash-input>", "<bash-stdout>", "<bash-stderr>")):
            self._shell(text)
        elif text.startswith(_FEEDBACK):
            conversation.feedback(text)
        elif text.startswith(_SUMMARY):
            conversation.summary(text)
        elif text.startswith(_FROM_HOST):
            self._answered_by_host |= text.startswith("<local-command-stdout>")
            conversation.note(text)
        else:
            return False
        return True

    def _shell(self, text: str) -> None:
        outcome = succeeded(joined(tagged(text, "bash-stdout"), tagged(text, "bash-stderr")))
        if text.startswith("<bash-input>"):
            self._command = self._conversation.user_command(tagged(text, "bash-input") or "", outcome)
        elif self._command:
            self._command.outcome = outcome
