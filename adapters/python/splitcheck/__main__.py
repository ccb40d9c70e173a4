"""The `splitcheck` command, as the wheel puts it on the PATH."""

import os
import signal
import sys

from ._command import command_path


def main() -> None:
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(command_path(), ["splitcheck", *sys.argv[1:]])


if __name__ == "__main__":
    main()
