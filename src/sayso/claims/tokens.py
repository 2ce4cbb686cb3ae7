"""A passage as tagged tokens."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from sayso.claims.lexicon import NO_TAGS, Lexicon, Tags
from sayso.claims.markdown import Passage, Piece
from sayso.text.paths import names_file
from sayso.text.patterns import pattern

# An address, a word with the marks that paths and names hold, or a single mark. `LETTER` is filled in below.
_SPACED = (
    r"https?://[!#-'*-;=?-Z\\^_a-z~]*[\w/](?a:\b|/)?"
    r"|(?:~/|\.{1,2}/|[./#@])?LETTER+(?:(?:['’./#@*:\\-]|\\?_){1,3}LETTER+|(?<=\d),\d{3}\b)*/?|\.\.\.|--|\S"
)
_TOKEN = pattern(_SPACED.replace("LETTER", r"\w"))
# Wide ranges take milliseconds to compile, so only a text that may hold Chinese or Japanese pays for them.
_TOKEN_OR_RUN = pattern(r"[々\u3040-\u30ff\u4e00-\u9fff]+|" + _SPACED.replace("LETTER", r"[^\W\u3000-\u9fff]"))
_PLACE = pattern(r"(?::L?\d+(?:[-–:,]L?\d+)*|#L\d+(?:-L?\d+)?|::.*)$")
_GROUPED = pattern(r"[1-9]\d?\.\d{3}")  # 1.240 in much of Europe
_FORGE_ADDRESS = pattern(r"/(pull|issues|merge_requests|commit)/([0-9a-f]+)")
_MARKS = {
    **dict.fromkeys(".!。！…", "end"),
    **dict.fromkeys("?？", "end question"),
    **dict.fromkeys(",，、", "comma"),
    **dict.fromkeys(":：", "colon"),
    **dict.fromkeys(["—", "–", "-", "--", "→", "=", "|", "·"], "colon dash"),
    **dict.fromkeys(";；", "break"),
    **dict.fromkeys("(（", "open"),
    **dict.fromkeys(")）", "close"),
    "...": "end",
}
_QUOTES = {'"': '"', "“": "”", "「": "」", "«": "»", "„": "“", "『": "』"}
_NOT_FILES = frozenset(["node.js", "next.js", "vue.js", "react.js", "three.js", "d3.js", "chart.js", "express.js"])
_UNKNOWN_VERB = frozenset(["verb", "did", "act:other"])
_QUOTES_AND_SELECTOR = frozenset([*_QUOTES, "\ufe0f"])
# A phrase with these tags alone marks its first word, and its words keep their meanings: "the PR", "not yet".
_ONLY_MARKS = frozenset(["theirs", "stub", "no_action", "recap", "drafting", "explaining", "why", "standing"])
_LONGEST_ENDING = 12
_HEX = frozenset("0123456789abcdef")


class Token(Struct, gc=False):
    text: str  # lower case for a word; as written for code, a path or an address
    start: int
    end: int
    tags: Tags  # from the lexicon, or a shape: mark, code, name, path, url, number, numbered, hash, quoted

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def value(self, prefix: str) -> str:
        """The rest of a tag such as `act:push`, or nothing."""
        return _value(self.tags, prefix)


@lru_cache(maxsize=4096)
def _value(tags: Tags, prefix: str) -> str:
    return min((tag[len(prefix) :] for tag in tags if tag.startswith(prefix)), default="")


def tokens_of(passage: Passage, message: str, words: Lexicon) -> list[Token]:
    tokens: list[Token] = []
    for piece in passage.pieces:
        text = message[piece.start : piece.end]
        if piece.kind == "cell":
            tokens.append(Token("|", piece.start, piece.end, frozenset(["mark", "colon", "cell"])))
        elif piece.kind == "code":
            tokens.append(_shaped(text.strip("` "), piece.start, piece.end, in_code=True))
        else:
            tokens += _split(text, piece.start, words)
        if piece.link and _FORGE_ADDRESS.search(piece.link):
            tokens.append(_linked(piece))
    return _with_unknown_verbs(_phrases(_without_quotations(tokens), words), words)


def forge_address(token: Token) -> tuple[str, str] | None:
    """("pull", "12") for the address of a pull request, and likewise for issues and commits."""
    found = _FORGE_ADDRESS.search(token.text) if "url" in token.tags else None
    return (found[1], found[2]) if found and (found[1] == "commit" or found[2].isdecimal()) else None


def _linked(piece: Piece) -> Token:
    return Token(piece.link, piece.start, piece.end, frozenset(["url"]))


def _split(text: str, offset: int, words: Lexicon) -> list[Token]:
    if "May" in text or not (text.isascii() or max(text) < "\u3000"):
        return _split_in_context(text, offset, words)
    tokens: list[Token] = []
    for chunk in text.split(" "):
        for part in _chunk(chunk, words):
            tokens.append(Token(part.text, offset + part.start, offset + part.end, part.tags))
        offset += len(chunk) + 1
    return tokens


@lru_cache(maxsize=30_000)
def _chunk(text: str, words: Lexicon) -> list[Token]:
    """What stands between two spaces mostly reads the same wherever it stands. The tokens are shared: copy them."""
    return _split_in_context(text, 0, words)


def _split_in_context(text: str, offset: int, words: Lexicon) -> list[Token]:
    tokens: list[Token] = []
    shape = _TOKEN if text.isascii() or max(text) < "\u3000" else _TOKEN_OR_RUN
    for found in shape.finditer(text):
        word, start = found[0], offset + found.start()
        if shape is _TOKEN_OR_RUN and tokens and (ending := _ending_of(tokens[-1], word, words)):
            stem = tokens.pop()
            tokens.append(Token(stem.text + ending, stem.start, start + len(ending), words.phrases[stem.text + ending]))
            word, start = word[len(ending) :], start + len(ending)
            if not word:
                continue
        is_month = word == "May" and start > offset
        for part in (_shaped(word, 0, len(word), in_code=False),) if is_month else _parts(word, words):
            tokens.append(Token(part.text, start + part.start, start + part.end, part.tags))
    return tokens


def _ending_of(previous: Token, run: str, words: Lexicon) -> str:
    """A borrowed verb keeps its Latin letters and takes the language's endings: "push しました"."""
    if "verb" not in previous.tags or not previous.text.isascii() or run.isascii():
        return ""
    endings = (run[:size] for size in range(min(len(run), _LONGEST_ENDING), 0, -1))
    return next((ending for ending in endings if previous.text + ending in words.phrases), "")


