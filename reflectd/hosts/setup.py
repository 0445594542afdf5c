"""Questions about the hosts as they are set up in an environment."""

import os
from collections.abc import Mapping

from reflectd import hosts
from reflectd.hosts import Host


def installed(env: Mapping[str, str] = os.environ) -> list[Host]:
    return [host for host in hosts.ALL if host.setup.is_installed(host.setup.folder(env))]


def agent_may_run(host: Host, command: str, env: Mapping[str, str]) -> bool:
    return host.setup.allows(host.setup.folder(env), command)


def sandbox_remedy(error: BaseException) -> str:
    for host in hosts.ALL:
        if remedy := host.setup.sandbox_remedy(error):
            return remedy
    return ""


def invocation(skill: str) -> str:
    """As the user types it in the first host that is installed."""
    host = next(iter(installed()), hosts.DEFAULT)
    return host.setup.invocation(skill)
