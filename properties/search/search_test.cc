#include "splitcheck/properties/search.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <mutex>
#include <set>

#include "properties/check/splitting.h"
#include "properties/check/test_subjects.h"
#include "properties/search/backlog.h"
#include "properties/search/case_edits.h"
#include "properties/search/large_cases.h"
#include "properties/search/random_cases.h"
#include "properties/search/survey_cases.h"
#include "splitcheck/properties/model.h"
#include "splitcheck/properties/shrink.h"

namespace splitcheck {
namespace {

using Records = std::vector<std::string>;
using Tamper = TamperedSubject::Tamper;
using testing::ElementsAre;

Report SearchOn(const char* specimen, const SearchConfig& config, const Tamper& tamper = nullptr) {
  return Search([&] { return std::make_unique<TamperedSubject>(specimen, tamper); }, config)
      .value();
}

SearchConfig Cases(std::uint64_t count) { return {.budget = std::nullopt, .max_cases = count}; }

std::set<std::string> Symptoms(const Report& report) {
  std::set<std::string> symptoms;
  for (const Finding& finding : report.findings) symptoms.insert(Symptom(finding.failure));
  return symptoms;
}

void FailOnX(const Request& request, Reply& reply) {
  if (request.file->bytes().find('x') != std::string::npos) reply.End(Outcome::kError, "no x");
}

TEST(Search, ShardsAndJobsDivideTheExhaustiveStageExactly) {
  std::mutex mutex;
  std::multiset<std::string> seen;
  const Tamper note = [&](const Request& request, Reply&) {
    const std::string content(request.file->bytes());
    const std::lock_guard lock(mutex);
    // The probe's files hold other letters.
    if (!IsSplit(request) && content.find_first_not_of("a\r\n") == content.npos)
      seen.insert(content);
  };
  std::uint64_t cases = 0;
  for (const std::uint64_t shard : {1, 2, 3}) {
    cases += SearchOn("right-earlier",
                      {.budget = std::nullopt,
                       .stages = {Stage::kExhaustive},
                       .exhaustive_length = 5,
                       .jobs = 2,
                       .shard = {shard, 3}},
                      note)
                 .cases;
  }
  constexpr std::size_t kStrings = 1 + 3 + 9 + 27 + 81 + 243;
  EXPECT_EQ(cases, kStrings);
  EXPECT_EQ(seen.size(), kStrings);
  EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), kStrings);
}

TEST(Search, RepeatsExactlyForASeedAndACount) {
  const auto files_of = [](std::uint64_t seed) {
    std::vector<std::size_t> hashes;
    SearchConfig config = Cases(200);
    config.seed = seed;
    SearchOn("boundary-lost", config, [&](const Request& request, Reply&) {
      hashes.push_back(std::hash<std::string_view>()(request.file->bytes()) +
                       request.ranges.size());
    });
    return hashes;
  };
  EXPECT_TRUE(files_of(7) == files_of(7));
  EXPECT_FALSE(files_of(7) == files_of(8));
}

TEST(Search, ReportsEachDistinctFailureOnceAndSmallestFirst) {
  std::size_t saved = 0;
  SearchConfig config = Cases(400);
  config.on_finding = [&](Finding&) { ++saved; };
  const Report report = SearchOn("boundary-twice", config, FailOnX);
  ASSERT_EQ(report.findings.size(), 2);
  EXPECT_EQ(saved, 2);
  EXPECT_EQ(report.findings[0].failure.failing.content, "x");
  EXPECT_EQ(report.findings[1].failure.kind, FailureKind::kDuplicated);
  EXPECT_TRUE(report.findings[1].repeated);
}

TEST(Search, CallsAFailureFlakyIfItDoesNotComeEveryTime) {
  for (const int period : {2, 150}) {
    int requests = 0;
    SearchConfig config = Cases(200);
    config.first = true;
    const Report report =
        SearchOn("right-earlier", config, [&](const Request& request, Reply& reply) {
          if (IsSplit(request) && ++requests % period == 0) reply.End(Outcome::kError, "timed out");
        });
    ASSERT_EQ(report.findings.size(), 1);
    EXPECT_TRUE(report.findings[0].flaky) << period;
  }
}

