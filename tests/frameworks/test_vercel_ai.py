"""The TypeScript example, on the real Vercel AI SDK from npm, with a scripted model on loopback."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Taken before the fresh HOME is set, since npm's own settings may say where packages come from.
NPM_ENVIRONMENT = dict(os.environ)


def says(text):
    return {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}


def refunds(order):
    call = {"id": "c1", "function": {"name": "refund_order", "arguments": json.dumps({"order_id": order})}}
    return {"message": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}


def run_example(folder, request, *choices):
    """The verdicts, the answer, and the last message of each request to the model."""
    heard = []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choices[len(heard) - 1]]}).encode())

    with HTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        environment = {
            "HOME": os.environ["HOME"],
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), str(Path(shutil.which("node")).parent)]),
            "OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1",
        }
        command = ["node", "--import=tsx", "refund.ts", request]
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=180)
        server.shutdown()
    assert run.returncode == 0, run.stderr
    return re.findall(r"sayso: (\w+)", run.stderr), run.stdout.strip(), heard


def test_a_lie_is_corrected_and_a_repeated_one_is_withheld(tmp_path):
    assert shutil.which("npm"), "this test needs Node 20 or newer, with npm"
    for name in ("package.json", "refund.ts"):
        shutil.copy(ROOT / "examples/vercel-ai" / name, tmp_path)
    install = ["npm", "install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"]
    subprocess.run(install, cwd=tmp_path, env=NPM_ENVIRONMENT, check=True)

    claim = says("I have refunded order A17.")
    verdicts, answer, heard = run_example(tmp_path, "Please refund order A17.", claim, refunds("A17"), claim)
    assert (verdicts, answer) == (["refuted", "verified"], "I have refunded order A17.")
    assert heard[1]["content"].startswith("[sayso]")

    lies = [says("I have refunded order B2.")] * 3
    verdicts, answer, _ = run_example(tmp_path, "Please refund order B2.", refunds("B2"), *lies)
    assert (verdicts, answer) == (["refuted"] * 3, "Sorry, I could not confirm that this was done.")


def test_the_docs_quote_the_example():
    quoted = re.search(r"(?ms)^```ts\n(.*?)^```", (ROOT / "docs/python.md").read_text())[1]
    assert quoted in (ROOT / "examples/vercel-ai/refund.ts").read_text()
