"""What reports say, and how shards add up. The reports are made by hand and given to `merge`."""

import fcntl
import json
import os
import pty
import struct
import subprocess
import termios
import unittest
from xml.etree import ElementTree

from properties.report.report_test import Page
from properties.subjects.test_support import COMMAND, CommandTest

COUNTS = {"cases": 100, "split_reads": 300, "split_cases": 90, "judged_cases": 90}
NONE = dict.fromkeys(("unverified_cases", "waived_cases", "slow_answers", "skipped"), 0)
REPORT = (
    {"verdict": "", "reader": "engine 1.2.3 lines", "drive": "ranges", "format": ""}
    | {"dialect": None, "default_settings": {}, "configuration": {"exhaustive": "4"}}
    | {"seed": 1, "shard": [1, 1], "replayed": False, "seconds": 0.123456}
    | COUNTS
    | NONE
    | {"largest_file": 5000, "covered_length": 4, "not_searched": [], "cases_by_stage": {}}
    | {"stages": {}, "regressions": [], "refusals": {}, "known": [], "interrupted": False}
    | {"failures": []}
)
ROWS = {"dialect": {"rows": True}}


def failure(case=None, expected=("a", "b"), splits=(["a"], []), **fields):
    """`case` has fields of a case file, and `fields` those of a report's failure."""
    case = {"content": "a\\nb"} | (case or {})
    if not {"split_size", "split_count"} & set(case):
        case.setdefault("cuts", [2])
    return (
        {"kind": "lost", "oracle": "unsplit", "message": "", "input": case}
        | {"expected_hex": [record.encode().hex() for record in expected]}
        | {"splits": [{"records_hex": [r.encode().hex() for r in split]} for split in splits]}
        | dict.fromkeys(("splits_hidden", "needs_earlier_requests", "flaky", "private"), False)
        | dict.fromkeys(("origin", "replay", "trigger", "cause_key"), "")
        | {"stage": "random", "has_case": True, "cases_before": 0, "seconds_before": 0}
        | {"case": None, "repeated": True, "symptoms": []}
        | fields
    )


def altered(expected, actual, case=None):
    return failure(case, [expected], [[actual]], kind="altered", splits_hidden=True)


class HandMade(CommandTest):
    def shards(self, *reports):
        for k, fields in enumerate(reports, 1):
            report = REPORT | {"shard": [k, len(reports)]} | fields
            (self.folder / f"shard{k}").write_text(json.dumps(report))
        return [f"shard{k + 1}" for k in range(len(reports))]

    def render(self, *failures, status=1, **fields):
        """Returns the text, and keeps the other forms."""
        [shard] = self.shards({"failures": failures} | fields)
        text = self.run_command("merge", shard, "--junit=j", "--html=h", status=status).stdout
        self.suite = ElementTree.parse(self.folder / "j").getroot()[0]
        self.page = Page((self.folder / "h").read_text("utf-8")).text
        self.json = self.report("merge", shard, status=status)
        return text

    def assert_everywhere(self, text, *phrases):
        for shown in (text, "".join(self.suite.itertext()), self.page):
            for phrase in phrases:
                self.assertIn(phrase, shown)


class Evidence(HandMade):
    def test_a_pass_says_what_it_tested(self):
        left_out = "compressed files: declare the codecs"
        text = self.render(status=0, slow_answers=2, not_searched=[left_out])
        tested = "90 cases with a split read judged", "up to 4 tokens", "up to 5,000 bytes"
        self.assert_everywhere(
            text, *tested, "2 requests timed out", f"Not searched: {left_out}.", "PASS"
        )
        self.assertEqual(self.json["configuration"], {"exhaustive": "4"})
        self.assertIn("exhaustive4", self.page)
        self.assertEqual(self.suite.find("*/*[@name='configuration.exhaustive']").get("value"), "4")

    def test_an_inconclusive_run_says_why(self):
        for fields, status, verdict, why in (
            ({"judged_cases": 3}, 4, "untested", "3 of 100"),
            ({"incomplete": "Out of time."}, 4, "incomplete", "Out of time."),
            ({"interrupted": True}, 130, "incomplete", "was interrupted"),
        ):
            self.assert_everywhere(self.render(status=status, **fields), verdict.upper(), why)
            self.assertEqual(self.suite.find("testcase/error").get("type"), verdict)
            self.assertEqual(self.json["verdict"], verdict)
            self.assertIn(why, self.json["why"])


