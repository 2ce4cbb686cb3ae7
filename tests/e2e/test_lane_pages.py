"""What the lane's pages and `sayso task` say of real tasks, in Chromium behind nginx with TLS.

One server and one set of tasks serve all cases. Set SAYSO_TEST_SCREENSHOTS to a folder to see the pages.
"""

import json
import re
import shlex
import time
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from support.approvals import APPROVER, Inbox, name_approver, serving
from support.browser import check_layout
from support.command_line import sayso
from support.homes import use_home
from support.lane import DONE, GATE, PLAN, REVIEW, SUMMARY, WORK, Lane, says, until
from support.proxy import free_port, tls_proxy

from sayso.lane import changes, display
from sayso.lane.approval.keys import private_folder
from sayso.lane.status import overview_of

pytest_plugins = ["support.browser"]

ASKS = f'approver = "{APPROVER}"'
ONCE = "resumes = 0"
SECRET = "ghp_" + "a1B2" * 9
WARNING = "WARNING: it also drops the customers table."
EVERYDAY = "Wait 5\u03bcs for 👨\u200d👩\u200d👧 and 葛\U000e0100城."
MOMENT = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC"
QUESTION = "May an agent carry out this plan?"


@pytest.fixture(scope="module")
def fresh_home(tmp_path_factory):
    """One home for the whole module, in place of one for each test."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        yield use_home(tmp_path_factory.mktemp("home"), monkeypatch)


@pytest.fixture(scope="module")
def site(fresh_home, tmp_path_factory):
    """A worker, and `sayso serve` behind the proxy, under a path."""
    folder, port = tmp_path_factory.mktemp("site"), free_port()
    lane, url = Lane(folder), f"https://127.0.0.1:{port}/lane"
    with Inbox() as inbox:
        name_approver(inbox.url, public_url=url)
        try:
            lane.worker()
            with serving() as server, tls_proxy(folder / "nginx", port, server.url) as access_log:
                yield SimpleNamespace(lane=lane, inbox=inbox, url=url, access_log=access_log)
        finally:
            lane.close()


@pytest.fixture(scope="module")
def browser_options():
    return {"ignore_https_errors": True}  # the proxy's certificate is our own


@pytest.fixture
def lead(page, site):
    """A tab that is signed in."""
    page.goto(site.url + "/")
    sign_in(page)
    shows(page, "Tasks")
    return page


def sign_in(page):
    page.get_by_label("Login token").fill((private_folder() / "login-token").read_text().strip())
    page.get_by_role("button", name="Sign in").click()


def shows(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading, timeout=30_000)
    page.wait_for_load_state()


def ask(site, **card):
    """A task that waits for its approver, and its link."""
    card = site.lane.card(keys=ASKS, **card)
    return card, site.lane.run(card, "waiting").id, site.inbox.next_link()


def follow(page, link, heading=QUESTION):
    page.goto(link, wait_until="commit")
    shows(page, heading)


def look(page, site, task_id, name):
    """Opens the task's page, and returns what `sayso task show` prints for it, as text and as JSON."""
    page.goto(f"{site.url}/tasks/{task_id}")
    check_layout(page, name)
    task = site.lane.task(task_id)
    overview = overview_of(site.lane.engine, task)
    return "\n".join(display.details(task, overview)), json.loads(display.json_line(task, overview))


def step(page, name):
    return page.locator(f"[data-step={name}]").last


def listed(page, site, task_id):
    page.goto(site.url + "/")
    return page.locator("li", has_text=task_id)


def test_undo_takes_only_its_own_files_and_names_a_later_task_that_shares_one(lead, site):
    lane = site.lane
    failed = lane.card(execution=f"echo a > a.txt; echo a > shared.txt\n{says(DONE, changed_files=[])}", contract=ONCE)
    failed_id = lane.run(failed, "failed").id
    apart = lane.run(lane.card(workspace=failed.workspace), "accepted")
    look(lead, site, failed_id, "undo")
    expect(lead.locator("#undo")).to_contain_text("only the files that this task changed")
    assert lead.locator("#undo .warning").count() == 0

    sharing = lane.card(workspace=failed.workspace, execution=f"{WORK}; echo b >> shared.txt\n{says(DONE)}")
    sharing_id = lane.run(sharing, "accepted").id
    text, document = look(lead, site, failed_id, "undo-shared")
    expect(lead.locator("#undo .warning")).to_contain_text(sharing_id)
    assert (sharing_id in text, apart.id in text) == (True, False)
    assert [other["id"] for other in document["undo"]["later_tasks"]] == [sharing_id]
    undone = sayso(*shlex.split(lead.locator("#undo code").inner_text())[1:], "--yes")
    assert (undone.returncode, failed.value(), (failed.workspace / "a.txt").exists()) == (0, "new", False), undone
    assert sharing_id in undone.stdout + undone.stderr


