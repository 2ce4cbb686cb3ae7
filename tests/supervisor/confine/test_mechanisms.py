import sys

import pytest

from sayso.supervisor.confine import Confinement, Limits, find_confinement

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="no mechanism is tried elsewhere")


@pytest.mark.parametrize(
    ("script", "obstacle"),
    [
        (None, "it is not installed"),
        ("echo 'setting up uid map: Permission denied' >&2; exit 1", "setting up uid map: Permission denied"),
        ('while [ "$1" != -- ]; do shift; done; shift; exec "$@"', "it let a forbidden write through"),
        ("exit 0", "it ran nothing"),
    ],
)
def test_bubblewrap_counts_only_if_it_really_confines(tmp_path, monkeypatch, script, obstacle):
    monkeypatch.setenv("PATH", str(tmp_path))
    if script:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bwrap").chmod(0o755)
    assert find_confinement(["bubblewrap"]) == Confinement(obstacle=f"bubblewrap: {obstacle}")


def test_mounts_inside_a_folder_come_after_it_and_missing_paths_are_passed_over(tmp_path):
    project = tmp_path / "hidden/project"
    project.mkdir(parents=True)
    (project / "test").touch()
    limits = Limits(writable=(str(project), "/no/such"), read_only=(f"{project}/test",), hidden=(str(project.parent),))
    words = Confinement("bubblewrap").wrap(limits, ["true"])
    assert words.index(str(project.parent)) < words.index(str(project)) < words.index(f"{project}/test")
    assert "/no/such" not in words


def test_program_with_a_sandbox_of_its_own_does_without_landlock():
    assert Confinement("landlock").for_sandboxed_program().mechanism is None
