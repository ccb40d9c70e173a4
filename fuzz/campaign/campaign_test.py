"""Drives `splitcheck fuzz` and `splitcheck corpus` on real libFuzzer programs."""

import fcntl
import gzip
import hashlib
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

COMMAND = os.environ["SPLITCHECK"]
NAMED_READER = Path(COMMAND).with_name("fuzz_named_reader")
# Not built on our library. The first byte of an input chooses its fault.
PLAIN_SOURCE = """
#include <stdlib.h>
int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static void* volatile kept;
  if (size == 0) return 0;
  if (data[0] == 'O') kept = (void*)(size_t)data[size + 8];
  if (data[0] == 'M') kept = malloc((size_t)3 << 30);
  if (data[0] == 'H' && getenv("HANGS")) for (;;) kept = 0;
  return 0;
}
"""
# Minimising the first crash leads to the second.
TWO_CRASHES = """
  if (size >= 8 && data[0] == 'A') LongInputFault();
  if (size >= 1 && data[0] == 'A') ShortInputFault();
"""
SOURCE_AROUND_BODY = """
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
void LongInputFault(void) { abort(); }
void ShortInputFault(void) { abort(); }
int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  %s;
  return 0;
}
"""


class Scratch(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "t m;p").mkdir()
        self.environment = os.environ | {"TMPDIR": str(self.folder / "t m;p")}

    def start(self, *words, **environment):
        return subprocess.Popen(
            words,
            cwd=self.folder,
            env=self.environment | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if words[0] == "bash" else subprocess.PIPE,
            text=True,
            errors="replace",
        )

    def splitcheck(self, *words, status=0, **environment):
        process = self.start(COMMAND, *words, **environment)
        output, self.errors = process.communicate()
        self.assertEqual(process.returncode, status, output + self.errors)
        return output

    def fuzz(self, *words, status, budget="1s", **environment):
        words = ("fuzz", "--budget", budget, "--json", *words)
        return json.loads(self.splitcheck(*words, status=status, **environment))

    def replay(self, finding, **environment):
        process = self.start("bash", "-c", finding["replay"], **environment)
        output, _ = process.communicate()
        return process.returncode, output

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def compile(self, name, source, *flags):
        program = self.folder / f"{name}_fuzzer"
        source = self.write(f"{name}.c", source.encode())
        subprocess.run(["clang-19", "-fsanitize=fuzzer", *flags, source, "-o", program], check=True)
        return program

    def build_plain(self):
        return self.compile("it's plain", PLAIN_SOURCE, "-g", "-fsanitize=address")

    def build(self, body, *flags, name="small", seeds=()):
        for number, seed in enumerate(seeds):
            self.write(f"corpus/{name}/{number}", seed)
        return self.compile(name, SOURCE_AROUND_BODY % body, *flags)

    def inputs(self, summary):
        return sorted((self.folder / one["input"]).read_bytes() for one in summary["findings"])

    def wait_for(self, pattern, process):
        self.addCleanup(process.kill)
        while not list(self.folder.glob(pattern)):
            self.assertIsNone(process.poll())
            time.sleep(0.05)


