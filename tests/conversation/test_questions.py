import pytest

from reflectd.conversation.questions import ends_in_one


@pytest.mark.parametrize(
    "answer",
    [
        "Done.\n\n1 or 2?",
        "**Shall I go on?** 🙂\n",
        "Which one? I would take the first.",
        "Which do you prefer?\n\n1. Round once\n\n2. Use `Decimal`",
        "Which do you prefer?\r\n\r\n- **A**: round\r\n  once\r\n- B: twice\r\n\r\nI lean to A.",
        "Two things to settle:\n1. Keep the cache?\n2. Drop the flag",
        "Shall I run this?\n```sh\nmake\n\nmake test\n```",
        "Shall I run this?\n\n```sh\nmake test\n```",
        "Which one?\n\n**Option A — keep**\nfoo\n\n**Option B — drop**\nbar",
        "Which one?\n\n### 1. Keep\nfoo\n\n### 2. Drop\nbar",
        "Which do you want?\n\nI will wait for your answer.",
        "Use ``` to fence. Want me to?",
        "Let me know if you want 1 or 2.",
        "Let me know which you want.",
        "どちらにしますか？",
    ],
)
def test_a_question_is_seen(answer):
    assert ends_in_one(answer)


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "Why did it fail? The cache was stale.\n\nI cleared it, and the tests pass.",
        "Why did it fail?\n\nThe cache was stale.",
        "It is `a ? b : c` now, see https://x.test/a?b=1.",
        "Fixed:\n```js\nconst a = b ? c : d\n```",
        "Changed:\n- the cart\n- the tax\n\nLet me know if you need more.",
    ],
)
def test_a_statement_is_none(answer):
    assert not ends_in_one(answer)
