import pytest

from reflectd.jobs.record import Job
from reflectd.text import named_paths
from reflectd.thinking import enhance

LOG = "\n".join(f"  at frame{number} (app.js:{number})" for number in range(12))
CODE = "\n\n".join(f"def f{number}():\n    return {number}" for number in range(6))
CHAINED = "a\n b\n c\n d\ne\n\nDuring that, another one occurred:\n\nf\n g\n h\n i\nj"
FRAME = '  File "a.py", line 2\n    total(items)\n    ~~~~~^^^^^^^\n    ~~~~~\n'
UNDERLINED = f"Traceback:\n{FRAME * 3}KeyError: 3"
SPEC = "\n\n".join(
    f"## Part {n}\n\nIt says so.\n\n- a{n}\n- b{n}\n```\nc{n}\n```" for n in range(4)
)
REPEATED = "\n".join(["Connection refused"] * 12)
DATA = str([{"id": number} for number in range(100)])
BLOCK = "```py\nx = 1\n```"


def finished(world, draft, output):
    root = str(world.project)
    names = {"action": "enhance", "agent": "enhancer", "noun": "enhancement", "title": "t"}
    where = {"project_id": "p", "root": root, "cwd": root}
    job = Job(**names, **where, for_prompt=True, model="m", deadline_minutes=1, draft=draft)
    enhance.finish(job, output)
    return job


def test_what_a_rewrite_leaves_out_is_put_back(world):
    cases = [
        ("/review the cart", "Check it.", "/review Check it."),
        ("/审查 购物车", "检查。", "/审查 检查。"),
        ("/my:cmd\nthe cart", "Use /my:cmd on it.", "/my:cmd Use /my:cmd on it."),
        ("see @src/cart.py, please", "See `src/cart.py`.", "See `src/cart.py`.\n\n@src/cart.py"),
        ("see @src/cart.py", "See `@src/cart.py`.", "See `@src/cart.py`.\n\n@src/cart.py"),
        ('ask @agent-x of @"a b.md"', "Ask.", 'Ask.\n\n@agent-x @"a b.md"'),
        (f"use\n{BLOCK}\nok", "Use it.", f"Use it.\n\n{BLOCK}"),
        (f"use this: {BLOCK}", "Use it.", f"Use it.\n\n{BLOCK}"),
        ("use\r\n~~~\r\nx = 1\r\n~~~", "Use it.", "Use it.\n\n~~~\nx = 1\n~~~"),
        ("use\n```\nx = 1", "Use it.", "Use it.\n\n```\nx = 1"),
        (f"Why?\n\n{LOG}\n\nFix it.", "Fix it.", f"Fix it.\n\n{LOG}"),
        (f"Why? \n \n{LOG} \n \nFix it. ", "Fix it.", f"Fix it.\n\n{LOG}"),
        (f"Tidy this:\n\n{CODE}", "Tidy it.", f"Tidy it.\n\n{CODE}"),
        (f"Why?\n\n{LOG}", f"Why?\n{LOG[:99]}…", f"Why?\n{LOG[:99]}…\n\n{LOG}"),
        (f"why\n{LOG}\nError: x", f"Explain:\n{LOG}", f"Explain:\n{LOG}\n\nError: x"),
        (f"Why?\n\n{CHAINED}", "Explain.", f"Explain.\n\n{CHAINED}"),
        (f"Why?\n\n{UNDERLINED}", "Explain.", f"Explain.\n\n{UNDERLINED}"),
        (f"Build it.\n\n{SPEC}", "Build this.", f"Build this.\n\n{SPEC}"),
        (REPEATED, "Why Connection refused?", f"Why Connection refused?\n\n{REPEATED}"),
        ("it fails\n```\nls\n```", "It fails.", "It fails.\n\n```\nls\n```"),
        (f"fix {DATA}", "Fix the JSON.", f"Fix the JSON.\n\nfix {DATA}"),
        ("look in @src", "Look in `src`.", "Look in `src`.\n\n@src"),
        ("like [Image #2]", "Like the image.", "Like the image.\n\n[Image #2]"),
    ]
    for draft, output, whole in cases:
        assert finished(world, draft, output).result == whole


