"""The commands that take a user's files: read, splits and explain."""

import bz2
import gzip
import io
import json
import lzma
import os
import random
import re
import resource
import subprocess
import tarfile
import tempfile
import unittest
import zlib
from pathlib import Path

SPLITCHECK = os.environ["SPLITCHECK"]
CASES = Path("reader/testdata/cases.jsonl").resolve()
THREE_LINES = b"hello world tom\nhello world jerry\nhello hadoop!!\n"
MIB = 1 << 20


def numbered_lines(count):
    return b"".join(b"line %d\n" % number for number in range(count))


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return name

    def start(self, *arguments, **how):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([SPLITCHECK, *map(str, arguments)], cwd=self.folder, **pipes | how)

    def attempt(self, *arguments, stdin=b"", **how):
        with self.start(*arguments, stdin=subprocess.PIPE, **how) as process:
            out, err = process.communicate(stdin)
        return process.returncode, out, err.decode()

    def output(self, *arguments, **how):
        status, out, err = self.attempt(*arguments, **how)
        self.assertEqual((status, err), (0, ""), arguments)
        return out

    def assert_refused(self, pattern, *arguments, **how):
        """Returns what was printed before the one-line message."""
        status, out, err = self.attempt(*arguments, **how)
        self.assertEqual(status, 2, arguments)
        self.assertRegex(err, rf"\Asplitcheck: .*{pattern}.*\n\Z")
        return out


