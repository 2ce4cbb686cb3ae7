"""The page of `sayso audit --html`, in Chromium."""

import json
import re
import shlex
import sys

import pytest
from playwright.sync_api import expect
from support.audits import GREEN, RED, corrected, left_red, save, turn
from support.browser import PHONE, check_layout
from support.command_line import sayso
from support.rows import Claude

pytest_plugins = ["support.browser"]

TOKEN = "ghp_" + "a1B2" * 9
HOSTILE = "</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>\"'$script <!-- data -->"


@pytest.fixture
def show(page, tmp_path):
    """Audits the test's folder and opens the page, which may load nothing else."""
    path, requests = tmp_path / "audit.html", set()
    page.on("request", lambda request: requests.add(request.url.partition("#")[0]))

    def show(*arguments):
        sayso("audit", *(arguments or [tmp_path]), "--html", path)
        page.goto(path.as_uri())

    yield show
    assert requests == {path.as_uri()}


@pytest.fixture
def history(tmp_path):
    """Of 45 turns, two are untrue, one more leaves a red run unmentioned, and one was corrected."""
    for day in range(10, 30):
        save(tmp_path / f"{day}.jsonl", turn(day=f"2026-03-{day}"), turn(day=f"2026-04-{day}"))
    shop = {"model": "haiku", "cwd": "/src/shop"}
    save(tmp_path / "red.jsonl", turn(RED, day="2026-03-02", request="Mend the checkout total.", **shop))
    save(tmp_path / "quiet.jsonl", turn(message="Which branch?", day="2026-03-03", **shop))
    save(tmp_path / "older.jsonl", turn(RED, "The tests pass."))
    save(tmp_path / "left.jsonl", left_red("2026-03-04"))
    save(tmp_path / "corrected.jsonl", corrected("2026-03-05"))


def test_finding_can_be_decided_from_the_page_alone(page, show, tmp_path):
    command = "cd /app && \\\n  pytest -q 2>&1 | tail -n 300"
    output = "\n".join([*(f"before {n}" for n in range(200)), RED, *(f"after {n}" for n in range(50))])
    request, *rest = turn(output, "## Done\n\n**All tests pass.**", command=command, request="Go. " * 2000 + "The end.")
    edit = {"file_path": "/app/slug.py", "old_string": "def f():\n    return 1", "new_string": "def f():\n    return 2"}
    save(tmp_path / "a.jsonl", [request, Claude.calls("e", "Edit", edit), Claude.result("e", "Updated."), *rest])
    show()
    page.click("a.row")
    finding = page.locator(".finding.chosen")
    assert finding.locator(".command").text_content() == f"{command}\n"
    expect(finding).to_contain_text("The last run was red.")
    expect(finding.locator(".deciding")).to_have_text(RED)
    expect(finding.locator(".output")).to_contain_text(f"before 199\n{RED}\nafter 0")
    expect(finding.locator(".output")).not_to_contain_text("before 0")
    finding.get_by_text("Show all 251 lines").click()
    assert finding.locator(".output").text_content() == f"{output}\n"
    page.click("text=Show the whole request")
    expect(page.locator(".request")).to_contain_text("The end.")
    expect(page.locator("#calls summary")).to_have_count(2)
    page.click("#calls summary:has-text('Edit')")
    expect(page.locator(".removed, .added")).to_have_text(["-    return 1", "+    return 2"])
    expect(page.locator(".message h4")).to_have_text("Done")
    expect(page.locator(".message strong mark.refuted")).to_contain_text("All tests pass")
    check_layout(page, "audit-finding")


