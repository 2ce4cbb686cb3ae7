import pytest
from support.players import Shop


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop").mkdir()
    return Shop(tmp_path / "shop")


@pytest.fixture
def rig(tmp_path):
    from support.players.claude_agent_sdk import bundled_rig

    with bundled_rig(tmp_path) as rig:
        yield rig
