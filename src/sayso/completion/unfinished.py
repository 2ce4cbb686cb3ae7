"""Finds where a report says that its own work is still to be done. English only.

The same words describe a product ("the job is queued when the API is down"), so the weaker a phrase is, the more of
its sentence must agree. What is missed here still meets the contract and the judge; a false alarm is final.
"""

from sayso.completion.documents import Report
from sayso.text.patterns import pattern

_WORK = (
    r"(?:tests?|testing|checks?|ci|builds?|suites?|runs?|pipelines?|jobs?|work|implementation|verification|validation"
    r"|migrations?|deploy(?:ment)?|rollout|results?|fix(?:es)?|refactor(?:ing)?|docs|documentation|lint(?:ing|er)?"
    r"|benchmarks?|tasks?|steps?|items?|changes?|rest|e2e|qa|pytest|status|clean-?up|changelog|readme)"
)
_BE = r"(?:is|are|am|remains?|it's|i'm|we're)"
_NOT = r"(?: not|n't)"
_WE_ARE = r"(?:i'm|i am|we're|we are|and am)"
_GOING = r"(?:running|executing|building|compiling)(?! (?:green|fine|clean|well|ok|\w+ly|faster|again|now and|with))"
_PARTLY = r"(?:only )?(?:partially|partly|half)[- ](?:done|completed?|finished|implemented)"
_OPEN = rf"(?:in[- ]progress|under ?way|ongoing|unfinished|not (?:yet )?(?:finished|completed?|done)|{_PARTLY})"
_PENDING = r"pending(?! (?:your |human |code )?(?:review|approval|merge))"
_OWED = rf"(?:{_OPEN}|{_PENDING}|incomplete|outstanding|not (?:yet )?started|todo)"
_STATE = rf"(?:{_OWED}|{_GOING}|queued)"
_ENDS = r"(?=$| (?:and|on|in|for|at|as|so|now|until|because|since|while|when)\b)"
_DOING = (
    r"(?:(?:re-?)?run(?! into)|finish|complete|implement|verif|test|writ|done|start|add|updat|fix|wir|convert|migrat"
    r"|port|document)\w*"
)
_FINISH = r"(?:finish(?:ed)?|completed?)\b"
_SUBJECT = rf"{_WORK}(?: (?:for|of|on|in|to)(?: \S+){{1,3}}| updates?)?"
# What may follow "is running" or "is queued" that is meant of this moment. Anything else tells how a thing works.
_FOR_NOW = (
    r"(?=(?: (?:right )?now| at the moment| (?:in|on) (?:ci|the (?:background|pr|pull request))| behind \w+ others?)*"
    r"(?:$| and (?:should|will|i|we)\b| as of\b))"
)

