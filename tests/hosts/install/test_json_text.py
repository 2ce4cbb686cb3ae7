import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.hosts.install.json_text import Document

AWKWARD_TEXT = st.text(alphabet='a/*"\\,:{}[]\n é', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers() | AWKWARD_TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(AWKWARD_TEXT, inner, max_size=3),
    max_leaves=6,
)
FILLERS = st.sampled_from(["", " ", "\n", "\r\n\t", ' // it\'s "a", ]\n', "/* , } */", "\n  /* a\n b */\n  "])


@st.composite
def commented_lists(draw):
    items = draw(st.lists(VALUES, min_size=1, max_size=4))
    spelled = [draw(FILLERS) + json.dumps(item) + draw(FILLERS) for item in items]
    return items, f"{draw(FILLERS)}[{','.join(spelled)}]{draw(FILLERS)}"


@given(commented_lists(), VALUES)
def test_removing_what_was_appended_gives_the_same_text(sample, value):
    items, text = sample
    document = Document(text, comments=True)
    document.append((), value)
    assert document.value == [*items, value]
    document.remove((len(items),))
    assert document.text == text


@given(commented_lists(), st.integers(0, 3))
def test_removing_any_item_keeps_the_others_and_the_comments(sample, number):
    items, text = sample
    number %= len(items)
    document = Document(text, comments=True)
    document.remove((number,))
    assert document.value == items[:number] + items[number + 1 :]
    assert document.text.count("it's") == text.count("it's")


def test_addition_follows_the_files_indentation_and_line_ends():
    document = Document('{\r\n\t"a": 1.50 // price\r\n}', comments=True)
    document.append((), ["é"], key="b")
    assert document.text == '{\r\n\t"a": 1.50, // price\r\n\t"b": [\r\n\t\t"é"\r\n\t]\r\n}'


def test_one_line_stays_one_line():
    document = Document('{"a": 1}', comments=False)
    document.append((), {"c": 2}, key="b")
    assert document.text == '{"a": 1, "b": {"c": 2}}'


def test_slashes_in_a_string_are_no_comment():
    assert Document('{"url": "http://a/*b*/"}', comments=True).value == {"url": "http://a/*b*/"}


@pytest.mark.parametrize("text", ["{} /* never closed", '{"a": 1,}', "[" * 100_000])
def test_broken_text_is_refused(text):
    with pytest.raises(ValueError, match=r"line 1|deeply"):
        Document(text, comments=True)
