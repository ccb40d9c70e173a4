"""The four forms of a report, known failures, and merging shards."""

import json
import os
import pty
import re
import subprocess
import unittest
from html.parser import HTMLParser
from xml.etree import ElementTree

from properties.subjects.test_support import COMMAND, LOSES_A_LINE, CommandTest

HOSTILE = "<script>alert(1)</script>]]>&\"'{{kind}}\x1b[2J\x00\x07\r\u202e"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


class Forms(CommandTest):
    def all_forms(self, *words, status):
        """The text, the JUnit suite and the page."""
        verb, *rest = words
        done = self.run_command(
            verb, "--junit", "r/j.xml", "--html", "r/p.html", *rest, status=status
        )
        suite = ElementTree.parse(self.folder / "r/j.xml").getroot()[0]
        return done.stdout + done.stderr, suite, Page((self.folder / "r/p.html").read_text("utf-8"))

    def test_the_terminal_report_in_its_order(self):
        words = ("check", "--first", "--exhaustive", 2, "--seed", 7, *self.adapter(LOSES_A_LINE))
        text, suite, page = self.all_forms(*words, status=1)
        parts = [
            "lost: A record is lost when the file is split.",
            r'"\n" | "a"  (2 bytes)',
            "cut at 1",
            "expected",
            "<- lost",
            "case     splitcheck-out/lost-",
            "replay   ",
            "test     ",
            "FAIL: 1 failure in scripted",
            "seed 7",
        ]
        self.assertRegex(text, "(?s)^" + ".*".join(map(re.escape, parts)))
        self.assertEqual(int(suite.get("failures")), len(suite.findall("testcase/failure")))
        self.assertIn(suite.find("testcase/failure[@type='lost']").text, text)
        self.assertIn(parts[0], page.text)

        draft = self.folder / "corpus/regressions/draft.json"
        draft.parent.mkdir(parents=True)
        draft.write_text(re.search(r'\{"format".*', text)[0])
        self.run_command("replay", draft, *self.adapter(), status=0)
        [failure] = self.check("--first", *self.adapter(LOSES_A_LINE), status=1)["failures"]
        self.assertEqual(failure["stage"], "regression")

    def test_the_json_fields(self):
        reader = ("--reader", "cut-inside-delimiter")
        report = self.check("--first", "--out", "a b", *reader, status=1, cases=100000)
        self.assertEqual((report["verdict"], report["seed"]), ("fail", 1))
        for name, kind in (("cases", int), ("split_reads", int), ("seconds", float)):
            self.assertIsInstance(report[name], kind)
        [failure] = report["failures"]
        self.assertIn(failure["options"]["delimiter"], failure["content_hex"])
        self.assertTrue(failure["case"].startswith("a b/" + failure["kind"]))
        [again] = self.report("replay", failure["case"], *reader, status=1)["failures"]
        self.assertEqual(again["input"], failure["input"])
        self.run_command("replay", "a b", status=0)

    def test_junit_tells_a_pass_from_a_run_that_tested_nothing(self):
        refuses = "def answer(self, _): return {'refused': 'no'}"
        for methods, status in (("", 0), ("def hello(self): return {}", 3), (refuses, 4)):
            _, suite, _ = self.all_forms(
                "check", "--cases", 20, *self.adapter(methods), status=status
            )
            self.assertEqual(len(suite.findall("testcase/error")), int(status != 0))
            self.assertEqual(suite.get("errors"), str(int(status != 0)))

    def test_a_readers_bytes_stay_text(self):
        hostile = f"""
        def answer(self, request):
            words = {HOSTILE!r}
            replies = {{b"e": {{"error": words}}, b"r": {{"refused": words}},
                       b"w": {{"records": [words.encode().hex()]}}}}
            if self.load(request) == b"c":
                sys.exit(words)
            return replies.get(self.load(request)[:1]) or super().answer(request)
        """
        for letter in "ercw":
            content = letter + HOSTILE * (letter == "w")
            self.case_file(f"{letter}<b>&\x1b", content=content, cuts=[])
        adapter = self.adapter(hostile, name=HOSTILE)
        text, suite, page = self.all_forms("replay", ".", *adapter, status=1)
        for shown in (text, "".join(suite.itertext()), page.text):
            self.assertRegex(shown, r"\A[ -~\n]*\Z")
            self.assertGreaterEqual(shown.count("<script>alert(1)</script>]]>&"), 5)
        self.assertEqual(len(suite.findall("testcase/failure")), 3)
        self.assertFalse({"script", "b"} & page.tags)
        self.assertLessEqual(
            page.attributes,
            {"lang", "charset", "name", "content", "http-equiv", "class", "id", "href"},
        )
        report = self.report("replay", ".", *adapter, status=1)
        self.assertEqual(report["reader"], HOSTILE)
        self.assertIn(HOSTILE, [failure["message"] for failure in report["failures"]])

    def test_a_file_that_cannot_be_written_costs_no_finding(self):
        (self.folder / "file").touch()
        words = ("check", "--first", "--reader", "boundary-lost")
        done = self.run_command(*words, "--html", "file/p.html", "--junit", "j.xml", status=2)
        self.assertIn("file/p.html", done.stderr)
        self.assertIn("A record is lost", done.stdout)
        self.assertTrue((self.folder / "j.xml").exists())
        done = self.run_command(*words, "--out", "file/out", status=1)
        self.assertIn("could not be saved", done.stderr)
        self.assertIn('{"format":2', done.stdout)

    def test_progress_shows_only_on_a_terminal(self):
        words = ["check", "--jobs", "1", "--budget", "0.5s"]
        self.assertEqual(self.run_command(*words, status=0).stderr, "")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run(
            [COMMAND, *words], cwd=self.folder, stdout=terminal, stderr=terminal, check=True
        )
        shown = b""
        while b"PASS" not in shown:
            shown += os.read(screen, 4096)
        self.assertRegex(shown, rb"(?s)\r\d+ s, [\d,]+ cases.*\r\x1b\[KTested")


