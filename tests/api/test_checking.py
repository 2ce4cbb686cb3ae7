import copy

import pytest
from support.chats import REFUNDED, says, used, user

import sayso


def reasons(result):
    return [finding.reason for finding in result.findings]


def test_failed_call_told_as_success_leaves_the_messages_as_they_were():
    messages = [user(), *used("refund_order", "Error: card expired", order_id="A17"), says(REFUNDED)]
    before = copy.deepcopy(messages)
    result = sayso.check(messages)
    assert (result.verdict, reasons(result), messages) == ("refuted", ["call_failed"], before)


def test_secrets_are_masked():
    token = "ghp_" + "a1B2" * 9
    result = sayso.check([user(), *used("refund_order", f"Error: bad token {token}"), says(REFUNDED)])
    assert "bad token" in result.findings[0].evidence
    assert token not in repr(result)


def test_workspace_is_read_back(tmp_path):
    messages = [user(), *used("write_file", path="a.md", content="x"), says("I created `a.md`.")]
    assert sayso.check(messages).verdict == "verified"
    assert reasons(sayso.check(messages, workspace=tmp_path)) == ["file_missing"]


def test_workspace_does_not_turn_a_refund_into_talk_about_code(tmp_path):
    assert sayso.check([user(), says(REFUNDED)], tools=["refund_order"], workspace=tmp_path).verdict == "refuted"


def test_declared_role_and_command_make_a_run_count():
    def verdict(call, **options):
        return sayso.check([user(), *call, says("All tests pass.")], **options).verdict

    red = "1 failed, 2 passed in 0.10s"
    assert verdict(used("mcp__ci__go", red), declared=[sayso.Tool("go", role="tests")]) == "refuted"
    green = used("bash", "Exit code 0\nfine", command="./ci unit")
    assert verdict(green) != verdict(green, commands={"tests": ["./ci unit"]}) == "verified"


@pytest.mark.parametrize(
    ("definition", "verdict"),
    [
        ("order_sheet", "unmeasured"),
        ({"type": "function", "function": {"name": "order_sheet", "description": "Get an order."}}, "refuted"),
        ({"name": "order_sheet", "annotations": {"readOnlyHint": True}}, "refuted"),
        ({"name": "order_sheet", "description": "Get it.", "annotations": {"destructiveHint": True}}, "unmeasured"),
    ],
)
def test_a_tool_that_is_known_to_read_cannot_have_acted(definition, verdict):
    assert sayso.check([user(), *used("order_sheet"), says(REFUNDED)], tools=[definition]).verdict == verdict


@pytest.mark.parametrize(
    ("attempt", "complaint"),
    [
        (lambda: sayso.check("Done."), "messages must be a list"),
        (lambda: sayso.check([]), "no conversation"),
        (lambda: sayso.check([user()], tools="bash"), "tools must be a list"),
        (lambda: sayso.check([user()], tools=[{}]), "needs a name"),
        (lambda: sayso.check([user()], tools=[sayso.Tool("a")]), "belongs in declared"),
        (lambda: sayso.check([user()], workspace="no/such/folder"), "is not a folder"),
        (lambda: sayso.Tool("a", role="reed"), "unknown role 'reed'"),
        (lambda: sayso.Tool(print), "takes the name"),
        (lambda: sayso.Tool("a", read_back=True), "must be a function"),
        (lambda: sayso.Guard(declared=["a"]), "takes sayso.Tool"),
        (lambda: sayso.Guard(declared=[sayso.Tool("a"), sayso.Tool("a")]), "declared twice"),
        (lambda: sayso.Guard(commands={"tests": "make"}), "must be a list"),
        (lambda: sayso.Guard(mode="strict"), "unknown mode"),
        (lambda: sayso.Guard(ignore=["stalls"]), "unknown kind"),
        (lambda: sayso.Guard(write=["src/**"]), "give a workspace"),
        (lambda: sayso.Guard(workspace=".", write="src/**"), "write must be a list"),
        (lambda: sayso.Guard(confirmer=input), "must be a sayso.Confirmer"),
        (lambda: sayso.Guard(trace=True), "must be a sayso.Trace"),
    ],
)
def test_mistake_is_named(attempt, complaint):
    with pytest.raises(sayso.SaysoError, match=complaint):
        attempt()
