import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.text.secrets import mask

# Tokens are put together here, so that secret scanners find none in this file.
BODY = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
KEY_LINE = "MIIEvQIBADANBg" + BODY
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
PREFIXES = ["ghp_", "github_pat_", "glpat-", "sk-", "sk-ant-api03-", "sk_live_", "xoxb-1", "AIza", "npm_", "hf_"]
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
    "piece", ["a", " ", "sk-", "eyJ", "eyJ_", "://a:", "token=", "token:'", "token: a-", "curl ", "cookie:a=", BEGIN]
)
def test_secret_is_found_after_a_very_long_line(piece):
    assert mask(piece * (200_000 // len(piece)) + f"\n\nthen ghp_{BODY}").endswith("then [masked]")


@given(st.text(), st.sampled_from(TOKENS), st.text())
def test_no_surrounding_text_hides_a_token(before, token, after):
    assert token not in mask(f"{before} {token} {after}")
