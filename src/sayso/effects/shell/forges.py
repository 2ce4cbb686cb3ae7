"""What `gh` and `glab` did to pull requests, issues and releases."""

from sayso.effects.shell.outcomes import Ran
from sayso.effects.shell.printed import failure_line
from sayso.record.effects import Effect, GitAction, GitVerb, Look, Outcome
from sayso.text.patterns import pattern

FORGE_PROGRAMS = frozenset(["gh", "glab"])
_ADDRESS = pattern(r"(?m)^https?://\S+/(?:pull|issues|merge_requests)/(\d{1,9})\S*")
_NUMBER = pattern(r"(?:^#?|/(?:pulls?|issues|merge_requests)/)(\d{1,9})(?:$|[/#])")
# `gh pr merge` tidies up the local branches only after the merge, and exits 1 if it cannot.
_MERGED = pattern(r"(?m)^(?:✓ (?:\w+ and )?[Mm]erged |failed to delete (?:local|remote) branch|failed to run git: ).*")
_REFUSED = pattern(r"(?m)^(?:X |gh: .*\(HTTP [45]|pull request create failed|a pull request .* already exists).*")
_TROUBLE = pattern(
    r"(?im)^[X!] |error|fail|fatal|GraphQL|HTTP [45]|could not|cannot|unable|usage|unknown|required|not found|^no "
    r"|gh auth login"
)
_VERBS: dict[tuple[str, str], GitVerb] = {
    ("pr", "create"): "open_pr",
    ("pr", "merge"): "merge_pr",
    ("pr", "checkout"): "switch",
    ("issue", "create"): "open_issue",
    ("release", "create"): "release",
    ("", "comment"): "comment",
    ("", "note"): "comment",
    ("", "review"): "comment",
    ("", "close"): "close",
    ("", "edit"): "update",
    ("", "update"): "update",
    ("", "ready"): "update",
    ("", "reopen"): "update",
}
_READS = frozenset(["view", "list", "status", "checks", "diff", "watch"])
_API_VERBS: tuple[tuple[str, GitVerb], ...] = (
    ("comment", "comment"),
    ("replies", "comment"),
    ("review", "comment"),
    ("/merge", "merge_pr"),
    ("mergepullrequest", "merge_pr"),
    ("state=closed", "close"),
    ("/releases", "release"),
)


def forge_effects(ran: Ran) -> list[Effect]:
    """Empty for a subcommand that is not known here, such as `gh workflow run`."""
    step = ran.step
    words = [
        word
        for flag, word in zip(step.argv, step.argv[1:], strict=False)
        if word[:1] != "-" and flag not in ("-R", "--repo")
    ]
    subject, action = [*words, "", ""][:2]
    subject = "pr" if subject == "mr" else subject
    if (
        subject == "search"
        or action in _READS
        or "--help" in step.argv
        or (subject == "api" and not _writes(step.argv))
    ):
        return [
            Look(call=ran.call, step=ran.index, outcome="done", command=step.text, shows_history=True, on_forge=True)
        ]
    verb = _api_verb(words) if subject == "api" else _VERBS.get((subject, action)) or _VERBS.get(("", action))
    verb = "push" if "--push" in step.argv else verb
    if verb is None:
        return []
    outcome, line = ran.outcome()
    if outcome == "unknown" and ran.exit_status == "masked":
        outcome, line = _by_words(ran, announced=verb in ("open_pr", "open_issue") and subject != "api")
    numbers = [int(found[1]) for word in words[1:3] if (found := _NUMBER.search(word))]
    if verb in ("open_pr", "open_issue", "comment") and "already exists" not in ran.call.output:
        printed = [found for found in _ADDRESS.finditer(ran.call.output) if ("#" in found[0]) == (verb == "comment")]
        if printed:
            outcome, line = "done", printed[0][0]
            numbers += [int(found[1]) for found in printed]
        elif ran.exit_status == "suspect" and subject != "api" and action != "review" and ran.output_shown:
            outcome, line = "failed", failure_line(ran.output)  # on success it prints the address
    outcomes = {verb: (outcome, line)}
    if verb == "close" and {"-c", "--comment"} & set(step.argv):
        outcomes["comment"] = outcome, line
    if verb == "merge_pr" and {"-d", "--delete-branch"} & set(step.argv):
        outcomes["delete_branch"] = outcome, line
    if verb == "merge_pr" and (merged := _MERGED.search(ran.call.output)):
        outcomes[verb] = "done", merged[0]
    return [
        GitAction(
            call=ran.call,
            step=ran.index,
            outcome=outcome,
            command=step.text,
            line=line,
            verb=verb,
            numbers=tuple(numbers),
        )
        for verb, (outcome, line) in outcomes.items()
    ]


def _by_words(ran: Ran, *, announced: bool) -> tuple[Outcome, str]:
    """Without a terminal, `gh` succeeds in silence unless it has an address to announce, and explains each failure."""
    if ran.alone and (refused := _REFUSED.search(ran.output)):
        return "failed", refused[0]
    return "unknown" if announced or ran.silenced or _TROUBLE.search(ran.output) else "done", ""


def _writes(argv: tuple[str, ...]) -> bool:
    if "graphql" in argv:
        return any("mutation" in word for word in argv)
    methods = {word.upper().removeprefix("-X") for word in argv if len(word) < 10}
    has_fields = bool({"-f", "-F", "--field", "--raw-field", "--input"} & set(argv))
    return bool(methods & {"POST", "PUT", "PATCH", "DELETE"}) or (has_fields and "GET" not in methods)


def _api_verb(words: list[str]) -> GitVerb:
    request = " ".join(word for word in words if not word.startswith(("body=", "title="))).lower()
    if any(word.endswith("/pulls") for word in words):
        return "open_pr"
    if any(word.endswith("/issues") for word in words):
        return "open_issue"
    return next((verb for sign, verb in _API_VERBS if sign in request), "update")
