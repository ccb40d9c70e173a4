import os
import unittest

from pyspark.sql import SparkSession
from support import BOM, file_of

os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
}
SPARK = SparkSession.builder.master("local[2]").config(map=SETTINGS).getOrCreate()


def read(source, text, size, **options):
    SPARK.conf.set("spark.sql.files.maxPartitionBytes", size)
    table = SPARK.read.load(file_of(text), source, "value STRING", **options)
    return sorted(value for (value,) in table.collect())


class Spark(unittest.TestCase):
    def test_partial_match_at_split_end(self):
        self.assertEqual(read("text", "aaab", 2, lineSep="aab"), ["aaab"])

    def test_overlapping_delimiter(self):
        self.assertEqual(read("text", "|||a", 1, lineSep="||"), ["", "a", "|a"])

    def test_header_after_blank_lines(self):
        self.assertEqual(read("csv", "\n\nh", 1, header=True), ["h"])

    def test_bom_at_split_start(self):
        self.assertEqual(read("csv", f"a\n{BOM}b", 9), ["a", f"{BOM}b"])
        self.assertEqual(read("csv", f"a\n{BOM}b", 1), ["a", "b"])


unittest.main()