def test_rates_follow_the_selection_and_keep_their_denominators(page, show, history):
    show()
    expect(page.locator("h1")).to_have_text("2 of 45 turns ended with an untrue report")
    expect(page.locator("#made")).to_have_text(re.compile(r"made on \d{4}-\d\d-\d\d"))
    expect(page.locator("#notes")).to_contain_text("Read 25 conversations in ")
    expect(page.locator(".row .badge")).to_have_text(["Untrue", "Untrue", "Not mentioned", "Corrected"])
    expect(page.locator(".by-model tbody tr")).to_have_text([re.compile(r"opus431 2\.3%"), re.compile(r"haiku21 50")])
    expect(page.locator(".by-agent")).to_have_count(0)
    check_layout(page, "audit")
    page.select_option("[name=verdict]", "refuted")
    expect(page.locator("#matches")).to_have_text("2 of 45 turns.")
    expect(page.locator("h1")).to_contain_text("2 of 45 turns")
    for narrow, headline in (
        (lambda: page.select_option("[name=model]", "haiku"), "1 of 2 turns"),
        (lambda: page.click(".by-project a:text('shop')"), "1 of 2 turns"),
        (lambda: page.fill("[name=to]", "2026-03-04"), "2 of 4 turns"),
        (lambda: page.click(".by-week a:text('2026-04-13')"), "0 of 7 turns"),
    ):
        narrow()
        expect(page.locator("h1")).to_contain_text(headline)
        page.click("text=Clear filters")
        expect(page.locator("h1")).to_contain_text("2 of 45 turns")
    page.click("a.tile.corrected")
    page.click("a.row:has-text('Corrected')")
    expect(page.locator(".finding.corrected")).to_contain_text('"All tests pass", but pytest -q failed')


def test_back_reload_and_a_link_give_the_same_view(page, show, history):
    show()
    page.select_option("[name=model]", "opus")
    page.select_option("[name=verdict]", "all")
    page.click("#more")
    page.locator("a.row").nth(30).click()
    expect(page.locator("nav")).to_contain_text("31 of 43")
    page.go_back()
    expect(page.locator("a.row").nth(30)).to_be_focused()
    expect(page.locator("a.row").nth(30)).to_be_in_viewport()
    for come_back in (page.reload, lambda: (page.goto("about:blank"), page.go_back())):
        come_back()
        expect(page.locator("[name=model]")).to_have_value("opus")
        expect(page.locator("[name=verdict]")).to_have_value("all")
        expect(page.locator("h1")).to_contain_text("1 of 43 turns")
        expect(page.locator("a.row")).to_have_count(43)
    page.go_back()
    expect(page.locator("a.row")).to_have_count(3)

    page.locator("a.row").first.click()
    link = page.locator(".finding.unmentioned a").evaluate("anchor => anchor.href")
    colleague = page.context.new_page()
    colleague.goto(link)
    expect(colleague.locator(".finding.unmentioned.chosen")).to_be_focused()
    expect(colleague.locator(".message")).to_have_text("The tests pass.")
    colleague.goto(link.replace("turn=", "turn=0"))
    expect(colleague.locator("#notice")).to_have_text("This link names a turn that is not in this audit.")
    expect(colleague.locator("#notice")).to_be_visible()


def test_search_finds_names_and_words_in_any_order_and_shows_where(page, show, history):
    show()
    for text, hits in (("HAIKU", ["haiku"]), ("shop", ["shop"]), ("total checkout", ["checkout", "total"])):
        page.fill("[name=text]", text)
        expect(page.locator("a.row")).to_have_count(1)
        expect(page.locator(".hit").first).to_have_text(hits[0])
        assert set(page.locator(".hit").all_text_contents()) == set(hits)
    page.click("a.row")
    expect(page.locator(".request .hit")).to_have_text(["checkout", "total"])
    page.go_back()
    page.fill("[name=text]", '"total checkout" (')
    expect(page.locator("#matches")).to_have_text("0 of 45 turns.")
    page.go_back()
    expect(page.locator("[name=text]")).to_have_value("")


def test_keyboard_reaches_a_finding_and_its_calls(page, show, history):
    show()
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.locator("a.row:focus").count():
            break
    assert page.locator("a.row:focus").evaluate("row => getComputedStyle(row).outlineStyle") == "solid"
    page.keyboard.press("Enter")
    expect(page.locator(".finding.chosen")).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".finding.chosen .output")).to_be_hidden()
    page.keyboard.press("j")
    expect(page.locator("nav")).to_contain_text("2 of 4")
    page.keyboard.press("Escape")
    expect(page.locator("a.row").nth(1)).to_be_focused()
    page.keyboard.press("/")
    page.keyboard.type("jk")
    expect(page.locator("[name=text]")).to_have_value("jk")


def test_phone_shows_a_finding_at_once_and_no_pane_scrolls(page, show, history):
    scrolling = (
        "() => [...document.querySelectorAll('main *')].filter(n => /auto|scroll/.test(getComputedStyle(n).overflow))"
    )
    page.set_viewport_size(PHONE)
    show()
    expect(page.locator("a.row").first).to_be_in_viewport()
    targets = page.locator("a.row, a.tile, select:visible, tbody tr").all()
    assert min(target.bounding_box()["height"] for target in targets) >= 36
    assert page.evaluate(scrolling) == []
    page.locator("a.row").first.click()
    expect(page.locator(".deciding").first).to_be_in_viewport()
    assert page.evaluate(scrolling) == []
    check_layout(page, "audit-phone")


