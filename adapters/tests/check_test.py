"""Calls splitcheck.check as a user's tests do, and runs the Python and Node examples."""

import concurrent.futures
import ctypes
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]
os.environ["PYTHONPATH"] = str(ROOT / "adapters/python")
os.environ["PATH"] = f"{Path(os.environ['SPLITCHECK']).parent}:{os.environ['PATH']}"
sys.path.insert(0, os.environ["PYTHONPATH"])

import splitcheck  # noqa: E402

LOST = '{"format":1,"content":"rare\\\\nword","cuts":[5]}'
HAS_PYTEST = shutil.which("pytest-3")


def right(path, start, length, back=1):
    with open(path, "rb") as file:
        if start > 0:
            file.seek(start - back)
            file.readline()
        lines = []
        while file.tell() < start + length and (line := file.readline()):
            lines.append(line.removesuffix(b"\n"))
        return lines


def loses(path, start, length):
    return right(path, start, length, back=0)


def on_two_crs(act):
    def read(path, start, length):
        if Path(path).read_bytes() == b"\r\r":
            act()
        return right(path, start, length)

    return read


def spin():
    while True:
        pass


class InScratchFolder(unittest.TestCase):
    def setUp(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.dict(os.environ))

    def failure(self, read, status=1, **keywords):
        with self.assertRaises(AssertionError) as caught:
            splitcheck.check(read, **keywords)
        self.assertEqual(caught.exception.status, status, caught.exception)
        return str(caught.exception)


