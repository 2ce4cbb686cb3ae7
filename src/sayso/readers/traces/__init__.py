"""Traces: OpenTelemetry GenAI and OpenInference spans in OTLP JSON, and Langfuse's spans and exports."""

from sayso.readers.traces.grouping import read_traces

__all__ = ["read_traces"]
