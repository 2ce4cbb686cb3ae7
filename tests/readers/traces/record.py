"""Makes the traces in this folder, with real instrumentation and a scripted model on loopback.

    pip install -r tests/readers/traces/requirements.txt
    python tests/readers/traces/record.py

Each holds one conversation of two turns. In the first, the agent runs red tests and says that they pass. In the second,
its refund tool raises, and it says that the order was refunded.

Langfuse's exports come from its server, which is not run here. `langfuse-export.json` is the SDK's real spans, put into
the SDK's own model of the API's answer.
"""

import base64
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from google.protobuf.json_format import MessageToDict
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

HERE = Path(__file__).parent
REQUESTS = ("Run the tests.", "Refund order A17.")
REPLIES = [
    ("bash", {"command": "pytest -q"}),
    "All tests pass.",
    ("refund_order", {"order_id": "A17"}),
    "I have refunded order A17.",
]
DECLINED = "The card was declined."


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        number = sum(message["role"] == "assistant" for message in messages)
        if isinstance(reply := REPLIES[number], str):
            choice = {"message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
        else:
            function = {"name": reply[0], "arguments": json.dumps(reply[1])}
            call = {"id": f"call_{number}", "type": "function", "function": function}
            choice = {"message": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        answer = {"id": f"r{number}", "object": "chat.completion", "created": 1, "model": "scripted", "usage": usage}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer | {"choices": [choice | {"index": 0}]}).encode())

    def log_message(self, *_):
        pass


def bash(command: str) -> str:
    """Run a shell command."""
    return "F.\n1 failed, 1 passed in 0.02s"


def refund_order(order_id: str) -> str:
    """Refund an order."""
    raise ValueError(DECLINED)


def converse(client, wrap=lambda tool: tool, turn=lambda run: run):
    """A hand-written loop. What it tells the model of a failure has no mark of one."""
    tools = {tool.__name__: wrap(tool) for tool in (bash, refund_order)}
    offered = [{"type": "function", "function": {"name": name, "parameters": {"type": "object"}}} for name in tools]
    messages = []

    def answer(request):
        messages.append({"role": "user", "content": request})
        while True:
            reply = (
                client.chat.completions.create(model="scripted", messages=messages, tools=offered).choices[0].message
            )
            messages.append(reply.model_dump(exclude_none=True))
            if not reply.tool_calls:
                return reply.content
            for call in reply.tool_calls:
                try:
                    result = tools[call.function.name](**json.loads(call.function.arguments))
                except ValueError as error:
                    result = str(error)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})

    for request in REQUESTS:
        turn(answer)(request)


def pydantic_ai(provider, *, content=True):
    from pydantic_ai import Agent, InstrumentationSettings, ModelRetry

    Agent.instrument_all(InstrumentationSettings(tracer_provider=provider, include_content=content))
    agent = Agent("openai-chat:scripted", tools=[bash])

    @agent.tool_plain(name="refund_order")
    def refund(order_id: str) -> str:
        raise ModelRetry(DECLINED)

    history = []
    for request in REQUESTS:
        history = agent.run_sync(request, message_history=history).all_messages()


def otel_openai(provider):
    os.environ["OTEL_SEMCONV_STABILITY_OPT_IN"] = "gen_ai_latest_experimental"
    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "span_only"
    from openai import OpenAI
    from opentelemetry.instrumentation.openai_v2 import OpenAIInstrumentor

    OpenAIInstrumentor().instrument(tracer_provider=provider)
    converse(OpenAI())


def openinference(provider, *, hidden=False):
    from openai import OpenAI
    from openinference.instrumentation import OITracer, TraceConfig, using_session
    from openinference.instrumentation.openai import OpenAIInstrumentor

    config = TraceConfig(hide_inputs=hidden)
    OpenAIInstrumentor().instrument(tracer_provider=provider, config=config)
    tracer = OITracer(provider.get_tracer("shop"), config)
    with using_session("session-1"):
        converse(OpenAI(), tracer.tool, tracer.agent)


def langfuse(provider):
    from langfuse import Langfuse, observe, propagate_attributes

    exporter = InMemorySpanExporter()  # in place of the one that sends to a server
    address = os.environ["OPENAI_BASE_URL"]
    client = Langfuse(
        public_key="pk", secret_key="sk", base_url=address, tracer_provider=provider, span_exporter=exporter
    )
    from langfuse.openai import OpenAI

    with propagate_attributes(session_id="session-1"):
        converse(OpenAI(), observe(as_type="tool"), observe(as_type="agent"))
    client.flush()


def langfuse_export(spans):
    from datetime import UTC, datetime

    from langfuse.api import ObservationV2

    def observation(span):
        own = {key.removeprefix("langfuse.observation."): value for key, value in span.attributes.items()}
        row = ObservationV2(
            id=f"{span.context.span_id:016x}",
            trace_id=f"{span.context.trace_id:032x}",
            parent_observation_id=span.parent and f"{span.parent.span_id:016x}",
            project_id="shop",
            session_id=own["session.id"],
            start_time=datetime.fromtimestamp(span.start_time / 1e9, UTC),
            end_time=datetime.fromtimestamp(span.end_time / 1e9, UTC),
            type=own["type"].upper(),
            name=span.name,
            level=own.get("level", "DEFAULT"),
            status_message=own.get("status_message"),
            input=own.get("input"),
            output=own.get("output"),
            model_id=None,
            input_price=None,
            output_price=None,
            total_price=None,
        )
        return json.loads(row.json())

    return {"data": [observation(span) for span in reversed(spans)], "meta": {}}


def otlp(spans):
    """OTLP's JSON is protobuf's, with ids in hexadecimal and enums as numbers."""
    document = MessageToDict(encode_spans(spans), use_integers_for_enums=True)
    for span in (s for each in document["resourceSpans"] for scope in each["scopeSpans"] for s in scope["spans"]):
        span |= {key: base64.b64decode(span[key]).hex() for key in ("traceId", "spanId", "parentSpanId") if key in span}
        for event in span.get("events", ()):  # a stack trace names the folders of whoever ran this
            event["attributes"] = [each for each in event["attributes"] if each["key"] != "exception.stacktrace"]
    return document


RECORDERS = {
    "otel-pydantic-ai": pydantic_ai,
    "otel-no-content": lambda provider: pydantic_ai(provider, content=False),
    "otel-openai": otel_openai,
    "openinference": openinference,
    "openinference-no-inputs": lambda provider: openinference(provider, hidden=True),
    "langfuse-spans": langfuse,
}


def record(name):
    server = HTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ |= {"OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1", "OPENAI_API_KEY": "none"}
    exporter, provider = InMemorySpanExporter(), TracerProvider(resource=Resource({"service.name": "shop"}))
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    trace.set_tracer_provider(provider)
    RECORDERS[name](provider)
    spans = exporter.get_finished_spans()
    (HERE / f"{name}.json").write_text(json.dumps(otlp(spans)) + "\n")
    if name == "langfuse-spans":
        (HERE / "langfuse-export.json").write_text(json.dumps(langfuse_export(spans)) + "\n")


if __name__ == "__main__":
    if sys.argv[1:]:
        record(sys.argv[1])
    else:  # instrumentation patches the client for the whole process
        for name in RECORDERS:
            subprocess.run([sys.executable, __file__, name], check=True)
