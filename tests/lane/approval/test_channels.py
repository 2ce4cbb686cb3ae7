"""The link as each service would show it. Apprise's real plugins send to servers on loopback."""

import email
import email.policy
import html
import json
import re
import socket
import socketserver
import threading

import pytest
from apprise.plugins.slack import NotifySlack
from apprise.plugins.telegram import NotifyTelegram
from support.approvals import PATIENCE, Inbox, name_approver, proposal

from sayso.lane.approval.named import open_request
from sayso.lane.approval.notifier import send_links

PAGE = "https://sayso-1.example/my_lane/approve"
SLACK_HOOK, SLACK_BOT = "slack://T0000/B0000/dummy", "slack://xoxb-1234-1234-dummy/#approvals"
TELEGRAM = "tgram://123456789:dummy/42"


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    resolve = socket.getaddrinfo

    def resolve_loopback(host, *rest, **named):
        if host != "127.0.0.1":
            pytest.fail(f"a request was about to go to {host}")
        return resolve(host, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def send(engine, ledger, service):
    def send(url):
        name_approver(url)
        open_request(engine, proposal())
        send_links(ledger, service, PAGE)
        assert ledger.get(proposal().digest()).sent

    return send


def require_working_link(service, shown):
    [link] = re.findall(r"https://sayso\S+", shown)
    page, ticket = link.split("#")
    assert (page, service.admit(ticket).proposal) == (PAGE, proposal())


def from_slack(message):
    [attachment] = message["attachments"]
    return html.unescape(attachment.get("text") or attachment["blocks"][-1]["text"]["text"])


def from_telegram(message):
    if message["parse_mode"] == "HTML":
        return html.unescape(re.sub("<[^>]*>", " ", message["text"]))
    assert not re.search(r"(?<!\\)[#_.-]", message["text"]), "Telegram refuses these unless they are escaped"
    return re.sub(r"\\(.)", r"\1", message["text"])


@pytest.mark.parametrize(
    ("url", "reply", "shown"),
    [
        ("ntfy://{address}/approvals?mode=private", {}, lambda message: message["message"]),
        (SLACK_HOOK, "ok", from_slack),
        (SLACK_BOT, {"ok": True, "channel": "C1"}, from_slack),
        (TELEGRAM, {"ok": True}, from_telegram),
        (TELEGRAM + "?format=markdown&mdv=v2", {"ok": True}, from_telegram),
    ],
    ids=["ntfy", "slack-webhook", "slack-bot", "telegram-html", "telegram-markdown"],
)
def test_link_arrives_whole_in_a_chat(send, service, monkeypatch, url, reply, shown):
    with Inbox(reply if isinstance(reply, str) else json.dumps(reply)) as inbox:
        monkeypatch.setattr(NotifySlack, "webhook_url", f"http://{inbox.address}/services")
        monkeypatch.setattr(NotifySlack, "api_url", f"http://{inbox.address}/api/{{}}")
        monkeypatch.setattr(NotifyTelegram, "notify_url", f"http://{inbox.address}/bot")
        send(url.format(address=inbox.address))
        require_working_link(service, shown(inbox.messages.get(timeout=PATIENCE)))


class MailServer(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper() == b"DATA\r\n":
                self.wfile.write(b"354 go on\r\n")
                self.server.mail = b"".join(each.removeprefix(b".") for each in iter(self.rfile.readline, b".\r\n"))
            self.wfile.write(b"221 bye\r\n" if line.upper() == b"QUIT\r\n" else b"250 ok\r\n")


def test_link_arrives_whole_in_each_part_of_a_mail(send, service):
    with socketserver.TCPServer(("127.0.0.1", 0), MailServer) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        send(f"mailto://127.0.0.1:{server.server_address[1]}?from=sayso@example.com&to=approver@example.com")
    mail = email.message_from_bytes(server.mail, policy=email.policy.default)
    parts = [part for part in mail.walk() if part.get_content_maintype() == "text"]
    assert parts
    for part in parts:
        text = part.get_content()
        is_html = part.get_content_subtype() == "html"
        require_working_link(service, html.unescape(re.sub("<[^>]*>", " ", text)) if is_html else text)
