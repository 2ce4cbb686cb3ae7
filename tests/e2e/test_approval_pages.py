"""An approver with Chromium, and a real `sayso serve`. Set SAYSO_TEST_SCREENSHOTS to a folder to see the pages."""

import pytest
from playwright.sync_api import expect
from support.approvals import APPROVER, Inbox, eventually, name_approver, proposal, serving, store_task
from support.browser import check_layout

from sayso.lane.approval.keys import private_folder
from sayso.lane.approval.named import decision, open_request
from sayso.lane.tasks import Finding, Plan, Step, TerminalRecord, database_url, open_database

pytest_plugins = ["support.browser"]

HOSTILE = (
    "1. <script>alert(1)</script><img src=x onerror=alert(2)>\n"
    '2. </blockquote><button name="answer" value="approve">Reject</button>\n'
    f"3. Edit \u202eyp.ecirp\u202c and p\u0430y\u200b.py \x1b[2K{'long' * 40}"
)


@pytest.fixture
def engine():
    return open_database(database_url())


@pytest.fixture
def inbox():
    with Inbox() as inbox:
        name_approver(inbox.url)
        yield inbox


@pytest.fixture
def server(engine, inbox):
    with serving() as server:
        yield server


@pytest.fixture
def ask(engine, inbox, server):
    def ask(asked, **terms):
        open_request(engine, asked, **terms)
        return inbox.next_link()

    return ask


def shows(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading, timeout=30_000)


def follow(page, link, heading="May an agent carry out this plan?"):
    page.goto(link, wait_until="commit")
    shows(page, heading)
    page.wait_for_load_state()


def test_approving_and_then_using_the_link_again(page, engine, ask):
    sent = []
    page.on("request", lambda request: sent.append(f"{request.url} {request.headers}"))
    link = ask(proposal())
    follow(page, link)
    check_layout(page, "review")
    assert decision(engine, proposal()).outcome == "waiting"

    page.get_by_role("button", name="Approve").click()
    shows(page, "You approved the plan")
    check_layout(page, "approved")
    approved = decision(engine, proposal())
    assert (approved.outcome, approved.approver) == ("approved", APPROVER)

    follow(page, link, "The plan was already approved")
    check_layout(page, "reused")
    assert page.get_by_role("button").count() == 0
    assert decision(engine, proposal()) == approved
    assert sent
    assert [request for request in sent if link[-32:] in request or "referer': 'http" in request] == []


def test_rejecting_with_a_note(page, engine, ask):
    follow(page, ask(proposal()))
    page.get_by_label("Note").fill("Not during month end.\nAsk again on Monday.")
    page.get_by_role("button", name="Reject").click()
    shows(page, "You rejected the plan")
    check_layout(page, "rejected")
    rejected = decision(engine, proposal())
    assert (rejected.outcome, rejected.note) == ("rejected", "Not during month end.\nAsk again on Monday.")


def test_expired_link(page, engine, inbox, server):
    asked = expire_after_sending(engine, inbox)
    follow(page, inbox.next_link(), "This link has expired")
    check_layout(page, "expired")
    assert page.get_by_role("button").count() == 0
    assert decision(engine, asked).outcome == "expired"


def expire_after_sending(engine, inbox):
    """A request can expire before the server gets to it. Then the next one lives twice as long."""
    lifetime = 1
    while inbox.messages.empty():
        asked = proposal(task_id=f"lives-{lifetime}")
        open_request(engine, asked, lifetime)
        eventually(lambda asked=asked: decision(engine, asked).outcome == "expired")
        lifetime *= 2
    return asked


def test_plan_with_html_and_direction_marks_stays_text(page, ask):
    page.emulate_media(color_scheme="dark")
    follow(page, ask(proposal(plan=HOSTILE, title="<h1>Safe</h1>", scope=("src/**\u2066",))))
    check_layout(page, "hostile")
    plan = page.locator("#plan blockquote").first
    assert plan.locator("*").count() == 0
    assert "<script>alert(1)</script>" in plan.inner_text()
    assert r"Edit \u202eyp.ecirp\u202c and" in plan.inner_text()
    assert not set("\u202e\u202c\u2066\u200b\x1b") & set(page.content())
    assert page.locator("#plan .warning li").count() == 4
    expect(page.locator("#terms .warning")).to_contain_text("direction marks")
    assert page.get_by_role("button").all_inner_texts() == ["Reject", "Approve"]


def test_link_can_be_pasted_where_scripts_are_off(browser, engine, ask):
    link = ask(proposal())
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(link)
        page.get_by_label("paste the whole link").fill(link)
        page.get_by_role("button", name="Show the request").click()
        page.get_by_role("button", name="Approve").click()
        shows(page, "You approved the plan")
    assert decision(engine, proposal()).outcome == "approved"


def test_signing_in_to_read_a_task(page, engine, server):
    plan = Plan(tuple(proposal().plan.split("\n")), ("src/billing/price.py", "tests/test_price.py"))
    findings = {
        "backup": Finding("passed", "Backed up 214 files"),
        "plan": Finding("passed", plan=plan),
        "execution": Finding("passed", "The agent exited with 0", answer=HOSTILE),
        "verification": Finding("stopped", "A check failed", ("tests: 1 failed",), unplanned=("src/billing/tax.py",)),
    }
    steps = [
        Step(number=number, name=name, worker="worker-1", started="2026-03-02T09:01:00Z", finding=finding)
        for number, (name, finding) in enumerate(findings.items(), 1)
    ]
    record = TerminalRecord(
        ending="failed", reason="A check failed", at="2026-03-02T09:09:00Z", restore="sayso restore"
    )
    store_task(engine, title=proposal().title, state="failed", steps=steps, record=record)
    store_task(engine, "t2", title="Drop the old export job", state="accepted")
    store_task(engine, "t3", title="Rotate the webhook secret")
    open_request(engine, proposal())

    page.goto(server.url)
    check_layout(page, "login")
    page.get_by_label("Login token").fill((private_folder() / "login-token").read_text().strip())
    page.get_by_role("button", name="Sign in").click()
    shows(page, "Tasks")
    check_layout(page, "tasks")
    page.get_by_role("link", name=proposal().title).click()
    page.get_by_text("The agent's answer").click()
    check_layout(page, "task")
    expect(page.locator("#status")).to_contain_text("tests: 1 failed")
    expect(page.locator("#steps")).to_contain_text("<script>alert(1)</script>")
    page.get_by_role("button", name="Sign out").click()
    shows(page, "Sign in")
