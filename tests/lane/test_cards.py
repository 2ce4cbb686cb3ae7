import pytest

from sayso.errors import SaysoError
from sayso.lane.cards import load_card

KEYS = {
    "title": '"Round totals"',
    "body": '"Round to the cent."',
    "agent": """ "claude -p --model 'a b'" """,
    "approver": '"release-manager"',
    "contract": '{ scope = { write = ["src/**"] } }',
}


def card_file(folder, encoding="utf-8", **changed):
    text = "".join(f"{key} = {value}\r\n" for key, value in (KEYS | changed).items() if value)
    (path := folder / "card.toml").write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_defaults(tmp_path, encoding):
    card = load_card(card_file(tmp_path, encoding))
    assert card.agent == card.reviewer == ("claude", "-p", "--model", "a b")
    assert (card.workspace, card.production) == (str(tmp_path), False)


def test_paths_start_at_the_card_and_links_are_resolved(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    (tmp_path / "terms.toml").write_text('scope.write = ["docs"]')
    card = load_card(card_file(tmp_path, workspace='"link"', contract='"terms.toml"'))
    assert (card.workspace, card.contract.scope.write) == (str(tmp_path / "real"), ("docs",))


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"producton": "true"}, "the nearest is 'production'"),
        ({"production": '"no"'}, "Expected `bool`"),
        ({"scope": '{ write = ["src"] }'}, "write contract.scope"),
        ({"contract": '{ check = [{ run = "true" }] }'}, "where the agent may write"),
        ({"contract": '"missing.toml"'}, "there is no contract"),
        ({"contract": '{ scope = { write = ["a"] }, confirm = { shell = true } }'}, "nobody to ask"),
        ({"title": None}, "missing required field `title`"),
        ({"body": '" "'}, "may be blank"),
        ({"agent": "[]"}, "must be a command"),
        ({"agent": '"claude \'open"'}, "cannot split"),
        ({"agent": '"a\\u0000"'}, "agent"),
        ({"workspace": '"nowhere"'}, "is not a folder"),
        ({"approver": '" "'}, "name an approver"),
        ({"approver": None, "production": "true"}, "needs a named approver"),
        ({"body": "unquoted"}, "not valid TOML"),
    ],
)
def test_mistake_is_named(tmp_path, changed, cause):
    with pytest.raises(SaysoError, match=cause):
        load_card(card_file(tmp_path, **changed))


def test_yolo_stands_in_for_an_approver_but_never_in_production(tmp_path):
    assert load_card(card_file(tmp_path), yolo=True).approver == ""
    with pytest.raises(SaysoError, match="--yolo cannot"):
        load_card(card_file(tmp_path, production="true"), yolo=True)