TEST(Search, DropsAHangThatWasOnlyASlowAnswer) {
  bool was_slow = false;
  const Report report =
      SearchOn("right-earlier", Cases(200), [&](const Request& request, Reply& reply) {
        if (request.file->size() > 2000 && !std::exchange(was_slow, true))
          reply.End(Outcome::kHang, "");
      });
  EXPECT_TRUE(was_slow);
  EXPECT_EQ(report.verdict(), RunVerdict::kPass);
}

TEST(Search, CountsKnownFailuresAndNeverShrinksIntoOne) {
  SearchConfig config = Cases(400);
  config.known = KnownFailures::Parse(R"({"format": 1, "rules": [
      {"name": "short", "reason": "", "content": "^.{0,5}$"},
      {"name": "unseen", "reason": "", "kind": "crash"}]})")
                     .value();
  const Report report = SearchOn("boundary-twice", config);
  EXPECT_GT(report.known[0].matches, 0);
  EXPECT_EQ(report.known[1].matches, 0);
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_EQ(report.findings[0].failure.failing.content.size(), 6);
}

TEST(Search, KeepsPinnedOptionsThroughShrinking) {
  SearchConfig config = Cases(100);
  config.pinned = {Option::kDelimiter};
  config.pinned_values.delimiter = "=-=-";
  const Report report = SearchOn("right-earlier", config, FailOnX);
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_TRUE(report.findings[0].failure.failing.options == config.pinned_values);
  EXPECT_FALSE(Search([] { return FindSpecimen("right-utf8")->Make(); }, config));
}

TEST(Search, IsUntestedIfNothingWasSplitOrAnswered) {
  const Tamper refuse = [](const Request&, Reply& reply) { reply.End(Outcome::kRefused, "no"); };
  const Report refused = SearchOn("right-earlier", Cases(50), refuse);
  EXPECT_EQ(refused.verdict(), RunVerdict::kUntested);
  EXPECT_EQ(refused.refusals.at("no"), refused.cases);

  const Tamper join = [](const Request&, Reply& reply) {
    reply.split_ends = {reply.records.size()};
  };
  EXPECT_EQ(SearchOn("right-by-size", Cases(50), join).verdict(), RunVerdict::kUntested);
}

TEST(Search, TriesALargerSizeWhenOneIsRefused) {
  std::set<std::uint64_t> sizes;
  SearchConfig config = Cases(30);
  config.stages = {Stage::kRandom};
  SearchOn("right-by-size", config, [&](const Request& request, Reply& reply) {
    if (request.amount.value_or(20) < 20) return reply.End(Outcome::kRefused, "too small");
    // The first survey of oddities asks for splits of one byte.
    if (request.amount && request.file->bytes().starts_with(" a\n \n"))
      sizes.insert(*request.amount);
  });
  EXPECT_THAT(sizes, testing::Contains(testing::Ge(20)));
}

TEST(Search, ChecksSavedCasesFirstAndEndsWhenTheSubjectBreaks) {
  SearchConfig config = Cases(1000);
  config.regressions = {{.value = {.content = "x", .splitting = Cuts{}}, .path = "x.json"}};
  const Report report = SearchOn("right-earlier", config, [](const Request& request, Reply& reply) {
    FailOnX(request, reply);
    if (request.file->size() > 100) reply.End(Outcome::kBroken, "gone");
  });
  EXPECT_EQ(report.broken, "gone");
  EXPECT_LT(report.cases, 100);
  EXPECT_EQ(report.findings.at(0).stage, "regression");
  EXPECT_EQ(report.findings.at(0).case_path, "x.json");
}

TEST(Search, ShrinksWhatStillWaitsWhenTheBudgetEnds) {
  // A large failure waits for the small stages, and here they never come.
  const SearchConfig config = {.budget = std::chrono::milliseconds(1),
                               .stages = {},
                               .regressions = {{.value = {std::string(900, 'x'), {}, {}, Cuts{}}}}};
  const Report report = SearchOn("right-earlier", config, FailOnX);
  EXPECT_THAT(Symptoms(report), ElementsAre("error model"));
  EXPECT_EQ(report.findings.at(0).failure.failing.content, "x");
}

