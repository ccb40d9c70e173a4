"""Runs whose answer is easy to get wrong: a failure that could be dropped, a pass that tested
little, a command that could run on. One test for each, against testdata/trait_adapter.py."""

import json
import os
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from properties.subjects.test_support import COMMAND, CommandTest

ADAPTER = Path(__file__).resolve().parent / "testdata/trait_adapter.py"
LF = {
    "line_ends": ["lf"],
    "terminator": "strip",
    "bom": "keep",
    "empty_lines": "keep",
    "bytes": "any",
}


def reader(trait, **hello):
    return ["--", sys.executable, "-BS", str(ADAPTER), trait, json.dumps(hello)]


def kinds(report):
    return {one["kind"] for cause in report["failures"] for one in [cause, *cause["symptoms"]]}


def outcomes(report):
    return {Path(one["path"]).name: one["status"] for one in report["regressions"]}


class WrongAnswerTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.lost = self.case_file("lost", content="\\na", cuts=[1])

    def known(self, **rule):
        path = self.folder / "known.json"
        path.write_text(json.dumps({"format": 1, "rules": [{"name": "r", "reason": ""} | rule]}))
        return path


class FailureIsKept(WrongAnswerTest):
    def test_a_crash_that_needs_a_batch(self):
        adapter = reader("crashes-on-60th", batch=64)
        report = self.report("check", "--exhaustive", 4, *adapter, status=1)
        self.assertEqual(kinds(report), {"crash"})
        self.assertTrue(any(one["needs_earlier_requests"] for one in report["failures"]))

    def test_repeated_deadlocks(self):
        report = self.check(
            "--timeout", "0.5s", "--first", *reader("hangs-on-50th"), status=1, cases=500
        )
        self.assertEqual(kinds(report), {"hang"})

    def test_repeated_deadlocks_in_a_googletest_suite(self):
        adapter = "\n".join(reader("hangs-on-50th")[1:])
        done = subprocess.run(
            [Path(COMMAND).with_name("adapter_suite"), "--gtest_filter=*.Exhaustive"],
            cwd=self.folder,
            env=self.env | {"ADAPTER": adapter, "SPLITCHECK_TIMEOUT": "0.5s"},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("The reader hangs", done.stdout)

    def test_one_slow_answer_of_a_command_is_counted(self):
        script = 'grep -q slow "$1" && mkdir once 2>/dev/null && sleep 100; split -n l/$2/$3 "$1"'
        case = self.case_file(format=2, content="slow\\nb\\n", split_count=2, dialect=LF)
        command = f"sh -c '{script}' sh {{path}} {{k}} {{n}}"
        report = self.report("replay", case, "--timeout", "2s", "--cmd", command, status=0)
        self.assertEqual(report["slow_answers"], 1)

    def test_a_hang_that_is_confirmed_after_the_budget(self):
        case = self.case_file(content="\\r\\r", cuts=[1])
        words = ["--budget", "0.1s", "--timeout", "0.5s", "--regressions", case]
        report = self.report("check", *words, *reader("hangs-on-two-crs"), status=1)
        self.assertEqual(kinds(report), {"hang"})

    def test_no_reading_excuses_a_crash(self):
        case = self.case_file(content='a","', options={"quote": '"'}, cuts=[1])
        adapter = reader("crashes-on-a-quote", options=["quote"])
        report = self.report("replay", case, self.lost, *adapter, status=1)
        self.assertEqual(kinds(report), {"crash"})
        self.assertEqual(outcomes(report), {"case.json": "failed", "lost.json": "passed"})

    def test_a_kept_case_keeps_its_dialect(self):
        case = self.case_file(content="a\\n\\nb\\n", cuts=[2])
        self.run_command("corpus", "add", case, *reader("right"), status=0)
        report = self.report("replay", "corpus/regressions", *reader("drops-empty-lines"), status=1)
        self.assertEqual(kinds(report), {"lost"})

    def test_a_crash_in_the_probe(self):
        for verb in ["probe"], ["replay", self.lost], ["check", "--cases", 9]:
            adapter = self.adapter(
                """
                def read(self, data, start, end):
                    if not os.path.exists("crashed"):
                        os.mkdir("crashed")
                        os._exit(1)
                    return super().read(data, start, end)
                """
            )
            done = self.run_command(*verb, *adapter, status=1)
            self.assertIn("The reader crashes", done.stdout + done.stderr)
            (self.folder / "crashed").rmdir()

    def test_a_report_never_overwrites_an_input(self):
        known = self.known(kind="crash")
        (self.folder / "link").symlink_to(self.lost)
        before = self.lost.read_text(), known.read_text()
        for words in (
            ["check", "--file", self.lost, "--html", "lost.json"],
            ["check", "--regressions", self.lost, "--junit", "./lost.json"],
            ["check", "--known", known, "--html", known],
            ["replay", "link", "--junit", self.lost],
        ):
            self.assertIn("would overwrite", self.run_command(*words, status=2).stderr)
        self.assertEqual((self.lost.read_text(), known.read_text()), before)
        done = self.run_command("check", "--html", "r", "--junit", "./r", status=2)
        self.assertIn("the same file", done.stderr)


class PassIsAClaim(WrongAnswerTest):
    def test_a_pass_gives_its_evidence(self):
        report = self.report("check", "--exhaustive", 3, *reader("right", ordered=False), status=0)
        # Only strings of two and three tokens can be split.
        self.assertEqual((report["cases"], report["judged_cases"]), (40, 9 + 27))
        self.assertEqual((report["covered_length"], report["largest_file"]), (3, 3))
        for word in "quote", "codecs", "order":
            self.assertIn(word, " ".join(report["not_searched"]))

    def test_a_proof_that_is_cut_short(self):
        for cases, length in (5, 1), (13, 2):
            words = ["--exhaustive", 8, "--cases", cases, "--jobs", 1]
            report = self.report("check", *words, status=4)
            self.assertEqual(report["verdict"], "incomplete")
            whole = [n for n in range(9) if (3 ** (n + 1) - 1) // 2 <= report["cases"]]
            self.assertEqual(report["covered_length"], max(whole))
            self.assertGreaterEqual(report["covered_length"], length)
        report = self.report("check", "--exhaustive", 30, "--budget", "0.1s", status=4)
        self.assertIn("every string of length 30", report["why"])
        self.report("check", "--exhaustive", 2, "--cases", 13, "--jobs", 1, status=0)

    def test_nearly_all_refused(self):
        report = self.check(*reader("refuses-nearly-all"), status=4, cases=200)
        self.assertEqual(report["verdict"], "untested")

    def test_nearly_all_waived(self):
        adapter = self.adapter("def read(self, data, start, end): return []", dialect=LF)
        report = self.check("--known", self.known(kind="lost"), *adapter, status=4)
        self.assertEqual(report["verdict"], "untested")
        self.assertGreater(report["waived_cases"], 50)

    def test_a_reader_that_reads_no_lines(self):
        for verb in ["check"], ["probe"], ["replay", self.lost]:
            done = self.run_command(*verb, *reader("reads-no-lines"), status=4)
            self.assertIn("grammar", done.stdout + done.stderr)
        self.assertEqual(
            kinds(self.check(*reader("reads-no-lines", dialect=LF), status=1)), {"lost"}
        )

    def test_merge_refuses_strangers(self):
        def shard(k, *words):
            path = self.folder / f"shard-{k}"
            done = self.run_command("check", "--json", "--shard", f"{k}/2", *words, status=0)
            path.write_text(done.stdout)
            return path

        first = shard(1, "--exhaustive", 3, *reader("right"))
        self.report("merge", first, shard(2, "--exhaustive", 3, *reader("right")), status=0)
        for words in (
            ["--exhaustive", 4, *reader("right")],
            ["--exhaustive", 3, "--option", "quote=", *reader("right")],
            ["--exhaustive", 3, "--known", self.known(kind="crash"), *reader("right")],
            ["--exhaustive", 3, *reader("right", ordered=False)],
            ["--cases", 20, *reader("right")],
        ):
            self.run_command("merge", first, shard(2, *words), status=2)

    def test_regressions_run_with_exhaustive_whatever_their_suffixs_case(self):
        folder = self.folder / "corpus/regressions"
        folder.mkdir(parents=True)
        (folder / "b.JSON").write_text(json.dumps({"format": 1, "content": "abc\\nd", "cuts": [4]}))
        for words in ["check", "--exhaustive", 0], ["replay", folder]:
            report = self.report(*words, *reader("loses"), status=1)
            self.assertEqual(outcomes(report), {"b.JSON": "failed"})

    def test_replay_probes_only_for_a_case_that_needs_it(self):
        case = self.case_file(format=2, content="a\\nb", cuts=[2], dialect=LF)
        self.report("replay", case, *self.adapter(), status=0)
        self.assertEqual(len(self.requests()), 2)
        self.report("replay", self.lost, *self.adapter(), status=0)
        self.assertGreater(len(self.requests()), 2)

    def test_a_case_runs_only_on_a_reader_of_its_format(self):
        fields = {"format": 2, "file_format": "grammar:gone.abnf", "record_spans": [[0, 3]]}
        other = self.case_file("other", content="a\\nb", cuts=[2], **fields)
        quoted = self.case_file("quoted", content="a", cuts=[], options={"quote": '"'})
        cases = [self.lost, other, quoted]
        want = {"lost.json": "passed", "other.json": "skipped", "quoted.json": "skipped"}
        self.assertEqual(outcomes(self.report("replay", *cases, *reader("right"), status=0)), want)
        self.assertIn("other.json", self.run_command("replay", *cases, status=0).stdout)
        regressions = [word for case in cases for word in ("--regressions", case)]
        self.assertEqual(outcomes(self.check(*regressions, *reader("right"), status=0)), want)
        # The grammar's file is not needed, and the reader need not declare it.
        for adapter in reader("right"), reader("right", grammar="grammars/gone.abnf"):
            self.assertEqual(
                kinds(self.report("replay", other, *adapter, status=1)), {"duplicated"}
            )
        self.report("replay", self.lost, *reader("right", grammar="xml"), status=4)


class RunEnds(WrongAnswerTest):
    """Each of these would take hours if it were not cut short, so the waits can be generous."""

    def slow_case(self):
        content = [{"repeat": "a\\n", "count": 200_000}]
        return self.case_file(content=content, options={"quote": '"'}, split_size=1)

    def interrupted(self, number, *words):
        with subprocess.Popen(
            [COMMAND, *map(str, words)], cwd=self.folder, env=self.env, stdout=subprocess.PIPE
        ) as run:
            self.addCleanup(run.kill)
            # Until it has worked for a fifth of a second, and so handles signals.
            stat = Path(f"/proc/{run.pid}/stat")
            while (
                run.poll() is None
                and int(stat.read_text().split()[13]) < os.sysconf("SC_CLK_TCK") / 5
            ):
                time.sleep(0.02)
            run.send_signal(number)
            try:
                output, _ = run.communicate(timeout=20)
            finally:
                run.kill()
        self.assertEqual(run.returncode, 130, output)
        return output

    def test_a_signal_stops_a_reader_in_this_process(self):
        case = self.slow_case()
        for number, words in (
            (signal.SIGINT, ["replay", case]),
            (signal.SIGTERM, ["check", "--budget", "1h", "--regressions", case]),
            (signal.SIGINT, ["check", "--budget", "1h", "--skip-header", 1_000_000]),
            (signal.SIGINT, ["check", "--budget", "1h"]),
        ):
            report = json.loads(self.interrupted(number, *words, "--json"))
            self.assertEqual(report["verdict"], "incomplete")
        self.interrupted(signal.SIGTERM, "corpus", "add", case)

    def test_the_budget_stops_a_reader_in_this_process(self):
        words = ["check", "--jobs", 1, "--budget", "0.2s"]
        report = self.report(*words, "--regressions", self.slow_case(), status=4)
        self.assertEqual(
            (report["verdict"], outcomes(report)), ("incomplete", {"case.json": "skipped"})
        )
        done = subprocess.run(
            [COMMAND, *map(str, words), "--skip-header", "1000000"],
            cwd=self.folder,
            capture_output=True,
            timeout=20,
            check=False,
        )
        self.assertIn(done.returncode, (0, 4))

    def test_what_is_too_large_is_refused(self):
        for flag, value in ("--record-length", "1TiB"), ("--skip-header", 10**12):
            self.assertIn("up to", self.run_command("check", flag, value, status=2).stderr)
        for unit, count, fields in (
            ("\\n", 500_000_000, {"cuts": [1]}),
            ("x", 20_000_000, {"cuts": [1], "options": {"delimiter": "x"}}),
            ("x", 20_000_000, {"cuts": [1], "options": {"record_length": 1}}),
            ("x", 20_000_000, {"split_size": 1}),
        ):
            case = self.case_file(content=[{"repeat": unit, "count": count}], **fields)
            self.assertIn("limit of 16,777,216", self.run_command("replay", case, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
