import signal

import pytest
from support.homes import use_home


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, and the processes that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def fresh_home(tmp_path_factory, monkeypatch):
    """Gives each test an empty HOME and SAYSO_HOME, and a git that ignores this machine's configuration."""
    return use_home(tmp_path_factory.mktemp("home"), monkeypatch)
