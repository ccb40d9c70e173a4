"""`export`: the input, the commands that make it, and the report."""

import gzip
import json
import random
import re
import shutil
import subprocess
import unittest

from properties.subjects.test_support import LOSES_A_LINE, CommandTest

SHELLS = ("sh", "dash", "bash")


def escaped(content):
    return "".join(f"\\x{byte:02x}" for byte in content)


def code_blocks(markdown):
    """The text outside code blocks, and each block, by CommonMark's rule for a closing fence."""
    parts = re.split(r"(?ms)^(```+)\w*\n(.*?)^ {0,3}\1`* *$", markdown)
    return "".join(parts[::3]), parts[2::3]


class Export(CommandTest):
    def export(self, *reader, **case):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        words = "export", self.case_file(**case), "--out", "out", *reader
        markdown = self.run_command(*words, status=0).stdout
        self.assertEqual((self.folder / "out/report.md").read_text("utf-8"), markdown)
        return markdown

    def run_script(self, script, shell="sh"):
        """In an empty folder, `made`. Returns what it prints."""
        shutil.rmtree(self.folder / "made", ignore_errors=True)
        (self.folder / "made").mkdir()
        (self.folder / "script").write_text(script)
        words = [shell, "-e", "../script"]
        return subprocess.check_output(words, cwd=self.folder / "made", env=self.env)

    def made_by_every_shell(self, name):
        script = (self.folder / "out/make-input.sh").read_text("ascii")
        for shell in SHELLS:
            self.run_script(script, shell)
            yield self.folder / "made" / name

    def assert_input(self, name, content):
        self.assertEqual((self.folder / "out" / name).read_bytes(), content)
        for path in self.made_by_every_shell(name):
            self.assertEqual(path.read_bytes(), content)

    def test_the_script_makes_any_bytes(self):
        tricky = b"-%s%%'$(id)`id`!\\c\\0\x001\x018\n\n"
        noise = random.Random(1).randbytes(20_000)
        for content in (b"", b"--", tricky, bytes(range(256)), noise, b"-" + tricky * 40):
            with self.subTest(content[:20]):
                self.export(content=escaped(content), cuts=[])
                self.assert_input("input.txt", content)

    def test_a_large_repetitive_file_has_a_short_script(self):
        units = [(b"-%\0'\n", 999_983), (b"\\", 1 << 20)]
        content = [{"repeat": escaped(unit), "count": count} for unit, count in units]
        self.assertLess(len(self.export(content=[*content, "end"], cuts=[])), 600)
        self.assert_input("input.txt", b"".join(unit * count for unit, count in units) + b"end")

    def test_files_are_in_their_stored_form(self):
        self.export(content="a\\nb", options={"codec": "gzip"}, cuts=[])
        stored = (self.folder / "out/input.gz").read_bytes()
        self.assertEqual(gzip.decompress(stored), b"a\nb")
        self.assert_input("input.gz", stored)

    def test_a_hole_stays_sparse(self):
        hole = {"at": 4, "length": (1 << 32) - 3}
        reader = "--reader", "narrow-offset"
        markdown = self.export(*reader, content="aaa\\n\\naa", cuts=[6], hole=hole)
        self.assertIn('"ranges":[[4294967299,1]]', markdown)

        def check(path):
            with path.open("rb") as file:
                ends = file.read(5), file.seek(-4, 2), file.read()
            self.assertEqual(ends, (b"aaa\n\0", 1 << 32, b"\0\naa"))
            self.assertLess(path.stat().st_blocks, 1000)

        check(self.folder / "out/input.txt")
        for path in self.made_by_every_shell("input.txt"):
            check(path)

    def test_every_file_of_several_is_written(self):
        fails = "def answer(self, request): return {'error': 'no'} if request['size'] == 1 else "
        fails += "{'records': [line.hex() for path in request['paths']"
        fails += " for line in self.read(self.load({'path': path}), 0, 1 << 30)]}"
        adapter = self.adapter(fails, drive="size", several_files=True)
        markdown = self.export(*adapter, format=2, content="a\\nb", file_ends=[2, 2], split_size=1)
        self.assertIn('"paths":["input-1.txt","input-2.txt","input-3.txt"]', markdown)
        for number, content in enumerate((b"a\n", b"", b"b"), 1):
            self.assert_input(f"input-{number}.txt", content)

    def test_an_adapters_request_line_shows_the_failure(self):
        markdown = self.export(
            *self.adapter(LOSES_A_LINE, name="lossy 1.0"), content="\\na", cuts=[1]
        )
        self.assertRegex(markdown, r"(?s)\A# A record is lost.*lossy 1\.0.*defaults.*<- lost")
        reply = self.run_script(code_blocks(markdown)[1][-1]).splitlines()[-1]
        self.assertEqual(json.loads(reply), {"splits": [[""], []]})

    def test_a_command_is_run_for_each_split(self):
        template = """sh -c 'tail -c +$(($2 + 1)) "$1" | head -c $3' sh {path} {start} {length}"""
        markdown = self.export("--cmd", template, content="ab\\n", cuts=[1])
        commands = code_blocks(markdown)[1][-1]
        self.assertRegex(commands, "input.txt 0 1\n.*input.txt 1 2\n")
        self.assertEqual(self.run_script(commands), b"ab\n")

    def test_a_readers_words_stay_in_code_blocks(self):
        words = "\n```\n````\n# @here <img src=x> \x1b[2J\u202e"
        fails = f"""
        def answer(self, request):
            return {{"error": {words!r}}} if b"@" in self.load(request) else super().answer(request)
        """
        adapter = self.adapter(fails, name=words)
        markdown = self.export(*adapter, content=escaped(words.encode()), cuts=[])
        prose, blocks = code_blocks(markdown)
        self.assertNotRegex(prose, "@here|<img")
        self.assertEqual([block.count("@here") > 0 for block in blocks], [True] * 3)
        self.assertRegex(markdown, r"\A[ -~\n]*\Z")

    def test_a_private_case_and_one_that_passes_are_refused(self):
        private = self.case_file("secret", format=2, private=True, content="\\na", cuts=[1])
        passing = self.case_file(content="a", cuts=[])
        for case, phrase in ((private, "is private"), (passing, "does not fail")):
            refused = self.run_command("export", case, *self.adapter(LOSES_A_LINE), status=2)
            self.assertIn(phrase, refused.stderr)
        self.assertFalse((self.folder / "splitcheck-export").exists())


if __name__ == "__main__":
    unittest.main()
