"""Shows, without splitcheck, that each fault is there and that each twin is right."""

import json
import os
import random
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from held_out.adapter import READERS, answer, splitcheck, write  # noqa: E402
from held_out.containers import RECORDIO_MAGIC  # noqa: E402
from held_out.reader import BOM, ReadError  # noqa: E402


@dataclass
class Case:
    """`content` is a file's bytes, a tuple of files, or a list of blocks for the writer."""

    content: object
    records: list
    cuts: list = field(default_factory=list)
    extra: dict = field(default_factory=dict)


def message_for(reader, case, cuts, folder):
    message = {"options": {}, **case.extra}
    files = case.content if isinstance(case.content, tuple) else (case.content,)
    paths = [Path(folder, str(number)) for number in range(len(files))]
    drive = reader.first_line["drive"]
    if drive == "chunks":
        edges = pairwise([0, *cuts, len(case.content)])
        return {**message, "chunks": [case.content[start:end].hex() for start, end in edges]}
    for path, content in zip(paths, files, strict=True):
        if reader.write:
            write(reader, path, content)
        else:
            path.write_bytes(content)
    if reader.first_line.get("several_files"):
        message["paths"] = [str(path) for path in paths]
    else:
        message["path"] = str(paths[0])
    if drive == "ranges":
        size = paths[0].stat().st_size
        edges = pairwise([0, *(cut for cut in cuts if cut < size), size])
        return {**message, "ranges": [[start, end - start] for start, end in edges]}
    return {**message, drive: cuts[0] if cuts else None}


def records_of(reader, fault, message):
    """The records that are read, or else a text that says what went wrong."""
    try:
        reply = answer(reader, fault, splitcheck.Request(message))
    except ReadError as error:
        return str(error)
    records = [record for split in reply.splits for record in split]
    return records if reply.counted in (None, len(records)) else f"counted {reply.counted}"


def written(blocks, cuts=()):
    return Case(blocks, [record for block in blocks for record in block], list(cuts))


def multipart(part, cut):
    return Case(b"--boundary\r\n" + part + b"\r\n--boundary--\r\n", [part], [cut] if cut else [])


LONG_JSON = b'{"a":"' + b"x" * 400 + b'"}'
READ = b"@r\nA\n+\nI"
QUOTED_LINES = b'"' + b"x\n" * 6000 + b'"'
COMMENT = {"settings": {"comment": "#"}}
THREADS = {"options": {"quote": "22"}, "settings": {"threads": 8}}
BATCH = {"settings": {"batch_reads": 256}}

WITNESSES = {
    "lines-lone-lf": Case(b"a\r\n\nb", [b"a", b"", b"b"], [2, 3]),
    "lines-empty-chunk": Case(b"ab\n", [b"ab"], [1, 1]),
    "csv-doubled-quote": Case(b'"a""b"\n', [b'a"b'], [3]),
    "csv-line-end-guess": Case(b"a,b\r\n", [b"a\x1fb"], [1]),
    "jsonl-split-character": Case('{"é":1}\n'.encode(), ['{"é":1}'.encode()], [3]),
    "sse-stale-cr": Case(b"data:a\r\n\n", [b"\n\na"], [8]),
    "sse-split-bom": Case(BOM + b"data:a\n\n", [b"\n\na"], [1]),
    "multipart-closing-window": multipart(b"\r\na", 28),
    "multipart-header-cr": multipart(b"A: b\r\n\r\nc", 17),
    "multipart-bom-in-body": multipart(b"\r\n" + b"x" * 4082 + BOM, None),
    "jsonl-long-record": Case(LONG_JSON + b"\n", [LONG_JSON], [10]),
    "jsonl-crlf-position": Case(b"{}\r\n{}\r\n", [b"{}"] * 2, [3]),
    "xml-adjacent-rows": Case(b"<r><row/><row/></r>", [b"<row/>"] * 2, [5]),
    "xml-decoder-ahead": Case(b"<rs><row/></rs>", [b"<row/>"], [5]),
    "fastq-quality-at": Case(b"@r\nA\n+\n@\n", [b"@r\nA\n+\n@"], [1]),
    "fastq-line-index": Case((READ + b"\n") * 5000, [READ] * 5000, [2]),
    "fasta-gt-in-header": Case(b">a>b\nA\n", [b">a>b\nA\n"]),
    "tuning-fasta-batch": Case(b">a\nA\n" * 257, [b">a\nA\n"] * 257, [], BATCH),
    "avro-empty-block": written([[], [b"a"]]),
    "avro-marker-across-fetches": written([[b"x" * 16370]]),
    "rcfile-stops-before-sync": written([[b"a"], [b"b"]], [25]),
    "parquet-overlap": written([[b"a"]], [6]),
    "parquet-ordinal": written([[b"a"]] * 32769),
    "recordio-continued": written([[RECORDIO_MAGIC]]),
    "files-run-together": Case((b"a", b"b\n"), [b"a", b"b"]),
    "files-header-once": Case((b"h\n", b"h\na\n"), [b"a"], [], {"options": {"skip_header": 1}}),
    "files-stop-at-empty": Case((b"", b"a\n"), [b"a"]),
    "setting-comment-across-buffers": Case(
        b"x" * 2045 + b"\n#abc\nd\n", [b"x" * 2045, b"d"], [], COMMENT
    ),
    "counted-empty-lines": Case(b"a\n\n", [b"a", b""], [], COMMENT),
    "tuning-threads-guess-rows": Case(QUOTED_LINES + b"\n", [QUOTED_LINES], [], THREADS),
}

