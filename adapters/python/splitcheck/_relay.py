"""The adapter that `check` gives to the command: it lends its standard streams to the test.

It then ends as the reader did. It starts again after each crash, so it imports next to nothing.
"""

import _signal
import _socket
import posix
import sys

address = posix.environ.get(b"SPLITCHECK_RELAY")
if not address:
    sys.exit("This reader is inside a test. Run that with SPLITCHECK_REGRESSIONS set to the case.")
test = _socket.socket(_socket.AF_UNIX)
test.connect(b"\0" + address)
streams = b"".join(stream.to_bytes(4, sys.byteorder) for stream in range(3))
test.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
status = int(test.recv(16) or -_signal.SIGKILL)
if status < 0:
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if -status != _signal.SIGKILL:
        _signal.signal(-status, _signal.SIG_DFL)
    posix.kill(posix.getpid(), -status)
posix._exit(status)
