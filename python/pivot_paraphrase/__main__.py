"""The `pivot` command."""

import os
import signal
import sys

from ._native import run_command


def main() -> int:
    """Run the command in a process that is set up as a Rust program's would be."""
    # Python's handler would wait until the command returns. An inherited "ignore" stays.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    # If a standard stream is closed, the next file to be opened would take its place.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    return run_command(["pivot", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
