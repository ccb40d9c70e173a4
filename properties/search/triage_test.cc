// No failure that a reader has shown is dropped, whenever it comes and whatever follows it.
#include "splitcheck/properties/triage.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "properties/check/test_subjects.h"
#include "splitcheck/properties/probe.h"
#include "splitcheck/properties/search.h"

namespace splitcheck {
namespace {

using testing::ElementsAre;

enum class Event { kCrash, kHang, kSlow, kError, kWrong, kRefusal, kInterrupt, kBreak, kCount };

struct Schedule {
  std::map<std::uint64_t, Event> events;  // By the request's number.
  std::size_t batch = 1;

  std::uint64_t requests = 0;
  std::multiset<Event> met;
  std::stop_source stop;
};

class ScheduledSubject final : public Subject {
 public:
  explicit ScheduledSubject(Schedule& schedule) : schedule_(schedule) {
    right_.can().batch = schedule.batch;
    // With options there are files that a right reader may reject.
    right_.can().options = {};
    right_.can().codecs = {};
  }

  const Capabilities& capabilities() const override { return right_.capabilities(); }
  void SetImpatient(bool impatient) override { impatient_ = impatient; }

  void Read(const Request& request, Reply& reply) override {
    if (schedule_.stop.stop_requested()) return reply.End(Outcome::kStopped, "");
    if (schedule_.met.contains(Event::kBreak)) return reply.End(Outcome::kBroken, "gone");
    right_.Read(request, reply);
    const auto due = schedule_.events.find(schedule_.requests++);
    if (due == schedule_.events.end()) return;
    const bool timed_out = due->second == Event::kHang || due->second == Event::kSlow;
    // An impatient caller cannot tell the two apart.
    if (timed_out && impatient_) return reply.End(Outcome::kHang, "");
    schedule_.met.insert(due->second);
    Play(due->second, reply);
  }

 private:
  void Play(Event event, Reply& reply) {
    if (event == Event::kCrash) reply.End(Outcome::kCrash, "");
    if (event == Event::kHang) reply.End(Outcome::kHang, "");
    if (event == Event::kSlow) reply.slow_answers = 1;
    if (event == Event::kError) reply.End(Outcome::kError, "on schedule");
    if (event == Event::kWrong) {
      EditSplits(reply, [](std::size_t, auto& records) { records.emplace_back("not in it"); });
    }
    if (event == Event::kRefusal) reply.End(Outcome::kRefused, "on schedule");
    if (event == Event::kInterrupt) schedule_.stop.request_stop();
    if (event == Event::kBreak) reply.End(Outcome::kBroken, "gone");
  }

  Schedule& schedule_;
  TamperedSubject right_{"right-earlier"};
  bool impatient_ = false;
};

std::vector<SavedCase> SomeCases() {
  std::vector<SavedCase> cases;
  for (std::string content = "a\nb\n"; content.size() < 40; content += "c\n") {
    cases.push_back({{.content = content, .splitting = Cuts{{2}}}});
  }
  return cases;
}

using EntryPoint = Report (*)(Schedule&, const KnownFailures&);

template <bool kFirst>
Report BySearch(Schedule& schedule, const KnownFailures& known) {
  return Search([&] { return std::make_unique<ScheduledSubject>(schedule); },
                {.budget = std::nullopt,
                 .max_cases = 40,
                 .first = kFirst,
                 .stages = {Stage::kExhaustive},
                 .regressions = SomeCases(),
                 .known = known,
                 .stop = schedule.stop.get_token()})
      .value();
}

Report ByReplay(Schedule& schedule, const KnownFailures& known) {
  ScheduledSubject subject(schedule);
  return Replay(subject, SomeCases(), {.known = known, .stop = schedule.stop.get_token()});
}

// As a campaign and `corpus add` take a case: replayed, and then its failures shrunk.
Report ByCasePath(Schedule& schedule, const KnownFailures& known) {
  ScheduledSubject subject(schedule);
  Report replayed =
      Replay(subject, SomeCases(), {.known = known, .stop = schedule.stop.get_token()});
  std::vector<Failure> failures;
  failures.reserve(replayed.findings.size());
  for (const Finding& finding : replayed.findings) failures.push_back(finding.failure);
  if (failures.empty()) return replayed;
  Checker checker(subject, replayed.dialect.value());
  return TriageFailures(checker, failures, {.known = known, .stop = schedule.stop.get_token()});
}

std::set<FailureKind> Kinds(const Report& report) {
  std::set<FailureKind> kinds;
  for (const Finding& finding : report.findings) {
    kinds.insert(finding.failure.kind);
    for (const Finding& symptom : finding.symptoms) kinds.insert(symptom.failure.kind);
  }
  return kinds;
}

void ExpectNoneDropped(EntryPoint run) {
  const KnownFailures known_hangs =
      KnownFailures::Parse(
          R"({"format": 1, "rules": [{"name": "h", "reason": "", "kind": "hang"}]})")
          .value();
  Schedule clean;
  ASSERT_EQ(run(clean, {}).verdict(), RunVerdict::kPass);
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    Schedule schedule{.batch = seed % 2 == 0 ? 1U : 16U};
    // Events come close together, so that one meets the work on another.
    std::uint64_t at = random() % clean.requests;
    for (std::uint64_t n = 1 + random() % 4; n > 0; --n, at += 1 + random() % 12) {
      schedule.events[at] = static_cast<Event>(random() % static_cast<int>(Event::kCount));
    }
    const bool hangs_are_known = seed % 5 == 0;
    const Report report = run(schedule, hangs_are_known ? known_hangs : KnownFailures());

    const auto met = [&](Event event) { return schedule.met.contains(event); };
    const bool failed = met(Event::kCrash) || met(Event::kError) || met(Event::kWrong) ||
                        (met(Event::kHang) && !hangs_are_known);
    const bool cut_short = met(Event::kInterrupt) || met(Event::kBreak);
    if (failed || cut_short) {
      EXPECT_NE(report.verdict(), RunVerdict::kPass);
    }
    if (!cut_short) {
      EXPECT_EQ(!report.findings.empty(), failed);
    }
    if (report.verdict() != RunVerdict::kPass) continue;
    EXPECT_GE(report.slow_answers, schedule.met.count(Event::kSlow));
    if (met(Event::kHang)) {
      EXPECT_GT(report.known.at(0).matches, 0);
    }
  }
}

TEST(NoFailureIsDropped, InASearch) { ExpectNoneDropped(BySearch<false>); }
TEST(NoFailureIsDropped, InASearchForTheFirst) { ExpectNoneDropped(BySearch<true>); }
TEST(NoFailureIsDropped, InAReplay) { ExpectNoneDropped(ByReplay); }
TEST(NoFailureIsDropped, InACampaignsCase) { ExpectNoneDropped(ByCasePath); }

// A reader whose outcome depends on the file, and on whether it is given its full time.
class MoodySubject final : public Subject {
 public:
  using Mood = std::function<Outcome(std::string_view file, bool impatient)>;

