import pytest
from support.command_line import SAYSO

pytestmark = pytest.mark.parametrize("rig", ["codex"], indirect=True)


def test_codex_hooks_are_wrong_until_approved_and_again_when_disabled(rig):
    rig.must(*SAYSO, "install", "codex")
    unapproved = rig.run(*SAYSO, "doctor", "codex")
    assert unapproved.code == 1
    assert "are not approved" in unapproved.output

    rig.approve_hooks()
    assert "Codex has approved" in rig.must(*SAYSO, "doctor", "codex")

    with (rig.home / ".codex/config.toml").open("a") as config:
        config.write("enabled = false\n")  # in the table of the hook that was approved last
    assert "are disabled" in rig.run(*SAYSO, "doctor", "codex").output


def test_codex_hooks_in_an_untrusted_project_are_wrong(rig):
    config = rig.home / ".codex/config.toml"
    config.write_text(config.read_text().replace('"trusted"', '"untrusted"'))
    rig.must(*SAYSO, "install", "codex", "--project")
    assert "need the project to be trusted" in rig.run(*SAYSO, "doctor", "codex").output
