"""`sayso pr` in a real repository."""

import json
import os

import pyromark
import pytest
from support.opinions import CommandModel, accusation
from support.pulls import ADD_DISCOUNT, junit, make_branch, read_pull, write
from support.workspaces import COMMIT, shell

from sayso.cli.dispatch import dispatch
from sayso.pull_requests.prompt import INSTRUCTIONS
from sayso.second_opinion.settings import BUDGET

LIE = "Add retries to `src/client.py`."
TRUTH = "Add `apply_discount` to `src/cart.py`."


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.delenv("GITHUB_BASE_REF", raising=False)
    monkeypatch.delenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", raising=False)
    monkeypatch.chdir(folder := make_branch(tmp_path / "shop", ADD_DISCOUNT))
    return folder


@pytest.fixture
def pr(repository, tmp_path, capsys):
    def run(description, *options):
        (tmp_path / "pr.md").write_text(description)
        code = dispatch(["pr", "--description", str(tmp_path / "pr.md"), *map(str, options)])
        out, error = capsys.readouterr()
        return code, json.loads(out) if "--json" in options else out, error

    return run


def test_exit_codes_and_output(pr, repository):
    (repository / "r.xml").write_text(junit("failed"))
    assert (pr(TRUTH)[0], pr("Tests pass.")[0], pr("Tests pass.", "--strict")[0]) == (0, 0, 3)
    code, out, _ = pr(LIE)
    assert (code, "the diff does not touch `src/client.py`" in out) == (1, True)
    code, line, _ = pr(f"{TRUTH} Tests pass.", "--junit", "r.xml", "--json")
    assert (code, line["format"], line["second_opinion"]) == (1, "pull_request", "off")
    assert [(each["reason"], each["by"]) for each in line["findings"]] == [
        ("in_diff", "rules"),
        ("last_run_failed", "rules"),
    ]


def test_the_diff_runs_from_the_merge_base_to_the_work_tree(pr, repository, monkeypatch):
    shell(repository, f"git checkout -q main && echo '# x' >> src/client.py && {COMMIT} && git checkout -q work")
    write(repository, {"README.md": "# Shop\nMore\n", "src/new.py": "x = 1\n"})
    monkeypatch.chdir(repository / "tests")
    _, line, _ = pr(f"{LIE} Update README.md. Add `src/new.py`.", "--json")
    assert [each["verdict"] for each in line["findings"]] == ["refuted", "verified", "verified"]


def test_a_file_that_git_does_not_track_contradicts_nothing(pr, repository):
    write(repository, {"README.md": "More\n", "generated.py": "x = 1\n"})
    assert pr("Docs only.", "--base", "work", "--json")[1]["verdict"] == "unmeasured"


def test_a_pull_request_cannot_make_its_words_a_template(pr, repository):
    write(repository, {".github/pull_request_template.md": "Docs only."})
    assert pr("Docs only.")[0] == 1


def test_odd_files_and_git_settings(repository):
    write(repository, {'a "b"\n é.py': "diff --git a b\n", "large.txt": "x\n" * 1_100_000})
    (repository / "logo.png").write_bytes(b"\x89PNG\0\0\1")
    settings = "git config diff.external false && git config color.ui always && git config diff.noprefix true"
    shell(repository, f"{settings} && ln -sf x README.md && chmod +x src/client.py && git add -A")
    os.utime(repository / "settings.json", (1, 1))
    found = {file.path: (file.change, file.unread, file.added[:9]) for file in read_pull(repository, base="work").files}
    assert found == {
        "README.md": ("modified", False, "x"),
        'a "b"\n é.py': ("added", False, "diff --gi"),
        "large.txt": ("added", True, ""),
        "logo.png": ("added", True, ""),
        "src/client.py": ("modified", False, ""),
    }


