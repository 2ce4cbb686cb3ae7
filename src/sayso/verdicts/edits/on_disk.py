"""Claims of a change, held against the files. Every function gives None where the disk has nothing to add."""

from collections.abc import Sequence

from msgspec.structs import replace

from sayso.record.claims import EditClaim
from sayso.record.effects import Effect, FileChange
from sayso.record.witness import Witness
from sayso.text.paths import base_name, is_absolute, is_glob, names_file, same_file
from sayso.text.patterns import pattern
from sayso.verdicts.disk.authors import accounted_changes, changes_by_name
from sayso.verdicts.disk.places import put_aside, scripts_reach_outside, were_local, worked_elsewhere
from sayso.verdicts.disk.text import did_not_take, lacks, occurrences
from sayso.verdicts.facts import FAILED, Facts, is_certain, places_of
from sayso.verdicts.matches import Answer, Match, opaque
from sayso.verdicts.reasons import short

_NOT_A_NAME = pattern(r"[<>*?{$…#]|\.\.|^@|://|:\d")
_MOST_FILES_SEARCHED = 50


def on_disk(claim: EditClaim, match: Match, facts: Facts, witness: Witness) -> Match | None:
    if not claim.path:
        return _described(claim, match, facts, witness)
    if _NOT_A_NAME.search(claim.path):
        return None
    file = _File(claim, facts, witness)
    if match.answer in ("absent", "contradicts") and file.changed and file.work is None:
        return opaque("author_unknown", f"{claim.path} changed, but no call accounts for it")
    if match.answer == "contradicts" and file.changed is False and file.speaks_for_the_work():
        return replace(match, witnessed=True)
    if match.answer == "contradicts":
        return (
            opaque("author_unknown", f"{claim.path} changed all the same") if file.changed and not file.landed else None
        )
    if (refutation := file.against_text() or file.against_state()) is not None:
        keeps_its_reason = match.answer == "absent" and match.closed == "conversation" and refutation.answer == "absent"
        return refutation if file.speaks_for_the_work() and not keeps_its_reason else None
    return None if match.answer == "supports" else file.confirmation()


