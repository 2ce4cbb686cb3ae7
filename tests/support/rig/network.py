"""A network that holds only loopback, with one listening socket that the test process serves from outside.

Run as a program, this file is the process that keeps the namespace alive.
"""

import contextlib
import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
import warnings

_SET_INTERFACE_FLAGS = 0x8914
_UP = 0x1


@contextlib.contextmanager
def private_network():
    """Yields the listening socket, and the words that run a command inside the network."""
    as_root = os.geteuid() == 0
    unshare = ["unshare", "--net", *([] if as_root else ["--map-current-user", "--keep-caps"])]
    nsenter = shutil.which("nsenter")
    if not nsenter or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        warnings.warn("no network namespace here: only proxy settings keep the hosts offline", stacklevel=1)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            yield listener, []
        return
    ours, theirs = socket.socketpair()
    with subprocess.Popen([*unshare, sys.executable, "-I", __file__], stdin=theirs) as keeper, ours:
        theirs.close()
        _, [descriptor], _, _ = socket.recv_fds(ours, 1, 1)
        user = [] if as_root else ["--user", "--preserve-credentials"]
        with socket.socket(fileno=descriptor) as listener:
            yield listener, [nsenter, f"--target={keeper.pid}", "--net", *user]


def _keep_namespace():
    channel = socket.socket(fileno=0)
    fcntl.ioctl(socket.socket(), _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    listener = socket.create_server(("127.0.0.1", 0))
    socket.send_fds(channel, [b"."], [listener.fileno()])
    channel.recv(1)  # returns when the test process closes its end, or dies


if __name__ == "__main__":
    _keep_namespace()
