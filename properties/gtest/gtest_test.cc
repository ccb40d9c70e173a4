#include "splitcheck/gtest.h"

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <future>
#include <map>
#include <set>

#include "properties/mutants/mutants.h"
#include "splitcheck/properties/case_file.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/model.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/process_subject.h"
#include "splitcheck/rapidcheck.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck::gtest {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

// Starts from the default settings, but for a folder of its own.
class WithSettings : public testing::Test {
 protected:
  void SetUp() override {
    Set("SPLITCHECK_OUT", out);
    for (const char* name : {"SPLITCHECK_SEED", "SPLITCHECK_BUDGET"}) Set(name, "");
  }

  void TearDown() override {
    for (const char* name : set_) unsetenv(name);
  }

  void Set(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
    set_.push_back(name);
  }

  const fs::path out = *ScratchPath("");

 private:
  std::vector<const char*> set_;
};

// What a test of the suite would report.
std::string Complaints(Part part, Result<std::unique_ptr<Subject>> subject) {
  testing::TestPartResultArray results;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(&results);
    RunPart(part, std::move(subject), __FILE__, __LINE__);
  }
  std::string text;
  for (int i = 0; i < results.size(); ++i) {
    const testing::TestPartResult& result = results.GetTestPartResult(i);
    text.append(result.skipped() ? "skipped: " : "").append(result.message());
  }
  return text;
}

// A right reader that calls `trouble` in a later split of any file that holds two CRs in a row.
Result<std::unique_ptr<Subject>> Troubled(void (*trouble)()) {
  return Guard(MakeSubject([=](const fs::path& path, Range range) {
    const std::string bytes = *ReadWholeFile(path);
    if (range.start > 0 && bytes.find("\r\r") != std::string::npos) trouble();
    const MemorySource source(bytes);
    RecordReader reader(source, range);
    Records records;
    for (Record record; reader.Next(record);) records.emplace_back(record.value);
    return records;
  }));
}

using Suite = WithSettings;

TEST_F(Suite, EachStageCatchesAFaultyReader) {
  for (const auto& [part, name] : {std::pair(Part::kExhaustive, "cut-inside-crlf"),
                                   {Part::kRandom, "short-read-is-end"},
                                   {Part::kLarge, "cr-forgotten-64k"}}) {
    EXPECT_THAT(Complaints(part, Guard(FindTestReader(name)->make_in_process())),
                AllOf(HasSubstr("FAIL: 1 failure in Suite"), HasSubstr("seed 1)"),
                      HasSubstr("--gtest_filter=Suite.Regressions")))
        << name;
  }
}

TEST_F(Suite, SavesAFailureAsARegression) {
  const TestReader& faulty = *FindTestReader("boundary-twice");
  Set("SPLITCHECK_SEED", "77");
  EXPECT_THAT(Complaints(Part::kRandom, faulty.Make()), HasSubstr("seed 77)"));
  Set("SPLITCHECK_REGRESSIONS", out);
  EXPECT_THAT(Complaints(Part::kRegressions, faulty.Make()), HasSubstr("read more than once"));
  EXPECT_EQ(Complaints(Part::kRegressions, MakeReferenceSubject()), "");

  const std::string known =
      R"({"format":1,"rules":[{"name":"n","reason":"r","kind":"duplicated"}]})";
  ASSERT_TRUE(WriteFileAtomically(out / "known", known));
  Set("SPLITCHECK_KNOWN", out / "known");
  EXPECT_EQ(Complaints(Part::kRegressions, faulty.Make()), "");
}

TEST_F(Suite, ShrinksACrashAHangAndAnException) {
  Set("SPLITCHECK_TIMEOUT", "0.5s");
  const std::map<std::string, void (*)()> troubles = {
      {"The reader crashes", [] { std::raise(SIGKILL); }},
      {"it exited with status 0", [] { std::_Exit(0); }},
      {"The reader hangs", [] { pause(); }},
      {"out of bounds", [] { throw std::out_of_range("out of bounds"); }}};
  for (const auto& [phrase, trouble] : troubles) {
    EXPECT_THAT(Complaints(Part::kExhaustive, Troubled(trouble)),
                AllOf(HasSubstr(phrase), HasSubstr(R"("\r" | "\r"  (2 bytes))")));
  }
}

TEST_F(Suite, KeepsAReaderWithItsThreads) {
  static const pid_t kThisProcess = getpid();
  const auto tell = [] { throw std::runtime_error(getpid() == kThisProcess ? "here" : "forked"); };
  EXPECT_THAT(Complaints(Part::kExhaustive, Troubled(tell)), HasSubstr("message  forked"));
  std::promise<void> done;
  auto worker = std::async(std::launch::async, [&] { done.get_future().wait(); });
  EXPECT_THAT(Complaints(Part::kExhaustive, Troubled(tell)), HasSubstr("message  here"));
  done.set_value();
  worker.wait();
  Set("SPLITCHECK_IN_PROCESS", "1");
  EXPECT_THAT(Complaints(Part::kExhaustive, Troubled(tell)), HasSubstr("message  here"));
}

TEST_F(Suite, DoesNotPassWhenNothingWasTested) {
  const auto refuses = [](const ByteSource&, Range) -> Records { throw Refusal("no"); };
  EXPECT_THAT(Complaints(Part::kRandom, MakeSubject(refuses)), HasSubstr("refused every case"));
  const ProcessLimits brief{.start_timeout = std::chrono::milliseconds(50)};
  EXPECT_THAT(Complaints(Part::kRandom, StartAdapter({"sleep", "300"}, brief)),
              HasSubstr("did not say hello"));
  Set("SPLITCHECK_REGRESSIONS", out);
  EXPECT_THAT(Complaints(Part::kRegressions, MakeReferenceSubject()), HasSubstr("No such file"));
  fs::create_directory(out);
  EXPECT_THAT(Complaints(Part::kRegressions, MakeReferenceSubject()), HasSubstr("skipped: "));
  Set("SPLITCHECK_SEED", "x");
  EXPECT_THAT(Complaints(Part::kRandom, MakeReferenceSubject()), HasSubstr("SPLITCHECK_SEED: "));
}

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

TEST_F(Generator, ShrinksToAMinimalCase) {
  for (const auto& [name, size] : {std::pair("boundary-lost", 2),
                                   {"boundary-twice", 2},
                                   {"cut-inside-crlf", 3},
                                   {"last-dropped", 1}}) {
    const auto subject = FindTestReader(name)->make_in_process();
    Checker checker(*subject, Probe(*subject).dialect);
    for (int seed = 1; seed <= 20; ++seed) {
      Set("SPLITCHECK_SEED", std::to_string(seed));
      Case smallest;
      const auto held = ForAll(Cases(subject->capabilities()), [&](const Case& test_case) {
        testing::AssertionResult result = ExactlyOnce(checker, test_case);
        if (!result) smallest = test_case;
        return result;
      });
      EXPECT_EQ(smallest.content.size(), size) << name << ' ' << smallest;
      EXPECT_THAT(held.message(), AllOf(HasSubstr(FormatCase({smallest})),
                                        HasSubstr("SPLITCHECK_SEED=" + std::to_string(seed))));
    }
  }
}

}  // namespace
}  // namespace splitcheck::gtest
