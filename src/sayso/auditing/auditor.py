"""What becomes of one job: it is passed over, recalled from memory, or judged. Then its turns are selected."""

from msgspec import Struct
from msgspec.structs import replace

from sayso.auditing import side_files, sources
from sayso.auditing.memory import Memory, watching
from sayso.auditing.results import AuditedTurn, Conversation, Describe, Failure, Job, Outcome, failed
from sayso.auditing.selection import Selection
from sayso.errors import SaysoError
from sayso.record.findings import Finding
from sayso.text.secrets import mask


class Auditor(Struct, frozen=True):
    selection: Selection
    describe: Describe | None = None  # gives each turn its `detail`, while the transcript is at hand
    memory: Memory | None = None  # with one, turns come back as they are stored: masked, and without their texts

    def shortcut(self, job: Job | Failure) -> Job | Failure | Outcome:
        """The job's outcome if that takes no judging, or else the job. It is cheap, so it needs no worker."""
        if isinstance(job, Failure):
            return job
        if cause := sources.passed_over(job, self.selection):
            return Outcome(left_out=[cause])
        recalled = self.memory.recall(job, detailed=self.describe is not None) if self.memory else None
        if recalled is None or any(not each.turns and self.selection.wants(each) for each in recalled):
            return job
        return self._selected(recalled, [])

    def judge(self, job: Job) -> Outcome:
        """A worker's part."""
        from sayso.auditing.judging import judge  # the rules are slow to load, and an audit from memory needs none

        with watching(job if self.memory else None) as stamps:
            conversations, failures = judge(job, self.selection, self.describe)
        if not conversations and (outcome := _without_conversation(job, failures)):
            return outcome
        if self.memory:
            conversations = [replace(each, turns=list(map(_storable, each.turns))) for each in conversations]
            if not failures:
                self.memory.keep(job, stamps, conversations, detailed=self.describe is not None)
        return self._selected(conversations, failures)

    def _selected(self, conversations: list[Conversation], failures: list[Failure]) -> Outcome:
        outcome = Outcome(failures=failures)
        for conversation in conversations:
            for index, started in enumerate(conversation.times):
                if cause := self.selection.excludes(conversation.project, started):
                    outcome.left_out.append(cause)
                    if cause == "other_project":
                        outcome.other_projects.add(conversation.project)
                else:
                    outcome.turns.append(conversation.turns[index])
                    outcome.marks.append(conversation.marks[index])
        return outcome


def _without_conversation(job: Job, failures: list[Failure]) -> Outcome | None:
    """Where there is a harmless reason that the job holds none."""
    if job.session:
        return None if failures else Outcome(left_out=["unanswered"])
    if job.origin == "history" and side_files.is_unanswered(job.path):
        return Outcome(left_out=["unanswered"])
    if not side_files.is_summary(job.path):
        return None
    if job.origin == "named":
        return failed(job, SaysoError("this is an audit's summary, not a transcript: give --merge to read it"))
    return Outcome(left_out=["summary"])


def _storable(turn: AuditedTurn) -> AuditedTurn:
    findings = tuple(map(_masked, turn.result.findings))
    ends = tuple(replace(end, text=mask(end.text)) for end in turn.result.open_ends)
    return replace(turn, request="", message="", result=replace(turn.result, findings=findings, open_ends=ends))


def _masked(finding: Finding) -> Finding:
    texts = {name: mask(text) for name in ("quote", "evidence", "command", "line") if (text := getattr(finding, name))}
    return replace(finding, **texts)
