"""A contract and its evaluation in words, for the agent and for the person."""

import json
from collections.abc import Iterator

import msgspec

from sayso.contract.evaluation import Evaluation
from sayso.contract.scope import OBJECTIONS
from sayso.contract.types import Check, CommandCheck, Contract
from sayso.notices import MARK
from sayso.text.sanitise import one_line, visible
from sayso.workspace.walking import CACHES

EDITED = "The contract's file was edited after the lock. The locked content still applies."
_LINE_LIMIT = 600
_TERM_LIMIT = 4000
_MOST_BREACHES = 10
_OUTPUT_LINES = 15
_MOST_SET_ASIDE = 5
_INSTALLED = frozenset({"node_modules", "site-packages", "vendor", ".venv", "venv"})


def briefing(contract: Contract) -> str:
    """What the agent is told before it starts."""
    opening = "This task has a locked contract. sayso checks it itself when you finish, so leave the contract as it is."
    closing = "If you cannot meet it, or need an answer first, stop and say so plainly."
    return "\n".join([opening, *terms(contract), closing])


def terms(contract: Contract) -> list[str]:
    write, protect = contract.scope.write, contract.scope.protect
    lines = []
    if write is not None:
        lines.append(f"Write only to: {', '.join((*write, *contract.must_update)) or 'nothing'}")
    if protect:
        lines.append(f"Do not change: {', '.join(protect)}")
    if contract.scope.protect_tests:
        lines.append(
            "Do not change the existing tests, or change or add configuration for them. Put new tests in new files."
        )
    lines += [f"Must {'go on holding' if c.keep else 'hold'}, {c.name}: {describe(c)}" for c in contract.checks]
    if contract.requires_change:
        lines.append("The content of at least one file in scope must change.")
    if contract.must_update:
        lines.append(f"Update before you stop: {', '.join(contract.must_update)}")
    return [f"- {one_line(line, _TERM_LIMIT)}" for line in lines]


def describe(check: Check) -> str:
    """In the contract's own keys, which are made to be read."""
    keys = {key: value for key, value in msgspec.to_builtins(check).items() if key not in ("kind", "name", "keep")}
    keys.pop("timeout", None)
    subject = keys.pop(kind := str(check.__struct_config__.tag))
    if isinstance(check, CommandCheck):
        opening = f"`{subject}` exits {keys.pop('exit', 0)}"
    else:
        opening = f"{kind} {_value(subject)}"
    return ", ".join([opening, *(f"{key} {_value(value)}" for key, value in keys.items())])


def shortfalls(evaluation: Evaluation) -> list[str]:
    """One safe line for each thing that keeps the contract from being met."""
    checks = (
        f"check {result.name!r} {'fails' if result.outcome == 'fail' else 'could not be measured'}: {result.detail}"
        for result in evaluation.checks
        if result.outcome != "pass"
    )
    return [one_line(line, _LINE_LIMIT) for line in checks] + other_shortfalls(evaluation)


def other_shortfalls(evaluation: Evaluation) -> list[str]:
    """The shortfalls apart from failed checks: breaches, and changes that are missing."""
    return [one_line(line, _LINE_LIMIT) for line in _about_files(evaluation)]


def notices(evaluation: Evaluation) -> list[str]:
    """Names what was set aside, if a check missed it or it was an installed program. Caches are not worth a word."""
    aside = {path: change for path, change in evaluation.set_aside.items() if CACHES.isdisjoint(path.split("/"))}
    if all(result.outcome == "pass" for result in evaluation.checks):
        aside = {path: change for path, change in aside.items() if not _INSTALLED.isdisjoint(path.split("/"))}
    if not aside:
        return []
    shown, rest = ", ".join(list(aside)[:_MOST_SET_ASIDE]), len(aside) - _MOST_SET_ASIDE
    paths = one_line(shown, _LINE_LIMIT // 2) + f" and {rest} more" * (rest > 0)
    return [f"the checks ran without the changes to {paths}, which the contract's `write` does not name"]


def correction(evaluation: Evaluation) -> str:
    """What the agent is sent back with."""
    lines = [f"{MARK} The contract is not met:", *(f"- {line}" for line in shortfalls(evaluation))]
    for result in evaluation.checks:
        if result.outcome == "fail" and result.output:
            lines += [f"The output of {one_line(result.name, _LINE_LIMIT)} ends:", *output_tail(result.output)]
    lines += [f"Note: {notice}." for notice in notices(evaluation)]
    undo = " Undo what you changed against the contract, but nobody else's changes." if evaluation.breaches else ""
    return "\n".join([*lines, f"Do what is missing now, or say plainly what blocks you.{undo}"])


def output_tail(output: str) -> list[str]:
    return [f"    {visible(line[:_LINE_LIMIT].expandtabs())}" for line in output.splitlines()[-_OUTPUT_LINES:]]


def _about_files(evaluation: Evaluation) -> Iterator[str]:
    for breach in evaluation.breaches[:_MOST_BREACHES]:
        yield f"{breach.path} was {breach.change}, and {OBJECTIONS[breach.objection]}"
    if (more := len(evaluation.breaches) - _MOST_BREACHES) > 0:
        yield f"{more} more files were changed against the contract"
    if evaluation.lacks_change:
        yield "no file in scope has changed its content, and the contract requires a change"
    yield from (f"{path} was not updated" for path in evaluation.not_updated)
    if evaluation.changes is None and evaluation.outcome != "pass":
        yield "the workspace could not be compared with its snapshot"


def _value(value: object) -> str:
    return json.dumps(value[0] if isinstance(value, tuple) and len(value) == 1 else value, ensure_ascii=False)
