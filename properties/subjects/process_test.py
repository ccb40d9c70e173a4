"""Adapters that crash or hang, and what is left when a run ends."""

import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

from properties.subjects.test_support import COMMAND, CommandTest


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.02)


class Findings(CommandTest):
    def test_a_crash_is_shrunk_and_the_search_goes_on(self):
        two_faults = """
        def read(self, data, start, end):
            if start and data.startswith(b"\\r\\r\\r"):
                print("index out of range", file=sys.stderr, flush=True)
                os.kill(os.getpid(), 11)
            return [line for line in super().read(data, start, end) if line != b"aaaa" or not start]
        """
        report = self.check("--exhaustive", 5, *self.adapter(two_faults), status=1, cases=400)
        lost, crash = report["failures"]
        self.assertEqual((crash["kind"], crash["content_hex"]), ("crash", "0d0d0d"))
        self.assertRegex(crash["message"], "(?s)signal 11.*index out of range")
        self.assertEqual((lost["kind"], lost["content_hex"]), ("lost", "0a61616161"))
        self.assertGreater(lost["cases_before"], crash["cases_before"])

    def test_a_hang_is_shrunk_and_the_search_goes_on(self):
        hangs = """
        def read(self, data, start, end):
            if start and data == b"\\r\\r":
                sys.stdin.read()
            return super().read(data, start, end)
        """
        report = self.check("--exhaustive", 3, "--timeout", "1s", *self.adapter(hangs), status=1)
        [hang] = report["failures"]
        self.assertEqual((hang["kind"], hang["content_hex"]), ("hang", "0d0d"))
        self.assertEqual(report["cases"], 40)

    def test_a_reader_that_is_slow_for_each_split_does_not_hang(self):
        slow = """
        def read(self, *split):
            __import__("time").sleep(0.005)
            return super().read(*split)
        """
        case = self.case_file(content="a\\n" * 100, split_size=1)
        self.run_command("replay", case, "--timeout", "0.3s", *self.adapter(slow), status=0)

    def test_a_crash_that_does_not_repeat_is_flaky(self):
        once = """
        def read(self, data, start, end):
            if start and data == b"\\r\\ra" and not os.path.exists("crashed"):
                os.mkdir("crashed")
                os._exit(1)
            return super().read(data, start, end)
        """
        [crash] = self.check("--exhaustive", 3, *self.adapter(once), status=1)["failures"]
        self.assertTrue(crash["flaky"])


class Leftovers(CommandTest):
    FAMILY = """
    def serve(self):
        import subprocess
        child = subprocess.Popen(["sleep", "300"])
        daemon = subprocess.Popen(["sleep", "300"], start_new_session=%s)
        with open("pids", "a") as pids:
            print(os.getpid(), child.pid, daemon.pid, file=pids)
        super().serve()
    """
    STUCK = """
    def answer(self, request):
        import signal, time
        signal.signal(signal.SIGTERM, lambda *_: open("warned", "w").close())
        open("stuck", "w").close()
        time.sleep(300)
    """

    def survivors(self):
        pids = (self.folder / "pids").read_text().split()
        self.assertGreaterEqual(len(pids), 3)
        return [pid for pid in pids if is_running(pid)]

    def interrupt(self, adapter, how):
        (self.folder / "stuck").unlink(missing_ok=True)
        words = [COMMAND, "check", "--timeout", "200s", *adapter]
        with subprocess.Popen(words, cwd=self.folder, env=self.env, stdout=subprocess.PIPE) as run:
            wait_until((self.folder / "stuck").exists)
            self.assertTrue(list(self.scratch.glob("*/*.txt")))
            run.send_signal(how)
            verdict = run.communicate(timeout=60)[0].rstrip().rpartition(b"\n")[2]
            return verdict.partition(b":")[0], run.returncode

    def test_after_a_pass(self):
        self.check("--jobs", 2, *self.adapter(self.FAMILY % True), status=0)
        self.assertEqual(self.survivors(), [])

    def test_after_crashes(self):
        crashes = """
    def read(self, data, start, end):
        return os._exit(1) if start and data == b"aaa" else super().read(data, start, end)
    """
        adapter = self.adapter(self.FAMILY % True + crashes)
        report = self.check("--first", "--exhaustive", 3, *adapter, status=1)
        self.assertEqual(report["failures"][0]["kind"], "crash")
        self.assertEqual(self.survivors(), [])

    def test_after_a_signal(self):
        for how in (signal.SIGINT, signal.SIGTERM):
            with self.subTest(how):
                self.assertEqual(
                    self.interrupt(self.adapter(self.FAMILY % True + self.STUCK), how),
                    (b"INCOMPLETE", 130),
                )
                self.assertEqual(self.survivors(), [])
                (self.folder / "warned").unlink()

    def test_after_sigkill(self):
        self.interrupt(self.adapter(self.FAMILY % False + self.STUCK), signal.SIGKILL)
        wait_until(lambda: not self.survivors() and not list(self.scratch.iterdir()))

    def test_the_callers_own_children_are_spared(self):
        script = '"$@" > >(sleep 0.5; cat > copy; touch done)'
        words = ["bash", "-c", "exec " + script, "bash", COMMAND, "probe", *self.adapter()]
        subprocess.run(words, cwd=self.folder, env=self.env, check=True)
        wait_until((self.folder / "done").exists)
        self.assertIn("scripted", (self.folder / "copy").read_text())


class OddParents(CommandTest):
    def check_after(self, prepare, *reader, status):
        words = [COMMAND, "check", "--exhaustive", "2", "--json", *reader]
        done = subprocess.run(
            words,
            cwd=self.folder,
            env=self.env,
            preexec_fn=prepare,
            stdout=subprocess.PIPE,
            timeout=100,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def test_closed_standard_streams(self):
        for first, end in [(0, 1), (1, 2), (2, 3), (0, 3)]:
            with self.subTest(first=first, end=end):
                self.check_after(
                    lambda a=first, b=end: os.closerange(a, b), *self.adapter(), status=0
                )

    def test_a_child_is_seen_to_end_whatever_is_done_with_sigchld(self):
        fails = ["--cmd", "sh -c 'cat \"$0\"; test {n} = 1 || exit 7{k}' {path}"]
        for prepare in (
            lambda: signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGCHLD}),
            lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
        ):
            self.check_after(prepare, *self.adapter(), status=0)
            self.assertIn(b"it exited with status 71", self.check_after(prepare, *fails, status=1))


if __name__ == "__main__":
    unittest.main()