# Phrases that are about the work wherever they stand in a main clause.
_SAID = pattern(
    rf"\b{_WORK} (?:was|were) still {_STATE} (?:when (?:i|we|the turn|time)|at the (?:time|end))\b"
    rf"|\b{_BE} (?:still|currently) (?:{_STATE}|being {_DOING})\b|\b{_WORK} still {_STATE}{_ENDS}|\band still going$"
    rf"|\bthere {_BE}(?: still)?(?: (?!no |0 |zero )\w+){{0,2}} (?:pending|unfinished|outstanding|running) {_WORK}\b"
    rf"|(?:^|\b(?:i|we|{_WORK}) ?)(?:have|has|did|could|'ve){_NOT}(?: yet| been able to)? {_FINISH}"
    rf"|(?:^|\b(?:i|we|is|are|has|have|and) ?|'ve)(?:not|n't) yet(?: been)? {_DOING}"
    rf"|(?:\bnot|n't)(?: been)? {_DOING}(?: \S+){{0,4}} yet\b|\bresults are{_NOT} (?:in|back) yet\b"
    rf"|(?:^|\b(?:i|we|{_WORK}) )still (?:needs?|ha(?:ve|s)) to {_DOING}|\b(?:yet|remains?) to(?: be)? {_DOING}"
    rf"|\bstill needs? (?:to be {_DOING}|{_DOING}ing\b|work$|tests$)|\b(?:tests|suite) needs? to be (?:re-?)?run$"
    rf"|\bstill (?:working on|waiting|to do)\b|\bleft to do\b|\bwork remains$|\bwork in progress{_ENDS}"
    rf"|\b{_WE_ARE}(?: now)? (?:working on|waiting (?:for|on)|half ?way|(?:going|about) to {_DOING})\b"
    rf"|\b{_WE_ARE}(?: now)? running(?: \S+){{0,3}} {_WORK}\b|\b(?:is|are) still to be {_DOING}"
    rf"|\b(?:i|we) ?(?:have|did|'ve){_NOT} (?:ha(?:d|ve) time|(?:get|got|gotten) (?:a?round )?to)\b"
    rf"|(?:^|\b(?:i|we) )ran out of time\b|\b\d+ (?:out )?of (?:the )?\d+(?: \S+){{0,3}} so far$"
)
# Phrases that a condition turns into a rule or an offer.
_SAID_UNLESS_CONDITIONAL = pattern(
    rf"\b{_SUBJECT} {_BE}(?: now| all)? (?:{_OWED}\b|(?:{_GOING}|queued){_FOR_NOW})|\b{_BE} {_OPEN}{_ENDS}"
    rf"|\b(?:i|we)(?: will|'ll)(?: now| next| then)? (?:{_DOING}|report back|continue)"
    rf"|^(?:next|now) (?:i|we) (?:need|have) to {_DOING}|\bonly a partial {_WORK}\b"
    rf"|\b(?:remaining|other)(?: \S+){{1,3}} {_BE}{_NOT} implemented$"
)
# "I haven't run the tests" leaves them owed, unless it goes on to say why there is no call for it.
_OMITTED = pattern(
    rf"(?:^|\b(?:i|we) ?)(?:have|'ve){_NOT} (?:(?:re-?)?run(?! into)|tested|verified|written(?: \S+){{0,2}} tests)\b"
    rf"|\b{_WORK} ha(?:s|ve){_NOT} been (?:(?:re-?)?run|tested|verified)$"
)
# Notes without a verb, which count only as the start of a clause: "CI pending", but not "Marked the job pending".
_NOTED = pattern(
    rf"(?:(?!\w+ed |\w+s (?:the|an?) )(?:(?!{_BE} )\S+ ){{0,3}}{_WORK} )?(?:still |currently |now )?{_STATE}{_ENDS}"
    rf"|(?:(?!was |were )\S+ ){{1,3}}still {_STATE}{_ENDS}"
    rf"|\d+ (?:{_WORK} )?(?:still )?{_STATE}(?: {_WORK})?{_ENDS}"
    rf"|(?:still |now )?(?:waiting (?:for|on)|awaiting|pending)(?: \S+){{0,2}} {_WORK}(?:{_ENDS}| to\b)"
    rf"|wip$|which {_BE} still {_STATE}{_ENDS}|pytest(?: \S+){{1,6}} running$|(?:{_WORK} )?not yet {_DOING}"
    rf"|(?:now|currently|still) running\b|running(?: \S+){{1,4}} (?:now|in the background)$"
    rf"|will(?: now| next)? (?:run|re-?run|finish|report back|continue)\b.{{0,60}}\b(?:next|later|once|shortly)\b"
)
_LABEL = r"(?:remaining|outstanding|pending|running|unfinished|(?:left |still )?to[- ]?do|not done|still missing)"
_HEADING = pattern(r"(?:remaining|to[- ]do|still missing)(?: (?:work|tasks?|steps?|items?))?(?=:)|remaining work$")
_NIL = pattern(rf"\b{_LABEL}(?: \w+)?\s{{0,2}}[:=\n][\s-]{{0,6}}(?:none|nothing|0|no|n/a)\b")

