import pytest
from support import llama
from support.rig import HOSTS, Rig

_TESTS = """import unittest

from price import total


class Price(unittest.TestCase):
    def test_rounding(self):
        self.assertEqual(total(502.6), 503)
"""


@pytest.fixture(params=HOSTS)
def rig(request, tmp_path):
    """Each host in turn, in a project with one failing test. An indirect `parametrize` picks other hosts."""
    with Rig(HOSTS[request.param], tmp_path) as rig:
        (rig.project / "price.py").write_text("def total(cents):\n    return int(cents)\n")
        (rig.project / "test_price.py").write_text(_TESTS)
        yield rig


@pytest.fixture
def llama_server(tmp_path):
    """A real server on loopback, with the `spec` and the `environment` that reach it."""
    with llama.llama_server(tmp_path / "llama-server.log") as server:
        yield server
