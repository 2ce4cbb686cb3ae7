import pytest
from support.approvals import proposal, store_task

from sayso.lane.approval.keys import Signer
from sayso.lane.approval.ledger import Ledger
from sayso.lane.approval.named import Proposal, decision, open_request
from sayso.lane.approval.service import ApprovalService
from sayso.lane.tasks import database_url, open_database
from sayso.lane.web.app import create_app

TOKEN = "the-login-token"


@pytest.fixture
def engine():
    return open_database(database_url())


@pytest.fixture
def client(engine):
    return client_of(engine)


def client_of(engine, token=TOKEN, public_url="http://localhost"):
    return create_app(engine, Signer(), login_token=token, public_url=public_url).test_client()


def ticket_for(engine, asked):
    open_request(engine, asked)
    ledger = Ledger(engine)
    return ApprovalService(ledger, Signer()).issue(ledger.get(asked.digest()), again_after=0)[0]


def test_only_a_post_with_the_ticket_in_its_body_decides(engine, client):
    form = {"ticket": ticket_for(engine, proposal()), "answer": "approve"}
    for path in ("/approve", "/review", "/decide"):
        assert proposal().title not in client.get(path, query_string=form).text
        client.head(path, query_string=form)
    assert client.post("/decide", query_string=form, data={"answer": "approve"}).status_code == 404
    assert client.post("/review", data=form).status_code == 200
    assert decision(engine, proposal()).outcome == "waiting"
    assert client.post("/decide", data=form).status_code == 200
    assert decision(engine, proposal()).outcome == "approved"
    assert client.post("/decide", data=form).status_code == 410


@pytest.mark.parametrize(
    ("form", "status"),
    [
        ({}, 400),
        ({"answer": "yes"}, 400),
        ({"answer": ["approve", "reject"]}, 400),
        ({"answer": "approve", "note": "x" * 501}, 400),
        ({"answer": "approve", "note": "x" * 100_000}, 413),
    ],
)
def test_bad_form_leaves_the_link_usable(engine, client, form, status):
    ticket = ticket_for(engine, proposal())
    assert client.post("/decide", data={"ticket": ticket, **form}).status_code == status
    assert client.post("/review", data={"ticket": ticket}).status_code == 200


@pytest.mark.parametrize("field", [field for field in Proposal.__struct_fields__ if field != "production"])
def test_every_field_is_shown_as_text_with_a_warning(engine, client, field):
    text = "<i>\u202e\ud800"
    asked = proposal(**{field: text if isinstance(getattr(proposal(), field), str) else (text,)})
    if field == "task_id":  # also a column of its own, which takes no half of a pair
        asked = proposal(task_id=text[:-1])
    page = client.post("/review", data={"ticket": ticket_for(engine, asked)}).text
    assert r"&lt;i&gt;\u202e" in page
    assert "<i>" not in page
    assert "direction marks" in page


def test_exceptions_to_the_scope_are_explained(engine, client):
    for scope, explained in ((("src/**", "!src/tax.py"), True), (("src/**", ""), False), ((), False)):
        page = client.post("/review", data={"ticket": ticket_for(engine, proposal(scope=scope))}).text
        assert ("except what follows" in page) is explained


@pytest.mark.parametrize("path", ["/", "/approve", "/decide", "/missing", "/static/style.css"])
def test_every_answer_has_the_strict_headers(client, path):
    with client.get(path) as answer:
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
        assert "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]
        assert (answer.headers["Referrer-Policy"], answer.headers["Cache-Control"]) == ("no-referrer", "no-store")


@pytest.mark.parametrize("path", ["/", "/tasks/t1"])
def test_task_pages_need_the_login_token(engine, client, path):
    store_task(engine, title="Round totals")
    for wrong in ("", "é", ticket_for(engine, proposal())):
        assert client.post("/login", data={"token": wrong}).status_code == 401
    assert client.get(path).status_code == 401
    client.post("/login", data={"token": f" {TOKEN}\n"})
    assert "Round totals" in client.get(path).text


def test_login_approves_nothing(engine, client):
    store_task(engine)
    ticket = ticket_for(engine, proposal())
    client.post("/login", data={"token": TOKEN})
    assert ticket[64:] not in client.get("/tasks/t1").text
    assert client.post("/decide", data={"ticket": proposal().digest(), "answer": "approve"}).status_code == 404


