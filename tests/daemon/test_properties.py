"""Seeded random input for everything that reads what it does not control."""

import json
import socket
from contextlib import suppress
from random import Random

import pytest

from reflectd import __version__, hook
from reflectd.extraction import digest, findings
from reflectd.hosts import transcripts
from reflectd.hosts.claude import events, stream
from reflectd.learnings.learn import learnings_in
from reflectd.rules import gate
from reflectd.system.errors import ReflectdError
from reflectd.tasks import candidates, clock, inference
from reflectd.text import named_paths, redact
from reflectd.thinking.expand import conclusion
from tests.harness.replies import PNPM, found
from tests.harness.session import Session

JUNK = [
    None,
    True,
    -1,
    1e308,
    "",
    "x",
    "\ud83d",
    "0001-01-01T00:00:00+23:00",
    [],
    {},
    [1],
    [{}],
    {"kind": []},
]
WORDS = [
    "<learnings>",
    "</learnings>",
    "- ",
    "\n",
    "\r",
    "## Conclusion",
    "```",
    "`",
    "a/b.py",
    "\0",
    "~x/",
]
WORDS += [
    "TOKEN=",
    '"',
    "é",
    " ",
    "(new)",
    "sk-ant-" + "a1" * 9,
    "\x1b[",
    "x" * 300 + "/y.py",
    "://",
    "@",
]
seeds = pytest.mark.parametrize("seed", range(3))


def mutated(random, value):
    if random.random() < 0.04:
        return random.choice(JUNK)
    if isinstance(value, dict):
        return {k: mutated(random, v) for k, v in value.items() if random.random() > 0.03}
    return [mutated(random, item) for item in value] if isinstance(value, list) else value


def rows(world, random):
    session = Session(world)
    steps = [
        session.prompt,
        session.answer,
        session.reject,
        lambda: session.call("Edit", file_path="a.py"),
    ]
    steps.append(lambda: session.call("Bash", failed=random.random() < 0.5, command="pytest"))
    for _ in range(400):
        random.choice(steps)()
    return [mutated(random, json.loads(line)) for line in session.path.read_text().splitlines()]


@seeds
def test_following_a_transcript_in_any_pieces_equals_reading_it_whole(world, seed):
    random, path = Random(seed), world.base / "t.jsonl"
    lines = [json.dumps(row).encode() for row in rows(world, random)]
    lines += random.sample(lines, 20) + [random.randbytes(40) for _ in range(20)]
    random.shuffle(lines)
    content, followed, end = b"\n".join(lines) + b"\n", [], 0
    path.touch()
    reader = transcripts.reader(path)
    while end < len(content):
        end += random.randrange(1, 2000)
        path.write_bytes(content[:end])
        reader = transcripts.reader(path, reader.offset, reader.seen)
        followed += reader
    assert followed == transcripts.read(path) and len(followed) > 200

    assert len(digest.digest_of(followed).text.encode()) > 0
    timed = clock.in_order(followed)
    spans = clock.merged(clock.working(timed))
    for stint in clock.time_log(inference.marks(timed), timed[-1][0], spans):
        assert 0 <= stint.net_seconds <= (stint.stop - stint.start).total_seconds()
    assert all((candidate.fix_seconds or 0) >= 0 for candidate in candidates.find(timed, spans))


@seeds
def test_the_daemon_survives_any_request_and_answers_only_in_form(world, seed):
    world.install()
    random, session, pid = Random(seed), Session(world), world.daemon_pid
    session.prompt()
    for _ in range(300):
        operation = random.choice(
            [b"hook", b"hook", b"ping", b"look", b"claim", b"submit", b"collect"]
        )
        usual = json.loads(
            session.payload(random.choice(list(events.KINDS)[:7]), id="ab", pid=1, job={}, input={})
        )
        body = json.dumps(mutated(random, usual | {"prompt_id": None})).encode()
        request = bytearray(b"reflectd/1 %s 3 %d\nA=1%s" % (operation, len(body), body))
        for _ in range(random.choice([0, 0, 1, 5])):
            at = random.randrange(len(request) + 1)
            request[at : at + random.choice([0, 1, 50])] = random.randbytes(random.randrange(3))
        with socket.socket(fileno=hook.connect(30).detach()) as peer, suppress(ConnectionError):
            peer.settimeout(30)
            peer.sendall(request)
            peer.shutdown(socket.SHUT_WR)
            head, _, reply = peer.makefile("rb").read().partition(b"\n")
            assert not head or head == b"reflectd/1 %s %d" % (__version__.encode(), len(reply))
    assert world.json("daemon", "start")["pid"] == pid


@seeds
def test_a_models_output_is_parsed_or_refused_and_never_crashes(world, seed):
    random, accepted = Random(seed), 0
    ending = {"type": "result", "result": "x", "is_error": False, "total_cost_usd": 1}
    for row in rows(world, random) + [mutated(random, ending) for _ in range(300)]:
        assert isinstance(
            stream.Stream(structured=True).read(json.dumps(row).encode()), list | stream.Ending
        )
    for _ in range(500):
        answer = {"rules": [found(PNPM)], "learnings": [{"title": "t", "detail": "d"}]}
        with suppress(ReflectdError):
            accepted += bool(findings.parse(json.dumps(mutated(random, answer)), findings.Findings))
        text = "".join(random.choices(WORDS, k=random.randrange(25)))
        assert all(item.strip() and "\n" not in item for item in learnings_in(text))
        assert conclusion(text).rstrip("…") in text
        assert all(
            path in text
            for path in named_paths.missing(text.replace("://", ""), world.project)
            if "://" not in text
        )
        assert redact.unmask(*redact.mask(text)) == text
        with suppress(gate.Refused):
            assert len(gate.admit(text).splitlines()) == 1
    assert 0 < accepted < 500
