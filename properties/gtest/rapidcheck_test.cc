#include "splitcheck/rapidcheck.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "properties/gtest/test_support.h"
#include "properties/mutants/mutants.h"
#include "splitcheck/properties/model.h"
#include "splitcheck/properties/splitting.h"

namespace splitcheck::gtest {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Generator = WithSettings;

std::vector<Case> Sample(const rc::Gen<Case>& cases, int count) {
  std::vector<Case> sample;
  const auto keep = [&](const Case& test_case) {
    sample.push_back(test_case);
    return testing::AssertionSuccess();
  };
  EXPECT_TRUE(ForAll(cases, keep, count));
  return sample;
}

TEST_F(Generator, IsRichInWhatBreaksReaders) {
  constexpr int kCount = 5000;
  const std::vector<Case> sample = Sample(Cases({.short_reads = true}), kCount);
  const auto percent = [&](const auto& holds) {
    return 100.0 * static_cast<double>(std::ranges::count_if(sample, holds)) / kCount;
  };
  const std::map<std::string, double> least_percent = {
      {"\n", 50},  {"\r", 40},          {"\r\n", 25}, {"\n\n", 5},
      {"\r\r", 5}, {"\xEF\xBB\xBF", 5}, {{'\0'}, 1}};
  for (const auto& [bytes, least] : least_percent) {
    EXPECT_GE(percent([&](const Case& c) { return c.content.find(bytes) != std::string::npos; }),
              least)
        << testing::PrintToString(bytes);
  }
  EXPECT_GE(percent([](const Case& c) { return c.content.starts_with("\xEF\xBB\xBF"); }), 5);
  EXPECT_GE(
      percent([](const Case& c) { return c.content.find_last_of("\r\n") + 1 != c.content.size(); }),
      10);
  EXPECT_GE(percent([](const Case& c) { return std::holds_alternative<Cuts>(c.splitting); }), 10);
  EXPECT_GE(percent([](const Case& c) { return std::holds_alternative<SplitSize>(c.splitting); }),
            10);
  EXPECT_GE(percent([](const Case& c) { return !c.read_sizes.empty(); }), 20);
  std::set<char> bytes;
  for (const Case& test_case : sample)
    bytes.insert(test_case.content.begin(), test_case.content.end());
  EXPECT_EQ(bytes.size(), 256);
}

TEST_F(Generator, ReachesEveryOptionAndCodecWithValidInput) {
  const Capabilities can = MakeReferenceSubject()->capabilities();
  const std::vector<Case> sample = Sample(Cases(can), 2000);
  std::set<Option> options;
  std::set<Codec> codecs;
  std::size_t valid = 0;
  ModelOutput output;
  for (const Case& test_case : sample) {
    for (const Option option : kOptions) {
      if (test_case.options.Find(Name(option)) != nullptr) options.insert(option);
    }
    codecs.insert(test_case.codec());
    valid += Supports(can, test_case) &&
                     RunModel(test_case.content, ToReadOptions(test_case.options), {}, 0, output)
                 ? 1
                 : 0;
  }
  EXPECT_EQ(options.size(), kOptions.size());
  EXPECT_EQ(codecs.size(), kCodecs.size());
  EXPECT_GE(valid, sample.size() * 9 / 10);
}

TEST_F(Generator, RepeatsForASeed) {
  const std::vector<Case> first = Sample(Cases(), 20);
  EXPECT_EQ(Sample(Cases(), 20), first);
  Set("SPLITCHECK_SEED", "2");
  EXPECT_NE(Sample(Cases(), 20), first);
}

TEST_F(Generator, ObeysRcParamsAndGrowsWithTheSize) {
  const auto bytes_at = [&](const std::string& max_size) {
    Set("RC_PARAMS", "max_success=300 max_size=" + max_size);
    const std::vector<Case> sample = Sample(Cases(), 7);
    EXPECT_EQ(sample.size(), 300);
    std::size_t bytes = 0;
    for (const Case& test_case : sample) bytes += test_case.content.size();
    return bytes;
  };
  EXPECT_EQ(bytes_at("0"), 0);
  EXPECT_LT(3 * bytes_at("10"), bytes_at("100"));

  const auto never = [](const Case&) { return testing::AssertionFailure(); };
  Set("RC_PARAMS", "seed=5");
  EXPECT_THAT(ForAll(Cases(), never).message(), HasSubstr("SPLITCHECK_SEED=5"));
  Set("SPLITCHECK_SEED", "6");
  EXPECT_THAT(ForAll(Cases(), never).message(), HasSubstr("SPLITCHECK_SEED=6"));
}

TEST_F(Generator, ReportsWhatTheFormatHasSeenFail) {
  const auto subject = FindTestReader("empty-last-added")->make_in_process();
  const std::unique_ptr<Format> format = ChooseFormat(*subject).value();
  format->AddFailure({.kind = FailureKind::kError, .message = "while it wrote"});
  const auto always = [](const Case&) { return testing::AssertionSuccess(); };
  EXPECT_THAT(ForAll(Cases(*format), always).message(), HasSubstr("while it wrote"));
}

TEST_F(Generator, GivesPartsThatMakeWholeRecordsAndCuts) {
  for (const std::string delimiter : {"", "||", "<>"}) {
    const Dialect dialect{.line_ends = {.cr = false}, .bytes = Bytes::kUtf8};
    std::set<char> bytes;
    std::size_t cuts = 0;
    const auto property = [&] {
      const std::string text = *RecordTexts(dialect, delimiter);
      const std::string line = text + *Terminators(dialect, delimiter);
      ModelOutput read;
      RC_ASSERT(RunModel(line + line, {.delimiter = delimiter}, dialect, 0, read));
      RC_ASSERT(read.records.Copy() == Records(2, text));
      const std::vector<std::uint64_t> offsets = *CutOffsets(line.size());
      RC_ASSERT(CutsOf(Cuts{offsets}, line.size()) == offsets);
      RC_ASSERT(*SplitSizes() > 0U);
      bytes.insert(text.begin(), text.end());
      cuts += offsets.size();
    };
    EXPECT_TRUE(ForAll(property, 300));
    EXPECT_TRUE(bytes.contains(delimiter.empty() ? '\r' : delimiter[0]));
    EXPECT_GT(bytes.size(), 50);
    EXPECT_GT(cuts, 300);
  }
}

// Those whose faults show in a few bytes, and leave the process alive.
std::vector<std::string> SmallInputMutants() {
  std::vector<std::string> names;
  for (const TestReader& reader : TestReaders()) {
    const bool is_small = reader.trigger_size <= 64 && reader.name != "files-first-hundred";
    if (reader.faulty && !reader.needs_process && is_small) {
      names.push_back(reader.name);
    }
  }
  return names;
}

class RapidCheckAlone : public WithSettings, public testing::WithParamInterface<std::string> {};

TEST_P(RapidCheckAlone, CatchesAndShrinksToAboutTheTrigger) {
  const TestReader& reader = *FindTestReader(GetParam());
  const auto subject = reader.make_in_process();
  Checker checker(*subject, ChooseFormat(*subject).value());
  checker.format().TakeFailures();  // The probe must not help.
  std::optional<Case> smallest;
  const auto holds = [&](const Case& test_case) {
    const bool fails = checker.Check(test_case).status == Verdict::Status::kFail;
    if (fails) smallest = test_case;
    return testing::AssertionResult(!fails);
  };
  const testing::AssertionResult held = ForAll(Cases(checker.format()), holds, 20'000);
  ASSERT_TRUE(smallest) << held.message();
  // Its smallest file has ":Y:" in a free title, and the draw gives that only in a whole Illumina
  // one.
  const std::size_t slack = reader.name == "fastq-filter-runs-on" ? 16 : 4;
  EXPECT_LE(smallest->content.size(), reader.trigger_size + slack) << *smallest;
  EXPECT_THAT(held.message(), AllOf(HasSubstr(FormatCase({*smallest})), HasSubstr("_SEED=")));
}

INSTANTIATE_TEST_SUITE_P(Mutants, RapidCheckAlone, testing::ValuesIn(SmallInputMutants()),
                         [](const auto& one) {
                           std::string name = one.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace splitcheck::gtest
