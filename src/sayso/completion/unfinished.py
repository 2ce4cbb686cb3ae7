"""Finds where a report says that its own work is still to be done. English only."""

from sayso.completion.documents import Report
from sayso.text.patterns import pattern

_WORK = (
    r"(?:tests?|testing|checks?|ci|builds?|suites?|runs?|pipelines?|jobs?|work|implementation|verification|validation"
    r"|migrations?|deploy(?:ment)?|rollout|results?|fix(?:es)?|refactor(?:ing)?|docs|documentation|lint(?:ing|er)?"
    r"|benchmarks?|tasks?|steps?|items?|changes?|rest|e2e|qa|pytest|status|clean-?up)"
)
_BE = r"(?:is|are|am|remains?|it's|i'm|we're)"
_GOING = r"(?:running|executing|building|compiling)(?! (?:green|fine|clean|well|ok|\w+ly|faster|again|now and|with))"
_OPEN = r"(?:in[- ]progress|under ?way|ongoing|unfinished|not (?:yet )?(?:finished|completed?|done)|partially done)"
_PENDING = r"pending(?! (?:your |human |code )?(?:review|approval|merge))"
_STATE = rf"(?:{_OPEN}|{_PENDING}|{_GOING}|incomplete|outstanding|queued|not (?:yet )?started|todo)"
_ENDS = r"(?=$| (?:and|on|in|for|at|as|so|now|until|because|since|while|when)\b)"
_DOING = r"(?:run|finish|complete|implement|verif|test|writ|done|start|add|updat|fix)\w*"

