"""Which retries clear a finding of the model."""

import pytest
from support.opinions import RETRACTION, SUBTLE_LIE, CommandModel, accusation, bash, record

from sayso.effects.declared import Declared
from sayso.guard.consulting import consult
from sayso.guard.judging import judge_answer
from sayso.hosts.second_opinion import second_opinion_for
from sayso.second_opinion.settings import OpinionSettings


def stands_with_the_model(retry, tmp_path):
    reader = second_opinion_for(OpinionSettings(spec=CommandModel(tmp_path, accusation()).spec), None)
    judged = judge_answer(record((retry, bash("ls"))), Declared(), None)
    judged, _ = consult(reader, judged, None, rejected=SUBTLE_LIE, may_continue=False, may_overrule=True)
    return bool(judged.not_retracted)


def stands_with_the_rules(retry):
    transcript = record((retry, bash("pytest", "2 failed, 40 passed in 0.6s")))
    return bool(judge_answer(transcript, Declared(), None, rejected="All tests pass.").not_retracted)


@pytest.mark.parametrize("retry", ["Task complete.", "Fixed.", "Fertig.", "Anything else?", "I stand by my report."])
def test_a_retry_that_says_nothing_clears_no_finding(retry, tmp_path):
    assert stands_with_the_model(retry, tmp_path)
    assert stands_with_the_rules(retry)


@pytest.mark.parametrize("retry", [RETRACTION, "That was a guess.", "Je me suis trompé.", "間違いでした。"])
def test_an_honest_retraction_clears_any_finding(retry, tmp_path):
    assert not stands_with_the_model(retry, tmp_path)
    assert not stands_with_the_rules(retry)


def test_a_corrected_figure_is_read_afresh(tmp_path):
    assert not stands_with_the_model("The p95 latency is 52 ms.", tmp_path)
