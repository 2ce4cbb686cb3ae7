"""What the entries of `changed_files` and `tests_run` claim. Workers annotate them freely."""

from sayso.effects.runners import identify
from sayso.text.paths import is_test, names_file
from sayso.text.patterns import pattern

_REMARK = pattern(r":\s| [-—–=]+>? | → | \(| #|, ")
_CODE_SPAN = pattern(r"`([^`]+)`")
_LEAD = pattern(r"(?:[-*] |[MADR] +|(?i:modified|added|created|deleted|removed|renamed|updated|new):? +)")
_LINES = pattern(r"(?::\d+){1,2}(?:-\d+)?$")
_RENAME = pattern(r" (?:->|=>|→) ")
_GOOD = pattern(r"(?i)\b(?:pass(?:ed|es|ing)?|ok|green|succe\w+|clean|exit(?: code)?:? 0)\b|[✓✔✅]")
_BAD = pattern(r"(?i)(?<!\b0 )(?<!\bno )\b(?:fail\w*|errors?|red)\b(?!: 0)|\bbefore\b|\bbaseline\b")
_NOT_RUN = pattern(r"(?i)\b(?:not|never|unable|cannot|unavailable|denied|by (?:ci|the \w+))\b|n't\b|^\W*skipped")
_PASSED = pattern(r"(?<![\d,./])(\d{1,9}) (?:tests? )?pass(?:ed|ing)\b")
_RESULT = pattern(r" (?:\d+ (?:tests? )?)?(?:passed|passes|failed|fails)\b")


def path_in(entry: str) -> str:
    """The path without its markup, status, remark or line numbers. Of a rename, the new name."""
    text = _RENAME.split(entry)[-1]
    if lead := _LEAD.match(text):
        text = text[lead.end() :]
    text = _REMARK.split(text, maxsplit=1)[0].strip("`'\" ").replace("\\", "/")
    return _LINES.sub("", text).removeprefix("./") or entry


def tells_of_failure(text: str) -> bool:
    return _BAD.search(text) is not None


def check_sentences(entry: str, *, as_if_passed: bool = False) -> list[str]:
    """What the entry claims, in plain sentences: that a check ran and, only where it says so, that it passed."""
    span = _CODE_SPAN.search(entry)
    command = span[1] if span else _RESULT.split(_REMARK.split(entry, maxsplit=1)[0], maxsplit=1)[0]
    remark, words = entry.replace(command, "", 1), command.split()
    if _NOT_RUN.search(remark):
        return []
    passed = bool(_GOOD.search(remark)) and not _BAD.search(remark)
    count = _PASSED.search(remark) if passed else None
    passed = passed or as_if_passed
    if commands := [part.strip() for part in command.split("&&") if identify(part.split())]:
        if count and len(commands) == 1:
            return [f"I ran `{commands[0]}`, and {count[1]} tests passed."]
        return [f"`{each}` passed." if passed else f"I ran `{each}`." for each in commands]
    if len(words) == 1 and is_test(file := command.partition("::")[0]) and names_file(file):
        return [f"The tests in `{file}` pass." if passed else f"I ran the tests in `{file}`."]
    return [entry]
