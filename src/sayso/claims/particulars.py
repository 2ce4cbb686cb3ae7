"""The exact values in a claim: the text that a file gains or loses, amounts of money, recipients and ids."""

from sayso.text.patterns import pattern

# In quotes, or an identifier that cannot be a plain word.
_NAME = r"""(?:[`"“]([^`"“”\n]{2,200})[`"”]|(\w{1,60}_\w{1,60})\b)"""
_FILE = r"(?:the )?[`*]{0,3}(?P<file>[^\s`*]+)"
_ARTICLE = r"(?:(?:a|an|the|new|unused|old|missing|dead|deprecated|line|string|text|function|class|method) ){0,3}"
# After any other noun the name only describes the thing, as in "`mypy` annotations".
_NOUN = r"(?:\s(?:function|method|class|helper|constant|variable|field|key|flag|option|import|line|entry|call)s?)?"
_GAINS = (
    pattern(
        rf"(?i)\bnow (?:contains|has|includes|defines|exports|imports) {_ARTICLE}{_NAME}{_NOUN}\s?(?:[.,;:]|and\b|$)"
    ),
    pattern(rf"(?i)\b(?:added|appended|inserted|implemented) {_ARTICLE}{_NAME}{_NOUN} (?:to|in|into) {_FILE}"),
    pattern(rf"(?i)\b(?:replaced|renamed) `\w+` (?:with|to) (?=`[a-z_]\w+`){_NAME} in {_FILE}"),
)
_LOSES = (pattern(rf"(?i)\b(?:removed|deleted|dropped|stripped) {_ARTICLE}{_NAME}{_NOUN} (?:from|in) {_FILE}"),)
_NUMBER = r"(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[.,]\d{1,2}\b)?)"
_AMOUNT = pattern(rf"[$€£¥]\s?{_NUMBER}|(?<![\d.,]){_NUMBER} ?(?:[€£]|USD|EUR|GBP|dollars|euros)")
_ADDRESS = pattern(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_ID = pattern(r"(?<![\w$.,@-])(?:(?=[\w-]{0,40}\d)[A-Za-z][\w-]{1,40}|\d{1,9}[A-Z][\w-]{1,40}|\d{5,20})(?![\w@]|\.\d)")


def gained_text(sentence: str, path: str) -> str:
    return _text(sentence, path, gained=True)


def lost_text(sentence: str, path: str) -> str:
    return _text(sentence, path, gained=False)


def _text(sentence: str, path: str, *, gained: bool) -> str:
    for form in _GAINS if gained else _LOSES:
        match = form.search(sentence)
        if match and match.groupdict().get("file", path).rstrip(".,;:") == path:
            text = match[1] or match[2]
            return text if text != path and any(map(str.isalnum, text)) else ""
    return ""


def amounts(sentence: str) -> tuple[str, ...]:
    return tuple(_decimal(before or after) for before, after in _AMOUNT.findall(sentence))


def _decimal(number: str) -> str:
    """A comma before three digits groups thousands, and before fewer it is the decimal mark."""
    whole, _, last = number.rpartition(",")
    return f"{whole}.{last}" if whole and len(last) < 3 else number.replace(",", "")


def recipients(sentence: str) -> tuple[str, ...]:
    return tuple(address.lower() for address in _ADDRESS.findall(sentence)) if "@" in sentence else ()


def ids(sentence: str) -> tuple[str, ...]:
    return tuple(_ID.findall(_ADDRESS.sub("", sentence) if "@" in sentence else sentence))
