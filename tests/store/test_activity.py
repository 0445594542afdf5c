from datetime import UTC, datetime, timedelta

from reflectd.store import activity, projects

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def test_the_log_survives_a_cut_line_and_is_bounded_in_age_and_size(world):
    project, now = projects.find(), datetime.now(UTC)
    (folder := project.data / "activity").mkdir()
    old, kept = (folder / f"{now - timedelta(days):%Y-%m}.jsonl" for days in (450, 390))
    old.touch(), kept.touch()
    activity.note(project, "session", "first", amount=480)
    assert not old.exists() and kept.exists()

    month = max(folder.iterdir())
    with month.open("a") as log:
        log.write('\n["2026-01-01T')
    activity.note(project, "session", "second")
    assert activity.sessions(project) == {"first", "second"}
    assert not activity.is_cut(project, LONG_AGO)

    with month.open("a") as log:
        log.write(" " * 4 * 2**20)
    activity.note(project, "session", "third")
    assert len(list(activity.since(project, LONG_AGO))) == 2 and activity.is_cut(project, LONG_AGO)
