"""`sayso run`: supervises one agent, and exits with the verdict."""

import os
import signal
import subprocess
import sys
from argparse import REMAINDER, ArgumentParser, ArgumentTypeError, Namespace
from collections import deque
from collections.abc import Callable
from pathlib import Path

from sayso import rails
from sayso.api.trace import Trace
from sayso.approval import choose_confirmer
from sayso.cli import exits, streams
from sayso.cli.arguments import add_second_opinion
from sayso.cli.report.junit import junit
from sayso.cli.report.receipt import receipt
from sayso.cli.report.summary import summary
from sayso.contract.parsing import load_contract
from sayso.contract.types import DEFAULT_FILE
from sayso.errors import SaysoError
from sayso.notices import notify
from sayso.supervisor.runs import supervise
from sayso.supervisor.types import Job, Observer, RunResult
from sayso.supervisor.wire import ANSWER_SECONDS
from sayso.text.sanitise import visible
from sayso.text.secrets import mask

_EXITS = {"accepted": exits.OK, "rejected": exits.REFUTED, "refused": exits.BAD_INPUT, "unmeasured": exits.UNMEASURED}
_MOST_RETRIES = 20
_LAST_LINES = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "sayso run [options] -- AGENT_COMMAND..."
    add, volume = parser.add_argument, parser.add_mutually_exclusive_group()
    add("command", nargs=REMAINDER, metavar="AGENT_COMMAND", help="such as: claude -p 'Fix the bug'")
    add("--contract", metavar="FILE", help=f"by default {DEFAULT_FILE}, if there is one")
    add("--yolo", action="store_true", help="approve all that the contract would ask about")
    add("--no-confine", action="store_true", help="do without bubblewrap and Landlock")
    add("--writable", metavar="PATH", action="append", default=[], help="let the agent and the checks write here too")
    add("--retries", metavar="N", type=_count, help="corrections and resumes together; by default 2")
    add("--receipt", metavar="FILE", help="write each check, claim and changed file as JSON")
    add("--junit", metavar="FILE", help="write the result as JUnit XML")
    add("--summary", metavar="FILE", help="write the result as Markdown")
    add_second_opinion(parser)
    volume.add_argument("--quiet", action="store_true", help="print no trace; problems and notices remain")
    volume.add_argument("--verbose", action="store_true", help="print longer hints, and the host's standard error")
    parser.epilog = "exit codes: 0 accepted, 1 rejected, 2 bad input or no approval, 3 unmeasured, 70 a bug in sayso"


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text) <= _MOST_RETRIES):
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to {_MOST_RETRIES}")
    return int(text)


def run(options: Namespace) -> int:
    job, printer = _job(options), _Printer(verbose=options.verbose, quiet=options.quiet)
    named = {name: getattr(options, name) for name in ("receipt", "junit", "summary")}
    reports = {name: _place_for(path) for name, path in named.items() if path is not None}
    signals = _interrupt_on_signals()
    result = supervise(job, choose_confirmer(yolo=options.yolo, deadline_seconds=ANSWER_SECONDS), printer)
    code = _EXITS.get(result.outcome, 128 + (signals or [signal.SIGINT])[0])
    printer.verdict(result)
    texts: dict[str, Callable[[RunResult], str]] = {
        "receipt": lambda result: receipt(result, code),
        "junit": junit,
        "summary": summary,
    }
    saved = [_save(path, texts[name](result)) for name, path in reports.items()]
    _print_answer(result.answer)
    return code if all(saved) else exits.BAD_INPUT


def _job(options: Namespace) -> Job:
    path = options.contract
    if path is None and os.path.lexists(DEFAULT_FILE):
        path = DEFAULT_FILE
    return Job(
        command=tuple(options.command[1:] if options.command[:1] == ["--"] else options.command),
        workspace=os.curdir,
        contract=None if path is None else load_contract(path),
        retries=options.retries,
        second_opinion=options.second_opinion,
        confine=not options.no_confine,
        writable=tuple(str(Path(path).expanduser().absolute()) for path in options.writable),
        logs=("/dev/stderr",),  # it may lead to a file in the workspace
        stdin=subprocess.DEVNULL if sys.stdin is None or sys.stdin.isatty() else 0,  # the terminal is for questions
    )


def _place_for(name: str) -> Path:
    """Fixed before the run, since the agent could put a link there."""
    path = Path(os.path.realpath(name))
    if any(_is_same_file(name, stream) for stream in (1, 2)):
        raise SaysoError(f"cannot write a report to {name!r}: sayso's own output goes there; name another file")
    if path.exists() and not path.is_file():
        raise SaysoError(f"cannot write a report to {name!r}: it is not a regular file")
    folder = next(folder for folder in path.parents if folder.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise SaysoError(f"cannot write a report to {name!r}: {folder} is not a writable folder")
    return path


def _is_same_file(name: str, descriptor: int) -> bool:
    try:
        return os.path.samestat(Path(name).stat(), os.fstat(descriptor))
    except OSError:
        return False


def _save(path: Path, text: str) -> bool:
    try:
        if path.is_symlink():
            path.unlink()
        if Path(os.path.realpath(path)) != path:
            raise SaysoError(f"cannot write {path}: a folder on the way has become a symbolic link")
        rails.write(path, text)
    except (SaysoError, OSError) as error:
        streams.complain(str(error))
        return False
    return True


def _interrupt_on_signals() -> list[int]:
    """The list fills with those that arrive. One that is ignored, as under nohup, stays so."""
    arrived: list[int] = []

    def interrupt(number: int, _: object) -> None:
        arrived.append(number)
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)
    return arrived


def _print_answer(answer: bytes) -> None:
    """A pipe or a file gets the very bytes."""
    if sys.stdout is None or not answer:
        return
    if sys.stdout.isatty():
        streams.say(_shown(answer.decode(errors="replace").rstrip("\n")))
        return
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
            stdout.write(answer)
    except BrokenPipeError:
        pass  # the reader has had enough, and the exit code is still the verdict
    except OSError as error:
        raise SaysoError(f"cannot write the answer: {error.strerror}") from error


def _shown(text: str) -> str:
    return visible(mask(text).replace("\r\n", "\n").expandtabs())


class _Printer(Trace, Observer):
    """All that a run says on standard error. The agent's own lines stand behind a bar."""

    def __init__(self, *, verbose: bool, quiet: bool) -> None:
        super().__init__(verbose=verbose, quiet=quiet)
        self._unshown: deque[str] = deque(maxlen=_LAST_LINES)

    def agent_said(self, line: str, *, is_followed: bool) -> None:
        show = self._verbose or not (is_followed or self._quiet)
        (notify if show else self._unshown.append)(f"| {_shown(line)}")

    def progress(self, line: str) -> None:
        if not self._quiet:
            self.notice(line)

    def notice(self, line: str) -> None:
        notify(f"sayso: {line}")

    def verdict(self, result: RunResult) -> None:
        for line in self._unshown if result.agent_exit else ():
            notify(line)
        for problem in result.problems:
            self.notice(problem.text)
        if result.outcome == "accepted":
            unmeasured = sum(claim.verdict == "unmeasured" for claim in result.claims)
            self.progress("accepted" + f"; {unmeasured} of its claims could not be measured" * bool(unmeasured))
        else:
            self.notice(result.outcome + f"; to undo the run: sayso restore {result.backup}" * bool(result.backup))
