import pytest
from support.workspaces import Agent, make_folder


@pytest.fixture
def folder(tmp_path):
    return make_folder(tmp_path / "work")


@pytest.fixture
def agent(folder):
    return Agent(folder).asked()
