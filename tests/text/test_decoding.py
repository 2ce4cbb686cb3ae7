import pytest

from sayso.text.decoding import decode_text, parse_json


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_every_unicode_encoding_gives_the_same_text(encoding):
    assert decode_text("ok: 完了 ✅".encode(encoding)) == "ok: 完了 ✅"


def test_undecodable_bytes_are_replaced():
    assert decode_text(b"caf\xe9 ok") == "caf\ufffd ok"


def test_a_lone_surrogate_is_replaced_and_a_pair_is_kept():
    assert parse_json(rb'{"a\udc00": ["\ud83d", "\ud83d\ude00"]}') == {"a\ufffd": ["\ufffd", "😀"]}


def test_broken_json_knows_its_line():
    with pytest.raises(ValueError, match="line 3"):
        parse_json(b'{\n"a": 1,\n"b": }')


def test_endless_nesting_is_a_value_error():
    with pytest.raises(ValueError, match="nested too deeply"):
        parse_json(b"[" * 200_000)
