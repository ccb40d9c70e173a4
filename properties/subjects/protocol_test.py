"""Adapter protocol 1, from the adapter's side."""

import json
import sys
import unittest
from pathlib import Path

from properties.subjects.test_support import LOSES_A_LINE, CommandTest

EXAMPLES = Path("examples").resolve()

HIDES_SPLITS = """
def answer(self, request):
    return {"records": sum(super().answer(request)["splits"], [])}
"""


class Drives(CommandTest):
    def test_right_readers_pass_and_faulty_ones_shrink(self):
        for drive in ("ranges", "size", "count"):
            for extra in ("", HIDES_SPLITS):
                with self.subTest(drive=drive, hidden=bool(extra)):
                    report = self.check(*self.adapter(extra, drive=drive), status=0)
                    self.assertEqual(report["unverified_cases"] > 0, bool(extra))
                    self.assertTrue(all(drive in request for request in self.requests()))
                    faulty = self.adapter(LOSES_A_LINE + extra, drive=drive)
                    [failure] = self.check("--first", *faulty, status=1)["failures"]
                    self.assertEqual(failure["kind"], "lost")
                    self.assertEqual(len(failure["content_hex"]), 4)

    def test_the_examples(self):
        self.check("--", sys.executable, EXAMPLES / "adapter.py", status=0)
        self.check("--first", "--", sys.executable, EXAMPLES / "faulty_adapter.py", status=1)

    def test_a_reader_that_never_splits_or_always_refuses_is_untested(self):
        one_split = self.adapter("def plan(self, request, size): return [(0, size)]", drive="size")
        self.assertEqual(self.check(*one_split, status=4)["verdict"], "untested")
        report = self.check(
            *self.adapter("def answer(self, _): return {'refused': 'no'}"), status=4
        )
        self.assertEqual(report["refusals"], {"no": report["cases"]})

    def test_probe_names_the_dialect_and_the_owner(self):
        probed = self.report("probe", *self.adapter(), status=0)
        self.assertEqual(probed["owner"], "later")
        self.assertEqual(probed["dialect"]["line_ends"], ["lf"])
        self.check(*self.adapter(dialect=probed["dialect"]), status=0)
        self.assertEqual(self.report("probe", status=0)["owner"], "earlier")


