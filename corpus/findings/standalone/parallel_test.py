import os
import subprocess
import sys
import tempfile
import unittest

from support import file_of


def jobs(text, *options):
    with tempfile.TemporaryDirectory() as home:
        # parallel and its Perl are installed beside this Python.
        path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        env = os.environ | {"PARALLEL_HOME": home, "PATH": path}
        words = ["parallel", "--plain", "--pipepart", "-k", "-a", file_of(text), *options]
        return subprocess.check_output([*words, "cat; echo"], env=env, text=True).splitlines()


class Parallel(unittest.TestCase):
    def test_overlapping_delimiter(self):
        self.assertEqual(jobs("|||a", "--recend", "||"), ["|||", "a"])


unittest.main()
