import re
from pathlib import Path

import pytest
from support.contracts import RENAME, parsed

from sayso.contract.parsing import load_contract, parse_contract
from sayso.contract.types import BadContract

CHECK = '[[check]]\nrun = "true"\n'


def test_dictionary_and_file_give_the_same_contract():
    scope = {"write": ("src/**", "tests/**"), "protect": "tests/test_app.py"}
    check = {"name": "renamed", "file": "src/app.py", "absent": ["legacy"]}
    assert parse_contract({"scope": scope, "check": [check]}) == parsed(RENAME)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_saved_on_windows(tmp_path, encoding):
    (tmp_path / "c.toml").write_bytes(RENAME.replace("\n", "\r\n").encode(encoding))
    assert load_contract(tmp_path / "c.toml").checks == parsed(RENAME).checks


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "asks for nothing"),
        (f"version = 2\nnovel = 1\n{CHECK}", "version 2"),
        ('[[checks]]\nrun = "true"', "unknown key 'checks' in the contract; the nearest is 'check'"),
        ('[scope]\nwirte = ["a"]', "in [scope]; the nearest is 'write'"),
        (f"{CHECK}kepe = true", "the nearest is 'keep'"),
        ('[[check]]\nrnu = "true"', "the nearest is 'run'"),
        (f"{CHECK}allow_no_change = true", "belongs at the top"),
        (f"source = 1\n{CHECK}", "unknown key 'source'"),
        ("[[check]]\ngit = {claen = true}", "the nearest is 'clean'"),
        ('[check]\nrun = "true"', "double brackets"),
        (f'{CHECK}file = "a"', "exactly one of"),
        (f'{CHECK}keep = "yes"', "keep: Expected `bool`"),
        (f"{CHECK}timeout = 0", "timeout"),
        (f'{CHECK}contains = ""', "contains"),
        (f'{CHECK}matches = "("', "no regular expression"),
        (f'{CHECK}name = "a"\n{CHECK}name = "a"', "two checks are called 'a'"),
        ('[[check]]\nfile = "a"', "say what must hold"),
        ('[[check]]\nfile = "a"\nexists = false\nabsent = "x"', "must be gone"),
        ('[[check]]\nfile = "a"\nrows = 1', "does not tell its format"),
        ('[[check]]\nfile = "a.csv"\nrows = {min = 2, max = 1}', "above its max"),
        ('[[check]]\nfile = "../a"\nchanged = true', "stay inside"),
        ('[[check]]\nsqlite = "a"\nquery = "select 1"', "equals or rows"),
        ('[[check]]\nurl = "file:///a"', "url"),
        ("[[check]]\ngit = {}", "say what git must show"),
        ('[scope]\nwrite = ["src/../../x"]', "stay inside"),
        ('[scope]\nprotect = ["/etc/x"]', "must be relative"),
        ('[scope]\nwrite = ["a\\\\"]', "no valid glob"),
        (f'{CHECK}[[rail]]\nappend = "a"', "needs a text"),
        (f'{CHECK}[[rail]]\nappend = "a"\ntext = "x\\ny"', "one line"),
    ],
)
def test_mistake_is_named(text, message):
    with pytest.raises(BadContract, match=re.escape(message)):
        parsed(text)


def test_broken_file_is_named_with_its_line(tmp_path):
    (tmp_path / "c.toml").write_text("\n[scope\n")
    with pytest.raises(BadContract, match=r"c\.toml: .*line 2"):
        load_contract(tmp_path / "c.toml")


def test_every_example_in_the_manual_parses():
    page = (Path(__file__).parents[2] / "docs/contracts.md").read_text()
    examples = re.findall(r"(?s)```toml\n(.*?)```", page)
    assert examples
    assert all(parsed(example).checks for example in examples)
