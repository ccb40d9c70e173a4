import unittest

from pyarrow import ArrowInvalid, csv
from support import file_of


def rows(text, size, **parsing):
    reading = csv.ReadOptions(block_size=size, column_names=["c"])
    return csv.read_csv(file_of(text), reading, csv.ParseOptions(**parsing))["c"].to_pylist()


class Arrow(unittest.TestCase):
    def test_crlf_in_quotes_on_block_edge(self):
        self.assertEqual(rows('"\r\n"', 2, newlines_in_values=True), ["\r"])

    def test_nul_hides_line_end(self):
        self.assertEqual(rows("aaaaaaaaaa\na\0a\naaaa", 10), ["aaaaaaaaaa", "a\0a\naaaa"])

    def test_block_of_one_lf(self):
        self.assertEqual(rows("\r\na", 1), [])

    def test_no_rows(self):
        with self.assertRaisesRegex(ArrowInvalid, "Empty CSV file"):
            rows("", None)

    def test_row_longer_than_block(self):
        for text, size in [("a\naaaa\n", 2), (f"a\n{'a' * (2 << 20)}\n", None)]:
            with self.assertRaisesRegex(ArrowInvalid, "straddles two block boundaries"):
                rows(text, size)

    def test_header_past_first_block(self):
        for text, size in [("hh\na\n", 2), (f"{'h' * (1 << 20)}\na\n", None)]:
            with self.assertRaisesRegex(ArrowInvalid, "cannot infer number of columns"):
                csv.read_csv(file_of(text), csv.ReadOptions(block_size=size))

    def test_header_without_line_end(self):
        self.assertEqual(csv.read_csv(file_of("h\n")).num_rows, 0)
        with self.assertRaisesRegex(ArrowInvalid, "cannot infer number of columns"):
            csv.read_csv(file_of("h"))


unittest.main()
