"""Serves each relay from a fork of the test, so that a crash or a hang ends only the fork."""

import contextlib
import faulthandler
import gc
import os
import resource
import selectors
import signal
import sys
from typing import NoReturn

from ._host import Relay, exit_status
from ._serve import Adapter


def _be_reader(adapter: Adapter, relay: Relay) -> NoReturn:
    status = 1
    try:
        gc.freeze()  # The test's objects are not this process's to finalise, or to copy.
        faulthandler.disable()  # pytest's would write to the terminal at every crash.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.dup2(relay.errors, 1)
        os.dup2(relay.errors, 2)
        sys.stdout = sys.stderr = open(2, "w", 1, errors="backslashreplace")  # noqa: SIM115
        adapter.run(open(relay.requests, "rb"), open(relay.replies, "wb"))  # noqa: SIM115
        status = 0
    except SystemExit as stop:
        status = exit_status(stop)
    except BaseException as error:
        print(f"{type(error).__name__}: {error}")
    finally:
        os._exit(status)


def _supervise(adapter: Adapter, relay: Relay) -> NoReturn:
    """Tells the relay how the reader ended, and then ends all that the reader has started."""
    try:
        os.setpgid(0, 0)
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGIO, signal.SIGCHLD):
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGIO])
        relay.signal_on_close(-os.getpid())
        reader = os.fork() or _be_reader(adapter, relay)
        relay.exit(os.waitstatus_to_exitcode(os.waitpid(reader, 0)[1]))
        os.killpg(os.getpid(), signal.SIGKILL)
    finally:
        os._exit(1)


def _reaped(pid: int, options: int) -> bool:
    try:
        return os.waitpid(pid, options)[0] != 0
    except ChildProcessError:  # The test ignores SIGCHLD.
        return True


class ForkedServer:
    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._supervisors: list[int] = []

    def take(self, relay: Relay, selector: selectors.BaseSelector) -> None:
        self._supervisors = [pid for pid in self._supervisors if not _reaped(pid, os.WNOHANG)]
        with contextlib.closing(relay):
            if supervisor := os.fork():
                self._supervisors.append(supervisor)
                return
            # A listener that outlived the test would keep the next relay waiting.
            for descriptor in selector.get_map():
                os.close(descriptor)  # type: ignore[arg-type]
            _supervise(self._adapter, relay)

    def close(self) -> None:
        for pid in self._supervisors:
            if not _reaped(pid, os.WNOHANG):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                    os.killpg(pid, signal.SIGKILL)
                _reaped(pid, 0)
