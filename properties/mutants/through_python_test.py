"""The faults of chunks, containers and several files are found through an adapter too."""

import json
import sys
import unittest
from pathlib import Path

from properties.subjects.test_support import CommandTest

READERS = Path(__file__).resolve().parent / "testdata" / "readers.py"

# The kinds that each may show as, and the size of a small file that shows it.
FAULTY = {
    "chunks:part-line-dropped": ("altered lost", 2),
    "chunks:decoded-alone": ("altered", 3),
    "chunks:first-record-only": ("lost", 3),
    "chunks:tail-not-flushed": ("lost", 1),
    "chunks:cr-settled": ("duplicated altered", 2),
    "chunks:first-decides": ("altered merged", 2),
    "chunks:empty-ends": ("lost", 1),
    "chunks:carry-limit": ("altered", 8194),
    "chunks:batch-limit": ("lost", 1002),
    "chunks:comment-forgotten": ("altered", 4),
    "chunks:fast-path": ("duplicated altered", 2),
    "box:every-overlap": ("duplicated", 33),
    "box:every-overlap-deflated": ("duplicated", 41),
    "box:first-block-only": ("lost", 57),
    "box:footer-field": ("lost", 57),
    "box:numbers-restart": ("lost altered", 73),
    "box:count-ignores-range": ("duplicated", 33),
    "box:false-marker": ("error duplicated torn altered", 80),
    "box:marker-across-cut": ("lost", 33),
    "box:marker-across-buffer": ("lost", 65580),
    "box:one-batch": ("lost", 5153),
    "files:lines-join": ("merged altered lost", 2),
    "files:header-once": ("altered duplicated", 1),
    "files:added-bytes": ("lost", 2),
    "files:empty-ends": ("lost", 1),
    "files:first-hundred": ("lost", 1),
}
RIGHT = [
    "chunks:right",
    "box:right-marker",
    "box:right-first-byte",
    "box:right-midpoint",
    "box:right-search",
    "box:right-deflated",
    "files:right",
]


class ThroughPython(CommandTest):
    def search(self, name, *words, status):
        return self.report(
            "check", "--seed", 1, *words, "--", sys.executable, READERS, name, status=status
        )

    def test_each_fault_is_caught_and_shrunk(self):
        for name, (kinds, size) in FAULTY.items():
            with self.subTest(name):
                failure = self.search(name, "--first", "--cases", 20000, status=1)["failures"][0]
                self.assertIn(failure["kind"], kinds.split())
                self.assertLessEqual(len(failure["content_hex"]) // 2, size + 4)

    def test_no_right_reader_is_accused(self):
        for name in RIGHT:
            with self.subTest(name):
                self.search(name, "--cases", 300, status=0)

    def test_a_written_case_is_replayed_without_its_writer(self):
        [failure] = self.search("box:every-overlap", "--first", "--cases", 99, status=1)["failures"]
        self.assertEqual(len(failure["input"]["records"]), 1)
        for name, status in ("box:every-overlap", 1), ("box:right-marker", 0):
            self.report(
                "replay", failure["case"], "--", sys.executable, READERS, name, status=status
            )

    def test_a_writer_that_refuses_or_fails_is_not_passed_over(self):
        self.search("box:refuses-nearly-all", status=4)
        report = self.search("box:right-small-only", "--cases", 300, status=0)
        self.assertIn("the writer refused: it is too large", json.dumps(report))
        [failure] = self.search("box:writer-crashes", "--first", status=1)["failures"]
        self.assertEqual(failure["kind"], "crash")
        self.assertIn("in its writer", failure["message"])

    def test_settings_are_reported_and_can_be_pinned(self):
        name = "chunks:comment-forgotten"
        [failure] = self.search(name, "--first", "--cases", 20000, status=1)["failures"]
        self.assertEqual(failure["settings"]["comment"], "rem")
        self.search(name, "--option", "comment=", "--cases", 300, status=0)
        pinned = self.search("chunks:cr-settled", "--option", "comment=rem", "--first", status=1)
        self.assertEqual(pinned["failures"][0]["settings"]["comment"], "rem")

    def test_a_setting_may_have_the_name_of_an_option(self):
        adapter = self.adapter(settings={"encoding": ["utf-8", "latin-1"]})
        self.report("check", "--exhaustive", 2, "--option", "encoding=latin-1", *adapter, status=0)
        self.assertEqual(self.requests()[-1]["settings"], {"encoding": "latin-1"})
        done = self.run_command("check", "--option", "encoding=latin-1", *self.adapter(), status=2)
        self.assertIn("bad encoding", done.stderr)

    def test_short_inputs_get_every_chunking(self):
        log = Path(self.folder) / "requests"
        tee = ["sh", "-c", 'tee "$0" | "$@"', log, sys.executable, READERS, "chunks:right"]
        self.report("check", "--exhaustive", 5, "--", *tee, status=0)
        lines = map(json.loads, log.read_text().splitlines())
        seen = {tuple(one["chunks"]) for line in lines for one in line.get("batch", [line])}
        self.assertEqual(sum("".join(x) == "61" * 5 and "" not in x for x in seen), 2**4)


if __name__ == "__main__":
    unittest.main()
