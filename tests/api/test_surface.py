"""What `import sayso` exposes can never be taken back. A change here is a change of the public API."""

import inspect
import subprocess
import sys

import pytest

import sayso

NAMES = """Activity AutoApprove Card Confirmer Contract ContractResult Decision Finding Guard HeadlessDeny Judge
Judgement OpenEnd ReadBack Report Request Result SaysoError TerminalConfirmer Tool Trace Turn
audit check judge_card
rails"""
SIGNATURES = {
    "check": "messages * tools declared commands workspace second_opinion",
    "judge_card": "card report * workspace messages contract judge declared commands",
    "Guard": (
        "* declared commands workspace write protect contract confirmer trace "
        "mode ignore open_ends on_decision withheld second_opinion"
    ),
    "Guard.turn": "self * tools ticket_open",
    "Turn.review": "self messages * final",
    "Turn.areview": "self messages * final",
    "Turn.call": "self function * id name arguments",
    "Turn.acall": "self function * id name arguments",
    "Turn.activity": "self messages",
    "Contract": "source * workspace",
    "Tool": "name * role read_back confirm",
    "Result": "* verdict findings read_backs open_ends second_opinion second_opinion_error",
    "Decision": (
        "* verdict findings read_backs open_ends second_opinion second_opinion_error "
        "step answer correction notice contract"
    ),
    "Finding": "* kind verdict reason quote evidence call command line by witnessed why start",
    "ReadBack": "* tool arguments receipt holds error",
    "ContractResult": "* outcome shortfalls",
}


def loaded_by(code):
    program = f"import sys; before = set(sys.modules); {code}; print(*set(sys.modules) - before)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_names_are_pinned_and_all_load():
    assert sayso.__all__ == NAMES.split()
    assert all(getattr(sayso, name) and name in dir(sayso) for name in sayso.__all__)
    assert not hasattr(sayso, "GuardSession")


@pytest.mark.parametrize(("name", "expected"), SIGNATURES.items())
def test_signature_is_pinned(name, expected):
    owner, _, method = name.partition(".")
    target = getattr(getattr(sayso, owner), method) if method else getattr(sayso, owner)
    parameters = inspect.signature(target).parameters.values()
    keywords = [each.name for each in parameters if each.kind is each.KEYWORD_ONLY]
    positional = [each.name for each in parameters if each.name not in keywords]
    assert [*positional, *(["*"] if keywords else []), *keywords] == expected.split()


def test_classes_have_no_other_public_members():
    members = {
        kind.__name__: " ".join(name for name in dir(kind) if not name.startswith("_"))
        for kind in (sayso.Guard, sayso.Turn, sayso.Contract)
    }
    assert members == {
        "Guard": "turn",
        "Turn": "acall activity areview call review",
        "Contract": "aevaluate briefing evaluate",
    }


def test_importing_the_package_loads_nothing_else():
    assert loaded_by("import sayso") == {"sayso"}


def test_the_whole_surface_loads_no_framework_server_or_dbos():
    packages = {name.partition(".")[0] for name in loaded_by("from sayso import *")}
    heavy = "agents langchain langgraph pydantic_ai claude_agent_sdk dbos flask starlette uvicorn werkzeug"
    assert packages.isdisjoint(heavy.split())
