"""Checks the real engines, one class each. ci/check-engines installs them and runs this."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from adapters.engines.tests import hadoop_comparison

COMMAND = os.environ["SPLITCHECK"]
ENGINES = Path(os.environ["SPLITCHECK_ENGINES"])
FINDINGS = Path("corpus/findings")
HERE = Path(__file__).resolve().parent


def run(*words, env=None):
    words = [str(word) for word in words]
    return subprocess.run(
        words, env=os.environ | (env or {}), capture_output=True, text=True, check=False
    )


def at_default(*options):
    return [f"--option={name}=" for name in options]


def jars(*prefixes):
    folder = next(ENGINES.glob("spark/lib/python3.*/site-packages/pyspark/jars"))
    return ":".join(str(jar) for prefix in prefixes for jar in folder.glob(f"{prefix}*.jar"))


class EngineTest(unittest.TestCase):
    cases = 1000

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def expect(self, status, *words, env=None):
        done = run(*words, env=env)
        self.assertEqual(done.returncode, status, done.stdout[-6000:] + done.stderr[-3000:])
        return done.stdout

    def search_passes(self, reader, *words):
        budget = os.environ.get("SEARCH_BUDGET")
        length = ["--budget", budget] if budget else ["--seed", 1, "--cases", self.cases]
        self.expect(0, COMMAND, "check", "--reader", reader, *length, *words)

    def check_reader(self, reader):
        known = ["--known", f"adapters/engines/known/{reader}.json"]
        if (findings := FINDINGS / reader).exists():
            replay = [COMMAND, "replay", findings, "--reader", reader]
            failures = json.loads(self.expect(1, *replay, "--json"))["failures"]
            self.assertEqual({Path(one["case"]) for one in failures}, set(findings.iterdir()))
            self.expect(0, *replay, *known)
        self.search_passes(reader, *known)

    def check_digests(self, reader, content, *words):
        path = self.folder / "_a [real] file.csv"
        path.write_bytes(content * 2000)
        self.expect(
            0, COMMAND, "check", "--reader", reader, "--file", path, "--split-size=9000", *words
        )

    def confirm(self, engine):
        python = ENGINES / engine / "bin/python"
        self.expect(0, python, "-B", FINDINGS / f"standalone/{engine}_test.py")

    def scale(self, reader, finding, size):
        case = FINDINGS / reader / f"{finding}.json"
        words = ["--reader", reader, "--split-size", size, "--out", self.folder]
        self.expect(1, COMMAND, "scale", case, *words)
        self.assertGreater(next(self.folder.iterdir()).stat().st_size, size)


ROWS = b'1,"say ""a"", \xc3\xa9",\n2,b,c\n'


class Split(EngineTest):
    cases = 40

    def test_has_no_violation(self):
        self.search_passes("gnu-split")


class Beam(EngineTest):
    def test_findings(self):
        self.confirm("beam")
        self.check_reader("beam")

    def test_no_false_alarm(self):
        self.search_passes("beam", *at_default("delimiter", "escape"))
        self.check_digests("beam", ROWS)


class Dask(EngineTest):
    cases = 400

    def test_findings(self):
        self.confirm("dask")
        self.check_reader("dask-bag")
        self.check_reader("dask-csv")

    def test_digests(self):
        self.check_digests("dask-bag", ROWS)
        self.check_digests("dask-csv", ROWS, '--quote="')


class Datafusion(EngineTest):
    def test_findings(self):
        self.confirm("datafusion")
        self.check_reader("datafusion")

    def test_digests(self):
        self.check_digests("datafusion", ROWS, '--quote="')


class Duckdb(EngineTest):
    def test_findings(self):
        self.confirm("duckdb")
        self.check_reader("duckdb")

    def test_digests(self):
        self.check_digests("duckdb", ROWS, '--quote="')


class Pyarrow(EngineTest):
    def test_findings(self):
        self.confirm("pyarrow")
        self.check_reader("pyarrow")

    def test_digests(self):
        self.check_digests("pyarrow", ROWS, '--quote="')

    def test_scales_to_the_default_block(self):
        self.scale("pyarrow", "crlf-in-quotes-on-block-edge", 1 << 20)


class Hadoop(EngineTest):
    def test_findings(self):
        class_path = jars("hadoop-client-", "slf4j-api-")
        self.expect(0, "java", "-cp", class_path, FINDINGS / "standalone/HadoopTest.java")
        for reader in ("hadoop", "hadoop-mapred", "hadoop-nline", "hadoop-key-value"):
            self.check_reader(reader)

    def test_no_false_alarm(self):
        self.search_passes("hadoop", *at_default("delimiter", "codec", "max_line_length"))
        self.search_passes("hadoop-fixed")
        self.check_digests("hadoop-key-value", ROWS, "--separator=,")

    def test_scales_to_the_default_split(self):
        self.scale("hadoop", "partial-match-at-split-end", 128 << 20)

    def test_takes_a_users_own_format(self):
        class_path = jars("hadoop-client-", "slf4j-api-", "gson-")
        self.expect(0, "javac", "-cp", class_path, "-d", self.folder, HERE / "GreedyFormat.java")
        env = {
            "CLASSPATH": str(self.folder),
            "SPLITCHECK_HADOOP_CLASSPATH": class_path,
            "SPLITCHECK_ENGINES": str(self.folder),
        }
        check = [COMMAND, "check", "--first", "--json", "--out", self.folder, "--reader", "hadoop"]
        report = json.loads(self.expect(1, *check, "--", "GreedyFormat", env=env))
        self.assertEqual(report["failures"][0]["kind"], "duplicated")
        self.assertIn("not on the CLASSPATH", self.expect(3, *check, "--", "Absent", env=env))

    def test_agrees_with_the_reference_reader(self):
        for name, ours, hadoops in hadoop_comparison.compare(COMMAND, self.folder, seed=1):
            self.assertEqual(ours, hadoops, name)


class Spark(EngineTest):
    cases = 150

    def test_findings(self):
        self.confirm("spark")
        self.check_reader("spark-text")
        self.check_reader("spark-csv")

    def test_no_false_alarm(self):
        self.search_passes("spark-text", *at_default("delimiter"))
        self.check_digests("spark-text", ROWS)
        self.check_digests("spark-csv", ROWS, '--quote="')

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
        self.assertEqual(merged["cases"], whole["cases"])
        self.expect(1, COMMAND, "replay", merged["failures"][0]["case"], *check[2:])


if __name__ == "__main__":
    unittest.main()
