"""A real llama-server with a tiny model, which speaks the protocol well and judges at chance."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

_DEFAULT_FOLDER = Path(__file__).parents[2] / ".venvs/llama"
_KEY = "not-a-real-key"
_WINDOW = 4096  # tokens
_PATIENCE = 180  # seconds; only a hung server gets there


class LlamaServer(NamedTuple):
    spec: str
    environment: dict[str, str]


@contextmanager
def llama_server(log):
    folder = Path(os.environ.get("SAYSO_TEST_LLAMA") or _DEFAULT_FOLDER)
    program, model = folder / "bin/llama-server", folder / "tiny.gguf"
    if not (program.exists() and model.exists()):
        raise FileNotFoundError(f"{folder} lacks bin/llama-server or tiny.gguf: run `python3 dev.py e2e`")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # One thread, since several spin while they wait for each other on a busy machine.
    options = f"--host 127.0.0.1 --port {port} --api-key {_KEY} --ctx-size {_WINDOW} --parallel 1 --threads 1 --offline"
    command = [program, "--model", model, *options.split()]
    with log.open("wb") as output, subprocess.Popen(command, env={}, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + _PATIENCE
            while not _is_ready(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield LlamaServer("openai:tiny", {"OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1", "OPENAI_API_KEY": _KEY})
        finally:
            server.kill()


def _is_ready(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=_PATIENCE)
    try:
        with suppress(OSError):
            connection.request("GET", "/health")
            return connection.getresponse().status == 200
        return False
    finally:
        connection.close()