XML_ROWS = [
    b"<row/>",
    b"<row\na='/>' b=\">\"><c/><![CDATA[</x>]]></row >",
    "<row>é<row>1</row><rows/></row>".encode(),
]
PARTS = [b"", b"A: b\r\n", b"\r\n\r\n--boundar\r\r\n-", b"A: b\r\n\r\nx--boundary\n--boundary\r"]
READS = [b"@a\r\nAC\r\n+\r\n@+\r", b"@\n\n+\n", b"@b\nA\n+b\n+"]
BLOCKS = [[], [b"", b"\xff" * 5], [RECORDIO_MAGIC * 2 + b"a" + RECORDIO_MAGIC], [], [b"x" * 2000]]

# For each function that reads: an input that every faulty use of it gets right, then hard ones.
INPUTS = {
    "streams.read_lines": [
        Case(b"ab\ncd\n", [b"ab", b"cd"], [4]),
        Case(b"\r\n\n\r\r\na\rb", [b"", b"", b"", b"", b"a", b"b"]),
    ],
    "streams.read_csv": [
        Case(b'a,"b""c"\r\nd\r\n', [b'a\x1fb"c', b"d"], [11]),
        Case(b'"\r\n""",""\r\n\r\n""""', [b'\r\n"\x1f', b"", b'"']),
    ],
    "streams.read_jsonl": [
        Case(b"{}\n{}\n", [b"{}"] * 2, [4]),
        Case(BOM + '{"\u2028😀":\r1}\r\n\n{}'.encode(), ['{"\u2028😀":\r1}\r'.encode(), b"{}"]),
    ],
    "streams.read_sse": [
        Case(BOM + b"data: a\r\n\r\n", [b"\n\na"], [5]),
        Case(
            BOM + b"data\r\n\n:c\rid:1\nevent: e\ndata:" + BOM + b"\rdata:  b\r\r\ndata:x\n",
            [b"\n\n", b"e\n1\n" + BOM + b"\n b"],
        ),
    ],
    "streams.read_multipart": [
        multipart(b"A: b\r\n\r\nc", 14),
        Case(
            b"x"
            + b"".join(b"\r\n--boundary \t\r\n" + p for p in PARTS)
            + b"\r\n--boundary-- \r\nx",
            PARTS,
        ),
    ],
    "records.read_jsonl": [
        Case(b"{}\n{}\n{}\n", [b"{}"] * 3, [3]),
        Case(BOM + b"{}\r\n\r\n{\r}\n {}", [b"{}", b"{\r}", b"{}"]),
    ],
    "records.read_xml": [
        Case(b"<r><row/> <row/></r>", [b"<row/>"] * 2, [6]),
        Case(
            b"<?p <row>?><!DOCTYPE rows [<!-- ' --><!ENTITY e '<row>'>]><rows>%s</rows>"
            % b"".join(XML_ROWS),
            XML_ROWS,
        ),
    ],
    "records.read_fastq_ranges": [
        Case((READ + b"\n") * 2, [READ] * 2, [1]),
        Case(b"\n".join(READS), READS),
    ],
    "records.read_fastq_indexed": [
        Case((READ + b"\n") * 4999, [READ] * 4999, [2]),
        Case(b"\n".join(READS) + b"\n\n", READS),
    ],
    "records.read_fasta": [
        Case(b">a\nA\n" * 256, [b">a\nA\n"] * 256, [], BATCH),
        Case(b";c\n>a >b\r\nA\r\n\r\n>\n>c\nA", [b">a >b\r\nA\r\n\r\n", b">\n", b">c\nA"]),
    ],
    "containers.read_avro": [written([[b"a"], [b"b"]], [30]), written(BLOCKS), written([])],
    "containers.read_rcfile": [
        written([[b"x" * 2000], [b"b"]], [30]),
        written(BLOCKS * 3),
        written([]),
    ],
    "containers.read_parquet": [written([[b"a"]] * 32768, [13]), written(BLOCKS), written([])],
    "containers.read_recordio": [
        written([[b"a" + RECORDIO_MAGIC, b"b"]], [3]),
        written(BLOCKS),
        written([]),
    ],
    "engines.read_files": [
        Case((b"a\n", b"b\nc"), [b"a", b"b", b"c"], [2]),
        Case(
            (b"", b"h", b"h\n\na", b"h\nb"), [b"", b"a", b"b"], [], {"options": {"skip_header": 1}}
        ),
    ],
    "engines.read_commented_ranges": [
        Case(b"a\n#b\nc\n", [b"a", b"c"], [1], COMMENT),
        Case(b"#\n\na#\n#" + b"x" * 3000 + b"\nb\n#", [b"", b"a#", b"b"], [], COMMENT),
    ],
    "engines.read_commented": [
        Case(b"a\n#b\nc", [b"a", b"c"], [1], COMMENT),
        Case(b"\n#\n\na", [b"", b"#", b"", b"a"]),
    ],
    "engines.read_threaded": [
        Case(b'"a",b\n' * 3000, [b'"a",b'] * 3000, [100], THREADS),
        Case(b'"a\n,""",\n' * 1500, [b'"a\n,""",'] * 1500, [], THREADS),
    ],
}


