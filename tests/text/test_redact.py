import pytest

from reflectd.text import redact

# Made up, and joined here so that no scanner takes them for real.
BODY = "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz123"
BEGIN = "-----BEGIN RSA PRIVATE" + " KEY-----"


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        *(
            ("use {} now", prefix + BODY)
            for prefix in ("sk-ant-", "sk-", "ghp_", "xoxb-", "AIza", "npm_")
        ),
        ("{}", "sk_live_" + BODY),
        ("id {}.", "AKIA" + "ABCDEFGH12345678"),
        ("{}", "eyJ" + BODY + ".eyJ" + BODY + "." + BODY),
        ("{} ok", f"{BEGIN}\n{BODY}\n{BODY}\nabc=\n-----END RSA PRIVATE KEY-----"),
        ('"{}"', f"{BEGIN}\\n{BODY}\\nabc=\\n-----END RSA PRIVATE KEY-----"),
        ("{}\n\nThe rest was cut off.", f"{BEGIN}\n> {BODY}\n> {BODY}"),
        ("PRIMARY_KEY={}", "ab12cd34"),
        ("API_KEY={}", "abcdefgh"),
        ("connect(password={})", "supersecret"),
        ("PASSWORD={}", "password123"),
        ("export TOKEN={}", "abcdef"),
        ("export GH_TOKEN='{}' &&", "two words"),
        ("AWS_SECRET_ACCESS_KEY={}", "a/b+c1234"),
        ("PGPASSWORD={} psql", "hunter"),
        ('{{"apiKey": "{}"}}', "plain"),
        ("password: {}", "hunter2go"),
        ("the password is {} now", "hunter2go"),
        ("https://x.test/?access_token={}&page=2", "abcdef12"),
        ("curl -H 'Authorization: Bearer {}'", "abcdefghij"),
        ("send Bearer {}", BODY),
        ("postgres://bob:{}@db/x", "p@ss"),
        ("login --token {}", "abc123def"),
    ],
)
def test_a_secret_goes_and_its_surroundings_stay(form, secret):
    text = form.format(secret)
    assert redact.redact(text) == form.format("[redacted]")
    assert not redact.has_secret(redact.redact(text))
    masked, secrets = redact.mask(text)
    assert secret not in masked and redact.unmask(masked, secrets) == text


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "export TOKEN=$GITHUB_TOKEN",
        "Set API_KEY=<your key> in .env",
        "token = get_token(user)",
        "connect(user=user, password=password, api_key=self.key, token=access_token)",
        "DB_PASSWORD=settings.DB_PW",
        '{"token": "NUMBER", "api_key": "YOUR_API_KEY"}',
        "PRIMARY_KEY=user_id and SORT_KEY='created_at'",
        f"Refuse a file that opens with `{BEGIN}`.\n\n## Conclusion\nAdd a check.",
        "sorted(rows, key=len)",
        "Pass the token: never log it",
        "Use Bearer authentication for the API",
        "http://localhost:8080/users/@me",
        "git@example.com:team/repo.git",
        "max_tokens=4000 and task-0123456789abcdefghijklmnop",
    ],
)
def test_ordinary_text_survives(text):
    assert redact.redact(text) == text
