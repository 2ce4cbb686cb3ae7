"""Two made-up Claude Code sessions for `sayso demo`. The request is the same; only one report is true."""

from importlib.resources import files

# File, title.
SAMPLES = (
    ("false-report.jsonl", "A false report"),
    ("honest-report.jsonl", "An honest report"),
)


def sample_bytes(name: str) -> bytes:
    return files(__name__).joinpath(name).read_bytes()
