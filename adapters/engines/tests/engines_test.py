"""Checks the real engines, one class each. ci/check-engines runs this.

Each line of READERS becomes tests of its engine's class.
"""

import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

from adapters.engines.tests import hadoop_comparison

COMMAND = os.environ["SPLITCHECK"]
ENGINES = Path(os.environ["SPLITCHECK_ENGINES"])
FINDINGS = Path("corpus/findings")
HERE = Path(__file__).resolve().parent
ADAPTERS = json.loads((HERE.parent / "adapters.json").read_text())
ROWS = b'1,"say ""a"", \xc3\xa9",\n2,b,c\n'
CSV = ['--quote="']


@dataclass
class Reader:
    """Its findings must still fail, and a search must find only its known failures."""

    name: str
    cases: int = 1000  # 0 for no search: a known failure is in nearly every file.
    held: str = ""  # Options and settings that every search leaves at their defaults.
    clean: str | None = None  # With these at their defaults too, it has no failure at all.
    file: list[str] | None = None  # With these flags, `check --file` of ROWS passes.


READERS = [
    Reader("avro", 100),
    Reader("beam", clean="delimiter escape", file=[]),
    Reader("beam-avro", 100),
    Reader("beam-parquet", 100),
    Reader("busboy", 30),
    Reader("csv-parse", 500),
    Reader("csv-parser"),
    Reader("dask-avro", 200),
    Reader("dask-bag", 400, file=[]),
    Reader("dask-bag-files", 200),
    Reader("dask-csv", 600, file=CSV),
    Reader("dask-csv-files", 600),
    Reader("dask-json", 40),
    Reader("datafusion", 400, file=CSV),
    Reader("datafusion-json", 100),
    Reader("datafusion-parquet", 300),
    Reader("dmlc", 100),
    Reader("dmlc-files", 100),
    Reader("dmlc-indexed", 0),
    Reader("dmlc-recordio", 40),
    Reader("dnaio-fasta", 500),
    Reader("dnaio-fastq", 3000),
    Reader("duckdb", file=CSV),
    Reader("duckdb-files", 200),
    Reader("eventsource-parser", 500),
    Reader("fast-csv"),
    Reader("gnu-parallel", 10, held="delimiter"),
    Reader("gnu-split", 40),
    Reader("hadoop", clean="delimiter codec max_line_length"),
    Reader("hadoop-combine", 300),
    Reader("hadoop-fixed"),
    Reader("hadoop-key-value", file=["--separator=,"]),
    Reader("hadoop-mapred"),
    Reader("hadoop-nline"),
    Reader("hadoop-sequence", 100),
    Reader("httpx", 500),
    Reader("netty-delimiter"),
    Reader("netty-json", 500),
    Reader("netty-line"),
    Reader("netty-multipart", 300),
    Reader("orc", 100),
    Reader("papaparse"),
    Reader("parquet", 30),
    Reader("polars-csv", 300),
    Reader("polars-csv-files", 2000),
    Reader("polars-json", 200),
    Reader("pyarrow", file=CSV),
    Reader("pyarrow-json"),
    Reader("readline", 500),
    Reader("requests"),
    Reader("spark-csv", file=CSV),
    Reader("spark-csv-files", 400, held="skip_header quote"),
    Reader("spark-json", 60),
    Reader("spark-orc", 10),
    Reader("spark-parquet", 10),
    Reader("spark-text", clean="delimiter", file=[]),
    Reader("spark-text-files", 60),
    Reader("spark-xml", 150),
    Reader("split2"),
    Reader("werkzeug", 300),
]
assert [reader.name for reader in READERS] == list(ADAPTERS), "each bundled reader needs a row"
WRITERS = [name for name in ADAPTERS if name.endswith(("avro", "orc", "parquet", "sequence"))]


def run(*words, env=None, given=""):
    words = [str(word) for word in words]
    env = os.environ | {name: str(value) for name, value in (env or {}).items()}
    return subprocess.run(words, env=env, input=given, capture_output=True, text=True, check=False)


def at_default(options):
    return [f"--option={name}=" for name in options.split()]


def jars(*prefixes):
    folder = next(ENGINES.glob("spark/lib/python3.*/site-packages/pyspark/jars"))
    return ":".join(str(jar) for prefix in prefixes for jar in folder.glob(f"{prefix}*.jar"))