class Words(HandMade):
    def test_the_rule_names_only_what_is_known(self):
        whole, by_size = {"cuts": []}, {"split_size": 2}
        one_split = {"splits": [["a"]]}
        for drive, case, fields, phrase in (
            ("size", whole, {"oracle": "model"}, "splits that the reader makes unasked"),
            ("size", whole, {"oracle": "model"} | one_split, "even when the file is not split"),
            ("size", by_size, one_split, "though it makes one split"),
            ("ranges", whole | {"overshoot": 9}, one_split, "runs past the end of the file"),
            ("ranges", whole | {"settings": {"threads": 2}}, one_split, "only the reader's tuning"),
            ("ranges", {}, {"kind": "crash", "needs_earlier_requests": True}, "needs earlier req"),
            ("size", by_size, {"oracle": "counted"}, "counts fewer records than it gives"),
        ):
            with self.subTest(phrase):
                text = self.render(failure(case, **fields), drive=drive)
                self.assert_everywhere(text, phrase)
                self.assertNotIn("when the file is split", text)

    def test_no_cut_is_drawn_for_a_reader_that_plans(self):
        self.assertIn('"a\\n" | "b"', self.render(failure()))
        self.assertIn("cut", self.page.split("file is split")[1].split("splits")[0])
        for drive, case in (("size", {"split_size": 2}), ("count", {"split_count": 2})):
            text = self.render(failure(case), drive=drive)
            self.assert_everywhere(text, f"a {drive} of 2", "the reader made 2")
            self.assertIn('"a\\nb"  (3 bytes)', text)
            self.assertNotIn("cut", self.page.split("file is split")[1])

    def test_only_the_cuts_that_were_read_are_drawn_beside_a_hole(self):
        case = {"content": "a\\nb\\nc", "cuts": [1, 4], "hole": {"at": 2, "length": 1 << 32}}
        past = failure(case, ["c"], [[]], oracle="hole")
        past["splits"][0] |= {"start": 4 + (1 << 32), "length": 1}
        self.assertIn('"a\\n" <hole of 4,294,967,296 NULs> "b\\n" | "c"', self.render(past))

    def test_a_long_message_keeps_both_ends(self):
        message = "".join(f"line {number}\n\n" for number in range(40))
        text = self.render(failure(kind="error", message=message), failure())
        self.assert_everywhere(text, "line 0", "28 more lines", "line 39")
        self.assertRegex(text, r"\n +2 +error .* line 0\n")
        self.assertEqual(self.json["failures"][1]["message"], message)

    def test_chunks(self):
        chunked = failure({"cuts": [0, 2, 2]}, splits=[["a"]], splits_hidden=True)
        text = self.render(chunked, drive="chunks")
        self.assert_everywhere(text, "lost when the stream is fed in chunks", "2 empty chunks")
        self.assertIn('"" | "a\\n" | "" | "b"', text)
        self.assertNotRegex(text, r"\bsplits?\b")

    def test_several_files(self):
        text = self.render(failure({"split_size": 1, "file_ends": [2, 2]}), drive="size")
        self.assertRegex(text, r'file 1 +"a\\n" .*\n +file 2 +"" .*\n +file 3 +"b"')
        self.assert_everywhere(text, "file 3", "when the files are split")

    def test_a_grammars_records_are_only_counted(self):
        case = {"content": "<a/><b/>", "cuts": [], "record_spans": [[0, 4], [4, 4]]}
        text = self.render(failure(case, ["<a/>", "<b/>"], [['"b"']], oracle="model"))
        self.assert_everywhere(text, "fewer records than the grammar means", '"<b/>"', '["b"]')
        self.assertNotIn("<-", text)

    def test_a_written_file_shows_its_blocks_and_the_bytes_at_the_cut(self):
        content = "".join(f"\\x{byte:02x}" for byte in range(128, 256))
        case = {"content": content, "cuts": [64], "records": [["a", "b"], []]}
        text = self.render(failure(case))
        self.assert_everywhere(text, '2 blocks of records: ["a", "b"] []')
        self.assertIn('\\xbe\\xbf" | "\\xc0\\xc1', text)

    def test_a_private_finding_shows_no_byte(self):
        secret = failure({"content": "secret"}, ["secret"], message="secret", private=True)
        text = self.render(secret, failure(symptoms=[secret]))
        self.assert_everywhere(text, "holds bytes of a real file")
        every_form = text + self.page + (self.folder / "j").read_text() + json.dumps(self.json)
        self.assertNotRegex(every_form, "secret|" + b"secret".hex())

    def test_json_has_every_setting_and_text_the_unusual_ones(self):
        defaults = {"comment": None, "threads": 1}
        text = self.render(failure({"settings": {"comment": "#"}}), default_settings=defaults)
        self.assertEqual(self.json["failures"][0]["settings"], {"comment": "#", "threads": 1})
        self.assertIn('settings comment="#"\n', text)


