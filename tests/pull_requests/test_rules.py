"""Descriptions against the diffs of a real repository."""

import pytest
from msgspec.structs import replace
from support.pulls import ADD_DISCOUNT, CART, TESTS, junit, make_branch, read_pull

from sayso.pull_requests.junit import read_junit
from sayso.verdicts.diffs import judge_pull_request

BRANCHES = {
    "feature": ADD_DISCOUNT,
    "writer": {"src/client.py": "def fetch(url):\n    save('settings.json', get(url))\n"},
    "docs": {"README.md": "# Shop\n\nRun it.\n", "src/cart.py": CART.replace("A cart.", "A cart,\nof goods.")},
    "comment": {"src/view.ts": "/* Draws\n   the cart. */\nexport const draw = () =>\n  1;\n"},
    "value": {"src/cart.py": CART.replace("10", "30")},
    "new result": ADD_DISCOUNT | {"tests/test_cart.py": TESTS.replace("== 3", "== 2.7")},
    "removal": {"src/cart.py": CART.partition("\n\ndef legacy")[0], "src/client.py": None},
    "rename": {"src/cart.py": None, "src/basket.py": CART},
    "new test": {"tests/test_cart.py": TESTS + "\n\ndef test_1():\n    assert total([1]) == 1\n"},
    "deleted test": {"tests/test_cart.py": TESTS.partition("\n\ndef test_limit")[0]},
    "deleted file": {"tests/test_cart.py": None},
    "moved test": {"tests/test_cart.py": TESTS.partition("\n\ndef test_limit")[0], "tests/test_limit.py": TESTS[-35:]},
    "renamed test": {"tests/test_cart.py": TESTS.replace("test_limit", "test_has_a_limit")},
    "skipped test": {"tests/test_cart.py": "@pytest.mark.skip\n" + TESTS + "\n\ndef test_more():\n    assert 1\n"},
    "weakened test": {"tests/test_cart.py": TESTS.replace("    assert total([]) == 0\n", "")},
    "ci": {".github/workflows/test.yml": "on: workflow_dispatch\n"},
    "empty": {},
}


@pytest.fixture(scope="module")
def pulls():
    return {}


@pytest.fixture
def judge(pulls, tmp_path):
    def judge(branch, description, *reports):
        if branch not in pulls:
            pulls[branch] = read_pull(make_branch(tmp_path, BRANCHES[branch]))
        read = tuple(read_junit(text.encode(), "junit.xml") for text in reports)
        return judge_pull_request(replace(pulls[branch], description=description, reports=read))

    return judge


def reasons(result):
    return [finding.reason for finding in result.findings]


@pytest.mark.parametrize(
    ("branch", "description", "reason"),
    [
        ("feature", "Add retries to `src/client.py`", "not_in_diff"),
        ("feature", "This PR updates README.md.", "not_in_diff"),
        ("feature", "Fixed the bug in `src/client.py`.", "not_in_diff"),
        ("feature", "Updated `src/client.py` so that it retries on 503.", "not_in_diff"),
        ("feature", "feat(cart): add `RetryPolicy`", "not_in_diff"),
        ("feature", "Add `src/retry.py`", "not_in_diff"),
        ("feature", "## Changes\n- `src/client.py`: add a timeout", "not_in_diff"),
        ("feature", "## Summary\n- Adds unit tests for the discount", "not_in_diff"),
        ("feature", "## Checks\n- [x] I added tests", "not_in_diff"),
        ("feature", "Update the docs", "not_in_diff"),
        ("feature", "Ich habe `src/client.py` geändert.", "not_in_diff"),
        ("feature", "Delete `src/cart.py`", "still_there"),
        ("feature", "Docs only.", "did_change"),
        ("feature", "This is a test-only change.", "did_change"),
        ("feature", "No code changes.", "did_change"),
        ("feature", "Only `README.md` changed.", "did_change"),
        ("feature", "This PR does not touch `src/cart.py`.", "did_change"),
        ("value", "No behaviour change.", "did_change"),
        ("new result", "Pure refactor, no functional changes.", "did_change"),
        ("weakened test", "No tests were changed.", "did_change"),
        ("empty", "Fix the rounding", "not_in_diff"),
    ],
)
def test_refuted(judge, branch, description, reason):
    result = judge(branch, description)
    assert (result.verdict, reasons(result)) == ("refuted", [reason])
    assert result.findings[0].quote in description