class OptionalFields(CommandTest):
    def replay(self, adapter, status, **case):
        case = {"content": "a\\nb\\nc\\n", "cuts": [3]} | case
        return self.report("replay", self.case_file(**case), *adapter, status=status)

    def test_nothing_is_asked_that_was_not_declared(self):
        self.check(*self.adapter(), status=0, cases=300)
        for request in self.requests():
            self.assertEqual(set(request), {"path", "options", "ranges"})
            self.assertEqual(request["options"], {})
            self.assertTrue(request["path"].endswith(".txt"))

    def test_each_option_arrives_in_its_form_and_must_be_obeyed(self):
        for name, value, sent, content in (
            ("delimiter", "<>", "3c3e", "a<>b"),
            ("escape", "^", "5e", "a^\\nb"),
            ("quote", "'", "27", "'a\\nb'"),
            ("separator", "=", "3d", "a=b\\nc"),
            ("skip_header", 1, 1, "a\\nb\\n"),
            ("record_length", 2, 2, "abcd"),
            ("max_line_length", 2, 2, "abc\\n"),
            ("encoding", "utf-16le", "utf-16le", "a\\x00\\n\\x00b\\x00"),
        ):
            with self.subTest(name):
                self.replay(self.adapter(options=[name]), 1, options={name: value}, content=content)
                self.assertEqual(self.requests()[-1]["options"], {name: sent})

    def test_a_pinned_option_is_in_every_case(self):
        adapter = self.adapter(options=["buffer_size", "lines_per_split"])
        self.check("--option", "buffer_size=7", *adapter, status=0, cases=200)
        searched = [request["options"] for request in self.requests()[-100:]]
        self.assertEqual({options["buffer_size"] for options in searched}, {7})
        self.assertTrue(any("lines_per_split" in options for options in searched))
        self.check("--option", "delimiter=", *self.adapter(options=["delimiter"]), status=0)
        self.assertFalse(any(request["options"] for request in self.requests()))
        refused = self.run_command("check", "--option", "quote=x", *adapter, status=2)
        self.assertIn("does not declare quote", refused.stderr)

    def test_codecs(self):
        gunzips = """
        def answer(self, request):
            import gzip
            if not request["path"].endswith(".gz"):
                return super().answer(request)
            data = gzip.decompress(self.load(request))
            whole = [record.hex() for record in self.read(data, 0, len(data))]
            return {"splits": [[] if start else whole for start, _ in request["ranges"]]}
        """
        self.check(*self.adapter(gunzips, codecs=["gzip"]), status=0, cases=200)
        self.assertTrue(any(request["path"].endswith(".gz") for request in self.requests()))
        self.replay(self.adapter(codecs=["gzip"]), 1, options={"codec": "gzip"})

    def test_a_declared_dialect_is_not_probed(self):
        report = self.check("--first", *self.adapter(dialect={"terminator": "keep"}), status=1)
        self.assertEqual(report["failures"][0]["oracle"], "model")

    def test_ordered(self):
        backwards = "def read(self, *split): return super().read(*split)[::-1]"
        self.check(*self.adapter(backwards, ordered=False), status=0)
        self.assertEqual(
            self.replay(self.adapter(backwards), 1)["failures"][0]["kind"], "reordered"
        )

    def test_huge_files(self):
        maps = """
        def load(self, request):
            import mmap
            with open(request["path"], "rb") as file:
                size = os.fstat(file.fileno()).st_size
                return size and mmap.mmap(file.fileno(), size, prot=mmap.PROT_READ) or b""
        """
        wraps = """
        def plan(self, request, size):
            return [(start, end % 2**32) for start, end in super().plan(request, size)]
        """
        case = {"content": "a\\nb\\nc\\nd\\n", "hole": {"at": 2, "length": 2**32}, "cuts": [6]}
        self.replay(self.adapter(maps, huge_files=True), 0, **case)
        report = self.replay(self.adapter(maps + wraps, huge_files=True), 1, **case)
        self.assertEqual(report["failures"][0]["oracle"], "hole")
        self.assertEqual(self.replay(self.adapter(), 4, **case)["skipped"], 1)

    def test_offsets(self):
        template = """
        def answer(self, request):
            data = self.load(request)
            offsets = [[at - {} for at, _ in self.lines(data, start, end)]
                       for start, end in self.plan(request, len(data))]
            return super().answer(request) | {{"offsets": offsets}}
        """
        self.check(*self.adapter(template.format("0"), offsets=True), status=0)
        report = self.replay(self.adapter(template.format("start"), offsets=True), 1)
        self.assertEqual(report["failures"][0]["oracle"], "offsets")
        self.replay(self.adapter(template.format("start")), 0)

    def test_rows(self):
        fields = """
        def answer(self, request):
            return {"splits": [[[field.hex() for field in bytes.fromhex(line).split(b",")][:%d]
                                for line in split] for split in super().answer(request)["splits"]]}
        """
        case = {"content": "a,b\\nc,d\\n"}
        self.replay(self.adapter(fields % 2, dialect={"rows": True}), 0, **case)
        self.assertEqual(self.requests()[-1]["columns"], 2)
        self.replay(self.adapter(fields % 1, dialect={"rows": True}), 1, **case)

    def test_disturbances_arrive_as_fields_of_the_request(self):
        for flag, case, sent in (
            ("past_end", {"overshoot": 10}, {"ranges": [[0, 3], [3, 13]]}),
            ("short_reads", {"read_sizes": [1, 2]}, None),
            ("resume", {"resume_after": 1}, None),
            ("dynamic_split", {"dynamic_split": {"after": 1, "at": 2}}, None),
        ):
            with self.subTest(flag):
                self.replay(self.adapter(**{flag: True}), 0, **case)
                request = self.requests()[-1]
                self.assertEqual(request | (sent or case), request)

    def test_batches_find_the_request_that_crashed(self):
        self.check(*self.adapter(batch=16), status=0)
        self.assertIn('{"batch":[', self.log.read_text())
        crashes = """
        def read(self, data, start, end):
            if start and b"\\r\\r" in data:
                os._exit(7)
            return super().read(data, start, end)
        """
        report = self.check("--first", *self.adapter(crashes, batch=16), status=1, cases=500)
        self.assertEqual(report["failures"][0]["content_hex"], "0d0d")

    def test_digests_stand_for_the_records_of_a_large_file(self):
        digests = """
        def answer(self, request):
            import zlib
            splits = super().answer(request)["splits"]
            if not request.get("digests"):
                return {"splits": splits}
            return {"digests": [[len(split), sum(zlib.crc32(bytes.fromhex(x)) for x in split)]
                                for split in splits]}
        """
        size = 1 << 20
        large = self.folder / "large.txt"
        large.write_bytes(b"".join(b"%d\n" % n + b"x" * (size - 3) + b"\n" for n in range(10)) * 4)
        words = ("check", "--file", large, "--split-size", 16 * size)
        self.run_command(*words, *self.adapter(digests, digests=True), status=0)
        self.assertTrue(any(request.get("digests") for request in self.requests()))


