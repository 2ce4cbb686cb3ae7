import hashlib
import os

import pytest
from support.contracts import outcome_of

SCHEMA = {"type": "object", "required": ["id"]}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.mark.parametrize(
    ("name", "content", "keys", "outcome"),
    [
        ("a", None, {"exists": True}, "fail"),
        ("a", None, {"exists": False}, "pass"),
        ("a", None, {"absent": "old"}, "fail"),
        ("a", "", {"exists": False}, "fail"),
        ("a", "x\r\ny\r\n", {"contains": "x\ny", "matches": "^y$", "absent": "z"}, "pass"),
        ("a", "x", {"contains": ["x", "y"]}, "fail"),
        ("a", "x", {"sha256": sha256("x").upper()}, "pass"),
        ("a", "x\n", {"sha256": sha256("x")}, "fail"),
        ("a.csv", 'id,note\n1,"two\nlines"\n\n,\n2,b', {"rows": 2, "fields": {"1.note": "b"}}, "pass"),
        ("a.csv", "\ufeffsep=;\r\nid;n\r\n1;2,5\r\n", {"rows": 1, "schema": SCHEMA}, "pass"),
        ("a.csv", "1\n2\n", {"rows": 2, "header": False}, "pass"),
        ("a.csv", "", {"rows": {"min": 1}}, "fail"),
        ("a.csv", 'id\n"cut off', {"rows": 1}, "fail"),
        ("a.tsv", 'id\tsize\n1\t"5\n', {"rows": 1}, "pass"),
        ("a.jsonl", '{"id": "a\u2028b"}\n\n{"id": 2}\n', {"rows": 2, "schema": SCHEMA}, "pass"),
        ("a.jsonl", '{"id": 1}\n{}\n', {"schema": SCHEMA}, "fail"),
        ("a.jsonl", "{}\n{", {"rows": 2}, "fail"),
        ("a.json", "[1, 2, 3]", {"rows": {"max": 2}}, "fail"),
        ("a.json", "{}", {"schema": {"$ref": "other.json"}}, "unmeasured"),
        ("a.json", '{"a": {"socket.io": [5]}}', {"fields": {"a.socket.io.0": 5}}, "pass"),
        ("a.json", '{"a": 1}', {"fields": {"a": True}}, "fail"),
        ("a.json", '{"a": 1}', {"fields": {"b": 1}}, "fail"),
        ("a.json", '{"b": {"y": 1, "x": 2}, "c": 0}', {"select": "b", "sha256": sha256('[{"x":2,"y":1}]')}, "pass"),
        ("a.json", '{"b": 2}', {"select": "b", "sha256": sha256("[1]")}, "fail"),
        ("a.toml", "[p]\nv = '2'\nother = 1", {"fields": {"p": {"v": "2"}}}, "pass"),
        ("a.yml", "day: 2030-01-02\n404: gone", {"fields": {"day": "2030-01-02", "404": "gone"}}, "pass"),
        ("a.yml", "a: !!python/name:os.getcwd", {"fields": {"a": 1}}, "fail"),
        ("a.conf", "a: 1", {"format": "yaml", "fields": {"a": 1}}, "pass"),
    ],
)
def test_file(tmp_path, name, content, keys, outcome):
    if content is not None:
        (tmp_path / name).write_bytes(content.encode())
    assert outcome_of(tmp_path, file=name, **keys) == outcome


def test_pipe_in_the_files_place_is_not_waited_on(tmp_path):
    os.mkfifo(tmp_path / "a")
    assert outcome_of(tmp_path, file="a", absent="x") == "fail"


@pytest.mark.parametrize(("changed", "outcome"), [(["src/a"], "pass"), (["src2/a"], "fail"), (None, "unmeasured")])
def test_folder_changes_with_any_file_in_it(project, changed, outcome):
    assert outcome_of(project, context={"changed": changed}, file="./src", changed=True) == outcome


@pytest.mark.parametrize(
    ("content", "keys", "outcome"),
    [
        ("Société".encode("cp1252"), {"absent": "Société"}, "unmeasured"),
        ("Société".encode("cp1252"), {"contains": "Société"}, "unmeasured"),
        ("Société".encode("cp1252"), {"contains": "Soci", "absent": "Dupont"}, "pass"),
        ("Socie\u0301te\u0301".encode(), {"absent": "Société"}, "fail"),
    ],
)
def test_text_in_another_spelling_is_not_taken_for_absent(tmp_path, content, keys, outcome):
    (tmp_path / "clients.txt").write_bytes(content)
    assert outcome_of(tmp_path, file="clients.txt", **keys) == outcome
