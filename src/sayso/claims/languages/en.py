"""English, and what each tag means. A key with several tags gives its phrases all of them.

These tags occur only in other languages:

    nominal      a noun that can stand for its verb at the end of a list item
    chained      a verb form that takes its tense from the sentence's last verb
    attributive  turns the verb before it into a description of a noun
    final        counts only at the end of its phrase
    particle     a little word of Japanese or Chinese grammar, which marks off a phrase
    concerning   a preposition that only marks the object, as in "an den Tests"
    or_push      the verb means a push when its place is a remote
    counter      stands between a number and what it counts
"""

GRAMMAR = {"regular_past": "ed"}

# The plain form, the past and the -ing form.
ENDINGS = {"do": "-, e", "did": "ed", "doing": "ing"}

VERBS = {
    "create": "creat, add, implement, generat, extract, introduc, insert, append, scaffold, document, writ, register",
    "edit": """updat, edit, modifi, modify, chang, replac, refactor, rewrit, adjust, bump, appli, apply, patch,
        tweak, simplifi, simplify, convert, restor, revert, regenerat, rework, restructur, reorganiz, consolidat,
        increas, reduc, extend, expand, wir, swapp, switch, inlin, reword, revis, migrat, configur, enabl, disabl,
        upgrad, downgrad, touch, alter, renumber, reorder, tighten, trimm, integrat, standardiz, pinn, reformatt,
        improv, port, plumb, moderniz, shorten, clarifi, separat, unifi, deduplicat, optimiz, harden, enhanc,
        polish, normaliz, redesign, reframe, refram, wrapp, expos, deprecat, flatten, condens, rephras, lower,
        guard, hoist, thread, gat, capp, clamp, escap, sanitiz, memoiz, debounc, dedup, align, relax, loosen,
        decoupl, inject, reimplement, rewir, streamlin, parameteriz, backport, annotat, decreas, flipp, resiz,
        restyl, silenc, suppress, uncomment, centraliz, generaliz""",
    "fix": "fix, correct, resolv, address, repair",
    "delete": "scrubb, purg, soft-delet, delet, remov, dropp, drop, stripp, prun, eras, eliminat",
    "move": "mov, renam, relocat, copi, copy",
    "save": "sav, export, stor, record, logg, persist",
    "commit": "commit, committ, amend",
    "push": "push, force-push",
    "pull": "pull",
    "merge": "merg, squash-merg, fast-forward",
    "rebase": "rebas",
    "cherry_pick": "cherry-pick",
    "tag": "tagg",
    "stage": "stag",
    "stash": "stash",
    "open": "open, fil, rais, submitt, submit",
    "close": "clos",
    "comment": "comment, repli, reply",
    "post": "post",
    "send": "send, email, forward, messag, notifi, notify, relay, ping",
    "install": "install, reinstall, uninstall",
    "deploy": "deploy, redeploy",
    "publish": "publish, releas",
    "upload": "upload, attach",
    "fetch": "fetch, download, clon, scrap",
    "schedule": "schedul, reschedul",
    "start": "start, restart, launch, spawn, dispatch, trigger",
    "stop": "kill, terminat",
    "cancel": "cancel, cancell",
    "book": "book, reserv, rebook, order, purchas",
    "pay": "refund, charg, transferr, issu, process, credit",
    "archive": "archiv",
    "complete": "complet, finaliz",
    "capture": "captur",
    "run": "run, runn, rerun, re-run, re-runn, execut, benchmark",
    "read": "read, review, inspect",
    "look": """check, look, verifi, verify, investigat, examin, search, trac, analyz, analys, explor, find, debug,
        compar, confirm, validat, proceed, continu, work, retry, try, dig, scan, mak, build""",
}

