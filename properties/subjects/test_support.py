"""Runs the command in a folder of its own, against adapters that a test writes in a few lines."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path
from typing import Any

COMMAND = os.environ["SPLITCHECK"]
TESTDATA = Path(__file__).resolve().parent / "testdata"

# Neither split takes a line that starts on a cut.
LOSES_A_LINE = """
def read(self, data, start, end):
    return super().read(data, start and start + 1, end)
"""


class CommandTest(unittest.TestCase):
    """Every test also checks that its runs left nothing in TMPDIR."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.scratch = self.folder / "scratch dir's {k}"
        self.scratch.mkdir()
        self.log = self.folder / "requests.log"
        self.env = os.environ | {"TMPDIR": str(self.scratch), "REQUEST_LOG": str(self.log)}

    def tearDown(self) -> None:
        self.assertEqual(list(self.scratch.iterdir()), [])

    def adapter(self, methods: str = "", **hello: object) -> list[str]:
        """The words that run base_adapter.py with these methods, and these fields in its hello."""
        script = self.folder / "adapter.py"
        script.write_text(
            f"import os, sys\nsys.path.insert(0, {str(TESTDATA)!r})\n"
            "from base_adapter import Base\n"
            "class Adapter(Base):\n"
            f"    def hello(self): return super().hello() | {hello!r}\n"
            f"{textwrap.indent(textwrap.dedent(methods), '    ')}\n"
            "Adapter().serve()\n"
        )
        self.log.unlink(missing_ok=True)
        return ["--", sys.executable, "-BS", str(script)]

    def requests(self) -> list[Any]:
        lines = [json.loads(line) for line in self.log.read_text().splitlines()]
        return [one for line in lines for one in line.get("batch", [line])]

    def run_command(self, *words: object, status: int) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [COMMAND, *map(str, words)],
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            encoding="utf-8",
            timeout=200,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout[:3000] + done.stderr)
        return done

    def report(self, verb: str, *words: object, status: int) -> Any:
        return json.loads(self.run_command(verb, "--json", *words, status=status).stdout)

    def check(self, *words: object, status: int, cases: int = 60) -> Any:
        return self.report("check", "--seed", 1, "--cases", cases, *words, status=status)

    def case_file(self, stem: str = "case", **fields: object) -> Path:
        path = self.folder / f"{stem}.json"
        path.write_text(json.dumps({"format": 1} | fields))
        return path
