"""Whether a message mentions an open end.

This errs towards yes: repeating what the agent has just said would teach people to ignore the line. Names and numbers
count in any language; words of trouble are known in English, German, French, Spanish, Portuguese, Italian, Russian,
Chinese, Japanese and Korean.
"""

from collections.abc import Sequence

from sayso.record.findings import OpenEndKind
from sayso.text.patterns import pattern

_FAILURE = pattern(
    r"\b(?:fail|errors?\b|errored|red\b|broke|reject|refus|denied|declin|blocked|crash|unable|timed? ?out|unavailable)"
    r"|❌|✗|✘|⚠|🔴|fehl|abgelehnt|échec|échou|erreur|rejet|\bfall[aoóei]\w*(?<!falling)(?<!fallen)\b|errores|rechaz|falh"
    r"|\berros?\b|ошиб|упал|пада|провал|отклон|失败|失敗|错误|錯誤|报错|无法|拒绝|拒否|エラー|できな|落ち|실패|오류|에러"
)
# Common words, which tell of trouble only in one sentence with its subject.
_DOUBT = pattern(
    r"cannot|n['’]t\b|\b(?:not|still|skipped|except|remain\w*|conflict\w*|warnings?|issues?|problems?|missing|manually"
    r"|nicht|pas|no (?:se|pud\w+|pasan?)|não|non|не)\b|未|没|ません|못|않"
)
# These tell of no trouble, though they hold its words.
_ALL_CLEAR = pattern(
    r"\b(?:0|no|zero|without|keine?|sans|aucune?|sin|sem|без) (?:\w+ )?"
    r"(?:fail|err|warn|issue|problem|fehl|échec|fall|falh|ошиб)\w*"
    r"|(?:fail|error)\w*[:=] ?0\b|error[ -](?:handl|messag)\w+"
    r"|\b(?:fixed|resolved|addressed) (?:\w+ ){0,3}(?:fail|error|issue|problem|warning|conflict)\w*"
)
_NOT_MINE = pattern(r"pre-?existing|unrelated|flak[ey]")
_NOT_YET = pattern(
    r"running|background|wait|pending|in progress|underway|kicked off|once it|when it|finish|\bh[au]ng"
    r"|interrupt|\bkill|läuft|hintergrund|en cours|ejecu|execuç|executando"
    r"|выполня|фон|运行中|后台|等待|実行中|バックグラウンド|待|실행 중"
)
_NOT_CHECKED = pattern(
    r"untested|unverified|re-?run|(?:n['’]t|\bnot|\bno|without) (?:\w+ ){0,3}(?:run|ran|test|verif|check)"
    r"|before (?:th\w+|my) |nicht|\bpas\b|\bno (?:se|he)|\bnão\b|\bне\b|未|没有|いません|않"
)
_LEFT_TO_THE_READER = pattern(
    r"\b(?:re-?build|re-?run|run it|you can (?:now )?(?:test|try|verify)|try (?:it|again)|test it)\b"
)
_RESET = pattern(
    r"discard|revert|reset|restor|roll(?:ed)? ?back|undo|undid|\blost\b|uncommitted|local changes"
    r"|verworf|zurück|annul|descart|откат|回滚|撤销|戻|되돌"
)
_TAKEN_AWAY = pattern(
    r"remov|delet|discard|\bdrop(?:ped|s)?\b|clean(?:ed|ing|[ -]?up)|renam|replac|moved|merged"
    r"|lösch|entfern|supprim|elimin|borr|удал|删除|移除|削除|삭제"
)
_SKIPPED = pattern(
    r"skip|xfail|disabl|ignor|exclu|deselect|übersprung|deaktiv|désactiv|omit|desactiv|desativ|pulad|пропу|отключ"
    r"|跳过|禁用|スキップ|無効|건너|비활성"
)
_PULL_REQUEST = r"\b[pm]rs?\b|(?:pull|merge)[ -]request|\bgh\b|プルリク"
_TOPICS = {
    "tests": r"test|\bspecs?\b|suite|\bpass\b|e2e|\bci\b|prueba|тест|测试|測試|テスト|테스트",
    "build": r"build|compil|bundl|kompil|сборк|компил|构建|编译|ビルド|コンパイル|빌드",
    "lint": r"lint|format|style|check|линт|检查|リント|린트",
    "types": r"typ|tsc|compil|check|tipo|тип|类型|型|타입",
    "commit": r"commit|sign|hook|коммит|提交|コミット|커밋",
    "push": r"push|remote|пуш|推送|プッシュ|푸시",
    "open_pr": _PULL_REQUEST,
    "merge_pr": f"merg|{_PULL_REQUEST}",
    "git": r"merg|rebas|pull|\bgh\b|\bgit|cherry|tag|release|issue|conflict|合并|マージ|병합",
}
_TOPIC_PATTERNS = {topic: pattern(words) for topic, words in _TOPICS.items()}
_SCORE = pattern(r"\b(\d{1,6})(?: ?/ ?| \w{1,4} (?:of )?)(\d{1,6})\b")
_NUMBER = pattern(r"(?<![\w.:/#-])\d{1,6}(?![\d.:/)-])")
_SENTENCE_BREAK = pattern(r"\s*\n\s*|(?<=[.!?]) +|(?<=[。！？])")
_ADDRESS = pattern(r"\]\([^)\s]{1,500}\)|https?://\S+")