class Read(CommandTest):
    def test_formats_at_any_split_size_and_from_standard_input(self):
        for content, flags, printed in [
            (b"", [], b""),
            (b"\xef\xbb\xbfa\r\nb\rc\n\nd", [], b"a\nb\nc\n\nd\n"),
            (b"a|||b||", ["--delimiter", "||"], b"a\n|b\n"),
            (b"a\x01\r\nb", ["--delimiter", r"\x01\r\n"], b"a\nb\n"),
            (b"a[x]b", ["--delimiter", "[x]"], b"a\nb\n"),
            (b"k=v=w\nbare\n", ["--separator", "="], b"k\tv=w\nbare\t\n"),
            (b'h\r\n"a\r\nb",c\r\nd', ["--quote", '"', "--skip-header", 1], b'"a\r\nb",c\nd\n'),
            (b"a\\\rb\\\\\rc", ["--escape", r"\\"], b"a\\\rb\\\\\nc\n"),
            (b"\xff\xfeabcd", ["--record-length", 3], b"\xff\xfea\nbcd\n"),
            (b"a\nb\nc", ["--lines-per-split", 2], b"a\nb\nc\n"),
            (b"a\0\n\0", ["--encoding", "utf-16le"], b"a\n"),
            (b"\xff\xfea\0", ["--encoding", "bytes"], b"\xff\xfea\0\n"),
            (b"\x1f\x8b\x08", ["--codec", "none"], b"\x1f\x8b\x08\n"),
            (gzip.compress(b"a\nb") + bytes(600), ["--codec", "gzip"], b"a\nb\n"),
            (bz2.compress(b"a\r") + bz2.compress(b"\nb"), ["--codec", "bzip2"], b"a\nb\n"),
        ]:
            with self.subTest(content=content):
                name = self.write("file", content)
                for how in [[name], ["-"], [name, "--split-size", 1, "--jobs", 2]]:
                    self.assertEqual(self.output("read", *how, *flags, stdin=content), printed)

    def test_utf16_is_printed_as_utf8(self):
        edges = "a\x7f\x80\u010a\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0010ffff"
        lines = [
            "x" * at + edge + "y" * rest for edge in edges for at in range(18) for rest in (0, 9)
        ]
        text = "\n".join(lines) + "\n"
        for order in ["utf-16le", "utf-16be"]:
            stored = ("\ufeff" + text).encode(order)
            for name, pack in [("t", bytes), ("t.gz", gzip.compress), ("t.bz2", bz2.compress)]:
                self.assertEqual(self.output("read", self.write(name, pack(stored))), text.encode())

    def test_utf16_is_found_behind_the_largest_bzip2_block(self):
        rng = random.Random(1)
        text = "".join(chr(rng.randrange(0x100, 0xD800)) for _ in range(450_000))
        name = self.write("t.bz2", bz2.compress(text.encode("utf-16")))
        self.assertTrue(self.output("read", name) == text.encode() + b"\n")

    def test_a_lone_surrogate_is_an_error(self):
        for bad in ["\ud800", "\udc00", "\ud800a", "\ud800\ue000", "\udc00\ud800"]:
            name = self.write("t", f"ok\nk={bad}".encode("utf-16", "surrogatepass"))
            pattern = "t: the record at offset 8 is not valid UTF-16"
            self.assertEqual(
                self.assert_refused(pattern, "read", name, "--separator", "="), b"ok\t\n"
            )

    def test_ranges_follow_the_ownership_rule(self):
        name = self.write("t", THREE_LINES)
        for byte_range, printed in [
            ("0:13", b"hello world tom\n"),
            ("15:1", b"hello world jerry\n"),
            ("16:1KiB", b"hello hadoop!!\n"),
            ("0:0", b""),
            ("99:1", b""),
        ]:
            self.assertEqual(self.output("read", name, "--range", byte_range), printed)

    def test_offsets_past_4_gib(self):
        with open(self.folder / "sparse", "wb") as file:
            file.seek((1 << 32) - 3)
            file.write(b"\na\r\nb\n")
        for start, printed in [((1 << 32) - 9, b"a\n"), (1 << 32, b"b\n")]:
            self.assertEqual(self.output("read", "sparse", "--range", f"{start}:9"), printed)

    def test_paths_are_read_in_order_and_folders_sorted(self):
        for name in ["d/b", "d/a/x", "d/_SUCCESS", "d/.crc", "d/_tmp/y", "[a,b]"]:
            self.write(name, name.encode())
        self.write("d/c.GZ", gzip.compress(b"zipped"))
        printed = self.output("read", "[a,b]", "d", "-", "d/_SUCCESS", "--jobs", 3, stdin=b"piped")
        self.assertEqual(printed, b"[a,b]\nd/a/x\nd/b\nzipped\npiped\nd/_SUCCESS\n")
        self.assertEqual(self.output("read", "--count", "d", "d"), b"6\n")

    def test_words_after_dashes_are_paths(self):
        for name in ["a", "--count", "--x="]:
            self.write(name, name.encode())
        self.assertEqual(self.output("read", "a", "--", "--count", "--x="), b"a\n--count\n--x=\n")
        self.assertEqual(self.output("read", "--count", "--", "a", "a"), b"2\n")

    def test_files_with_no_true_size(self):
        self.assertEqual(self.output("read", "/dev/stdin", stdin=b"a\r\n"), b"a\n")
        for path in filter(os.path.exists, ["/proc/version", "/sys/devices/system/cpu/possible"]):
            self.assertEqual(self.output("read", path), Path(path).read_bytes())

    def test_jobs_change_no_byte(self):
        content = numbered_lines(150_000) + b"x" * 9 * MIB + b"\n" + numbered_lines(1000)
        plain = self.write("t", content)
        packed = self.write("t.bz2", bz2.compress(content, 1))
        for arguments in [[plain], [plain, "--quote", '"'], [packed]]:
            for jobs in [1, 2, 7]:
                self.assertTrue(self.output("read", *arguments, "--jobs", jobs) == content)
                self.assertEqual(
                    self.output("read", *arguments, "--jobs", jobs, "--count"), b"151001\n"
                )

    def test_dropped_lines_are_counted_once(self):
        name = self.write("t", b"a\nlong\nb\nlonger")
        for size in [1, 3, 99]:
            outcome = self.attempt("read", name, "--max-line-length", 3, "--split-size", size)
            told = "splitcheck: dropped 2 lines at or over --max-line-length\n"
            self.assertEqual(outcome, (0, b"a\nb\n", told))

    def test_a_closed_pipe_is_silent(self):
        name = self.write("t", numbered_lines(200_000))
        for arguments in [
            ["read"],
            ["read", "--jobs", 3],
            ["explain", "--json"],
            ["splits", "--split-size", 9],
        ]:
            with self.start(*arguments, name) as process:
                process.stdout.read(1)
                process.stdout.close()
                self.assertEqual((process.stderr.read(), process.wait()), (b"", 141))


