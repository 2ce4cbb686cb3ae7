import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support.contracts import outcome_of


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.endswith("?private") and self.headers["Authorization"] != "Basic bWU6cEBzcw==":
            self.send_error(401)
        else:
            super().do_GET()


@pytest.fixture
def address(tmp_path):
    (tmp_path / "health").write_text("all is well")
    (tmp_path / "folder").mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("path", "keys", "outcome"),
    [
        ("/health?é=1", {"contains": "well"}, "pass"),
        ("/health", {"absent": "well"}, "fail"),
        ("/gone", {}, "fail"),
        ("/gone", {"status": 404}, "pass"),
        ("/folder", {"status": 301}, "pass"),
    ],
)
def test_answer(tmp_path, address, path, keys, outcome):
    assert outcome_of(tmp_path, url=address + path, **keys) == outcome


@pytest.mark.parametrize("listens", [False, True])
def test_refused_or_silent_connection_is_unmeasured(tmp_path, listens):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        assert outcome_of(tmp_path, url=f"http://127.0.0.1:{port.getsockname()[1]}", timeout=0.2) == "unmeasured"


@pytest.mark.parametrize(("login", "outcome"), [("me:p%40ss", "pass"), ("me:wrong", "fail")])
def test_login_in_the_address_is_sent_as_basic_authentication(tmp_path, address, login, outcome):
    assert outcome_of(tmp_path, url=address.replace("//", f"//{login}@") + "/health?private") == outcome