def inputs_of(reader):
    return INPUTS[f"{reader.read.__module__.removeprefix('held_out.')}.{reader.read.__name__}"]


class HeldOutTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = scratch.name

    def read(self, reader, fault, case, cuts):
        return records_of(reader, fault, message_for(reader, case, cuts, self.folder))

    def test_thirty_readers_have_a_report_and_a_witness_each(self):
        self.assertEqual(len({reader.report for reader in READERS.values()}), 30)
        self.assertEqual(set(WITNESSES), set(READERS))

    def test_each_witness_parts_a_reader_from_its_twin(self):
        for name, case in WITNESSES.items():
            with self.subTest(name):
                self.assertEqual(self.read(READERS[name], "", case, case.cuts), case.records)
                self.assertNotEqual(self.read(READERS[name], name, case, case.cuts), case.records)

    def test_faulty_readers_are_right_without_their_triggers(self):
        for name, reader in READERS.items():
            with self.subTest(name):
                case = inputs_of(reader)[0]
                self.assertEqual(self.read(reader, name, case, case.cuts), case.records)

    def test_twins_are_right_wherever_hard_inputs_are_cut(self):
        rng = random.Random(1)
        for reader in {reader.read: reader for reader in READERS.values()}.values():
            for case in inputs_of(reader)[1:]:
                size = min(len(case.content), 200) if isinstance(case.content, bytes) else 100
                places = range(1, size)
                schedules = [[], list(places)]
                if reader.write:
                    schedules.append(list(range(1, 7000)))
                schedules += [sorted(rng.sample(places, min(size - 1, 3))) for _ in range(30)]
                for cuts in schedules:
                    with self.subTest(reader.name, cuts=cuts[:3]):
                        self.assertEqual(self.read(reader, "", case, cuts), case.records)

    def test_the_adapter_serves_a_reader_and_its_twin(self):
        request = json.dumps({"batch": [{"chunks": ["61", "", "62"], "options": {}}]})
        for flags, record in ([], "62"), (["--right"], "6162"):
            command = [sys.executable, "-B", HERE / "adapter.py", "lines-empty-chunk", *flags]
            output = subprocess.check_output(command, input=request, text=True)
            first_line, reply = map(json.loads, output.splitlines())
            self.assertEqual((first_line["protocol"], first_line["drive"]), (1, "chunks"))
            self.assertEqual(reply, {"batch": [{"records": [record]}]})

    def test_the_score_tells_a_catch_from_a_miss_and_from_a_broken_run(self):
        command = Path(self.folder, "splitcheck")
        command.write_text(
            """#!/bin/sh
            case "$*" in
              *lines-lone-lf*) echo '{"failures": [{"kind": "lost", "content_hex": "0d0a0a"}]}'
                               exit 1;;
              *sse-stale-cr*) exit 3;;
            esac"""
        )
        command.chmod(0o755)

        def score(*args):
            run = subprocess.run(
                [sys.executable, "-B", HERE / "score.py", *args],
                env={**os.environ, "SPLITCHECK": str(command)},
                stdout=subprocess.PIPE,
                text=True,
                check=False,
            )
            return run.returncode, run.stdout

        status, table = score("lines-lone-lf", "parquet-overlap")
        self.assertEqual(status, 0)
        self.assertRegex(table, r"lines-lone-lf +caught .* lost +3\nparquet-overlap +missed")
        self.assertIn("1 of 2 caught", table)
        status, table = score("sse-stale-cr")
        self.assertEqual(status, 1)
        self.assertRegex(table, r"no verdict .* status 3")
        status, table = score("--right", "lines-lone-lf")
        self.assertEqual(status, 1)
        self.assertIn("1 of 1 accused", table)


if __name__ == "__main__":
    unittest.main()
