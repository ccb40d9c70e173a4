"""--cmd: a command that prints one split."""

import subprocess
import unittest

from properties.subjects.test_support import CommandTest

GNU_SPLIT = "split -n l/{k}/{n} {path}"
BY_RANGE = "dd if={path} skip={start} count={length} iflag=skip_bytes,count_bytes status=none"


class Templates(CommandTest):
    """TMPDIR has a space, a quote and {k} in its name, and so has every path."""

    def test_gnu_split_passes(self):
        report = self.check("--exhaustive", 3, "--cmd", GNU_SPLIT, status=0)
        self.assertGreater(report["split_cases"], 15)
        self.assertEqual(self.report("probe", "--cmd", GNU_SPLIT, status=0)["drive"], "count")

    def test_a_right_command_by_ranges_passes(self):
        (self.folder / "lines.awk").write_text(
            "{ if (at >= start && at < start + size) print; at += length($0) + 1 }"
        )
        awk = "awk -v start={start} -v size={length} -f lines.awk {path}"
        self.check("--exhaustive", 3, "--cmd", awk, status=0)

    def test_cutting_at_bytes_tears_a_record_and_the_replay_command_shows_it(self):
        for template in ("split -n {k}/{n} {path}", BY_RANGE):
            with self.subTest(template):
                report = self.check("--first", "--exhaustive", 2, "--cmd", template, status=1)
                [failure] = report["failures"]
                self.assertEqual((failure["kind"], failure["content_hex"]), ("torn", "6161"))
                replay = subprocess.run(
                    failure["replay"], shell=True, cwd=self.folder, capture_output=True, check=False
                )
                self.assertEqual(replay.returncode, 1)
                picture = b'"a" | "a"' if template == BY_RANGE else b'"aa"  (2 bytes)'
                self.assertIn(picture, replay.stdout)

    def test_a_files_name_is_one_argument(self):
        path = self.folder / "-a b;$(touch run)'{n}\n.txt"
        path.write_text("a\nb\nc\n")
        self.run_command("check", f"--file={path.name}", "--cmd", GNU_SPLIT, status=0)
        self.assertFalse((self.folder / "run").exists())

    def test_a_status_is_an_error_and_a_signal_is_a_crash(self):
        for ending, kind in (("exit 5", "error"), ("kill -SEGV $$", "crash")):
            script = f'test $1 = 2 && {{ echo oops >&2; {ending}; }}; exec split -n l/$1/$2 "$3"'
            template = f"sh -c '{script}' sh {{k}} {{n}} {{path}}"
            [failure] = self.check("--first", "--cmd", template, status=1)["failures"]
            self.assertEqual(failure["kind"], kind)
            self.assertIn("oops", failure["message"])

    def test_mistakes(self):
        for template, status, phrase in (
            ("", 2, "needs {path}"),
            ("split -n l/{k}/{n}", 2, "needs {path}"),
            ("x {path} {k} {length}", 2, "either"),
            (GNU_SPLIT + " | cat", 2, "no shell"),
            (GNU_SPLIT + " 'a", 2, "never closes"),
            ("./missing {path} {k} {n}", 3, "cannot run ./missing"),
        ):
            with self.subTest(template):
                done = self.run_command("check", "--cmd", template, status=status)
                self.assertIn(phrase, done.stderr)
        self.run_command("check", "--cmd", GNU_SPLIT, "--", "cat", status=2)
        self.run_command("check", "--reader", "reference", "--", "cat", status=2)


if __name__ == "__main__":
    unittest.main()
