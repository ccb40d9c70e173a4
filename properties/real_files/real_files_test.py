"""`check --file` of text, on faulty readers and scripted adapters."""

import bz2
import gzip
import json
import os
import random
import signal
import subprocess
import time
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


def numbers(count):
    return b"".join(b"%d\n" % number for number in range(count))


DROPS_COMMENTS = """
def lines(self, *split):
    return [(at, line) for at, line in super().lines(*split) if not line.startswith(b"#")]
"""


class Verdicts(CommandTest):
    def check_file(self, content, *words, status):
        (self.folder / "real.txt").write_bytes(content)
        return self.report("check", "--file", "real.txt", *words, status=status)

    def refusal(self, content, *words):
        (self.folder / "real.txt").write_bytes(content)
        return self.run_command("check", "--file", "real.txt", *words, status=2).stderr

    def kinds(self, report):
        return [(failure["kind"], failure["oracle"]) for failure in report["failures"]]

    def known(self, **conditions):
        rule = {"name": "old", "reason": "reported"} | conditions
        (self.folder / "known.json").write_text(json.dumps({"format": 1, "rules": [rule]}))
        return ["--known", "known.json"]

    def test_a_reading_in_which_the_model_stops_early_excuses_nothing(self):
        stops = """
        def load(self, request):
            return super().load(request).partition(b'x","')[0]
        """
        words = ["--quote", '"', "--split-size", 6, *self.adapter(stops, options=["quote"])]
        report = self.check_file(b'one\ntwo\nx","\nsix\nten\n', *words, status=1)
        self.assertIn(("lost", "model"), self.kinds(report))

    def test_a_file_that_is_valid_only_if_a_quote_inside_a_field_is_data(self):
        for quote in "\"'":
            readings = {"readings": {"quote_opens_only_a_field": True}}
            for dialect in ({}, readings):
                content = f"a\n5{quote} disk\nb\nc\n".encode()
                adapter = self.adapter(options=["quote"], dialect=dialect)
                self.check_file(content, "--quote", quote, "--split-size", 3, *adapter, status=0)
            adapter = self.adapter(LOSES_A_LINE, options=["quote"], dialect=readings)
            report = self.check_file(
                content, "--quote", quote, "--split-size", 2, *adapter, status=1
            )
            self.assertEqual(self.kinds(report), [("lost", "unsplit")])

    def test_a_known_failure_hides_no_other(self):
        rule = [*self.known(content=r"(^|\n)#"), "--split-size", 903]
        content = b"#c\n" + b"".join(b"row %04d\n" % row for row in range(1000))
        self.check_file(content, *rule, *self.adapter(DROPS_COMMENTS), status=0)
        # The second file has a comment beside every cut, which the rule matches by chance.
        for file in (content, b"#c\n" + b"row 0000\nrow 0001\nrow 0002\n#comment\n" * 250):
            report = self.check_file(
                file, *rule, *self.adapter(DROPS_COMMENTS + LOSES_A_LINE), status=1
            )
            self.assertEqual(self.kinds(report), [("lost", "unsplit")])

    def test_known_failures_must_account_for_all_that_is_lost(self):
        rule = [*self.known(kind="lost", content=r"\n"), "--split-size", 3000]
        content = b"ab\n" * 4000
        report = self.check_file(content, *rule, *self.adapter(LOSES_A_LINE), status=0)
        self.assertGreater(report["known"][0]["matches"], 0)
        adapter = self.adapter(LOSES_A_LINE.rstrip() + "[: 900 if start else None]")
        (failure,) = self.check_file(content, *rule, *adapter, status=1)["failures"]
        self.assertIn("known failures account for only part", failure["origin"])

    def test_a_finding_with_no_case_obeys_the_known_failures(self):
        adapter = self.adapter("""
            def answer(self, request):
                if request["path"].endswith("real.txt") and len(request["ranges"]) == 2:
                    return {"error": "two"}
                return super().answer(request)
            """)
        (failure,) = self.check_file(numbers(50), *adapter, status=1)["failures"]
        self.assertFalse(failure["has_case"])
        self.check_file(numbers(50), *self.known(error="two"), *adapter, status=0)

    def test_order_is_checked_or_said_not_to_be(self):
        reverses = """
        def read(self, data, start, end):
            return super().read(data, start, end)[:: -1 if start > 99 else 1]
        def answer(self, request):
            import zlib
            reply = super().answer(request)
            if not request.get("digests"):
                return reply
            sums = [sum(map(zlib.crc32, map(bytes.fromhex, one))) for one in reply["splits"]]
            return {"digests": list(zip(map(len, reply["splits"]), sums))}
        """
        size = ["--split-size", 1000]
        report = self.check_file(numbers(3000), *size, *self.adapter(reverses), status=1)
        self.assertEqual(self.kinds(report), [("reordered", "unsplit")])
        report = self.check_file(
            numbers(3000), *size, *self.adapter(reverses, digests=True), status=0
        )
        self.assertRegex(str(report["not_searched"]), "order of the records was not checked")
        self.check_file(numbers(3000), *size, *self.adapter(reverses, ordered=False), status=0)

    def test_a_reader_that_is_wrong_unsplit_is_not_the_standard(self):
        report = self.check_file(numbers(10_000), "--reader", "one-batch-only", status=1)
        self.assertEqual(self.kinds(report), [("lost", "model")])
        self.assertIn("where the file has 10,000 records", report["failures"][0]["origin"])

    def test_excerpts_alone_are_no_pass(self):
        adapter = self.adapter("""
            def answer(self, request):
                large = len(self.load(request)) > 2000
                return {"refused": "large"} if large else super().answer(request)
            """)
        report = self.check_file(numbers(3000), *adapter, status=4)
        self.assertIn("refused every split read of the whole file", report["why"])

    def test_a_record_over_the_limit(self):
        self.assertIn("--max-record-size", self.refusal(b"a\nlong\n", "--max-record-size", 3))
        self.check_file(b"a\nlong\n", "--max-record-size", 4, status=0)

    def test_a_file_that_changes_is_not_the_readers_fault(self):
        for change in ('open(path, "ab").write(b"more\\n")', "os.remove(path)"):
            adapter = self.adapter(f"""
                def load(self, request):
                    data, path = super().load(request), request["path"]
                    if path.endswith("real.txt"):
                        {change}
                    return data
                """)
            self.assertIn("the file changed", self.refusal(numbers(100), *adapter))

    def check_with_file_limit(self, blocks, flags):
        script = f'trap "" XFSZ; ulimit -f {blocks}; exec "$0" check {flags}'
        return subprocess.run(
            ["sh", "-c", script, COMMAND],
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            check=False,
        )

    def test_a_search_names_a_full_temporary_folder_too(self):
        done = self.check_with_file_limit(2, "--reader gnu-split")
        self.assertEqual(done.returncode, 3)
        self.assertIn(b"cannot write a file under TMPDIR", done.stderr)

    def test_a_small_file_is_not_read_in_blocks_shorter_than_a_record(self):
        (self.folder / "rows.txt").write_text("a row of some length\n" * 300)
        report = self.report("check", "--file", "rows.txt", "--reader", "right-hidden", status=0)
        self.assertIn("shorter than a record", str(report["not_searched"]))
        report = self.report("check", "--file", "rows.txt", "--reader", "right-by-size", status=0)
        self.assertNotIn("shorter than a record", str(report["not_searched"]))

    def test_a_full_temporary_folder_is_named(self):
        (self.folder / "real.gz").write_bytes(gzip.compress(numbers(100_000)))
        done = self.check_with_file_limit(100, "--file real.gz")
        self.assertEqual(done.returncode, 3)
        self.assertIn(b"cannot be written under TMPDIR", done.stderr)
        (self.folder / "needs a link.txt").write_bytes(numbers(10))
        self.env["TMPDIR"] = str(self.folder / "missing")
        done = self.run_command("check", "--file", "needs a link.txt", status=3)
        self.assertIn("cannot be written under TMPDIR", done.stderr)


