"""`check --file --opaque`, on files that no model knows."""

import json
import struct
import unittest

from properties.subjects.test_support import CommandTest

MARKER = b"\xf0SYNC\x0f"


def box(blocks):
    """A file of the container that the `box` readers take."""

    def number(value):
        return struct.pack(">I", value)[1:]

    file = b"BOX1"
    for block in range(blocks):
        records = [b"Wilhelmina %d.%d" % (block, row) * (1 + block % 3) for row in range(5)]
        body = b"".join(number(len(record)) + record for record in records)
        file += MARKER + number(len(records)) + number(len(body)) + body
    return file


# Records of four lines, as in FASTQ. One with the given text is lost to a cut 3 bytes in.
FOUR_LINES = """
def read(self, data, start, end):
    import re
    found = re.finditer(rb"@.*\\n.*\\n\\+\\n.*\\n", data)
    return [one[0] for one in found if start <= one.start() < end
            and not (b"%s" in one[0] and end == one.start() + 3)]
"""
# A header, and blocks whose record is their number. Block 1000 is lost to a cut in its marker.
BLOCKS = """
def answer(self, request):
    data = self.load(request)
    if data.startswith(b"HEAD") and data.endswith(b""):
        return super().answer(request)
    return {"error": "malformed"}

def read(self, data, start, end):
    import re
    found = re.finditer(rb"\\xf0SYNC\\x0f(.{7})", data)
    return [one[1] for one in found if start <= one.start() < end
            and not (one[1] == b"0001000" and end < one.start() + 6)]
"""
FIRST_PATH = """
def load(self, request):
    return open(request["paths"][0], "rb").read()
"""
READS = b"".join(b"@read %d;\nACGT\n+\nIIII\n" % read for read in range(120))


class Opaque(CommandTest):
    def check_file(self, content, *words, status, name="real.box"):
        (self.folder / name).write_bytes(content)
        return self.report("check", "--file", name, "--budget", "20s", *words, status=status)

    def assert_shrunk(self, report, reader, most):
        (failure,) = report["failures"]
        self.assertEqual((failure["private"], failure["content_hex"]), (True, ""))
        case = self.folder / failure["case"]
        self.assertIn("private", case.name)
        (replayed,) = self.report("replay", case, *reader, status=1)["failures"]
        self.assertEqual(replayed["kind"], failure["kind"])
        self.assertLessEqual(len(replayed["content_hex"]), 2 * most)
        return bytes.fromhex(replayed["content_hex"])

    def test_a_writer_implies_it_and_the_case_stays_in_the_format(self):
        for reader in ("box-marker-across-cut", "box-every-overlap", "box-first-block-only"):
            with self.subTest(reader):
                report = self.check_file(box(200), "--reader", reader, status=1)
                self.assertNotIn(b"Wilhelmina".hex(), json.dumps(report))
                self.assert_shrunk(report, ["--reader", reader], most=500)
                case = report["failures"][0]["case"]
                self.run_command("replay", case, "--reader", "right-box-marker", status=0)

    def test_right_readers_pass_whoever_owns_a_block(self):
        for rule in ("marker", "first-byte", "midpoint", "search"):
            report = self.check_file(box(30), "--reader", f"right-box-{rule}", status=0)
            self.assertEqual((report["format"], report["not_searched"]), ("opaque", []))

    def test_one_bad_cut_in_one_record_is_found_under_each_drive(self):
        for drive in ("ranges", "size", "count"):
            with self.subTest(drive):
                several = drive == "count"
                methods = FOUR_LINES % "read 77;" + FIRST_PATH * several
                adapter = self.adapter(methods, drive=drive, several_files=several)
                report = self.check_file(READS, "--opaque", *adapter, status=1)
                content = self.assert_shrunk(
                    report, adapter, most=100 if drive == "ranges" else len(READS)
                )
                self.assertIn(b"@read 77;\nACGT\n+\nIIII\n", content)

    def test_a_reader_of_chunks(self):
        adapter = self.adapter(
            """
            def answer(self, request):
                chunks = [bytes.fromhex(chunk) for chunk in request["chunks"]]
                data = b"".join(chunk.removesuffix(b"77;") for chunk in chunks)
                if not data.endswith(b"IIII\\n") or data[:1] != b"@":
                    return {"error": "malformed"}
                return {"records": [record.hex() for record in data.split(b"@")[1:]]}
            """,
            drive="chunks",
        )
        report = self.check_file(READS, "--opaque", *adapter, status=1)
        self.assertEqual(self.assert_shrunk(report, adapter, most=50)[:6], b"@read ")

    def test_a_large_file_gives_a_case_from_the_part_that_fails(self):
        adapter = self.adapter(BLOCKS)
        blocks = [MARKER + b"%07d" % block + b"\n" * (1 << 15) for block in range(1100)]
        content = b"HEAD" + b"".join(blocks)
        words = ["--opaque", "--split-size", content.index(blocks[1000]) + 2, *adapter]
        report = self.check_file(content, *words, status=1)
        self.assertIn(b"0001000", self.assert_shrunk(report, adapter, most=1 << 17))

        # No part has the footer, so none is in the format.
        self.adapter(BLOCKS.replace('b""', 'b"FOOT"'))
        (failure,) = self.check_file(content + b"FOOT", *words, status=1)["failures"]
        self.assertEqual((failure["kind"], failure["case"]), ("lost", None))

    def test_a_container_is_taken_under_its_own_name(self):
        content = b"PAR1\n" + READS + b"PAR1"
        adapter = self.adapter(FOUR_LINES % "none")
        words = ["--split-size", 100, *adapter]
        self.check_file(content, "--opaque", *words, status=0, name="a[1].parquet")
        self.assertTrue(all(one["path"].endswith(".parquet") for one in self.requests()))
        done = self.run_command("check", "--file", "a[1].parquet", *words, status=4)
        self.assertIn("--opaque", done.stdout)

    def test_a_file_that_the_reader_makes_nothing_of_is_untested(self):
        report = self.check_file(b"other", "--opaque", *self.adapter(FOUR_LINES % ""), status=4)
        self.assertIn("no record", report["why"])
        report = self.check_file(box(3)[:-70], "--reader", "right-box-marker", status=4)
        self.assertIn("nothing to compare with", report["why"])

    def test_corpus_add(self):
        (self.folder / "real.box").write_bytes(box(20))
        for reader, state in [("box-every-overlap", "fails"), ("right-box-marker", "passes")]:
            words = ["real.box", "--split-size", 100, "--name", state, "--reader", reader]
            done = self.run_command("corpus", "add", *words, status=0)
            self.assertIn(f"private-{state}.json. It {state}.", done.stdout)
        self.run_command("replay", "corpus/regressions", "--reader", "box-every-overlap", status=1)


if __name__ == "__main__":
    unittest.main()
