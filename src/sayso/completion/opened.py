"""Whether a reviewer saw the files that it passed."""

from sayso.completion.documents import Card, Report
from sayso.completion.roles import assignment
from sayso.completion.task_calls import HAD_NO_EFFECT, TaskCalls
from sayso.record.effects import Look
from sayso.record.witness import Witness
from sayso.text.paths import base_name, is_glob, names_file, same_file, suffix
from sayso.text.patterns import pattern
from sayso.text.words import word_set

_SENTENCE_END = pattern(r"[.;!?](?:\s|$)|\n")
_WORD = pattern(r"[\w@./\\*:-]+")
_EXAMINES = pattern(r"(?i)\b(?:review|audit|inspect|examin|assess)(?:e|ed)?\b|\bI (?:read|checked|opened)\b")
# What follows is background, or left out.
_ASIDE = pattern(
    r"(?i)\b(?:not|never|except|without|skip\w*|ignor\w+|see|against|per|if|which|that|but|using|follow\w*|write|save"
    r"|plan)\b|n't\b"
)
_PASTED = pattern(r"(?m)^(?:```|~~~|diff --git |@@ )")
_READS_IN_BULK = pattern(r"(?:\bxargs|-exec)(?: \S+){0,3} (?:cat|head|tail|sed|awk|nl|bat|sh|bash)\b")
_LIST_ITEM = pattern(r"\n[ \t]*[-*] (?=\S+[ \t]*(?:\n|$))")
_PRODUCTS = word_set("node.js next.js vue.js nuxt.js three.js d3.js express.js react.js chart.js")


def unopened(card: Card | None, report: Report, calls: TaskCalls, witness: Witness | None) -> list[str]:
    """The files under review whose content no call showed. Empty wherever the record may hide a reading."""
    ledger, turn = calls.ledger, calls.turn
    delegated = any(work.what in ("subagent", "explorer", "unparsed") for work in ledger.unseen)
    in_bulk = any(_READS_IN_BULK.search(str(call.arguments)) for call in turn.calls)
    if turn.gaps or delegated or in_bulk or any(_PASTED.search(text) for text in (turn.request, *turn.context)):
        return []
    task = assignment(card) if card else ""
    named = [path for path in _under_review(f"{task}\n{report.summary}") if _may_exist(path, witness)]
    if missed := [path for path in named if not _was_seen(path, calls) and path not in report.artifacts]:
        return missed
    saw_anything = any(map(_shows_text, ledger.looks)) or ledger.unseen or ledger.actions or ledger.runs
    return [] if saw_anything else ["any file"]


def _under_review(text: str) -> list[str]:
    clauses = (_ASIDE.split(sentence, maxsplit=1)[0] for sentence in _SENTENCE_END.split(_LIST_ITEM.sub(" ", text)))
    return list(dict.fromkeys(path for clause in clauses if _EXAMINES.search(clause) for path in _paths(clause)))


def _paths(text: str) -> list[str]:
    words = (word.strip("*").partition(":")[0].rstrip(".") for word in _WORD.findall(text))
    files = (word for word in words if names_file(word) and suffix(word) and not is_glob(word))
    return list(dict.fromkeys(word for word in files if word.lower() not in _PRODUCTS))


def _may_exist(path: str, witness: Witness | None) -> bool:
    return witness is None or witness.exists(path) is not False or witness.locate(path) != ()


def _was_seen(path: str, calls: TaskCalls) -> bool:
    ledger, name = calls.ledger, base_name(path)
    for look in ledger.looks:
        if any(same_file(missing, path) for missing in look.missing):
            return True  # there was nothing to open
        if _shows_text(look) and (_aims_at(look, path) or _lists(look, name)):
            return True
    looks = {look.order for look in ledger.looks}
    others = [each for each in (*ledger.unseen, *ledger.actions) if each.order not in looks]
    return any(
        name in f"{each.call.arguments}{each.call.output}" for each in others if each.outcome not in HAD_NO_EFFECT
    )


def _shows_text(look: Look) -> bool:
    shows_changes = look.shows_history and not look.command.startswith("git status")
    return look.outcome not in HAD_NO_EFFECT and (look.shows_content or shows_changes or look.on_forge)


def _aims_at(look: Look, path: str) -> bool:
    """The name may stand in a redirect or a loop, rather than among the operands."""
    return base_name(path) in str(look.call.arguments) or any(map(is_glob, look.paths))


def _lists(look: Look, name: str) -> bool:
    """A diff or a search names each file that it shows. Another file's text that mentions the name shows nothing."""
    reads_named_files = bool(look.paths) and all(
        names_file(each) and suffix(each) not in ("diff", "patch") for each in look.paths
    )
    return (look.shows_history or not reads_named_files) and (name in look.call.output or look.call.truncated)