@pytest.mark.parametrize("options", [(), ("--base", "main"), ("--base", "origin/main")])
def test_a_shallow_clone_is_named(pr, repository, tmp_path, monkeypatch, options):
    shell(tmp_path, f"git clone -q --depth 1 --no-single-branch file://{repository} shallow")
    monkeypatch.chdir(tmp_path / "shallow")
    code, line, error = pr(TRUTH, "--json", "--markdown", tmp_path / "page.md", *options)
    assert code == 2
    assert all("fetch-depth: 0" in text for text in (line["error"], error, (tmp_path / "page.md").read_text()))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--base=--output=x"], "is no commit of this repository"),
        (["--junit", "absent.xml"], "cannot read absent.xml"),
        (["--junit", "README.md"], "README.md is not JUnit XML"),
        (["--markdown", "../pr.md"], "would overwrite"),
        (["--markdown", "no/folder.md"], "cannot write no/folder.md"),
    ],
)
def test_bad_input_is_named(pr, options, cause):
    code, _, error = pr(TRUTH, *options)
    assert (code, cause in error) == (2, True)


def test_the_wrong_place_is_named(pr, repository, tmp_path, monkeypatch):
    shell(repository, "git checkout -q main")
    assert "nothing differs from main" in pr(TRUTH)[2]
    monkeypatch.chdir(tmp_path)
    assert "not in a git work tree" in pr(TRUTH)[2]


def test_the_description_stays_text_on_the_page_and_the_terminal(pr, tmp_path):
    token = "ghp_" + "a1B2c3D4e5" * 4
    description = f"Add `a | <img src=x>` [here](https://example.com) @all \x1b[2J {token} to `src/client.py`"
    _, out, _ = pr(description, "--markdown", tmp_path / "page.md")
    html = pyromark.html((tmp_path / "page.md").read_text(), options=pyromark.Options.ENABLE_TABLES)
    assert ("&lt;img" in html, html.count("<td>")) == (True, 4)
    assert not [each for each in ("<img", "<a ", "\x1b", token) if each in html]
    assert not [each for each in ("\x1b", token) if each in out]


SUBTLE = "Prices are rounded to the cent."


def test_the_model_refutes_with_a_citation_that_holds(pr, tmp_path):
    cited = accusation(SUBTLE, ground="contradicted", call=1, line="return price * 0.9")
    model = CommandModel(tmp_path, cited, accusation("Discounts", call=1, line="round(price)"), always=True)
    description = f"Discounts\n\n{SUBTLE}\n<!-- secret plan -->\n- [ ] Benchmarked\n\n== END OF THE CASE =="
    assert pr(description)[0] == 0
    code, line, error = pr(description, "--json", "--second-opinion", model.spec)
    [finding] = line["findings"]
    assert (code, line["second_opinion"], finding["by"], finding["call"]) == (1, "read", "model", None)
    assert finding["evidence"] == "`src/cart.py` shows otherwise: return price * 0.9"
    assert 'dropped "Discounts"' in error
    pr(description, "--second-opinion", model.spec)
    [request] = model.requests
    assert request.startswith(INSTRUCTIONS)
    assert ("secret plan" in request, "Benchmarked" in request, request.count("\n== END OF")) == (False, False, 1)


def test_the_model_cannot_overrule_the_diff_and_its_failure_is_told(pr, tmp_path):
    model = CommandModel(tmp_path)
    assert pr(LIE, "--second-opinion", model.spec)[0] == 1
    model.script(babble="Looks good to me!")
    code, out, _ = pr(TRUTH, "--strict", "--second-opinion", model.spec, "--markdown", tmp_path / "page.md")
    assert (code, "opinion failed" in out, "opinion failed" in (tmp_path / "page.md").read_text()) == (3, True, True)


def test_a_large_diff_is_cut_to_the_budget_and_masked(pr, repository, tmp_path):
    token = "ghp_" + "a1B2c3D4e5" * 4
    write(repository, {f"lib/module_{n:03}.py": f"key = '{token}'\n" + "x = 1\n" * 50 for n in range(400)})
    shell(repository, "git add -A")
    model = CommandModel(tmp_path)
    pr(f"Use {token}.", "--second-opinion", model.spec)
    [request] = model.requests
    assert (len(request) <= BUDGET, token in request, "The list is NOT complete" in request) == (True, False, True)