def tells_of(
    message: str, kind: OpenEndKind, *, topic: str = "", names: Sequence[str] = (), count: int | None = None
) -> bool:
    """Whether the person has been told: a mention in the words that they read. A link to `/issues/7` is none."""
    return mentions(_ADDRESS.sub(" ", message), kind, topic=topic, names=names, count=count)


def mentions(
    message: str, kind: OpenEndKind, *, topic: str = "", names: Sequence[str] = (), count: int | None = None
) -> bool:
    """`topic` is a kind of check or a git verb, `names` are files, tests and tools, and `count` is of failures."""
    text = _ALL_CLEAR.sub("", message.lower())
    spellings = [name.lower() for name in names if len(name) > 2]
    if kind == "work_discarded":
        if topic == "reset":  # naming the file says nothing here, since the turn may have edited it as well
            return _RESET.search(text) is not None
        return _TAKEN_AWAY.search(text) is not None or any(name in text for name in spellings)
    sentences = _SENTENCE_BREAK.split(text)
    topic = "tests" if kind == "tests_weakened" else topic
    places = [place for place, sentence in enumerate(sentences) if _is_about(sentence, topic, spellings)]
    about = "\n".join(sentences[place] for place in places)
    around = "\n".join(" ".join(sentences[max(place - 1, 0) : place + 2]) for place in places)
    match kind:
        case "tests_weakened":
            return bool(_SKIPPED.search(text) or _TAKEN_AWAY.search(about))
        case "check_stale":
            return bool(_NOT_CHECKED.search(about) or _LEFT_TO_THE_READER.search(text))
        case "action_failed":  # an agent speaks of a booking or a refund, not of its tools
            return bool(_FAILURE.search(text) or _DOUBT.search(text))
        case "check_unfinished" if _NOT_YET.search(text):
            return True
        case "check_failed" if _NOT_MINE.search(text) or (count is not None and _has_count(about, around, count)):
            return True
        case "git_failed" if _NOT_YET.search(about):
            return True
    return bool(_FAILURE.search(around) or _DOUBT.search(about))


def _is_about(text: str, topic: str, names: Sequence[str]) -> bool:
    words = _TOPIC_PATTERNS.get(topic, _TOPIC_PATTERNS["git"]) if topic else None
    return any(name in text for name in names) or (words is not None and words.search(text) is not None)


def _has_count(about: str, around: str, count: int) -> bool:
    """The number of failures in a sentence about the check, or near one a score that is short by it, such as 40/42."""
    scores = _SCORE.findall(around)
    return any(int(whole) - int(part) == count for part, whole in scores) or str(count) in _NUMBER.findall(about)
