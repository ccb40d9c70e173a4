"""Serves relays in the test's own thread, a line at a time."""

import contextlib
import os
import selectors
import signal
import threading
from collections.abc import Iterator

from ._host import Relay, exit_status
from ._serve import Adapter


class _RelayGone(BaseException):
    """Stops a reader that hangs. `except Exception` does not catch it."""


@contextlib.contextmanager
def _stopped_when_gone(relay: Relay) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield  # Python interrupts no other thread.
        return
    reading = True

    def stop(*_: object) -> None:
        if reading:
            raise _RelayGone

    before = signal.signal(signal.SIGIO, stop)
    try:
        relay.signal_on_close(os.getpid())
        yield
    finally:
        reading = False
        relay.signal_on_close(None)
        signal.signal(signal.SIGIO, before)


def _send(relay: Relay, line: bytes) -> None:
    with open(relay.replies, "wb", closefd=False) as replies:
        replies.write(line)


class InProcessServer:
    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._unanswered: dict[Relay, bytearray] = {}

    def take(self, relay: Relay, selector: selectors.BaseSelector) -> None:
        def on_input() -> None:
            status = self._answer_what_came(relay)
            if status is not None:
                selector.unregister(relay.requests)
                del self._unanswered[relay]
                relay.exit(status)
                relay.close()

        self._unanswered[relay] = bytearray()
        selector.register(relay.requests, selectors.EVENT_READ, on_input)
        with contextlib.suppress(BrokenPipeError):
            _send(relay, self._adapter.first_line)

    def _answer_what_came(self, relay: Relay) -> int | None:
        """Returns an exit status if the adapter is to end."""
        more = os.read(relay.requests, 1 << 16)
        self._unanswered[relay] += more
        if b"\n" not in more:
            return None if more else 0
        *lines, self._unanswered[relay] = self._unanswered[relay].split(b"\n")
        try:
            with _stopped_when_gone(relay):
                for line in lines:
                    _send(relay, self._adapter.answer(bytes(line)))
        except SystemExit as stop:
            return exit_status(stop)
        except (_RelayGone, BrokenPipeError):
            return 0
        return None

    def close(self) -> None:
        for relay in self._unanswered:
            relay.close()
