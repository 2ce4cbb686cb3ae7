from importlib import import_module

import pytest

from sayso.lane.approval import named, proposals
from sayso.supervisor import types


def test_released_paths_lead_to_the_very_same_objects():
    terms = import_module("sayso.supervisor.terms")
    assert (terms.Job, terms.Result) == (types.Job, types.RunResult)
    assert import_module("sayso.approval.proposals").Decision is proposals.ApprovalDecision
    assert import_module("sayso.approval.named").open_request is named.open_request
    assert import_module("sayso.contract.terms").Contract is import_module("sayso.contract.types").Contract


def test_a_path_that_never_existed_is_still_not_found():
    with pytest.raises(ModuleNotFoundError):
        import_module("sayso.supervisor.nothing")