  explicit MoodySubject(Mood mood) : mood_(std::move(mood)) {}

  const Capabilities& capabilities() const override { return right_.capabilities(); }
  void SetImpatient(bool impatient) override { impatient_ = impatient; }
  void Read(const Request& request, Reply& reply) override {
    right_.Read(request, reply);
    reply.outcome = mood_(request.file->bytes(), impatient_);
  }

 private:
  TamperedSubject right_{"right-earlier"};
  Mood mood_;
  bool impatient_ = false;
};

Report Triaged(const MoodySubject::Mood& mood, const std::vector<std::string>& files,
               const TriageConfig& config = {}, const CaseSource& source = {}) {
  MoodySubject subject(mood);
  TamperedSubject right("right-earlier");
  Checker checker(subject, Probe(right).dialect);
  Triage triage(config);
  for (const std::string& file : files) {
    const Case test_case{.content = file, .splitting = Cuts{{1}}};
    triage.Check(checker, {&test_case, 1}, source);
  }
  triage.ShrinkRest(checker);
  return triage.Finish();
}

TEST(Triage, ReportsAFailureThatIsMetWhileAnotherIsShrunkAndKeepsItPrivate) {
  const Report report = Triaged(
      [](std::string_view file, bool) {
        return file == "wxyz" ? Outcome::kError : file.size() == 3 ? Outcome::kCrash : Outcome::kOk;
      },
      {"wxyz"}, {}, {.is_private = true});
  EXPECT_THAT(Kinds(report), ElementsAre(FailureKind::kCrash, FailureKind::kError));
  EXPECT_THAT(report.findings, testing::Each(testing::Field(&Finding::is_private, true)));
}

TEST(Triage, ReportsAHangUnshrunkIfItShrinksToASlowAnswer) {
  const std::string large(2000, 'x');
  const Report report = Triaged(
      [&](std::string_view file, bool impatient) {
        return file.size() >= (impatient ? 100 : large.size()) ? Outcome::kHang : Outcome::kOk;
      },
      {large, std::string(150, 'x')});
  ASSERT_THAT(Kinds(report), ElementsAre(FailureKind::kHang));
  EXPECT_EQ(report.findings[0].failure.failing.content, large);
  EXPECT_FALSE(report.findings[0].flaky);
}

TEST(Triage, TellsANewHangFromASlowAnswerOnceAKnownHangHasMadeItImpatient) {
  const auto mood = [](std::string_view file, bool impatient) {
    return file == "known" || file == "a new one" || (impatient && file == "slow") ? Outcome::kHang
                                                                                   : Outcome::kOk;
  };
  const TriageConfig config{
      .known = KnownFailures::Parse(
                   R"({"format": 1, "rules": [{"name": "k", "reason": "", "content": "known"}]})")
                   .value()};
  const Report slow = Triaged(mood, {"known", "slow", "fine"}, config);
  EXPECT_EQ(slow.verdict(), RunVerdict::kPass);
  EXPECT_EQ(slow.slow_answers, 1);
  const Report hung = Triaged(mood, {"known", "a new one", "slow"}, config);
  ASSERT_EQ(hung.findings.size(), 1);
  EXPECT_EQ(hung.findings[0].failure.failing.content, "a new one");
}

TEST(Triage, ReportsWhatWaitsWhenThereIsNoTimeOrNoSubjectLeft) {
  const auto mood = [](std::string_view file, bool) {
    return file == "hang"    ? Outcome::kHang
           : file == "crash" ? Outcome::kCrash
           : file == "break" ? Outcome::kBroken
                             : Outcome::kOk;
  };
  std::stop_source stopped;
  stopped.request_stop();
  for (const Report& report : {Triaged(mood, {"hang", "crash"}, {.budget = std::chrono::hours(-1)}),
                               Triaged(mood, {"hang", "crash"}, {.stop = stopped.get_token()}),
                               Triaged(mood, {"hang", "crash", "break"})}) {
    EXPECT_THAT(Kinds(report), ElementsAre(FailureKind::kCrash, FailureKind::kHang));
  }
}

}  // namespace
}  // namespace splitcheck
