"""The property that holds every verdict: no run that met a real failure passes.

Schedules of crashes, hangs, refusals, wrong answers and interrupts are drawn at random, and played
by a real adapter under each entry point, with and without batches. triage_test.cc plays far more of
them in one process. SCHEDULES sets how many each entry point gets, and SEED picks others.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMMAND = os.environ["SPLITCHECK"]
ADAPTER = Path(__file__).resolve().parent / "testdata/scheduled_adapter.py"
SCHEDULES = int(os.environ.get("SCHEDULES", "12"))
EVENTS = ["crash", "wrong", "hang", "error", "interrupt", "refused"]
DIALECT = {
    "line_ends": ["lf"],
    "terminator": "strip",
    "bom": "keep",
    "empty_lines": "keep",
    "bytes": "any",
}


class Run:
    """A run in a folder of its own. Each entry point gives its status and any report."""

    def __init__(self, folder, plan):
        self.folder = folder
        self.adapter = [sys.executable, "-BS", str(ADAPTER), json.dumps(plan)]
        self.timeout = "0.4s" if "hang" in plan["events"].values() else "60s"
        for i in range(6):
            case = {"format": 1, "content": "a\\nb\\n" + "c\\n" * i, "cuts": [2]}
            (folder / "cases").mkdir(exist_ok=True)
            (folder / f"cases/{i}.json").write_text(json.dumps(case))
        (folder / "file.txt").write_text("".join(f"line {i}\n" for i in range(40)))

    def execute(self, *words, env=None):
        return subprocess.run(
            words,
            cwd=self.folder,
            env=env,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )

    def command(self, *words):
        done = self.execute(COMMAND, *words, "--timeout", self.timeout, "--", *self.adapter)
        return done.returncode, done.stdout

    def check(self):
        return self.command("check", "--json", "--seed", "1", "--cases", "30")

    def check_by_time(self):
        """Several threads take turns at the adapter."""
        return self.command("check", "--json", "--seed", "1", "--budget", "0.2s")

    def file(self):
        return self.command("check", "--json", "--file", "file.txt", "--split-size", "50")

    def replay(self):
        return self.command("replay", "--json", "cases")

    def scale(self):
        return self.command("scale", "cases/0.json", "--split-size", "4096")[0], None

    def merge(self):
        for k in "12":
            _, report = self.command("check", "--json", "--exhaustive", "3", "--shard", f"{k}/2")
            (self.folder / f"{k}.json").write_text(report)
        done = self.execute(COMMAND, "merge", "--json", "1.json", "2.json")
        return done.returncode, done.stdout

    def suite(self):
        env = os.environ | {
            "ADAPTER": "\n".join(self.adapter),
            "SPLITCHECK_TIMEOUT": self.timeout,
            "SPLITCHECK_REGRESSIONS": "cases",
            "SPLITCHECK_BUDGET": "0.2s",
            "TMPDIR": str(self.folder),
        }
        program = Path(COMMAND).with_name("adapter_suite")
        done = self.execute(program, "--gtest_filter=*.Regressions:*.Exhaustive", env=env)
        return done.returncode, None

    def requests(self):
        return (self.folder / "requests.count").stat().st_size

    def events(self):
        log = self.folder / "events.log"
        return log.read_text().split() if log.exists() else []


class NoFailureIsDropped(unittest.TestCase):
    def play(self, entry_point, plan):
        with tempfile.TemporaryDirectory() as folder:
            run = Run(Path(folder), plan)
            status, report = entry_point(run)
            return status, report, run.events(), run.requests()

    def hold(self, entry_point, processes=1):
        """Each of the entry point's `processes` may excuse one timeout."""
        draw = random.Random(os.environ.get("SEED", "1") + entry_point.__name__)
        hellos = [{"batch": 1}, {"batch": 16, "dialect": DIALECT}]
        if draw.random() < 0.5:
            hellos = [{"batch": 1, "dialect": DIALECT}, {"batch": 16}]
        lengths = []
        for hello in hellos:
            status, report, _, requests = self.play(entry_point, {"events": {}, "hello": hello})
            self.assertEqual(status, 0, report)
            lengths.append(min(requests, 200))

        for number in range(SCHEDULES):
            batches = number // len(EVENTS) % 2
            kinds = [EVENTS[number % len(EVENTS)], *draw.choices(EVENTS, k=draw.choice([0, 0, 1]))]
            kinds += ["hang"] * draw.choice([0, 2]) * (kinds == ["hang"])
            events = {draw.randrange(lengths[batches]): kind for kind in kinds}
            plan = {"events": events, "hello": hellos[batches]}
            with self.subTest(plan=plan):
                status, report, met, _ = self.play(entry_point, plan)
                hangs = met.count("hang")
                if set(met) - {"refused", "hang"} or hangs > processes:
                    self.assertNotEqual(status, 0, met)
                if report is None:
                    continue
                self.assertIn(status, (0, 1, 4, 130), report)
                report = json.loads(report)
                self.assertEqual(report["verdict"] == "pass", status == 0)
                if set(met) & {"crash", "wrong", "error"} and "interrupt" not in met:
                    self.assertEqual(report["verdict"], "fail", met)
                if hangs and status == 0:
                    self.assertGreaterEqual(report["slow_answers"], hangs)

    def test_check(self):
        self.hold(Run.check)

    def test_check_by_time(self):
        self.hold(Run.check_by_time)

    def test_a_timeout_while_a_batch_is_halved_excuses_nothing_before_it(self):
        for first in ("crash", "hang"):
            for at in (0, 1):
                events = {at: first, at + 1: "hang"}
                plan = {"events": events, "hello": {"batch": 16, "dialect": DIALECT}}
                status, report, met, _ = self.play(Run.check, plan)
                self.assertEqual(met, [first, "hang"])
                self.assertEqual(status, 1, report)

    def test_check_of_a_file(self):
        self.hold(Run.file)

    def test_replay(self):
        self.hold(Run.replay)

    def test_scale(self):
        self.hold(Run.scale)

    def test_merge(self):
        self.hold(Run.merge, processes=2)

    def test_googletest_suite(self):
        self.hold(Run.suite, processes=2)


if __name__ == "__main__":
    unittest.main()