class LargeReplies(CommandTest):
    def run_and_measure(self, *words):
        """The exit status, the output and the peak memory in MiB, of the command or any child."""
        with subprocess.Popen(
            [COMMAND, *map(str, words)],
            cwd=self.folder,
            # A sanitizer would hold on to freed memory.
            env=self.env | {"ASAN_OPTIONS": "quarantine_size_mb=0"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as run:
            output = run.stdout.read().decode()
            _, status, usage = os.wait4(run.pid, 0)
        return os.waitstatus_to_exitcode(status), output, usage.ru_maxrss >> 10

    def setUp(self):
        super().setUp()
        with (self.folder / "large.txt").open("wb") as file:
            for _ in range(140):
                file.write((b"x" * 65535 + b"\n") * 16)

    def test_a_command_that_prints_all_of_a_large_file(self):
        check = ["check", "--file", "large.txt", "--split-size", "70MiB", "--cmd"]
        status, _, peak = self.run_and_measure(*check, "split -n l/{k}/{n} {path}")
        self.assertEqual(status, 0)
        self.assertLess(peak, 60)

    def test_an_adapter_whose_reply_is_over_256_mib(self):
        adapter = self.adapter("""
            def answer(self, request):
                return request if request["path"].endswith("large.txt") else super().answer(request)
            def say(self, message):
                if "path" not in message:
                    return super().say(message)
                out, record = sys.stdout.buffer, b'"' + b"78" * 65535 + b'"'
                out.write(b'{"records":[' + record)
                for _ in range(message["ranges"][0][1] // 65536 - 1):
                    out.write(b"," + record)
                out.write(b"]}\\n")
                out.flush()
            """)
        words = ["check", "--file", "large.txt", "--split-size", "70MiB", *adapter]
        status, _, peak = self.run_and_measure(*words)
        self.assertEqual(status, 0)
        self.assertLess(peak, 60)

    def test_a_reply_of_very_many_records_is_refused(self):
        adapter = self.adapter("""
            def encode(self, message):
                many = b'{"records":[' + b'"",' * 11_000_000 + b'""]}\\n'
                return super().encode(message) if "protocol" in message else many
            """)
        status, output, peak = self.run_and_measure("check", *adapter)
        self.assertEqual(status, 3)
        self.assertIn("over the limit of 10 million records", output)
        self.assertLess(peak, 200)

    def test_an_interrupt_ends_a_long_read(self):
        with (self.folder / "large.txt").open("r+b") as file:
            file.truncate(1 << 40)
        words = [COMMAND, "check", "--file", "large.txt", "--record-length", "64KiB"]
        with subprocess.Popen(words, cwd=self.folder, env=self.env, stdout=subprocess.PIPE) as run:
            while "large.txt" not in Path(f"/proc/{run.pid}/maps").read_text():
                time.sleep(0.01)
            run.send_signal(signal.SIGINT)
            self.assertIn(b"INCOMPLETE", run.communicate(timeout=30)[0])
        self.assertEqual(run.returncode, 130)


if __name__ == "__main__":
    unittest.main()