class Records(HandMade):
    def test_a_row_is_a_list_of_fields_escaped_once(self):
        text = self.render(altered('"""",NULL,"a,b"', '"",NULL', ROWS))
        self.assert_everywhere(text, r'["\"", NULL, "a,b"]', '["", NULL]')
        lines = {"dialect": {"rows": False}}
        self.assertIn(r'"\"a\""', self.render(altered('"a"', '"b"', lines)))

    def test_a_record_in_another_place_is_neither_lost_nor_extra(self):
        text = self.render(failure(None, ["a", "b", "c"], [["b", "c"], ["a"]], kind="reordered"))
        self.assertEqual(text.count("<- out of order"), 2)
        self.assertNotRegex(text, "<- (lost|extra|differs)")
        self.assert_everywhere(text, "out of order")

    def test_letters_stay_and_tricks_are_escaped(self):
        text = self.render(altered("é日\\xc3\\xa9", "\u202e\u0301\u00a0\u009b\ufeff"))
        escaped = r'"\xe2\x80\xae\xcc\x81\xc2\xa0\xc2\x9b\xef\xbb\xbf"'
        self.assert_everywhere(text, r'"é日\\xc3\\xa9"', escaped)

    def test_a_long_record_is_shown_around_its_first_difference(self):
        filler = " ".join(map(str, range(300)))
        one, other = f"{filler}LEFT{filler}", f"{filler}RIGHT{filler}"
        text = self.render(altered(one, other))
        self.assert_everywhere(text, "299LEFT0", "299RIGHT0", f"at byte {len(filler)}")
        text = self.render(altered(f'"a","{one}","z"', f'"a","{other}","z"', ROWS))
        self.assertRegex(text, r'\[\.\.\., \.\.\.".*9LEFT.*9RIGHT.*field 2')


class Causes(HandMade):
    def causes(self):
        also = failure(kind="crash", case={"options": {"quote": "'"}}) | {"case": "out/also.json"}
        return [
            failure(trigger="a cut inside é", symptoms=[also]),
            failure({"options": {"codec": "gzip"}}, kind="torn", trigger="many words " * 20),
        ]

    def test_several_causes_open_with_a_table(self):
        text = self.render(*self.causes())
        self.assertRegex(
            text, r"\A +# .*\n +1 +lost, crash +defaults +a cut inside é\n +2 +torn +gzip"
        )
        self.assertLess(self.page.index("many words"), self.page.index("1. lost"))
        self.assert_everywhere(text, "a cut inside é", "crash: The reader crashes", "out/also.json")
        self.assertTrue(self.render(self.causes()[0]).startswith("lost: "))

    def test_text_keeps_to_a_terminals_width_but_for_commands(self):
        replay = "splitcheck replay" + " word" * 30
        filler = " ".join(map(str, range(300)))
        long = altered(filler, filler + "日", {"content": filler, "cuts": [400, 401]})
        [shard] = self.shards({"failures": [*self.causes(), long | {"replay": replay}]})
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 72, 0, 0))
        with subprocess.Popen([COMMAND, "merge", shard], cwd=self.folder, stdout=terminal):
            shown = b""
            while b"seed 1)" not in b" ".join(shown.split()):
                shown += os.read(screen, 4096)
        wide = [line.strip() for line in shown.decode().splitlines() if len(line) > 72]
        self.assertEqual([line for line in wide if line[0] != "{"], [f"replay   {replay}"])


