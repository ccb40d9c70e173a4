import unittest

import polars as pl
from support import file_of

FIRST_CHUNK = 64 << 10


def scan(text, **options):
    return pl.scan_csv(file_of(text), has_header=False, schema={"c": pl.String}, **options)


class Polars(unittest.TestCase):
    def test_last_chunk_is_a_comment(self):
        self.assertEqual(len(scan("aaa\n#aaaaaaa", comment_prefix="#").collect()), 1)
        with self.assertRaisesRegex(pl.exceptions.ComputeError, "CSV malformed"):
            scan("aaa\n" * (FIRST_CHUNK // 4 - 1) + "#aaaaaaa", comment_prefix="#").collect()

    def test_cut_before_comment_sign(self):
        self.assertEqual(len(scan("aa\na#", comment_prefix="#").collect()), 2)
        with self.assertRaisesRegex(pl.exceptions.ComputeError, "CSV malformed"):
            scan("aaa\n" * (FIRST_CHUNK // 4 - 1) + "aa\na#", comment_prefix="#").collect()


unittest.main()
