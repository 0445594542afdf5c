"""Seeds that are hard to come by honestly: an awkward title, and an old age."""

import json
from datetime import UTC, datetime, timedelta

ODD = 'Don\'t retry parse() on "4xx" & 5xx; #(touch ran) $HOME [red]缓存\t|\n\x1b]0;x\x07\x1b[31m;'


def age(world, seed, hours):
    path = file_of(world, seed)
    created = (datetime.now(UTC) - timedelta(hours=hours)).isoformat()
    path.write_text(json.dumps(json.loads(path.read_text()) | {"created": created}))


def file_of(world, seed):
    """For the tests that damage or edit a file by hand. Those that only look use `--json`."""
    [path] = [path for path in world.data.rglob(f"{seed}.json") if path.parent.name != "snapshots"]
    return path


def multiply(world, seed, number):
    """Puts copies in a seed's place, as a user's script would. NUMBER in its text counts them."""
    path = file_of(world, seed)
    text = path.read_text()
    path.unlink()
    for n in range(number):
        copy = text.replace(seed, f"{n:010x}").replace("NUMBER", str(n))
        path.with_stem(f"{n:010x}").write_text(copy)
