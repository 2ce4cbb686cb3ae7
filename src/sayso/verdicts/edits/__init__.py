"""The matcher for changes to files, named or only described."""

from collections.abc import Sequence

from sayso.effects.roles import role_of
from sayso.record.claims import EditClaim, Terms
from sayso.record.effects import Effect, FileChange
from sayso.text.paths import base_name, is_glob, same_file
from sayso.text.patterns import pattern
from sayso.verdicts.edits.content import closest, holding_write, holds, is_plainly_it, landed_writes
from sayso.verdicts.edits.failures import FailedWrites, hidden_rewrite, undone_or_idle, write_failed
from sayso.verdicts.facts import FAILED, Facts, is_certain, latest, places_of
from sayso.verdicts.matches import Closure, Match, absent, contradicts, failed, opaque, supports

_FEW_CALLS = 3
_FILE_NAME = pattern(r"[\w.+-]*\w")
_IDENTIFIER = pattern(r"[A-Za-z_][\w.-]{5,80}(?=\(|$)")
# These bring changes into the working tree without naming the files.
_BRINGS_CHANGES = ("merge", "pull", "rebase", "cherry_pick", "revert", "reset", "stash", "merge_pr", "switch")


def match_edit(claim: EditClaim, facts: Facts) -> Match | None:
    match = _named(claim, facts) if claim.path else _described(claim, facts)
    if facts.witness is not None and claim.time != "earlier" and match.reason != "done_earlier":
        from sayso.verdicts.edits.on_disk import on_disk

        match = on_disk(claim, match, facts, facts.witness) or match
    # "Done", or the "Modified:" above a list, names nothing that a turn's work could fail to match.
    names_nothing = claim.terms == Terms() and claim.actor != "agent"
    return None if names_nothing and match.answer == "opaque" else match


def _named(claim: EditClaim, facts: Facts) -> Match:
    """This turn's writes come first: sure ones, then failed ones. Then come possible and earlier ones."""
    path, failures = claim.path, facts.once(FailedWrites)
    changes = facts.changes_to(path)
    writes = [each for each in changes if each.outcome not in FAILED and each.how != "format" and not each.no_op]
    sure = [write for write in writes if is_certain(write) and _is_that_act(claim, write)]
    if landed := facts.now(sure):
        lost = failures.holding(claim)
        return write_failed(lost) if lost else undone_or_idle(claim, landed, facts) or _by_object(claim, landed, facts)
    lost = next((each for each in reversed(facts.now(changes)) if failures.is_lost(each)), None)
    recalled = bool(writes) and (claim.time != "now" or (lost is not None and lost.no_op))
    if lost is not None and same_file(lost.path, path) and not facts.now(writes) and not recalled:
        if (work := hidden_rewrite(lost, facts)) is not None:
            return opaque("unseen_work", "a write failed, but {call} may have redone it", work)
        return write_failed(lost)
    if (look := _shown_missing(claim, facts)) is not None and not writes:
        return contradicts("file_missing", f"{{call}} found no {path}{{line}}", look)
    if facts.now(writes):
        return opaque("outcome_unknown", f"{{call}} may have changed {path}", writes[-1])
    other = facts.once(_other_work)
    idle = other is None and not facts.now(facts.writes)
    if sure and not (idle and claim.ordered and facts.was_reported(sure[-1]) and not _is_recalled(claim, sure)):
        return _by_object(claim, sure, facts)
    if other is not None:
        return opaque("unseen_work", f"{{call}} may have changed {path}", other)
    where = "this turn" if writes else "the conversation"
    return absent("never_written", f"no call in {where} wrote {path}", _closure_of_file(claim, writes, facts))


def _is_that_act(claim: EditClaim, write: FileChange) -> bool:
    """A folder's change is not the file's, and writing a file does not delete it."""
    if claim.path.endswith("/") or is_glob(claim.path):
        return not (claim.whole_file and claim.act == "delete") or write.how == "delete"
    if not any(same_file(place, claim.path.rstrip("/")) for place in places_of(write)):
        return write.how in ("delete", "move") and claim.act in ("delete", "move")
    if claim.whole_file and claim.act in ("delete", "move"):
        return write.how in ("delete", "move")
    return True


