"""Seeds that are hard to come by honestly: an awkward title, and an old age."""

import json
from datetime import UTC, datetime, timedelta

ODD = 'Don\'t retry parse() on "4xx" & 5xx; #(touch ran) $HOME [red]缓存\t|\n\x1b]0;x\x07\x1b[31m;'


def age(world, seed, hours):
    [path] = world.data.glob(f"projects/*/seeds/{seed}.json")
    created = (datetime.now(UTC) - timedelta(hours=hours)).isoformat()
    path.write_text(json.dumps(json.loads(path.read_text()) | {"created": created}))
