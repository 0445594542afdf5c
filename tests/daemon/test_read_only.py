import shutil

from tests.harness.session import Session


def test_after_a_reboot_the_daemon_starts_in_a_read_only_data_folder(world, disk):
    world.install(dice__sides=1, dice__turns_per_die=2, dice__loaded=False)
    Session(world).start()
    before = world.daemon_pid
    world.run("daemon", "stop")
    shutil.rmtree((world.data / "run").readlink())
    disk.make_read_only()

    session = Session(world)
    assert "read-only" in session.start()["user"].lower()
    assert ["model" in session.turn() for _ in range(4)] == [False, True, False, True]
    assert world.daemon_pid != before and world.daemon_pid in world.processes()
    assert "Stopped" in world.run("daemon", "stop")
