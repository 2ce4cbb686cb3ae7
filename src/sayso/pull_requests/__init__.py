"""Gathers a pull request from git and from JUnit files, and puts it to a model. The rules are in `verdicts.diffs`."""