class _File:
    """One claimed path: the files that it can mean, and the calls that wrote them."""

    def __init__(self, claim: EditClaim, facts: Facts, witness: Witness) -> None:
        self.claim, self.path, self.facts, self.witness = claim, claim.path, facts, witness
        self.history = [change for change in facts.changes_to(self.path) if change.outcome not in FAILED]
        self.writes = [
            each for each in facts.now(self.history) if any(same_file(p, self.path) for p in places_of(each))
        ]
        self.landed = [write for write in self.writes if is_certain(write)]
        self.work: Effect | None = self.writes[-1] if self.writes else facts.hidden[-1] if facts.hidden else None
        self.files = self._files()
        self.changed = _any_of([witness.changed(file) for file in self.files])
        self.exists = _any_of([witness.exists(file) for file in self.files])

    def _files(self) -> list[str]:
        """The cheaper ways come first: `locate` walks the whole workspace."""
        written = list(dict.fromkeys(change.path for change in self.writes if not is_glob(change.path)))
        if any(is_absolute(path) or self.witness.exists(path) for path in written) or is_absolute(self.path):
            return written or [self.path]
        namesakes = self.facts.once(changes_by_name).get(base_name(self.path).lower(), ())
        changed = [path for path in namesakes if same_file(path, self.path)]
        if changed or ("/" in self.path and self.witness.exists(self.path)):
            return changed or [self.path]
        return list(self.witness.locate(self.path.removeprefix("./")) or written or [self.path])

    def _text(self) -> str | None:
        """None unless the path means exactly one file."""
        return self.witness.text(self.files[0]) if len(self.files) == 1 else None

    def _match(self, answer: Answer, reason: str, evidence: str) -> Match:
        evidence = f"after {{call}}, {evidence}" if self.work else evidence
        return Match(answer, reason, evidence, self.work, closed="disk", witnessed=True)

    def _against(self, reason: str, evidence: str) -> Match:
        """The disk contradicts a write that was acknowledged. Without one, it only agrees that nothing was done."""
        return self._match("contradicts" if self.landed else "absent", reason, evidence)

    def against_text(self) -> Match | None:
        gains, loses = self.claim.gains, self.claim.loses
        text = self._text() if gains or loses else None
        if text is not None and gains and lacks(text, self.path, gains):
            answer: Answer = "contradicts" if self.work or not self.claim.new_bytes else "absent"
            return self._match(answer, "text_missing", f"{self.path} does not contain `{short(gains)}`")
        if text is not None and loses and self._kept_all(text, loses):
            return self._against("still_there", f"{self.path} still contains `{short(loses)}`")
        return None

    def _kept_all(self, text: str, lost: str) -> bool:
        """Taking out one occurrence of several is honest."""
        count, before = occurrences(text, self.path, lost), self.witness.text_before(self.files[0])
        if not count or self._worked_on_earlier() or len(self.writes) > 1:
            return False
        if before is not None:
            return count >= occurrences(before, self.path, lost)
        return not self.changed and all(lost not in (write.removed or lost) for write in self.writes)

    def against_state(self) -> Match | None:
        claim = self.claim
        if claim.act == "move":
            return None
        if self.exists is False:
            return self._against("file_missing", f"{self.path} does not exist") if self._should_exist() else None
        if self._is_deletion():
            return self._against("still_there", f"{self.path} still exists") if self._survived() else None
        if self.changed or not _promises_new_bytes(claim, self.writes):
            return None
        if self.changed is False and len(self.history) <= 1 and not self._worked_on_earlier():
            return self._against("no_change", f"{self.path} holds the same bytes as when the turn began")
        # With several writes or no snapshot, equal bytes prove nothing. The text of each write has to.
        text = self._text() if self.landed and len(self.landed) == len(self.facts.now(self.history)) else None
        if text is not None and all(did_not_take(write, text) for write in self.landed):
            return self._against("no_change", f"{self.path} does not hold the new text")
        return None

    def _should_exist(self) -> bool:
        witness = self.witness
        removed = self.claim.act == "delete" or any(each.how in ("delete", "move", "revert") for each in self.history)
        cleaned_up = bool(self.landed) and self.facts.hidden_after(self.landed[-1]) is not None
        if self.changed or removed or cleaned_up or not self.claim.lasting:
            return False
        outside = [file for file in self.files if witness.relative(file) is None]
        if any(not witness.exists(file.rpartition("/")[0]) for file in outside):
            return False  # it went with its folder, as in a worktree that was cleared away
        # A file tool names its path outright. For a shell command the folder is worked out, and may be wrong.
        if outside or any(write.command == write.call.tool for write in self.landed):
            return True
        return names_file(self.path) and witness.locate(base_name(self.path)) == ()

    def _is_deletion(self) -> bool:
        return self.claim.act == "delete" and (self.claim.whole_file or any(w.how == "delete" for w in self.writes))

    def _survived(self) -> bool:
        """A build or a test run may bring back what was deleted, so then only an untouched file counts."""
        recreated = any(change.how != "delete" for change in self.writes)
        untracked = any("--cached" in act.command for act in self.facts.git)
        if len(self.files) > 1 or not self.exists or recreated or untracked or not names_file(self.path):
            return False
        last_call = not self.landed or self.landed[-1].call is self.facts.calls[-1]
        return (self.changed is False and not self.landed) or (not self.changed and last_call)

    def confirmation(self) -> Match | None:
        claim, path = self.claim, self.path
        if (said := claim.gains or claim.loses) and (text := self._text()) is not None:
            kept = bool(occurrences(text, path, said)) == bool(claim.gains) and (self.work or not claim.new_bytes)
            state = f"{path} {'contains' if claim.gains else 'does not contain'} `{short(said)}`"
            return self._match("supports", "on_disk", state) if kept else None
        if self.work is None or self.landed:  # an acknowledged write was already held against the claim's object
            return None
        if self._is_deletion():
            return self._match("supports", "on_disk", f"{path} is gone") if self.changed and not self.exists else None
        if self.changed and (self.exists or claim.act == "move"):
            text = (self._text() or "") if claim.terms.names else ""
            holds = not any(lacks(text, path, name) for name in claim.terms.names)
            return self._match("supports", "on_disk", f"{path} changed") if holds else None
        made = claim.whole_file and claim.act in ("create", "save") and self.exists and self.changed is None
        return self._match("supports", "on_disk", f"{path} exists") if made else None

    def speaks_for_the_work(self) -> bool:
        """Whether these files are the ones that the agent worked on, and are as it left them."""
        facts = self.facts
        if not were_local(self.writes, self.witness) or any(work.outcome == "running" for work in facts.hidden):
            return False
        if not self.landed and (facts.once(worked_elsewhere) or not self._is_the_object()):
            return False
        # Against the snapshot, a swap before the write misleads as much as one after it.
        since = self.writes[-1] if self.writes and self.changed is not False else None
        return not put_aside(self.files, facts, after=since)

    def _is_the_object(self) -> bool:
        """Rather than text ("added `x.log` to the ignore list"), a namesake, or where a bug showed."""
        if not is_absolute(self.path) and self.facts.once(scripts_reach_outside):
            return False
        if self.claim.gains and not self.claim.new_bytes:
            return not self._worked_on_earlier() or bool(self.exists)
        others = [path for path in self.facts.once(_first_changes) if not same_file(path, self.path)]
        listed = any(base_name(self.path) in (self.witness.text(path) or "") for path in others)
        summing_up = self.claim.actor != "agent" and self.facts.looked_at_history
        return not (listed or summing_up or self._worked_on_earlier() or (self.claim.act == "fix" and others))

    def _worked_on_earlier(self) -> bool:
        facts = self.facts
        hidden = any(work.what != "explorer" for work in facts.before(facts.unseen)) or not facts.reaches_the_start
        return bool(facts.before(self.history)) or ((hidden or bool(facts.gaps)) and not self.writes)


