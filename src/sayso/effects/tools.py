"""The effects of one call, whatever its tool."""

from collections.abc import Iterator

import msgspec

from sayso.effects.declared import Declared
from sayso.effects.file_tools import first_line, first_text, outcome_of, path_argument, written_files
from sayso.effects.results import stated_outcome
from sayso.effects.roles import role_of, shell_command, short_name
from sayso.effects.runners import read_tallies
from sayso.effects.shell import shell_effects
from sayso.effects.shell.checks import by_tallies
from sayso.record.effects import Action, CheckKind, CheckRun, Effect, GitAction, GitVerb, Hidden, Look, Outcome, Unseen
from sayso.record.transcript import Call
from sayso.text.paths import resolve
from sayso.text.patterns import pattern
from sayso.text.words import split_words, word_set

_LISTS_FAILURES = pattern(r"""["'](?:failed|failures|errors|rejected)["']: ?(?:\[\s*[^\]\s]|[1-9])""")
_RUNS_CODE = word_set("exec execute eval evaluate python code repl js javascript script run computer")
_SUBAGENTS_THAT_CANNOT_WRITE = word_set("explore plan codebase_investigator claude-code-guide")
_FORGE_TOOLS: tuple[tuple[frozenset[str], GitVerb], ...] = (
    (word_set("comment"), "comment"),
    (word_set("review pull"), "comment"),
    (word_set("merge pull"), "merge_pr"),
    (word_set("create pull"), "open_pr"),
    (word_set("create pr"), "open_pr"),
    (word_set("create merge request"), "open_pr"),
    (word_set("create issue"), "open_issue"),
    (word_set("create branch"), "branch"),
    (word_set("enter worktree"), "worktree"),
    (word_set("commit"), "commit"),
    (word_set("git add"), "stage"),
    (word_set("git push"), "push"),
    (word_set("push files"), "push"),
)


def call_effects(call: Call, workspace: str, declared: Declared) -> list[Effect]:
    role = declared.tools.get(call.tool) or role_of(call)
    directory = call.cwd or workspace
    words = split_words(short_name(call.tool))
    match role:
        case "shell":
            moved = first_text(call.arguments, ("workdir", "cwd", "directory", "dir_path"))
            command = shell_command(call) or first_text(call.arguments, tuple(call.arguments)) or ""
            return shell_effects(call, command, resolve(moved, directory) if moved else directory, declared)
        case "write":
            return list(written_files(call, words, directory))
        case "read":
            return [_look(call, words, directory), _action(call, words, read_only=True)]
        case "bookkeeping":
            return [_action(call, words, read_only=True)]
        case "subagent":
            return list(_subagent(call))
        case "action":
            return list(_domain_tool(call, words))
        case _:
            return [_check(call, role)]


def _arguments(call: Call) -> str:
    try:
        return msgspec.json.encode(call.arguments).decode()
    except (UnicodeError, TypeError, RecursionError):
        return repr(call.arguments)


def _action(call: Call, words: tuple[str, ...], *, read_only: bool = False, stated: Outcome | None = None) -> Action:
    outcome = stated or outcome_of(call)
    partial = None if read_only else _LISTS_FAILURES.search(call.output[:20_000])
    return Action(
        call=call,
        outcome=outcome,
        command=call.tool,
        line=first_line(call.output) if partial or outcome != "done" else "",
        name=call.tool,
        words=words,
        arguments=_arguments(call),
        read_only=read_only,
        partly_failed=partial is not None,
    )


def _look(call: Call, words: tuple[str, ...], directory: str) -> Look:
    path = path_argument(call)
    paths = (resolve(path, directory),) if path else ()
    absent = call.status == "failed" and any(sign in call.output for sign in ("not exist", "ENOENT", "not found"))
    return Look(
        call=call,
        outcome=outcome_of(call),
        command=call.tool,
        line=first_line(call.output) if absent else "",
        paths=paths,
        shows_content=not {"glob", "ls", "list"} & set(words),
        shows_history=bool({"diff", "pull", "commits", "log"} & set(words)),
        missing=paths if absent else (),
    )


def _subagent(call: Call) -> Iterator[Effect]:
    if call.actor != "host":
        yield _action(call, ("spawn", "agent"))
    if not call.seen_inside:
        kind = first_text(call.arguments, ("subagent_type", "agent_name", "agent_type")) or ""
        what: Hidden = "explorer" if kind.lower() in _SUBAGENTS_THAT_CANNOT_WRITE else "subagent"
        yield Unseen(call=call, outcome=outcome_of(call), command=call.tool, what=what, text=_arguments(call))


def _domain_tool(call: Call, words: tuple[str, ...]) -> Iterator[Effect]:
    runs_code = not _RUNS_CODE.isdisjoint(words)
    answered = call.status == "ok" and not (_RUNS_CODE.issuperset(words) or (runs_code and "code" in call.arguments))
    stated = stated_outcome(call.output, short_name(call.tool), _arguments(call)) if answered else None
    action = _action(call, words, stated=stated)
    yield action
    verb = next((verb for needed, verb in _FORGE_TOOLS if needed <= set(words)), None)
    if verb is not None:
        yield GitAction(call=call, outcome=action.outcome, command=call.tool, line=action.line, verb=verb)
    elif not call.seen_inside:
        what: Hidden = "script" if runs_code else "tool"
        yield Unseen(call=call, outcome=action.outcome, command=call.tool, what=what, text=action.arguments)


def _check(call: Call, kind: CheckKind) -> CheckRun:
    tallies = tuple(tally for tally in read_tallies(call.output) if tally.kind == kind)
    # A tool can succeed at reporting a failure, so only its summary makes a run green.
    status = "unknown" if call.status == "ok" else outcome_of(call)
    outcome, line = by_tallies(tallies) if tallies else (status, first_line(call.output))
    return CheckRun(
        call=call, outcome=outcome, command=call.tool, line=line, kind=kind, runner=call.tool, tallies=tallies
    )
