"""How ctest lists a folder of case files."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

MODULE = Path(__file__).resolve().with_name("SplitcheckRegressions.cmake")
SUITE = Path(os.environ["SPLITCHECK"]).with_name("reference")
VALID = '{"format": 1, "content": "a\\\\nb", "cuts": [2]}'


def outcomes(files):
    """Each test's status, for a folder that holds `files`."""
    with tempfile.TemporaryDirectory() as root:
        folder = Path(root, "cases [1]*")
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        Path(root, "CTestTestfile.cmake").write_text(
            f"include([==[{MODULE}]==])\n"
            f"_splitcheck_list_regressions(t [==[{SUITE}]==] [==[{folder}]==])\n"
        )
        subprocess.run(
            ["ctest", "--output-junit", "r.xml"], cwd=root, capture_output=True, check=False
        )
        tests = ElementTree.parse(Path(root, "r.xml")).iter("testcase")
        return {test.get("name").removeprefix("t.regression"): test.get("status") for test in tests}


class Listing(unittest.TestCase):
    def test_each_file_is_a_test_whatever_its_name(self):
        names = ["plain", "a;b", "c[d", 'e ${x} "$(false)"', "f\\g", "sub/h", "i.json;j", "k;"]
        files = {f"{name}.json": VALID for name in names} | {".hidden.json": "", "README.md": ""}
        self.assertEqual(outcomes(files), {f".{name}": "run" for name in names})

    def test_what_was_not_checked_does_not_pass(self):
        open_quote = '{"format": 1, "content": "x", "options": {"quote": "x"}, "cuts": []}'
        files = {"damaged.json": "{", "invalid.json": open_quote}
        self.assertEqual(outcomes(files), {".damaged": "fail", ".invalid": "notrun"})
        self.assertEqual(outcomes({}), {"": "fail"})


if __name__ == "__main__":
    unittest.main()
