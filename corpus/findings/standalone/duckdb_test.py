import unittest

import duckdb
from support import BOM, file_of

CONNECTION = duckdb.connect(config={"autoinstall_known_extensions": False})


def rows(text, options, names="c"):
    columns = ", ".join(f"{name}: 'VARCHAR'" for name in names)
    query = f"FROM read_csv(?, auto_detect = false, columns = {{{columns}}}, {options})"
    return [row[0] for row in CONNECTION.execute(query, [file_of(text)]).fetchall()]


class DuckDb(unittest.TestCase):
    def test_empty_crlf_line_on_buffer_edge(self):
        given = rows("a\r\n\r\n" * 3 + "a\r\n", "header = false, buffer_size = 12")
        self.assertEqual(given, ["a", None, "a", None, "a", "a", "a"])

    def test_first_line_end_is_quoted(self):
        self.assertEqual(rows('"\n"\ra', "header = true"), [])

    def test_quoted_header_after_bom(self):
        self.assertEqual(rows('"\n"', "header = true"), [])
        with self.assertRaisesRegex(duckdb.Error, "unterminated quote"):
            rows(f'{BOM}"\n"', "header = true")

    def test_buffer_starts_inside_quotes(self):
        # Which of the two errors comes first depends on the threads.
        with self.assertRaisesRegex(duckdb.Error, "unterminated quote|Parallel CSV Reader"):
            rows('aaa\naa\naaa\naaa\n"\n\n"', "header = false, buffer_size = 16")

    def test_quoted_line_end_loses_row(self):
        text = 'aa\r\na\r\n"a"\r\n"a"\r\n""\r\n"\n"\r\na'
        self.assertEqual(rows(text, "header = false"), ["aa", "a", "a", "a", None, "\n", "a"])
        self.assertEqual(
            rows(text, "header = false, buffer_size = 20"), ["aa", "a", "a", "a", None, "\n"]
        )

    def test_quoted_comma_after_cut_crlf(self):
        text = 'aaa\r\na\r\naaa\r\n""\r\n""\r\n","\r\na'
        self.assertEqual(rows(text, "header = false")[-2:], [",", "a"])
        self.assertEqual(rows(text, "header = false, buffer_size = 20")[-2:], [None, ","])

    def test_cut_inside_comment_of_last_row(self):
        text, options = "ZZ\n" * 8 + "a#a", "header = false, comment = '#'"
        self.assertEqual(rows(text, options)[-1], "a")
        self.assertEqual(rows(text, f"{options}, buffer_size = 26")[-1], "ZZ")

    def test_comment_before_cut_crlf(self):
        text, options = "ZZ\r\n" * 8 + "#\r\n", "header = false, comment = '#'"
        self.assertEqual(rows(text, options)[-1], "ZZ")
        self.assertEqual(rows(text, f"{options}, buffer_size = 33")[-1], "#")

    def test_row_after_empty_lines_twice(self):
        self.assertEqual(
            len(rows("\n\n\n\n,\n\n\n\n,", "header = false, buffer_size = 8", "cd")), 3
        )

    def test_empty_lines_count_toward_next_row(self):
        self.assertEqual(len(rows("a,b" + "\n" * 1_900_000 + "a,b\n", "header = false", "cd")), 2)
        with self.assertRaisesRegex(duckdb.Error, "Maximum line size"):
            rows("a,b" + "\n" * 2_000_001 + "a,b\n", "header = false", "cd")


unittest.main()
