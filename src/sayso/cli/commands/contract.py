"""`sayso contract`: locks, unlocks, verifies and shows a contract, with no agent involved."""

import json
import os
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

import msgspec

from sayso.cli import exits, streams
from sayso.contract import wording
from sayso.contract.evaluation import evaluate, is_edited
from sayso.contract.locking import Lock, LockRefused, lock_contract, release
from sayso.contract.parsing import load_contract
from sayso.contract.saving import load_lock, remove_lock, save_leftovers, save_lock
from sayso.contract.tickets import Ticket, find_ticket
from sayso.contract.types import DEFAULT_FILE, CheckResult
from sayso.errors import SaysoError
from sayso.guard.tickets import CHECKING_SECONDS
from sayso.text.sanitise import visible
from sayso.text.secrets import mask_values

_EXITS = {"pass": exits.OK, "fail": exits.REFUTED, "unmeasured": exits.UNMEASURED}
_VERDICTS = {"pass": "is met", "fail": "is not met", "unmeasured": "could not be measured"}
_STATES = {
    "unlocked": "Not locked.",
    "open": "The next conversation here takes the ticket.",
    "taken": "A conversation holds the ticket.",
    "met": "The ticket was met, and is closed.",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("lock", "unlock", "verify", "show"))
    parser.add_argument("--contract", metavar="FILE", help=f"by default {DEFAULT_FILE} in the workspace")
    parser.add_argument("--workspace", default=os.curdir, metavar="DIR", help="by default the current folder")
    parser.add_argument("--json", action="store_true", help="for verify and show: print one JSON object")


def run(options: Namespace) -> int:
    if options.json and options.action in ("lock", "unlock"):
        raise SaysoError("--json goes with verify and show")
    if not os.path.isdir(options.workspace):
        raise SaysoError(f"the workspace {options.workspace} is not a folder")
    return {"lock": _lock, "unlock": _unlock, "verify": _verify, "show": _show}[options.action](options)


def _lock(options: Namespace) -> int:
    try:
        lock = lock_contract(load_contract(_file(options)), options.workspace, exclusive=False)
    except LockRefused as refusal:
        _say(_result_lines(refusal.results))
        streams.complain(f"nothing was locked: {refusal}")
        return exits.UNMEASURED if refusal.unmeasured else exits.BAD_INPUT
    try:
        save_lock(lock)
    except SaysoError:
        release(lock)
        raise
    _say([f"Locked for {visible(lock.scope.root)}. {_STATES['open']}", *wording.terms(lock.contract)])
    for notice in lock.notices:
        streams.complain(notice)
    if (seconds := sum(result.seconds for result in lock.proof)) > CHECKING_SECONDS / 2:
        streams.complain(f"the checks take {seconds:.0f} s, which a hook may not have; `sayso run` has no such limit")
    return exits.OK


def _unlock(options: Namespace) -> int:
    if ticket := find_ticket(options.workspace):
        remove_lock(ticket)
    streams.say("Unlocked." if ticket else "No contract is locked here.")
    return exits.OK


def _verify(options: Namespace) -> int:
    ticket = find_ticket(options.workspace)
    if ticket is None:
        raise SaysoError("no contract is locked here; run `sayso contract lock` before the work begins")
    lock = _chosen_lock(ticket, options)
    evaluation = evaluate(lock)
    save_leftovers(ticket, lock)
    if options.json:
        streams.say(json.dumps(msgspec.to_builtins(evaluation)))
    else:
        others = [f"{evaluation.outcome:<10} {line}" for line in wording.other_shortfalls(evaluation)]
        edited = [wording.EDITED] if evaluation.contract_edited else []
        _say([*_result_lines(evaluation.checks), *others, *edited, f"The contract {_VERDICTS[evaluation.outcome]}."])
    return _EXITS[evaluation.outcome]


def _show(options: Namespace) -> int:
    ticket = find_ticket(options.workspace)
    lock = _chosen_lock(ticket, options) if ticket else None
    contract = lock.contract if lock else load_contract(_file(options))
    state = "unlocked" if not ticket else "met" if ticket.is_met() else "taken" if ticket.owner() else "open"
    edited = lock is not None and is_edited(lock)
    locked_at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(lock.locked_at)) if lock else None
    if options.json:
        facts = {"state": state, "locked_at": locked_at, "contract_edited": edited}
        streams.say(json.dumps({**facts, "contract": mask_values(msgspec.to_builtins(contract))}))
    else:
        heading = f"Locked at {locked_at} for {visible(lock.scope.root)}. " if lock else ""
        _say([heading + _STATES[state], *wording.terms(contract), *([wording.EDITED] if edited else [])])
    return exits.OK


def _file(options: Namespace) -> str:
    return str(options.contract or os.path.normpath(os.path.join(options.workspace, DEFAULT_FILE)))


def _chosen_lock(ticket: Ticket, options: Namespace) -> Lock:
    lock = load_lock(ticket)
    if options.contract and os.path.realpath(options.contract) != lock.scope.contract:
        raise SaysoError(f"the contract that is locked here is {lock.scope.contract}, not {options.contract}")
    return lock


def _result_lines(results: Iterable[CheckResult]) -> Iterable[str]:
    for result in results:
        yield f"{result.outcome:<10} {visible(result.name)}: {result.detail}"
        if result.outcome != "pass":
            yield from wording.output_tail(result.output)


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        streams.say(line)
