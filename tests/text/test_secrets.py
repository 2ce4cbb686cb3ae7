import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.effects.shell.parse import parse
from sayso.text.excerpts import excerpts
from sayso.text.secrets import mask, mask_values, mask_words

# Tokens are put together here, so that secret scanners find none in this file.
BODY = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
KEY_LINE = "MIIEvQIBADANBg" + BODY
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
PREFIXES = ["ghp_", "github_pat_", "glpat-", "sk-", "sk-ant-api03-", "sk_live_", "xoxb-1", "AIza", "npm_", "hf_"]
PREFIXES += [
    "ya29.",
    "GOCSPX-",
    "rk_test_",
    "whsec_",
    "pypi-AgE",
    "dckr_pat_",
    "dop_v1_",
    "hvs.",
    f"SG.{BODY[:22]}.abcd",
]
TOKENS = [*(prefix + BODY for prefix in PREFIXES), "AKIA" + "ABCDEFGH12345678", f"eyJ{BODY}.eyJ{BODY}.{BODY}"]


@pytest.mark.parametrize("token", TOKENS)
@pytest.mark.parametrize("place", ["I used {}.", "`{}`", "X={}", "\x1b[32m{}\x1b[0m", r"one\n{}\n", "キーは{}です"])
def test_token_is_known_by_its_shape(token, place):
    assert mask(place.format(token)) == place.format("[masked]")


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        ("postgres://app:{}@db:5432/shop", "hunter"),
        ("redis://:{}@cache", "p@ss:word"),
        ("https://me:{}@example.com/a@b", "with/slash"),
        ("DB_PASSWORD={} make migrate", "swordfish"),
        ("DB_PASSWORD={}&& make", "sword&fish,1"),
        ("DB_PASSWORD={}", "supersecret"),
        ("password = '{}'", "call(me)"),
        ("export AWS_SECRET_ACCESS_KEY={}", "wJal/" + BODY),
        ("aws_secret_access_key = {}", "wJal/" + BODY),
        ("https://example.com/?access_token={}&page=2", "abcdef"),
        ("Server=db;Password={};Port=1", "swordfish"),
        ('{{"password": "{}", "user": "app"}}', "two words"),
        ('{{"password": "{}"}}', r"with\"quote"),
        (r"{{\"api_key\": \"{}\"}}", "abcdef"),
        ("apiKey: '{}',", "abcdef"),
        ("db:\n  password: {}\n  port: 1", "swordfish"),
        ("+db:\n+  password: {}", "swordfish"),
        ("-  password: {}", "swordfish"),
        ("     1\tdb:\n     2\t  password: {}", "swordfish"),
        ("2→  password: {}", "swordfish"),
        ("+- name: API_TOKEN\n+  value: {}", "swordfish"),
        ("     1\t- name: API_TOKEN\n     2\t  value: {}", "swordfish"),
        ("**Password:** `{}`", "swordfish"),
        ("The password is {} for now", "hunter2"),
        ("X-Api-Key: {}", "0123456789abcdef0123456789abcdef01234567"),
        ("deploy --token {} --yes", "abc123def"),
        ("deploy --db-password '{}'", "two words"),
        ("curl -s -u admin:{} localhost", "swordfish"),
        ("mysql -u root -p{} shop", "swordfish"),
        ("docker login -u app -p {} registry", "swordfish"),
        ('curl -H "Authorization: Bearer {}"', "abcdef"),
        ('{{"authorization": "Basic {}"}}', "dXNlcjpwYXNz"),
        ("sent Bearer {}.", BODY),
        ("https://hooks.slack.com/services/{}", "T000/B000/" + BODY),
        ("MAILGUN_KEY={}", "9f8e7d6c5b4a39281706f5e4"),
        ('SENDGRID_KEY: "{}"', "9f8e7d6c5b4a"),
        ('["--password", "{}", "--yes"]', "swordfish"),
        ('{{"name":"DB_PASSWORD","value":"{}"}}', "two words"),
        (r"{{\"name\": \"DB_PASSWORD\", \"value\": \"{}\"}}", "swordfish"),
        ("- name: API_TOKEN\n  value: {}\n- name: PORT", "swordfish"),
        ('docker run -e "DB_PASSWORD={}" shop', "two words"),
        ("'db' '--password' '{}'", "swordfish"),
        ("mysql -p'{}' shop", "two words"),
        ('curl -u "admin:{}" localhost', "two words"),
        ("Cookie: session={}", "abc; other=def"),
        (BEGIN + "{}" + END + " was the key", f"\n{KEY_LINE}\nAB==\n"),
        (BEGIN + "{}\nThat was the start.", f"\n{KEY_LINE}\n{KEY_LINE}"),
        (BEGIN + "{}", rf"\n{KEY_LINE}\n{KEY_LINE}"),
        (BEGIN + "{}", f"\n     2\t{KEY_LINE}\n     3\t{KEY_LINE}"),
    ],
)
def test_secret_is_known_by_its_place(place, secret):
    masked = place.format("[masked]")
    assert mask(place.format(secret)) == masked
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "Committed as 0123456789abcdef0123456789abcdef01234567 (7c41e9b).",
        "Session 123e4567-e89b-12d3-a456-426614174000",
        "Edited src/auth/token.py:42 and docs/task-1234-password-reset-flow.md",
        "FAILED tests/test_token.py::test_refresh_token - assert 1 == 2",
        "--- PASS: TestLogin2 (0.01s)",
        "SORT_KEY=created_at CACHE_KEY=deps-4f2a9c ISSUE_KEY=SHOP-1234 cache_key=user42abc",
        '["--no-token", "--verbose"] {"name": "PORT", "value": "8080"}',
        "pass=42 fail=0",
        "ok auth::token::refresh_v2",
        "SyntaxError: Unexpected token: export",
        "Unexpected token: '<'",
        "Added the --token flag, and the password is required.",
        "The token is `refresh_token`.",
        "Use bearer authentication, or Bearer token-based access.",
        "Pushed the branch sk-fix-the-login-page-layout",
        "git@example.com:team/shop.git and ssh://git@example.com:22/shop",
        "http://localhost:3000/@scope/name and http://localhost:3000?to=a@example.com",
        "max_tokens=4096 PWD=/srv/shop",
        "TOKEN=$CI_TOKEN PASSWORD=${DB_PASSWORD} API_KEY=<your key>",
        "postgres://app:$PASSWORD@db/shop",
        "GOOGLE_APPLICATION_CREDENTIALS=/etc/shop/key.json",
        "token = issue_token(user2)",
        "connect(token=token, password=password)",
        "    password: str",
        'input("Password: ") or print("none")',
        "if token == expected2:",
        "mkdir -p build && mysql --port 3306",
        f"The file starts with {BEGIN} and is ignored by git.",
        "token: トークンを更新しました。",
    ],
)
def test_evidence_and_prose_stay_untouched(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "piece",
    [
        "a",
        " ",
        "sk-",
        "eyJ",
        "eyJ_",
        "://a:",
        "token=",
        "token:'",
        "token: a-",
        "curl ",
        "name:token ",
        "_KEY=",
        " -e '",
        "cookie:a=",
        BEGIN,
    ],
)
def test_secret_is_found_after_a_very_long_line(piece):
    assert mask(piece * (200_000 // len(piece)) + f"\n\nthen ghp_{BODY}").endswith("then [masked]")


@given(st.text(), st.sampled_from(TOKENS), st.text())
def test_no_surrounding_text_hides_a_token(before, token, after):
    assert token not in mask(f"{before} {token} {after}")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["db", "--password", "it's two words", "--yes"], ["db", "--password", "[masked]", "--yes"]),
        (["db", "--password=two words", ""], ["db", "--password=[masked]", ""]),
        (["env", "DB_PASSWORD=two; words", "make"], ["env", "DB_PASSWORD=[masked]", "make"]),
        (["sshpass", "-p", "root", "ssh", "root"], ["sshpass", "-p", "[masked]", "ssh", "root"]),
        (["sh", "-c", "db --password 'a b' && ls"], ["sh", "-c", "db --password '[masked]' && ls"]),
        (["git", "commit", "-m", 'It\'s "done"'], ["git", "commit", "-m", 'It\'s "done"']),
    ],
)
def test_word_is_masked_by_those_before_it(words, expected):
    assert mask_words(words) == expected


@pytest.mark.parametrize("masker", [mask_values, lambda value: excerpts(value, 400)])
def test_data_is_masked_by_keys_names_and_options(masker):
    def data(secret):
        environment = [{"Value": secret, "Name": "DB_PASSWORD"}, {"name": "PORT", "value": "8080"}]
        return {"args": ["--port", 5432, "--password", secret], "env": environment, "api_key": secret, "retries": 3}

    assert masker(data("swordfish")) == data("[masked]")


@pytest.mark.parametrize(
    "typed",
    ['--password "two words"', 'DB_PASSWORD="two words"', r"--token=two\ words", '"--password=two\'s words"'],
)
def test_parsed_command_keeps_the_quotes_that_masking_needs(typed):
    [step] = parse(f"make deploy {typed} now").steps
    shown = mask(step.text)
    assert ("two" in shown, "words" in shown, shown.endswith(" now")) == (False, False, True)


@given(st.lists(st.text() | st.sampled_from(["--password", "-p", "mysql", "TOKEN=a b", "'", BEGIN, END, KEY_LINE])))
def test_masking_keeps_the_number_of_words(words):
    assert len(mask_words(words)) == len(words)