class Known(CommandTest):
    def test_a_known_failure_is_counted_and_hides_no_other(self):
        rule = {"name": "on-a-cut", "reason": "accepted", "kind": "lost"}
        (self.folder / "known").write_text(json.dumps({"format": 1, "rules": [rule]}))
        words = ("--exhaustive", 3, "--known", "known", "--reader")
        report = self.check(*words, "boundary-lost", status=0)
        self.assertGreater(report["known"][0]["matches"], 0)
        report = self.check(*words, "boundary-twice", status=1)
        self.assertEqual(report["known"][0]["matches"], 0)
        self.assertIn("missing", self.run_command("check", "--known", "missing", status=2).stderr)


class Merge(CommandTest):
    def shards(self, reader, count=3):
        for k in range(1, count + 1):
            words = [COMMAND, "check", "--json", "--exhaustive", "4", "--seed", "1"]
            with open(self.folder / f"{reader}{k}", "w") as out:
                words += ["--reader", reader, "--shard", f"{k}/{count}", "--jobs", str(k)]
                subprocess.run(words, cwd=self.folder, stdout=out, check=False)
        return [f"{reader}{k}" for k in range(1, count + 1)]

    def test_shards_add_up_to_the_whole_search(self):
        merged = self.report("merge", *self.shards("reference"), status=0)
        whole = self.report("check", "--exhaustive", 4, status=0)
        self.assertEqual(merged["cases"], 1 + 3 + 9 + 27 + 81)
        self.assertEqual(merged["split_reads"], whole["split_reads"])

    def test_a_fault_that_every_shard_found_is_reported_once(self):
        shards = self.shards("boundary-twice")
        [failure] = self.report("merge", *shards, status=1)["failures"]
        found = [json.loads((self.folder / shard).read_text())["failures"][0] for shard in shards]
        self.assertIn(failure, found)

    def test_shards_need_the_same_conditions_in_their_known_failures(self):
        def shard(name, k, **rule):
            known = {"format": 1, "rules": [{"name": "accepted", "reason": name} | rule]}
            (self.folder / "known").write_text(json.dumps(known))
            words = ("--exhaustive", 3, "--shard", f"{k}/2", "--known", "known")
            (self.folder / name).write_text(json.dumps(self.report("check", *words, status=0)))
            return name

        first = shard("first", 1, kind="lost", oracle="unsplit")
        self.report("merge", first, shard("alike", 2, oracle="unsplit", kind="lost"), status=0)
        wider = shard("wider", 2, kind="lost")
        self.assertIn("differ in known", self.run_command("merge", first, wider, status=2).stderr)

    def test_an_incomplete_set_is_refused(self):
        one, two, three = self.shards("reference")
        other = self.shards("boundary-lost")[2]
        (self.folder / "cut-short").write_text((self.folder / three).read_text()[:100])
        for shards, phrase in (
            ([one, three], "2/3 is missing"),
            ([one, two, two, three], "twice"),
            ([one, two, other], "differ"),
            ([one, two, "cut-short"], "cut-short: not a report"),
        ):
            self.assertIn(phrase, self.run_command("merge", *shards, status=2).stderr)
        self.run_command("check", "--shard", "4/3", status=2)


if __name__ == "__main__":
    unittest.main()
