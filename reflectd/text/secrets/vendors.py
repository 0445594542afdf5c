"""Keys that say what they are, and so need no label."""

import re
from collections.abc import Iterator

from reflectd.text.secrets import stand_ins, values

# No word begins so.
_UNMISTAKABLE = (
    r"sk-ant-",  # Anthropic
    r"gh[pousr]_|github_pat_",
    r"gl(?:pat|dt|rt|ptt|cbt|oas|soat)-",  # GitLab
    r"xox[abceprs][-.]|xapp-\d-",  # Slack
    r"AIza|GOCSPX-|ya29\.",  # Google
    r"shp(?:at|ca|pa|ss)_",  # Shopify
    r"dckr_(?:pat|oat)_",  # Docker
    r"do[opr]_v1_",  # DigitalOcean
    r"sq0(?:atp|csp)-",  # Square
    r"pypi-AgE",
    r"ATATT3|ATCTT3",  # Atlassian
    r"AGE-SECRET-KEY-",
)
# A name or a branch may begin so, and the rest decides.
_IF_RANDOM = (
    r"sk-(?:proj-|svcacct-|admin-|or-v1-)?|sk_",  # OpenAI, OpenRouter, ElevenLabs
    r"gsk_|xai-|pplx-|hf_|r8_|nvapi-|csk-|fw_|tvly-|pcsk_|lsv2_(?:pt|sk)_",  # more model vendors
    r"whsec_|re_|key-|xkeysib-|SG\.",  # Stripe, Resend, Mailgun, Brevo, SendGrid
    r"npm_|rubygems_|bkua_|CCIPAT_|sq[apu]_",  # registries, Buildkite, CircleCI, Sonar
    r"hv[sbr]\.|dp\.(?:pt|st|sa|ct)\.|ops_|tskey-[a-z]+-",  # Vault, Doppler, 1Password, Tailscale
    r"sbp_|sb_secret_|pscale_(?:tkn|pw|oauth)_|napi_|dapi",  # databases
    r"nfp_|vc[pkia]_|rnd_|fo1_|fm2_|HRKU-|pul-|LTAI",  # hosting
    r"lin_(?:api|oauth)_|ntn_|secret_|figd_|PMAK-|pat-(?:na|eu)1-",  # Linear, Notion, Figma, …
    r"sntry[su]_|gl(?:sa|c)_|NRAK-|ph[xs]_",  # Sentry, Grafana, New Relic, PostHog
)
_WHOLE = (
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",  # AWS
    r"[sr]k_(?:live|test)_\w{10,}",  # Stripe
    r"SK[0-9a-f]{32}\b",  # Twilio
    r"(?:bot)?\d{8,10}:AA[\w-]{30,}",  # Telegram
    r"[\w~.]{3}\dQ~[\w~.-]{31,34}",  # Azure
    r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}",  # Terraform
    r"(?<!-)eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*",  # a JSON web token
)
# In JSON or in a pattern, a key may follow the letter of an escape.
_KEY = re.compile(
    rf"""(?a)(?:\b|\\[nrtb])(?P<key>(?P<whole>{"|".join(_WHOLE)})"""
    rf"""|(?:(?P<sure>{"|".join(_UNMISTAKABLE)})|{"|".join(_IF_RANDOM)})"""
    r"(?P<body>[\w-]{16,}+(?:[.+/][\w-]{16,}+)*+={0,2}))"
)
_KIND = r"[A-Z ]{0,40}"
_NEARBY = r"(?s:.){0,120}?"
_PRIVATE_KEY = re.compile(
    rf"-----BEGIN {_KIND}PRIVATE KEY{_KIND}-----(?:{_NEARBY}[A-Za-z0-9+/=]{{32,}})++"
    rf"(?:{_NEARBY}-----END {_KIND}-----)?"
)


def spans(text: str) -> Iterator[tuple[int, int]]:
    for block in _PRIVATE_KEY.finditer(text):
        yield block.span()
    for found in _KEY.finditer(text):
        if _is_key(found):
            yield found.span("key")


def _is_key(found: re.Match[str]) -> bool:
    body = (found["whole"] or found["body"])[: values.JUDGED_CHARACTERS]
    if stand_ins.is_placeholder(body):
        return False
    if found["whole"] or found["sure"]:
        return True
    # A branch's name is short words and numbers, however little of it can be read.
    return bool(re.search(r"[^\W_]{12}", body)) and values.is_random(body)
