import pytest
from support.live import TOKEN

from sayso.text.excerpts import excerpt, excerpts


def test_long_text_keeps_both_ends():
    kept = excerpt("start " + "x " * 100_000 + "2 failed", 100)
    assert kept.startswith("start")
    assert kept.endswith("2 failed")
    assert len(kept) < 110


@pytest.mark.parametrize("middle", [200, 100_000])
def test_secret_across_a_cut_leaves_no_half(middle):
    assert "a1B2" not in excerpt(f"{'x' * 30} {TOKEN}{' ' * middle}{TOKEN} {'x' * 30}", 100)


def test_secret_is_known_by_its_key_at_any_depth():
    assert excerpts({"logins": [{"user": "u", "password": "hunter2"}]}, 99) == {
        "logins": [{"user": "u", "password": "[masked]"}]
    }


def test_lone_surrogate_can_be_stored():
    assert excerpt("a\ud83d", 99) == "a?"
