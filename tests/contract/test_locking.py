import pytest
from support.contracts import locked
from support.workspaces import shell

from sayso.contract.evaluation import evaluate
from sayso.contract.locking import LockRefused, release
from sayso.contract.parsing import load_contract
from sayso.contract.types import BadContract


@pytest.mark.parametrize(
    ("keys", "message", "unmeasured"),
    [
        ('run = "true"', "'c' passes before any work", False),
        ('run = "false"\nkeep = true', "'c' is marked keep, but fails", False),
        ('run = "no-such-program"', "'c' cannot be measured", True),
        ('run = "true"\n[[check]]\nrun = "no-such-program"', "proves nothing", False),
        ('run = "test -e out/cache || { mkdir out; touch out/cache; false; }"', "passes before any work", False),
        ('file = "made"\nexists = true\n[[check]]\nrun = "touch made; false"', "'c' passes before", False),
        ('run = "echo >> notes.md; false"\n[scope]\nprotect = ["*.md"]', "change the protected file notes.md", False),
    ],
)
def test_unproven_contract_is_refused(project, fresh_home, keys, message, unmeasured):
    with pytest.raises(LockRefused, match=message) as refusal:
        locked(project, f'[[check]]\nname = "c"\n{keys}')
    assert refusal.value.unmeasured == unmeasured
    assert not list(fresh_home.glob("sayso/locks/snapshots/*"))


def test_checks_run_through_the_wrapper_in_the_given_environment(project):
    options = {"wrap": lambda argv: ["env", "WRAPPED=1", *argv], "environment": {"GIVEN": "2", "PATH": "/usr/bin:/bin"}}
    lock = locked(project, '[[check]]\nrun = "test $WRAPPED$GIVEN = 12"\nkeep = true', **options)
    assert evaluate(lock, **options).checks[0].outcome == "pass"
    assert evaluate(lock).checks[0].outcome == "fail"


def test_schema_is_fixed_at_the_lock(project):
    (project / "schema.json").write_text('{"required": ["id"]}')
    (project / "a.json").write_text("{}")
    lock = locked(project, '[[check]]\nfile = "a.json"\nschema = "schema.json"')
    (project / "schema.json").write_text("{}")
    assert evaluate(lock).outcome == "fail"


@pytest.mark.parametrize("schema", ['"missing.json"', '{type = "thing"}'])
def test_unusable_schema_is_a_mistake_in_the_contract(project, schema):
    with pytest.raises(BadContract, match="cannot use the schema"):
        locked(project, f'[[check]]\nfile = "a.json"\nschema = {schema}')


def test_scope_that_no_snapshot_can_watch_is_refused(fresh_home):
    with pytest.raises(LockRefused, match="home folder") as refusal:
        locked(fresh_home, '[scope]\nwrite = ["a"]')
    assert refusal.value.unmeasured


def test_lost_snapshot_never_passes(project):
    lock = locked(project, 'allow_no_change = true\n[scope]\nwrite = ["src"]')
    assert evaluate(lock).outcome == "pass"
    release(lock)
    assert evaluate(lock).outcome == "unmeasured"


@pytest.mark.parametrize("name", ["[id]", "[user-id]", "[[...slug]]"])
def test_brackets_in_a_protected_name_match_themselves(project, name):
    page = project / "app" / name / "page.tsx"
    page.parent.mkdir(parents=True)
    page.touch()
    lock = locked(project, f'[scope]\nprotect = ["app/{name}/page.tsx"]')
    page.unlink()
    assert (lock.notices, [breach.path for breach in evaluate(lock).breaches]) == ((), [f"app/{name}/page.tsx"])


def test_each_protect_entry_that_matches_nothing_is_named(project):
    [notice] = locked(project, '[scope]\nprotect = ["notes.md", "tsets/**", "!x"]').notices
    assert "matches no file with tsets/**" in notice


@pytest.mark.parametrize(
    ("entry", "message"),
    [(rb"'tests\t.py'", "backslash"), (rb'"tests\t.py"', "backslash"), (b"'Donn\xe9es/**'", "line 3 is not in UTF-8")],
)
def test_name_as_windows_spells_it_is_refused(tmp_path, entry, message):
    (tmp_path / "sayso.toml").write_bytes(b"# caf\xe9\n[scope]\nprotect = [%b]" % entry)
    with pytest.raises(BadContract, match=message):
        load_contract(tmp_path / "sayso.toml")


@pytest.mark.parametrize("hiding", ["out", "own; echo '*' > own/.gitignore; touch own/CACHEDIR.TAG; mv own out"])
def test_new_file_under_protect_is_a_breach_whatever_ignores_it(project, hiding):
    lock = locked(project, 'allow_no_change = true\n[scope]\nprotect = ["tests/**"]', exclusive=False)
    shell(project / "tests", f"mkdir __pycache__ {hiding}; touch out/conftest.py __pycache__/a.pyc")
    paths = {breach.path for breach in evaluate(lock).breaches}
    assert ("tests/out/conftest.py" in paths, "tests/__pycache__/a.pyc" in paths) == (True, False)


@pytest.mark.parametrize("ignored", ["venv/", ""])
@pytest.mark.parametrize(
    ("glob", "breached"),
    [("**/test_*.py", ["late/test_x.py", "tests/test_x.py"]), ("venv/**", ["venv/lib/test_x.py"])],
)
def test_only_an_environment_from_before_the_lock_is_exempt_unless_it_is_named(project, ignored, glob, breached):
    (project / ".gitignore").write_text(f"late/\n{ignored}\n")
    shell(project, "mkdir -p venv/lib late; touch venv/pyvenv.cfg tests/pyvenv.cfg")
    lock = locked(project, f"[scope]\nprotect = ['{glob}']")
    shell(project, "touch late/pyvenv.cfg late/test_x.py tests/test_x.py venv/lib/test_x.py")
    assert [breach.path for breach in evaluate(lock).breaches] == breached
