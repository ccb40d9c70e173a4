#include <gtest/gtest.h>

#include <map>
#include <set>

#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/random_case.h"
#include "splitcheck/properties/reference_subject.h"
#include "splitcheck/properties/text_format.h"

namespace splitcheck {
namespace {

std::unique_ptr<Format> TextOf(const Dialect& dialect = {}, Drive drive = Drive::kRanges) {
  SearchSpace space{MakeReferenceSubject(drive)->capabilities()};
  if (dialect.rows) space.capabilities.options = {Option::kQuote, Option::kSkipHeader};
  return MakeTextFormat(space, dialect);
}

TEST(RandomCases, AreRichInWhatReadersGetWrong) {
  constexpr int kCases = 3000;
  const auto format = TextOf();
  Random random(1);
  std::map<std::string, int> counts;
  std::set<char> bytes;
  for (int i = 0; i < kCases; ++i) {
    const Case test_case = *RandomCase(*format, random);
    ASSERT_TRUE(Supports(format->space().capabilities, test_case));
    const std::string& content = test_case.content;
    bytes.insert(content.begin(), content.end());
    for (const char* piece : {"\r\n", "\n\n", "\r\r", "\ra", "\n\r"}) {
      counts[piece] += content.find(piece) != content.npos ? 1 : 0;
    }
    counts["NUL"] += content.find('\0') != content.npos ? 1 : 0;
    counts["leading BOM"] += content.starts_with("\uFEFF") ? 1 : 0;
    counts["unterminated"] += content.ends_with('a') ? 1 : 0;
    counts["plain"] += test_case.options.empty() ? 1 : 0;
    for (const Option option : kOptions) {
      counts[std::string(Name(option))] += test_case.options.Find(Name(option)) != nullptr ? 1 : 0;
    }
    counts["members"] += test_case.layout.member_ends.empty() ? 0 : 1;
    counts["short reads"] += test_case.read_sizes.empty() ? 0 : 1;
    counts["overshoot"] += test_case.overshoot != 0 ? 1 : 0;
    counts["hole"] += test_case.hole ? 1 : 0;
    counts["handoff"] += test_case.handoff ? 1 : 0;
    if (test_case.splitting.index() != Splitting(SplitCount{}).index()) {
      ++counts["splitting " + std::to_string(test_case.splitting.index())];
    }
  }
  for (const auto& [trait, count] : counts) EXPECT_GT(count, kCases / 50) << trait;
  EXPECT_GT(bytes.size(), 200);
}

TEST(RandomCases, AreMostlyValidInEachDialect) {
  for (const Dialect& dialect :
       {Dialect{}, Dialect{.bytes = Bytes::kUtf8}, Dialect{.line_ends = {.lf = false, .cr = false}},
        Dialect{.bytes = Bytes::kText, .mixed_line_ends = false, .rows = true}}) {
    Random random(1);
    ModelOutput output;
    const auto format = TextOf(dialect);
    int valid = 0;
    for (int i = 0; i < 500; ++i) {
      const Case test_case = *RandomCase(*format, random);
      valid += format->Model(test_case, 0, output) ? 1 : 0;
    }
    EXPECT_GT(valid, 375);
  }
}

TEST(SurveyCases, PutEveryByteAtEveryPlaceInAFewFiles) {
  Random random(1);
  const auto format = TextOf();
  std::string all;
  for (std::uint64_t ordinal = 0; ordinal < 22; ++ordinal) {
    all += format->Surveys().front().make(ordinal, random).content;
  }
  for (int code = 0; code < 256; ++code) {
    const auto byte = static_cast<char>(code);
    if (byte == '\r' || byte == '\n') continue;
    std::string places = "?a\n?\na?a\na?\n";
    std::ranges::replace(places, '?', byte);
    EXPECT_NE(all.find(places), std::string::npos) << code;
  }
}

TEST(LargeCases, OpenWithALineEndAcrossEveryRoundOffset) {
  constexpr std::size_t kEdges = 1;
  Random random(1);
  const Case test_case = *TextOf()->LargeShapes().at(kEdges).make(1 << 16, 0, random);
  for (const std::size_t edge : {1000, 1024, 4096, 8192, 32768, 65536}) {
    EXPECT_EQ(test_case.content.substr(edge - 1, 2), "\r\n") << edge;
  }
}

TEST(LargeCases, KeepToTheirScaleAndToWhatIsDeclared) {
  constexpr std::uint64_t kScale = 1 << 11;
  for (const Drive drive : {Drive::kRanges, Drive::kSize, Drive::kCount}) {
    const auto format = TextOf({}, drive);
    Random random(1);
    for (const LargeShape& shape : format->LargeShapes()) {
      for (std::uint64_t ordinal = 0; ordinal < 240; ordinal += 7) {
        const Case test_case = *shape.make(kScale, ordinal, random);
        ASSERT_TRUE(Supports(format->space().capabilities, test_case));
        ASSERT_LT(test_case.content.size(), 64 * kScale) << ordinal;
      }
    }
  }
}

}  // namespace
}  // namespace splitcheck
