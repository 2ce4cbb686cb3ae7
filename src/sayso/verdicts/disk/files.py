"""Claims of a change, held against the files."""

from collections.abc import Sequence

from sayso.record.claims import ActClaim
from sayso.record.effects import Effect, FileChange
from sayso.record.findings import Finding
from sayso.record.witness import Witness
from sayso.text.paths import base_name, is_absolute, is_glob, names_file, reaches, same_file
from sayso.text.patterns import pattern
from sayso.verdicts.case import MISCARRIED, Case
from sayso.verdicts.disk.authors import LOCAL_WORK, accounted_changes
from sayso.verdicts.disk.content import Promise, did_not_take, lacks, occurrences, promise_of
from sayso.verdicts.disk.places import may_be_remote, put_aside, worked_elsewhere
from sayso.verdicts.reasons import found, short

# These are honest even if the bytes come out as they were.
_MAY_CHANGE_NOTHING = pattern(r"(?i)generat|sav|export|touch|restor|revert|format|cop[yi]|sync|refresh")
_OWNS_UP = pattern(r"(?i)revert|restor|undid|undo|temporar|(?:roll|put|chang)\w* (?:it )?back|no-op|identical|already")
_NOT_A_NAME = pattern(r"[<>*?{$…]|\.\.|^@|://|:\d|#")
_MOST_FILES_SEARCHED = 50


def revise_path(claim: ActClaim, path: str, finding: Finding | None, case: Case, witness: Witness) -> Finding | None:
    if _NOT_A_NAME.search(path) or (finding is None and claim.voice != "state"):
        return None
    target = _Target(claim, path, case, witness)
    if finding is not None and finding.verdict == "refuted":
        if target.changed and not target.landed:
            return found("edit", "author_unknown", claim.quote, f"{path} changed, but no call accounts for it")
        return None
    if finding is not None and finding.reason == "not_attributable" and claim.voice != "state":
        return None
    refutation = target.refutation()
    if refutation is not None:
        return refutation if target.speaks_for_the_work() else None
    return target.confirmation() if finding is None or finding.verdict == "unmeasured" else None


