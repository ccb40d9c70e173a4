"""The launcher, the installer and the adapters' shared Python module, with no engine."""

import json
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from properties.subjects.test_support import CommandTest

ADAPTERS = Path.cwd() / "adapters/engines"

CSV_ADAPTER = """
import csv, sys
sys.path.insert(0, {folder!r})
from csv_limits import refuse_quoted_line_ends
from protocol import serve

def read(request):
    print("chatter")
    refuse_quoted_line_ends(request)
    with open(request.path, newline="", encoding="utf-8") as file:
        yield [[field or None for field in row] for row in csv.reader(file) if row]{fault}

dialect = dict(rows=True, bytes="text", bom="keep", empty_lines="drop")
serve(read, hidden=True, drive="size", options=["quote"], batch=8, dialect=dialect)
"""


class SharedModule(CommandTest):
    def csv_adapter(self, fault=""):
        script = self.folder / "csv_adapter.py"
        script.write_text(CSV_ADAPTER.format(folder=str(ADAPTERS), fault=fault))
        return ["--", sys.executable, "-B", script]

    def test_rows_batches_and_refusals(self):
        report = self.report("check", "--exhaustive", 4, '--quote="', *self.csv_adapter(), status=0)
        self.assertIn("quoted line end", "".join(report["refusals"]))

    def test_an_exception_is_the_readers_error(self):
        case = self.case_file(content=r"a\n", cuts=[])
        report = self.report("replay", case, *self.csv_adapter("[1 // 0]"), status=1)
        self.assertIn("ZeroDivisionError", report["failures"][0]["message"])

    def test_digests_are_the_harnesss(self):
        (self.folder / "a.csv").write_text('1,"say ""a"", \xe9",\n2,b,c\n' * 9, encoding="utf-8")
        check = ["check", "--file", "a.csv", '--quote="', "--split-size", 50]
        self.run_command(*check, *self.csv_adapter(), status=0)
        self.run_command(*check, *self.csv_adapter("[1:]"), status=1)


class MissingEngine(CommandTest):
    def setUp(self):
        super().setUp()
        self.env["SPLITCHECK_ENGINES"] = str(self.folder / "none")
        for name in ("SPLITCHECK_PYTHON", "SPLITCHECK_HADOOP_CLASSPATH"):
            self.env.pop(name, None)

    def why_broken(self, reader):
        return self.report("check", "--reader", reader, status=3)["broken"]

    def test_each_adapter_says_how_to_install_its_engine(self):
        for reader, entry in json.loads((ADAPTERS / "adapters.json").read_text()).items():
            if "command" in entry:
                with self.subTest(reader):
                    install = f"/install-engines {entry['command'][1]}|apt-get install"
                    self.assertRegex(self.why_broken(reader), install)

    def test_a_users_python_that_lacks_the_engine_is_named(self):
        bare = self.folder / "python"
        bare.write_text(f'#!/bin/sh\nexec "{sys.executable}" -IS "$@"\n')
        bare.chmod(0o755)
        self.env["SPLITCHECK_PYTHON"] = str(bare)
        self.assertIn("has no apache_beam", self.why_broken("beam"))

    def test_the_installer_explains_what_it_cannot_do(self):
        (self.folder / "dirname").symlink_to(shutil.which("dirname"))
        for engine, advice in [("duckdb", "takes micromamba"), ("polars", "one of: beam")]:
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