TEST(Backlog, GivesNewSymptomsFirstAndTheSmallestOfEachSort) {
  const auto suspect = [](FailureKind kind, std::size_t size, std::uint64_t header = 0) {
    const Case failing = {std::string(size, 'a'), {.skip_header = header}};
    return Suspect{{.failure = {.failing = failing, .kind = kind}}};
  };
  Backlog backlog;
  for (const std::size_t size : {9, 4, 7}) backlog.Add(suspect(FailureKind::kLost, size));
  backlog.Add(suspect(FailureKind::kLost, 5, /*header=*/1));
  backlog.Add(suspect(FailureKind::kTorn, 90));
  std::vector<std::size_t> sizes;
  while (!backlog.empty())
    sizes.push_back(backlog.TakeBest().finding.failure.failing.content.size());
  EXPECT_THAT(sizes, ElementsAre(4, 90, 5));

  std::size_t let_in = 0;
  for (int sighting = 0; sighting < 100; ++sighting) {
    backlog.Add(suspect(FailureKind::kLost, 9));
    for (; !backlog.empty(); ++let_in) backlog.TakeBest();
  }
  EXPECT_EQ(let_in, 6);
}

struct Shrunk {
  Case value;
  std::size_t requests = 0;
};

Shrunk ShrinkOn(const char* specimen, const Case& value, const Tamper& tamper = nullptr) {
  Shrunk shrunk;
  TamperedSubject subject(specimen, [&](const Request& request, Reply& reply) {
    ++shrunk.requests;
    if (tamper) tamper(request, reply);
  });
  Checker checker(subject, {});
  shrunk.value = Shrink(checker, checker.Check(value).failures.at(0)).failing;
  return shrunk;
}

TEST(Shrink, ReachesTheSmallestContentCutsOptionsAndLayout) {
  const Case crlf = {.content = "one\ntwo\r\nthree\nfour\n", .splitting = Cuts{{2, 8, 11, 17}}};
  EXPECT_TRUE(ShrinkOn("cut-inside-crlf", crlf).value == (Case{"\r\na", {}, {}, Cuts{{1}}}));

  const Case buffered = {"one\r\ntwo\r\n", {.buffer_size = 9}, {}, SplitSize{3}};
  EXPECT_TRUE(ShrinkOn("cr-forgotten", buffered).value ==
              (Case{"\r\n", {.buffer_size = 1}, {}, Cuts{}}));

  const Case members = {"one\ntwo\nsix\n", {.codec = Codec::kGzip}, {{4, 6, 9}, {2}}, Cuts{{5}}};
  const Case gzip = ShrinkOn("gzip-first-member", members).value;
  EXPECT_EQ(gzip.content, "a");
  EXPECT_TRUE(gzip.layout == (Layout{{0}, {}}));
}