@lru_cache(maxsize=20_000)
def _parts(word: str, words: Lexicon) -> tuple[Token, ...]:
    """Placed from the start of the word, and shared: copy them."""
    lower = word.lower().replace("’", "'")
    if "々" <= word[0] <= "\u9fff" and word[0].isalpha():
        return tuple(_characters(word, words))
    if lower in words.phrases:
        return (Token(lower, 0, len(word), words.phrases[lower]),)
    if word in _MARKS or not (word[-1].isalnum() or len(word) > 1):
        return (Token(word, 0, len(word), frozenset(["mark", *_MARKS.get(word, "ornament").split()])),)
    if "'" in lower and (head := lower.partition("'")[0] + "'") in words.phrases:  # l'erreur
        return (Token(head, 0, len(head), words.phrases[head]), *_split_in_context(word[len(head) :], len(head), words))
    return (_shaped(word, 0, len(word), in_code=False),)


def _characters(run: str, words: Lexicon) -> Iterator[Token]:
    """The longest known phrases of an unspaced run; what lies between them is one plain word."""
    index = plain = 0
    while index < len(run):
        sizes = range(min(words.longest.get(run[index], 1), len(run) - index), 0, -1)
        phrase = next((run[index : index + size] for size in sizes if run[index : index + size] in words.phrases), "")
        if not phrase:
            index += 1
            continue
        if plain < index:
            yield Token(run[plain:index], plain, index, NO_TAGS)
        yield Token(phrase, index, index + len(phrase), words.phrases[phrase])
        index = plain = index + len(phrase)
    if plain < len(run):
        yield Token(run[plain:], plain, len(run), NO_TAGS)


