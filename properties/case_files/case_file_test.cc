#include "splitcheck/properties/case_file.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "splitcheck/properties/files.h"
#include "splitcheck/properties/readings.h"
#include "splitcheck/rapidcheck.h"

namespace splitcheck {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::HasSubstr;

// Users have committed files like these. They are never edited, and every release must read them.
const fs::path kFormat1 = "properties/case_files/testdata/format-1";

std::map<std::string, Case> ByName(const fs::path& path) {
  std::map<std::string, Case> cases;
  const auto loaded = LoadCases({&path, 1});
  if (!loaded) ADD_FAILURE() << loaded.error().message;
  for (const SavedCase& saved : loaded.value_or(std::vector<SavedCase>())) {
    cases[saved.name] = saved.value;
  }
  return cases;
}

TEST(CaseFile, Format1KeepsItsMeaningInEveryField) {
  const std::map<std::string, Case> expected = {
      {"layout",
       {.content = "\xEF\xBB\xBFk=v\r\n\0\t\\abababababababababababababababababababab\n"s,
        .options = ToSettings({.codec = Codec::kBzip2, .max_line_length = 100, .buffer_size = 7}),
        .layout = {{0, 5}, {9}},
        .splitting = Cuts{{20, 40}},
        .read_sizes = {1, 3},
        .overshoot = 2,
        .handoff = Handoff{Handoff::Kind::kResume, 1}}},
      {"options",
       {.content = "h\0|\0a\0|\0"s,
        .options = ToSettings({.encoding = Encoding::kUtf16Le,
                               .delimiter = "|",
                               .separator = '\t',
                               .quote = '"',
                               .escape = '\\',
                               .skip_header = 1,
                               .lines_per_split = 2}),
        .splitting = SplitSize{3},
        .handoff = Handoff{Handoff::Kind::kDynamicSplit, 1, 4}}},
      {"hole", {.content = "a\nb\nc\nd\n", .splitting = Cuts{{6}}, .hole = Hole{2, 1UL << 32}}},
      {"count",
       {.content = "abcd",
        .options = ToSettings({.record_length = 2}),
        .splitting = SplitCount{3}}},
      {"every-split", {.content = "a\r\nb", .splitting = EverySplit{}}},
      {"every-cut", {.splitting = EveryCut{}}}};
  EXPECT_EQ(ByName(kFormat1), expected);
}

TEST(CaseFile, Format2KeepsItsMeaningInEveryField) {
  Settings settings;
  settings.Set({"comment", Setting::Type::kJson, 0, R"("#")"});
  settings.Set({"threads", Setting::Type::kJson, 0, "2"});
  const Dialect dialect = {{.crlf = false, .cr = false},
                           Terminator::kKeep,
                           Bom::kKeep,
                           EmptyLines::kDrop,
                           Bytes::kText,
                           /*mixed_line_ends=*/false,
                           /*rows=*/true,
                           /*quotes=*/true,
                           {kEmptyFieldIsNull | kQuotedEmptyFieldIsNull, kEmptyFieldIsNull}};
  const std::map<std::string, Case> expected = {
      {"dialect",
       {.content = "a,b\nc,d",
        .splitting = SplitSize{2},
        .file_ends = {4},
        .settings = settings,
        .held_to = dialect}},
      {"written",
       {.content = "BOX\1a\2bb",
        .splitting = Cuts{{0, 4, 4}},
        .format = "written:.box",
        .held_to = WrittenRecords{{{"a", "bb"}, {}}}}},
      {"grammar",
       {.content = "{}\n{}",
        .splitting = Cuts{{1}},
        .format = "grammar:jsonl",
        .held_to = RecordSpans{{{0, 3}, {3, 2}}}}},
      {"opaque",
       {.content = "ab", .splitting = Cuts{{1}}, .format = "opaque", .held_to = OwnReadOnly{}}}};
  EXPECT_EQ(ByName(kFormat1.parent_path() / "format-2"), expected);
  for (const auto& [name, test_case] : expected) {
    EXPECT_EQ(ParseCase(FormatCase({test_case}))->value, test_case) << name;
  }
}

TEST(CaseFile, ReadsTheSameHoweverAnEditorSavedIt) {
  const std::string clean = *ReadWholeFile(kFormat1 / "layout.json");
  std::string crlf;
  for (const char byte : clean) crlf.append(byte == '\n' ? 1 : 0, '\r') += byte;
  std::string utf16 = "\xFF\xFE";
  for (const char byte : crlf) (utf16 += byte) += '\0';
  for (const std::string& text : {crlf, "\xEF\xBB\xBF" + crlf, utf16, "\n" + clean + " \n\n"}) {
    const Result<SavedCase> saved = ParseCase(text);
    ASSERT_TRUE(saved) << saved.error().message;
    EXPECT_EQ(saved->value, ParseCase(clean)->value);
  }
}

TEST(CaseFile, AMistakeIsNamed) {
  const std::string good = R"({"format": 1, "content": "ab", "cuts": [1])";
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"", "parse error at line 1"},
      {"[]", "not a JSON object"},
      {"{}", R"(no "format" field)"},
      {R"({"format": 3, "later": 1})", "in format 3, and this release reads up to format 2"},
      {R"({"format": 1, "cuts": []})", R"(no "content" field)"},
      {R"({"format": 1, "content": "a"})", "exactly one of cuts"},
      {R"({"format": 1, "content": 5})", "content: expected a string"},
      {R"({"format": 1, "content": "\\q"})", R"(content: '\q')"},
      {R"({"format": 1, "content": {"repeat": "ab", "count": 1000000000000}})", "limit of 512 MiB"},
      {R"({"format": 1, "content": {"repeat": "a", "count": 513}, "every": "split"})", "up to 512"},
      {good + ",\n}", "line 2"},
      {good + R"(, "cuts": [2]})", R"("cuts" twice)"},
      {good + R"(, "split_size": 1})", "exactly one of cuts"},
      {good + R"(, "read_size": [1]})", R"(unknown field "read_size")"},
      {good + R"(, "read_sizes": [0]})", "read_sizes: 0 is out of range"},
      {good + R"(, "overshoot": -1})", "overshoot: expected a whole number"},
      {good + R"(, "block_ends": [2, 1]})", "rising order"},
      {good + R"(, "hole": {"at": 3, "length": 1}})", "within"},
      {good + R"(, "options": []})", "options: expected an object"},
      {good + R"(, "options": {"delimeter": "|"}})", R"(unknown option "delimeter")"},
      {good + R"(, "options": {"skip_header": "1"}})", "skip_header: expected a whole number"},
      {good + R"(, "options": {"quote": "ab"}})", "quote: it must be one byte"},
      {good + R"(, "note": )" + std::string(100'000, '['), "nested too deeply"}};
  for (const auto& [text, phrase] : mistakes) {
    const Result<SavedCase> saved = ParseCase(text);
    ASSERT_FALSE(saved) << text;
    EXPECT_THAT(saved.error().message, HasSubstr(phrase));
  }
}

TEST(CaseFile, AnyCaseComesBackFromPrintableText) {
  const auto cases = gtest::Cases(MakeReferenceSubject()->capabilities());
  EXPECT_TRUE(gtest::ForAll(cases, [](const Case& test_case) {
    const std::string text = FormatCase({test_case});
    const auto is_plain = [](char byte) { return byte == '\n' || (byte >= ' ' && byte <= '~'); };
    const Result<SavedCase> saved = ParseCase(text);
    return testing::AssertionResult(saved && saved->value == test_case &&
                                    std::ranges::all_of(text, is_plain));
  }));
}

TEST(CaseFile, StoresALongRunAsACount) {
  const Case test_case{.content = std::string(1 << 20, 'a') + "\r\n", .splitting = Cuts{{5}}};
  const std::string text = FormatCase({test_case});
  EXPECT_LT(text.size(), 200);
  EXPECT_EQ(ParseCase(text)->value, test_case);
}

TEST(CaseFile, SavingStaysInItsFolderAndOverwritesNothing) {
  const fs::path folder = *ScratchPath("");
  const SavedCase first{{.content = "a"}, "../a b"};
  const SavedCase second{{.content = "b"}, first.name};
  EXPECT_EQ(*SaveCase(first, folder), folder / "a-b.json");
  EXPECT_EQ(*SaveCase(second, folder), folder / "a-b-2.json");
  EXPECT_EQ(*SaveCase(first, folder), folder / "a-b.json");
  EXPECT_EQ(ByName(folder / "a-b.json").at(first.name), first.value);
}

}  // namespace
}  // namespace splitcheck
