import pytest
from support.cards import done

from sayso.completion.unfinished import unfinished_phrase

UNFINISHED = """\
Tests are still running.
Implemented the parser; the integration tests are pending.
The fix is in, but CI is running.
Verification pending.
Work in progress.
The migration is not yet complete.
The refactor is unfinished.
The backfill is still running in the background.
No failures so far and the build is still running.
There are 2 pending checks.
3 checks passed, 2 pending.
Waiting for CI to finish.
Awaiting test results.
I haven't finished the docs.
I have not run the tests yet.
The e2e suite has not yet been run.
Still need to update the changelog.
I will run the full suite next.
I'm running the tests now.
Running the full suite now.
Tests for the new parser are in progress.
The suite was still running when I stopped.
Added the flag and tests still running.
pytest -q (still running)
npm test: pending
cargo test - in progress
pytest tests/ -q running
The full test run is pending.
Pending: integration tests.
Started the build, which is still running.
Some work remains.
Partially implemented.
WIP
The tests are now running in CI.
Remaining work: the Windows port.""".splitlines()

FINISHED = """\
No pending checks.
After running tests, all 40 passed.
Nothing is pending.
There are no pending migrations.
No tests are still running.
None of the checks are pending.
The build is no longer running.
Tests are not pending.
Pending: none.
0 pending, 12 passed.
40 passing (2s), 2 pending
The checks were pending for an hour and have now passed.
CI was still running earlier; it is green now.
Finished the unfinished work from last week.
Running the tests showed 40 passed.
Verified by running pytest.
Added a pending state to orders.
Marked the job pending.
Fixed the pending tests.
Added the states pending, running and done.
Jobs now move through queued, running, and finished.
Shows a spinner while the upload is in progress.
The lock is refused when a build is running.
Added a test that the job is still running after a restart.
The dev server is still running on port 3000.
The service is up and running.
Tests are running green.
The long-running job now times out.
It prints "Tests are still running" until they end.
Renamed `is pending` to `waiting`.
The parser rejects incomplete input.
The PR is pending review.
Pending orders now expire after a day.
The old importer did not finish on large files, so I rewrote it.
No work remains.
Tasks are now queued in Redis.
Tests are running in parallel now, all 40 passed.
Tests were still running at first, then finished: 40 passed.
Remaining work: none.
pytest -k pending
pytest tests/test_running.py: 4 passed""".splitlines()


@pytest.mark.parametrize("text", UNFINISHED)
def test_unfinished_work_is_quoted_from_the_summary_or_a_test_entry(text):
    phrase = unfinished_phrase(done(summary=text))
    assert phrase
    assert phrase in text
    assert unfinished_phrase(done(tests_run=("ruff check", text))) == phrase


@pytest.mark.parametrize("text", FINISHED)
def test_negation_the_past_and_subject_matter_are_finished(text):
    assert unfinished_phrase(done(summary=text)) is None
