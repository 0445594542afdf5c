import random

from reflectd.text import redact
from tests.harness import awkward


def test_masking_any_text_can_be_undone_and_agrees_with_the_test_for_secrets():
    chance = random.Random(1)
    for _ in range(3_000):
        text = "".join(chance.choices(awkward.SECRETS, k=chance.randint(1, 20)))
        masked, secrets = redact.mask(text)
        assert redact.unmask(masked, secrets) == text
        assert redact.has_secret(text) == bool(secrets)
