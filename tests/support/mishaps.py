"""Runs sayso where things go wrong: killed midway, short of space, without root's powers, or at a terminal."""

import os
import pty
import resource
import select
import stat
import subprocess
import sys

import pytest
from support.command_line import SAYSO

_KILLED_AT_STEP = """
import itertools, os, signal, sys
from sayso.cli import main

steps, fatal = itertools.count(1), int(sys.argv[1])

def deadly(call):
    def step(*arguments, **options):
        if next(steps) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)
        return call(*arguments, **options)
    return step

os.fsync, os.replace = deadly(os.fsync), deadly(os.replace)
sys.exit(main(sys.argv[2:]))
"""
_AT_TERMINAL = "import os, sys; os.login_tty(int(sys.argv[1])); os.execv(sys.argv[2], sys.argv[2:])"


def run(*command, **options):
    """In a session of its own, so that it never finds the terminal of the person who runs the tests."""
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, start_new_session=True, **options)


def killed_at_step(number, *arguments):
    """SIGKILL comes just before the numbered sync or rename. False once the command has fewer steps."""
    result = run(sys.executable, "-c", _KILLED_AT_STEP, number, *arguments)
    assert result.returncode in (0, -9), result.stderr
    return result.returncode != 0


def with_size_limit(size, *arguments):
    return run(*SAYSO, *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))


def on_small_disk(folder, script):
    """The shell script runs in a real file system of 256 KiB at `folder`, with `sayso` as a function."""
    if sys.platform != "linux" or run("unshare", "-rm", "mount", "-t", "tmpfs", "small", folder).returncode:
        pytest.skip("cannot mount a file system here")
    setup = 'mount -t tmpfs -o size=256k small "$1" && cd "$1" || exit; sayso() { "$0" -m sayso "$@"; }\n'
    return run("unshare", "-rm", "sh", "-c", setup + script, sys.executable, folder)


def unprivileged(*arguments):
    """Modes bind it, even where the tests run as root."""
    prefix = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    if prefix and run(*prefix, "true").returncode:
        pytest.skip("cannot give up root's powers here")
    return run(*prefix, *SAYSO, *arguments)


def state(folder):
    """Each path outside .git, with its mode and its content."""
    return {
        str(path.relative_to(folder)): (
            stat.filemode(path.lstat().st_mode),
            os.fspath(path.readlink()) if path.is_symlink() else path.read_bytes() if path.is_file() else None,
        )
        for path in folder.rglob("*")
        if ".git" not in path.relative_to(folder).parts
    }


class AtTerminal:
    """A program with a terminal of its own, and a person in front of it."""

    def __init__(self, *command):
        self._keyboard, device = pty.openpty()
        self._process = subprocess.Popen([sys.executable, "-c", _AT_TERMINAL, str(device), *command], pass_fds=[device])
        os.close(device)
        self.screen = ""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._keyboard)

    def sees(self, text, times=1):
        while self.screen.count(text) < times:
            assert self._read(), f"{text!r} never came: {self.screen!r}"
        return self

    def types(self, keys):
        os.write(self._keyboard, keys.encode())
        return self

    def ends(self):
        while self._read():
            pass
        return self._process.wait(60)

    def _read(self):
        assert select.select([self._keyboard], [], [], 60)[0], f"it hangs: {self.screen!r}"
        try:
            data = os.read(self._keyboard, 1 << 16)
        except OSError:  # Linux's way to say that the other end is closed
            return False
        self.screen += data.decode(errors="replace").replace("\r", "")
        return bool(data)
