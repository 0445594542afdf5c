from reflectd.store import old_daemon

old_daemon.give_way()
