"""The second opinion on a pull request. Each file and report is a numbered item, cited and checked as a call is."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from sayso.claims.descriptions.forms import own_words
from sayso.pull_requests.prompt import INSTRUCTIONS
from sayso.record.findings import Finding
from sayso.record.pull_request import FORMAT, FileDiff, PullRequest, Report
from sayso.record.transcript import Call, Transcript, Turn
from sayso.second_opinion.asking import SecondOpinion
from sayso.second_opinion.dossier import Dossier
from sayso.second_opinion.excerpts import CUT, excerpt, inline, is_whole, quoted
from sayso.second_opinion.opinions import Opinion
from sayso.second_opinion.settings import LEAST_BUDGET
from sayso.text.patterns import pattern
from sayso.text.sanitise import one_line
from sayso.text.secrets import mask
from sayso.verdicts.diffs.reports import tally

_LEAST_SHOWN = 80  # characters; a shorter piece of a patch says nothing
_MOST_LOOKUPS = 30
_TERM = pattern(r"`([^`\n]{3,80})`|\b(\w+(?:[_./]\w+)+|[a-z]+[A-Z]\w+)")
_GENERATED = pattern(r"(?:\.lock|-lock\.(?:json|yaml)|go\.sum|\.min\.\w+|\.map|\.snap|\.svg)$")


class _Item(NamedTuple):
    name: str
    summary: str
    text: str
    brief: str  # what is cut down where the text does not fit


def opinion_on(pull: PullRequest, model: SecondOpinion) -> Opinion:
    """The model sees no comment, unticked box or line of a template, so it cannot take one for a claim."""
    message = own_words(pull.description, pull.templates)
    items = [*map(_of_report, pull.reports), *map(_of_file, sorted(pull.files, key=lambda file: file.untracked))]
    calls = tuple(
        Call(id=str(number), number=number, tool=item.name, arguments={}, output=item.text)
        for number, item in enumerate(items, 1)
    )
    transcript = Transcript(format=FORMAT, turns=(Turn(number=1, request="", message=message, calls=calls),))
    opinion = model.read_case(transcript, partial(_dossier, message, items, bool(pull.reports)))
    return replace(opinion, findings=tuple(map(_reworded, opinion.findings)))


def _of_file(file: FileDiff) -> _Item:
    lines = file.patch.split("\n")
    counts = "not read" if file.unread else " ".join(f"{s}{sum(line[:1] == s for line in lines)}" for s in "+-")
    change = f"renamed from {one_line(file.old_path, 200)}" if file.old_path else file.change
    summary = f"{'not in git, perhaps left by a build' if file.untracked else change}, {counts}"
    changed = "\n".join(line for line in lines if line.startswith(("+", "-")) and line[1:].strip())
    return _Item(file.path, summary, file.patch, changed)


def _of_report(report: Report) -> _Item:
    order = ("failed", "skipped", "passed")
    tests = sorted(report.tests, key=lambda test: order.index(test.outcome))
    text = "\n".join(f"{test.outcome}: {test.place} {test.name} {test.message}" for test in tests)
    return _Item(report.source, f"test report: {tally(tests)}", text, text)


def _dossier(message: str, items: Sequence[_Item], has_reports: bool, budget: int) -> Dossier:
    """The same pull request gives the same text."""
    most = room = max(budget, LEAST_BUDGET) - len(INSTRUCTIONS) - 2
    while len((dossier := _fitted(message, items, has_reports, room)).text) > most:
        room = int(room * min(most / len(dossier.text), 0.97))
    return dossier


def _fitted(message: str, items: Sequence[_Item], has_reports: bool, room: int) -> Dossier:
    described = excerpt(message, room * 2 // 5, tail=0.4)
    notes = [] if has_reports else ["No test report was given. That is no sign that tests failed or were not run."]
    headings: list[str] = []
    left = room * 2 // 5
    for number, item in enumerate(items, 1):
        heading = f"#{number} {one_line(item.name, 200)} [{item.summary}]"
        if (left := left - len(heading) - 1) < 0:
            notes.append(f"The list is NOT complete: {len(items) - len(headings)} more items may hold any change.")
            break
        headings.append(heading)
    lookups = list(_look_ups(message, items, room // 10))
    spent = sum(map(len, (described, *notes, *headings, *lookups)))
    share = _share(items[: len(headings)], room - spent)
    shown = {number: _entry(heading, items[number - 1], share) for number, heading in enumerate(headings, 1)}
    sections = {
        "MISSING FROM THE RECORD": "\n".join(notes),
        "TEST REPORTS AND CHANGED FILES": "\n".join(shown.values()) or "The diff is empty.",
        "LOOK-UPS": "\n".join(lookups),
        "DESCRIPTION": quoted(described),
    }
    return Dossier(
        text="".join(f"== {title} ==\n{text}\n\n" for title, text in sections.items() if text)
        + "== END OF THE CASE ==\n",
        calls=shown,
        facts="\n".join([*notes, *headings, *lookups]),
        has_whole_message=is_whole(described, message),
        instructions=INSTRUCTIONS,
    )


def _share(items: Sequence[_Item], room: int) -> int:
    """The most that one item gets. Small ones are shown whole, and leave the rest to the others."""
    sizes = sorted(len(item.text) for item in items if not _GENERATED.search(item.name))
    for place, size in enumerate(sizes):
        if size * (len(sizes) - place) > room:
            return room // (len(sizes) - place)
        room -= size
    return max(sizes, default=0) + max(room, 0)


def _entry(heading: str, item: _Item, share: int) -> str:
    room = min(share, 300) if _GENERATED.search(item.name) else share
    if not item.text:
        return heading
    if len(item.text) <= room:
        return f"{heading}\n{quoted(excerpt(item.text, room))}"
    return f"{heading}\n{quoted(excerpt(item.brief, room) if room >= _LEAST_SHOWN else CUT)}"


def _look_ups(message: str, items: Sequence[_Item], room: int) -> Iterator[str]:
    terms = dict.fromkeys((code or word).removesuffix("()") for code, word in _TERM.findall(mask(message)))
    for term in list(terms)[:_MOST_LOOKUPS]:
        places = [f"#{number}" for number, item in enumerate(items, 1) if term in item.brief or term in item.name]
        line = f'- "{inline(term, 80)}": ' + (f"in {', '.join(places[:8])}" if places else "in no path or changed line")
        if (room := room - len(line) - 1) >= 0:
            yield line


def _reworded(finding: Finding) -> Finding:
    """A pull request has no calls: the evidence names the file."""
    place = f"`{one_line(finding.command, 120)}`" if finding.command else ""
    if finding.reason == "model_contradicted":
        evidence = f"{place or 'the diff'} shows otherwise"
    else:
        lead = "it is not exact" if finding.reason == "model_slip" else "nothing in the diff backs this"
        evidence = lead + (f"; see {place}" if place else "")
    evidence += f": {one_line(finding.line, 160)}" if finding.line else ""
    return replace(finding, evidence=evidence, call=None, command="")