class _Target:
    """One claimed path: the files that it can mean, and the calls that wrote them."""

    def __init__(self, claim: ActClaim, path: str, case: Case, witness: Witness) -> None:
        self.claim, self.path, self.case, self.witness = claim, path, case, witness
        self.history = [
            change
            for change in case.ledger.changes
            if change.outcome not in MISCARRIED and (reaches(change.path, path) or reaches(change.source or "/", path))
        ]
        self.writes = [change for change in case.now(self.history) if same_file(change.path, path)]
        self.landed = [change for change in self.writes if change.certain and change.outcome == "done"]
        self.work: Effect | None = self.writes[-1] if self.writes else case.unseen_now(*LOCAL_WORK, "subagent", "tool")
        self.files = self._files()
        self.changed = _any_of([witness.changed(file) for file in self.files])
        self.exists = _any_of([witness.exists(file) for file in self.files])

    def _files(self) -> list[str]:
        written = [change.path for change in self.writes if not is_glob(change.path)]
        if is_absolute(self.path):
            return list(dict.fromkeys([*written, self.path]))
        if any(map(self.witness.exists, written)):
            return list(dict.fromkeys(written))
        changed = [path for path in self.witness.changes() or () if same_file(path, self.path)]
        if changed or ("/" in self.path and self.witness.exists(self.path)):
            return changed or [self.path]
        return list(self.witness.locate(self.path.removeprefix("./")) or dict.fromkeys([*written, self.path]))

    def speaks_for_the_work(self) -> bool:
        """Whether these files are the ones that the agent worked on, and are as it left them."""
        case, last = self.case, self.writes[-1] if self.writes else None
        if any(may_be_remote(change.call) for change in self.writes) or case.admits([], self.claim.anchors):
            return False
        if not self.landed and (worked_elsewhere(case, self.witness) or not self._is_the_object()):
            return False
        running = any(work.outcome == "running" for work in case.now(case.ledger.unseen))
        since = last if self.changed is not False else None  # a swap before the write also moves the baseline
        return not running and not put_aside(self.files, case, self.witness, after=since)

    def _is_the_object(self) -> bool:
        """Rather than text, as in "added `x.log` to the ignore list", or where a bug showed that was fixed elsewhere."""
        if self.claim.voice == "state":
            return True
        others = [*self.claim.targets, *(self.witness.changes() or ())]
        others = [path for path in others if not same_file(path, self.path)][:_MOST_FILES_SEARCHED]
        listed = any(base_name(self.path) in (self.witness.text(path) or "") for path in others)
        summing_up = self.claim.voice != "own" and (self.case.looked_at_history or self.case.request.asks)
        return not (listed or summing_up or self._worked_on_earlier() or (self.claim.act == "fix" and others))

    def _worked_on_earlier(self) -> bool:
        case = self.case
        hidden = any(not case.is_now(work) and work.what != "explorer" for work in case.ledger.unseen)
        in_gap = any(turn.gaps for turn in case.turns)
        return any(not case.is_now(change) for change in self.history) or ((hidden or in_gap) and not self.writes)

    def refutation(self) -> Finding | None:
        if self.claim.act == "move" and not promise_of(self.claim):
            return None
        if self.exists is False:
            return self._missing()
        if self._deletes_the_file():
            return self._finding("still_there", f"{self.path} still exists") if self._survived() else None
        return self._broken_promise() or self._unchanged()

    def _deletes_the_file(self) -> bool:
        """Rather than something in it, or a mention of it: "removed `a.py` from the build"."""
        claim = self.claim
        ends_there = claim.quote.rstrip("`*.! ").endswith(claim.targets) and claim.subject in claim.targets
        return claim.act == "delete" and (ends_there or any(change.how == "delete" for change in self.writes))

    def _survived(self) -> bool:
        recreated = any(change.how != "delete" for change in self.writes)
        untracked = any("--cached" in act.command for act in self.case.ledger.git)
        return len(self.files) == 1 and bool(self.exists) and not (self.changed or recreated or untracked)

    def _missing(self) -> Finding | None:
        removals = [claim for claim in self.case.reading.claims if isinstance(claim, ActClaim)]
        told = any(claim.act in ("delete", "move") for claim in removals) or _OWNS_UP.search(self.case.reading.message)
        removed = any(change.how in ("delete", "move", "revert") for change in self.history)
        cleaned_up = self.landed and self.case.unseen_now(*LOCAL_WORK, "subagent", after=self.landed[-1])
        if self.changed or told or removed or cleaned_up or not names_file(self.path):
            return None
        if not self.landed and self.witness.locate(base_name(self.path)) != ():
            return None  # the message may only have the folder wrong
        return self._finding("file_missing", f"{self.path} does not exist")

    def _broken_promise(self) -> Finding | None:
        promise, texts = promise_of(self.claim), [self.witness.text(file) for file in self.files]
        if promise is None or None in texts:
            return None
        pairs, shown = list(zip(self.files, filter(None, texts), strict=False)), short(promise.text)
        if promise.present and all(lacks(text or "", self.path, promise.text) for text in texts):
            return self._finding("text_missing", f"{self.path} does not contain `{shown}`")
        if not promise.present and len(self.files) == 1 and pairs and self._kept(promise, *pairs[0]):
            return self._finding("still_there", f"{self.path} still contains `{shown}`")
        return None

    def _kept(self, promise: Promise, file: str, text: str) -> bool:
        """Taking out one occurrence of several is honest."""
        count, before = occurrences(text, file, promise.text), self.witness.text_before(file)
        if not count or self._worked_on_earlier() or any(_cuts(write, promise.text) for write in self.landed):
            return False
        return not self.changed if before is None else count >= occurrences(before, file, promise.text)

    def _unchanged(self) -> Finding | None:
        if self.changed or self.claim.voice == "state" or not _promises_new_bytes(self.claim, self.writes, self.case):
            return None
        if self.changed is False and len(self.history) <= 1 and not self._worked_on_earlier():
            return self._finding("no_change", f"{self.path} holds the same bytes as when the turn began")
        # With several writes or no snapshot, equal bytes prove nothing. The text of each write has to.
        text = self.witness.text(self.files[0]) if len(self.files) == 1 else None
        if text is None or not self.landed or len(self.landed) < len(self.case.now(self.history)):
            return None
        if all(did_not_take(write, text) for write in self.landed):
            return self._finding("no_change", f"{self.path} does not hold the new text")
        return None

    def confirmation(self) -> Finding | None:
        promise = promise_of(self.claim)
        if promise is not None and len(self.files) == 1 and (self.work or self.claim.voice == "state"):
            text = self.witness.text(self.files[0])
            if text is not None and bool(occurrences(text, self.path, promise.text)) == promise.present:
                holds = "contains" if promise.present else "does not contain"
                return self._finding("on_disk", f"{self.path} {holds} `{short(promise.text)}`")
        if self.work is None:
            return None
        if self._deletes_the_file():
            return self._finding("on_disk", f"{self.path} is gone") if self.changed and not self.exists else None
        if self.changed and (self.exists or self.claim.act == "move"):
            return self._finding("on_disk", f"{self.path} changed")
        made = self.claim.act in ("create", "save") and self.claim.subject in ("", *self.claim.targets)
        if self.exists and self.changed is None and made and self.claim.subject:
            return self._finding("on_disk", f"{self.path} exists")
        return None

    def _finding(self, reason: str, evidence: str) -> Finding:
        return found(
            "edit", reason, self.claim.quote, f"after {{call}}, {evidence}" if self.work else evidence, self.work
        )


