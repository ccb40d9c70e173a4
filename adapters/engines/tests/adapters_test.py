"""The launcher, the installer and the adapters' shared Python module, with no engine."""

import json
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from properties.subjects.test_support import CommandTest

ADAPTERS = Path.cwd() / "adapters/engines"

sys.path[:0] = [str(ADAPTERS / "python"), str(ADAPTERS.parent / "python")]

from csv_limits import Shape, shapes_of  # noqa: E402
from splitcheck import Request  # noqa: E402


class CsvLimits(CommandTest):
    def shape(self, content, options=None, **syntax):
        path = self.folder / f"{len(list(self.folder.iterdir()))}.csv"
        path.write_bytes(content)
        return shapes_of(Request({"path": str(path), "options": options or {}}), **syntax)[0]

    def test_rows_are_measured_across_quoted_line_ends(self):
        content = b'\xef\xbb\xbf \n"a\nbcd"\r\nb'
        self.assertEqual(self.shape(content), Shape(9, [14, 15], True, "\n"))

    def test_the_quote_is_the_requests(self):
        apostrophe = {"quote": "27"}
        self.assertEqual(self.shape(b'5"\n8"\n', apostrophe), Shape(3, [3, 6], False, "\n"))
        self.assertEqual(self.shape(b"'\n'\r", apostrophe), Shape(4, [4], True, "\r"))

    def test_a_quote_that_is_escaped_commented_or_skipped_opens_nothing(self):
        for line, syntax in [
            (b'"\\""\n', {"escape": "\\"}),
            (b'"#"#"\n', {"comment": "#"}),
            (b'"\n', {"skip": 1}),
        ]:
            with self.subTest(line):
                self.assertTrue(self.shape(line).quoted_line_end)
                self.assertFalse(self.shape(line, **syntax).quoted_line_end)


class MissingEngine(CommandTest):
    def setUp(self):
        super().setUp()
        self.env["SPLITCHECK_ENGINES"] = str(self.folder / "none")
        for name in ("PYTHON", "HADOOP_CLASSPATH", "NODE_MODULES"):
            self.env.pop(f"SPLITCHECK_{name}", None)

    def why_broken(self, reader):
        return self.report("check", "--reader", reader, status=3)["broken"]

    def test_each_adapter_says_how_to_install_its_engine(self):
        for reader, entry in json.loads((ADAPTERS / "adapters.json").read_text()).items():
            # dnaio is Debian's, and may be there.
            if "command" in entry and "dnaio" not in entry["command"]:
                with self.subTest(reader):
                    install = f"/install-engines {entry['command'][1]}|apt-get install"
                    self.assertRegex(self.why_broken(reader), install)

    def test_a_users_python_that_lacks_the_engine_is_named(self):
        bare = self.folder / "python"
        bare.write_text(f'#!/bin/sh\nexec "{sys.executable}" -IS "$@"\n')
        bare.chmod(0o755)
        self.env["SPLITCHECK_PYTHON"] = str(bare)
        self.assertIn("has no apache_beam", self.why_broken("beam"))
        self.assertIn("apt-get install python3-dnaio", self.why_broken("dnaio-fastq"))

    def test_the_installer_explains_what_it_cannot_do(self):
        for program in ("dirname", "sort"):
            (self.folder / program).symlink_to(shutil.which(program))
        for engine, advice in [("duckdb", "takes micromamba"), ("absent", "one of: beam")]:
            done = subprocess.run(
                [shutil.which("bash"), ADAPTERS / "install-engines", engine],
                env=self.env | {"PATH": str(self.folder)},
                capture_output=True,
                text=True,
                check=False,
            )
            self.assertEqual(done.returncode, 2)
            self.assertIn(advice, done.stderr)


if __name__ == "__main__":
    unittest.main()
