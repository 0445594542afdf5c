"""A viewer shows all of the user's text."""

import json
import random
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from tests.transfer.test_export_privacy import store


def as_seen(markdown):
    parser, seen = HTMLParser(), []
    parser.handle_data = seen.append
    parser.feed(MarkdownIt().enable("strikethrough").render(markdown))
    return "".join(seen)


def test_no_field_loses_a_tag(world):
    used = []

    def marked(more=""):
        used.append(f"List<T{len(used)}>{more}")
        return used[-1]

    def tagged():
        return marked(" &amp; one <!-- more --> of ![them](x)")

    at = "2021-02-03T00:00:00Z"
    rule = world.json("rule", "add", f"Use {marked()} here.", "--category", marked())["id"]
    world.run("rule", "add", "Keep it short here.", "--path", marked())
    world.run("check", "add", rule, "--run", "npm ci")
    (checks := world.project / ".reflectd/checks").mkdir(parents=True)
    (checks / "a.toml").write_text(f'says = "{tagged()}"\ntext = {json.dumps(marked())}')
    texts = {key: tagged() for key in ("title", "said", "artifact", "outcome")}
    rationale = f"{marked()} and `{marked()}`\n\n<div>\n\n[a]: b\n\n```\n{marked()}\n```\n\n<!-- c"
    expansion = {"job": "j", "at": at, "conclusion": "", "result": f"- a\n\n      {marked()}"}
    more = {"anchors": [{"path": marked()}], "expansions": [expansion], "rationale": rationale}
    store(world, "seeds", "a", **texts, **more)
    defect = {"number": 1, "found": at, "type": 80, "injected": "code", "description": tagged()}
    task = {"title": tagged(), "requirements": marked(), "review": marked(), "defects": [defect]}
    store(world, "tasks", "b", marks=[{"phase": "planning", "at": at}], **task)

    seen = as_seen(world.run("export"))
    assert [text for text in [*used, "<div>", "[a]: b", "<!-- c"] if text not in seen] == []
    assert "\\" not in seen


def test_any_title_and_any_rule_reads_as_it_was_typed(world):
    pieces = [*"\\*_#>-+=[]()!~&<| a", "<T>", "&lt;", "1. ", "__init__", "**", "~~", "a_b", "<!--"]
    dice = random.Random(1)
    texts = {" ".join("".join(dice.choices(pieces, k=6)).split()) + "x" * n for n in (0, 1) * 150}
    texts |= {"One ` tick and List<T>", "Two `` ticks, one ` and <T>", "Issue #"}
    world.plant("First")
    for number, text in enumerate(texts):
        store(world, "seeds", f"s{number}", title=text)
    rules = [text for text in texts if "<!--" not in text]
    lines = "".join(f"- **2021-02-03**: {text}\n" for text in rules)
    (world.project / "CLAUDE.md").write_text(f"## Skill Memories\n\n{lines}")

    seen = as_seen(world.run("export"))
    assert texts - set(seen.splitlines()) == set()
    listed = [rule["text"] for rule in world.json("rule", "list")]
    assert len(listed) > 100 and [text for text in listed if f"\n{text} (" not in seen] == []
