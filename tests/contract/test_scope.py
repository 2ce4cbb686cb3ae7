import pytest

from sayso.contract.edits import path_refusal, refusal
from sayso.contract.globs import compile_scope
from sayso.contract.parsing import parse_contract
from sayso.hosts import notes_folders


def scope_of(folder, **globs):
    return compile_scope(parse_contract({"scope": globs}), str(folder))


@pytest.fixture
def scope(project):
    (project / "src/away").symlink_to(project.parent)
    (project / "src/notes").symlink_to("../notes.md")
    (project / "src/alias.py").symlink_to("../tests/test_app.py")
    (project / "shortcut").symlink_to("src")
    return scope_of(project, write=["./src/**", "tests/", "*.txt", "!src/vendor"], protect=["tests/test_app.py"])


@pytest.mark.parametrize(
    ("path", "objection"),
    [
        ("src/new/deep.py", None),
        ("tests/test_new.py", None),
        ("top.txt", None),
        ("shortcut/app.py", None),
        ("docs/nested.txt", "outside_scope"),
        ("lib/src/app.py", "outside_scope"),
        ("src-old/app.py", "outside_scope"),
        ("src/vendor/lib.py", "outside_scope"),
        ("src/../notes.md", "outside_scope"),
        ("src/notes", "outside_scope"),
        ("src/../../x.txt", "outside_workspace"),
        ("../project-two/src/app.py", "outside_workspace"),
        ("src/away/x.txt", "outside_workspace"),
        ("src/away/../x.txt", "outside_workspace"),
        ("~/x.txt", "outside_workspace"),
        ("src/a\0b", "outside_workspace"),
        ("tests//./test_app.py", "protected"),
        ("src/alias.py", "protected"),
    ],
)
def test_path(scope, path, objection):
    assert scope.objection(path) == objection


def test_path_is_absolute_or_from_the_agents_folder(scope, project):
    assert scope.objection(str(project / "src/app.py"), "/") is None
    assert scope.objection("app.py", str(project / "src")) is None
    assert scope.objection("app.py", str(project)) == "outside_scope"


def test_removing_a_link_leaves_its_target_alone(scope):
    assert scope.objection("src/alias.py", removes=True) is None
    assert scope.objection("tests/test_app.py", removes=True) == "protected"


@pytest.mark.parametrize(("ignore_case", "objection"), [(True, "protected"), (False, None)])
def test_case_counts_as_the_file_system_has_it(scope, ignore_case, objection):
    assert scope._replace(ignore_case=ignore_case).objection("tests/TEST_APP.py") == objection


@pytest.mark.parametrize(
    ("folder", "is_allowed"),
    [("lib", True), ("lib/a/b", True), ("lib/vendor/a", False), ("docs/en", True), ("docs/en/a", False), ("a", False)],
)
def test_folder_may_be_made_where_a_file_within_the_scope_could_lie(project, folder, is_allowed):
    scope = scope_of(project, write=["lib/**/*.py", "!lib/vendor", "docs/*/index.md", "*.txt"])
    assert (path_refusal(scope, folder, "make_folder", "") == "") == is_allowed


def test_removing_a_folder_removes_all_that_is_in_it(scope):
    assert "tests/test_app.py is protected" in path_refusal(scope, "tests", "remove", "")
    assert path_refusal(scope, "src", "remove", "") == ""


def test_no_write_key_sets_no_limit_and_an_empty_one_allows_nothing(project):
    assert scope_of(project, protect=["notes.md"]).objection("../x") is None
    assert scope_of(project, write=[]).objection("src/app.py") == "outside_scope"


@pytest.mark.parametrize(
    ("tool", "arguments", "refused"),
    [
        ("Edit", {"file_path": "notes.md"}, True),
        ("NotebookEdit", {"notebook_path": "a.ipynb"}, True),
        ("replace", {"file_path": "tests/test_app.py"}, True),
        ("edit", {"filePath": "src/app.py"}, False),
        ("Read", {"file_path": "notes.md"}, False),
        ("Write", {"file_path": "~/.claude/plans/plan.md"}, False),
        ("Write", {"file_path": "~/.claude/plans/../settings.json"}, True),
        ("mcp__filesystem__move_file", {"source": "tests/test_app.py", "destination": "src/a"}, True),
        ("mcp__wiki__write", {"path": "notes.md"}, False),
        ("apply_patch", {"command": "*** Update File: src/app.py\n*** Move to: app.py\n"}, True),
        ("apply_patch", {"patchText": "*** Update File: notes.md\r\n*** Move to: src/notes.md\r\n"}, True),
        ("apply_patch", "*** Add File: src/a\n+x\n*** Delete File: notes.md", True),
        ("apply_patch", {"command": "*** Add File: src/a\n+*** Delete File: notes.md"}, False),
        ("Write", None, False),
    ],
)
def test_call(scope, project, tool, arguments, refused):
    assert bool(refusal(scope, tool, arguments, str(project), notes_folders)) == refused
