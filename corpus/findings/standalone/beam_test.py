import unittest

from apache_beam.io import ReadFromText
from support import file_of


def read(text, size, **options):
    source = ReadFromText(file_of(text), **options)._source
    return [
        record
        for part in source.split(size)
        for record in part.source.read(
            part.source.get_range_tracker(part.start_position, part.stop_position)
        )
    ]


class Beam(unittest.TestCase):
    def test_delimiter_after_escaped_delimiter(self):
        self.assertEqual(read("\\\n\na", 9, escapechar=b"\\"), ["\\\n\na"])
        self.assertEqual(read("\\\n\na", 3, escapechar=b"\\"), ["\\\n\na", "a"])

    def test_cut_inside_first_delimiter(self):
        self.assertEqual(read("<>>a", 9, delimiter=b"<>>"), ["", "a"])
        self.assertEqual(read("<>>a", 2, delimiter=b"<>>"), [""])


unittest.main()
