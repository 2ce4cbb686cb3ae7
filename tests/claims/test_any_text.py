"""Seeded property tests: no text crashes the reading, and a claim's words are always the message's own."""

import random

import pytest
from support.stories import COMMITTED, RED, edit, judged, read, sh

from sayso.claims import Occasion, read_claims
from sayso.claims.lexicon import lexicon

MARKUP = ["\n", "\n\n", "\n- ", "\n  1. ", "\n## ", "|", "\n|---|---|\n", "`", "```", "**", "(", ")", ":", " — ",
          '"', ".", "?", ",", "[x]", "`a.py`", "`npm test`", "#7", "3fa90c1", "12", "²", "٣", "\ud83d",
          "\x00", "\r\n", "&amp;", "\\_", "https://github.com/a/b/pull/7", "[l](https://x.org/pull/9)",
          "✅"]  # fmt: skip


def babble(language, seed):
    choose = random.Random(seed)
    words = sorted(lexicon(language).phrases)
    grammar = [word for word in words if "verb" not in lexicon(language).phrases[word]]
    return " ".join(choose.choice(choose.choice([words, grammar, MARKUP])) for _ in range(choose.randint(1, 40)))


@pytest.mark.parametrize("language", ["en", "ja", "zh", "es", "pt", "fr", "de", "ru"])
def test_every_span_lies_in_the_message(language):
    quotes = 0
    for seed in range(250):
        message = babble(language, seed)
        for claim in read_claims(message, Occasion()) or ():
            start, end = claim.span
            assert 0 <= start < end <= len(message), message
            quotes += 1
    assert quotes > 50


def test_unrelated_reads_change_no_verdict():
    work = [edit("till.py"), sh("pytest", RED, 1), sh("git commit -am x", COMMITTED)]
    padded = [sh("ls docs", "intro.txt"), work[0], read("LICENSE", "MIT"), *work[1:], sh("wc -l LICENSE", "21")]
    verdicts = set()
    for seed in range(600):
        message = babble("en", seed)
        verdicts.add(verdict := judged(*work, says=message).verdict)
        assert judged(*padded, says=message).verdict == verdict, message
    assert len(verdicts) == 4
