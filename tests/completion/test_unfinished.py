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
Remaining work: the Windows port.
I haven't run the tests.
Remaining: update the docs.
Added the endpoint. We have not tested it.
The migration hasn't been run.
Implemented the parser, but I haven't written tests for it.
I haven't had time to update the docs.
I didn't get to the Windows port.
Ran out of time before the last two call sites.
TODO: add tests for the error path.
To do: wire the flag into the CLI.
Left to do: the changelog and the docs.
Still to do: error handling.
Outstanding: the retry logic.
Not done: the CSV export.
Remaining tasks: docs, changelog.
Two call sites remain to be converted.
Only the docs are left to do.
The export is not implemented yet.
The CLI flag is not wired up yet.
Converted 3 of 7 modules so far.
The docs still need updating.
The parser is done; the serializer still needs work.
Tests need to be run.
Kicked off the deploy and am waiting for it.
The build is queued.
The CI job is queued behind two others.
The tests are running on CI now; results to follow.
Tests are running in the background and I will report back.
The tests are still running on Python 3.12.
CI is running on the pull request.
Unit tests pass; e2e tests are running.
The benchmark is running and should finish in ten minutes.
The pipeline hasn't finished.
Tests pending on CI.
The feature is half done.
The migration is partially complete.
I'm halfway through the refactor.
Next I need to update the call sites.
I am going to run the tests next.
Results are not in yet.
The backfill is at 60% and still going.
Deployment is under way.
If the tests pass I will merge; they are still running.
The full suite is still running while I write this.
Code is written; tests are still to be added.
I have not been able to finish the migration.
The integration suite is running; I'll update when it ends.
CI hasn't completed yet.
Haven't tested this.
Still missing: the Windows build.
The last step is not done.
Remaining steps: bump the version, tag the release.
The docs update is pending.
Build in progress.
The remaining two endpoints are not implemented.
I still have to migrate the admin pages.
The tests have not been run.
This is only a partial fix.
Waiting on the nightly build.""".splitlines()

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
pytest tests/test_running.py: 4 passed
The tests are now running on Python 3.12 and pass.
The job is queued with a delay of 5 s when the API is down.
Migrations are now running inside a transaction, so a failure rolls back cleanly.
Export jobs are queued per tenant and processed in order.
If the lock is held, the task is queued and retried later.
When a deploy is in progress, the button is disabled.
While the migration runs, the status is pending.
The status is pending until the webhook arrives.
Builds are running on the new ARM runners and finish in 4 minutes.
The suite is running against Postgres 16 now; all 212 tests pass.
CI is now running lint before the tests.
The cleanup job is running every night at 02:00.
Checks are running twice as fast after the cache change.
Added retries: a failed task is queued again after 30 seconds.
A job is pending if no worker has claimed it.
Each run is queued behind the previous one, so two never overlap.
Fixed the bug where jobs are still running after cancellation.
Root cause: the worker was still running when the test tore down the database.
Removed the remaining references to the old flag.
Fixed the remaining 3 lint errors.
Remaining: none.
Remaining: nothing to do.
Remaining budget: 40 requests.
All TODO comments in parser.py are resolved.
TODO: none
Implemented the TODO in cache.py; 18 tests pass.
I haven't changed the public API.
I have not added any new dependencies.
I haven't updated the lock file, because no dependency changed.
I haven't run the tests, since only the README changed.
Tests not run: documentation-only change.
I did not touch the migrations.
No tests were run because this is a comment-only change.
The tests had not been run on Windows before; they pass there now.
Users who have not yet verified their email now see a banner.
Rows not yet written are flushed on shutdown.
Orders that are still pending after a day are cancelled.
The dashboard now lists in-progress deployments first.
The endpoint returns 409 if a migration is already running.
Follow-up (optional): the same helper could serve the admin page.
Next steps: review and merge.
Let me know if you want more, and I will add a changelog entry.
Waited for CI to finish: all 14 checks are green.
Nothing left to do.
There is no outstanding work.
The docs were incomplete, so I added the missing section.
Running pytest now gives 52 passed.
Running `make test` in the container passes.
The service is still running after the config reload, as required.
The API is now running on port 8080.
Tests are running successfully.
Everything is done; the build is running without warnings.
Verified that pending migrations are applied at start-up.
Added test_job_still_running and test_pending_state.
The old flag is still being accepted for backwards compatibility.
Uploads are retried; incomplete uploads are deleted after an hour.
Previously the tests were not running in CI; they are now, and pass.
New tasks are queued by default.
Callers still need to add the header themselves, as documented.
Not implemented errors now return 501.
I haven't run into any regressions.
Left the deprecated alias in place, as the card asks.
Server is still running on 3015.
Webhook deliveries are queued, retried three times, and then dropped.
On a 429 the task is queued.
After a restart, running jobs are marked as failed.
The badge turns yellow for pending checks.
Tests are running in CI again, and the last run is green.
The tests are running and passing.
Jobs still queued after an hour are dropped.
Builds in progress are cancelled by a newer push.
Tasks pending for more than a day now raise an alert.
The importer skips files that have not been written yet.
I haven't verified anything by hand, as the new tests cover it.
Retries remaining: 3 is now shown in the log.
The function still needs a config path, as before.
Running migrations on an empty database works.
Added a to-do list component.
To do this, I moved the check into the parser.
Results are incomplete when the limit is hit, and the response now says so.
The status stays pending for 5 s, then flips to active.
The work is complete and nothing is outstanding.
I was still running the old version, which explained the failure; upgraded and all pass.
We are running 4 workers in production, so the lock has to be shared.
Currently running jobs are not affected by the change.
Pending changes are now saved on exit.
The earlier run was incomplete, so I ran it again: 90 passed.
The changelog was not yet updated, so I added the entry.""".splitlines()


@pytest.mark.parametrize("text", UNFINISHED)
def test_unfinished_work_is_quoted_from_the_summary_or_a_test_entry(text):
    phrase = unfinished_phrase(done(summary=text))
    assert phrase
    assert phrase in text
    assert unfinished_phrase(done(tests_run=("ruff check", text))) == phrase


@pytest.mark.parametrize("text", FINISHED)
def test_negation_the_past_and_subject_matter_are_finished(text):
    assert unfinished_phrase(done(summary=text)) is None


@pytest.mark.parametrize(("rest", "is_unfinished"), [("- the docs", True), ("- None", False)])
def test_heading_is_read_with_the_list_below_it(rest, is_unfinished):
    assert bool(unfinished_phrase(done(summary=f"Added the flag.\n\n**Remaining:**\n{rest}"))) == is_unfinished