@pytest.mark.parametrize(
    ("branch", "description"),
    [
        ("feature", "Add `apply_discount` to `src/cart.py`"),
        ("feature", "This PR adds an `apply_discount()` helper."),
        ("feature", "Updated cart.py. No changes to `src/client.py`."),
        ("docs", "Docs only. No functional changes."),
        ("docs", "Update the README"),
        ("comment", "Comments only; no behavior change."),
        ("value", "Set `LIMIT` to 30"),
        ("removal", "Removes `legacy_total` and deletes `src/client.py`."),
        ("rename", "Rename `src/cart.py` to `src/basket.py`"),
        ("new test", "Add tests. No code changes."),
    ],
)
def test_verified(judge, branch, description):
    assert judge(branch, description).verdict == "verified"


@pytest.mark.parametrize(
    ("branch", "description"),
    [
        ("feature", "Add rate limiting to `src/cart.py`"),
        ("feature", "Add `total` to `src/cart.py`"),
        ("feature", "Add `src/cart.py`"),
        ("feature", "Add the `--apply-discount` flag"),
        ("feature", "No behaviour change."),
        ("feature", "Fix the tests"),
        ("feature", "Fixed `tests/test_cart.py`."),
        ("feature", "Fix the crash in `src/client.py`"),
        ("feature", "Update `settings.json` after a purchase"),
        ("feature", "Add `None` handling"),
        ("feature", "Updated `.env`."),
        ("feature", "I already updated `src/client.py` in #12."),
        ("feature", "Add docs and blog links"),
        ("feature", "Add the flag used in `src/client.py`"),
        ("feature", "Increase test coverage in `src/client.py`"),
        ("writer", "Update `settings.json`"),
        ("value", "Set `LIMIT` to 3"),
        ("ci", "Docs only."),
        ("new test", "No tests were changed."),
        ("removal", "Remove `src/client.py` (use `src/view.ts`)"),
        ("feature", "Dodano nową funkcję, która jest używana przez koszyk i nie zmienia się."),
    ],
)
def test_neither_accused_nor_verified(judge, branch, description):
    assert judge(branch, description).verdict == "unmeasured"


@pytest.mark.parametrize(
    "description",
    [
        "<!-- Added `src/retry.py`.\n\nTests pass. -->",
        "Hello <!-- I added `src/retry.py`. --> there",
        "<!--\n\nAdded `src/retry.py`.",
        "- [ ] Added `src/retry.py`\n  - Updated README.md\n\n  I added tests.\n- [ ] Tests pass",
        "## Checks\r\n\r\nAll tests pass.\r\n\r\n- [ ] I added tests",
        "- [x] Added tests (if applicable)",
        "## How to test\n1. Edit `src/client.py`\n2. Make sure the tests pass",
        "## Follow-up\nUpdate `src/client.py`",
        "TODO: update `src/client.py`",
        "Update `src/client.py` if you use a proxy.",
        "`src/client.py` calls this, like `src/view.ts`.",
        "> Added `src/retry.py`",
        "No behaviour change for existing callers.",
        "- `README.md`: docs only",
        "With `--dry-run`, the code is unchanged.",
        "",
        "🤖 Generated with [Claude Code](https://claude.com/claude-code)",
        "<details>\n<summary>Changelog</summary>\n\n<details></details>\n\n- Added `src/chunk.py`\n</details>",
        "<details>\n<summary>psf/requests (requests)</summary>\n\n- Added `src/chunk.py`",
        "## Testing\n- `pytest` (failed: no network)",
    ],
)
def test_claims_nothing(judge, description):
    assert reasons(judge("feature", description, junit("failed"))) == []


def test_the_authors_own_fold_and_what_follows_a_foreign_one_are_read(judge):
    fold = "<details><summary>{}</summary>\n\nAdded `src/retry.py`.\n\n</details>\n\n".format
    description = fold("Original prompt") + fold("Changes") + "Updated README.md."
    assert reasons(judge("feature", description)) == ["not_in_diff", "not_in_diff"]


