"""Runs the command, and serves it a reader that lives in this process.

The command's adapter is _relay.py, which sends its standard streams here each time it starts. When
the command kills it for a hang, its socket closes, and the SIGIO from that stops the reader.
"""

import contextlib
import fcntl
import os
import selectors
import socket
import struct
import subprocess
import sys
from typing import Protocol

_RELAY = [sys.executable, "-I", "-S", os.path.join(os.path.dirname(__file__), "_relay.py")]


class Relay:
    """One life of the adapter, as the command sees it."""

    def __init__(self, connection: socket.socket, streams: list[int]) -> None:
        for stream in streams:
            os.set_inheritable(stream, False)
        self._connection = connection
        self.requests, self.replies, self.errors = streams

    def signal_on_close(self, owner: int | None) -> None:
        """Sends SIGIO to a process, or to a group if it is negative, once the relay is gone."""
        fcntl.fcntl(self._connection, fcntl.F_SETOWN, owner or 0)
        fcntl.fcntl(self._connection, fcntl.F_SETFL, os.O_ASYNC if owner else 0)

    def exit(self, status: int) -> None:
        """A negative status is a signal."""
        with contextlib.suppress(ConnectionError):
            self._connection.send(b"%d" % status, socket.MSG_NOSIGNAL)

    def close(self) -> None:
        self._connection.close()
        for stream in (self.requests, self.replies, self.errors):
            os.close(stream)


class Server(Protocol):
    def take(self, relay: Relay, selector: selectors.BaseSelector) -> None:
        """Serves and closes `relay`. What it registers with `selector` has a callback as data."""

    def close(self) -> None: ...


def exit_status(stop: SystemExit) -> int:
    return stop.code % 256 if isinstance(stop.code, int) else int(stop.code is not None)


def _accept(listener: socket.socket) -> Relay | None:
    connection = listener.accept()[0]
    connection.setblocking(True)
    # Any user can connect to an abstract address.
    peer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII"))
    is_ours = struct.unpack("iII", peer)[1] == os.geteuid()
    if is_ours and (streams := socket.recv_fds(connection, 1, 3)[1]):
        return Relay(connection, streams)
    connection.close()
    return None


def run_command(command: list[str], server: Server) -> tuple[int, str]:
    """Runs `command -- RELAY`, and returns its exit status and all that it printed."""
    address = f"splitcheck-{os.urandom(16).hex()}"
    output: list[bytes] = []
    with socket.socket(socket.AF_UNIX) as listener, selectors.PollSelector() as selector:
        listener.bind(f"\0{address}")
        listener.listen()
        process = subprocess.Popen(
            [*command, "--", *_RELAY],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"SPLITCHECK_RELAY": address},
        )
        with process, contextlib.closing(server):
            assert process.stdout
            printed = process.stdout.fileno()

            def on_relay() -> None:
                if relay := _accept(listener):
                    server.take(relay, selector)

            def on_output() -> None:
                output.append(os.read(printed, 1 << 16))

            selector.register(listener.fileno(), selectors.EVENT_READ, on_relay)
            selector.register(printed, selectors.EVENT_READ, on_output)
            try:
                while output[-1:] != [b""]:
                    for key, _ in selector.select():
                        key.data()
            except BaseException:
                process.terminate()
                raise
    return process.returncode, b"".join(output).decode(errors="replace")
