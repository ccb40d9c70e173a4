import unittest

import pyarrow
from datafusion import SessionConfig, SessionContext
from support import BOM, file_of


def rows(text, header=False):
    config = SessionConfig().with_target_partitions(2).with_repartition_file_min_size(1)
    schema = pyarrow.schema({"c": pyarrow.string()})
    table = SessionContext(config).read_csv(file_of(text), schema, has_header=header)
    return sorted(table.to_pydict()["c"])


class DataFusion(unittest.TestCase):
    def test_last_line_spans_partition(self):
        with self.assertRaisesRegex(Exception, "start: 3, end: 2"):
            rows("aa")

    def test_header_after_blank_lines(self):
        self.assertEqual(rows("\nh", header=True), ["h"])

    def test_bom_at_split_start(self):
        self.assertEqual(rows(f"aaa\n{BOM}b"), ["aaa", "b"])


unittest.main()
