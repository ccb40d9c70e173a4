"""`check --file` and `scale`, on faulty readers and scripted adapters."""

import bz2
import gzip
import json
import os
import random
import subprocess
import unittest
from pathlib import Path

from properties.subjects.test_support import COMMAND, LOSES_A_LINE, CommandTest

PRIVATE = b"Wilhelmina 5550123"


def people(count, end=b"\n"):
    draw = random.Random(count)
    return b"".join(PRIVATE + b"7" * draw.randrange(40) + end for _ in range(count))


class RealFile(CommandTest):
    def check_file(self, content, *words, status, name="real.txt"):
        (self.folder / name).write_bytes(content)
        return self.report("check", "--file", name, *words, status=status)

    def assert_few_plain_bytes(self, report):
        (failure,) = report["failures"]
        self.assertLessEqual(set(bytes.fromhex(failure["content_hex"])), set(b"ab\r\n"))
        self.assertLessEqual(len(failure["content_hex"]), 2 * 8)
        self.assertNotIn("Wilhelmina", json.dumps(report))
        return failure

    def test_a_fault_is_found_and_reduced_to_a_few_plain_bytes(self):
        for reader, end, kind in [
            ("boundary-lost", b"\n", "lost"),
            ("boundary-twice", b"\n", "duplicated"),
            ("cut-inside-crlf", b"\r\n", None),
        ]:
            with self.subTest(reader):
                report = self.check_file(people(20_000, end), "--reader", reader, status=1)
                failure = self.assert_few_plain_bytes(report)
                self.assertEqual(failure["kind"], kind or failure["kind"])
                self.run_command("replay", failure["case"], "--reader", reader, status=1)
                self.run_command("replay", failure["case"], status=0)

    def test_a_compressed_file_is_reduced_too(self):
        content = bz2.compress(people(50))
        words = ["--split-size", 7, "--reader", "block-cut-in-marker"]
        report = self.check_file(content * 3, *words, status=1, name="real.bz2")
        self.assertTrue(self.assert_few_plain_bytes(report)["has_case"])

    def test_one_lost_row_at_a_given_size(self):
        content = people(5000)
        cut = content.index(b"\n", len(content) * 2 // 3) + 1
        report = self.check_file(
            content, "--split-size", cut, *self.adapter(LOSES_A_LINE), status=1
        )
        self.assertIn("4,999 records, where", self.assert_few_plain_bytes(report)["origin"])

    def test_an_error_that_quotes_the_file_stays_out_of_the_report(self):
        adapter = self.adapter("""
            def answer(self, request):
                data = self.load(request)
                if any(start and data[start - 1] == 10 for start, _ in request["ranges"]):
                    return {"error": f"cannot start here: {data[:40]}"}
                return super().answer(request)
            """)
        self.assert_few_plain_bytes(self.check_file(people(300), *adapter, status=1))

    def test_right_readers_pass(self):
        for reader in ("reference", "right-later", "right-by-count", "right-hidden"):
            with self.subTest(reader):
                self.check_file(people(2000), "--reader", reader, "--budget", "1s", status=0)
        self.check_file(gzip.compress(people(2000)), status=0, name="real.gz")

    def test_a_size_that_leaves_the_file_whole_is_followed_by_one_that_cuts_it(self):
        self.check_file(b"a\nb\n", "--split-size", 1000, status=0)
        self.check_file(b"a\nb\n", "--split-size", 1000, "--reader", "boundary-lost", status=1)

    def test_an_awkward_name_reaches_the_adapter_as_a_plain_one(self):
        for name in ("_hidden.txt", "a[1]*.txt"):
            self.check_file(b"a\nb\n", "--split-size", 2, *self.adapter(), status=0, name=name)
            self.assertRegex(Path(self.requests()[-1]["path"]).name, r"^\d+\.txt$")
            self.assertEqual((self.folder / name).read_bytes(), b"a\nb\n")

    def test_a_reader_is_held_to_one_reading_of_the_header(self):
        # Split, it takes the empty first line for the header; unsplit, the line after it.
        adapter = self.adapter(
            """
            def read(self, data, start, end):
                lines = super().read(data, start, end)
                whole = end - start >= len(data)
                if start == 0 and data.startswith(b"\\nh"):
                    lines = lines[2 if whole else 1:]
                return [line for line in lines if line]
            """,
            options=["skip_header"],
            dialect={"empty_lines": "drop"},
        )
        case = self.case_file(content=r"\nh\na\n", options={"skip_header": 1}, cuts=[3])
        self.run_command("scale", case, "--split-size", "8KiB", *adapter, status=1)

    def test_input_outside_the_dialect_is_refused_with_its_cause(self):
        dialect = {
            "rows": True,
            "bytes": "text",
            "mixed_line_ends": False,
            "line_ends": ["lf", "crlf"],
        }
        adapter = self.adapter(dialect=dialect, options=["quote"])
        for content, cause in [
            (b'"a",b\n', "its first line has quoted fields; give --quote"),
            (b"a\nb\n\xff\n", "offset 2 is not UTF-8"),
            (b"a\n\x00\n", "control character"),
            (b"a\nb\r\n", "another kind of line end"),
            (b"a,b\nc\n", "as many as the first has"),
        ]:
            with self.subTest(cause):
                (self.folder / "real.txt").write_bytes(content)
                done = self.run_command("check", "--file", "real.txt", *adapter, status=2)
                self.assertIn(cause, done.stderr)

    def peak_kib(self, mebibytes):
        path = self.folder / "large.txt"
        with path.open("wb") as file:
            for _ in range(mebibytes):
                file.write((b"x" * 1023 + b"\n") * 1024)
        words = [COMMAND, "check", "--file", path, "--split-size", "20MiB"]
        with subprocess.Popen(words, stdout=subprocess.DEVNULL) as check:
            _, status, usage = os.wait4(check.pid, 0)
        self.assertEqual(status, 0)
        return usage.ru_maxrss

    def test_memory_does_not_grow_with_the_file(self):
        self.assertLess(self.peak_kib(150) - self.peak_kib(40), 40 << 10)


class Scale(CommandTest):
    def scale(self, reader, status, size="1MiB", **case):
        words = ["--split-size", size, "--reader", reader, "--out", "big"]
        return self.run_command("scale", self.case_file(**case), *words, status=status)

    def test_the_padded_file_fails_at_the_size(self):
        for reader, case in {
            "boundary-lost": {"content": r"\na", "cuts": [1]},
            "cut-inside-crlf": {"content": r"a\r\nb", "every": "split"},
            "self-overlap": {"content": "||||", "options": {"delimiter": "||"}, "every": "split"},
            "negative-slice": {"content": "aaa", "every": "split"},
        }.items():
            with self.subTest(reader):
                self.scale(reader, 1, **case)
                (padded,) = (self.folder / "big").iterdir()
                self.assertGreater(padded.stat().st_size, 1 << 20)
                flags = [f"--{name}={value}" for name, value in case.get("options", {}).items()]
                check = ["check", "--file", padded, "--split-size", "1MiB", *flags]
                self.run_command(*check, "--reader", reader, status=1)
                self.run_command(*check, status=0)
                padded.unlink()

    def test_a_fault_that_also_shows_at_a_buffer_edge(self):
        adapter = self.adapter("""
            def read(self, data, start, end):
                found = self.lines(data, start, end)
                return [line for at, line in found if not at or (at != start and at % 4096)]
            """)
        case = self.case_file(content=r"a\nb\n", cuts=[2])
        self.run_command("scale", case, "--split-size", "64KiB", *adapter, status=1)

    def test_a_reader_that_is_told_a_count_gets_equal_splits(self):
        adapter = self.adapter(LOSES_A_LINE, drive="count")
        case = self.case_file(content=r"a\nb\n", split_count=2)
        done = self.run_command("scale", case, "--split-size", "64KiB", *adapter, status=1)
        self.assertIn("(131,072 bytes)", done.stdout)

    def test_a_fault_of_small_splits_only_leaves_no_file(self):
        adapter = self.adapter("""
            def read(self, data, start, end):
                return [] if start and len(data) < 5000 else super().read(data, start, end)
            """)
        case = self.case_file(content=r"a\nb\n", cuts=[1])
        self.run_command("scale", case, "--split-size", "64KiB", "--out", "big", *adapter, status=0)
        self.assertEqual(list(self.folder.glob("big/*")), [])

    def test_what_cannot_be_scaled_is_said(self):
        lost = {"content": r"\na", "cuts": [1]}
        self.assertIn("does not fail", self.scale("right-later", 0, **lost).stdout)
        self.assertIn("1 GiB", self.scale("boundary-lost", 2, size="2GiB", **lost).stderr)
        zipped = self.scale("gzip-seek", 2, options={"codec": "gzip"}, **lost)
        self.assertIn("uncompressed", zipped.stderr)
        invalid = self.scale("right-utf8", 2, content=r"\xff\na", cuts=[1])
        self.assertIn("does not take the case", invalid.stderr)


if __name__ == "__main__":
    unittest.main()