def engine_of(reader):
    return ADAPTERS[reader.name].get("command", [None, "split"])[1]


class EngineTest(unittest.TestCase):
    def __init_subclass__(cls):
        cls.engine = cls.__name__.lower()
        for reader in [one for one in READERS if engine_of(one) == cls.engine]:
            name = reader.name.replace("-", "_")
            setattr(cls, f"test_{name}", lambda self, reader=reader: self.check(reader))
        for reader in [one for one in WRITERS if ADAPTERS[one]["command"][1] == cls.engine]:
            name = f"test_{reader.replace('-', '_')}_reads_what_it_writes"
            setattr(cls, name, lambda self, reader=reader: self.reads_what_it_writes(reader))
        if (FINDINGS / f"standalone/{cls.engine}_test.py").exists():
            cls.test_findings_show_without_splitcheck = cls.run_standalone

    @classmethod
    def setUpClass(cls):
        if cls.engine != "split":
            subprocess.run(["ci/install-engines", cls.engine], check=True)

    def setUp(self):
        # An engine may take such a name for a pattern.
        folder = tempfile.TemporaryDirectory(prefix="job[1] %41")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def expect(self, status, *words, env=None):
        done = run(*words, env=env)
        self.assertEqual(done.returncode, status, done.stdout[-6000:] + done.stderr[-3000:])
        return done.stdout

    def passes(self, reader, *words):
        self.expect(0, COMMAND, "check", "--reader", reader, *words, env={"TMPDIR": self.folder})

    def search_passes(self, reader, *words):
        budget = os.environ.get("SEARCH_BUDGET")
        length = ["--budget", budget] if budget else ["--seed", 1, "--cases", reader.cases]
        self.passes(reader.name, *length, *at_default(reader.held), *words)

    def file_passes(self, reader, content, *words):
        path = self.folder / "_a [real] file.csv"
        path.write_bytes(content * 2000)
        self.passes(reader, "--file", path, "--split-size=9000", *words)

    def check(self, reader):
        has_rules = (HERE.parent / f"known/{reader.name}.json").exists()
        known = ["--known", reader.name] if has_rules else []
        if (findings := FINDINGS / reader.name).exists():
            replay = [COMMAND, "replay", findings, "--reader", reader.name]
            failures = json.loads(self.expect(1, *replay, "--json"))["failures"]
            self.assertEqual({Path(one["case"]) for one in failures}, set(findings.iterdir()))
            self.expect(0, *replay, *known)
            self.an_export_fails_alike(reader.name, failures)
        if reader.cases:
            self.search_passes(reader, *known)
        if reader.clean is not None:
            self.search_passes(reader, *at_default(reader.clean))
        if reader.file is not None:
            self.file_passes(reader.name, ROWS, *reader.file)
        if reader.file == CSV:
            self.takes_another_quote(reader.name)

    def an_export_fails_alike(self, reader, failures):
        """The exported commands print an unsplit read and a split one, which must differ."""
        wrong = [one for one in failures if one["oracle"] == "unsplit" and not one["message"]]
        if not wrong:
            return
        export = [COMMAND, "export", wrong[0]["case"], "--reader", reader, "--out", self.folder]
        commands = re.search(r"(?s)```sh\n(.*?)```", self.expect(0, *export))[1]
        home = self.home()
        env = {"PATH": f"{home}/bin:{os.environ['PATH']}", "NODE_PATH": home / "node_modules"}
        if home.name == "spark":
            env |= {"CLASSPATH": jars(""), "SPARK_LOCAL_IP": "127.0.0.1"}
        printed = self.expect(0, "env", "-C", self.folder, "sh", "-ec", commands, env=env)
        reads = re.split(r"(?m)^\S.*\n", re.sub(r"(?m)^ +offsets .*", "", printed))[1:]
        whole, split = (re.sub(r"splits|[][,\s]", "", read) for read in reads)
        self.assertNotEqual(whole, split)

    def takes_another_quote(self, reader):
        request = {"options": {"quote": b"'".hex()}, "ranges": [[0, 11]], "columns": 1}
        reply = self.ask(reader, b"'it''s,5\"'\n", **request)
        self.assertEqual(reply.get("records") or reply["splits"][0], [[b"it's,5\"".hex()]])

    def home(self):
        """The environment that holds the engine."""
        pinned = f"source adapters/engines/engines.sh; echo ${{environments[{self.engine}]}}"
        return ENGINES / run("bash", "-c", pinned).stdout.strip()

    def run_standalone(self):
        python = self.home() / "bin/python"
        self.expect(0, python, "-B", FINDINGS / f"standalone/{self.engine}_test.py")

    def ask(self, reader, content, *arguments, env=None, **request):
        """An adapter's reply to one request."""
        path = self.folder / "asked.txt"
        path.write_bytes(content)
        line = json.dumps({"path": str(path), "options": {}} | request)
        launch = [HERE.parent / "launch", *ADAPTERS[reader]["command"][1:], *arguments]
        return json.loads(run(*launch, env=env, given=f"{line}\n").stdout.splitlines()[1])

    def reads_what_it_writes(self, reader):
        """Each layout holds the records in several blocks, which fall to different splits."""
        launch = [HERE.parent / "launch", *ADAPTERS[reader]["command"][1:]]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(launch, **pipes) as adapter:

            def ask(**request):
                print(json.dumps(request), file=adapter.stdin, flush=True)
                return json.loads(adapter.stdout.readline())

            suffix = json.loads(adapter.stdout.readline())["suffix"]
            for layout in range(4):
                blocks = [
                    ["61" * layout, "ff00"],
                    *[[bytes(range(n, 256)).hex()] for n in range(9)],
                ]
                path = self.folder / f"{layout}{suffix}"
                self.assertIn("written", ask(write=blocks, path=str(path)))
                length = path.stat().st_size
                ranges = [[start, min(200, length - start)] for start in range(0, length, 200)]
                splits = ask(path=str(path), options={}, ranges=ranges, size=200, count=8)["splits"]
                self.assertEqual(list(itertools.chain(*splits)), list(itertools.chain(*blocks)))
                self.assertGreater(sum(map(bool, splits)), 1)

    def scale(self, reader, finding, size):
        case = FINDINGS / reader / f"{finding}.json"
        words = ["--reader", reader, "--split-size", size, "--out", self.folder]
        self.expect(1, COMMAND, "scale", case, *words)
        self.assertGreater(next(self.folder.iterdir()).stat().st_size, size)


