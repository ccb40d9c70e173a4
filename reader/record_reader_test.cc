// Ownership and each framing, on plain files.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "reader/test_support.h"
#include "splitcheck/reader/kernels.h"

namespace splitcheck::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view kBom = "\xEF\xBB\xBF";

std::string Utf16(std::u16string_view text, Encoding encoding) {
  std::string bytes;
  for (const char16_t unit : text) {
    const int first = encoding == Encoding::kUtf16Le ? 0 : 8;
    bytes += {static_cast<char>(unit >> first), static_cast<char>(unit >> (8 - first))};
  }
  return bytes;
}

TEST(Ownership, LineThatStartsOnACutGoesToTheEarlierSplit) {
  EXPECT_THAT(Read("a\nb\n", {0, 2}).values, ElementsAre("a", "b"));
  EXPECT_THAT(Read("a\nb\n", {2, 2}).values, IsEmpty());
}

TEST(Ownership, CutInsideCrlfGivesTheNextLineToTheLaterSplit) {
  EXPECT_THAT(Read("a\r\nb", {0, 2}).values, ElementsAre("a"));
  EXPECT_THAT(Read("a\r\nb", {2, 2}).values, ElementsAre("b"));
}

TEST(Ownership, CutInsideADelimiterGivesTheNextRecordToTheEarlierSplit) {
  EXPECT_THAT(Read("a<>b", {0, 2}, {.delimiter = "<>"}).values, ElementsAre("a", "b"));
  EXPECT_THAT(Read("a<>b", {2, 2}, {.delimiter = "<>"}).values, IsEmpty());
}

TEST(Ownership, FixedLengthRecordOnACutGoesToTheLaterSplit) {
  EXPECT_THAT(Read("aabb", {0, 2}, {.record_length = 2}).values, ElementsAre("aa"));
  EXPECT_THAT(Read("aabb", {2, 2}, {.record_length = 2}).values, ElementsAre("bb"));
}

TEST(Ownership, EmptyRangesAndRangesPastTheEndOwnNothing) {
  for (const Range range : {Range{0, 0}, {1, 0}, {3, 9}, {UINT64_MAX, UINT64_MAX}}) {
    const Outcome outcome = Read("a\nb", range);
    EXPECT_THAT(outcome.values, IsEmpty());
    EXPECT_FALSE(outcome.error);
  }
}

TEST(Lines, EndAtLfCrAndCrlf) {
  ExpectRecords("a\nb\rc\r\n\n\r\r\nd", {}, {"a", "b", "c", "", "", "", "d"});
  ExpectRecords("\0\x85\v\xFF\r"s, {}, {"\0\x85\v\xFF"s});
  ExpectRecords("", {}, {});
}

TEST(Lines, LoseOnlyTheFirstByteOrderMark) {
  const std::string bom(kBom);
  ExpectRecords(bom + bom + "\n" + bom, {}, {bom, bom});
  ExpectRecords(bom + "\n", {}, {""});
  ExpectRecords(bom, {}, {});
  ExpectRecords("\xEF\xBB", {}, {"\xEF\xBB"});
  ExpectRecords(bom + "x", {.delimiter = "\xBB"}, {"\xEF", "\xBFx"});
  EXPECT_THAT(Read(bom + "a\nb", {0, 6}).offsets, ElementsAre(0, 5));
}

TEST(Delimiter, MatchesAreLeftmostAndDoNotOverlap) {
  ExpectRecords("aaaaa", {.delimiter = "aa"}, {"", "", "a"});
  ExpectRecords("ababaa", {.delimiter = "aba"}, {"", "baa"});
  ExpectRecords("aaaba\naa", {.delimiter = "aab"}, {"a", "a\naa"});
  ExpectRecords("a|||b||c", {.delimiter = "||"}, {"a", "|b", "c"});
}

TEST(Separator, CutsAtItsFirstOccurrence) {
  const Outcome outcome = Read("k\tv\tw\nalone\n\tv", {0, 99}, {.separator = '\t'});
  EXPECT_THAT(outcome.keys, ElementsAre("k", "alone", ""));
  EXPECT_THAT(outcome.values, ElementsAre("v\tw", "", "v"));
}

TEST(Quotes, MakeDataOfTerminators) {
  ExpectRecords("\"a\r\n\"\"\n\",b\r\nc\n\"\n\"", {.quote = '"'},
                {"\"a\r\n\"\"\n\",b", "c", "\"\n\""});
  ExpectRecords("'|'|||'||'", {.delimiter = "||", .quote = '\''}, {"'|'", "|'||'"});
}