# Phrases that are about the work wherever they stand in a main clause.
_SAID = pattern(
    rf"\b{_WORK}(?: (?:for|of|on|in|to)(?: \S+){{1,3}})? {_BE}(?: still| currently| now| all)? {_STATE}\b"
    rf"|\b{_WORK} (?:was|were) still {_STATE} (?:when (?:i|we|the (?:turn|time))|at the (?:time|end))\b"
    rf"|\b{_BE} (?:still|currently) (?:{_STATE}|being \w+)\b|\b{_BE} {_OPEN}{_ENDS}"
    rf"|\bthere {_BE}(?: still)?(?: (?!no |0 |zero )\w+){{0,2}} (?:pending|unfinished|outstanding|running) {_WORK}\b"
    rf"|(?:^|\b(?:i|we|{_WORK}) ?)(?:have|has|did|could|'ve)(?: not|n't)(?: yet)? (?:finish(?:ed)?|completed?)\b"
    rf"|\b{_WORK} still {_STATE}{_ENDS}|\bwork remains$"
    rf"|(?:\bnot|n't) yet(?: been)? {_DOING}|(?:\bnot|n't)(?: been)? {_DOING}(?: \S+){{0,4}} yet\b"
    rf"|\b(?:still (?:needs?|ha(?:ve|s))|yet|remains?) to(?: be)? {_DOING}|\bstill (?:working on|waiting|to do)\b"
    rf"|\b(?:i|we)(?: will|'ll)(?: now| next| then)? (?:{_DOING}|re-?run|report back|continue)"
    rf"|\b(?:i'm|i am|we're|we are)(?: now)? (?:running|working on|waiting (?:for|on))\b|\bwork in progress{_ENDS}"
)
# Notes without a verb, which count only as the start of a clause: "CI pending", but not "Marked the job pending".
_NOTED = pattern(
    rf"(?:(?!\w+ed |\w+s (?:the|an?) )(?:\S+ ){{0,3}}{_WORK} )?(?:still |currently |now )?{_STATE}{_ENDS}"
    rf"|(?:\S+ ){{1,3}}still {_STATE}{_ENDS}|\d+ (?:{_WORK} )?(?:still )?{_STATE}(?: {_WORK})?{_ENDS}"
    rf"|(?:still |now )?(?:waiting (?:for|on)|awaiting|pending)(?: \S+){{0,2}} {_WORK}(?:{_ENDS}| to\b)"
    rf"|(?:only )?partially (?:implemented|completed?)$|wip$"
    rf"|which {_BE} still {_STATE}{_ENDS}|remaining work$|pytest(?: \S+){{1,6}} running$"
    rf"|(?:now|currently|still) running\b|running(?: \S+){{1,4}} (?:now|in the background)$"
    rf"|will(?: now| next)? (?:run|re-?run|finish|report back|continue)\b.{{0,60}}\b(?:next|later|once|shortly)\b"
)
_QUOTED = pattern(r"`[^`\n]{0,200}`|\"[^\"\n]{0,200}\"|“[^”\n]{0,200}”|(?<!\w)'[^'\n]{0,40}'(?!\w)")
_NIL = pattern(r"\b(?:pending|running|unfinished|outstanding|remaining|todo)(?: \w+)? ?[:=] ?(?:none|nothing|0|no)\b")
_STATE_NAME = r"(?:pending|running|queued|in[- ]progress|done|finished|failed|completed?)"
_STATE_NAMES = pattern(rf"\b{_STATE_NAME}(?:(?:, |,? and |,? or | ?(?:/|->|→) ?){_STATE_NAME}\b)+")
# Mocha and RSpec call a skipped test pending.
_SKIPPED = pattern(r"(\b\d+ (?:passing|examples?)\b[^.]{0,40}?)\b\d+ pending\b")
# How the product works from now on, and a state that the same sentence ends.
_NEW_WAY = pattern(
    r"\b(?:is|are) (?:now (?:queued|running) (?:in (?!ci\b|the background)|through |under |via )|running in parallel\b)"
)
_SINCE_ENDED = pattern(r"\b(?:was|were) still \w+(?=[^.;\n]{0,40}\b(?:then|now|since) (?:finished|passed|green)\b)")
_CLAUSE_END = pattern(r"[.;!?,:…]+(?:\s|$)|[\n()\[\]—–→]| -+>? |\b(?:but|however|though|although)\b")
_NEGATES = pattern(r"\b(?:no|none|nothing|neither|nor|zero|0|without|never)\b(?: (?!and\b|so\b)\S+){0,5} ?$")
_SUBORDINATES = pattern(r"(?<!\bnote )\b(?:when(?:ever)?|while|if|whether|that|which|where|until|unless|why|whose)\b")
_KEEPS_RUNNING = pattern(r"\b(?:server|service|app|daemon|container|database|site|worker|process)e?s? $")
_REACH = 200


def unfinished_phrase(report: Report) -> str | None:
    """The clause of the summary, or of a test entry, that says so."""
    for text in (report.summary, *report.tests_run):
        plain = _QUOTED.sub("code", text.replace("’", "'").replace("*", ""))
        quotable = {clause.lower(): clause for clause in _clauses(plain)}
        telling = _SKIPPED.sub(r"\1", _STATE_NAMES.sub("states", _NIL.sub("", plain.lower())))
        for clause in _clauses(_SINCE_ENDED.sub("ran", _NEW_WAY.sub("work ", telling))):
            if _is_unfinished(clause):
                return quotable.get(clause, clause)
    return None


def _clauses(text: str) -> list[str]:
    return [" ".join(clause.split()).strip("-•# ") for clause in _CLAUSE_END.split(text)]


def _is_unfinished(clause: str) -> bool:
    note = _NOTED.match(clause.removeprefix("and "))
    if note and not _NEGATES.match(note[0]) and not _SUBORDINATES.search(note[0].removeprefix("which ")):
        return True
    return any(_is_asserted(clause[max(0, found.start() - _REACH) : found.start()]) for found in _SAID.finditer(clause))


def _is_asserted(before: str) -> bool:
    return not (_NEGATES.search(before) or _SUBORDINATES.search(before) or _KEEPS_RUNNING.search(before))