class Dask(EngineTest):
    def test_refuses_only_a_first_row_that_is_past_the_sample(self):
        header = {"size": None, "options": {"skip_header": 1}}
        self.assertIn("refused", self.ask("dask-csv", b"h" * 300_000 + b"\na\n", **header))
        self.assertIn("error", self.ask("dask-csv", b"h\r" * 150_000, **header))

    def test_finds_quoted_line_ends_by_the_given_quote(self):
        apostrophe = {"size": 2, "options": {"quote": "27"}}
        self.assertIn("refused", self.ask("dask-csv", b"'\n'\n", **apostrophe))
        self.assertIn("splits", self.ask("dask-csv", b'5"\n8"\n', **apostrophe))


class Dmlc(EngineTest):
    def test_findings_show_without_splitcheck(self):
        source, libraries = FINDINGS / "standalone/dmlc_test.cc", ["-lgtest", "-lgtest_main"]
        self.expect(0, "c++", "-std=c++20", source, "-ldmlc", *libraries, "-o", self.folder / "a")
        self.expect(0, "env", "-C", self.folder, "./a")

    def test_the_one_line_suites_pass_recordio_and_fail_several_files(self):
        suites = [self.home() / "bin/dmlc_adapter"]
        env = {"SPLITCHECK_OUT": self.folder, "SPLITCHECK_REGRESSIONS": FINDINGS / "dmlc-files"}
        failed = self.expect(1, *suites, "--gtest_filter=Files.Regressions", env=env)
        self.assertIn("altered: The records are wrong when the files are split", failed)
        env["SPLITCHECK_BUDGET"] = "3s"
        self.assertIn("PASS", self.expect(0, *suites, "--gtest_filter=RecordIo.Random", env=env))


