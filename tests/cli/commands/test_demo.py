import pytest
from support.command_line import answers, sayso

from sayso.cli.demo import sample_bytes


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [
        ("false-report.jsonl", {("edit", "verified"), ("tests", "refuted"), ("git", "refuted")}),
        ("honest-report.jsonl", {("edit", "verified"), ("tests", "verified"), ("git", "verified")}),
    ],
)
def test_sample_gets_the_verdicts_that_its_name_promises(name, verdicts):
    [answer] = answers(sayso("check", "--json", "-", stdin=sample_bytes(name)).stdout)
    assert {(finding["kind"], finding["verdict"]) for finding in answer["findings"]} == verdicts


def test_demo_shows_the_evidence_and_succeeds():
    run = sayso("demo")
    false, honest = run.stdout.split("An honest report")
    assert (run.returncode, run.stderr) == (0, "")
    assert "2 failed, 40 passed" in false
    assert "7c41e9b" in false
    assert "verified" in honest
    assert "refuted" not in honest
