import pytest

from sayso.lane.approval.approvers import Approvers, approvers_file, load_approvers
from sayso.lane.approval.named import ApprovalError

SETTINGS = 'public_url = "HTTPS://sayso.example/lane/"\n[approvers]\n"on call" = "ntfys://topic"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_file_as_any_editor_saves_it(encoding):
    approvers_file().write_text(SETTINGS, encoding, newline="\r\n")
    assert load_approvers() == Approvers("https://sayso.example/lane", {"on call": ("ntfys://topic",)})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("public-url = 'https://a.example'", "the nearest is 'public_url'"),
        ("[approvers]\npublic_url = 'https://a.example'", r"above \[approvers\]"),
        ("public_url = 'a.example'", "must look like"),
        ("public_url = 'https://a.example:port'", "must look like"),
        ("public_url = 'https://a.example/#x'", "must look like"),
        ("public_url = 'https://me:hunter2@a.example'", "must look like"),
        ("public_url = 3", "must look like"),
        ("approvers = ['ops']", "must be a table"),
        ("[approvers]\nops = []", "needs an Apprise URL"),
        ("[approvers]\nops = 3", "needs an Apprise URL"),
        ("[approvers]\nops.lead = 'ntfys://hunter2'", "quotes around a name"),
        ("[approvers]\nops = ['ntfys://topic', 'nosuch://hunter2']", "URL 2 of approver 'ops'"),
        ("[approvers]\nops = ntfys://hunter2", "line 2"),
    ],
)
def test_mistake_is_named_without_the_password(text, cause, capfd):
    approvers_file().write_text(text)
    with pytest.raises(ApprovalError, match=f"approvers.toml: .*{cause}") as error:
        load_approvers()
    assert "hunter2" not in f"{error.value} {capfd.readouterr()}"


def test_dangling_link_is_not_taken_for_no_file(tmp_path):
    approvers_file().symlink_to(tmp_path / "gone")
    with pytest.raises(ApprovalError, match="cannot read"):
        load_approvers()