class Duckdb(EngineTest):
    def test_a_short_file_is_cut_at_the_asked_size(self):
        def rows(size):
            return self.ask("duckdb", b"\r\n\r\na", size=size, columns=1)["records"]

        self.assertEqual(rows(None), [[None], [None], ["61"]])
        self.assertEqual(rows(4), rows(None))
        # The filler rows hide no defect: this is the empty line on a buffer's edge.
        self.assertEqual(rows(1), [[None], ["61"], ["61"]])


class Netty(EngineTest):
    def test_findings_show_without_splitcheck(self):
        modules = ("buffer", "codec", "common", "handler", "resolver", "transport")
        class_path = jars(*(f"netty-{module}-" for module in modules))
        self.expect(0, "java", "-cp", class_path, FINDINGS / "standalone/NettyTest.java")


class Node(EngineTest):
    def test_findings_show_without_splitcheck(self):
        env = {"NODE_PATH": ENGINES / "node/node_modules"}
        self.expect(0, ENGINES / "node/bin/node", FINDINGS / "standalone/node.test.js", env=env)


class Parallel(EngineTest):
    def test_each_job_is_a_split(self):
        reply = self.ask("gnu-parallel", b"aa|\nb|c", size=1, options={"delimiter": b"|".hex()})
        self.assertEqual(reply["splits"], [["61617c"], ["0a627c"], ["63"]])


class Polars(EngineTest):
    def test_a_small_file_is_cut_at_the_asked_size(self):
        for reader, row in [("polars-csv", b"a\n"), ("polars-json", b'{"a":"a"}\n')]:
            splits = self.ask(reader, row * 3, size=len(row) * 2)["splits"]
            self.assertEqual(splits, [[["61"], ["61"]], [["61"]]], reader)


class Pyarrow(EngineTest):
    def test_scales_to_the_default_block(self):
        self.scale("pyarrow", "crlf-in-quotes-on-block-edge", 1 << 20)


class Hadoop(EngineTest):
    def test_findings_show_without_splitcheck(self):
        class_path = jars("hadoop-client-", "slf4j-api-")
        self.expect(0, "java", "-cp", class_path, FINDINGS / "standalone/HadoopTest.java")

    def test_other_formats_findings_show_without_splitcheck(self):
        libraries = "hadoop-client- slf4j-api- avro- jackson- commons- spark- scala-library"
        opens = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.io", "sun.nio.cs")]
        source = FINDINGS / "standalone/OtherFormatsTest.java"
        self.expect(0, "java", *opens, "-cp", jars(*libraries.split()), source)

    def test_scales_to_the_default_split(self):
        self.scale("hadoop", "partial-match-at-split-end", 128 << 20)

    def test_a_codec_works_or_its_library_is_said_to_be_missing(self):
        search = [*at_default("delimiter max_line_length"), "--seed=1", "--cases=100"]
        for codec in ("snappy", "lz4"):
            self.passes("hadoop", *search, f"--option=codec={codec}", "--", "--codecs", codec)
        check = [COMMAND, "check", "--json", "--reader", "hadoop", "--", "--codecs"]
        self.assertIn("lacks a library for zstd", self.expect(3, *check, "zstd"))
        bare = {"SPLITCHECK_HADOOP_CLASSPATH": jars("hadoop-client-", "slf4j-api-", "gson-")}
        self.assertIn("lacks a library for snappy", self.expect(3, *check, "snappy", env=bare))

    def test_keys_are_compared_unless_they_are_offsets(self):
        def record(*arguments):
            return self.ask("hadoop", b"k\tv\n", *arguments, ranges=[[0, 4]])["splits"][0][0]

        self.assertEqual(record(), "6b0976")
        self.assertEqual(record("--keys", "compare"), ["30", "6b0976"])
        pairs = {"options": {"separator": "09"}, "ranges": [[0, 4]]}
        self.assertEqual(
            self.ask("hadoop-key-value", b"k\tv\n", **pairs)["splits"], [[["6b", "76"]]]
        )

    def test_takes_a_users_own_format(self):
        class_path = jars("hadoop-client-", "slf4j-api-", "gson-")
        sources = [HERE / "GreedyFormat.java", HERE / "NumberedFormat.java"]
        self.expect(0, "javac", "-cp", class_path, "-d", self.folder, *sources)
        env = {
            "CLASSPATH": str(self.folder),
            "SPLITCHECK_HADOOP_CLASSPATH": class_path,
            "SPLITCHECK_ENGINES": str(self.folder),
        }
        check = [COMMAND, "check", "--first", "--json", "--out", self.folder, "--reader", "hadoop"]
        report = json.loads(self.expect(1, *check, "--", "GreedyFormat", env=env))
        self.assertEqual(report["failures"][0]["kind"], "duplicated")
        replies = [
            self.ask("hadoop", b"a\nb\n", "NumberedFormat", env=env, ranges=ranges)["splits"]
            for ranges in ([[0, 4]], [[0, 1], [1, 3]])
        ]
        self.assertEqual(replies[0], [[["31", "61"], ["32", "62"]]])
        self.assertEqual(replies[1], [[["31", "61"]], [["31", "62"]]])
        self.assertIn("not on the CLASSPATH", self.expect(3, *check, "--", "Absent", env=env))

    def test_agrees_with_the_reference_reader(self):
        for name, ours, hadoops in hadoop_comparison.compare(COMMAND, self.folder, seed=1):
            self.assertEqual(ours, hadoops, name)