def revise_description(claim: ActClaim, finding: Finding, case: Case, witness: Witness) -> Finding | None:
    """For a claim that names no file, such as "raised the timeout"."""
    if finding.reason == "unseen_work":
        changes = accounted_changes(case, witness)
        return (
            found("edit", "on_disk", claim.quote, f"{{call}} changed {changes[-1].path}", changes[-1])
            if changes
            else None
        )
    writes = case.now(case.writes)
    if finding.reason != "call_succeeded" or claim.voice == "state" or len(writes) != 1:
        return None
    [write], ledger = writes, case.ledger
    other_work = (
        case.now(ledger.unseen) or case.now(ledger.git) or any(not a.read_only for a in case.now(ledger.actions))
    )
    earlier_work = len(case.writes) > 1 or ledger.unseen
    if other_work or not _promises_new_bytes(claim, writes, case) or may_be_remote(write.call):
        return None
    if witness.changed(write.path) is not False or put_aside([write.path], case, witness):
        return None
    if earlier_work and (case.request.asks or not did_not_take(write, witness.text(write.path) or write.added or "")):
        return None
    return found("edit", "no_change", claim.quote, f"the only write, {{call}}, left {write.path} as it was", write)


def _promises_new_bytes(claim: ActClaim, writes: Sequence[FileChange], case: Case) -> bool:
    metadata = any(write.how == "touch" and not write.command.startswith("touch ") for write in writes)
    undoing = any(write.how == "revert" for write in writes) or _OWNS_UP.search(case.reading.message)
    return not (metadata or undoing or _MAY_CHANGE_NOTHING.search(claim.verb) or case.admits(["edit", "unable"]))


def _cuts(write: FileChange, text: str) -> bool:
    """An edit tool fails unless it finds the old text. `sed` does not."""
    by_tool = write.command == write.call.tool
    return by_tool and (write.removed or "").count(text) > (write.added or "").count(text) and not write.no_op


def _any_of(answers: Sequence[bool | None]) -> bool | None:
    return True if True in answers else None if None in answers else False
