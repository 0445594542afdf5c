"""A made-up host that has the required members and no others. Importing it enters it."""

import json
import shutil
from pathlib import Path

from reflectd import hosts
from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import rows
from reflectd.hosts import hook_script, skills
from reflectd.hosts.events import Event
from reflectd.hosts.host import CallHook, Events, Host, Instructions, Setup, Transcripts
from reflectd.hosts.instructions import Loaded, Place, text_of
from reflectd.hosts.items import Hooks, OwnFolder


def folder(env):
    return Path(env["HOME"], ".third")


def parse(payload, env):
    call = None
    if "command" in payload:
        call = Entry("call", text=payload["command"], action="shell", cwd=payload["cwd"])
    return Event(
        payload["event"],
        "third",
        payload["session"],
        payload["cwd"],
        transcript=str(of_session(payload["session"])),
        source="startup",
        call=call,
    )


class Parser:
    def identity(self, row):
        return None

    def parse(self, row):
        return [Entry(row["third"], text=row["text"])]


def started_in(path):
    return next(row["cwd"] for row, _ in rows(path))


def of_session(session):
    return next(Path.home().glob(f".third/{session}.jsonl"), None)


def under(top, *, scripted=False):
    every = Path.home().glob(".third/*.jsonl")
    return [path for path in every if Path(started_in(path)).is_relative_to(top)]


def loaded(site):
    path = site.root / "THIRD.md"
    return [Loaded(path, "project", text_of(path))] if path.exists() else []


def places(site, scope):
    top = site.root if scope == "project" else folder(site.env)
    return [Place(top / "THIRD.md", loads=True)]


def hooks(config, *events):
    script = hook_script.path("third")
    groups = {event: {"hooks": [{"command": str(script)}]} for event in events}
    return Hooks(config / "settings.json", script, groups, check="hooks")


def items(config):
    own = OwnFolder(config / "reflectd", skills.rendered, says="the skills", check="skills")
    return [own, hooks(config, "start", "stop")]


hosts.BY_NAME["third"] = Host(
    name="third",
    title="Third",
    events=Events(
        parse=parse,
        render=lambda event, reply: json.dumps(reply._asdict()),
        session_of_shell=lambda env: (env.get("THIRD_SESSION", ""), None),
    ),
    transcripts=Transcripts(
        is_first_row=lambda row: "third" in row,
        parser=lambda subagents: Parser(),
        session_of=lambda path: path.stem,
        started_in=started_in,
        of_session=of_session,
        under=under,
    ),
    instructions=Instructions(loaded=loaded, places=places),
    setup=Setup(
        program=lambda env, client_pid: shutil.which("third", path=env["PATH"]),
        how_to_get="make it up",
        folder=folder,
        location=lambda config: config / "reflectd",
        items=items,
        allows=lambda config, command: True,
        invocation=lambda skill: f"!{skill}",
    ),
    call_hook=CallHook(item=lambda config, project: hooks(config, "call")),
)
