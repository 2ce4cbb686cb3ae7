import pytest
from support.contracts import ADD_TEST
from support.workspaces import NEW_REPOSITORY, make_folder


@pytest.fixture
def project(tmp_path):
    return make_folder(tmp_path / "project", f"{ADD_TEST} && {NEW_REPOSITORY}")
