import json

from sayso.cli.report.json_lines import error_line, turn_line
from sayso.cli.report.judged import JudgedTurn
from sayso.record.findings import Finding, TurnResult
from sayso.record.transcript import Gap

TOKEN = "ghp_" + "a1B2" * 9


def line_for(text="", gaps=()):
    finding = Finding(kind="git", verdict="refuted", reason="failed", quote=text, evidence=text, line=text)
    result = TurnResult(turn=1, findings=(finding,), gaps=gaps)
    return turn_line(JudgedTurn(source="a", format="pi", result=result))


def test_quote_is_exact_while_the_line_is_printable_ascii():
    text = "完了\n\x1b[2J\x7f\u202e\ud83d"
    line = line_for(text)
    assert line.isascii()
    assert line.isprintable()
    assert json.loads(line)["findings"][0]["quote"] == text


def test_secrets_are_masked_in_every_field():
    assert line_for(f"Pushed with {TOKEN}").count("Pushed with [masked]") == 3
    assert json.loads(error_line("a", f"bad {TOKEN}")) == {"source": "a", "error": "bad [masked]"}


def test_only_corrupt_lines_are_listed_as_such():
    gaps = (Gap(cause="corrupt_line", line=8), Gap(cause="missing_history", line=1), Gap(cause="corrupt_line", line=3))
    assert json.loads(line_for(gaps=gaps))["corrupt_lines"] == [3, 8]
