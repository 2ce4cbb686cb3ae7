"""Contracts written inline, and single checks run in a real folder."""

import tomllib

from sayso.contract.checks import run_check
from sayso.contract.checks.check_context import CheckContext
from sayso.contract.locking import lock_contract
from sayso.contract.parsing import load_contract, parse_contract

RENAME = """
[scope]
write = ["src/**", "tests/**"]
protect = ["tests/test_app.py"]

[[check]]
name = "renamed"
file = "src/app.py"
absent = "legacy"
"""
DO_RENAME = "echo 'def modern(): ...' > src/app.py"
ADD_TEST = "mkdir tests && echo 'assert False' > tests/test_app.py"


def parsed(text):
    return parse_contract(tomllib.loads(text))


def locked(folder, text, **options):
    (folder / "sayso.toml").write_text(text)
    return lock_contract(load_contract(folder / "sayso.toml"), folder, **options)


def result_of(folder, context=None, **keys):
    [check] = parse_contract({"check": [keys]}).checks
    return run_check(check, CheckContext(root=str(folder), **(context or {})))


def outcome_of(folder, **keys):
    return result_of(folder, **keys).outcome
