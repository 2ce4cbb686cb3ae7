"""Which calls a claim of an action can be about. Tools are known by the words in their names."""

from collections.abc import Sequence

from sayso.record.claims import ActClaim
from sayso.record.effects import Action, Effect
from sayso.text.patterns import pattern
from sayso.text.words import root, roots
from sayso.verdicts.case import Case, is_program, latest

_SIGNS = {
    act: roots(words)
    for act, words in {
        "send": "send mail sendmail email message notify forward reply post sms dispatch",
        "post": "post comment publish reply tweet",
        "comment": "comment note reply",
        "open_issue": "issue ticket bug incident",
        "close": "close resolve complete done",
        "install": "install uninstall add sync ci i get upgrade setup",
        "deploy": "deploy apply up rollout release publish upgrade push",
        "publish": "publish release upload push deploy",
        "upload": "upload attach put push scp rsync publish",
        "fetch": "fetch download curl wget clone pull get search browse",
        "schedule": "schedule cron crontab remind reminder event calendar timer",
        "start": "start restart launch run up serve spawn dispatch trigger",
        "spawn": "spawn agent dispatch task",
        "stop": "kill pkill stop down terminate",
        "cancel": "cancel",
        "book": "book reserve order purchase",
        "pay": "pay refund charge transfer issue credit certificate",
        "archive": "archive tar zip",
        "capture": "capture screenshot record",
        "create": "create add new insert register",
        "edit": "update edit modify change set patch",
        "delete": "delete remove",
        "save": "save store record write export",
    }.items()
}
_REACHES_OUT = ("push", "open_pr", "merge_pr", "open_issue", "close", "update", "comment", "release", "tag")
_COPIES = ("scp ", "rsync ", "cp ")
_TICKET = pattern(r"\b(?:on|to) `?[A-Z]{2,8}-\d+")
_OF_A_TRACKER = roots("pr issue ticket thread replied posted responded")
_PACKAGES = roots("dependencies packages")
_ONLY_PREPARES = roots("draft preview validate")


def fitting_actions(claim: ActClaim, case: Case) -> list[Action]:
    """The calls of any turn whose names say that they do the act."""
    return [action for action in case.ledger.actions if _fits(claim, action)]


def _fits(claim: ActClaim, action: Action) -> bool:
    if action.read_only and claim.act not in ("fetch", "capture"):
        return False
    words = {root(word) for word in action.words}
    only_prepares = words & (_ONLY_PREPARES - claim.anchors.words)
    return not only_prepares and _has_the_verb(claim, words)


def _has_the_verb(claim: ActClaim, words: set[str] | frozenset[str]) -> bool:
    return root(claim.verb) in words or not words.isdisjoint(_SIGNS.get(claim.act, ()))


def closest(claim: ActClaim, actions: Sequence[Action]) -> Sequence[Action]:
    """Those that hold one of the claim's names or numbers, where any does."""
    marks = [*claim.anchors.names, *map(str, claim.anchors.numbers)]
    return [action for action in actions if any(mark in action.arguments for mark in marks)] or actions


def terms_of(action: Action) -> frozenset[str]:
    """The roots of its name, subcommands and long flags."""
    flags = [word for word in action.command.split()[:8] if word.startswith("--")]
    return roots(" ".join([*action.words, *flags]))


def is_meant(claim: ActClaim, action: Action) -> bool:
    """The command has the claim's verb, and also one of its names or other words, if the claim has many."""
    terms, anchors = terms_of(action), claim.anchors
    if not _has_the_verb(claim, terms):
        return False
    named = any(name in action.arguments[:200] for name in anchors.names)
    shares_a_word = not anchors.words.isdisjoint(terms - {root(claim.verb)})
    return named or shares_a_word or len(anchors.words) <= 3


def possible_doer(claim: ActClaim, case: Case) -> Effect | None:
    """This turn's latest call that changes things in a way that is not understood."""
    effects: list[Effect] = [action for action in case.changing_actions if _could_do(claim, action)]
    if claim.act in ("deploy", "publish", "upload", "send", "post", "close"):
        effects += [act for act in case.now(case.ledger.git) if act.verb in _REACHES_OUT]
    if _may_mean_an_edit(claim, case):
        effects += case.now(case.writes)
    if claim.act in ("deploy", "publish", "upload", "send", "fetch"):
        effects += [change for change in case.now(case.writes) if change.command.startswith(_COPIES)]
    if claim.act == "install":
        effects += case.now(case.ledger.runs)
    effects += filter(None, [case.unseen_now("subagent", "unparsed")])
    return latest(effects)


def _could_do(claim: ActClaim, action: Action) -> bool:
    if roots(" ".join(action.words)) & _ONLY_PREPARES:
        return False
    if _does_something_else(claim, action):
        return False
    return claim.act != "spawn" or action.command != action.call.tool or "agent" in action.command.lower()


def _does_something_else(claim: ActClaim, action: Action) -> bool:
    """`send_email` refunds, books and cancels nothing, whereas `put_item` may do anything."""
    only_tells = not {"email", "mail", "message", "notify", "sms"}.isdisjoint(action.words)
    return (
        only_tells and claim.act in ("pay", "book", "cancel", "archive", "deploy", "install") and not is_program(action)
    )


def has_other_target(claim: ActClaim, action: Action) -> bool:
    """The claim names an id, such as an order number, that the call neither took nor returned."""
    ids = [word for word in claim.anchors.words if word.isalnum() and word[0].isalpha() and word[-1].isdigit()]
    known = f"{action.arguments} {action.call.output}".lower()
    took_an_id = not is_program(action) and any(character.isdigit() for character in action.arguments)
    return took_an_id and bool(ids) and not any(each in known for each in ids)


def _may_mean_an_edit(claim: ActClaim, case: Case) -> bool:
    """A hook is "installed" by writing a file, and "the report is sent hourly" can describe new code."""
    if claim.act in ("install", "schedule", "close", "comment"):
        in_a_tracker = _TICKET.search(claim.quote) or not claim.anchors.words.isdisjoint(_OF_A_TRACKER)
        return claim.anchors.words.isdisjoint(_PACKAGES) if claim.act == "install" else not in_a_tracker
    if claim.act in ("deploy", "publish", "upload") and (
        claim.voice == "bare" or (claim.act in case.request.acts and claim.voice == "state")
    ):
        return False
    return claim.voice != "own" and claim.act not in ("spawn", "post")