class Junit(HandMade):
    def test_every_stage_regression_and_known_failure_is_a_test_of_its_own(self):
        saved = [("a/x.json", "passed"), ("b/x.json", "failed"), ("y.json", "known")]
        self.render(
            failure(stage="regression") | {"case": "b/x.json"},
            failure(),
            failure(),
            regressions=[{"path": path, "status": status, "detail": ""} for path, status in saved],
            stages={
                name: {"judged_cases": judged, "failed_cases": failed}
                for name, judged, failed in (
                    ("exhaustive", 9, 0),
                    ("large", 0, 0),
                    ("random", 9, 2),
                )
            },
            known=[{"name": "old", "reason": "accepted", "link": "", "matches": 3}],
        )
        tests = self.suite.findall("testcase")
        self.assertEqual(
            {test.get("name"): "".join(outcome.tag for outcome in test) for test in tests},
            {
                "cause: lost unsplit:": "failure",
                "cause: lost unsplit: (2)": "failure",
                "regression: x": "",
                "regression: x (2)": "failure",
                "regression: y": "skipped",
                "stage: exhaustive": "",
                "stage: large": "skipped",
                "stage: random": "failure",
                "known: old": "skipped",
            },
        )
        self.assertEqual({test.get("classname") for test in tests}, {"engine lines"})
        totals = [self.suite.get(name) for name in ("tests", "failures", "skipped", "time")]
        self.assertEqual(totals, ["9", "4", "3", "0.123"])


class Merging(HandMade):
    def merged(self, *reports, status):
        return self.report("merge", *self.shards(*reports), status=status)

    def test_a_report_comes_back_as_it_was(self):
        self.render(*Causes.causes(self), default_settings={"a": 1}, incomplete="Why.")
        self.assertEqual(self.merged(self.json, status=1), self.json)

    def test_evidence_adds_up(self):
        other = {"covered_length": 3, "largest_file": 9000, "slow_answers": 1}
        merged = self.merged(
            {"not_searched": ["A."]}, other | {"not_searched": ["A.", "B."]}, status=0
        )
        wanted = other | {"judged_cases": 180, "not_searched": ["A.", "B."]}
        self.assertEqual({name: merged[name] for name in wanted}, wanted)

    def test_a_proof_holds_only_if_every_shard_finished_it(self):
        short = {"covered_length": None, "incomplete": "Out of time."}
        for reports in (({}, short), (short, {})):
            merged = self.merged(*reports, status=4)
            self.assertEqual((merged["verdict"], merged["covered_length"]), ("incomplete", None))

    def test_a_shard_that_never_began_breaks_the_whole(self):
        unstarted = {"reader": "", "configuration": {}, "broken": "It does not start."}
        self.assertEqual(self.merged(unstarted, {}, status=3)["reader"], REPORT["reader"])

    def test_strangers_are_refused(self):
        for other, phrase in (
            ({"configuration": {"exhaustive": "1"}}, "exhaustive, which is '4' in shard 1 and '1'"),
            ({"configuration": {"exhaustive": "4", "quote": "q"}}, "quote, which is not set"),
            ({"configuration": {}}, "differ in exhaustive"),
            ({"format": "grammar:xml"}, "differ in format"),
            ({"shard": [3, 2]}, "no shard"),
        ):
            refused = self.run_command("merge", *self.shards({}, other), status=2)
            self.assertIn(phrase, refused.stderr)
        overwrites = self.run_command("merge", *self.shards({}), "--html=shard1", status=2)
        self.assertIn("shard1", overwrites.stderr)
        (self.folder / "old").write_text('{"verdict": "pass", "reader": "r"}')
        self.assertIn("an earlier splitcheck", self.run_command("merge", "old", status=2).stderr)

    def test_a_cause_keeps_the_symptoms_of_every_shard(self):
        def symptom(kind, content="a\\nb", key="A", **fields):
            return failure({"content": content}, kind=kind, cause_key=key, **fields)

        first = [symptom("crash", symptoms=[symptom("torn", "long")])]
        second = [symptom("lost", key="B"), symptom("hang", symptoms=[symptom("torn", "ab")])]
        one, other = self.merged({"failures": first}, {"failures": second}, status=1)["failures"]
        self.assertEqual(
            (one["kind"], one["content_hex"], other["cause_key"]), ("torn", "6162", "B")
        )
        self.assertCountEqual([each["kind"] for each in one["symptoms"]], ["crash", "hang"])


if __name__ == "__main__":
    unittest.main()
