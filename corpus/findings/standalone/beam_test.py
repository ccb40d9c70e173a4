import unittest

import pyarrow as pa
from apache_beam.io import ReadFromParquet, ReadFromText
from pyarrow import parquet
from support import file_of


def records(transform, size):
    return [
        record
        for part in transform._source.split(size)
        for record in part.source.read(
            part.source.get_range_tracker(part.start_position, part.stop_position)
        )
    ]


def read(text, size, **options):
    return records(ReadFromText(file_of(text), **options), size)


class Beam(unittest.TestCase):
    def test_delimiter_after_escaped_delimiter(self):
        self.assertEqual(read("\\\n\na", 9, escapechar=b"\\"), ["\\\n\na"])
        self.assertEqual(read("\\\n\na", 3, escapechar=b"\\"), ["\\\n\na", "a"])

    def test_cut_inside_first_delimiter(self):
        self.assertEqual(read("<>>a", 9, delimiter=b"<>>"), ["", "a"])
        self.assertEqual(read("<>>a", 2, delimiter=b"<>>"), [""])

    def test_empty_row_groups(self):
        table = pa.table({"c": pa.array([], pa.binary())})
        with parquet.ParquetWriter(path := file_of(""), table.schema, use_dictionary=False) as file:
            file.write_table(table)
            file.write_table(table)
        self.assertEqual(len(parquet.read_table(path)), 0)
        with self.assertRaisesRegex(ValueError, "Trying to return a record"):
            records(ReadFromParquet(path), 1 << 20)


unittest.main()