def test_second_tap_is_told_which_decision_stands_and_that_it_did_not_count(page, site):
    _, _, link = ask(site)
    stale = [page.context.new_page() for _ in range(2)]
    for tab in (page, *stale):
        follow(tab, link)
    page.get_by_role("button", name="Approve").click()
    shows(page, "You approved the plan")
    moment = re.search(MOMENT, page.locator("dl").inner_text())[0]
    for tab, button in zip(stale, ("Approve", "Reject"), strict=True):
        tab.get_by_role("button", name=button).click()
        shows(tab, "The plan was already approved")
        expect(tab.get_by_role("alert")).to_contain_text(f"This tap on {button} did not count")
        expect(tab.locator("dl")).to_contain_text(re.compile(f"{APPROVER}.*{moment}", re.DOTALL))
    check_layout(stale[1], "second-tap")


@pytest.mark.parametrize("ending", ["interrupted", "cancelled"])
def test_execution_that_was_stopped_lists_its_changes_with_a_diff(lead, site, ending):
    script = f"{WORK}; echo 'key {SECRET} <b>' > notes.txt\n{GATE}"
    card = site.lane.card(execution=script, keys="timeout = 4" if ending == "interrupted" else "")
    task_id = site.lane.submit(card)
    card.reach_gate()
    if ending == "cancelled":
        changes.cancel(site.lane.engine, task_id)
    site.lane.reaches(task_id, ending)
    text, document = look(lead, site, task_id, ending)
    expect(step(lead, "execution").locator(".badge")).to_have_text(ending)
    assert lead.locator(".diff .removed").all_inner_texts() == ["-old"]
    assert lead.locator(".diff .added").all_inner_texts() == ["+key [masked] <b>", "+new"]
    assert "value.txt  modified, +1 -1" in text
    assert [(file["path"], file["diff"][-1]) for file in document["changes"]][1:] == [("value.txt", "+new")]


def test_failed_check_comes_first_however_many_files_changed(lead, site):
    script = f"for n in $(seq 120); do echo $n > file-$n.txt; done; rm value.txt\n{says(DONE, changed_files=[])}"
    check = """run = "echo expected $((502 + 1)), got 502; exit 1" """
    task = site.lane.run(site.lane.card(execution=script, check=check, contract=ONCE), "failed")
    text, document = look(lead, site, task.id, "many-files")
    expect(lead.locator("#status blockquote")).to_contain_text("expected 503, got 502")
    expect(lead.locator("#changes summary").first).to_contain_text(re.compile(r"value.txt\s+deleted"))
    last = lead.locator("#changes code", has_text="file-99.txt")
    expect(last).to_be_hidden()
    lead.get_by_text("111 more files").click()
    expect(last).to_be_visible()
    assert text.index("expected 503") < text.index("value.txt  deleted") < text.index("preflight")
    assert (len(document["changes"]), "expected 503" in document["cause"][-1]) == (121, True)


def test_agent_that_crashed_is_red_with_the_cause_on_top(lead, site):
    task = site.lane.run(site.lane.card(execution="echo 'Invalid API key' >&2; exit 1", contract=ONCE), "failed")
    text, document = look(lead, site, task.id, "crash")
    expect(step(lead, "execution").locator(".badge.bad")).to_have_text("failed")
    expect(lead.locator("#status p").last).to_have_text(re.compile("^the agent exited with 1"))
    expect(lead.locator("#status blockquote")).to_have_text(re.compile("^[^\n]*Invalid API key"))
    assert re.search("execution +failed", text)
    [execution] = [each for each in document["steps"] if each["name"] == "execution"]
    assert (execution["status"], execution["finding"]["outcome"]) == ("failed", "passed")  # the latter is released


def test_request_of_a_cancelled_task_is_withdrawn_with_the_time(lead, site):
    _, task_id, link = ask(site)
    changes.cancel(site.lane.engine, task_id)
    site.lane.reaches(task_id, "cancelled")
    text, document = look(lead, site, task_id, "withdrawn")
    for place in (lead.locator("#approval"), step(lead, "approval")):
        expect(place.locator(".badge")).to_have_text("withdrawn")
        expect(place).to_contain_text(re.compile(f"withdrawn at {MOMENT}"))
    assert not re.search("expired|waiting", text + lead.locator("main").inner_text())
    assert 0 <= time.time() - document["requests"][0]["at"] < 600
    follow(lead, link, "This request was withdrawn")


