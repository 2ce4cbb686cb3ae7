"""The completion gate: whether a card is finished. See docs/judge.md."""

from sayso.completion.documents import Card, Report
from sayso.completion.gate import judge_card
from sayso.completion.judge import Judge
from sayso.completion.rules import Judgement

Decision = Judgement  # its released name

__all__ = ["Card", "Decision", "Judge", "Judgement", "Report", "judge_card"]