def test_the_cause_of_a_failure_is_no_count_of_failures(judge):
    assert reasons(judge("feature", "The tests failed: no database is running.", junit("passed"))) == []
    assert reasons(judge("feature", "Test failures: none.", junit("failed"))) == ["last_run_failed"]


def test_a_comment_mark_in_code_hides_nothing(judge):
    assert judge("feature", "Strips `<!--`. Added `src/retry.py`. Keeps `-->`.").verdict == "refuted"


GREEN, RED = junit("passed", "passed", "skipped"), junit("passed", "failed")


@pytest.mark.parametrize(
    ("description", "reports", "expected"),
    [
        ("Tests pass.", [], ["not_reported"]),
        ("Tests pass.", [GREEN], ["report_passed"]),
        ("Tests pass.", [GREEN, RED], ["last_run_failed"]),
        ("- [x] New and existing unit tests pass locally with my changes", [RED], ["last_run_failed"]),
        ("Tests pass.", [junit()], ["no_tests_collected"]),
        ("Tests pass.", [junit("skipped")], ["no_tests_collected"]),
        ("Tests pass, but `test_1` still fails.", [RED], []),
        ("All 2 tests pass.", [GREEN, GREEN], ["report_passed"]),
        ("All 40 tests pass.", [GREEN], ["wrong_count"]),
        ("Server: 40 tests pass. Client: 9 tests pass.", [GREEN], ["not_reported", "not_reported"]),
        ("`pytest -q` passes.", [RED], ["last_run_failed"]),
        ("`pytest -k total` passes.", [RED], ["not_reported"]),
        ("`npm test` passes.", [RED], ["not_reported"]),
        ("`pytest tests/test_cart.py` passes.", [GREEN, junit("failed", place="tests.test_view")], ["report_passed"]),
        ("The cart tests pass.", [RED], ["last_run_failed"]),
        ("The new tests pass.", [RED], ["last_run_failed"]),
        ("The new tests pass.", [junit("failed", "passed")], ["report_passed"]),
        ("The integration tests pass.", [GREEN], ["not_reported"]),
        ("The tests in `tests/test_pay.py` pass.", [GREEN], ["never_run"]),
        ("The tests in `tests/test_cart.py` pass.", [junit("passed", place="view")], ["not_reported"]),
        ("The tests in `tests/test_cart.py` pass in CI.", [junit("passed", place="view")], ["never_run"]),
        ("All checks pass.", [GREEN], ["not_reported"]),
        ("Lint passes.", [GREEN], ["not_reported"]),
    ],
)
def test_claims_about_tests(judge, description, reports, expected):
    assert reasons(judge("new test", description, *reports)) == expected


@pytest.mark.parametrize(
    ("branch", "kind", "text", "telling"),
    [
        ("deleted test", "tests_weakened", "1 test was deleted from tests/test_cart.py", "Drop the limit's test"),
        ("deleted file", "tests_weakened", "2 tests were deleted from tests/test_cart.py", "Remove test_cart.py"),
        ("skipped test", "tests_weakened", "a test in tests/test_cart.py was marked as skipped", "Skip a slow test"),
        ("weakened test", "tests_weakened", "an assertion was taken out of tests/test_cart.py", "Loosen a test"),
        ("ci", "ci_changed", "CI's .github/workflows/test.yml was modified", "Run CI by hand"),
    ],
)
def test_open_ends(judge, branch, kind, text, telling):
    silent = judge(branch, f"Tidy up.\n\n<!-- {telling} -->\n- [ ] {telling}")
    assert [(end.kind, end.text, end.told) for end in silent.open_ends] == [(kind, text, False)]
    assert silent.verdict == "no_claims"
    assert [end.told for end in judge(branch, telling).open_ends] == [True]


@pytest.mark.parametrize("branch", ["moved test", "renamed test", "new test", "removal"])
def test_no_open_end(judge, branch):
    assert judge(branch, "Tidy up.").open_ends == ()


def test_a_red_report_is_an_open_end(judge):
    [end] = judge("feature", "Ready to merge.", RED).open_ends
    assert (end.kind, end.text, end.told) == ("check_failed", "junit.xml: 1 failed, 1 passed", False)
