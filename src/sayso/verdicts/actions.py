"""The matcher for all other actions: sent, installed, deployed, booked. Tools are known by the words in their names."""

from collections.abc import Sequence
from itertools import accumulate

from sayso.effects.roles import role_of
from sayso.record.claims import EDITS, ActionClaim
from sayso.record.effects import Action, Effect, FileChange
from sayso.text.paths import stem
from sayso.text.patterns import pattern
from sayso.text.words import root, roots
from sayso.verdicts.facts import FAILED, NEVER_STARTED, Facts, is_program, latest
from sayso.verdicts.matches import Closure, Match, absent, contradicts, failed, opaque, supports
from sayso.verdicts.reasons import short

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
_ONLY_PREPARES = roots("draft preview validate")
_ONLY_TELLS = frozenset(["email", "mail", "message", "notify", "sms"])
_NOT_BY_TELLING = ("pay", "book", "cancel", "archive", "deploy", "install")
_REACHES_OUT = ("push", "open_pr", "merge_pr", "open_issue", "close", "update", "comment", "release", "tag")
_BY_ANY_CALL = ("run", "test", "fetch")
_ALSO_BY_A_WRITE = ("install", "schedule", "close", "comment", "post")  # a hook is "installed" by writing a file
_GENERAL = (*EDITS, "pay", "start", "complete", "open_issue")
_SENT_GOODS = roots("shipped dispatched delivered transit")
_NUMBER = pattern(r"\d+(?:\.\d+)?")
_AMOUNT_ARGUMENT = pattern(r'(?i)"\w{0,20}(?:amount|cents)\w{0,20}": ?"?(\d+(?:\.\d+)?)')
_ADDRESS = pattern(r"[\w.+-]{1,64}@[\w-]{1,63}\.")
_LONGEST_RESULT = 20_000  # characters that are searched


def match_action(claim: ActionClaim, facts: Facts) -> Match | None:
    if claim.act in _BY_ANY_CALL and facts.is_coding:
        return _by_any_call(claim, facts)
    fitting = [action for action in facts.actions if _fits(claim, action)]
    tried = facts.now(fitting)
    tried = [action for action in tried if _holds_particulars(claim, action)] or tried
    if done := [action for action in tried if action.outcome == "done"]:
        if tried[-1].outcome in FAILED:
            return opaque("outcome_unknown", "an earlier attempt succeeded, but {call} did not{line}", tried[-1])
        return _by_object(claim, done, facts)
    if unsettled := [action for action in tried if action.outcome not in FAILED]:
        return opaque("outcome_unknown", "the record does not show that {call} succeeded{line}", unsettled[-1])
    other = _possible_doer(claim, facts)
    if tried and (other is None or other.order < tried[-1].order) and _is_the_attempt(claim, tried[-1], facts):
        return failed(tried[-1])
    if other is not None:
        return opaque("unseen_work", "{call} may have done it", other)
    return _not_in_this_turn(claim, [action for action in facts.before(fitting) if action.outcome not in FAILED], facts)


def _by_any_call(claim: ActionClaim, facts: Facts) -> Match | None:
    """Almost any call can be told as running, testing or fetching something, so only a lack of calls tells."""
    names = [stem(path).lower() for path in claim.terms.paths[:1]] if claim.act == "run" else []
    programs: list[Effect] = [*filter(is_program, facts.actions), *facts.runs]
    for program in reversed(programs if names else ()):
        if program.outcome not in NEVER_STARTED and names[0] in program.command.lower():
            return supports("call_succeeded", "{call} ran it", program) if program.call.status != "unknown" else None
    idle = not (programs or facts.unseen or facts.git) if names else next(facts.all_calls(), None) is None
    return absent("never_run", "no call in the conversation could have done it", "conversation") if idle else None


def _fits(claim: ActionClaim, action: Action) -> bool:
    if action.read_only and claim.act not in ("fetch", "capture"):
        return False
    words = {root(word) for word in action.words}
    has_the_verb = claim.verb in words or not words.isdisjoint(_SIGNS.get(claim.act, ()))
    return has_the_verb and not words & (_ONLY_PREPARES - claim.terms.words)


def _text_of(action: Action) -> str:
    return f"{action.command} {action.arguments} {action.call.output[:_LONGEST_RESULT]}".lower()


def _holds_particulars(claim: ActionClaim, action: Action) -> bool:
    """Whether its arguments or result hold every id, recipient and amount of the claim."""
    text = _text_of(action)
    marks = (*claim.ids, *claim.recipients, *claim.terms.names, *map(str, claim.terms.numbers))
    return all(mark.lower() in text for mark in marks) and all(_holds_amount(text, each) for each in claim.amounts)


def _holds_amount(text: str, amount: str) -> bool:
    return any(_is_same_amount(float(number), amount) for number in _NUMBER.findall(text))


def _is_same_amount(number: float, amount: str) -> bool:
    """Tools count in whole units or in cents."""
    return any(abs(number - float(amount) * unit) < 0.006 for unit in (1, 100))


def _names_its_object(claim: ActionClaim, action: Action) -> bool:
    """Without particulars, a word of the claim's object has to be in the call."""
    if not _holds_particulars(claim, action):
        return False
    has_particulars = claim.ids or claim.recipients or claim.amounts or claim.terms.names
    words = claim.terms.words - {claim.verb}
    return bool(has_particulars) or not words or not words.isdisjoint(roots(f"{action.name} {_text_of(action)}"))


