import unittest

import dask.bag
import dask.dataframe
import pandas
from support import BOM, file_of

dask.config.set(scheduler="synchronous")


def lines(text, size, delimiter):
    return dask.bag.read_text(file_of(text), blocksize=size, linedelimiter=delimiter).compute()


def rows(text, size, **options):
    table = dask.dataframe.read_csv(file_of(text), blocksize=size, dtype=str, **options)
    return list(table.compute().iloc[:, 0])


class Dask(unittest.TestCase):
    def test_overlapping_delimiter(self):
        self.assertEqual(lines("|||a", 1, "||"), ["||", "a"])

    def test_lf_rewritten(self):
        self.assertEqual(lines("\n", 1, "\r\n"), ["\r\n"])

    def test_empty_last_record(self):
        self.assertEqual(lines("a|", None, "|"), ["a|", ""])

    def test_empty_file(self):
        self.assertEqual(lines("", None, None), [])
        with self.assertRaisesRegex(ValueError, "No files found"):
            lines("", 1, None)
        self.assertEqual(rows("", None, names=["c"]), [])
        with self.assertRaisesRegex(ValueError, "must have a non-zero length"):
            rows("", "default", names=["c"])

    def test_empty_json_file(self):
        meta = pandas.DataFrame({"a": pandas.Series(dtype=object)})
        with self.assertRaisesRegex(ValueError, "Metadata mismatch"):
            dask.dataframe.read_json(file_of(""), lines=True, meta=meta).compute()

    def test_utf_16_cut_at_a_byte(self):
        path = file_of("a\0\n\0a\0")
        self.assertEqual(dask.bag.read_text(path, encoding="utf-16le").compute(), ["a\n", "a"])
        with self.assertRaises(UnicodeDecodeError):
            dask.bag.read_text(path, blocksize=2, encoding="utf-16le").compute()

    def test_footer_before_last_block(self):
        footer = {"names": ["c"], "skipfooter": 1, "engine": "python"}
        self.assertEqual(rows("a\nb", None, **footer), ["a"])
        self.assertEqual(rows("a\nb", 1, **footer), ["a", "b"])

    def test_empty_line_starts_block(self):
        kept = {"engine": "python", "skip_blank_lines": False}
        self.assertEqual(len(rows("h\na\n\nb\n", None, **kept)), 3)
        self.assertEqual(rows("h\na\n\nb\n", 3, **kept), ["a", "b"])
        self.assertEqual(rows("h\n\nb\n", None, **kept), ["b"])

    def test_long_file_of_cr_rows(self):
        self.assertEqual(len(rows("aaaaaaa\r" * 31_000, "default")), 30_999)
        with self.assertRaisesRegex(ValueError, "Sample is not large enough"):
            rows("aaaaaaa\r" * 32_001, "default")

    def test_header_after_blank_lines(self):
        self.assertEqual(rows("\nh\na\n", 2), [])

    def test_row_starts_like_header(self):
        self.assertEqual(rows("h\nha\n", 1), [])

    def test_header_ended_by_cr(self):
        self.assertEqual(rows("h\ra\r", 2), ["a", "a"])

    def test_bom_at_split_start(self):
        self.assertEqual(rows(f"a\n{BOM}b", 1, names=["c"]), ["a", "b"])

    def test_comma_after_cr(self):
        self.assertEqual(rows("\r,a", None, names=["c", "d"]), ["a"])

    def test_blank_after_cr(self):
        with self.assertRaisesRegex(Exception, "Buffer overflow caught"):
            rows("\r\r aaa", None, header=None, names=["c"])


unittest.main()
