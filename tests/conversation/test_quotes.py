import pytest

from reflectd.conversation import quotes

SAID = [
    "Ugh,  we're on PNPM here.\nDon't touch `package-lock.json` and keep going - thanks",
    "why?",
    "[Image #1] no more red",
    "いいえ、pnpmを使って。あとで直します",
]


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("we’re on pnpm here", "Ugh,  we're on PNPM here"),
        ("touch package-lock.json", "Don't touch `package-lock.json` and keep going - thanks"),
        ("pnpm here. Don't touch", SAID[0]),
        ("no more red", "no more red"),
        ("WHY", "why?"),
        ("pnpmを使って", "いいえ、pnpmを使って"),
        ("ugh", None),
        ("ouch package-lock", None),
        ("thanks why", None),
        ("...", None),
        ("", None),
    ],
)
def test_a_quote_is_widened_to_its_sentences(quote, found):
    assert quotes.find(quote, SAID) == found


@pytest.mark.parametrize(
    "sentence",
    [
        "And never git add -A",
        "also never git add -A",
        "yeah never git add -A, ok?",
        "Do not, under any circumstances, git add -A",
        "don't run git add . or git add -A",
        "never stage it all, e.g. git add -A",
        "please don't... git add -A",
        "please do not\ngit add -A",
        "please do not\r\ngit add -A",
        "please do not use\nGit add -A",
        "Do not, incl. in hotfixes, git add -A",
        "Do not:\n- push to main, not even\n  for a typo\n- git add -A",
        "Things you must not do\n- push to main\n- git add -A",
        "Never:\n- force a push\n- git add -A",
        "Never do these:\n\n1. Force a push.\n2. Git add -A",
    ],
)
def test_a_not_is_never_cut_off(sentence):
    message = f"That broke CI. {sentence}\n\nNow go on"
    assert quotes.find("git add -A", [message]) == sentence.replace("\r", "")


def test_a_paste_around_the_quote_is_cut_short():
    found = quotes.find("use pnpm", ["warn deprecated " * 500 + "never use pnpm " + "log " * 500])
    assert found.startswith("… ") and found.endswith("log …")
    assert "never use pnpm" in found and len(found) < 1000
