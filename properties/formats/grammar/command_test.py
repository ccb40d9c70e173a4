"""`check --grammar` as a user runs it: on real parsers, and on readers written in Python."""

import shutil
import sys
import unittest
from pathlib import Path

from properties.subjects.test_support import CommandTest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
# The Python for which Debian's packages are installed.
SYSTEM_PYTHON = "/usr/bin/python3"

# Debian's EventSource client, given each file as the body of a response, with no network.
EVENT_SOURCE = r"""
const { EventEmitter } = require('events');
let respond;
require('http').request = (_, callback) => {
  respond = callback;
  return { on() {}, end() {} };
};
const EventSource = require('/usr/share/nodejs/eventsource');
require(process.argv[1]).serve((path, start) => {
  if (start > 0) return [];
  const events = [];
  const source = new EventSource('http://localhost/');
  source.listeners = () => [null];
  source.emit = (_, event) => 'data' in event && events.push(event.data);
  const response = Object.assign(new EventEmitter(), { statusCode: 200 });
  respond(response);
  // It ignores a field with no colon, which the standard says has an empty value.
  const text = require('fs').readFileSync(path, 'utf8');
  const whole = text.replace(/(?<=^\uFEFF?|[\r\n])data(?=[\r\n])/g, 'data:');
  // It also misreads a chunk that mixes line ends.
  for (const chunk of whole.split(/(?<=[\r\n])/)) response.emit('data', Buffer.from(chunk));
  return events;
}, { grammar: 'sse' });
"""

# Plans its own splits. It loses a line that starts on a cut, or reads all its files as one.
PLANNER = """
import io, itertools, sys
from splitcheck import serve
drive, quirk = sys.argv[1:]
def lost(path, size):
    lines = open(path, "rb").readlines()
    starts = itertools.accumulate(map(len, lines), initial=0)
    return [line for line, at in zip(lines, starts) if not (size and at and at % size == 0)]
def joined(paths, _):
    return io.BytesIO(b"".join(open(path, "rb").read() for path in paths)).readlines()
serve(globals()[quirk], drive=drive, hidden=True, several_files=quirk == "joined")
"""

# Each with the size of the smallest file that shows it.
FAULTS = [
    ("fastq", "quality-as-title", 7),
    ("fastq", "filter-runs-on", 20),
    ("fasta", "marker-in-title", 2),
    ("jsonl", "batch-1000", 3006),
    ("xml", "longer-name", 39),
    ("xml", "cut-tag-lost", 19),
    ("xml", "cut-tag-twice", 19),
    ("xml", "touching-rows", 25),
    ("xml", "tag-across-4096", 4107),
    ("xml", "long-row-100000", 100_015),
    ("xml-nested", "none", 30),
    ("sse", "part-line-dropped", 6),
    ("sse", "decodes-each-chunk", 14),
    ("sse", "one-event-per-chunk", 12),
    ("sse", "held-cr-never-flushed", 6),
    ("sse", "settles-cr", 12),
    ("sse", "settles-cr-10000", 10_007),
    ("sse", "first-chunk-decides", 7),
    ("multipart", "cr-leaks", 70),
]
RIGHT = [
    ("fastq", "none"),
    ("fastq", "byte-before"),
    ("fastq", "filter"),
    ("fasta", "middle-byte"),
    ("jsonl", "last-byte"),
    ("xml", "none"),
    ("xml-nested", "from-the-top"),
    ("sse", "none"),
    ("multipart", "none"),
]


def content_of(report):
    return bytes.fromhex(report["failures"][0]["content_hex"])


class GrammarTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.env |= {"PYTHONPATH": str(ROOT / "adapters/python"), "PYTHONDONTWRITEBYTECODE": "1"}

    def reader(self, grammar, quirk):
        return ["--", sys.executable, "-S", HERE / "testdata/readers.py", grammar, quirk]

    def example(self, name):
        return ["--", sys.executable, "-S", ROOT / "examples/grammars" / name]

    def grammar_file(self, text):
        path = self.folder / "my.abnf"
        path.write_text(text)
        return path

    def listed(self):
        lines = self.run_command("check", "--grammar", "list", status=0).stdout.splitlines()
        return [line.split()[0] for line in lines[:-2]], Path(lines[-1].partition(" are in ")[2])

    def test_real_parsers_take_every_bundled_grammar_and_count_alike(self):
        for name in self.listed()[0]:
            adapter = [SYSTEM_PYTHON, HERE / "testdata/real_parsers.py", name]
            if name == "sse":
                adapter = ["node", "-e", EVENT_SOURCE, ROOT / "adapters/node"]
            with self.subTest(name):
                self.check("--", *adapter, status=0, cases=400)

    def test_faulty_readers_are_caught_and_shrunk(self):
        for grammar, quirk, size in FAULTS:
            with self.subTest(grammar=grammar, quirk=quirk):
                report = self.check("--first", *self.reader(grammar, quirk), status=1, cases=50_000)
                self.assertLessEqual(len(content_of(report)), size + 4)
                self.assertGreaterEqual(len(content_of(report)), size // 2)

    def test_right_readers_pass(self):
        for grammar, quirk in RIGHT:
            with self.subTest(grammar=grammar, quirk=quirk):
                self.check(*self.reader(grammar, quirk), status=0, cases=150)

    def test_a_bundled_grammar_can_be_copied_and_changed(self):
        copy = Path(shutil.copy(self.listed()[1] / "xml.abnf", self.folder))
        self.check("--grammar", copy, *self.example("xml_rows.py"), status=0)
        copy.write_text(copy.read_text() + 'leaf =/ "<row/>"\n')
        report = self.check(
            "--grammar", copy, "--first", *self.example("xml_rows.py"), status=1, cases=2000
        )
        self.assertIn(b"<row><row/></row>", content_of(report))

    def test_the_two_xml_grammars_differ_only_as_they_say(self):
        plain, nested = (
            (HERE / f"bundled/{name}.abnf").read_text() for name in ("xml", "xml-nested")
        )
        self.assertIn(plain.partition("\n\n")[2], nested)

    def test_a_wrong_count_shows_the_records_meant_and_replays_without_the_grammar(self):
        grammar = self.grammar_file('file = *record\nrecord = "a" LF "b" LF\n')
        adapter = self.adapter(grammar=str(grammar))
        (failure,) = self.check(*adapter, status=1)["failures"]
        self.assertEqual(bytes.fromhex(failure["content_hex"]), b"a\nb\n")
        grammar.unlink()
        shown = self.run_command(
            "replay", *(self.folder / "splitcheck-out").iterdir(), *adapter, status=1
        )
        self.assertIn('"a\\nb\\n"', shown.stdout.partition("actual")[2])
        self.assertIn('"filters": true', shown.stdout)

    def test_a_reader_that_filters_is_not_held_to_the_count(self):
        grammar = self.grammar_file('file = *record\nrecord = "a" LF "b" LF\n')
        self.check("--grammar", grammar, *self.adapter(filters=True), status=0)

    def test_a_mistake_in_the_grammar_is_reported_with_its_line(self):
        grammar = self.grammar_file("file = *record\n\nrecord = word LF\n")
        done = self.run_command("check", "--grammar", grammar, status=2)
        self.assertIn("my.abnf: line 3: rule word is not defined", done.stderr)
        done = self.run_command("check", "--grammar", "fastx", status=2)
        self.assertIn("'fastx' is neither a file nor one of fasta, fastq", done.stderr)

    def test_the_report_names_what_was_never_used(self):
        grammar = self.grammar_file('file = *record\nrecord = ("a" / "b") LF\nspare = "c"\n')
        shown = self.run_command("check", "--grammar", grammar, "--exhaustive", 1, status=0).stdout
        self.assertIn("every file within 1 decision of the simplest", shown)
        self.assertIn("spare (line 3)", shown)
        self.assertIn('"b" in record (line 2)', shown)

    def test_all_stages_and_codecs_run(self):
        report = self.check("--grammar", "jsonl", "--jobs", 1, status=0, cases=1500)
        self.assertEqual(len(report["cases_by_stage"]), 3)
        report = self.check(
            "--grammar", "jsonl", "--first", "--reader", "gzip-first-member", status=1, cases=3000
        )
        self.assertLessEqual(len(content_of(report)), 6)

    def test_size_and_count_readers_and_several_files_shrink_within_the_grammar(self):
        for drive, quirk, content in [("size", "lost", b"{}\n{}"), ("count", "joined", b"{}{}")]:
            adapter = ["--", sys.executable, "-Sc", PLANNER, drive, quirk]
            with self.subTest(drive):
                report = self.check("--grammar", "jsonl", "--first", *adapter, status=1, cases=2000)
                self.assertEqual(content_of(report), content)

    def test_a_case_can_be_kept_as_a_regression(self):
        reader = ["--reader", "xml-cut-tag-lost"]
        case = self.check("--first", *reader, status=1)["failures"][0]["case"]
        self.run_command("corpus", "add", case, status=0)
        report = self.check("--first", *reader, status=1)
        self.assertEqual(report["failures"][0]["stage"], "regression")

    def test_shards_divide_the_short_files_exactly(self):
        def cases(*shard):
            return self.report("check", "--grammar", "jsonl", "--exhaustive", 3, *shard, status=0)[
                "cases"
            ]

        self.assertEqual(cases("--shard", "1/2") + cases("--shard", "2/2"), cases())


if __name__ == "__main__":
    unittest.main()