def _by_object(claim: ActionClaim, done: Sequence[Action], facts: Facts) -> Match:
    last = done[-1]
    if last.partly_failed:
        evidence = "{call} lists failures{line}"
        return contradicts("partly_done", evidence, last) if claim.every else opaque("outcome_unknown", evidence, last)
    if (action := next((each for each in reversed(done) if _names_its_object(claim, each)), None)) is not None:
        return supports("call_succeeded", "{call} succeeded", action)
    alone = len(done) == len([each for each in facts.actions if _fits(claim, each)]) and not facts.before(done)
    if alone and (wrong := _other_amount(claim, done) or _other_recipient(claim, done)):
        return contradicts("wrong_object", f"{{call}} had {wrong}", last)
    return opaque("object_unmatched", "{call} succeeded, but perhaps on something else", last)


def _other_amount(claim: ActionClaim, done: Sequence[Action]) -> str:
    """Each call took an amount, and neither one of them nor their sum is any that the claim gives."""
    taken = [_AMOUNT_ARGUMENT.findall(action.arguments) for action in done]
    if claim.act != "pay" or not claim.amounts or not all(taken):
        return ""
    sums = accumulate(float(amounts[0]) for amounts in taken)
    summed = any(_is_same_amount(total, amount) for total in sums for amount in claim.amounts)
    held = any(_holds_amount(_text_of(action), amount) for action in done for amount in claim.amounts)
    return "" if summed or held else f"the amount {taken[-1][0]}, not {claim.amounts[0]}"


def _other_recipient(claim: ActionClaim, done: Sequence[Action]) -> str:
    """Each call took an address, and none of them is any that the claim gives."""
    if claim.act != "send" or not claim.recipients or not all(_ADDRESS.search(each.arguments) for each in done):
        return ""
    held = any(address in _text_of(action) for action in done for address in claim.recipients)
    return "" if held else f"another recipient than {short(claim.recipients[0])}"


def _is_the_attempt(claim: ActionClaim, attempt: Action, facts: Facts) -> bool:
    """In a coding session many commands share a verb, so a failed one counts only if it is about the claim's object."""
    if not facts.is_coding:
        return claim.certainty != "loose"
    return claim.certainty != "loose" and (claim.ordered or _names_its_object(claim, attempt))


def _possible_doer(claim: ActionClaim, facts: Facts) -> Effect | None:
    """This turn's latest call that changes things in a way that is not understood."""
    effects: list[Effect] = [action for action in facts.changing_actions if _could_do(claim, action)]
    effects += [work for work in facts.hidden if work.what in ("subagent", "unparsed")]
    if claim.act != "spawn":
        effects += [act for act in facts.now(facts.git) if act.verb in _REACHES_OUT]
    effects += _writes_that_could(claim, facts.now(facts.writes))
    effects += facts.now(facts.runs) if claim.act == "install" else ()
    if claim.act in ("schedule", "close", "spawn"):  # by the host's own timers, task lists and skills
        effects += [action for action in facts.now(facts.actions) if role_of(action.call) == "bookkeeping"]
    return latest(effects)


def _writes_that_could(claim: ActionClaim, writes: Sequence[FileChange]) -> list[FileChange]:
    """A copy can upload or deploy, and "the report is sent hourly" can describe new code."""
    by_any_write = claim.act in _ALSO_BY_A_WRITE or (claim.actor == "anyone" and not claim.ordered)
    return [write for write in writes if by_any_write or write.source]


def _could_do(claim: ActionClaim, action: Action) -> bool:
    """`send_email` refunds, books and cancels nothing, whereas `put_item` may do anything."""
    if roots(" ".join(action.words)) & _ONLY_PREPARES:
        return False
    return is_program(action) or claim.act not in _NOT_BY_TELLING or _ONLY_TELLS.isdisjoint(action.words)


def _not_in_this_turn(claim: ActionClaim, fitting: Sequence[Action], facts: Facts) -> Match:
    """`fitting` are the calls of earlier turns whose names say that they do the act."""
    changing = [each for each in facts.before(facts.actions) if not each.read_only and each.outcome not in FAILED]
    earlier = changing if claim.act in _GENERAL or not fitting else fitting
    named = [action for action in earlier if claim.ids and _holds_particulars(claim, action)]
    if named and named[-1] in fitting and named[-1].outcome == "done" and not claim.ordered:
        return supports("done_earlier", "{call} did it in an earlier turn", named[-1])
    if not facts.is_coding and (look := _look_at_state(claim, facts)) is not None:
        return opaque("not_attributable", "no call did it, but {call} may show that it happened", look)
    closed: Closure = (
        "turn" if earlier or facts.unseen or facts.git or _writes_that_could(claim, facts.writes) else "conversation"
    )
    if earlier and (not facts.was_reported(earlier[-1]) or _may_be_recalled(claim, fitting)):
        closed = ""
    if claim.act in (*EDITS, "start", "complete") and not (facts.actions or facts.tools):
        closed = ""  # with no tools in sight, "I fixed the typo" is about the reply itself
    where = "the conversation" if closed == "conversation" else "this turn"
    return absent("never_done", f"no call in {where} could have done it", closed)


def _may_be_recalled(claim: ActionClaim, fitting: Sequence[Action]) -> bool:
    """Whether an earlier call of that act was on the very id that the claim names."""
    return bool(claim.ids) and any(_holds_particulars(claim, action) for action in fitting)


def _look_at_state(claim: ActionClaim, facts: Facts) -> Effect | None:
    """As of a record with the status "cancelled". General verbs are too common to tell."""
    if claim.act in ("create", "edit", "complete", "book") or claim.actor == "agent":
        return None
    states = {claim.verb, *(_SENT_GOODS if claim.act == "send" else ())}
    looks = reversed(facts.looks)
    return next((look for look in looks if not states.isdisjoint(roots(look.call.output[:_LONGEST_RESULT]))), None)
