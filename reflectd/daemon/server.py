"""The socket: one request and one reply a connection. hook.py describes the format."""

import os
import socket
import time
from dataclasses import dataclass

from reflectd import __version__, hook
from reflectd.system import limits
from reflectd.system.errors import ReflectdError

_DEADLINE_SECONDS = 3
_HEADER_BYTES = 200


@dataclass
class Request:
    operation: str
    env: dict[str, str]
    body: bytes


class Connection:
    def __init__(self, peer: socket.socket) -> None:
        self._peer = peer
        self._give_up = time.monotonic() + _DEADLINE_SECONDS
        self._received = bytearray()
        self._replied = False

    def receive(self) -> Request | None:
        """None for a peer that only checked whether anyone listens."""
        while b"\n" not in self._received and len(self._received) < _HEADER_BYTES:
            if not self._read():
                break
        if not self._received:
            return None
        header = bytes(self._received[:_HEADER_BYTES]).partition(b"\n")[0]
        match header.split():
            case [hook.PROTOCOL, operation, first, second] if (first + second).isdigit():
                env_start = len(header) + 1
                body_start = env_start + int(first)
                end = body_start + int(second)
            case _:
                raise ReflectdError("refused a request in an unknown format")
        if end > limits.PAYLOAD_BYTES:
            raise ReflectdError(f"refused {end:,} bytes; the limit is {limits.PAYLOAD_BYTES:,}")
        while len(self._received) < end:
            if not self._read():
                raise ReflectdError("refused a request that was cut short")
        env = _environment(bytes(self._received[env_start:body_start]))
        body = bytes(self._received[body_start:end])
        return Request(operation.decode(errors="replace"), env, body)

    def _read(self) -> bool:
        self._peer.settimeout(max(0.001, self._give_up - time.monotonic()))
        try:
            chunk = self._peer.recv(2**16)
        except OSError:
            return False
        self._received += chunk
        return bool(chunk)

    def reply(self, text: str = "") -> bool:
        """Whether the peer was still there to hear it. Only the first reply is sent."""
        if self._replied:
            return False
        self._replied = True
        body = text.encode(errors="replace")
        with self._peer:
            try:
                self._peer.settimeout(_DEADLINE_SECONDS)
                self._peer.sendall(
                    b"%s %s %d\n%s" % (hook.PROTOCOL, __version__.encode(), len(body), body)
                )
            except OSError:
                return False
        return True

    def close(self) -> None:
        self._peer.close()


def _environment(sent: bytes) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in os.fsdecode(sent).split("\0"))
    return {key: value for key, _, value in pairs if key}
