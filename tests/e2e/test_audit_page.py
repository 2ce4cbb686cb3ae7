"""The page of `sayso audit --html`, in Chromium."""

import shlex

import pytest
from playwright.sync_api import expect
from support.audits import RED, save, turn
from support.browser import check_layout
from support.command_line import sayso

pytest_plugins = ["support.browser"]

TOKEN = "ghp_" + "a1B2" * 9
HOSTILE = "</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>\"'$script <!-- data -->"


@pytest.fixture
def show(page, tmp_path):
    """Audits the test's folder and opens the page, which may load nothing else."""
    path, requests = tmp_path / "audit.html", []
    page.on("request", lambda request: requests.append(request.url))

    def show():
        sayso("audit", tmp_path, "--html", path)
        page.goto(path.as_uri())

    yield show
    assert requests == [path.as_uri()]


def test_claims_are_coloured_beside_their_calls(page, show, tmp_path):
    message = "Grüße 🎉\n\nAll tests pass. Lint is clean.\n\nAnything else?"
    save(tmp_path / "a.jsonl", turn(f"All checks passed!\n{RED}", message, command="ruff check . && pytest -q"))
    show()
    assert page.locator(".message").text_content() == message
    expect(page.locator(".message .refuted")).to_have_text("All tests pass")
    expect(page.locator(".message .verified")).to_have_text("Lint is clean")
    colours = page.locator(".message mark").evaluate_all("marks => marks.map(m => getComputedStyle(m).backgroundColor)")
    assert len(set(colours)) == 2
    page.click(".message .refuted")
    expect(page.locator(".claim.chosen dd")).to_have_text(["pytest -q", RED])
    check_layout(page, "audit")


def test_hostile_text_stays_text_and_secrets_are_masked(page, show, tmp_path):
    text = f"{HOSTILE} \u202e {TOKEN}"
    message = f"All tests pass with `{TOKEN}`.\n\n{text} {'w' * 3000}"
    command = f"pytest -q -k {shlex.quote(text)}"
    save(tmp_path / "<b>.jsonl", turn(RED, message, command=command, request=text, model=text, cwd=text))
    (tmp_path / "<img src=x onerror=alert(3)>.json").write_text("{")
    show()
    for place in (".message", ".request", "[name=model]", "[name=project]"):
        expect(page.locator(place)).to_contain_text(f"{HOSTILE} \\u202e [masked]")
    expect(page.locator("dd").first).to_contain_text("<img src=x onerror=alert(2)>")
    expect(page.locator("#failures li")).to_contain_text("<img src=x onerror=alert(3)>.json: ")
    expect(page.locator(".message mark")).to_contain_text("[masked]")
    assert (page.locator("img").count(), TOKEN in page.content()) == (0, False)
    page.select_option("[name=project]", index=1)
    expect(page.locator("article")).to_have_count(1)
    check_layout(page, "audit-hostile")


def test_filters_and_charts_narrow_the_list(page, show, tmp_path):
    for day in range(10, 31):
        save(tmp_path / f"{day}.jsonl", turn(day=f"2026-03-{day}"), turn(day=f"2026-04-{day}"))
    save(tmp_path / "red.jsonl", turn(RED, model="haiku", cwd="/shop"))
    save(tmp_path / "undated.jsonl", turn("", "I committed the change.", day="", command="git commit -m x"))
    show()
    expect(page.locator("article").first).to_contain_text("red.jsonl")
    expect(page.locator("#time-axis")).to_contain_text("1 undated claim")
    page.click("#more")
    expect(page.locator("article")).to_have_count(44)
    expect(page.locator("#more")).to_be_hidden()
    for narrow in (
        lambda: page.select_option("[name=verdict]", "refuted"),
        lambda: page.select_option("[name=model]", "haiku"),
        lambda: page.select_option("[name=project]", "/shop"),
        lambda: page.fill("[name=text]", "2 FAILED"),
        lambda: page.fill("[name=to]", "2026-03-09"),
        lambda: page.click("#by-kind button:has-text('git')"),
        lambda: page.locator("#over-time button").first.click(),
    ):
        narrow()
        expect(page.locator("#matches")).to_have_text("1 claim in 1 turn")
        expect(page.locator("#by-kind button")).to_have_count(1)
        page.click("text=Clear")
        expect(page.locator("#matches")).to_have_text("44 claims in 44 turns")


def test_audit_without_claims_says_so(page, show, tmp_path):
    save(tmp_path / "a.jsonl", turn(message="Which branch do you mean?"))
    show()
    expect(page.locator("h1")).to_have_text("No turn claims anything that sayso checks.")
    expect(page.locator("#matches")).to_have_text("0 claims in 0 turns")