def test_new_login_token_signs_everyone_out(engine, client):
    client.post("/login", data={"token": TOKEN})
    for token, status in ((TOKEN, 200), ("another", 401)):
        restarted = client_of(engine, token)
        restarted.set_cookie("sayso", client.get_cookie("sayso").value)
        assert restarted.get("/").status_code == status


def test_cookie_is_kept_from_scripts_other_sites_and_plain_http(engine):
    answer = client_of(engine, public_url="https://sayso.example/lane").post("/login", data={"token": TOKEN})
    assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/lane"} <= set(answer.headers["Set-Cookie"].split("; "))
    assert "Strict-Transport-Security" in answer.headers


def test_listing_has_pages_and_a_filter(engine, client):
    for number in range(52):
        store_task(engine, f"t{number}", state="accepted" if number else "failed")
    client.post("/login", data={"token": TOKEN})
    queries = ("", "page=2", "page=x", "state=failed", "state=nosuch", f"page={10**30}")
    assert [client.get(f"/?{query}").text.count('href="/tasks/') for query in queries] == [50, 2, 50, 1, 0, 0]
    assert client.get("/tasks/t52").status_code == client.get("/tasks/%00").status_code == 404


def test_listing_reads_only_the_tasks_on_its_page(engine, client):
    for number in range(51):
        store_task(engine, f"t{number}")
    with engine.begin() as connection:
        connection.exec_driver_sql("UPDATE sayso_tasks SET card = 'unreadable' WHERE id = 't0'")
    client.post("/login", data={"token": TOKEN})
    page = client.get("/").text
    assert ("all 51" in page, "/tasks/t50" in page, "Older" in page) == (True, True, True)


def test_task_page_masks_secrets_and_says_why_no_link_went_out(engine, client):
    secret = "ghp_" + "a1B2" * 9
    store_task(engine, body=f"Push with {secret}")
    open_request(engine, proposal())
    Ledger(engine).change(Ledger(engine).get(proposal().digest()), problem="no channel took it")
    client.post("/login", data={"token": TOKEN})
    page = client.get("/tasks/t1").text
    assert ("Push with" in page, secret in page, "no channel took it" in page) == (True, False, True)


def test_failing_database_is_a_page_and_no_crash(engine, client):
    ticket = ticket_for(engine, proposal())
    with engine.begin() as connection:
        connection.exec_driver_sql("DROP TABLE sayso_approval_requests")
    assert client.post("/decide", data={"ticket": ticket, "answer": "approve"}).status_code == 503


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/tasks/t1", "/tasks/t1"),
        ("/?state=failed&page=2", "/?state=failed&page=2"),
        ("//elsewhere.example", "/"),
        ("/\\elsewhere.example", "/"),
        ("https://elsewhere.example/", "/"),
    ],
)
def test_sign_in_leads_to_its_own_pages_only(client, wanted, reached):
    assert client.post("/login", data={"token": TOKEN, "next": wanted}).location == reached


@pytest.mark.parametrize("path", ["/review", "/decide", "/login"])
def test_address_of_a_form_can_be_reopened(client, path):
    assert client.get(path).status_code in (200, 303)


def test_signing_out_leaves_other_browsers_signed_in(engine, client):
    other = client_of(engine)
    for each in (client, other):
        each.post("/login", data={"token": TOKEN})
    client.post("/logout")
    assert (client.get("/").status_code, other.get("/").status_code) == (401, 200)


def test_forged_answer_is_never_shown_as_a_decision(engine, client):
    store_task(engine)
    ticket, ledger = ticket_for(engine, proposal()), Ledger(engine)
    client.post("/decide", data={"ticket": ticket, "answer": "reject"})
    entry = ledger.get(proposal().digest())
    ledger.change(entry, statement=entry.statement.replace("rejected", "approved"))
    client.post("/login", data={"token": TOKEN})
    pages = [client.post("/review", data={"ticket": ticket}), client.get("/"), client.get("/tasks/t1")]
    assert [("approved" in page.text, "is stored" in page.text) for page in pages] == [(False, True)] * 3
