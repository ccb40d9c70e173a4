"""Speaks the protocol to `serve`, in Python and in Node, and expects the same replies of both."""

import json
import os
import subprocess
import sys
import unittest
import zlib
from pathlib import Path

ADAPTERS = Path(__file__).resolve().parents[1]


def digest(*records):
    joined = b"".join(record + b"\n" for record in records)
    return [len(records), sum(map(zlib.crc32, records)), zlib.crc32(joined), len(joined)]


class Conversations:
    """Each test gives a program in both languages; `language` picks one."""

    def talk(self, python, node, *requests):
        command = {
            "python": [
                sys.executable,
                "-B",
                "-c",
                f"import os\nfrom splitcheck import *\n{python}",
            ],
            "node": ["node", "-e", f"const {{serve, Refused}} = require('./node');\n{node}"],
        }[self.language]
        done = subprocess.run(
            command,
            input="".join(json.dumps(request) + "\n" for request in requests),
            cwd=ADAPTERS,
            env=os.environ | {"PYTHONPATH": str(ADAPTERS / "python")},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.errors = done.stderr
        self.first_line, *replies = map(json.loads, done.stdout.splitlines())
        return replies

    def test_ranges_alone_and_in_a_batch(self):
        one = {"path": "é", "options": {}, "ranges": [[0, 1], [1, 0], [1, 2]]}
        replies = self.talk(
            "serve(lambda path, start, length: [path + str(start)] * length, huge_files=True)",
            "serve((path, start, length) => Array(length).fill(path + start), {hugeFiles: true})",
            one,
            {"batch": [one, one]},
        )
        reply = {"splits": [["c3a930"], [], ["c3a931", "c3a931"]]}
        self.assertEqual(replies, [reply, {"batch": [reply, reply]}])
        expected = {"protocol": 1, "drive": "ranges", "huge_files": True}
        self.assertEqual(self.first_line | expected, self.first_line)

    def test_rows_and_their_digests(self):
        request = {"path": "f", "options": {}, "size": None}
        replies = self.talk(
            """serve(lambda *_: [[b"a", ['"', None, 7], "b" * 99], []], drive="size")""",
            """serve(() => [[Buffer.from('a'), ['"', null, 7], 'b'.repeat(99)], []],
                     {drive: 'size'})""",
            request,
            request | {"digests": True},
        )
        digests = [digest(b"a", b'"""",NULL,"7"', b"b" * 99), digest()]
        self.assertEqual(replies[0], {"splits": [["61", ["22", None, "37"], "62" * 99], []]})
        self.assertEqual(replies[1], {"digests": digests, "hidden": False})

    def test_a_digest_of_many_records(self):
        (reply,) = self.talk(
            "serve(lambda *_: map(str, range(3000)), drive='count', hidden=True)",
            "serve(() => Array.from(Array(3000).keys(), String), {drive: 'count', hidden: true})",
            {"path": "f", "options": {}, "count": 2, "digests": True},
        )
        records = [b"%d" % n for n in range(3000)]
        self.assertEqual(reply, {"digests": [digest(*records)], "hidden": True})

    def test_chunks_through_an_asynchronous_generator(self):
        replies = self.talk(
            "async def read(chunks):\n for c in chunks: yield c * 2\nserve(read, drive='chunks')",
            """serve(async function* (all) { for (const c of all) yield Buffer.concat([c, c]) },
                     {drive: 'chunks'})""",
            {"chunks": ["ff", ""], "options": {}},
            {"chunks": [], "options": {}},
        )
        self.assertEqual(replies, [{"records": ["ffff", ""]}, {"records": []}])

    def test_a_reused_buffer_is_taken_as_it_was_when_yielded(self):
        (reply,) = self.talk(
            "def read(_):\n b = bytearray(1)\n for b[0] in (1, 2): yield b\n"
            "serve(read, drive='chunks')",
            """serve(function* () { const b = new Uint8Array(1); for (b[0] of [1, 2]) yield b },
                     {drive: 'chunks'})""",
            {"chunks": [], "options": {}},
        )
        self.assertEqual(reply, {"records": ["01", "02"]})

    def test_paths_options_settings_and_a_count(self):
        (reply,) = self.talk(
            "serve(lambda paths, n, quote, mark: [paths, [quote, mark]], drive='count',"
            " counted=lambda paths, n, request: n + len(request.paths))",
            """serve(async (paths, n, r) => [paths, [r.options.quote, r.settings.mark]],
                     {drive: 'count', counted: (paths, n) => n + paths.length})""",
            {
                "paths": ["a", "b"],
                "count": 3,
                "options": {"quote": "22"},
                "settings": {"mark": "#"},
            },
        )
        self.assertEqual(reply, {"splits": [["61", "62"], ["22", "23"]], "counted": 5})

    def test_offsets(self):
        (reply,) = self.talk(
            "serve(lambda path, start, length: [(start, 'a')], offsets=True)",
            "serve((path, start) => [[start, 'a']], {offsets: true})",
            {"path": "f", "options": {}, "ranges": [[0, 2], [2, 2]]},
        )
        self.assertEqual(reply, {"splits": [["61"], ["61"]], "offsets": [[0], [2]]})

    def test_writes_keep_their_place_in_a_batch(self):
        read = {"path": "f", "options": {}, "ranges": [[0, 1]]}
        (reply,) = self.talk(
            "serve(lambda *_: [], write=lambda path, blocks: [len(blocks), blocks[0][0][0]])",
            "serve(() => [], {write: async (path, blocks) => [blocks.length, blocks[0][0][0]]})",
            {"batch": [read, {"write": [["61"], []], "path": "f"}, read]},
        )
        written = {"written": True, "marks": [2, 97]}
        self.assertEqual(reply["batch"], [{"splits": [[]]}, written, {"splits": [[]]}])
        self.assertIs(self.first_line["writes"], True)

    def test_refusals_errors_and_results_of_the_wrong_shape(self):
        (reply,) = self.talk(
            "def read(path, size):\n"
            " if size == 1: raise Refused('too long')\n"
            " if size == 2: raise TypeError('no')\n"
            " return {3: ['ab'], 4: [[{}]], 5: [['a']]}[size]\n"
            "serve(read, drive='size')",
            """serve(async (path, size) => {
                 if (size < 3) throw size == 1 ? new Refused('too long') : new TypeError('no');
                 return {3: ['ab'], 4: [[{}]], 5: [['a']]}[size];
               }, {drive: 'size'})""",
            {"batch": [{"path": "f", "options": {}, "size": size} for size in range(1, 6)]},
        )
        refused, error, flat, mapping, right = reply["batch"]
        self.assertEqual([refused, error], [{"refused": "too long"}, {"error": "TypeError: no"}])
        self.assertIn("in place of a list of records", flat["error"])
        self.assertIn("a record is bytes", mapping["error"])
        self.assertEqual(right, {"splits": [["61"]]})

    def test_what_the_reader_prints_stays_out_of_the_protocol(self):
        replies = self.talk(
            "serve(lambda _: [print('one') or os.write(1, b'two') and 'a'], drive='chunks')",
            "serve(() => (console.log('one'), fs.writeSync(1, 'two'), ['a']), {drive: 'chunks'})",
            {"chunks": [], "options": {}},
        )
        self.assertEqual(replies, [{"records": ["61"]}])
        self.assertIn("one", self.errors)
        self.assertIn("two", self.errors)


class PythonTest(Conversations, unittest.TestCase):
    language = "python"

    def test_whole_requests_and_batches(self):
        requests = [{"path": "f", "options": {"skip_header": n}, "size": 1} for n in (1, 2)]
        replies = self.talk(
            "serve_requests(lambda r: Reply([['a'], ['b']], hidden=True, counted=r.skip_header))",
            None,
            requests[1],
        )
        self.assertEqual(replies, [{"records": ["61", "62"], "counted": 2}])
        (reply,) = self.talk(
            "serve_batches(lambda both: [[[str(len(both))]], Refused('why')])",
            None,
            {"batch": requests},
        )
        self.assertEqual(reply["batch"], [{"splits": [["32"]]}, {"refused": "why"}])


class NodeTest(Conversations, unittest.TestCase):
    language = "node"


if __name__ == "__main__":
    unittest.main()
