"""What the probe and the checker hold a reader to, through an adapter."""

import json
import sys
import unittest

from properties.subjects.test_support import CommandTest

SCRIPT = """
import csv, io, json, os, re, sys
csv.field_size_limit(1 << 30)
def lines(data):
    return [(m.start(), m[1]) for m in re.finditer(rb"([^\\n]*)\\n?", data) if m[0]]
def rows(data, **keywords):
    text = io.StringIO(data.decode(), newline="")
    return [(0, row) for row in csv.reader(text, **keywords) if row]
def spell(record):
    return record.hex() if isinstance(record, bytes) else [field.encode().hex() for field in record]
print(json.dumps({"protocol": 1, "drive": "ranges", **HELLO}), flush=True)
for request in map(json.loads, sys.stdin):
    data = open(request["path"], "rb").read()
    try:
        found = RECORDS
    except ValueError as error:
        print(json.dumps({"error": str(error)}), flush=True)
        continue
    splits = [[spell(r) for at, r in found if a <= at < a + n] for a, n in request["ranges"]]
    print(json.dumps({"splits": splits}), flush=True)
"""
ROWS = {"rows": True, "bytes": "text"}


class Oracles(CommandTest):
    def reader(self, records, **hello):
        """An adapter whose records, with their offsets, are this expression of `data`."""
        script = SCRIPT.replace("RECORDS", records).replace("HELLO", repr(hello))
        return ["--", sys.executable, "-c", script]

    def search(self, reader, status):
        return self.report("check", "--seed", 1, "--cases", 400, *reader, status=status)

    def replay(self, case, reader, status):
        (self.folder / "case.json").write_text(json.dumps(case))
        return self.report("replay", "case.json", *reader, status=status)

    def test_the_probe_finds_every_documented_dialect(self):
        universal = r"[(m.start(), m[1] + b'\n' * bool(m[2])) for m in re.finditer(rb'([^\r\n]*)(\r\n|\r|\n|\Z)', data) if m[0]]"  # noqa: E501
        self.assertEqual(self.search(self.reader(universal), 0)["dialect"]["terminator"], "lf")
        blank = r"[(at, x) for at, x in lines(data) if x.strip(b' \t')]"
        self.assertEqual(self.search(self.reader(blank), 0)["dialect"]["empty_lines"], "drop_blank")

    def test_a_reader_of_another_format_is_not_accused_unless_it_declares_a_dialect(self):
        for records, kind in ("[]", "lost"), ("json.loads(data)", "error"):
            for command in "check", "probe":
                done = self.run_command(command, *self.reader(records), status=4)
                self.assertRegex(done.stdout + done.stderr, "(?s)does not read lines.*--grammar")
            report = self.search(self.reader(records, dialect={"bom": "keep"}), 1)
            self.assertIn(kind, [failure["kind"] for failure in report["failures"]])

    def test_quotes_are_searched_if_a_reader_of_rows_takes_them(self):
        self.assertTrue(
            self.search(self.reader("rows(data)", dialect=ROWS), 0)["dialect"]["quotes"]
        )
        faulty = self.reader("rows(data, doublequote=False)", dialect=ROWS)
        self.assertIn(b'""', bytes.fromhex(self.search(faulty, 1)["failures"][0]["content_hex"]))
        plain = self.reader("rows(data, quoting=csv.QUOTE_NONE)", dialect=ROWS)
        self.assertFalse(self.search(plain, 0)["dialect"]["quotes"])

    def test_rows_may_have_another_quote(self):
        records = "rows(data, quotechar=chr(int(request['options'].get('quote', '22'), 16)))"
        reader = self.reader(records, dialect=ROWS, options=["quote"])
        case = {"format": 1, "content": "'a,''b',c\"\\n", "options": {"quote": "'"}, "cuts": [2]}
        self.replay(case, reader, 0)

    def test_a_misspelt_name_is_refused_with_the_nearest(self):
        for hello, nearest in (
            ({"options": ["delimeter"]}, "delimiter"),
            ({"codecs": ["gz"]}, "gzip"),
            ({"dialect": {"line_end": ["lf"]}}, "line_ends"),
        ):
            self.assertIn(
                f'nearest is "{nearest}"', self.search(self.reader("[]", **hello), 3)["broken"]
            )

    def test_no_reading_excuses_a_crash(self):
        reader = self.reader("os.abort() if data[:2] == b'a\"' else lines(data)", options=["quote"])
        # Where a quote opens only a field, the second one never closes.
        case = {"format": 1, "content": 'a","', "options": {"quote": '"'}, "cuts": [1]}
        self.assertEqual(self.replay(case, reader, 1)["failures"][0]["kind"], "crash")

    def test_a_case_keeps_its_dialect_unless_the_reader_declares_another(self):
        case = {
            "format": 2,
            "content": "a\\n\\nb\\n",
            "cuts": [2],
            "dialect": {"line_ends": ["lf"]},
        }
        drops = "[(at, x) for at, x in lines(data) if x]"
        self.assertEqual(self.replay(case, self.reader(drops), 1)["failures"][0]["kind"], "lost")
        self.replay(case, self.reader(drops, dialect={"empty_lines": "drop"}), 0)

    def test_a_failure_on_the_probes_own_file_is_reported(self):
        reader = self.reader("lines(data)[: 1 if data.startswith(b'abc') else None]")
        report = self.report("check", "--exhaustive", 2, *reader, status=1)
        self.assertEqual(report["failures"][0]["kind"], "lost")


if __name__ == "__main__":
    unittest.main()
