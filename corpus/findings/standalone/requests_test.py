import io
import unittest

import requests

CHUNK = 512  # The default of iter_lines.


def lines(before, after, **options):
    response = requests.Response()
    response.raw = io.BytesIO(before.rjust(CHUNK, b"x") + after)
    return list(response.iter_lines(**options))[1:]


class Requests(unittest.TestCase):
    def test_cut_inside_crlf(self):
        self.assertEqual(lines(b"\r", b"\na"), [b"", b"a"])

    def test_cut_after_delimiter(self):
        self.assertEqual(lines(b"|", b"a", delimiter=b"|"), [b"", b"a"])


unittest.main()