class Memory(CommandTest):
    def setUp(self):
        super().setUp()
        if self.attempt("--version", preexec_fn=self.limit_memory)[0] != 0:
            self.skipTest("a sanitizer reserves more than the limit")

    @staticmethod
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (150 * MIB, 150 * MIB))

    def status(self, *arguments):
        return self.attempt(*arguments, preexec_fn=self.limit_memory, stdout=subprocess.DEVNULL)[
            ::2
        ]

    def test_a_worker_that_is_ahead_holds_little(self):
        name = self.write("t.gz", gzip.compress((b"x" * 1023 + b"\n") * 1024) * 200)
        self.assertEqual(self.status("read", name, name, "--jobs", 2), (0, ""))

    def test_a_long_record_is_held_once(self):
        name = self.write("t.gz", gzip.compress(b"x" * MIB) * 62)
        self.assertEqual(self.status("read", name, "--separator", "x"), (0, ""))

    def test_running_out_is_an_error_on_any_thread(self):
        name = self.write("t.gz", gzip.compress(bytes(MIB)) * 200)
        status, told = self.status("read", name, name, name, "--jobs", 3)
        self.assertEqual(status, 2)
        self.assertIn("t.gz: out of memory", told)

    def test_the_record_limit_stops_a_bomb(self):
        name = self.write("t.gz", gzip.compress(bytes(MIB)) * 4000)
        status, told = self.status("read", name, "--max-record-size", "8MiB")
        self.assertEqual(status, 2)
        self.assertIn(
            "over the limit of 8388608 bytes starts at offset 0; see --max-record-size", told
        )


