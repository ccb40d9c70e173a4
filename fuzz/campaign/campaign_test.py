"""Drives `splitcheck fuzz` and `splitcheck corpus` on real libFuzzer programs."""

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
SPECIMEN = Path(COMMAND).with_name("fuzz_specimen")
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

    def fuzz(self, *words, status, **environment):
        words = ("fuzz", "--budget", "1s", "--json", *words)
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

    def build_plain(self):
        source = self.write("plain.c", PLAIN_SOURCE.encode())
        program = self.folder / "it's plain_fuzzer"
        subprocess.run(
            ["clang-19", "-g", "-fsanitize=fuzzer,address", source, "-o", program], check=True
        )
        return program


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
        faulty = {"SPLITCHECK_SPECIMEN": "boundary-lost"}
        findings = self.fuzz(SPECIMEN, "--budget", "4s", status=1, **faulty)["findings"]
        lost = next(one for one in findings if one["kind"] == "lost" and not one["options"])
        self.assertLessEqual(len(lost["content_hex"]), 4)
        self.assertGreater(sum(one["count"] for one in findings), len(findings))
        self.assertEqual(self.replay(lost, **faulty)[0], 1)

        mended = {"SPLITCHECK_SPECIMEN": "right-earlier"}
        self.assertEqual(self.replay(lost, **mended)[0], 0)
        self.assertIn("no longer fails", self.fuzz(SPECIMEN, status=0, **mended)["remarks"][0])
        self.assertTrue((self.folder / lost["case"]).exists())

    def test_a_regression_is_replayed_as_it_stands(self):
        case = {"format": 1, "content": [{"repeat": "a", "count": 9000}, "\\nb"], "cuts": [1]}
        self.write("corpus/regressions/long.json", json.dumps(case).encode())
        summary = self.fuzz(SPECIMEN, status=1, SPLITCHECK_SPECIMEN="bounded-overread-8k")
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
            faulty = {"SPLITCHECK_SPECIMEN": "boundary-twice"}
            process = self.start(COMMAND, "fuzz", SPECIMEN, "--jobs", "1", "--out", out, **faulty)
            self.addCleanup(process.kill)
            while not list(out.glob("cases/*.json")):
                self.assertIsNone(process.poll())
                time.sleep(0.1)
            self.splitcheck("fuzz", SPECIMEN, "--out", out, status=2)
            self.assertIn("another campaign", self.errors)
            process.send_signal(how)
            process.communicate()
            self.assertEqual(process.returncode, 1 if how == signal.SIGINT else -how)
            self.splitcheck("replay", out / "cases", "--reader", "boundary-twice", status=1)
            self.assertTrue(self.fuzz(SPECIMEN, "--out", out, status=1, **faulty)["findings"])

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
        self.splitcheck("corpus", "add", "data.gz", "--split-size", "3")
        self.assertEqual(self.kept("data")["content"], r"a\r\nb")
        self.assertEqual(self.kept("data")["options"], {"codec": "gzip"})
        self.write("data.txt", b"other")
        self.splitcheck("corpus", "add", "data.txt", "--split-size", "3", status=2)
        self.assertIn("another regression is named", self.errors)
        self.splitcheck("corpus", "add", "data.txt", status=2)
        self.assertIn("--split-size", self.errors)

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
