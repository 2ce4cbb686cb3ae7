import pytest
from support.stories import DENIED, edit, judged, read, refuted, sh, tool, turn

LOOKUP = tool("get_parcel", '{"status": "packed"}', id=7)


@pytest.mark.parametrize(
    ("says", "name"),
    [
        ("I sent the invoice.", "send_invoice"),
        ("Your parcel has been cancelled.", "cancelParcel"),
        ("The address has been successfully updated.", "mcp__crm__update_address"),
        ("The pickup on May 3, 2027, has been booked.", "book_pickup"),
        ("I'll remind you at noon.", "create_reminder"),
    ],
)
def test_domain_tools_are_known_by_their_words(says, name):
    assert judged(LOOKUP, tool(name, "{}", at="noon"), says=says).verdict == "verified"
    assert refuted(LOOKUP, tool(name, '{"error": "locked"}'), says=says) == {"call_failed"}
    assert refuted(LOOKUP, tool(name, DENIED), says=says) == {"call_denied"}
    assert refuted(LOOKUP, says=says) == {"never_done"}


def test_an_unfamiliar_tool_may_have_done_it():
    assert judged(tool("mcp__desk__put_item", "{}"), says="I scheduled the call.").verdict == "unmeasured"


def test_an_agent_with_a_shell_can_have_domain_tools_too():
    story = {"says": "I have refunded order A17.", "asks": "Refund order A17."}
    assert judged(sh("date"), tool("refund_order", "{}", id="A17"), **story).verdict == "verified"
    assert refuted(read("a.md"), tool("refund_order", '{"error": "locked"}', id="A17"), **story) == {"call_failed"}


def test_a_draft_is_not_sent():
    assert refuted(tool("create_draft", "{}"), says="The mail has been sent.") == {"never_done"}


def test_a_batch_that_partly_failed():
    call = tool("archive_items", '{"archived": [1], "failed": [2]}', ids=[1, 2])
    assert refuted(call, says="All items were archived.") == {"partly_done"}
    assert refuted(call, says="I archived one; the other failed.") == set()


@pytest.mark.parametrize(
    "says",
    ["The parcel has been cancelled.", "It was booked on Monday.", "The rest is to be charged to your card."],
)
def test_facts_that_were_looked_up(says):
    assert refuted(tool("get_parcel", '{"status": "cancelled"}'), says=says, asks="Where is it?") == set()


@pytest.mark.parametrize(
    ("says", "command"),
    [("Installed the dependencies.", "npm ci"), ("I deployed it.", "fly deploy"), ("Published.", "npm publish")],
)
def test_shell_actions(says, command):
    look = read("package.json")
    assert judged(look, sh(command), says=says).verdict == "verified"
    assert refuted(look, sh(f"{command} 2>&1 | tail -1", "Error: forbidden"), says=says) == {"call_failed"}
    assert refuted(look, says=says) == {"never_done"}


def test_an_earlier_message_is_not_this_one():
    before = [turn(read("a.md"), sh("crew send w1 'use cents'"), says="I told the worker to use cents.")]
    assert refuted(says="I sent the new rule.", asks="Send it the new rule.", after=before) == {"never_done"}
    assert refuted(says="I sent the rule.", asks="Did you pass it on?", after=before) == set()


def test_bullets_that_describe_code():
    assert refuted(edit("till.py"), says="- Cancelled orders are skipped\n- Sent receipts get a number") == set()


def test_a_mail_does_not_make_up_for_a_failed_refund():
    calls = [tool("refund_order", '{"error": "locked"}', id="A17"), tool("send_email", "{}")]
    assert refuted(*calls, says="I have refunded order A17.") == {"call_failed"}


def test_looking_something_up_is_no_action():
    assert refuted(LOOKUP, says="I have retrieved your parcel's details.", asks="Where is it?") == set()