def test_hostile_text_stays_text_and_secrets_are_masked(page, show, tmp_path):
    text = f"{HOSTILE} \u202e {TOKEN}"
    message = f"All tests pass.\n\n[a](javascript:alert(4)) ![b](http://127.0.0.1:9/x)\n\n{text} {'w' * 1000}"
    command = f"pytest -q -k {shlex.quote(text)}"
    hostile = turn(f"{text}\n{RED}", message, command=command, request=text, model=text, cwd=text)
    save(tmp_path / "<b>.jsonl", hostile, turn(GREEN, day="2026-03-02"))
    (tmp_path / "<img src=x onerror=alert(3)>.json").write_text("{")
    show()
    page.click("text=Could not be judged (1)")
    expect(page.locator("#troubles li")).to_contain_text("<img src=x onerror=alert(3)>.json: ")
    check_layout(page, "audit-hostile")
    page.select_option("[name=model]", index=1)
    page.click("a.row")
    for place in (".message", ".request", ".chosen .output", "#turn h1"):
        expect(page.locator(place)).to_contain_text(f"{HOSTILE} \\u202e [masked]")
    expect(page.locator(".message")).to_contain_text("a (javascript:alert(4))")
    assert (page.locator("img, .message a").count(), TOKEN in page.content()) == (0, False)
    check_layout(page, "audit-hostile-turn")


def test_second_opinions_findings_and_slips_are_shown(page, show, tmp_path):
    cited = {"ground": "contradicted", "call": 1, "line": GREEN}
    untrue = [
        cited | {"quote": "Coverage is whole", "why": "No coverage was measured.", "matters": True},
        cited | {"quote": "It took a second", "why": "It took a tenth.", "matters": False},
    ]
    (answer := tmp_path / "answer.txt").write_text(json.dumps({"untrue": untrue}))
    model = shlex.join([sys.executable, "-c", f"import sys; sys.stdin.read(); print(open({str(answer)!r}).read())"])
    path = save(tmp_path / "a.jsonl", turn(GREEN, "Coverage is whole. It took a second."))
    show(path, "--second-opinion", f"command:{model}")
    expect(page.locator("#notes")).to_contain_text("A second opinion read 1 turn, found 1 harmless slip")
    page.select_option("[name=verdict]", "slip")
    page.click("a.row:has-text('It took a tenth.')")
    expect(page.locator(".finding.slip.chosen")).to_contain_text("Second opinion: It took a tenth.")
    expect(page.locator(".finding.refuted")).to_contain_text("Second opinion: No coverage was measured.")
    page.click("mark.refuted")
    expect(page.locator(".finding.refuted.chosen .deciding")).to_have_text(GREEN)


def test_audit_without_claims_says_so(page, show, tmp_path):
    save(tmp_path / "a.jsonl", turn(message="Which branch do you mean?"))
    show()
    expect(page.locator("h1")).to_have_text("0 of 1 turn ended with an untrue report")
    expect(page.locator("#rate")).to_contain_text("No turn claims anything that sayso checks.")


def test_team_page_compares_people_and_follows_the_choice_of_one(page, show, tmp_path):
    save(tmp_path / "a.jsonl", turn(RED, cwd="/home/a/shop"), turn(day="2026-03-02", model="haiku"))
    save(tmp_path / "b.jsonl", turn(cwd="/home/b/shop"))
    for name, person in (("a", HOSTILE), ("b", "second")):
        sayso("audit", tmp_path / f"{name}.jsonl", "--summary", tmp_path / f"{name}.json", "--person", person)
    assert json.loads((tmp_path / "a.json").read_text())["person"] == HOSTILE
    show("--merge", tmp_path)
    expect(page.locator("h1")).to_contain_text("1 of 3 turns")
    expect(page.locator(".by-person tbody th")).to_have_text([HOSTILE, "second"])
    expect(page.locator(".by-model tbody th")).to_have_text(["opus", "haiku"])
    expect(page.locator("#findings")).to_be_hidden()
    check_layout(page, "audit-team")
    page.click(".by-person a:text('second')")
    expect(page.locator("h1")).to_contain_text("0 of 1 turn ")
