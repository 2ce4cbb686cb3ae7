"""Masks secrets by their shape or their label. Entropy is no guide here: commit hashes are evidence.

Every pattern is linear: a scan is bounded, or consumes what it read, or stops where the next one could start.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from sayso.text.commands import command_line
from sayso.text.patterns import pattern

MASK = "[masked]"

_LONGEST_VALUE = 4000  # characters of a value that are looked at together with its label

# Also after a written-out `\n` or a colour code, which both end in a letter.
_WORD_START = r"(?:(?<![A-Za-z0-9-])|(?<=\\[nrt])|(?<=\[\dm)|(?<=[\[;]\d\dm))"

_PRIVATE_KEY = pattern(
    r"""-----BEGIN[A-Z0-9 ]{0,24}PRIVATE[ ]KEY(?:[ ]BLOCK)?-----
    (?P<secret>
        (?:(?!-----).)++(?=-----END)
      | # Cut short: lines of base64, with headers, line numbers or escapes between them.
        (?:(?:\\[rn]|(?:Proc-Type|DEK-Info):[ ][\w,-]{1,80}|[^A-Za-z]){0,40}+[A-Za-z0-9+/=]{16,}+)++
    )""",
    re.VERBOSE | re.DOTALL,
)
# How each vendor's tokens start, and what follows.
_VENDORS = {
    "ghp_ gho_ ghu_ ghs_ ghr_": r"[A-Za-z0-9]{20,}",  # GitHub
    "github_pat_": r"\w{20,}",
    "glpat- glrt- gldt- glptt-": r"[\w.-]{19,}\w",  # GitLab
    "AKIA ASIA": r"[A-Z0-9]{16}\b",  # AWS
    "AIza pypi-AgE": r"[\w-]{30,}",  # Google, PyPI
    "ya29. GOCSPX- dckr_pat_": r"[\w-]{20,}",  # Google, Docker
    "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-": r"\d[A-Za-z0-9-]{9,}",  # Slack
    "sk_live_ sk_test_ rk_live_ rk_test_": r"[A-Za-z0-9]{16,}",  # Stripe
    "whsec_": r"[A-Za-z0-9+/=]{20,}",
    "npm_ hf_": r"[A-Za-z0-9]{30,}",
    "gsk_ xai- pplx- r8_ lin_api_ ntn_ sbp_ doo_v1_ dop_v1_ dor_v1_ shpat_": r"[A-Za-z0-9]{32,}",
    "SG.": r"[\w-]{20,24}\.[\w-]{40,}",  # SendGrid
    "hvs.": r"[\w-]{24,}",  # Vault
    "AGE-SECRET-KEY-1": r"[A-Z0-9]{50,}",
}
_VENDOR_SIGNS = tuple(" ".join(_VENDORS).casefold().split())
_VENDOR_SHAPES = (f"(?:{starts.replace('.', '[.]').replace(' ', '|')}){rest}" for starts, rest in _VENDORS.items())
_VENDOR_TOKEN = pattern(f"(?P<secret>{'|'.join(_VENDOR_SHAPES)})", re.ASCII)
_SLACK_HOOK = pattern(r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})", re.ASCII)
_MODEL_KEY = pattern(_WORD_START + r"(?P<secret>sk-[\w-]{16,}+)", re.ASCII)
_WEB_TOKEN = pattern(_WORD_START + r"(?<!_)(?P<secret>eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)", re.ASCII)
_URL_PASSWORD = pattern(
    r"""://[^\s:/\[]{0,128}+:
    (?!\d++[/?\#,;)])  # a port
    (?P<secret>[^\s/"'`]+(?=@[\w\[])|[^\s@"'`]{1,128}+(?=@[\w\[]))""",
    re.VERBOSE,
)
_QUOTE = r"""(?P<quote>["'])?"""
_REST_OF_WORD = r"""(?P<secret>(?(quote)(?:(?!(?P=quote))[^\n])++|[^\s"'`]++))"""
_CURL_PASSWORD = pattern(r"\bcurl\b[^\n|;&]{0,300}? (?:-u|--user)[ =]?" + _QUOTE + r"[^\s:]{0,128}+:" + _REST_OF_WORD)
_COMMAND_PASSWORD = pattern(
    r"(?:\bmysql(?:dump|admin)? [^\n|;&]{0,300}?(?<= )-p|\b(?:sshpass|(?:docker|podman) login[^\n|;&]{0,300}?) -p ?)"
    + _QUOTE
    + _REST_OF_WORD
)
_AUTHORIZATION = pattern(
    r"""authorization\\?["']?[ ]?[:=][ ]?\\?["']?(?:bearer|basic|token)[ ]++(?P<secret>[\w.~+/=|:-]++)""", re.IGNORECASE
)
_BEARER = pattern(r"\bbearer +(?P<secret>[\w.~+/=-]{11,}[\w=])", re.IGNORECASE | re.ASCII)
_COOKIE = pattern(r"""\bcookie: ?[\w.-]{1,64}+=(?P<secret>[^\s"'`;]++(?:; ?[\w.-]++=[^\s"'`;]*+)*+)""", re.IGNORECASE)

_LABEL = (
    r"(?:pass(?:word|wd|phrase)|_pass|_pwd|secret(?:_key_base)?|token|credentials?|_auth"
    r"|(?:api|access|secret|private|account|signing|encryption|master|license)[_ -]?key)"
)
_LABEL_SIGNS = ("passw", "passph", "_pass", "_pwd", "secret", "token", "credent", "_auth", "key")
_FLAG = rf"--(?:[a-z]{{1,12}}+-){{0,3}}{_LABEL}"
_SECRET_OPTION = pattern(rf"(?!--(?:no|with|ask|show)-){_FLAG}", re.IGNORECASE)
_SIGN = r"""(?:\\?["'`]|\*\*)?[ \t]{0,16}+(?::=|=>|=(?!=)|:(?!:)(?:\*\*)?)[ \t]{0,16}+"""
# A separator ends a value only before a space, a quote or the next `name=`.
_BARE = r"""(?P<secret>(?:[^\s"'`\\&,;]|[&,;](?=[^\s"'`\\&])(?![\w ]{1,40}=))++)"""
_QUOTED_VALUE = pattern(
    rf"""(?:{_LABEL}{_SIGN}|{_FLAG}(?:[ ]|\\?["'][, ]\s{{0,40}}+(?!\\?["']-)))(?P<quote>\\?["'`])
    (?P<secret>(?![\s,;.)])(?:(?!(?P=quote))(?:\\.|[^\n]))++)""",
    re.IGNORECASE | re.VERBOSE,
)
_PASSED_ON = rf"[a-z_.]{{0,40}}{_LABEL}[,)]"  # as in `connect(token=user_token)`
_ASSIGNED_VALUE = pattern(rf"{_LABEL}=(?![=>]|{_PASSED_ON}){_BARE}", re.IGNORECASE)
_GUTTER = r"[ \t]*+(?:\d{1,7}+[ ]?[\t→:|-][ \t]*+)?(?:[+-][ \t]*+)?"  # a listing's line number, a diff's sign
_SETTING_VALUE = pattern(rf"^{_GUTTER}[\w.-]{{0,40}}pass(?:word|wd|phrase){_SIGN}{_BARE}\r?$", re.I | re.MULTILINE)
_MENTIONED_VALUE = pattern(rf"(?:{_LABEL}(?:{_SIGN}| is `?)|{_FLAG} ){_BARE}", re.IGNORECASE)

_QUOTED_VARIABLE = pattern(  # the quotes enclose the name too
    rf"""(?:[ ]-e[ ]|--env[ =]|\bexport[ ]|--build-arg[ =]|--from-literal[ =])(?P<quote>["'])
    [\w.-]{{0,40}}{_LABEL}={_REST_OF_WORD}""",
    re.IGNORECASE | re.VERBOSE,
)
# "Key" alone names much else, so only a variable in capitals counts, and only with a value that is no word.
_KEY_NAME = r"(?-i:(?<!PUBLIC)(?<!CACHE)(?<!ISSUE)_(?:KEY|PAT|PW))"
_KEY_VARIABLE = pattern(rf"""{_KEY_NAME}{_SIGN}(?:\\?["'])?{_BARE}""")
_NAME_AND_VALUE = pattern(  # two fields of one entry, in JSON or YAML
    rf"""(?:name|key)\\?["']?:[ ]?\\?["']?[\w.-]{{0,40}}(?:{_LABEL}|{_KEY_NAME})\\?["']?,?(?:\s|\\n){{0,80}}+
    {_GUTTER}\\?["']?value\\?["']?:[ ]?(?P<quote>\\?["'])?{_REST_OF_WORD}""",
    re.IGNORECASE | re.VERBOSE,
)

# What stands where a secret would, and is none.
_PLACEHOLDER = pattern(
    r"""\$[A-Z_]\w*+\W* | \$[a-z_]+ | \$?\{.* | \$\(.* | <.* | %\w+% | \W+ | \[masked\].*""", re.VERBOSE
)
_PATH_OR_KEYWORD = pattern(
    r"""(?:~|\.\.?)/.* | (?:/[a-z_.][a-z0-9_.-]*+){2,} | [\w-]++(?:/[\w-]++)++\.[a-z]{1,4}(?::\d+)*+\W*
      | (?i:true|false|null|none|nil|undefined|str|string|required|optional|missing|read|write|include)\W*""",
    re.VERBOSE,
)
_CODE = pattern(r"[A-Za-z_][A-Za-z_.]*+[(\[].*|(?:self|this|os|process|config|settings|args)\..*")
_WORDS = pattern(r"\W*+(?:[^\W\d]++[-./']?)*+\W*+|[\d.,]{1,7}\W*|.*[^\x00-\x7f].*")


def mask(text: str) -> str:
    """The text with each secret replaced by `[masked]`. Call it before cutting: half a secret has no shape."""
    folded = text.casefold()
    for shape, is_secret, signs in _RULES:
        if any(map(folded.__contains__, signs)):
            text = _replace(shape, is_secret, text)
    return text


def mask_words(words: Sequence[str]) -> list[str]:
    """A command's words, each masked. Some secrets are known only by the option or the program before them."""
    return [mask(word) for word in _mask_arguments(words)]


def mask_values(value: object) -> object:
    """JSON data with its strings masked. Masking the encoded text could break its quoting."""
    value = mask_by_neighbours(value)
    if isinstance(value, dict):
        return {key: mask_values(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [mask_values(each) for each in value]
    return mask(value) if isinstance(value, str) else value


def mask_by_neighbours(value: object) -> object:
    """One level of JSON data, without the secrets that only their key, their `name` or the word before gives away."""
    if isinstance(value, list | tuple):
        words = _mask_arguments([each if isinstance(each, str) else "" for each in value])
        return [word if isinstance(each, str) else each for each, word in zip(value, words, strict=True)]
    if not isinstance(value, dict):
        return value
    fields = {str(key).lower(): each for key, each in value.items()}
    name = fields.get("name", fields.get("key"))
    labels = {key: name if isinstance(name, str) and str(key).lower() == "value" else str(key) for key in value}
    return {key: _mask_labelled(labels[key], each) for key, each in value.items()}


def _mask_labelled(label: str, value: object) -> object:
    if not isinstance(value, str) or len(value) > _LONGEST_VALUE:
        return value
    opening = f'{label[-_LONGEST_VALUE:]}: "'
    masked = mask(f'{opening}{value}"')
    return masked[len(opening) : -1] if masked.startswith(opening) and masked.endswith('"') else value


def _mask_arguments(words: Sequence[str]) -> list[str]:
    if not any(word.startswith("-") or "=" in word for word in words):
        return list(words)
    words = [MASK if _is_given_to(before, word) else word for before, word in pairwise(("", *words))]
    starts = [word[:_LONGEST_VALUE] for word in words]
    line = command_line(starts)
    if (masked := mask(line)) == line:
        return list(words)
    import shlex

    try:
        parts = zip(words, starts, shlex.split(masked), strict=True)
        return [word if part == start else part for word, start, part in parts]
    except ValueError:  # a secret ran across words, so nothing tells which of them are safe
        return [words[0], *[MASK] * (len(words) - 1)]


def _is_given_to(option: str, word: str) -> bool:
    """In a list, unlike in prose, even a plain word after `--password` is the password."""
    is_value = option.startswith("--") and bool(word) and not word.startswith("-")
    return is_value and bool(_SECRET_OPTION.fullmatch(option)) and _is_opaque(word)


def _replace(shape: re.Pattern[str], is_secret: Callable[[str], bool], text: str) -> str:
    def masked(match: re.Match[str]) -> str:
        if not is_secret(match["secret"]):
            return match[0]
        return text[match.start() : match.start("secret")] + MASK + text[match.end("secret") : match.end()]

    return shape.sub(masked, text)


def _is_literal(value: str) -> bool:
    return not _PLACEHOLDER.fullmatch(value)


def _is_opaque(value: str) -> bool:
    return _is_literal(value) and not _PATH_OR_KEYWORD.fullmatch(value)


def _is_no_code(value: str) -> bool:
    return _is_opaque(value) and not _CODE.fullmatch(value)


def _is_no_word(value: str) -> bool:
    """Whether the value looks generated. Where prose can follow a label too, a plain word is no secret."""
    if len(value) < 6 or not _is_no_code(value):
        return False
    is_random_letters = len(value) >= 20 and value.isalpha() and 0.3 < sum(map(str.isupper, value)) / len(value) < 0.7
    return is_random_letters or not _WORDS.fullmatch(value)


# A rule matches only text that holds one of its signs. Compiling every pattern would cost each hook milliseconds.
_RULES: tuple[tuple[re.Pattern[str], Callable[[str], bool], tuple[str, ...]], ...] = (
    (_PRIVATE_KEY, bool, ("-----begin",)),
    (_VENDOR_TOKEN, bool, _VENDOR_SIGNS),
    (_SLACK_HOOK, bool, ("hooks.slack",)),
    (_WEB_TOKEN, bool, ("eyj",)),
    (_MODEL_KEY, _is_no_word, ("sk-",)),
    (_URL_PASSWORD, _is_literal, ("://",)),
    (_CURL_PASSWORD, _is_literal, ("curl",)),
    (_COMMAND_PASSWORD, _is_literal, ("mysql", "sshpass", " login")),
    (_AUTHORIZATION, _is_literal, ("author",)),
    (_BEARER, _is_no_word, ("bearer",)),
    (_COOKIE, _is_literal, ("cook",)),
    (_NAME_AND_VALUE, _is_opaque, ('value"', "value'", "value:", "value\\")),
    (_QUOTED_VARIABLE, _is_opaque, ("-e '", '-e "', "--env", "export '", 'export "', "--build-arg", "--from-literal")),
    (_KEY_VARIABLE, _is_no_word, ("_key", "_pat=", "_pat:", "_pw")),
    (_QUOTED_VALUE, _is_opaque, _LABEL_SIGNS),
    (_ASSIGNED_VALUE, _is_no_code, _LABEL_SIGNS),
    (_SETTING_VALUE, _is_no_code, _LABEL_SIGNS),
    (_MENTIONED_VALUE, _is_no_word, _LABEL_SIGNS),
)
