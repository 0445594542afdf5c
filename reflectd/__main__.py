"""The entry point, and the one error boundary.

Its imports lie in the branches that need them, for Ctrl-G has to paint before any could load.
"""

import gc
import os
import sys


def main() -> None:
    gc.set_threshold(50_000)  # a command mostly imports, which leaves little garbage to look for
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(_run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        from reflectd import hosts
        from reflectd.hosts import setup
        from reflectd.text import display, failures

        host, _, _ = hosts.caller(os.environ)
        line = host.events.for_agent(failures.explain(error), os.environ)
        if remedy := setup.sandbox_remedy(error):
            line += f"; {remedy}"
        print(f"reflectd: {display.line(line)}", file=sys.stderr)
        sys.exit(1)
    finally:
        gc.freeze()  # or the interpreter would sweep every module on its way out


def _run(arguments: list[str]) -> int:
    if arguments[:1] == ["menu"] and not {"-h", "--help"} & set(arguments):
        from reflectd.menu import entry

        status = entry.run(arguments[1:])
        sys.stdout.flush()
        os._exit(status)  # without waiting for the previews' imports

    if arguments[:2] == ["job", "run"] and len(arguments) == 3:
        from reflectd.jobs import run  # the commands would add a quarter to its start
        from reflectd.store import upgrade

        upgrade.retire_old_daemon()
        run.run(arguments[2])
        return 0

    from reflectd.cli import reflectd
    from reflectd.hosts import spool

    if arguments == ["--from-spool"]:
        from reflectd.cli import from_spool

        return from_spool.run()
    if spool.is_the_only_way():
        from reflectd.cli import in_sandbox

        if (spooled := in_sandbox.run(arguments)) is not None:
            return spooled
    from reflectd.store import upgrade

    upgrade.retire_old_daemon()
    reflectd(arguments, prog_name="reflectd")
    return 0


if __name__ == "__main__":
    main()