class BadInput(CommandTest):
    def test_usage(self):
        name = self.write("t", THREE_LINES)
        for pattern, *arguments in [
            ("missing.*No such file", "missing"),
            ("--split-size.*at least 1", name, "--split-size", 0),
            ("--split-size.*not a size", name, "--split-size", "-1"),
            ("--split-size.*not a size", name, "--split-size", "9" * 20),
            ("not both", name, "--split-size", 1, "--max-size", 1),
            ("--codec.*bzip2", name, "--codec", "xz"),
            ("--delimiter.*empty", name, "--delimiter", ""),
            ("must differ", name, "--quote", "'", "--escape", "'"),
        ]:
            for command in ["read", "splits", "explain"]:
                self.assertEqual(self.assert_refused(pattern, command, *arguments), b"")
        self.assert_refused("START:LENGTH", "read", name, "--range", 5)
        self.assert_refused("one file", "read", name, name, "--range", "0:1")
        self.assert_refused("standard input", "read", "-", "--range", "0:1")
        self.assert_refused("standard input", "splits", "-")
        self.assert_refused("not a regular file", "explain", ".")

    def test_no_word_is_eaten_or_dropped(self):
        name = self.write("t", b"a--countb")
        for pattern, *arguments in [
            ("--delimiter.*empty", "read", "--count", "--delimiter=", name, name),
            ("--delimiter.*--count is a flag", "read", name, "--delimiter", "--count"),
            ("--junit.*empty", "check", "--junit=", "--json"),
            ("--junit.*--json is a flag", "check", "--junit", "--json"),
            ("--range.*twice", "read", name, "--range", "0:1", "--range=1:1"),
            ("--seed.*twice", "check", "--seed", 1, "--seed", 2),
        ]:
            self.assertEqual(self.assert_refused(pattern, *arguments), b"")
        self.assert_refused("adapter's command after it", "check", "--")
        self.assert_refused("not expected", "corpus", "list", "--", name)
        self.assertEqual(self.output("read", name, "--delimiter=--count"), b"a\nb\n")
        self.assertEqual(self.output("read", name, "--delimiter", "--"), b"a\ncountb\n")
        self.assertEqual(self.output("read", name, "--count", "--jobs", 2, "--jobs=2"), b"1\n")

    def test_stray_quotes(self):
        name = self.write("t", b'id,item\n1,5" disk\n2,cable\n3,8" disk\n4,fan\n')
        for command, *how in [
            ["read", "--count"],
            ["read", "--jobs", 2, "--split-size", 3],
            ["read", "--skip-header", 2],
            ["explain"],
            ["explain", "--json"],
        ]:
            pattern = "t: .*quote stands inside a field at offset 11.*--quotes-anywhere"
            self.assert_refused(pattern, command, name, "--quote", '"', *how)
            self.output(command, name, "--quote", '"', "--quotes-anywhere", *how)

    def test_containers_are_named(self):
        def tar(form):
            archive = io.BytesIO()
            with tarfile.open(fileobj=archive, mode="w", format=form) as writer:
                writer.addfile(tarfile.TarInfo("empty"))
            return archive.getvalue()

        for name, content, pattern in [
            ("t", tar(tarfile.GNU_FORMAT), "a tar archive"),
            ("t.gz", gzip.compress(tar(tarfile.PAX_FORMAT)), "inside its gzip.*a tar archive"),
            ("t.bz2", bz2.compress(tar(tarfile.USTAR_FORMAT)), "inside its bzip2.*a tar archive"),
            ("t.gz", gzip.compress(gzip.compress(b"a")), "more compressed data, in gzip"),
            ("t.gz", gzip.compress(zlib.compress(numbered_lines(9999))), "in deflate"),
            ("t.bz2", bz2.compress(lzma.compress(b"a")), "xz"),
            ("t", lzma.compress(b"a", lzma.FORMAT_ALONE), "lzma"),
            ("t.br", b"\x0b\0\x80a\x03", "Brotli"),
            ("t", b"PAR1\x15\x04\x15\x10", "Parquet"),
            ("t", b"Obj\x01\x04\x14avro.codec\x08null\0", "Avro"),
            ("t", b"ORC\x11\0\0\n\x06", "ORC"),
            ("t", b"SEQ\x06\x19org.apache", "SequenceFile"),
        ]:
            self.write(name, content)
            self.assertEqual(self.assert_refused(f"{name}: .*{pattern}", "read", name), b"")
            hatch = ["--encoding", "bytes"] if name.endswith(("gz", "bz2")) else ["--codec", "none"]
            self.output("read", name, *hatch)
        twice = gzip.compress(gzip.compress(b"a"))
        self.assert_refused("more compressed", "read", "-", "--codec", "gzip", stdin=twice)

    def test_text_is_not_taken_for_a_container(self):
        for text in [b"ORCHARD\x01x\x02y\n", b"PAR1,2\n", b"07070,x\n", b"0" * 999 + b"\n"]:
            self.assertEqual(self.output("read", self.write("hosts.com.br", text)), text)

    def test_folders_that_would_read_wrongly(self):
        self.write("hidden/day=1/_part", b"a\n")
        (self.folder / "pipes").mkdir()
        self.assertEqual(self.output("read", "--count", "pipes"), b"0\n")
        os.mkfifo(self.folder / "pipes/fifo")
        for command in ["read", "splits"]:
            self.assert_refused("hidden: all its files.*day=1/_part", command, "hidden")
            self.assert_refused("pipes/fifo.*only regular files", command, "pipes")

    def test_mislabelled_files_are_refused(self):
        lines = numbered_lines(50_000)
        for name, content, pattern in [
            ("t", gzip.compress(b"a"), "--codec gzip"),
            ("t.gz", bz2.compress(b"a"), "--codec bzip2"),
            ("t.txt", zlib.compress(lines), "--codec deflate"),
            ("t.txt", b"\0\0\0\2\0\0\0\4\2\4a\n", "--codec snappy"),
            ("t.xz", b"\xfd7zXZ\0", "xz.*--codec"),
            ("t.txt", "a".encode("utf-32"), "UTF-32.*--encoding"),
            *(
                (f"t.{suffix}", THREE_LINES, "--codec")
                for suffix in ["gz", "bz2", "zst", "deflate", "snappy", "lz4"]
            ),
        ]:
            self.write(name, content)
            for command in [["read"], ["splits"], ["explain"], ["check", "--file"]]:
                self.assertEqual(self.assert_refused(f"{name}: .*{pattern}", *command, name), b"")

    def test_damage_is_an_error_at_every_split_size(self):
        streams = bz2.compress(b"a\nb") + bz2.compress(b"c\nd\n")
        flipped = bytearray(streams)
        flipped[-20] ^= 1
        for name, content, flags, cause in [
            ("t.bz2", streams[:-1], [], "truncated"),
            ("t.bz2", streams + b"junk", [], "trailing garbage"),
            ("t.bz2", flipped, [], "corrupt|truncated"),
            ("t.gz", gzip.compress(b"a\n")[:-1], [], "truncated"),
            ("t.gz", b"", [], "truncated"),
            ("t", b'a\n"b\nc\n', ["--quote", '"'], "a quote never closes"),
            ("t", b"abcde", ["--record-length", 2], "only 1 of 2 bytes"),
            ("t", b"\xff\xfea\0b", [], "half a UTF-16 unit"),
        ]:
            self.write(name, content)
            for size in range(1, len(content) + 2, 1 + len(content) // 12):
                pattern = rf"{name}: .*({cause}).* offset \d+"
                self.assert_refused(pattern, "read", name, *flags, "--split-size", size)

    def test_jobs_print_the_same_before_an_error(self):
        content = numbered_lines(100_000)
        name = self.write("t", content + b"x" * 99 + b"\n" + content)
        for jobs in [1, 4]:
            flags = ["--jobs", jobs, "--max-record-size", 50]
            self.assertTrue(
                self.assert_refused(f"offset {len(content)}", "read", name, *flags) == content
            )

    def test_a_file_that_shrinks(self):
        name = self.write("t", b"0123456789\n" * MIB)
        with self.start("read", name) as process:
            process.stdout.read(1)  # It now waits for the pipe, far from the file's end.
            os.truncate(self.folder / name, 5 * MIB)
            _, told = process.communicate()
        self.assertEqual(process.returncode, 2)
        self.assertRegex(told.decode(), f"t: the file shrank .* offset {5 * MIB}")

    def test_the_output_is_not_read_back(self):
        self.write("d/a", b"a")
        with open(self.folder / "d/out", "wb") as out:
            self.assert_refused("d/out: this input is also the output", "read", "d", stdout=out)

    def test_a_full_disk(self):
        with open("/dev/full", "wb") as full:
            self.assert_refused("standard output", "read", self.write("t", b"a"), stdout=full)


class Splits(CommandTest):
    def test_plans(self):
        name = self.write("t", THREE_LINES)
        for flags, ranges in [
            ([], [(0, 49)]),
            (["--split-size", 20], [(0, 20), (20, 20), (40, 9)]),
            (["--split-size", 45], [(0, 49)]),
            (["--min-size", 30, "--max-size", 5], [(0, 30), (30, 19)]),
            (["--block-size", 40], [(0, 40), (40, 9)]),
            (["--lines-per-split", 2], [(0, 33), (33, 15)]),
        ]:
            lines = "".join(f"{start}\t{length}\tt\n" for start, length in ranges)
            self.assertEqual(self.output("splits", name, *flags).decode(), lines)

    def test_names_stay_text(self):
        name = self.write('d/a\n"\x1b', b"")
        self.assertEqual(self.output("splits", "d"), b'0\t0\td/a\\n"\\x1b\n')
        plan = json.loads(self.output("splits", "d", "--json"))
        self.assertEqual(plan, {"splits": [{"path": name, "start": 0, "length": 0}]})

    def test_printable_names_can_be_used(self):
        for name, shown in [
            ("données 表\U0001f600.txt", "données 表\U0001f600.txt"),
            ("é\x9b\u202e\udcc3é", r"é\xc2\x9b\xe2\x80\xae\xc3é"),
        ]:
            self.assertEqual(
                self.output("splits", self.write(name, b"")).decode(), f"0\t0\t{shown}\n"
            )


class Explain(CommandTest):
    def test_each_cut_is_placed(self):
        inside, before, between = (
            "inside the record",
            "before the terminator",
            "inside the terminator",
        )
        starts, left_out = "where a record starts", "in bytes that are left out"
        for content, flags, places in [
            (b"ab\r\nc", [], [inside, before, between, starts]),
            (b"\xef\xbb\xbfa\nb", [], [inside, inside, inside, before, starts]),
            (b"=v\nk\n", ["--separator", "="], [inside, before, starts, before]),
            (b"a<>b", ["--delimiter", "<>"], [before, between, starts]),
            (b"abcd", ["--record-length", 2], [inside, starts, inside]),
            (b"h\na", ["--skip-header", 1], [left_out, starts]),
            (b"xx\na", ["--max-line-length", 3], [left_out, left_out, starts]),
            (b"\xff\xfea\0\n\0", [], [inside, inside, inside, before, between]),
        ]:
            drawn = self.output("explain", self.write("t", content), "--split-size", 1, *flags)
            found = re.findall(r"cut at \d+, (.*?)(?: of the record)?(?: at \d+)?:", drawn.decode())
            self.assertEqual(found, places, content)

    def test_a_large_file_shows_only_the_cuts(self):
        name = self.write("t", b"\x1b" * MIB + b"\n" + numbered_lines(200_000))
        drawn = self.output("explain", name, "--split-size", "1MiB").decode()
        self.assertLess(len(drawn), 2000)
        self.assertNotIn("\x1b", drawn)
        counts = re.findall(r"reads ([\d,]+) record", drawn)
        self.assertEqual(sum(int(count.replace(",", "")) for count in counts), 200_001)
        self.assertIn('"line 199999"', drawn)

    def test_json_agrees_with_hadoop(self):
        for line in CASES.read_text().splitlines()[::10]:
            case = json.loads(line)
            flags = [
                "--codec",
                case["codec"],
                "--encoding",
                "bytes",
                "--split-size",
                case.get("split_size", 1),
            ]
            for option, value in case["options"].items():
                if isinstance(value, str):
                    value = re.sub("..", r"\\x\g<0>", value)
                flags += ["--" + option.removesuffix("_hex").replace("_", "-"), value]
            name = self.write("t", bytes.fromhex(case["file_hex"]))
            splits = json.loads(self.output("explain", name, "--json", *flags))["splits"]
            if not case.get("any_plan"):
                self.assertEqual(self.project(splits, case["splits"]), case["splits"], line)

    def project(self, given, recorded):
        """Leaves out of `given` the fields that were not recorded."""
        if isinstance(recorded, dict):
            return {key: self.project(given[key], recorded[key]) for key in recorded}
        if isinstance(recorded, list):
            return [self.project(*pair) for pair in zip(given, recorded, strict=True)]
        return given


class Help(CommandTest):
    def test_version(self):
        self.assertRegex(self.output("--version"), rb"\Asplitcheck \d+\.\d+\.\d+\n\Z")

    def test_every_subcommand_has_an_example(self):
        listed = self.output("--help").decode().partition("Subcommands:")[2]
        names = re.findall(r"^  (\w+)  ", listed, re.MULTILINE)
        self.assertLessEqual({"check", "read", "splits", "explain"}, set(names))
        for name in names:
            self.assertRegex(
                self.output(name, "--help").decode(), f"Example:\n  .*splitcheck {name}"
            )


if __name__ == "__main__":
    unittest.main()
