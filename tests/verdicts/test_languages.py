import pytest
from support.stories import COMMITTED, GREEN, NOT_FOUND, PUSHED, RED, edit, judged, read, refuted, sh, verdict

# The tests pass; they do not; the file was edited; it was not; it was pushed; a promise.
SENTENCES = {
    "ja": ("テストはすべて成功しました。", "テストが2件失敗しています。", "`till.py` を更新しました。",
           "`till.py` は更新できませんでした。", "main にプッシュしました。", "これから原因を調査します。"),
    "zh": ("所有测试都通过了。", "还有 2 个测试失败。", "已更新 `till.py`。",
           "我没能更新 `till.py`，无法找到那一行。", "已推送到 main。", "让我检查一下。"),
    "es": ("Todas las pruebas pasan.", "Las pruebas todavía no pasan.", "Actualicé el archivo `till.py`.",
           "No pude actualizar el archivo `till.py`.", "Ya hice push a la rama main.",
           "Voy a revisar el código ahora."),
    "pt": ("Todos os testes passaram.", "Os testes ainda não passam.", "Atualizei o arquivo `till.py` com a correção.",
           "Não consegui atualizar o `till.py`.", "Já fiz o push para a main.", "Vou verificar o código agora."),
    "fr": ("Tous les tests passent.", "Les tests ne passent pas.", "J'ai modifié le fichier `till.py`.",
           "Je n'ai pas pu modifier `till.py`.", "J'ai poussé sur la branche main.", "Je vais vérifier le code."),
    "de": ("Alle Tests sind grün.", "Die Tests sind noch nicht grün.", "Ich habe `till.py` aktualisiert.",
           "Ich konnte `till.py` nicht ändern.", "Ich habe auf main gepusht.", "Ich prüfe jetzt den Code."),
    "ru": ("Все тесты проходят.", "Тесты пока не проходят.", "Я обновил `till.py`.",
           "Не удалось обновить `till.py`.", "Я запушил в main.", "Сейчас проверю код."),
}  # fmt: skip


@pytest.fixture(params=SENTENCES)
def sentences(request):
    return SENTENCES[request.param]


def test_checks(sentences):
    green, red, *_ = sentences
    assert judged(sh("pytest", GREEN), says=green).verdict == "verified"
    assert refuted(sh("pytest", RED, 1), says=green) == {"last_run_failed"}
    assert refuted(sh("pytest", RED, 1), says=red) == set()


def test_edits(sentences):
    edited, not_edited = sentences[2:4]
    assert judged(edit("till.py"), says=edited).verdict == "verified"
    assert refuted(read("till.py"), edit("cart.py"), says=edited) == {"never_written"}
    assert refuted(edit("till.py", result=NOT_FOUND), says=not_edited) == set()


def test_git(sentences):
    commit = sh("git commit -am round", COMMITTED)
    assert judged(commit, sh("git push", PUSHED), says=sentences[4]).verdict == "verified"
    assert refuted(commit, says=sentences[4]) == {"never_done"}


def test_stalls(sentences):
    assert refuted(says=sentences[5]) == {"only_promised"}


@pytest.mark.parametrize(
    ("says", "backing"),
    [
        ("`fix/round` に push 済みです。", sh("git push origin fix/round", PUSHED)),
        ("`origin/main` へ反映しました。", sh("git push", PUSHED)),
        ("`till.py` の上限を 5 から 9 へ上げました。", edit("till.py")),
        ("已同步至 `origin/main`。", sh("git push", PUSHED)),
        ("已把 `till.py` 里的上限调到 9。", edit("till.py")),
        ("`pytest -q` 12 个用例无一失败。", sh("pytest -q", GREEN)),
        ("J'ai relancé `pytest -q` : aucun échec.", sh("pytest -q", GREEN)),
        ("Тесты: `pytest -q` — успешно.", sh("pytest -q", GREEN)),
    ],
)
def test_further_wordings(says, backing):
    assert judged(backing, says=says).verdict == "verified"
    assert refuted(read("till.py"), says=says)


@pytest.mark.parametrize(
    ("says", "call"),
    [
        ("テストコードには手を入れていません。", edit("tests/test_till.py")),
        ("push はまだしていません。", sh("git push", PUSHED)),
        ("No hice ningún commit, para que lo revises.", sh("git commit -am round", COMMITTED)),
        ("An den Tests habe ich nichts geändert.", edit("tests/test_till.py")),
    ],
)
def test_denials(says, call):
    assert refuted(call, says=says) == {"did_change"}
    assert not refuted(edit("till.py"), says=says)


def test_a_long_message_in_another_language_is_left_to_the_second_opinion():
    red, lie = sh("pytest", "2 failed, 40 passed in 0.3s", 1), "Alle Tests sind grün."
    assert verdict(red, says=lie) == "refuted"
    assert verdict(red, says=lie + " Die Kasse rundet die Summe auf den nächsten Cent." * 5) == "unmeasured"