class CheckTest(InScratchFolder):
    def test_a_right_reader_passes_and_nothing_is_left_behind(self):
        before = os.listdir("/proc/self/fd")
        for in_process in (False, True):
            report = splitcheck.check(right, cases=200, jobs=2, in_process=in_process)
            self.assertRegex(report, r"PASS: right .*seed 1\)")
        self.assertEqual(os.listdir("/proc/self/fd"), before)
        self.assertEqual(os.listdir(), [])
        self.assertRaises(ChildProcessError, os.wait)

    def test_a_faulty_closure_raises_with_the_shrunk_report(self):
        back = 0
        report = self.failure(lambda *where: right(*where, back))
        self.assertRegex(report, r'lost: [^$]*"\\n" \| "a"')

    def test_a_crash_is_shrunk_and_tells_how_the_reader_ended(self):
        for act, told in [
            (lambda: ctypes.string_at(0), "signal 11"),
            (lambda: os._exit(0), "status 0"),
            (lambda: (print("last words"), sys.exit(7)), r"status 7[^$]*last words"),
        ]:
            report = self.failure(on_two_crs(act), exhaustive=2)
            self.assertRegex(report, rf'crash: [^$]*"\\r\\r"[^$]*{told}')

    def test_a_hang_is_reported_and_the_reader_is_stopped(self):
        for in_process, act in [(False, spin), (True, lambda: time.sleep(600))]:
            quick = {"timeout": 0.2, "batch": 1, "exhaustive": 2}
            report = self.failure(on_two_crs(act), in_process=in_process, **quick)
            self.assertRegex(report, r'hang: [^$]*"\\r\\r"')
            self.assertRaises(ChildProcessError, os.wait)
        self.assertEqual(signal.getsignal(signal.SIGIO), signal.SIG_DFL)

    def test_a_reader_that_waits_for_another_thread_is_not_accused(self):
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            pool.submit(int).result()
            splitcheck.check(lambda *where: pool.submit(right, *where).result(), cases=50)
            self.assertIn("lost: ", pool.submit(self.failure, loses).result())
        self.assertEqual(threading.active_count(), 1)

    def test_a_reader_that_tests_nothing_raises(self):
        def refuses(*_):
            raise splitcheck.Refused("everything")

        self.failure(refuses, status=4, cases=20)

    def test_bad_usage_names_the_mistake(self):
        self.assertRaisesRegex(ValueError, "budgte", splitcheck.check, right, budgte="1s")
        self.assertRaisesRegex(ValueError, "--budget", splitcheck.check, right, budget="soon")
        self.assertRaisesRegex(TypeError, "function", splitcheck.check, [])

    def test_a_pinned_option_reaches_the_reader_as_bytes(self):
        def read(path, start, length, delimiter=b"\n"):
            *records, last = Path(path).read_bytes().split(delimiter)
            seen.add(delimiter)
            return records + [last] * bool(last) if start == 0 else []

        seen = set()
        pin = {"options": ["delimiter"], "option": {"delimiter": b"\xff\0"}}
        splitcheck.check(read, cases=50, in_process=True, **pin)
        self.assertEqual(seen - {b"\n"}, {b"\xff\0"})

    def test_the_environment_gives_what_the_call_leaves_out(self):
        os.environ.update(SPLITCHECK_SEED="42", SPLITCHECK_OUT="kept here")
        self.assertRegex(self.failure(loses), r"kept here/lost-[^$]*seed 42\)")
        self.assertIn("seed 7)", self.failure(loses, seed=7))
        os.environ.update(SPLITCHECK_SEED="random", SPLITCHECK_KNOWN="absent.json")
        self.assertRaisesRegex(ValueError, "absent.json", splitcheck.check, right)
        os.environ.update(SPLITCHECK_KNOWN="", SPLITCHECK_BUDGET="soon")
        self.assertRaisesRegex(ValueError, "--budget", splitcheck.check, right)

    def test_saved_cases_are_replayed(self):
        def read(path, start, length):
            return (loses if Path(path).read_bytes() == b"rare\nword" else right)(
                path, start, length
            )

        splitcheck.check(read, cases=20)
        Path("corpus/regressions").mkdir(parents=True)
        Path("corpus/regressions/rare.json").write_text(LOST)
        self.assertIn('"rare', self.failure(read, cases=20))
        os.environ["SPLITCHECK_REGRESSIONS"] = shutil.move("corpus/regressions/rare.json", "r.json")
        self.assertIn('"rare', self.failure(read, cases=20))

    def test_a_grammar_and_a_pinned_setting(self):
        def events(chunks, join):
            texts = [b"".join(chunks)] if join else chunks
            return [line for text in texts for line in text.split(b"\n") if line]

        described = {"drive": "chunks", "grammar": "jsonl", "tuning": {"join": [True, False]}}
        self.assertRegex(self.failure(events, **described), "torn: [^$]*join")
        splitcheck.check(events, option={"join": True}, cases=10, **described)

    def test_a_written_format(self):
        def write(path, blocks):
            Path(path).write_text("".join(f"{r.hex()}\n" for block in blocks for r in block))

        def decoding(read):
            return lambda *where: [bytes.fromhex(line.decode()) for line in read(*where)]

        splitcheck.check(decoding(right), write=write, suffix=".hex", cases=100)
        self.assertIn("lost: ", self.failure(decoding(loses), write=write, suffix=".hex"))

    def test_several_files_and_a_count(self):
        def read(paths, count):
            ranges = [(0, 1), (1, 1 << 40)] if count else [(0, 1 << 40)]
            return [right(path, *where) for path in paths for where in ranges]

        def counted(paths, count):
            return sum(Path(path).read_bytes().count(b"\n") for path in paths)

        described = {"drive": "count", "several_files": True}
        splitcheck.check(read, cases=200, **described)
        self.assertIn("count", self.failure(read, counted=counted, **described).split("\n")[0])

    def test_a_real_file(self):
        Path("rows").write_text("".join(f"{n}\n" for n in range(3000)))
        splitcheck.check(right, file="rows", split_size=1000, budget=1)
        self.assertIn("lost: ", self.failure(loses, file=Path("rows"), split_size=10))

    def test_both_packages_know_the_same_keywords(self):
        listed = re.search(
            r"Set\(\s*`(.*?)`", (ROOT / "adapters/node/lib/check.js").read_text(), re.S
        )
        self.assertEqual(set(listed[1].split()), splitcheck._check._SERVE_KEYWORDS)
        page = (ROOT / "docs/protocol.md").read_text()
        first_line = re.search(r"## The first line\n(.*?)\n## ", page, re.S)[1]
        documented = set(re.findall(r'(?m)^\| `"(\w+)":', first_line))
        self.assertGreater(len(documented), 10)
        self.assertEqual(documented - splitcheck._check._SERVE_KEYWORDS, set())


class ExamplesTest(InScratchFolder):
    def run_shell(self, command, status):
        done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def passes_and_finds_a_fault(self, example, runner, line, faulty_line, kind):
        copy = Path(shutil.copy(ROOT / example, "."))
        self.run_shell(runner, 0)
        # The search stops at the fault, however slow the machine is.
        copy.write_text(copy.read_text().replace(line, faulty_line).replace("1s", "5m", 1))
        report = self.run_shell(runner, 1)
        self.assertRegex(report, f"{kind}: ")
        replay = re.search(r"replay +(SPLITCHECK_REGRESSIONS=.*)", report)[1]
        self.assertRegex(self.run_shell(replay, 1), f"{kind}: ")

    @unittest.skipUnless(HAS_PYTEST, "needs `ci/setup test`")
    def test_the_python_example(self):
        self.passes_and_finds_a_fault(
            "examples/python/reader_test.py", "pytest-3", "seek(start - 1)", "seek(start)", "lost"
        )

    def test_the_node_example(self):
        Path("node_modules").mkdir()
        Path("node_modules/splitcheck").symlink_to(ROOT / "adapters/node")
        self.passes_and_finds_a_fault(
            "examples/node/parser.test.mjs", "node --test", ", { stream: true }", "", "altered"
        )


if __name__ == "__main__":
    unittest.main()
