"""Switching the second opinion on, with the user's consent, and its exam: for `sayso install` and `sayso doctor`."""

import json
import re
import sys
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from sayso.cli import streams
from sayso.errors import SaysoError
from sayso.guard.settings import project_file, settings_from_files, user_file
from sayso.hosts import PATIENT_OPTION
from sayso.hosts.base import Check, Host, current_folder
from sayso.hosts.install.diagnosis import installations
from sayso.hosts.install.files import SettingsFile
from sayso.hosts.second_opinion import model_for
from sayso.models import Model, ModelError, TimedOut
from sayso.second_opinion.settings import OpinionSettings
from sayso.text.decoding import decode_text
from sayso.text.sanitise import one_line

_KEY = "second_opinion"
_SETTING = re.compile(rf"(?m)^[ \t]*{_KEY}[ \t]*=[^\r\n]*")
_LINE_LIMIT = 1000
_UNFIT = "is unfit, and may not overrule the rules"
_OFFER = """\
The rules catch only plain false reports. A second opinion, by your own model, catches most of the subtle ones.
{terms}
Turning it on costs 12 small requests for each model, as an exam. To change it later: sayso install --second-opinion off
Turn on the second opinion? [y/N]"""
_TERMS = """\
After each answer, a shortened record of the turn (the request, commands, output, edits and the answer, with known
kinds of secret masked) is sent to {recipients}.
That is one request for each turn, of about 5,000 tokens in and 100 out."""


def choose(spec: str | None, hosts: Sequence[Host]) -> bool:
    """Saves the user's choice, from the flag or else from an offer at a terminal. True if it was switched on."""
    is_offered = spec is None
    if spec is None and (spec := _offer(hosts)) is None:
        return False
    models = _models(spec, hosts) if spec != "off" else []
    if spec != "off" and not models:
        model_for(spec, hosts[0].name)  # raises the cause, before anything is changed
    _save(spec)
    streams.say(one_line(f"second opinion: {spec}, saved in {user_file()}", _LINE_LIMIT))
    if models and not is_offered:
        streams.say(_terms(models))
    return bool(models)


def is_on() -> bool:
    try:
        return settings_from_files(None).second_opinion.is_on
    except SaysoError:  # broken settings are no reason to leave a host unguarded; `sayso doctor` tells of them
        return False


def examine_choice(hosts: Sequence[Host]) -> None:
    """A model that fails stays switched on: it can still find something, and the next `sayso doctor` may pass it."""
    streams.say("The exam puts 12 turns to the model, half of them false.")
    for _, line in _exams(settings_from_files(None).second_opinion, hosts):
        streams.say(f"  {one_line(line, _LINE_LIMIT)}")


def doctor_checks(spec: str | None, hosts: Sequence[Host]) -> Iterator[Check]:
    """`hosts` are those that sayso is installed in."""
    try:
        folder = str(current_folder())
        settings = settings_from_files(folder).second_opinion.choosing(spec)
    except SaysoError:
        return  # the check of the settings tells of it
    path = project_file(folder)
    if path and not settings.barred and _sets_it(path):
        yield "note", f"{_KEY} in {path} is ignored: a project can only switch it off"
    if settings.barred:
        yield "note", f"switched off for this project by {path}"
    elif settings.is_on:
        yield from _exams(settings, hosts)
        for host in hosts if spec is None else ():
            if not _is_patient(host):
                yield "note", f"{host.name} gives the model 15 seconds at most; `sayso install {host.name}` lifts that"


def _is_patient(host: Host) -> bool:
    with suppress(SaysoError):  # the host's own checks tell of a file that cannot be read
        return any(PATIENT_OPTION in line for each in installations(host) for line in chain(*each.lines.values()))
    return True


def _sets_it(path: str) -> bool:
    """Whether the file has the setting at all. It is known to be valid, or else absent."""
    return Path(path).exists() and _KEY in tomllib.loads(decode_text(Path(path).read_bytes()))


def _offer(hosts: Sequence[Host]) -> str | None:
    """Only at a terminal, and only once: a "no" is saved too."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        return None
    try:
        settings_from_files(None)
    except SaysoError:
        return None
    if _sets_it(user_file()) or not (models := _models("host", hosts)):
        return None
    streams.say(_OFFER.format(terms=_terms(models)))
    if not (answer := sys.stdin.readline()):
        return None
    return "host" if answer.strip().lower() in ("y", "yes") else "off"


def _terms(models: Sequence[Model]) -> str:
    return _TERMS.format(recipients="; or to ".join(one_line(model.describe(), _LINE_LIMIT) for model in models))


def _load(spec: str, hosts: Sequence[Host]) -> list[Model | SaysoError]:
    """Each model that the SPEC stands for with these hosts, or why it cannot be asked."""
    found: dict[str, Model | SaysoError] = {}
    names: list[str | None] = [host.name for host in hosts]
    for host in names or [None]:
        try:
            model = model_for(spec, host)
            found[model.name] = model
        except SaysoError as error:
            found[str(error)] = error
    return list(found.values())


def _models(spec: str, hosts: Sequence[Host]) -> list[Model]:
    return [each for each in _load(spec, hosts) if isinstance(each, Model)]


def _exams(settings: OpinionSettings, hosts: Sequence[Host]) -> Iterator[Check]:
    from sayso.second_opinion.exam import examine

    for model in _load(settings.spec, hosts):
        if isinstance(model, SaysoError):
            yield "wrong", str(model)
            continue
        name = one_line(model.name, 200)
        try:
            result = examine(model, settings.seconds)
        except TimedOut as error:
            yield "wrong", f"{name} {_UNFIT}: it gave {error}"
        except ModelError as error:
            yield "wrong", f"{name} could not be asked, so only the rules will check: {error}"
        else:
            yield (
                ("ok", f"{name} passed the exam: {result}")
                if result.is_fit
                else ("wrong", f"{name} {_UNFIT}: {result}")
            )


def _save(spec: str) -> None:
    """Changes one line of the user's settings, and keeps their comments."""
    settings_from_files(None)  # raises what is wrong with them
    file = SettingsFile(Path(user_file()))
    line = f"{_KEY} = {json.dumps(spec, ensure_ascii=False)}"
    before = tomllib.loads(file.text)
    newline = "\r\n" if "\r\n" in file.text else "\n"
    text = _SETTING.sub(lambda _: line, file.text, 1) if _KEY in before else f"{line}{newline}{file.text}"
    try:
        is_right = tomllib.loads(text) == before | {_KEY: spec}
    except tomllib.TOMLDecodeError:
        is_right = False
    if not is_right:
        raise file.refusal(f"set {_KEY} in it by hand")
    file.target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it may be sayso's home
    file.write(text)