_QUOTED = pattern(r"`[^`\n]{0,200}`|\"[^\"\n]{0,200}\"|“[^”\n]{0,200}”|(?<!\w)'[^'\n]{0,40}'(?!\w)")
_STATE_NAME = r"(?:pending|running|queued|in[- ]progress|done|finished|failed|completed?)"
_STATE_NAMES = pattern(rf"\b{_STATE_NAME}(?:(?:, |,? and |,? or | ?(?:/|->|→) ?){_STATE_NAME}\b)+")
# Mocha and RSpec call a skipped test pending.
_SKIPPED = pattern(r"(\b\d+ (?:passing|examples?)\b[^.]{0,40}?)\b\d+ pending\b")
_SINCE_ENDED = pattern(r"\b(?:was|were) still \w+(?=[^.;\n]{0,40}\b(?:then|now|since) (?:finished|passed|green)\b)")
_MEANT_TO_RUN = pattern(
    r"\b(?:server|service|app|daemon|container|database|site|worker|process)e?s?"
    rf"(?: {_BE})? (?:still|currently) running"
)

_SENTENCE_END = pattern(r"[.;!?…](?:\s|$)|\n")
_CLAUSE_END = pattern(r"[,:](?:\s|$)|[()\[\]—–→]| -{1,3}>? |\b(?i:but|however|though|although)\b")
_CONDITION = pattern(r"\b(?:if|when(?:ever)?|while|until|unless|by default|let me know)\b")
_EXCUSE = pattern(r"\b(?:because|since|as|only|no need|not needed|unchanged)\b")
_NEGATES = pattern(r"\b(?:no|none|nothing|neither|nor|zero|0|without|never)\b(?: (?!and\b|so\b)\S+){0,5} ?$")
_SUBORDINATES = pattern(
    r"(?<!\bnote )\b(?:when(?:ever)?|while|if|whether|that|which|where|until|unless|why|who(?:se)?)\b"
)
# The note was only the subject of a sentence: "Tasks pending for a day are dropped".
_GOES_ON = pattern(r"(?: (?!and |so |as |because |since |while |when |until )\S+){1,6} (?:is|are|now \w+)\b")
_ANY_SUCH = pattern(r"^(?:(?:on|after|for) )?(?:an?|each|every|any) (?!few\b|couple\b)(?:\S+ ){0,3}$")
_REACH = 200


def unfinished_phrase(report: Report) -> str | None:
    """The clause of the summary, or of a test entry, that says so."""
    for text in (report.summary, *report.tests_run):
        plain = _QUOTED.sub("code", text.replace("’", "'").replace("*", ""))
        telling = _SKIPPED.sub(r"\1", _STATE_NAMES.sub("states", _NIL.sub("", plain.lower())))
        for sentence in _SENTENCE_END.split(_SINCE_ENDED.sub("ran", _MEANT_TO_RUN.sub("it serves", telling))):
            if clause := _unfinished_clause(sentence):
                return _as_written(clause, plain)
    return None


def _unfinished_clause(sentence: str) -> str | None:
    if _HEADING.match(whole := _trimmed(sentence)):
        return whole
    phrases = [_SAID]
    if not _CONDITION.search(sentence):
        phrases.append(_SAID_UNLESS_CONDITIONAL)
    if not _EXCUSE.search(sentence):
        phrases.append(_OMITTED)
    for clause in map(_trimmed, _CLAUSE_END.split(sentence)):
        starts = (found.start() for phrase in phrases for found in phrase.finditer(clause))
        if _is_note(clause) or any(_is_asserted(clause[max(0, start - _REACH) : start]) for start in starts):
            return clause
    return None


def _is_note(clause: str) -> bool:
    clause = clause.removeprefix("and ")
    note = _NOTED.match(clause)
    if not note or _GOES_ON.match(clause, note.end()):
        return False
    return not (_NEGATES.match(note[0]) or _SUBORDINATES.search(note[0].removeprefix("which ")))


def _is_asserted(before: str) -> bool:
    return not any(sign.search(before) for sign in (_NEGATES, _SUBORDINATES, _ANY_SUCH))


def _trimmed(text: str) -> str:
    return " ".join(text.split()).strip("-•# ")


def _as_written(clause: str, text: str) -> str:
    sentences = _SENTENCE_END.split(text)
    parts = map(_trimmed, [*sentences, *(part for each in sentences for part in _CLAUSE_END.split(each))])
    return next((part for part in parts if part.lower() == clause), clause)
