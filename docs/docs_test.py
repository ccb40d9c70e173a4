"""Runs the examples in the README and the docs, and follows their links.

In a ```console block, each `$ ` line is run, and must print the lines after it, where `...` stands
for anything. A block after `<!-- file: PATH -->` must be a part of that file.
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path.cwd()
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def matches(expected, actual):
    pieces = re.split(r"(?m)^\.\.\.\n|\.\.\.", expected)
    pattern = ".*".join(map(re.escape, pieces))
    return any(re.fullmatch(pattern, text, re.DOTALL) for text in (actual, actual + "\n"))


class DocsTest(unittest.TestCase):
    def test_a_wrong_output_does_not_match(self):
        self.assertTrue(matches("a ... d\n...\nz\n", "a b c d\ne\nf\nz\n"))
        self.assertFalse(matches("a ... d\n", "a b c\n"))
        self.assertFalse(matches("", "a\n"))

    def test_commands_print_what_is_shown(self):
        path = f"{Path(os.environ['SPLITCHECK']).parent}:{os.environ['PATH']}"
        for page in PAGES:
            blocks = [
                body for _, kind, body in BLOCK.findall(page.read_text()) if kind == "console"
            ]
            with self.subTest(page.name), tempfile.TemporaryDirectory() as scratch:
                for folder in ("examples", "corpus", "adapters/engines") if blocks else ():
                    shutil.copytree(ROOT / folder, Path(scratch, folder))
                for command, expected in STEP.findall("".join(blocks)):
                    done = subprocess.run(
                        ["bash", "-c", command],
                        cwd=scratch,
                        env=os.environ | {"PATH": path},
                        capture_output=True,
                        text=True,
                        check=False,
                    )
                    message = f"$ {command}\n{done.stdout}{done.stderr}"
                    self.assertTrue(matches(expected, done.stdout), message)

    def test_code_is_taken_from_files_that_are_built_and_run(self):
        for page in PAGES:
            for source, kind, body in BLOCK.findall(page.read_text()):
                with self.subTest(page.name, code=body[:60]):
                    self.assertTrue(source or kind not in ("cpp", "python", "java"))
                    if source:
                        self.assertIn(body, (ROOT / source).read_text())

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for link in re.findall(r"\]\((?!http)([^)#]+)", BLOCK.sub("", page.read_text())):
                self.assertTrue((page.parent / link).exists(), f"{page.name}: {link}")

    def test_the_readme_lists_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())


if __name__ == "__main__":
    unittest.main()
