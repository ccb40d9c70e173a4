"""No byte of a real file gets out, unless its failure has been shown to need it."""

import json
import signal
import subprocess
import time
import unittest

from properties.subjects.test_support import COMMAND, LOSES_A_LINE, CommandTest

CANARY = b"Wilhelmina"
ROWS = b"".join(b"%b %07d\n" % (CANARY, 5550000 + row) for row in range(300))
FORMS = ["--junit", "junit.xml", "--html", "page.html"]

# It is wrong twice on a file that is not tiny, and never again.
FLAKY = """
def read(self, data, start, end):
    if start and len(data) > 100 and not os.path.exists("twice"):
        if end >= len(data):
            os.mkdir("twice" if os.path.exists("once") else "once")
        return []
    return super().read(data, start, end)
"""


def answering(reply, when='b"Wilhelmina" in data and len(request["ranges"]) > 1'):
    return f"""
def answer(self, request):
    data = self.load(request)
    if {when}:
        print(data[:60], file=sys.stderr, flush=True)
        return {reply}
    return super().answer(request)
"""


class Privacy(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "real.txt").write_bytes(ROWS)

    def assert_no_leak(self, *outputs):
        """Returns the private files."""
        private = []
        inputs = {"real.txt", "adapter.py", "requests.log"}
        texts = [output.encode() for output in outputs]
        for path in self.folder.rglob("*"):
            if path.is_file() and "private" in path.name:
                self.assertEqual(path.stat().st_mode & 0o777, 0o600)
                private.append(path)
            elif path.is_file() and path.name not in inputs:
                texts.append(path.read_bytes())
        for text in texts:
            for secret in (CANARY[1:7], b"55500"):
                self.assertNotIn(secret, text)
                self.assertNotIn(secret.hex().encode(), text)
        return private

    def check_in_every_form(self, methods, *words, status):
        """Returns the JSON report, and the private files."""
        outputs = []
        for form in (FORMS, ["--json"]):
            for marker in self.folder.glob("*ce"):
                marker.rmdir()
            check = ["check", "--file", "real.txt", "--budget", "1s", *form, *words]
            done = self.run_command(*check, *self.adapter(methods), status=status)
            outputs += [done.stderr, done.stdout]
        return json.loads(outputs[-1]), self.assert_no_leak(*outputs)

    def test_a_failure_that_needs_no_data_is_scrubbed(self):
        report, private = self.check_in_every_form(LOSES_A_LINE, status=1)
        self.assertEqual((report["failures"][0]["private"], private), (False, []))

    def test_of_a_number_only_the_need_for_digits_stays(self):
        needs_digits = """
def read(self, data, start, end):
    import re
    return super().read(data, start + bool(start and re.search(rb"\\d{7}", data)), end)
"""
        report, private = self.check_in_every_form(needs_digits, "--split-size", 19, status=1)
        self.assertIn(b"0000000", bytes.fromhex(report["failures"][0]["content_hex"]))
        self.assertEqual(private, [])

    def test_a_failure_that_needs_whole_rows_is_private(self):
        rows = 'data.count(b"Wilhelmina") > 8 and len(request["ranges"]) > 1'
        methods = answering('{"error": str(data[:60])}', when=rows)
        (self.folder / "real.txt").write_bytes(ROWS[: 19 * 9])
        report, (case,) = self.check_in_every_form(methods, status=1)
        self.assertEqual(self.folder / report["failures"][0]["case"], case)
        self.assertTrue(json.loads(case.read_text())["private"])
        replayed = self.run_command("replay", case, *self.adapter(methods), status=1)
        self.assertIn(CANARY.decode(), replayed.stdout)
        words = ["--regressions", case, "--cases", 1, *FORMS, *self.adapter(methods)]
        self.assert_no_leak(self.run_command("check", *words, status=1).stdout)

    def test_a_flaky_failure_is_private(self):
        report, private = self.check_in_every_form(FLAKY, status=1)
        self.assertTrue(report["failures"][0]["private"] and private)

    def test_the_readers_own_words_go_to_a_private_file(self):
        whole = 'request["path"].endswith("real.txt") and len(request["ranges"]) > 1'
        for reply, status in [
            ('{"error": str(data[:60])}', 1),
            ("os._exit(9)", 1),
            ('{"refused": str(data[:60])}', 4),
            ('{"rows": str(data[:60])}', 3),
        ]:
            with self.subTest(reply):
                methods = answering(reply, when=whole)
                report, (messages,) = self.check_in_every_form(
                    methods, "--split-size", 3000, status=status
                )
                self.assertIn(messages.name, json.dumps(report))
                self.assertIn(CANARY, messages.read_bytes())
                messages.unlink()

    def test_an_interrupt_while_shrinking(self):
        waits = (
            LOSES_A_LINE
            + """
def answer(self, request):
    if 60 < len(self.load(request)) < 300 and b"Wilhelmina" in self.load(request):
        os.mkdir("shrinking")
        sys.stdin.read()
    return super().answer(request)
"""
        )
        words = [
            COMMAND,
            "check",
            "--file",
            "real.txt",
            "--timeout",
            "99s",
            *FORMS,
            *self.adapter(waits),
        ]
        with subprocess.Popen(
            words,
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as run:
            while not (self.folder / "shrinking").exists() and run.poll() is None:
                time.sleep(0.005)
            run.send_signal(signal.SIGINT)
            output = run.communicate(timeout=60)[0]
        self.assertIn("lost", output)
        self.assertEqual(len(self.assert_no_leak(output)), 1)

    def test_an_invalid_file_is_not_quoted(self):
        (self.folder / "real.txt").write_bytes(ROWS + b'"' + ROWS)
        done = self.run_command("check", "--file", "real.txt", "--quote", '"', status=2)
        self.assert_no_leak(done.stdout, done.stderr)

    def test_corpus_add_keeps_real_rows_privately(self):
        for name, methods in [("passes", ""), ("flaky", FLAKY)]:
            words = ["real.txt", "--split-size", 1900, "--name", name, *self.adapter(methods)]
            done = self.run_command("corpus", "add", *words, status=0)
            self.assertIn("It keeps real rows", done.stdout)
            self.assertIn(
                f"private-{name}.json", [path.name for path in self.assert_no_leak(done.stdout)]
            )


if __name__ == "__main__":
    unittest.main()
