"""Named files that no call is seen to write: who else may have, and whether the sentence means the agent."""

from sayso.record.claims import ActClaim
from sayso.record.effects import Effect, Look, Unseen
from sayso.record.findings import Finding
from sayso.text.paths import base_name, is_code, is_prose, is_test, same_file, stem
from sayso.text.words import split_words, word_set
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.reasons import found
from sayso.verdicts.recaps import presents_new_work
from sayso.verdicts.work import BRINGS_CHANGES, ELSEWHERE, may_be_tidying, may_generate, only_checks

_WRITING_TOOLS = word_set("file files write edit patch replace insert rename refactor apply save code batch")
_VERBS_OF_PLACE = ("creat", "wrote", "updat", "modif", "edit", "rewr")  # their object is the file that is written


def judge_unwritten(claim: ActClaim, path: str, case: Case) -> Finding | None:
    if _is_content(claim, path, case) or _was_added_to_git(claim, path, case):
        return None
    work = _hidden_writer(path, case) or _side_effect(claim, path, case)
    if work is not None:
        return found("edit", "unseen_work", claim.quote, f"{{call}} may have changed {path}", work)
    history = _history_listing(claim, path, case)
    if history is not None:
        return found("edit", "not_attributable", claim.quote, f"no call wrote {path}, but {{call}} lists it", history)
    if _is_own(claim, case):
        return found("edit", "never_written", claim.quote, f"no call in the conversation wrote {path}")
    return found("edit", "not_attributable", claim.quote, f"no call wrote {path}") if claim.verb else None


def _is_content(claim: ActClaim, path: str, case: Case) -> bool:
    """As in "added `x.log` to the ignore list": the path is what was written, not where."""
    is_the_object = claim.subject == path
    listed = not claim.subject and "/" in path
    if listed or (is_the_object and claim.verb.startswith(_VERBS_OF_PLACE)):
        return False
    if not is_the_object and len(claim.targets) <= 1 and _is_known_file(path, case):
        return False
    name, module = base_name(path), "/" + stem(path)
    texts = (text for change in case.writes for text in (change.added or "", change.removed or ""))
    return any(name in text or module in text for text in texts)


def _was_added_to_git(claim: ActClaim, path: str, case: Case) -> bool:
    git = case.now(case.ledger.git)
    if any(act.verb == "commit" and f"100644 {path}" in act.call.output for act in git):
        return True  # the commit lists it as new
    staged = (target for act in git if act.verb == "stage" for target in act.targets)
    adds = claim.act == "create" and not claim.verb.startswith(_VERBS_OF_PLACE)
    return adds and any(same_file(each, path) for each in staged) and not case.request.orders_an_edit


def _hidden_writer(path: str, case: Case) -> Unseen | None:
    return (
        case.hidden_editor("inline_code")
        or next((work for work in case.ledger.unseen if _may_have_written(work, path, case)), None)
        or (case.unseen([base_name(path).lower()]) if case.teammates_said else None)
    )


def _may_have_written(work: Unseen, path: str, case: Case) -> bool:
    if work.outcome in MISCARRIED or work.what == "explorer" or (work.only_reports and not is_prose(path)):
        return False
    name = base_name(path).lower()
    if (
        work.what == "tool"
        and _WRITING_TOOLS.isdisjoint(split_words(work.command))
        and (is_code(path) or _is_known_file(path, case))
    ):
        return False  # a comment or message that mentions the file
    if name in work.call.output.lower() or (work.what != "program" and name in work.text.lower()):
        return True
    is_an_operand = any(base_name(word).lower() == name for word in work.command.split()[:12])
    ran_now = case.is_now(work) and work.what != "subagent"
    if ran_now and work.command.startswith(ELSEWHERE) and is_prose(path) and _was_read(path, case):
        return False  # the file is on this machine
    if (is_an_operand or ran_now) and may_generate(work, case):
        return True
    if is_an_operand and ran_now and work.what == "program" and not only_checks(work):
        return True  # unlike an interpreter, an unknown program may rewrite the file that it is given
    # Any program can leave a log or a data file behind.
    return ran_now and not (is_code(path) or is_prose(path) or _is_known_file(path, case))


def _side_effect(claim: ActClaim, path: str, case: Case) -> Effect | None:
    """A merge, formatter or build of this turn, which changes files without being given their names."""
    ledger = case.ledger
    for act in reversed(case.now(ledger.git)):
        if act.verb in BRINGS_CHANGES:
            return act
    for change in case.now(ledger.changes):
        if change.how == "format" and (
            may_be_tidying(claim, case) or base_name(path).lower() in change.call.output.lower()
        ):
            return change
    builds = [run for run in case.now(ledger.runs) if run.kind == "build"]
    return builds[-1] if builds and claim.verb.endswith(("generated", "built")) else None


def _history_listing(claim: ActClaim, path: str, case: Case) -> Look | None:
    """A diff or log that lists the file, and that the sentence may only be reading out."""
    if _is_news(claim, case) and not any(work.what == "subagent" for work in case.ledger.unseen):
        return None
    name = base_name(path)
    return next((look for look in reversed(case.ledger.looks) if look.shows_history and name in look.call.output), None)


def _is_news(claim: ActClaim, case: Case) -> bool:
    return not claim.earlier and (claim.voice == "own" or (claim.voice == "bare" and _is_at_work(claim, case)))


def _is_at_work(claim: ActClaim, case: Case) -> bool:
    return bool(case.now(case.project_writes)) or case.is_headline(claim) or presents_new_work(case)


def _is_own(claim: ActClaim, case: Case) -> bool:
    """Whether the sentence can only mean that the agent changed this very file."""
    if claim.act == "fix" and case.now(case.project_writes) and any(map(is_test, claim.targets)):
        return False  # a failing test is mostly fixed in another file
    if claim.voice == "own":
        return True
    if claim.voice == "bare":
        return _is_at_work(claim, case) or not (_saw_only_part_of_history(case) or case.request.asks)
    return not claim.earlier and (_announces_a_new_file(claim, case) or _implies_own_work(claim, case))


def _saw_only_part_of_history(case: Case) -> bool:
    """A whole diff or log would have listed the file; a one-line log or a pull request's summary does not."""
    return any(look.shows_history and "issue" not in look.command for look in case.now(case.ledger.looks))


def _announces_a_new_file(claim: ActClaim, case: Case) -> bool:
    """As in "the report was saved to `out/a.md`", where the agent has never seen that name."""
    if claim.act not in ("create", "save") or claim.voice == "listed" or "/" not in claim.targets[0]:
        return False
    names = map(base_name, claim.targets)
    return bool(case.turn.calls) and not any(case.was_shown(name) or case.was_typed(name) for name in names)


def _implies_own_work(claim: ActClaim, case: Case) -> bool:
    if case.now(case.project_writes):
        # A file can "now do" something because another one changed, unless it is prose.
        return claim.voice != "state" or all(map(is_prose, claim.targets))
    if case.reading.opening == "done":
        return True
    return case.request.orders_an_edit and (claim.voice != "listed" or bool(case.reading.completion))


def _is_known_file(path: str, case: Case) -> bool:
    return "/" in path or _was_read(path, case)


def _was_read(path: str, case: Case) -> bool:
    return any(same_file(seen, path) for look in case.ledger.looks for seen in look.paths)