class CampaignTest(Scratch):
    def test_a_right_reader_passes_with_a_summary_in_each_form(self):
        summary = self.fuzz("crlf", status=0)
        self.assertGreater(summary["targets"][0]["executions"], 100)
        self.assertGreater(summary["coverage"]["lines_reached"], 100)
        self.assertTrue(any("bzip2" in file for file in summary["coverage"]["unreached"]))
        out = self.folder / "splitcheck-fuzz"
        self.assertIn("<polyline", (out / "summary.html").read_text())
        self.assertIn("No finding", (out / "summary.txt").read_text())
        self.assertEqual((out / "work/.gitignore").read_text(), "*\n")
        self.assertEqual(list((self.folder / "t m;p").iterdir()), [])

    def test_a_violation_is_shrunk_grouped_and_forgotten_once_mended(self):
        faulty = {"SPLITCHECK_FUZZ_READER": "boundary-lost"}
        findings = self.fuzz(NAMED_READER, budget="4s", status=1, **faulty)["findings"]
        lost = next(one for one in findings if one["kind"] == "lost" and not one["options"])
        self.assertLessEqual(len(lost["content_hex"]), 4)
        self.assertGreater(sum(one["count"] for one in findings), len(findings))
        self.assertEqual(self.replay(lost, **faulty)[0], 1)

        mended = {"SPLITCHECK_FUZZ_READER": "right-earlier"}
        self.assertEqual(self.replay(lost, **mended)[0], 0)
        self.assertIn("no longer fails", self.fuzz(NAMED_READER, status=0, **mended)["remarks"][0])
        self.assertTrue((self.folder / lost["case"]).exists())

    def test_a_regression_is_replayed_as_it_stands(self):
        case = {"format": 1, "content": [{"repeat": "a", "count": 9000}, "\\nb"], "cuts": [1]}
        self.write("corpus/regressions/long.json", json.dumps(case).encode())
        summary = self.fuzz(NAMED_READER, status=1, SPLITCHECK_FUZZ_READER="bounded-overread-8k")
        self.assertEqual(summary["findings"][0]["case"], "corpus/regressions/long.json")

    def test_crashes_hangs_and_blow_ups_in_the_seeds_are_each_found(self):
        program = self.build_plain()
        for seed in (b"O and more", b"O again", b"M", b"H"):
            self.write(f"corpus/it's plain/{seed.decode()}", seed)
        findings = self.fuzz(program, "--timeout", "1s", status=1, HANGS="1")["findings"]
        by_kind = {finding["kind"]: finding for finding in findings}
        self.assertCountEqual([one["kind"] for one in findings], ["crash", "memory", "hang"])
        self.assertRegex(by_kind["crash"]["log"], r"heap-buffer-overflow(.|\n)*plain.c:6")
        self.assertEqual((self.folder / by_kind["crash"]["input"]).read_bytes(), b"O")
        self.assertIn("out-of-memory", self.replay(by_kind["memory"])[1])

    def test_an_interrupted_campaign_keeps_its_findings_and_its_corpus(self):
        for how in (signal.SIGINT, signal.SIGKILL):
            out = self.folder / how.name
            faulty = {"SPLITCHECK_FUZZ_READER": "boundary-twice"}
            process = self.start(
                COMMAND, "fuzz", NAMED_READER, "--jobs", "1", "--out", out, **faulty
            )
            self.wait_for(f"{how.name}/cases/*.json", process)
            self.splitcheck("fuzz", NAMED_READER, "--out", out, status=2)
            self.assertIn("another campaign", self.errors)
            process.send_signal(how)
            process.communicate()
            self.assertEqual(process.returncode, 1 if how == signal.SIGINT else -how)
            self.splitcheck("replay", out / "cases", "--reader", "boundary-twice", status=1)
            self.assertTrue(self.fuzz(NAMED_READER, "--out", out, status=1, **faulty)["findings"])

    def test_an_interrupted_campaign_is_incomplete(self):
        program = self.build('creat("running", 0600); pause()', "-include", "fcntl.h")
        for how in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            process = self.start(COMMAND, "fuzz", program, "--timeout", "1h", "--out", how.name)
            self.wait_for("running", process)
            process.send_signal(how)
            process.communicate()
            self.assertEqual(process.returncode, -how if how == signal.SIGKILL else 130)
            summary = json.loads((self.folder / how.name / "summary.json").read_text())
            self.assertEqual(summary["verdict"], "incomplete")
            (self.folder / "running").unlink()

    def test_a_target_that_tests_nothing_is_untested(self):
        summary = self.fuzz(NAMED_READER, status=4, SPLITCHECK_FUZZ_READER="refuses-everything")
        self.assertEqual(summary["verdict"], "untested")
        self.assertIn("had a split read judged in 0 of", summary["remarks"][-1])
        self.assertIn(
            "covered no code", self.fuzz(self.build("return -1"), status=4)["remarks"][-1]
        )

    def test_a_reader_that_exits_is_a_finding_with_its_input(self):
        finding = self.fuzz(NAMED_READER, status=1, SPLITCHECK_FUZZ_READER="exits")["findings"][0]
        self.assertEqual(finding["kind"], "crash")
        self.assertIn("exited with status 0", finding["log"])
        self.assertEqual(self.replay(finding, SPLITCHECK_FUZZ_READER="exits")[0], 1)

    def test_each_seed_that_exits_is_a_finding(self):
        body = "if (size > 5000) _exit(data[0] == 'F')"
        seeds = [b"E" * 5001, b"F" * 5002, b"G" * 5003]
        summary = self.fuzz(self.build(body, seeds=seeds), status=1)
        summary["findings"] = [one for one in summary["findings"] if one["input"]]
        self.assertEqual(self.inputs(summary), seeds)

    def test_an_exit_on_an_unknown_input_is_a_finding(self):
        (finding,) = self.fuzz(self.build("if (size > 1) _exit(0)"), status=1)["findings"]
        self.assertIsNone(finding["input"])
        self.assertIn("exited with status 0", finding["log"])

    def test_two_crashes_are_both_kept_however_they_were_built(self):
        for name, flag in (("debug", "-g"), ("a blank", "-g"), ("plain", "-g0"), ("bare", "-s")):
            with self.subTest(name):
                seeds = [b"Aaaaaaaaaaaa"]
                program = self.build(
                    TWO_CRASHES, flag, "-fsanitize=address", name=name, seeds=seeds
                )
                summary = self.fuzz(program, "--jobs", "1", status=1)
                sizes = {len(one) >= 8 for one in self.inputs(summary)}
                self.assertEqual(sizes, {True, False})
                if flag != "-s":
                    self.assertEqual(len(summary["findings"]), 2)
                    for finding in summary["findings"]:
                        fault = "LongInput" if "LongInput" in finding["log"] else "ShortInput"
                        self.assertIn(fault, self.replay(finding)[1])

    def test_a_seed_that_fails_once_is_reported_and_never_lost(self):
        body = 'if (size == 5000 && unlink("armed") == 0) abort()'
        program = self.build(body, seeds=[b"x" * 5000])
        self.write("armed", b"")
        (finding,) = self.fuzz(program, status=1)["findings"]
        self.assertTrue(finding["flaky"])
        self.fuzz(program, status=0)
        (kept,) = self.folder.glob("splitcheck-fuzz/work/small/passing/*")
        self.assertEqual(kept.read_bytes(), b"x" * 5000)

    def test_the_users_sanitizer_options_win(self):
        body = "static void* volatile kept; kept = malloc(9); kept = 0"
        program = self.build(body, "-fsanitize=address")
        self.fuzz(program, status=0, ASAN_OPTIONS="detect_leaks=0")
        self.assertEqual(self.fuzz(program, status=1)["findings"][0]["kind"], "leak")

    def test_a_seed_that_leaks_is_found_though_it_adds_no_coverage(self):
        body = (
            "char* volatile one = malloc(9); free((char*)((size_t)one * (size != 5000))); one = 0"
        )
        program = self.build(body, "-fsanitize=address", seeds=[b"a", b"x" * 5000])
        self.assertEqual(self.inputs(self.fuzz(program, status=1)), [b"x" * 5000])
        self.splitcheck("corpus", "prune", program, status=1)

    def test_a_long_seed_in_a_subfolder_is_mutated_whole(self):
        self.write("corpus/small/nested/long", b"x" * 6000)
        program = self.build("if (size > 5000 && memcmp(data, data + 1, size - 1) != 0) abort()")
        self.assertGreater(len(self.inputs(self.fuzz(program, status=1))[0]), 5000)

    def test_the_page_never_replaces_an_input(self):
        program = self.build("", seeds=[b"seed"])
        (self.folder / "link").symlink_to("corpus/small/0")
        for page in (program, "corpus/small/0", "link", "corpus/dictionaries/small.dict"):
            self.splitcheck("fuzz", program, "--budget", "1s", "--html", page, status=2)
            self.assertIn("would overwrite an input", self.errors)
        self.assertEqual((self.folder / "corpus/small/0").read_bytes(), b"seed")

    def test_coverage_takes_the_tools_of_the_programs_compiler(self):
        program = self.build("", "-fprofile-instr-generate", "-fcoverage-mapping")
        program.write_bytes(program.read_bytes().replace(b"clang version 19", b"clang version 77"))
        for tool in ("llvm-cov", "llvm-profdata"):
            script = f'#!/bin/sh\necho {tool} >> used\nexec {tool}-19 "$@"\n'
            self.write(f"tools/{tool}-77", script.encode()).chmod(0o700)
        summary = self.fuzz(program, status=0, PATH=f"{self.folder}/tools:{os.environ['PATH']}")
        self.assertGreater(summary["coverage"]["lines_reached"], 0)
        self.assertEqual((self.folder / "used").read_text().split(), ["llvm-profdata", "llvm-cov"])

    def test_what_is_no_fuzzer_is_refused(self):
        for target, cause in (("/bin/true", "libFuzzer program"), ("nothing", "crlf")):
            self.splitcheck("fuzz", target, status=2)
            self.assertIn(cause, self.errors)


