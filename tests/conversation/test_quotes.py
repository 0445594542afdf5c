import pytest

from reflectd.conversation import quotes

SAID = [
    "Ugh,  we're on PNPM here.\nDon't touch `package-lock.json` and keep going - thanks",
    "why?",
    "Things:\n- use **tabs** here 🙏\n[Image #1] no more red",
    "いいえ、pnpmを使って。あとで直します",
]


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("we’re on pnpm here", "we're on PNPM here"),
        ("ugh, we're  on pnpm here.", "Ugh,  we're on PNPM here"),
        ("Don't touch package-lock.json", "Don't touch `package-lock.json`"),
        ("and keep going", "and keep going"),
        ("keep going", None),
        ("use tabs here", "- use **tabs** here 🙏"),
        ("no more red", "no more red"),
        ("WHY", "why?"),
        ("pnpmを使って", "pnpmを使って"),
        ("on pnpm here", None),
        ("touch `package-lock.json`", None),
        ("Don't touch `package-lock", None),
        ("ugh", None),
        ("thanks why", None),
        ("...", None),
        ("", None),
    ],
)
def test_a_quote_is_a_whole_message_or_whole_clauses(quote, found):
    assert quotes.find(quote, SAID) == found