def test_list_says_that_no_link_could_be_sent(lead, site):
    task = site.lane.run(site.lane.card(keys='approver = "release-manger"'), "waiting")
    until(lambda: "nearest" in listed(lead, site, task.id).inner_text())
    expect(listed(lead, site, task.id).locator(".badge.bad")).to_have_text("unsent")
    check_layout(lead, "list")
    assert "is asked" not in listed(lead, site, task.id).inner_text() + look(lead, site, task.id, "unsent")[0]


def test_list_says_that_an_approved_task_waits_for_a_worker(lead, site):
    _, task_id, link = ask(site)
    until(lambda: "is asked to approve" in listed(lead, site, task_id).inner_text())
    busy = site.lane.card(plan=f"{GATE}\n{says(PLAN, verdict='BLOCK')}")
    site.lane.submit(busy)
    busy.reach_gate()
    try:
        follow(lead, link)
        lead.get_by_role("button", name="Approve").click()
        expect(lead.locator("#progress")).to_contain_text("waits for a free worker", timeout=30_000)
        expect(listed(lead, site, task_id)).to_contain_text(re.compile(f"approved at {MOMENT}; it waits for a free"))
        assert look(lead, site, task_id, "approved-no-worker")[1]["status"] == "approved"
    finally:
        busy.open_gate()


def test_approver_sees_the_whole_review_and_the_plan_unmasked(lead, site):
    findings = [f"Finding {number}." for number in range(110)]
    review = says(REVIEW, summary=f"{SUMMARY * 8} {WARNING}", findings=findings)
    _, task_id, link = ask(site, plan=says(PLAN, plan=["Open it.", f"Push with {SECRET}.", "Read it."]), review=review)
    follow(lead, link)
    check_layout(lead, "long-review")
    for signed in (SECRET, WARNING, findings[-1]):
        expect(lead.locator("#plan")).to_contain_text(signed)
    text, document = look(lead, site, task_id, "waiting")
    assert SECRET not in lead.content() + text + json.dumps(document)
    assert (WARNING in text, WARNING in lead.content()) == (True, True)


def test_old_cookie_is_worthless_after_signing_out(lead, site):
    [cookie] = lead.context.cookies()
    assert (cookie["secure"], cookie["httpOnly"], cookie["path"]) == (True, True, "/lane")
    lead.get_by_role("button", name="Sign out").click()
    shows(lead, "Sign in")
    lead.context.add_cookies([cookie])
    follow(lead, site.url + "/", "Sign in")


def test_link_to_a_task_lands_on_it_through_the_sign_in_and_from_another_site(page, site):
    address = f"{site.url}/tasks/{site.lane.submit(site.lane.card(plan=says(PLAN, verdict='BLOCK')))}"
    page.goto(address)
    sign_in(page)
    shows(page, "Change the value")
    page.goto(f'data:text/html,<a href="{address}">in a chat</a>')
    page.get_by_role("link").click()
    shows(page, "Change the value")
    assert page.url == address


def test_reload_and_back_after_a_decision_show_the_outcome(page, site):
    _, _, link = ask(site)
    follow(page, link)
    page.reload(wait_until="commit")
    shows(page, QUESTION)
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#progress .badge")).to_have_text("accepted", timeout=90_000)
    check_layout(page, "outcome")
    for move in (page.reload, page.go_back):
        page.evaluate("document.querySelector('h1').remove()")
        move(wait_until="commit")
        shows(page, "The plan was already approved")
        assert page.get_by_role("alert").count() == 0
    assert "/lane/decide" in site.access_log.read_text()
    assert link[-32:] not in site.access_log.read_text() + page.url


def test_approver_is_warned_of_an_edited_workspace_and_sees_the_refusal(page, site):
    card, _, link = ask(site)
    (card.workspace / "mine.txt").write_text("A person's work.")
    follow(page, link)
    expect(page.locator("#edited")).to_contain_text("added: mine.txt")
    check_layout(page, "edited")
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#progress .badge")).to_have_text("refused", timeout=90_000)
    expect(page.locator("#progress")).to_contain_text("the workspace changed")
    check_layout(page, "refused")


def test_units_emoji_and_names_are_plain_text(page, site):
    _, _, link = ask(site, plan=says(PLAN, plan=[EVERYDAY, "Set it.", "Read it back."]))
    follow(page, link)
    assert EVERYDAY in page.locator("#plan").inner_text()
    assert page.locator(".warning").count() == 0
