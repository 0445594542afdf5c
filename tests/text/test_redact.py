import base64
import random
import string
import uuid

import pytest

from reflectd.text import redact
from tests.text.secret_forms import ORDINARY, SECRET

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


def test_redacting_twice_changes_nothing_and_masks_round_trip():
    chance = random.Random(2)
    pieces = ("mysql -p", "password: ", "password is ", "TOKEN='", "hunter2go", "`", " ", "a_" * 40)
    for _ in range(2_000):
        text = "".join(chance.choices(pieces, k=8))
        assert redact.redact(once := redact.redact(text)) == once
        assert redact.unmask(*redact.mask(text)) == text


def filled(form, chance):
    words = ("Tr0ub4dor-horse", "hunter2go", "S3cr3t!Pass", "p@ssw0rd", "Winter2024!", "x9$Lq#2v")
    return form.format(
        hex=chance.randbytes(16).hex(),
        b62="".join(chance.choices(string.ascii_letters + string.digits, k=36)),
        b64=base64.b64encode(chance.randbytes(30)).decode(),
        uuid=uuid.UUID(bytes=chance.randbytes(16)),
        word=chance.choice(words),
    )


def test_secrets_go_and_ordinary_texts_stay_whatever_the_random_values():
    chance, wrong = random.Random(1), {}
    for form in (SECRET + ORDINARY) * 50:
        marked = filled(form, chance)
        before, _, rest = marked.partition("«")
        secret, _, after = rest.partition("»")
        expected = f"{before}[redacted]{after}" if secret else marked
        for text in (before + secret + after, expected):
            if redact.redact(text) != expected:
                wrong[form] = text, redact.redact(text)
    assert wrong == {}
