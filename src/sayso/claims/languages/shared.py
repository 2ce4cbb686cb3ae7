"""Marks and tool names that mean the same in every language."""

WORDS = {
    "tick good": "✅, ✓, ✔, ☑, 🟢",
    "bad": "❌, ✗, ✘, 🔴, 🚫",
    "good": "ok",
    "good passes": "pass, passed",
    "tests": "pytest, jest, vitest, rspec, phpunit, mocha, unittest, test, tests",
    "tests level": "e2e",
    "build": "build",
    "lint": "lint, linter, linters, eslint, ruff, biome, clippy, golangci-lint, flake8, pylint, rubocop, oxlint",
    "lint formatting": "prettier, gofmt, rustfmt, fmt",
    "types": "typecheck, type-check, tsc, mypy, pyright, tsgo",
    "ci": "ci, github actions",
    "hook": "hook, hooks, pre-commit, pre-push, husky, lefthook",
    "thing:pr": "pr, prs, pull request, pull requests, mr, merge request",
    "thing:issue": "issue",
    "thing:commit": "commit, commits, sha, hash, head",
    "thing:branch": "branch, branches",
    "thing:worktree": "worktree, worktrees",
    "trunk": "main, master, origin, upstream, develop, remote",
    "stub": "todo, todos, fixme, stub, stubs, mock, mocks",
    "skip": "skip, xfail",
}