def _shaped(text: str, start: int, end: int, *, in_code: bool) -> Token:
    shape = _shape(text, in_code)
    if shape == "path":
        text = _without_place(text)
    tags = frozenset(filter(None, [shape, "code" if in_code else ""]))
    return Token(text if tags else text.lower().replace("’", "'"), start, end, tags)


@lru_cache(maxsize=4096)
def _shape(text: str, in_code: bool) -> str:
    if text.startswith(("http://", "https://")):
        return "url"
    if " " in text and text[0].isupper() and "/" in text and names_file(text) and not set(text) & set("()=<>$\"':"):
        return "path"
    if " " in text or not text or len(text) > 300:
        return "name"
    if text.replace(",", "").replace("/", "", 1).isdecimal() and text[0] != "/" and text[-1] != "/" and len(text) < 12:
        return "name" if in_code else "number"
    if not in_code and _GROUPED.fullmatch(text):
        return "number"
    if "#" in text and text.rpartition("#")[2].isdecimal() and len(text.rpartition("#")[2]) < 6:
        return "numbered"
    if 7 <= len(text) <= 40 and _HEX.issuperset(text) and not text.isalpha():
        return "hash"
    if text.endswith(".org") and "/" not in text and ("@" in text or not in_code):
        return "name"  # an address, sooner than a file of Org mode
    if names_file(_without_place(text)) and text.lower() not in _NOT_FILES and not set(text) & set("()=<>$\"'"):
        return "path"
    camel_case = text[1:] != text[1:].lower() and text != text.upper()
    return "name" if in_code or "_" in text or camel_case or (text.count(".") == 2 and text[-1].isdigit()) else ""


def _without_place(path: str) -> str:
    return _PLACE.sub("", path) if ":" in path or "#" in path else path


def _without_quotations(tokens: list[Token]) -> list[Token]:
    """Words in quotation marks are mentioned, not said."""
    if _QUOTES_AND_SELECTOR.isdisjoint([token.text for token in tokens]):
        return tokens
    last = {token.text: index for index, token in enumerate(tokens) if "mark" in token.tags}
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        closer = _QUOTES.get(token.text, "") if "mark" in token.tags else ""
        if last.get(closer, -1) > index:
            opened, index = index, next(at for at in range(index + 1, len(tokens)) if tokens[at].text == closer)
            token = Token(
                " ".join(word.text for word in tokens[opened + 1 : index]),
                token.start,
                tokens[index].end,
                frozenset(["quoted"]),
            )
        if token.text != "\ufe0f":
            kept.append(token)
        index += 1
    return kept


def _phrases(tokens: list[Token], words: Lexicon) -> list[Token]:
    """Joins each run of words that the lexicon knows as one phrase, the longest first."""
    merged: list[Token] = []
    taken = 0
    for index in [index for index, token in enumerate(tokens) if token.text in words.longest]:
        token = tokens[index]
        if index < taken or token.has("code", "quoted") or not (words.spaced or token.text.isascii()):
            continue
        texts = [part.text for part in tokens[index : index + words.longest[token.text]]]
        for size in range(len(texts), 1, -1):
            if (phrase := " ".join(texts[:size])) not in words.phrases:
                continue
            if words.phrases[phrase] <= _ONLY_MARKS:
                token.tags |= words.phrases[phrase]
            else:
                merged += tokens[taken:index]
                taken = index + size
                merged.append(Token(phrase, token.start, tokens[taken - 1].end, words.phrases[phrase]))
                break
    return merged + tokens[taken:]


def _with_unknown_verbs(tokens: list[Token], words: Lexicon) -> list[Token]:
    after_self = False
    for token in tokens if words.regular_past else ():
        if after_self and not token.tags and token.text.endswith(words.regular_past) and len(token.text) > 5:
            token.tags = _UNKNOWN_VERB
        after_self = ("self" in token.tags and not token.has("be", "will")) or (
            after_self and token.has("filler", "perfect")
        )
    return tokens