class Spark(EngineTest):
    def test_whole_jobs_find_the_same(self):
        own = {"SPLITCHECK_PYTHON": ENGINES / "spark/bin/python"}
        findings = FINDINGS / "spark-csv"
        replay = [COMMAND, "replay", findings, "--reader", "spark-csv", "--json"]
        failures = json.loads(self.expect(1, *replay, env=own))["failures"]
        self.assertEqual({Path(one["case"]) for one in failures}, set(findings.iterdir()))

    def test_csv_takes_sparks_own_escape_as_a_setting(self):
        backslash = {"ranges": [[0, 6]], "settings": {"escape": "\\"}}
        self.assertEqual(self.ask("spark-csv", b'"a\\""\n', **backslash)["splits"], [[["6122"]]])

    def test_shards_run_on_executors(self):
        python = ENGINES / "spark/bin/python"
        home = next(ENGINES.glob("spark/lib/python3.*/site-packages/pyspark"))
        env = {
            "PYSPARK_PYTHON": str(python),
            "SPARK_HOME": str(home),
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_SCALA_VERSION": "2.13",
        }
        submit = [home / "bin/spark-submit", "--master", "local-cluster[2,1,1024]"]
        for setting in (
            "driver.host=127.0.0.1",
            "driver.bindAddress=127.0.0.1",
            "ui.enabled=false",
        ):
            submit += ["--conf", f"spark.{setting}"]
        # A relative folder is another one on each executor.
        out = Path(os.path.relpath(tempfile.mkdtemp(dir="build")))
        self.addCleanup(run, "rm", "-r", out)
        check = ["--exhaustive", 5, "--reader", "cut-inside-crlf"]
        job = ["ci/spark-shards.py", "--shards", 3, "--splitcheck", COMMAND, "--out", out, "--json"]
        merged = json.loads(self.expect(1, *submit, *job, "--", *check, env=env))
        whole = json.loads(self.expect(1, COMMAND, "check", "--json", "--out", self.folder, *check))
        # The counts of cases differ, since each process also looks behind the fault that it finds.
        self.assertEqual([merged["covered_length"], whole["covered_length"]], [5, 5])
        self.assertGreaterEqual(merged["cases"], sum(3**length for length in range(6)))
        causes = [[one["cause_key"] for one in report["failures"]] for report in (merged, whole)]
        self.assertEqual(*causes)
        self.expect(1, COMMAND, "replay", merged["failures"][0]["case"], *check[2:])


# An engine with no tests of its own gets its class here.
for _engine in set(map(engine_of, READERS)):
    if _engine.title() not in globals():
        globals()[_engine.title()] = type(_engine.title(), (EngineTest,), {})


def test_name(word):
    """An engine's class, or one reader's test. Other words are unittest's own."""
    if word.title() in globals():
        return word.title()
    reader = next((one for one in READERS if one.name == word), None)
    return f"{engine_of(reader).title()}.test_{word.replace('-', '_')}" if reader else word


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *map(test_name, sys.argv[1:])])
