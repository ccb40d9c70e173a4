#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "fuzz/campaign/folders.h"
#include "fuzz/campaign/fuzzer_log.h"
#include "fuzz/targets/bundled.h"
#include "properties/mutants/mutants.h"
#include "splitcheck/fuzz/campaign.h"
#include "splitcheck/fuzz/case_bytes.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/choices.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/reference_subject.h"

namespace splitcheck::fuzz {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

std::string RandomBytes(Random& random) {
  std::string bytes(random.Below(60), 0);
  for (char& byte : bytes) byte = static_cast<char>(random.Below(256));
  return bytes;
}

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

TEST(Fuzz, TheSeedsCatchFaultyReaders) {
  for (const auto& [seeds, mutant] : {std::pair("corpus/crlf", "cut-inside-crlf"),
                                      {"corpus/empty_lines", "empty-last-added"},
                                      {"corpus/compressed", "gzip-first-member"}}) {
    const auto target = MakeCaseTarget(FindTestReader(mutant)->make_in_process());
    EXPECT_TRUE(std::ranges::any_of(FilesIn(seeds), [&](const fs::path& input) {
      return target->Run(ReadWholeFile(input).value()).has_value();
    })) << mutant;
  }
}

TEST(Fuzz, AnyBytesAreAValidCaseThatEncodesBack) {
  Random random(1);
  for (const auto& subject :
       {MakeReferenceSubject(), FindTestReader("right-utf8")->make_in_process()}) {
    const Dialect dialect = Probe(*subject).dialect;
    Checker checker(*subject, dialect);
    for (int i = 0; i < 1000; ++i) {
      const Case test_case = DecodeCase(RandomBytes(random), subject->capabilities(), dialect);
      ASSERT_NE(checker.Check(test_case).status, Verdict::Status::kSkipped) << i;
      ASSERT_EQ(DecodeCase(EncodeCase(test_case), subject->capabilities(), dialect), test_case)
          << i;
    }
  }
}

TEST(Fuzz, TheMutatorAloneReachesAFaultAtACut) {
  const auto target = MakeCaseTarget(FindTestReader("cut-inside-delimiter")->make_in_process());
  std::string input;
  std::uint64_t seed = 0;
  for (; seed < 10'000 && !target->Run(input); ++seed) {
    input = target->Mutate(input, seed, [](std::string_view same) { return std::string(same); });
  }
  EXPECT_GT(seed, 0);
  EXPECT_LT(seed, 10'000);
}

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
