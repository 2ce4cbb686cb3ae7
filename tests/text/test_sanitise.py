import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.text.sanitise import BACKSPACE, CONTROL, DIRECTION, MIXED_SCRIPTS, ZERO_WIDTH, one_line, sanitise

TOKEN = "ghp_" + "a1B2" * 9


@pytest.mark.parametrize(
    ("text", "shown", "warning"),
    [
        ("rm\b\bls", r"rm\x08\x08ls", BACKSPACE),
        ("a\u202eb", r"a\u202eb", DIRECTION),
        ("a\u2066b", r"a\u2066b", DIRECTION),
        ("a\u200bb", r"a\u200bb", ZERO_WIDTH),
        ("a\u3164b", r"a\u3164b", ZERO_WIDTH),
        ("a\U000e0041", r"a\U000e0041", ZERO_WIDTH),
        ("\x1b[2J", r"\x1b[2J", CONTROL),
        ("a\rb\x00\x7f\x9b", r"a\rb\x00\x7f\x9b", CONTROL),
        ("a\u2028b", r"a\u2028b", CONTROL),
        ("half \ud83d", r"half \ud83d", CONTROL),
        ("p\u0430ypal", "p\u0430ypal", MIXED_SCRIPTS),
        ("p\u03b1yp\u03b1l", "p\u03b1yp\u03b1l", MIXED_SCRIPTS),
        ("a\u200db", r"a\u200db", ZERO_WIDTH),
        ("👨\u200d\u200d👩", r"👨\u200d\u200d👩", ZERO_WIDTH),
        ("a\U000e0100", r"a\U000e0100", ZERO_WIDTH),
        ("葛\U000e0100\U000e0101", "葛\U000e0100" + r"\U000e0101", ZERO_WIDTH),
        ("🏴\U000e0041\U000e007f", r"🏴\U000e0041\U000e007f", ZERO_WIDTH),
        ("\u03bf\u0430", "\u03bf\u0430", MIXED_SCRIPTS),
    ],
)
def test_hazard_is_shown_and_warned_of(text, shown, warning):
    assert sanitise(text) == (shown, (warning,))


def test_warnings_come_once_each_in_a_fixed_order():
    text = "p\u0430y \x1b \u200b \u202e \b " * 2
    assert sanitise(text).warnings == (BACKSPACE, DIRECTION, ZERO_WIDTH, CONTROL, MIXED_SCRIPTS)


def test_tab_is_shown_without_a_warning():
    assert sanitise("a\tb") == (r"a\tb", ())


@pytest.mark.parametrize("text", ["a  b\n\n  c ", "тесты pass", "café 5 µs", "gitで確認", "⚠️ ✓", "сор", TOKEN])
def test_harmless_text_is_kept_exactly(text):
    assert sanitise(text) == (text, ())


@pytest.mark.parametrize(
    "text",
    [
        "5\u03bcs, 10kΩ and ΔT",
        "👨\u200d👩\u200d👧\u200d👦 👩🏽\u200d💻 🏳\ufe0f\u200d🌈 ❤\ufe0f\u200d🔥",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "葛\U000e0100城さん",
        "\u0645\u06cc\u200c\u0631\u0648\u0645",
        "क्\u200dष",
    ],
)
def test_everyday_spelling_draws_no_warning_and_no_escape(text):
    assert sanitise(text) == (text, ())
    assert one_line(text, 80) == text
    assert not any(sanitise(one_line(text, limit)).warnings for limit in range(len(text)))


@pytest.mark.parametrize(
    ("text", "limit", "line"),
    [
        ("12345", 5, "12345"),
        ("123456", 5, "1234…"),
        ("123456", 1, "…"),
        ("123456", 0, ""),
        (" ok\tshop \r\n  0.1s\n", 20, "ok shop 0.1s"),
        ("a\rb", 20, r"a\rb"),
        ("ab\x1bcd", 6, "ab…"),
        (f"use {TOKEN} now", 14, "use [masked] …"),
    ],
)
def test_one_line(text, limit, line):
    assert one_line(text, limit) == line


@given(st.text(st.characters(exclude_categories=())), st.integers(0, 40))
def test_one_line_is_always_short_and_free_of_hazards(text, limit):
    line = one_line(text, limit)
    assert len(line) <= limit
    assert len(line.splitlines()) <= 1
    assert set(sanitise(line).warnings) <= {MIXED_SCRIPTS}
