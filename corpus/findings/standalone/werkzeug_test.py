import io
import unittest

from werkzeug.formparser import MultiPartParser

CHUNK = 64 << 10  # The default of MultiPartParser.
START = b'--boundary\r\nContent-Disposition: form-data; name="a"\r\n\r\n'


def value(before, after):
    body = START + before.rjust(CHUNK - len(START), b"x") + after
    form, _ = MultiPartParser().parse(io.BytesIO(body), b"boundary", len(body))
    return form["a"].lstrip("x")


class Werkzeug(unittest.TestCase):
    def test_cut_inside_last_boundary(self):
        self.assertEqual(value(b"\r\n--boundary--", b""), "")
        self.assertEqual(value(b"\r\n--boundary-", b"-"), "\r")


unittest.main()
