#include "splitcheck/properties/search.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "properties/check/test_subjects.h"
#include "splitcheck/properties/backlog.h"
#include "splitcheck/properties/text_options.h"

namespace splitcheck {
namespace {

using Records = std::vector<std::string>;
using Tamper = TamperedSubject::Tamper;
using testing::ElementsAre;

Report SearchOn(const char* reader, const SearchConfig& config, const Tamper& tamper = nullptr) {
  return Search([&] { return std::make_unique<TamperedSubject>(reader, tamper); }, config).value();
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

TEST(Search, ThreadsTakeTurnsAtOneRemoteSubjectAndMissNoString) {
  for (const std::size_t batch : {1, 16}) {
    std::atomic<int> readers = 0;
    std::set<std::thread::id> threads;
    std::multiset<std::string> seen;
    const Tamper note = [&](const Request& request, Reply&) {
      EXPECT_EQ(++readers, 1);
      std::this_thread::sleep_for(std::chrono::microseconds(50));
      threads.insert(std::this_thread::get_id());
      const std::string content(request.file->bytes());
      if (!IsSplit(request) && content.find_first_not_of("a\r\n") == content.npos)
        seen.insert(content);
      --readers;
    };
    const auto make = [&] {
      auto subject = std::make_unique<TamperedSubject>("right-earlier", note);
      subject->can().batch = batch;
      return subject;
    };
    const Report report = Search(make, {.budget = std::nullopt,
                                        .stages = {Stage::kExhaustive},
                                        .exhaustive_length = 6,
                                        .remote = true})
                              .value();
    constexpr std::size_t kStrings = 1 + 3 + 9 + 27 + 81 + 243 + 729;
    EXPECT_GT(threads.size(), 1);
    EXPECT_EQ(report.covered_length, 6);
    EXPECT_EQ(seen.size(), kStrings);
    EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), kStrings);
  }
}

TEST(Search, ATurnThatWaitedPastTheEndIsNotCountedAsCovered) {
  for (std::size_t last = 1; last < 60; ++last) {
    std::stop_source stop;
    std::map<std::size_t, std::size_t> of_length;
    std::size_t strings = 0;
    const Tamper note = [&](const Request& request, Reply&) {
      const std::string_view content = request.file->bytes();
      if (IsSplit(request) || content.find_first_not_of("a\r\n") != content.npos) return;
      std::this_thread::sleep_for(std::chrono::microseconds(50));
      ++of_length[content.size()];
      if (++strings == last) stop.request_stop();
    };
    const Report report = SearchOn("right-earlier",
                                   {.budget = std::nullopt,
                                    .stages = {Stage::kExhaustive},
                                    .exhaustive_length = 6,
                                    .remote = true,
                                    .stop = stop.get_token()},
                                   note);
    EXPECT_EQ(report.verdict(), RunVerdict::kIncomplete);
    for (std::size_t length = 0, all = 1; length <= report.covered_length; ++length, all *= 3) {
      EXPECT_EQ(of_length[length], all) << last;
    }
  }
}

TEST(Search, ShrinksWhatAnyThreadFindsInARemoteSubject) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const Report report =
        SearchOn("right-earlier",
                 {.budget = std::nullopt, .seed = seed, .first = true, .remote = true}, FailOnX);
    ASSERT_EQ(report.findings.size(), 1);
    EXPECT_EQ(report.findings[0].failure.failing.content, "x");
    EXPECT_TRUE(report.findings[0].repeated);
  }
}

TEST(Search, RestartsASlowStarterOnceAndSeesThatAFailureNeedsItsState) {
  int restarts = 0;
  int requests = 0;
  const auto make = [&] {
    auto subject = std::make_unique<TamperedSubject>("boundary-twice",
                                                     [&](const Request& request, Reply& reply) {
                                                       if (++requests > 100)
                                                         FailOnX(request, reply);
                                                     });
    subject->restart = [&](std::chrono::duration<double> most) {
      if (most < std::chrono::seconds(1)) return false;
      requests = 0;
      return ++restarts > 0;
    };
    return subject;
  };
  const Report report = Search(make, Cases(400)).value();
  EXPECT_EQ(restarts, 1);
  ASSERT_EQ(report.findings.size(), 2);
  EXPECT_FALSE(report.findings[0].flaky);
  EXPECT_EQ(report.findings[1].failure.failing.content, "x");
  EXPECT_TRUE(report.findings[1].flaky);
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

TEST(Search, ReportsEachDistinctFailureOnceAndSilentOnesFirst) {
  std::size_t saved = 0;
  SearchConfig config = Cases(400);
  config.on_finding = [&](Finding&) { ++saved; };
  const Report report = SearchOn("boundary-twice", config, FailOnX);
  ASSERT_EQ(report.findings.size(), 2);
  EXPECT_EQ(saved, 2);
  EXPECT_EQ(report.findings[0].failure.kind, FailureKind::kDuplicated);
  EXPECT_TRUE(report.findings[0].repeated);
  EXPECT_EQ(report.findings[1].failure.failing.content, "x");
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

TEST(Search, CountsASlowAnswerAndPasses) {
  bool was_slow = false;
  const Report report =
      SearchOn("right-earlier", Cases(200), [&](const Request& request, Reply& reply) {
        if (request.file->size() > 2000 && !std::exchange(was_slow, true)) reply.slow_answers = 1;
      });
  EXPECT_EQ(report.slow_answers, 1);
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
  config.pins = {{"delimiter"}, ToSettings({.delimiter = "=-=-"})};
  const Report report = SearchOn("right-earlier", config, FailOnX);
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_TRUE(report.findings[0].failure.failing.options == config.pins.values);
  EXPECT_FALSE(Search([] { return FindTestReader("right-utf8")->Make(); }, config));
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
  const auto waiting = [](FailureKind kind, std::size_t size, std::uint64_t header = 0) {
    const Case failing = {std::string(size, 'a'), ToSettings({.skip_header = header})};
    return WaitingFailure{{.failure = {.failing = failing, .kind = kind}}};
  };
  Backlog backlog;
  for (const std::size_t size : {9, 4, 7}) backlog.Add(waiting(FailureKind::kLost, size));
  backlog.Add(waiting(FailureKind::kLost, 5, /*header=*/1));
  backlog.Add(waiting(FailureKind::kTorn, 90));
  std::vector<std::size_t> sizes;
  while (!backlog.empty())
    sizes.push_back(backlog.TakeBest().finding.failure.failing.content.size());
  EXPECT_THAT(sizes, ElementsAre(4, 90, 5));

  std::size_t let_in = 0;
  for (int sighting = 0; sighting < 100; ++sighting) {
    backlog.Add(waiting(FailureKind::kLost, 9));
    for (; !backlog.empty(); ++let_in) backlog.TakeBest();
  }
  EXPECT_EQ(let_in, 6);
}

}  // namespace
}  // namespace splitcheck
