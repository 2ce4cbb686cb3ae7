"""Listens for the pages, and meanwhile sends links and wakes tasks."""

import logging
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import waitress
from sqlalchemy import Engine

from sayso.errors import SaysoError
from sayso.lane.approval.approvers import approvers_file, load_approvers
from sayso.lane.approval.keys import PUBLIC_KEY_VARIABLE, Signer, kept_secret, private_folder
from sayso.lane.approval.ledger import Ledger
from sayso.lane.approval.notifier import send_links, wake_tasks
from sayso.lane.approval.service import ApprovalService
from sayso.lane.tasks import NoSuchTask, wake
from sayso.lane.web.app import MOST_BODY_BYTES, create_app
from sayso.notices import notify
from sayso.text.sanitise import one_line

_LOGIN_TOKEN = "login-token"
_EVERY_ADDRESS = ("", "0.0.0.0", "::")
_ROUND_SECONDS = 0.5
_CAUSE_LIMIT = 300


class Server:
    """It is listening once it is made, and answers once it runs."""

    def __init__(self, engine: Engine, host: str, port: int) -> None:
        # At its lower levels, Apprise logs each message, link and all.
        logging.getLogger("apprise").propagate = False
        self._engine = engine
        self._ledger = Ledger(engine)
        self._approvers = load_approvers()
        if host in _EVERY_ADDRESS and not self._approvers.public_url:
            raise SaysoError(f"a link to {host!r} leads nowhere: set public_url in {approvers_file()}")
        self._signer = Signer()
        self._login_token = kept_secret(_LOGIN_TOKEN).hex()
        self._socket = _listen(host, port)
        host, port = self._socket.getsockname()[:2]
        self._prefix = urlsplit(self._approvers.public_url).path
        self._is_loopback = ip_address(host).is_loopback
        self._local_url = f"http://{f'[{host}]' if ':' in host else host}:{port}{self._prefix}"
        self._public_url = self._approvers.public_url or self._local_url

    def description(self) -> list[str]:
        lines = [
            f"Serving {self._local_url}/",
            f"The login token is in {private_folder() / _LOGIN_TOKEN}",
            f"Workers on other machines need {PUBLIC_KEY_VARIABLE}={self._signer.public_key}",
            f"Links lead to {self._public_url}/approve",
        ]
        if not self._approvers.channels:
            lines.append(f"Warning: nobody can approve yet. Name an approver in {approvers_file()}")
        if not self._is_loopback and not self._public_url.startswith("https:"):
            lines.append("Warning: links and the login token will cross the network unencrypted.")
        return lines

    def run(self) -> None:
        """Until `KeyboardInterrupt`, and then until the requests in hand are done. Waitress keeps no access log."""
        service = ApprovalService(self._ledger, self._signer)
        app = create_app(self._engine, self._signer, login_token=self._login_token, public_url=self._public_url)
        _keep_doing("send links", lambda: send_links(self._ledger, service, f"{self._public_url}/approve"))
        _keep_doing("wake tasks", lambda: wake_tasks(self._ledger, self._wake))
        waitress.serve(
            app,
            sockets=[self._socket],
            url_prefix=self._prefix,
            max_request_body_size=MOST_BODY_BYTES,
            ident="sayso",
            _quiet=True,
        )

    def _wake(self, task_id: str) -> None:
        with suppress(NoSuchTask):
            wake(self._engine, task_id)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        raise SaysoError(f"cannot listen on {host} port {port}: {getattr(error, 'strerror', None) or error}") from None


def _keep_doing(job: str, one_round: Callable[[], None]) -> None:
    def loop() -> None:
        last_cause = ""
        while True:
            cause = ""
            try:
                one_round()
            except Exception as error:  # a database that is down for a while must not end the job for good
                cause = one_line(str(getattr(error, "orig", error)), _CAUSE_LIMIT)
                if cause != last_cause:
                    notify(f"sayso: cannot {job}, and will keep trying: {cause}")
            last_cause = cause
            time.sleep(_ROUND_SECONDS)

    threading.Thread(target=loop, name=job, daemon=True).start()