TEST(Quotes, ThatNeverCloseAreAnError) {
  ExpectError("a\n\"b\nc\n", {.quote = '"'}, ErrorCause::kOpenQuote);
  ExpectError("a\n\"b\nc\n", {.quote = '"', .skip_header = 2}, ErrorCause::kOpenQuote);
  ExpectError("a\n\"b\nc\n", {.quote = '"', .lines_per_split = 1}, ErrorCause::kOpenQuote);
  EXPECT_EQ(Read("a\n\"b\nc\n", {0, 9}, {.quote = '"'}).error->offset, 2);
}

TEST(Escapes, MakeDataOfAWholeTerminator) {
  ExpectRecords("a^\r\nb^^\nc^^^\n\nd^", {.escape = '^'}, {"a^\r\nb^^", "c^^^\n", "d^"});
  ExpectRecords("^|||||a", {.delimiter = "||", .escape = '^'}, {"^||", "|a"});
  ExpectRecords("^'\n'^'\n'\n", {.quote = '\'', .escape = '^'}, {"^'", "'^'\n'"});
}

TEST(Header, IsSkippedOnceHoweverManySplitsItCovers) {
  ExpectRecords("head\n\nhead\r\na\nb", {.skip_header = 3}, {"a", "b"});
  ExpectRecords("h\ni", {.skip_header = UINT64_MAX}, {});
  ExpectRecords("hhiiaa", {.record_length = 2, .skip_header = 2}, {"aa"});
  ExpectRecords("long\na\n", {.max_line_length = 3, .skip_header = 1}, {"a"});
}

TEST(FixedLength, ShortLastRecordIsAnError) {
  ExpectRecords("\xEF\xBB\xBF\r\n\n", {.record_length = 3}, {std::string(kBom), "\r\n\n"});
  ExpectError("aaabbbc", {.record_length = 3}, ErrorCause::kTruncated);
  ExpectError("a", {.record_length = UINT64_MAX}, ErrorCause::kTruncated);
}

TEST(LineLimit, CountsTheTerminatorButNotTheByteOrderMark) {
  const std::string file = std::string(kBom) + "bb\nccc\nee\r\nfff";
  ExpectRecords(file, {.max_line_length = 4}, {"bb", "fff"});
  const Outcome outcome = Read(file, {0, 99}, {.max_line_length = 4});
  EXPECT_EQ(outcome.dropped, 2);
  EXPECT_THAT(outcome.offsets, ElementsAre(0, 14));
}

TEST(RecordLimit, IsOnTheValueAndYieldsToTheLineLimit) {
  ExpectRecords(std::string(kBom) + "aaa\r\nbbb", {.max_record_bytes = 3}, {"aaa", "bbb"});
  ExpectError("a\nb\ncccc\nd", {.max_record_bytes = 3}, ErrorCause::kRecordTooLong);
  ExpectError("a\ncccc", {.max_record_bytes = 3}, ErrorCause::kRecordTooLong);
  ExpectRecords("aaaaaaaa\nb", {.max_line_length = 7, .max_record_bytes = 3}, {"b"});
  ExpectError("aaaaa\nb", {.max_line_length = 7, .max_record_bytes = 3},
              ErrorCause::kRecordTooLong);
}

TEST(Utf16, MatchesWholeCodeUnits) {
  for (const Encoding encoding : {Encoding::kUtf16Le, Encoding::kUtf16Be}) {
    const auto text = [encoding](std::u16string_view units) { return Utf16(units, encoding); };
    ExpectRecords(text(u"\uFEFF\u0A41\u4E00\u0A0A\r\nb\rc"), {.encoding = encoding},
                  {text(u"\u0A41\u4E00\u0A0A"), text(u"b"), text(u"c")});
    ExpectRecords(text(u"a\U0001F600ééé'éé'"),
                  {.encoding = encoding, .delimiter = "éé", .quote = '\''},
                  {text(u"a\U0001F600"), text(u"é'éé'")});
    ExpectRecords(text(u"\u0909\tv"), {.encoding = encoding, .separator = '\t'}, {text(u"v")});
    ExpectRecords(text(u"\uFEFF"), {.encoding = encoding}, {});
    ExpectError(text(u"a\n") + "x", {.encoding = encoding}, ErrorCause::kTruncated);
  }
}