def test_a_rewrite_that_has_it_all_stays_as_it_is(world):
    typed = "\n\n".join(f"then step {number}" for number in range(12))
    cases = [
        ("/review @src/cart.py", "/review Check (with care) @src/cart.py."),
        ("/src/cart.py is wrong, mail a@b.test", "Mend it."),
        ("use\n```\n@cache\nx = 1\n```", "Use:\n```python\n@cache\nx  = 1\n```\nNow."),
        (f"why this\n{LOG}", f"Explain:\n```\n{LOG}\n```\nNow."),
        ("\n".join(LOG.splitlines()[:9]), "Explain the nine lines."),
        (typed, "Do the twelve steps."),
        (f"why\n{UNDERLINED}", f"Explain:\n{UNDERLINED}"),
        ("wrap it in ``` fences\nplease", "Fence it."),
        ("$home is wrong in @src/cart.py", "Mend @src/cart.py's `$home`."),
        ("plan", "Here is a draft of the plan, not for production.\nReview it."),
        ("fix it", "Here is the updated version of `total()` that fails:\nx"),
        (f"why: {LOG} any idea?", f"Why?\n```\n{LOG}\n```"),
        (f"why\n{LOG} thanks", f"Why?\n{LOG}"),
        (f"fix {DATA} please", f"Fix this:\n{DATA}"),
        ("so I was thinking that we might, " * 40, "Do it."),
        ("use @property and @types/node", "Use `@property`, and install types/node."),
        (BLOCK, BLOCK),
        ("```\na\n```\nvs\n```\nb\n```", "```\na\n```\nCompare it with:\n```\nb\n```"),
        ("here is the new version: fix it", "Here is the new version: fix the cart."),
        ("fix it", "Here is what fails:\nthe cart."),
        ("fix it", "Updated prompt handling is slow. Mend it."),
    ]
    for draft, output in cases:
        assert finished(world, draft, output).result == output


def test_a_lead_in_and_a_fence_round_the_whole_are_taken_off(world):
    prompt = f"Fix the cart:\n{BLOCK}\nThen test it."
    wrapped = [
        f"Here is the improved prompt:\n\n{prompt}",
        f"Here is the improved prompt\n\n{prompt}",
        f"Sure! Here’s a clearer version of your draft: {prompt}",
        f"**Enhanced prompt:**\n\n---\n\n{prompt}",
        f"## Improved Prompt\n{prompt}",
        f"```\n{prompt}\n```",
        f"Here's the rewritten prompt.\n````markdown\n{prompt}\n````\n\nLet me know if it fits.",
        f"Hier ist der Prompt:\n```markdown\n{prompt}\n```",
    ]
    for output in wrapped:
        assert finished(world, "fix it", output).result == prompt, output


def test_a_warning_is_no_part_of_the_prompt_and_spares_the_users_own_paths(world):
    output = "Move `src/cart.py` to `lib/basket.py`, as in `src/tax.py`."
    job = finished(world, "move the cart to lib/basket.py", output)
    assert (job.result, job.warning) == (output, "⚠ not found in the project: src/tax.py")


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("请修改src/cart.py文件。src/cart.pyを直して。src/cart.py를 보고 cart.py에서", []),
        ("请修改src/tax.py和src/cart.py，见`文档/没有.md`", ["src/tax.py", "文档/没有.md"]),
        ("请看文档/说明v2.md的内容，和`文档/说明v2.md`。", []),
        ("`a.py`（新建）, `b.py` (neu), c.py (nouveau fichier), `d.py`(新規), `e.py` (новый)", []),
        ("新建`src/tax.py`, and `f.py` (archivo nuevo)", []),
        ("`a.py` (see above), `b.py` (line 3), `c.py` (not used now)", ["a.py", "b.py", "c.py"]),
        ("Open a branch with `wip/`.", []),
    ],
)
def test_a_path_is_known_in_any_language(world, text, missing):
    (world.project / "文档").mkdir()
    (world.project / "文档/说明v2.md").touch()
    assert named_paths.missing(text, world.project) == missing