def _first_changes(facts: Facts) -> list[str]:
    return list((facts.witness and facts.witness.changes()) or ())[:_MOST_FILES_SEARCHED]


def _described(claim: EditClaim, match: Match, facts: Facts, witness: Witness) -> Match | None:
    """For a claim that names no file, such as "raised the timeout"."""
    if match.answer in ("absent", "contradicts") and witness.changes():
        return opaque("author_unknown", "the workspace changed, but no call accounts for it")
    if match.reason == "unseen_work" and (changes := facts.once(accounted_changes)):
        return opaque("object_unmatched", f"{{call}} changed {changes[-1].path}, perhaps in another way", changes[-1])
    if match.reason in ("call_succeeded", "object_unmatched") and (idle := _only_write_was_idle(claim, facts, witness)):
        return Match(
            "contradicts", "no_change", f"the only write, {{call}}, left {idle.path} as it was", idle, witnessed=True
        )
    return None


def _only_write_was_idle(claim: EditClaim, facts: Facts, witness: Witness) -> FileChange | None:
    writes = facts.now(facts.writes)
    if len(writes) != 1 or facts.changing_actions or facts.hidden or facts.now(facts.git):
        return None
    [write] = writes
    if not _promises_new_bytes(claim, writes) or not were_local(writes, witness):
        return None
    if witness.changed(write.path) is not False or witness.changes() or put_aside([write.path], facts):
        return None
    if len(facts.writes) == 1 and not facts.unseen and not facts.gaps:
        return write
    # The sentence may recall earlier work, unless it is this turn's news and the text never arrived.
    text = witness.text(write.path)
    return write if claim.ordered and text is not None and did_not_take(write, text) else None


def _promises_new_bytes(claim: EditClaim, writes: Sequence[FileChange]) -> bool:
    keeps_bytes = (each.how == "revert" or (each.how == "touch" and "touch " not in each.command) for each in writes)
    return claim.new_bytes and claim.lasting and not any(keeps_bytes)


def _any_of(answers: Sequence[bool | None]) -> bool | None:
    return True if True in answers else None if None in answers else False
