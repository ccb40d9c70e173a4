"""`scale`, on faulty readers and scripted adapters."""

import unittest

from properties.subjects.test_support import LOSES_A_LINE, CommandTest

# A faulty reader, and a right one of the same files.
READERS_OF_EACH_KIND = [
    ("box-marker-across-cut", "right-box-marker"),
    ("chunk-cr-settled", "right-chunks"),
    ("files-added-bytes", "right-several-files"),
    ("fastq-filter-runs-on", "right-fastq"),
]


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
        words = ["--split-size", "64KiB", "--out", "big", *adapter]
        done = self.run_command("scale", case, *words, status=0)
        self.assertIn("right on 6 padded files at a split size of 65536, though", done.stdout)
        self.assertEqual(list(self.folder.glob("big/*")), [])

    def test_what_cannot_be_scaled_is_said(self):
        lost = {"content": r"\na", "cuts": [1]}
        self.assertIn("does not fail", self.scale("right-later", 0, **lost).stdout)
        self.assertIn("1 GiB", self.scale("boundary-lost", 2, size="2GiB", **lost).stderr)
        zipped = self.scale("gzip-seek", 2, options={"codec": "gzip"}, **lost)
        self.assertIn("uncompressed", zipped.stderr)
        invalid = self.scale("right-utf8", 2, content=r"\xff\na", cuts=[1])
        self.assertIn("does not take the case", invalid.stderr)

    def test_a_reader_that_refuses_every_large_file_is_untested(self):
        adapter = self.adapter(
            LOSES_A_LINE
            + """
def answer(self, request):
    return {"refused": "large"} if len(self.load(request)) > 20000 else super().answer(request)
"""
        )
        case = self.case_file(content=r"\na", cuts=[1])
        done = self.run_command("scale", case, "--split-size", "64KiB", *adapter, status=4)
        self.assertIn(
            "UNTESTED: no padded file was read in splits of 65536 (it refused: large)", done.stdout
        )

    def test_every_format_and_drive(self):
        for reader, right in READERS_OF_EACH_KIND:
            with self.subTest(reader):
                found = self.check("--first", "--reader", reader, status=1, cases=20_000)
                case = found["failures"][0]["case"]
                words = ["--split-size", "64KiB", "--reader", reader, "--out", reader]
                done = self.run_command("scale", case, *words, status=1)
                self.assertIn("FAIL: at a split size of 65536", done.stdout)
                files = list((self.folder / reader).iterdir())
                self.assertGreaterEqual(sum(file.stat().st_size for file in files), 65536)
                check = ["check", "--file", files[0], "--split-size", "64KiB", "--reader"]
                if len(files) == 1:
                    self.run_command(*check, reader, status=1)
                    self.run_command(*check, right, status=0)

    def test_the_settings_of_the_case_are_kept(self):
        adapter = self.adapter(
            """
            def answer(self, request):
                self.fast = request["settings"]["fast"]
                return super().answer(request)
            def read(self, data, start, end):
                return super().read(data, start and start + self.fast, end)
            """,
            tuning={"fast": [0, 1]},
        )
        case = self.case_file(format=2, content=r"\na", cuts=[1], settings={"fast": 1})
        done = self.run_command("scale", case, "--split-size", "8KiB", *adapter, status=1)
        self.assertIn("fast=1", done.stdout)


if __name__ == "__main__":
    unittest.main()