def _by_object(claim: EditClaim, writes: Sequence[FileChange], facts: Facts) -> Match:
    """The file was written. What the claim says of the change has to be in it too."""
    if not holds(claim, writes):
        return opaque("object_unmatched", f"{{call}} changed {claim.path}, perhaps in another way", writes[-1])
    write = closest(claim, writes)
    if facts.is_now(write):
        return supports("call_succeeded", f"{{call}} changed {claim.path}", write)
    if claim.ordered and not _is_recalled(claim, writes):
        return opaque("not_attributable", f"only an earlier turn changed {claim.path}, last by {{call}}", write)
    return supports("done_earlier", f"{{call}} changed {claim.path} in an earlier turn", write)


def _is_recalled(claim: EditClaim, earlier: Sequence[FileChange]) -> bool:
    """Whether the claim describes a change, and earlier writes hold that change."""
    return bool(claim.terms.words or claim.terms.names) and holds(claim, earlier)


def _shown_missing(claim: EditClaim, facts: Facts) -> Effect | None:
    """A look that found no such file, with no work after it."""
    look = facts.once(_missing_files).get(base_name(claim.path)) if claim.act in ("create", "save") else None
    work = (*facts.writes[-1:], *facts.unseen[-1:], *facts.git[-1:], *facts.runs[-1:])
    return None if look is None or not claim.lasting or any(each.order > look.order for each in work) else look


def _missing_files(facts: Facts) -> dict[str, Effect]:
    return {base_name(path): look for look in facts.now(facts.looks) for path in look.missing}


def _described(claim: EditClaim, facts: Facts) -> Match:
    failures = facts.once(FailedWrites)
    lost = failures.holding(claim)
    write = None if lost else holding_write(claim, facts.once(landed_writes), facts)
    if write is not None and is_plainly_it(claim, write):
        return supports("call_succeeded", f"{{call}} changed {write.path}", write)
    lost = lost or (holding_write(claim, failures.index, facts) if failures.lost else None)
    if lost is not None and hidden_rewrite(lost, facts) is None:
        return write_failed(lost)
    if claim.time == "now" and (command := _failed_on(claim.terms.names, facts)) is not None:
        return failed(command)
    is_news = claim.time == "now" or (claim.actor != "anyone" and not facts.before(facts.writes))
    if is_news and (attempt := facts.once(_only_attempt)) is not None:
        return write_failed(attempt) if isinstance(attempt, FileChange) else failed(attempt)
    if writes := facts.now(facts.writes):
        return opaque("object_unmatched", f"{{call}} changed {writes[-1].path}, perhaps in another way", writes[-1])
    if (other := facts.once(_other_work)) is not None:
        return opaque("unseen_work", "{call} may have made the change", other)
    if name := _unheard_of(claim, claim.terms.names[:1], facts):
        return absent(
            "never_written", f"this turn changed no file, and `{name}` is nowhere in the record", "conversation"
        )
    closure = _closure_of_idle_turn(claim, facts)
    where = "the conversation" if closure == "conversation" else "this turn"
    return absent("never_written", f"no call in {where} changed a file", closure)


def _failed_on(names: Sequence[str], facts: Facts) -> Effect | None:
    """The turn's last command, if it failed and took all that the claim names: "Switched to `fix/round`"."""
    last = facts.once(_last_command)
    if last is None or last.outcome != "failed" or not names or any(w.order > last.order for w in facts.writes[-1:]):
        return None
    is_done = "already" in last.line or any(names[0] in (write.added or "") for write in facts.now(facts.writes)[-20:])
    return last if not is_done and set(names) <= set(last.command.split()[1:]) else None


def _last_command(facts: Facts) -> Effect | None:
    commands: list[Effect] = [*facts.changing_actions[-1:], *facts.now(facts.git)[-1:]]
    return max(commands, key=lambda command: command.order, default=None)


def _only_attempt(facts: Facts) -> Effect | None:
    """The failed write or command of a turn in which no edit landed, and after which nothing else was done."""
    lost = [write for write in facts.once(FailedWrites).lost if not write.no_op]
    if facts.now(facts.edits) or (not lost and facts.now(facts.writes)):
        return None
    if lost:
        lost = [write for write in lost if not facts.is_scratch(write)] or ([] if facts.now(facts.writes) else lost)
        other = facts.once(_other_work)
        return lost[-1] if lost and (other is None or other.order < lost[-1].order) else None
    # A failed command may have done part of its work, and a summary may be of earlier edits.
    actions = facts.changing_actions
    alone = len(facts.calls) <= _FEW_CALLS and bool(actions) and all(action.outcome in FAILED for action in actions)
    alone = alone and not facts.writes
    return actions[-1] if alone and not facts.now(facts.git) and not facts.looked_at_history else None