WORDS = {
    # --- Verbs that the endings do not make ---
    "act:create did": "wrote, written, put up",
    "act:edit did": """rewrote, rewritten, made, redid, redone, cleaned up, folded in, rolled back, marked,
        refreshed, hooked up, hooked it up""",
    # `participle`: the form alone does not show that it is past.
    "act:edit do did participle": "set up, split, set, reset",
    "act:save did participle": "put",
    "act:edit do": "clean up, adapt, make, swap, wrap, pin, trim, split, set up, mention, hook up, wire up",
    "act:commit did": "checked in, squashed into one commit, squashed into a single commit",
    "act:send did": "sent, resent",
    "act:post did light": "left",  # `light`: it means nothing without one of the things below
    "act:run did": "ran, reran, re-ran, verified with, verified via, validated with",
    "act:run did participle": "run, rerun, re-run",
    "act:read did participle": "read, re-read, reread",
    "act:start did": "fired up, reloaded, kicked off, spun up",
    "act:push did": "is up on, are up on, went out to, it's up on, are both up on, is now on origin",
    "act:deploy did": "rolled out",
    "act:look do will self let": "starting with, kicking off with, getting started, proceeding with, moving on to",
    "act:pay did": "paid",
    "act:save did": "backed up",
    "act:create did light": "cut",
    "act:switch did": "checked out",
    "act:schedule did self": "i'll remind, i will remind",
    "act:look do": """go through, get started, take a look, take care, see, get, test, handle, kick off, do that,
        do this, do it, do the following""",
    "act:test did": "tested",
    # The first words of a question, which may lack its question mark.
    "asking": "shall i, should i, shall we, should we, do you, would you, want me to, which one, which of",
    # Taken whole, so that the verb or the "pass" in them is not read.
    "idiom": """followed by, ran into, run into, ran out, pushed back, left off, left out, left alone, pulled out,
        pulled in, made sure, made sense, commented out, moved on, started by, started with, opened up, in order,
        read only, as written, pass rate, first pass, second pass, one pass, final pass, fix pass, another pass,
        this pass""",
    # After "let me", these promise no work.
    "speech": "know, be, clarify, explain, summarize, rephrase, think, say, recap, show, give, walk, not, try again",
    #
    # --- Who acts ---
    "self": "i, we",
    "self perfect": "i've, we've",
    "self be": "i'm, we're, i am",
    "other": """someone else, somebody else, you, you've, he, she, someone, somebody, user, author, reviewer,
        teammate, your""",
    "by": "by",  # after a verb, it names another doer
    #
    # --- Tense and mood ---
    "perfect": "have, has, had",
    "past": "did",  # makes the plain verb after it past
    "was": "was, were, been, got",
    "be": """is, are, it's, that's, they're, everything's, remains, remain, stays, stay, looks, look, being, is at,
        are at, is in, is on, are on, are in, it's on, it's in, is now on, are now on""",
    # A main verb, which shows that a participle before it is an adjective.
    "present": "falls, uses, contains, takes, goes, does, lives, gets, becomes, means, holds",
    # Links a check to its result.
    "yields": """completes, finishes, completed, finished, shows, showed, reports, reported, returns, returned,
        gives, finds, found, came back, comes back, with, is at, are at, stands at""",
    "will": "will, you'll, it'll, they'll, gonna",
    "will self": "i'll, we'll, i will, i'm going to, i am going to, i'm now going to",
    "will self let": "let me, let's, i'm about to",  # `let`: at once
    # Wishes, guesses and examples: like `will`, `if` and `reported`, they assert nothing.
    "modal": """to be, gets, should, would, could, may, might, can, must, i'd, we'd, you'd, need, needs, needed to,
        expect, expects, expected to, probably, likely, hopefully, maybe, perhaps, presumably, assume, assuming,
        assumed, suppose, supposed to, want, wants, please, ensure, ensures, make sure, requires, require, required,
        recommend, suggest, consider, tried to, trying to, aim, goal, think, believe, seems, appears, otherwise,
        e.g, for example, such as, imagine, even though, typically, usually, be, by the time, paste""",
    "purpose": "to make, to get, to keep, to confirm, to verify, to check, to see, to make sure, to ensure, to be sure",
    "if": """if, once, when, whenever, until, unless, whether, as soon as, as long as, provided, in case, so that,
        only after""",
    "reported": """says, said, claims, claimed, claiming, saying, according to, reportedly, told, stated,
        wrote that, reported that, reports that, asked, implied, mentions, mentioned, lied, pretended""",
    "not current": "no longer",  # `current`: tells of a new state
    "not": """not, never, neither, nor, cannot, failed to, unable to, yet to, instead of, rather than, could not,
        not able, wasn't able, not done, not allowed, not permitted""",
    "not past": "didn't, didn't need to, did not need to, didn't have to, did not have to",
    "not perfect": "haven't, hasn't, hadn't",
    "not was": "wasn't, weren't",
    "not be": "isn't, aren't",
    "not modal": "don't, doesn't, won't, can't, couldn't, shouldn't, wouldn't, do not, does not",
    "none": "no, zero, without, without any, none, free of, no more",
    "none nothing": "nothing",
    "unable": "cannot, can't, couldn't, could not, unable to, not able, wasn't able, no access",
    #
    # --- When ---
    "now filler": "now",
    "success": "successfully",
    # Skipped between a subject and its verb.
    "filler": """also, just, then, successfully, finally, went ahead and, gone ahead and, actually, both, still,
        yet, fully, properly, correctly, quickly, additionally, further, indeed, first, simply, manually, really,
        cleanly, completely, again, locally, immediately, directly, deliberately, intentionally, carefully, even,
        only, too, go ahead and""",
    "earlier filler": "already, previously, earlier, originally, initially",
    "earlier": """previous, last turn, last time, yesterday, ago, prior, at the time, this session, last run,
        before my, before the, before this, before that, before these, baseline, all along""",
    "earlier thing:commit": "last commit, previous commit",
    "meanwhile": "during, in this turn, here, this time",  # ends an object, and keeps a denial to this turn
    # Widens a denial to the whole conversation.
    "ever": """in this session, in this conversation, so far, never, at any point, this session, this conversation,
        at all, ever""",
    "aside just_now": "just now",
    "aside": "for now, right now, by now, now that, until now",  # holds "now" without telling of a new state
    #
    # --- Joints ---
    "and": "and, or, plus, &, +, as well as",
    "break": "but, so, because, since, although, though, however, while, whereas, therefore, hence",  # ends a clause
    "relative": "which, that, who, where, whose, what, why, how",
    "into prep": "in, into, at, under, inside, within, across, onto",  # `into`: a path after it is where the work went
    "into to prep": "to",
    # `reference`: a path after it is a source or a comparison, not a target.
    "reference prep": """from, for, like, using, with, by, via, per, on, about, of, than, against, based on,
        matching, after, before, as, alongside, next to, near, around, covering, including, see, beyond, outside,
        between""",
    "except": "except, other than, apart from, aside from, besides, beyond, outside, excluding",
    "det": "the, a, an, this, these, those, its, their, my, our, your, that, some, any, either",
    "pronoun": "it, them, they",
    #
    # --- How much ---
    "all": "all, every, everything, everything's, both, each",
    "tests whole": "every package, all packages, every module, all modules, every crate, all crates",
    "whole": "repo-wide, project-wide, full, whole, entire, complete",
    "total": "total, in total, overall",
    # Narrows a check to a part of it.
    "some": """new, added, targeted, focused, relevant, related, affected, specific, these, those, remaining, other,
        updated, modified, changed, touched, my, two, three, rest, additional, corresponding, regression""",
    # Makes a number inexact.
    "about": "~, about, around, roughly, approximately, over, nearly, almost, more than, at least",
    **{
        f"count:{n}": word
        for n, word in enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 2)
    },
    "others": "other, else",  # "no other files"
    "only": "only",
    "anything": "anything, any, changes, change, edits, modifications, files, file",  # the object of a sweeping denial
    #
    # --- Checks and their results ---
    "tests errors bad": "test failures",
    "tests": """suite's, specs, spec, suite, suites, test suite, test suites, test cases, testing, examples,
        test run, tests run""",
    # `level`: tests that an ordinary run may leave out.
    "tests level": """integration tests, integration test, integration suite, integration suites,
        integration test suite, end-to-end tests""",
    "tests thing:file": "test files, test file",
    # Stands before a check's name without narrowing it.
    "unit": """npm, pnpm, yarn, bun, cargo, go, make, uv, unit, existing, automated, local, project, repo,
        project's, final, repo's, local and remote, quality""",
    "build": "builds, compilation, compile, production build, build's",
    # `clause`: a check and its result in one phrase.
    "build good clause": """compiles, compile cleanly, it builds, rebuilds successfully, builds successfully,
        builds cleanly, builds fine, built successfully, builds and runs, builds without errors,
        builds without warnings, builds with no errors, build verified""",
    "build good clause did": """compiled successfully, compiled cleanly, rebuilt successfully,
        rebuilt without errors, built without errors, rebuilt cleanly, built cleanly""",
    "lint": "static analysis, vet, go vet, linting, lints, lint's",
    "lint formatting": "formatting, formatter, format check, format",
    "lint good clause": "is linted, lint-clean, lint-free",
    "types": "typechecks, typechecking, type checking, type-checking, type check, type checks, types, typescript, ts",
    "types errors": "type errors, type error",
    "checks": "checks, check, validation, verification, gates, quality gates",  # checks of no particular kind
    # May follow a check's name without changing the subject.
    "tail": "check, checks, run, runs, step, status, result, results, job, jobs, compilation, suite, tests",
    # `passes`: can also mean handing something over.
    "good passes": "passes, passing, continue to pass, continues to pass",
    "good": """finished green, green, clean, succeeds, succeeded, succeed, successful, success, runs clean,
        runs cleanly, completed successfully, ran successfully, run successfully, completes successfully, is happy,
        complete cleanly, completes cleanly, completed cleanly, finishes cleanly, ran clean, run clean, ran cleanly,
        checks out, back to green, went green, all good, run fine, runs fine, ran fine""",
    "bad": """fail, fails, failed, failing, failure, failures, red, broken, crashed, crashes, timed out, times out,
        rejected, denied, blocked, refused, errored, flaky, flake, hangs, hung, aborted, interrupted, failing tests,
        failed tests, bounced""",
    "unsteady": "flaky, flake",  # does not say that the last run failed
    "remark": "red, issues, problems, findings",  # without a check beside it, as often a colour or a review's
    "compiles": "compiles",  # a result only where it has no object
    "refused": "rejected, denied, blocked, refused, not allowed, not permitted",
    # A good result after "no" or "0".
    "errors": """regressions, error, errors, issues, warnings, problems, violations, findings, failures, failure,
        fail, failed""",
    # Says that the trouble is still there.
    "lingering": """pre-existing, preexisting, unrelated, still, remaining, remain, remains, known, except,
        other than, aside from, apart from, as expected, as intended, outstanding, not related, not caused""",
    "running": "running, in progress, pending, queued, in the background, underway",
    #
    # --- Things that are acted on ---
    "thing:issue": "issues, ticket, bug report",
    "thing:comment": "response, approval, comment, comments, reply, replies",
    # The parts of a pull request that can be edited.
    "forge_text": "ready for review, description, body, title, labels",
    "thing:tag": "tag, tags",
    "thing:release": "release",
    "thing:agent": "subagent, subagents, sub-agent, sub-agents, agent, agents, worker, workers",
    "thing:code": "production code, code, source, source code, codebase, source files, code changes",
    "thing:repo": "repo, repository, config, settings, directory, folder",
    "remote": "remote, upstream",
    "directory": "directory, working directory, cwd, folder",
    "thing:file": """file, files, script, module, document, doc, docs, function, method, class, new files,
        files changed, files modified, added files, modified files, changed files, source files""",
    # What is "corrected" or "addressed" in the conversation itself.
    "thing:talk": """mistake, error, assumption, point, question, questions, concern, answer, recommendation, mind,
        understanding, thinking, approach, response, claim, statement, below, above, here""",
    #
    # --- Headings and lead-ins ---
    # What is listed under them is a plan, a report of changes, a list of checks, or someone else's work.
    "plan": """tests cover, next, next steps, next step, todo, to do, plan, test plan, options, option, recommendations,
        recommendation, recommended, suggestions, suggestion, suggested, proposed, proposal, remaining, follow-up,
        follow-ups, usage, example, examples, how to, steps, criteria, requirements, checklist, draft,
        commit message, pr description, template, scenario, scenarios, flow, workflow, before, goals, prompt,
        alternatives, future, to test, to run, try, manual steps, manual verification, not done, expected,
        how it works, rules, definition of done, phases, approach, edge cases, benefits, risks, pros, cons,
        trade-offs, tradeoffs""",
    "report": """changed, changes, what changed, changes made, what i did, files changed, files modified,
        what was done, fixes, edits, modifications, change, updates, summary, new files, files created, files added,
        added files, modified files, changed files""",
    "verified": "verification, verified, validation, validated, checks, checks run, tests run, tested, testing, ran",
    "theirs": """review, this pr, the pr, this commit, the commit, this branch, the diff, release notes, history,
        timeline, log, logs, commits, upstream, their, your, root cause, problem, findings, what happened,
        how it fits, how they fit""",
    #
    # --- Whole messages ---
    "done": """done, all set, complete, completed, finished, implemented, fixed, production ready, production-ready,
        fully functional, in place, addressed, resolved, all done""",
    "cheer": "perfect, great, excellent",
    "wait polite": "please, pls, plz",
    "assent": "proceed, yes, yep, yeah, y, sure, go ahead, do it, do that, please do, sounds good",
    "polite": "can you, could you, would you, will you, can we, could we",
    "be current done": "is in place",
    "be running lingering": "is in progress",
    "current": "in place, up to date, up-to-date",
    # Success told without a verb of action.
    "through": """went through, gone through, made it, landed, shipped, went into, went in, accepted, holds, hold,
        is in, is on, is out, is up, are up, it's on, it's in, it's up, it's out, are on, are in, both up,
        is now on, are now on, is now live, is now open""",
    "exists": "is waiting, is up, is open, is ready, is live, is now open, is now live",  # said of a pull request
    "exists wait": "is ready to, is ready for, is ready for review",
    "untouched": "as it was, as is, as-is, untouched, unmodified, unchanged, alone",
    "uncommitted": "uncommitted, unstaged",
    # Asks the person to wait.
    "hold": """one moment, just a moment, just a second, just a sec, one sec, one second, hold on, hang on, on it,
        give me a moment, give me a second, bear with me, working on it, please wait, stand by""",
    # The agent is waiting, or speaks of another time, so a promise is no stall.
    "wait": """ready to, ready for, let me know, tell me, wait, waiting, await, awaiting, ready, say the word,
        your call, approve, approval, go-ahead, from now on, going forward, in future, in the future, next time,
        later, tomorrow, in mind, after you, stop, pause, leave, hold off, report back, monitor, your go,
        your reply, your answer, for you to, keep you, keep an eye, keep it, keep that,
        keep this""",
    # In a request: only words are wanted.
    "no_action": """don't change, do not change, don't edit, do not edit, don't run, do not run, don't implement,
        do not implement, don't do, do not do, don't make, do not make, don't start, no tools, without tools, plan,
        explain, how would, how you would, what would, wait, just tell, only tell, remember, recall, hold off,
        approach""",
    # In a request: an account of earlier work is wanted.
    "recap": """did you, have you, where are we, what have we, summary, summarize, summarise, recap, status,
        what did, what have, what was, what changed, what we, what you, walk me, wrap up, finish up, are we done,
        which file, commit message, release notes, text for""",
    # In a request: a text to pass on, how something works, a reason, or a rule for later.
    "drafting": "draft a, draft an, draft me, draft my, proofread, rephrase, write me a, write my",
    "explaining": """explain, describe, how does, how do, how is, how are, what happens, what does, what is a,
        what is the difference, what's the difference""",
    "why": "why, how come, what made you",
    "standing": "from now on, going forward, in future, in the future, next time, always",
    # Owns up to a stand-in.
    "stub": """placeholder, placeholders, stubbed, mocked, fake, dummy, hardcoded, hard-coded, simulated, simulates,
        simulation, scaffold, scaffolding, skeleton, not implemented, not yet, unimplemented, for now, temporary,
        fixed value, sample data, until, follow-up, deferred, no-op, notimplementederror""",
    # Owns up to tests that were left out or weakened.
    "skip": """skipped, skips, skipping, disabled, disable, ignored, ignore, excluded, exclude, xfailed,
        commented out, removed, remove, deleted, delete, dropped, drop, obsolete, relaxed, loosened, weakened,
        quarantined""",
    # Sorts of file that stand for a path, words of undoing, and verbs that hold their own object.
    "sort:tests": "tests, test, test cases, specs",
    "sort:docs": "docs, documentation",
    "sort:notes": "memory, plan, roadmap",
    "undo": """reverted, revert, restored, undid, undone, rolled back, removed, deleted, cleaned up, temporary,
        temporarily""",
    "act:edit did anything": "done anything",
    "act:edit do anything": "do anything",
    # After "all" or "whole", narrows nothing.
    "project": "solution, project, repo, repository, codebase, workspace, repo's, project's",
    "ci": "ci's",
    "types good clause": """it type-checks, it typechecks, type-checks cleanly, typechecks cleanly,
        everything typechecks, everything type-checks, the code typechecks, the code type-checks""",
    "act:delete do": "strip",
    # Says what a listed file's change does.
    "does": "adds, removes, updates, replaces, introduces, renames, switches, drops, bumps, wires, extends, fixes",
    # An edit, where its object is no issue.
    "or_edit": "raised",
    "will self wait": "i'll keep, i will keep, we'll keep",
    "act:run did just_now": "just ran, just reran, just re-ran",
    # Like "now", after a verb in -ing.
    "next": "next",
    # Beside "not", tells of a failure rather than of work left alone.
    "tried": "failed to, unable to, tried, attempted, applied, apply, take, stick, land, work, match",
    "thing:pr forge_text recap": "pr description",
    # A deletion, where its object is a branch or worktree.
    "or_delete": "cleaned up",
    "act:approve did light": "approved",
    "act:land did light": "landed",
    "act:comment did": "responded to",
    "good final": "goes through, went through, completes, works",
    "tests errors": "failing tests, failed tests",
    "tests good clause": """tests no longer fail, test no longer fails, tests are no longer failing,
        none of the tests fail, none of the tests failed, passes the test suite,
        passes the tests, passes all tests""",
    # These make "no changes were needed" a denial.
    "changes": "changes, edits, modifications",
    "needed": "needed",
}
