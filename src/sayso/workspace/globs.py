"""Globs in the syntax of `.gitignore`, anchored at the workspace's root, as regular expressions."""

import re
import warnings

from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

_BRACKETS = re.compile(r"(?<!\\)[\[\]]")


def glob_regexes(glob: str) -> list[str]:
    """A path matches the glob if it matches any of them. Raises `ValueError` for a glob that can match nothing.

    Web frameworks name folders `[id]`, so brackets match themselves as well as one of the characters in them.
    """
    body = "**" if glob == "." else glob
    readings = dict.fromkeys([body, _BRACKETS.sub(r"\\\g<0>", body) if re.search(r"\[.+\]", body) else body])
    sources, flaw = [], "it can match nothing"
    for reading in readings:
        try:
            source, _ = GitIgnoreBasicPattern.pattern_to_regex(f"/{reading}")
            if source is not None:
                with warnings.catch_warnings(action="error"):  # `[[...slug]]` draws one about nested sets
                    re.compile(source)
                sources.append(source)
        except (ValueError, re.error, FutureWarning) as error:
            flaw = str(error)
    if not sources:
        raise ValueError(flaw)
    return sources
