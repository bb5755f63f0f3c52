"""The `depthscope` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    # Python has changed these, and the program expects them as a shell leaves them.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _native.run_command([b"depthscope", *map(os.fsencode, sys.argv[1:])])


if __name__ == "__main__":
    sys.exit(main())
