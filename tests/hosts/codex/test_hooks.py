import json
from random import Random

from reflectd.conversation.entries import Edit
from reflectd.hosts import transcripts
from reflectd.hosts.codex import events, patches
from reflectd.hosts.events import Event, Reply
from tests.harness.codex_session import CodexSession

PATCH = """*** Begin Patch
*** Add File: new.py
+one
+
*** Update File: ../old.py
*** Move to: moved.py
@@ def total():
 kept

-gone
+come
@@
+*** Add File: only text
*** End of File
*** Delete File: /elsewhere/dead.py
*** End Patch
"""


def test_a_patch_is_one_call_with_an_edit_for_each_hunk():
    wanted = (
        Edit("/shop/src/new.py", new="one\n\n", whole=True, creates=True),
        Edit("/shop/old.py", whole=True),
        Edit("/shop/src/moved.py", "kept\n\ngone\n", "kept\n\ncome\n"),
        Edit("/shop/src/moved.py", "", "*** Add File: only text\n"),
        Edit("/elsewhere/dead.py", whole=True),
    )
    assert patches.call(PATCH, "/shop/src", "1").edits == wanted
    assert patches.call(PATCH.replace("\n", "\r\n"), "/shop/src", "1").edits == wanted
    assert (
        patches.call(f"cd src && apply_patch <<'EOF'\n{PATCH}EOF\n", "/shop", "1").edits == wanted
    )
    assert patches.call(f"cat <<'EOF'\n{PATCH}EOF", "/shop", "1").action == "shell"


def test_an_answer_that_a_hook_caused_is_never_continued(world):
    event = Event("stop", "codex", "id", "/", continued=True)
    reply = json.loads(events.render(event, Reply("Reflect.", "/reflectd:keep keeps it")))
    assert reply == {"systemMessage": "$reflectd:keep keeps it"}


def test_a_turn_is_nudged_once_and_no_damaged_row_stops_the_reader(world, codex):
    codex.install(nudge__policy="off")
    session = CodexSession(codex)
    world.configure(nudge__policy="every-turn")
    session.add_turn()
    assert session.hook("Stop")["decision"] == "block"
    world.run("daemon", "stop")
    assert session.hook("Stop") == {}

    random, first, *lines = Random(1), *session.path.read_text().splitlines()
    rows = [json.loads(line) for line in lines if len(line) < 2000]
    damaged = [json.dumps(_damaged(random.choice(rows), random)) for _ in range(3000)]
    session.path.write_text("\n".join([first, *damaged, *lines, ""]))
    entries = transcripts.read(session.path)
    assert [entry.words for entry in entries if entry.words][-3:] == ["first", "second", "second"]
    assert all(isinstance(e.text + e.call_id + e.cwd + e.turn, str) for e in entries)


def _damaged(value, random):
    if random.random() < 0.05:
        return random.choice([None, 7, 1e300, "\ud800", [], [None], {}, {"text": 1}])
    if isinstance(value, dict):
        return {key: _damaged(each, random) for key, each in value.items()}
    return [_damaged(each, random) for each in value] if isinstance(value, list) else value
