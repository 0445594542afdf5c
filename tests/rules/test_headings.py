from reflectd.rules import headings, remember
from reflectd.sessions.context import Context

PAGE = """# Shop

## Payments
- Retry a charge at most once.

## Skill Memories

### Tests
- **2026-01-02**: Keep each test under a second.

### Frontend
- **2026-01-02**: Give every button an accessible label.
"""


def fitting(*texts):
    rules = remember.rules_of(Context.here())
    return {text: headings.fitting(rules, text) for text in texts}


def test_with_no_headings_a_rule_takes_one_of_the_usual(world):
    expected = {
        "Run `make lint` before each commit, because CI rejects lint errors.": "Tooling",
        "Install packages with pnpm.": "Tooling",
        "Never run `git add -A`.": "Git",
        "Make sure that each commit has a changelog line.": "Git",
        "Use the pg fixture, and never mock the database.": "Testing",
        "Deploy only the latest tag.": "Tooling",
        "Never log card numbers.": "Security",
        "Indent with tabs, because the build does.": "Code Style",
        "Keep business logic out of the handlers.": "Architecture",
        "Answer in a few lines.": "General",
    }
    assert fitting(*expected) == expected


def test_a_heading_that_the_file_has_goes_first(world):
    (world.project / "CLAUDE.md").write_text(PAGE)
    expected = {
        "Never mock the database.": "Tests",
        "Give every icon a label.": "Frontend",
        "Send an idempotency key with each payment.": "Payments",
        "Never push the shop's main branch.": "Git",
    }
    assert fitting(*expected) == expected


def test_a_private_heading_never_reaches_the_teams_file(world):
    (world.project / "CLAUDE.local.md").write_text("## Takeover billing\n- Tell nobody yet.\n")
    (world.home / ".claude/CLAUDE.md").write_text("## Job hunt commits\n- Keep them apart.\n")
    expected = {"Round all billing sums.": "General", "Keep commits small.": "Git"}
    assert fitting(*expected) == expected
