"""No text makes our patterns slow. The bound is a ratio of CPU times, so load does not matter."""

import random
import time

import pytest

from reflectd.text import columns, display, redact

PIECES = [
    *[
        "token",
        "TOKEN",
        "password",
        "secret",
        "KEY",
        "API_KEY",
        "PASS",
        "bearer",
        "Bearer",
        "authorization",
        "curl",
        "is",
        "a",
        "A",
        "1",
    ],
    *[
        "sk-",
        "sk-ant-",
        "eyJaaaaaaaaa",
        "ghp_",
        "npm_",
        "AKIA",
        "://",
        "--token",
        "-u",
        "self.",
        "_",
        ".",
        "-",
        "=",
        ":",
        "(",
        ")",
        "@",
        "/",
        "'",
        '"',
        "$",
    ],
    *("token=a", "token: a", "TOKEN='", "curl -u a", "-----BEGIN ", "PRIVATE KEY", "-----", " "),
    *("\n", "\x1b[", "\x1b]", "[redacted-1]", "界", "TOKEN=abcdef ", "a" * 31),
]


def handle(text):
    masked, secrets = redact.mask(text)
    assert redact.unmask(masked, secrets) == text
    redact.has_secret(text), columns.wrap(display.line(text, 10**9), 40)


def cost(text):
    def once():
        start = time.thread_time()
        handle(text)
        return time.thread_time() - start

    return min(once(), once())


def assert_linear(head, unit, tail, size):
    short, long = (head + unit * (n // len(unit)) + tail for n in (size, 8 * size))
    assert cost(long) < 24 * cost(short), (head, unit, tail)


@pytest.mark.parametrize(
    ("head", "unit", "tail"),
    [("", "token=a", "("), ("-----BEGIN ", "PRIVATE KEY", ""), ("", "TOKEN=abcdef ", "")],
)
def test_texts_that_took_quadratic_time(head, unit, tail):
    assert_linear(head, unit, tail, 16_000)


@pytest.mark.parametrize("seed", range(4))
def test_eight_times_the_text_takes_about_eight_times_as_long(seed):
    chance = random.Random(seed)
    for _ in range(25):
        parts = ("".join(chance.choices(PIECES, k=chance.randint(1, 3))) for _ in range(3))
        assert_linear(*parts, 2_000)


def test_masking_any_text_can_be_undone_and_agrees_with_the_test_for_secrets():
    chance = random.Random(1)
    for _ in range(3_000):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 20)))
        masked, secrets = redact.mask(text)
        assert redact.unmask(masked, secrets) == text
        assert redact.has_secret(text) == bool(secrets)
