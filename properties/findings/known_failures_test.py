"""--known: which failures a rule covers, and what the search does with them."""

import json
import re
import unittest
from pathlib import Path

from properties.subjects.test_support import CommandTest

ROOT = Path.cwd()
# A case that has its dialect is replayed without the probe, whose own failures would be reported.
NO_PROBE = {"format": 2, "dialect": {"line_ends": ["lf", "crlf", "cr"]}}
ALWAYS_FAILS = """
def answer(self, request):
    if request["options"]:
        return {"error": "disk on fire"}
    return super().answer(request)
"""


class KnownFailures(CommandTest):
    def known(self, *rules, **fields):
        named = [{"name": f"rule{i}", "reason": "because"} | rule for i, rule in enumerate(rules)]
        path = self.folder / "known.json"
        path.write_text(json.dumps({"format": 2, "rules": named} | fields))
        return ["--known", path]

    def test_each_condition_covers_what_it_says(self):
        adapter = self.adapter(ALWAYS_FAILS, options=["delimiter", "escape", "skip_header"])
        options = {"delimiter": ".|.", "escape": "^"}
        case = self.case_file(content=r"h\nhx^.|.\xff", options=options, cuts=[])
        for rule, covers in [
            ({"kind": "error"}, True),
            ({"kind": ["lost", "hang"]}, False),
            ({"oracle": "model"}, True),
            ({"oracle": "unsplit"}, False),
            ({"error": "on f.re"}, True),
            ({"error": "^on fire"}, False),
            ({"options": {"delimiter": ".|.", "escape": True, "skip_header": False}}, True),
            ({"options": {"delimiter": "|"}}, False),
            ({"options": {"skip_header": True}}, False),
            ({"content": r"^h.h.*\xff$"}, True),
            ({"content": "x{escape}{delimiter}"}, True),
            ({"content": "h{delimiter}"}, False),
            ({"traits": ["delimiter_first_byte_recurs", "first_line_recurs"]}, True),
            ({"traits": ["first_line_recurs", "empty_first_member"]}, False),
            ({"kind": "error", "content": "absent"}, False),
        ]:
            with self.subTest(rule):
                self.run_command(
                    "replay", case, *self.known(rule), *adapter, status=int(not covers)
                )

    def test_conditions_on_a_cut_hold_at_one_and_the_same_cut(self):
        case = self.case_file(content=r"ab\ncd\r\nef", cuts=[3, 6], **NO_PROBE)
        for rule, covers in [
            ({"before": "b{delimiter}", "after": "c"}, True),
            ({"before": r"\r", "after": r"\nef$"}, True),
            ({"before": r"\r", "after": "c"}, False),
            ({"before": "b"}, False),
            ({"before": "d{delimiter}"}, False),
            ({"after": "d"}, False),
            ({"before": "^a.*"}, True),
            ({"before": "x|b"}, False),
            ({"before": "c", "after": "d", "every": 2}, True),
            ({"before": "c", "after": "d", "every": 3}, False),
            ({"content": ["ab", "ef"], "traits": ["split"]}, True),
            ({"content": ["ab", "gh"]}, False),
            ({"min_size": 9, "min_records": 3, "min_record_length": 2, "min_cuts": 2}, True),
            ({"min_size": 10}, False),
            ({"min_records": 4}, False),
            ({"min_record_length": 3}, False),
            ({"min_cuts": 3}, False),
        ]:
            with self.subTest(rule):
                replay = ["replay", case, "--reader", "boundary-lost", *self.known(rule)]
                self.run_command(*replay, status=int(not covers))

    def test_a_file_of_format_1_keeps_its_meaning_also_when_it_is_added_to(self):
        path = self.folder / "known.json"
        path.write_text((ROOT / "properties/findings/testdata/known-format-1.json").read_text())
        reader = ["--known", path, "--reader", "boundary-lost"]

        def check_meaning():
            for content, status in [(r"\n{quote}", 0), (r"\nx", 0), (r'\n"', 1)]:
                case = self.case_file(content=content, cuts=[1], **NO_PROBE)
                self.run_command("replay", case, *reader, status=status)

        check_meaning()
        case = self.case_file(content=r"\r\na", cuts=[1])
        add = ["known", "add", case, "--known", path, "--reader", "cut-inside-crlf"]
        self.run_command(*add, status=0)
        rules = json.loads(path.read_text())["rules"]
        self.assertEqual([rule["name"] for rule in rules[:-1]], ["braces", "row-x"])
        check_meaning()

    def test_add_writes_a_rule_for_the_cause_and_not_for_the_file(self):
        path = self.folder / "known.json"
        reader = ["--known", path, "--reader", "cut-inside-crlf"]
        case = self.case_file(content=r"one\r\ntwo\r\nthree", cuts=[4])
        add = ["known", "add", case, "--name", "crlf", *reader]
        self.assertIn("a cut inside a CRLF", self.run_command(*add, status=0).stdout)
        (rule,) = json.loads(path.read_text())["rules"]
        self.assertEqual((rule["name"], rule["before"], rule["after"]), ("crlf", r"\r", r"\n"))
        written = path.read_text()
        self.assertIn("crlf covers it already", self.run_command(*add, status=0).stdout)
        self.assertEqual(path.read_text(), written)
        self.check(*reader, status=0, cases=500)
        # Another fault that repeats a record, in files that have a CRLF too.
        self.check("--known", path, "--reader", "boundary-twice", status=1)

    def test_add_changes_nothing_if_a_case_passes_or_the_file_is_bad(self):
        path = self.folder / "known.json"
        add = ["known", "add", self.case_file(content=r"\na", cuts=[1]), "--known", path]
        self.assertIn("does not fail", self.run_command(*add, status=2).stderr)
        self.assertFalse(path.exists())
        path.write_text("{")
        self.run_command(*add, "--reader", "boundary-lost", status=2)
        self.assertEqual(path.read_text(), "{")

    def test_without_options_the_delimiter_is_a_line_end_and_nothing_is_an_escape(self):
        replay = ["replay", self.case_file(content=r"\na", cuts=[1]), "--reader", "boundary-lost"]
        self.run_command(*replay, *self.known({"content": "^{delimiter}a"}), status=0)
        self.run_command(*replay, *self.known({"content": "{escape}"}), status=1)

    def test_matches_are_counted_and_a_stale_rule_is_named(self):
        known = self.known({"kind": ["lost", "duplicated", "altered"]}, {"kind": "hang"})
        check = ["check", "--exhaustive", 4, "--reader", "cut-inside-crlf", *known]
        text = self.run_command(*check, status=0).stdout
        self.assertRegex(text, r"rule0 matched \d+ times: because")
        self.assertIn("rule1 never matched", text)
        self.assertIn(
            "rule1 did not show", self.run_command(*check, "--fail-stale", status=4).stdout
        )
        self.known({"kind": "duplicated"})
        self.run_command(*check, "--fail-stale", status=0)

    def test_a_wide_rule_hides_no_fault_that_shrinks_out_of_it(self):
        # The search itself is too short to fail, so only the covered regression can.
        case = self.case_file(content=r"known\nb", cuts=[6])
        known = self.known({"content": "known"})
        check = ["check", "--reader", "boundary-lost", "--exhaustive", 1, "--regressions", case]
        self.run_command(*check, *known, status=1)

    def test_a_known_failure_at_one_cut_hides_none_at_a_later_cut(self):
        adapter = self.adapter(
            """
            def read(self, data, start, end):
                extra = [b"x"] if start and (start == 1 or data == b"a\\na") else []
                return super().read(data, start, end) + extra
            """
        )
        known = self.known({"before": "^.", "oracle": "unsplit"})
        report = json.loads(
            self.run_command(
                "check", "--exhaustive", 3, "--json", *known, *adapter, status=1
            ).stdout
        )
        self.assertEqual([one["content_hex"] for one in report["failures"]], [b"a\na".hex()])

    def test_a_new_failure_does_not_shrink_into_a_known_one(self):
        known = self.known({"content": "^.{0,4}$"})
        report = self.check("--reader", "boundary-lost", *known, status=1, cases=500)
        self.assertEqual({len(one["content_hex"]) // 2 for one in report["failures"]}, {5})

    def test_a_frequent_known_error_hides_no_other_fault(self):
        adapter = self.adapter(
            """
            def answer(self, request):
                data = self.load(request)
                if request["size"] and not data.endswith(b"\\n"):
                    return {"error": f"bad range in {data}"}
                return super().answer(request)
            def read(self, data, start, end):
                return super().read(data, start and start + 1, end)
            """,
            drive="size",
        )
        found = self.check(*adapter, status=1, cases=200)["failures"]
        self.assertEqual(sorted(one["kind"] for one in found), ["error", "lost"])
        found = self.check(*self.known({"error": "bad range"}), *adapter, status=1)["failures"]
        self.assertEqual([one["kind"] for one in found], ["lost"])

    def test_a_bad_file_is_refused_with_its_cause(self):
        for rule, fields, cause in [
            ({}, {}, "no condition"),
            ({"kinds": "lost"}, {}, "kinds"),
            ({"kind": "mislaid"}, {}, "mislaid"),
            ({"content": "("}, {}, "bad pattern"),
            ({"options": {"colour": True}}, {}, "colour"),
            ({"traits": ["odd"]}, {}, "odd"),
            ({"kind": "lost"}, {"format": 3}, "format"),
            ({"before": "a)(b"}, {}, "bad pattern"),
            ({"every": 4}, {}, "needs"),
            ({"every": 0, "after": "a"}, {}, "every"),
            ({"min_size": -1}, {}, "min_size"),
        ]:
            with self.subTest(cause):
                done = self.run_command("check", *self.known(rule, **fields), status=2)
                self.assertIn(cause, done.stderr)


class Findings(CommandTest):
    def test_the_reference_reader_passes_them_under_each_engines_rules(self):
        for path in (ROOT / "adapters/engines/known").iterdir():
            with self.subTest(path.name):
                self.run_command("replay", ROOT / "corpus/findings", "--known", path, status=0)

    def test_a_bundled_readers_name_stands_for_its_file_unless_the_user_has_one(self):
        def rules(name):
            report = self.report("check", "--exhaustive", 2, "--known", name, status=0)
            return [rule["name"] for rule in report["known"]]

        self.assertIn("first-line-end-is-quoted", rules("duckdb"))
        own = {"format": 2, "rules": [{"name": "own", "reason": "because", "kind": "lost"}]}
        (self.folder / "duckdb").write_text(json.dumps(own))
        self.assertEqual(rules("duckdb"), ["own"])
        self.assertIn("absent", self.run_command("check", "--known", "absent", status=2).stderr)

    def test_the_table_has_one_row_for_each(self):
        table = (ROOT / "docs/findings.md").read_text()
        rows = re.findall(r"\]\(\.\./(corpus/findings/\S+)\) \|", table)
        cases = [str(path.relative_to(ROOT)) for path in ROOT.glob("corpus/findings/*/*.json")]
        self.assertEqual(sorted(rows), sorted(cases))


if __name__ == "__main__":
    unittest.main()