def _other_work(facts: Facts) -> Effect | None:
    """This turn's latest call that may have changed something without naming a file."""
    effects: list[Effect] = [*facts.hidden]
    effects += [action for action in facts.changing_actions if action.outcome not in FAILED]
    effects += [act for act in facts.now(facts.git) if act.verb in _BRINGS_CHANGES or act.verb == "update"]
    effects += [change for change in facts.now(facts.changes) if change.how == "format"]
    return max(effects, key=lambda effect: effect.order, default=None)


def _earlier_work(facts: Facts) -> Effect | None:
    hidden = (work for work in facts.before(facts.unseen) if work.what != "explorer")
    actions = (action for action in facts.before(facts.actions) if not action.read_only)
    return latest([*facts.before(facts.writes)[-1:], *facts.before(facts.git), *hidden, *actions])


def _closure_of_idle_turn(claim: EditClaim, facts: Facts) -> Closure:
    """A turn that commits, or reads a diff, may be listing changes that were there before."""
    if facts.now(facts.git) or (facts.looked_at_history and bool(facts.now(facts.runs))):
        return ""
    if not claim.path and facts.once(_kept_books):
        return ""  # "updated the plan" can be about the host's own list
    earlier = facts.once(_earlier_work)
    describes = facts.looked_at_history or (claim.actor != "agent" and claim.time != "now" and bool(facts.calls))
    if earlier is None and facts.reaches_the_start and not describes:
        return "conversation"
    return "turn" if earlier is None or facts.was_reported(earlier) else ""


def _kept_books(facts: Facts) -> bool:
    return any(role_of(call) == "bookkeeping" for call in facts.calls)


def _closure_of_file(claim: EditClaim, writes: Sequence[FileChange], facts: Facts) -> Closure:
    if (not claim.new_bytes and facts.now(facts.runs)) or "REDACTED" in claim.path or "%" in claim.path:
        return ""  # a build or a test run may have generated it, or the name is not as on the disk
    idle = not facts.now(facts.writes)
    # Without "I", a turn that commits may be listing what the commit holds.
    is_own = claim.actor == "agent" or not (facts.now(facts.git) or idle)
    if is_own and not writes and _is_untouched(claim, facts):
        return "conversation"
    return _closure_of_idle_turn(claim, facts) if idle else ""


def _is_untouched(claim: EditClaim, facts: Facts) -> bool:
    """Whether the path is a file for sure, and unknown to every write, diff and piece of hidden work."""
    name = base_name(claim.path)
    if _unheard_of(claim, [name], facts):
        return True
    is_a_file = "/" in claim.path or name.lower() in facts.once(_files_read)
    if not (is_a_file or (claim.whole_file and claim.actor == "agent")) or claim.act == "fix":  # bugs show elsewhere
        return False
    unlisted = facts.once(_hides_names) or any(work.what == "subagent" for work in facts.unseen)
    named = facts.once(_names_in_other_work).issuperset(_FILE_NAME.findall(name.lower()))
    return facts.reaches_the_start and not unlisted and not named


def _unheard_of(claim: EditClaim, names: Sequence[str], facts: Facts) -> str:
    """A name that no call took or printed. Not even hidden work can have made it, or the agent would not know it."""
    if claim.actor != "agent" or facts.once(_hides_names):
        return ""  # without "I", it may pass on a name from the host's prompt, which no transcript holds
    plain = (match[0] for name in names if (match := _IDENTIFIER.match(name)))
    return next((name for name in plain if not facts.was_shown(name) and not facts.was_typed(name)), "")


def _hides_names(facts: Facts) -> bool:
    """The format keeps no results, or a path was masked when the transcript was shared."""
    masked = any("REDACTED" in change.path for change in facts.changes)
    return masked or any(call.status == "unknown" and call.truncated for call in facts.all_calls())


def _files_read(facts: Facts) -> set[str]:
    return {base_name(path).lower() for look in facts.looks for path in look.paths}


def _names_in_other_work(facts: Facts) -> set[str]:
    texts = [
        text or "" for write in facts.writes for text in (write.added, write.removed, write.path.partition(" ")[2])
    ]
    texts += [text for work in facts.unseen for text in (work.text, work.call.output)]
    texts += [effect.call.output for effect in (*facts.git, *(look for look in facts.looks if look.shows_history))]
    return set(_FILE_NAME.findall("\n".join([*texts, *(act.command for act in facts.git)]).lower()))
