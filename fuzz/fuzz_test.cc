#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fuzz/campaign/folders.h"
#include "fuzz/campaign/fuzzer_log.h"
#include "fuzz/targets/bundled.h"
#include "splitcheck/fuzz/campaign.h"
#include "splitcheck/properties/files.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class Corpus : public testing::TestWithParam<BundledTarget> {};

TEST_P(Corpus, Passes) {
  const std::vector<fs::path> inputs = FilesIn(fs::path("corpus") / GetParam().name);
  EXPECT_FALSE(inputs.empty());
  EXPECT_TRUE(fs::exists(Program{std::string(GetParam().name), "", "corpus"}.dictionary()));
  const std::unique_ptr<Target> target = GetParam().make();
  for (const fs::path& input : inputs) {
    EXPECT_EQ(target->Run(ReadWholeFile(input).value()), std::nullopt) << input;
  }
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Corpus,
                         testing::ValuesIn(BundledTargets().begin(), BundledTargets().end()),
                         [](const auto& test) { return std::string(test.param.name); });

TEST(FuzzerLog, GivesTheLatestFigures) {
  const std::string log =
      "#2\tINITED cov: 7 ft: 8 corp: 1/1b exec/s: 0\n#90\tNEW    cov: 12 ft: 20 corp: 3/9b lim: "
      "4\n";
  EXPECT_THAT(StatisticsIn(log), testing::FieldsAre(90, 12, 3));
  EXPECT_EQ(StatisticsIn(log + "stat::number_of_executed_units: 345\n").executions, 345);
  EXPECT_THAT(StatisticsIn("\xff"), testing::FieldsAre(0, 0, 0));
}

TEST(FuzzerLog, TellsCrashesApartByTheirOwnFrames) {
  const auto crash_in = [](const std::string& place, const std::string& address) {
    return FailureIn("#5\tNEW\n==1==ERROR: AddressSanitizer: heap-buffer-overflow\n    #0 0x" +
                     address + " in memcpy (/bin/f+0x1)\n    #1 0x2 in f /usr/include/a.h:1:2\n" +
                     "    #2 0x3 in Read(int) " + place + ":4\nMS: 1 Change\n");
  };
  EXPECT_EQ(crash_in("/p/a.cc:3", "1").cause, crash_in("/p/a.cc:3", "f").cause);
  EXPECT_NE(crash_in("/p/a.cc:3", "1").cause, crash_in("/p/a.cc:9", "1").cause);
  EXPECT_THAT(crash_in("/p/a.cc:3", "1").text, testing::StartsWith("==1==ERROR"));
  EXPECT_EQ(FailureIn("==1== ERROR: libFuzzer: timeout after 2 seconds\n").kind, "hang");
  EXPECT_EQ(FailureIn("==1== ERROR: libFuzzer: out-of-memory (malloc(9))\n").kind, "memory");
}

TEST(Summary, KeepsAProgramsBytesText) {
  const std::string hostile = "<script>\x1b[2J\xff";
  const Summary summary{.targets = {{.name = hostile}},
                        .findings = {{.target = hostile, .kind = "crash", .log = hostile}},
                        .coverage = SourceCoverage{.unreached = {{hostile, 1, hostile}}},
                        .remarks = {hostile}};
  EXPECT_THAT(RenderHtml(summary), Not(HasSubstr("<script")));
  EXPECT_THAT(RenderHtml(summary), HasSubstr("&lt;script&gt;\\x1b[2J\\xff"));
  for (const std::string& text : {RenderText(summary), RenderJson(summary)}) {
    EXPECT_EQ(text.find_first_of("\x1b\xff"), std::string::npos);
  }
}

}  // namespace
}  // namespace splitcheck::fuzz
