#include "splitcheck/gtest.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <future>
#include <map>

#include "properties/gtest/test_support.h"
#include "properties/mutants/mutants.h"
#include "splitcheck/properties/files.h"
#include "splitcheck/properties/process_subject.h"
#include "splitcheck/reader/record_reader.h"

namespace splitcheck::gtest {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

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

}  // namespace
}  // namespace splitcheck::gtest