class CorpusTest(Scratch):
    def kept(self, name):
        return json.loads((self.folder / f"corpus/regressions/{name}.json").read_text())

    def test_a_failing_file_is_shrunk_and_kept_once(self):
        self.write("data.txt", b"alpha\nbravo\ncharlie\n")
        add = ("corpus", "add", "data.txt", "--split-size", "6", "--reader", "boundary-lost")
        self.assertIn("It fails", self.splitcheck(*add, "--name", "on-cut", "--note", "Why."))
        self.assertLessEqual(len(self.kept("on-cut")["content"]), 4)
        self.assertIn("Already kept", self.splitcheck(*add, "--name", "again"))
        self.assertRegex(self.splitcheck("corpus", "list"), r"1 case\n  on-cut: .*\n +Why\.")

    def test_a_passing_file_is_kept_whole(self):
        self.write("data.gz", gzip.compress(b"a\r\nb"))
        printed = self.splitcheck("corpus", "add", "data.gz", "--split-size", "3")
        self.assertIn("It keeps real rows of data.gz", printed)
        self.assertEqual(self.kept("private-data")["content"], r"a\r\nb")
        self.assertEqual(self.kept("private-data")["options"], {"codec": "gzip"})
        self.assertTrue(self.kept("private-data")["private"])
        self.write("data.txt", b"other")
        self.splitcheck("corpus", "add", "data.txt", "--split-size", "3", status=2)
        self.assertIn("another regression is named", self.errors)
        self.splitcheck("corpus", "add", "data.txt", status=2)
        self.assertIn("--split-size", self.errors)

    def test_of_several_at_once_with_one_name_only_one_is_kept(self):
        regressions = self.folder / "corpus/regressions"
        regressions.mkdir(parents=True)
        lock = os.open(regressions, os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)
        add = (COMMAND, "corpus", "add", "--split-size", "1", "--name", "same")
        processes = [self.start(*add, self.write(one, one.encode())) for one in "abc"]
        time.sleep(0.5)  # They gather at the lock.
        self.assertEqual(list(regressions.iterdir()), [])
        os.close(lock)
        errors = [process.communicate()[1] for process in processes]
        self.assertEqual(sum("another regression is named" in one for one in errors), 2)
        self.assertEqual(self.kept("private-same")["content"], "abc"[errors.index("")])

    def test_a_kept_input_shows_the_crash_that_it_was_added_for(self):
        self.write("input", b"Aaaaaaaaaaaa")
        program = self.build(TWO_CRASHES, "-fsanitize=address")
        self.splitcheck("corpus", "add", "input", "--target", program, "--name", "long")
        self.assertGreaterEqual(len((self.folder / "corpus/small/long").read_bytes()), 8)

    def test_pruning_keeps_a_seed_that_exits(self):
        seed = self.write(f"corpus/small/{hashlib.sha1(b'E').hexdigest()}", b"E")
        program = self.build("if (size == 1) _exit(0)", seeds=[b"named"])
        self.splitcheck("corpus", "prune", program, status=1)
        self.assertTrue(seed.exists())

    def test_an_input_that_is_no_case_joins_the_seeds(self):
        self.write("input", b"O and more")
        self.splitcheck("corpus", "add", "input", "--target", self.build_plain(), "--name", "over")
        self.assertEqual((self.folder / "corpus/it's plain/over").read_bytes(), b"O")

    def test_pruning_drops_only_what_adds_nothing(self):
        program = self.build_plain()
        seeds = self.folder / "corpus/it's plain"
        for seed in (b"a", b"bb", b"H", b"Hh"):
            self.write(seeds / hashlib.sha1(seed).hexdigest(), seed)
        self.write(seeds / "named", b"ccc")
        regression = self.write("corpus/regressions/one.json", b"{}")
        self.splitcheck("corpus", "prune", program)
        left = sorted(seed.read_bytes()[:1] for seed in seeds.iterdir())
        self.assertEqual(left, [b"H", b"c"])
        self.assertEqual(regression.read_bytes(), b"{}")

        self.write(seeds / hashlib.sha1(b"O").hexdigest(), b"O")
        self.splitcheck("corpus", "prune", program, status=1)
        self.assertEqual(len(list(seeds.iterdir())), 3)


if __name__ == "__main__":
    unittest.main()