TEST(Shrink, CutsALargeFileDownInFewRequests) {
  std::string records;
  for (int i = 0; i < 9000; ++i) (records += std::to_string(i)) += "\r\n";
  const Shrunk batch = ShrinkOn("one-batch-only", {.content = records, .splitting = Cuts{}});
  EXPECT_EQ(batch.value.content.size(), 4097);
  EXPECT_LT(batch.requests, 400);

  // At the third edge of a buffer whose size is no power of two, after an empty record.
  const Case late = {
      .content = "\n" + records.substr(0, 998) + std::string(29'000, 'z') + "\r\nb\n",
      .splitting = Cuts{}};
  const Shrunk edge = ShrinkOn("cr-forgotten-10000", late);
  EXPECT_EQ(edge.value.content, std::string(9999, 'a') + "\r\n");
  EXPECT_LT(edge.requests, 400);
}

TEST(Shrink, ScalesAFailureDownWithTheBufferOption) {
  const Case large = {.content = std::string(4095, 'a') + "\r\n", .splitting = Cuts{}};
  EXPECT_EQ(ShrinkOn("cr-forgotten", large).value.content, "\r\n");
}

TEST(Shrink, SlidesNeitherIntoAnotherFaultNorIntoARefusal) {
  const Case value = {.content = "one\ntwo\nthree\n", .splitting = Cuts{{8}}};
  for (const Outcome outcome : {Outcome::kError, Outcome::kRefused}) {
    const Tamper when_short = [&](const Request& request, Reply& reply) {
      if (request.file->size() < 7) reply.End(outcome, "too short");
    };
    EXPECT_EQ(ShrinkOn("boundary-lost", value, when_short).value.content.size(), 7);
  }
}

TEST(CaseEdits, KeepMarksOnTheirBytes) {
  const Case value = {"a--b--c", {}, {{4}, {7}}, Cuts{{1, 2, 6}}};
  EXPECT_TRUE(Substituted(value, "--", "+") == (Case{"a+b+c", {}, {{3}, {5}}, Cuts{{1, 2, 4}}}));
  EXPECT_TRUE(Without(value, 1, 3) == (Case{"a--c", {}, {{1}, {4}}, Cuts{{1, 1, 3}}}));

  Case many = {.content = std::string(1000, 'a')};
  LimitSplits(10, many);
  EXPECT_EQ(CutsOf(many.splitting, 1000).size(), 9);
}

SearchSpace SpaceOf(const Dialect& dialect = {}, Drive drive = Drive::kRanges) {
  SearchSpace space{MakeReferenceSubject(drive)->capabilities(), dialect};
  if (dialect.rows) space.capabilities.options = {Option::kQuote, Option::kSkipHeader};
  return space;
}

TEST(RandomCases, AreRichInWhatReadersGetWrong) {
  constexpr int kCases = 3000;
  const SearchSpace space = SpaceOf();
  Random random(1);
  std::map<std::string, int> counts;
  std::set<char> bytes;
  for (int i = 0; i < kCases; ++i) {
    const Case value = RandomCase(space, random);
    ASSERT_TRUE(Supports(space.capabilities, value));
    const std::string& content = value.content;
    bytes.insert(content.begin(), content.end());
    for (const char* piece : {"\r\n", "\n\n", "\r\r", "\ra", "\n\r"}) {
      counts[piece] += content.find(piece) != content.npos ? 1 : 0;
    }
    counts["NUL"] += content.find('\0') != content.npos ? 1 : 0;
    counts["leading BOM"] += content.starts_with("\uFEFF") ? 1 : 0;
    counts["unterminated"] += content.ends_with('a') ? 1 : 0;
    counts["plain"] += value.options == ReadOptions{} ? 1 : 0;
    for (const Option option : kOptions) {
      counts[std::string(Name(option))] += IsSet(value.options, option) ? 1 : 0;
    }
    counts["members"] += value.layout.member_ends.empty() ? 0 : 1;
    counts["short reads"] += value.read_sizes.empty() ? 0 : 1;
    counts["overshoot"] += value.overshoot != 0 ? 1 : 0;
    counts["hole"] += value.hole ? 1 : 0;
    counts["handoff"] += value.handoff ? 1 : 0;
    if (value.splitting.index() != Splitting(SplitCount{}).index()) {
      ++counts["splitting " + std::to_string(value.splitting.index())];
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
    int valid = 0;
    for (int i = 0; i < 500; ++i) {
      const Case value = RandomCase(SpaceOf(dialect), random);
      valid += RunModel(value.content, value.options, dialect, 0, output) ? 1 : 0;
    }
    EXPECT_GT(valid, 375);
  }
}

TEST(SurveyCases, PutEveryByteAtEveryPlaceInAFewFiles) {
  Random random(1);
  std::string all;
  for (std::uint64_t ordinal = 0; ordinal < 22; ++ordinal) {
    all += OddityCase(SpaceOf(), ordinal, random).content;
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
  Random random(1);
  const Case value = LargeCase(SpaceOf(), Shape::kEdges, 1 << 16, 0, random);
  for (const std::size_t edge : {1000, 1024, 4096, 8192, 32768, 65536}) {
    EXPECT_EQ(value.content.substr(edge - 1, 2), "\r\n") << edge;
  }
}

TEST(LargeCases, KeepToTheirScaleAndToWhatIsDeclared) {
  constexpr std::uint64_t kScale = 1 << 11;
  for (const Drive drive : {Drive::kRanges, Drive::kSize, Drive::kCount}) {
    const SearchSpace space = SpaceOf({}, drive);
    Random random(1);
    for (const Shape shape : kShapes) {
      for (std::uint64_t ordinal = 0; ordinal < 240; ordinal += 7) {
        const Case value = LargeCase(space, shape, kScale, ordinal, random);
        ASSERT_TRUE(Supports(space.capabilities, value));
        ASSERT_LT(value.content.size(), 64 * kScale) << static_cast<int>(shape) << ' ' << ordinal;
      }
    }
  }
}

}  // namespace
}  // namespace splitcheck
