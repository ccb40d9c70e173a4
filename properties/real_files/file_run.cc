#include "file_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "privacy.h"
#include "splitcheck/properties/driver.h"
#include "splitcheck/properties/shrink.h"
#include "splitcheck/properties/text_options.h"
#include "splitcheck/reader/plan.h"

namespace splitcheck {
namespace {

using Status = Verdict::Status;

constexpr const char* kStage = "file";

// The engines' usual sizes, then ever more splits.
std::vector<std::uint64_t> SizesFor(std::uint64_t file_size) {
  constexpr std::size_t kWanted = 10;
  std::set<std::uint64_t, std::greater<>> sizes;
  for (const std::uint64_t usual : {kDefaultSplitSize, std::uint64_t{1} << 20}) {
    if (usual < file_size && file_size / usual <= kMostSplits) sizes.insert(usual);
  }
  for (const std::uint64_t splits : {2, 3, 7, 16, 37, 101, 331, 1009, 5, 61}) {
    if (sizes.size() < kWanted) sizes.insert(std::max<std::uint64_t>(file_size / splits, 1));
  }
  return {sizes.begin(), sizes.end()};
}

}  // namespace

FileRun::FileRun(Checker& checker, Triage& triage, const RealFile& file, const FileCheck& check)
    : checker_(checker),
      triage_(triage),
      file_(file),
      check_(check),
      options_(ToSettings(check.options)),
      whole_{.file = stored_,
             .options = &options_,
             .files = {&stored_, can().several_files ? 1U : 0U},
             .settings = &settings()} {}

bool FileRun::Ended() const { return triage_.Over() || reported_ || gave_up_ || !unchanged_; }

bool FileRun::Over() const {
  return Ended() || (check_.budget && triage_.Seconds() - began_ >= check_.budget->count());
}

void FileRun::ForEachSize(const std::function<void(std::uint64_t)>& check_size) {
  const std::uint64_t file_size = stored_->size();
  const std::vector<std::uint64_t> sizes =
      check_.split_size ? std::vector{*check_.split_size} : SizesFor(file_size);
  std::size_t done = 0;
  // The first is read however long the unsplit read has taken.
  while (done < sizes.size() && !(done == 0 ? Ended() : Over())) check_size(sizes[done++]);
  if (Ended()) return;
  if (done < sizes.size()) {
    NoteNotSearched(
        fmt::format("The budget ended after {} of {} split sizes. Give a longer --budget.", done,
                    sizes.size()));
  }
  // A size that leaves the file whole has shown nothing about splitting it.
  for (const std::uint64_t parts : {2, 8}) {
    if (judged_reads_ + refused_reads_ + waived_reads_ != 0 || Ended()) return;
    check_size(std::max<std::uint64_t>(file_size / parts, 1));
  }
}

FileReading FileRun::Noted(FileReading reading) {
  unchanged_ = file_.CheckUnchanged();
  if (!unchanged_ || check_.stop.stop_requested()) return {.outcome = Outcome::kStopped};
  if (reading.outcome == Outcome::kBroken) {
    triage_.EditReport([&](Report& report) { report.broken = reading.message; });
  }
  has_order_ &= std::ranges::all_of(reading.splits, &Digest::has_order);
  file_.ReleasePages();
  return reading;
}

FileReading FileRun::Read(std::optional<Splitting> splitting) {
  return Noted(ReadFile(checker_.subject(), whole_, std::move(splitting)));
}

FileReading FileRun::Read(std::span<const Range> ranges) {
  return Noted(ReadRanges(checker_.subject(), whole_, ranges));
}

FileReading FileRun::ReadUnsplit(const Case& part) {
  const StoredFile file(part, can().suffix);
  Request request = whole_;
  request.file = &file;
  request.files = {&request.file, whole_.files.size()};
  return Noted(ReadFile(checker_.subject(), request, std::nullopt));
}

std::vector<Verdict> FileRun::Check(std::span<const Case> cases) {
  std::vector<Verdict> verdicts = checker_.CheckAll(cases);
  for (const Verdict& verdict : verdicts) {
    if (verdict.status != Status::kBroken) continue;
    triage_.EditReport([&](Report& report) { report.broken = verdict.message; });
  }
  return verdicts;
}

void FileRun::Count(const FileReading& reading, Standing standing) {
  if (reading.outcome == Outcome::kStopped || reading.outcome == Outcome::kBroken) return;
  const bool refused = reading.outcome == Outcome::kRefused;
  const bool one_pass = DriverOf(can().drive).traits.one_pass;
  // One split is the whole truth about a file that cannot have more.
  const bool indivisible = !IsSplittable(check_.options) || stored_->size() < 2 ||
                           (!check_.opaque && reading.parts > 1 && reading.Total().count < 2);
  const bool split = reading.splitting && !refused &&
                     (reading.WasSplit(can().drive) || indivisible || standing != Standing::kRight);
  refused_reads_ += reading.splitting && refused ? 1 : 0;
  (standing == Standing::kKnown ? waived_reads_ : judged_reads_) += split ? 1 : 0;
  Count({.status = refused ? Status::kRefused : Status::kPass,
         .message = reading.message,
         .split_reads = reading.splits.size(),
         .slow_answers = reading.slow_answers,
         .split = split,
         .unverified = reading.splits_hidden && reading.parts > 1 && !one_pass},
        standing, kStage);
}

void FileRun::Count(Verdict verdict, Standing standing, const char* stage) {
  constexpr std::size_t kMostMessages = 100;
  if (verdict.status == Status::kRefused) {
    if (messages_.size() < kMostMessages) messages_.insert(verdict.message);
    verdict.message = kWithheld;
  }
  verdict.failures.clear();
  verdict.split &= standing != Standing::kKnown;
  const std::uint64_t size = std::string_view(stage) == kStage ? file_.content().size() : 0;
  triage_.Count(checker_, verdict, size, {.stage = stage});
  triage_.EditReport([&](Report& report) {
    if (standing == Standing::kKnown) ++report.waived_cases;
    if (standing == Standing::kReported) ++report.stages[stage].failed_cases;
  });
}

// Real rows may match a rule by chance, so the first few that do are shrunk to what they need.
bool FileRun::IsKnown(Failure& failure) {
  constexpr int kMostShrunk = 4;
  constexpr auto kLongest = std::chrono::seconds(30);
  if (!check_.known.Match(failure)) return false;
  if (++known_shrunk_[failure.oracle] > kMostShrunk) return true;
  const Settings options = failure.failing.options;
  Failure shrunk =
      Shrink(checker_, failure,
             {.deadline = std::chrono::steady_clock::now() + kLongest,
              .accept = [&](const Failure& smaller) { return smaller.failing.options == options; },
              .enough = [&](const Failure& smaller) { return !check_.known.Match(smaller); },
              .stop = check_.stop});
  if (check_.known.Match(shrunk)) return true;
  failure = std::move(shrunk);
  return false;
}

FileRun::Standing FileRun::Submit(Failure failure, const std::string& origin) {
  const bool known = IsKnown(failure);
  triage_.Add(checker_, {.failure = std::move(failure),
                         .stage = kStage,
                         .origin = check_.path.string() + ": " + origin,
                         .is_private = true});
  if (known) return Standing::kKnown;
  triage_.ShrinkRest(checker_);
  triage_.EditReport([&](Report& report) { reported_ = !report.findings.empty(); });
  return reported_ ? Standing::kReported : Standing::kRight;
}

FileRun::Standing FileRun::SubmitWithoutCase(const FileReading& wrong, const Digest& expected,
                                             const std::string& origin) {
  const bool only_count = wrong.miscounted && wrong.Total() == expected;
  Failure failure{.failing = {.options = options_,
                              .splitting = wrong.splitting.value_or(Cuts{}),
                              .settings = settings(),
                              .format = checker_.format().name()},
                  .kind = KindOf(wrong, expected),
                  .oracle = only_count        ? Oracle::kCounted
                            : wrong.splitting ? Oracle::kUnsplit
                                              : Oracle::kModel,
                  .message = wrong.message};
  reported_ |= triage_.Add(checker_, {.failure = std::move(failure),
                                      .stage = kStage,
                                      .origin = check_.path.string() + ": " + origin,
                                      .has_case = false});
  return reported_ ? Standing::kReported : Standing::kKnown;
}

void FileRun::GiveUp(const std::string& why, const std::string& message) {
  gave_up_ = true;
  if (why.ends_with(": ")) messages_.insert(message);
  triage_.EditReport([&](Report& report) { report.untested = why; });
}

void FileRun::NoteNotSearched(const std::string& sentence) {
  triage_.EditReport([&](Report& report) {
    if (std::ranges::count(report.not_searched, sentence) == 0) {
      report.not_searched.push_back(sentence);
    }
  });
}

Result<std::set<std::string>> FileRun::Finish() {
  if (unchanged_ && !reported_) unchanged_ = file_.CheckUnchanged();
  if (!unchanged_) return Forward(unchanged_);
  if (!has_order_ && can().ordered) {
    NoteNotSearched(
        "The order of the records was not checked, since the reader's digests have only a count "
        "and a sum. Add the two numbers that show order.");
  }
  if (judged_reads_ == 0 && !Ended()) {
    GiveUp(refused_reads_ != 0  ? "The reader refused every split read of the whole file."
           : waived_reads_ != 0 ? "Known failures cover every split read of the whole file."
                                : "The reader never read the file as several splits.");
  }
  return std::move(messages_);
}

}  // namespace splitcheck