// A buffer of one byte never reaches a kernel, so it shows what the scalar code finds.
TEST(Kernels, AgreeWithScalarCodeWhereverTheBlocksFall) {
  const std::u16string tokens = u"\r\n\n\r|||||'\r\n||'^\r\n^^\r^||<|>\u0A0D\u7C7C^'|";
  const std::u16string quiet = u"\r\n\r'\n||'|||<|><|\r\r\n";
  for (const Encoding encoding : {Encoding::kBytes, Encoding::kUtf16Le, Encoding::kUtf16Be}) {
    std::u16string text;
    for (std::size_t gap = 0; gap < 70; ++gap) {
      text.append(tokens).append(gap, 'x').append(quiet).append(70, 'x').append(quiet);
    }
    const std::string file = encoding == Encoding::kBytes ? std::string(text.begin(), text.end())
                                                          : Utf16(text, encoding);
    for (const char* delimiter : {"", "|", "||", "\r\n", "<|>"}) {
      for (const int special : {0, 1, 2, 3}) {
        ReadOptions options{.encoding = encoding, .delimiter = delimiter, .buffer_size = 1};
        if ((special & 1) != 0) options.quote = '\'';
        if ((special & 2) != 0) options.escape = '^';
        const Outcome scalar = Read(file, {0, file.size()}, options);
        ASSERT_GT(scalar.values.size(), 30);
        options.buffer_size = 0;
        for (std::size_t kernel = 0; kernel < KernelNames().size(); ++kernel) {
          const ScopedKernel scoped(kernel);
          const Outcome outcome = Read(file, {0, file.size()}, options);
          ASSERT_TRUE(outcome.values == scalar.values && outcome.cause() == scalar.cause())
              << KernelNames()[kernel] << ' ' << Name(encoding) << ' ' << delimiter << special;
        }
      }
    }
  }
}

TEST(Kernels, ReadAndCountLinesOfEverySpacingAndEnding) {
  Lines lines;
  std::string file;
  for (const std::size_t spacing : {3, 100, 1500, 0}) {
    for (const char* ending : {"\r", "\r\n", "\n"}) {
      for (const std::size_t end = file.size() + 70000; file.size() < end;) {
        file += lines.emplace_back(1 + spacing + lines.size() % 7, 'x') + ending;
      }
    }
  }
  const MemorySource source(file);
  for (std::size_t kernel = 0; kernel < KernelNames().size(); ++kernel) {
    SCOPED_TRACE(KernelNames()[kernel]);
    const ScopedKernel scoped(kernel);
    EXPECT_TRUE(ReadAll(source, {}, 99991).values == lines);
    for (const ReadOptions& options :
         {ReadOptions{}, {.buffer_size = 999}, {.max_line_length = 1505}}) {
      const std::vector<Range> ranges = PlanRanges(file.size(), 299993).value();
      for (const Range range : ranges) {
        EXPECT_EQ(RecordReader(source, range, options).Count().value(),
                  Read(file, range, options).values.size());
      }
    }
  }
  EXPECT_EQ(RecordReader(source, Range{0, 90000}, {.record_length = 9}).Count().value(), 10000);
}

TEST(Options, ThatContradictEachOtherAreRefused) {
  for (const ReadOptions& options : std::vector<ReadOptions>{
           {.delimiter = "x", .record_length = 1},
           {.quote = 'q', .escape = 'q'},
           {.quote = '\r'},
           {.delimiter = "a^", .escape = '^'},
           {.encoding = Encoding::kUtf16Le, .delimiter = "\xC3"},
           {.encoding = Encoding::kUtf16Be, .separator = '\xE9'},
       }) {
    ExpectError("ab", options, ErrorCause::kBadArgument);
  }
}

TEST(Plan, LineGroupsLeaveOutTheHeaderAndRespectQuotes) {
  const MemorySource source("h\na\n'\n'\nc\n");
  const auto plan = PlanSplits(source, {.quote = '\'', .skip_header = 1, .lines_per_split = 2});
  EXPECT_THAT(plan.value(), ElementsAre(Split{{0, 7}}, Split{{7, 2}, Cursor{7, 8}}));
}

TEST(Plan, RefusesNoSizeAndTooManySplits) {
  EXPECT_FALSE(PlanRanges(10, 0));
  EXPECT_FALSE(PlanRanges(UINT64_MAX, 1));
}

TEST(Cost, OneGiantLineIsReadAboutTwiceUnderManySplits) {
  const std::string file(4 << 20, 'x');
  const TestSource source(file);
  EXPECT_EQ(ReadAll(source, {}, 8192, Hints::kDrop).values.size(), 1);
  EXPECT_LT(source.bytes_read, 3 * file.size());
}

TEST(Cost, APlannedJobIsLinearWhateverStateItNeeds) {
  const std::string file = Repeat("||||||||", 1 << 16);
  for (const ReadOptions& options : std::vector<ReadOptions>{
           {.delimiter = "||||||||"},
           {.escape = '|'},
           {.delimiter = "||||||||", .quote = '"'},
           {.record_length = 8, .skip_header = 60000},
       }) {
    const TestSource source(file);
    EXPECT_FALSE(ReadAll(source, options, 4099).error);
    EXPECT_LT(source.bytes_read, 12 * file.size());  // Bare ranges take 64 times or more.
  }
}

}  // namespace
}  // namespace splitcheck::test