class AsLanguagesWriteIt(CommandTest):
    def test_harmless_differences_change_nothing(self):
        def outcome(methods="", **hello):
            report = self.check("--first", *self.adapter(LOSES_A_LINE + methods, **hello), status=1)
            return report["failures"][0]["input"], report["cases"], report["dialect"]

        encode = "def encode(self, message): return "
        answer = "def answer(self, request): return "
        clean = outcome()
        for name, methods in {
            "CRLF": encode + r"super().encode(message)[:-1] + b'\r\n'",
            "blank lines": encode + r"b'\n \r\n' + super().encode(message) + b'\n'",
            "BOM": encode + r"b'\xef\xbb\xbf' * ('name' in message) + super().encode(message)",
            "unknown fields": encode + "super().encode({'later': [{'x': 1}]} | message)",
            "upper-case hex": answer + "{'splits': [[record.upper() for record in split]"
            " for split in super().answer(request)['splits']]}",
            "null for an empty list": answer
            + "{'splits': [split or None for split in super().answer(request)['splits']]}",
            "unused fields": answer + "super().answer(request) | {'error': '', 'refused': None}",
            "a noisy standard error": answer
            + "(sys.stderr.write('x' * 100000), super().answer(request))[1]",
        }.items():
            with self.subTest(name):
                self.assertEqual(outcome(methods), clean)
        self.assertEqual(outcome(options=None, dialect={"bom": None}, later=1), clean)

    def test_an_error_may_quote_any_bytes(self):
        for quoted in (rb"\udc80", b"\xff"):
            fails = f"""
            def say(self, message):
                os.write(1, self.encode(message) if "name" in message else
                            b'{{"error": "bad %s"}}\\n' % {quoted!r})
            """
            [failure] = self.check(
                "--first", *self.adapter(fails, dialect={"bom": "keep"}), status=1
            )["failures"]
            self.assertEqual((failure["kind"], failure["message"]), ("error", "bad ?"))


class Broken(CommandTest):
    def assert_broken(self, adapter, *phrases):
        done = self.run_command("check", "--json", *adapter, status=3)
        self.assertEqual(json.loads(done.stdout)["verdict"], "broken")
        for phrase in phrases:
            self.assertIn(phrase, done.stderr)

    def test_no_hello(self):
        self.assert_broken(["--", "./missing"], "cannot run ./missing")
        dies = ["--", "sh", "-c", "echo no such module >&2; exit 9"]
        self.assert_broken(dies, "never said hello", "status 9", "no such module")
        self.run_command("probe", *dies, status=3)
        self.run_command("replay", self.case_file(content="a", cuts=[]), *dies, status=3)

    def test_a_wrong_hello(self):
        banner = ["--", "sh", "-c", r"echo why >&2; printf 'Welcome\033[2J\n'; cat"]
        self.assert_broken(banner, r"Welcome\x1b[2J", "why")
        self.assert_broken(self.adapter(protocol=2), "only protocol 1")
        self.assert_broken(self.adapter(drive="range"), "not one of ranges, size, count")
        self.assert_broken(self.adapter(dialect={"bom": "drop"}), "not one of strip, keep")

    def test_a_wrong_reply(self):
        for line, why in {
            "DEBUG opening": "not valid JSON",
            "{}": "none of splits",
            '{"splits": []}': "0 splits for 1 ranges",
            '{"splits": [["text"]]}': "not hex",
            '{"splits": [[97]]}': "wrong type",
            '{"splits": [["61"]], "offsets": [[]]}': "one offset for each record",
        }.items():
            with self.subTest(line):
                says = f"""
                def answer(self, request):
                    print("last words", file=sys.stderr)
                    print({line!r}, flush=True)
                    sys.stdin.read()
                    os._exit(0)
                """
                self.assert_broken(self.adapter(says, offsets=True), line, why, "last words")

    def test_two_replies_to_one_request(self):
        twice = "def encode(self, m): return super().encode(m) * (1 if 'name' in m else 2)"
        self.assert_broken(self.adapter(twice), "nothing was asked")

    def test_a_reply_that_is_held_back_is_not_a_hang(self):
        unflushed = """
        def say(self, message):
            sys.stdout.buffer.write(self.encode(message))
            if "name" in message:
                sys.stdout.flush()
        """
        self.env.pop("PYTHONUNBUFFERED", None)
        self.assert_broken(["--timeout", "0.3s", *self.adapter(unflushed)], "flushed?")
        no_line_end = "def encode(self, m): return super().encode(m)[: None if 'name' in m else -1]"
        self.assert_broken(["--timeout", "0.3s", *self.adapter(no_line_end)], "no line end")

    def test_a_reply_over_the_limit(self):
        endless = """
        def answer(self, request):
            while True:
                os.write(1, b"6" * 65536)
        """
        done = self.run_command("check", "--timeout", "60s", *self.adapter(endless), status=3)
        self.assertIn("limit of 256 MiB", done.stderr)


if __name__ == "__main__":
    unittest.main()
