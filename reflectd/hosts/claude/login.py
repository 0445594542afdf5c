"""An agent pays as the user's session does."""

from pathlib import Path

from reflectd.hosts.agents import Env
from reflectd.hosts.claude import home, settings
from reflectd.hosts.events import Event
from reflectd.system import processes
from reflectd.text import jsonread

KEY = "ANTHROPIC_API_KEY"
COMMANDS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh")
HIDDEN_TOKEN = (
    "Claude Code hides a `claude setup-token` token from background jobs; "
    "run `claude auth login`, or set CLAUDE_CODE_OAUTH_TOKEN under env in settings.json"
)
_TOKEN = "CLAUDE_CODE_OAUTH_TOKEN"
_CLOUDS = ("BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS")


def environment(env: Env, cwd: Path) -> dict[str, str]:
    merged = dict(env)
    for _, layer in settings.in_force(cwd, env):
        merged |= settings.environment(layer)
    return merged


def has_declined_key(env: Env) -> bool:
    """The interactive client then uses the subscription, but `claude -p` would bill the key."""
    state = home.state(home.folder(env), env)
    approved = jsonread.list_at(state, ["customApiKeyResponses", "approved"])
    rejected = jsonread.list_at(state, ["customApiKeyResponses", "rejected"])
    tail = env.get(KEY, "").strip()[-20:]
    return bool(tail) and tail in rejected and tail not in approved


def is_through_a_cloud(env: Env) -> bool:
    switches = (env.get(f"CLAUDE_CODE_USE_{cloud}", "").strip().lower() for cloud in _CLOUDS)
    return any(switch not in ("", "0", "false", "no", "off") for switch in switches)


def is_hidden_from(event: Event, env: Env) -> bool:
    """The client takes a `claude setup-token` token out of a hook's environment."""
    if environment(env, Path(event.cwd)).get(_TOKEN) or event.client_pid is None:
        return False
    return processes.has_variable(event.client_pid, _TOKEN)


def background_problem(env: Env, cwd: Path) -> str:
    """A background job has a hook's environment, from which the client takes the token."""
    if not env.get(_TOKEN):
        return ""
    left = environment({**env, _TOKEN: ""}, cwd)
    config = home.folder(env)
    other_ways = (
        left[_TOKEN] or left.get("ANTHROPIC_AUTH_TOKEN") or is_through_a_cloud(left),
        bool(left.get(KEY)) and not has_declined_key(left),
        any("apiKeyHelper" in layer for _, layer in settings.in_force(cwd, env)),
        "claudeAiOauth" in jsonread.read_json(config / ".credentials.json"),
        home.state(config, env).keys() & {"oauthAccount", "primaryApiKey"},
    )
    return "" if any(other_ways) else HIDDEN_TOKEN
