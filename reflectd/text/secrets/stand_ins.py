"""What stands where a secret could, and is none. Each test takes a value of bounded length."""

import re

_PLACEHOLDER = re.compile(
    r"""(?x) \[redacted | ^\[⚠ | … | \.\.\. | \*\*\* | ••• | (?<![A-Za-z0-9])(?:x{4}|X{4}) | [xX]{8}
    | ^(?i:your|insert|replace|enter|paste|put)(?:[-_ ][A-Za-z0-9]+)*[-_ ][A-Za-z]+$
    | [-_ ](?i:here)$ | ^(.)\1*$"""
)
_REFERENCE = re.compile(
    r"""(?x) ^\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+\d?|[a-z]+(?:[A-Z][a-z]+)+|\d)(?:$|[-/.:\[])
    | ^[$#]?\{ .* \}$ | ^\$[{(] | \$\{\w+\} | \{\{ | \{[A-Za-z_.]*\}
    | ^<(?:.*>|[A-Za-z_-]+)$ | ^\[.*\]$
    | ^%\w+%$ | (?:^|\W)%(?:\(\w+\))?[srd](?!\w) | ^!(?:Ref|Sub|vault|secret)"""
)
_PATTERN = re.compile(
    r"""(?x) \[\^ | \[[^\]]*(?:a-[zf]|A-[ZF]|0-9) | \\[swdSW][*+?{] | (?:^|[-_=])\.[*+{]
    | \.[*+]\??$ | ^\(\? | ^\^?\([\w|-]+\|[\w|-]+\) | ^(?:[A-Za-z]+[-_])*\*$"""
)
_PATH = re.compile(
    r"""(?x) (?:~|\.\.?|)/[\w.@~/*-]*$ | [A-Za-z]:\\ | \.env\b
    | [\w./-]+\.(?:json|pem|key|crt|pub|txt|ya?ml|toml|p12|p8|pfx|jks|env|gpg|enc|md|py|[jt]s)$"""
)
_ADDRESS = re.compile(r"[a-z][a-z0-9+]*://|arn:|urn:|projects/|(?:env|file|vault|ssm):")
_SWITCHES_AND_DESCRIPTIONS = re.compile(
    r"""(?ix) true|false|none|null|undefined|enabled?|disabled?|always|never|auto|default|unset
    |required|optional|missing|invalid|expired|unknown|hidden|masked|redacted|prompt|stdin|plaintext
    |include|omit|same-origin|string|number|boolean|bool|bytes|text|object|value|same|todo
    |example|placeholder|change[-_]?(?:me|it|this)|dummy|fake|test|unused|ignored|empty
    |bearer|basic|authentication|authorization|headers?|schemes?|password|pass|secret|tokens?
    |(?-i:--[a-z][a-z0-9-]*)|x-[a-z-]+|\#[0-9a-f]{6}|credentials?|not[-_ ]?(?:set|needed)"""
)


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.search(value))


def is_address(value: str) -> bool:
    """A password inside a URL is found by its place."""
    return bool(_ADDRESS.match(value))


def is_reference(value: str) -> bool:
    """A variable, a field of a template, or a pattern that describes values."""
    return bool(_REFERENCE.search(value) or _PATTERN.search(value))


def is_no_value(value: str) -> bool:
    if is_reference(value) or _PATH.match(value):
        return True
    return bool(_SWITCHES_AND_DESCRIPTIONS.fullmatch(value)) or not any(map(str.isalnum, value))
