#include "splitcheck/properties/model.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "splitcheck/properties/readings.h"
#include "splitcheck/properties/text_format.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {
namespace {

using namespace std::string_literals;
using Records = std::vector<std::string>;

constexpr std::nullopt_t kInvalid = std::nullopt;

std::optional<Records> Parse(const std::string& content, const ReadOptions& options = {},
                             const Dialect& dialect = {}, Reading reading = 0) {
  ModelOutput output;
  if (!RunModel(content, options, dialect, reading, output)) return kInvalid;
  return output.records.Copy(0, output.records.size());
}

struct Example {
  std::string content;
  std::optional<Records> records;
  ReadOptions options;
  Dialect dialect;
  Reading reading = 0;
};

void Expect(std::initializer_list<Example> examples) {
  for (const Example& one : examples) {
    EXPECT_EQ(Parse(one.content, one.options, one.dialect, one.reading), one.records)
        << testing::PrintToString(one.content) << " in reading " << one.reading;
  }
}

TEST(Model, SeveralFilesHaveOneWidthTheirHeadersIncluded) {
  const std::unique_ptr<Format> format =
      MakeTextFormat({{.options = {Option::kSkipHeader}}}, {.rows = true});
  const auto width = [&](const std::string& first, const std::string& second) {
    const Case files{.content = first + second,
                     .options = ToSettings({.skip_header = 1}),
                     .file_ends = {first.size()}};
    ModelOutput output;
    return format->Model(files, 0, output) ? output.columns : 0;
  };
  EXPECT_EQ(width("h,i\n", "h\na\n"), 0);
  EXPECT_EQ(width("h\n", "h,i\na,b\n"), 0);
  EXPECT_EQ(width("", "h,i\na,b\n"), 2);
  EXPECT_EQ(width("h,i\n", "h,i\n"), 2);
}

TEST(Model, EndsLinesAsTheDialectSays) {
  const std::string mixed = "a\nb\r\nc\rd";
  Expect({
      {"", Records{}},
      {"\n", Records{""}},
      {"\r\r\n\n", Records{"", "", ""}},
      {mixed, Records{"a", "b", "c", "d"}},
      {mixed, Records{"a", "b", "c\rd"}, {}, {.line_ends = {.cr = false}}},
      {mixed, Records{"a", "b\r", "c\rd"}, {}, {.line_ends = {.crlf = false, .cr = false}}},
      {mixed, Records{"a\nb", "c\rd"}, {}, {.line_ends = {.lf = false, .cr = false}}},
      {mixed, Records{"a\n", "b\r\n", "c\r", "d"}, {}, {.terminator = Terminator::kKeep}},
      {mixed, Records{"a\n", "b\n", "c\n", "d"}, {}, {.terminator = Terminator::kLf}},
      {mixed, kInvalid, {}, {.mixed_line_ends = false}},
      {"\na\n \n", Records{"a", " "}, {}, {.empty_lines = EmptyLines::kDrop}},
      {"\na\n \t\n", Records{"a"}, {}, {.empty_lines = EmptyLines::kDropBlank}},
  });
}

TEST(Model, StripsOnlyALeadingBom) {
  Expect({
      {"\uFEFFa\n\uFEFFb", Records{"a", "\uFEFFb"}},
      {"\uFEFF\uFEFF", Records{"\uFEFF"}},
      {"\uFEFFa", Records{"\uFEFFa"}, {}, {.bom = Bom::kKeep}},
      {"\xEF\xBB\n", Records{"\xEF\xBB"}},
      {"\uFEFF", Records{}},
      {"\uFEFF", Records{""}, {}, {}, kLoneBomIsARecord},
  });
}

TEST(Model, KnowsWhichBytesAreValid) {
  Expect({
      {"\0\xFF\x1a"s, Records{"\0\xFF\x1a"s}},
      {"a\n\xC3", kInvalid, {}, {.bytes = Bytes::kUtf8}},
      {"\xED\xA0\x80", kInvalid, {}, {.bytes = Bytes::kUtf8}},
      {"\u00E9\0"s, Records{"\u00E9\0"s}, {}, {.bytes = Bytes::kUtf8}},
      {"\u00E9\0"s, kInvalid, {}, {.bytes = Bytes::kText}},
  });
}

TEST(Model, MatchesDelimitersFromTheLeftWithoutOverlap) {
  Expect({
      {"a<<>b\n<>", Records{"a<", "b\n"}, {.delimiter = "<>"}},
      {"a|||b||c", Records{"a", "|b", "c"}, {.delimiter = "||"}},
      {"<><><", Records{"", "><"}, {.delimiter = "<><"}},
  });
}

TEST(Model, KeepsEscapedAndQuotedTerminators) {
  const ReadOptions escape = {.escape = '\\'};
  const ReadOptions quote = {.quote = '"'};
  Expect({
      {"a\\\nb\\\\\nc\\", Records{"a\\\nb\\\\", "c\\"}, escape},
      {"\\\r\na", Records{"\\\r\na"}, escape},
      {"\\\r\na", Records{"\\\r", "a"}, escape, {}, kEscapeCoversOneByte},
      {"\\\r\na", Records{"\\", "a"}, escape, {}, kEscapeIgnoresCrlf},
      {"\"a\"\"\n\"\nb", Records{"\"a\"\"\n\"", "b"}, quote},
      {"a\"\nb", kInvalid, quote},
      {"a\"\nb", Records{"a\"", "b"}, quote, {}, kQuoteOpensOnlyAField},
  });
}

TEST(Model, DropsHeadersAndLongLines) {
  const Dialect drops = {.empty_lines = EmptyLines::kDrop};
  Expect({
      {"h\ni\nh", Records{"h"}, {.skip_header = 2}},
      {"h", Records{}, {.skip_header = 2}},
      {"\nh\na", Records{"h", "a"}, {.skip_header = 1}, drops},
      {"\nh\na", Records{"a"}, {.skip_header = 1}, drops, kHeaderIgnoresDroppedLines},
      {"a\nbb\nc\r\ndd", Records{"a", "dd"}, {.max_line_length = 3}},
  });
}

TEST(Model, ReadsFixedLengthsUtf16AndRows) {
  const ReadOptions utf16 = {.encoding = Encoding::kUtf16Le};
  const Dialect rows = {.rows = true};
  Expect({
      {"a\nbc", Records{"a\n", "bc"}, {.record_length = 2}},
      {"abc", kInvalid, {.record_length = 2}},
      {"\xFF\xFE\x41\n\0N\n\0"s, Records{"\x41\n\0N"s}, utf16},
      {"a\0\n\0"s, Records{"a"}, utf16, {}, kRecordsAreUtf8},
      {"a\0\n"s, kInvalid, utf16},
      {"k=v=w\nk", Records{R"("k","v=w")", R"("k","")"}, {.separator = '='}},
      {"a,\"b\"\"\n\"\n", Records{"\"a\",\"b\"\"\n\""}, {.quote = '"'}, rows},
      {"a,\n", Records{"\"a\",NULL"}, {}, rows, kEmptyFieldIsNull},
      {"a,b\nc\n", kInvalid, {}, rows},
      {"\"a\"b\n", kInvalid, {.quote = '"'}, rows},
  });
}

TEST(Model, GivesEachRecordsOffset) {
  ModelOutput output;
  ASSERT_TRUE(RunModel("h\r\n\nab\rc", {.skip_header = 1}, {}, 0, output));
  EXPECT_THAT(output.offsets, testing::ElementsAre(3, 4, 7));
}

TEST(Model, OpensOnlyTheReadingsThatTheSettingsAllow) {
  EXPECT_THAT(Readings({}, {.bom = Bom::kKeep}), testing::ElementsAre(0));
  std::set<std::optional<Records>> results;
  for (const Reading reading : Readings({.escape = '\\'}, {})) {
    results.insert(Parse("\\\r\na", {.escape = '\\'}, {}, reading));
  }
  EXPECT_EQ(results.size(), 3);
}

}  // namespace
}  // namespace splitcheck
