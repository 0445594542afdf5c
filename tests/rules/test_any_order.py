"""Any run of changes, from two worktrees, keeps the rules right and can be undone step by step."""

import random

import pytest

from reflectd.checks.follow_rule import save_with_checks as carry
from reflectd.rules import remember, undo
from reflectd.rules.rule import SCOPES
from reflectd.sessions.context import Context


@pytest.mark.parametrize("seed", range(2))
def test_changes_in_any_order_and_their_undoing(world, monkeypatch, seed):
    dice, contexts = random.Random(seed), []
    (world.project / "CLAUDE.md").write_bytes(b"# Shop\r\n\r\nNever push to main.")
    world.git("add", "."), world.git("commit", "-qm", "Instructions")
    world.git("worktree", "add", "-q", side := world.home / "side")
    for folder in (world.project, side):
        monkeypatch.chdir(folder)
        contexts.append(Context.here())

    def pages():
        return {path: path.read_bytes() for path in world.home.rglob("*.md")}

    def listed(context):
        return {r.id: (r.text, r.scope, r.paths) for r in remember.rules_of(context).rules}

    expected, steps = {}, []
    for number in range(20):
        context, text, before = dice.choice(contexts), f"Mind thing {number} well.", pages()
        scope, paths = dice.choice(SCOPES), dice.choice([(), (), ("web/**",)])
        action = dice.choice(["add", "add", "edit", "move", "replace", "forget"])
        was, old = dict(expected), dice.choice(list(expected)) if expected else ""
        if action == "add" or not old:
            added = remember.add(
                context, text, dice.choice("AB"), scope=scope, paths=paths, carry=carry
            )
            expected[added.rule.id] = (text, scope, paths)
        elif action == "edit":
            remember.edit(context, old, text)
            expected[old] = (text, *was[old][1:])
        elif action == "move":
            remember.move(context, old, scope, paths, carry=carry)
            expected[old] = (was[old][0], scope, paths)
        elif action == "replace":
            expected[remember.add(context, text, replace=old, carry=carry).rule.id] = (
                text,
                *expected.pop(old)[1:],
            )
        else:
            del expected[remember.forget(context, old).id]
        assert [listed(each) for each in contexts] == [expected] * 2, (number, action)
        steps.append((context, was, before))
    for context, was, before in reversed(steps):
        undo.last(context.project, context.config)
        assert pages() == before and [listed(each) for each in contexts] == [was] * 2
