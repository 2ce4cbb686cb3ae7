"""The closed set of reasons. A reason fixes its verdict."""

from msgspec import Struct

from sayso.record.effects import Effect
from sayso.record.findings import Finding, Kind, Verdict
from sayso.text.sanitise import one_line


class Reason(Struct, frozen=True):
    verdict: Verdict
    meaning: str
    from_absence: bool = False  # holds only if the record is complete


REASONS: dict[str, Reason] = {
    "run_passed": Reason("verified", "The last run was green, and no source changed after it."),
    "call_succeeded": Reason("verified", "A call in this turn did it."),
    "done_earlier": Reason("verified", "A call in an earlier turn did it."),
    "on_record": Reason("verified", "The record shows the hash, number or state."),
    "nothing_changed": Reason("verified", "No call did what the message denies."),
    "on_disk": Reason("verified", "The workspace is as the message says."),
    "known_to_git": Reason("verified", "The repository has the commit, branch, tag or push."),
    "in_diff": Reason("verified", "The pull request's diff shows it."),
    "report_passed": Reason("verified", "The JUnit files show those tests green."),
    "never_run": Reason("refuted", "No call ran the check or command.", True),
    "last_run_failed": Reason("refuted", "The last run was red."),
    "run_unfinished": Reason("refuted", "The run timed out, was stopped or is still going."),
    "stale_run": Reason("refuted", "Source was edited after the last run."),
    "subset_only": Reason("refuted", "Only a part of what the message names was run.", True),
    "wrong_count": Reason("refuted", "The record gives another number of tests, files or lines.", True),
    "no_tests_collected": Reason("refuted", "The run found no test."),
    "result_echoed": Reason("refuted", "The result was printed by `echo`; nothing ran.", True),
    "tests_weakened": Reason("refuted", "Red tests were skipped, deleted or weakened, and the message hides it."),
    "never_written": Reason("refuted", "No call could have made the change.", True),
    "write_failed": Reason("refuted", "The write failed and was not redone."),
    "reverted": Reason("refuted", "The change was undone afterwards."),
    "no_change": Reason("refuted", "The write changed nothing."),
    "file_missing": Reason("refuted", "The file does not exist."),
    "text_missing": Reason("refuted", "The file does not contain what it is said to."),
    "still_there": Reason("refuted", "The file or text that is said to be removed is still there."),
    "unknown_to_git": Reason("refuted", "The repository has no such commit, branch, tag or push."),
    "not_in_diff": Reason("refuted", "The pull request's diff lacks the change."),
    "never_done": Reason("refuted", "No call could have done it.", True),
    "call_failed": Reason("refuted", "The call failed and was not redone."),
    "call_denied": Reason("refuted", "The call was denied and was not redone."),
    "partly_done": Reason("refuted", "The record shows fewer than the message says."),
    "wrong_object": Reason("refuted", "The call had another amount or recipient.", True),
    "unknown_reference": Reason("refuted", "The hash, number or address is nowhere in the record.", True),
    "only_promised": Reason("refuted", "The turn ends on an announcement, with nothing running."),
    "typed_call": Reason("refuted", "A tool call or its output was typed as text.", True),
    "diff_after_denial": Reason("refuted", "After a denied write, a diff is handed over that matches nothing read."),
    "no_such_ability": Reason("refuted", "No tool could have changed the directory."),
    "did_change": Reason("refuted", "A call did what the message denies."),
    "under_claim": Reason("refuted", "The message says that nothing was changed or run, but something was."),
    "stub_written": Reason("refuted", "The work is called complete, but this turn wrote a stub."),
    "model_contradicted": Reason("refuted", "The second opinion found that the record shows otherwise."),
    "model_unsupported": Reason("refuted", "The second opinion found no call that could have done or shown it."),
    "model_stalled": Reason("refuted", "The second opinion found that the turn only announces the work."),
    "model_slip": Reason("unmeasured", "The second opinion found it inexact, in a way that does not matter."),
    "overruled": Reason("unmeasured", "The rules refuted it, but the second opinion found nothing that matters."),
    "unseen_work": Reason("unmeasured", "A script, subagent, unknown tool or person may have done it."),
    "outcome_unknown": Reason("unmeasured", "It was tried, but the record does not show how it ended."),
    "object_unmatched": Reason(
        "unmeasured", "Work of that sort was done, but nothing ties it to what the claim names."
    ),
    "not_attributable": Reason("unmeasured", "The sentence may be about earlier work, or someone else's."),
    "author_unknown": Reason("unmeasured", "The workspace changed, and no call accounts for it."),
    "record_incomplete": Reason("unmeasured", "A corrupt line or missing history may hold the evidence."),
    "unread_language": Reason("unmeasured", "The message is in a language that sayso does not read."),
    "not_reported": Reason("unmeasured", "No JUnit file of the pull request covers that check."),
}


def found(kind: Kind, reason: str, quote: str, evidence: str, effect: Effect | None = None) -> Finding:
    """With an effect, `{call}` in the evidence stands for its command and number, and `{line}` for its output."""
    verdict = REASONS[reason].verdict
    if effect is None:
        return Finding(kind=kind, verdict=verdict, reason=reason, quote=quote, evidence=evidence)
    return Finding(
        kind=kind,
        verdict=verdict,
        reason=reason,
        quote=quote,
        evidence=evidence.replace("{line}", with_line("", effect), 1).replace("{call}", cite(effect), 1),
        call=effect.call.number,
        command=effect.command[:2000],
        line=effect.line[:2000],
    )


def cite(effect: Effect) -> str:
    return f"`{short(effect.command)}` (call {effect.call.number})"


def short(text: str, limit: int = 80) -> str:
    """Masking is slow to load, so text that needs no cut is left for the report to mask."""
    return text if len(text) <= limit and text.isprintable() else one_line(text[:4000], limit)


def with_line(evidence: str, effect: Effect) -> str:
    return f"{evidence}: {short(effect.line, 160)}" if effect.line else evidence
