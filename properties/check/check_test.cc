#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "classify.h"
#include "properties/check/test_subjects.h"
#include "splitcheck/properties/checker.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {
namespace {

using Records = std::vector<std::string>;
using Status = Verdict::Status;
using enum FailureKind;

Verdict CheckOn(TamperedSubject subject, const Case& test_case) {
  return Checker(subject, Probe(subject).dialect).Check(test_case);
}

Verdict CheckOn(const char* reader, const Case& test_case) {
  return CheckOn(TamperedSubject(reader), test_case);
}

TEST(Classify, NamesTheFirstKindThatFits) {
  const Records expected = {"ab", "cd", "ab"};
  const std::vector<std::pair<Records, FailureKind>> examples = {
      {{"cd", "ab", "ab"}, kReordered},
      {{"ab", "ab"}, kLost},
      {{}, kLost},
      {{"ab", "cd", "cd", "ab"}, kDuplicated},
      {{"abcd", "ab"}, kMerged},
      {{"ab", "cd\nab"}, kMerged},
      {{"ab", "c", "d", "ab"}, kTorn},
      {{"ab", "b", "cd", "ab"}, kTorn},
      {{"ab", "", "cd", "ab"}, kAltered},
      {{"ab", "cx", "ab"}, kAltered},
      {{"cd", "cd"}, kAltered}};
  for (const auto& [actual, kind] : examples) {
    const std::vector<SplitRecords> splits = {{std::nullopt, actual}};
    EXPECT_EQ(Name(Classify(expected, splits, /*ordered=*/true)), Name(kind))
        << testing::PrintToString(actual);
  }
  const std::vector<SplitRecords> shuffled = {{std::nullopt, {"c", "a"}}};
  EXPECT_EQ(Classify(Records{"a", "b", "c"}, shuffled, /*ordered=*/false), kLost);
}

TEST(Checker, AcceptsEitherOwnerOfARecordOnACut) {
  for (const char* name :
       {"right-earlier", "right-later", "right-hidden-ranges", "right-by-count"}) {
    const Verdict verdict = CheckOn(name, {.content = "a\r\n\nb\nc"});
    EXPECT_EQ(verdict.status, Status::kPass) << name;
    EXPECT_TRUE(verdict.split) << name;
    EXPECT_EQ(verdict.unverified, std::string_view(name) == "right-hidden-ranges") << name;
  }
}

TEST(Checker, NamesTheOracleAndARealPartition) {
  struct Example {
    const char* reader;
    Case test_case;
    FailureKind kind;
    Oracle oracle;
    Splitting splitting;
  };
  const Case past_4_gib = {.content = "x\ny\nz\n\nb\nc\n",
                           .splitting = Cuts{{8}},
                           .hole = Hole{6, (std::uint64_t{1} << 32) - 6}};
  const std::vector<Example> examples = {
      {"boundary-lost", {"a\nb\n"}, kLost, Oracle::kUnsplit, Cuts{{2}}},
      {"discard-gives-up", {"abc\n"}, kTorn, Oracle::kUnsplit, Cuts{{1, 2}}},
      {"last-dropped", {"a\nb"}, kLost, Oracle::kModel, Cuts{}},
      {"negative-slice", {"ab"}, kError, Oracle::kUnsplit, Cuts{{1}}},
      {"remainder-dropped", {"a\nb"}, kLost, Oracle::kUnsplit, SplitCount{2}},
      {"narrow-offset", past_4_gib, kAltered, Oracle::kHole, Cuts{{8}}}};
  for (const Example& example : examples) {
    SCOPED_TRACE(example.reader);
    const Verdict verdict = CheckOn(example.reader, example.test_case);
    ASSERT_EQ(verdict.failures.size(), 1);
    const Failure& failure = verdict.failures[0];
    EXPECT_EQ(Name(failure.kind), Name(example.kind));
    EXPECT_EQ(Name(failure.oracle), Name(example.oracle));
    EXPECT_TRUE(failure.failing.splitting == example.splitting);
    EXPECT_EQ(CheckOn(example.reader, failure.failing).status, Status::kFail);
  }
}

TEST(Checker, ReportsAFaultInSplittingBehindOneThatIsThereUnsplit) {
  const TamperedSubject::Tamper trim = [](const Request&, Reply& reply) {
    EditSplits(reply, [](std::size_t, Records& records) { std::erase(records, "x"); });
  };
  const Verdict verdict = CheckOn(TamperedSubject("boundary-lost", trim), {"x\na\nb\n"});
  ASSERT_EQ(verdict.failures.size(), 2);
  EXPECT_EQ(verdict.failures[0].oracle, Oracle::kModel);
  EXPECT_EQ(verdict.failures[1].oracle, Oracle::kUnsplit);
}

TEST(Checker, ChecksOffsets) {
  const auto offsets_of = [](std::uint64_t second) {
    return TamperedSubject("right-earlier", [=](const Request& request, Reply& reply) {
      if (request.file->bytes() == "a\nb") reply.offsets = {0, second};
    });
  };
  const Case test_case = {.content = "a\nb", .splitting = Cuts{{1}}};
  EXPECT_EQ(CheckOn(offsets_of(2), test_case).status, Status::kPass);
  EXPECT_EQ(CheckOn(offsets_of(1), test_case).failures.at(0).oracle, Oracle::kOffsets);
}

// The n²/2 ranges must give the verdict that all 2^(n-1) partitions would.
TEST(Checker, EveryRangeStandsForEveryPartition) {
  constexpr std::uint64_t kSize = 6;
  const Case every = {.content = "a\n\nb\nc"};
  std::size_t failed = 0;
  for (std::uint64_t start = 0; start < kSize; ++start) {
    for (std::uint64_t end = start + 1; end <= kSize; ++end) {
      // One range alone gives an extra record, or loses its last.
      for (const bool adds : {true, false}) {
        TamperedSubject subject("right-later", [&](const Request& request, Reply& reply) {
          EditSplits(reply, [&](std::size_t split, Records& records) {
            if (request.ranges[split] != Range{start, end - start}) return;
            records.resize(adds ? records.size() + 1 : records.size() - !records.empty());
          });
        });
        Checker checker(subject, Dialect{});
        bool some_partition_fails = false;
        for (std::uint64_t bits = 0; bits < 1U << (kSize - 1); ++bits) {
          Cuts cuts;
          for (std::uint64_t at = 1; at < kSize; ++at) {
            if ((bits >> (at - 1) & 1) != 0) cuts.at.push_back(at);
          }
          some_partition_fails |=
              !checker.Check({.content = every.content, .splitting = cuts}).failures.empty();
        }
        const Verdict verdict = checker.Check(every);
        ASSERT_EQ(!verdict.failures.empty(), some_partition_fails) << start << " to " << end;
        failed += some_partition_fails ? 1 : 0;
        for (const Failure& failure : verdict.failures) EXPECT_LE(failure.actual.size(), 3);
      }
    }
  }
  EXPECT_GT(failed, kSize * (kSize + 1) / 2);
}

TEST(Checker, CountsRefusalsAndSkipsWhatIsNotDeclaredOrValid) {
  const auto refuse_splits = [](const Request& request, Reply& reply) {
    if (IsSplit(request)) reply.End(Outcome::kRefused, "one split only");
  };
  const Verdict refused = CheckOn(TamperedSubject("right-earlier", refuse_splits), {"a\nb"});
  EXPECT_EQ(refused.status, Status::kRefused);
  EXPECT_EQ(refused.message, "one split only");
  EXPECT_FALSE(refused.split);
  EXPECT_EQ(CheckOn("right-utf8", {"\xFF"}).status, Status::kSkipped);
  EXPECT_EQ(CheckOn("right-utf8", {"a", ToSettings({.skip_header = 1})}).status, Status::kSkipped);
}

TEST(Checker, GivesTheSameVerdictsInABatch) {
  TamperedSubject subject("boundary-twice");
  subject.can().batch = 8;
  const std::vector<Case> cases = {
      {"a"}, {"a\nb"}, {"a", ToSettings({.skip_header = 1})}, {"\n\n"}};
  std::vector<Status> statuses;
  for (const Verdict& verdict : Checker(subject, Dialect{}).CheckAll(cases)) {
    statuses.push_back(verdict.status);
  }
  EXPECT_THAT(statuses,
              testing::ElementsAre(Status::kPass, Status::kFail, Status::kSkipped, Status::kFail));
}

TEST(Failure, IsDistinctByGistAndOptionsAndNotByParticulars) {
  const auto signature = [](const char* message, const ReadOptions& options = {}) {
    return Signature({.failing = {"a", ToSettings(options)}, .kind = kError, .message = message});
  };
  EXPECT_EQ(signature("bad offset 12 in /x/1.txt"), signature("bad offset 7 in /x/2.txt"));
  EXPECT_EQ(signature("short record fffe"), signature("short record efbbbf"));
  EXPECT_NE(signature("bad offset 12"), signature("out of memory"));
  EXPECT_EQ(signature("no", {.skip_header = 1}), signature("no", {.skip_header = 2}));
  EXPECT_NE(signature("no", {.skip_header = 1}), signature("no"));
}

Dialect WithoutReadings(Dialect dialect) {
  dialect.settled = {};
  return dialect;
}

struct Probed {
  const char* reader;
  Dialect dialect;
  Owner owner;
};

TEST(Probe, LearnsEachLegitimateDialect) {
  const std::vector<Probed> examples = {
      {"right-earlier", {}, Owner::kEarlier},
      {"right-lf-crlf", {.line_ends = {.cr = false}, .bom = Bom::kKeep}, Owner::kLater},
      {"right-crlf-only", {.line_ends = {.lf = false, .cr = false}}, Owner::kEarlier},
      {"right-by-count",
       {{.crlf = false, .cr = false}, Terminator::kKeep, Bom::kKeep},
       Owner::kLater},
      {"right-by-size", {.empty_lines = EmptyLines::kDrop}, Owner::kEarlier},
      {"right-utf8", {.bytes = Bytes::kUtf8}, Owner::kEarlier},
      {"right-hidden", {}, Owner::kUnknown}};
  for (const Probed& example : examples) {
    TamperedSubject subject(example.reader);
    subject.can().dialect = {};
    const ProbeResult probed = Probe(subject);
    EXPECT_TRUE(WithoutReadings(probed.dialect) == example.dialect) << example.reader;
    EXPECT_EQ(probed.owner, example.owner) << example.reader;
  }
}

TEST(Probe, LeavesAFaultToBeReported) {
  const std::vector<std::pair<const char*, std::string>> examples = {{"last-dropped", "a\nb"},
                                                                     {"empty-last-added", "a\n"},
                                                                     {"bad-utf8-ignored", "a\xFF"},
                                                                     {"blanks-trimmed", "a \n"},
                                                                     {"boundary-lost", "a\nb"}};
  for (const auto& [name, content] : examples) {
    TamperedSubject subject(name);
    subject.can().dialect = {};
    EXPECT_TRUE(WithoutReadings(Probe(subject).dialect) == Dialect{}) << name;
    EXPECT_EQ(CheckOn(std::move(subject), {content}).status, Status::kFail) << name;
  }
}

TEST(Probe, CopesWithRefusalsOfShortFilesAndOfUnsplitReads) {
  const Dialect dialect = {.line_ends = {.cr = false}, .bom = Bom::kKeep};
  for (const bool by_length : {true, false}) {
    TamperedSubject subject("right-lf-crlf", [&](const Request& request, Reply& reply) {
      if (by_length ? request.file->size() < 50 : !IsSplit(request))
        reply.End(Outcome::kRefused, "");
    });
    EXPECT_TRUE(WithoutReadings(Probe(subject).dialect) == dialect) << by_length;
  }
}

TEST(Probe, TakesADeclaredDialectAsItStands) {
  TamperedSubject subject("bom-kept");
  EXPECT_EQ(Probe(subject).dialect.bom, Bom::kStrip);
  subject.can().dialect.bom.reset();
  EXPECT_EQ(Probe(subject).dialect.bom, Bom::kKeep);
}

}  // namespace
}  // namespace splitcheck
